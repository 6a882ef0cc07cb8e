package registry

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	extensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
)

// DefineAlike reports whether two CRDs have the same names, scope, versions and schemas, as the server stores them.
func DefineAlike(a, b object.Object) bool {
	stored := func(crd object.Object) []byte {
		var spec extensionsv1.CustomResourceDefinitionSpec
		data, _ := json.Marshal(crd["spec"]) // it came from JSON
		if json.Unmarshal(data, &spec) != nil {
			return data
		}
		extensionsv1.SetDefaults_CustomResourceDefinitionSpec(&spec)
		data, _ = json.Marshal([]any{spec.Names, spec.Scope, spec.Versions})
		return data
	}
	return bytes.Equal(stored(a), stored(b))
}

// RemovedBy names the versions that a CRD has or serves, and the fields that it has, which its successor does not.
func RemovedBy(successor, crd object.Object) (removed []string) {
	next := successor.Items("spec", "versions")
	for _, old := range crd.Items("spec", "versions") {
		name := old.Text("name")
		i := slices.IndexFunc(next, func(version object.Object) bool { return version.Text("name") == name })
		if i < 0 || old["served"] == true && next[i]["served"] != true {
			removed = append(removed, "the version "+name)
			continue
		}
		for _, field := range removedFields(old.Map("schema", "openAPIV3Schema"), next[i].Map("schema", "openAPIV3Schema"), "") {
			removed = append(removed, fmt.Sprintf("%s of %s", field, name))
		}
	}
	return removed
}

// removedFields returns the paths that one schema keeps, and that the server would prune by the next.
func removedFields(old, next object.Object, path string) (removed []string) {
	const keepsUnknown, anyKey = "x-kubernetes-preserve-unknown-fields", "additionalProperties"
	compare := func(was, is map[string]any, step string) {
		switch {
		case was == nil:
		case is != nil:
			removed = append(removed, removedFields(was, is, path+step)...)
		case next[keepsUnknown] != true:
			removed = append(removed, path+step)
		}
	}
	if old[keepsUnknown] == true && next[keepsUnknown] != true && next.Map(anyKey) == nil {
		removed = append(removed, path+".*")
	}
	for _, name := range slices.Sorted(maps.Keys(old.Map("properties"))) {
		is := next.Map("properties", name)
		if is == nil {
			is = next.Map(anyKey)
		}
		// The server keeps these whatever the schema says.
		if path != "" || !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) {
			compare(old.Map("properties", name), is, "."+name)
		}
	}
	compare(old.Map("items"), next.Map("items"), "[*]")
	compare(old.Map(anyKey), next.Map(anyKey), ".*")
	return removed
}
