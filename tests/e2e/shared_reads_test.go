package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const maxSharedAge = 2 * time.Second

func hasChanged(_ string, r result) bool { return r.Result == true && len(r.Changes) > 0 }

// converges runs steps, and then again in both modes. That may take some requests for each time that lists expire.
func (e *env) converges(steps []step, most int) {
	e.Helper()
	e.expectAll(steps, hasChanged)
	for _, test := range []bool{true, false} {
		started := time.Now()
		requests := e.requests(func() { e.with(kw{"test": test}).expectAll(steps, isUnchanged) })
		e.that(len(requests) <= most*(1+int(time.Since(started)/maxSharedAge)), byVerb(requests), resources(requests))
	}
}

func typedSteps(objects []M) (steps []step) {
	for _, o := range objects {
		kind, name, content := strings.ToLower(o.Text("kind")), o.Text("metadata.name"), "spec"
		if kind == "configmap" {
			content = "data"
		}
		steps = append(steps, step{kind + " " + name, kind + "_present", kw{"name": name, content: o[content]}})
	}
	return steps
}

// fiveObjects are those of a small service.
func fiveObjects(name string) L {
	return L{
		configMap(name, "a", "1"), configMap(name+"-more", "b", "2"), secret(name, "word", "open sesame"),
		object("v1", "Service", name, y("spec: {selector: {app: %s}, ports: [{port: 80}]}", name)), deployment(name, 0),
	}
}

func (e *env) writeSmallChart() string {
	e.write("small/Chart.yaml", "{apiVersion: v2, name: small, version: 1.0.0}")
	e.write("small/templates/NOTES.txt", "on {{ .Capabilities.KubeVersion }}")
	for i, o := range fiveObjects("NAME") {
		e.write(fmt.Sprint("small/templates/", i, ".yaml"), strings.ReplaceAll(toJSON(o), "NAME", "{{ .Release.Name }}"))
	}
	return "salt://small"
}

func TestConvergedStatesShareTheirReads(t *testing.T) {
	numbered := func(n int, function string, arguments func(name string) kw) (steps []step) {
		for i := range n {
			name := fmt.Sprint("web-", i)
			steps = append(steps, step{name, function, arguments(name)})
		}
		return steps
	}
	withManifest := func(name string) kw { return kw{"manifest": fiveObjects(name)} }
	each(t, map[string]func(*env){
		"typed":     func(e *env) { e.converges(typedSteps(ordinaryMix(60)), 10) },
		"manifests": func(e *env) { e.converges(numbered(12, "manifest_present", withManifest), 12) },
		"apps":      func(e *env) { e.converges(numbered(12, "app_present", withManifest), 14) },
		"releases": func(e *env) {
			chart := e.writeSmallChart()
			e.converges(numbered(12, "helm_release_present", func(string) kw { return kw{"chart": chart} }), 19)
		},
		"generated Secrets": func(e *env) {
			e.converges(numbered(12, "secret_generated", func(string) kw { return kw{"keys": L{"word"}} }), 3)
		},
		"a group": func(e *env) {
			for i := range 12 {
				e.write(fmt.Sprint("group/", i, "/all.json"), M{"apiVersion": "v1", "kind": "List",
					"items": fiveObjects(fmt.Sprint("web-", i))})
			}
			e.converges([]step{{"all", "app_group_present", kw{"source": "salt://group"}}}, 15)
		},
	}, func(e *env, test func(*env)) { test(e) })
}

func TestFewStatesReadOnlyTheirOwnObjects(t *testing.T) {
	e := setup(t)
	steps := typedSteps(ordinaryMix(5))
	e.expectAll(steps, hasChanged)
	e.equal(e.cost(func() { e.expectAll(steps, isUnchanged) }), M{"get": 4 + 1}) // with the kinds of v1
}

// setValue runs the state of a ConfigMap.
func (e *env) setValue(name, value string) result {
	e.Helper()
	return e.state("configmap_present", kw{"name": name, "data": M{"value": value}})
}

// afterSharedList returns an env in a sequence that has just listed the ConfigMaps a to f, whose value is "old".
func (e *env) afterSharedList() (*env, *proxy) {
	e.Helper()
	for name := range strings.SplitSeq("abcdef", "") {
		e.setValue(name, "old")
	}
	proxied, p := e.proxied()
	job := proxied.inOneJob()
	job.sequence, job.alike = 1, 10
	e.eventually("two states within the age of a shared read", func() bool {
		e.unchanged(job.setValue("a", "old"))
		e.unchanged(job.setValue("b", "old"))
		return count(p.seen(), hasVerb("list")) > 0
	})
	return job, p
}

