package e2e

import (
	"os"
	"regexp"
	"testing"
	"time"
)

// These test the cluster's part of kubernetes.roll_nodes. tests/orchestration has the whole.

// A roller sends the requests of one process.
type roller struct {
	*env
	holder string
}

func (r roller) try(operation string, fields ...M) M {
	r.Helper()
	request := merged(append(fields, M{"protocol": 1, "operation": operation, "roll": "abc", "holder": r.holder})...)
	return fromJSON([]byte(r.call("roll_request", toJSON(request)).(string))).(M)
}

func (r roller) send(operation string, fields ...M) M {
	r.Helper()
	reply := r.try(operation, fields...)
	r.equal(reply["error"], nil)
	return reply
}

// withRightsOfARoll returns an env that has only the ClusterRole of the manual.
func (e *env) withRightsOfARoll() *env {
	page, err := os.ReadFile("../../docs/reference/rights.md")
	e.must(err)
	role := y(string(regexp.MustCompile("(?s)```yaml\n(apiVersion: rbac.*?)```").FindSubmatch(page)[1]))
	e.create(role.With("metadata.name", e.ns), object(rbac, "ClusterRoleBinding", e.ns,
		y("{roleRef: {kind: ClusterRole, name: %s}, subjects: [{kind: User, name: %[1]s}]}", e.ns)))
	e.waitForRight(e.ns, "list", "pods")
	return e.with(kw{"kubeconfig": e.kubeconfigFor(e.ns)})
}

// A cluster has one stored roll, so the cases take turns.
func TestRequestsOfARoll(t *testing.T) {
	e, node := setupNode(t)
	one := roller{e.withRightsOfARoll(), "one"}
	other, nodes := roller{one.env, "other"}, M{"nodes": L{node}}
	e.equal(one.send("survey")["stored"], nil)
	one.send("claim", M{"record": "first", "serial": 1})

	for name, test := range map[string]func(){
		"a late record is dropped": func() {
			one.send("save", M{"record": "third", "serial": 3})
			one.send("save", M{"record": "second", "serial": 2})
			one.send("save")
			e.equal(one.send("survey").At("stored.record"), "third")
		},
		"only the holder writes": func() {
			e.contains(other.try("claim", M{"record": "other"})["error"], "another roll has begun")
			for _, operation := range []string{"save", "unlock", "finish", "cordon", "drain", "uncordon", "lock_kured"} {
				e.equal(other.try(operation, nodes)["lockLost"], true)
			}
		},
		"only its own cordon is undone": func() { checkCordons(one, nodes) },
		"a dead kubelet is not awaited": func() {
			e.place(pod("stuck", M{"terminationGracePeriodSeconds": 1}))
			e.equal(one.send("drain", nodes, M{"drain": M{"Force": true}})["pending"], nil)
			e.differs(e.live("pod", "stuck").At("metadata.deletionTimestamp"), nil)
			e.api("DELETE", e.pathOf("pod", "stuck")+"?gracePeriodSeconds=0", nil)
			one.send("uncordon", nodes)
		},
		"kured's lock":                  func() { checkKured(one) },
		"evicted workloads are awaited": func() { checkWorkloads(one, nodes) },
	} {
		e.Log(name)
		test()
	}

	other.send("claim", M{"record": "other", "version": other.send("survey").At("stored.version")})
	e.equal(one.try("save")["lockLost"], true)
	other.send("finish")
	e.in("kube-system").missing("configmap", "salt-roll-nodes")
}

func checkCordons(r roller, nodes M) {
	isCordoned := func() any { return r.send("uncordon", nodes).At("nodes.0.cordoned") }
	set := func(value bool) { r.patch("node", r.ns, M{"spec": M{"unschedulable": value}}) }
	set(true)
	r.send("cordon", nodes)
	r.equal(isCordoned(), true)

	set(false)
	r.patch("node", r.ns, y("metadata: {managedFields: [{}]}"))
	r.send("cordon", nodes)
	r.equal(L{r.live("node", r.ns).At("spec.unschedulable"), isCordoned()}, L{true, nil})

	r.send("cordon", nodes)
	set(false)
	set(true)
	r.equal(isCordoned(), true)
	set(false)
}

func checkKured(r roller) {
	const key = "example.com/lock"
	r.create(workload("DaemonSet", "reboots", 1, y("{image: example.com/kured:1, args: [--lock-annotation=%s, --concurrency, '2']}", key)).
		With(podSpec+".nodeSelector", M{"no": "node"}))
	lock := func() string { return r.live("daemonset", "reboots").Text("metadata.annotations", key) }
	for _, held := range []string{
		`{"nodeID":"manual"}`,
		`{"maxOwners":2,"locks":[{"nodeID":"manual","created":"2020-01-01T00:00:00Z","TTL":0}]}`,
		toJSON(M{"nodeID": "manual", "created": time.Now(), "TTL": time.Hour}),
	} {
		r.patch("daemonset", "reboots", annotated(M{}, key, held))
		r.contains(r.send("survey")["kured"], "DaemonSet "+r.ns+"/reboots is held by manual")
		r.contains(r.send("lock_kured")["pending"], "held by manual")
		r.send("unlock_kured")
		r.equal(lock(), held)
	}
	r.patch("daemonset", "reboots", annotated(M{}, key, `{"nodeID":"late","created":"2020-01-01T00:00:00Z","TTL":1000}`))
	r.equal(r.send("lock_kured")["pending"], nil)
	r.equal(pluck(y(lock()).List("locks"), "nodeID"), L{"salt-roll-nodes", "salt-roll-nodes"})
	r.equal(L{y(lock())["nodeID"], r.send("survey")["kured"]}, L{"salt-roll-nodes", nil})
	r.send("unlock_kured")
	r.equal(lock(), "")
}

