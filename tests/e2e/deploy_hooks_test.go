package e2e

import (
	"slices"
	"strings"
)

var deployHookCases = deployCases{
	"hooks run in Helm's order, only for a new revision, and never in a preview": func(d *deployer) {
		d.useChart(M{
			"a": chartMarker("late", "pre-install,pre-upgrade", 5),
			"b": annotated(chartMarker("early", "pre-install", -5), "helm.sh/hook-delete-policy", "hook-succeeded"),
			"c": chartMarker("after", "post-install, post-rollback", 0),
			"d": chartMarker("bye", "pre-delete", 0),
			"e": chartMarker("gone", "post-delete", 0),
			"f": chartMarker("check", "test", 0),
			"g": chartHook(chartDice(), "post-upgrade"),
		})
		order := func(act func()) string { return d.writeOrder("late early after bye gone check dice shop-web", act) }

		d.noWrites(func() {
			d.equal(d.deploy(preview).Changes["hooks"],
				L{"pre-install: ConfigMap early", "pre-install: ConfigMap late", "post-install: ConfigMap after"})
		})
		d.hasNames("configmaps")
		d.equal(order(func() { d.deploy() }), "early late -early shop-web after")
		if !d.isApp() {
			hasRun := func(hook any) bool { return at(hook, "last_run.phase") == "Succeeded" }
			names := pluck(filter(d.helmJSON(4, "status").(M).List("hooks"), hasRun), "name")
			slices.SortFunc(names, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
			d.equal(names, L{"after", "early", "late"})
		}
		d.unchanged(d.deploy())

		d.delete("configmap", "shop-web")
		d.equal(order(func() { d.deploy() }), "shop-web")
		d.equal(order(func() { d.deploy(withValues("greeting: hi")) }), "-late late shop-web dice")
		d.equal(order(func() { d.rollBack() }), "shop-web -after after")
		d.unchanged(d.deploy())

		d.equal(d.remove(preview).Changes["hooks"], L{"pre-delete: ConfigMap bye", "post-delete: ConfigMap gone"})
		d.matches(order(func() { d.remove() }), "^bye (.* )?-shop-web gone$")
	},

	"a second try at an install keeps what a hook has generated": func(d *deployer) {
		dice := chartHook(chartDice(), "pre-install")
		d.useChart(M{"dice": dice, "last": hasty(chartHook(stalledJob(), "post-install"))})
		d.contains(d.refusal(), "Timeout")
		roll := d.dataOf("dice")

		d.useChart(M{"last": chartMarker("last", "post-install", 0)})
		d.equal(d.deploy().Changes["hooks"], L{"post-install: ConfigMap last"})
		d.equal(d.dataOf("dice"), roll)
	},

	"a change in a hook alone is a change": func(d *deployer) {
		d.useChart(M{"a": chartHook(configMap("a", "v", "1"), "pre-upgrade")})
		d.deploy()
		d.useChart(M{"a": chartHook(configMap("a", "v", "2"), "pre-upgrade")})
		d.predicted(d.deploy(preview))
		d.equal(d.withoutRevision(d.deploy().Changes), M{"hooks": L{"pre-upgrade: ConfigMap a"}})
		d.unchanged(d.deploy())
	},

	"a hook never deletes a namesake, and is checked first": func(d *deployer) {
		d.create(configMap("mine", "a", "b"))
		d.useChart(M{"a": chartMarker("mine", "pre-install", 0)})
		d.contains(d.refusal(), "exists, and is no hook")
		d.equal(d.dataOf("mine"), M{"a": "b"})

		d.useChart(M{"a": chartMarker("Not_A_Name", "post-install", 0)})
		d.contains(d.refusal(preview), "the post-install hook ConfigMap Not_A_Name")
		d.changed(d.deploy(kw{"skip_hooks": true}))
		d.hasNames("configmaps", "mine", "shop-web")
	},

	"a preview knows what hooks will meet": func(d *deployer) {
		d.useChart(M{"a": mapA})
		d.deploy()
		d.create(configMap("taken"))
		d.useChart(M{"a": chartMarker("taken", "post-upgrade", 0)})
		d.contains(d.refusal(preview), "exists, and is no hook")

		d.useChart(M{"a": chartMarker("a", "pre-upgrade", 0)})
		predicted, done := d.deploy(preview).Changes, d.deploy().Changes
		d.hasKeys(done, byKind(d, []string{"hooks"}, []string{"hooks", "release"})...)
		d.live("configmap", "a")
		d.hasKeys(predicted, done.Keys()...)
	},

	"a hook adds to the Namespace of another, but changes nothing in it": func(d *deployer) {
		name := fresh()
		home := func(labels string) M { return namespace(name).With("metadata.labels", y(labels)) }
		labels := func() L {
			found := d.live("namespace", name).Map("metadata.labels")
			return L{found["team"], found["mesh"]}
		}
		d.create(home("team: db"))
		d.useChart(M{"home": chartHook(home("{team: db, mesh: 'on'}"), "pre-install,pre-upgrade")})
		d.deploy()
		d.equal(labels(), L{"db", "on"})

		d.useChart(M{"home": chartHook(home("{team: web, mesh: 'off'}"), "pre-install,pre-upgrade")})
		for _, comment := range []string{d.refusal(preview), d.refusal()} {
			d.contains(comment, "is no hook, and differs in .metadata.labels.team; set take_over")
		}
		d.equal(labels(), L{"db", "on"})
		d.equal(d.outcomes(), map[int]string{1: "succeeded"})
		if !d.isApp() {
			d.hasStatuses("deployed")
		}
		d.deploy(withTakeOver)
		d.equal(labels(), L{"web", "off"})
	},

	"an install hook leaves the Namespace of a release alone": deployHookMeetsRelease("pre-install", "take_over"),
	"a delete hook leaves the Namespace of a release alone":   deployHookMeetsRelease("pre-delete", "skip_hooks"),

	"a failed hook holds the objects back, and says why": func(d *deployer) {
		d.needsNode()
		unnamed := job("once", "true").With("metadata", M{"generateName": "warm-"})
		ends := pod("ends", M{"restartPolicy": "Never"}).With("spec.containers.0.command", L{"sleep", "1"})
		d.useChart(M{
			"a": chartMigration("pre-install"),
			"b": chartHook(unnamed, "post-install"),
			"c": chartHook(ends, "post-install"),
		})
		// An app's criteria are not those of its hooks.
		criteria := byKind(d, kw{"wait_for": "jsonpath={.metadata.name}"}, nil)
		d.contains(d.refusal(withValues("status: 3"), criteria),
			"the pre-install hook Job migrate", "the table is locked")
		d.hasNames("configmaps")

		d.length(d.deploy(withValues("status: 0")).Changes.List("hooks"), 3)
		d.equal(d.live("pod", "ends").At("status.phase"), "Succeeded")
		d.equal(d.outcomes(), map[int]string{1: "failed", 2: "succeeded"})
	},

	"the objects are planned anew after the hooks": func(d *deployer) {
		chart := func(value string) M {
			return M{"same": configMap("same"), "early": chartHook(configMap("early", "key", value), "pre-upgrade")}
		}
		d.useChart(chart("1"))
		d.deploy()
		d.useChart(chart("2"))
		deleteAsAHookMight := func() { d.delete("configmap", "same") }
		done := d.throughProxy(once(after(deleteAsAHookMight, forward), deployWrites("early"))).deploy()
		d.equal(done.Changes.At("applied", d.mapKey("same")), "created")
		d.differs(d.remove().Changes.At("deleted", d.mapKey("same")), nil)
	},
}

func deployHookMeetsRelease(event, remedy string) func(*deployer) {
	return func(d *deployer) {
		name := fresh()
		newDeployer(d.env, releaseKind).other("first").deploy(namespace(name).With("metadata.labels.team", "db"))
		d.useChart(M{"home": chartHook(namespace(name), event)})
		act := func(arguments kw) result { return d.attempt(arguments) }
		if event == "pre-delete" {
			d.deploy()
			act = func(arguments kw) result { return d.attemptRemoval(arguments) }
		}
		for _, r := range []result{act(preview), act(nil)} {
			if d.isApp() { // whose field manager is its own, so that it can add without dropping a field
				d.notFailed(r)
			} else {
				d.failed(r, "belongs to the release first; set "+remedy)
			}
		}
		d.equal(d.live("namespace", name).At("metadata.labels.team"), "db")
	}
}
