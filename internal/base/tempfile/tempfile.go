// Package tempfile names temporary files, so that those that a killed process has left can be found and removed.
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
	// abandoned is how long a temporary file must be unchanged to count as left behind.
	abandoned = time.Hour
)

// Name returns a new name for a temporary file.
func Name() string { return prefix + rand.Text()[:12] }

// Is reports whether a path is that of a temporary file.
func Is(path string) bool { return strings.HasPrefix(filepath.Base(path), prefix) }

// Sweep removes the abandoned temporary files of a directory, as far as it can.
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

// In sweeps a directory, and returns the path for a new temporary file in it.
func In(directory string) string {
	if root, err := os.OpenRoot(directory); err == nil {
		Sweep(root, ".")
		_ = root.Close() // nothing is written through it
	}
	return filepath.Join(directory, Name())
}

// WriteFile replaces a file atomically.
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
