package owner

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// A Conflict is a field that others own too.
type Conflict struct {
	Field  string
	Owners []string
}

func (c Conflict) String() string {
	if len(c.Owners) == 0 {
		return c.Field + " is owned by another manager"
	}
	return fmt.Sprintf(`%s is owned by "%s"`, c.Field, strings.Join(c.Owners, `" and "`))
}

func conflictWith(field string, owners []entry) Conflict {
	var names []string
	for _, e := range owners {
		names = append(names, e.manager())
	}
	return Conflict{field, slices.Compact(slices.Sorted(slices.Values(names)))}
}

// ResolveConflicts sorts the fields in which an apply of desired conflicts into those that the manager may take and
// those that it may not. forced is the result of that apply when it is forced.
//
// Where the forced value equals the live one, as 2000m equals 2, there is no conflict: desired gets the live spelling,
// so that both own the field. The live spelling of a false or an empty string may be to leave it out.
func (r ManagedFields) ResolveConflicts(
	fields []string, desired, forced object.Object,
) (won *fieldpath.Set, lost []Conflict) {
	won = fieldpath.NewSet()
	paths := r.pathsByName()
	for _, field := range fields {
		path, recorded := paths[field]
		owners := r.ownersOf(path)
		switch {
		case r.isUnrecorded():
		case recorded && !slices.ContainsFunc(owners, func(e entry) bool { return !r.yields(e) }):
			won.Insert(path)
		case recorded && respell(desired, r.object, forced, path):
		default:
			lost = append(lost, conflictWith(field, slices.DeleteFunc(owners, r.yields)))
		}
	}
	return won, lost
}

// WithoutResolved takes from the result of a forced apply the conflicting fields that ResolveConflicts has since left
// out of desired.
func (r ManagedFields) WithoutResolved(fields []string, desired object.Object) ManagedFields {
	if fields == nil {
		return r
	}
	r.mine.fields = filter(r.mine.fields, func(path fieldpath.Path) bool {
		return has(desired, path) || !slices.Contains(fields, path.String())
	})
	return r
}

// KeptByOthers returns the fields that the manager has dropped, going from r to
// after, and that stay because others own them too.
func (r ManagedFields) KeptByOthers(after ManagedFields) []Conflict {
	var kept []Conflict
	for path := range r.mine.fields.Leaves().Difference(withParents(after.mine.fields)).All() {
		if owners := after.ownersOf(path); owners != nil && (r.part == nil || !isItemKey(path)) {
			kept = append(kept, conflictWith(path.String(), owners))
		}
	}
	return kept
}

// yields reports whether e's manager must give up a field that this manager declares.
func (r ManagedFields) yields(e entry) bool {
	if r.part != nil {
		return r.self.overrules(e) || r.isOwnEdit(e) || r.isFirstApply() && r.isFormerSelf(e)
	}
	return r.self.overrules(e) || r.isFirstApply() && r.self.adopts(e)
}

func (r ManagedFields) isUnrecorded() bool {
	return r.isFirstApply() && r.others == nil && r.part == nil
}

// pathsByName indexes the others' fields by the names that the server prints.
func (r ManagedFields) pathsByName() map[string]fieldpath.Path {
	paths := map[string]fieldpath.Path{}
	for _, e := range r.others {
		for path := range e.fields.All() {
			paths[path.String()] = path.Copy()
		}
	}
	return paths
}

// respell gives desired the live spelling of a field, and reports true, if the server stores the same for both.
func respell(desired, live, forced object.Object, path fieldpath.Path) bool {
	liveValue, isStored := lookup(live, path)
	forcedValue, _ := lookup(forced, path)
	found, _ := lookup(desired, path[:len(path)-1])
	parent, isMap := found.(map[string]any)
	key := path[len(path)-1].FieldName
	if !isMap || key == nil || !reflect.DeepEqual(liveValue, forcedValue) {
		return false
	}
	parent[*key] = liveValue
	if !isStored {
		delete(parent, *key)
	}
	return true
}

// defaultedKeys are those that the server adds to a map that is owned whole:
// to a fieldRef, a resourceFieldRef and a roleRef.
var defaultedKeys = []string{"apiVersion", "divisor", "apiGroup"}

// KeepUndeclaredKeys gives body the live value of each atomic map, such as a selector, if body merely leaves out keys
// that the map had before the manager came. An apply would remove those. The earlier owner keeps the map too, which
// tells the next run to do the same, until anyone changes it.
func (r ManagedFields) KeepUndeclaredKeys(body object.Object) (ManagedFields, []Conflict) {
	all := r.mine.fields.Union(r.ofOthers())
	var shared []Conflict
	r.shared = fieldpath.NewSet()
	for path := range all.Leaves().All() {
		owners := r.ownersOf(path)
		if owners == nil || !r.isFirstApply() && !r.mine.fields.Has(path) {
			continue
		}
		// An empty selector is not a part of another: it selects everything.
		declared, actual := mapAt(body, path), mapAt(r.object, path)
		if len(declared) == 0 || !isPartOf(declared, actual) || isPartOf(actual, declared) {
			continue
		}
		maps.Copy(declared, actual)
		r.shared.Insert(path.Copy())
		shared = append(shared, conflictWith(path.String(), owners))
	}
	return r, shared
}

func mapAt(o object.Object, path fieldpath.Path) map[string]any {
	value, _ := lookup(o, path)
	m, _ := value.(map[string]any)
	return m
}

func isPartOf(part, whole map[string]any) bool {
	for key, value := range part {
		inner, isMap := value.(map[string]any)
		outer, _ := whole[key].(map[string]any)
		switch {
		case whole[key] == nil && slices.Contains(defaultedKeys, key):
		case isMap && isPartOf(inner, outer):
		case !reflect.DeepEqual(value, whole[key]):
			return false
		}
	}
	return true
}
