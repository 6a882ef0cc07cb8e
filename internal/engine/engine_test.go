package engine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/util/rand"
	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/redact"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/source/manifest"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

func connect(t *testing.T) *kube.Client {
	c, err := new(kube.Pool).Connect(kube.Settings{Kubeconfig: testkit.Kubeconfig(t)}, &redact.Secrets{})
	testkit.Must(t, err)
	return c
}

func on(c *kube.Client) *Engine { return &Engine{Client: c, Warn: func(string) {}} }

func parse(t rapid.TB, text string) []Object {
	documents, err := manifest.Parse("test", text)
	testkit.Must(t, err)
	return FromDocuments(documents)
}

func options(namespace string, manager owner.Manager) Options {
	return Options{Namespace: namespace, Manager: manager, Force: true}
}

func TestLargeSetIsWrittenAndDeletedConcurrently(t *testing.T) {
	c, opts := connect(t), options("large-"+rand.String(8), owner.Default)
	text := fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", opts.Namespace)
	for i := range 4 * concurrency {
		text += fmt.Sprintf("\n---\n{apiVersion: v1, kind: Secret, metadata: {name: s%d}, stringData: {a: secret-%[1]d}}", i)
	}
	objects := parse(t, text)
	for _, want := range []Action{Create, Unchanged, Delete} {
		var changes Changes
		var err error
		if want == Delete {
			changes, err = on(c).Delete(t.Context(), objects, opts, Deletion{})
		} else {
			changes, err = on(c).Apply(t.Context(), objects, opts)
		}
		testkit.Must(t, err)
		wrong := func(change Change) bool { return change.Action != want || change.Done != (want != Unchanged) }
		if len(changes) != len(objects) || slices.ContainsFunc(changes, wrong) {
			t.Fatalf("want the action %d for each object, got %+v", want, changes)
		}
	}
}

func TestAnotherWritersChangeIsNotReportedAsOurs(t *testing.T) {
	c, name := connect(t), "busy-"+rand.String(8)
	version := func(manager owner.Manager, n int) (Changes, error) {
		text := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s: v%d}}", name, manager, n)
		return on(c).Apply(t.Context(), parse(t, text), options("default", manager))
	}
	const rounds = 6 // fewer than a plan's rereads
	var writers sync.WaitGroup
	managers := []owner.Manager{"left", "right"}
	for _, manager := range managers {
		_, err := version(manager, 0)
		testkit.Must(t, err)
	}
	for _, manager := range managers {
		writers.Go(func() {
			for n := range rounds {
				changes, err := version(manager, n+1)
				if want := fmt.Sprintf("~ data.%s: v%d -> v%d", manager, n, n+1); err != nil || changes[0].Diff != want {
					t.Errorf("got %q, %v; want %s", changes[0].Diff, err, want)
				}
			}
		})
	}
	writers.Wait()
}

// deployments draws from a few values of each shape that the server merges:
// a map, an atomic map, an atomic list, a keyed list and a rewritten value.
func deployments(name string) *rapid.Generator[string] {
	words := rapid.SampledFrom([]string{"a", "b"})
	dicts := rapid.MapOfN(words, words, 0, 2)
	return rapid.Custom(func(t *rapid.T) string {
		env := []any{}
		for _, key := range rapid.SliceOfNDistinct(words, 0, 2, rapid.ID).Draw(t, "env") {
			env = append(env, map[string]any{"name": key, "value": "x"})
		}
		inJSON := func(value any) []byte {
			text, err := json.Marshal(value)
			testkit.Must(t, err)
			return text
		}
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, labels: %s}, spec: {
			replicas: 0, paused: true, selector: {matchLabels: {app: x}}, template: {metadata: {labels: {app: x}}, spec: {
			nodeSelector: %s, containers: [{name: x, image: x, args: %s, env: %s, resources: {limits: {cpu: %s}}}]}}}}`,
			name, inJSON(dicts.Draw(t, "labels")), inJSON(dicts.Draw(t, "nodeSelector")),
			inJSON(rapid.SliceOfN(words, 0, 2).Draw(t, "args")), inJSON(env),
			inJSON(rapid.SampledFrom([]string{"0.5", "500m", "1"}).Draw(t, "cpu")))
	})
}

// The server's own forced apply tells whether anything was left to do.
func TestPreviewAndReportAgreeWithTheServerAfterAnyEdits(t *testing.T) {
	c := connect(t)
	resource, err := c.Resource(t.Context(), "apps/v1", "Deployment")
	testkit.Must(t, err)
	ctx, opts := t.Context(), options("default", owner.Default)
	content := func(o object.Object) any { return []any{o["spec"], o.Map("metadata", "labels")} }
	testkit.Property(t, func(t *rapid.T) {
		manifests := deployments("edited-" + rand.String(8))
		objects := parse(t, manifests.Draw(t, "first"))
		changes, err := on(c).Apply(ctx, objects, opts)
		testkit.Must(t, err)
		before := changes[0].Result
		if edited := parse(t, manifests.Draw(t, "edited")); rapid.Bool().Draw(t, "by another") {
			changes, err = on(c).Apply(ctx, edited, options("default", "another"))
			testkit.Must(t, err)
			before = changes[0].Result
		} else {
			objects = edited
		}

		preview, err := on(c.DryRun()).Apply(ctx, objects, opts)
		testkit.Must(t, err)
		changes, err = on(c).Apply(ctx, objects, opts)
		testkit.Must(t, err)
		after, err := c.Apply(ctx, resource, changes[0].Desired, kube.ApplyOptions{Manager: string(owner.Default), Force: true})
		testkit.Must(t, err)
		if !reflect.DeepEqual(content(changes[0].Result), content(after)) {
			t.Fatalf("work was left undone: %v is not %v", content(changes[0].Result), content(after))
		}
		if (changes[0].Action == Unchanged) != reflect.DeepEqual(content(before), content(after)) || preview[0].Diff != changes[0].Diff {
			t.Fatalf("predicted %q and reported %q, from %v to %v", preview[0].Diff, changes[0].Diff, content(before), content(after))
		}
	})
}
