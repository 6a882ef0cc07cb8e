package e2e

import (
	"strings"
	"testing"
)

// widgetsIn is a CRD that has some versions, of which the last is stored.
func widgetsIn(prefix string, versions ...string) M {
	definition, all := crd(prefix, y("{size: {type: integer}, colour: {type: string}, shape: {type: string}}")), L{}
	for i, name := range versions {
		all = append(all, definition.Map("spec.versions.0").With("name", name).With("storage", i == len(versions)-1))
	}
	return definition.With("spec.versions", all)
}

// dropBetaVersion does what an operator's upgrade does: it stores the Widget as v1, and removes v1beta1.
func (e *env) dropBetaVersion() {
	e.patch("crd", widgets(e.ns), M{"spec": widgetsIn(e.ns, "v1beta1", "v1")["spec"]})
	isServed := func(version string) bool {
		code, _ := e.tryAPI("GET", "/apis/"+e.ns+".example.com/"+version+"/widgets", "", nil)
		return code == 200
	}
	e.eventually("v1", func() bool { return isServed("v1") })
	e.patch(widgets(e.ns), "one", y("spec: {shape: round}"))
	e.setStatus("crd", widgets(e.ns), M{"storedVersions": L{"v1"}})
	e.patch("crd", widgets(e.ns), M{"spec": widgetsIn(e.ns, "v1")["spec"]})
	e.eventually("the end of v1beta1", func() bool { return !isServed("v1beta1") })
}

func (e *env) installBetaWidgets() (one M) {
	e.create(widgetsIn(e.ns, "v1beta1"))
	one = widget(e.ns, y("{size: 1, colour: red}")).With("apiVersion", e.ns+".example.com/v1beta1")
	e.pathFor(one, "")
	return one
}

// upgradesAsPreviewed deploys, checks that the preview had the same diff for an object, and that nothing is left to do.
func (d *deployer) upgradesAsPreviewed(key string, arguments ...any) (done result) {
	d.Helper()
	var diff string
	d.noWrites(func() { diff = textOf(at(d.predicted(d.deploy(append(arguments, preview)...)).Changes[key], "diff")) })
	done = d.deploy(arguments...)
	d.equal(done.Changes.At("applied", key), "updated\n"+diff)
	d.noWrites(func() { d.unchanged(d.deploy(arguments...)) })
	return done
}

func tlsSecret(key string) M {
	return object("v1", "Secret", "tls", M{"data": M{"tls.key": toBase64(key), "tls.crt": ""}})
}

func (d *deployer) fillInKey() {
	d.patchAs("controller", d.pathOf("secret", "tls"), M{"data": M{"tls.key": toBase64("the private key"), "tls.crt": toBase64("the certificate")}})
}

func (d *deployer) hasKey(want string) {
	d.Helper()
	d.equal(d.live("secret", "tls").At("data", "tls.key"), toBase64(want))
}

// sloppy has what Helm 3 accepts: a variable and a port twice, and an unknown field.
func sloppy(last string) M {
	return deployment("web", 0, y(`
		env: [{name: A, value: first}, {name: B, value: $(A)}, {name: A, value: %s}]
		ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80, protocol: TCP}]
		unknown: 1`, last))
}

func (d *deployer) hasVariables(values ...any) {
	d.Helper()
	d.equal(pluck(d.live("deployment", "web").List(container+".env"), "value"), values)
}

