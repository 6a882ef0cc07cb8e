package object_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestYAMLReadsBackAsItWas(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"yes", "y", "n", "~", "null", "1e3", "08", "0o7", "1_0", "12:30", "2024-01-15", "=", "<<", "\n", " ", "\t", "#", ": ", "---", "\r", "\ufeff", "\u0085",
	}))
	text := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOfN(piece, 0, 3).Draw(t, "pieces"), "") })
	testkit.Property(t, func(t *rapid.T) {
		spec := map[string]any{"number": rapid.Int64().Draw(t, "number")}
		for key, value := range rapid.MapOf(text, text).Draw(t, "entries") {
			spec[key] = []any{value, map[string]any{key: value}}
		}
		want := object.Object{"spec": spec}
		documents, err := manifest.Parse("export", object.YAML(map[string]any(want)))
		testkit.Must(t, err)
		if !reflect.DeepEqual(documents[0].Object(), want) {
			t.Fatalf("got %#v", documents[0].Object())
		}
	})
}