// placeWorkload returns a function that reports its one Pod as ready, in place of a kubelet.
func (e *env) placeWorkload(kind, name string) (start func()) {
	e.create(workload(kind, name, 1).With(podSpec+".nodeName", e.ns).With(podSpec+".tolerations", L{M{"operator": "Exists"}}))
	return func() {
		e.eventually("a Pod of "+name, func() bool { return len(e.list("pods", "app="+name)) == 1 })
		e.setStatus("pod", e.list("pods", "app="+name)[0].Text("metadata.name"),
			y("{phase: Running, conditions: [{type: Ready, status: 'True'}]}"))
	}
}

func checkWorkloads(r roller, nodes M) {
	start := r.placeWorkload("Deployment", "web")
	start()
	r.length(r.send("predict", nodes).List("forecasts", r.ns, "pods"), 1)
	workloads := M{"workloads": r.send("cordon", nodes).List("workloads", r.ns)}
	r.equal(workloads, y("workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: %s, name: web, ready: 1}]", r.ns))
	r.equal(r.send("drain", nodes, M{"drain": M{"GracePeriod": 0}})["evicted"], 1)
	r.send("inspect", nodes)
	r.equal(r.send("count_pods", workloads)["pending"], "Deployment "+r.ns+"/web has 0 of its 1 Pods ready")
	start()
	r.equal(r.send("count_pods", workloads)["pending"], nil)
	r.scale("deployment", "web", 0)
	r.eventually("the Pod to go", func() bool { return len(r.list("pods")) == 0 })
	r.equal(r.send("count_pods", workloads)["pending"], nil)
	r.send("uncordon", nodes)
}

func TestNodeDrainedPreviewsItsEvictionsAndTheBudgetsInTheirWay(t *testing.T) {
	e, node := setupNode(t)
	e.place(pod("guarded").With("metadata.labels.app", "db"))
	e.create(object("policy/v1", "PodDisruptionBudget", "keep-one", y("spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}")))
	e.waitFor("pdb", "keep-one", "status.currentHealthy", 1)
	e = e.with(kw{"name": node})
	e.empty(e.failed(e.state("node_drained", preview), "set force=True").Changes)
	e = e.with(kw{"force": true})
	e.predicted(e.state("node_drained", preview), "guarded cannot be evicted now; PodDisruptionBudget "+e.ns+"/keep-one")
	e.equal(e.live("node", node).At("spec.unschedulable"), nil)
	e.equal(e.failed(e.state("node_drained", kw{"timeout": 0.5}), "guarded remains").Changes, M{"cordoned": true})

	e.delete("pdb", "keep-one")
	_, done, _ := e.converge("node_drained")
	e.equal(done.Changes, M{"evicted": L{e.ns + "/guarded"}})
}

func TestNodeReadyTrustsNoReportFromBeforeIt(t *testing.T) {
	e, node := setupNode(t)
	e = e.with(kw{"name": node, "old_boot_id": "old"})
	waitsFor := func(why string) {
		e.Helper()
		e.empty(e.predicted(e.state("node_ready", preview), "This would wait for Node "+node+": "+why).Changes)
	}
	report := func(bootID, isReady string) {
		e.setStatus("node", node, y("{nodeInfo: {bootID: %s}, conditions: [{type: Ready, status: '%s'}]}", bootID, isReady))
	}
	start := e.placeWorkload("DaemonSet", "agent")
	report("old", "True")
	waitsFor("the Node still has its old boot ID")
	report("new", "False")
	waitsFor("the Node is not Ready")
	report("new", "True")
	waitsFor("DaemonSet " + e.ns + "/agent")
	start()
	e.unchanged(e.state("node_ready", preview))

	leases := e.in("kube-node-lease")
	heartbeat := func() M { return M{"spec": M{"renewTime": time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")}} }
	leases.create(object("coordination.k8s.io/v1", "Lease", node, heartbeat()))
	e.failed(e.state("node_ready", kw{"timeout": 0.9}), "timed out after 0.9s")
	e, p := e.proxied()
	p.follow(once(after(func() { leases.patch("lease", node, heartbeat()) }, page(503)), pathEndsWith("/daemonsets")))
	e.unchanged(e.state("node_ready"), "is ready")
}
