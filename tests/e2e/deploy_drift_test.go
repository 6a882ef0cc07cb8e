package e2e

import (
	"testing"
)

const strategicMerge = "application/strategic-merge-patch+json"

// editAs changes an object as a person's kubectl command, or a controller, would.
func (e *env) editAs(manager, kind, name string, patch M) {
	e.Helper()
	e.api("PATCH", e.pathOf(kind, name)+"?fieldManager="+manager, patch, strategicMerge)
}

// inContainer returns a patch of the container of deployment().
func inContainer(fields string) M {
	name := at(deployment("web", 0), "spec.template.spec.containers").(L)[0].(M).Text("name")
	return M{}.With("spec.template.spec.containers", L{merged(M{"name": name}, y(fields))})
}

func (d *deployer) setEnvByHand() {
	d.Helper()
	d.editAs("kubectl-set", "deployment", "web", inContainer("env: [{name: DEBUG, value: 'yes'}]"))
}

var autoscalerOfWeb = object("autoscaling/v2", "HorizontalPodAutoscaler", "web",
	y("spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}"))

func (d *deployer) autoscaleWeb() {
	d.Helper()
	d.create(autoscalerOfWeb)
	d.patchAs("autoscaler", d.pathOf("deployment", "web")+"/scale", y("spec: {replicas: 2}"))
}

func (d *deployer) storedDiff(arguments ...kw) string {
	d.Helper()
	return as[string](d.env, d.call("diff", kw{d.noun: d.name}, merged(arguments...)))
}

// row returns the one row of the overview.
func (d *deployer) row() M {
	d.Helper()
	rows := d.callList("overview")
	d.length(rows, 1)
	return rows[0].(M)
}

func (d *deployer) reader() *deployer {
	return d.via(d.with(d.userWhoMay("get,list,watch secrets,configmaps,services,pods,events,persistentvolumeclaims",
		"get,list,watch deployments,replicasets,jobs,horizontalpodautoscalers")))
}

var deployDriftCases = deployCases{
	"the overview says how it stands, and who deployed it": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 0), kw{"description": "commit abc123"})
		d.equal(d.row().With("age", omit), M{
			"namespace": d.ns, "name": "shop", "kind": d.noun, "revision": 1, "outcome": "succeeded",
			"deployed_by": "root on local", "health": "ready", "drift": 0, "suspended": false, "ok": true, "remark": "",
		})
		d.equal(at(d.history()[0], "description"), "commit abc123")
		reply, err := d.reply("overview", kw{"exit_code": true})
		d.must(err)
		d.equal(int(reply.GetRetcode()), 0)

		d.editAs("kubectl-edit", "configmap", "one", y("data: {key: edited}"))
		d.delete("deployment", "web")
		for _, row := range []M{d.row(), d.reader().row()} {
			d.equal(L{row["health"], row["drift"], row["ok"]}, L{"absent", 2, false})
		}
		reply, err = d.reply("overview", kw{"exit_code": true})
		d.must(err)
		d.equal(int(reply.GetRetcode()), 2)
	},

	"the rows of a history have the same keys": func(d *deployer) {
		d.deploy(mapOne)
		d.refusal(mapOne, unready(), kw{"rollback_on_failure": true, "description": "try"})
		history := d.history()
		d.length(history, 3)
		d.equal(history[1].(M).Keys(), history[0].(M).Keys())
		d.equal(history[2].(M).Keys(), history[0].(M).Keys())
		d.contains(at(history[1], "description"), "try")
		d.lacks(at(history[2], "description"), "try")
	},

	"what cannot be read is not taken for good": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 0))
		blind := d.via(d.with(d.userWhoMay("get,list secrets,configmaps")))
		row := blind.row()
		d.equal(L{row["health"], row["drift"], row["ok"]}, L{"unknown", nil, false})
		d.contains(row["remark"], "Deployment "+d.ns+"/web cannot be checked")
		d.contains(d.via(blind.env).refused("diff", kw{d.noun: d.name}), "cannot be checked")
	},

	"a reader sees no drift in what the server has respelt or filled in": func(d *deployer) {
		web := deployment("web", 0).With("spec.template.spec.hostNetwork", false)
		web = web.With("spec.template.spec.containers", L{y(`{name: c, image: i, resources: {limits: {cpu: 0.5}},
			env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}, {name: B, value: ""}]}`)})
		d.deploy(web)
		d.equal(d.reader().storedDiff(), "")
		d.editAs("kubectl-set", "deployment", "web", y("spec: {template: {spec: {containers: [{name: c, image: other}]}}}"))
		d.contains(d.reader().storedDiff(), "-        image: other\n+        image: i\n")
	},

	"a diff needs no source, and hides secrets": func(d *deployer) {
		d.deploy(mapOne, secret("db", "password", canary))
		d.equal(d.storedDiff(), "")
		d.editAs("kubectl-edit", "configmap", "one", y("data: {key: edited}"))
		d.editAs("kubectl-edit", "secret", "db", y("stringData: {password: %s}", liveCanary))
		text := d.storedDiff()
		d.contains(text, "-  key: edited\n", "+  password: <hidden> (after)")
		d.lacks(text, canary, toBase64(canary), toBase64(liveCanary))
		d.equal(d.storedDiff(kw{"ignore_fields": "data"}), "")
	},

	"what a failed revision has written is no drift, but a later edit is": func(d *deployer) {
		d.deploy(mapOne, configMap("two"))
		d.refusal(mapOneWith("new"), configMap("two"), unready())
		row := d.row()
		d.equal(L{row["outcome"], row["drift"], row["ok"]}, L{"failed", 0, false})
		d.contains(d.storedDiff(), "-  key: new\n")
		d.editAs("kubectl-edit", "configmap", "two", y("data: {key: edited}"))
		d.equal(d.row()["drift"], 1)
	},

	"fields that a person has added are listed, and removed on request": func(d *deployer) {
		web := deployment("web", 0)
		d.deploy(web, mapOne)
		d.setEnvByHand()
		d.editAs("kubectl-edit", "configmap", "one", y("{data: {extra: x, ignored: x}}"))
		d.editAs("kubectl-rollout", "deployment", "web",
			y("spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now, byHand: x}}}}"))
		d.editAs("operator", "deployment", "web", inContainer("env: [{name: INJECTED, value: x}]"))
		text := d.storedDiff()
		d.contains(text, `.env[name="DEBUG"] was added by hand, with kubectl-set`, "data.extra", "annotations.byHand")
		d.lacks(text, "restartedAt", "INJECTED")
		d.unchanged(d.deploy(web, mapOne))

		removing := kw{"remove_manual_fields": true, "ignore_fields": "data.ignored"}
		predicted := d.predicted(d.attempt(web, mapOne, removing, preview))
		d.contains(predicted.Changes, "DEBUG", "data.extra")
		d.changed(d.deploy(web, mapOne, removing))
		template := d.live("deployment", "web").Map("spec.template")
		d.equal(template.Map("metadata.annotations").Keys(), []string{"kubectl.kubernetes.io/restartedAt"})
		d.equal(pluck(template.List("spec.containers")[0].(M).List("env"), "name"), L{"INJECTED"})
		d.hasKeys(d.dataOf("one"), "key", "ignored")
		d.unchanged(d.deploy(web, mapOne, removing))
		d.equal(d.storedDiff(), "")
	},

	"a container that an adopted workload keeps is named, and its defaults are not taken for edits": func(d *deployer) {
		old := deployment("web", 0).With("spec.template.spec.containers", L{y("{name: old, image: i}")})
		d.api("POST", d.pathOf("deployments", "")+"?fieldManager=kubectl-create", old)
		web, adopting := deployment("web", 0), kw{"take_over": true}
		d.contains(d.deploy(web, adopting).Warnings, "the container 'old' is not declared, and stays")
		d.empty(d.deploy(web).Warnings)
		d.matches(d.storedDiff(), `^# Deployment \S+: spec.template.spec.containers\[name="old"\] was added by hand[^\n]*\n$`)
		d.changed(d.deploy(web, kw{"remove_manual_fields": true}))
		d.length(d.live("deployment", "web").List("spec.template.spec.containers"), 1)
		d.unchanged(d.deploy(web, kw{"remove_manual_fields": true}))
	},
}

