package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salt-k8s-bridge/salt-k8s-bridge/internal/salt/rpc"
)

// startWatch runs the call of the engine kubernetes_watch, until the test ends or stop is called.
func (e *env) startWatch(settings ...kw) (stop func()) {
	e.Helper()
	watching := *e
	ctx, cancel := context.WithCancel(e.ctx)
	watching.ctx = ctx
	arguments := merged(kw{"namespaces": L{e.ns}}, e.defaults, merged(settings...))
	wait := e.meanwhile(func() {
		_, err := watching.send(&rpc.Call{Function: "hooks:watch", Arguments: []byte(toJSON(arguments))}, nil)
		if err != nil && ctx.Err() == nil {
			e.Error(err)
		}
	})
	stop = func() { cancel(); wait() }
	e.Cleanup(stop)
	return stop
}

func (d *deployer) healing() kw { return kw{"heal": L{d.ns + "/" + d.name}} }

// events returns the data of those of a type so far.
func (d *deployer) events(eventType string) (all []M) {
	for _, event := range d.progress() {
		if event["tag"] == "salt/kubernetes/"+eventType+"/"+d.ns+"/"+d.name {
			all = append(all, event.Map("data"))
		}
	}
	return all
}

// event waits for the nth of a type, which must be the latest.
func (d *deployer) event(eventType string, n int) M {
	d.Helper()
	d.eventually("the event "+eventType, func() bool { return len(d.events(eventType)) >= n })
	d.length(d.events(eventType), n)
	return d.events(eventType)[n-1]
}

func (d *deployer) editMap(name, value string) {
	d.Helper()
	d.editAs("kubectl-edit", "configmap", name, M{"data": M{"key": value}})
}

// watchFrom starts a watch, and makes sure by an edit of the ConfigMap "one" that it has got going.
func (d *deployer) watchFrom(settings ...kw) (stop func()) {
	d.Helper()
	d.editMap("one", "edited")
	stop = d.startWatch(settings...)
	d.event("drift", 1)
	return stop
}

