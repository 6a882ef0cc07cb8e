package e2e

import (
	"fmt"
	"testing"
)

func TestAReleaseThatRendersDifferentlyInTheClusterIsUpgraded(t *testing.T) {
	eachInstaller(t, map[string]int{"Salt": 0, "helm 3": 3, "helm 4": 4}, func(d *deployer, major int) {
		has := fmt.Sprintf("{{ .Capabilities.APIVersions.Has `%s.example.com/v1` }}", d.ns)
		d.useChart(M{
			"a":    configMap("a", "has", has, "helm", "{{ .Capabilities.HelmVersion.Version }}"),
			"dice": chartDice(), "login": chartPassword,
		})
		d.installWith(major)
		d.noWrites(func() { d.unchanged(d.deploy()) })
		d.installWidgets()
		d.eventually("discovery", func() bool { return d.deploy(preview).Result == nil })
		d.changed(d.deploy(), "upgraded as revision 2")
		d.equal(d.dataOf("a")["has"], "true")
		d.noWrites(func() { d.unchanged(d.deploy()) })
	})
}

func TestACRDThatIsRenderedOnlyWhileItIsMissingStays(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"crd": fmt.Sprintf("{{ if not (.Capabilities.APIVersions.Has `%s.example.com/v1`) }}\n%s\n{{ end }}",
		d.ns, toYAML(crd(d.ns)))})
	d.deploy(withPruneData)
	d.unchanged(d.deploy(withPruneData))
}

func TestAChartIsNotRenderedWhileItsCapabilitiesAreTheSame(t *testing.T) {
	d := setupRelease(t)
	d.create(configMap("source"))
	found := "{{ (lookup `v1` `ConfigMap` .Release.Namespace `source`).data | len }}"
	d.useChart(M{"a": configMap("a", "kube", "{{ .Capabilities.KubeVersion.Version }}", "found", found)})
	d.deploy()
	d.installWidgets()
	for _, r := range d.requests(func() { d.unchanged(d.deploy()) }) {
		d.differs(r.Name, "source")
	}
}

// It runs alone, since an API that is down keeps every Namespace from going.
func TestAnAPIThatIsDownTakesNothingOutOfAChart(t *testing.T) {
	e, group := setupAlone(t), fresh()+".example.com"
	e.create(object("apiregistration.k8s.io/v1", "APIService", "v1."+group, y(`spec: {group: %s, version: v1,
		groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: %s, name: down}}`,
		group, e.ns)))
	defer e.delete("apiservice", "v1."+group)
	for _, kind := range deployerKinds {
		d := newDeployer(e, kind).other(kind.noun)
		d.useChart(M{"a": configMap(kind.noun, "has", "{{ .Capabilities.APIVersions.Has `"+group+"/v1/Widget` }}")})
		d.eventually("discovery", func() bool { return d.deploy().Result == true && d.dataOf(kind.noun)["has"] == "true" })
	}
}

func TestCRDsOfAChartAreUpdatedOnlyIfAsked(t *testing.T) {
	eachInstaller(t, map[string]int{"Salt": 0, "helm 3": 3, "helm 4": 4}, func(d *deployer, major int) {
		key, update := "apiextensions.k8s.io/v1/CustomResourceDefinition/"+widgets(d.ns), kw{"crds": "update"}
		d.useChart(M{"crds/widgets.yaml": crd(d.ns).With("spec.versions.0.deprecated", false)})
		d.installWith(major)
		d.lacks(d.unchanged(d.deploy()).Comment, "differs")
		d.noWrites(func() { d.unchanged(d.deploy(update)) })

		d.useChart(M{
			"crds/widgets.yaml": widgetsIn(d.ns, "v1"), "one": widget(d.ns, M{"colour": "red"}),
			"first": chartHook(widget(d.ns, M{"colour": "blue"}).With("metadata.name", "first"), "pre-upgrade"),
		})
		d.predicted(d.deploy(preview), widgets(d.ns)+" differs from the chart's")
		d.contains(d.upgradesAsPreviewed(key, update).Changes.At("applied", key), "colour")
		d.equal(d.live(widgets(d.ns), "one").At("spec.colour"), "red")
		d.equal(d.live(widgets(d.ns), "first").At("spec.colour"), "blue")

		d.rollBack()
		d.contains(d.live("crd", widgets(d.ns)), "colour")
		d.remove(withPruneData)
		d.live("crd", widgets(d.ns))
	})
}

func TestAnUpdateOfCRDsRemovesNothing(t *testing.T) {
	d, update := setupRelease(t), kw{"crds": "update"}
	d.useChart(M{"crds/widgets.yaml": widgetsIn(d.ns, "v1beta1", "v1")})
	d.deploy(kw{"crds": "skip"})
	d.missing("crd", widgets(d.ns))
	d.contains(d.refusal(update, kw{"skip_crds": true}), "contradicts")
	d.deploy(update)
	d.useChart(M{"crds/widgets.yaml": crd(d.ns)})
	d.noWrites(func() {
		d.contains(d.refusal(update), "would remove the version v1beta1, .spec.colour of v1, .spec.shape of v1")
	})
	d.changed(d.deploy(), "differs from the chart's")
}

