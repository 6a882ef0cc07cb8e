package e2e

var deployJobCases = deployCases{
	"a Job that has succeeded and expired is not run again": func(d *deployer) {
		d.needsNode()
		expiring := job("once", "true", jobTTL(0))
		d.deploy(expiring)
		d.waitForNoJob()
		d.noWrites(func() { d.unchanged(d.deploy(expiring)) })
	},

	"a Job that expires unseen fails until retry_failed": func(d *deployer) {
		d.needsNode()
		unseen := job("once", "exit 1", jobTTL(0))
		d.deploy(unseen, withoutWait)
		d.waitForNoJob()
		for _, test := range []bool{true, false} {
			d.contains(d.refusal(unseen, withoutWait, kw{"test": test}), "its outcome is unknown")
		}
		d.missing("job", "once")
		d.contains(d.refusal(unseen, withRetry), "once failed")
	},

	"a Job that a later run waits for may expire":      deploySeesJobSucceed(true),
	"a Job that a later run finds complete may expire": deploySeesJobSucceed(false),

	"a Job that outlasts a timeout is not run again unasked": func(d *deployer) {
		slow := hasty(stalledJob(jobTTL(0)))
		d.deploy(mapOne)
		d.contains(d.refusal(slow), "Timeout")
		d.delete("job", "once")
		d.contains(d.refusal(slow), "its outcome is unknown")
		d.contains(d.refusal(slow, mapOne, withoutWait), "its outcome is unknown")
		d.missing("job", "once")
		d.differs(d.deploy(slow, withRetry, withoutWait).Changes.At("applied", d.key(deployJobKind, "once")), nil)
	},

	"a Job of unknown outcome does not hold up a rollback": func(d *deployer) {
		unseen := stalledJob(jobTTL(0))
		for _, value := range []string{"old", "new"} {
			d.deploy(unseen, mapOneWith(value), withoutWait)
		}
		d.delete("job", "once")
		d.rollBack(kw{"timeout": 20})
		d.equal(d.dataOf("one"), M{"key": "old"})
		d.contains(d.refusal(unseen, mapOneWith("old")), "its outcome is unknown")
		d.missing("job", "once")
	},
}

func (d *deployer) waitForNoJob() {
	d.Helper()
	d.eventually("the Job to expire", func() bool { return len(d.names("jobs")) == 0 })
}

// waitForJob waits until the Job "once" has a condition.
func (d *deployer) waitForJob(condition string) {
	d.Helper()
	d.eventually("the Job to be "+condition, func() bool { return hasCondition(d.live("job", "once"), condition) })
}

func deploySeesJobSucceed(waits bool) func(*deployer) {
	return func(d *deployer) {
		d.needsNode()
		seen := job("once", "sleep 1", jobTTL(600))
		d.deploy(seen, withoutWait)
		if !waits {
			d.waitForJob("Complete")
		}
		d.unchanged(d.deploy(seen, kw{"wait": waits}))
		d.delete("job", "once") // as its time to live would
		d.unchanged(d.deploy(seen))
	}
}
