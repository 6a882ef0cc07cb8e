package deploy

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/wait"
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
		var gone []wait.Goal // whatever the call or their annotations say of waiting
		for _, o := range cmp.Or(r.leaving, &pruning{}).delete {
			if slices.ContainsFunc(r.writes.Changes, func(c engine.Change) bool { return slices.Contains(c.DependsOn, o.Ref) }) {
				blockers = append(blockers, o)
				gone = append(gone, wait.Goal{Resource: o.Resource, Ref: o.Ref, GoneUID: o.Live.UID()})
			}
		}
		if blockers == nil {
			return nil
		}
		_, err := r.confirmSource(ctx, *r.leaving)
		if err == nil {
			_, err = r.delete(ctx, blockers)
		}
		if err == nil {
			_, err = wait.For(ctx, r.Client, gone, r.Wait.Options)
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
	record := cmp.Or(r.desired.StoredIn, r.RecordName)
	own := []object.Object{r.leaseRef().Object(), kube.Secrets.Ref(r.Namespace, record).Object()}
	for _, o := range slices.Concat(r.hooks.due(r.hooks.operation.Pre()), own) {
		refusals = append(refusals, r.tryWrites(ctx, o)...)
	}
	for _, o := range r.pruning.delete {
		if slices.ContainsFunc(refusals, func(err error) bool { return engine.HasDeadWebhook(o.Live, err) }) {
			dead = append(dead, o)
		}
	}
	return dead
}

// tryWrites returns what the server says to dry runs of an object's creation and, if it exists, its update and deletion.
func (r *run) tryWrites(ctx context.Context, o object.Object) []error {
	ctx, dry := kube.WithWarnings(kube.WithoutWebhookRetries(ctx), func(string) {}), r.Client.DryRun()
	change, err := r.hooks.address(ctx, o)
	if err != nil {
		return nil
	}
	_, creation := dry.Create(ctx, change.Resource, change.Desired, owner.Update)
	if !apierrors.IsAlreadyExists(creation) {
		return []error{creation}
	}
	live, err := dry.Get(ctx, change.Resource, change.Ref)
	if live == nil {
		return []error{err}
	}
	_, update := dry.Replace(ctx, change.Resource, live, owner.Update)
	_, deletion := dry.Delete(ctx, change.Resource, live, kube.DeleteOptions{})
	return []error{update, deletion}
}
