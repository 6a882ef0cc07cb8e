package chart

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/spelling"
)

// An httpRepository is a repository with an index.yaml.
type httpRepository struct {
	Repository
	// access is for the registries that the index may lead to.
	access Access
	base   *url.URL
	name   string
	client *http.Client
	// entries is nil until the index is read.
	entries []indexEntry
}

// An indexEntry is the little that is needed of one version. Helm's own type for an index reads only from a file, and
// brings a WebAssembly runtime into the binary.
type indexEntry struct {
	Version string   `json:"version"`
	Digest  string   `json:"digest"`
	URLs    []string `json:"urls"`
}

func openIndex(ref Reference, access Access) (*httpRepository, error) {
	base, err := url.Parse(ref.Repo)
	if err != nil {
		return nil, errors.New("the address is malformed")
	}
	r := &httpRepository{Repository: access.repositoryAt(ref.Repo), access: access, base: base, name: ref.Name}
	transport, err := r.transport()
	r.client = &http.Client{Transport: transport}
	return r, err
}

func (r *httpRepository) readIndex(ctx context.Context) error {
	if r.entries != nil {
		return nil
	}
	data, err := r.get(ctx, "index.yaml")
	if err != nil {
		return err
	}
	var index struct {
		Entries map[string][]indexEntry `json:"entries"`
	}
	if yaml.Unmarshal(data, &index) != nil || index.Entries == nil {
		return errors.New("index.yaml is not that of a chart repository")
	}
	r.entries = index.Entries[r.name]
	if r.entries != nil {
		return nil
	}
	if meant := spelling.Suggest(r.name, slices.Sorted(maps.Keys(index.Entries))); meant != "" {
		return fmt.Errorf("not found; did you mean '%s'?", meant)
	}
	return errors.New("not found")
}

func (r *httpRepository) pin(ctx context.Context, ref Reference) (_ Reference, err error) {
	ref.Version, err = r.choose(ctx, ref.Version)
	return ref, err
}

// choose returns the latest version in a range.
func (r *httpRepository) choose(ctx context.Context, versions string) (string, error) {
	if err := r.readIndex(ctx); err != nil {
		return "", err
	}
	var offered semver.Collection
	for _, each := range r.entries {
		if version, err := semver.NewVersion(each.Version); err == nil {
			offered = append(offered, version)
		}
	}
	slices.SortStableFunc(offered, func(a, b *semver.Version) int { return b.Compare(a) })
	latestFirst := make([]string, len(offered))
	for i, version := range offered {
		latestFirst[i] = version.Original()
	}
	return chooseFrom(latestFirst, versions)
}

func (r *httpRepository) download(ctx context.Context, ref Reference) (p packaged, err error) {
	version, err := r.choose(ctx, ref.Version) // which may spell it with a v
	if err != nil {
		return p, err
	}
	chosen := r.entries[slices.IndexFunc(r.entries, func(each indexEntry) bool { return each.Version == version })]
	if len(chosen.URLs) == 0 {
		return p, fmt.Errorf("index.yaml has no address for version %s", version)
	}
	if ref.Version = version; IsOCI(chosen.URLs[0]) {
		p, err = r.pull(ctx, chosen.URLs[0], ref)
	} else if p.archive, err = r.get(ctx, chosen.URLs[0]); err == nil && ref.Keyring != "" {
		p.provenance, err = r.get(ctx, ProvenanceOf(chosen.URLs[0]))
	}
	digest := "sha256:" + strings.TrimPrefix(chosen.Digest, "sha256:")
	isIntact := digest == p.manifestDigest || digest == fmt.Sprintf("sha256:%x", sha256.Sum256(p.archive))
	if err == nil && chosen.Digest != "" && !isIntact {
		return p, fmt.Errorf("the archive of version %s does not have the digest that index.yaml gives", version)
	}
	return p, err
}

// pull fetches a version for which the index has an address in a registry.
func (r *httpRepository) pull(ctx context.Context, address string, listed Reference) (p packaged, err error) {
	ref, err := ParseOCI(address, "")
	if err != nil {
		return p, fmt.Errorf("index.yaml: %w", err)
	}
	ref.Version, ref.Keyring = cmp.Or(ref.Version, listed.Version), listed.Keyring
	from, err := openRegistry(ctx, ref, r.registryAt(ref.Repo))
	if err == nil {
		p, err = from.download(ctx, ref)
	}
	if err != nil {
		return p, fmt.Errorf("fetch %s: %w", address, err)
	}
	return p, nil
}

// registryAt returns the settings of a registry that the index leads to. Without any of its own it is reached as the
// repository is, but gets the password only if it is on the same host.
func (r *httpRepository) registryAt(address string) Repository {
	if own := r.access.repositoryAt(address); own.URL != "" {
		return own
	}
	if !strings.HasPrefix(address+"/", ociScheme+r.base.Host+"/") {
		return Repository{CA: r.CA, PlainHTTP: r.PlainHTTP}
	}
	same := r.Repository
	same.PlainHTTP = r.base.Scheme == "http"
	return same
}

// get gives a relative address the repository's query, as Helm does. The credentials go to the repository's own
// host alone.
func (r *httpRepository) get(ctx context.Context, address string) ([]byte, error) {
	given, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("index.yaml has a malformed address")
	}
	target := r.base.JoinPath("/").ResolveReference(given)
	if given.Host == "" {
		target.RawQuery = cmp.Or(r.base.RawQuery, target.RawQuery)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, explain(err)
	}
	if r.Username != "" && target.Scheme == r.base.Scheme && target.Host == r.base.Host {
		request.SetBasicAuth(r.Username, r.Password)
	}
	data, err := r.send(request)
	if err != nil {
		return nil, fmt.Errorf("fetch %s: %w", WithoutCredentials(address), explain(err))
	}
	return data, nil
}

func (r *httpRepository) send(request *http.Request) ([]byte, error) {
	response, err := r.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // it has been read
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(response.Body)
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, errUnauthorized
	default:
		return nil, errors.New(response.Status)
	}
}