func TestManifestStateRemovesManualFieldsButNotWhatNobodyOwns(t *testing.T) {
	e := setup(t)
	e.changed(e.present(configMap("one")))
	e.editAs("kubectl-annotate", "configmap", "one", y("metadata: {annotations: {byHand: x, ofWebhook: x}}"))
	// A webhook's change has no owner.
	live := e.live("configmap", "one")
	for _, entry := range live.List("metadata.managedFields") {
		delete(entry.(M).Map("fieldsV1.f:metadata.f:annotations"), "f:ofWebhook")
	}
	e.api("PUT", e.pathOf("configmap", "one"), live)
	e.changed(e.present(configMap("one"), kw{"remove_manual_fields": true}))
	e.equal(e.live("configmap", "one").Map("metadata.annotations"), M{"ofWebhook": "x"})
}

func TestOverviewOfAllClustersHasARowForOneThatIsDown(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne)
	d.set("kubernetes.clusters", M{"down": M{"host": "https://" + d.closedPort()}})
	rows := d.callList("overview", kw{"all_clusters": true})
	d.equal(pluck(rows, "cluster"), L{"default", "down"})
	d.equal(pluck(rows, "ok"), L{true, false})
	d.equal(rows[1].(M).Keys(), rows[0].(M).Keys())
}

func TestReaderSeesNoDriftInAReleaseOfHelm3(t *testing.T) {
	d := setupRelease(t)
	web := deployment("web", 0, y("{resources: {limits: {cpu: 0.5}}, env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, value: ''}]}"))
	d.useChart(M{"web": toYAML(web)})
	d.helm(3, "install")
	row := d.reader().row()
	d.equal(L{row["drift"], row["deployed_by"]}, L{0, "helm"})
}

func TestOverviewRefusesANamespaceThatDoesNotExist(t *testing.T) {
	e := setup(t)
	e.empty(e.callList("overview"))
	e.contains(e.refused("overview", kw{"namespace": fresh()}), "not found")
}
