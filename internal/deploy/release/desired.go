package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// check works out every write, and has the server validate it, so that most faults cost no revision.
func (t *transition) check(ctx context.Context) (err error) {
	if t.desired, err = t.documents(t.next); err != nil {
		return err
	}
	for i, document := range t.desired {
		t.desired[i] = t.gaps.In(document)
	}
	if t.record, err = t.loadRecord(ctx); err != nil {
		return err
	}
	if t.hooks, err = t.hookRunner(t.next); err != nil {
		return err
	}
	if err := t.gaps.CheckHooks(t.hooks.Hooks); err != nil {
		return err
	}
	if err := t.findFormer(ctx); err != nil {
		return err
	}
	if err := t.refuseUnfinished(); err != nil {
		return err
	}
	for _, change := range t.former {
		if t.operation == hook.Install && t.owns(change.Live) && change.Ref != t.home() {
			t.hooks.Hooks = hook.Resuming(t.hooks.Hooks)
		}
	}
	if err := t.findHome(ctx); err != nil {
		return err
	}
	if err := t.forecastWrites(ctx); err != nil {
		return err
	}
	return t.hooks.Check(ctx, t.operation)
}

func (t *transition) findFormer(ctx context.Context) error {
	found, err := t.Objects(ctx, t.past.inForce()...)
	t.former, t.options = map[object.Ref]engine.Change{}, t.engine()
	t.options.Handling, t.options.Gate, t.plan = map[object.Ref]engine.Handling{}, t.noteStage, nil
	t.options.Admit = t.admission(func(ref object.Ref) bool { return t.former[ref.Identity()].Desired != nil })
	for _, change := range found {
		t.former[change.Ref.Identity()] = change
		if change.Ref.GroupKind() != registry.Secret {
			continue
		}
		// Nobody owns the keys that the helm program has applied as stringData, so no apply would drop them.
		var h engine.Handling
		for key := range change.Desired.Map("data") {
			h.Unwanted = append(h.Unwanted, []string{"data", key})
		}
		t.options.Handling[change.Ref.Identity()] = h
	}
	return err
}

// formerOf returns the zero Change for an object that no revision in force has.
func (t *transition) formerOf(o object.Object) engine.Change {
	identity := o.Ref().Identity()
	for _, identity.Namespace = range []string{cmp.Or(identity.Namespace, t.Namespace), ""} {
		if change, has := t.former[identity]; has {
			return change
		}
	}
	return engine.Change{}
}

// findHome adds the release's own Namespace to the foundations if it is missing, since the revision is stored there.
func (t *transition) findHome(ctx context.Context) error {
	ref := t.home()
	if t.past != nil || t.Engine.Predictions.Creates(t.Client, ref) {
		return nil
	}
	live, err := t.Client.Get(ctx, kube.Namespaces, ref)
	if live != nil || apierrors.IsForbidden(err) {
		return nil
	}
	i := slices.IndexFunc(t.desired, func(d manifest.Document) bool { return d.Object().Ref() == ref })
	switch {
	case err != nil:
		return kube.Explain(ref, "read", err)
	case i >= 0:
		t.foundations = append(t.foundations, t.desired[i])
	case t.createNamespace:
		home := ref.Object()
		home.Set(t.Namespace, "metadata", "labels", "name") // as Helm does
		t.foundations = append(t.foundations, manifest.FromObject(home).From("create_namespace"))
	default:
		return fmt.Errorf("the namespace '%s' is not found; set create_namespace: true to make it", t.Namespace)
	}
	return nil
}

func (t *transition) forecastWrites(ctx context.Context) error {
	documents, patched := slices.Clone(t.foundations), engine.Report(nil)
	for _, document := range t.desired {
		if former := t.formerOf(document.Object()); !needsSuccession(former, document.Object()) {
			documents = append(documents, document)
		} else if change, err := t.forecastByPatch(ctx, former, document); err != nil {
			return err
		} else {
			patched = append(patched, change)
		}
	}
	plan, forecast, err := engine.NewPlan(ctx, t.Client, documents, t.options)
	if t.forecast = slices.Concat(forecast, patched); err == nil && patched == nil {
		t.plan = &plan
	}
	if err != nil && t.leaveToHooks() {
		return nil
	}
	return err
}

// leaveToHooks reports that a hook may cure all that the server has rejected, as by installing a CRD. It then marks those as not yet validated.
func (t *transition) leaveToHooks() bool {
	first := hook.Of(t.hooks.Hooks, t.operation.Pre())
	isRejected := func(change engine.Change) bool { return change.Err != nil }
	isHopeless := func(change engine.Change) bool {
		return isRejected(change) && !engine.DependsOnPendingChange(change.Err)
	}
	if first == nil || !slices.ContainsFunc(t.forecast, isRejected) || slices.ContainsFunc(t.forecast, isHopeless) {
		return false
	}
	for i, change := range t.forecast {
		if !isRejected(change) {
			continue
		}
		if t.forecast[i].Action = engine.Update; change.Live == nil {
			t.forecast[i].Action = engine.Create
		}
		for _, o := range first {
			t.forecast[i].Awaits = append(t.forecast[i].Awaits, o.Ref())
		}
	}
	return true
}
