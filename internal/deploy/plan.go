package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// A run is one plan of the lifecycle, and what has come of it.
type run struct {
	Lifecycle
	goal   Goal
	record Record
	// history and known are the revisions and the members as they were loaded.
	history History
	known   map[object.Ref]Member

	desired *Desired
	// writes has a change for each of the desired objects, in their order.
	writes  engine.Plan
	hooks   hookRunner
	pruning pruning
	// leaving is a pruning that a rejected write has asked for, to see whether one of its objects is in the way.
	leaving *pruning
	// digest, and allowedDeletions unless they are nil, are those of the plan that checkAllowed has passed.
	digest           *engine.Digest
	allowedDeletions []object.Ref
	// isUnapproved marks a run that is not the approved plan, and passes only since it has no changes.
	isUnapproved bool

	// alsoIgnored are the fields that a comparison with a stored revision passes over.
	alsoIgnored []object.Path

	result Result
	// stays says why each object that has left the source is not deleted.
	stays map[object.Ref]string
	// deletedLast is the deletion of the record's own Namespace, if any.
	deletedLast engine.Changes
}

// plan reads the record, works out every write, hook and deletion, and has the server check them.
// It writes no object. The run is never nil, but with an error it is incomplete.
func (l Lifecycle) plan(ctx context.Context, goal Goal) (r *run, err error) {
	r = &run{Lifecycle: l, goal: goal, stays: map[object.Ref]string{}}
	if r.record, err = l.Store.Load(ctx, l.Options, goal); err != nil {
		return &run{Lifecycle: l}, err
	}
	r.history = slices.Clone(r.record.History())
	if err := r.planWrites(ctx); err != nil {
		return r, err
	}
	if r.hooks.tool == hook.ArgoCD {
		if goal.IsAutomatic && !r.writes.HasWork() { // the failure came before any write
			r.hooks.all = nil
		}
		// Its hooks have the objects awaited even if the call does not wait.
		if err := r.CompileHealthChecks(r.writes.Changes); err != nil {
			return r, err
		}
	}
	if !goal.Remove || l.Client.IsDryRun() { // a faulty post-delete hook must not keep an app from being deleted
		if err := r.hooks.check(ctx); err != nil {
			return r, err
		}
	}
	r.pruning, err = r.planPruning(ctx, l.PruneData, r.writes.Changes)
	return r, err
}

func (r *run) planWrites(ctx context.Context) error {
	desired, err := r.record.Desired(ctx)
	if err != nil {
		return err
	}
	wasDeferred := map[object.Ref]bool{}
	for _, change := range r.writes.Changes {
		wasDeferred[change.Ref] = change.DependsOn != nil
	}
	r.desired, r.writes, r.leaving = desired, engine.Plan{}, nil
	if r.known == nil {
		r.known, r.hooks = desired.Inventory.ByIdentity(), r.newHookRunner()
	}
	objects := make([]engine.Object, len(desired.Objects))
	for i, o := range desired.Objects {
		if err := r.checkExpiredJob(o); err != nil {
			return o.Explain(err)
		}
		o.Leave = o.Leave || r.Keep.Has(o.Desired.Ref())
		o.Ref, objects[i] = o.Desired.Ref(), o.Object
		objects[i].WasDeferred = wasDeferred[o.Ref]
	}
	opts := r.engineOptions()
	opts.Earlier = r.earlierSteps()
	r.writes, err = r.Plan(ctx, objects, opts)
	isInvalidUpdate := func(change engine.Change) bool { return change.Live != nil && apierrors.IsInvalid(change.Err) }
	if desired.IsRepair && slices.ContainsFunc(r.writes.Changes, isInvalidUpdate) {
		return fmt.Errorf("%w\nThat object has been edited in a way that an apply cannot undo. "+
			"Undo the edit, or delete the object and run this again", err)
	}
	return err
}

