package release

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A renderer is a Source whose chart is ready to render.
type renderer struct {
	Release
	Source
	configured chart.Configured
	// digest is that of the chart as it was loaded.
	digest string
	crds   []plugin.Object
	// cluster asks the server at most once for each plan.
	cluster func() (plugin.Cluster, error)
}

func (r Release) newRenderer(source Source) (_ *renderer, err error) {
	w := &renderer{Release: r, Source: source, digest: digestOf(source.Chart)}
	if w.configured, err = chart.Configure(source.Chart, source.Values); err != nil {
		return nil, err
	}
	r.Client.Secrets().LearnValues(w.Chart.Values)
	if source.CRDs != SkipCRDs {
		w.crds, err = w.configured.CRDs()
	}
	return w, err
}

// forPlan returns a copy that knows nothing of the cluster yet. r may be nil.
func (r *renderer) forPlan(ctx context.Context) *renderer {
	if r == nil {
		return nil
	}
	planning := *r
	planning.cluster = sync.OnceValues(func() (c plugin.Cluster, err error) {
		c.Version, c.APIVersions, err = r.Client.Served(ctx)
		return chart.WithKindsOf(r.crds, c), err
	})
	return &planning
}

func (r *renderer) renderContext(ctx context.Context, revision int, op hook.Operation) (chart.RenderContext, error) {
	served, err := r.cluster()
	rc := chart.FirstInstall(r.Name, r.Namespace, served)
	rc.Release.Revision = revision
	rc.Release.IsInstall, rc.Release.IsUpgrade = op == hook.Install, op != hook.Install
	rc.Lookup = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		return r.lookup(ctx, apiVersion, kind, namespace, name)
	}
	return rc, err
}

// render fills a revision in.
func (r *renderer) render(ctx context.Context, next *Revision, operation hook.Operation) error {
	rc, err := r.renderContext(ctx, next.Version, operation)
	if err != nil {
		return err
	}
	rendering, err := r.renderInTime(ctx, rc)
	if err != nil {
		return err
	}
	next.Chart, next.Config = r.Chart, r.Values
	next.Manifest, next.Hooks, next.Info.Notes = rendering.Manifest, rendering.Hooks, rendering.Notes
	next.Labels[digestLabel] = hashRendering(next) + r.digest
	if next.Labels[inputsLabel], err = r.hashInputs(next); next.Labels[inputsLabel] == "" {
		delete(next.Labels, inputsLabel)
	}
	return err
}

func (r *renderer) renderInTime(ctx context.Context, rc chart.RenderContext) (chart.Rendering, error) {
	ctx, cancel := wait.Within(ctx, r.TimeLeft())
	defer cancel()
	rendering, err := r.configured.RenderIn(ctx, r.Run, rc)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the templates of %s did not end in time: %w", r.Chart.Name(), err)
	}
	return rendering, err
}

// lookup is the template function. It gives an empty map for what does not exist, and a list for an empty name.
func (r Release) lookup(ctx context.Context, apiVersion, kind, namespace, name string) (map[string]any, error) {
	resource, err := r.Client.Resource(ctx, apiVersion, kind)
	switch {
	case err != nil && kube.AsNotServed(err) == nil:
		return nil, err
	case resource.Plural == "", resource.Namespaced && namespace == "" && name != "":
		return map[string]any{}, nil
	case name == "":
		found, err := r.Client.List(ctx, resource, kube.ListOptions{Namespace: namespace})
		items := make([]any, len(found))
		for i, o := range found {
			r.Client.Secrets().Learn(o)
			items[i] = map[string]any(o)
		}
		return map[string]any{"apiVersion": apiVersion, "kind": kind + "List", "items": items}, err
	}
	found, err := r.Client.Get(ctx, resource, resource.Ref(namespace, name))
	if found == nil {
		found = map[string]any{}
	}
	return found, err
}
