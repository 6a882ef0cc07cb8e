package registry

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	strict "sigs.k8s.io/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// StoredAlike reports whether the server would store the same for two spellings of some fields of an object: 0.5 and
// 500m, or false and nothing. It passes them through the kind's Go type as the server does, so it is false for a kind
// or a field which that does not cover.
func StoredAlike(ref object.Ref, a, b map[string]any) bool {
	row := For(ref.GroupKind())
	// Parts of a CRD's type drop unknown fields even when they are read strictly.
	if row.Type == nil || row.IsOptional() || row.GroupKind() == CRD || row.APIVersion() != ref.APIVersion {
		return false
	}
	first := row.stored(a)
	return first != nil && bytes.Equal(first, row.stored(b))
}

// stored returns nil for fields that do not fit the type.
func (r Row) stored(fields object.Object) []byte {
	data, err := json.Marshal(r.withFieldRefVersions(fields))
	if err != nil {
		return nil
	}
	typed := reflect.New(r.Type).Interface()
	if misfits, err := strict.UnmarshalStrict(data, typed); err != nil || misfits != nil {
		return nil
	}
	data, _ = json.Marshal(typed) // nil on an error
	return data
}

// withFieldRefVersions fills in the one default that most workloads have inside a value which is owned whole.
func (r Row) withFieldRefVersions(fields object.Object) object.Object {
	if r.PodTemplate == nil {
		return fields
	}
	fields = fields.Copy()
	for _, containers := range []string{"containers", "initContainers"} {
		path := slices.Concat(r.PodTemplate,
			object.Path{"spec", containers, object.Every, "env", object.Every, "valueFrom", "fieldRef"})
		path.Visit(fields, func(source map[string]any, key string) {
			if ref, _ := source[key].(map[string]any); ref != nil && ref["apiVersion"] == nil {
				ref["apiVersion"] = "v1"
			}
		})
	}
	return fields
}
