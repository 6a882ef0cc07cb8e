package e2e

import (
	"fmt"
	"slices"
	"testing"
)

func TestManifestIsPreviewedThenAppliedThenUnchanged(t *testing.T) {
	e := setup(t)
	one, key := configMap("one"), e.key(configMapKind, "one")
	e.equal(e.predicted(e.present(one, preview)).Changes, M{key: M{"old": nil, "new": "would create"}})
	e.missing("configmap", "one")

	e.equal(e.succeeded(e.present(one)).Changes, M{"applied": M{key: "created"}})
	e.equal(e.live("configmap", "one")["data"], M{"key": "value"})

	for _, test := range []bool{true, false} {
		requests := e.requests(func() {
			e.equal(e.unchanged(e.present(one, kw{"test": test})).Comment, "Manifests already match desired state")
		})
		e.equal(verbs(requests), L{"get", "get"}) // the kinds of v1, and the object
	}
}

func TestChangedImageIsOneLine(t *testing.T) {
	e := setup(t)
	e.present(deployment("web", 0, M{"image": "shop:1"}))
	next, key := deployment("web", 0, M{"image": "shop:2"}), e.key(deploymentKind, "web")
	const line = `~ spec.template.spec.containers[name="main"].image: shop:1 -> shop:2`
	e.equal(e.present(next, preview).Changes, M{key: M{"old": "present", "new": "would update", "diff": line}})
	e.equal(e.present(next).Changes, M{"applied": M{key: "updated\n" + line}})
}

func TestDeletedObjectAndRemovedKeyAreDrift(t *testing.T) {
	e := setup(t)
	manifests := L{configMap("a"), configMap("b", "x", "1", "y", "2")}
	e.present(manifests)
	e.delete("configmap", "a")
	e.patch("configmap", "b", M{"data": M{"y": nil}})
	e.equal(e.present(manifests).Changes["applied"], M{
		e.key(configMapKind, "a"): "created",
		e.key(configMapKind, "b"): "updated\n+ data.y: \"2\"",
	})
}

func TestReorderedListIsAChange(t *testing.T) {
	e := setup(t)
	a, b := M{"name": "A", "value": "a"}, M{"name": "B", "value": "$(A)"}
	e.present(deployment("web", 0, M{"env": L{a, b}}))
	changes := e.present(deployment("web", 0, M{"env": L{b, a}})).Changes
	e.contains(changes.Text("applied", e.key(deploymentKind, "web")), `env (order): ["A","B"] -> ["B","A"]`)
}

func TestManyUnchangedObjectsCostOneList(t *testing.T) {
	e := setup(t)
	manifests := configMaps("c", 60)
	e.length(e.present(manifests).Changes.Map("applied"), 60)
	e.equal(verbs(e.requests(func() { e.unchanged(e.present(manifests)) })), L{"get", "list"})
}

func TestObjectsBeyondTheListedPageAreStillFound(t *testing.T) {
	e := setup(t)
	ours := configMaps("z", 5)
	e.present(slices.Concat(configMaps("a", 80), ours))
	e.unchanged(e.present(ours))
}

func TestRightsWithoutListAreEnough(t *testing.T) {
	e := setup(t)
	user, manifests := e.userWhoMay("get,create,patch configmaps"), configMaps("c", 6)
	e.length(e.present(manifests, user).Changes.Map("applied"), 6)
	e.unchanged(e.present(manifests, user))
}

func TestApplyReturnsOneObjectOrAListInDocumentOrder(t *testing.T) {
	e := setup(t)
	one := e.callMap("apply", L{configMap("one")})
	e.equal(L{one.At("metadata.namespace"), one["data"]}, L{e.ns, M{"key": "value"}})
	e.equal(one.At("metadata.managedFields.0.manager"), "salt")
	several := e.callList("apply", L{configMap("one"), namespace(fresh())})
	e.equal(pluck(several, "kind"), L{"ConfigMap", "Namespace"})
	e.equal(several[0], one)
	e.lacks(as[M](e, at(several, "1.metadata")).Keys(), "namespace")
}

func TestDocumentsNamespaceBeatsTheArgument(t *testing.T) {
	e := setup(t)
	applied := e.callMap("apply", configMap("one").With("metadata.namespace", e.ns), kw{"namespace": "default"})
	e.equal(applied.At("metadata.namespace"), e.ns)
}

func TestObjectThatCannotBeAddressedIsRefused(t *testing.T) {
	e := setup(t)
	for fragment, manifest := range map[string]M{
		"requires 'metadata.namespace'":                configMap("one"),
		"no resource for apiVersion='v1', kind='Nope'": object("v1", "Nope", "one"),
		"serves it as policy/v1":                       object("policy/v1beta1", "PodDisruptionBudget", "one"),
		"malformed":                                    object("../version", "Nope", "one"),
		"apiVersion":                                   y("{kind: Pod, metadata: {name: one}}"),
		"kind":                                         y("{apiVersion: v1, metadata: {name: one}}"),
		"generateName":                                 y("{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}"),
		"may not contain '/'":                          namespace("a/../b"),
	} {
		e.contains(e.refused("apply", manifest, kw{"namespace": omit}), fragment)
	}
}

func TestRepeatedObjectIsAnErrorOnlyIfItDiffers(t *testing.T) {
	e := setup(t)
	const text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: one}\ndata: {key: %s}\n---\n"
	e.succeeded(e.present(nil, kw{"source": e.write("same.yaml", fmt.Sprintf(text+text, "a", "a"))}))
	differing := e.write("differing.yaml", fmt.Sprintf(text+text, "a", "b"))
	e.failed(e.present(nil, kw{"source": differing}), differing+", line 1", differing+", line 6")
}

func TestObjectThatKubectlExportedAppliesAsUnchanged(t *testing.T) {
	e := setup(t)
	e.present(deployment("web", 0))
	e.unchanged(e.present(e.kubectl(nil, "get", "deployments", "-o", "yaml"), kw{"namespace": omit}))
}

func TestObjectThatIsBeingDeletedIsNotReportedAsPresent(t *testing.T) {
	e := setup(t)
	e.present(held(configMap("one")))
	e.startDeleting("configmap", "one")
	e.failed(e.present(held(configMap("one"))), "being deleted")
}

func TestServersWarningReachesTheResult(t *testing.T) {
	e := setup(t)
	warnings := e.present(deployment("web", 0, y(`
		ports: [{name: a, containerPort: 80}, {name: b, containerPort: 81}]
		resources: {limits: {memory: 100m}}`))).Warnings
	e.length(warnings, 1)
	e.startsWith(textOf(warnings[0]), "Deployment "+e.ns+"/web: ")
	e.contains(warnings[0], "fractional byte value")
}

func TestFunctionsThatWriteHonourAPreview(t *testing.T) {
	each(t, named("dry_run", "test"), func(e *env, argument string) {
		e.call("apply", configMap("one"))
		e.empty(writes(e.requests(func() {
			e.equal(e.callMap("apply", configMap("one", "key", "new"), kw{argument: true}).At("data.key"), "new")
			e.differs(e.call("delete_manifest", configMap("one"), kw{argument: true}), nil)
		})))
		e.equal(e.live("configmap", "one")["data"], M{"key": "value"})
	})
}
