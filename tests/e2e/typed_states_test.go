package e2e

import "testing"

// keeping returns the arguments of a configmap_present with some keys and values.
func keeping(keysAndValues ...string) kw { return kw{"data": pairs(keysAndValues)} }

// presentAs runs configmap_present under an ID, for the ConfigMap "it".
func (e *env) presentAs(id string, arguments ...kw) result {
	e.Helper()
	return e.runOne(step{id, "configmap_present", merged(kw{"name": "it"}, merged(arguments...))})
}

func (e *env) itsData() any { return e.live("configmap", "it")["data"] }

// createAsOldExtension has the field manager of saltext-kubernetes's client.
func (e *env) createAsOldExtension(o M) {
	e.api("POST", e.pathFor(o, "")+"?fieldManager=OpenAPI-Generator", o)
}

func specOf(o M) kw { return kw{"spec": o["spec"]} }

func TestDroppedKeyGoesAndOthersKeysStay(t *testing.T) {
	e := setup(t)
	e.presentAs("one", keeping("kept", "1", "dropped", "2"))
	e.patch("configmap", "it", y("data: {foreign: theirs}"))
	e.equal(e.presentAs("one", keeping("kept", "1")).Changes,
		y("{old: {data: {dropped: '2'}}, new: {data: {dropped: <_null_>}}}"))
	e.equal(e.itsData(), M{"kept": "1", "foreign": "theirs"})
}

func TestCleanRemovesUndeclaredKeys(t *testing.T) {
	e := setup(t).with(keeping("kept", "1")).with(kw{"clean": true})
	e.presentAs("one")
	e.patch("configmap", "it", y("data: {foreign: theirs}"))
	predicted := e.presentAs("one", preview)
	e.equal(predicted.Changes["old"], y("data: {foreign: theirs}"))
	e.length(e.itsData(), 2)
	e.equal(e.presentAs("one").Changes, predicted.Changes)
	e.equal(e.itsData(), M{"kept": "1"})
	e.unchanged(e.presentAs("one"))
}

func TestArgumentThatIsLeftOutLeavesItsPartAlone(t *testing.T) {
	e := setup(t)
	e.presentAs("one", keeping("a", "1"), kw{"metadata": y("labels: {x: '1'}")})
	e.unchanged(e.presentAs("one"))
	e.succeeded(e.presentAs("one", kw{"metadata": y("labels: {x: '2'}"), "clean": true}))
	e.equal(e.presentAs("one", keeping("a", "2")).Changes["new"], y("data: {a: '2'}"))
	e.equal(e.live("configmap", "it").At("metadata.labels"), M{"x": "2"})
	e.succeeded(e.presentAs("one", keeping()))
	e.equal(e.itsData(), nil)
}

func TestMetadataAloneUpdatesAWorkload(t *testing.T) {
	e := setup(t)
	e.state("deployment_present", specOf(deployment("web", 0)))
	before, labels := e.live("deployment", "it")["spec"], y("labels: {a: b}")
	e.equal(e.state("deployment_present", kw{"metadata": labels}).Changes["new"], M{"metadata": labels})
	e.equal(e.live("deployment", "it")["spec"], before)
}

func TestTwoStatesShareAnObject(t *testing.T) {
	e := setup(t)
	e.presentAs("one", keeping("a", "1"))
	e.presentAs("two", keeping("b", "2"))
	e.unchanged(e.presentAs("one", keeping("a", "1")))
	e.equal(e.itsData(), M{"a": "1", "b": "2"})
}

func TestAdoptionTakesJustTheDeclaredFields(t *testing.T) {
	first := configMap("it", "a", "1", "b", "2", "undeclared", "3")
	each(t, map[string]func(*env){
		"old extension": func(e *env) { e.createAsOldExtension(first) },
		"function":      func(e *env) { e.call("create_configmap", "it", e.ns, first["data"]) },
		"renamed state": func(e *env) { e.presentAs("earlier", kw{"data": first["data"]}) },
	}, func(e *env, create func(*env)) {
		create(e)
		e.noWrites(func() { e.unchanged(e.presentAs("one", keeping("a", "1", "b", "2"), preview)) })
		e.unchanged(e.presentAs("one", keeping("a", "1", "b", "2")))
		e.equal(e.presentAs("one", keeping("a", "1")).Changes["old"], y("data: {b: '2'}"))
		e.equal(e.itsData(), M{"a": "1", "undeclared": "3"})
	})
}

func TestAdoptedWorkloadCanLoseAProbeAndRenameItsContainer(t *testing.T) {
	e := setup(t)
	probed := deployment("web", 0, y("livenessProbe: {tcpSocket: {port: 80}}"))
	e.createFromSpec("deployment", probed["spec"])
	e.unchanged(e.state("deployment_present", specOf(probed)))
	e.equal(e.live("deployment", "it").At("metadata.generation"), 1)
	e.succeeded(e.state("deployment_present", specOf(deployment("web", 0))))
	e.equal(e.live("deployment", "it").At(container+".livenessProbe"), nil)
	e.succeeded(e.state("deployment_present", specOf(deployment("web", 0, M{"name": "renamed"}))))
	e.equal(pluck(e.live("deployment", "it").List(podSpec+".containers"), "name"), L{"renamed"})
}

