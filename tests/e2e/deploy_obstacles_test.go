package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// nodePorts gives each test a port of its own, from those that the server hands out last.
var nodePorts atomic.Int32

func nodePortService(name string, port int) M {
	return object("v1", "Service", name, y("spec: {type: NodePort, ports: [{port: 80, nodePort: %d}]}", port))
}

func freeNodePort() int { return 30010 + int(nodePorts.Add(1)) }

// hookThatMay returns the templates of a pre-upgrade Job named "fix", whose ServiceAccount has a right.
// With no verb it has none, like a migration.
func (d *deployer) hookThatMay(verb, group, resource string) M {
	d.needsNode()
	first := func(o M) M { return weightedChartHook(o, "pre-upgrade", -1) }
	role := object(rbac, "ClusterRole", d.ns, y("rules: [{verbs: [%s], apiGroups: [%q], resources: [%s]}]", verb, group, resource))
	return M{
		"account": first(object("v1", "ServiceAccount", "fix")),
		"role":    first(role),
		"binding": first(object(rbac, "ClusterRoleBinding", d.ns,
			y("{roleRef: {kind: ClusterRole, name: %s}, subjects: [{kind: ServiceAccount, name: fix, namespace: %[1]s}]}", d.ns))),
		"fix": chartHook(job("fix", "true").With(podSpec+".serviceAccountName", "fix"), "pre-upgrade"),
	}
}

// asTheHook returns a deployer for which act happens when the Job "fix" is created.
func (d *deployer) asTheHook(act func()) *deployer {
	isTheJob := func(r request) bool { return isWrite(r) && r.Resource == "jobs" && r.Name == "fix" }
	return d.throughProxy(once(after(act, forward), isTheJob))
}

// deadWebhook is called for all writes and deletions in the namespace.
func (d *deployer) deadWebhook(resources ...any) M {
	rule := y("{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], scope: Namespaced}").With("resources", resources)
	configuration := d.webhookAt("https://"+d.closedPort()).With("webhooks.0.rules", L{rule})
	d.Cleanup(func() { d.tryAPI("DELETE", d.pathFor(configuration, d.ns), "", nil) })
	return configuration
}

// deployDeadWebhook deploys some objects with a webhook, which then goes down.
func (d *deployer) deployDeadWebhook(resources L, objects ...any) {
	d.deploy(append(objects, d.deadWebhook(resources...).With("webhooks.0.objectSelector",
		y("matchLabels: {not: yet}")))...)
	d.patch("validatingwebhookconfiguration", d.ns, L{y("{op: remove, path: /webhooks/0/objectSelector}")})
	d.eventually("the webhook", func() bool { return !d.isAdmitted(configMap("probe")) })
}

func selectingApp(app string) M {
	return deployment("web", 0).With("spec.selector.matchLabels.app", app).With("spec.template.metadata.labels.app", app)
}

