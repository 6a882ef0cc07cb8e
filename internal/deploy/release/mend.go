package release

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	helm "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// mend makes the objects what the latest revision says, and prunes those that had to wait. It makes no revision, and runs no hook.
func (w *wish) mend(ctx context.Context, latest *Revision, foundations []manifest.Document) (result Result, err error) {
	result.Revision = latest.Version
	documents, err := w.documents(latest)
	if err != nil {
		return result, err
	}
	rec, err := w.loadRecord(ctx)
	if err != nil {
		return result, err
	}
	documents, opts := slices.Concat(foundations, documents), w.engine()
	opts.Admit = w.admission(func(object.Ref) bool { return true })
	opts.Gate = func(ctx context.Context, _ engine.Report) error { return w.checkStillLatest(ctx, latest) }
	opts.Handling = w.handleExpiring(documents, rec, latest)
	result.Applied, err = w.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return w.mendDrifted(ctx, latest, documents, opts)
	})
	if slices.ContainsFunc(result.Applied, func(change engine.Change) bool { return change.Live != nil && apierrors.IsInvalid(change.Err) }) {
		err = fmt.Errorf("%w\nThat object has been edited in a way that an apply cannot undo. Undo the edit, or delete the object and run this again", err)
	}
	if err != nil {
		return result, err
	}
	for _, change := range result.Applied {
		if isLeftOut(change) && rec.of(change.Ref).Unfinished == latest.Version {
			return result, fmt.Errorf("%s (%s): %w", change.Ref, change.Origin, errUnfinished)
		}
	}
	expected := slices.DeleteFunc(slices.Clone(result.Applied), isLeftOut)
	if err := w.Waiter.Ready(ctx, expected); err != nil {
		return result, err
	}
	err = w.catchUp(ctx, latest, rec, expected, &result)
	return result, err
}

// handleExpiring leaves a Job alone that its time to live removes when it has run, since it must not run again unasked.
func (w *wish) handleExpiring(documents []manifest.Document, rec *record, latest *Revision) map[object.Ref]engine.Handling {
	handling := map[object.Ref]engine.Handling{}
	for _, document := range documents {
		if o := document.Object(); ready.Expires(o) {
			ref := o.Ref()
			ref.Namespace = cmp.Or(ref.Namespace, w.Namespace)
			isDue := w.RetryFailed && rec.of(ref).Unfinished == latest.Version
			handling[ref.Identity()] = engine.Handling{Leave: !isDue, Retry: isDue}
		}
	}
	return handling
}

// catchUp records the Jobs that have succeeded since their revision, and prunes what that had to retain.
func (r Release) catchUp(ctx context.Context, latest *Revision, rec *record, seen engine.Report, result *Result) error {
	for _, change := range seen {
		if f := rec.of(change.Ref); ready.Expires(change.Result) && ready.IsTrue(change.Result, "Complete") {
			f.Unfinished = 0
			rec.set(change.Ref, f)
		}
	}
	p := r.newPruning(rec, nil, result.Applied)
	d, found, err := p.decide(ctx)
	switch {
	case err != nil:
		return err
	case r.Client.IsDryRun():
		return p.run(ctx, result)
	case len(d.Retain) == len(found) && rec.isSaved():
		result.Remarks = append(result.Remarks, d.Remarks...)
		return nil
	case d.Delete != nil:
		if _, err := r.Waiter.ConfirmSource(ctx); err != nil {
			return err
		}
	}
	return r.exclusively(ctx, func(ctx context.Context, _ lock) error {
		if err := r.checkStillLatest(ctx, latest); err != nil {
			return err
		}
		return p.finish(ctx, result)
	})
}

// mendDrifted writes nothing for ownership alone, so that a release of Helm 3 stays just as that left it.
func (r Release) mendDrifted(ctx context.Context, latest *Revision, documents []manifest.Document, opts engine.Options) (engine.Report, error) {
	_, forecast, err := engine.NewPlan(ctx, r.Client, documents, opts)
	if err != nil && !slices.ContainsFunc(forecast, func(change engine.Change) bool { return isBeyondApply(latest, change) }) {
		return forecast, err
	}
	if err == nil && (r.Client.IsDryRun() || !slices.ContainsFunc(forecast, func(change engine.Change) bool { return change.Action != engine.Unchanged })) {
		return forecast, nil
	}
	for _, change := range forecast {
		if isBeyondApply(latest, change) {
			r.Engine.Warn(fmt.Sprintf("%s (%s) cannot be checked for drift: %s", change.Ref, change.Origin, change.Cause()))
		}
		if isBeyondApply(latest, change) || change.Err == nil && change.Action == engine.Unchanged {
			opts.Handling[change.Ref.Identity()] = engine.Handling{Leave: true}
		}
	}
	return engine.Present(ctx, r.Client, documents, opts)
}

// isBeyondApply reports an object that Helm 3 could make, but that does not fit its schema, as when a variable is set twice.
func isBeyondApply(revision *Revision, change engine.Change) bool {
	status, _ := kube.Status(change.Err)
	return change.Live != nil && status.Code == http.StatusInternalServerError && status.Reason == "" &&
		revision.ApplyMethod != string(helm.ApplyMethodServerSideApply)
}
