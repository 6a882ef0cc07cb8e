package binding

import (
	"context"
	"fmt"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/binding/param"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
)

// PlanKeySetting is the key of the digests that no record has one for.
const PlanKeySetting = "kubernetes.plan_key"

// minKeyLength keeps the key from being guessed together with a Secret.
const minKeyLength = 16

func approvalOf(call *salt.Call) (engine.Approval, error) {
	// A function that has the arguments of a deploy, and writes nothing, is there to plan it.
	isPlan := call.IsReadOnly && param.ApprovedPlan.IsDeclared(call)
	a := engine.Approval{Approved: param.ApprovedPlan.IfDeclared(call), IsWanted: isPlan}
	if !a.NeedsDigest() {
		return a, nil
	}
	settings, err := call.Settings(PlanKeySetting)
	if err != nil || !settings.Has(PlanKeySetting) {
		return a, err
	}
	key, _ := settings.Get(PlanKeySetting).(string)
	if len(key) < minKeyLength {
		return a, fmt.Errorf("the setting %s must be a random text of %d characters or more", PlanKeySetting, minKeyLength)
	}
	call.Job.Secrets.Add(key)
	a.Key = []byte(key)
	return a, nil
}

// ApplyIfApproved applies the run's objects, unless the call has approved another plan.
// The digest is nil if the call has no use for one.
func (r *Run) ApplyIfApproved(ctx context.Context, call *salt.Call) (_ engine.Changes, d *engine.Digest, err error) {
	approval, err := approvalOf(call)
	if err != nil {
		return nil, nil, err
	}
	plan, err := r.Plan(ctx, r.Objects, r.Options)
	if err == nil && approval.NeedsDigest() {
		in := engine.Inputs{Key: approval.Key, Rest: map[string]any{"the arguments": param.TakeOver.IfDeclared(call)}}
		for _, change := range plan.Changes {
			in.Objects = append(in.Objects, change.Desired)
		}
		d, err = plan.Digest(ctx, in)
	}
	if err == nil && plan.Changes.Totals() != (engine.Totals{}) {
		err = approval.Check(d)
	}
	if err != nil {
		return plan.Changes, nil, err
	}
	changes, err := plan.Execute(ctx, nil)
	return changes, d, err
}
