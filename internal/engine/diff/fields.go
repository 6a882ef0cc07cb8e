package diff

import (
	"reflect"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// Fields names the fields that differ, as Objects would, and shows no value.
func Fields(before, after object.Object) (names []string) {
	d := differ{report: func(name string, _, _ any) { names = append(names, name) }}
	d.compare(place{}, map[string]any(before), map[string]any(after))
	return names
}

// Common returns an object with null wherever two differ.
func Common(one, other object.Object) object.Object {
	return common(map[string]any(one), map[string]any(other)).(map[string]any)
}

func common(one, other any) any {
	oneMap, isMap := one.(map[string]any)
	otherMap, otherIsMap := other.(map[string]any)
	oneList, isList := one.([]any)
	otherList, _ := other.([]any)
	switch {
	case reflect.DeepEqual(one, other):
		return one
	case isMap && otherIsMap:
		shared := map[string]any{}
		for key, value := range oneMap {
			if counterpart, has := otherMap[key]; has {
				shared[key] = common(value, counterpart)
			}
		}
		return shared
	case isList && len(oneList) == len(otherList):
		shared := make([]any, len(oneList))
		for i := range shared {
			shared[i] = common(oneList[i], otherList[i])
		}
		return shared
	default:
		return nil
	}
}
