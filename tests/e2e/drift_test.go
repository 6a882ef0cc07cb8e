package e2e

import (
	"strings"
	"testing"
)

func TestValueThatTheServerRewritesIsNoChange(t *testing.T) {
	each(t, map[string]M{
		"quantities":          deployment("web", 0, y("resources: {limits: {cpu: 0.5, memory: '1000'}}")),
		"empty maps":          deployment("web", 0, y("{resources: {limits: {}, requests: {}}, args: []}")),
		"zero values":         deployment("web", 0, y("{stdin: false, env: [{name: EMPTY, value: ''}]}")),
		"default tolerations": pod("one", M{"schedulerName": "none"}),
		"default strategy": workload("StatefulSet", "db", 0).With("spec.updateStrategy", M{}).
			With("spec.volumeClaimTemplates", L{y(`
				metadata: {name: data}
				spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}`)}),
		"null": object("v1", "ConfigMap", "one", M{"data": nil}),
	}, func(e *env, manifest M) {
		e.changed(e.present(manifest))
		e.noWrites(func() { e.unchanged(e.present(manifest)) })
	})
}

func withCPULimit(cpu any) M {
	return deployment("web", 0).With(container+".resources.limits.cpu", cpu)
}

// managersOf returns the field managers whose entries mention a field, sorted.
func managersOf(live M, field string) []string {
	managers := M{}
	for _, entry := range live.List("metadata.managedFields") {
		if strings.Contains(toJSON(entry), field) {
			managers[entry.(M).Text("manager")] = true
		}
	}
	return managers.Keys()
}

func TestEqualQuantityIsNoConflict(t *testing.T) {
	e := setup(t)
	e.applyAs("vpa", withCPULimit("2"))
	e.unchanged(e.present(withCPULimit("2000m")))
	e.noWrites(func() { e.unchanged(e.present(withCPULimit("2000m"))) })
	e.equal(managersOf(e.live("deployment", "web"), "f:cpu"), L{"salt", "vpa"})
	e.failed(e.present(withCPULimit("2001m")))
}

func TestEqualZeroValueIsNoConflict(t *testing.T) {
	e := setup(t)
	web := deployment("web", 0, y("{stdin: false, env: [{name: EMPTY, value: ''}]}"))
	e.applyAs("kubectl", web)
	e.unchanged(e.present(web))
	e.noWrites(func() { e.unchanged(e.present(web)) })
	// Without force, which would hide a conflict with Salt.
	path := e.pathOf("deployment", "web") + "?fieldManager=kubectl"
	e.api("PATCH", path, web.With(container+".stdin", true), "application/apply-patch+yaml")
	e.failed(e.present(web), `.stdin is owned by "kubectl"`)
}

func TestOnePortNumberServesTCPAndUDP(t *testing.T) {
	e := setup(t)
	fields := map[string]M{"TCP": {}, "UDP": {"protocol": "UDP"}}
	for _, protocols := range [][]string{{"TCP"}, {"TCP", "UDP"}, {"UDP"}} {
		var ports, podPorts L
		for _, p := range protocols {
			ports = append(ports, merged(fields[p], M{"name": strings.ToLower(p), "port": 53}))
			podPorts = append(podPorts, merged(fields[p], M{"containerPort": 53}))
		}
		dns := L{object("v1", "Service", "dns").With("spec.ports", ports), deployment("web", 0, M{"ports": podPorts})}
		e.length(e.present(dns).Changes.Map("applied"), 2)
		e.equal(pluck(e.live("service", "dns").List("spec.ports"), "protocol"), protocols)
		e.equal(pluck(e.live("deployment", "web").List(container+".ports"), "protocol"), protocols)
		e.unchanged(e.present(dns))
	}
}

func TestAggregatedRoleKeepsItsControllersRules(t *testing.T) {
	e := setup(t)
	rules := L{y("{apiGroups: [''], resources: [pods], verbs: [get]}")}
	manifests := L{
		object(rbac, "ClusterRole", e.ns,
			y("{aggregationRule: {clusterRoleSelectors: [{matchLabels: {into: %s}}]}, rules: []}", e.ns)),
		object(rbac, "ClusterRole", e.ns+"-part", M{"rules": rules}).With("metadata.labels.into", e.ns),
	}
	e.present(manifests)
	e.waitFor("clusterrole", e.ns, "rules", rules)
	e.unchanged(e.present(manifests))
}

const caBundle = "webhooks.0.clientConfig.caBundle"

func TestInjectedCABundleIsKept(t *testing.T) {
	each(t, map[string]any{"null": nil, "empty": "", "line break": "Cg=="}, func(e *env, placeholder any) {
		hook := e.webhookAt("https://"+e.closedPort()).With(caBundle, placeholder)
		conversion := M{"conversionReviewVersions": L{"v1"}, "clientConfig": hook.At("webhooks.0.clientConfig")}
		manifests := L{hook, crd(e.ns).With("spec.conversion", M{"strategy": "Webhook", "webhook": conversion})}
		defer e.absent(manifests)
		e.empty(e.succeeded(e.present(manifests)).Warnings)
		bundle := toBase64(cluster().caPEM)
		inject := func(parent string) L {
			return L{M{"op": "add", "path": parent + "/clientConfig/caBundle", "value": bundle}}
		}
		e.patch("validatingwebhookconfiguration", e.ns, inject("/webhooks/0"))
		e.patch("crd", widgets(e.ns), inject("/spec/conversion/webhook"))
		e.unchanged(e.present(manifests))
		e.contains(e.live("crd", widgets(e.ns)), bundle)
	})
}

func TestUsersOwnCABundleIsAppliedAndABrokenOneNamed(t *testing.T) {
	e := setup(t)
	hook := e.webhookAt("https://" + e.closedPort())
	defer e.absent(hook)
	e.equal(e.callMap("apply", hook).At(caBundle), toBase64(cluster().caPEM))
	e.contains(at(e.present(hook.With(caBundle, "${CA_BUNDLE}"), preview).Warnings, "0"),
		"caBundle is not a certificate")
}

func TestFieldThatAnotherPutInOurEmptyMapIsClaimedOnceDeclared(t *testing.T) {
	each(t, map[string]any{"text": "500m", "number": 0.5}, func(e *env, cpu any) {
		e.present(deployment("web", 0, M{"resources": M{}}))
		e.applyAs("another", withCPULimit("500m"))
		e.unchanged(e.present(withCPULimit(cpu)))
		e.applyAs("another", deployment("web", 0))
		e.equal(e.live("deployment", "web").At(container+".resources"), y("limits: {cpu: 500m}"))
	})
}
