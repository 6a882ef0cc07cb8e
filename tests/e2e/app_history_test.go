package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestRollbackOfAnAppRestoresALargeSetWithItsSettings(t *testing.T) {
	d, noise := setupApp(t), dataNoise(1_400_004)
	one, other := noise[:len(noise)/2], noise[len(noise)/2:]
	d.deploy(configMap("a", "key", one), secret("one", "key", other, "big", "9007199254740993"), deployment("web", 7),
		kw{"ignore_fields": "spec.replicas"}, withoutWait)
	d.live("secret", "salt-app-set.shop.1.2")
	d.contains(d.refused("rollback_app", d.name), "no earlier good revision")
	d.deploy(mapB)
	predicted := d.rollBack(preview)
	d.equal(L{predicted["revision"], predicted["restores"], len(predicted.Map("changes"))}, L{2, 1, 4})
	d.hasNames("configmaps", "b")
	d.rollBack(kw{"revision": 1}, withoutWait)
	d.hasNames("configmaps", "a")
	d.that(toJSON(d.dataOf("a")) == toJSON(M{"key": one}), "the data differs")
	d.equal(d.live("deployment", "web").At("spec.replicas"), 1)
	d.equal(pluck(d.history(), "restores")[2:], L{1})
	d.remove()
}

func TestAppThatHasTimedOutFailsAgainWithNoWrite(t *testing.T) {
	d, never := setupApp(t), kw{"wait_for": "jsonpath={.data.key}=other", "rollback_on_failure": true}
	d.lacks(d.refusal(hasty(mapOne), never), "Rolled back")
	d.noWrites(func() { d.contains(d.refusal(hasty(mapOne), never), "Timeout") })
}

func TestKilledRollbackOfAnAppIsFinishedByTheNextRun(t *testing.T) {
	each(t, map[string]int{"at its start": 5, "before its object": 7}, func(e *env, point int) {
		d, bad := newDeployer(e, appKind), hasty(mapOneWith("bad"))
		never := kw{"wait_for": "jsonpath={.data.key}=good", "rollback_on_failure": true}
		d.deploy(mapOneWith("good"))
		d.that(d.killedAtWrite(point, func(d *deployer) { d.attempt(bad, never) }))
		d.equal(d.dataOf("one"), M{"key": "bad"})
		d.endsWith(d.refusal(bad, never), "Rolled back to revision 1")
		d.equal(d.dataOf("one"), M{"key": "good"})
	})
}

func TestRollbackOfAnAppReturnsToTheVeryVersion(t *testing.T) {
	d := setupApp(t)
	first, second := kappAnnotated(mapOneWith("1"), "versioned", ""), kappAnnotated(mapOneWith("2"), "versioned", "")
	d.deploy(first, webOfMapOne)
	before := d.live("deployment", "web")["spec"]
	d.deploy(second, webOfMapOne)
	d.rollBack()
	d.equal(d.live("deployment", "web")["spec"], before)
	d.hasNames("configmaps", "one-ver-1")
	d.unchanged(d.deploy(first, webOfMapOne))
	d.contains(d.other("rival").refusal(second), "belongs to the app")
}

func TestRollbackKeepsTheMasksAndTheLimitOfTheApp(t *testing.T) {
	d := setupApp(t)
	masks := kappConfig("diffMaskRules: [{path: [data], resourceMatchers: [{allMatcher: {}}]}]")
	d.deploy(mapOneWith("none"))
	d.deploy(mapOneWith("token-4711"), masks, kw{"history_limit": 2})
	d.lacks(d.rollBack(), "4711")
	d.equal(pluck(d.history(), "revision"), L{2, 3})
}

func TestRenameKeepsObjectsHistoryAndOwnership(t *testing.T) {
	d, latest := setupApp(t), L{configMap("one", "key", "2", "dropped", "later"), webOfMapOne}
	d.deploy(mapOneWith("1"), webOfMapOne)
	d.deploy(latest)
	before, store := d.live("deployment", "web")["spec"], d.other("store")
	d.other("taken").deploy(configMap("taken"))
	d.contains(d.refused("rename_app", d.name, kw{"new_name": "taken"}), "already exists")
	d.call("rename_app", d.name, kw{"new_name": "store"})
	d.equal(d.appNames(), L{"store", "taken"})
	d.lacks(d.names("secrets", "leases"), "shop")
	d.noWrites(func() { d.unchanged(store.deploy(latest)) })
	d.equal(d.live("deployment", "web")["spec"], before)
	store.rollBack()
	d.equal(d.dataOf("one"), M{"key": "1"})
}

