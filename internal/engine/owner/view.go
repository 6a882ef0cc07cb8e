package owner

import (
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// View returns the fields that the manager owns, with their values. It shares
// them with the object. An owned field that has no value is nil.
func (r ManagedFields) View() object.Object {
	view, _ := project(map[string]any(r.object), r.mine.fields).(map[string]any)
	return view
}

// UnownedDataKeys returns the keys of a ConfigMap or Secret that the manager does not own, each after its map's name.
func (r ManagedFields) UnownedDataKeys() (chains [][]string) {
	owned := r.View()
	for _, field := range []string{"data", "binaryData"} {
		for key := range r.object.Map(field) {
			if owned.Get(field, key) == nil {
				chains = append(chains, []string{field, key})
			}
		}
	}
	return chains
}

// project keeps the parts of v that are in set. A member with nothing below it is owned whole, and so is kept whole.
func project(v any, set *fieldpath.Set) any {
	switch v := v.(type) {
	case map[string]any:
		kept := map[string]any{}
		for _, step := range steps(set) {
			if step.FieldName != nil {
				kept[*step.FieldName] = projectChild(v[*step.FieldName], set, step)
			}
		}
		return kept
	case []any:
		kept, owned := []any{}, steps(set)
		for _, item := range v {
			i := slices.IndexFunc(owned, func(step fieldpath.PathElement) bool { return identifies(step, item) })
			if i >= 0 {
				kept = append(kept, projectChild(item, set, owned[i]))
			}
		}
		return kept
	default:
		return nil
	}
}

func projectChild(v any, set *fieldpath.Set, step fieldpath.PathElement) any {
	if below, ok := set.Children.Get(step); ok {
		return project(v, below)
	}
	return v
}

func steps(set *fieldpath.Set) []fieldpath.PathElement {
	all := slices.Collect(set.Children.All())
	for step := range set.Members.All() {
		if _, listed := set.Children.Get(step); !listed {
			all = append(all, step)
		}
	}
	return all
}

// identifies reports whether step names a list's item. A key that the item leaves out does not count against it,
// except that a port with no protocol is one for TCP.
func identifies(step fieldpath.PathElement, item any) bool {
	if step.Value != nil {
		return value.Equals(*step.Value, value.NewValueInterface(item))
	}
	fields, isMap := item.(map[string]any)
	if step.Key == nil || !isMap {
		return false
	}
	return !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		have, present := fields[key.Name]
		if have == nil && key.Name == "protocol" {
			have, present = "TCP", true
		}
		return present && !value.Equals(key.Value, value.NewValueInterface(have))
	})
}

func has(o object.Object, path fieldpath.Path) bool {
	_, found := lookup(o, path)
	return found
}

// lookup returns the value at a path, and whether there is one.
func lookup(o object.Object, path fieldpath.Path) (any, bool) {
	var v any = map[string]any(o)
	for _, step := range path {
		found := false
		if v, found = childOf(v, step); !found {
			return nil, false
		}
	}
	return v, true
}

func childOf(v any, step fieldpath.PathElement) (any, bool) {
	if step.FieldName != nil {
		parent, _ := v.(map[string]any)
		child, found := parent[*step.FieldName]
		return child, found
	}
	list, _ := v.([]any)
	if i := slices.IndexFunc(list, func(item any) bool { return identifies(step, item) }); i >= 0 {
		return list[i], true
	}
	return nil, false
}

// IsUpToDate reports whether the manager owns exactly the fields of desired, and they have its values, so that applying
// it could change nothing. False means only that the server must be asked.
func (r ManagedFields) IsUpToDate(desired object.Object) bool {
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