var deployWatchingCases = deployCases{
	"each change is reported once, with its fields and its manager and no secret": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 0), secret("db", "password", canary))
		stop := d.watchFrom()
		d.equal(d.event("drift", 1).Map("objects"), M{d.mapKey("one"): M{
			"missing": false, "fields": L{"data.key"}, "manual_fields": L{}, "managers": L{"kubectl-edit"},
			"diff": "~ data.key: edited -> value",
		}})
		d.setEnvByHand()
		d.contains(d.event("drift", 2), "DEBUG", "kubectl-set")
		for n, value := range []string{liveCanary, givenCanary} {
			d.editAs("kubectl-edit", "secret", "db", y("stringData: {password: %s}", value))
			d.contains(d.event("drift", 3+n), "data.password")
		}

		// Neither a restart of the watch nor a change that is no drift repeats an event.
		stop()
		d.startWatch()
		d.editAs("operator", "configmap", "one", y("metadata: {labels: {seen: 'yes'}}"))
		d.delete("deployment", "web")
		d.equal(d.event("drift", 5).At("objects", d.key("apps/v1/Deployment", "web"), "missing"), true)
		d.lacks(d.progress(), canary, toBase64(canary), toBase64(liveCanary))
		d.empty(d.events("healed"))
	},

	"a restart repeats no event, but a new value in a manual field is news": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 0, y("env: [{name: A, value: %s}]", canary)), secret("db", "password", canary))
		d.watchFrom()
		d.editAs("kubectl-set", "deployment", "web", inContainer("env: [{name: A, value: edited}, {name: B, value: x}]"))
		d.event("drift", 2)
		d.call("restart", kw{"kind": "deployment", "name": "web"})
		d.waitFor("deployment", "web", "status.observedGeneration", 3)
		d.editAs("kubectl-set", "deployment", "web", inContainer("env: [{name: B, value: other}]"))
		d.event("drift", 3)
		d.editMap("one", "last")
		d.contains(d.event("drift", 4), "last")
	},

	"replicas are drift once their autoscaler is gone": func(d *deployer) {
		d.deploy(mapOne, deployment("web", 1), kw{"wait": false})
		d.autoscaleWeb()
		d.watchFrom()
		d.delete("horizontalpodautoscaler", "web")
		d.contains(d.event("drift", 2), "spec.replicas")
	},

	"a deploy, a rollback and a removal are no drift": func(d *deployer) {
		d.deploy(mapOne, configMaps("many", 12))
		d.watchFrom()
		d.deploy(mapOneWith("new"), configMaps("other", 12))
		d.rollBack()
		d.remove()
		d.deploy(mapOne)
		d.editMap("one", "again")
		d.contains(d.event("drift", 2), "again")
	},

	"it heals what it is told to, unless that is suspended": func(d *deployer) {
		d.deploy(mapOne)
		other := d.other("other")
		other.deploy(configMap("two"))
		d.watchFrom(d.healing())
		d.contains(d.event("healed", 1).Map("objects"), d.mapKey("one"))
		d.equal(d.dataOf("one"), M{"key": "value"})
		other.editMap("two", "edited")
		other.event("drift", 1)

		d.ask("suspend")
		d.editMap("one", "edited")
		d.equal(d.event("drift", 2)["suspended"], true)
		d.editMap("one", "hotfix")
		d.event("drift", 3)
		d.length(d.events("healed"), 1)
		d.ask("resume")
		d.contains(d.event("healed", 2), "hotfix")
		d.equal(d.dataOf("two"), M{"key": "edited"})
	},

	"it backs off from a field that keeps being changed back, and heals the others": func(d *deployer) {
		d.deploy(mapOne, configMap("two"))
		d.startWatch(d.healing())
		for n := 1; n <= 3; n++ {
			d.editMap("one", "edited")
			d.event("healed", n)
		}
		d.editMap("one", "edited")
		backoff := d.event("backoff", 1)
		d.contains(backoff["reason"], "/one has been changed back after each of 3 healings, by kubectl-edit")
		d.equal(backoff["seconds"], 30)
		d.editMap("two", "edited")
		d.contains(d.event("healed", 4).Map("objects"), d.mapKey("two"))
	},

	"what is not ready is reported with its diagnosis, and so is its recovery": func(d *deployer) {
		d.deploy(mapOne, loadBalancer("lb"), kw{"wait": false})
		d.startWatch(kw{"grace": 0.2})
		down := d.event("health", 1)
		d.equal(L{down["healthy"], down["health"]}, L{false, "waiting"})
		d.contains(down.At("objects", d.key("v1/Service", "lb"), "message"), "address")
		d.setStatus("service", "lb", y("loadBalancer: {ingress: [{ip: 192.0.2.1}]}"))
		d.equal(d.event("health", 2)["healthy"], true)
		d.empty(d.events("drift"))
	},

	"a forged record reaches nothing that the settings do not allow": func(d *deployer) {
		victim := d.in(d.newNamespace())
		victim.create(configMap("theirs"))
		name := fresh()
		elsewhere := func(name string) M { return configMap(name).With("metadata.namespace", victim.ns) }
		binding := object("rbac.authorization.k8s.io/v1", "RoleBinding", "admin", y(`{subjects: [{kind: User, name: mallory}],
			roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}}`))
		class := object("scheduling.k8s.io/v1", "PriorityClass", name, M{"value": 1})
		// A record that has just what a forger would write, and none of whose objects is as it says.
		d.deploy(mapOne, binding, class, elsewhere("new"), elsewhere("theirs"), kw{"take_over": true})
		d.delete("rolebinding", "admin")
		d.delete("priorityclass", name)
		victim.delete("configmap", "new")
		victim.delete("configmap", "theirs")
		victim.create(configMap("theirs", "key", "untouched"))

		stop := d.watchFrom(d.healing())
		d.contains(d.event("healed", 1)["remarks"], "only heal_rbac: true", "only heal_cluster_scoped: true")
		stop()
		d.missing("rolebinding", "admin")
		d.missing("priorityclass", name)
		victim.missing("configmap", "new")
		d.lacks(d.progress(), victim.ns)

		stop = d.startWatch(d.healing(), kw{"namespaces": L{d.ns, victim.ns}, "heal_rbac": true, "heal_cluster_scoped": true})
		d.length(d.event("healed", 2)["objects"], 3)
		stop()
		d.equal(victim.live("configmap", "theirs").Map("data"), M{"key": "untouched"})
		d.delete("priorityclass", name)
	},
}

