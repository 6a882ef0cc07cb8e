package wait

import (
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

type watchKey struct{ apiVersion, kind, namespace string }

func watchKeyOf(r kube.Resource, namespace string) watchKey {
	return watchKey{r.APIVersion, r.Kind, namespace}
}

// A watcher is the one watch of a kind in a namespace.
type watcher struct {
	waiter   *waiter
	ctx      context.Context
	resource kube.Resource
	opts     kube.ListOptions
	// goals are those whose own objects it watches.
	goals []*goal
	// objects, unless nil, caches all that it sees, for ready.Related. changed says that it has had an event.
	objects map[string]object.Object
	changed bool
	// readErr is why it cannot be read just now.
	readErr error
}

func (w *waiter) startWatchers(ctx context.Context) {
	cache := func(r kube.Resource, opts kube.ListOptions) { w.watcher(r, opts).objects = map[string]object.Object{} }
	for _, g := range w.goals {
		if g.isSettled() && !g.mayRegress() {
			continue
		}
		byName := kube.ListOptions{Namespace: g.Ref.Namespace, FieldSelector: kube.Named(g.Ref.Name)}
		own := w.watcher(g.Resource, byName)
		own.goals = append(own.goals, g)
		if g.GoneUID != "" || g.Only != nil || !ready.RunsPods(g.Ref) {
			continue
		}
		cache(diagnose.Events, kube.ListOptions{Namespace: g.Ref.Namespace, FieldSelector: diagnose.OnlyWarnings})
		selection := kube.SelectorOf(g.Known)
		selection.Namespace = g.Ref.Namespace
		if g.Ref.GroupKind() != registry.Pod {
			cache(kube.Pods, selection)
		}
		if g.Ref.GroupKind() == registry.Deployment {
			cache(diagnose.ReplicaSets, selection)
		}
	}
	for _, f := range w.watchers {
		f.ctx = ctx
		go f.run()
	}
}

// watcher returns the one for a kind and a namespace. If two callers want different selectors, it drops both.
func (w *waiter) watcher(r kube.Resource, opts kube.ListOptions) *watcher {
	at := watchKeyOf(r, opts.Namespace)
	if w.watchers[at] == nil {
		w.watchers[at] = &watcher{waiter: w, resource: r, opts: opts}
	}
	if w.watchers[at].opts != opts {
		w.watchers[at].opts = kube.ListOptions{Namespace: opts.Namespace}
	}
	return w.watchers[at]
}

func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err)
}

// run tracks the objects, with a new list whenever that ends. So where watching is forbidden it polls.
func (f *watcher) run() {
	c, mayList := f.waiter.client, true
	for alive := true; alive; alive = kube.Pause(f.ctx) {
		var err error
		if mayList {
			err = c.Track(f.ctx, f.resource, f.opts, f)
			mayList = !isRefusal(err)
		}
		if !mayList {
			err = f.readEach()
		}
		if c.IsKindGone(f.ctx, f.resource, err) {
			f.Listed(nil)
		}
		f.post(func() { f.recordError(err) })
	}
}

func (f *watcher) readEach() error {
	for _, g := range f.goals {
		live, err := f.waiter.client.Get(f.ctx, f.resource, g.Ref)
		if err != nil {
			return err
		}
		f.post(func() { f.deliver(g.Ref.Name, live) })
	}
	return nil
}

// recordError fails the goals if asking again will not help. An outage may end, so it fails none.
func (f *watcher) recordError(err error) {
	f.readErr = err
	for _, g := range f.goals {
		if !g.isSettled() && (isRefusal(err) || apierrors.IsUnauthorized(err)) {
			g.failure = unreadable{kube.Explain(g.Ref, "wait", err)}
		}
	}
}

func (f *watcher) post(update func()) {
	select {
	case f.waiter.updates <- update:
	case <-f.ctx.Done():
	}
}

// deliver passes on the object of a name, which is nil if there is none.
func (f *watcher) deliver(name string, o object.Object) {
	f.changed = true
	for _, g := range f.goals {
		if g.Ref.Name == name {
			f.waiter.observe(f.ctx, g, o)
		}
	}
	switch {
	case o == nil:
		delete(f.objects, name)
	case f.objects != nil:
		f.objects[name] = o
	}
}

func (f *watcher) Listed(all []object.Object) {
	f.post(func() {
		f.readErr = nil
		clear(f.objects)
		listed := map[string]bool{}
		for _, o := range all {
			listed[o.Ref().Name] = true
			f.deliver(o.Ref().Name, o)
		}
		for _, g := range f.goals {
			if !listed[g.Ref.Name] {
				f.deliver(g.Ref.Name, nil)
			}
		}
	})
}

func (f *watcher) Changed(o object.Object) { f.post(func() { f.deliver(o.Ref().Name, o) }) }

// Deleted delivers a Job's last state too, which may be the only sign of how it ended.
func (f *watcher) Deleted(o object.Object) {
	f.post(func() {
		if o.Ref().GroupKind() == registry.Job {
			f.deliver(o.Ref().Name, o)
		}
		f.deliver(o.Ref().Name, nil)
	})
}

// changedRelated returns the cached objects of each namespace that has had an event since the last call.
func (w *waiter) changedRelated() map[string]ready.Related {
	byNamespace := map[string]ready.Related{}
	for at, f := range w.watchers {
		if _, done := byNamespace[at.namespace]; f.changed && !done {
			kept := func(r kube.Resource) []object.Object {
				if f := w.watchers[watchKeyOf(r, at.namespace)]; f != nil {
					return slices.Collect(maps.Values(f.objects))
				}
				return nil
			}
			byNamespace[at.namespace] = ready.Related{
				ReplicaSets: kept(diagnose.ReplicaSets), Pods: kept(kube.Pods), Warnings: kept(diagnose.Events),
			}
		}
		f.changed = false
	}
	return byNamespace
}
