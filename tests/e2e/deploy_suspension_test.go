package e2e

import (
	"testing"
)

var deploySuspensionCases = deployCases{
	"nothing writes to it until it is resumed": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 0))
		d.via(d.otherMinion("oncall")).ask("suspend", kw{"reason": "incident 4711"})
		d.editAs("kubectl-edit", "configmap", "one", y("data: {key: hotfix}"))
		taking := kw{"take_over": true}
		d.noWrites(func() {
			for _, r := range []result{
				d.attempt(mapOne, deployment("web", 0)), d.attempt(mapOne, preview), d.attemptRemoval(),
				d.other("rival").attempt(mapOne, taking), d.present(mapOne, taking), d.absent(mapOne, taking),
				d.state("configmap_present", kw{"name": "one", "data": M{"key": "typed"}}),
				d.state("configmap_absent", kw{"name": "one"}),
				d.state("labels_present", kw{"name": "one", "kind": "ConfigMap", "labels": M{"a": "b"}}),
				d.state("labels_absent", kw{"name": "web", "kind": "Deployment", "labels": L{byKind(d, "applyset.kubernetes.io/part-of", "app.kubernetes.io/managed-by")}}),
				d.state("mod_watch", kw{"name": "web", "namespace": d.ns, "sfun": "deployment_present"}),
				{Result: false, Comment: d.refused("heal", d.name)},
			} {
				d.failed(r, d.noun+" "+d.ns+"/shop is suspended by root on oncall since 20", ": incident 4711")
			}
		})
		d.equal(d.row()["suspended"], true)
		d.contains(d.call("plan", d.planArguments(mapOne)), "It is suspended by root on oncall")

		d.equal(d.ask("resume").At("was.reason"), "incident 4711")
		d.equal(d.ask("resume")["was"], nil)
		d.changed(d.deploy(mapOne, deployment("web", 0)))
	},

	"it holds for an object that is gone or has lost its marks, and for the namespace": func(d *deployer) {
		d.deploy(mapOne, configMap("two"))
		d.ask("suspend", kw{"reason": "incident"})
		d.equal(d.ask("suspend")["reason"], "incident")
		d.api("PUT", d.pathOf("configmap", "one"), mapOneWith("hotfix"))
		d.delete("configmap", "two")
		d.noWrites(func() {
			for _, r := range []result{
				d.present(mapOne, kw{"force_conflicts": true}), d.present(configMap("two")),
				d.other("rival").attempt(mapOne, kw{"take_over": true}),
				d.state("namespace_absent", kw{"name": d.ns}),
			} {
				d.failed(r, "/shop is suspended", "incident")
			}
		})
		d.changed(d.present(configMap("unrelated")))
	},

	"what a rollback keeps stays as it is in the cluster, and not as a revision has it": func(d *deployer) {
		d.deploy(mapOneWith("old"), secret("db", "password", "first"))
		d.deploy(mapOneWith("new"), secret("db", "password", "second"))
		d.editAs("kubectl-edit", "secret", "db", y("stringData: {password: rotated}"))
		d.rollBack(kw{"keep": "Secret/db"})
		d.equal(d.storedDiff(), "")
		d.equal(d.databasePassword(), "rotated")
	},

	"a state with no changes passes": func(d *deployer) {
		d.deploy(mapOne)
		d.noWrites(func() { d.ask("suspend", preview) })
		d.ask("suspend")
		d.noWrites(func() { d.unchanged(d.deploy(mapOne, kw{"ignore_labels": "x"}), "It is suspended by") })
	},

	"one that comes while a deploy waits for the lock stops that": func(d *deployer) {
		d.deploy(mapOne)
		suspend := func() { d.ask("suspend") }
		isOfLease := func(r request) bool { return r.Resource == "leases" }
		d.contains(d.throughProxy(once(after(suspend, forward), isOfLease)).refusal(mapOneWith("new")), "is suspended")
		d.equal(d.dataOf("one"), M{"key": "value"})
	},

	"a rollback works, and can suspend": func(d *deployer) {
		for _, value := range []string{"first", "second", "third"} {
			d.deploy(mapOneWith(value))
		}
		d.rollBack(kw{"suspend": true, "reason": "bad release"})
		d.contains(d.refusal(mapOneWith("third")), "bad release")
		d.rollBack(kw{"revision": 1})
		d.equal(d.dataOf("one"), M{"key": "first"})
		d.contains(d.refusal(mapOneWith("third")), "bad release")
		d.ask("resume")
		d.remove()
		d.hasNames("secrets")
	},

	"a rollback leaves what it is to keep, and so does healing": func(d *deployer) {
		d.deploy(mapOneWith("old"), secret("db", "password", canary+"-old"), configMap("gone"))
		d.deploy(mapOneWith("new"), secret("db", "password", canary), configMap("added"))
		d.contains(d.rollBack(preview)["remarks"], "/db would get back the old value of password")
		d.contains(d.refused(d.rollbackFunction, d.name, kw{"keep": "Secret/bd"}), "'Secret/bd', which is in neither")

		keep := kw{"keep": L{"secret/db", "ConfigMap/" + d.ns + "/added", d.mapKey("gone")}}
		d.lacks(d.rollBack(keep, preview)["remarks"], "old value")
		d.rollBack(keep)
		d.empty(d.ask("heal")["changes"])
		d.equal(d.dataOf("one"), M{"key": "old"})
		d.equal(d.live("secret", "db").Text("data.password"), toBase64(canary))
		d.hasNames("configmaps", "one", "added")
		// The old source is not what is deployed.
		d.changed(d.deploy(mapOneWith("old"), secret("db", "password", canary+"-old"), configMap("gone")))
	},
}

func TestSuspendedAppIsNotRenamed(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne)
	d.ask("suspend")
	d.contains(d.refused("rename_app", "shop", "store"), "is suspended")
}

// Release 0.1.0 refuses a release of which Helm's driver lists a Secret that it cannot decode.
func TestSuspendedReleaseLooksDamagedToOlderMinionsButNotToHelm(t *testing.T) {
	d := setupRelease(t)
	d.deploy()
	d.ask("suspend")
	d.length(d.list("secrets", "owner=helm,name=shop"), 2)
	d.length(d.callList("helm_releases"), 1)
	for _, major := range []int{3, 4} {
		d.contains(d.helm(major, "history"), "deployed")
	}
	d.ask("resume")
	d.hasNames("secrets", "sh.helm.release.v1.shop.v1")
}
