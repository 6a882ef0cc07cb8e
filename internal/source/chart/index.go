package chart

import (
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
	address, name string
	client        *http.Client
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
	if p.archive, err = r.get(ctx, chosen.URLs[0]); err != nil {
		return p, err
	}
	digest := strings.TrimPrefix(chosen.Digest, "sha256:")
	if digest != "" && digest != fmt.Sprintf("%x", sha256.Sum256(p.archive)) {
		return p, fmt.Errorf("the archive of version %s does not have the digest that index.yaml gives", version)
	}
	if ref.Keyring != "" {
		p.provenance, err = r.get(ctx, chosen.URLs[0]+".prov")
	}
	return p, err
}

// get takes an address that may be relative. The credentials go to the repository's own host alone.
func (r *httpRepository) get(ctx context.Context, address string) ([]byte, error) {
	base, err := url.Parse(r.address)
	if err != nil {
		return nil, errors.New("the address is malformed")
	}
	target, err := base.JoinPath("/").Parse(address)
	if err != nil {
		return nil, errors.New("index.yaml has a malformed address")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, explain(err)
	}
	if r.Username != "" && target.Scheme == base.Scheme && target.Host == base.Host {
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
