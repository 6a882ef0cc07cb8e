package redact

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Blinder takes out of an object all that a guess at one of some secrets could be tested against: the secrets,
// also the short ones, their hashes, and the checksums of whole files. What is left may be hashed in public.
type Blinder struct {
	secrets *Secrets
	short   map[string]bool
	// hashes has the start of each, since templates often cut one short.
	hashes []string
}

// BeginCall says that what the set has learnt so far is from the job's earlier calls.
func (s *Secrets) BeginCall() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ofValues, s.firstRule = nil, len(s.rules)
}

// BlinderOf is for the secrets of some objects, and those among the present call's values. So what it hides is
// the same in a job of its own as in a highstate.
func (s *Secrets) BlinderOf(objects []object.Object) Blinder {
	s.mu.Lock()
	own, values := &Secrets{paths: slices.Clone(s.paths), rules: slices.Clone(s.rules[s.firstRule:])}, slices.Clone(s.ofValues)
	s.mu.Unlock()
	for _, o := range objects {
		values = append(values, valuesOf(o, own.Fields(o))...)
	}
	b := Blinder{secrets: own, short: map[string]bool{}}
	for _, value := range values {
		own.Add(value)
		b.short[value] = len(value) > 2 && len(value) < minLength
		data := []byte(value)
		b.hashes = append(b.hashes,
			strings.Fields(fmt.Sprintf("%.3x %.3x %.3x %.3x", md5.Sum(data), sha1.Sum(data), sha256.Sum256(data), sha512.Sum512(data)))...)
	}
	return b
}

var (
	word        = regexp.MustCompile(`\w+`)
	hexadecimal = regexp.MustCompile(`[0-9a-f]{6,}`)
	// checksumKey matches an annotation such as checksum/secret.
	checksumKey = regexp.MustCompile(`(?i)checksum|(secret|config).*hash|hash.*(secret|config)`)
)

// Blind returns a copy of an object, or of some of its fields.
func (b Blinder) Blind(o object.Object) object.Object {
	return b.blind("", map[string]any(b.secrets.Redact(o))).(map[string]any)
}

func (b Blinder) blind(key string, tree any) any {
	switch v := tree.(type) {
	case map[string]any:
		for key, child := range v {
			v[key] = b.blind(key, child)
		}
	case []any:
		return python.List(v, func(item any) any { return b.blind("", item) })
	case string:
		if b.short[v] || b.hashes != nil && checksumKey.MatchString(key) && hexadecimal.MatchString(v) {
			return Hidden
		}
		return word.ReplaceAllStringFunc(v, func(text string) string {
			isHash := func(hash string) bool { return strings.Contains(text, hash) }
			if b.short[text] || hexadecimal.MatchString(text) && slices.ContainsFunc(b.hashes, isHash) {
				return Hidden
			}
			return text
		})
	}
	return tree
}
