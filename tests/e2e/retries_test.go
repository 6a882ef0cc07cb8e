package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func pathEndsWith(suffix string) func(request) bool {
	return func(r request) bool { return strings.HasSuffix(r.Path, suffix) }
}

func TestRetryAfterIsHeeded(t *testing.T) {
	e, p := setup(t).proxied()
	var arrivals record[time.Time]
	p.follow(always(withHeader("Retry-After", "1", status(429, "TooManyRequests", "injected")),
		func(request) bool { return arrivals.add(time.Now()) == 1 }))
	e.equal(e.call("show_configmap", "one"), nil)
	e.that(arrivals.all()[1].Sub(arrivals.all()[0]) >= time.Second, arrivals.all())
}

func TestRetriesBackOffAndAnOutageIsMetOnceForAWholeSet(t *testing.T) {
	each(t, map[string]int{"500": 500, "503": 503}, func(e *env, code int) {
		e, p := e.proxied()
		p.follow(always(status(code, "", "etcd is down"), func(r request) bool { return r.Resource == "configmaps" }))
		comment := e.present(configMaps("c", 200), kw{"request_timeout": 2}).Comment
		e.matches(comment, fmt.Sprintf("^.*%s answered %d .*: etcd is down; check .*$", p.url, code))
		e.that(2 <= len(p.faulted()) && len(p.faulted()) <= 6, p.faulted())
	})
}

func TestNoNameGetsPastTheCheckOfAnAnswer(t *testing.T) {
	each(t, named("version", "log", "healthz"), func(e *env, name string) {
		e, p := e.proxied()
		p.follow(always(answer(200, "application/json", "{}"), pathEndsWith(name)))
		e.contains(e.refused("exists", "ConfigMap", name), "not as a Kubernetes")
	})
}

func TestObjectThatIsTooLargeToStoreIsRefusedAtOnce(t *testing.T) {
	e, p := setup(t).proxied()
	comment := e.present(deployment("web", 0, M{"args": L{strings.Repeat("x", 1_700_000)}})).Comment
	e.contains(comment, "too large")
	e.lacks(comment, "Perhaps")
	e.equal(len(p.writes()), 1)
}

func TestFaultOfTheRequestIsNotRetriedAlthoughItsCodeIs500(t *testing.T) {
	e, p := setup(t).proxied()
	e.failed(e.present(configMap("one").With("dta", M{})), "field not declared in schema")
	e.equal(count(p.seen(), hasVerb("patch")), 1)
}

func TestFunctionWaitsForAWebhookThatIsStarting(t *testing.T) {
	e := setup(t)
	var calls atomic.Int32
	e.webhook(func(M) string {
		if calls.Add(1) <= 2 {
			return unavailable
		}
		return ""
	})
	e.call("create_configmap", "one", e.ns, M{"key": "value"})
	e.live("configmap", "one")
}

func TestCreationWhoseReplyIsLostReturnsItsObject(t *testing.T) {
	e, p := setup(t).proxied()
	spec := deployment("web", 0, y("resources: {limits: {cpu: '0.5'}}"))["spec"]
	p.follow(once(lost(reset), isWrite))
	created := e.callMap("create_deployment", "web", kw{"metadata": M{}, "spec": spec})
	e.equal(created.At("metadata.uid"), e.live("deployment", "web").At("metadata.uid"))
}

func TestAnothersObjectIsNotTakenForOneWhoseReplyWasLost(t *testing.T) {
	rivals := map[string]M{"value": configMap("one", "key", "theirs"), "key": configMap("one", "other", "ours")}
	each(t, rivals, func(e *env, rival M) {
		e, p := e.proxied()
		p.follow(once(after(func() { e.create(rival) }, reset), isWrite))
		e.contains(e.refused("create_configmap", "one", kw{"data": M{"key": "ours"}}), "already exists")
	})
}

