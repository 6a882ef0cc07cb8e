package e2e

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"
)

// setupVendor starts a test in which another tool has made the Deployment web.
func setupVendor(t *testing.T) *env {
	e := setup(t)
	e.shipWeb()
	return e
}

func (e *env) shipWeb() {
	e.applyAs("vendor", deployment("web", 0, y("env: [{name: B, value: b}, {name: A, value: a}]")))
}

func (e *env) web() M       { return e.live("deployment", "web") }
func (e *env) variables() L { return e.web().List(container + ".env") }

// partOf returns a state about the Deployment web, or about the ConfigMap or Secret one.
func partOf(id, function string, arguments ...kw) step {
	target := kw{"kind": "deploy", "object": "web"}
	if strings.Contains(function, "_data_") || function == "secret_generated" {
		target = kw{"object": "one"}
	}
	return step{id, function, merged(target, merged(arguments...))}
}

// mine is partOf with the usual ID.
func mine(function string, arguments ...kw) step { return partOf("mine", function, arguments...) }

func (e *env) runOne(s step) result {
	e.Helper()
	return e.run(s)[s.id]
}

// changeOnce previews a change, makes it, and sees that it is made once.
func (e *env) changeOnce(s step) result {
	e.Helper()
	var predicted result
	e.noWrites(func() { predicted = e.predicted(e.with(preview).runOne(s)) })
	r, diff := e.succeeded(e.runOne(s)), as[string](e, at(e.only(predicted.Changes), "diff"))
	e.equal(r.Changes, M{"applied": M{predicted.Changes.Keys()[0]: "updated\n" + diff}})
	e.noWrites(func() { e.unchanged(e.runOne(s)) })
	return r
}

// variables returns the argument env, from JSON whose order is kept.
func variables(text string) kw { return kw{"env": json.RawMessage(text)} }

const fromSecret = `{"secretKeyRef": {"name": "db", "key": "password"}}`

var forcing = kw{"force_conflicts": true}

func TestKeysComeAndGoAndThoseOfOthersStay(t *testing.T) {
	each(t, named("labels", "annotations"), func(e *env, field string) {
		e.shipWeb()
		keys := func() []string { return e.web().Map("spec.template.metadata."+field).With("app", omit).Keys() }
		present, absent := field+"_present", field+"_absent"
		e = e.with(kw{"pod_template": true})
		e.changeOnce(mine(present, kw{field: M{"a.example.com/x": 1, "dropped": ""}}))
		e.changeOnce(partOf("theirs", present, kw{field: M{"theirs": "1", "doomed": "1"}}))
		e.changeOnce(mine(present, kw{field: M{"a.example.com/x": 1}}))
		e.equal(keys(), L{"a.example.com/x", "doomed", "theirs"})
		e.changeOnce(mine(absent, kw{field: L{"doomed", "never-there"}}))
		e.unchanged(e.runOne(mine(absent, kw{field: L{}})))
		e.changeOnce(mine(absent))
		e.equal(keys(), L{"theirs"})
	})
}

func TestLabelOnANamespaceGoesByTheStatesName(t *testing.T) {
	e := setup(t).with(kw{"namespace": omit})
	e.changed(e.runOne(step{e.ns, "labels_present", kw{"kind": "ns", "labels": M{"team": "x"}}}))
	e.equal(e.live("namespace", e.ns).At("metadata.labels.team"), "x")
	undo := step{"undo", "labels_absent", kw{"kind": "Namespace", "name": e.ns}}
	e.unchanged(e.runOne(undo))
	e.changed(e.with(kw{"object": e.ns}).runOne(undo))
}

func TestConflictOverAPartNamesTheOwnerAndCanBeForced(t *testing.T) {
	e := setupVendor(t)
	for _, test := range []bool{true, false} {
		e.failed(e.runOne(mine("env_present", variables(`{"A": "mine"}`), kw{"test": test})),
			`env[name="A"].value is owned by "vendor"; set force_conflicts`)
	}
	e.changeOnce(mine("env_present", variables(`{"A": "mine"}`), forcing))
}

