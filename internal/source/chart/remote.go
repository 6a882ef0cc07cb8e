package chart

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/registry"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/tempfile"
)

const ociScheme = "oci://"

var (
	repositoryAddress = regexp.MustCompile(`^(https?|oci)://[^/\s]`)
	ociAddress        = regexp.MustCompile(`^(oci://[^@?\s]+)/([^/:@?\s]+)(?::([^/:@?\s]+))?(?:@(\w+:\w+))?/?$`)
	chartName         = regexp.MustCompile(`^\w[\w.-]*$`)
)

// IsRepository reports whether an address can be that of a repository or a registry.
func IsRepository(address string) bool { return repositoryAddress.MatchString(address) }

// IsOCI reports whether an address is in a registry.
func IsOCI(address string) bool { return strings.HasPrefix(address, ociScheme) }

// ParseOCI reads oci://HOST/PATH/NAME, with an optional :TAG and @DIGEST. version may be empty.
func ParseOCI(address, version string) (Reference, error) {
	parts := ociAddress.FindStringSubmatch(address)
	if parts == nil {
		return Reference{}, errors.New("a chart in a registry is written oci://HOST/PATH/NAME, " +
			"with an optional :VERSION or @DIGEST, and with no credentials or query")
	}
	ref := Reference{Repo: parts[1], Name: parts[2], Version: parts[3], Digest: parts[4]}
	if spelt := strings.ReplaceAll(ref.Version, "_", "+"); isVersion(spelt) { // a tag can have no plus
		ref.Version = spelt
	}
	if ref.Version == "" {
		ref.Version = version
	} else if version != "" && version != ref.Version {
		return ref, fmt.Errorf("'version' is %s, but the address says %s", version, ref.Version)
	}
	return ref, nil
}

// isVersion reports a whole semantic version, which is taken never to change.
func isVersion(text string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	return err == nil
}

// A remote has the versions of one chart, in an HTTP repository or an OCI registry.
type remote interface {
	// pin turns a reference with a range, a tag or no version into one with a version or a digest.
	pin(ctx context.Context, ref Reference) (Reference, error)
	download(ctx context.Context, ref Reference) (packaged, error)
}

func (l Loader) loadRemote(ctx context.Context, ref Reference) (*Chart, error) {
	if !chartName.MatchString(ref.Name) {
		return nil, errors.New("that is not the name of a chart")
	}
	from, err := l.remoteOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	if !isVersion(ref.Version) {
		if ref, err = from.pin(ctx, ref); err != nil {
			return nil, err
		}
	}
	cached := l.cachePath(ref)
	if c, err := readCached(cached).open(ref); err == nil {
		return c, nil
	}
	p, err := from.download(ctx, ref)
	if err != nil {
		return nil, err
	}
	c, err := p.open(ref)
	if err == nil {
		p.store(cached)
	}
	return c, err
}

func (l Loader) remoteOf(ctx context.Context, ref Reference) (remote, error) {
	if !IsRepository(ref.Repo) {
		return nil, errors.New("a repository's address starts with https://, http:// or oci://")
	}
	if IsOCI(ref.Repo) {
		return openRegistry(ctx, ref, l.repositoryAt(ref.Repo))
	}
	return openIndex(ref, l.Access)
}

// cachePath goes by a repository's query too, which may choose a branch.
func (l Loader) cachePath(ref Reference) string {
	repo := strings.TrimRight(WithoutCredentials(ref.Repo), "/")
	if _, query, hasQuery := strings.Cut(ref.Repo, "?"); hasQuery {
		repo += "?" + query
	}
	key, _ := json.Marshal([]string{repo, ref.Version, ref.Digest}) // strings cannot fail
	return filepath.Join(l.Cache, fmt.Sprintf("%s-%x.tgz", ref.Name, sha256.Sum256(key)))
}

// readCached returns an empty archive, which fails to open, if the chart is not in the cache.
func readCached(path string) (p packaged) {
	p.archive, _ = os.ReadFile(path)
	p.provenance, _ = os.ReadFile(path + ".prov")
	return p
}

// store may fail, which only costs the next call a download.
func (p packaged) store(path string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if p.provenance != nil {
		_ = os.WriteFile(path+".prov", p.provenance, 0o600)
	}
	_ = tempfile.WriteFile(path, p.archive, 0o600)
}

func noVersion(versions string) error {
	if versions == "" {
		return errors.New("it has no version but pre-releases; give 'version'")
	}
	return fmt.Errorf("it has no version '%s'", versions)
}

func chooseFrom(latestFirst []string, versions string) (string, error) {
	version, err := registry.GetTagMatchingVersionOrConstraint(latestFirst, versions)
	if err != nil {
		return "", noVersion(versions)
	}
	return version, nil
}
