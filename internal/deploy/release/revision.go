package release

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
)

// A transition is an install, an upgrade or a rollback.
type transition struct {
	Release
	past            History
	next            *Revision
	operation       hook.Operation
	createNamespace bool
	// foundations are made before the revision and its hooks.
	foundations []manifest.Document
	retryFailed bool
	// gaps are those among the values that next has just been rendered from.
	gaps manifest.Gaps

	// The rest is what check has found. former has the objects of the revisions in force, by identity.
	record   *record
	desired  []manifest.Document
	former   map[object.Ref]engine.Change
	options  engine.Options
	hooks    *hookrun.Runner
	forecast engine.Report
	// plan is nil if it is not the whole of what is to be written.
	plan *engine.Plan
	// onFailure, if set, is given the failure of a rollout, while the Lease is still held.
	onFailure func(ctx context.Context, result *Result, failure error) error
	// hasBegun says that the revision is stored.
	hasBegun bool
	// isRolledOut says that the objects are good, whatever becomes of the bookkeeping.
	isRolledOut bool
}

// wordings are Helm's own for each operation.
var wordings = map[hook.Operation]struct {
	pending        common.Status
	under, success string
}{
	hook.Install:  {common.StatusPendingInstall, "Initial install underway", "Install complete"},
	hook.Upgrade:  {common.StatusPendingUpgrade, "Preparing upgrade", "Upgrade complete"},
	hook.Rollback: {pending: common.StatusPendingRollback},
}

// run checks all that it can, and then previews or carries the transition.
func (t *transition) run(ctx context.Context) (result Result, err error) {
	if err = t.checkInTime(ctx); err != nil {
		return result, err
	}
	if t.Client.IsDryRun() {
		result.Applied, result.Hooks = t.forecast, hook.Planned(t.hooks.Hooks, t.operation)
		if err = t.pruning(t.forecast).run(ctx, &result); err == nil {
			err = t.Waiter.Ready(ctx, slices.Clone(t.forecast))
		}
	} else {
		err = t.carry(ctx, &result)
	}
	if t.hasBegun || err == nil {
		result.Revision, result.Operation, result.Before, result.After = t.next.Version, t.operation, t.past.Latest(), t.next
	}
	return result, err
}

func (t *transition) checkInTime(ctx context.Context) error {
	_, err := t.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) { return nil, t.check(ctx) })
	return err
}

func (t *transition) carry(ctx context.Context, result *Result) (err error) {
	d, _, err := t.pruning(t.forecast).decide(ctx)
	var isStale bool
	if err == nil && d.Delete != nil {
		isStale, err = t.Waiter.ConfirmSource(ctx)
	}
	if err != nil {
		return err
	}
	// None of them exists yet, and the record may need the Namespace among them.
	opts := t.options
	opts.Gate = nil
	if result.Applied, err = t.present(ctx, t.foundations, opts); err != nil {
		return err
	}
	return t.exclusively(ctx, func(ctx context.Context, lock lock) error {
		if err := t.checkStillLatest(ctx, t.past.Latest()); err != nil {
			return err
		}
		if isStale || lock.hasWaited {
			if err := t.checkInTime(ctx); err != nil {
				return err
			}
		}
		if delete(t.next.Labels, leased); lock.isHeld {
			t.next.Labels[leased] = "true"
		}
		err := t.revise(ctx, result)
		if err != nil && t.onFailure != nil && t.hasBegun && !t.isRolledOut && ctx.Err() == nil && !errors.Is(err, lease.ErrTaken) {
			return t.onFailure(ctx, result, err)
		}
		return err
	})
}

