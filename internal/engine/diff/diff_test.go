package diff

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestDiffNamesEachFieldThatDiffers(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"added, removed and changed", `{s: {a: 1, b: 1}}`, `{s: {b: 2, c: x}}`, "- s.a: 1\n~ s.b: 1 -> 2\n+ s.c: x"},
		{"text that looks like a number", `{a: 1}`, `{a: "1"}`, `~ a: 1 -> "1"`},
		{"key with dots", `{}`, `{data: {app.conf: x}}`, `+ data["app.conf"]: x`},
		{
			"named items", `{l: [{name: a, v: 1}, {name: b}]}`, `{l: [{name: c}, {name: a, v: 2}]}`,
			"- l[name=\"b\"]: {\"name\":\"b\"}\n+ l[name=\"c\"]: {\"name\":\"c\"}\n~ l[name=\"a\"].v: 1 -> 2",
		},
		{"order", `{l: [{name: a}, {name: b}]}`, `{l: [{name: b}, {name: a}]}`, `~ l (order): ["a","b"] -> ["b","a"]`},
		{
			"long text", `{t: "1\n2\n3\n4\n5\n6\n7\n"}`, `{t: "1\n2\n3\n4\n5\n6\nseven\n"}`,
			"~ t:\n    @@ -5,3 +5,3 @@\n     5\n     6\n    -7\n    +seven",
		},
		{
			"Secret", `{apiVersion: v1, kind: Secret, data: {a: eA==, b: eA==}}`, `{apiVersion: v1, kind: Secret, data: {a: eQ==, c: eA==}}`,
			"~ data.a: changed (value hidden)\n- data.b: <hidden>\n+ data.c: <hidden>",
		},
	} {
		if got := Objects(testkit.Object(t, c.before), testkit.Object(t, c.after), &redact.Secrets{}); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, c.want)
		}
	}
}

func TestChangeFarIntoALongLineIsShown(t *testing.T) {
	padding := strings.Repeat("x", 5000)
	got := Objects(object.Object{"t": padding + "OLD" + padding}, object.Object{"t": padding + "NEW" + padding}, &redact.Secrets{})
	if !strings.Contains(got, "OLD") || !strings.Contains(got, "NEW") || len(got) > 3*lineWidth {
		t.Errorf("got %s", got)
	}
}

func TestSecretOfSeveralLinesIsHiddenInsideOtherText(t *testing.T) {
	const key = "BEGIN\nprivate\nEND"
	var secrets redact.Secrets
	secrets.Add(key)
	got := Objects(object.Object{"t": "a\n" + key}, object.Object{"t": "b\n" + key}, &secrets)
	if strings.Contains(got, "private") || !strings.Contains(got, "+b") {
		t.Errorf("got %s", got)
	}
}

// trees draws from so few values that two of them often nearly agree.
func trees(depth int) *rapid.Generator[any] {
	leaves := rapid.SampledFrom([]any{nil, "", "a", "b", int64(0), false})
	if depth == 0 {
		return leaves
	}
	keys := rapid.SampledFrom([]string{"name", "data"})
	return rapid.OneOf(leaves, rapid.SliceOfN(trees(depth-1), 0, 2).AsAny(), rapid.MapOfN(keys, trees(depth-1), 0, 2).AsAny())
}

func TestDiffIsEmptyExactlyWhenObjectsAreEqual(t *testing.T) {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		testkit.Property(t, func(t *rapid.T) {
			pool := rapid.SliceOfN(trees(3), 12, 12).Draw(t, "trees")
			for i := range len(pool) * len(pool) {
				before := object.Object{"apiVersion": "v1", "kind": kind, "data": pool[i/len(pool)]}
				after := object.Object{"apiVersion": "v1", "kind": kind, "data": pool[i%len(pool)]}
				if got := Objects(before, after, &redact.Secrets{}); (got == "") != reflect.DeepEqual(before, after) {
					t.Fatalf("%#v and %#v gave %q", before, after, got)
				}
			}
		})
	}
}