func TestPodSaysWhatCannotChangeInPlace(t *testing.T) {
	e := setup(t).withPodX().with(kw{"name": "x"})
	e.equal(e.unchanged(e.state("pod_present", specOf(pod("x")), preview)).Comment, "The pod already exists")
	other := specOf(pod("x").With("spec.containers.0.command", L{"true"}))
	for _, test := range []bool{true, false} {
		e.empty(e.failed(e.state("pod_present", other, kw{"test": test}), "cannot be changed in place",
			"ommand").Changes)
	}
}

func TestSecretStateListsKeysAndNeverValues(t *testing.T) {
	e := setup(t)
	e.equal(e.state("secret_present", keeping("user", "hunter-2!")).Changes, y("{old: {}, new: {data: [user]}}"))
	for _, test := range []bool{true, false} {
		updated := e.state("secret_present", keeping("user", "hunter-3!", "more", "hunter-4!"), kw{"test": test})
		e.equal(updated.Changes, y("{old: {data: [user], type: Opaque}, new: {data: [more, user], type: Opaque}}"))
		e.lacks(updated.Comment, "hunter", toBase64("hunter"))
	}
}

func TestFailedJobFailsOnEveryRunThatWaits(t *testing.T) {
	e := setup(t).needsNode()
	spec := y("{backoff_limit: 0, template: {spec: {containers: [{name: main, image: %q, command: ['false']}]}}}",
		image)
	for range 2 {
		e.failed(e.state("job_present", kw{"spec": spec, "wait_for_completion": true}), "BackoffLimitExceeded")
	}
	e.succeeded(e.state("job_absent", waiting))
}

func TestWaitCountsOnlyTheNewPods(t *testing.T) {
	e := setup(t).needsNode()
	e.succeeded(e.state("deployment_present", specOf(deployment("web", 0)), waiting))
	e.succeeded(e.state("deployment_present", specOf(deployment("web", 1)), waiting))
	e.equal(e.live("deployment", "it").At("status.readyReplicas"), 1)
	broken := deployment("web", 1, M{"image": "localhost/missing:1", "imagePullPolicy": "Never"})
	r := e.failed(e.state("deployment_present", specOf(broken), waitingFor(2)), "Timeout waiting")
	e.that(len(r.Changes.Map("new.spec")) > 0, r)
	e.succeeded(e.state("deployment_absent"))
	e.eventually("the Pods to go", func() bool { return len(e.list("pods")) == 0 })
}

func TestAdoptedSelectorKeepsItsUndeclaredKeys(t *testing.T) {
	e := setup(t)
	ours := deployment("it", 0).With(podSpec+".nodeSelector.disk", "ssd")
	e.createAsOldExtension(ours.With(podSpec+".nodeSelector.zone", "a"))
	for range 2 {
		warnings := e.unchanged(e.state("deployment_present", specOf(ours))).Warnings
		e.length(warnings, 1)
		e.contains(warnings[0], "nodeSelector")
	}
	e.equal(e.live("deployment", "it").At("metadata.generation"), 1)
	// A key that comes later is drift.
	e.patch("deployment", "it", M{}.With(podSpec+".nodeSelector.gpu", "yes"))
	e.empty(e.succeeded(e.state("deployment_present", specOf(ours))).Warnings)
	e.equal(e.live("deployment", "it").At(podSpec+".nodeSelector"), M{"disk": "ssd"})
}

func TestServiceAccountCanBeChangedAndDropped(t *testing.T) {
	each(t, named("typed", "manifest"), func(e *env, way string) {
		accountAfter := func(field string, value any) any {
			e.changed(e.declare(way, deployment("it", 0).With(podSpec+"."+field, value)))
			return e.live("deployment", "it").At(podSpec + ".serviceAccountName")
		}
		e.equal(accountAfter("serviceAccountName", "admin"), "admin")
		e.equal(accountAfter("serviceAccountName", omit), nil)
		e.equal(accountAfter("serviceAccount", "one"), "one")
		e.equal(accountAfter("serviceAccount", "two"), "two")
		e.equal(accountAfter("serviceAccountName", ""), nil)
	})
}

func TestLabelGivenAsNoneGoesWhoeverSetIt(t *testing.T) {
	e := setup(t).with(keeping("a", "1"))
	e.presentAs("one")
	label := y("metadata: {labels: {app.kubernetes.io/old: '1'}}")
	e.patchAs("kubectl-label", e.pathOf("configmap", "it"), label)
	e = e.with(kw{"metadata": y("labels: {app.kubernetes.io/old: null}")})
	predicted := e.presentAs("one", preview)
	e.equal(predicted.Changes["old"], label)
	e.equal(e.presentAs("one").Changes, predicted.Changes)
	e.equal(e.live("configmap", "it").At("metadata.labels"), nil)
	e.unchanged(e.presentAs("one"))
}

func TestStringDataBeatsThatOfASource(t *testing.T) {
	e := setup(t)
	source := e.write("login.yaml", y("stringData: {user: shop, password: of-the-file}"))
	for _, password := range []string{"first-password", "second-password"} {
		e.changed(e.state("secret_present", kw{"source": source, "string_data": M{"password": password}}))
		e.equal(e.callMap("show_secret", "it", kw{"decode": true})["data"], M{"user": "shop", "password": password})
	}
}

func TestTypedStateWarnsOfAnAppsObject(t *testing.T) {
	e := setup(t)
	e.changed(e.state("app_present", kw{"name": "shop", "manifest": L{configMap("it")}}))
	for _, function := range []string{"configmap_present", "configmap_absent"} {
		warnings := e.state(function, preview).Warnings
		e.length(warnings, 1)
		e.contains(warnings[0], "belongs to the app "+e.ns+"/shop")
	}
}
