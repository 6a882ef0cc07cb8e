package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

var modelSeeds = flag.Int("model.seeds", 6, "how many histories the lifecycle's model test draws for each store")

const modelSteps = 24

// The model's objects. The claims hold data, and "kept" has Helm's mark against pruning. The rest are ConfigMaps.
var modelNames = []string{"a", "b", "c", "d", "e", "kept", "claim-1", "claim-2"}

// Whatever deploys, failures, kills, edits and rivals come one after another, nothing
// that is foreign or holds data is deleted, and the next undisturbed run converges.
func TestLifecycleKeepsItsPromisesThroughRandomHistories(t *testing.T) {
	cases := map[string]model{}
	for seed := range *modelSeeds {
		for _, store := range []string{"app", "release"} {
			cases[fmt.Sprintf("%s-%d", store, seed)] = model{store: store, Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		}
	}
	each(t, cases, func(e *env, m model) {
		m.e, m.protected, m.mayStay = e, map[string]protection{}, map[string]bool{}
		steps := []func(){
			m.deployAtRisk, m.deployAtRisk, m.deployAtRisk, m.deployAtRisk, m.rollBackAtRisk, m.removeAtRisk,
			m.race, m.editByHand, m.createByHand, m.loseToRival, m.converge, m.converge,
		}
		for range modelSteps {
			steps[m.IntN(len(steps))]()
			m.check()
		}
		m.converge()
		m.check()
		m.remove(e)
		m.wantOnly(nil)
		m.check()
	})
}

type model struct {
	*rand.Rand
	e     *env
	store string
	// protected has, by name, the objects that must not be deleted.
	protected map[string]protection
	// mayStay has the UIDs of all that has ever been protected, since a rollback gives back what was adopted.
	mayStay map[string]bool
}

type protection struct {
	uid, why string
	// value, unless empty, is what a rival has written, and must stay.
	value string
}

const isForeign = "it is foreign"

// A modelSet has a value for each of its names.
type modelSet map[string]string

func modelKind(name string) string {
	if strings.HasPrefix(name, "claim") {
		return "persistentvolumeclaims"
	}
	return "configmaps"
}

func modelObject(name, value string) M {
	o := configMap(name)
	if modelKind(name) != "configmaps" {
		o = object("v1", "PersistentVolumeClaim", name,
			y("spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}"))
	}
	if name == "kept" {
		o = annotated(o, "helm.sh/resource-policy", "keep")
	}
	return annotated(o, "value", value, "pulumi.com/skipAwait", "true")
}

func modelValue(live M) string { return live.Text("metadata.annotations.value") }

func (m *model) get(name string) M { return m.e.get(modelKind(name), name) }

func (m *model) draw(isAllowed func(name string) bool) modelSet {
	set := modelSet{}
	for _, name := range modelNames {
		if value := fmt.Sprint("v", m.IntN(2)); m.IntN(2) == 0 && isAllowed(name) {
			set[name] = value
		}
	}
	return set
}

// deploy always adds one object of the set's own, so that no set is empty.
func (m *model) deploy(e *env, store, name string, set modelSet, arguments kw) result {
	objects := L{modelObject(name+"-base", "base")}
	for _, each := range modelNames {
		if set[each] != "" {
			objects = append(objects, modelObject(each, set[each]))
		}
	}
	if store == "app" {
		return e.state("app_present", kw{"name": name, "manifest": objects}, arguments)
	}
	check(os.RemoveAll(e.path(name)))
	e.write(name+"/Chart.yaml", M{"apiVersion": "v2", "name": name, "version": "1.0.0"})
	for i, o := range objects {
		e.write(fmt.Sprintf("%s/templates/%d.yaml", name, i), toYAML(o))
	}
	return e.state("helm_release_present", kw{"name": name, "chart": "salt://" + name}, arguments)
}

func (m *model) byStore(app, release string) string {
	return map[string]string{"app": app, "release": release}[m.store]
}

func (m *model) remove(e *env) result {
	return e.state(m.byStore("app_absent", "helm_release_absent"), kw{"name": "shop"})
}

// atRisk runs act undisturbed, or has one of its writes refused, or kills it at one.
func (m *model) atRisk(what string, act func(*env)) {
	mishap, at := m.IntN(3), 1+m.IntN(9)
	m.e.Logf("%s, %s at write %d", what, []string{"undisturbed", "refused", "killed"}[mishap], at)
	switch mishap {
	case 0:
		act(m.e)
	case 1:
		proxied, p := m.e.proxied()
		p.follow(once(status(http.StatusUnprocessableEntity, "Invalid", "refused by the test"), nth(at, isWrite)))
		act(proxied)
	default:
		m.e.killedAt(nth(at, isWrite), act)
	}
	for _, lease := range m.e.names("leases") { // rather than wait for it to run out
		m.e.delete("leases", lease)
	}
}

func (m *model) deployAtRisk() {
	takeOver := m.IntN(3) == 0
	set := m.draw(func(name string) bool { return takeOver || m.IntN(4) == 0 || m.isFree(name) })
	arguments := kw{"take_over": takeOver, "rollback_on_failure": m.IntN(2) == 0, "history_limit": 1 + m.IntN(4)}
	for name := range set {
		if p, is := m.protected[name]; is && takeOver {
			m.protected[name] = protection{uid: p.uid, why: p.why}
		}
	}
	m.atRisk(fmt.Sprint("deploy ", set, arguments), func(e *env) {
		m.e.Log(m.deploy(e, m.store, "shop", set, arguments).Comment)
	})
}

func (m *model) rollBackAtRisk() {
	m.atRisk("roll back", func(e *env) { m.e.Log(e.try(m.byStore("rollback_app", "helm_rollback"), "shop")) })
}

func (m *model) removeAtRisk() { m.atRisk("remove", func(e *env) { m.e.Log(m.remove(e).Comment) }) }

// race has two minions deploy different sets at once. Both must succeed, and one set must stand whole.
func (m *model) race() {
	m.converge()
	m.check()
	ours, theirs := m.draw(m.isFree), m.draw(m.isFree)
	m.e.Log("race of ", ours, " and ", theirs)
	var other result
	wait := m.e.meanwhile(func() { other = m.deploy(m.e.otherMinion("second"), m.store, "shop", theirs, kw{"retry_failed": true}) })
	m.e.succeeded(m.deploy(m.e, m.store, "shop", ours, kw{"retry_failed": true}))
	wait()
	m.e.succeeded(other)
	m.e.that(m.differences(ours) == nil || m.differences(theirs) == nil, m.differences(ours), m.differences(theirs))
}

func (m *model) editByHand() {
	name, deletes := modelNames[m.IntN(len(modelNames))], m.IntN(2) == 0
	if m.get(name) == nil || m.protected[name].value != "" {
		return
	}
	m.e.Log("edit ", name, ", by deleting: ", deletes)
	if deletes {
		m.e.delete(modelKind(name), name)
		delete(m.protected, name)
	} else {
		m.e.patch(modelKind(name), name, M{}.With("metadata.annotations.value", "edited"))
	}
}

// createByHand makes a foreign ConfigMap, if need be in place of a member.
func (m *model) createByHand() {
	name := modelNames[m.IntN(5)]
	if !m.isFree(name) {
		return
	}
	m.e.Log("create ", name, " by hand")
	if m.get(name) != nil {
		m.e.delete(modelKind(name), name)
	}
	m.protect(m.e.create(modelObject(name, "by hand")), isForeign, "")
}

// loseToRival has another app or release create one of the ConfigMaps, or take it over.
func (m *model) loseToRival() {
	name, store := modelNames[m.IntN(5)], []string{"app", "release"}[m.IntN(2)]
	m.e.Log("a rival ", store, " takes ", name)
	m.e.succeeded(m.deploy(m.e, store, fresh(), modelSet{name: "rival's"}, kw{"take_over": true}))
	m.protect(m.get(name), isForeign, "rival's")
}

// converge deploys a set that names nothing foreign. Its preview must foretell it, and a second run must change nothing.
func (m *model) converge() {
	set, arguments := m.draw(m.isFree), kw{"retry_failed": true}
	m.e.Log("converge on ", set)
	proxied, p := m.e.proxied()
	predicted := m.deploy(proxied, m.store, "shop", set, merged(arguments, preview))
	if strings.Contains(predicted.Comment, "has been uninstalling") { // for which the message gives this remedy
		m.e.succeeded(m.remove(m.e))
		predicted = m.deploy(proxied, m.store, "shop", set, merged(arguments, preview))
	}
	m.e.empty(p.writes())
	done := m.e.succeeded(m.deploy(m.e, m.store, "shop", set, arguments))
	objects := merged(done.Changes.Map("applied"), done.Changes.Map("deleted"), done.Changes.Map("released"))
	delete(predicted.Changes, "release")
	m.e.equal(predicted.Changes.Keys(), objects.Keys())
	m.wantOnly(set)
	m.e.unchanged(m.deploy(m.e, m.store, "shop", set, nil))
}

// isOwn reports an object that has the marks of the app or release under test.
func (m *model) isOwn(live M) bool {
	if m.store == "release" {
		return live.Text("metadata.annotations", "meta.helm.sh/release-name") == "shop"
	}
	label := live.Text("metadata.labels", "applyset.kubernetes.io/part-of")
	return label != "" && label == m.e.get("secrets", "salt-app.shop").Text("metadata.labels", "applyset.kubernetes.io/id")
}

func (m *model) isFree(name string) bool {
	live := m.get(name)
	return live == nil || m.isOwn(live)
}

func (m *model) wantOnly(set modelSet) {
	m.e.Helper()
	m.e.empty(m.differences(set))
}

// differences names the objects that are not as a set says, and those that should have been pruned.
func (m *model) differences(set modelSet) (found []string) {
	for _, name := range modelNames {
		switch live := m.get(name); {
		case set[name] != "" && (modelValue(live) != set[name] || !m.isOwn(live)):
			found = append(found, name+" is not as the set says: "+toJSON(live))
		case set[name] == "" && live != nil && whyProtected(name) == "" && !m.mayStay[live.Text("metadata.uid")]:
			found = append(found, name+" was not pruned: "+toJSON(live))
		}
	}
	return found
}

func whyProtected(name string) string {
	return map[string]string{"kept": "it is marked", "claim-1": "it holds data", "claim-2": "it holds data"}[name]
}

func (m *model) protect(live M, why, value string) {
	uid := live.Text("metadata.uid")
	m.protected[live.Text("metadata.name")], m.mayStay[uid] = protection{uid, why, value}, true
}

// check fails if a protected object has gone, and then brings the protections up to date.
func (m *model) check() {
	m.e.Helper()
	for _, name := range modelNames {
		live := m.get(name)
		p, isProtected := m.protected[name]
		switch {
		case isProtected && (live.Text("metadata.uid") != p.uid || live.At("metadata.deletionTimestamp") != nil):
			m.e.Fatalf("%s was deleted, although %s", name, p.why)
		case p.value != "" && modelValue(live) != p.value:
			m.e.Fatalf("%s was overwritten, although it is a rival's", name)
		case live != nil && whyProtected(name) != "":
			m.protect(live, whyProtected(name), "")
		case isProtected && m.isOwn(live) && m.hasLatestSucceeded(): // so it is adopted for good
			delete(m.protected, name)
		}
	}
}

func (m *model) hasLatestSucceeded() bool {
	history, _ := m.e.try(m.byStore("app_history", "helm_history"), "shop") // there may be none
	rows, _ := history.(L)
	return len(rows) > 0 && slices.Contains(L{"succeeded", "deployed"}, at(rows[len(rows)-1], m.byStore("outcome", "status")))
}
