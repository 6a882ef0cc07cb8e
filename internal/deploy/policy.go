package deploy

// A Policy has every way in which the lifecycle treats an app and a release differently, each with its reason.
type Policy struct {
	// Noun and HistoryFunction are for messages.
	Noun, HistoryFunction string

	// FollowsOrder follows the annotations by which one object comes after another. Helm does not.
	FollowsOrder bool
	// FollowsArgoCD follows its waves and hooks. A release must stay what the helm program would make of it.
	FollowsArgoCD bool
	// CreatesFoundationsFirst creates new Namespaces and CRDs before the hooks, which may need them. In a release
	// the CRDs of crds/ come first anyway, and a chart's author counts on Helm's order for the rest.
	CreatesFoundationsFirst bool
	// KeepsLease leaves the freed Lease for as long as the record exists. A release leaves nothing beside Helm's
	// Secrets, since `helm uninstall` would not remove it.
	KeepsLease bool

	// LockIsOptional does without a Lease where that is forbidden, as the rights that Helm needs are to be enough.
	LockIsOptional bool
	// PrunesBeforeWait keeps Helm's order, since what has left a chart may hold a port or a volume.
	// Data, and what the old Pods use, still goes only after the revision has succeeded.
	PrunesBeforeWait bool
	// KeepsMarks leaves the marks on an object that is never pruned, unless it was adopted. As with Helm,
	// the release can then have it again.
	KeepsMarks bool
	// RerunsExpiredJobs has each revision create a Job anew that has succeeded and expired, as Helm does.
	RerunsExpiredJobs bool
	// UninstallsFailedInstall is the rollback of a first install, as with Helm's --rollback-on-failure.
	UninstallsFailedInstall bool
	// RollbackTakesOver passes take_over on to the rollback after a failure.
	// A release needs that even for an object that is nobody's, which an app adopts anyway.
	RollbackTakesOver bool
}

// The two policies.
var (
	AppPolicy = Policy{
		Noun: "app", HistoryFunction: "app_history",
		FollowsOrder: true, FollowsArgoCD: true, CreatesFoundationsFirst: true, KeepsLease: true,
	}
	ReleasePolicy = Policy{
		Noun: "release", HistoryFunction: "helm_history",
		LockIsOptional: true, PrunesBeforeWait: true, KeepsMarks: true,
		RerunsExpiredJobs: true, UninstallsFailedInstall: true, RollbackTakesOver: true,
	}
)
