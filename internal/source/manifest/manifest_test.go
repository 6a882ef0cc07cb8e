package manifest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\n"

func load(content string) ([]Document, error) {
	text, err := Text("app.yaml", []byte(content))
	if err != nil {
		return nil, err
	}
	return Parse("app.yaml", text)
}

func objectsOf(t rapid.TB, content string) (objects []object.Object) {
	t.Helper()
	documents, err := load(content)
	testkit.Must(t, err)
	for _, document := range documents {
		objects = append(objects, document.Object())
	}
	return objects
}

func TestHowAFileIsSavedMakesNoDifference(t *testing.T) {
	const one = configMap + "data:\n  script: |\n    é\n    2\n"
	const asJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "data": {"script": "\u00e9\n2\n"}}`
	const clean = one + "---\n" + one
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	testkit.Must(t, err)
	for name, content := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"byte order mark": "\uFEFF" + one + "\uFEFF---\n" + one,
		"UTF-16":          utf16,
		"empty documents": "---\n# nothing\n---\n" + clean + "---\n",
		"JSON stream":     asJSON + asJSON,
		"JSON array":      "[" + asJSON + ",\n\t" + asJSON + "]",
		"List":            `{kind: List, items: [` + asJSON + "," + asJSON + "]}",
		"typed list":      `{apiVersion: v1, kind: ConfigMapList, items: [&a {data: {script: "é\n2\n"}}, *a]}`,
	} {
		if got, want := objectsOf(t, content), objectsOf(t, clean); len(got) != 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestScalarIsTextOnlyWhereTheFieldCanHoldNothingElse(t *testing.T) {
	for written, elsewhere := range map[string]any{
		"1.10": 1.1, "yes": true, "0644": int64(420), "1e3": int64(1000), "=": "=", "12:30": "12:30",
		"2024-01-15": "2024-01-15", "9007199254740993": int64(1<<53 + 1),
	} {
		o := objectsOf(t, fmt.Sprintf("%sdata:\n  a: %s\nspec: %[2]s", configMap, written))[0]
		if o.Get("data", "a") != written || o["spec"] != elsewhere {
			t.Errorf("%s gave %#v", written, o)
		}
	}
}

func TestOwnKeyBeatsAMergedOneWhereverItStands(t *testing.T) {
	got := objectsOf(t, "a: &a {x: 1, z: 1}\nb: &b {z: 2}\nc: {x: 3, <<: [*a, *b]}")[0].Map("c")
	if want := (map[string]any{"x": int64(3), "z": int64(1)}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestCustomKindThatEndsInListIsOneObject(t *testing.T) {
	if got := objectsOf(t, "{kind: AllowList, metadata: {name: a}, items: [{}, {}]}"); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestEachObjectKnowsItsLine(t *testing.T) {
	for _, content := range []string{"\nkind: A\n---\nkind: B", "\n{\"kind\": \"A\"}\n\n{\n\"kind\": \"B\"}"} {
		documents, err := load(content)
		testkit.Must(t, err)
		if got := documents[0].Origin + "; " + documents[1].Origin; got != "app.yaml, line 2; app.yaml, line 4" {
			t.Errorf("%q gave %s", content, got)
		}
	}
}

func TestFaultIsPlacedAndExplainedButNeverQuoted(t *testing.T) {
	for data, want := range map[string]string{
		"  a: *hunter2":                     "line 4: an alias has no anchor",
		"  a: &hunter2":                     "line 4: data.a is an anchor with no value",
		"  a: !hunter2":                     "line 4: data.a has a YAML tag",
		"  a: [hunter2]":                    "line 4: data.a must be text",
		"  a: {{ hunter2 }}":                "template=jinja",
		"  a: {{ pillar['hunter2'] }}":      "template=jinja",
		"{% if hunter2 %}":                  "template=jinja",
		"\ta: hunter2":                      "line 4: found character that cannot start any token; YAML is indented with spaces",
		"```\nhunter2":                      "remove the Markdown fence",
		"  a: b\n  c:\u00a0hunter2\n  d: e": "no-break space",
		"  a: hunter2\xe9":                  "line 4: not UTF-8",
		"  - hunter2":                       "line 4: data must be a map",
		"  <<: hunter2":                     "line 4: data has a merge key",
		"---\nhunter2":                      "line 5: found plain text where an object should be",
		"spec: .inf":                        "line 4: spec is not a number",
		"spec: 184467440737095516160":       "line 4: spec is a number too large",
	} {
		_, err := load(configMap + "data:\n" + data)
		testkit.WantError(t, err, "app.yaml", want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the error quotes its input: %v", err)
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	laughs := "a0: &a0 [" + strings.Repeat("x", 1000) + "]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for content, want := range map[string]string{
		laughs:           "aliases expand to more than 64 MiB",
		"a: &a [*a]":     "nested more than 200 levels",
		"a: &a {<<: *a}": "nested more than 200 levels",
		strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300): "nested more than 200 levels",
	} {
		_, err := load(content)
		testkit.WantError(t, err, want)
	}
}

func TestValueThatSaltHasAlteredIsRefusedAsText(t *testing.T) {
	for _, value := range []any{true, 1.1} {
		labels := python.Map{{Key: "labels", Value: python.Map{{Key: "a", Value: value}}}}
		_, err := FromMap("manifest", python.Map{{Key: "metadata", Value: labels}})
		testkit.WantError(t, err, "manifest: metadata.labels.a must be text", "quotes")
	}
}

func TestAnyTextSurvivesAsYAMLAndAsJSON(t *testing.T) {
	texts := rapid.OneOf(rapid.StringMatching(`[ -~é\x{1F600}\n]{0,12}`), rapid.SampledFrom([]string{"yes", "1e3", "null", "~", "<<", "---"}))
	testkit.Property(t, func(t *rapid.T) {
		data := rapid.MapOf(rapid.StringMatching(`[-.\w]{1,4}`), rapid.Map(texts, strings.TrimSpace).AsAny()).Draw(t, "data")
		want := object.Object{"apiVersion": "v1", "kind": "ConfigMap", "data": data}
		for _, marshal := range []func(any) ([]byte, error){json.Marshal, yaml.Marshal} {
			content, err := marshal(want)
			testkit.Must(t, err)
			if got := objectsOf(t, string(content))[0]; !reflect.DeepEqual(got, want) {
				t.Fatalf("%s gave %#v", content, got)
			}
		}
	})
}
