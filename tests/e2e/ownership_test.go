package e2e

import (
	"strings"
	"testing"
)

// scaledByAnother returns the manifest of a Deployment that Salt has made and someone else has scaled.
func (e *env) scaledByAnother() M {
	manifest := deployment("web", 0).With("spec.paused", true) // so that it starts no Pod
	e.present(manifest)
	e.scale("deployment", "web", 3)
	return manifest
}

func TestConflictNamesFieldOwnerAndRemedies(t *testing.T) {
	e := setup(t)
	manifest := e.scaledByAnother()
	for _, test := range []bool{true, false} {
		e.failed(e.present(manifest, kw{"test": test}), `.spec.replicas is owned by "kubectl"`, "force_conflicts",
			"ignore_fields")
	}
}

func TestForceConflictsTakesTheField(t *testing.T) {
	e := setup(t)
	r := e.present(e.scaledByAnother(), kw{"force_conflicts": true})
	e.equal(e.only(r.Changes.Map("applied")), "updated\n~ spec.replicas: 3 -> 0")
}

func TestPatchForceForcesOnlyItsObject(t *testing.T) {
	e := setup(t)
	forced := annotated(configMap("forced"), "pulumi.com/patchForce", "true")
	e.present(L{forced, configMap("plain")})
	e.patch("cm", "forced", y("data: {key: edit}"))
	e.patch("cm", "plain", y("data: {key: edit}"))
	comment := e.present(L{forced, configMap("plain")}).Comment
	e.startsWith(comment, "ConfigMap "+e.ns+"/plain")
	e.lacks(comment, "forced")
	e.changed(e.present(forced))
}

func TestIgnoredFieldStaysWithItsOwner(t *testing.T) {
	each(t, named("spec.replicas", ".spec.replicas", "/spec/replicas"), func(e *env, path string) {
		e.unchanged(e.present(e.scaledByAnother(), kw{"ignore_fields": L{path, "no.such.path"}}))
	})
}

func TestIgnoringAFieldThatSaltOwnsDoesNotDeleteIt(t *testing.T) {
	e := setup(t)
	e.present(deployment("web", 0, M{"image": "shop:1"}))
	ignored := L{"spec.replicas", `spec.template.spec.containers[name="main"].image`}
	e.unchanged(e.present(deployment("web", 5, M{"image": "shop:2"}), kw{"ignore_fields": ignored}))
	e.equal(e.live("deployment", "web").At("spec.replicas"), 0)
}

func TestIgnoredLabelsAndAnnotationsAreNotApplied(t *testing.T) {
	e := setup(t)
	both := M{"example.com/skip": "1", "keep": "1"}
	e.present(configMap("one").With("metadata.labels", both).With("metadata.annotations", both),
		kw{"ignore_labels": L{"example.com/skip"}, "ignore_annotations": "example.com/skip"})
	metadata := e.live("configmap", "one").Map("metadata")
	e.equal(L{metadata["labels"], metadata["annotations"]}, L{M{"keep": "1"}, M{"keep": "1"}})
}

func TestKubectlApplysObjectIsAdoptedWithoutConflictOrLoss(t *testing.T) {
	e := setup(t)
	e.kubectl(configMap("one", "same", "1", "changed", "1", "theirs", "1"), "apply", "-f-")
	ours := configMap("one", "same", "1", "changed", "2")
	e.noWrites(func() { e.equal(at(e.only(e.present(ours, preview).Changes), "diff"), `~ data.changed: "1" -> "2"`) })
	e.succeeded(e.present(ours))
	e.changed(e.present(configMap("one", "changed", "2")))
	e.equal(e.live("configmap", "one")["data"], M{"changed": "2", "theirs": "1"})
}

func TestAdoptionIsNoChangeAndLaterDropsWholeStructures(t *testing.T) {
	e := setup(t)
	probed := deployment("web", 0, y("{livenessProbe: {httpGet: {port: 80}}, ports: [{containerPort: 80}]}"))
	e.kubectl(probed, "apply", "-f-")
	e.unchanged(e.present(probed))
	e.equal(e.live("deployment", "web").At("metadata.generation"), 1)
	e.noWrites(func() { e.unchanged(e.present(probed)) })

	e.empty(e.succeeded(e.present(deployment("web", 0))).Warnings)
	e.lacks(e.live("deployment", "web").Map(container).Keys(), "livenessProbe", "ports")
}

func TestObjectWithoutManagedFieldsIsAdopted(t *testing.T) {
	e := setup(t)
	e.create(configMap("one", "a", "1", "b", "1"))
	e.patch("configmap", "one", y("metadata: {managedFields: [{}]}"))
	e.succeeded(e.present(configMap("one", "a", "2", "b", "1")))
	e.equal(managersOf(e.live("configmap", "one"), ""), L{"salt"})
}

func TestAfterAdoptionOnlySaltsOwnCommandsAreOverruled(t *testing.T) {
	winners := map[string]string{"OpenAPI-Generator": "value", "salt-update": "value",
		"kubectl-client-side-apply": "edit"}
	each(t, winners, func(e *env, winner string) {
		// An edit of all that Salt owns would erase the only sign that it has been here.
		manifest := configMap("one", "key", "value", "untouched", "1")
		e.present(manifest)
		e.patchAs(e.caseName(), e.pathOf("configmap", "one"), y("data: {key: edit}"))
		e.ended(e.present(manifest), winner == "value")
		e.equal(e.live("configmap", "one").At("data.key"), winner)
	})
}

func TestOwnFieldManagerIsAnotherOwner(t *testing.T) {
	e := setup(t)
	e.present(configMap("one", "a", "1"))
	e.failed(e.present(configMap("one", "a", "2"), kw{"field_manager": "team"}))
	e.succeeded(e.present(configMap("one", "b", "1"), kw{"field_manager": strings.Repeat("t", 200)}))
	e.equal(e.live("configmap", "one")["data"], M{"a": "1", "b": "1"})
}

func TestDroppedKeyThatAnotherKeepsAliveIsNamed(t *testing.T) {
	e := setup(t)
	e.present(configMap("one", "a", "1", "b", "1"))
	e.present(configMap("one", "b", "1"), kw{"field_manager": "team"})
	r := e.unchanged(e.present(configMap("one", "a", "1")))
	e.contains(at(r.Warnings, "0"), `.data.b is owned by "team" too`)
}
