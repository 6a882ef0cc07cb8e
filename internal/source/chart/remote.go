package chart

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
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
	ociAddress        = regexp.MustCompile(`^(oci://[^@\s]+)/([^/:@\s]+)(?::([^/:@\s]+))?(?:@(\w+:\w+))?/?$`)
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
			"with an optional :VERSION or @DIGEST, and with no credentials")
	}
	ref := Reference{Repo: parts[1], Name: parts[2], Version: strings.ReplaceAll(parts[3], "_", "+"), Digest: parts[4]}
	if ref.Version == "" {
		ref.Version = version
	} else if version != "" && version != ref.Version {
		return ref, fmt.Errorf("'version' is %s, but the address says %s", version, ref.Version)
	}
	return ref, nil
}

// A remote has the versions of one chart, in an HTTP repository or an OCI registry.
type remote interface {
	// choose returns the latest version in a range.
	choose(ctx context.Context, versions string) (string, error)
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
	if _, isRange := semver.StrictNewVersion(strings.TrimPrefix(ref.Version, "v")); isRange != nil && ref.Digest == "" {
		if ref.Version, err = from.choose(ctx, ref.Version); err != nil {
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
	repository := l.repositoryAt(ref.Repo)
	transport, err := repository.transport()
	if err != nil {
		return nil, err
	}
	if IsOCI(ref.Repo) {
		return openRegistry(ctx, ref, repository, transport)
	}
	client := &http.Client{Transport: transport}
	return &httpRepository{Repository: repository, address: ref.Repo, name: ref.Name, client: client}, nil
}

func (l Loader) cachePath(ref Reference) string {
	repo := strings.TrimRight(WithoutCredentials(ref.Repo), "/")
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

// maxDownload limits an index too. The largest one in use has about 30 MiB.
const maxDownload = 128 << 20

// A Repository holds the credentials for all addresses that start with URL.
type Repository struct {
	URL                string
	Username, Password string
	// CA has certificates in PEM, to trust besides the system's.
	CA []byte
	// PlainHTTP reaches a registry without TLS.
	PlainHTTP bool
}

// repositoryAt returns the repository whose URL is the longest prefix of an address, or one with no credentials.
func (a Access) repositoryAt(address string) (best Repository) {
	for _, r := range a.Repositories {
		prefix := strings.TrimRight(r.URL, "/")
		if strings.HasPrefix(address+"/", prefix+"/") && len(prefix) > len(best.URL) {
			best, best.URL = r, prefix
		}
	}
	return best
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (r Repository) transport() (http.RoundTripper, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Some servers declare an archive's own gzip as the Content-Encoding, which Go would then undo.
	transport.DisableCompression, transport.DisableKeepAlives = true, true
	if r.CA != nil {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(r.CA) {
			return nil, errors.New("the repository's CA is not a certificate in PEM")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := transport.RoundTrip(request)
		if err == nil {
			response.Body = http.MaxBytesReader(nil, response.Body, maxDownload)
		}
		return response, err
	}), nil
}

// explain adds the remedy to the error of a request.
func explain(err error) error {
	if _, is := errors.AsType[x509.UnknownAuthorityError](err); is {
		return errors.New("its certificate is signed by an unknown authority; give the repository's CA")
	}
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return fmt.Errorf("the answer is larger than the limit of %d MiB", maxDownload>>20)
	}
	if failure, is := errors.AsType[*url.Error](err); is { // whose address may hold a token
		return failure.Err
	}
	return err
}

var errUnauthorized = errors.New("access is denied; check the repository's username and password")

// WithoutCredentials returns a URL as it may be shown.
func WithoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "a malformed address"
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}
