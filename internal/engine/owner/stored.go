package owner

import (
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// AsStored returns a copy of body in which the manager's own fields have their live spelling, if the server would
// store the declared one so. It is for a comparison that the server takes no part in.
func (r ManagedFields) AsStored(body object.Object) object.Object {
	body = body.Copy()
	own := r.mine.fields
	for _, e := range r.others {
		if r.self == Helm && r.isOfHelm(e, nil) {
			own = own.Union(e.fields)
		}
	}
	for path := range own.Leaves().All() {
		live, _ := lookup(r.object, path)
		if declared, isDeclared := lookup(body, path); isDeclared && isStoredAs(live, declared) && !hasLostKey(live, declared) {
			respell(body, r.object, r.object, path)
		}
	}
	return body
}

// isStoredAs allows for defaults, for empty values that the server drops, and for its spelling of quantities.
func isStoredAs(live, declared any) bool {
	switch declared := declared.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for key, value := range declared {
			if !isStoredAs(fields[key], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(items, declared, isStoredAs)
	case nil:
		return true
	}
	if reflect.DeepEqual(live, declared) || live == nil && reflect.ValueOf(declared).IsZero() {
		return true
	}
	quantity, err := resource.ParseQuantity(fmt.Sprint(declared))
	return err == nil && live == quantity.String()
}

// hasLostKey reports a map that is owned whole, such as a selector, with a live key that is no default.
func hasLostKey(live, declared any) bool {
	fields, _ := live.(map[string]any)
	wanted, _ := declared.(map[string]any)
	for key := range fields {
		if _, isDeclared := wanted[key]; !isDeclared && !slices.Contains(defaultedKeys, key) {
			return true
		}
	}
	return false
}
