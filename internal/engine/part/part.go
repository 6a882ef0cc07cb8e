// Package part builds the edits of the states that manage only a part of an object, such as its labels or a container's
// variables. It knows nothing of Salt, and never uses the network.
package part

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

// Subtract takes some fields out of o, whatever their values. A list loses only the items that are given. An item with
// a name loses the fields that are given, and is removed if that leaves it no other.
func Subtract(o, fields map[string]any) {
	for key, value := range fields {
		switch given := value.(type) {
		case map[string]any:
			inner, _ := o[key].(map[string]any)
			if before := len(inner); before > 0 {
				Subtract(inner, given)
				if len(inner) == 0 {
					delete(o, key)
				}
			}
		case []any:
			if list, isList := o[key].([]any); isList {
				o[key] = slices.DeleteFunc(list, func(item any) bool {
					return slices.ContainsFunc(given, func(unwanted any) bool { return subtractItem(item, unwanted) })
				})
			}
		default:
			delete(o, key)
		}
	}
}

// subtractItem reports whether the item is to go.
func subtractItem(item, unwanted any) bool {
	name := object.ItemName(unwanted)
	if name == "" || name != object.ItemName(item) {
		return name == "" && object.Includes(item, unwanted)
	}
	fields, given := item.(map[string]any), unwanted.(map[string]any)
	Subtract(fields, given)
	fields["name"] = name
	return len(fields) == 1 || len(given) == 1
}

// KeepOrder sorts the named items in the Pod spec of an apply's body as live has
// them. An apply would impose its own order, and so restart the Pods for nothing.
func KeepOrder(body, live object.Object) {
	if spec := registry.PodSpecOf(live); spec != nil {
		keepOrder(body.Map(spec...), live.Map(spec...))
	}
}

func keepOrder(body, live object.Object) {
	for key, value := range body {
		list, _ := value.([]any)
		existing := live.Items(key)
		indexOf := func(item any) int {
			return slices.IndexFunc(existing, func(each object.Object) bool {
				return object.ItemName(item) != "" && each["name"] == object.ItemName(item)
			})
		}
		// A new item's -1 sorts last.
		slices.SortStableFunc(list, func(a, b any) int { return cmp.Compare(uint(indexOf(a)), uint(indexOf(b))) })
		for _, item := range list {
			if i := indexOf(item); i >= 0 {
				keepOrder(item.(map[string]any), existing[i])
			}
		}
	}
}

// Metadata returns the place of an object's labels or annotations, or of its Pod template's.
func Metadata(ref object.Ref, field string, ofTemplate bool) (object.Path, error) {
	if !ofTemplate {
		return object.Path{"metadata", field}, nil
	}
	template := registry.For(ref.GroupKind()).PodTemplate
	if template == nil {
		return nil, fmt.Errorf("a %s has no Pod template that is known here; use fields_present", ref.Kind)
	}
	return slices.Concat(template, object.Path{"metadata", field}), nil
}
