// Package source turns the manifest and source arguments into documents: it
// fetches files through a Host, and hands them to a template engine and package
// manifest, or to a plugin. It imports nothing of Salt, and never contacts the cluster.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A Request says what to load.
type Request struct {
	Host Host
	// Manifest and Source each take an object, text, the location of a file or
	// a directory, or a list of these. If both are given, Source is used.
	Manifest, Source any
	// Hash is the source_hash of a single file.
	Hash string
	// Template names the engine that renders files, if any.
	Template string
	// Saltenv may be empty, for the minion's default.
	Saltenv string
	// AllowEmpty lets a directory have no manifests. It must exist all the same.
	AllowEmpty bool
	// AsSalt gives values the types that Salt's YAML would, not those of Kubernetes.
	AsSalt bool

	// Plugin, if set, names the one that renders Source.
	Plugin        string
	PluginOptions python.Map
	Chart         ChartArguments
	// App is empty unless the objects are an app's.
	// App and Namespace tell a plugin what the objects are for, and Cluster, which may be nil, where they go.
	App, Namespace string
	Cluster        func() (plugin.Cluster, error)
	Randomness     Randomness
	// Installed, if set, returns the Versions of the set that an app runs.
	Installed func(app string) (map[string]string, error)
	// Listing, if set, notes what the file server has listed.
	Listing *Listing
}

// A Set is what a request comes to.
type Set struct {
	Documents []manifest.Document
	// In a plain file Helm's annotation makes no hook, and Argo CD's makes one only for an app.
	hook.Set
	// Versions are those of what plugins have fetched, such as charts.
	Versions map[string]string
}

// Load returns the request's documents, in order.
func Load(ctx context.Context, request Request) (Set, error) {
	name, value := "source", request.Source
	switch {
	case request.Plugin != "" && request.Manifest != nil:
		return Set{}, errors.New("a plugin takes 'source', not 'manifest'")
	case request.Plugin != "" && object.IsBlank(request.Source):
		value = ""
	case object.IsBlank(request.Source) && request.Manifest == nil:
		//nolint:staticcheck // callers match this text
		return Set{}, errors.New("Either 'manifest' or 'source' must be provided")
	case object.IsBlank(request.Source):
		name, value = "manifest", request.Manifest
	case request.Manifest != nil:
		request.Host.Warn("both 'manifest' and 'source' are given; 'manifest' is ignored")
	}
	l := newLoader(ctx, request)
	if err := l.add(name, value); err != nil {
		return Set{}, err
	}
	if l.files == 0 && request.Plugin != "" {
		return Set{}, errors.New("a plugin's 'source' must be a salt:// address, a URL or an absolute path")
	}
	if l.files == 0 && request.Hash != "" {
		return Set{}, errHashNeedsOneFile
	}
	if l.files == 0 && request.Template != "" {
		request.Host.Warn("'template' renders files only, so the inline manifest is used as it is")
	}
	if l.used[Kustomize] && request.Template != "" {
		request.Host.Warn("'template' does not render the files of a kustomization")
	}
	l.warnOfUnused()
	return l.finish(l.Set)
}

// Render returns the text that the request's template engine makes of each file at the locations, or a plugin of all.
func Render(ctx context.Context, locations []string, request Request) ([]Rendered, error) {
	l := newLoader(ctx, request)
	var all []Rendered
	for _, where := range locations {
		rendered, err := l.renderAll(strings.TrimSpace(where))
		if err != nil {
			return nil, err
		}
		all = append(all, rendered...)
	}
	l.warnOfUnused()
	return all, nil
}

func (l *loader) renderAll(where string) (all []Rendered, err error) {
	switch out, err := l.generate(where); {
	case err != nil:
		return nil, err
	case out != nil:
		text, err := out.text()
		return []Rendered{{Source: out.source, Engine: out.plugin, Text: text}}, err
	case !location.MatchString(where):
		return nil, errors.New("'source' must be a salt:// address, a URL or an absolute path; only files are rendered")
	}
	err = l.eachFile(where, func(f file, text string) error {
		rendered, err := l.render(f, text)
		all = append(all, rendered)
		return err
	})
	return all, err
}

