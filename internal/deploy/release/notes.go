package release

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// noteStage records what a stage is about to take over, so that no rollback or uninstall after a failure
// deletes it, and the Jobs that it is about to make, so that none which expires is lost.
func (t *transition) noteStage(ctx context.Context, stage engine.Report) error {
	for _, change := range stage {
		f := t.record.of(change.Ref)
		switch {
		case change.Live == nil:
			f = facts{}
		case !t.owns(change.Live) || owner.Holder(change.Live, t.String()) != "":
			f = facts{Adopted: t.next.Version, Tentative: true}
		}
		if ready.Expires(change.Desired) && (change.Action == engine.Create || change.Action == engine.Replace) {
			f.Unfinished = t.next.Version
		}
		t.record.set(change.Ref, f)
	}
	return t.saveRecord(ctx, t.record)
}

// noteResults records how the Jobs have ended and, after a success, that the objects are the release's for good.
func (t *transition) noteResults(applied engine.Report, hasSucceeded bool) {
	for _, change := range applied {
		f := t.record.of(change.Ref)
		switch isWritten := change.Done || change.Action == engine.Unchanged; {
		case !ready.Expires(change.Desired), isWritten && ready.IsTrue(change.Result, "Complete"):
			f.Unfinished = 0
		case isWritten && change.Result != nil:
			f.Unfinished = t.next.Version
		case f.Unfinished == t.next.Version && !errors.Is(change.Err, kube.ErrOutcomeUnknown): // it was not made after all
			f.Unfinished = 0
		}
		if hasSucceeded {
			f.Tentative, f.Retained = false, false
		}
		t.record.set(change.Ref, f)
	}
}

// refuseUnfinished keeps a Job from running again unasked that has expired without a known success, unless it has changed.
// A rollback goes on without it.
func (t *transition) refuseUnfinished() error {
	for _, document := range t.desired {
		o := document.Object()
		former := t.formerOf(o)
		hasExpired := former.Desired != nil && (former.Live == nil || former.Live.Terminating() && !ready.IsTrue(former.Live, "Complete"))
		if !ready.Expires(o) || !hasExpired || t.retryFailed || t.record.of(former.Ref).Unfinished < t.past.inForce()[0].Version {
			continue
		}
		if hash(withoutNamespace(t.lastManifestOf(former.Ref))) != hash(withoutNamespace(o)) {
			continue
		}
		if t.operation != hook.Rollback {
			return fmt.Errorf("%s (%s): %w", former.Ref, document.Origin, errUnfinished)
		}
		t.Engine.Warn(fmt.Sprintf("%s is not run again, although it is not known to have succeeded", former.Ref))
		t.options.Handling[former.Ref.Identity()] = engine.Handling{Leave: true}
		f := t.record.of(former.Ref)
		f.Unfinished = t.next.Version
		t.record.set(former.Ref, f)
	}
	return nil
}

var errUnfinished = errors.New("its outcome is unknown or a failure, and its time to live has removed it; " +
	"change or drop it, or set retry_failed: true to run it again")

// lastManifestOf returns an object as the latest revision that has it says.
func (t *transition) lastManifestOf(ref object.Ref) object.Object {
	documents, _ := t.documents(t.past.inForce()...) // which have been read before
	for _, document := range slices.Backward(documents) {
		if o := document.Object(); t.formerOf(o).Ref == ref {
			return o
		}
	}
	return ref.Object()
}

// isLeftOut reports an object that does not exist, and was not to be written.
func isLeftOut(change engine.Change) bool {
	return change.Result == nil && change.Action == engine.Unchanged
}
