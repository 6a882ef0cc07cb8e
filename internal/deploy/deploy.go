// Package deploy is the one lifecycle of apps and Helm releases:
//
//	read the record → plan → lock → record the intent → pre hooks → write → wait → post hooks → prune → close
//
// and, after a failure, roll back. An install, an upgrade, a rollback, a repair of drift and an uninstall are all
// this one run, with different desired objects. The packages app and release each give it a Store and a Policy.
// It knows nothing of Salt, or of how a record is stored.
package deploy

import (
	"context"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/deploy/podlogs"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/hook"
)

// maxName leaves room for what the names of an app's Secrets add.
const maxName = 200

// An ID names an app or a release. Namespace is that of its record.
type ID struct{ Namespace, Name string }

func (id ID) String() string { return id.Namespace + "/" + id.Name }

// Check refuses an ID that cannot be part of a Secret's name.
func (id ID) Check() error {
	if len(id.Name) > maxName || validation.IsDNS1123Subdomain(id.Name) != nil {
		return fmt.Errorf("'%.80s' cannot name an app or a group: use up to %d lower-case letters, digits, "+
			"'-' and '.', with a letter or digit at each end", id.Name, maxName)
	}
	return CheckNamespace(id.Namespace)
}

// CheckNamespace refuses what cannot be the name of one.
func CheckNamespace(name string) error {
	if validation.IsDNS1123Label(name) != nil {
		return fmt.Errorf("'%.80s' is not the name of a namespace", name)
	}
	return nil
}

// NamespaceRef addresses the Namespace of the record.
func (id ID) NamespaceRef() object.Ref { return kube.Namespaces.Ref("", id.Namespace) }

// A Lifecycle deploys one app or release.
type Lifecycle struct {
	Options
	Owner
	Policy
	Store Store

	early earlyWrites
}

// Options are what a call asks for. The functions are all optional but OnLockWait.
type Options struct {
	*engine.Engine
	ID
	Actor Actor
	// PruneData lets Namespaces, CRDs, volumes and claims be deleted.
	PruneData                      bool
	TakeOver, SkipHooks            bool
	RollbackOnFailure, RetryFailed bool
	// RunTests makes the chart's tests the last step of an install or an upgrade.
	RunTests bool
	// HistoryLimit is 0 to keep the app's limit, or all of a release's revisions.
	HistoryLimit int
	// RemoveManualFields is as in engine.Options.
	RemoveManualFields bool
	// Description is kept with the revision.
	Description string
	Approval    engine.Approval
	// MaxDeletions, if set, refuses a run that would delete more objects.
	MaxDeletions *int64
	// Keep names the objects that a rollback leaves as they are. Suspend, if set, is stored before its first write.
	Keep    Selection
	Suspend *Suspension

	// Sequence is that of a state, whose run may then share reads with the states before it.
	Sequence kube.Sequence

	// OnLockWait is told whose Lease is being waited for.
	OnLockWait func(holder string)
	// OnLogs is given the logs of the Pods that ask for that.
	OnLogs func(podlogs.Lines)
	// BeforeWait runs between the writes and the wait, and may restart workloads.
	BeforeWait func(context.Context, engine.Changes) error
	// ConfirmSource precedes any deletion. It fails unless the files that the objects came from were all that
	// there were. The time that it takes to find out does not count towards the timeout.
	ConfirmSource func(context.Context) (waited time.Duration, err error)
}

// An Actor is who runs a call. Apps store it.
type Actor struct {
	Minion string `json:"minion"`
	User   string `json:"user,omitempty"`
	Job    string `json:"job,omitempty"`
}

// Who names the actor for people, or is empty.
func (a Actor) Who() string {
	if a.User == "" {
		return a.Minion
	}
	return a.User + " on " + a.Minion
}

func (a Actor) holderIdentity() string { return strings.TrimSpace(a.Minion + " " + a.Job) }

// An Owner says how an app or a release shows in the cluster.
type Owner struct {
	// Tracker is its ID as an owner.Tracker.
	Tracker string
	Manager owner.Manager
	// RecordName is the name of its Lease, and of the Secret of its record.
	RecordName string
	// Owns reports an object that has its marks. Unmark returns the merge patch that takes them off.
	Owns   func(live object.Object) bool
	Unmark func(live object.Object) object.Object
}

// A Goal says which run of the lifecycle is wanted. The zero value deploys the store's source.
type Goal struct {
	// Restores, unless 0, is the revision to deploy again. IsAutomatic says that a failure has led to that.
	Restores    int
	IsAutomatic bool
	// AsStored wants the objects of that revision, or else of the one that is running, just as they were written.
	AsStored bool
	// Remove deletes the objects and the record. With IsPartial it deletes only some objects.
	Remove, IsPartial bool
}

// A Result says what a run did, or would do.
type Result struct {
	// Revision is the latest that is stored, or 0.
	Revision int
	// Restores is the revision that a rollback returns to, or 0.
	Restores         int
	Applied, Deleted engine.Changes
	// Released are objects that stay in the cluster, but have lost the owner's marks.
	Released []object.Ref
	// Hooks lists those that were run, in order.
	Hooks []string
	// HookManifests are, in a preview, those of Hooks.
	HookManifests []object.Object
	// Remarks say what stays or is awaited, and why.
	Remarks []string
	// IsRemoved says that the app or release is deleted, even if none of its objects is.
	IsRemoved bool
	// IsUndecided says that a preview cannot tell whether an awaited object will come.
	IsUndecided bool
	// Summary is nil unless a release gets a revision, or loses all.
	Summary *Summary
	// Digest is nil unless the call has asked for it.
	Digest *engine.Digest
	// Rollback is what was done after a failure, or nil.
	Rollback *Result
}

// IsUnchanged reports a run that has nothing to tell of but its remarks.
func (r Result) IsUnchanged() bool {
	return r.Totals() == engine.Totals{} && r.Released == nil && r.Summary == nil && !r.IsRemoved && !r.IsUndecided
}

// A Summary compares a release before and after a run. A side on which it does not exist has zero values.
type Summary struct {
	Operation                hook.Operation
	OldRevision, NewRevision int
	OldChart, NewChart       string
	// ChangedValues names the values that differ.
	ChangedValues []string
}
