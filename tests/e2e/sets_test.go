package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
)

// allAre returns a map from each key to one value.
func allAre(keys []string, value any) M {
	m := M{}
	for _, key := range keys {
		m[key] = value
	}
	return m
}

func TestCRDNamespaceAndTheirObjectsApplyInOneRun(t *testing.T) {
	each(t, named("Namespaced", "Cluster"), func(e *env, scope string) {
		e = e.in(fresh())
		manifests := L{widget(e.ns), configMap("one"), crd(e.ns).With("spec.scope", scope), namespace(e.ns)}
		where := map[string]string{"Namespaced": e.ns + "/"}[scope]
		var predicted result
		e.noWrites(func() { predicted = e.present(manifests, preview) })
		e.missing("crd", widgets(e.ns))
		e.predicted(predicted, "Not yet validated: Widget "+where+"one, ConfigMap "+e.ns+"/one")
		e.differs(predicted.Changes[e.ns+".example.com/v1/Widget/"+where+"one"], nil)

		e.equal(e.succeeded(e.present(manifests)).Changes["applied"], allAre(predicted.Changes.Keys(), "created"))
		e.unchanged(e.present(manifests))
	})
}

func TestFieldThatTheSetsOwnCRDAddsIsAccepted(t *testing.T) {
	e := setup(t)
	e.present(L{crd(e.ns), widget(e.ns)})
	manifests := L{widget(e.ns, M{"shade": "red"}), crd(e.ns, y("shade: {type: string}"))}
	e.predicted(e.present(manifests, preview))
	e.succeeded(e.present(manifests))
	e.equal(e.live(widgets(e.ns), "one")["spec"], M{"shade": "red"})
}

func TestCRDWhoseNamesClashFailsAtOnce(t *testing.T) {
	e := setup(t)
	e.present(crd(e.ns))
	rival := crd(e.ns).With("metadata.name", "rivals."+e.ns+".example.com").With("spec.names.plural", "rivals")
	e.equal(e.only(e.failed(e.present(rival), "names are not accepted").Changes.Map("applied")), "created")
}

func TestPodWaitsForItsAccountAndClass(t *testing.T) {
	e := setup(t)
	manifests := L{
		pod("one", M{"serviceAccountName": "app", "priorityClassName": e.ns, "schedulerName": "none"}),
		object("v1", "ServiceAccount", "app"),
		object("scheduling.k8s.io/v1", "PriorityClass", e.ns, M{"value": 1}),
	}
	e.failed(e.present(manifests[0], preview))
	e.predicted(e.present(manifests, preview))
	e.length(e.present(manifests).Changes.Map("applied"), 3)
}

func TestRaisedQuotaAdmitsWhatTheOldOneForbade(t *testing.T) {
	e := setup(t)
	quota := func(most string) M { return object("v1", "ResourceQuota", "q").With("spec.hard.secrets", most) }
	e.present(quota("0"))
	e.waitFor("quota", "q", "status.used.secrets", "0")
	one := object("v1", "Secret", "one")
	e.failed(e.present(L{one, quota("0")}), "exceeded quota")
	e.succeeded(e.present(L{one, quota("1")}))
}

func TestLaterStatePreviewsOnWhatAnEarlierOneWouldMake(t *testing.T) {
	e := setup(t).in(fresh())
	base := e.write("base.json", L{namespace(e.ns), crd(e.ns)})
	app := e.write("app.json", L{configMap("one"), widget(e.ns)})
	steps := []step{
		{"base", "manifest_present", kw{"source": base, "namespace": omit}},
		{"app", "manifest_present", kw{"source": app}},
		{"astray", "manifest_present", kw{"source": app, "namespace": "never-made"}},
	}
	results := e.with(preview).run(steps...)
	e.predicted(results["base"])
	e.predicted(results["app"])
	e.failed(results["astray"], `namespaces "never-made" not found`)
	e.length(e.run(steps...)["app"].Changes.Map("applied"), 2)
}

func TestAllErrorsAreListedBeforeAnythingIsWritten(t *testing.T) {
	each(t, map[string]kw{"preview": preview, "real": nil}, func(e *env, mode kw) {
		manifests := L{
			namespace(fresh()), configMap("good"), deployment("negative", -1),
			object("v1", "ConfigMap", "misspelt", M{"date": M{}}), object("v1", "Nope", "unserved"),
		}
		var r result
		e.noWrites(func() { r = e.failed(e.present(manifests, mode)) })
		e.empty(r.Changes)
		lines := strings.Split(r.Comment, "\n")
		e.length(lines, 4)
		e.startsWith(lines[0], "Deployment "+e.ns+"/negative (manifest item 3): ")
		e.contains(lines[0], "spec.replicas")
		e.contains(lines[1], ".date: field not declared")
		e.contains(lines[2], "no resource for apiVersion")
		e.equal(lines[3], "Nothing was applied.")
	})
}

