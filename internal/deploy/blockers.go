package deploy

import (
	"cmp"
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// earlierSteps tells the engine what this run does before its writes.
func (r *run) earlierSteps() engine.EarlierSteps {
	steps := engine.EarlierSteps{Hooks: r.hooks.due(r.hooks.operation.Pre())}
	if len(steps.Hooks) > 0 {
		steps.HookThatMay = r.newHookRights(steps.Hooks).hookThatMay
	}
	steps.Leaving = func(ctx context.Context) []engine.Object {
		if r.leaving == nil {
			p, err := r.planPruning(ctx, false, nil)
			if err != nil { // so the rejection stands
				return nil
			}
			r.leaving = &p
		}
		return r.leaving.delete
	}
	return steps
}

// deleteBlockers prunes ahead of the writes what stands in their way, such as a Service that holds a node port.
func (r *run) deleteBlockers(ctx context.Context) error {
	for {
		var blockers []engine.Object
		for _, o := range cmp.Or(r.leaving, &pruning{}).delete {
			if slices.ContainsFunc(r.writes.Changes, func(c engine.Change) bool { return slices.Contains(c.DependsOn, o.Ref) }) {
				blockers = append(blockers, o)
			}
		}
		if blockers == nil {
			return nil
		}
		_, err := r.confirmSource(ctx, *r.leaving)
		var deleted engine.Changes
		if err == nil {
			deleted, err = r.delete(ctx, blockers)
		}
		if err == nil {
			err = r.hooks.waiting().AwaitDeleted(ctx, deleted)
		}
		if err == nil {
			err = r.planAgain(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// deadWebhooks returns the configurations that are to be pruned, and have a webhook whose failure would keep the run
// from getting that far: one that is called for the Lease, the record or a hook.
func (r *run) deadWebhooks(ctx context.Context) (dead []engine.Object) {
	isAdmission := func(o engine.Object) bool { return registry.For(o.Ref.GroupKind()).Admission }
	if !slices.ContainsFunc(r.pruning.delete, isAdmission) {
		return nil
	}
	var refusals []error
	record := kube.Secrets.Ref(r.Namespace, r.RecordName)
	for _, o := range append(r.hooks.due(r.hooks.operation.Pre()), r.leaseRef().Object(), record.Object()) {
		if change, err := r.hooks.address(ctx, o); err == nil {
			_, err = r.Client.DryRun().Create(kube.WithoutWebhookRetries(ctx), change.Resource, change.Desired, owner.Update)
			refusals = append(refusals, err)
		}
	}
	for _, o := range r.pruning.delete {
		if slices.ContainsFunc(refusals, func(err error) bool { return engine.HasDeadWebhook(o.Live, err) }) {
			dead = append(dead, o)
		}
	}
	return dead
}
