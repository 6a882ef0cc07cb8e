package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// Salt caches its list of files, but serves their contents fresh. So an object that has just moved
// to a new file is in none that is listed, and must not be taken for one that has left the source.

// listAge is a second more than the default of the master's fileserver_list_cache_time.
var listAge = salt.Param{Name: "kubernetes.file_list_age", Type: salt.Seconds, Default: int64(21)}

// ErrListChanged says that a source has to be loaded anew.
var ErrListChanged = errors.New("the source's files have changed on the file server during the run, so nothing was deleted")

// A prefix is the start of some paths in a Salt environment.
type prefix struct{ path, saltenv string }

// A Listing is what a source was made from, as far as the file server has listed it. The zero value has nothing.
type Listing struct {
	paths map[prefix][]string
	// loaded is when the last of the files was fetched, or later.
	loaded time.Time
}

// Loaded is to be called when all of the source has been fetched.
func (g *Listing) Loaded() { g.loaded = time.Now() }

// Confirm gives ErrListChanged unless a list that is newer than the files' contents agrees. waiting is told how long it takes to get one.
func (g *Listing) Confirm(ctx context.Context, call *salt.Call, waiting func(time.Duration)) (waited time.Duration, err error) {
	if g.paths == nil {
		return 0, nil
	}
	if waited, err = g.timeToNewList(call); err != nil {
		return 0, err
	}
	if waited > 0 {
		waiting(waited)
		select {
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		case <-time.After(waited):
		}
	}
	now := fileLists{}
	for at, before := range g.paths {
		if paths, err := now.below(call, at); err != nil || !slices.Equal(paths, before) {
			return waited, cmp.Or(err, ErrListChanged)
		}
	}
	g.paths = nil
	return waited, nil
}

func (g *Listing) timeToNewList(call *salt.Call) (time.Duration, error) {
	if isCleared, err := call.Ask("clear_file_lists"); err != nil || isCleared == true {
		return 0, err
	}
	age, err := setting[time.Duration](call.Settings, listAge)
	return max(age-time.Since(g.loaded), 0), err
}

// fileLists are the file server's, by their directory at the top.
type fileLists map[prefix][]string

// below returns the paths with a prefix.
func (lists fileLists) below(call *salt.Call, at prefix) (paths []string, err error) {
	top := at
	top.path, _, _ = strings.Cut(at.path, "/")
	all, isKnown := lists[top]
	if !isKnown {
		if all, err = listMaster(call, "cp.list_master", top.path, top.saltenv); err != nil {
			return nil, err
		}
		lists[top] = all
	}
	first, _ := slices.BinarySearch(all, at.path)
	for _, each := range all[first:] {
		if !strings.HasPrefix(each, at.path) {
			break
		}
		paths = append(paths, each)
	}
	return paths, nil
}

// firstList is shared by a job's calls.
type firstList struct{ sync.Once }

// filesOnMaster returns the paths that start with some text.
func (l *loader) filesOnMaster(start, saltenv string) (paths []string, err error) {
	salt.Shared[firstList](l.call.Job).Do(func() { _, err = l.call.Ask("clear_file_lists") })
	if err != nil {
		return nil, err
	}
	at := prefix{start, saltenv}
	paths, err = l.listed.below(l.call, at)
	if isArchive := archiveName.MatchString(strings.TrimSuffix(start, "/")); l.Listing != nil && !isArchive { // which is whole in itself
		if l.Listing.paths == nil {
			l.Listing.paths = map[prefix][]string{}
		}
		l.Listing.paths[at] = paths
	}
	return paths, err
}

func listMaster(call *salt.Call, function, directory, saltenv string) ([]string, error) {
	listed, err := call.Salt(function, map[string]any{"saltenv": saltenv, "prefix": directory})
	if err != nil {
		return nil, fmt.Errorf("list %s%s: %w", saltScheme, directory, err)
	}
	items, _ := listed.([]any)
	var paths []string
	for _, item := range items {
		// Salt drops the prefix's final slash, so "app/" also lists "app2/".
		if path, _ := item.(string); strings.HasPrefix(path, directory) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, nil
}
