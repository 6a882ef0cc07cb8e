package e2e

import "testing"

var replacing = kw{"replace": true}

func suspendedJob(script string) M { return job("once", script, M{"suspend": true}) }

func selecting(kind, label string) M {
	return workload(kind, "web", 0).
		With("spec.selector.matchLabels.app", label).With("spec.template.metadata.labels.app", label)
}

func claimWithMode(mode string) M {
	return object("v1", "PersistentVolumeClaim", "it",
		y("spec: {accessModes: [%s], resources: {requests: {storage: 1Gi}}}", mode))
}

// unscheduled is a Deployment named "it" whose Pods never start.
func unscheduled(replicas int) M {
	return workload("Deployment", "it", replicas).With(podSpec+".schedulerName", "none")
}

// declare runs deployment_present if the way is "typed", and else manifest_present.
func (e *env) declare(way string, manifest M, arguments ...kw) result {
	e.Helper()
	if way == "typed" {
		return e.state("deployment_present", kw{"spec": manifest["spec"]}, merged(arguments...))
	}
	return e.present(manifest, arguments...)
}

func (e *env) autoscale(least int) {
	e.create(object("autoscaling/v2", "HorizontalPodAutoscaler", "it",
		y("spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: it}, minReplicas: %d, maxReplicas: 5}",
			least)))
}

func TestImmutableChangeIsNamedAndMadeOnlyWithReplace(t *testing.T) {
	sized := func(cpu string) M {
		return pod("one", M{"schedulerName": "none"}).With("spec.containers.0.resources.requests.cpu", cpu)
	}
	binding := func(role string) M {
		return object(rbac, "RoleBinding", "it",
			y("roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}", role))
	}
	type change struct {
		before, after M
		field         string
	}
	each(t, map[string]change{
		"Job":        {suspendedJob("true"), suspendedJob("false"), "spec.template"},
		"Pod":        {sized("1m"), sized("2m"), "resources.requests.cpu"},
		"Deployment": {selecting("Deployment", "a"), selecting("Deployment", "b"), "spec.selector"},
		"StatefulSet": {selecting("StatefulSet", "a"), selecting("StatefulSet", "a").With("spec.serviceName", "b"),
			"serviceName"},
		"ConfigMap": {configMap("one", "a", "1").With("immutable", true), configMap("one", "a", "2"), "data"},
		"Secret": {secret("one", "a", "value-one").With("immutable", true), secret("one", "a", "value-two"),
			"data.a"},
		"RoleBinding": {binding("view"), binding("edit"), "roleRef"},
	}, func(e *env, c change) {
		uid := func() any { return e.live(e.caseName(), c.before.Text("metadata.name")).At("metadata.uid") }
		e.present(c.before)
		first := uid()
		var refused, predicted result
		e.noWrites(func() { refused, predicted = e.present(c.after), e.present(c.after, replacing, preview) })
		e.failed(refused, c.field, "replace: true")
		e.equal(at(e.only(predicted.Changes), "new"), "would replace")
		replaced := e.present(c.after, replacing)
		e.startsWith(textOf(e.only(replaced.Changes.Map("applied"))), "replaced\n")
		e.differs(uid(), first)
		e.unchanged(e.present(c.after, replacing))
		e.lacks(L{refused, predicted, replaced}, "value-")
	})
}

func TestNothingIsDeletedForAReplacementThatIsInvalid(t *testing.T) {
	e := setup(t)
	e.present(suspendedJob("true"))
	e.noWrites(func() {
		e.failed(e.present(suspendedJob("true").With("spec.backoffLimit", -1), replacing), "spec.backoffLimit")
		both := suspendedJob("false").With("spec.backoffLimit", -1)
		e.failed(e.present(both, replacing), "spec.backoffLimit", "the new one is refused")
	})
}

func TestWhatHoldsDataIsNeverReplaced(t *testing.T) {
	e := setup(t)
	withClaims := selecting("StatefulSet", "a").With("spec.persistentVolumeClaimRetentionPolicy.whenDeleted", "Delete")
	for _, pair := range [][2]M{
		{claimWithMode("ReadWriteOnce"), claimWithMode("ReadWriteMany")},
		{crd(e.ns), crd(e.ns).With("spec.scope", "Cluster")},
		{withClaims, selecting("StatefulSet", "b")},
	} {
		e.present(pair[0])
		e.noWrites(func() { e.failed(e.present(pair[1], replacing), "replace: true does not apply") })
	}
}

func TestReplacementTakesNothingFromOtherOwners(t *testing.T) {
	e := setup(t)
	e.present(configMap("one", "a", "1", "b", "2").With("immutable", true), kw{"field_manager": "other"})
	e.failed(e.present(configMap("one", "a", "9"), replacing, kw{"force_conflicts": true}), "would be lost: b")
	e.failed(e.present(configMap("one", "a", "9", "b", "2"), replacing), "conflict")
	e.state("secret_present", kw{"string_data": M{"a": "b"}})
	e.changed(e.state("secret_present", kw{"secret_type": "a.b/c"}, replacing))
	e.equal(e.live("secret", "it")["data"], M{"a": "Yg=="})
}

