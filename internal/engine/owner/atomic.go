package owner

import (
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// defaultedKeys are those that the server adds to a map that is owned whole:
// to a fieldRef, a resourceFieldRef and a roleRef.
var defaultedKeys = []string{"apiVersion", "divisor", "apiGroup"}

// KeepUndeclaredKeys gives body the live value of each atomic map, such as a selector, if body merely leaves out keys
// that the map had before the manager came. An apply would remove those. The earlier owner keeps the map too, which
// tells the next run to do the same, until anyone changes it.
func (r ManagedFields) KeepUndeclaredKeys(body object.Object) (ManagedFields, []Conflict) {
	all := r.mine.fields
	for _, e := range r.others {
		all = all.Union(e.fields)
	}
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