func (r *run) engineOptions() engine.Options {
	opts := r.desired.Options
	opts.Namespace, opts.Manager, opts.Owns, opts.Ordered = r.Namespace, r.Manager, r.Owns, r.FollowsOrder
	opts.SyncWaves, opts.RemoveManualFields = r.FollowsArgoCD, r.RemoveManualFields
	opts.IsStored = r.isRollbackOrRepair()
	return opts
}

// isRollbackOrRepair reports a run whose objects are those of a stored revision, and so cannot be corrected.
func (r *run) isRollbackOrRepair() bool {
	latest, digest := r.history.Latest(), r.desired.Digest
	return r.goal.Restores != 0 || r.desired.IsRepair ||
		latest.Digest == digest && (latest.Restores != 0 || r.history.LastGood().Digest == digest)
}

// hasWork reports whether there is anything to write, if only to the record.
func (r *run) hasWork() bool {
	return r.desired.IsNew || r.desired.Operation != "" || r.writes.HasWork() ||
		r.pruning.delete != nil || r.pruning.unmark != nil || r.desired.IsRepair && len(r.pruning.forget) > 0 ||
		slices.ContainsFunc(r.desired.Objects, r.hasJobOutcomeToRecord)
}

// mayBeFaultOfAnotherRun reports that a plan has failed while another run was under way, or after one was killed.
// It is then worth the wait for the lock.
func (r *run) mayBeFaultOfAnotherRun(ctx context.Context, failure error) bool {
	return r.record != nil && !r.Client.IsDryRun() && !kube.IsOutage(failure) &&
		(r.history.Latest().Outcome == Deploying || owesRollback(failure) || errors.Is(r.checkCurrent(ctx), ErrChanged))
}

// preview reports what execute would do. The client can only dry-run.
func (r *run) preview(ctx context.Context) error {
	if err := r.waitOnly(ctx); err != nil {
		return err
	}
	r.hooks.ran = r.hooks.planned()
	for _, event := range r.hooks.events() {
		r.result.HookManifests = append(r.result.HookManifests, r.hooks.due(event)...)
	}
	createsNamespace := r.Predicted(r.NamespaceRef()) == engine.Create
	for _, change := range r.writes.Changes {
		createsNamespace = createsNamespace || change.Ref == r.NamespaceRef() && change.Action == engine.Create
		if change.Expect && change.Result == nil {
			r.result.IsUndecided = true
			r.result.Remarks = append(r.result.Remarks, fmt.Sprintf("This would wait for %s to exist", change.Ref))
		}
	}
	if err := r.executePruning(ctx, r.pruning, nil); err != nil {
		return err
	}
	r.noteStart()
	r.result.Remarks = append(r.result.Remarks, r.oldSecretValues()...)
	if r.OnlyLooks || createsNamespace || r.deadWebhooks(ctx) != nil {
		return nil
	}
	if err := r.dryRunLock(ctx); err != nil {
		return err
	}
	return r.record.DryRun(ctx)
}

// noteStart adds to the result what is true of a run whose change to the record stands.
func (r *run) noteStart() {
	r.result.Summary, r.result.IsRemoved = r.desired.Summary, r.desired.Operation == hook.Delete
	if latest := r.history.Latest(); latest.Outcome == Deploying && !r.goal.Remove {
		remark := fmt.Sprintf("Revision %d did not end, so a new one takes its place", latest.Number)
		r.result.Remarks = slices.Insert(r.result.Remarks, 0, remark)
	}
}

func (r *run) report() Result {
	result := r.result
	result.Hooks, result.Digest = r.hooks.ran, r.digest
	if r.desired != nil {
		result.Remarks = slices.Concat(result.Remarks, r.desired.Remarks)
	}
	if r.record != nil && r.record.Controls().Suspension != nil {
		result.Remarks = append(result.Remarks, fmt.Sprint("It is suspended ", r.record.Controls().Suspension))
	}
	for _, ref := range slices.SortedFunc(maps.Keys(r.stays), compareRefs) {
		result.Remarks = append(result.Remarks, fmt.Sprintf("%s stays: %s", ref, r.stays[ref]))
	}
	return result
}
