package owner

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// partialFunctions are the states whose managers own just a part of an object.
var partialFunctions = []string{
	"labels_present", "annotations_present", "env_present",
	"configmap_data_present", "secret_data_present", "fields_present",
}

func isPartial(name string) bool {
	isOf := func(function string) bool { return strings.HasPrefix(name, saltPrefix+function+"/") }
	return slices.ContainsFunc(partialFunctions, isOf)
}

// A Part says that a manager applies only some fields of an object that is another's.
type Part struct {
	// Peers are managers that are still in use. Any other partial state's may be this one's under an earlier name.
	Peers []Manager
}

// AsPart returns the owners as such a manager sees them. With nil it changes nothing.
func (r ManagedFields) AsPart(part *Part) ManagedFields {
	r.part = part
	return r
}

func (r ManagedFields) isFormerSelf(e entry) bool {
	return isPartial(string(r.self)) && isPartial(e.manager()) &&
		!slices.Contains(r.part.Peers, Manager(e.manager()))
}

// isOwnEdit reports the entry of an update that a part has made ahead of its apply.
func (r ManagedFields) isOwnEdit(e entry) bool {
	return r.part != nil && e.manager() == string(r.self) && e.Text("subresource") == ""
}

// leftByPart returns the fields that e keeps. Both need the items and maps that lead to their own values.
func leftByPart(e entry, taken *fieldpath.Set) *fieldpath.Set {
	kept := e.fields.Leaves().Difference(taken)
	needed := withParents(kept)
	for path := range withParents(kept).All() {
		if key := path[len(path)-1].Key; key != nil {
			for _, field := range []value.Field(*key) {
				needed.Insert(append(path.Copy(), fieldpath.PathElement{FieldName: &field.Name}))
			}
		}
	}
	return e.fields.Difference(withParents(taken).Difference(needed))
}

// OtherOwners reports whether others own a field or anything below it, and returns a conflict if a part may not
// overrule them. The field is spelt as the server prints it.
func (r ManagedFields) OtherOwners(field string) (isShared bool, lost []Conflict) {
	paths := r.pathsByName()
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if name == field || strings.HasPrefix(name, field+".") {
			isShared = true
			if owners := slices.DeleteFunc(r.ownersOf(paths[name]), r.yields); len(owners) > 0 {
				return true, []Conflict{conflictWith(field, owners)}
			}
		}
	}
	return isShared, nil
}

// OwnsAny reports whether the manager has a field in the object.
func (r ManagedFields) OwnsAny() bool { return !r.isFirstApply() }

// isItemKey reports a field, such as a container's name, that only says which item of a list is meant.
func isItemKey(path fieldpath.Path) bool {
	if len(path) < 2 || path[len(path)-2].Key == nil || path[len(path)-1].FieldName == nil {
		return false
	}
	name := *path[len(path)-1].FieldName
	return slices.ContainsFunc(*path[len(path)-2].Key, func(key value.Field) bool { return key.Name == name })
}