func TestNothingIsWrittenOrPredictedFromASharedRead(t *testing.T) {
	each(t, map[string]bool{"real": false, "preview": true}, func(e *env, test bool) {
		job, p := e.afterSharedList()
		job = job.with(kw{"test": test})
		e.setValue("c", "new")
		e.delete("configmap", "d")
		e.setValue("g", "new")
		e.unchanged(job.setValue("c", "new"))
		e.unchanged(job.setValue("g", "new"))
		e.unchanged(job.state("configmap_absent", kw{"name": "d"}))
		e.empty(filter(p.seen(), func(r request) bool { return r.Method != "GET" }))
	})
}

func TestAChangeGoesByAFreshRead(t *testing.T) {
	e := setup(t)
	job, _ := e.afterSharedList()
	e.setValue("c", "by hand")
	e.contains(e.changed(job.setValue("c", "new")).Changes, "by hand")
}

func TestSharingEnds(t *testing.T) {
	each(t, map[string]func(job *env){
		"with its sequence": func(job *env) { job.sequence++ },
		"outside any":       func(job *env) { job.sequence = 0 },
		"with age":          func(*env) { time.Sleep(maxSharedAge) },
		"at a write":        func(job *env) { job.changed(job.setValue("d", "new")) },
		"at a function's write": func(job *env) {
			job.call("apply", kw{"manifest": object("v1", "ServiceAccount", "other")})
		},
		"at an exec": func(job *env) { job.refused("exec", "x", "true", kw{"container": "main"}) },
		"at a state that shares nothing": func(job *env) {
			job.failed(job.state("node_drained", kw{"name": "nowhere"}))
		},
		"at a wait": func(job *env) {
			job.failed(job.state("object_ready", kw{"name": "never", "kind": "Service", "timeout": 0.2}))
		},
		"for another identity": func(job *env) { job.defaults = merged(job.defaults, kw{"api_key": "another"}) },
	}, func(e *env, end func(job *env)) {
		e.create(pod("x", M{"nodeName": "nowhere"}))
		job, _ := e.afterSharedList()
		e.setValue("c", "by hand")
		end(job)
		e.changed(job.setValue("c", "old"))
	})
}

func TestNoPruneOrDigestGoesByASharedRead(t *testing.T) {
	e := setup(t)
	deploy := func(e *env, name string, manifest L, arguments ...kw) result {
		return e.state("app_present", kw{"name": name, "manifest": manifest}, merged(arguments...))
	}
	one := func(name string) L { return L{configMap(name, "value", "1")} }
	for _, name := range []string{"a", "b", "c"} {
		deploy(e, name, one(name))
	}
	deploy(e, "d", slices.Concat(one("d"), one("moved")))
	job := e.inOneJob()
	job.sequence, job.alike = 1, 10
	e.unchanged(deploy(job, "a", one("a")))
	e.unchanged(deploy(job, "b", one("b")))

	edited := L{configMap("c", "value", "2")}
	deploy(e, "c", L{configMap("c", "value", "3")})
	deploy(e, "other", one("moved"), kw{"take_over": true})
	plan := e.callMap("plan", kw{"name": "c", "manifest": edited, "namespace": e.ns})
	e.predicted(deploy(job, "c", edited, preview, kw{"approved_plan": plan["digest"]}))
	e.succeeded(deploy(job, "d", one("d")))
	e.live("configmap", "moved")
}

func TestASharedListIsBoundedInACrowdedNamespace(t *testing.T) {
	e := setup(t)
	e.present(configMaps("a", 120))
	steps := typedSteps(ordinaryMix(10))[:8]
	e.expectAll(steps, hasChanged)
	requests := e.requests(func() { e.expectAll(steps, isUnchanged) })
	e.equal(byVerb(requests), M{"list": 1, "get": 1 + 8})
	e.contains(filter(requests, hasVerb("list"))[0].Query, "limit=74&")
}

func TestStatesOfAUserWhoMayNotListReadSingly(t *testing.T) {
	e := setup(t)
	steps := typedSteps(ordinaryMix(10))[:8]
	e.expectAll(steps, hasChanged)
	proxied, p := e.proxied()
	p.follow(always(status(403, "Forbidden", "no listing"), hasVerb("list")))
	proxied.expectAll(steps, isUnchanged)
	e.equal(byVerb(p.seen()), M{"list": 1, "get": 1 + 8})
}

func TestARunOfChangesDoesNotListForEach(t *testing.T) {
	e := setup(t)
	steps := typedSteps(ordinaryMix(30))[:24]
	requests := e.requests(func() { e.expectAll(steps, hasChanged) })
	e.empty(filter(filter(requests, hasVerb("list")), isNotForSuspensions))
}
