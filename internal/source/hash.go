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

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
)

var errHashNeedsOneFile = errors.New("'source_hash' needs a source that is a single file")

// hashes are those that Salt's source_hash knows.
var hashes = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224,
	"sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
}

// checkHash holds a file's bytes against source_hash. Salt interprets the
// argument, so it takes the forms that file.managed takes.
func (l *loader) checkHash(f file, data []byte) error {
	if l.Hash == "" {
		return nil
	}
	answer, err := l.call.Salt("file.get_source_sum", map[string]any{
		"source": f.location, "source_hash": l.Hash, "saltenv": l.Saltenv,
	})
	if err != nil {
		return fmt.Errorf("'source_hash': %s", f.word(err))
	}
	sum, _ := answer.(python.Map)
	algorithm, want := fmt.Sprint(sum.Get("hash_type")), fmt.Sprint(sum.Get("hsum"))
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
