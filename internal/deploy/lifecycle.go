package deploy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/lease"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// maxPlans bounds how often a run plans anew because other writers keep getting in first.
const maxPlans = 20

// Run takes an app or a release to a goal. The result says what was done even when there is an error.
//
// The first plan is made without the lock, so that a preview, and a run that finds nothing to write, take none.
// Under the lock it is confirmed, or made anew.
func (l Lifecycle) Run(ctx context.Context, goal Goal) (Result, error) {
	sequence := l.Sequence
	l.Sequence = kube.Sequence{} // which leaves a rollback out
	return kube.WithSharedReads(sequence, func() (Result, error) { return l.runOnce(ctx, goal) })
}

func (l Lifecycle) runOnce(ctx context.Context, goal Goal) (Result, error) {
	r, err := l.plan(ctx, goal)
	switch {
	case err != nil && l.Client.RequireFreshReads() != nil, err != nil && !r.mayBeFaultOfAnotherRun(ctx, err):
		return Result{}, err
	case err != nil:
		return r.lockAndExecute(ctx, true)
	}
	switch err := r.checkAllowed(ctx); {
	case err != nil:
		return Result{}, err
	case r.isSuspended():
		err = r.waitOnly(ctx)
		return r.report(), err
	case !r.hasWork() && (!r.areControlsOutdated() || l.Client.IsDryRun()):
		err = r.waitOnly(ctx)
		// If the latest revision has failed, its recovery or its rollback is worth a new one.
		isWorthRevision := r.history.Latest().Outcome == Failed && (err == nil || r.wouldRollBack(err))
		if !isWorthRevision || goal.Remove || l.Client.IsDryRun() {
			return r.report(), err
		}
	}
	if err := l.Client.RequireFreshReads(); err != nil {
		return Result{}, err
	}
	if l.Client.IsDryRun() {
		err = r.preview(ctx)
		return r.report(), err
	}
	hasWaited, err := r.confirmSource(ctx, r.pruning)
	if err != nil {
		return Result{}, err
	}
	// The Lease and the record need their Namespace, and no webhook in their way.
	deleted, err := r.delete(ctx, r.deadWebhooks(ctx))
	var created engine.Changes
	if err == nil {
		created, err = r.writeEarly(ctx, func(o *Object, action engine.Action) bool {
			return action == engine.Create && (o.IsPrerequisite || o.Ref == l.NamespaceRef())
		})
	}
	var result Result
	if r.digest != nil {
		r.early = earlyWrites{slices.Concat(created, deleted), r.digest}
	}
	if err == nil {
		// An approved plan is about the objects as they are under the lock.
		result, err = r.lockAndExecute(ctx, hasWaited || created != nil || deleted != nil || l.Approval.Approved != "")
	}
	result.Applied, result.Deleted = result.Applied.After(created), result.Deleted.After(deleted)
	return result, err
}

func (r *run) lockAndExecute(ctx context.Context, isStale bool) (Result, error) {
	r.result = Result{}
	clear(r.stays)
	err := r.WithLock(ctx, func(ctx context.Context, hasWaited bool) (err error) {
		if isStale || hasWaited || r.checkCurrent(ctx) != nil {
			r, err = r.plan(ctx, r.goal)
		}
		for plans := 1; err == nil; plans++ {
			err = r.execute(ctx)
			hasWritten := slices.ContainsFunc(r.result.Applied, func(c engine.Change) bool { return c.Done })
			if !errors.Is(err, ErrChanged) || hasWritten || r.result.Deleted != nil || plans == maxPlans {
				return err
			}
			r, err = r.plan(ctx, r.goal)
		}
		if owesRollback(err) {
			return r.rollBackAfter(ctx, err)
		}
		return err
	})
	if err == nil { // only now, since the Lease goes with its Namespace
		err = r.AwaitDeleted(ctx, r.deletedLast)
	}
	return r.report(), err
}

// execute writes a plan. The lock is held.
func (r *run) execute(ctx context.Context) error {
	switch err := r.checkAllowed(ctx); {
	case err != nil:
		return err
	case r.isSuspended():
		return r.waitOnly(ctx)
	case !r.hasWork() && (r.goal.Remove || r.history.Latest().Outcome == Succeeded):
		return errors.Join(r.saveControls(ctx), r.waitOnly(ctx))
	case r.goal.Remove:
		return r.remove(ctx)
	}
	r.addToInventory()
	if err := r.record.Begin(ctx); err != nil {
		return err
	}
	r.noteStart()
	r.result.Revision = cmp.Or(r.desired.Number, r.history.Latest().Number)

	err := r.hooks.end(ctx, r.rollOut(ctx))
	r.noteResults(err == nil)
	end := Ending{WillRollBack: err != nil && r.wouldRollBack(err)}
	if err == nil && !r.PrunesBeforeWait {
		err = r.prune(ctx, r.PruneData, r.Engine)
	}
	if ctx.Err() != nil { // the Lease may be another's by now, and so the record
		return cmp.Or(err, context.Cause(ctx))
	}
	if err != nil {
		end.Failure = r.Client.Secrets().Scrub(err.Error())
	}

	err = errors.Join(err, r.record.Finish(ctx, end))
	switch {
	case end.WillRollBack:
		return r.rollBackAfter(ctx, err)
	case err == nil && r.PrunesBeforeWait: // what the first pass had to retain
		return errors.Join(r.prune(ctx, r.PruneData, r.Engine), r.record.Save(ctx))
	default:
		return err
	}
}

func (r *run) rollOut(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.saveControls, r.runPreHooks, r.deleteBlockers, r.writeAndWait} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if err := r.hooks.run(ctx, r.hooks.operation.Post()); err != nil {
		return err
	}
	return errors.Join(r.hooks.runTests(ctx))
}

