package chart

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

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
// One whose URL has a query is only for addresses with that query.
func (a Access) repositoryAt(address string) (best Repository) {
	address, query, _ := strings.Cut(address, "?")
	for _, r := range a.Repositories {
		prefix, own, _ := strings.Cut(r.URL, "?")
		prefix = strings.TrimRight(prefix, "/")
		if strings.HasPrefix(address+"/", prefix+"/") && (own == "" || own == query) && len(prefix+own) > len(best.URL) {
			best, best.URL = r, prefix+own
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
		request = request.Clone(request.Context())
		request.Header.Del("Referer") // in which a redirect would take the repository's query to another host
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