func TestForbiddenObjectStopsTheSetAlthoughItHoldsRBAC(t *testing.T) {
	e := setup(t)
	binding := object(rbac, "RoleBinding", "new",
		y("roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}"))
	e.empty(e.failed(e.present(L{binding, object("v1", "LimitRange", "l")}, e.namespaceAdmin()), "forbidden").Changes)
	e.missing("rolebinding", "new")
}

func TestInvalidObjectInANewNamespaceLeavesOnlyTheNamespace(t *testing.T) {
	e := setup(t).in(fresh())
	r := e.failed(e.present(L{namespace(e.ns), configMap("one"), deployment("web", -1)}))
	e.equal(r.Changes, M{"applied": M{"v1/Namespace/" + e.ns: "created"}})
	e.equal(strings.Split(r.Comment, "\n")[1:], L{
		"Already applied: Namespace " + e.ns,
		"Not applied: ConfigMap " + e.ns + "/one, Deployment " + e.ns + "/web",
	})
}

func TestWebhooksDenialFailsAPreview(t *testing.T) {
	e := setup(t)
	e.webhook(func(M) string { return "not on a Friday" })
	e.failed(e.present(configMap("one"), preview), "not on a Friday")
}

func TestFailedWriteReportsWhatWasAndWasNotApplied(t *testing.T) {
	e := setup(t)
	e.webhook(func(request M) string {
		if request["name"] == "b" && request["dryRun"] == false {
			return "too late"
		}
		return ""
	})
	r := e.present(L{configMap("a"), configMap("b"), deployment("web", 0)})
	e.failed(r, "Not applied: ConfigMap "+e.ns+"/b, Deployment "+e.ns+"/web")
	e.equal(r.Changes, M{"applied": M{e.key(configMapKind, "a"): "created"}})
	e.missing("deployment", "web")
}

func TestWebhookConfigurationIsAppliedLast(t *testing.T) {
	e := setup(t)
	dead := e.webhookAt("https://" + e.closedPort())
	defer e.absent(dead)
	requests := e.requests(func() { e.succeeded(e.present(L{dead, configMap("one"), deployment("web", 0)})) })
	e.equal(resources(writes(requests)), L{"configmaps", "deployments", "validatingwebhookconfigurations"})
}

func TestWebhookThatIsStillStartingIsRetried(t *testing.T) {
	e := setup(t)
	calls := map[any]*atomic.Int32{true: {}, false: {}} // by whether it is a dry run
	e.webhook(func(request M) string {
		if calls[request["dryRun"]].Add(1) <= 3 {
			return unavailable
		}
		return ""
	})
	e.succeeded(e.present(configMap("one")))
	e.equal(L{calls[true].Load(), calls[false].Load()}, L{4, 4})
}

func TestSetCanLoosenTheWebhookThatDeniesIt(t *testing.T) {
	e := setup(t)
	configuration := e.webhook(func(M) string { return "never" })
	e.succeeded(e.present(L{configMap("one"), configuration.With("webhooks.0.rules.0.resources", L{"secrets"})}))
}

// It runs alone, since a broken APIService holds up the deletion of namespaces.
func TestBrokenAPIServiceHarmsOnlyItsOwnGroup(t *testing.T) {
	e := setupAlone(t)
	group := e.ns + ".example.com"
	broken := object("apiregistration.k8s.io/v1", "APIService", "v1."+group, y(`
		spec:
		  group: %s
		  version: v1
		  groupPriorityMinimum: 1
		  versionPriority: 1
		  service: {namespace: %s, name: missing}`, group, e.ns))
	e.present(broken)
	defer e.absent(broken)
	e.eventually("the group", func() bool { return strings.Contains(toJSON(e.api("GET", "/apis", nil)), group) })
	e.succeeded(e.present(L{configMap("one"), deployment("web", 0)}))
	e.unchanged(e.absent(widget("never-defined")))
	e.failed(e.absent(widget(e.ns), kw{"request_timeout": 0.5}))
}

func TestHugeCRDAppliesWithoutAStoredCopy(t *testing.T) {
	e := setup(t)
	huge := crd(e.ns, M{"size": M{"type": "integer", "description": strings.Repeat("long ", 80_000)}})
	e.succeeded(e.present(huge))
	defer e.absent(huge)
	e.equal(e.live("crd", widgets(e.ns)).At("metadata.annotations"), nil)
	e.unchanged(e.present(huge))
}
