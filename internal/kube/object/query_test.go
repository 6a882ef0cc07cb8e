package object_test

import (
	"fmt"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestShapeOfASelectionFollowsFromItsPath(t *testing.T) {
	o := testkit.Object(t, "{one: [{'n': 1}], two: [{'n': 1, k: a}, {'n': 2, k: a}], labels: {a.b/c: d}, none: [], 'off': false}")
	for path, want := range map[string]string{
		"one[0].n":                      "1",
		"$.one[*].n":                    "[1]",
		".one[0:1].n":                   "[1]",
		".two[-1].n":                    "2",
		"..k":                           "[a a]",
		".two[?@.n==2].n":               "2",
		".two[?(@.k=='a')].n":           "[1 2]",
		`.labels.a\.b/c`:                "d",
		".labels['a.b/c']":              "d",
		".none":                         "[]",
		".off":                          "false",
		"{range .two[*]}{.n},{end}":     "1,2,",
		".none[*]":                      "nothing",
		".one[5]":                       "nothing",
		".missing":                      "nothing",
		"{.one[0].n}:{.one[0].missing}": "nothing",
	} {
		q, err := object.ParseQuery(path)
		testkit.Must(t, err)
		got, isFound := q.Select(o)
		if !isFound {
			got = "nothing"
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", path, got, want)
		}
	}
}
