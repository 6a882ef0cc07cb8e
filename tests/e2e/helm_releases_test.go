package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestReleaseIsPreviewedInstalledUpgradedAndRemoved(t *testing.T) {
	d := setupRelease(t)
	settings, extra, hi := d.mapKey("shop-web"), d.mapKey("extra"), withValues("greeting: hi")
	d.useChart(M{"web": deployment("web", 0), "login": chartPassword, "extra": configMap("extra")})
	d.noWrites(func() { d.equal(at(d.predicted(d.deploy(preview)).Changes[settings], "new"), "would create") })

	d.equal(d.deploy().Comment, "Release "+d.ns+"/shop installed as revision 1")
	password := d.live("secret", "shop-login")["data"]
	d.noWrites(func() {
		d.unchanged(d.deploy())
		d.unchanged(d.deploy(preview))
	})

	d.useChart(M{"extra": nil})
	predicted := d.deploy(hi, preview).Changes
	diff := predicted.Text(settings + ".diff")
	d.contains(diff, "data.greeting: hello -> hi")
	d.equal(d.deploy(hi).Changes, M{
		"applied": M{settings: "updated\n" + diff},
		"deleted": M{extra: "deleted"},
		"release": y("{revision: {old: 1, new: 2}, values: 'changed: greeting'}"),
	})
	d.hasKeys(predicted, settings, extra, "release")
	d.equal(d.live("secret", "shop-login")["data"], password)
	d.hasStatuses("superseded", "deployed")
	d.equal(pluck(d.helmJSON(3, "history").(L), "status"), L{"superseded", "deployed"})
	d.equal(d.helmJSON(4, "get values"), M{"greeting": "hi"})

	d.predicted(d.remove(preview))
	d.length(d.remove().Changes.Map("deleted"), 3)
	d.hasNames("secrets,deployments")
	d.unchanged(d.remove())
}

func TestWhatAReleaseIgnoresOrWhatHasExpiredIsNoDrift(t *testing.T) {
	d := setupRelease(t)
	d.needsNode()
	d.useChart(M{"once": job("once", "true", jobTTL(0))})
	d.deploy()
	d.waitForNoJob()
	d.patch("configmap", "shop-web", y("data: {greeting: edited}"))
	d.unchanged(d.deploy(kw{"ignore_fields": L{"data.greeting"}}))
}

func TestSecretsAndValuesOfAReleaseAreHiddenEverywhere(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{
		"keys":     secret("one", "pin", "{{ .Values.pin }}"),
		"settings": configMap("shop-web", "url", "db://{{ .Values.dbPassword }}"),
	})
	d.deploy(withValues("{pin: first-secret-pin, dbPassword: first-secret-word}"))
	values := withValues("{pin: second-secret-pin, dbPassword: second-secret-word}")
	predicted, done, shown := d.deploy(values, preview), d.deploy(values), d.ask("show_helm_release")
	d.equal(predicted.Changes.At("release.values"), "changed: dbPassword, pin")
	d.equal(shown["values"], M{"pin": "<hidden>", "dbPassword": "<hidden>"})
	d.lacks(L{predicted, done, shown, d.history(), d.rollBack()}, "-secret-", toBase64("second-secret-pin"))
	d.equal(d.ask("show_helm_release", kw{"show_values": true}).At("values.pin"), "first-secret-pin")
}

func TestCRDsAndTheNamespaceOfAReleaseComeFirstAndStay(t *testing.T) {
	d, create := setupRelease(t), kw{"create_namespace": true}
	d = d.via(d.in(fresh()))
	d.useChart(M{"crds/it.yaml": crd(d.ns), "one": widget(d.ns)})
	d.contains(d.refusal(preview), "set create_namespace: true")
	d.contains(d.deploy(create, preview).Comment, "Not yet validated")
	d.length(d.deploy(create).Changes.Map("applied"), 4)
	d.unchanged(d.deploy(create))

	d.length(d.remove().Changes.Map("deleted"), 2)
	d.live("crd", widgets(d.ns))
	d.live("namespace", d.ns)
}

func TestReleaseNeverDeletesItsOwnNamespace(t *testing.T) {
	d := setupRelease(t)
	d = d.via(d.in(fresh()))
	d.useChart(M{"home": namespace(d.ns)})
	d.deploy()
	d.useChart(M{"home": nil})
	d.contains(d.deploy().Comment, "stays: the release itself is in it")
	d.equal(d.live("namespace", d.ns).At("status.phase"), "Active")
}

func TestReleaseNeitherTakesNorDeletesWhatIsKeptOrAnothers(t *testing.T) {
	d := setupRelease(t)
	d.create(object("v1", "ConfigMap", "shop-web"))
	d.useChart(M{"kept": annotated(configMap("kept"), "helm.sh/resource-policy", "Keep")})
	d.contains(d.refusal(), "is not the release's; set take_over: true")
	d.equal(d.call("show_helm_release", d.name), nil)

	d.deploy(withTakeOver)
	d.contains(d.other("other").refusal(), "belongs to the release "+d.ns+"/shop")

	d.patch("configmap", "shop-web", annotated(M{}, "meta.helm.sh/release-name", "b"))
	d.contains(d.remove().Comment,
		"kept stays: it has the annotation helm.sh/resource-policy", "shop-web stays: it is not this release's")
}

func TestReleaseThatFluxHasMadeNeedsTakeOver(t *testing.T) {
	d := setupRelease(t)
	d.deploy(mapA, mapB)
	for _, name := range []string{"a", "b"} {
		d.patch("configmap", name, y("metadata: {labels: {helm.toolkit.fluxcd.io/name: shop}}"))
	}
	d.contains(d.refusal(mapA, mapB), "belongs to Flux's HelmRelease shop")
	d.deploy(mapA, withTakeOver)
	d.unchanged(d.deploy(mapA))
	d.remove()
	d.hasNames("configmaps", "b")
}

// An app's objects are checked before its hooks run.
func TestHookOfAReleaseMayBringTheKindOfAnObject(t *testing.T) {
	d, group := setupRelease(t), fresh()
	d.useChart(M{"a": chartHook(crd(group), "pre-install"), "b": widget(group)})
	d.contains(d.deploy(preview).Comment, "Not yet validated")
	d.length(d.deploy().Changes.Map("applied"), 2)
}

func TestDamagedRevisionIsNotTakenForNoRelease(t *testing.T) {
	d := setupRelease(t)
	d.deploy()
	d.patch("secret", "sh.helm.release.v1.shop.v1", y("data: {release: AAAA}"))
	d.contains(d.refusal(), "is damaged")
	d.failed(d.attemptRemoval(), "is damaged")
}

func TestReleaseWhoseTemplateNeverEndsIsGivenUp(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"loop": "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"})
	d.deployTimesOut("did not end in time")
}

func TestGoodInstallStaysWhenTheTidyingAfterItFails(t *testing.T) {
	d, isDeployed := setupRelease(t), false
	denied := d.throughProxy(always(status(http.StatusForbidden, "Forbidden", "denied"), func(r request) bool {
		isDeployed = isDeployed || r.Verb == "update" && r.Resource == "secrets"
		return isDeployed && r.Verb == "list" && r.Resource == "secrets"
	}))
	d.lacks(strings.ToLower(denied.refusal(withRollback)), "rollback")
	d.hasStatuses("deployed")
}
