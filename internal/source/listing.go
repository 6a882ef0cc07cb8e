package source

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

// Salt caches its list of files, but serves their contents fresh. So an object that has just moved
// to a new file is in none that is listed, and must not be taken for one that has left the source.

// ErrListChanged says that a source has to be loaded anew.
var ErrListChanged = errors.New("the source's files have changed on the file server during the run, so nothing was deleted")

// A prefix is the start of some paths in a Salt environment.
type prefix struct{ path, saltenv string }

// A Listing is what a source was made from, as far as the file server has listed it. The zero value has nothing.
type Listing struct {
	server FileServer
	paths  map[prefix][]string
	// loaded is when the last of the files was fetched, or later.
	loaded time.Time
}

// Loaded is to be called when all of the source has been fetched.
func (g *Listing) Loaded() { g.loaded = time.Now() }

// Confirm gives ErrListChanged unless a list that is newer than the files' contents agrees.
// waiting is told how long it takes to get one.
func (g *Listing) Confirm(ctx context.Context, waiting func(time.Duration)) (waited time.Duration, err error) {
	if g.paths == nil {
		return 0, nil
	}
	maxAge, err := g.server.RefreshLists()
	if err != nil {
		return 0, err
	}
	waited = max(maxAge-time.Since(g.loaded), 0)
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
		if paths, err := now.below(g.server, at); err != nil || !slices.Equal(paths, before) {
			return waited, cmp.Or(err, ErrListChanged)
		}
	}
	g.paths = nil
	return waited, nil
}

// fileLists are the file server's, by their directory at the top.
type fileLists map[prefix][]string

// below returns the paths with a prefix.
func (lists fileLists) below(server FileServer, at prefix) (paths []string, err error) {
	top := at
	top.path, _, _ = strings.Cut(at.path, "/")
	all, isKnown := lists[top]
	if !isKnown {
		if all, err = server.Files(top.path, top.saltenv); err != nil {
			return nil, err
		}
		slices.Sort(all)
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

// filesOnMaster returns the paths that start with some text.
func (l *loader) filesOnMaster(start, saltenv string) (paths []string, err error) {
	at := prefix{start, saltenv}
	paths, err = l.listed.below(l.Host, at)
	// An archive is fetched as one file, so no list can leave a part of it out.
	if l.Listing != nil && !archiveName.MatchString(strings.TrimSuffix(start, "/")) {
		if l.Listing.paths == nil {
			l.Listing.server, l.Listing.paths = l.Host, map[prefix][]string{}
		}
		l.Listing.paths[at] = paths
	}
	return paths, err
}