func TestJSONPatchWhoseReplyIsLostLandsOnce(t *testing.T) {
	e, p := setup(t).proxied()
	e.create(deployment("web", 0, M{"args": L{"first"}}))
	patch := L{M{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "more"}}
	want := L{"first"}
	for i, f := range []fault{lost(reset), page(503)} {
		e.waitFor("deployment", "web", "status.observedGeneration", i+1)
		p.follow(once(f, isWrite))
		e.call("patch_object", "Deployment", "web", patch, kw{"patch_type": "json"})
		want = append(want, "more")
		e.equal(e.live("deployment", "web").At(container+".args"), want)
	}
}

func TestDeletionWhoseReplyIsLostSparesASuccessor(t *testing.T) {
	e, p := setup(t).proxied()
	create := func() { e.create(configMap("one")) }
	create()
	p.follow(once(lost(after(create, reset)), isWrite))
	e.equal(e.callMap("delete_configmap", "one")["status"], "Success")
	e.live("configmap", "one")
}

func TestWriteThatNeverGetsAReplyIsSaidToBeInDoubt(t *testing.T) {
	e, p := setup(t).proxied()
	p.follow(always(lost(reset), isWrite))
	comment := e.failed(e.present(configMap("one"), kw{"request_timeout": 2})).Comment
	e.endsWith(comment, "Perhaps applied (no reply): ConfigMap "+e.ns+"/one")
	e.live("configmap", "one")
}

func TestOperationsGetThroughFaults(t *testing.T) {
	e, p := setup(t).proxied()
	waitForRevision := func(number int) {
		e.eventually("the revision", func() bool {
			annotations := e.live("deployment", "web").Map("metadata.annotations")
			return annotations["deployment.kubernetes.io/revision"] == fmt.Sprint(number)
		})
	}
	e.create(deployment("web", 0))
	waitForRevision(1)
	for i, f := range []fault{status(409, "Conflict", "injected"), lost(reset)} {
		p.follow(firstTry(isWrite, f))
		e.call("restart", "deployment", "web")
		waitForRevision(2*i + 2)
		e.equal(e.callMap("rollback", "web").Map("spec.template.metadata").Keys(), L{"labels"})
		waitForRevision(2*i + 3)
		e.equal(e.callMap("scale", "deployment", "web", 0).At("spec.replicas"), 0)
		e.length(p.faulted(), 3)
	}
}

func TestExecIsNeverRepeated(t *testing.T) {
	faults := map[string]fault{"reset": reset, "502": page(502), "500": status(500, "", "injected")}
	each(t, faults, func(e *env, f fault) {
		e, p := e.withPodX().proxied()
		p.follow(always(lost(f), pathEndsWith("/exec")))
		e.refused("exec", "x", "true")
		e.length(p.faulted(), 1)
	})
}

func TestExecThatIsCutIsNoSuccess(t *testing.T) {
	each(t, named("websocket", "SPDY/3.1"), func(e *env, protocol string) {
		e, p := e.withPodX().proxied()
		refusingOthers := func(f fault) rule {
			return func(r request) fault {
				if r.Subresource != "exec" {
					return nil
				}
				if r.Upgrade != protocol {
					return page(400)
				}
				return f
			}
		}
		p.follow(refusingOthers(nil))
		if protocol == "websocket" && !e.serverHas(execsOverWebSocket) {
			e.contains(e.refused("exec", "x", "true"), "unable to upgrade connection")
			return
		}
		e.equal(e.callMap("exec", "x", "echo yes; exit 3")["retcode"], 3)
		p.follow(refusingOthers(cutAfter(500 * time.Millisecond)))
		e.refused("exec", "x", "sleep 5; exit 3")
	})
}

func TestStreamFromASilentServerEnds(t *testing.T) {
	each(t, map[string]L{
		"logs":    {"x"},
		"exec":    {"x", "true"},
		"cp_from": {"x", "/etc", t.TempDir()},
		"cp_to":   {"x", "main_test.go", "/"},
	}, func(e *env, arguments L) {
		e, p := e.withPodX().proxied()
		p.follow(always(silence, func(r request) bool { return r.Subresource == "log" || r.Subresource == "exec" }))
		e.contains(e.with(kw{"request_timeout": 0.3}).refused(e.caseName(), arguments...), "has not answered")
	})
}

