package source

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// ChartArguments are those that only a chart has a use for.
type ChartArguments struct {
	Values      python.Map
	ValuesFiles []string
	// Set has texts as `helm --set` takes them.
	Set []string
	// Keyring is a location.
	Repo, Version, Keyring, ReleaseName string
	SkipCRDs                            bool
	Credentials                         Credentials
}

func (a ChartArguments) given() (names []string) {
	for name, isGiven := range map[string]bool{
		"values": a.Values != nil, "values_files": a.ValuesFiles != nil, "repo": a.Repo != "",
		"version": a.Version != "", "set": a.Set != nil,
		"keyring": a.Keyring != "", "release_name": a.ReleaseName != "", "skip_crds": a.SkipCRDs,
	} {
		if isGiven {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// A ReleaseChart is the chart of a release, with all that it takes to render it.
type ReleaseChart struct {
	Chart  *chart.Chart
	Values map[string]any
	Gaps   manifest.Gaps
	Run    chart.Runner
}

// LoadChart returns that of a release. installed gives the version that the release has of a chart, or "".
func LoadChart(
	ctx context.Context, where string, request Request, installed func(name string) (string, error),
) (c ReleaseChart, err error) {
	l, where := newLoader(ctx, request), strings.TrimSpace(where)
	name, at, err := l.detectPlugin(where)
	switch {
	case err != nil:
		return c, err
	case name == "" && at == nil:
		return c, errors.New("'chart' must be a directory, a .tgz archive, an oci:// address or, with 'repo', a name")
	}
	if at, err = l.pin(where, at); err != nil {
		return c, err
	}
	o, err := l.chartOptions(where)
	if err == nil && o.Repo != "" && o.Version == "" {
		var version string
		version, err = installed(o.Name)
		o.Reference = o.Keeping(version)
	}
	if err != nil {
		return c, err
	}
	program, err := l.program(HelmRelease)
	if err != nil {
		return c, err
	}
	program.Name = Helm
	if program.Timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, program.Timeout)
		defer cancel()
	}
	o.Path = at.path
	loaded, err := chart.Loader{Access: o.Access, Files: at.files(), Root: at.root}.Load(ctx, o.Reference)
	return ReleaseChart{loaded, o.Values, l.gaps, program.Render}, err
}

func (l *loader) chartOptions(where string) (o chart.Options, err error) {
	o.ReleaseName, o.SkipCRDs = l.Chart.ReleaseName, l.Chart.SkipCRDs
	switch {
	case l.isChartName(where):
		o.Reference = chart.Reference{Repo: strings.TrimSpace(l.Chart.Repo), Name: where, Version: l.Chart.Version}
	case l.Chart.Repo != "":
		err = errors.New("with 'repo', give the chart by its name alone")
	case chart.IsOCI(where):
		o.Reference, err = chart.ParseOCI(where, l.Chart.Version)
	case l.Chart.Version != "":
		err = errors.New("'version' chooses a chart in a repository or a registry; a directory or an archive has only one")
	}
	if err == nil && l.Chart.Keyring != "" {
		o.Keyring, err = l.cachePath(file{location: l.Chart.Keyring})
	}
	if err == nil {
		o.Access, err = l.access(o.Repo)
	}
	if err == nil {
		o.Values, err = l.values()
	}
	return o, err
}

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
		l.Host.Secrets().Add(address.RawQuery) // which may hold a token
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
