package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestHookWithAGeneratedNameIsMadeOnceAlthoughRepliesAreLost(t *testing.T) {
	d := setupRelease(t)
	d.useChart(M{"hook": chartHook(configMap("").With("metadata", M{"generateName": "hook-"}), "pre-install")})
	d.throughProxy(firstTry(isWrite, lost(reset))).deploy()
	d.equal(count(d.names("configmaps"), func(name string) bool { return strings.HasPrefix(name, "hook-") }), 1)
	d.hasStatuses("deployed")
}

func TestReleaseThatIsOvertakenBetweenItsPlanAndItsLeasePlansAnew(t *testing.T) {
	d := setupRelease(t)
	overtake := after(func() { d.helm(4, "install") }, forward)
	d.unchanged(d.throughProxy(once(overtake, func(r request) bool { return r.Resource == "leases" })).deploy())
	d.hasStatuses("deployed")
}

func TestReleaseThatIsKilledAfterEachWriteConverges(t *testing.T) {
	each(t, named("install", "upgrade", "uninstall"), func(e *env, operation string) {
		d := newDeployer(e, releaseKind)
		d.useChart(M{"hook": chartMarker("hook", "pre-install,pre-upgrade", 0)})
		point := 0
		for wasKilled := true; wasKilled; {
			point++
			wasKilled = d.recoversFromKill(operation, point)
		}
		d.that(point > 4, point)
	})
}

// recoversFromKill kills an operation after its nth write, and repeats it. It reports whether there was such a write.
func (d *deployer) recoversFromKill(operation string, n int) bool {
	if operation == "install" {
		d.remove()
	} else {
		d.deploy()
	}
	run := func(d *deployer) result {
		if operation == "uninstall" {
			return d.attemptRemoval()
		}
		return d.attempt(kw{"values": M{"greeting": fmt.Sprint(n)}})
	}
	last := d.killedAfter(nth(n, isWrite), func(e *env) { run(d.via(e)) })
	d.dropLeases()
	d.succeeded(run(d))
	if operation == "uninstall" {
		d.hasNames("secrets,leases")
		d.missing("configmap", "shop-web")
	} else {
		statuses := pluck(as[L](d.env, d.helmJSON(4, "history")), "status")
		d.equal(L{d.dataOf("shop-web")["greeting"], statuses[len(statuses)-1]}, L{fmt.Sprint(n), "deployed"})
	}
	return last != nil
}
