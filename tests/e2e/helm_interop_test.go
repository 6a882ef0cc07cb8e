package e2e

import (
	"fmt"
	"slices"
	"testing"
)

var helmMajors = map[string]int{"helm 3": 3, "helm 4": 4}

// installWith installs the release with the real helm, or with Salt if major is 0.
func (d *deployer) installWith(major int) {
	d.Helper()
	if major == 0 {
		d.deploy()
	} else {
		d.helm(major, "install")
	}
}

// eachInstaller runs a test for each of the programs, which are given as for installWith.
func eachInstaller(t *testing.T, majors map[string]int, test func(d *deployer, major int)) {
	each(t, majors, func(e *env, major int) {
		d := newDeployer(e, releaseKind)
		d.useChart(nil)
		test(d, major)
	})
}

// writeDependency puts the chart "db" into the release's.
func (d *deployer) writeDependency(content M) { d.writeNamedChart("chart/charts/db", "db", content) }

func TestSaltAndHelmTakeTurns(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		about, unset := y("dependencies: [{name: db, version: 1.0.0}]"), M{"unset": nil}
		d.writeDependency(M{"values.yaml": unset, "login": chartPassword, "dice": chartDice()})
		web := deployment("web", 0,
			y("{env: [{name: A, value: a}, {name: B, value: b}], livenessProbe: {httpGet: {port: 80}}}"))
		keys := secret("one", "kept", "1", "dropped", "2")
		d.useChart(M{"Chart.yaml": about, "values.yaml": unset, "web": web, "keys": keys})
		d.helm(major, "install", "--set", "count=3,db.greeting=hi")
		values := withValues("{count: 3, db: {greeting: hi}}")
		d.noWrites(func() {
			d.unchanged(d.deploy(values, preview))
			d.unchanged(d.deploy(values))
		})

		web = deployment("web", 0, y("{env: [{name: A, value: a}], livenessProbe: {exec: {command: ['true']}}}"))
		d.useChart(M{"Chart.yaml": about, "web": web, "keys": secret("one", "kept", "1")})
		predicted, done := d.deploy(values, preview).Changes, d.deploy(values).Changes
		for _, key := range []string{d.key(deploymentKind, "web"), d.key(secretKind, "one")} {
			d.equal(done.At("applied", key), "updated\n"+predicted.Text(key+".diff"))
		}
		main := d.live("deployment", "web").Map(container)
		d.equal(L{pluck(main.List("env"), "name"), main.At("livenessProbe.httpGet")}, L{L{"A"}, nil})
		d.hasKeys(d.live("secret", "one").Map("data"), "kept")
		d.unchanged(d.deploy(values))

		d.helm(major, "upgrade", "--set", "greeting=theirs")
		d.equal(d.dataOf("shop-web")["greeting"], "theirs")
		d.unchanged(d.deploy(withValues("greeting: theirs")))
		d.helm(major, "rollback", "2")
		d.unchanged(d.deploy(values))
		d.equal(pluck(d.helmJSON(major, "history").(L), "status"),
			L{"superseded", "superseded", "superseded", "deployed"})
		d.helm(major, "uninstall")
		d.missing("deployment", "web")
	})
}

func TestChangeInADependencyAloneIsSeen(t *testing.T) {
	eachInstaller(t, map[string]int{"Salt": 0, "helm 4": 4}, func(d *deployer, major int) {
		d.writeDependency(M{"login": chartPassword, "a": configMap("a", "v", "old")})
		d.installWith(major)
		d.unchanged(d.deploy())
		d.writeDependency(M{"a": configMap("a", "v", "new")})
		d.hasKeys(d.deploy().Changes.Map("applied"), d.mapKey("a"))
	})
}

func TestAnotherChartThatHelmHasPutThereIsSeen(t *testing.T) {
	d, ours := setupRelease(t), M{"a": configMap("a", "v", "ours")}
	d.writeDependency(ours)
	d.deploy()
	d.writeDependency(M{"a": configMap("a", "v", "theirs")})
	d.helm(4, "upgrade")
	d.writeDependency(ours)
	d.equal(d.deploy().Changes["release"], y("revision: {old: 2, new: 3}"))
	d.equal(d.dataOf("a"), M{"v": "ours"})
}

func TestDriftIsMendedAsHelmsManagerWithoutARevision(t *testing.T) {
	eachInstaller(t, map[string]int{"Salt": 0, "helm 3": 3, "helm 4": 4}, func(d *deployer, major int) {
		d.useChart(M{
			"web":  deployment("web", 0),
			"dice": chartDice(),
			"once": chartMarker("once", "pre-install,pre-upgrade", 0),
		})
		d.installWith(major)
		roll := d.dataOf("dice")
		d.delete("configmap", "dice")
		d.delete("configmap", "once")
		d.patch("deployment", "web", L{y("{op: replace, path: /spec/template/spec/containers/0/image, value: other}")})

		drifted := []string{d.mapKey("dice"), d.key(deploymentKind, "web")}
		d.hasKeys(d.deploy(preview).Changes, drifted...)
		d.hasKeys(d.succeeded(d.deploy(), "objects had drifted from revision 1").Changes.Map("applied"), drifted...)
		d.equal(d.dataOf("dice"), roll)
		d.missing("configmap", "once")
		managers := pluck(d.live("deployment", "web").List("metadata.managedFields"), "manager")
		managers = filter(managers, func(name any) bool { return name != "kube-controller-manager" })
		d.equal(slices.Compact(managers), L{"helm"})
		d.unchanged(d.deploy())
		d.helm(4, "upgrade")
		d.hasStatuses("superseded", "deployed")
	})
}

