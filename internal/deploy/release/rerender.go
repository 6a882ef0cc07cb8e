package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	helm "helm.sh/helm/v4/pkg/release/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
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

func (r *renderer) hasDependencies(revision *Revision) bool {
	isOfDependency := func(h *helm.Hook) bool { return strings.Contains(h.Path, "/charts/") }
	return len(r.Chart.Dependencies()) > 0 || sourceInDependency.MatchString(revision.Manifest) ||
		slices.ContainsFunc(revision.Hooks, isOfDependency)
}

var sourceInDependency = regexp.MustCompile(`(?m)^# Source: .*/charts/`)

var errNoRendering = errors.New("it cannot be rendered now")

// rendersAlike reports whether the chart would still give a revision's objects. It passes over the fields that are
// random, tell the time, or depend on `lookup`, on the version of Helm or on the release's own CRDs.
func (r *renderer) rendersAlike(ctx context.Context, revision *Revision) (bool, error) {
	isAlike, err := r.hasSampleLike(ctx, revision)
	if isAlike || err != nil && !errors.Is(err, errNoRendering) {
		return isAlike, err
	}
	switch typed, failure := r.withNumbersOf(ctx, revision); {
	case failure != nil:
		return false, failure
	case typed == r:
		return false, err
	default:
		return typed.hasSampleLike(ctx, revision)
	}
}

func (r *renderer) hasSampleLike(ctx context.Context, revision *Revision) (bool, error) {
	stored, err := outputOf(chart.Rendering{Manifest: revision.Manifest, Hooks: revision.Hooks})
	if err != nil {
		return false, err
	}
	// A rollback has the rendering of an earlier revision, which may have been the install.
	operations := []hook.Operation{hook.Install, hook.Upgrade}
	if revision.Version > 1 {
		slices.Reverse(operations)
	}
	var firstRefusal error
	hasRendered := false
	for _, operation := range operations {
		rc, err := r.renderContext(ctx, cmp.Or(revision.Info.RollbackRevision, revision.Version), operation)
		if err != nil {
			return false, err
		}
		var samples []output
		for _, variant := range stored.variantsOf(rc) {
			sample, refusal, err := r.sample(ctx, variant)
			if firstRefusal = cmp.Or(firstRefusal, refusal); err != nil {
				return false, err
			}
			if refusal == nil {
				samples, hasRendered = append(samples, sample), true
			}
			if stored.isAmong(samples) {
				return true, nil
			}
		}
	}
	if !hasRendered {
		return false, fmt.Errorf("%w: %w", errNoRendering, firstRefusal)
	}
	return false, nil
}

// variantsOf returns rc, and the contexts that may give another output although nothing has changed.
func (o output) variantsOf(rc chart.RenderContext) (variants []chart.RenderContext) {
	// A chart may have an object only if the cluster lacks it, or lacks its kind.
	unaware := rc
	unaware.Lookup, unaware.Cluster.APIVersions = nil, slices.DeleteFunc(slices.Clone(rc.Cluster.APIVersions), o.defines())
	for _, each := range []chart.RenderContext{rc, unaware} {
		other := each
		other.Later, other.AsHelm3, other.Release.Revision = true, true, each.Release.Revision+1
		variants = append(variants, each, other)
	}
	return variants
}

// defines returns the test for the entries of .Capabilities.APIVersions that the output's CRDs add.
func (o output) defines() func(string) bool {
	var objects []plugin.Object
	for _, all := range o {
		for _, fields := range all {
			objects = append(objects, plugin.Object{Fields: fields.(map[string]any)})
		}
	}
	added := chart.WithKindsOf(objects, plugin.Cluster{APIVersions: []string{}}).APIVersions
	return func(entry string) bool { return slices.Contains(added, entry) }
}

// sample tells the chart's refusal from a lookup that fails, which must not pass for a change.
func (r *renderer) sample(ctx context.Context, rc chart.RenderContext) (_ output, refusal, err error) {
	var failure atomic.Pointer[error]
	if ask := rc.Lookup; ask != nil {
		rc.Lookup = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
			found, err := ask(apiVersion, kind, namespace, name)
			if err != nil {
				failure.Store(&err)
			}
			return found, err
		}
	}
	rendering, refusal := r.renderInTime(ctx, rc)
	switch {
	case failure.Load() != nil:
		return nil, nil, *failure.Load()
	case kube.IsOutage(refusal):
		return nil, nil, refusal
	}
	sample, malformed := outputOf(rendering)
	return sample, cmp.Or(refusal, malformed), nil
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

func (o output) differences(other output, template string) []string {
	return object.ChangedFields(object.Object{"objects": o[template]}, object.Object{"objects": other[template]})
}

func (o output) couldComeFrom(template string, samples []output) bool {
	// Whether an object is there at all may depend on a lookup.
	hasOtherCount := func(sample output) bool { return len(sample[template]) != len(o[template]) }
	alike := slices.DeleteFunc(slices.Clone(samples), hasOtherCount)
	if len(alike) == 0 {
		return false
	}
	var varying []string
	for _, other := range alike[1:] {
		varying = append(varying, alike[0].differences(other, template)...)
	}
	return !slices.ContainsFunc(alike[0].differences(o, template), func(field string) bool {
		return !slices.ContainsFunc(varying, func(name string) bool {
			return name == field || strings.HasPrefix(field, name+".") || strings.HasPrefix(field, name+"[")
		})
	})
}
