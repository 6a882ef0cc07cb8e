package source

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"strings"
)

var errHashNeedsOneFile = errors.New("'source_hash' needs a source that is a single file")

// hashes are those that Salt's source_hash knows.
var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224,
	"sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

// checkHash compares the hash of a file's bytes with source_hash.
func (l *loader) checkHash(f file, data []byte) error {
	if l.Hash == "" {
		return nil
	}
	algorithm, want, err := l.Host.Checksum(f.location, l.Hash, l.Saltenv)
	if err != nil {
		return fmt.Errorf("'source_hash': %s", f.message(err))
	}
	newHash, known := hashes[algorithm]
	if !known {
		return fmt.Errorf("'source_hash': %s is not supported", algorithm)
	}
	h := newHash()
	h.Write(data)
	if got := hex.EncodeToString(h.Sum(nil)); !strings.EqualFold(got, want) {
		return fmt.Errorf("%s does not match 'source_hash': its %s is %s, not %s", f.name(), algorithm, got, want)
	}
	return nil
}
