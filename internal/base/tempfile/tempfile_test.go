package tempfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestWritingSweepsAbandonedDraftsAndNothingElse(t *testing.T) {
	directory, busy, dead := t.TempDir(), Name(), Name()
	for name, age := range map[string]time.Duration{busy: time.Minute, dead: 2 * abandoned, "old": 2 * abandoned} {
		path := filepath.Join(directory, name)
		testkit.Must(t, os.MkdirAll(filepath.Join(path, "content"), 0o700))
		testkit.Must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	testkit.Must(t, WriteFile(filepath.Join(directory, "written"), []byte("data"), 0o600))
	entries, err := os.ReadDir(directory)
	testkit.Must(t, err)
	var left []string
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	if want := []string{busy, "old", "written"}; !slices.Equal(left, want) {
		t.Errorf("got %q, want %q", left, want)
	}
}
