package e2e

import (
	"strings"
	"testing"
)

func TestKappsObjectsAreAdoptedWithoutARestart(t *testing.T) {
	d := setupApp(t)
	scoped := M{"app": "web", "kapp.k14s.io/app": "1700000000"}
	labels := M{"kapp.k14s.io/app": "1700000000", "kapp.k14s.io/association": "v1.abc"}
	service := object("v1", "Service", "web", y("spec: {selector: {app: web}, ports: [{port: 1}]}"))
	settings := kappAnnotated(mapOne, "versioned", "")
	probe := y("readinessProbe: {tcpSocket: {port: 80}}")
	for _, o := range []M{
		settings.With("metadata.name", "one-ver-7"),
		deployment("web", 0, probe, y("envFrom: [{configMapRef: {name: one-ver-7}}]")).
			With("spec.selector.matchLabels", scoped).With("spec.template.metadata.labels", merged(scoped, labels)),
		service.With("spec.selector", scoped),
	} {
		d.api("POST", d.pathFor(o, "")+"?fieldManager=kapp", o.With("metadata.labels", labels))
	}
	before := d.live("deployment", "web")["spec"]

	probed := webOfMapOne.With(container+".readinessProbe", probe["readinessProbe"])
	d.deploy(service, settings, probed, kw{"force_conflicts": false})
	d.equal(d.live("deployment", "web")["spec"], before)
	d.equal(d.live("service", "web").At("spec.selector"), scoped)
	d.unchanged(d.deploy(service, settings, probed))

	d.deploy(service, settings, webOfMapOne)
	d.lacks(d.live("deployment", "web")["spec"], "readinessProbe")
	d.deploy(service, deployment("web", 0).With("metadata.name", "new"))
	d.equal(d.live("service", "web").At("spec.selector"), M{"app": "web"})
}

func TestVersionsAreNamedReferredToAndCollectedInTheSameRun(t *testing.T) {
	d := setupApp(t)
	note := kappAnnotated(configMap("note"), "versioned-explicit-ref", "{apiVersion: v1, kind: ConfigMap, name: one}")
	others := L{
		webOfMapOne.With(podSpec+".imagePullSecrets", L{M{"name": "one"}}),
		kappAnnotated(secret("one", "key", "x"), "versioned", "", "versioned-keep-original", ""),
		note,
	}
	settings := func(value string) M { return kappAnnotated(mapOneWith(value), "versioned", "", "num-versions", "2") }
	for _, value := range []string{"1", "2", "3"} {
		d.deploy(settings(value), others)
	}
	d.unchanged(d.deploy(settings("3"), others))
	d.hasNames("configmaps", "one-ver-2", "one-ver-3", "note")
	d.contains(d.names("secrets"), `"one"`, `"one-ver-1"`)
	web := d.live("deployment", "web")
	d.equal(web.At(container+".envFrom"), L{y("configMapRef: {name: one-ver-3}")})
	d.equal(web.At(podSpec+".imagePullSecrets"), L{M{"name": "one-ver-1"}})
	d.contains(d.live("configmap", "note").At("metadata.annotations"), "name: one-ver-3")
	d.deploy(note)
	d.hasNames("configmaps", "note")
}

func TestUpdateStrategyOfKappIsFollowed(t *testing.T) {
	type update struct {
		strategy  string
		immutable bool
		outcome   string
	}
	each(t, map[string]update{
		"none":                    {"", false, "updated"},
		"a fallback not needed":   {"fallback-on-replace", false, "updated"},
		"a fallback that is used": {"fallback-on-replace", true, "replaced"},
		"always-replace":          {"always-replace", false, "replaced"},
		"skip":                    {"skip", false, ""},
	}, func(e *env, c update) {
		d := newDeployer(e, appKind)
		version := func(value string) M {
			return kappAnnotated(mapOneWith(value), "update-strategy", c.strategy).With("immutable", c.immutable)
		}
		d.deploy(kappAnnotated(version("1"), "create-strategy", "fallback-on-update"))
		if changes := d.deploy(version("2")).Changes; c.outcome == "" {
			d.empty(changes)
		} else {
			d.matches(changes.Text("applied", d.mapKey("one")), "^"+c.outcome+`(\s|$)`)
		}
		d.unchanged(d.deploy(version("2")))
		d.length(d.remove().Changes.Map("deleted"), 1)
	})
}

func TestMisspeltStrategyOfKappIsRefused(t *testing.T) {
	d := setupApp(t)
	d.contains(d.refusal(kappAnnotated(mapOne, "delete-strategy", "keep")), "must be empty or one of orphan")
}

func TestNonceAndRenewalForceUpdates(t *testing.T) {
	d, objects := setupApp(t), L{
		kappAnnotated(configMap("nonce"), "nonce", ""),
		kappAnnotated(configMap("fresh"), "renew-duration", "1h"),
		kappAnnotated(configMap("stale"), "renew-duration", "0s"),
	}
	d.deploy(objects)
	d.patch("configmap", "stale", kappAnnotated(M{}, "last-renewed-time", "2020-01-01T00:00:00Z"))
	d.hasKeys(d.deploy(objects).Changes.Map("applied"), d.mapKey("nonce"), d.mapKey("stale"))
}

