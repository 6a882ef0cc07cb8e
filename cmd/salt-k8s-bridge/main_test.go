package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/base/python"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func TestCommittedReferenceIsCurrent(t *testing.T) {
	const folder = "../../docs/reference"
	pages, err := reference(catalogue().All())
	testkit.Must(t, err)
	for name, want := range pages {
		if got, _ := os.ReadFile(filepath.Join(folder, name)); !slices.Equal(got, want) {
			t.Errorf("%s is out of date; run `make generate`", name)
		}
	}
	ofModules, _ := filepath.Glob(folder + "/*.*.md")
	for _, path := range ofModules {
		if pages[filepath.Base(path)] == nil {
			t.Errorf("%s is no longer generated; run `make generate`", path)
		}
	}
}

func TestEveryDeclarationIsComplete(t *testing.T) {
	manual, err := os.ReadFile("../../docs/reference/settings.md")
	testkit.Must(t, err)
	seen := map[string]bool{}
	for _, f := range catalogue().All() {
		if seen[f.Key()] {
			t.Errorf("%s is declared twice", f.Key())
		}
		seen[f.Key()] = true
		if f.Loader == salt.Hooks {
			continue
		}
		if f.Doc == "" || !strings.Contains(f.Example, f.Name) {
			t.Errorf("%s lacks its help, or an example of itself", f.Key())
		}
		for _, p := range salt.List(f.Params, f.AllKeywords()) {
			isExplained := p.Help != "" && !p.Unlisted || strings.Contains(string(manual), "`"+p.Name+"`") && p.Unlisted
			if seen[f.Key()+" "+p.Name] || !isExplained {
				t.Errorf("%s: %s is declared twice, or has no help", f.Key(), p.Name)
			}
			seen[f.Key()+" "+p.Name] = true
			if _, err := p.Type(p.Default); p.Default != nil && err != nil {
				t.Errorf("%s: the default of %s %v", f.Key(), p.Name, err)
			}
		}
	}
}

func TestNoParameterThatChoosesOrNarrowsTakesAMissingValue(t *testing.T) {
	// These have None as the default of saltext-kubernetes's signature, or list more without it and write nothing.
	mayBeNull := func(f salt.Function, p salt.Param[any]) bool {
		return p.Default == nil && p.In(f.Params) || f.Strict
	}
	for _, f := range catalogue().All() {
		for _, p := range salt.List(f.Params, f.Keywords) {
			// kube_bench_cache binds its arguments later, together with its settings.
			if f.Module() == "kube_bench_cache" || !slices.Contains([]string{"namespace", "label_selector", "field_selector", "cluster"}, p.Name) {
				continue
			}
			for _, missing := range []any{python.NoneText, nil} {
				if _, err := salt.Bind(salt.List(p), python.Map{{Key: p.Name, Value: missing}}); err == nil && (missing != nil || !mayBeNull(f, p)) {
					t.Errorf("%s takes %s: %v", f.Key(), p.Name, missing)
				}
			}
		}
	}
}
