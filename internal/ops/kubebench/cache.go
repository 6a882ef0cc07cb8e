package kubebench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
)

// A Cache is a report in a file that several jobs may share.
type Cache struct {
	Path string
	// TTL is how long the file counts as fresh.
	TTL time.Duration
}

// Refresh replaces an outdated file with what collect returns. Of several callers one collects, and the others wait.
func (c Cache) Refresh(collect func() (Report, error)) error {
	if c.isFresh() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	lock, err := os.OpenFile(c.Path+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil || c.isFresh() {
		return err
	}
	report, err := collect()
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	return tempfile.WriteFile(c.Path, data, 0o644)
}

func (c Cache) isFresh() bool {
	info, err := os.Stat(c.Path)
	return err == nil && time.Since(info.ModTime()).Abs() < c.TTL
}

// Read returns the cached report.
func (c Cache) Read() (report Report, err error) {
	data, err := os.ReadFile(c.Path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, fmt.Errorf("%s is not a cache of kube-bench's results; delete it: %w", c.Path, err)
	}
	return report, nil
}
