package chart

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"
	"text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A Lookup is the template function of that name.
type Lookup func(apiVersion, kind, namespace, name string) (map[string]any, error)

// A RenderContext is what templates see besides their values.
type RenderContext struct {
	Release common.ReleaseOptions
	// Cluster may be the zero value, for what `helm template` assumes.
	Cluster plugin.Cluster
	// Lookup may be nil, to find nothing.
	Lookup Lookup `json:"-"`
	// Later shifts `now` in every part, from year to second, to show which templates use the time.
	Later bool
	// AsHelm3 gives that version, and leaves nulls among the values, as Helm 3 does with some.
	AsHelm3 bool
}

// FirstInstall returns the RenderContext of `helm template`.
func FirstInstall(name, namespace string, cluster plugin.Cluster) RenderContext {
	options := common.ReleaseOptions{Name: name, Namespace: namespace, Revision: 1, IsInstall: true}
	return RenderContext{Release: options, Cluster: cluster}
}

// A Configured is a chart with its values, less the dependencies that those turn off.
type Configured struct {
	*Chart
	Given map[string]any
}

// Configure changes c, and so can be called only once for it.
func Configure(c *Chart, values map[string]any) (Configured, error) {
	if c.Metadata.Type == "library" {
		return Configured{}, fmt.Errorf("%s is a library chart, which has no objects of its own", c.Name())
	}
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return Configured{}, fmt.Errorf("%s/Chart.yaml: %w", c.Name(), err)
	}
	return Configured{c, values}, nil
}

// A Rendering is what Helm stores of a chart's output.
type Rendering struct {
	Manifest string
	Hooks    []*release.Hook
	Notes    string
}

// Secrets returns the values, given or by default, whose keys say that they are secret.
func (c Configured) Secrets() []string {
	return slices.Concat(redact.InValues(c.Given), redact.InValues(c.Values))
}

// Render runs the templates. Its error shows no value. A template cannot be
// stopped, nor its memory be limited, so this is for a plugin's process alone.
func (c Configured) Render(ctx context.Context, rc RenderContext) (Rendering, error) {
	if err := CheckName(rc.Release.Name); err != nil {
		return Rendering{}, err
	}
	rendering, err := c.render(ctx, rc)
	return rendering, c.explain(err)
}

func (c Configured) render(ctx context.Context, rc RenderContext) (r Rendering, err error) {
	capabilities, err := c.capabilities(rc.Cluster)
	if err != nil {
		return r, err
	}
	values, err := util.ToRenderValuesWithSchemaValidation(c.Chart, c.Given, rc.Release, capabilities, false)
	if err != nil {
		return r, locateInSchemas(c.Chart, err)
	}
	if rc.AsHelm3 {
		capabilities.HelmVersion.Version = "v3.0.0"
		if values["Values"], err = util.MergeValues(c.Chart, c.Given); err != nil {
			return r, err
		}
	}
	files, err := engine.Engine{CustomTemplateFuncs: rc.functions()}.RenderWithContext(ctx, c.Chart, values)
	if err != nil {
		return r, err
	}
	r.Notes = files[path.Join(c.Name(), "templates", "NOTES.txt")]
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	hooks, manifests, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return r, withoutQuotation(err)
	}
	var text strings.Builder
	for _, each := range manifests {
		fmt.Fprintf(&text, "---\n%s%s\n%s\n", sourceMark, each.Name, each.Content)
	}
	r.Manifest, r.Hooks = text.String(), hooks
	return r, nil
}

// CheckName refuses what cannot name a release.
func CheckName(name string) error {
	if chartutil.ValidateReleaseName(name) != nil {
		return fmt.Errorf("'%.80s' cannot name a Helm release: "+
			"use up to 53 lower-case letters, digits, '-' and '.', with a letter or digit at each end", name)
	}
	return nil
}

func (s RenderContext) functions() template.FuncMap {
	functions := template.FuncMap{}
	if s.Lookup != nil {
		functions["lookup"] = s.Lookup
	}
	if s.Later {
		const shift = time.Hour + time.Minute + time.Second
		functions["now"] = func() time.Time { return time.Now().AddDate(1, 1, 1).Add(shift) }
	}
	return functions
}

// Twice renders a chart, and then again, to show which fields are random or depend on the time.
func (c Configured) Twice(ctx context.Context, rc RenderContext) (first, again []plugin.Object, err error) {
	render := func() ([]plugin.Object, error) {
		r, err := c.Render(ctx, rc)
		if err != nil {
			return nil, err
		}
		return r.Objects()
	}
	if first, err = render(); err == nil {
		rc.Later = true
		again, err = render()
	}
	return first, again, err
}

// MergeValues merges the values in YAML or JSON text over others, as `helm --values` does. A null stays, to remove a
// chart's default.
func MergeValues(under map[string]any, text string) (map[string]any, error) {
	// JSON is tried first: YAML has no surrogate pairs, and takes some of JSON's characters for line breaks.
	var over map[string]any
	err := json.Unmarshal([]byte(text), (*TypedValues)(&over))
	if toFloats(over); err != nil {
		over, err = loader.LoadValues(strings.NewReader(text))
	}
	if err == nil {
		return loader.MergeMaps(under, over), nil
	}
	// Helm's error may quote a value.
	if problem := syntaxError.FindString(err.Error()); problem != "" {
		return nil, errors.New(problem)
	}
	return nil, errors.New("values must be a map, in YAML or JSON")
}

// sourceMark starts the comment in which Helm names an object's template.
const sourceMark = "# Source: "

// Objects reads the manifest of a rendering or of a stored release.
func Objects(manifest string) ([]plugin.Object, error) { return parse("the manifest", manifest) }

// Objects reads the manifest, and then the hooks.
func (r Rendering) Objects() ([]plugin.Object, error) {
	objects, err := Objects(r.Manifest)
	hooks, failed := HookObjects(r.Hooks)
	return append(objects, hooks...), errors.Join(err, failed)
}

// HookObjects reads hooks.
func HookObjects(hooks []*release.Hook) (objects []plugin.Object, err error) {
	for _, hook := range hooks {
		found, err := parse(hook.Path, hook.Manifest)
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	return objects, nil
}

// CRDs reads the files in crds/, of the chart and of its dependencies.
func (c Configured) CRDs() (objects []plugin.Object, err error) {
	for _, crd := range c.CRDObjects() {
		found, err := parse(crd.Filename, string(crd.File.Data))
		if err != nil {
			return nil, err
		}
		objects = append(objects, found...)
	}
	// Helm loads dependencies in no fixed order.
	slices.SortStableFunc(objects, func(a, b plugin.Object) int { return strings.Compare(a.Origin, b.Origin) })
	return objects, nil
}

// parse reads YAML as Helm does, which is not quite how a plain manifest is read.
func parse(origin, text string) (objects []plugin.Object, err error) {
	documents := releaseutil.SplitManifests(text)
	keys := slices.Collect(maps.Keys(documents))
	sort.Sort(releaseutil.BySplitManifestsOrder(keys))
	for _, key := range keys {
		o := plugin.Object{Origin: origin}
		if rest, isMarked := strings.CutPrefix(strings.TrimSpace(documents[key]), sourceMark); isMarked {
			o.Origin, _, _ = strings.Cut(rest, "\n")
		}
		if err := yaml.Unmarshal([]byte(documents[key]), &o.Fields); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Origin, err)
		}
		if len(o.Fields) > 0 {
			objects = append(objects, o)
		}
	}
	return objects, nil
}
