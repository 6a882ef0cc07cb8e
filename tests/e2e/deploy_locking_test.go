package e2e

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

var deployLockingCases = deployCases{
	"the Lease of another is waited for until it runs out": func(d *deployer) {
		d.deploy(mapOne)
		d.leaseGoesTo("other")
		d.unchanged(d.deploy(mapOne, kw{"timeout": 30}))
		d.deployTimesOut("which is held by 'other'", mapOneWith("new"))
		d.patch("lease", d.leaseName(), y("spec: {leaseDurationSeconds: 5, renewTime: %q}", leaseTimeNow()))
		// No single run waits as long as the Lease lasts.
		d.eventually("the Lease to run out", func() bool {
			return d.attempt(mapOneWith("new"), kw{"timeout": 4}).Result == true
		})
	},

	"losing the Lease stops the writes": func(d *deployer) {
		d.deploy(configMap("old"))
		comment := d.losingLeaseAt("one").refusal(mapOne, webOfMapOne)
		d.contains(comment, deployLostLease, "Not applied: Deployment "+d.ns+"/web")
		d.hasNames("deployments")
		d.live("configmap", "old")
		d.equal(d.live("lease", d.leaseName()).At("spec.holderIdentity"), "thief")
	},

	"losing the Lease at a hook stops the hooks and the rollback":    deployLosesLeaseAt("early"),
	"losing the Lease at an object stops the hooks and the rollback": deployLosesLeaseAt("shop-web"),

	"a second minion waits and finds nothing to do": func(d *deployer) {
		second := d.via(d.otherMinion("second"))
		var returned any
		var wait func()
		race := func() {
			wait = d.meanwhile(func() {
				if d.isApp() {
					returned = second.ask("deploy_app", kw{"manifest": L{mapOne, webOfMapOne}})
				} else {
					returned = second.attempt(mapOne, webOfMapOne)
				}
			})
			d.eventually("the second minion to wait", func() bool {
				return slices.ContainsFunc(second.log(), func(line string) bool {
					return strings.Contains(line, "Lease") && strings.Contains(line, "waiting for 'local")
				})
			})
		}
		first := d.throughProxy(once(after(race, forward), deployWrites("one")))
		d.length(first.deploy(mapOne, webOfMapOne).Changes.Map("applied"), 2)
		wait()
		if d.isApp() {
			d.equal(returned, y("{revision: 1, changes: {}, remarks: []}"))
		} else {
			d.unchanged(returned.(result))
		}
		d.equal(d.outcomes(), map[int]string{1: "succeeded"})
	},

	"a rollback that has waited for the Lease plans anew": func(d *deployer) {
		for _, value := range []string{"old", "new"} {
			d.deploy(configMap("same"), mapOneWith(value))
		}
		d.leaseGoesTo("rival")
		finishAsTheRival := func(w http.ResponseWriter, r *http.Request) {
			forward(w, r)
			d.delete("configmap", "same")
			d.dropLeases()
		}
		atTheLease := func(r request) bool { return r.Resource == "leases" && r.Name == d.leaseName() }
		d.throughProxy(once(finishAsTheRival, atTheLease)).rollBack()
		d.hasNames("configmaps", "same", "one")
		d.equal(d.dataOf("one"), M{"key": "old"})
	},
}

const deployLostLease = "was lost, so the writes were stopped; it is held by 'thief'"

func leaseTimeNow() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000000Z") }

// leaseGoesTo gives the Lease to another holder, for longer than a test takes.
func (d *deployer) leaseGoesTo(holder string) {
	d.Helper()
	d.applyAs("rival", object("coordination.k8s.io/v1", "Lease", d.leaseName(),
		y("spec: {holderIdentity: %s, leaseDurationSeconds: 600}", holder)))
}

// losingLeaseAt returns a deployer whose Lease is taken just before it writes the object with a name.
func (d *deployer) losingLeaseAt(name string) *deployer {
	steal := func() { d.patch("lease", d.leaseName(), y("spec: {holderIdentity: thief}")) }
	return d.throughProxy(once(after(steal, forward), func(r request) bool {
		return r.Verb == "patch" && deployWrites(name)(r)
	}))
}

func deployLosesLeaseAt(name string) func(*deployer) {
	return func(d *deployer) {
		d.useChart(nil)
		d.deploy()
		d.useChart(M{
			"early": chartMarker("early", "pre-upgrade", 0),
			"late":  chartMarker("late", "pre-upgrade", 1),
			"after": chartMarker("after", "post-upgrade", 0),
			"web":   deployment("web", 0),
		})
		comment := d.losingLeaseAt(name).refusal(withValues("greeting: hi"), withRollback)
		d.contains(comment, deployLostLease)
		d.lacks(strings.ToLower(strings.ReplaceAll(comment, d.ns, "")), "roll")
		d.missing("deployment", "web")
		d.missing("configmap", "after")
		d.equal(d.get("configmap", "late") == nil, name == "early")
		if !d.isApp() {
			d.hasStatuses("deployed", "pending-upgrade")
		}
	}
}