func TestVariablesKeepTheirOrderAndSharedOnesOutlastTheState(t *testing.T) {
	e := setupVendor(t)
	before := e.web()["spec"]
	e.unchanged(e.runOne(mine("env_present", variables(`{"A": "a", "B": "b"}`))))
	e.changeOnce(mine("env_present", variables(`{"N": {"valueFrom": `+fromSecret+`}, "A": "a", "EMPTY": ""}`)))
	e.equal(pluck(e.variables(), "name"), L{"B", "A", "N", "EMPTY"})
	warnings := e.changeOnce(mine("env_absent")).Warnings
	e.length(warnings, 1)
	e.contains(warnings[0], `[name="A"].value is owned by "vendor" too`)
	e.equal(e.web()["spec"], before)
	e.changeOnce(mine("env_absent", variables(`["B"]`)))
	e.equal(e.variables(), L{M{"name": "A", "value": "a"}})
}

func TestVariableChangesItsKindOfSourceInOneRollout(t *testing.T) {
	e := setupVendor(t)
	e.failed(e.runOne(mine("env_present", variables(`{"A": `+fromSecret+`}`))), `owned by "vendor"`)
	generation := as[int](e, e.web().At("metadata.generation"))
	e.changeOnce(mine("env_present", variables(`{"A": `+fromSecret+`, "C": 3}`), forcing))
	e.equal(e.web().At("metadata.generation"), generation+1)
	e.equal(e.variables()[1], M{"name": "A", "valueFrom": y(fromSecret)})
	e.changeOnce(mine("env_present", variables(`{"A": "plain"}`)))
	e.equal(e.variables()[1:], L{M{"name": "A", "value": "plain"}})
}

func TestContainerMustExistAndBeNamedAmongSeveral(t *testing.T) {
	e := setupVendor(t).with(variables(`{"A": 1}`))
	called := func(name string) M { return M{"name": name, "image": image} }
	e.applyAs("vendor", deployment("web", 0).
		With(podSpec, M{"containers": L{called("main"), called("side")}, "initContainers": L{called("setup")}}))
	e.failed(e.runOne(mine("env_present")), "one of main, side")
	for _, function := range []string{"env_present", "env_absent"} {
		e.contains(e.runOne(mine(function, kw{"container": "mian"})).Comment, "no container 'mian', only main, side")
	}
	e.changeOnce(mine("env_present", kw{"init_container": "setup"}))
}

func TestStatesOfSeparateRunsShareAContainer(t *testing.T) {
	e := setupVendor(t)
	first := mine("env_present", variables(`{"X": "1"}`))
	e.changeOnce(first)
	e.changeOnce(partOf("theirs", "env_present", variables(`{"Y": "1"}`), kw{"container": "main"}))
	e.noWrites(func() { e.unchanged(e.runOne(first)) })
}

func TestPartOfWhatSaltsOwnCommandMadeIsGivenUpWithoutHarm(t *testing.T) {
	e := setup(t)
	e.call("create_deployment", "web", e.ns, M{}, deployment("web", 0)["spec"])
	before, chosen := e.web()["spec"], kw{"field_manager": "chosen"}
	e.changeOnce(mine("env_present", variables(`{"X": "1"}`), chosen))
	e.unchanged(e.runOne(mine("env_absent")))
	e.changeOnce(mine("env_absent", chosen))
	e.equal(e.web()["spec"], before)
}

func TestKeysOfAConfigMapAndASecretComeAndGo(t *testing.T) {
	e := setup(t)
	e.applyAs("vendor", configMap("one", "theirs", "1"))
	e.applyAs("vendor", object("v1", "Secret", "one").With("data.theirs", toBase64("theirs-4711")))
	e.changeOnce(mine("configmap_data_present", kw{"data": M{"app.conf": "a\nb\n", "port": 80}}))
	e.equal(e.live("cm", "one")["data"], M{"theirs": "1", "app.conf": "a\nb\n", "port": "80"})
	e.changeOnce(mine("configmap_data_absent", kw{"keys": L{"app.conf"}}))

	added := e.changeOnce(mine("secret_data_present", kw{"data": M{"mine": "dGV4dA==-4711"}}))
	e.equal(unbase64(e.live("secret", "one").Text("data.mine")), "dGV4dA==-4711")
	results := L{
		added,
		e.failed(e.runOne(mine("secret_data_present", kw{"data": M{"theirs": "mine-4711"}}))),
		e.changeOnce(mine("secret_data_absent", kw{"data": "theirs"})),
		e.changeOnce(mine("secret_data_absent")),
	}
	e.lacks(strings.ReplaceAll(toJSON(results), e.ns, ""), "4711")
	e.equal(e.live("secret", "one")["data"], nil)
}