// chartTest is a Pod that prints a secret, and exits with a status.
func chartTest(name, status string) M {
	test := pod(name, M{"restartPolicy": "Never"}).
		With("spec.containers.0.command", L{"sh", "-c", "echo " + name + " saw $word; exit " + status}).
		With("spec.containers.0.envFrom", L{y("secretRef: {name: login}")})
	return annotated(chartHook(test, "test"), "helm.sh/hook-delete-policy", "hook-succeeded")
}

func setupTestedRelease(t *testing.T) *deployer {
	d := setupRelease(t)
	d.needsNode()
	d.useChart(M{
		"values.yaml": M{"status": 0}, "login": secret("login", "word", "very-secret"),
		"a": chartTest("a", "{{ .Values.status }}"), "b": chartHook(job("b", "echo from the Job"), "test-success"),
		"c": chartMarker("for-tests", "test", -1),
	})
	return d
}

func TestHelmTestReturnsEachResultAndLog(t *testing.T) {
	d := setupTestedRelease(t)
	d.contains(d.refused("helm_test", "shop"), "not found")
	d.helm(3, "install", "--set", "status=3")
	d.noWrites(func() { d.hasKeys(d.ask("helm_test", preview).Map("tests"), "Job b", "Pod a") })

	reply, err := d.reply("helm_test", "shop")
	d.must(err)
	failed := fromJSON(reply.GetValue()).(M)
	d.equal(L{reply.GetRetcode(), failed["result"], failed.At("tests", "Pod a", "result")}, L{1, false, false})
	d.equal(failed.At("tests", "Job b"), M{"result": true, "log": "from the Job"})
	d.contains(failed.At("tests", "Pod a", "log"), "a saw ")
	d.contains(failed.At("tests", "Pod a", "comment"), "failed: it has ended\n  Pod a, container main")
	d.lacks(failed, "very-secret")
	d.matches(d.helm(4, "status"), `(?s)TEST SUITE: +a\n[^S]*Started.*?Phase: +Failed`)

	d.deploy()
	passed := d.ask("helm_test")
	d.equal(L{passed["revision"], passed["result"]}, L{2, true})
	d.contains(passed.At("tests", "Pod a", "log"), "a saw ")
	d.missing("pod", "a")
}

func TestAFailingTestFailsTheDeploy(t *testing.T) {
	d, tested := setupTestedRelease(t), kw{"run_tests": true, "wait": false}
	d.useChart(M{"b": nil})
	d.equal(d.deploy(tested, preview).Changes["hooks"], L{"test: ConfigMap for-tests", "test: Pod a"})
	d.length(d.deploy(tested).Changes.List("hooks"), 2)
	d.unchanged(d.deploy(tested))
	d.contains(d.refusal(tested, withValues("{status: 3, greeting: bad}"), withRollback),
		"the test hook Pod a", "a saw", "Rolled back to revision 1")
	d.equal(d.dataOf("shop-web")["greeting"], "hello")
	d.hasStatuses("superseded", "failed", "deployed")
}

func TestNumbersKeepTheTypesThatHelmGaveThem(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		d.useChart(M{"dice": chartDice(), "a": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {
			id: "{{ .Values.id }}", size: "{{ printf "%.0f" .Values.size }}", port: "{{ printf "%d" (first .Values.ports) }}",
			kube: "{{ .Capabilities.KubeVersion.Major }}"}}`})
		file := d.path(d.write("values.yaml", "size: 5000000"))
		d.helm(major, "install", "--set", "id=12345678,ports[0]=80", "--values", file)
		d.unchanged(d.deploy(withValues("{id: 12345678, size: 5000000, ports: [80]}")))

		for _, id := range []string{"12345678", "87654321"} {
			values := withValues("{id: " + id + ", size: 5000000, ports: [80], greeting: hi}")
			d.changed(d.deploy(values))
			d.equal(d.dataOf("a"), M{"id": id, "size": "5000000", "port": "80", "kube": "1"})
			d.unchanged(d.deploy(values))
		}
	})
}

func TestLargeNumbersKeepTheirDigits(t *testing.T) {
	d := setupRelease(t)
	chart := func(version string) M {
		return M{"settings": secret("a", "all", "{{ .Values.id }} {{ .Values.huge }} "+version)}
	}
	has := func(want string) { d.Helper(); d.equal(unbase64(d.live("secret", "a").Text("data.all")), want) }
	d.useChart(chart("one"))
	d.helm(3, "install", "--set", "id=12345678,huge=1234567890123456789")
	d.useChart(chart("two"))
	d.deploy(kw{"values": M{"id": 12345678, "huge": 1234567890123456789}})
	has("12345678 1234567890123456789 two")
	d.deploy(kw{"set": "id=12345678,huge=1234567890123456788"})
	has("12345678 1234567890123456788 two")
	d.unchanged(d.deploy(kw{"set": "id=12345678,huge=1234567890123456788"}))
}
