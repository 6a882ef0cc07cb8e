package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const podsPassword = "in-the-cluster-4711"

// A failure is something whose Pods never get ready, with fragments of what the result must say.
type failure struct {
	manifest  any
	arguments kw
	fragments []string
}

func fails(manifest any, fragments ...string) failure { return failure{manifest, nil, fragments} }

func readingNowhere(name string) M {
	return workload("Deployment", name, 1, y("envFrom: [{configMapRef: {name: nowhere}}]"))
}

// failures returns them by the name of their object. full is a namespace with a quota of no Pods.
func failures(full string) map[string]failure {
	crash := M{"command": L{"sh", "-c", "seq 20; echo cannot log in with $PASSWORD; exit 3"}}
	telltale := y(`
		env: [{name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: key}}}]
		readinessProbe: {exec: {command: [sh, -c, "echo no $PASSWORD; false"]}, periodSeconds: 1}`)
	web := func(name string, fields ...M) M { return workload("Deployment", name, 1, fields...) }
	onGPU := func(name string) M { return web(name).With(podSpec+".nodeSelector.gpu", "yes") }
	overQuota := []string{"A Pod cannot be made", "exceeded quota: none"}
	return map[string]failure{
		"invalid": fails(workload("Deployment", "invalid", 3, M{"image": "a/UPPER"}),
			"0 of 3 Pods are available", ", container main: InvalidImageName"),
		"bare": fails(pod("bare").With("spec.containers.0.image", "a/UPPER"),
			"Pod bare, container main: InvalidImageName"),
		"pull": fails(workload("DaemonSet", "pull", 1, M{"image": "localhost:1/missing:1"}),
			"container main: ", "localhost:1/missing:1", "connection refused"),
		"crash": fails(workload("Deployment", "crash", 2, telltale, crash),
			" and 1 more, container main: ", "exit code 3", "| 20\n", "log in with <hidden>"),
		// With no probe it is ready between its crashes, and so when the Job beside it ends.
		"relapse": fails(L{web("relapse", M{"command": L{"sh", "-c", "sleep 2; exit 4"}}), job("once", "sleep 12")},
			"exit code 4"),
		"init": fails(workload("StatefulSet", "init", 1).
			With(podSpec+".initContainers", L{merged(crash, M{"name": "setup", "image": image})}),
			"Pod init-0, container setup: ", "exit code 3", "| cannot log in"),
		"env": fails(readingNowhere("env"), `CreateContainerConfigError: configmap "nowhere" not found`),
		"volume": fails(web("volume", y("volumeMounts: [{name: v, mountPath: /v}]")).
			With(podSpec+".volumes", L{y("{name: v, configMap: {name: nowhere}}")}),
			"FailedMount", `configmap "nowhere" not found`),
		"node":      fails(onGPU("node"), "Unschedulable", "didn't match Pod's node affinity/selector"),
		"quota":     {web("quota"), kw{"namespace": full}, overQuota},
		"quota-job": {job("quota-job", "true"), kw{"namespace": full}, overQuota},
		"deadline": fails(onGPU("deadline").With("spec.progressDeadlineSeconds", 2),
			"ProgressDeadlineExceeded after 2s", "Unschedulable"),
		"job": fails(job("job", "echo no such table; exit 7"),
			"BackoffLimitExceeded", "container main: Error, exit code 7", "| no such table"),
		"probe": {web("probe", telltale), kw{"timeout": 30},
			[]string{"after 30s: 0 of 1", "main: it runs, but is not ready", "failed: no <hidden>"}},
		"patient": {readingNowhere("patient"), kw{"timeout": 35, "fail_fast": false},
			[]string{"after 35s: 0 of 1", `configmap "nowhere" not found`}},
	}
}

