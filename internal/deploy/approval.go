package deploy

import (
	"cmp"
	"context"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// checkAllowed refuses a plan that has changes, unless the record and the call allow them. It comes before the first
// write, and again under the lock.
func (r *run) checkAllowed(ctx context.Context) (err error) {
	// A run without changes may still roll a failure back, or store arguments that healing goes by.
	mayWrite := r.hasChanges() || r.history.Latest().Outcome == Failed || r.areControlsOutdated()
	if r.Approval.IsWanted || r.Approval.NeedsDigest() && mayWrite {
		if r.digest, err = r.digestOfPlan(ctx); err != nil {
			return err
		}
		r.isUnapproved = r.Approval.Check(r.digest) != nil
	}
	deletions := r.plannedDeletions()
	switch {
	case !r.hasChanges():
		return nil
	case r.isSuspended():
		return r.suspendedError(deletions)
	}
	r.allowedDeletions = append([]object.Ref{}, deletions...)
	return cmp.Or(engine.CheckDeletions(deletions, r.MaxDeletions), r.Approval.Check(r.digest))
}

// hasChanges reports whether the run has more to do than bookkeeping.
func (r *run) hasChanges() bool {
	return r.desired.Operation != "" || r.pruning.unmark != nil || r.totals() != engine.Totals{}
}

func (r *run) plannedDeletions() (refs []object.Ref) {
	for _, o := range r.pruning.delete {
		if !o.Live.Terminating() {
			refs = append(refs, o.Ref)
		}
	}
	slices.SortFunc(refs, compareRefs)
	return refs
}

func (r *run) totals() engine.Totals {
	totals := r.writes.Changes.Totals()
	totals.Delete, totals.Hooks = len(r.plannedDeletions()), len(r.hooks.planned())
	return totals
}

// Totals counts what the run did, or would do.
func (r Result) Totals() engine.Totals {
	totals := slices.Concat(r.Applied, r.Deleted).Totals()
	totals.Hooks = len(r.Hooks)
	return totals
}

// whyNotAllowed is the reason to leave an object that the call has not allowed to be deleted. Pruning is decided anew
// after the rollout, and may then find more than the plan did.
func (r *run) whyNotAllowed(live object.Object) string {
	isLimited := r.allowedDeletions != nil && (r.Approval.Approved != "" || r.MaxDeletions != nil)
	isThis := func(ref object.Ref) bool { return ref.Identity() == live.Ref().Identity() }
	switch {
	case r.Keep.Has(live.Ref()):
		return "'keep' has it"
	case isLimited && !slices.ContainsFunc(r.allowedDeletions, isThis):
		return "its deletion was not in the plan, and is left to a later run"
	default:
		return ""
	}
}

func (r *run) digestOfPlan(ctx context.Context) (*engine.Digest, error) {
	inputs, err := r.record.Inputs(ctx)
	if err != nil {
		return nil, err
	}
	d, err := r.writes.Digest(ctx, inputs)
	if err != nil {
		return nil, err
	}
	latest := r.history.Latest()
	d.Add("the arguments", r.Noun, r.Name, r.TakeOver, r.RetryFailed)
	d.Add(engine.RevisionPart, latest.Number, latest.Outcome)
	d.Add("the hooks", r.desired.Operation, len(r.hooks.planned()))
	for _, ref := range r.plannedDeletions() {
		d.Add(ref.String(), "delete")
	}
	for _, o := range r.pruning.unmark {
		d.Add(o.Ref.String(), "release")
	}
	for _, change := range r.early.changes {
		d.Take(change.Ref.String(), r.early.digest.Digest)
	}
	return d, nil
}

// earlyWrites are those that a run has made for the sake of its lock. Under the lock, their objects count as they
// were in the digest that was checked before them.
type earlyWrites struct {
	changes engine.Changes
	digest  *engine.Digest
}