func ownerReference(owner M) M {
	return M{
		"apiVersion": owner["apiVersion"], "kind": owner["kind"],
		"name": owner.At("metadata.name"), "uid": owner.At("metadata.uid"),
	}
}

func TestReplacedCustomResourceKeepsWhatItOwned(t *testing.T) {
	e := setup(t)
	fixed := y("size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf, message: it is immutable}]}")
	made := as[M](e, e.callList("apply", L{crd(e.ns, fixed), widget(e.ns)})[1])
	e.present(claimWithMode("ReadWriteOnce").With("metadata.ownerReferences", L{ownerReference(made)}))
	e.contains(e.present(widget(e.ns, M{"size": 2}), replacing).Changes, "replaced")
	e.equal(e.live("pvc", "it").At("metadata.ownerReferences"), nil)
}

func TestReplacementThatAFinalizerHoldsUpReportsTheDeletion(t *testing.T) {
	e := setup(t)
	e.present(held(configMap("it")).With("immutable", true))
	r := e.present(configMap("it", "a", "b"), replacing, waitingFor(3))
	e.startsWith(r.Changes.Text("applied", e.key(configMapKind, "it")), "deleted")
	e.contains(r.Comment, "its replacement is not made", "example.com/hold")
}

func TestTypedStateReplacesAJobAndWaitsForTheNewOne(t *testing.T) {
	e := setup(t).needsNode().with(waiting)
	failing, passing := kw{"spec": job("it", "false")["spec"]}, kw{"spec": job("it", "true")["spec"]}
	e.failed(e.state("job_present", failing))
	e.contains(e.state("job_present", passing, replacing, preview).Comment, "would replace")
	e.equal(firstLine(e.succeeded(e.state("job_present", passing, replacing)).Comment), "Job replaced")
}

func TestFailedJobThatAsksForItIsRunAgain(t *testing.T) {
	e := setup(t).needsNode()
	manifest := annotated(job("once", "false"), "pulumi.com/replaceUnready", "true")
	e.present(manifest, waiting)
	e.contains(e.present(manifest).Changes, "replaced")
}

func TestAutoscalerKeepsItsCount(t *testing.T) {
	each(t, named("manifest", "typed"), func(e *env, way string) {
		manifest := unscheduled(1)
		replicas := func() any { return e.live("deployment", "it").At("spec.replicas") }
		e.declare(way, manifest)
		e.autoscale(3)
		e.waitFor("deployment", "it", "spec.replicas", 3)
		for _, test := range []bool{true, false} {
			e.unchanged(e.declare(way, manifest, kw{"test": test}),
				"its 3 replicas are left to HorizontalPodAutoscaler "+e.ns+"/it")
		}
		manifest = manifest.With(container+".image", "other:1")
		e.lacks(e.changed(e.declare(way, manifest)).Changes, "replicas")
		e.equal(replicas(), 3)
		manifest = manifest.With("spec.selector.matchLabels.new", "label").
			With("spec.template.metadata.labels.new", "label")
		e.contains(e.declare(way, manifest, replacing), "replaced")
		e.unchanged(e.declare(way, manifest))
		e.equal(replicas(), 3)
		e.delete("hpa", "it")
		e.succeeded(e.declare(way, manifest))
		e.equal(replicas(), 1)
	})
}

func TestCountThatIsDroppedForAnAutoscalerStays(t *testing.T) {
	e := setup(t)
	e.present(unscheduled(2))
	e.autoscale(1)
	e.unchanged(e.present(unscheduled(2).With("spec.replicas", omit)))
	e.scale("deployment", "it", 4)
	e.failed(e.present(unscheduled(2)), "force_conflicts")
}

func TestLiveDeploymentIsSwitchedToRecreateAndBack(t *testing.T) {
	each(t, named("salt", "kubectl", "typed"), func(e *env, maker string) {
		rolling := workload("Deployment", "it", 0)
		recreating := rolling.With("spec.strategy.type", "Recreate")
		if maker == "kubectl" {
			e.kubectl(rolling, "apply", "-f-")
		} else {
			e.declare(maker, rolling)
		}
		e.predicted(e.declare(maker, recreating, preview))
		e.changed(e.declare(maker, recreating))
		e.equal(e.live("deployment", "it").At("spec.strategy"), M{"type": "Recreate"})
		e.unchanged(e.declare(maker, recreating))
		e.changed(e.declare(maker, rolling))
		e.unchanged(e.declare(maker, rolling))
	})
}
