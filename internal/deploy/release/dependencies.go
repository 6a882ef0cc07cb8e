package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// An output has the objects of a rendering, in a list under the name of each template.
type output map[string][]any

func outputOf(rendering chart.Rendering) (output, error) {
	objects, err := rendering.Objects()
	byTemplate := output{}
	for _, o := range objects {
		byTemplate[o.Origin] = append(byTemplate[o.Origin], o.Fields)
	}
	return byTemplate, err
}

// hasSameDependencies compares their templates by their output, which is all that another writer's revision
// has of them. It passes over the fields that are random, tell the time, or depend on `lookup` or on nulls.
func (r *renderer) hasSameDependencies(ctx context.Context, revision *Revision) (bool, error) {
	stored, err := outputOf(chart.Rendering{Manifest: revision.Manifest, Hooks: revision.Hooks})
	isOfDependency := func(template string) bool { return strings.Contains(template, "/charts/") }
	hadDependencies := slices.ContainsFunc(slices.Collect(maps.Keys(stored)), isOfDependency)
	if err != nil || len(r.Chart.Dependencies()) == 0 && !hadDependencies {
		return true, err
	}
	// A rollback has the rendering of an earlier revision, which may have been the install.
	for _, operation := range []hook.Operation{hook.Install, hook.Upgrade} {
		samples, err := r.sample(ctx, revision.Version, operation)
		if err != nil || stored.isAmong(samples) {
			return err == nil, err
		}
	}
	return false, nil
}

// sample renders a revision in all the ways that may give another output.
// A rendering that fails is left out.
func (r *renderer) sample(ctx context.Context, number int, operation hook.Operation) (samples []output, err error) {
	rc, err := r.renderContext(ctx, number, operation)
	if err != nil {
		return nil, err
	}
	// A lookup that fails is no refusal, and must not pass for a change.
	failures, ask := make(chan error, 2), rc.Lookup
	live := func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		found, err := ask(apiVersion, kind, namespace, name)
		if err != nil {
			failures <- err
		}
		return found, err
	}
	for _, rc.Lookup = range []chart.Lookup{live, nil} {
		other := rc
		other.Later, other.WithNulls, other.Release.Revision = true, true, number+1
		for _, each := range []chart.RenderContext{rc, other} {
			rendering, refusal := r.renderInTime(ctx, each)
			if len(failures) > 0 {
				return nil, <-failures
			}
			if sample, err := outputOf(rendering); refusal == nil && err == nil {
				samples = append(samples, sample)
			}
		}
	}
	return samples, nil
}

// isAmong reports whether each template could have given what it has in o.
func (o output) isAmong(samples []output) bool {
	for _, each := range append([]output{o}, samples...) {
		for template := range each {
			if !o.couldComeFrom(template, samples) {
				return false
			}
		}
	}
	return samples != nil
}

func (o output) couldComeFrom(template string, samples []output) bool {
	differences := func(one, other output) []string {
		return object.ChangedFields(object.Object{"objects": one[template]}, object.Object{"objects": other[template]})
	}
	// Whether an object is there at all may depend on a lookup.
	hasOtherCount := func(sample output) bool { return len(sample[template]) != len(o[template]) }
	alike := slices.DeleteFunc(slices.Clone(samples), hasOtherCount)
	if len(alike) == 0 {
		return false
	}
	var varying []string
	for _, other := range alike[1:] {
		varying = append(varying, differences(alike[0], other)...)
	}
	return !slices.ContainsFunc(differences(alike[0], o), func(field string) bool {
		return !slices.ContainsFunc(varying, func(name string) bool {
			return name == field || strings.HasPrefix(field, name+".") || strings.HasPrefix(field, name+"[")
		})
	})
}