func TestWatchMissesNoDriftWhileItsWatchesAreDown(t *testing.T) {
	expired := func(w http.ResponseWriter, _ *http.Request) {
		gone := M{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 410, "reason": "Expired"}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(M{"type": "ERROR", "object": gone})
	}
	cases := map[string]fault{"outage": reset, "expired": expired, "forbidden": status(403, "Forbidden", "no")}
	each(t, cases, func(e *env, failure fault) {
		d := newDeployer(e, appKind)
		d.deploy(mapOne)
		var isDown, hasFailed atomic.Bool
		watching := d.throughProxy(func(r request) fault {
			// Only a watch that is resumed can have expired.
			isResumed := isWatch(r) && !strings.Contains(r.Query, "sendInitialEvents")
			isHit := map[string]bool{"outage": true, "expired": isResumed, "forbidden": isWatch(r)}[e.caseName()]
			if isDown.Load() && isHit {
				hasFailed.CompareAndSwap(false, r.Resource == "configmaps")
				return failure
			} else if isWatch(r) {
				return cutAfter(1100 * time.Millisecond) // client-go takes a shorter one for a failure
			}
			return nil
		})
		watching.watchFrom()
		isDown.Store(true)
		d.eventually("a watch to fail", hasFailed.Load)
		d.editMap("one", "meanwhile")
		if e.caseName() == "outage" {
			isDown.Store(false)
		}
		d.contains(d.event("drift", 2), "meanwhile")
	})
}

func TestWatchUsesRotatedCredentials(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne)
	const rights = "get,list,watch secrets,configmaps"
	first := d.userWhoMay(rights)
	d.via(d.with(first)).watchFrom()
	d.api("DELETE", d.pathOf("rolebindings", ""), nil)
	d.must(os.Rename(d.userWhoMay(rights)["kubeconfig"].(string), first["kubeconfig"].(string)))
	d.editMap("one", "again")
	d.contains(d.event("drift", 2), "again")
}

func TestWatchReportsDriftAfterADeployWasKilled(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne, configMap("two"))
	d.killedAt(deployWrites("two"), func(e *env) { d.via(e).attempt(mapOne, configMap("two", "key", "new")) })
	d.dropLeases()
	d.watchFrom()
	d.hasKeys(d.event("drift", 1).Map("objects"), d.mapKey("one"))
	d.equal(d.row()["outcome"], "interrupted")
}

func TestWatchRefusesBadSettings(t *testing.T) {
	e := setup(t)
	for settings, message := range map[string]string{
		"namespaces: []":                    "must not be empty",
		"namespaces: null":                  "must not be None",
		"namespaces: [a/b]":                 "not the name of a namespace",
		"heal: [web]":                       "not NAMESPACE/NAME",
		"{namespaces: [a], heal: [b/web]}":  "'namespaces' lacks 'b'",
		"{namespace: [a], heal: [a/web]}":   "did you mean 'namespaces'",
		"{namespaces: [a], cluster: other}": "Unknown kubernetes cluster alias",
	} {
		_, err := e.send(&rpc.Call{Function: "hooks:watch", Arguments: []byte(toJSON(y(settings)))}, nil)
		e.that(err != nil && strings.Contains(err.Error(), message), settings, err)
	}
}

func TestWatchReportsAPodThatCannotStartAtOnce(t *testing.T) {
	d := setupApp(t)
	d.needsNode()
	d.deploy(deployment("web", 1, M{"image": "Not A Name"}), kw{"wait": false})
	d.eventually("the Pod to fail", func() bool { return d.row()["health"] == "failed" })
	d.startWatch(kw{"grace": 3600})
	d.contains(d.event("health", 1), `"health":"failed"`, "InvalidImageName")
}
