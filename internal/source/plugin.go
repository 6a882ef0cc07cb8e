package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/pluginhost"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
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

// An output is what a plugin has made of a source.
type output struct {
	plugin.Response
	plugin, source string
}

func (l *loader) hasExternalPlugin() bool {
	return l.Plugin != "" && l.Plugin != Helm && l.Plugin != Kustomize
}

// generate returns nil if a source is not for a plugin.
func (l *loader) generate(where string) (*output, error) {
	name, at, err := l.Plugin, l.treeAt(where), error(nil)
	if !l.hasExternalPlugin() {
		name, at, err = l.detectPlugin(where)
	}
	switch {
	case err != nil:
		return nil, err
	case l.Plugin != "" && name != l.Plugin:
		return nil, fmt.Errorf("%s is not a source for %s", WithoutCredentials(where), l.Plugin)
	case name == "":
		return nil, nil
	}
	out := &output{plugin: name, source: WithoutCredentials(where)}
	l.used[name] = true
	l.files++
	if l.files > 1 && l.Hash != "" {
		return nil, errHashNeedsOneFile
	}
	if at, err = l.pin(where, at); err != nil {
		return nil, err
	}
	out.Response, err = l.runPlugin(name, where, at)
	for _, secret := range out.Secrets {
		l.Host.Secrets().Add(secret)
	}
	for _, warning := range out.Warnings {
		l.Host.Warn(warning)
	}
	return out, err
}

// pin puts a file at a URL on the disk, and checks source_hash. A source that is no file gets a
// treePath without a path.
func (l *loader) pin(where string, at *treePath) (*treePath, error) {
	if at == nil && (!location.MatchString(where) || chart.IsOCI(where)) {
		if l.Hash != "" {
			return nil, errHashNeedsOneFile
		}
		return new(l.onMaster(l.Saltenv)), nil
	}
	if at == nil {
		var err error
		if at, err = l.download(where); err != nil {
			return nil, err
		}
	}
	if l.Hash == "" {
		return at, nil
	}
	node, err := at.files().Node(at.path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", at, err)
	case node.IsDirectory:
		return nil, errHashNeedsOneFile
	}
	// The plugin must get the very bytes that were checked.
	read := at.read
	at.read = func(name string) ([]byte, error) {
		if name == at.path {
			return node.Content, nil
		}
		return read(name)
	}
	return at, l.checkHash(file{location: where}, node.Content)
}

// download puts the file at a URL on the disk and, for a keyring, shows its provenance file beside it. Salt keeps that
// elsewhere if the URL has a query.
func (l *loader) download(where string) (*treePath, error) {
	_, query, _ := strings.Cut(where, "?")
	l.Host.Secrets().Add(query) // which may hold a token, and is in the name that Salt gives the file
	cached, err := l.cache(where)
	if err != nil {
		return nil, err
	}
	at := onDisk.at(cached[0].path)
	if l.Chart.Keyring == "" {
		return at, nil
	}
	provenance, err := l.cache(chart.ProvenanceOf(where))
	at.read = func(name string) ([]byte, error) {
		if name == at.path+".prov" {
			return provenance[0].read()
		}
		return onDisk.read(name)
	}
	return at, err
}

func (l *loader) program(name string) (p pluginhost.Program, err error) {
	if l.hasExternalPlugin() {
		p, err = l.Host.Plugin(name)
	} else {
		p.Args = []string{"plugin", name}
		p.Path, err = os.Executable()
	}
	if err != nil {
		return p, err
	}
	p.Name = name
	p.Timeout, err = l.Host.PluginTimeout()
	return p, err
}

func (l *loader) runPlugin(name, where string, at *treePath) (response plugin.Response, err error) {
	program, err := l.program(name)
	if err != nil {
		return response, err
	}
	request := plugin.Request{Root: at.root, Path: at.path, Name: l.App, Namespace: l.Namespace}
	options, values, err := l.optionsOf(name, where)
	if err != nil {
		return response, err
	}
	if request.Options, err = json.Marshal(options); err != nil {
		return response, errors.New("'plugin_options' holds a number that JSON cannot write")
	}
	if l.Installed != nil {
		if request.Versions, err = l.Installed(l.App); err != nil {
			return response, err
		}
	}
	if l.Cluster != nil && name != Kustomize {
		if request.Cluster, err = l.Cluster(); err != nil {
			return response, err
		}
	}
	if response, err = program.Render(l.ctx, request, at.files()); err != nil && l.ctx.Err() == nil {
		err = errors.New(redact.WithoutValues(values, err.Error()))
	}
	return response, err
}

// optionsOf also returns the part of them that may hold secrets.
func (l *loader) optionsOf(name, where string) (options any, values map[string]any, err error) {
	if l.hasExternalPlugin() {
		values = python.Plain(l.PluginOptions).(map[string]any)
		l.Host.Secrets().LearnValues(values)
		l.gaps.Add(values)
		return values, values, nil
	}
	if l.PluginOptions != nil {
		return nil, nil, errors.New("'plugin_options' is for a plugin of the minion's config; a chart takes 'values'")
	}
	var o chart.Options
	if name == Helm {
		o, err = l.chartOptions(where)
	} else {
		l.Host.Secrets().LearnValues(nil) // it may have charts
		o.Access, err = l.access("")
	}
	return o, o.Values, err
}

// text returns the objects as YAML.
func (o *output) text() (string, error) {
	documents := make([]string, len(o.Objects))
	for i, each := range o.Objects {
		data, err := object.KubectlYAML(each.Fields)
		if err != nil {
			return "", err
		}
		documents[i] = string(data)
		if o.plugin == Helm {
			documents[i] = "# Source: " + each.Origin + "\n" + documents[i]
		}
	}
	return strings.Join(documents, "---\n"), nil
}

// warnOfUnused names the arguments that no source has had a use for.
func (l *loader) warnOfUnused() {
	if given := l.Chart.given(); given != nil && !l.used[Helm] {
		l.Host.Warn(fmt.Sprintf("the source is not a chart, so '%s' is ignored", strings.Join(given, "' and '")))
	}
	if l.PluginOptions != nil && l.Plugin == "" {
		l.Host.Warn("'plugin' is not given, so 'plugin_options' is ignored")
	}
}
