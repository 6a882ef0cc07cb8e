package deploy

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// A Store keeps the revisions of one app or release in the cluster.
type Store interface {
	// Load reads the record, which need not exist, for one run.
	Load(ctx context.Context, opts Options, goal Goal) (Record, error)
}

// A Record is a store's side of one run. The lifecycle holds the lock whenever it calls a method that writes.
type Record interface {
	// History returns the revisions as they were loaded.
	History() History
	State() State
	Controls() Controls
	// Identities returns those of its objects, and reads none of them.
	Identities() []object.Ref
	// Desired reads the objects that the run wants. After hooks it is called again, and reads them anew.
	Desired(ctx context.Context) (*Desired, error)
	// Inputs returns what Desired has made its objects from. It is only for a run that deploys a source.
	Inputs(ctx context.Context) (engine.Inputs, error)
	// IsCurrent reports that no other run has changed the record since it was loaded.
	IsCurrent(ctx context.Context) (bool, error)
	// DryRun finds out whether the record could be written.
	DryRun(ctx context.Context) error

	// Begin stores the intent: the inventory, and the revision as under way. It may return ErrChanged.
	Begin(ctx context.Context) error
	// Save stores the inventory.
	Save(ctx context.Context) error
	SaveControls(ctx context.Context, controls Controls) error
	// Finish stores the inventory, and how the run has ended.
	Finish(ctx context.Context, end Ending) error
}

// A State is what a record says besides its revisions.
type State struct {
	IsAbsent bool
	// IsRemoving says that a removal has begun, and has not ended.
	IsRemoving bool
	// IsPendingWithoutLease says that a writer which takes no Lease has begun the latest revision, and has not ended it.
	IsPendingWithoutLease bool
}

// ErrChanged says that a writer which takes no Lease, such as the helm program, has changed the record.
// The lifecycle then plans anew.
var ErrChanged = errors.New("another run has just changed the release")

// Desired is what a run wants in the cluster. The members of the inventory that it does not name are pruned.
type Desired struct {
	Objects []*Object
	// Options are the revision's own: Force, Replace, Ignore and Admit.
	Options engine.Options
	// Inventory is the store's. The lifecycle changes it, and Begin, Save and Finish store it.
	Inventory *Inventory

	// Number is that of the revision which the run adds. It is 0 for a removal, and for a repair of drift.
	Number int
	// StoredIn names a Secret of the record that exists, unless that is the Owner's RecordName.
	StoredIn string
	// Digest is equal for two revisions that have the same objects.
	Digest string
	// IsNew says that the record has to be written even if no object has.
	IsNew bool
	// IsRepair says that the run adds no revision: it repairs drift, or deletes what an earlier run had to retain.
	IsRepair bool
	Summary  *Summary
	Remarks  []string

	// Operation says which of Hooks are due. It is empty if none is.
	Operation hook.Operation
	Hooks     []object.Object
	HookTool  hook.Tool
	// Resumes says that an earlier run of the operation got past the hooks that come first.
	Resumes bool
	// OnHookEnd, if set, is told how each hook has ended.
	OnHookEnd func(o object.Object, started time.Time, err error)

	// Retained are the identities of members that are not to be pruned by this run, although Objects lacks them.
	Retained map[object.Ref]bool
	// WhyKept gives, by identity, the store's own reason never to delete a member.
	WhyKept map[object.Ref]string
	// Needed are identities that no deletion of a Namespace or a CRD may take along.
	Needed []object.Ref
	// IsInGroup, if set, reports an object that has passed to another app of the same group.
	IsInGroup func(live object.Object) bool
}

// An Object is one object of a revision.
type Object struct {
	engine.Object
	// Member is what the inventory has on it.
	Member Member
	// JobHash tells the manifest of a Job whose outcome is recorded from other manifests of it. Otherwise it is empty.
	JobHash string
	// IsPrerequisite marks one that is created before the revision begins, and is no member.
	IsPrerequisite bool
}

// Explain puts the object and its origin in front of an error, if there is one.
func (o *Object) Explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s (%s): %w", o.Desired.Ref(), o.Origin, err)
}

// An Ending is how a run has ended.
type Ending struct {
	// Failure is empty after a success. Secrets are hidden in it.
	Failure string
	// WillRollBack says that the same objects are to be refused from now on.
	WillRollBack bool
}

// A Rejection is the error of Desired for objects that have failed before, and were rolled back from.
// Without it each run would fail and roll back in the same way.
type Rejection struct {
	// Subject is what has failed, as in "This source".
	Subject string
	Revision
	// OwesRollback says that a run was killed between the failure and the end of its rollback.
	OwesRollback bool
}

func (r Rejection) Error() string {
	return fmt.Sprintf("%s failed as revision %d, which led to a rollback. "+
		"Change it, or set retry_failed: true to try it again. The failure was:\n%s",
		r.Subject, r.Number, strings.TrimSpace(r.Reason))
}

func owesRollback(err error) bool {
	rejection, is := errors.AsType[Rejection](err)
	return is && rejection.OwesRollback
}

// LaterFormat is the error for a record that this release cannot read whole.
func LaterFormat(record object.Ref, format int) error {
	return fmt.Errorf("%s is of format %d, which a later release wrote; upgrade this minion", record, format)
}
