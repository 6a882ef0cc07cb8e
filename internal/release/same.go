package release

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/diff"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
)

// digestLabel, on a revision's Secret, is a seal and then the digest of its chart. Helm
// stores no dependencies with a chart, so the record alone cannot tell what it was made from.
// If either hash is ever taken differently, isMetBy falls back on what is stored.
const digestLabel = "salt-k8s-bridge/chart"

func hash(parts ...any) string {
	data, _ := json.Marshal(parts) // they came from JSON or YAML
	return fmt.Sprintf("%.15x", sha256.Sum256(data))
}

// sealOf ties the label to one rendering, since `helm upgrade` copies labels to the next.
func sealOf(revision *Revision) string {
	texts := []string{revision.Manifest}
	for _, each := range revision.Hooks {
		texts = append(texts, each.Manifest)
	}
	return hash(texts, contentOf(revision.Chart))
}

// digestOf is the same for a directory and for its archive.
func digestOf(c *chart.Chart) string {
	var dependencies []string
	for _, dependency := range c.Dependencies() {
		dependencies = append(dependencies, digestOf(dependency))
	}
	slices.Sort(dependencies)
	return hash(contentOf(c), c.Metadata.Dependencies, c.Values, dependencies)
}

// contentOf returns the part of a chart that every Helm stores as it has loaded it.
func contentOf(c *chart.Chart) string {
	metadata := *c.Metadata
	metadata.Dependencies = nil
	files := map[string]string{"values.schema.json": string(c.Schema)}
	for _, f := range slices.Concat(c.Templates, c.Files) {
		files[f.Name] = fmt.Sprintf("%x", sha256.Sum256(f.Data))
	}
	return hash(metadata, files)
}

// isMetBy reports whether a revision was made from this chart and these values.
func (w *wish) isMetBy(ctx context.Context, revision *Revision) (bool, error) {
	if ChangedValues(revision.Config, w.Values) != nil || contentOf(revision.Chart) != contentOf(w.Chart) {
		return false, nil
	}
	if digest, isSealed := strings.CutPrefix(revision.Labels[digestLabel], sealOf(revision)); isSealed {
		return digest == w.digest, nil
	}
	if hash(w.ownDefaults(revision.Chart)) != hash(w.ownDefaults(w.Chart)) || !maps.Equal(versionsIn(revision.Chart), versionsIn(w.Chart)) {
		return false, nil
	}
	return w.hasSameDependencies(ctx, revision)
}

// ChangedValues names those that differ.
func ChangedValues(before, after map[string]any) []string {
	if len(before)+len(after) == 0 {
		return nil
	}
	return diff.Fields(before, after)
}

// ownDefaults leaves out nulls, and the values of dependencies: versions of Helm differ in which of those they store.
func (w *wish) ownDefaults(c *chart.Chart) map[string]any {
	defaults := withoutNulls(c.Values)
	for _, dependency := range w.Chart.Dependencies() {
		delete(defaults, dependency.Name())
		delete(defaults, common.GlobalKey)
	}
	return defaults
}

func withoutNulls(values map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range values {
		if inner, isMap := value.(map[string]any); isMap {
			kept[key] = withoutNulls(inner)
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}

func versionsIn(c *chart.Chart) map[string]string {
	versions := map[string]string{}
	for _, dependency := range c.Metadata.Dependencies {
		versions[dependency.Name] = dependency.Version
	}
	if c.Lock != nil {
		versions["Chart.lock"] = c.Lock.Digest
	}
	return versions
}

// hasSameDependencies judges them by their output, which is all that another writer's revision has
// of them. It passes over the fields that are random, tell the time, or depend on `lookup` or on nulls.
func (w *wish) hasSameDependencies(ctx context.Context, revision *Revision) (bool, error) {
	stored, err := outputOf(chart.Rendering{Manifest: revision.Manifest, Hooks: revision.Hooks})
	if err != nil || len(w.Chart.Dependencies()) == 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(stored)), isOfDependency) {
		return true, err
	}
	// A rollback has the rendering of an earlier revision, which may have been the install.
	for _, operation := range []hook.Operation{hook.Install, hook.Upgrade} {
		outputs, err := w.sample(ctx, revision.Version, operation)
		if err != nil {
			return false, err
		}
		if outputs != nil && differsOnlyAsItMay(stored, outputs) {
			return true, nil
		}
	}
	return false, nil
}

func isOfDependency(template string) bool { return strings.Contains(template, "/charts/") }

// sample renders a revision in all the ways that may give another output. A way that fails gives none.
func (w *wish) sample(ctx context.Context, number int, operation hook.Operation) (outputs []object.Object, err error) {
	live, err := w.scene(ctx, number, operation)
	if err != nil {
		return nil, err
	}
	later, blind, older := live, live, live
	later.Later, later.Release.Revision, blind.Lookup, older.WithNulls = true, number+1, nil, true
	for _, scene := range []chart.Scene{live, later, blind, older} {
		var lookupFailure error
		if lookup := scene.Lookup; lookup != nil {
			scene.Lookup = func(apiVersion, kind, namespace, name string) (found map[string]any, _ error) {
				found, lookupFailure = lookup(apiVersion, kind, namespace, name)
				return found, lookupFailure
			}
		}
		rendering, err := w.configured.Render(ctx, scene)
		if lookupFailure != nil {
			return nil, lookupFailure
		}
		if output, failed := outputOf(rendering); err == nil && failed == nil {
			outputs = append(outputs, output)
		}
	}
	return outputs, nil
}

// outputOf has the objects of a rendering under the names of their templates.
func outputOf(rendering chart.Rendering) (object.Object, error) {
	objects, err := rendering.Objects()
	output := object.Object{}
	for _, o := range objects {
		earlier, _ := output[o.Origin].([]any)
		output[o.Origin] = append(earlier, o.Fields)
	}
	return output, err
}

func differsOnlyAsItMay(stored object.Object, outputs []object.Object) bool {
	var unsteady []string
	for _, other := range outputs[1:] {
		unsteady = append(unsteady, diff.Fields(outputs[0], other)...)
	}
	return !slices.ContainsFunc(diff.Fields(outputs[0], stored), func(field string) bool {
		isAtOrAbove := func(name string) bool {
			return name == field || strings.HasPrefix(field, name+".") || strings.HasPrefix(field, name+"[")
		}
		return !slices.ContainsFunc(unsteady, isAtOrAbove)
	})
}
