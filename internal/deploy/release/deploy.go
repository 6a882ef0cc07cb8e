package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"helm.sh/helm/v4/pkg/release/common"
	helm "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage/driver"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/chart"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A Request is what a release is to be.
type Request struct {
	Chart  *chart.Chart
	Values map[string]any
	Gaps   manifest.Gaps
	// Run is the plugin that renders the chart.
	Run                            chart.Runner
	CreateNamespace, SkipCRDs      bool
	RollbackOnFailure, RetryFailed bool
}

// Deploy installs or upgrades a release or, if it has this chart and these values
// already, mends its objects. The result says what was done even when there is an error.
func (r Release) Deploy(ctx context.Context, request Request) (Result, error) {
	w, err := r.newWish(ctx, request)
	if err != nil {
		return Result{}, err
	}
	return untilCurrent(func() (Result, error) {
		history, remarks, err := r.settledHistory(ctx)
		if err != nil {
			return Result{}, err
		}
		result, err := w.deploy(ctx, history)
		result.Remarks = append(remarks, result.Remarks...)
		return result, err
	})
}

func (w *wish) deploy(ctx context.Context, history History) (Result, error) {
	foundations, err := w.foundations(ctx)
	if err != nil {
		return Result{}, err
	}
	if latest := history.Latest(); latest != nil && latest.Info.Status == common.StatusDeployed {
		if isMet, err := w.isMetBy(ctx, latest); err != nil {
			return Result{}, err
		} else if isMet {
			return w.mend(ctx, latest, foundations)
		}
	}
	if err := w.refuseRejected(ctx, history); err != nil {
		return Result{}, err
	}
	t := &transition{Release: w.Release, past: history, foundations: foundations, gaps: w.Gaps, retryFailed: w.RetryFailed, operation: hook.Upgrade, createNamespace: w.CreateNamespace}
	// Unlike the helm program, this installs after a failed install, so that the install hooks get to succeed.
	if history.lastGood() == nil {
		t.operation = hook.Install
	}
	if t.next, err = w.render(ctx, w.successor(history), t.operation); err != nil {
		return Result{}, err
	}
	if w.RollbackOnFailure {
		t.onFailure = t.undo
	}
	return t.run(ctx)
}

// successor returns the next revision, with no content yet.
func (r Release) successor(history History) *Revision {
	now := time.Now()
	next := &Revision{
		Name: r.Name, Namespace: r.Namespace, Version: 1, Labels: map[string]string{},
		Info: &helm.Info{FirstDeployed: now, LastDeployed: now}, ApplyMethod: string(helm.ApplyMethodServerSideApply),
	}
	if latest := history.Latest(); latest != nil {
		next.Version, next.Info.FirstDeployed, next.Labels = latest.Version+1, latest.Info.FirstDeployed, ownLabels(latest)
	}
	return next
}

// ownLabels leaves out those that the storage sets.
func ownLabels(revision *Revision) map[string]string {
	labels := map[string]string{}
	maps.Copy(labels, revision.Labels)
	maps.DeleteFunc(labels, func(key, _ string) bool { return slices.Contains(driver.GetSystemLabels(), key) })
	return labels
}

// refuseRejected keeps each run from failing and rolling back in the same way.
func (w *wish) refuseRejected(ctx context.Context, history History) error {
	if !w.RollbackOnFailure || w.RetryFailed || len(history) < 2 {
		return nil
	}
	failed := history[len(history)-2]
	if failed.Info.Status != common.StatusFailed || history.Latest().Info.RollbackRevision == 0 || !hasSucceeded(history.Latest()) {
		return nil
	}
	if isSame, err := w.isMetBy(ctx, failed); err != nil || !isSame {
		return err
	}
	return fmt.Errorf("This chart with these values failed as revision %d, which led to a rollback. Change them, or set retry_failed: true to try again. It failed thus:\n%s", //nolint:staticcheck // whole sentences
		failed.Version, w.Describe(failed))
}

// Rollback makes a new revision of an earlier one. With 0 that is the last good one before the latest.
func (r Release) Rollback(ctx context.Context, number int) (Result, error) {
	return untilCurrent(func() (Result, error) { return r.rollBack(ctx, number) })
}

func (r Release) rollBack(ctx context.Context, number int) (Result, error) {
	history, err := r.Read(ctx)
	if err != nil {
		return Result{}, err
	}
	target := history.newest(func(each *Revision) bool {
		return each.Version == number || number == 0 && each != history.Latest() && hasSucceeded(each)
	})
	switch {
	case target != nil:
	case number == 0:
		return Result{}, fmt.Errorf("release %s has no earlier good revision to return to", r)
	default:
		return Result{}, fmt.Errorf("the history of release %s has no revision %d; helm_history lists those that it has", r, number)
	}
	next := r.successor(history)
	next.Chart, next.Config, next.Manifest, next.Hooks, next.Labels = target.Chart, target.Config, target.Manifest, target.Hooks, ownLabels(target)
	next.Info.Notes, next.Info.RollbackRevision = target.Info.Notes, target.Version
	result, err := (&transition{Release: r, past: history, next: next, operation: hook.Rollback}).run(ctx)
	result.Restores = target.Version
	return result, err
}

// undo returns to the last good revision, or removes a first install, and says so in the failure.
func (t *transition) undo(ctx context.Context, result *Result, failure error) error {
	r := t.Release
	// Nobody has seen what this deletes.
	r.Waiter, r.PruneData = r.Waiter.Afresh(), false
	var undone Result
	var err error
	var outcome string
	switch good := t.past.lastGood(); {
	case good != nil:
		undone, err = r.rollBackKeepingFailure(ctx, good.Version)
		outcome = fmt.Sprintf("Rolled back to revision %d", good.Version)
	case t.past == nil:
		undone, err = r.Uninstall(ctx)
		outcome = "Uninstalled, since it has no good revision to return to"
	default:
		return errors.Join(failure, errors.New("There is no good revision to return to")) //nolint:staticcheck // a whole sentence
	}
	if result.Rollback = &undone.Result; err != nil {
		return fmt.Errorf("%w\nThe rollback failed too: %w", failure, err)
	}
	return fmt.Errorf("%w\n%s", failure, outcome)
}

// rollBackKeepingFailure trims the history only afterwards, and never by the failed revision, which says what to refuse.
func (r Release) rollBackKeepingFailure(ctx context.Context, number int) (Result, error) {
	limit := r.HistoryLimit
	r.HistoryLimit = 0
	result, err := r.rollBack(ctx, number)
	if err != nil || limit == 0 {
		return result, err
	}
	history, err := r.history(ctx)
	return result, errors.Join(err, r.purge(ctx, history[:max(len(history)-max(limit, 2), 0)]))
}
