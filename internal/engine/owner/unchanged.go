package owner

import (
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Holds reports whether the manager owns exactly the fields of desired, and
// they have its values, so that applying it could change nothing. False means
// only that the server must be asked.
func (r ManagedFields) Holds(desired object.Object) bool {
	ref := desired.Ref()
	if !r.isFirstApply() && r.mine.Text("apiVersion") != ref.APIVersion {
		return false
	}
	if slices.ContainsFunc(r.others, func(e entry) bool { return reachesInto(e.fields, r.mine.fields) }) {
		return false
	}
	have, want := map[string]any(r.View()), withoutAddress(desired)
	if equal(have, want) {
		return true
	}
	// Values that are stored alike may still differ in which fields they claim.
	return equal(project(want, r.mine.fields), want) && registry.StoredAlike(ref, have, want)
}

// reachesInto reports whether theirs has a field below one that mine seems to
// own whole. That is then a map which was declared empty, and which they have filled.
func reachesInto(theirs, mine *fieldpath.Set) bool {
	for step := range theirs.Children.All() {
		theirsBelow, _ := theirs.Children.Get(step)
		mineBelow, goesOn := mine.Children.Get(step)
		if goesOn && reachesInto(theirsBelow, mineBelow) || !goesOn && mine.Members.Has(step) {
			return true
		}
	}
	return false
}

// withoutAddress leaves out the fields that have no owner.
func withoutAddress(o object.Object) map[string]any {
	rest, metadata := maps.Clone(o), maps.Clone(o.Map("metadata"))
	delete(rest, "apiVersion")
	delete(rest, "kind")
	delete(metadata, "name")
	delete(metadata, "namespace")
	rest["metadata"] = metadata
	if len(metadata) == 0 {
		delete(rest, "metadata")
	}
	return rest
}

// equal is reflect.DeepEqual without its check for cycles, which takes most of the time on a CRD.
func equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && (a == nil) == (b == nil) && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && (a == nil) == (b == nil) && slices.EqualFunc(a, b, equal)
	default:
		return reflect.DeepEqual(a, b)
	}
}
