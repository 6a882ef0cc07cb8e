package kapp

import (
	"reflect"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func configOf(t *testing.T, keys string) (c Config, err error) {
	err = c.Read(testkit.Object(t, "{apiVersion: kapp.k14s.io/v1alpha1, kind: Config, "+keys+"}"), func(message string) { t.Error(message) })
	return c, err
}

func TestMatchers(t *testing.T) {
	web := testkit.Object(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, annotations: {a: ''}}}")
	for matcher, want := range map[string]bool{
		"apiGroupKindMatcher: {apiGroup: apps, kind: Deployment}":                  true,
		"apiVersionKindMatcher: {apiVersion: apps/v2, kind: Deployment}":           false,
		"kindNamespaceNameMatcher: {kind: Deployment, namespace: shop, name: web}": true,
		"hasAnnotationMatcher: {keys: [a]}":                                        true,
		"hasAnnotationMatcher: {keys: [a, b]}":                                     false,
		"hasNamespaceMatcher: {}":                                                  true,
		"hasNamespaceMatcher: {names: [other]}":                                    false,
		"emptyFieldMatcher: {path: [spec]}":                                        true,
		"notMatcher: {matcher: {customResourceMatcher: {}}}":                       true,
		"anyMatcher: {matchers: [{customResourceMatcher: {}}, {allMatcher: {}}]}":  true,
		"andMatcher: {matchers: [{customResourceMatcher: {}}, {allMatcher: {}}]}":  false,
	} {
		c, err := configOf(t, "diffMaskRules: [{path: [spec], resourceMatchers: [{"+matcher+"}]}]")
		testkit.Must(t, err)
		if (c.DiffMaskRules.Fields(web) != nil) != want {
			t.Errorf("%s: want %v", matcher, want)
		}
	}
}

func TestMaskRuleThatCannotBeFollowedIsRefused(t *testing.T) {
	_, err := configOf(t, "diffMaskRules: [{path: [spec], resourceMatchers: [{notMatcher: {matcher: {newMatcher: {}}}}]}]")
	testkit.WantError(t, err, "mask rule")
}

func TestRebaseCopiesByPreference(t *testing.T) {
	const live = "{a: {b: old}, list: [{x: old}, {x: old}]}"
	for _, c := range []struct{ rule, desired, want string }{
		{"path: [a, b], sources: [existing, new]", "{a: {b: new}}", "{a: {b: old}}"},
		{"path: [a, b], sources: [new, existing]", "{a: {b: new}}", "{a: {b: new}}"},
		{"paths: [[a, b], [c, d]], sources: [new, existing]", "{}", "{a: {b: old}}"},
		{"path: [list, {allIndexes: true}, x], sources: [existing]", "{list: [{}, {x: new}, {x: new}]}", "{list: [{x: old}, {x: old}, {x: new}]}"},
		{"path: [list, {index: 1}, x], sources: [existing]", "{list: [{}, {}]}", "{list: [{}, {x: old}]}"},
	} {
		config, err := configOf(t, "rebaseRules: [{type: copy, resourceMatchers: [{allMatcher: {}}], "+c.rule+"}]")
		testkit.Must(t, err)
		got := testkit.Object(t, c.desired)
		config.Rebase(got, testkit.Object(t, live))
		if !reflect.DeepEqual(got, testkit.Object(t, c.want)) {
			t.Errorf("%s: got %v, want %s", c.rule, got, c.want)
		}
	}
}