var deployPastCases = deployCases{
	"managedFields of a version that is gone are migrated": func(d *deployer) {
		d.deploy(d.installBetaWidgets())
		d.dropBetaVersion()
		d.upgradesAsPreviewed(d.key(d.ns+".example.com/v1/Widget", "one"), widget(d.ns, M{"size": 2}))
		one := d.live(widgets(d.ns), "one")
		d.equal(one["spec"], y("{size: 2, shape: round}"))
		d.lacks(one.At("metadata.managedFields"), "v1beta1")
	},

	"an empty value that others fill in is theirs": func(d *deployer) {
		d.deploy(tlsSecret(""))
		d.fillInKey()
		d.noWrites(func() {
			d.unchanged(d.deploy(tlsSecret("")), `.data.tls.key keeps what has been filled in by "controller"`)
		})
		d.deploy(tlsSecret("").With("metadata.labels.new", "label"))
		d.hasKey("the private key")
		d.rollBack()
		d.hasKey("the private key")

		d.deploy(tlsSecret("the user's key"))
		d.hasKey("the user's key")
		d.fillInKey()
		d.contains(d.refusal(tlsSecret("")), "would be emptied")
		d.hasKey("the private key")
	},

	"a value that the last revision had is blanked, unless it is a Secret's": func(d *deployer) {
		d.deploy(configMap("one", "key", "the user's"))
		d.patchAs("controller", d.pathOf("configmap", "one"), y("data: {key: filled}"))
		d.deploy(configMap("one", "key", ""))
		d.equal(d.dataOf("one"), M{"key": ""})
	},

	"an empty value is left alone in another namespace too": func(d *deployer) {
		there := d.via(d.in(d.newNamespace()))
		placeholder := tlsSecret("").With("metadata.namespace", there.ns)
		d.deploy(placeholder)
		there.fillInKey()
		d.deploy(placeholder, mapA)
		there.hasKey("the private key")
	},

	"a claim's empty volumeName is left to the cluster": func(d *deployer) {
		claim := object("v1", "PersistentVolumeClaim", "data", y(
			"spec: {volumeName: '', storageClassName: none, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"))
		d.deploy(claim, kw{"wait": false})
		d.patchAs("binder", d.pathOf("pvc", "data"), y("spec: {volumeName: some}"))
		d.unchanged(d.deploy(claim, kw{"wait": false}))
		d.deploy(claim, mapA, kw{"wait": false})
	},

	"an empty list is no placeholder": func(d *deployer) {
		policy := object("networking.k8s.io/v1", "NetworkPolicy", "deny", y("spec: {podSelector: {}, ingress: []}"))
		d.deploy(policy)
		d.patchAs("k9s", d.pathOf("netpol", "deny"), y("spec: {ingress: [{}]}"))
		d.changed(d.deploy(policy))
		d.equal(d.live("netpol", "deny").At("spec.ingress"), nil)
	},

	"a failed revision and its rollback leave a placeholder alone, unless the value is its own": func(d *deployer) {
		d.deploy(tlsSecret("first"))
		d.patch("secret", "tls", y("data: {tls.key: null}"))
		d.refusal(tlsSecret(""), d.stalled())
		d.fillInKey()
		d.deploy(tlsSecret(""))
		d.hasKey("the private key")

		d.refusal(tlsSecret("of the failed one"), d.stalled(), withRollback)
		d.hasKey("")
	},

	"a placeholder in a list that is owned whole is left alone": func(d *deployer) {
		d.installWidgets()
		d = d.via(d.with(kw{"wait": false}))
		declared := func(size int) M { return widget(d.ns, y("items: [{name: a, ca: '', size: %d}]", size)) }
		d.deploy(declared(1))
		d.patchAs("controller", d.pathOf(widgets(d.ns), "one"), y("spec: {items: [{name: a, ca: filled, size: 1}]}"))
		d.unchanged(d.deploy(declared(1)))
		d.deploy(declared(2))
		d.unchanged(d.deploy(declared(2)))
		d.equal(d.live(widgets(d.ns), "one").At("spec.items.0"), y("{name: a, ca: filled, size: 2}"))
	},

	"a Pod's empty nodeName is left to the scheduler": func(d *deployer) {
		d.needsNode()
		unbound := pod("one", M{"nodeName": ""})
		d.deploy(unbound)
		d.unchanged(d.deploy(unbound))
		d.changed(d.deploy(unbound.With("metadata.labels.new", "label")))
		d.noWrites(func() { d.unchanged(d.deploy(unbound.With("metadata.labels.new", "label"))) })
	},

	"a hook's managedFields of a version that is gone are migrated": func(d *deployer) {
		kept := func(o M) M {
			return annotated(chartHook(o, "pre-install,pre-upgrade"), "helm.sh/hook-delete-policy", "hook-failed")
		}
		d.useChart(M{"one": kept(d.installBetaWidgets())})
		d.deploy()
		d.dropBetaVersion()
		d.useChart(M{"one": kept(widget(d.ns, M{"size": 2}))})
		d.deploy()
		d.equal(d.live(widgets(d.ns), "one").At("spec.size"), 2)
	},

	"a hook becomes an ordinary object": func(d *deployer) {
		d.useChart(M{"a": chartHook(configMap("a", "v", "1", "gone", "1"), "pre-install")})
		d.deploy()
		d.useChart(M{"a": configMap("a", "v", "2")})
		d.upgradesAsPreviewed(d.mapKey("a"))
		d.equal(d.dataOf("a"), M{"v": "2"})
		d.lacks(d.live("configmap", "a").At("metadata.annotations"), "hook")
		d.remove()
		d.missing("configmap", "a")
	},

	"an object that becomes a hook is not deleted, though the hook is not due": func(d *deployer) {
		d.useChart(M{"a": mapA, "b": configMap("b")})
		d.deploy()
		d.useChart(M{"a": chartHook(mapA, "pre-install")})
		d.deploy()
		d.useChart(M{"b": chartHook(configMap("b"), "pre-upgrade")})
		d.deploy(kw{"skip_hooks": true})
		d.unchanged(d.deploy())
		d.hasNames("configmaps", "a", "b", "shop-web")
	},

	"a chart may have what Helm 3 accepts": func(d *deployer) {
		key := d.key(deploymentKind, "web")
		d.useChart(M{"web": sloppy("last")})
		d.contains(d.deploy(preview).Warnings, `env has [name=\"A\"] more than once`, ".unknown is not a field")
		d.deploy()
		d.hasVariables("first", "$(A)", "last")
		d.equal(pluck(d.live("deployment", "web").List(container+".ports"), "name"), L{"http", "metrics"})
		d.noWrites(func() { d.unchanged(d.deploy()) })

		d.useChart(M{"web": sloppy("other")})
		d.upgradesAsPreviewed(key)
		d.hasVariables("first", "$(A)", "other")
		d.patch("deployment", "web", L{y("{op: replace, path: /spec/template/spec/containers/0/env/0/value, value: edited}")})
		d.changed(d.deploy())
		d.hasVariables("first", "$(A)", "other")

		d.useChart(M{"web": deployment("web", 0, y("env: [{name: A, value: other}]"))})
		d.empty(d.upgradesAsPreviewed(key).Warnings)
		d.hasVariables("other")
		d.equal(d.live("deployment", "web").At(container+".ports"), nil)
		d.rollBack(kw{"revision": 1})
		d.hasVariables("first", "$(A)", "last")
	},

	"of an object that a chart has twice the later counts, and a hook may be sloppy too": func(d *deployer) {
		d.useChart(M{"a": configMap("a", "v", "1"), "b": configMap("a", "v", "2"), "web": chartHook(sloppy("last"), "pre-install")})
		d.contains(d.deploy().Warnings, "the later wins", "the hook Deployment web has an unknown field")
		d.equal(d.dataOf("a"), M{"v": "2"})
		d.hasVariables("first", "$(A)", "last")
		d.unchanged(d.deploy())
	},

	"an empty item of a chart's list is left out": func(d *deployer) {
		d.useChart(M{"web": deployment("web", 0).With(podSpec+".imagePullSecrets", L{nil, M{"name": "a"}})})
		d.contains(d.deploy().Warnings, "imagePullSecrets has an empty item")
		d.length(d.live("deployment", "web").List(podSpec+".imagePullSecrets"), 1)
	},

	"items twice that no server accepts are refused before any write": func(d *deployer) {
		d.useChart(M{"web": deployment("web", 0).With(podSpec+".volumes", y("v: [{name: a}, {name: a}]")["v"])})
		d.noWrites(func() { d.contains(d.refusal(), "Duplicate value") })
	},

	"the objects of a failed revision are pruned after it has been trimmed": func(d *deployer) {
		limit, elsewhere := kw{"history_limit": 2}, d.in(d.newNamespace())
		d.deploy(mapA, limit)
		d.refusal(mapA, d.stalled(), configMap("stray").With("metadata.namespace", elsewhere.ns), limit)
		// These fail before anything is pruned.
		d.useChart(M{"settings": mapA, "never": hasty(chartHook(stalledJob(), "pre-upgrade"))})
		d.refusal(limit)
		d.refusal(limit)
		d.equal(d.outcomes()[2], "")
		elsewhere.live("configmap", "stray")
		d.deploy(mapA, limit)
		elsewhere.missing("configmap", "stray")
		d.lacks(d.names("secrets"), "salt-helm.shop")
	},

	"an autoscaler is known by what it does, not by its name": func(d *deployer) {
		web, scale := deployment("web", 1).With(podSpec+".nodeName", "none"), d.pathOf("deployment", "web")+"/scale"
		d = d.via(d.with(kw{"wait": false}))
		d.deploy(web)
		d.patchAs("k3s", scale, y("spec: {replicas: 2}"))
		d.changed(d.deploy(web))

		d.create(object("autoscaling/v2", "HorizontalPodAutoscaler", "web",
			y("spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}")))
		d.patchAs("k3s", scale, y("spec: {replicas: 2}"))
		d.unchanged(d.deploy(web), "its 2 replicas are left to HorizontalPodAutoscaler")
		d.scale("deployment", "web", 3)
		d.changed(d.deploy(web))
		d.delete("deployment", "web")
	},

	"OpenShift's pull secret stays in a ServiceAccount": func(d *deployer) {
		account := func(names ...string) M {
			secrets := L{}
			for _, name := range names {
				secrets = append(secrets, M{"name": name})
			}
			return object("v1", "ServiceAccount", "web", M{"imagePullSecrets": secrets})
		}
		d.deploy(account("mine"))
		d.patchAs("openshift-controller-manager", d.pathOf("sa", "web"), account("web-dockercfg-x7k2p", "mine"))
		d.unchanged(d.deploy(account("mine")))
		d.noWrites(func() { d.unchanged(d.deploy(account("mine"))) })
		d.deploy(account("other"))
		d.equal(pluck(d.live("sa", "web").List("imagePullSecrets"), "name"), L{"other", "web-dockercfg-x7k2p"})
	},
}

