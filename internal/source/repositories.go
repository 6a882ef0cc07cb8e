package source

import (
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
)

// Credentials are for a repository or a registry. CA is a location.
type Credentials struct {
	Username, Password, CA string
	PlainHTTP              bool
}

var (
	repositoriesSetting = salt.Param{Name: "kubernetes.helm_repositories", Type: salt.Mapping}

	username  = salt.Param{Name: "username", Type: salt.Text}
	password  = salt.Param{Name: "password", Type: salt.Text}
	authority = salt.Param{Name: "ca", Type: salt.Text}
	plainHTTP = salt.Param{Name: "plain_http", Type: salt.Bool}
)

// access gathers the credentials of the settings and, for repo, those of the call.
func (l *loader) access(repo string) (access chart.Access, err error) {
	cache, err := minionSetting[string](l.call, cacheSetting)
	if err != nil {
		return access, err
	}
	access.Cache = filepath.Join(cache, "kubernetes", "charts")
	if address, err := url.Parse(repo); err == nil {
		word, _ := address.User.Password()
		l.call.Job.Secrets.Add(word)
	}
	if l.Chart.Credentials != (Credentials{}) {
		if repo == "" {
			return access, fmt.Errorf("the call's credentials are for 'repo' or an oci:// address; give those of dependencies in %s", repositoriesSetting.Name)
		}
		if err := l.addRepository(&access, repo, l.Chart.Credentials); err != nil {
			return access, err
		}
	}
	configured, err := setting[python.Map](l.call.Settings, repositoriesSetting)
	for address, block := range configured.All() {
		args, err := bindBlock(repositoriesSetting, file{location: address}.name(), block, username, password, authority, plainHTTP)
		if err != nil {
			return access, err
		}
		text := func(p salt.Param) string { return salt.Arg[string](args, p) }
		if err := l.addRepository(&access, address, Credentials{text(username), text(password), text(authority), salt.Arg[bool](args, plainHTTP)}); err != nil {
			return access, err
		}
	}
	return access, err
}

func (l *loader) addRepository(access *chart.Access, address string, c Credentials) (err error) {
	l.call.Job.Secrets.Add(c.Password)
	r := chart.Repository{URL: address, Username: c.Username, Password: c.Password, PlainHTTP: c.PlainHTTP}
	if c.CA != "" {
		r.CA, err = ReadFile(l.call, c.CA, l.Saltenv)
	}
	access.Repositories = append(access.Repositories, r)
	return err
}
