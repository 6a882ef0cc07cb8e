package wait

import (
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/ops/workload"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/diagnose"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

type shelf struct{ apiVersion, kind, namespace string }

// A feed is the one watch of a kind in a namespace.
type feed struct {
	waiter   *waiter
	ctx      context.Context
	resource kube.Resource
	opts     kube.ListOptions
	// goals are those whose own objects it brings.
	goals []*goal
	// objects are kept if it is part of a scene, and changed says that it has news for that.
	objects map[string]object.Object
	changed bool
	// trouble is why it cannot be read just now.
	trouble error
}

func (w *waiter) subscribe(ctx context.Context) {
	for _, g := range w.goals {
		if g.isSettled() && !g.mayRelapse() {
			continue
		}
		own := w.feed(g.Resource, kube.ListOptions{Namespace: g.Ref.Namespace, FieldSelector: kube.Named(g.Ref.Name)})
		own.goals = append(own.goals, g)
		if g.GoneUID != "" || g.Only != nil || !ready.RunsPods(g.Ref) {
			continue
		}
		w.keep(diagnose.Events, kube.ListOptions{Namespace: g.Ref.Namespace, FieldSelector: diagnose.OnlyWarnings})
		selection := workload.Selection(g.Known)
		selection.Namespace = g.Ref.Namespace
		if g.Ref.GroupKind() != registry.Pod {
			w.keep(kube.Pods, selection)
		}
		if g.Ref.GroupKind() == registry.Deployment {
			w.keep(diagnose.ReplicaSets, selection)
		}
	}
	for _, f := range w.feeds {
		f.ctx = ctx
		go f.run()
	}
}

// feed returns the one for a shelf, which is widened to all of that if two want different parts.
func (w *waiter) feed(r kube.Resource, opts kube.ListOptions) *feed {
	at := shelf{r.APIVersion, r.Kind, opts.Namespace}
	if w.feeds[at] == nil {
		w.feeds[at] = &feed{waiter: w, resource: r, opts: opts}
	}
	if w.feeds[at].opts != opts {
		w.feeds[at].opts = kube.ListOptions{Namespace: opts.Namespace}
	}
	return w.feeds[at]
}

func (w *waiter) keep(r kube.Resource, opts kube.ListOptions) {
	w.feed(r, opts).objects = map[string]object.Object{}
}

func isRefusal(err error) bool {
	return apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err)
}

// run tracks the objects, with a new list whenever that ends. So where watching is forbidden it polls.
func (f *feed) run() {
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
		f.post(func() { f.note(err) })
	}
}

func (f *feed) readEach() error {
	for _, g := range f.goals {
		live, err := f.waiter.client.Get(f.ctx, f.resource, g.Ref)
		if err != nil {
			return err
		}
		f.post(func() { f.show(g.Ref.Name, live) })
	}
	return nil
}

// note fails the goals if asking again will not help. An outage may end.
func (f *feed) note(err error) {
	f.trouble = err
	for _, g := range f.goals {
		if !g.isSettled() && (isRefusal(err) || apierrors.IsUnauthorized(err)) {
			g.failure = unreadable{kube.Explain(g.Ref, "wait", err)}
		}
	}
}

func (f *feed) post(update func()) {
	select {
	case f.waiter.updates <- update:
	case <-f.ctx.Done():
	}
}

// show passes on the object of a name, which is nil if there is none.
func (f *feed) show(name string, o object.Object) {
	f.changed = true
	for _, g := range f.goals {
		if g.Ref.Name == name {
			f.waiter.see(f.ctx, g, o)
		}
	}
	switch {
	case o == nil:
		delete(f.objects, name)
	case f.objects != nil:
		f.objects[name] = o
	}
}

func (f *feed) Listed(all []object.Object) {
	f.post(func() {
		f.trouble = nil
		clear(f.objects)
		listed := map[string]bool{}
		for _, o := range all {
			listed[o.Ref().Name] = true
			f.show(o.Ref().Name, o)
		}
		for _, g := range f.goals {
			if !listed[g.Ref.Name] {
				f.show(g.Ref.Name, nil)
			}
		}
	})
}

func (f *feed) Changed(o object.Object) { f.post(func() { f.show(o.Ref().Name, o) }) }

// Deleted shows the last state too, which may be all there is to see of a Job's end.
func (f *feed) Deleted(o object.Object) {
	f.post(func() {
		if o.Ref().GroupKind() == registry.Job {
			f.show(o.Ref().Name, o)
		}
		f.show(o.Ref().Name, nil)
	})
}

// changedScenes returns those of the namespaces in which anything has happened since the last call.
func (w *waiter) changedScenes() map[string]ready.Related {
	scenes := map[string]ready.Related{}
	for at, f := range w.feeds {
		if _, done := scenes[at.namespace]; f.changed && !done {
			kept := func(r kube.Resource) []object.Object {
				if f := w.feeds[shelf{r.APIVersion, r.Kind, at.namespace}]; f != nil {
					return slices.Collect(maps.Values(f.objects))
				}
				return nil
			}
			scenes[at.namespace] = ready.Related{ReplicaSets: kept(diagnose.ReplicaSets), Pods: kept(kube.Pods), Warnings: kept(diagnose.Events)}
		}
		f.changed = false
	}
	return scenes
}