func TestRenameThatIsKilledAtEachWriteCanBeRunAgain(t *testing.T) {
	d, point := setupApp(t), 0
	d.deploy(mapOne)
	for wasKilled := true; wasKilled; {
		point++
		renamed := d.other(fmt.Sprint("shop", point))
		to := kw{"new_name": renamed.name}
		wasKilled = d.killedAtWrite(point, func(d *deployer) { _, _ = d.try("rename_app", d.name, to) })
		if wasKilled && point > 1 {
			d.contains(d.refusal(mapOne)+renamed.refusal(mapOne), "run rename_app again")
		}
		if wasKilled {
			d.call("rename_app", d.name, to)
		}
		d.unchanged(renamed.deploy(mapOne))
		d.length(d.names("secrets"), 2)
		d.equal(renamed.outcomes(), map[int]string{1: "succeeded"})
		d = renamed
	}
	d.that(point > 6, point)
}

func TestShowAppAndDeleteAppTakeFilters(t *testing.T) {
	d := setupApp(t)
	d.needsNode()
	d.deploy(workload("Deployment", "web", 1), configMap("a1"), configMap("a2"), secret("a3", "key", "hidden-4711"))
	shown := d.ask("show_app")
	d.equal(L{shown["revision"], shown["ready"], len(shown.Map("objects"))}, L{1, true, 4})
	d.length(d.names("pods"), 1)
	d.equal(shown.At("objects", d.key(deploymentKind, "web"), "pods"), M{d.names("pods")[0]: "Running"})
	d.lacks(shown, "4711")
	everywhere := d.callList("apps", kw{"namespace": omit})
	here := filter(everywhere, func(app any) bool { return at(app, "namespace") == d.ns })
	d.equal(pluck(here, "objects"), L{4})

	names := func(filters kw) string {
		all := []string{}
		for key := range as[M](d.env, d.ask("show_app", filters)["objects"]) {
			all = append(all, path.Base(key))
		}
		slices.Sort(all)
		return strings.Join(all, " ")
	}
	d.equal(names(kw{"filter_kind": L{"cm", "secrets"}}), "a1 a2 a3")
	d.equal(names(kw{"filter_name": "a?"}), "a1 a2 a3")
	d.equal(names(kw{"filter_age": "1d12h+"}), "")
	d.equal(names(kw{"filter_age": "1h-", "filter_kind": "Deployment"}), "web")
	deleted := d.ask("delete_app", kw{"filter_kind": "ConfigMap", "filter_name": "*2"})
	d.equal(deleted["changes"], M{"deleted": M{d.mapKey("a2"): "deleted"}})
	d.delete("configmap", "a1")
	d.equal(names(nil), "a1 a3 web")
	d.equal(d.ask("show_app")["status"], "absent")
	d.ask("delete_app", withoutWait)
	d.contains(d.refused("show_app", d.name), "not found")
}

func TestDeletionOfAnAppThatMayNotBeMeantIsRefused(t *testing.T) {
	e := setup(t)
	for _, arguments := range []kw{
		{"kind": "Job"}, {"filter_kind": nil}, {"filter_kind": L{}}, {"filter_name": ""}, {"filter_name": "["},
		{"filter_age": "5m"}, {"filter_age": "0s+"}, {"name": "My_Shop"}, {"namespace": nil},
	} {
		e.sub(toJSON(arguments), func(e *env) { e.invalid("delete_app", "shop", arguments) })
	}
}

func TestAgesOfAnAppGoByTheServersClock(t *testing.T) {
	d := setupApp(t)
	aDayBehind := func(w http.ResponseWriter, r *http.Request) {
		reply := httptest.NewRecorder()
		r.Header.Del("Accept-Encoding")
		forward(reply, r)
		now := time.Now().UTC()
		then := now.Add(-24 * time.Hour)
		created := func(day time.Time) string { return `"creationTimestamp":"` + day.Format(time.DateOnly) }
		body := strings.ReplaceAll(reply.Body.String(), created(now), created(then))
		w.Header().Set("Date", then.Format(http.TimeFormat))
		answer(reply.Code, reply.Header().Get("Content-Type"), body)(w, r)
	}
	d.deploy(mapOne)
	skewed := d.throughProxy(always(aDayBehind, anyRequest))
	skewed.ask("delete_app", kw{"filter_age": "1h+"}, withoutWait)
	d.hasNames("configmaps", "one")
	skewed.ask("delete_app", kw{"filter_age": "1h-"}, withoutWait)
	d.hasNames("configmaps")
}
