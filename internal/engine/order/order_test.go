package order

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/registry/annotation"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

// made returns an object of a kind in the namespace "n". annotations are keys and values in turn.
func made(kind, name string, annotations ...string) object.Object {
	o := object.Ref{APIVersion: registry.ForKind(kind).APIVersion(), Kind: kind, Namespace: "n", Name: name}.Object()
	for pair := range slices.Chunk(annotations, 2) {
		o.Set(pair[1], "metadata", "annotations", pair[0])
	}
	return o
}

const group, rule = "kapp.k14s.io/change-group", "kapp.k14s.io/change-rule"

func never(int) bool { return false }

func wavesOf(places []Place) (waves []int) {
	for _, place := range places {
		waves = append(waves, place.Wave)
	}
	return waves
}

func TestWavesOfWriting(t *testing.T) {
	afterJob := []string{string(annotation.DependsOn), " batch/namespaces/n/Job/j, "}
	for name, c := range map[string]struct {
		objects []object.Object
		want    []int
		warning string
	}{
		"a workload waits for configuration that waits": {
			objects: []object.Object{made("Deployment", "d"), made("ConfigMap", "c", afterJob...), made("Job", "j")}, want: []int{1, 1, 0}},
		"a waiting CRD does not hold configuration back": {
			objects: []object.Object{made("CustomResourceDefinition", "x", afterJob...), made("ConfigMap", "c"), made("Job", "j")}, want: []int{1, 0, 0}},
		"before, with suffixes and placeholders": {
			objects: []object.Object{made("Job", "a", group+".x", "{kind}-a"), made("Job", "b", rule+".y", "upsert before upserting Job-a")}, want: []int{1, 0}},
		"a built-in group": {
			objects: []object.Object{made("Role", "r"), made("ConfigMap", "c", rule, "upsert after upserting change-groups.kapp.k14s.io/rbac")}, want: []int{0, 1}},
		"an object does not wait for itself": {
			objects: []object.Object{made("Job", "a", group, "g", rule, "upsert after upserting g")}, want: []int{0}},
		"a version goes by the name in its manifest": {
			objects: []object.Object{made("Job", "j-ver-2", "kapp.k14s.io/versioned", ""), made("Pod", "p", afterJob...)}, want: []int{0, 1}},
		"an object outside the set": {objects: []object.Object{made("Pod", "p", afterJob...)}, want: []int{0}, warning: "not in these manifests"},
		"an empty group":            {objects: []object.Object{made("Pod", "p", rule, "upsert after upserting g")}, want: []int{0}, warning: "no object is in"},
		"a deletion first":          {objects: []object.Object{made("Pod", "p", rule, "upsert after deleting g")}, want: []int{0}, warning: "is not followed"},
	} {
		t.Run(name, func(t *testing.T) {
			var warning string
			places, err := Writing(c.objects, never, func(_ int, message string) { warning += message })
			testkit.Must(t, err)
			if got := wavesOf(places); !slices.Equal(got, c.want) || !strings.Contains(warning, c.warning) || (warning == "") != (c.warning == "") {
				t.Errorf("got %v and %q, want %v and %q", got, warning, c.want, c.warning)
			}
		})
	}
}

func TestMalformedRulesAreRefused(t *testing.T) {
	for _, annotation := range [][]string{{rule, "upsert after g"}, {string(annotation.DependsOn), "Job/j"}, {string(annotation.DependsOn), "batch/namespaces//Job/j"}} {
		_, err := Writing([]object.Object{made("Pod", "p", annotation...)}, never, nil)
		testkit.WantError(t, err, "Pod n/p: ", annotation[1])
	}
}

func TestDependenciesComeFirstAndGoLast(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom([]string{"Role", "Secret", "Job", "APIService"}), 1, 12).Draw(t, "kinds")
		var objects []object.Object
		var edges [][2]int
		for i, kind := range kinds {
			var names []string
			for j := range i {
				if rapid.IntRange(0, 3).Draw(t, "edge") == 0 {
					edges, names = append(edges, [2]int{i, j}), append(names, fmt.Sprintf("%s/namespaces/n/%s/%d", registry.ForKind(kinds[j]).Group, kinds[j], j))
				}
			}
			objects = append(objects, made(kind, fmt.Sprint(i), string(annotation.DependsOn), strings.Join(names, ",")))
		}
		writing, err := Writing(objects, never, nil)
		testkit.Must(t, err)
		deleting, err := Deleting(objects, func(i int) bool { return kinds[i] == "Secret" })
		testkit.Must(t, err)
		for _, edge := range edges {
			if later, earlier := edge[0], edge[1]; writing[later].Wave <= writing[earlier].Wave || deleting[later].Wave >= deleting[earlier].Wave {
				t.Fatalf("%d depends on %d, but the waves are %v and %v", later, earlier, wavesOf(writing), wavesOf(deleting))
			}
		}
	})
}
