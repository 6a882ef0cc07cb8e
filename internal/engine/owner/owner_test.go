package owner

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestLongNameIsShortenedTheSameWayForEver(t *testing.T) {
	long := "salt/" + strings.Repeat("a", 200)
	if got, want := string(Named(long)), long[:111]+"-7f2d12501f1a7668"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if Named(long[:maxName]) != Manager(long[:maxName]) {
		t.Error("a name that fits was changed")
	}
	if got := string(Named(strings.Repeat("é", 200))); !utf8.ValidString(got) || len(got) > maxName {
		t.Errorf("got %q", got)
	}
}

// live has others' fields in a map and a list that Salt has a share of.
const live = `
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web, injected: "yes"}
  managedFields:
  - manager: salt
    operation: Apply
    apiVersion: v1
    fieldsV1:
      f:metadata: {"f:labels": {"f:app": {}}}
      f:spec:
        f:nodeSelector: {}
        f:containers:
          k:{"name":"a"}: {.: {}, "f:name": {}, "f:args": {}}
          k:{"name":"b"}: {.: {}, "f:name": {}}
spec:
  nodeSelector: {disk: ssd, zone: west}
  containers: [{name: a, args: [x, z], tty: true}, {name: sidecar}, {name: b}]`

func TestObjectHoldsOnlyExactlyWhatTheManagerOwns(t *testing.T) {
	const desired = `{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}},
		spec: {nodeSelector: {disk: ssd, zone: west}, containers: [{name: a, args: [x, z]}, {name: b}]}}`
	owners, err := Default.Read(testkit.Object(t, live))
	testkit.Must(t, err)
	if !owners.IsUpToDate(testkit.Object(t, desired)) {
		t.Fatalf("it does not hold its own view, %v", owners.View())
	}
	for name, edit := range map[string][2]string{
		"changed value":            {"app: web", "app: shop"},
		"dropped key":              {", labels: {app: web}", ""},
		"equal key of another's":   {"app: web", `app: web, injected: "yes"`},
		"subset of an atomic map":  {", zone: west", ""},
		"subset of an atomic list": {"[x, z]", "[x]"},
		"dropped item":             {", {name: b}", ""},
		"reordered items":          {"{name: a, args: [x, z]}, {name: b}", "{name: b}, {name: a, args: [x, z]}"},
		"another version":          {"apiVersion: v1", "apiVersion: v2"},
	} {
		if owners.IsUpToDate(testkit.Object(t, strings.Replace(desired, edit[0], edit[1], 1))) {
			t.Errorf("a manifest with a %s counts as unchanged", name)
		}
	}
}