func (t *transition) revise(ctx context.Context, result *Result) (err error) {
	words := wordings[t.operation]
	if t.operation == hook.Rollback {
		words.under = fmt.Sprintf("Rollback to %d", t.next.Info.RollbackRevision)
	}
	t.next.SetStatus(words.pending, words.under)
	if err := t.begin(ctx, t.next); err != nil {
		return err
	}
	t.hasBegun = true
	err = t.rollOut(ctx, result)
	if result.Hooks = t.hooks.Ran; err != nil && ctx.Err() != nil {
		return err // the Lease may be another's, and so the revision
	}
	t.noteResults(result.Applied, err == nil)
	if unsaved := t.saveRecord(ctx, t.record); err != nil || unsaved != nil {
		err = errors.Join(err, unsaved)
		reason, _, _ := strings.Cut(t.Client.Secrets().Scrub(err.Error()), "\n")
		return errors.Join(err, t.mark(ctx, t.next, common.StatusFailed, fmt.Sprintf("The %s failed: %.1000s", t.operation, reason)))
	}
	t.isRolledOut = true
	if err := t.mark(ctx, t.next, common.StatusDeployed, words.success); err != nil {
		return err
	}
	if err := t.retireEarlier(ctx); err != nil {
		return err
	}
	return t.newPruning(t.record, nil, result.Applied).finish(ctx, result)
}

// rollOut keeps Helm's order: what has left the chart goes before the wait, as it may hold a port or a volume.
// But data, and what the old Pods use, is retained until the revision has succeeded.
func (t *transition) rollOut(ctx context.Context, result *Result) error {
	if err := t.hooks.Run(ctx, t.operation.Pre()); err != nil {
		return err
	}
	foundations := result.Applied
	applied, err := t.applyAll(ctx)
	if result.Applied = applied.After(foundations); err != nil {
		return err
	}
	first := t.pruning(nil)
	first.rules.PruneData = false
	if err := first.run(ctx, result); err != nil {
		return err
	}
	applied = slices.DeleteFunc(applied, isLeftOut)
	err = t.Waiter.Ready(ctx, applied)
	if result.Applied = applied.After(foundations); err != nil { // with the objects as they were last seen
		return err
	}
	return t.hooks.Run(ctx, t.operation.Post())
}

func (t *transition) applyAll(ctx context.Context) (engine.Report, error) {
	if t.plan != nil && t.foundations == nil && t.hooks.Ran == nil {
		return t.Waiter.Bounded(ctx, t.plan.Execute)
	}
	if err := t.succeedFormerHelms(ctx); err != nil {
		return nil, err
	}
	return t.present(ctx, t.desired, t.options)
}

func (t *transition) present(ctx context.Context, documents []manifest.Document, opts engine.Options) (engine.Report, error) {
	return t.Waiter.Bounded(ctx, func(ctx context.Context) (engine.Report, error) {
		return engine.Present(ctx, t.Client, documents, opts)
	})
}

// pruning returns a pass over what has left the chart. coming are the writes that are still to be made.
func (t *transition) pruning(coming engine.Report) pruning {
	staying := slices.Clone(t.forecast)
	for _, o := range slices.Concat(hook.Of(t.hooks.Hooks, t.operation.Pre()), hook.Of(t.hooks.Hooks, t.operation.Post())) {
		staying = append(staying, t.formerOf(o)) // it has become a hook
	}
	left := maps.Clone(t.former)
	for _, change := range staying {
		delete(left, change.Ref.Identity())
	}
	var leavers []manifest.Document
	for _, change := range left {
		leavers = append(leavers, manifest.FromObject(change.Desired).From(change.Origin))
	}
	p := t.newPruning(t.record, leavers, staying)
	p.restores = t.next.Info.RollbackRevision
	if t.Waiter.Waits() {
		p.rules.Coming = coming
	}
	return p
}

// retireEarlier also ends the revisions that a killed run has left pending.
func (t *transition) retireEarlier(ctx context.Context) error {
	history, err := t.history(ctx) // of which the oldest may have gone
	for _, revision := range history {
		switch status := revision.Info.Status; {
		case err != nil || revision.Version >= t.next.Version:
		case status == common.StatusDeployed || status == common.StatusUninstalling:
			err = t.mark(ctx, revision, common.StatusSuperseded, "")
		case status.IsPending():
			err = t.mark(ctx, revision, common.StatusFailed, unfinished)
		}
	}
	return err
}