func TestExistsAndNoopAreNeverWrittenOrDeleted(t *testing.T) {
	d, group := setupApp(t), fresh()
	outline := crd(group).With("spec.names.plural", omit).With("spec.versions", L{M{"name": "v1"}})
	objects := L{kappAnnotated(outline, "exists", ""), widget(group), kappAnnotated(configMap("idle"), "noop", "")}
	d.contains(d.deploy(objects, preview).Comment, "This would wait for CustomResourceDefinition")
	d.deployTimesOut("it does not exist", objects)
	waiting := d.via(d.onceWatching(func() { d.create(crd(group)) }))
	d.length(waiting.deploy(objects).Changes.Map("applied"), 1)
	d.unchanged(d.deploy(objects))
	d.hasNames("configmaps")
	d.remove(withPruneData)
	d.equal(d.live("crd", widgets(group)).At("metadata.labels"), nil)
}

func TestMemberThatBecomesNoopOutlivesTheApp(t *testing.T) {
	d := setupApp(t)
	d.deploy(mapOne)
	d.unchanged(d.deploy(kappAnnotated(mapOneWith("new"), "noop", "")))
	d.remove()
	d.equal(d.dataOf("one"), M{"key": "value"})
}

// containerLog returns the lines of the container "main" that have reached Salt's log.
func (d *deployer) containerLog() (lines []string) {
	for _, line := range d.log() {
		if _, text, found := strings.Cut(line, ", main | "); found {
			lines = append(lines, text)
		}
	}
	return lines
}

func TestLogsOfADeployAreShownWithoutSecrets(t *testing.T) {
	d := setupApp(t)
	d.needsNode().create(secret("one", "key", "not-the-apps-4711"))
	talker := job("once", "echo migrating with $key; printf done").
		With("spec.template.metadata.annotations", M{"kapp.k14s.io/deploy-logs": ""}).
		With(container+".envFrom", L{y("secretRef: {name: one}")})
	d.deploy(talker, job("quiet", "echo quiet"))
	d.equal(d.containerLog(), L{"migrating with <hidden>", "done"})
}

func TestLogsOfACronJobAreShownUpToALineThatIsTooLong(t *testing.T) {
	d := setupApp(t)
	d.needsNode()
	// The Job has a name like those that the CronJob would make.
	run := job("clock-1", `echo tick; head -c 1100000 /dev/zero | tr '\0' x; echo; echo tock`)
	spec := M{"schedule": "0 0 30 2 *", "jobTemplate": M{"spec": run["spec"]}}
	d.deploy(kappAnnotated(object("batch/v1", "CronJob", "clock", M{"spec": spec}), "deploy-logs", ""), run)
	d.equal(d.containerLog(), L{"tick", "(a line is over 1 MiB, so no more are shown)"})
}

func TestKappConfigLabelsMasksAndRebases(t *testing.T) {
	d, config := setupApp(t), kappConfig(`
		additionalLabels: {team: shop}
		diffMaskRules: [{path: [data, pin], resourceMatchers: [{allMatcher: {}}]}]
		rebaseRules: [{path: [data, seed], type: copy, sources: [existing, new], resourceMatchers: [{allMatcher: {}}]}]
		`)
	d.deploy(config, configMap("one", "pin", "1234", "seed", "first"))
	d.unchanged(d.deploy(config, configMap("one", "pin", "1234", "seed", "second")))
	changes := d.deploy(config, configMap("one", "pin", "5678", "seed", "third")).Changes
	d.equal(changes.At("applied", d.mapKey("one")), "updated\n~ data.pin: changed (value hidden)")
	d.equal(d.dataOf("one"), M{"pin": "5678", "seed": "first"})
	d.hasKeys(d.live("configmap", "one").Map("metadata.labels"), "team", appLabel)
}

func TestWhatAKappConfigHasBeyondThatIsNamed(t *testing.T) {
	d, config := setupApp(t), kappConfig("{templateRules: [], rebaseRules: [{ytt: {}}]}")
	holder := configMap("one", "config.yml", toJSON(config)).With("metadata.labels", M{"kapp.k14s.io/config": ""})
	d.contains(d.deploy(holder).Warnings,
		"has a rebase rule with ytt, which is not supported", "has templateRules, which is not supported")
	d.hasNames("configmaps", "one")
}

func TestWaitRulesOfAKappConfigAreFollowed(t *testing.T) {
	d, group := setupApp(t), fresh()
	objects := L{openCRD(group), kappAnnotated(widget(group), "change-group", "widgets"), kappConfig(`
		waitRules:
		- resourceMatchers: [{customResourceMatcher: {}}]
		  conditionMatchers:
		  - {type: Up, status: "True", success: true}
		  - {type: Bad, status: "True", failure: true}
		  - {type: Begun, status: "True", unblockChanges: true}
		`)}
	later := kappAnnotated(mapOne, "change-rule", "upsert after upserting widgets")
	report := func(condition string) {
		d.patch(widgets(group), "one", y(`status: {conditions: [{type: %s, status: "True"}]}`, condition))
	}
	d.deploy(objects, withoutWait)
	report("Bad")
	d.contains(d.refusal(objects, later), "Bad is True")
	d.equal(d.ask("show_app")["status"], "failed")
	d.hasNames("configmaps")
	report("Begun")
	d.deployTimesOut("it has no condition Up=True", objects, later)
	d.hasNames("configmaps", "one")
	report("Up")
	d.unchanged(d.deploy(objects, later))
	d.equal(d.ask("show_app")["outcome"], "succeeded")
}
