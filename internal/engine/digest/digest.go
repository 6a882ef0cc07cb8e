// Package digest makes one short text of the named parts of a plan. From the text of an earlier plan it can tell
// that a plan is another, and mostly which parts are. It knows nothing of Salt or the cluster.
package digest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

// The text is a prefix, a hash of all parts, and a Bloom filter of them. The filter never blames a part wrongly.
// It misses one in 600 that differ among 16 parts, and one in 6 among 100.
const (
	prefix                     = "plan1-"
	bytesPerPart               = 3
	shortestFilter, longestOne = 8, 48
	bitsPerPart                = 3
)

var wellFormed = regexp.MustCompile(`^` + prefix + `[0-9a-f]{32}-((?:[0-9a-f]{2}){8,48})$`)

// Check refuses a text that no Digest has made.
func Check(text string) error {
	if !wellFormed.MatchString(text) {
		return errors.New("must be the whole digest that kubernetes.plan has returned, which starts with " + prefix)
	}
	return nil
}

// A Digest collects the parts.
type Digest struct {
	key   []byte
	parts map[string][]byte
}

// New returns one with no parts. Without the key nobody can test a guess at a part. It may be nil if none is secret.
func New(key []byte) *Digest { return &Digest{key, map[string][]byte{}} }

// Sum is a keyed hash of values that came from JSON or YAML.
func Sum(key []byte, values ...any) []byte {
	mac := hmac.New(sha256.New, key)
	_ = json.NewEncoder(mac).Encode(values)
	return mac.Sum(nil)
}

// Add adds values to a part.
func (d *Digest) Add(name string, values ...any) {
	d.parts[name] = Sum(d.key, name, d.parts[name], values)
}

// Take gives a part what another digest has for it.
func (d *Digest) Take(name string, from *Digest) {
	if d.parts[name] = from.parts[name]; d.parts[name] == nil {
		delete(d.parts, name)
	}
}

func (d *Digest) String() string {
	filter := make([]byte, min(max(bytesPerPart*len(d.parts), shortestFilter), longestOne))
	for _, sum := range d.parts {
		for _, bit := range bitsOf(sum, filter) {
			filter[bit/8] |= 1 << (bit % 8)
		}
	}
	return fmt.Sprintf("%s%.16x-%x", prefix, Sum(d.key, d.parts), filter)
}

func bitsOf(sum, filter []byte) (bits [bitsPerPart]int) {
	for i := range bits {
		bits[i] = int(binary.BigEndian.Uint16(sum[2*i:])) % (8 * len(filter))
	}
	return bits
}

// Differences names parts that the digest with another text has not had, or had otherwise. That has passed Check.
func (d *Digest) Differences(text string) (names []string) {
	filter, _ := hex.DecodeString(wellFormed.FindStringSubmatch(text)[1])
	for _, name := range slices.Sorted(maps.Keys(d.parts)) {
		bits := bitsOf(d.parts[name], filter)
		if slices.ContainsFunc(bits[:], func(bit int) bool { return filter[bit/8]&(1<<(bit%8)) == 0 }) {
			names = append(names, name)
		}
	}
	return names
}
