package source

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// eachFile visits the text of the file at a location, or of each manifest of the directory there.
func (l *loader) eachFile(where string, visit func(f file, text string) error) error {
	files, err := l.fetch(where)
	if err != nil {
		return err
	}
	l.files += len(files)
	if l.files > 1 && l.Hash != "" {
		return errHashNeedsOneFile
	}
	for _, f := range files {
		if f.path == "" {
			if f.path, err = l.cachePath(f); err != nil {
				return err
			}
		}
		text, err := l.readText(f)
		if err != nil {
			return err
		}
		if err := visit(f, text); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readText(f file) (string, error) {
	data, err := f.read()
	if err != nil {
		return "", err
	}
	if err := l.checkHash(f, data); err != nil {
		return "", err
	}
	return manifest.Text(f.name(), data)
}

// addPlainFiles parses on all cores, while Salt fetches the next files. The
// documents keep their order, and the error is that of the first bad file.
func (l *loader) addPlainFiles(where string) error {
	type outcome struct {
		documents []manifest.Document
		err       error
	}
	var outcomes []*outcome
	group, stopping := errgroup.WithContext(l.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	stopped := l.eachFile(where, func(f file, text string) error {
		if err := cmp.Or(stopping.Err(), refuseNestedSource(f, text), l.countText(f.name(), text)); err != nil {
			return err
		}
		o := &outcome{}
		outcomes = append(outcomes, o)
		group.Go(func() error {
			o.documents, o.err = l.parseCounted(f.name(), text)
			return o.err
		})
		return nil
	})
	_ = group.Wait() // its error is the earliest in time
	for _, o := range outcomes {
		if err := l.keep(untemplated(o.documents, o.err)); err != nil {
			return err
		}
	}
	return stopped
}

func (l *loader) addFile(f file, text string) error {
	if err := refuseNestedSource(f, text); err != nil {
		return err
	}
	if l.Template == "" {
		return l.keep(untemplated(l.parse(f.name(), text)))
	}
	rendered, err := l.render(f, text)
	if err != nil {
		return err
	}
	return l.addRendered(f.name(), rendered.Text, "kubernetes.render")
}

func untemplated(documents []manifest.Document, err error) ([]manifest.Document, error) {
	for i, document := range documents {
		documents[i] = document.Untemplated()
	}
	return documents, err
}

func (l *loader) render(f file, text string) (Rendered, error) {
	t := Template{Engine: l.Template, Text: text, Path: f.path}
	t.Address, t.Saltenv = l.splitSaltenv(f.location)
	rendered, err := l.Host.Render(l.ctx, t)
	if err != nil {
		return rendered, fmt.Errorf("%s: %w", f.name(), err)
	}
	rendered.Source = f.name()
	return rendered, nil
}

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