type loader struct {
	Request
	ctx    context.Context
	listed fileLists

	Set
	files int
	texts manifest.Tally
	// used has the plugins that have run.
	used map[string]bool
	// gaps are those among the values of charts and plugins.
	gaps manifest.Gaps
}

func newLoader(ctx context.Context, request Request) *loader {
	return &loader{Request: request, ctx: ctx, listed: fileLists{}, used: map[string]bool{}}
}

// slsLine matches the first line of an SLS file that is a manifest, and the renderers before ours.
var slsLine = regexp.MustCompile(`^#!(.*\|)?\s*kubernetes\b.*`)

// location matches one line that is a URL or an absolute path.
var location = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://|/)[^\n]*$`)

func (l *loader) add(name string, value any) error {
	switch v := value.(type) {
	case nil:
		return nil
	case python.Map:
		return l.keep(manifest.FromMap(name, v))
	case []any:
		for i, item := range v {
			if err := l.add(fmt.Sprintf("%s item %d", name, i+1), item); err != nil {
				return err
			}
		}
		return nil
	case string:
		where := strings.TrimSpace(v)
		if location.MatchString(where) || l.isChartName(where) || where == "" && l.Plugin != "" {
			return l.addLocation(where)
		}
		return l.add(name, []byte(v))
	case []byte:
		text, err := manifest.Text(name, v)
		if err != nil {
			return err
		}
		return l.addText(name, text)
	default:
		return fmt.Errorf("%s must be an object, YAML or JSON text, a location, or a list of these, not %s", name,
			python.Describe(value))
	}
}

func (l *loader) addLocation(where string) error {
	switch out, err := l.generate(where); {
	case err != nil:
		return err
	case out != nil:
		return l.addOutput(out)
	case l.Template == "":
		return l.addPlainFiles(where)
	default:
		return l.eachFile(where, l.addFile)
	}
}

func (l *loader) addText(name, text string) error {
	first := slsLine.FindStringSubmatch(text)
	if first == nil {
		return l.keep(l.parse(name, text))
	}
	text = text[len(first[0]):] // JSON has no comments
	if first[1] == "" {
		return l.keep(untemplated(l.parse("the SLS file", text)))
	}
	return l.addRendered("the SLS file", text, "state.show_sls")
}

// addRendered adds text whose lines are not those of a file. shownBy is the function that prints it.
func (l *loader) addRendered(name, text, shownBy string) error {
	if err := l.keep(l.parse(name+" (rendered)", text)); err != nil {
		message := strings.TrimSuffix(err.Error(), "; "+manifest.TemplateHint)
		return fmt.Errorf("%s; the line number is of the rendered text, which %s shows", message, shownBy)
	}
	return nil
}

func (l *loader) parse(name, text string) ([]manifest.Document, error) {
	if err := l.countText(name, text); err != nil {
		return nil, err
	}
	return l.parseCounted(name, text)
}

func (l *loader) countText(name, text string) error {
	return l.texts.Add("the source, with "+name+",", text)
}

// parseCounted is safe for concurrent use.
func (l *loader) parseCounted(name, text string) ([]manifest.Document, error) {
	if l.AsSalt {
		return manifest.ParseAsSalt(name, text, l.Host.Warn)
	}
	return manifest.Parse(name, text)
}

func (l *loader) keep(documents []manifest.Document, err error) error {
	for _, document := range documents {
		l.learn(document)
	}
	l.Documents = append(l.Documents, documents...)
	return cmp.Or(err, manifest.CheckCount("the source", len(l.Documents)))
}

// learn hides a Secret's values from now on, before any check can quote one.
func (l *loader) learn(document manifest.Document) {
	if l.AsSalt || document.Fields().Get("kind") != registry.Secret.Kind {
		return
	}
	secret := document.Object()
	secret.Set(cmp.Or(secret.Ref().Namespace, l.Namespace, "default"), "metadata", "namespace")
	l.Host.Secrets().Learn(secret)
}
