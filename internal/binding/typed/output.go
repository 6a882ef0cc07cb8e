package typed

import (
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
)

var timestamp = reflect.TypeFor[metav1.Time]()

// Output returns an object, or None, as Kubernetes's Python client would: without
// nulls, and with timestamps that end in +00:00.
func Output(o object.Object) any {
	if o == nil {
		return nil
	}
	t := registry.For(o.Ref().GroupKind()).Type
	if t == nil {
		t = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	return output(map[string]any(o), t)
}

func output(value any, t reflect.Type) any {
	t = pointee(t)
	switch v := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, child := range v {
			if child != nil || t.Kind() != reflect.Struct {
				fields[key] = output(child, member(t, key).of)
			}
		}
		return fields
	case []any:
		if t.Kind() != reflect.Slice {
			return v
		}
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = output(item, t.Elem())
		}
		return items
	case string:
		if local, isUTC := strings.CutSuffix(v, "Z"); isUTC && t == timestamp {
			return local + "+00:00"
		}
	}
	return value
}
