package e2e

import (
	"fmt"
	"sync/atomic"
)

var deployInterruptionCases = deployCases{
	"a deploy that is killed at each write leaves nothing untracked or unrolled": func(d *deployer) {
		short := kw{"history_limit": 1}
		stamp := func() any { return d.live("deployment", "web").At("spec.template.metadata.annotations") }
		point := 0
		for wasKilled := true; wasKilled; {
			point++
			d.deploy(webOfMapOne, mapOneWith(fmt.Sprint("before ", point)), configMap("old"), short)
			before, changed := stamp(), mapOneWith(fmt.Sprint("after ", point))
			wasKilled = d.killedAtWrite(point, func(d *deployer) {
				d.attempt(webOfMapOne, changed, configMap("new"), short)
			})
			d.deploy(webOfMapOne, changed, short)
			d.hasNames("configmaps", "one")
			d.equal(d.dataOf("one"), changed["data"])
			if d.isApp() { // only an app rolls the users of a ConfigMap, and has a record beside its revision
				d.differs(stamp(), before)
				d.length(d.names("secrets"), 2)
			}
		}
		d.that(point > 6, point)
	},

	"a first deploy or a removal that is killed at each write is finished by a removal": func(d *deployer) {
		point := 0
		for wasKilled := true; wasKilled; {
			point++
			wasKilled = d.killedAtWrite(point, func(d *deployer) {
				if d.attempt(mapOne).Result == true {
					d.attemptRemoval()
				}
			})
			d.remove()
			d.hasNames("configmaps,secrets")
		}
		d.that(point > byKind(d, 8, 5), point)
	},

	"a run at work is waited for, and one that is killed is finished": func(d *deployer) {
		d.useChart(nil)
		d.deploy()
		d.useChart(M{"never": chartHook(stalledJob(), "pre-upgrade")})
		var isDue atomic.Bool // the next renewal of the Lease is then the run's last request
		wait := d.meanwhile(func() {
			d.killedAt(func(request) bool { return isDue.Load() }, func(e *env) { d.via(e).attempt() })
		})
		d.eventually("the hook", func() bool { return d.get("job", "once") != nil })
		d.deployTimesOut("which is held by 'local")
		isDue.Store(true)
		wait()

		d.useChart(M{"never": nil})
		d.patch("lease", d.leaseName(), y("spec: {leaseDurationSeconds: 1}"))
		if d.isApp() {
			d.deploy()
			d.unchanged(d.deploy())
			return
		}
		// Helm's format has a pending revision, which must be closed.
		for _, r := range []result{d.deploy(preview), d.deploy()} {
			d.contains(r.Comment, "Revision 2 did not end, so a new one takes its place")
		}
		d.hasStatuses("superseded", "failed", "deployed")
		d.hasNames("leases")
	},
}
