package object

import (
	"reflect"
	"testing"
)

func sample() Object {
	return Object{"spec": map[string]any{
		"a.b": "dotted", "": nil, "ports": []any{map[string]any{"name": "web", "port": int64(80)}, "plain", []any{}},
	}}
}

func FuzzPathVisitsOnlyKeysThatExist(f *testing.F) {
	for _, seed := range []string{`spec.ports[name="web"].port`, "/spec/ports/0/port", "spec.a.b", "spec['a.b']", "*.*[*].*", "/", "["} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		path.Visit(sample(), func(parent map[string]any, key string) {
			if _, exists := parent[key]; !exists {
				t.Fatalf("%q led to the key %q", path, key)
			}
		})
	})
}

func FuzzQueryLeavesItsObjectAlone(f *testing.F) {
	for _, seed := range []string{`{.spec.ports[?(@.name=="web")].port}`, ".spec.ports[-1:]", `spec.a\.b`, "{..port}", "{range .spec}{end}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		query, err := ParseQuery(text)
		if err != nil {
			return
		}
		o := sample()
		query.Select(o)
		_ = query.Check(o)
		if !reflect.DeepEqual(o, sample()) {
			t.Fatalf("%q has made it %v", text, o)
		}
	})
}
