// Package tree makes an fs.FS of files that are fetched one at a time. It knows nothing of where they come from.
package tree

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"testing/fstest"
)

// A Node is a file or a directory.
type Node struct {
	IsDirectory bool
	Content     []byte
	// Entries are the names in a directory. That of a subdirectory ends in a slash.
	Entries []string
}

// An FS fetches each path once, so that all its readers see one version. It is safe for concurrent use.
type FS struct {
	fetch func(name string) (Node, error)
	mu    sync.Mutex
	known map[string]Node
}

// New returns the tree of a function, whose error for a missing path is fs.ErrNotExist.
func New(fetch func(name string) (Node, error)) *FS {
	return &FS{fetch: fetch, known: map[string]Node{}}
}

// Node returns what is at a path.
func (t *FS) Node(name string) (Node, error) {
	if !fs.ValidPath(name) {
		return Node{}, errors.New("it is outside the file tree")
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if node, isKnown := t.known[name]; isKnown {
		return node, nil
	}
	node, err := t.fetch(name)
	if err == nil {
		t.known[name] = node
	}
	return node, err
}

// Open implements fs.FS. The entries of a directory have names and types, but no sizes.
func (t *FS) Open(name string) (fs.File, error) {
	node, err := t.Node(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	part := fstest.MapFS{name: mapFile(node.IsDirectory, node.Content)}
	for _, entry := range node.Entries {
		part[path.Join(name, entry)] = mapFile(strings.HasSuffix(entry, "/"), nil)
	}
	return part.Open(name)
}

func mapFile(isDirectory bool, content []byte) *fstest.MapFile {
	if isDirectory {
		return &fstest.MapFile{Mode: fs.ModeDir | 0o555}
	}
	return &fstest.MapFile{Mode: 0o444, Data: content}
}