func TestPlainManifestsStayStrict(t *testing.T) {
	d := setupApp(t)
	d.contains(d.refusal(sloppy("last")), "not declared in schema")
	d.failed(d.present(sloppy("last").With(container+".unknown", omit)), "duplicate entries")
	d.contains(d.refusal(configMap("a", "v", "1"), configMap("a", "v", "2")), "also defined, differently")
}

func TestAManifestMigratesVersionsAndStillMindsConflicts(t *testing.T) {
	e := setup(t)
	e.changed(e.present(e.installBetaWidgets()))
	e.dropBetaVersion()
	e.noWrites(func() {
		e.failed(e.present(widget(e.ns, M{"shape": "square"})), `.spec.shape is owned by "kubectl-patch"`)
	})
	e.changed(e.present(widget(e.ns, M{"size": 2})))
	e.equal(e.live(widgets(e.ns), "one")["spec"], y("{size: 2, shape: round}"))
}

func TestARemovalGetsOverACRDThatLosesAVersionMeanwhile(t *testing.T) {
	d := setupApp(t)
	d.create(d.installBetaWidgets())
	d.deploy(mapA)
	d.eventually("discovery", func() bool { return strings.Contains(toJSON(d.call("api_resources")), d.ns+".example.com") })
	e, p := d.proxied()
	listsWidgets := func(r request) bool { return r.Resource == "widgets" && strings.Contains(r.Path, d.ns+".example.com") }
	p.follow(once(after(d.dropBetaVersion, forward), listsWidgets))
	d.changed(d.via(e).remove())
	d.length(p.faulted(), 1)
}