func TestWaitOutlastsItsWatches(t *testing.T) {
	expired := y("{type: ERROR, object: {kind: Status, code: 410, reason: Expired}}")
	each(t, map[string]fault{
		"cut":     cutAfter(50 * time.Millisecond),
		"ended":   answer(200, "application/json", ""),
		"expired": answer(200, "application/json", toJSON(expired)),
		"too old": status(410, "Expired", "injected"),
		"refused": page(503),
	}, func(e *env, f fault) {
		e, p := e.proxied()
		p.follow(always(f, isWatch))
		e.meanwhile(func() {
			e.eventually("the watches", func() bool { return len(p.faulted()) >= 2 })
			e.create(configMap("one"))
			p.follow(nil)
		})
		e.equal(e.call("wait_for", "one", "ConfigMap", kw{"jsonpath": ".data.key"}), true)
	})
}

func TestWaitForADeletionDoesNotTakeTroubleForItsEnd(t *testing.T) {
	type trouble struct {
		fault fault
		words string
	}
	each(t, map[string]trouble{
		"403": {status(403, "Forbidden", "not you"), "wait: not you (403 Forbidden)"},
		"404": {page(404), "That may be out of date: http://"},
		"503": {page(503), "answered 503 Service Unavailable"},
	}, func(e *env, c trouble) {
		e.present(held(configMap("held")))
		e, p := e.proxied()
		hasWritten := false
		p.follow(always(c.fault, func(r request) bool {
			hasWritten = hasWritten || isWrite(r)
			return hasWritten && r.Method == "GET"
		}))
		r := e.failed(e.absent(held(configMap("held")), kw{"wait": true, "timeout": 3}), c.words)
		e.that(len(r.Changes) > 0, r)
	})
}

func TestListsSelectAndPageAndStartAgainIfAPageHasExpired(t *testing.T) {
	e, p := setup(t).proxied()
	var names []string
	for i := range 510 {
		names = append(names, fmt.Sprintf("c%03d", i))
		e.create(configMap(names[i]).With("metadata.labels", M{e.ns: fmt.Sprint(i % 10)}))
	}
	isNextPage := func(r request) bool { return strings.Contains(r.Query, "continue=") }
	e.equal(e.call("configmaps", kw{"label_selector": e.ns}), names)
	e.length(p.seen(), 2)
	e.equal(L{isNextPage(p.seen()[0]), isNextPage(p.seen()[1])}, L{false, true})

	narrow := kw{"label_selector": e.ns + " in (7, 8)", "field_selector": "metadata.name=c007", "namespace": omit}
	e.equal(e.call("configmaps", narrow, kw{"all_namespaces": true}), L{e.ns + "/c007"})
	e.equal(e.call("configmaps", "no-such-namespace"), L{})

	p.follow(always(status(410, "Expired", "injected"), isNextPage))
	e.equal(e.call("configmaps", kw{"label_selector": e.ns}), names)
	e.length(p.faulted(), 1)
}

func TestRefusalOfAJSONPatchDoesNotQuoteASecretsValue(t *testing.T) {
	e, p := setup(t).proxied()
	patch := L{y("{op: add, path: /stringData, value: {password: value-4711}}")}
	p.follow(always(status(400, "", "value-4711 is too weak"), isWrite))
	e.contains(e.refused("patch_object", "Secret", "one", patch, kw{"patch_type": "json"}), "<hidden> is too weak")
}

func TestGroupThatIsListedBeforeItIsServedIsAskedAgain(t *testing.T) {
	e, p := setup(t).proxied()
	misses := 0
	isEarly := func(r request) bool {
		if r.Path == "/apis/apps/v1" {
			misses++
		}
		return r.Path == "/apis/apps/v1" && misses <= 3
	}
	p.follow(always(answer(404, "text/plain; charset=utf-8", "404 page not found\n"), isEarly))

	e.changed(e.present(deployment("web", 0)))

	e.length(p.faulted(), 3)
}
