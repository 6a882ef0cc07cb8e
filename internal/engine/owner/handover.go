package owner

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Handover returns a merge patch that moves fields to the manager, or nil if none need moving. On its first apply those
// are all that it will own afterwards; later, just the conflicts that it has won, which may be nil.
//
// The patch is sent before the apply, which then needs no force and so cannot take a field from anyone else by
// accident. The patch fails if the object has changed.
func (r ManagedFields) Handover(after ManagedFields, won *fieldpath.Set) (object.Object, error) {
	won = cmp.Or(won, fieldpath.NewSet())
	taken := won
	if r.isFirstApply() || slices.ContainsFunc(r.others, r.isOwnEdit) {
		taken = after.mine.fields
	}
	taken = taken.Union(r.claimed)
	if taken.Empty() || after.isFirstApply() {
		return nil, nil
	}
	target := r.mine
	if r.isFirstApply() {
		target = after.mine
	}
	mine, err := target.with(target.fields.Union(taken))
	if err != nil {
		return nil, err
	}
	entries, moved := []any{mine}, r.isUnrecorded() || !r.claimed.Empty()
	for _, e := range r.others {
		left := r.leftTo(e, taken, won).Union(e.fields.Intersection(r.shared)).Difference(r.claimed)
		moved = moved || !left.Equals(e.fields)
		if left.Empty() {
			continue
		}
		item, err := e.with(left)
		if err != nil {
			return nil, err
		}
		entries = append(entries, item)
	}
	if !moved {
		return nil, nil
	}
	return r.patchOf(entries), nil
}

func (r ManagedFields) patchOf(entries []any) object.Object {
	return object.Object{"metadata": map[string]any{"resourceVersion": r.object.Version(), "managedFields": entries}}
}

// Taking makes Handover take a map and its keys, from any owner or none, so that an apply without it removes it.
func (r ManagedFields) Taking(keys ...string) ManagedFields {
	var path fieldpath.Path
	for _, key := range keys {
		path = append(path, fieldpath.PathElement{FieldName: &key})
	}
	r.claimed = fieldpath.NewSet(path)
	for key := range r.object.Map(keys...) {
		r.claimed.Insert(append(path.Copy(), fieldpath.PathElement{FieldName: &key}))
	}
	return r
}

// leftTo returns the fields that e keeps.
func (r ManagedFields) leftTo(e entry, taken, won *fieldpath.Set) *fieldpath.Set {
	switch {
	case !r.yields(e):
		return e.fields
	case r.part != nil && r.self.overrules(e):
		return e.fields.Difference(won)
	case r.part != nil:
		return leftByPart(e, taken)
	case !r.isFirstApply():
		return e.fields.Difference(taken)
	}
	// An update also owns the maps above what it set, and the defaults that the server filled in. If e kept those, the
	// remains of a probe or a volume would stay after it is dropped from the manifest.
	left := e.fields.Difference(withParents(taken))
	switch {
	case e.manager() == kubectlClientSide:
		return withoutDefaults(left, r.object)
	case r.self.overrules(e):
		return filter(left, r.differsFromDefault)
	default:
		return left
	}
}

// InheritsFromUpdate reports whether this is the manager's first apply to an object whose spec one of Salt's commands,
// or saltext-kubernetes, wrote.
func (r ManagedFields) InheritsFromUpdate() bool {
	return r.part == nil && r.isFirstApply() && r.object["spec"] != nil &&
		slices.ContainsFunc(r.others, r.self.overrules)
}

// WithDefaultsOf lets Handover tell what such a writer chose from what the server filled in. defaulted is the declared
// object with its defaults, or nil.
func (r ManagedFields) WithDefaultsOf(defaulted object.Object) ManagedFields {
	r.defaulted = defaulted
	return r
}

func (r ManagedFields) differsFromDefault(path fieldpath.Path) bool {
	actual, _ := lookup(r.object, path)
	preset, found := lookup(r.defaulted, path)
	return !found || !reflect.DeepEqual(preset, actual)
}

// filter returns the fields of a set that keep accepts.
func filter(set *fieldpath.Set, keep func(fieldpath.Path) bool) *fieldpath.Set {
	kept := fieldpath.NewSet()
	for path := range set.All() {
		if keep(path) {
			kept.Insert(path)
		}
	}
	return kept
}

func withParents(set *fieldpath.Set) *fieldpath.Set {
	all := fieldpath.NewSet()
	for path := range set.All() {
		for n := range path {
			all.Insert(path[:n+1])
		}
	}
	return all
}

// withoutDefaults keeps the fields that are in kubectl's last-applied annotation.
func withoutDefaults(set *fieldpath.Set, live object.Object) *fieldpath.Set {
	var given object.Object
	if json.Unmarshal([]byte(live.Text("metadata", "annotations", object.LastApplied)), &given) != nil {
		return set
	}
	// Keys given as stringData are owned as data, and metadata holds the annotation itself.
	return filter(set, func(path fieldpath.Path) bool { return has(given, path) || *path[0].FieldName != "spec" })
}
