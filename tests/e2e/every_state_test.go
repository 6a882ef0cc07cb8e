package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// trees have every state between them: one makes things, and the other undoes that.
type trees struct{ making, undoing []step }

func (t *trees) add(stem string, address, content, removal kw) {
	t.making = append(t.making, step{stem, stem + "_present", merged(address, content)})
	t.undoing = append(t.undoing, step{stem, stem + "_absent", merged(address, removal)})
}

func (t *trees) both() [][]step { return [][]step{t.making, t.undoing} }

func (e *env) everyState() *trees {
	t := &trees{}
	for _, name := range slices.Sorted(maps.Keys(typedKinds())) {
		k := typedKinds()[name]
		t.add(name, k.address(e.ns), k.arguments(e.ns, k.values[0]), nil)
	}
	e.addSets(t)
	addParts(t)
	addNodes(t, e.ns)
	slices.Reverse(t.undoing)
	return t
}

func (e *env) addSets(t *trees) {
	e.write("chart/Chart.yaml", y("{apiVersion: v2, name: web, version: 1.0.0}"))
	e.write("chart/templates/settings.yaml", configMap("shop-web"))
	e.write("chart/templates/hook.yaml", annotated(configMap("hook"), "helm.sh/hook", "pre-install"))
	e.write("group/part/one.json", configMap("grouped"))
	t.add("manifest", kw{"manifest": L{configMap("plain"), deployment("plain", 0)}}, nil, nil)
	t.add("app", kw{"name": "shop"}, kw{"manifest": L{configMap("app"), secret("app")}}, nil)
	t.add("helm_release", kw{"name": "shop"}, kw{"chart": "salt://chart"}, nil)
	t.making = append(t.making,
		step{"app_group", "app_group_present", kw{"name": "group", "source": "salt://group"}},
		step{"generated", "secret_generated", kw{"keys": L{"password"}}},
		step{"ready", "object_ready", kw{"name": "plain", "kind": "ConfigMap"}})
}

func addParts(t *trees) {
	theirs, mine, keys := kw{"object": "theirs"}, M{"mine": "1"}, kw{"keys": L{"mine"}}
	theirWorkload := merged(theirs, kw{"kind": "Deployment"})
	t.add("labels", theirWorkload, kw{"labels": mine}, keys)
	t.add("annotations", theirWorkload, kw{"annotations": mine}, nil)
	t.add("env", theirWorkload, kw{"env": mine}, keys)
	t.add("fields", theirWorkload, kw{"fields": y("spec: {minReadySeconds: 3}")}, nil)
	t.add("configmap_data", theirs, kw{"data": mine}, keys)
	t.add("secret_data", theirs, kw{"data": mine}, nil)
}

func addNodes(t *trees, node string) {
	t.making = append(t.making,
		step{"cordoned", "node_cordoned", kw{"name": node}},
		step{"drained", "node_drained", kw{"name": node + "-drained"}},
		step{"tainted", "node_tainted", kw{"name": node, "key": "mine", "effect": "NoSchedule"}})
	t.undoing = append(t.undoing,
		step{"cordoned", "node_uncordoned", kw{"name": node}},
		step{"tainted", "node_untainted", kw{"name": node, "key": "mine"}})
	for _, stem := range []string{"node_label", "node_annotation"} {
		t.add(stem, kw{"name": "mine", "node": node}, kw{"value": "1"}, nil)
		t.undoing = append(t.undoing, step{stem + "s", stem + "_folder_absent", kw{"name": "x", "node": node}})
	}
}

// prepareEveryState makes what belongs to others.
func (e *env) prepareEveryState() {
	e.needsGatewayAPI()
	e.newFakeNode(e.ns, y("{labels: {x/a: '1'}, annotations: {x/a: '1'}}"))
	e.newFakeNode(e.ns+"-drained", nil)
	e.create(deployment("theirs", 0), configMap("theirs"), secret("theirs", "key", "value"))
}

// expectAll runs states as one job, and fails the test for each whose result is not right.
func (e *env) expectAll(steps []step, isRight func(id string, r result) bool) {
	e.Helper()
	for id, r := range e.run(steps...) {
		if !isRight(id, r) {
			e.Errorf("%s: %s", id, toJSON(r))
		}
	}
}

func failsWithoutChanges(_ string, r result) bool { return r.Result == false && len(r.Changes) == 0 }
func isUnchanged(_ string, r result) bool         { return r.Result == true && len(r.Changes) == 0 }

func TestTheTreesHaveEveryState(t *testing.T) {
	e := setup(t)
	used, declared := M{"mod_watch": true, "node_ready": true}, M{} // which outlasts an outage, and has its own tests
	for _, s := range slices.Concat(e.everyState().both()...) {
		used[s.function] = true
	}
	for key := range signatures() {
		if name, isState := strings.CutPrefix(key, "states:kubernetes."); isState {
			declared[name] = true
		}
	}
	e.equal(used.Keys(), declared.Keys())
}

