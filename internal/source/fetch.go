package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

const saltScheme = "salt://"

// A file is a manifest and where it is from.
type file struct {
	// path is on the minion's disk. A file of a directory on the master has none until its turn comes.
	location, path string
	// relative is its path in the directory that was asked for, if one was.
	relative string
}

func (f file) name() string { return WithoutCredentials(f.location) }

// WithoutCredentials returns a location as a message may show it.
func WithoutCredentials(where string) string {
	if strings.HasPrefix(where, saltScheme) || filepath.IsAbs(where) || !strings.Contains(where, "://") {
		return where
	}
	return chart.WithoutCredentials(where)
}

// message returns the text of the host's error about the file, without the credentials in its location.
func (f file) message(err error) string { return strings.ReplaceAll(err.Error(), f.location, f.name()) }

func (f file) notFound() error {
	return fmt.Errorf("Source file '%s' not found", f.name()) //nolint:staticcheck // callers match this text
}

func (f file) read() ([]byte, error) {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, f.notFound()
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", f.name())
	case info.Size() > manifest.MaxText:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", f.name(), manifest.MaxText>>20)
	}
	return os.ReadFile(f.path)
}

var (
	manifestName = regexp.MustCompile(`(?i)\.(ya?ml|json)(\.(j2|jinja2?))?$`)
	hiddenName   = regexp.MustCompile(`(^|/)\.`)
)

// isManifest reports whether a directory's file, by its relative path, is loaded.
func isManifest(path string) bool {
	return manifestName.MatchString(path) && !hiddenName.MatchString(path)
}

// ReadFile returns the content of one file, whatever it holds.
func ReadFile(host Host, where, saltenv string) ([]byte, error) {
	files, err := (&loader{Request: Request{Host: host, Saltenv: saltenv}}).cache(where)
	if err != nil {
		return nil, err
	}
	return files[0].read()
}

// fetch returns the file at a location, or the manifests of the directory there.
func (l *loader) fetch(where string) ([]file, error) {
	switch path := strings.TrimPrefix(where, "file://"); {
	case filepath.IsAbs(path):
		return l.localFiles(path)
	case strings.HasPrefix(where, saltScheme):
		return l.saltFiles(where)
	default:
		return l.cache(where)
	}
}

func (l *loader) localFiles(root string) ([]file, error) {
	if !isDirectory(root) {
		return []file{{location: root, path: root}}, nil
	}
	var files []file
	err := fs.WalkDir(os.DirFS(root), ".", func(relative string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, relative)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && relative != "." && hiddenName.MatchString(relative):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink && !hiddenName.MatchString(relative) && isDirectory(path):
			return fmt.Errorf("%s is a link to a directory, which is not followed; list it as a source of its own",
				path)
		case !entry.IsDir() && isManifest(relative):
			files = append(files, file{path, path, relative})
		}
		return nil
	})
	if err == nil && files == nil {
		err = l.noManifests(root)
	}
	return files, err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (l *loader) noManifests(directory string) error {
	if l.AllowEmpty {
		return nil
	}
	return fmt.Errorf("directory '%s' has no .yaml, .yml or .json file", directory)
}

// saltFiles has a directory fetched file by file, because cp.cache_dir leaves out,
// without a word, those that it fails to get.
func (l *loader) saltFiles(where string) ([]file, error) {
	address, saltenv := l.splitSaltenv(where)
	if manifestName.MatchString(address) {
		return l.cache(where)
	}
	directory := strings.TrimLeft(strings.TrimRight(strings.TrimPrefix(address, saltScheme), "/")+"/", "/")
	paths, err := l.filesOnMaster(directory, saltenv)
	if err != nil {
		return nil, err
	}
	if paths == nil && l.AllowEmpty {
		name := strings.TrimSuffix(directory, "/")
		if directories, err := l.Host.Directories(name, saltenv); err != nil || slices.Contains(directories, name) {
			return nil, err
		}
	}
	if paths == nil {
		return l.cache(where)
	}
	var files []file
	for _, path := range paths {
		if relative := strings.TrimPrefix(path, directory); isManifest(relative) {
			files = append(files,
				file{location: saltScheme + path + strings.TrimPrefix(where, address), relative: relative})
		}
	}
	if files == nil {
		return nil, l.noManifests(where)
	}
	return files, nil
}

func (l *loader) cache(where string) ([]file, error) {
	path, err := l.cachePath(file{location: where})
	return []file{{location: where, path: path}}, err
}

func (l *loader) cachePath(f file) (string, error) {
	path, err := l.Host.Fetch(f.location, l.Saltenv)
	if err != nil {
		return "", fmt.Errorf("fetch %s: %s", f.name(), f.message(err))
	}
	switch {
	case path != "":
		return path, nil
	case f.relative != "":
		return "", fmt.Errorf("%w, although the master lists it; if it has just been deleted, run this again in 20 s",
			f.notFound())
	default:
		return "", f.notFound()
	}
}

// splitSaltenv takes ?saltenv= off a salt:// address, where it beats the argument.
func (l *loader) splitSaltenv(where string) (address, saltenv string) {
	if address, saltenv, found := strings.Cut(where, "?saltenv="); found && strings.HasPrefix(where, saltScheme) {
		return address, saltenv
	}
	return where, l.Saltenv
}
