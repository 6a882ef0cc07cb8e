package engine

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/rand"
	"pgregory.net/rapid"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/engine/owner"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/kube/object"
	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/testkit"
)

const gadgets = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com}, spec: {
	group: example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true,
	schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
		set: {type: array, x-kubernetes-list-type: set, items: {type: string}},
		atomic: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}},
		free: {x-kubernetes-preserve-unknown-fields: true, nullable: true},
		size: {type: integer, default: 1}}}}}}}]}}`

// shapes has, for each kind, a pattern and the values that each of its gaps may take.
var shapes = map[string]struct {
	pattern string
	gaps    [][]string
}{
	"ConfigMap": {`apiVersion: v1, metadata: {name: NAME, finalizers: %s}, data: %s`, [][]string{
		{"[]", "[a.io/a]", "[a.io/a, a.io/b]", "[a.io/b, a.io/a]"}, {"null", "{}", "{a: x}", "{a: ''}", "{a: x, b: x}"}}},
	"Service": {`apiVersion: v1, metadata: {name: NAME}, spec: {clusterIP: None, selector: %s, ports: %s}`, [][]string{
		{"{}", "{a: x}", "{a: x, b: x}"},
		{"[]", "[{name: a, port: 1}]", "[{name: a, port: 1, targetPort: 2}]", "[{name: a, port: 1, protocol: UDP}]",
			"[{name: a, port: 1}, {name: b, port: 1, protocol: UDP}]", "[{name: b, port: 1, protocol: UDP}, {name: a, port: 1}]"}}},
	// Of the kinds with a Pod template, only this one is left alone by its controller.
	"CronJob": {`apiVersion: batch/v1, metadata: {name: NAME}, spec: {%s suspend: true, schedule: '@daily', jobTemplate: {spec: {template: {
		spec: {%s restartPolicy: Never, containers: [{name: a, image: a, resources: {requests: {cpu: %s}}, env: [{name: A, %s}]}]}}}}}`, [][]string{
		{"", "failedJobsHistoryLimit: 0,", "failedJobsHistoryLimit: null,", "concurrencyPolicy: '',", "concurrencyPolicy: Forbid,"},
		{"", "hostNetwork: false,", "enableServiceLinks: false,", "dnsPolicy: '',", "volumes: [],", "tolerations: [{operator: Exists, value: ''}],"},
		{"0.5", "500m", "'0.5'", "0.5001", "1", "1000m", "1Ki", "1024"},
		{"", "value: ''", "value: x", "valueFrom: {fieldRef: {fieldPath: metadata.name}}", "valueFrom: {resourceFieldRef: {resource: requests.cpu}}"}}},
	"Gadget": {`apiVersion: example.com/v1, metadata: {name: NAME}, spec: {set: %s, atomic: %s, free: %s, %s}`, [][]string{
		{"[]", "[a]", "[a, b]", "[b, a]"}, {"{}", "{a: x}", "{a: x, b: x}"},
		{"null", "1", "1.5", "{}", "{a: null}", "{a: {}}", "{a: {b: 1}}", "{a: [1]}", "[{a: 1}]"}, {"", "size: 1", "size: 2"}}},
}

func TestShortcutNeverCallsUnchangedWhatADryRunWouldChange(t *testing.T) {
	c, ctx, opts := connect(t), t.Context(), options("default", owner.Default)
	_, err := on(c).Apply(ctx, parse(t, gadgets), opts)
	testkit.Must(t, err)
	taken := 0
	for kind, shape := range shapes {
		t.Run(kind, func(t *testing.T) {
			testkit.Property(t, func(t *rapid.T) {
				draw := drawer(t, "shortcut-"+rand.String(8), kind, shape.pattern, shape.gaps)
				first := draw()
				desires := []object.Object{first, draw(), draw(), draw(), draw()}
				changes, err := on(c).Apply(ctx, []Object{{Desired: first.Copy()}}, opts)
				testkit.Must(t, err)
				r, live := changes[0].Resource, changes[0].Result
				for _, edit := range rapid.SliceOfN(rapid.SampledFrom([]string{"apply", "merge", "replace"}), 0, 2).Draw(t, "edits") {
					if edited, err := editAsAnother(t, c, r, edit, draw(), live); err == nil { // the two may make an invalid whole
						live = edited
					}
				}
				for _, desired := range desires {
					record, err := owner.Default.Read(live)
					testkit.Must(t, err)
					if !record.IsUpToDate(desired) {
						continue
					}
					taken++
					result, err := c.DryRun().Apply(ctx, r, desired, kube.ApplyOptions{Manager: string(owner.Default), Force: true})
					if err != nil || !reflect.DeepEqual(ContentOf(r, result), ContentOf(r, live)) {
						t.Fatalf("%v would turn %v into %v, %v", desired, live, result, err)
					}
				}
			})
		})
	}
	if taken < 30 {
		t.Errorf("the shortcut was taken only %d times", taken)
	}
}

// drawer draws an object, and after that others which differ from it in up to two gaps.
func drawer(t *rapid.T, name, kind, pattern string, gaps [][]string) func() object.Object {
	var first []any
	return func() object.Object {
		values := slices.Clone(first)
		if first == nil {
			for _, gap := range gaps {
				first = append(first, rapid.SampledFrom(gap).Draw(t, "value"))
			}
			values = first
		} else {
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(gaps)-1), 1, 2).Draw(t, "gaps") {
				values[i] = rapid.SampledFrom(gaps[i]).Draw(t, "value")
			}
		}
		o := parse(t, fmt.Sprintf("{kind: "+kind+", "+pattern+"}", values...))[0].Desired
		o.Set(name, "metadata", "name")
		o.Set("default", "metadata", "namespace")
		return o
	}
}

func editAsAnother(t *rapid.T, c *kube.Client, r kube.Resource, how string, o, live object.Object) (object.Object, error) {
	switch how {
	case "apply":
		return c.Apply(t.Context(), r, o, kube.ApplyOptions{Manager: "another", Force: true})
	case "merge":
		return c.Merge(t.Context(), r, o.Ref(), o, "another")
	default:
		o.Set(live.Version(), "metadata", "resourceVersion")
		return c.Replace(t.Context(), r, o, "another")
	}
}