// The failures all run at once, since each takes a while.
func TestPodsThatFailAreDiagnosed(t *testing.T) {
	e := setup(t).needsNode()
	full := e.in(e.newNamespace()).needsNode()
	full.create(object("v1", "ResourceQuota", "none", y("spec: {hard: {pods: 0}}")))
	full.waitFor("quota", "none", "status.used.pods", "0")
	e.create(secret("db", "key", podsPassword))
	cases, outcomes := failures(full.ns), map[string]func() result{}
	for name, c := range cases {
		var r result
		wait := e.meanwhile(func() {
			if name == "probe" { // whose timeout must not pass before the node has started it
				e.present(c.manifest)
				e.eventually("the Pod", func() bool {
					return at(pluck(e.list("pods", "app=probe"), "status.phase"), "0") == "Running"
				})
			}
			r = e.present(c.manifest, kw{"wait": true, "timeout": 150}, c.arguments)
		})
		outcomes[name] = func() result { wait(); return r }
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		e.sub(name, func(e *env) { e.checkDiagnosis(name, cases[name], outcomes[name]()) })
	}
	e.lacks(L{e.log(), e.progress()}, podsPassword)

	e.sub("progress is shown when something changes", func(e *env) {
		lines := filter(e.log(), func(line string) bool { return strings.Contains(line, e.ns+"/patient, after") })
		e.that(0 < len(lines) && len(lines) < 6, lines)
		e.contains(lines[len(lines)-1], "CreateContainerConfigError")
	})
	e.sub("status gives the same diagnosis and writes nothing", func(e *env) {
		e.checkStatus(cases, outcomes["env"]())
	})
	e.sub("an unchanged failure fails again and in a preview", func(e *env) {
		for _, test := range []bool{true, false} {
			e.empty(e.failed(e.present(cases["job"].manifest, kw{"wait": true, "test": test}),
				"| no such table").Changes)
		}
	})
	e.sub("a log is left out if a Secret in it could not be hidden", func(e *env) {
		looker := e.userWhoMay("get,list deployments,replicasets,pods,pods/log,events")
		unreadable := e.call("status", "deploy", "probe", looker)
		e.present(secret("db", "key", "rotated"), kw{"force_conflicts": true})
		rotated := e.call("status", "deploy", "probe")
		e.contains(unreadable, "the Secret db cannot be read", "Warning Unhealthy")
		e.contains(rotated, "the Secret db has changed since")
		e.lacks(L{unreadable, rotated}, podsPassword)
	})
	e.sub("broken Pods of the old spec do not fail their repair", func(e *env) {
		e.succeeded(e.present(workload("Deployment", "invalid", 1), waiting))
	})
}

func (e *env) checkDiagnosis(name string, c failure, r result) {
	e.failed(r, c.fragments...)
	e.lacks(r, podsPassword)
	if c.arguments["timeout"] != nil {
		e.startsWith(r.Comment, "Timeout waiting for Deployment "+e.ns+"/"+name+" to be ready")
		return
	}
	e.that(len(r.Changes.Map("applied")) > 0, r)
	e.contains(firstLine(r.Comment), "/"+name+" failed: ")
	e.that(strings.Count(r.Comment, "\n") < 15, r.Comment)
}

func (e *env) checkStatus(cases map[string]failure, ofEnv result) {
	var one, several M
	cost := e.cost(func() {
		one = e.callMap("status", "deploy", "env")
		manifests := L{cases["job"].manifest, cases["probe"].manifest, configMap("nowhere"), secret("db")}
		several = e.callMap("status", kw{"manifest": manifests})
	})
	e.equal(slices.Sorted(maps.Keys(cost)), L{"get", "list"})
	e.equal(L{one["ready"], one["status"]}, L{false, "failed"})
	message := one.Text("objects", e.key(deploymentKind, "env"), "message")
	e.that(slices.Contains(strings.Split(message, "\n"), strings.Split(ofEnv.Comment, "\n")[1]), message, ofEnv)
	verdicts := M{}
	for key, verdict := range several.Map("objects") {
		verdicts[key] = at(verdict, "status")
	}
	e.equal(verdicts, M{
		e.key("batch/v1/Job", "job"): "failed", e.key(deploymentKind, "probe"): "waiting",
		e.key(configMapKind, "nowhere"): "absent", e.key(secretKind, "db"): "ready",
	})
}

func TestDeadlineThatPassedBeforeARepairDoesNotFailIt(t *testing.T) {
	e := setup(t).needsNode()
	late := readingNowhere("late").With("spec.progressDeadlineSeconds", 2)
	for range 2 {
		e.failed(e.present(late, waitingFor(30)), "failed: ProgressDeadlineExceeded")
	}
	e.succeeded(e.present(L{late, configMap("nowhere")}, waiting))
}

func TestStuckDeletionNamesWhatHoldsIt(t *testing.T) {
	e := setup(t)
	parent := object("v1", "ConfigMap", "parent")
	owner := ownerReference(e.callMap("apply", parent)).With("blockOwnerDeletion", true)
	e.present(held(configMap("child")).With("metadata.ownerReferences", L{owner}))
	holder := "Held by ConfigMap " + e.ns + "/child: it has the finalizers example.com/hold"
	stuck := e.absent(parent, kw{"propagation_policy": "Foreground"}, waitingFor(4))
	e.failed(stuck, "to be deleted after 4s: it has the finalizers foregroundDeletion", holder)
	e.equal(stuck.Changes.Keys(), L{"deleted"})
	e.timesOut(holder, func(timeout kw) result {
		return e.state("namespace_absent", kw{"name": e.ns}, waiting, timeout)
	})
	e.patch("configmap", "child", y("metadata: {finalizers: null}"))
	e.succeeded(e.absent(parent, waiting))
	e.missing("configmap", "parent")
}
