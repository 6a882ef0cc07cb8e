package e2e

var deployRollbackCases = deployCases{
	"a failed workload is rolled back and not tried again": func(d *deployer) {
		d.needsNode()
		good := L{workload("Deployment", "web", 1), configMap("old")}
		broken := L{workload("Deployment", "web", 1, M{"image": "a/UPPER"}), configMap("new")}
		d.deploy(good)
		pods := d.names("pods")
		d.length(pods, 1)
		failed := d.failed(d.attempt(broken, withRollback), "InvalidImageName")
		d.endsWith(failed.Comment, "Rolled back to revision 1")
		d.equal(failed.Changes.At("rollback.deleted"), M{d.mapKey("new"): "deleted"})
		d.equal(d.outcomes(), map[int]string{1: "succeeded", 2: "failed", 3: "succeeded"})
		d.hasNames("configmaps", "old")
		d.contains(d.names("pods"), pods[0])

		d.noWrites(func() {
			for _, test := range []bool{true, false} {
				// A release stores only the first line of the diagnosis.
				cause := byKind(d, "InvalidImageName", "Deployment "+d.ns+"/web failed")
				d.contains(d.refusal(broken, withRollback, kw{"test": test}), "retry_failed", cause)
			}
			d.unchanged(d.deploy(good))
		})
		d.lacks(d.refusal(broken, withRetry), "Rolled back")
		// A release has pruned before it waits, as Helm does.
		d.hasNames("configmaps", byKind(d, []string{"old", "new"}, []string{"new"})...)
	},

	"a failed hook is diagnosed, rolled back and not repeated": func(d *deployer) {
		d.needsNode()
		d.useChart(M{"check": chartMigration("post-upgrade")})
		d.deploy()
		failing := merged(withValues("{greeting: hi, status: 1}"), withRollback)
		failed := d.failed(d.attempt(failing), "the table is locked")
		d.endsWith(failed.Comment, "Rolled back to revision 1")
		d.differs(failed.Changes.At("rollback.applied", d.mapKey("shop-web")), nil)
		d.equal(d.dataOf("shop-web")["greeting"], "hello")
		d.contains(d.refusal(failing), "failed as revision 2")
		d.equal(d.outcomes(), map[int]string{1: "succeeded", 2: "failed", 3: "succeeded"})
		if !d.isApp() {
			d.hasStatuses("superseded", "failed", "deployed")
		}
		d.predicted(d.deploy(failing, withRetry, preview))
		d.unchanged(d.deploy())
	},

	"a deploy that times out is rolled back and not tried again": func(d *deployer) {
		d.deploy(loadBalancer("lb").With("spec.type", "ClusterIP"))
		d.contains(d.refusal(unready(), withRollback), "Timeout waiting for Service", "Rolled back to revision 1")
		d.equal(d.live("service", "lb").At("spec.type"), "ClusterIP")
		d.contains(d.refusal(unready(), withRollback), "failed as revision 2")
	},

	"undo takes back only the deploy with its description": func(d *deployer) {
		version := func(number string) M { return configMap("settings", "version", number) }
		described := func(text string) kw { return kw{"description": text} }
		undo := kw{"undo": "rollout"}
		d.deploy(version("1"))
		d.deploy(version("2"))
		d.unchanged(d.deploy(version("2"), described("rollout")))
		d.noWrites(func() { d.contains(d.rollBack(undo)["remarks"], "Nothing to undo") })

		d.deploy(version("3"), described("rollout"))
		d.refusal(L{version("4"), unready()}, described("rollout"))
		d.equal(d.rollBack(undo)["restores"], 2)
		d.equal(d.dataOf("settings")["version"], "2")
		d.noWrites(func() { d.contains(d.rollBack(undo)["remarks"], "revision 5 has replaced it") })

		d.deploy(version("5"), described("other"))
		d.deploy(version("6"))
		function := byKind(d, "rollback_app", "helm_rollback")
		d.contains(d.refused(function, d.name, kw{"undo": "other"}), "deployed again since, as revision 7")
		d.contains(d.invalid(function, d.name, kw{"undo": ""}), "'undo' must be the description")
	},

	"a history of one revision remembers what was rejected":  deployRemembersRejection(1),
	"a history of two revisions remembers what was rejected": deployRemembersRejection(2),

	"what the server refuses costs no revision": func(d *deployer) {
		d.useChart(nil)
		d.deploy()
		d.useChart(M{"web": deployment("web", -1)})
		for _, comment := range []string{d.refusal(preview), d.refusal(withValues("greeting: hi"))} {
			d.contains(comment, "web/templates/web.yaml")
		}
		d.equal(d.outcomes(), map[int]string{1: "succeeded"})
		if !d.isApp() {
			d.hasStatuses("deployed")
		}
		d.equal(d.dataOf("shop-web")["greeting"], "hello")
	},

	"the history keeps its limit and the last good revision": func(d *deployer) {
		d.deploy(mapOneWith("good"))
		for _, value := range []string{"a", "b", "c"} {
			d.refusal(mapOneWith(value), d.stalled(), kw{"history_limit": 2})
		}
		// A release counts the good revision towards the limit, as Helm does.
		d.equal(d.outcomes(), byKind(d,
			map[int]string{1: "succeeded", 3: "failed", 4: "failed"}, map[int]string{1: "succeeded", 4: "failed"}))
		if d.isApp() {
			d.hasNames("secrets", "salt-app.shop",
				"salt-app-set.shop.1.1", "salt-app-set.shop.3.1", "salt-app-set.shop.4.1")
		}
		// Unasked, Helm returns to the revision before the latest, even if that has failed.
		d.equal(d.rollBack(byKind(d, nil, kw{"revision": 1}))["revision"], 5)
		d.equal(d.dataOf("one"), M{"key": "good"})
		d.contains(d.refused(d.rollbackFunction, d.name, kw{"revision": 2}), "has no revision 2")
	},

	"a rollback deletes nothing that was there before": func(d *deployer) {
		d.deploy(mapOne)
		d.create(configMap("found"))
		d.other("other").deploy(configMap("taken"))
		more := L{mapOne, configMap("found"), configMap("taken"), configMap("new"), dataClaim("data"), d.stalled()}
		undone := d.attempt(more, withRollback, withTakeOver, withPruneData).Changes
		d.hasKeys(undone.Map("rollback.released"), d.mapKey("found"), d.mapKey("taken"))
		d.hasNames("configmaps,pvc", "one", "found", "taken", "data")
	},

	"a rollback leaves what is another's by now": func(d *deployer) {
		d.deploy(mapOneWith("old"))
		d.other("heir").deploy(mapOneWith("new"), withTakeOver)
		failed := d.failed(d.attempt(d.stalled(), withRollback))
		d.equal(d.dataOf("one"), M{"key": "new"})
		if d.isApp() {
			d.endsWith(failed.Comment, "Rolled back to revision 1")
			d.contains(at(failed.Warnings, "0"), "is not rolled back, since it now belongs to")
		} else { // a release returns to a revision whole, or not at all
			d.contains(failed.Comment, "The rollback to revision 1 failed too", "belongs to the release "+d.ns+"/heir")
		}
	},

	"a failed first deploy has no revision to roll back to": func(d *deployer) {
		d.create(object("v1", "ConfigMap", "shop-web"))
		d.useChart(M{"never": d.stalled()})
		comment := d.refusal(withTakeOver, withRollback)
		d.live("configmap", "shop-web")
		if d.isApp() {
			// An app stays as it is, and fails again without a write.
			d.lacks(comment, "Rolled back")
			d.noWrites(func() { d.contains(d.refusal(withTakeOver, withRollback), "it is stuck") })
			return
		}
		// A release is uninstalled, but for what it has adopted.
		d.contains(comment, "Uninstalled")
		d.missing(widgets("stalled"), "one")
		d.equal(d.call("show_helm_release", d.name), nil)
	},
}

func deployRemembersRejection(limit int) func(*deployer) {
	return func(d *deployer) {
		arguments := kw{"history_limit": limit, "rollback_on_failure": true}
		d.deploy(mapA, arguments)
		d.contains(d.refusal(mapA, d.stalled(), arguments), "Rolled back to revision 1")
		d.contains(d.refusal(mapA, d.stalled(), arguments), "failed as revision 2")
		if !d.isApp() { // a release has no record but its revisions
			d.hasStatuses("failed", "deployed")
		}
	}
}
