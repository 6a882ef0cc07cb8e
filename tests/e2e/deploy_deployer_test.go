package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// A deployerKind has the names in which an app and a release differ.
type deployerKind struct {
	noun                                    string
	presentState, absentState               string
	historyFunction, rollbackFunction       string
	sourceArgument, leasePrefix, outcomeKey string
}

var (
	appKind = deployerKind{
		noun: "app", presentState: "app_present", absentState: "app_absent",
		historyFunction: "app_history", rollbackFunction: "rollback_app",
		sourceArgument: "source", leasePrefix: "salt-app.", outcomeKey: "outcome",
	}
	releaseKind = deployerKind{
		noun: "release", presentState: "helm_release_present", absentState: "helm_release_absent",
		historyFunction: "helm_history", rollbackFunction: "helm_rollback",
		sourceArgument: "chart", leasePrefix: "salt-helm.", outcomeKey: "status",
	}
	deployerKinds = map[string]deployerKind{"app": appKind, "release": releaseKind}
)

// A deployer drives one app or one release.
type deployer struct {
	*env
	deployerKind
	name string
	// source is what a deploy without objects takes. useChart sets it.
	source string
}

// newDeployer returns one that is named "shop".
func newDeployer(e *env, kind deployerKind) *deployer {
	return &deployer{env: e, deployerKind: kind, name: "shop"}
}

func setupApp(t *testing.T) *deployer { return newDeployer(setup(t), appKind) }

// setupRelease starts with the chart that writeChart makes by default.
func setupRelease(t *testing.T) *deployer {
	d := newDeployer(setup(t), releaseKind)
	d.useChart(nil)
	return d
}

func (d *deployer) isApp() bool { return d.deployerKind == appKind }

// byKind picks one of two values, where an app and a release differ by design.
func byKind[T any](d *deployer, ofApp, ofRelease T) T {
	if d.isApp() {
		return ofApp
	}
	return ofRelease
}

// other returns a deployer of the same kind with another name.
func (d *deployer) other(name string) *deployer {
	other := *d
	other.name = name
	return &other
}

// via returns the same deployer for another env, such as one with a proxy, or another minion.
func (d *deployer) via(e *env) *deployer {
	other := *d
	other.env = e
	return &other
}

// useChart writes a chart, and makes it the source of later deploys. Templates of earlier calls stay.
func (d *deployer) useChart(content M) { d.source = d.writeChart("chart", content) }

// attempt runs the present state. It takes objects (M, or L of them) and arguments (kw), in any order.
// A release gets the objects as the one template of a chart. The argument "source" is a release's "chart".
func (d *deployer) attempt(given ...any) result {
	d.Helper()
	return d.state(d.presentState, d.argumentsFor(given...))
}

// planArguments are argumentsFor a function that does not get the namespace by itself.
func (d *deployer) planArguments(given ...any) kw {
	return merged(kw{"namespace": d.ns}, d.argumentsFor(given...))
}

func (d *deployer) argumentsFor(given ...any) kw {
	objects, arguments := L{}, kw{"name": d.name, "timeout": 60}
	for _, item := range given {
		switch item := item.(type) {
		case kw:
			maps.Copy(arguments, item)
		case L:
			objects = append(objects, item...)
		default:
			objects = append(objects, item.(M))
		}
	}
	source, hasSource := arguments["source"]
	delete(arguments, "source")
	switch {
	case hasSource:
		arguments[d.sourceArgument] = source
	case d.source != "" && len(objects) == 0:
		arguments[d.sourceArgument] = d.source
	case d.isApp():
		arguments["manifest"] = objects
	default:
		documents := []string{}
		for _, o := range objects {
			documents = append(documents, toYAML(o))
		}
		arguments["chart"] = d.writeChart("objects-of-"+d.name, M{"settings": strings.Join(documents, "---\n")})
	}
	return arguments
}

func (d *deployer) notFailed(r result) result {
	d.Helper()
	d.that(r.Result != false, r)
	return r
}

// deploy is an attempt that must not fail.
func (d *deployer) deploy(given ...any) result {
	d.Helper()
	return d.notFailed(d.attempt(given...))
}

// refusal is an attempt that must fail. It returns the comment.
func (d *deployer) refusal(given ...any) string {
	d.Helper()
	return d.failed(d.attempt(given...)).Comment
}

// attemptRemoval runs the absent state.
func (d *deployer) attemptRemoval(arguments ...kw) result {
	d.Helper()
	return d.state(d.absentState, kw{"name": d.name, "timeout": 60}, merged(arguments...))
}

