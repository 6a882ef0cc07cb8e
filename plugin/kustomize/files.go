package kustomize

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

const aboveMount = "/source/_"

// mount is where kustomize sees the request's files. It is deep, so that no chain of "../" leads from there to a real
// directory.
var mount = aboveMount + strings.Repeat("/_", 32)

// files is the disk, onto which kustomize clones remote bases, with the request's files mounted in it.
type files struct {
	filesys.FileSystem
	request plugin.Request
	charts  *charts
	// read has the content of all that kustomize has opened.
	read map[string][]byte
	// readErr is why a kustomization could not be read. kustomize would report it as missing.
	readErr error
}

// locate returns the tree that an absolute path is in, what the user calls its top, and the path within it.
func (f *files) locate(absolute string) (tree fs.FS, root, name string) {
	if inside, isMounted := strings.CutPrefix(path.Clean(absolute)+"/", mount+"/"); isMounted {
		return f.request.Files, f.request.Root, path.Clean(inside)
	}
	return os.DirFS("/"), "/", path.Join(".", absolute)
}

func (f *files) CleanedAbs(absolute string) (filesys.ConfirmedDir, string, error) {
	absolute = path.Clean(absolute)
	if !f.charts.has(absolute) {
		switch {
		case !strings.HasPrefix(absolute, aboveMount):
			return f.FileSystem.CleanedAbs(absolute)
		case !strings.HasPrefix(absolute, mount):
			return "", "", errors.New("it is outside the file tree")
		}
		tree, _, name := f.locate(absolute)
		switch info, err := fs.Stat(tree, name); {
		case err != nil:
			return "", "", &fs.PathError{Op: "find", Path: absolute, Err: fs.ErrNotExist}
		case info.IsDir():
			return filesys.ConfirmedDir(absolute), "", nil
		}
	}
	return filesys.ConfirmedDir(path.Dir(absolute)), path.Base(absolute), nil
}

func (f *files) ReadFile(absolute string) ([]byte, error) {
	if f.charts.has(absolute) {
		f.read[absolute] = f.charts.output(absolute)
		return f.read[absolute], nil
	}
	tree, _, name := f.locate(absolute)
	data, err := fs.ReadFile(tree, name)
	if err != nil {
		return nil, err
	}
	f.read[absolute] = data
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) {
		return data, nil
	}
	if data, err = f.charts.inflate(absolute, data); err != nil {
		f.readErr = err
	}
	return data, err
}
