// Package chart finds, verifies and renders Helm charts, with Helm's SDK. It knows nothing of Salt, and never talks to
// a cluster.
package chart

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/provenance"
)

// A Chart is one in Helm's own form, with its dependencies.
type Chart = helm.Chart

// A Reference says where a chart is: at Path, or else as Name in Repo.
type Reference struct {
	// Path is a directory or an archive in the loader's files.
	Path string
	// Repo is an http://, https:// or oci:// address.
	Repo, Name string
	// Version may be a range, or empty for the latest. Digest is that of an OCI manifest.
	Version, Digest string
	// Keyring, if set, is a file on the minion with the keys of which one must have signed the chart.
	Keyring string
	// isKept says that Version is the installed one, and not the user's choice.
	isKept bool
}

// Access is all that it takes to reach repositories.
type Access struct {
	Repositories []Repository
	// Cache is the directory for charts of a fixed version.
	Cache string
}

// Options are what the bridge gives its own plugins, as their JSON options. kustomize gets Access alone.
type Options struct {
	Access
	Reference
	Values TypedValues
	// ReleaseName may be empty.
	ReleaseName string
	SkipCRDs    bool
}

// A Loader loads charts.
type Loader struct {
	Access
	Files fs.FS
	// Root is put in front of a path in messages.
	Root string
}

// A packaged is a chart's archive and, if that was asked for, its provenance file.
type packaged struct {
	archive, provenance []byte
	// manifestDigest is set if it has just come from a registry.
	manifestDigest string
}

// Load returns a chart with its dependencies.
func (l Loader) Load(ctx context.Context, ref Reference) (*Chart, error) {
	c, err := l.load(ctx, ref, nil)
	switch {
	case err == nil:
		return c, nil
	case ref.Repo == "":
		return nil, fmt.Errorf("%s%s: %w", l.Root, ref.Path, err)
	case ref.isKept:
		err = fmt.Errorf("%w\nWithout 'version' it keeps the one that is installed, %s", err, ref.Version)
	}
	return nil, fmt.Errorf("the chart '%s' in %s: %w", ref.Name, WithoutCredentials(ref.Repo), err)
}

// load takes, as dependents, the directories of the charts that depend on this one.
func (l Loader) load(ctx context.Context, ref Reference, dependents []string) (*Chart, error) {
	if ref.Repo != "" {
		return l.loadRemote(ctx, ref)
	}
	info, err := fs.Stat(l.Files, ref.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("not found")
	case err != nil:
		return nil, err
	case info.IsDir() && ref.Keyring != "":
		return nil, errors.New("'keyring' verifies a packaged chart, and this is a directory")
	case info.IsDir():
		return l.loadDirectory(ctx, ref.Path, dependents)
	}
	var p packaged
	if p.archive, err = fs.ReadFile(l.Files, ref.Path); err != nil {
		return nil, err
	}
	if ref.Keyring != "" {
		if p.provenance, err = fs.ReadFile(l.Files, ref.Path+".prov"); err != nil {
			return nil, fmt.Errorf("'keyring' needs its provenance file: %w", err)
		}
	}
	return p.open(ref)
}

// ProvenanceOf returns the address of an archive's provenance file.
func ProvenanceOf(address string) string {
	if path, query, hasQuery := strings.Cut(address, "?"); hasQuery {
		return path + ".prov?" + query
	}
	return address + ".prov"
}

func (p packaged) open(ref Reference) (*Chart, error) {
	c, err := loader.LoadArchive(bytes.NewReader(p.archive))
	if err != nil {
		return nil, fmt.Errorf("cannot be read as a chart's archive: %w", err)
	}
	if missing := missingDependencies(c); missing != nil {
		return nil, fmt.Errorf("it was packaged without its dependency '%s'", missing[0].Name)
	}
	if ref.Keyring == "" {
		return c, nil
	}
	return c, p.verify(c, ref)
}

func (p packaged) verify(c *Chart, ref Reference) error {
	keys, err := provenance.NewFromKeyring(ref.Keyring, "")
	if err != nil {
		return fmt.Errorf("'keyring': %w", err)
	}
	fileName := fmt.Sprintf("%s-%s.tgz", c.Name(), c.Metadata.Version)
	if _, err := keys.Verify(p.archive, p.provenance, fileName); err != nil {
		return fmt.Errorf("'keyring' does not verify it: %w", err)
	}
	// Otherwise a repository could substitute any chart that the key has ever signed.
	isOtherVersion := strings.TrimPrefix(ref.Version, "v") != strings.TrimPrefix(c.Metadata.Version, "v")
	if ref.Repo != "" && (c.Name() != ref.Name || ref.Version != "" && isOtherVersion) {
		return fmt.Errorf("'keyring' does not verify it: what was signed is %s %s", c.Name(), c.Metadata.Version)
	}
	return nil
}
