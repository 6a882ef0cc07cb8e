package e2e

import "testing"

func TestRollbackAndRestart(t *testing.T) {
	each(t, named("deployment", "statefulset", "daemonset"), func(e *env, kind string) {
		// The workload has no Pods. The wait is for the controller to make a revision.
		declare := func(image string) {
			web := deployment("web", 0, M{"image": image})
			if kind == "daemonset" {
				web = web.With("spec.replicas", omit).With(podSpec+".nodeSelector", M{"no": "node"})
			}
			e.succeeded(e.state(kind+"_present", kw{"name": "web", "spec": web["spec"]}, waiting))
		}
		liveImage := func() any { return e.live(kind, "web").At(container + ".image") }
		for _, revision := range []string{"one", "two", "three"} {
			declare(revision)
		}
		e.call("rollback", "web", kw{"kind": kind, "dry_run": true})
		e.equal(liveImage(), "three")
		e.equal(e.callMap("rollback", kind+"/web").At(container+".image"), "two")
		e.call("rollback", "web", kw{"kind": kind, "to_revision": 1})
		e.equal(liveImage(), "one")
		e.contains(e.refused("rollback", "web", kw{"kind": kind, "to_revision": 99}), "revision 99")

		declare("three")
		e.equal(liveImage(), "three")
		const annotations = "spec.template.metadata.annotations"
		e.equal(e.callMap("restart", kind, "web").Map(annotations).Keys(), L{"kubectl.kubernetes.io/restartedAt"})
		declare("three")
		e.length(e.live(kind, "web").Map(annotations), 1)
	})
}

func TestScaleSurvivesAManifestWithoutReplicas(t *testing.T) {
	e := setup(t)
	manifest := deployment("web", 0).With("spec.replicas", omit).With(podSpec+".nodeSelector", M{"no": "node"})
	e.present(manifest)
	e.equal(e.callMap("scale", "deployment", "web", 0).At("spec.replicas"), 0)
	e.equal(e.callMap("scale", "deploy", "web", "2").At("spec.replicas"), 2)
	e.call("scale", "deployment", "web", 9, kw{"dry_run": true})
	e.unchanged(e.present(manifest))
	e.equal(e.live("deployment", "web").At("spec.replicas"), 2)
}

func TestMissingWorkloadIsAnError(t *testing.T) {
	e := setup(t)
	e.contains(e.refused("scale", "deployment", "nope", 1), "not found")
	e.contains(e.refused("scale", "daemonset", "nope", 1), "Unsupported")
	e.contains(e.refused("scale", "deployment", "sts/db", 1), "'kind' is deployment, but 'name' says sts")
	e.contains(e.refused("restart", "statefulset", "nope"), "not found")
	e.contains(e.refused("rollback", "/nope"), "Unsupported")
	e.contains(e.refused("rollback", "nope"), "not found")
	e.contains(e.refused("logs", "nope"), "not found")
	e.contains(e.refused("logs", "deploy/nope"), "not found")
}