func TestAnyFieldsComeAndGo(t *testing.T) {
	e := setupVendor(t)
	part := kw{"fields": y(`
		spec:
		  minReadySeconds: 3
		  template: {spec: {containers: [{name: main, resources: {limits: {cpu: 0.5}}}]}}`)}
	e.changeOnce(mine("fields_present", part))
	e.equal(e.web().At(container+".resources"), y("limits: {cpu: 500m}"))
	e.changeOnce(mine("fields_absent", kw{"fields": L{"spec.minReadySeconds"}}))
	e.changeOnce(mine("fields_absent", part))
	e.equal(e.web().At(container+".resources"), M{})

	e.present(crd(e.ns, y("{size: {type: integer}, big: {type: integer}}")))
	e.applyAs("vendor", widget(e.ns))
	e.changeOnce(mine("fields_present", kw{"fields": M{"spec": M{"big": 1<<53 + 1}}, "kind": widgets(e.ns),
		"object": "one"}))
	e.equal(e.live(widgets(e.ns), "one")["spec"], M{"size": 1, "big": 1<<53 + 1})
}

func TestBadInputOfAPartialStateIsRefused(t *testing.T) {
	e := setupVendor(t).with(preview)
	for _, c := range []struct{ function, arguments, fragment string }{
		{"fields_present", "fields: {metadata: {name: other}}", "must not change"},
		{"fields_present", "fields: {status: {replicas: 1}}", "its status"},
		{"fields_present", "fields: {spec: {replcas: 1}}", "replcas"},
		{"fields_absent", "fields: [metadata]", "cannot be removed"},
		{"labels_present", "labels: {version: 1.10}", "put it in quotes"},
		{"labels_present", "{labels: {}, kind: deploymnt}", "did you mean Deployment"},
		{"labels_present", "{labels: {}, object: null}", "must not be None"},
		{"labels_absent", "labels: a,b", "must be a list"},
		{"labels_absent", "labels: null", "must not be None"},
		{"labels_absent", "which: [a]", "no argument 'which'"},
		{"env_present", "env: {A: {valueFrom: {}}}", "names no source"},
	} {
		e.failed(e.runOne(mine(c.function, kw(y(c.arguments)))), c.fragment)
	}
}

func TestPartialStateNeverCreatesAMissingObject(t *testing.T) {
	e := setupVendor(t)
	for _, missing := range []kw{{"object": "missing"}, {"kind": "gadgets.example.com"}} {
		labels := mine("labels_present", kw{"labels": M{"a": "b"}}, missing)
		e.predicted(e.with(preview).runOne(labels))
		e.failed(e.runOne(labels))
		e.unchanged(e.runOne(mine("labels_absent", missing)))
	}
	e.missing("deployment", "missing")
}

func TestObjectThatGoesBetweenTheCheckAndTheWriteIsNotCreated(t *testing.T) {
	e := setup(t)
	e.applyAs("vendor", configMap("one"))
	e.webhook(func(request M) string {
		if request["dryRun"] == true && request["operation"] == "UPDATE" {
			e.delete("configmap", "one")
		}
		return ""
	})
	r := e.failed(e.runOne(mine("configmap_data_present", kw{"data": M{"mine": "1"}})))
	e.equal(r.Comment, "ConfigMap "+e.ns+"/one: not found")
	e.missing("configmap", "one")
}

func TestGeneratedValuesAreMadeOnceAndNeverShown(t *testing.T) {
	e := setup(t)
	value := func(key string) string { return unbase64(e.live("secret", "one").Text("data", key)) }
	generate := mine("secret_generated", kw{"keys": L{"a", "b"}})
	e.noWrites(func() { e.predicted(e.with(preview).runOne(generate)) })
	first := e.runOne(generate)
	a, b := value("a"), value("b")
	e.matches(a, "^[a-zA-Z0-9]{32}$")
	e.differs(a, b)
	second := e.changeOnce(partOf("new", "secret_generated", kw{"keys": L{"b", "c"}, "length": 12}))
	e.equal(e.live("secret", "one").Map("data").Keys(), L{"a", "b", "c"})
	e.equal(L{value("a"), value("b"), len(value("c"))}, L{a, b, 12})
	e.lacks(L{first, second}, a, b, value("c"))

	e = e.with(preview)
	keyB := kw{"keys": "b"}
	e.predicted(e.run(partOf("old", "secret_data_absent", keyB), partOf("new", "secret_generated", keyB))["new"])

	e = e.in(fresh())
	db := partOf("db", "secret_generated", kw{"keys": "a"})
	e.predicted(e.run(step{e.ns, "manifest_present", kw{"manifest": namespace(e.ns)}}, db)["db"])
	e.failed(e.runOne(db))
}

