package kustomize

import (
	"testing"

	"sigs.k8s.io/kustomize/api/types"
)

func TestBaseInGitInheritsFromTheKustomizationThatNamesIt(t *testing.T) {
	var l lineage
	l.enter("/top", &types.Kustomization{Namespace: "top", Resources: []string{"a", "https://example.com/r//base?ref=1"}})
	l.enter("/top/a", &types.Kustomization{Namespace: "a", Resources: []string{"https://example.com/one.yaml"}})

	if got := l.enter("/tmp/clone/base", &types.Kustomization{}); got != (scope{"top", "top"}) {
		t.Errorf("got %+v", got)
	}
}
