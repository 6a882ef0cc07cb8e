package source

import (
	"errors"
	"net/url"
	"path/filepath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
)

// Credentials are for a repository or a registry. CA is a location.
type Credentials struct {
	Username, Password, CA string
	PlainHTTP              bool
}

// A Repository is the address of a repository or a registry, and the credentials for it.
type Repository struct {
	Address string
	Credentials
}

var errCredentialsNeedRepo = errors.New("the call's credentials are for 'repo' or an oci:// address; " +
	"give those of dependencies in kubernetes.helm_repositories")

// access gathers the credentials of the settings and, for repo, those of the call.
func (l *loader) access(repo string) (access chart.Access, err error) {
	cache, err := l.Host.CacheDirectory()
	if err != nil {
		return access, err
	}
	access.Cache = filepath.Join(cache, "kubernetes", "charts")
	if address, err := url.Parse(repo); err == nil {
		word, _ := address.User.Password()
		l.Host.Secrets().Add(word)
	}
	if l.Chart.Credentials != (Credentials{}) {
		if repo == "" {
			return access, errCredentialsNeedRepo
		}
		if err := l.addRepository(&access, repo, l.Chart.Credentials); err != nil {
			return access, err
		}
	}
	configured, err := l.Host.Repositories()
	for _, each := range configured {
		if err := l.addRepository(&access, each.Address, each.Credentials); err != nil {
			return access, err
		}
	}
	return access, err
}

func (l *loader) addRepository(access *chart.Access, address string, c Credentials) (err error) {
	l.Host.Secrets().Add(c.Password)
	r := chart.Repository{URL: address, Username: c.Username, Password: c.Password, PlainHTTP: c.PlainHTTP}
	if c.CA != "" {
		r.CA, err = ReadFile(l.Host, c.CA, l.Saltenv)
	}
	access.Repositories = append(access.Repositories, r)
	return err
}