// runPreHooks plans again afterwards, since hooks may have created, changed or deleted any of the objects.
func (r *run) runPreHooks(ctx context.Context) (err error) {
	if len(r.hooks.due(r.hooks.operation.Pre())) == 0 {
		return nil
	}
	r.result.Applied, err = r.writeEarly(ctx, func(o *Object, action engine.Action) bool {
		return o.IsPrerequisite && action != engine.Unchanged ||
			r.CreatesFoundationsFirst && o.IsFoundation() && action == engine.Create
	})
	// What has just become checkable is checked before a migration runs.
	if err == nil && r.result.Applied != nil && r.writes.Changes.Unvalidated() != "" {
		err = r.planAgain(ctx)
	}
	if err == nil {
		err = r.hooks.run(ctx, r.hooks.operation.Pre())
	}
	if err != nil {
		return err
	}
	r.hooks.skipsPre = true
	return r.planAgain(ctx)
}

// planAgain plans the writes of a revision that has begun.
func (r *run) planAgain(ctx context.Context) error {
	if err := r.planWrites(ctx); err != nil {
		return err
	}
	r.addToInventory()
	return r.record.Save(ctx)
}

// IsFoundation reports an object that others are in, or are of: a Namespace, a CRD and the like.
func (o *Object) IsFoundation() bool {
	return registry.For(o.Desired.Ref().GroupKind()).Stage == registry.Foundations
}

// writeEarly writes some of the objects before the rest. It returns nil if there are none.
func (r *run) writeEarly(ctx context.Context, isChosen func(*Object, engine.Action) bool) (engine.Changes, error) {
	var objects []engine.Object
	for i, o := range r.desired.Objects {
		if isChosen(o, r.writes.Changes[i].Action) {
			objects = append(objects, engine.Object{Desired: o.Desired, Origin: o.Origin})
			objects[len(objects)-1].IsFromChart = o.IsFromChart
		}
	}
	if objects == nil {
		return nil, nil
	}
	opts := r.engineOptions()
	opts.Ordered = false
	return r.Apply(ctx, objects, opts)
}

func (r *run) writeAndWait(ctx context.Context) error {
	if r.OnLogs != nil {
		defer podlogs.Start(ctx, r.Engine, r.writes.Changes, r.OnLogs)()
	}
	applied, err := r.writes.Execute(ctx, func(ctx context.Context, stage engine.Changes) error {
		if err := r.checkLock(ctx); err != nil {
			return err
		}
		return r.noteStage(ctx, stage)
	}, r.hooks.waveSteps()...)
	mayPause := func(c engine.Change) bool { return r.Wait.Enabled && ready.MayPause(c.Result) }
	if err == nil && r.PrunesBeforeWait && !r.desired.IsRepair && !slices.ContainsFunc(applied, mayPause) {
		if err = r.prune(ctx, false, nil); err == nil {
			err = r.record.Save(ctx)
		}
	}
	if err == nil {
		err = r.wait(ctx, applied)
	}
	r.result.Applied = applied.After(r.result.Applied)
	return err
}

// wait awaits the objects that exist and are the revision's to wait for, and sets their Results to what it last saw.
func (r *run) wait(ctx context.Context, changes engine.Changes) (err error) {
	var awaited engine.Changes
	var indexes []int
	for i, o := range r.desired.Objects {
		if c := changes[i]; !o.IsUnawaited && (!o.Leave || c.Result != nil && !c.Result.Terminating()) {
			awaited, indexes = append(awaited, c), append(indexes, i)
		}
	}
	if r.BeforeWait != nil {
		err = r.BeforeWait(ctx, awaited)
	}
	e := *r.Engine
	// Tests, and Argo CD's PostSync hooks, are for a set that is healthy.
	e.Wait.Enabled = e.Wait.Enabled || len(r.hooks.tests) > 0 ||
		r.hooks.tool == hook.ArgoCD && len(r.hooks.due(r.hooks.operation.Post())) > 0
	if err == nil {
		err = e.AwaitReady(ctx, awaited)
	}
	for i, change := range awaited {
		if change.Result != nil {
			changes[indexes[i]].Result = change.Result
		}
	}
	return err
}

// waitOnly is a run that writes nothing.
func (r *run) waitOnly(ctx context.Context) error {
	r.result.Applied = slices.Clone(r.writes.Changes)
	maps.Copy(r.stays, r.pruning.stays)
	if !r.goal.Remove {
		r.result.Revision = r.history.Latest().Number
	}
	return r.wait(ctx, r.result.Applied)
}

// remove is the run that wants no objects. Its hooks come before the intent, so that a run which goes on from an
// earlier one can skip them: what they need may be gone.
func (r *run) remove(ctx context.Context) error {
	if err := r.hooks.run(ctx, hook.Delete.Pre()); err != nil {
		return err
	}
	if err := r.record.Begin(ctx); err != nil {
		return err
	}
	p, err := r.planPruning(ctx, r.PruneData, nil)
	if err != nil {
		return err
	}
	namespace := p.withhold(r.NamespaceRef()) // which takes the record along, and so goes last
	waiting := r.Engine
	if len(r.hooks.due(hook.Delete.Post())) > 0 {
		waiting = r.hooks.waiting()
	}
	if err := r.executePruning(ctx, p, waiting); err != nil {
		return err
	}
	if err := r.hooks.run(ctx, hook.Delete.Post()); err != nil {
		return err
	}
	if err := r.record.Finish(ctx, Ending{}); err != nil {
		return err
	}
	r.noteStart()
	if r.deletedLast, err = r.delete(ctx, namespace); err != nil || namespace == nil {
		return err
	}
	*r.desired.Inventory = nil
	return r.record.Save(lease.Without(ctx))
}