func TestEveryStateGetsThroughFaultsAndWritesOnlyWhenItSaysSo(t *testing.T) {
	each(t, map[string]rule{
		"each request fails once": firstTry(anyRequest,
			status(429, "TooManyRequests", "injected"), status(500, "", "etcdserver: leader changed"), page(502),
			reset, status(503, "ServiceUnavailable", "injected"), page(501), status(504, "Timeout", "injected")),
		"replies are lost": firstTry(isWrite, lost(reset), lost(page(504)), cut),
		"writes conflict":  firstTry(isWrite, status(409, "Conflict", "injected")),
	}, func(e *env, faulty rule) {
		e.prepareEveryState()
		e, p := e.proxied()
		for _, tree := range e.everyState().both() {
			p.follow(nil)
			e.with(preview).expectAll(tree, func(_ string, r result) bool { return r.Result == nil })
			e.empty(p.writes())

			p.follow(faulty)
			e.expectAll(tree, func(id string, r result) bool {
				return r.Result == true && len(r.Warnings) == 0 && (id == "ready" || len(r.Changes) > 0)
			})
			e.that(len(p.faulted()) >= count(tree, func(s step) bool { return s.id != "ready" }), len(p.faulted()))

			p.follow(nil)
			e.expectAll(tree, isUnchanged)
			e.empty(p.writes())
		}
		e.equal(e.names("leases"), L{"salt-app.group-part"})
	})
}

var outages = map[string]fault{
	"a load balancer's 404": page(404),
	"a router's 404":        answer(404, "text/plain", "404 page not found\n"),
	"a login page":          page(200),
	"empty JSON":            answer(200, "application/json", "{}"),
	"a redirect":            withHeader("Location", "/login", page(302)),
	"a firewall's 403":      page(403),
	"no backend":            page(503),
	"expired credentials":   status(401, "Unauthorized", "injected"),
	"resets":                reset,
}

func TestNoStateTakesAnOutageForSuccessOrAbsence(t *testing.T) {
	each(t, outages, func(e *env, outage fault) {
		e, p := e.with(kw{"request_timeout": 0.05, "skip_unreachable": true}).proxied()
		p.follow(always(outage, anyRequest))
		for _, tree := range e.everyState().both() {
			e.expectAll(tree, func(id string, r result) bool {
				return failsWithoutChanges(id, r) && strings.Contains(r.Comment, p.url) &&
					strings.Count(r.Comment, "\n") < 3
			})
		}
		e.empty(p.writes())
	})
}

func TestNoFunctionTakesAnOutageForAnAnswer(t *testing.T) {
	each(t, outages, func(e *env, outage fault) {
		e, p := e.inOneJob().with(kw{"request_timeout": 0.05}).proxied()
		p.follow(always(outage, anyRequest))
		for _, call := range []L{
			{"exists", "ConfigMap", "one"}, {"get_object", "v1", "ConfigMap", "one"}, {"show_configmap", "one"},
			{"configmaps"}, {"list_objects", "widgets"}, {"api_resources"}, {"events"}, {"status", "Deployment", "web"},
			{"can_i", "get", "pods"}, {"apps"}, {"helm_releases"}, {"helm_history", "shop"},
			{"delete_configmap", "one"}, {"logs", "web"}, {"drain", e.ns}, {"ping"},
		} {
			if call[0] != "logs" || e.caseName() != "empty_JSON" { // a log may hold anything
				e.contains(e.refused(call[0].(string), call[1:]...), p.url)
			}
		}
	})
}

func TestOutageThatSparesDiscoveryIsNoAbsenceEither(t *testing.T) {
	e, p := setup(t).with(kw{"request_timeout": 0.2}).proxied()
	e.prepareEveryState()
	p.follow(always(page(404), func(r request) bool { return r.Resource != "" }))
	e.expectAll(e.everyState().undoing, failsWithoutChanges)
}

func TestSkipUnreachablePassesEveryStateOfAClusterThatIsGone(t *testing.T) {
	e := setup(t)
	gone := "https://" + e.closedPort()
	e = e.with(kw{"host": gone, "skip_unreachable": true})
	warning := "Skipped, as skip_unreachable is set: cannot reach " + gone +
		": connection refused; check the address, the network and any proxy"
	for _, tree := range e.everyState().both() {
		e.expectAll(tree, func(id string, r result) bool {
			return isUnchanged(id, r) && slices.Equal(r.Warnings, L{warning})
		})
	}
	e.contains(e.refused("exists", "Pod", "x"), "connection refused")
	e.failed(e.present("not: [yaml"))
}

func TestSkipUnreachableDoesNotExcuseAClusterThatTheJobHasReached(t *testing.T) {
	e, p := setup(t).inOneJob().proxied()
	e.call("ping")
	p.server.Close()
	e.failed(e.state("configmap_absent", kw{"skip_unreachable": true, "request_timeout": 0.2}), "connection refused")
}

func TestSilenceEndsEveryStateThatHasATimeout(t *testing.T) {
	each(t, named("configmap", "manifest", "app", "helm_release", "labels", "ready"), func(e *env, id string) {
		e, p := e.with(kw{"timeout": 0.1, "request_timeout": 3600}).proxied()
		p.follow(always(silence, anyRequest))
		chosen := filter(e.everyState().making, func(s step) bool { return s.id == id })
		e.contains(e.run(chosen...)[id].Comment, p.url+" has not answered")
	})
}
