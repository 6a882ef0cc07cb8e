// Package minion gives package source what it needs of Salt: the file server, the template
// engines, and the settings of plugins and charts. It never contacts the cluster.
package minion

import (
	"fmt"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// A Host is the source.Host of one call.
type Host struct {
	call *salt.Call
	// checkJinjaSettings returns a jinja.HandOver if the minion's settings rule pongo2 out.
	checkJinjaSettings func() error
}

// Of returns the host of a call.
func Of(call *salt.Call) Host {
	return Host{call, sync.OnceValue(func() error { return readJinjaSettings(call) })}
}

// Warn is the call's.
func (h Host) Warn(message string) { h.call.Warn(message) }

// Secrets returns the job's.
func (h Host) Secrets() *redact.Secrets { return &h.call.Job.Secrets }

// Fetch puts a file into the minion's cache.
func (h Host) Fetch(location, saltenv string) (string, error) {
	return salt.As[string](h.call.Ask("cache_file", location, saltenv))
}

// Checksum lets Salt read sourceHash, so that it takes the forms that file.managed takes.
func (h Host) Checksum(location, sourceHash, saltenv string) (algorithm, sum string, err error) {
	arguments := map[string]any{"source": location, "source_hash": sourceHash, "saltenv": saltenv}
	found, err := salt.As[python.Map](h.call.Salt("file.get_source_sum", arguments))
	return fmt.Sprint(found.Get("hash_type")), fmt.Sprint(found.Get("hsum")), err
}

// firstList is shared by a job's calls.
type firstList struct{ sync.Once }

// Files lists the master's. Before a job's first list it clears Salt's cache of them, where it can.
func (h Host) Files(prefix, saltenv string) (paths []string, err error) {
	salt.Shared[firstList](h.call.Job).Do(func() { _, err = h.call.Ask("clear_file_lists") })
	if err != nil {
		return nil, err
	}
	return h.list("cp.list_master", prefix, saltenv)
}

// Directories lists the master's.
func (h Host) Directories(prefix, saltenv string) ([]string, error) {
	return h.list("cp.list_master_dirs", prefix, saltenv)
}

func (h Host) list(function, prefix, saltenv string) (paths []string, err error) {
	items, err := salt.As[[]any](h.call.Salt(function, map[string]any{"saltenv": saltenv, "prefix": prefix}))
	if err != nil {
		return nil, fmt.Errorf("list salt://%s: %w", prefix, err)
	}
	for _, item := range items {
		paths = append(paths, fmt.Sprint(item))
	}
	return paths, nil
}

// RefreshLists clears Salt's cache of file lists, where it can.
func (h Host) RefreshLists() (maxAge time.Duration, err error) {
	if isCleared, err := h.call.Ask("clear_file_lists"); err != nil || isCleared == true {
		return 0, err
	}
	return setting(h.call.Settings, listAge)
}
