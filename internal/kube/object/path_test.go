package object_test

import (
	"reflect"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestPathIsReadAsPeopleAndTheServerWriteIt(t *testing.T) {
	for text, want := range map[string]object.Path{
		`spec.replicas`:                     {"spec", "replicas"},
		`.spec.replicas`:                    {"spec", "replicas"},
		`/metadata/labels/a~1b~0c`:          {"metadata", "labels", "a/b~c"},
		`data["app.conf"]`:                  {"data", "app.conf"},
		`data['a]b']`:                       {"data", "a]b"},
		`spec.containers[name="web"].image`: {"spec", "containers", `name="web"`, "image"},
		`spec.ports[0]`:                     {"spec", "ports", "0"},
	} {
		if got, err := object.ParsePath(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "spec..replicas", "spec[", "spec."} {
		_, err := object.ParsePath(text)
		testkit.WantError(t, err, "neither a JSON pointer nor a dotted path")
	}
}

func TestOverlayTakesTheSelectedFieldsFromTheOther(t *testing.T) {
	for _, c := range []struct {
		name, mine, other, want string
		paths                   []string
	}{
		{"replaced", `{a: 1, b: 1}`, `{a: 2, b: 2}`, `{a: 2, b: 1}`, []string{"a"}},
		{"removed", `{a: 1, b: 1}`, `{}`, `{b: 1}`, []string{"a"}},
		{"added", `{s: {}}`, `{s: {a: 2}}`, `{s: {a: 2}}`, []string{"s.a"}},
		{"key with dots", `{d: {app.conf: x, app: z}}`, `{}`, `{d: {app: z}}`, []string{"d.app.conf"}},
		{"items do not shift", `{l: [a, b, c]}`, `{}`, `{l: [c]}`, []string{"l[0]", "l[1]"}},
		{
			"items pair up by name", `{l: [{name: a, v: 1}, {name: b, v: 1}]}`, `{l: [{name: b, v: 2}]}`,
			`{l: [{name: a}, {name: b, v: 2}]}`, []string{"l[*].v"},
		},
		{
			"selector with a defaulted key", `{l: [{port: 80, v: 1}, {port: 81, v: 1}]}`, `{}`,
			`{l: [{port: 80}, {port: 81, v: 1}]}`, []string{`l[port=80,protocol="TCP"].v`},
		},
	} {
		var paths []object.Path
		for _, text := range c.paths {
			path, err := object.ParsePath(text)
			testkit.Must(t, err)
			paths = append(paths, path)
		}
		got := testkit.Object(t, c.mine)
		got.Overlay(testkit.Object(t, c.other), paths)
		if !reflect.DeepEqual(got, testkit.Object(t, c.want)) {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}
