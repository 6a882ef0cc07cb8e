package e2e

import (
	"testing"
)

func claimNamed(name string) M {
	return annotated(object("v1", "PersistentVolumeClaim", name,
		y("spec: {storageClassName: '', accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")),
		"pulumi.com/skipAwait", "true")
}

func idleJob(name string) M {
	return annotated(job(name, "true", M{"suspend": true}), "pulumi.com/skipAwait", "true")
}

var deployHealingCases = deployCases{
	"edits and deletions are undone, with no hook and no revision": func(d *deployer) {
		set := L{mapOne, deployment("web", 0), secret("db", "password", canary)}
		d.deploy(set)
		d.noWrites(func() { d.empty(d.ask("heal")["changes"]) })
		d.editAs("kubectl-set", "deployment", "web", inContainer("image: other"))
		d.editAs("kubectl-edit", "secret", "db", y("stringData: {password: %s}", liveCanary))
		d.delete("configmap", "one")
		d.noWrites(func() { d.length(d.ask("heal", preview)["changes"], 3) })
		healed := d.ask("heal")
		d.length(healed.Map("changes.applied"), 3)
		d.lacks(healed, canary, toBase64(canary))
		d.equal(d.storedDiff(), "")
		d.unchanged(d.deploy(set))
		d.equal(d.outcomes(), map[int]string{1: "succeeded"})
	},

	"it holds after a rollback": func(d *deployer) {
		d.deploy(mapOneWith("old"))
		d.deploy(mapOneWith("new"))
		d.rollBack()
		d.editAs("kubectl-edit", "configmap", "one", y("data: {key: edited}"))
		d.ask("heal")
		d.equal(d.dataOf("one"), M{"key": "old"})
	},

	"nothing is healed after a failure": func(d *deployer) {
		d.deploy(mapOne)
		d.refusal(mapOneWith("new"), unready())
		d.noWrites(func() { d.contains(d.refused("heal", d.name), "its latest revision, 2, has not succeeded") })
	},

	"a removal that has not ended is not undone": func(d *deployer) {
		d.deploy(mapOne, held(configMap("two")))
		d.timesOut("to be deleted", func(timeout kw) result { return d.attemptRemoval(timeout) })
		d.contains(d.refused("heal", d.name), "is being deleted")
		d.missing("configmap", "one")
		d.equal(d.row()["outcome"], "partly deleted")
	},

	"what runs once, and a claim, are not made again": func(d *deployer) {
		d.eventually("the ServiceAccount", func() bool { return d.get("serviceaccount", "default") != nil })
		d.deploy(mapOne, claimNamed("data"), idleJob("once"),
			pod("once", M{"restartPolicy": "Never", "schedulerName": "none"}), kw{"wait": false})
		for kind, name := range map[string]string{"persistentvolumeclaim": "data", "pod": "once", "job": "once", "configmap": "one"} {
			d.delete(kind, name)
		}
		healed := d.ask("heal")
		d.hasKeys(healed.Map("changes.applied"), d.mapKey("one"))
		d.contains(healed["remarks"], "a new claim would be empty", "a new Job would run again", "a new Pod would")
		d.hasNames("jobs,persistentvolumeclaims")
	},

	"autoscaled replicas and ignored fields are left alone": func(d *deployer) {
		set := L{configMap("one", "key", "value", "tuned", "1"), deployment("web", 1)}
		d.deploy(set, kw{"wait": false})
		d.unchanged(d.deploy(set, kw{"wait": false, "ignore_fields": "data.tuned"}))
		d.autoscaleWeb()
		d.editAs("kubectl-edit", "configmap", "one", y("data: {key: edited, tuned: '2'}"))
		d.hasKeys(d.ask("heal").Map("changes.applied"), d.mapKey("one"))
		d.equal(d.dataOf("one"), M{"key": "value", "tuned": "2"})
		d.equal(d.live("deployment", "web").At("spec.replicas"), 2)
		d.patchAs("kubectl", d.pathOf("deployment", "web")+"/scale", y("spec: {replicas: 3}"))
		d.equal(d.storedDiff(), "")
		d.equal(d.outcomes(), map[int]string{1: "succeeded"})
	},

	"fields that were added by hand go only on request": func(d *deployer) {
		d.deploy(deployment("web", 0))
		d.setEnvByHand()
		d.contains(d.ask("heal")["remarks"], "only remove_manual_fields: true")
		d.editAs("kubectl-edit", "deployment", "web", y("spec: {replicas: 1}"))
		d.contains(d.ask("heal")["remarks"], "is healed in part: only remove_manual_fields: true")
		d.contains(d.ask("heal", kw{"remove_manual_fields": true})["changes"], "DEBUG")
		d.deploy(deployment("web", 0), kw{"remove_manual_fields": true})
		d.setEnvByHand()
		d.contains(d.ask("heal")["changes"], "DEBUG")
	},

	"an object that cannot be healed holds up no other, and fails the job": func(d *deployer) {
		d.deploy(mapOne, configMap("two"))
		d.editAs("kubectl-edit", "configmap", "one", y("{data: {key: edited}, immutable: true}"))
		d.editAs("kubectl-edit", "configmap", "two", y("data: {key: edited}"))
		reply, err := d.reply("heal", d.name)
		d.must(err)
		d.equal(int(reply.GetRetcode()), 1)
		d.contains(string(reply.GetValue()), "/one cannot be healed")
		d.equal(d.dataOf("two"), M{"key": "value"})
	},

	"it waits for the lock": func(d *deployer) {
		d.deploy(mapOne)
		d.delete("configmap", "one")
		d.leaseGoesTo("other")
		d.contains(d.refused("heal", d.name, kw{"timeout": 2}), "which is held by 'other'")
		d.missing("configmap", "one")
		d.equal(d.row()["ok"], false)
	},
}

func TestHealingKeepsKappsVersionsAndStamps(t *testing.T) {
	d := setupApp(t)
	versioned := func(value string) M {
		return annotated(configMap("settings", "key", value), "kapp.k14s.io/versioned", "")
	}
	stamped := annotated(configMap("stamped"), "kapp.k14s.io/nonce", "")
	d.deploy(versioned("old"), stamped)
	d.deploy(versioned("new"), stamped)
	d.equal(d.storedDiff(), "")
	d.delete("configmap", "settings-ver-2")
	d.hasKeys(d.ask("heal").Map("changes.applied"), d.mapKey("settings-ver-2"))
	d.rollBack()
	d.equal(d.storedDiff(), "")
}

func TestNameOfBothAnAppAndAReleaseNeedsItsKind(t *testing.T) {
	d := setupApp(t)
	d.contains(d.refused("heal", "shop"), "app or release "+d.ns+"/shop not found")
	d.deploy(mapOne)
	newDeployer(d.env, releaseKind).deploy(configMap("two"))
	d.contains(d.refused("suspend", "shop"), "kind=app or kind=release")
	d.ask("suspend", kw{"kind": "release"})
	d.equal(pluck(d.callList("overview"), "suspended"), L{false, true})
}

func TestHealingLeavesWhatTheSourceHasSinceSaidToLeave(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne)
	d.unchanged(d.deploy(annotated(mapOne, "kapp.k14s.io/update-strategy", "skip")))
	d.editMap("one", "edited")
	d.empty(d.ask("heal")["changes"])
}
