package release

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/plugin"
)

// A wish is a request whose chart is ready to render.
type wish struct {
	Release
	Request
	configured chart.Configured
	// digest is that of the chart as it was loaded.
	digest string
	crds   []plugin.Object
	// cluster asks the server at most once.
	cluster func() (plugin.Cluster, error)
}

func (r Release) newWish(ctx context.Context, request Request) (w *wish, err error) {
	w = &wish{Release: r, Request: request, digest: digestOf(request.Chart)}
	w.cluster = sync.OnceValues(func() (c plugin.Cluster, err error) {
		c.Version, c.APIVersions, err = r.Client.Served(ctx)
		return chart.WithKindsOf(w.crds, c), err
	})
	if w.configured, err = chart.Configure(request.Chart, request.Values); err != nil {
		return nil, err
	}
	if r.Client.Secrets().LearnValues(w.Chart.Values); !request.SkipCRDs {
		w.crds, err = w.configured.CRDs()
	}
	return w, err
}

// foundations returns the missing ones of the chart's crds/. As with Helm, they are no part of the release, and are never changed or deleted.
func (w *wish) foundations(ctx context.Context) (missing []manifest.Document, err error) {
	documents, err := documentsOf(w.crds, nil)
	if err != nil {
		return nil, err
	}
	found, err := engine.Find(ctx, w.Client, documents, w.engine())
	for _, change := range found {
		if change.Live == nil {
			missing = append(missing, manifest.FromObject(change.Desired).From(change.Origin))
		}
	}
	return missing, err
}

func (w *wish) scene(ctx context.Context, revision int, operation hook.Operation) (chart.RenderContext, error) {
	served, err := w.cluster()
	scene := chart.FirstInstall(w.Name, w.Namespace, served)
	scene.Release.Revision, scene.Release.IsInstall, scene.Release.IsUpgrade = revision, operation == hook.Install, operation != hook.Install
	scene.Lookup = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		return w.lookup(ctx, apiVersion, kind, namespace, name)
	}
	return scene, err
}

// render fills a revision in.
func (w *wish) render(ctx context.Context, next *Revision, operation hook.Operation) (*Revision, error) {
	scene, err := w.scene(ctx, next.Version, operation)
	if err != nil {
		return nil, err
	}
	rendering, err := w.renderInTime(ctx, scene)
	if err != nil {
		return nil, err
	}
	next.Chart, next.Config, next.Manifest, next.Hooks, next.Info.Notes = w.Chart, w.Values, rendering.Manifest, rendering.Hooks, rendering.Notes
	next.Labels[digestLabel] = sealOf(next) + w.digest
	return next, nil
}

func (w *wish) renderInTime(ctx context.Context, scene chart.RenderContext) (chart.Rendering, error) {
	ctx, cancel := wait.Within(ctx, w.Waiter.Left())
	defer cancel()
	rendering, err := w.configured.RenderIn(ctx, w.Run, scene)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the templates of %s did not end in time: %w", w.Chart.Name(), err)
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
	if r.Client.Secrets().Learn(found); found == nil {
		found = map[string]any{}
	}
	return found, err
}
