package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

// cost counts the requests of act by verb.
func (e *env) cost(act func()) map[string]int { return byVerb(e.requests(act)) }

func byVerb(requests []request) map[string]int {
	counts := map[string]int{}
	for _, r := range requests {
		if isDryRun(r) {
			r.Verb = "dry run"
		}
		counts[r.Verb]++
	}
	return counts
}

// ordinaryMix has eight ConfigMaps, a Service and a Deployment in every ten objects.
func ordinaryMix(n int) []M {
	var mix []M
	for i := range n * 8 / 10 {
		mix = append(mix, configMap(fmt.Sprint("settings-", i), "key0", "value 0", "key1", "value 1"))
	}
	for i := range n / 10 {
		name := fmt.Sprint("web-", i)
		mix = append(mix,
			object("v1", "Service", name, y("spec: {selector: {app: %s}, ports: [{port: 80, targetPort: 8080}]}",
				name)),
			deployment(name, 0, y("resources: {requests: {cpu: '0.5', memory: 64Mi}}")))
	}
	return mix
}

func Test500ObjectsCostTwoRequestsEachOnceAndThenFiveInAll(t *testing.T) {
	e := setup(t)
	mix := ordinaryMix(500)
	reads := M{"get": 2, "list": 3} // the kinds of v1 and apps/v1, and the objects of each kind
	first := e.cost(func() { e.length(e.present(mix).Changes.Map("applied"), 500) })
	e.equal(first, merged(reads, M{"dry run": 500, "patch": 500, "list": 4})) // one more, for suspensions
	for _, test := range []bool{true, false} {
		e.equal(e.cost(func() { e.unchanged(e.present(mix, kw{"test": test})) }), reads)
	}

	const cpu = "/spec/template/spec/containers/0/resources/requests/cpu"
	e.patchAs("kubectl-set", e.pathOf("deployment", "web-7"), L{M{"op": "replace", "path": cpu, "value": "501m"}})
	repair := e.cost(func() {
		applied := e.present(mix, kw{"force_conflicts": true}).Changes.Map("applied")
		e.equal(applied.Keys(), L{e.key(deploymentKind, "web-7")})
	})
	e.equal(repair["patch"], 1)
}

func TestFirstCallIsOneRequest(t *testing.T) {
	e := setup(t)
	// Without a selector, the namespaces of all the tests would not fit in one page.
	selector := kw{"label_selector": "kubernetes.io/metadata.name=default"}
	e.equal(e.cost(func() { e.equal(e.call("namespaces", selector), L{"default"}) }), M{"list": 1})
}

func TestUsualRewritingsCostNoDryRun(t *testing.T) {
	e := setup(t)
	web := deployment("web", 0, y(`
		env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: EMPTY, value: ""}]
		stdin: false
		resources: {limits: {cpu: 1, memory: 1024Mi}}`))
	e.present(web)
	e.equal(e.cost(func() { e.unchanged(e.present(web)) }), M{"get": 2})
}

func TestFewObjectsAmongManyReadABoundedPage(t *testing.T) {
	e := setup(t)
	ours := configMaps("z", 20)
	e.present(slices.Concat(configMaps("a", 120), ours))
	requests := e.requests(func() { e.unchanged(e.present(ours)) })
	e.equal(byVerb(requests), M{"list": 1, "get": 1 + 20})
	e.contains(filter(requests, hasVerb("list"))[0].Query, "limit=110&")
}

func TestNoMoreThan16RequestsAreInFlight(t *testing.T) {
	e, p := setup(t).proxied()
	var inFlight atomic.Int32
	var crowds record[int32]
	p.follow(always(func(w http.ResponseWriter, r *http.Request) {
		crowds.add(inFlight.Add(1))
		time.Sleep(100 * time.Millisecond)
		inFlight.Add(-1)
		forward(w, r)
	}, anyRequest))
	e.length(e.present(configMaps("c", 60)).Changes.Map("applied"), 60)
	most := slices.Max(crowds.all())
	e.that(1 < most && most <= 16, most)
}