func TestValueThatARivalGeneratesMeanwhileStays(t *testing.T) {
	e := setup(t)
	var hasRaced atomic.Bool
	e.webhook(func(M) string {
		if !hasRaced.Swap(true) {
			e.create(secret("one", "key", "the-rivals"))
		}
		return ""
	})
	e.unchanged(e.runOne(mine("secret_generated", kw{"keys": L{"key"}})))
	e.equal(unbase64(e.live("secret", "one").Text("data.key")), "the-rivals")
}

func TestFieldsAbsentTakesBackWhatFieldsPresentGaveAndNoMore(t *testing.T) {
	e := setupVendor(t)
	web := deployment("web", 0, y("{ports: [{containerPort: 80}], env: [{name: B, value: B}, {name: A, value: A}]}"))
	e.applyAs("vendor", web.With("metadata.finalizers", L{"example.com/vendor"}))
	before := e.web()["spec"]
	inMain := func(fields string) M { return M{}.With(podSpec+".containers", L{y(fields).With("name", "main")}) }

	reordered := inMain("env: [{name: A, value: A}, {name: B, value: B}]")
	e.unchanged(e.runOne(partOf("same", "fields_present", kw{"fields": reordered})))
	added := inMain("{ports: [{containerPort: 9090}], env: [{name: X, value: '1'}]}")
	part := kw{"fields": added.With("metadata.finalizers", L{"example.com/mine"})}
	e.changeOnce(mine("fields_present", part))
	e.changeOnce(mine("fields_absent", part))
	e.equal(e.web()["spec"], before)
	e.equal(e.web().At("metadata.finalizers"), L{"example.com/vendor"})

	e.applyAs("vendor", secret("one", "theirs", "1"))
	part = kw{"kind": "secret", "object": "one", "fields": y("stringData: {mine: '2'}")}
	e.changeOnce(mine("fields_present", part))
	e.changeOnce(mine("fields_absent", part))
	e.equal(e.live("secret", "one").Map("data").Keys(), L{"theirs"})
}

func TestStatesOfARunNeverEraseEachOther(t *testing.T) {
	e := setupVendor(t)
	shared := kw{"field_manager": "shared"}
	steps := []step{
		partOf("web", "env_present", variables(`{"KEEP": 1}`)),
		partOf("debug", "env_absent", kw{"name": "web"}),
		partOf("label", "labels_present", kw{"labels": M{"a": "b"}}, shared),
		partOf("second", "env_present", variables(`{"X": 1}`), shared),
	}
	e.contains(e.run(steps...)["second"].Comment, "each would erase the other")
	e.expectAll(steps, func(_ string, r result) bool { return len(r.Changes) == 0 })
	e.equal(e.variables()[2:], L{M{"name": "KEEP", "value": "1"}})
}

func TestPreviewOfARemovalIsUndecidedAfterAStateThatWouldAddTheKey(t *testing.T) {
	e := setup(t)
	e.present(configMap("one"))
	steps := []step{
		{"one", "configmap_present", kw{"data": M{"key": "value", "late": "x"}}},
		partOf("part", "configmap_data_absent", kw{"keys": L{"late"}}),
	}
	e.predicted(e.with(preview).run(steps...)["part"])
	e.changed(e.run(steps...)["part"])
}

func TestAPreviewCountsOnALabelThatAnEarlierStateWouldRemove(t *testing.T) {
	e := setup(t)
	const level = "pod-security.kubernetes.io/enforce"
	e.patch("namespace", e.ns, M{"metadata": M{"labels": M{level: "restricted"}}})
	e.eventually("admission", func() bool { return !e.isAdmitted(pod("x")) })
	results := e.with(preview).run(
		step{"open", "labels_absent", kw{"kind": "namespace", "name": e.ns, "namespace": omit, "labels": L{level}}},
		step{"pod", "manifest_present", kw{"manifest": pod("x")}})
	e.predicted(results["open"])
	e.predicted(results["pod"], "Not yet validated")
}
