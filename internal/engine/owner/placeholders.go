package owner

import (
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// LeavePlaceholders takes out of body the empty values that others have filled in, if each of the previous
// manifests had them empty too. Without one it takes none, so a value that has just been blanked is written.
func (r ManagedFields) LeavePlaceholders(body object.Object, previous []object.Object) {
	if previous == nil {
		return
	}
	for _, e := range r.others {
		for path := range e.fields.Leaves().All() {
			isFilledIn := func(o object.Object) bool {
				declared, isDeclared := lookup(o, path)
				return !isDeclared || !IsEmpty(declared)
			}
			key := path[len(path)-1].FieldName
			if key == nil || isFilledIn(body) || slices.ContainsFunc(previous, isFilledIn) {
				continue
			}
			actual, _ := lookup(r.object, path)
			// An empty list of rules, or an empty selector, means something. To fill it by hand is drift.
			if _, isText := actual.(string); !IsEmpty(actual) && (isText || !e.isByHand()) {
				delete(mapAt(body, path[:len(path)-1]), *key)
			}
		}
	}
}

// IsEmpty reports a null, and a text, a list or a map that has nothing in it.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	default:
		return v == nil || v == ""
	}
}
