package e2e

import (
	"slices"
	"testing"
)

func TestOnlyWhatExistedIsReportedAsDeleted(t *testing.T) {
	e := setup(t)
	e.present(configMap("a"))
	manifests, key := L{configMap("a"), configMap("b")}, e.key(configMapKind, "a")
	e.equal(e.predicted(e.absent(manifests, preview)).Changes, M{key: M{"old": "present", "new": "absent"}})
	e.live("configmap", "a")

	e.equal(e.absent(manifests).Changes, M{"deleted": M{key: "deleted"}})
	e.equal(e.unchanged(e.absent(manifests)).Comment, "Manifests already absent")
}

func TestDeletionRunsInReverseOrder(t *testing.T) {
	e := setup(t).in(fresh())
	manifests := L{namespace(e.ns), configMap("one"), deployment("web", 0)}
	e.present(manifests)
	requests := e.requests(func() { e.absent(manifests) })
	e.equal(resources(writes(requests)), L{"deployments", "configmaps", "namespaces"})
}

func TestDependentsGoTooUnlessOrphaned(t *testing.T) {
	e := setup(t)
	idle := func(name string) M { return job(name, "true").With(podSpec+".schedulerName", "none") }
	podsAreOf := func(jobs ...string) func() bool {
		return func() bool {
			var found []string
			for _, p := range e.list("pods") {
				found = append(found, p.Text("metadata.labels", "batch.kubernetes.io/job-name"))
			}
			return slices.Equal(found, jobs)
		}
	}
	e.present(L{idle("gone"), idle("kept")})
	e.eventually("the Pods", podsAreOf("gone", "kept"))
	e.changed(e.absent(idle("kept"), kw{"propagation_policy": "orphan"}))
	e.changed(e.absent(idle("gone")))
	e.eventually("the garbage collector", podsAreOf("kept"))
}

func TestKindThatIsNotServedIsAbsent(t *testing.T) {
	e := setup(t)
	manifests := L{crd(e.ns), widget(e.ns)}
	e.unchanged(e.absent(manifests))
	e.present(manifests)
	e.length(e.absent(manifests).Changes.Map("deleted"), 2)
	e.unchanged(e.absent(manifests))
}

func TestObjectIsFoundAlthoughItsManifestsVersionIsGone(t *testing.T) {
	e := setup(t)
	e.changed(e.present(object("policy/v1", "PodDisruptionBudget", "one", M{"spec": M{}})))
	e.changed(e.absent(object("policy/v1beta1", "PodDisruptionBudget", "one")))
	e.missing("pdb", "one")
}

func TestObjectHeldByAFinalizerIsNamed(t *testing.T) {
	e := setup(t)
	one, remark := held(configMap("one")), "Still terminating: ConfigMap "+e.ns+"/one"
	e.present(one)
	e.changed(e.absent(one), remark)
	e.unchanged(e.absent(one), remark)
}

func TestForbiddenDeletionStopsTheSet(t *testing.T) {
	e := setup(t)
	e.present(configMap("one"))
	e.empty(e.failed(e.absent(L{configMap("one"), namespace("kube-system")}), "forbidden").Changes)
	e.live("configmap", "one")
}

func TestDeleteManifestReturnsTheReplyOrNone(t *testing.T) {
	e := setup(t)
	a, b := configMap("a"), configMap("b")
	e.present(L{a, b})
	e.equal(e.callMap("delete_manifest", a)["status"], "Success")
	e.equal(e.call("delete_manifest", a), nil)
	both := e.callList("delete_manifest", L{a, b})
	e.equal(both[0], nil)
	e.equal(pluck(both[1:], "kind"), L{"Status"})
}

func TestMisspeltKindIsNotCalledAbsent(t *testing.T) {
	e := setup(t)
	for _, c := range []struct{ apiVersion, kind, meant string }{
		{"v1", "Configmap", "v1 ConfigMap"},
		{"v1", "configmaps", "v1 ConfigMap"},
		{"v1", "Deployment", "apps/v1 Deployment"},
		{"extensions/v1beta1", "Deployment", "apps/v1 Deployment"},
	} {
		e.failed(e.absent(object(c.apiVersion, c.kind, "one")), "did you mean "+c.meant+"?")
	}
}

func TestPreviewCountsOnWhatAnEarlierStateDoesToTheObject(t *testing.T) {
	each(t, named("absent first", "present first"), func(e *env, order string) {
		given := kw{"manifest": configMap("one", "key", "new")}
		steps := []step{{"present", "manifest_present", given}, {"absent", "manifest_absent", given}}
		if order == "absent first" {
			e.present(configMap("one", "key", "old").With("immutable", true))
			slices.Reverse(steps)
		}
		predicted, done, key := e.with(preview).run(steps...), e.run(steps...), e.key(configMapKind, "one")
		e.equal(predicted["present"].Changes, M{key: M{"old": nil, "new": "would create"}})
		e.equal(predicted["absent"].Changes, M{key: M{"old": "present", "new": "absent"}})
		e.equal(done["present"].Changes, M{"applied": M{key: "created"}})
		e.equal(done["absent"].Changes, M{"deleted": M{key: "deleted"}})
	})
}
