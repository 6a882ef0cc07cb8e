package source

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// The built-in plugins, as `salt-k8s-bridge plugin` names them.
const (
	Helm      = "helm"
	Kustomize = "kustomize"
	// HelmRelease renders the chart of a release, and is not for sources.
	HelmRelease = "helm-release"
)

// A marker is a file that makes its directory a source for a plugin.
type marker struct{ name, plugin string }

// markers has a kustomization first, since one that stands in a chart is there to transform it.
var markers = []marker{
	{"kustomization.yaml", Kustomize}, {"kustomization.yml", Kustomize}, {"Kustomization", Kustomize},
	{"Chart.yaml", Helm},
}

var archiveName = regexp.MustCompile(`(?i)\.(tgz|tar\.gz)(\?.*)?$`)

// detectPlugin returns the built-in plugin for a source, or "", and where it is in a tree of files, if it is in one.
func (l *loader) detectPlugin(where string) (plugin string, at *treePath, err error) {
	at = l.treeAt(where)
	switch {
	case chart.IsOCI(where) || l.isChartName(where) || archiveName.MatchString(where) && location.MatchString(where):
		return Helm, at, nil
	case at == nil:
		return "", nil, nil
	}
	name := path.Base(at.path)
	if i := slices.IndexFunc(markers, func(m marker) bool { return m.name == name }); i >= 0 {
		at = at.at(path.Dir(at.path))
		plugin, err = pluginOf(at, markers[i:i+1])
	} else if !manifestName.MatchString(name) {
		plugin, err = pluginOf(at, markers)
	}
	return plugin, at, err
}

func (l *loader) isChartName(where string) bool {
	return l.Chart.Repo != "" && where != "" && !location.MatchString(where) && !strings.ContainsAny(where, ":{\n")
}

func pluginOf(directory *treePath, candidates []marker) (string, error) {
	entries, err := directory.list(directory.path)
	for _, m := range candidates {
		if !slices.Contains(entries, m.name) {
			continue
		}
		data, err := directory.read(path.Join(directory.path, m.name))
		if err != nil || !isManifestItself(data) {
			return m.plugin, err
		}
	}
	return "", err
}

// isManifestItself tells a marker from a file of that name which holds objects, as Flux's Kustomizations often are.
func isManifestItself(data []byte) bool {
	text, _ := manifest.Text("", data)
	match := apiVersionLine.FindStringSubmatch(text)
	return match != nil && strings.Contains(text, "metadata") && strings.Contains(match[1], "/") &&
		!strings.HasPrefix(match[1], "kustomize.config.k8s.io/")
}

// apiVersionLine does without a parser, since the file may be a template.
var apiVersionLine = regexp.MustCompile(`(?m)^apiVersion:\s*["']?(\S+)`)

// refuseNestedSource keeps the files of a chart or a kustomization from being applied as they are.
func refuseNestedSource(f file, text string) error {
	for _, m := range markers {
		if path.Base(f.relative) == m.name && !isManifestItself([]byte(text)) {
			return fmt.Errorf("%s makes its directory a source for %s; list that directory as a source of its own",
				f.name(), m.plugin)
		}
	}
	return nil
}
