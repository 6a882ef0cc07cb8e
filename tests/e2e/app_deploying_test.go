package e2e

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

const appDependsOn = "config.kubernetes.io/depends-on"

var (
	appWeb  = deployment("web", 0, y("envFrom: [{configMapRef: {name: one}}, {secretRef: {name: one}}]"))
	appIdle = deployment("idle", 0)
)

func (d *deployer) webTemplate() M {
	d.Helper()
	return d.live("deployment", "web").Map("spec.template")
}

func TestChangedConfigurationRollsItsUsersAndNoOthers(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne, secret("one", "password", "first-4711"), appWeb, appIdle)
	before := d.webTemplate()
	changed := L{mapOne, secret("one", "password", "second-4711"), appWeb, appIdle}
	keys := []string{d.key(secretKind, "one"), d.key(deploymentKind, "web")}
	d.hasKeys(d.deploy(changed, preview).Changes, keys...)
	changes := d.deploy(changed).Changes
	d.hasKeys(changes.Map("applied"), keys...)
	d.lacks(changes, "4711")
	stamp := d.only(d.webTemplate().Map("metadata.annotations")).(string)
	d.lacks(fmt.Sprintf("%x", sha256.Sum256([]byte("second-4711"))), stamp)
	d.unchanged(d.deploy(changed))
	d.rollBack()
	d.equal(d.webTemplate(), before)
}

func TestAdoptionRollsOnlyForAChange(t *testing.T) {
	d := setupApp(t)
	d.create(configMap("one", "key", "value", "others", "key"), secret("one", "password", "same"), appWeb)
	before := d.webTemplate()
	d.deploy(appWeb)
	d.deploy(appWeb, mapOne)
	d.equal(d.webTemplate(), before)
	d.deploy(appWeb, mapOne, secret("one", "password", "another"))
	d.differs(d.webTemplate(), before)
}

func TestRestartsOfAnAppCanBeTurnedOff(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOneWith("1"), appWeb)
	d.deploy(mapOneWith("2"), appWeb)
	before := d.webTemplate()
	d.deploy(mapOneWith("3"), appWeb, kw{"restart_on_config_change": false})
	d.equal(d.webTemplate(), before)
}

func TestJobOfAnAppRunsAgainOnlyWhenItChanges(t *testing.T) {
	d := setupApp(t)
	d.needsNode()
	key, expiring := d.key(deployJobKind, "once"), job("once", "true", jobTTL(0))
	d.deploy(job("once", "true"))
	d.unchanged(d.deploy(job("once", "true")))
	d.equal(at(d.deploy(expiring, preview).Changes[key], "new"), "would replace")
	d.startsWith(d.deploy(expiring).Changes.Text("applied", key), "replaced")
	d.waitForNoJob()
	d.noWrites(func() { d.unchanged(d.deploy(expiring)) })
	d.equal(d.deploy(expiring, mapOne).Changes, M{"applied": M{d.mapKey("one"): "created"}})
	d.unchanged(d.deploy(expiring, mapOne))
	d.equal(d.ask("show_app")["ready"], true)
	d.differs(d.deploy(job("once", ":", jobTTL(0)), withoutWait).Changes.At("applied", key), nil)
}

// appMigration returns a Job, and a Deployment that comes after it.
func appMigration(script string, spec ...M) L {
	return L{
		kappAnnotated(job("once", script, spec...), "change-group", "example.com/migrations"),
		kappAnnotated(appIdle, "change-rule", "upsert after upserting example.com/migrations"),
	}
}

func TestFailedMigrationHoldsTheDeploymentBackOnEveryRun(t *testing.T) {
	d, failing := setupApp(t), appMigration("echo no such table; exit 1")
	d.needsNode()
	d.contains(d.refusal(failing, withoutWait), "no such table")
	d.contains(d.refusal(failing, withoutWait, preview), "no such table")
	d.endsWith(d.refusal(failing), "Nothing was applied.")
	d.hasNames("deployments")
	d.deploy(appMigration("true"))
	completed := d.live("job", "once").Text("status.completionTime")
	created := d.live("deployment", "idle").Text("metadata.creationTimestamp")
	d.that(completed != "" && completed <= created, completed, created)
}

func TestFailedJobThatHasExpiredStaysFailed(t *testing.T) {
	d, failing := setupApp(t), appMigration("exit 1", jobTTL(0))
	d.needsNode()
	d.refusal(failing)
	d.waitForNoJob()
	d.contains(d.refusal(failing), "time to live has removed it")
	d.hasKeys(d.attempt(failing, withRetry).Changes.Map("applied"), d.key(deployJobKind, "once"))
	d.hasNames("deployments")
}

func TestFailureOfAJobThatWasNotAwaitedIsRemembered(t *testing.T) {
	d, failing := setupApp(t), appMigration("exit 1", jobTTL(3600))
	d.needsNode()
	d.deploy(failing[0], withoutWait)
	d.waitForJob("Failed")
	d.refusal(failing[0])
	d.delete("job", "once")
	d.contains(d.refusal(failing), "it failed")
}

func TestJobThatWasNeverMadeIsMadeByTheNextRun(t *testing.T) {
	d := setupApp(t)
	later := annotated(stalledJob(jobTTL(0)), appDependsOn, "/namespaces/"+d.ns+"/Service/lb")
	d.refusal(unready(), later)
	d.setStatus("service", "lb", y("loadBalancer: {ingress: [{}]}"))
	d.differs(d.deploy(unready(), later, withoutWait).Changes.At("applied", d.key(deployJobKind, "once")), nil)
}

func TestPlainManifestsFollowDependsOnBothWays(t *testing.T) {
	e := setup(t)
	objects := L{appWeb, annotated(mapOne, appDependsOn, "apps/namespaces/"+e.ns+"/Deployment/idle"), appIdle}
	names := []string{}
	for _, r := range writes(e.requests(func() {
		e.succeeded(e.present(objects))
		e.succeeded(e.absent(objects))
	})) {
		names = append(names, r.Name)
	}
	e.equal(names, L{"idle", "one", "web", "web", "one", "idle"})
}

func TestTimeoutBetweenObjectsHasTheDiagnosis(t *testing.T) {
	e := setup(t).needsNode()
	stuck := kappAnnotated(deployment("db", 1, M{"image": "localhost:1/missing"}), "change-group", "db")
	later := kappAnnotated(mapOne, "change-rule", "upsert after upserting db")
	var seconds any
	comment := e.timesOut("to be ready after", func(timeout kw) result {
		seconds = timeout["timeout"]
		return e.present(L{stuck, later}, kw{"wait": true}, timeout)
	}).Comment
	e.startsWith(comment, fmt.Sprintf("Timeout waiting for Deployment %s/db to be ready after %ds", e.ns, seconds))
	e.endsWith(comment, "Not applied: ConfigMap "+e.ns+"/one")
}

func TestCycleInTheOrderOfAnAppIsSpeltOut(t *testing.T) {
	each(t, named("upsert after upserting", "delete before deleting"), func(e *env, operation string) {
		d := newDeployer(e, appKind)
		comment := d.refusal(
			kappAnnotated(mapA, "change-group", "a", "change-rule", operation+" b"),
			kappAnnotated(mapB, "change-group", "b", "change-rule", operation+" a"))
		a, b := "ConfigMap "+e.ns+"/a", "ConfigMap "+e.ns+"/b"
		e.equal(comment, fmt.Sprintf("the order has a cycle: %s comes after %s, which comes after %s", a, b, a))
		d.hasNames("configmaps,secrets,leases")
	})
}
