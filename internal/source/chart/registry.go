package chart

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"helm.sh/helm/v4/pkg/registry"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// An ociRepository is a chart in an OCI registry.
type ociRepository struct {
	client *registry.Client
	// path is as in "example.com/charts/web".
	path string
}

// openRegistry keeps ctx, since Helm's client takes none.
func openRegistry(ctx context.Context, ref Reference, r Repository) (ociRepository, error) {
	if strings.Contains(ref.Repo, "?") {
		return ociRepository{}, errors.New("a registry's address takes no query")
	}
	transport, err := r.transport()
	if err != nil {
		return ociRepository{}, err
	}
	path := strings.TrimRight(strings.TrimPrefix(ref.Repo, ociScheme), "/") + "/" + ref.Name
	host, _, _ := strings.Cut(path, "/")
	client := &http.Client{Transport: roundTripper(func(request *http.Request) (*http.Response, error) {
		return transport.RoundTrip(request.WithContext(ctx))
	})}
	// Credentials that `helm` or `docker` has stored are not used: a plugin could not see them, and a release must
	// behave as a plugin does.
	credential := auth.StaticCredential(host, auth.Credential{Username: r.Username, Password: r.Password})
	options := []registry.ClientOption{
		registry.ClientOptCredentialsFile("/nonexistent/config.json"),
		registry.ClientOptAuthorizer(auth.Client{Client: client, Cache: auth.NewCache(), Credential: credential}),
	}
	if r.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	opened, err := registry.NewClient(options...)
	return ociRepository{opened, path}, err
}

var tagName = regexp.MustCompile(`^\w[\w.-]{0,127}$`)

// pin asks each time where a tag such as "latest" points. As in Helm, "1.2" is a tag; here it is a range if there is
// no such tag.
func (r ociRepository) pin(_ context.Context, ref Reference) (Reference, error) {
	if ref.Digest == "" && tagName.MatchString(ref.Version) {
		switch tagged, err := r.client.Resolve(r.path + ":" + ref.Version); {
		case err == nil:
			ref.Digest = tagged.Digest.String()
		case !errors.Is(err, errdef.ErrNotFound):
			return ref, explainRegistry(err)
		case ref.isKept:
			return ref, noVersion(ref.Version)
		}
	}
	if ref.Digest != "" {
		ref.Version = "" // a tag says nothing of the chart's
		return ref, nil
	}
	tags, err := r.client.Tags(r.path)
	if err != nil {
		return ref, explainRegistry(err)
	}
	ref.Version, err = chooseFrom(tags, ref.Version)
	return ref, err
}

func (r ociRepository) download(_ context.Context, ref Reference) (p packaged, err error) {
	address := r.path + ":" + ref.Version
	if ref.Digest != "" {
		address = r.path + "@" + ref.Digest
	}
	result, err := r.client.Pull(address, registry.PullOptWithProv(ref.Keyring != ""))
	switch {
	case errors.Is(err, errdef.ErrNotFound) && ref.Digest == "":
		return p, noVersion(ref.Version)
	case err != nil:
		return p, explainRegistry(err)
	}
	return packaged{result.Chart.Data, result.Prov.Data, result.Manifest.Digest}, nil
}

func explainRegistry(err error) error {
	refusal, _ := errors.AsType[*errcode.ErrorResponse](err)
	is := func(code int) bool { return refusal != nil && refusal.StatusCode == code }
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound), is(http.StatusUnauthorized), is(http.StatusForbidden):
		return errUnauthorized
	case errors.Is(err, errdef.ErrNotFound), is(http.StatusNotFound):
		return errors.New("not found")
	case errors.As(err, &tls.RecordHeaderError{}), errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("it does not speak TLS; set the repository's plain_http if that is meant")
	default:
		return explain(err)
	}
}
