package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/release/common"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/apply"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/hookrun"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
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

	// The rest is what check has found. former has the objects of the revisions in force, by identity.
	desired  []manifest.Document
	former   map[object.Ref]apply.Change
	options  apply.Options
	hooks    *hookrun.Runner
	forecast apply.Report
	// plan is nil if it is not the whole of what is to be written.
	plan *apply.Plan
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
	if _, err = t.Waiter.Bounded(ctx, func(ctx context.Context) (apply.Report, error) { return nil, t.check(ctx) }); err != nil {
		return result, err
	}
	if t.Client.IsDryRun() {
		result.Applied, result.Hooks = t.forecast, hook.Planned(t.hooks.Hooks, t.operation)
		if err = t.prune(ctx, &result); err == nil {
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

func (t *transition) carry(ctx context.Context, result *Result) (err error) {
	if result.Applied, err = t.present(ctx, t.foundations); err != nil {
		return err
	}
	return t.exclusively(ctx, func(ctx context.Context, isHeld bool) error {
		if delete(t.next.Labels, leased); isHeld {
			t.next.Labels[leased] = "true"
		}
		return t.revise(ctx, result)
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
	} else if err != nil {
		reason, _, _ := strings.Cut(t.Engine.Secrets.Scrub(err.Error()), "\n")
		return errors.Join(err, t.mark(ctx, t.next, common.StatusFailed, fmt.Sprintf("The %s failed: %.1000s", t.operation, reason)))
	}
	t.isRolledOut = true
	if err := t.mark(ctx, t.next, common.StatusDeployed, words.success); err != nil {
		return err
	}
	return t.retireEarlier(ctx)
}

// rollOut keeps Helm's order: what has left the chart goes before the wait, as it may hold a port or a volume.
func (t *transition) rollOut(ctx context.Context, result *Result) error {
	if err := t.hooks.Run(ctx, t.operation.Pre()); err != nil {
		return err
	}
	applied, err := t.applyAll(ctx)
	if result.Applied = applied.After(result.Applied); err != nil {
		return err
	}
	if err := t.prune(ctx, result); err != nil {
		return err
	}
	if err := t.Waiter.Ready(ctx, applied); err != nil {
		return err
	}
	return t.hooks.Run(ctx, t.operation.Post())
}

func (t *transition) applyAll(ctx context.Context) (apply.Report, error) {
	if t.plan != nil && t.foundations == nil && t.hooks.Ran == nil {
		return t.Waiter.Bounded(ctx, t.plan.Carry)
	}
	if err := t.succeedFormerHelms(ctx); err != nil {
		return nil, err
	}
	return t.present(ctx, t.desired)
}

func (t *transition) present(ctx context.Context, documents []manifest.Document) (apply.Report, error) {
	return t.Waiter.Bounded(ctx, func(ctx context.Context) (apply.Report, error) {
		return apply.Present(ctx, t.Client, documents, t.options)
	})
}

func (t *transition) prune(ctx context.Context, result *Result) (err error) {
	staying := map[any]bool{}
	for _, change := range t.forecast {
		staying[change.Ref.Identity()], staying[change.Live.UID()] = true, true // which may be reached by another API group
	}
	for _, o := range slices.Concat(hook.Of(t.hooks.Hooks, t.operation.Pre()), hook.Of(t.hooks.Hooks, t.operation.Post())) {
		staying[t.formerOf(o).Ref.Identity()] = true // it has become a hook
	}
	var leavers []manifest.Document
	for identity, change := range t.former {
		if change.Live != nil && !staying[identity] && !staying[change.Live.UID()] {
			leavers = append(leavers, manifest.FromObject(change.Desired).From(change.Origin))
		}
	}
	found, err := apply.Find(ctx, t.Client, leavers, t.engine()) // anew, as hooks may have taken minutes
	if err != nil {
		return err
	}
	doomed, remarks := t.judge(found)
	slices.Sort(remarks)
	result.Remarks = append(result.Remarks, remarks...)
	result.Deleted, err = t.delete(ctx, doomed)
	return err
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

// adopted returns the identities of the objects that were there before.
func (t *transition) adopted() map[object.Ref]bool {
	identities := map[object.Ref]bool{}
	for _, change := range t.forecast {
		identities[change.Ref.Identity()] = change.Live != nil
	}
	return identities
}
