package deploy

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

func (r *run) checkAllowed() error {
	if r.isSuspended() && r.hasChanges() {
		return r.CheckNotSuspended(r.record.Controls().Suspension)
	}
	return nil
}

// hasChanges reports whether the run has more to do than bookkeeping.
func (r *run) hasChanges() bool {
	return r.desired.Operation != "" || r.pruning.delete != nil || r.pruning.unmark != nil ||
		slices.ContainsFunc(r.writes.Changes, func(c engine.Change) bool { return c.Action != engine.Unchanged })
}

// whyNotAllowed is the reason to leave an object that the call has not allowed to be deleted.
func (r *run) whyNotAllowed(live object.Object) string {
	if r.Keep.Has(live.Ref()) {
		return "'keep' has it"
	}
	return ""
}
