package e2e

import "testing"

// placedChart has an object in the release's namespace, one in kube-system, and one that names none.
var placedChart = M{"settings": `
	{{- range $name, $namespace := dict "own" .Release.Namespace "system" "kube-system" "bare" "" }}
	---
	apiVersion: v1
	kind: ConfigMap
	metadata:
	  name: {{ $name }}
	  {{ with $namespace }}namespace: {{ . }}{{ end }}
	data: {release: {{ $.Release.Namespace }}}
	{{- end }}
	`}

func TestChartGetsTheNamespaceOfItsKustomization(t *testing.T) {
	const charts = "helmCharts: [{name: web}]"
	type kustomizations struct {
		files M
		// want has the namespace of the release, by the prefix of its objects' names.
		want M
	}
	each(t, map[string]kustomizations{
		"its own": {M{"top": "{resources: [../base]}", "base": "{namespace: shop, " + charts + "}"}, M{"": "shop"}},
		"but its entry's first": {
			M{"top": "{resources: [../base]}", "base": "{namespace: shop, helmCharts: [{name: web, namespace: entry}]}"},
			M{"": "entry"},
		},
		"an overlay's": {
			M{"top": "{namespace: shop, resources: [../mid]}", "mid": "{resources: [../base]}", "base": charts},
			M{"": "shop"},
		},
		"the nearest": {
			M{"top": "{namespace: far, resources: [../base]}", "base": "{namespace: near, " + charts + "}"}, M{"": "near"},
		},
		"in a component": {
			M{"top": "{namespace: shop, components: [../base]}", "base": "{kind: Component, " + charts + "}"}, M{"": "shop"},
		},
		"that of each overlay, and not a sibling's": {
			M{
				"top":  "{resources: [../a, ../b, ../c]}",
				"a":    "{namespace: one, namePrefix: a-, resources: [../base]}",
				"b":    "{namespace: two, namePrefix: b-, resources: [../base]}",
				"c":    "{namePrefix: c-, resources: [../base]}",
				"base": charts,
			},
			M{"a-": "one", "b-": "two", "c-": "default"},
		},
	}, func(e *env, c kustomizations) {
		e.writeChart("base/charts/web", placedChart)
		for directory, text := range c.files {
			e.write(directory+"/kustomization.yaml", text)
		}
		objects := e.renderedChart("salt://top")
		e.length(objects, 3*len(c.want))
		for prefix, release := range c.want {
			places := M{"own": release, "system": "kube-system", "bare": release}
			if release == "default" {
				places["bare"] = nil // which leaves it to the call's namespace
			}
			for name, namespace := range places {
				o := objects.Map("ConfigMap/" + prefix + name)
				e.equal(L{name, o.At("data.release"), o.At("metadata.namespace")}, L{name, release, namespace})
				e.equal(o.At("metadata.annotations"), nil)
			}
		}
	})
}

func TestChartsObjectWithoutANamespaceIsStillPatchedAndGetsGeneratedNames(t *testing.T) {
	e := setup(t)
	e.writeChart("top/charts/web", M{"settings": webOfMapOne})
	e.write("top/kustomization.yaml", `
		namespace: shop
		helmCharts: [{name: web}]
		configMapGenerator: [{name: one, literals: [a=1]}]
		patches: [{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 7}}"}]
		`)
	web := e.renderedChart("salt://top").Map("Deployment/web")
	e.equal(L{web.At("metadata.namespace"), web.At("spec.replicas")}, L{"shop", 7})
	e.startsWith(web.Text("spec.template.spec.containers.0.envFrom.0.configMapRef.name"), "one-")
}
