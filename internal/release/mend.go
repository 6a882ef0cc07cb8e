package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	helm "helm.sh/helm/v4/pkg/release/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/cluster"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// mend makes the objects what the latest revision says. It makes no revision, and runs no hook.
func (r Release) mend(ctx context.Context, latest *Revision, foundations []manifest.Document) (result Result, err error) {
	result.Revision = latest.Version
	documents, err := r.documents(latest)
	if err != nil {
		return result, err
	}
	documents, opts := slices.Concat(foundations, documents), r.engine()
	opts.Admit, opts.Handling = r.admission(func(object.Ref) bool { return true }), map[object.Ref]apply.Handling{}
	opts.Gate = func(ctx context.Context) error { return r.checkStillLatest(ctx, latest) }
	for _, document := range documents {
		// Its time to live removes it when it has run, and it must not run again.
		if o := document.Object(); o.Ref().GroupKind() == registry.Job && o.Get("spec", "ttlSecondsAfterFinished") != nil {
			ref := o.Ref().Identity()
			ref.Namespace = cmp.Or(ref.Namespace, r.Namespace)
			opts.Handling[ref] = apply.Handling{Leave: true}
		}
	}
	result.Applied, err = r.Waiter.Bounded(ctx, func(ctx context.Context) (apply.Report, error) {
		return r.mendDrifted(ctx, latest, documents, opts)
	})
	if slices.ContainsFunc(result.Applied, func(change apply.Change) bool { return change.Live != nil && apierrors.IsInvalid(change.Err) }) {
		err = fmt.Errorf("%w\nThat object has been edited in a way that an apply cannot undo. Undo the edit, or delete the object and run this again", err)
	}
	if err != nil {
		return result, err
	}
	expected := slices.DeleteFunc(slices.Clone(result.Applied), func(change apply.Change) bool {
		return change.Result == nil && change.Action == apply.Unchanged
	})
	return result, r.Waiter.Ready(ctx, expected)
}

// mendDrifted writes nothing for ownership alone, so that a release of Helm 3 stays just as that left it.
func (r Release) mendDrifted(ctx context.Context, latest *Revision, documents []manifest.Document, opts apply.Options) (apply.Report, error) {
	_, forecast, err := apply.NewPlan(ctx, r.Client, documents, opts)
	if err != nil && !slices.ContainsFunc(forecast, func(change apply.Change) bool { return isBeyondApply(latest, change) }) {
		return forecast, err
	}
	if err == nil && (r.Client.IsDryRun() || !slices.ContainsFunc(forecast, func(change apply.Change) bool { return change.Action != apply.Unchanged })) {
		return forecast, nil
	}
	for _, change := range forecast {
		if isBeyondApply(latest, change) {
			r.Engine.Warn(fmt.Sprintf("%s (%s) cannot be checked for drift: %s", change.Ref, change.Origin, change.Cause()))
		}
		if isBeyondApply(latest, change) || change.Err == nil && change.Action == apply.Unchanged {
			opts.Handling[change.Ref.Identity()] = apply.Handling{Leave: true}
		}
	}
	return apply.Present(ctx, r.Client, documents, opts)
}

// isBeyondApply reports an object that Helm 3 could make, but that does not fit its schema, as when a variable is set twice.
func isBeyondApply(revision *Revision, change apply.Change) bool {
	status, _ := cluster.Status(change.Err)
	return change.Live != nil && status.Code == http.StatusInternalServerError && status.Reason == "" &&
		revision.ApplyMethod != string(helm.ApplyMethodServerSideApply)
}

// checkStillLatest keeps a repair from undoing an upgrade that has begun meanwhile.
func (r Release) checkStillLatest(ctx context.Context, latest *Revision) error {
	history, err := r.history(ctx)
	if now := history.Latest(); err == nil && (now == nil || now.Version != latest.Version || now.Info.Status != latest.Info.Status) {
		return errors.New("another run has just changed the release")
	}
	return err
}
