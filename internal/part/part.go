// Package part says where in an object a partial state's keys go. It knows
// nothing of Salt, and never uses the network.
package part

import (
	"fmt"
	"maps"
	"slices"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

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

// Leaves returns the paths to the values of some fields. A list's item goes by its
// name, and is a value itself if it has nothing else. Any other list is one value.
func Leaves(fields map[string]any) (paths []object.Path) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		for _, below := range leavesBelow(fields[key]) {
			paths = append(paths, slices.Concat(object.Path{key}, below))
		}
	}
	return paths
}

func leavesBelow(value any) (paths []object.Path) {
	if fields, isMap := value.(map[string]any); isMap {
		return Leaves(fields)
	}
	items, isList := value.([]any)
	if !isList || slices.ContainsFunc(items, func(item any) bool { return object.ItemName(item) == "" }) {
		return []object.Path{{}}
	}
	for _, item := range items {
		step, rest := object.Path{named(object.ItemName(item))}, maps.Clone(item.(map[string]any))
		delete(rest, "name")
		if len(rest) == 0 {
			paths = append(paths, step)
		}
		for _, below := range Leaves(rest) {
			paths = append(paths, slices.Concat(step, below))
		}
	}
	return paths
}

// named is the step of a path to a list's item.
func named(name string) string { return `name="` + name + `"` }
