package chart

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// maxFiles also ends a walk through symbolic links that loop.
const maxFiles = 10000

// loadDirectory also fetches what `helm dependency build` would.
func (l Loader) loadDirectory(ctx context.Context, directory string, dependents []string) (*Chart, error) {
	if slices.Contains(dependents, directory) {
		return nil, errors.New("it depends on itself")
	}
	root, err := fs.Sub(l.Files, directory)
	if err != nil {
		return nil, err
	}
	files, err := readFiles(root)
	if err != nil {
		return nil, err
	}
	c, err := loader.LoadFiles(files)
	if err != nil {
		return nil, err
	}
	for _, wanted := range missingDependencies(c) {
		// It may have been loaded already, for another alias.
		isWanted := func(held *Chart) bool { return fits(wanted, held.Name(), held.Metadata.Version) }
		if slices.ContainsFunc(c.Dependencies(), isWanted) {
			continue
		}
		dependency, err := l.loadDependency(ctx, c, wanted, append(dependents, directory))
		if err != nil {
			return nil, fmt.Errorf("its dependency '%s': %w", wanted.Name, err)
		}
		c.AddDependency(dependency)
	}
	return c, nil
}

func readFiles(root fs.FS) (files []*archive.BufferedFile, err error) {
	rules, err := readIgnored(root)
	if err != nil {
		return nil, err
	}
	size, count, maxSize := 0, 0, int(archive.MaxDecompressedChartSize)
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		count++
		switch {
		case count > maxFiles || size > maxSize:
			return fmt.Errorf("it is over the limit of %d files or %d MiB", maxFiles, maxSize>>20)
		case err != nil:
			return err
		case rules.Ignore(name, info) && entry.IsDir():
			return fs.SkipDir
		case rules.Ignore(name, info) || entry.IsDir():
			return nil
		}
		data, err := fs.ReadFile(root, name)
		size += len(data)
		files = append(files, &archive.BufferedFile{Name: name, Data: bytes.TrimPrefix(data, []byte("\uFEFF"))})
		return err
	})
	return files, err
}

func readIgnored(root fs.FS) (*ignore.Rules, error) {
	data, err := fs.ReadFile(root, ignore.HelmIgnore)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := manifest.Text(ignore.HelmIgnore, data)
	if err != nil {
		return nil, err
	}
	rules, err := ignore.Parse(strings.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	return rules, nil
}

// missingDependencies goes by names alone, as Helm does.
func missingDependencies(c *Chart) (missing []*helm.Dependency) {
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(held *Chart) bool { return held.Name() == wanted.Name }) {
			missing = append(missing, wanted)
		}
	}
	return missing
}

// loadDependency loads one of c's dependencies. The last of dependents is c's own directory.
func (l Loader) loadDependency(
	ctx context.Context, c *Chart, wanted *helm.Dependency, dependents []string,
) (*Chart, error) {
	ref := Reference{Repo: wanted.Repository, Name: wanted.Name, Version: lockedVersion(c, wanted)}
	switch relative, isLocal := strings.CutPrefix(wanted.Repository, "file://"); {
	case isLocal:
		ref = Reference{Path: path.Join(dependents[len(dependents)-1], relative)}
	case !IsRepository(wanted.Repository):
		return nil, errors.New("it is not in charts/, and Chart.yaml gives no address as its repository")
	}
	found, err := l.load(ctx, ref, dependents)
	if err != nil {
		return nil, err
	}
	// Helm would silently leave out an alias whose version does not fit.
	if !fits(wanted, found.Name(), found.Metadata.Version) {
		return nil, fmt.Errorf("%s is wanted, and this is %s %s; run `helm dependency update`",
			wanted.Version, found.Name(), found.Metadata.Version)
	}
	return found, nil
}

func fits(wanted *helm.Dependency, name, version string) bool {
	return name == wanted.Name && (wanted.Version == "" || chartutil.IsCompatibleRange(wanted.Version, version))
}

// lockedVersion returns the version in Chart.lock, if there is one. It does not fit if the lock is out of date.
func lockedVersion(c *Chart, wanted *helm.Dependency) string {
	version := wanted.Version
	for _, locked := range cmp.Or(c.Lock, &helm.Lock{}).Dependencies {
		if locked != nil && locked.Name == wanted.Name {
			version = locked.Version
			if fits(wanted, locked.Name, version) {
				break
			}
		}
	}
	return version
}
