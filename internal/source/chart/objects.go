package chart

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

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