var deployObstacleCases = deployCases{
	"an immutable field is left to a hook that may delete the object": func(d *deployer) {
		d.useChart(M{"web": selectingApp("old")})
		d.deploy()
		d.useChart(merged(d.hookThatMay("get", "apps", "deployments"), M{"web": selectingApp("new")}))
		d.noWrites(func() { d.contains(d.refusal(), "spec.selector is immutable", "No hook that runs first has the right") })

		d.useChart(merged(d.hookThatMay("delete", "apps", "deployments"), M{"web": selectingApp("new").With("spec.replicas", -1)}))
		d.noWrites(func() { d.contains(d.refusal(), "Nothing was applied") })

		d.useChart(M{"web": selectingApp("new")})
		d.predicted(d.deploy(preview), "Not yet validated: Deployment", "Job "+d.ns+"/fix")
		d.asTheHook(func() { d.delete("deployment", "web") }).deploy()
		d.equal(d.live("deployment", "web").At("spec.selector.matchLabels.app"), "new")
		d.unchanged(d.deploy())

		// The rights are in the cluster by now, and the hook does nothing this time.
		d.useChart(M{"web": selectingApp("third"), "role": nil, "binding": nil, "account": nil})
		d.contains(d.refusal(), "spec.selector is immutable")
		d.equal(d.outcomes()[3], "failed")
	},

	"a hook that is a CRD is waited for, but only if it changes": func(d *deployer) {
		colours := func(all ...any) M {
			return chartHook(crd(d.ns, M{"colour": M{"type": "string", "enum": all}}), "pre-install,pre-upgrade")
		}
		migration := chartMarker("migration", "pre-upgrade", 1)
		d.useChart(M{"crd": colours("red"), "one": widget(d.ns, M{"colour": "red"}), "migration": migration})
		d.deploy()
		d.useChart(M{"one": widget(d.ns, M{"colour": "blue"})})
		d.noWrites(func() { d.contains(d.refusal(), `Unsupported value: "blue"`) })

		d.useChart(M{"crd": colours("red", "blue")})
		d.predicted(d.deploy(preview), "Not yet validated: Widget")
		d.deploy()
		d.equal(d.live(widgets(d.ns), "one").At("spec.colour"), "blue")
		d.unchanged(d.deploy())
	},

	"a new field is left to a hook that may upgrade its CRD": func(d *deployer) {
		d.create(crd(d.ns))
		d.pathOf(widgets(d.ns), "")
		d.useChart(M{"one": widget(d.ns)})
		d.deploy()
		d.useChart(d.hookThatMay("patch", "apiextensions.k8s.io", "customresourcedefinitions"))
		d.useChart(M{"one": widget(d.ns, M{"size": 1, "colour": "red"})})
		upgraded := crd(d.ns, y("{size: {type: integer}, colour: {type: string}}"))
		done := d.asTheHook(func() { d.applyAs("hook", upgraded) }).deploy()
		d.empty(done.Warnings)
		d.equal(d.live(widgets(d.ns), "one").At("spec.colour"), "red")
	},

	"a Pod may need a hook's ServiceAccount, but not a misspelt one": func(d *deployer) {
		using := func(account string) M { return pod("one", M{"serviceAccountName": account, "nodeName": "none"}) }
		d.useChart(M{"account": chartHook(object("v1", "ServiceAccount", "early"), "pre-install"), "one": using("erly")})
		d.noWrites(func() { d.contains(d.refusal(), `serviceaccount "erly" not found`) })
		d.useChart(M{"one": using("early")})
		d.predicted(d.deploy(preview), "Not yet validated: Pod", "ServiceAccount "+d.ns+"/early")
		d.deploy(kw{"wait": false})
		d.live("pod", "one")
	},

	"a kind that is misspelt is refused before a hook runs": func(d *deployer) {
		d.useChart(M{"a": chartMarker("migration", "pre-install", 0), "b": deployment("web", 0).With("kind", "Deploymnet")})
		d.noWrites(func() { d.contains(d.refusal(), "Deploymnet") })
	},

	"a Service is renamed with its node port, and back": func(d *deployer) {
		port := freeNodePort()
		d.deploy(nodePortService("old", port))
		d.noWrites(func() {
			d.contains(d.refusal(nodePortService("new", port).With("spec.sessionAffinity", "Typo")), "Typo")
			d.contains(d.refusal(nodePortService("new", port), nodePortService("old", port)), "already allocated")
			d.predicted(d.deploy(nodePortService("new", port), preview), "only after the change to: Service "+d.ns+"/old")
		})
		done := d.deploy(nodePortService("new", port)).Changes
		d.hasKeys(done.Map("deleted"), d.key("v1/Service", "old"))
		d.equal(d.live("service", "new").At("spec.ports.0.nodePort"), port)
		d.unchanged(d.deploy(nodePortService("new", port)))
		d.rollBack()
		d.hasNames("services", "old")
	},

	"a Service that is in the way is awaited, even if it asks not to be": func(d *deployer) {
		port := freeNodePort()
		d.deploy(annotated(held(nodePortService("old", port)), "pulumi.com/skipAwait", "true"))
		d.deployTimesOut("example.com/hold", nodePortService("new", port))
		d.patch("service", "old", y("metadata: {finalizers: null}"))
		d.deploy(nodePortService("new", port))
	},

	"a node port moves from one Service to another, but is not taken from a stranger": func(d *deployer) {
		one, other, foreign := freeNodePort(), freeNodePort(), freeNodePort()
		d.create(nodePortService("foreign", foreign))
		d.deploy(nodePortService("a", one))
		d.contains(d.refusal(nodePortService("b", foreign)), "already allocated")
		d.deploy(nodePortService("b", one), nodePortService("a", other))
		d.hasNames("services", "a", "b", "foreign")
		d.noWrites(func() {
			d.contains(d.refusal(nodePortService("a", one), nodePortService("b", other)), "already allocated")
		})
	},

	"its own dead webhook does not block a removal": func(d *deployer) {
		d.deployDeadWebhook(L{"*"}, mapA)
		d.noWrites(func() { d.predicted(d.remove(preview)) })
		d.length(d.remove().Changes.Map("deleted"), 2)
		d.hasNames("configmaps,secrets")
	},

	"its own dead webhook for updates does not block a removal": func(d *deployer) {
		d.deployDeadWebhook(L{"configmaps"}, mapA)
		d.patch("validatingwebhookconfiguration", d.ns, L{
			y("{op: replace, path: /webhooks/0/rules/0/operations, value: [UPDATE]}"),
			y("{op: replace, path: /webhooks/0/rules/0/resources, value: [secrets]}"),
		})
		d.eventually("the change", func() bool { return d.isAdmitted(configMap("probe")) })
		d.remove()
		d.hasNames("configmaps,secrets")
	},

	"its own dead webhook does not block the upgrade that drops it": func(d *deployer) {
		d.deployDeadWebhook(L{"configmaps"}, configMap("a", "v", "1"))
		d.noWrites(func() { d.predicted(d.deploy(configMap("a", "v", "2"), preview), "Not yet validated") })
		d.length(d.deploy(configMap("a", "v", "2")).Changes.Map("deleted"), 1)
		d.equal(d.dataOf("a"), M{"v": "2"})
	},

	"a Namespace that is being deleted is waited out": func(d *deployer) {
		d.ns = fresh()
		home := byKind(d, kw{}, kw{"create_namespace": true})
		objects := byKind(d, L{namespace(d.ns), mapA}, L{mapA})
		d.deploy(objects, home)
		d.create(held(configMap("held")))
		d.startDeleting("namespace", d.ns)
		d.predicted(d.deploy(objects, home, preview), "Not yet validated")
		d.deployTimesOut("Namespace "+d.ns, objects, home)

		release := func() { d.patch("configmap", "held", y("metadata: {finalizers: null}")) }
		d.via(d.onceWatching(release)).deploy(objects, home)
		d.hasNames("configmaps", "a")
		d.unchanged(d.deploy(objects, home))
	},

	"aggregated ClusterRoles go before those that they gather": func(d *deployer) {
		role := func(name, partOf string) M {
			return object(rbac, "ClusterRole", d.ns+name).With("metadata.labels", M{d.ns: partOf})
		}
		gathering := func(name, partOf string) M {
			return role(name, partOf).With("aggregationRule", y("clusterRoleSelectors: [{matchLabels: {%s: %q}}]", d.ns, name))
		}
		part := role("a", "b").With("rules", L{y("{verbs: [get], apiGroups: [''], resources: [pods]}")})
		d.deploy(part, gathering("b", "c"), gathering("c", "none"))
		d.waitFor("clusterrole", d.ns+"c", "rules.0.verbs", L{"get"})
		var order []string
		slowly := func(r request) fault { // so that roles which are deleted at once would be in the wrong order
			if r.Verb != "delete" || isDryRun(r) || r.Resource != "clusterroles" {
				return nil
			}
			name := strings.TrimPrefix(r.Name, d.ns)
			return after(func() { time.Sleep(time.Duration(name[0]-'a') * 200 * time.Millisecond); order = append(order, name) }, forward)
		}
		d.throughProxy(slowly).remove()
		d.equal(order, L{"c", "b", "a"})
		for _, name := range order {
			d.missing("clusterrole", d.ns+name)
		}
	},

	"a custom resource with a finalizer goes before its operator": func(d *deployer) {
		d.create(crd(d.ns))
		d.pathOf(widgets(d.ns), "")
		d.deploy(held(widget(d.ns)), deployment("operator", 0))
		d.timesOut("example.com/hold", func(timeout kw) result { return d.attemptRemoval(timeout) })
		d.live("deployment", "operator")
		d.patch(widgets(d.ns), "one", y("metadata: {finalizers: null}"))
		d.remove()
		d.missing("deployment", "operator")
	},
}

