// Package engine makes a set of objects present in a cluster, or absent from it. It reads every object and
// has the server check every change before the first write, and then writes in stages. On a dry-run client the
// same steps stop short of the writes. It knows nothing of Salt, apps or releases.
package engine

import (
	"context"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/status/ready"
)

// An Engine serves one call on one cluster.
type Engine struct {
	Client *kube.Client
	// Warn is required, and may be called concurrently.
	Warn func(message string)
	// Predictions, if set, lets a dry run count on the changes that earlier dry runs have predicted.
	Predictions *Predictions
	Wait        Wait
	// OnlyLooks says that no write is to follow, so that the rights to read are enough. See local.go.
	OnlyLooks bool
	// CheckSuspension, if set, may refuse a change for the sake of another app or release.
	CheckSuspension func(context.Context, Change) error
}

// Options are the same for all objects of a set.
type Options struct {
	// Namespace is for the namespaced objects that name none.
	Namespace string
	Manager   owner.Manager
	// Part, if set, makes each object just some fields of one that must exist.
	Part *owner.Part
	// Force takes conflicting fields from any owner.
	Force bool
	// Replace deletes an object whose immutable fields have changed, and creates it anew.
	Replace bool
	// IsStored says that the objects are those of a stored revision, which nobody can correct. A claim template then
	// keeps a larger size than is declared, and a Secret's value may be emptied. Both are otherwise refused.
	IsStored bool
	// TrustsAutoscalers leaves the replicas to an autoscaler even if a person has set them since.
	TrustsAutoscalers bool
	// Ignore selects fields that are left as they are.
	Ignore []object.Path
	// RemoveManualFields removes the fields that people have added, and that are neither declared nor ignored.
	RemoveManualFields bool
	// Ordered follows the annotations by which one object comes after another, and waits between those.
	Ordered bool
	// SyncWaves follows Argo CD's waves too. FollowsFlux calls FollowFlux on each object.
	SyncWaves, FollowsFlux bool
	// Admit, if set, may refuse an object that exists, or say how to take it. See Guard.
	Admit func(live object.Object, h *Handling) error
	// Owns, if set, reports an object that has the marks of the app or release which is writing.
	Owns func(live object.Object) bool
	// Earlier is what the caller does before the set is written.
	Earlier EarlierSteps
}

// An Object is one object of a set, as its manifest wants it and as the cluster has it. Both include secrets.
type Object struct {
	// Desired is normalised in place: it gets its namespace, and loses the fields that are the server's.
	Desired object.Object
	// Origin is where to find the manifest, as in "salt://app.yaml, line 12".
	Origin      string
	Ambiguities []manifest.Ambiguity
	Handling

	// The engine fills in the rest. Resource is empty if the kind is not served.
	Ref      object.Ref
	Resource kube.Resource
	// Live is nil if the object does not exist. If IsRead is set, the engine does not read it again.
	Live   object.Object
	IsRead bool
}

// A Handling sets one object apart from the rest of its set. The zero value is an ordinary apply.
type Handling struct {
	// Leave neither writes the object nor minds its absence. Expect waits for others to create it.
	Leave, Expect bool
	// IsUnawaited marks one that is not the set's to wait for, unless another object names it.
	IsUnawaited bool
	// IsIgnored adds to Leave that the object is not awaited either.
	IsIgnored bool
	// OnlyOnDrift sends no apply that would change nothing but the owners of fields.
	OnlyOnDrift bool
	// IsFromChart lets the object have the faults that Helm 3 accepts. See lenient.go.
	IsFromChart bool
	// IsOfHelm3 leaves Helm 3 its fields. If the object exists and no apply can be made of it, it stays as it is.
	IsOfHelm3 bool
	// WasDeferred says that an earlier step has just been taken for its sake, which the server may be slow to see.
	WasDeferred bool

	// Force and Replace add to the Options of those names. Retry replaces a Job that has failed.
	Force, Replace, Retry bool
	// ReplaceOnChange, unless empty, is the reason to make a replacement of any update.
	ReplaceOnChange string

	// Unwanted are chains of keys that are removed unless declared, whoever owns them.
	// A top-level key alone, such as "data", stands for each key of that map.
	Unwanted [][]string
	// KeepUndeclaredKeys keeps the keys that a selector or the like had when it was adopted.
	KeepUndeclaredKeys bool
	// Complete, if set, adds to the object what depends on the live one, which may be nil.
	Complete func(o, live object.Object)

	// PreviousManager, if set, is an app's manager in whose name the object is applied, so that the fields
	// which are no longer declared go. Its fields then pass to the manager of the set.
	PreviousManager owner.Manager
	// PreviousManifests are those that the last good revision, and any since, had for the object.
	PreviousManifests []object.Object
	// TakesOver gives the manager Helm's fields in the object. See migrationOf.
	TakesOver bool

	// Readiness, if set, may give a rule in the place of the kind's. forDependents asks for the rule that
	// lets the objects which come after this one go ahead.
	Readiness func(o object.Object, forDependents bool) ready.Rule
}

// Writes reports whether the engine is to write the object.
func (h Handling) Writes() bool { return !h.Leave && !h.Expect }

// FromDocuments returns the objects of manifests.
func FromDocuments(documents []manifest.Document) []Object {
	objects := make([]Object, len(documents))
	for i, document := range documents {
		objects[i] = Object{Desired: document.Object(), Origin: document.Origin, Ambiguities: document.Ambiguities}
		objects[i].IsFromChart = document.IsFromChart
	}
	return objects
}

// DesiredOf returns the manifests of objects.
func DesiredOf(objects []Object) []object.Object {
	desired := make([]object.Object, len(objects))
	for i, o := range objects {
		desired[i] = o.Desired
	}
	return desired
}
