// Package tempfile names temporary files, so that those of a process that was
// killed can be told from all others, and removed. It knows nothing else.
package tempfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	prefix = ".salt-k8s-draft-"
	// abandoned is the time without a change after which nobody is taken to be at work on a draft.
	abandoned = time.Hour
)

// Name returns a new one.
func Name() string { return prefix + rand.Text()[:12] }

// Is reports whether a path is a draft's.
func Is(path string) bool { return strings.HasPrefix(filepath.Base(path), prefix) }

// Sweep removes the abandoned drafts of a directory, as far as it can.
func Sweep(root *os.Root, directory string) {
	entries, _ := fs.ReadDir(root.FS(), directory)
	for _, entry := range entries {
		if !Is(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = root.RemoveAll(filepath.Join(directory, entry.Name()))
		}
	}
}

// In returns the path for a new draft, in a directory that it has swept.
func In(directory string) string {
	if root, err := os.OpenRoot(directory); err == nil {
		Sweep(root, ".")
		_ = root.Close() // nothing is written through it
	}
	return filepath.Join(directory, Name())
}

// WriteFile replaces a file at one stroke.
func WriteFile(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(In(filepath.Dir(path)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // it is usually gone
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