func TestManifestsAreDeletedDespiteTheirOwnDeadWebhook(t *testing.T) {
	d := setupApp(t)
	objects := L{mapA, d.deadWebhook("configmaps")}
	d.changed(d.present(objects))
	d.eventually("the webhook", func() bool { return !d.isAdmitted(configMap("probe")) })
	d.predicted(d.absent(objects, preview))
	d.changed(d.absent(objects))
	d.hasNames("configmaps")
}

// It runs alone, since it keeps every Namespace from going.
func TestDeadConversionWebhookOfAnotherKindBlocksNoRemoval(t *testing.T) {
	d := newDeployer(setupAlone(t), appKind)
	d.create(crd(d.ns))
	d.create(widget(d.ns))
	stored := crd(d.ns).Map("spec.versions.0")
	d.patch("crd", widgets(d.ns), M{"spec": M{
		"versions": L{stored.With("storage", false), stored.With("name", "v2")},
		"conversion": y("{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: 'https://%s'}}}",
			d.closedPort()),
	}})
	defer func() {
		d.patch("crd", widgets(d.ns), y("spec: {conversion: {strategy: None, webhook: null}}"))
		d.delete("crd", widgets(d.ns))
	}()
	d.eventually("the webhook", func() bool {
		code, _ := d.tryAPI("GET", "/apis/"+d.ns+".example.com/v2/namespaces/"+d.ns+"/widgets/one", "", nil)
		return code == 500
	})
	d.deploy(mapA)
	d.changed(d.remove())
	d.hasNames("configmaps,secrets")
}
