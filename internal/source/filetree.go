package source

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/tree"
)

// A treePath is a path in a whole tree of files: a Salt environment, or the minion's disk.
type treePath struct {
	// root is how the top of the tree is written.
	root, path string
	// list returns nil for what is no directory. The name of a subdirectory ends in a slash.
	list func(name string) ([]string, error)
	read func(name string) ([]byte, error)
}

// treeAt returns nil for a URL.
func (l *loader) treeAt(where string) *treePath {
	address, saltenv := l.splitSaltenv(where)
	if name, isOnMaster := strings.CutPrefix(address, saltScheme); isOnMaster {
		return l.onMaster(saltenv).at(name)
	}
	if name := strings.TrimPrefix(where, "file://"); filepath.IsAbs(name) {
		return onDisk.at(name)
	}
	return nil
}

func (p treePath) at(name string) *treePath {
	p.path = path.Join(".", path.Clean("/"+name))
	return &p
}

func (p treePath) String() string { return p.root + p.path }

func (p treePath) files() *tree.FS {
	return tree.New(func(name string) (node tree.Node, err error) {
		if node.Entries, err = p.list(name); err != nil || node.Entries != nil {
			node.IsDirectory = true
			return node, err
		}
		node.Content, err = p.read(name)
		return node, err
	})
}

var onDisk = treePath{
	root: "/",
	list: func(name string) ([]string, error) {
		if !isDirectory("/" + name) {
			return nil, nil
		}
		entries, err := os.ReadDir("/" + name)
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
			if entry.IsDir() || entry.Type() == fs.ModeSymlink && isDirectory(path.Join("/", name, entry.Name())) {
				names[i] += "/"
			}
		}
		return names, err
	},
	read: func(name string) ([]byte, error) {
		if _, err := os.Stat("/" + name); err != nil {
			return nil, err
		}
		return file{location: "/" + name, path: "/" + name}.read()
	},
}

func (l *loader) onMaster(saltenv string) treePath {
	return treePath{
		root: saltScheme,
		list: func(name string) (entries []string, err error) {
			directory := strings.TrimPrefix(name+"/", "./")
			paths, err := l.filesOnMaster(directory, saltenv)
			for _, each := range paths {
				entries = append(entries, strings.SplitAfter(strings.TrimPrefix(each, directory), "/")[0])
			}
			return slices.Compact(entries), err
		},
		read: func(name string) ([]byte, error) {
			if paths, err := l.filesOnMaster(name, saltenv); err != nil {
				return nil, err
			} else if !slices.Contains(paths, name) {
				return nil, fs.ErrNotExist
			}
			return ReadFile(l.Host, saltScheme+name, saltenv)
		},
	}
}