// remove is an attemptRemoval that must not fail.
func (d *deployer) remove(arguments ...kw) result {
	d.Helper()
	return d.notFailed(d.attemptRemoval(arguments...))
}

// ask calls a function that takes the name of the app or the release, and returns a map.
func (d *deployer) ask(function string, arguments ...kw) M {
	d.Helper()
	return d.callMap(function, d.name, merged(arguments...))
}

func (d *deployer) rollBack(arguments ...kw) M {
	d.Helper()
	return d.ask(d.rollbackFunction, arguments...)
}

// history returns the revisions, oldest first.
func (d *deployer) history() L {
	d.Helper()
	return d.callList(d.historyFunction, d.name)
}

// outcomes returns the outcome of each revision by its number. Helm's "deployed" and "superseded" are "succeeded".
func (d *deployer) outcomes() map[int]string {
	d.Helper()
	outcomes := map[int]string{}
	for _, revision := range d.history() {
		outcome := revision.(M).Text(d.outcomeKey)
		if !d.isApp() && (outcome == "deployed" || outcome == "superseded") {
			outcome = "succeeded"
		}
		outcomes[at(revision, "revision").(int)] = outcome
	}
	return outcomes
}

// withoutRevision returns changes without the entry "release", in which only a release reports its revision.
func (d *deployer) withoutRevision(changes M) M {
	if d.isApp() {
		return changes
	}
	return changes.With("release", omit)
}

func (d *deployer) leaseName() string { return d.leasePrefix + d.name }

// dropLeases saves the wait for the Lease of a killed run to expire.
func (d *deployer) dropLeases() {
	d.Helper()
	d.api("DELETE", d.pathOf("leases", ""), nil)
}

// killedAtWrite runs act, and kills its job at the nth write of a ConfigMap or Secret, which does not reach
// the server. It reports whether it came to that. act must use the deployer that it is given.
func (d *deployer) killedAtWrite(n int, act func(*deployer)) bool {
	d.Helper()
	counts := func(r request) bool { return isWrite(r) && (r.Resource == "configmaps" || r.Resource == "secrets") }
	last := d.killedAt(nth(n, counts), func(e *env) { act(d.via(e)) })
	d.dropLeases()
	if last != nil {
		d.Logf("killed at write %d: %s %s", n, last.Method, last.Path)
	}
	return last != nil
}

// throughProxy returns a deployer whose requests go through a new proxy with a rule.
func (d *deployer) throughProxy(r rule) *deployer {
	e, p := d.proxied()
	p.follow(r)
	return d.via(e)
}

// mapKey is how changes name a ConfigMap.
func (d *deployer) mapKey(name string) string { return d.key(configMapKind, name) }

// dataOf returns the data of a ConfigMap.
func (d *deployer) dataOf(name string) M {
	d.Helper()
	return d.live("configmap", name).Map("data")
}

// hasKeys asserts all the keys of a map, in any order.
func (d *deployer) hasKeys(m M, keys ...string) {
	d.Helper()
	d.equal(m.Keys(), slices.Sorted(slices.Values(keys)))
}

// hasNames asserts the names of all objects of some kinds, given as in "configmaps,secrets".
func (d *deployer) hasNames(kinds string, names ...string) {
	d.Helper()
	d.equal(d.names(strings.Split(kinds, ",")...), append([]string{}, slices.Sorted(slices.Values(names))...))
}

// writeOrder returns those of the names that act applies or deletes, in order, with - before a deletion.
func (d *deployer) writeOrder(names string, act func()) string {
	steps := []string{}
	for _, r := range writes(d.requests(act)) {
		sign, counts := map[string]string{"patch": "", "delete": "-"}[r.Verb]
		if counts && slices.Contains(strings.Fields(names), r.Name) {
			steps = append(steps, sign+r.Name)
		}
	}
	return strings.Join(steps, " ")
}

// timesOut runs a state that must time out with a fragment in its comment. On a busy machine a short
// timeout may pass before the state has got that far, so it is doubled until the fragment shows.
func (e *env) timesOut(fragment string, run func(timeout kw) result) result {
	e.Helper()
	for seconds := 1; ; seconds *= 2 {
		r := e.failed(run(kw{"timeout": seconds}))
		if strings.Contains(r.Comment, fragment) || seconds > 30 {
			return e.failed(r, fragment)
		}
	}
}

// deployTimesOut is timesOut for an attempt.
func (d *deployer) deployTimesOut(fragment string, given ...any) {
	d.Helper()
	d.timesOut(fragment, func(timeout kw) result { return d.attempt(append(given, timeout)...) })
}