func TestObjectOfHelm3ThatNoApplyCanReadIsNoChange(t *testing.T) {
	d := setupRelease(t)
	d.helm(3, "install")
	unreadable := d.throughProxy(always(status(500, "", "failed to create typed live object"), isDryRun))
	d.contains(at(d.unchanged(unreadable.deploy()).Warnings, "0"), "cannot be checked for drift")
}

func TestWhatRandomFieldsAndLookupsCouldHideIsSeen(t *testing.T) {
	eachInstaller(t, helmMajors, func(d *deployer, major int) {
		write := func(host, user string) {
			const unlessThere = "{{ if not (lookup \"v1\" \"Secret\" .Release.Namespace \"once\") }}\n%s\n{{ end }}"
			d.writeDependency(M{
				"url":  secret("url", "url", "db://{{ randAlphaNum 9 }}@{{ .Values.host }}"),
				"once": fmt.Sprintf(unlessThere, toJSON(secret("once", "user", user, "word", "{{ randAlphaNum 9 }}"))),
			})
			d.useChart(M{"values.yaml": M{"db": M{"host": host}}})
		}
		write("old", "old")
		d.helm(major, "install")
		d.unchanged(d.deploy())
		write("new", "old")
		d.predicted(d.deploy(preview))
		write("old", "new")
		d.predicted(d.deploy(preview))
	})
}

func TestUpgradeFromHelm3KeepsTheServersDefaultsAsPreviewed(t *testing.T) {
	d := setupRelease(t)
	key := d.key(deploymentKind, "web")
	d.useChart(M{"web": deployment("web", 0, M{"image": "web:latest"})})
	d.helm(3, "install")
	d.useChart(M{"web": deployment("web", 0, M{"image": "web:2"})})
	diff := d.deploy(preview).Changes.Text(key + ".diff")
	d.equal(d.deploy().Changes["applied"], M{key: "updated\n" + diff})
	d.unchanged(d.deploy())
}

func TestObjectThatHelmWroteClientSideAndAnotherReleaseHasIsRefused(t *testing.T) {
	d, hi := setupRelease(t), withValues("greeting: hi")
	d.helm(4, "install", "--server-side=false")
	d.patch("configmap", "shop-web", annotated(M{}, "meta.helm.sh/release-name", "x"))
	d.contains(d.refusal(hi), "belongs to the release "+d.ns+"/x")
	d.deploy(hi, withTakeOver)
	d.equal(d.dataOf("shop-web")["greeting"], "hi")
}

func TestKilledHelmProgramIsReportedWithTheWayOut(t *testing.T) {
	d := setupRelease(t)
	d.deploy()
	d.useChart(M{"never": chartHook(stalledJob(), "pre-upgrade")})
	upgrade := d.programCommand("helm4/bin/helm", d.helmArguments("upgrade")...)
	d.must(upgrade.Start())
	d.eventually("the hook", func() bool { return d.get("job", "once") != nil })
	d.must(upgrade.Process.Kill())
	_ = upgrade.Wait() // which reports the kill

	for _, comment := range []string{d.refusal(), d.refusal(preview)} {
		d.contains(comment, "has been pending-upgrade since",
			"kubernetes.helm_rollback shop revision=1 namespace="+d.ns)
	}
	d.equal(d.rollBack(kw{"revision": 1})["revision"], 3)
	d.hasStatuses("superseded", "failed", "deployed")
	d.useChart(M{"never": nil})
	d.unchanged(d.deploy())
}

func TestFunctionsForReleasesAgreeWithHelm(t *testing.T) {
	d := setupRelease(t)
	server := d.newChartServer()
	d.writeNamedChart("listed", "listed", M{"Chart.yaml": M{"appVersion": "7"}})
	server.publish("listed", "1.0.0")
	server.publish("listed", "1.1.0")
	d.deploy(kw{"source": "listed", "repo": server.repo, "version": "1.0.0"}, server.login)
	done := d.deploy(kw{"source": server.registry + "/listed", "version": "*", "history_limit": 2}, server.login)
	d.equal(done.Changes.At("release.chart"), M{"old": "listed-1.0.0", "new": "listed-1.1.0"})
	d.unchanged(d.deploy(kw{"source": "listed", "repo": server.openRepo}))
	d.equal(d.rollBack(kw{"dry_run": true})["revision"], 3)
	d.rollBack(kw{"history_limit": 2})

	ours, theirs := d.history(), d.helmJSON(4, "history").(L)
	for _, key := range []string{"revision", "status", "chart", "app_version", "description"} {
		d.equal(pluck(ours, key), pluck(theirs, key))
	}
	d.equal(pluck(ours, "revision"), L{2, 3})
	listed, shown := d.callList("helm_releases"), d.ask("show_helm_release")
	d.length(listed, 1)
	d.contains(d.callList("helm_releases", kw{"namespace": omit}), toJSON(listed[0]))
	d.equal(merged(shown, listed[0].(M)), shown)
	d.equal(shown["objects"], M{d.mapKey("shop-listed"): "present"})
}
