package e2e

import (
	"slices"
	"strings"
	"testing"
)

// setupNode starts a test with a Node that has no kubelet, and the name of the namespace.
func setupNode(t *testing.T) (e *env, node string) {
	e = setup(t)
	e.newFakeNode(e.ns, nil)
	return e, e.ns
}

// place puts a ready Pod on the test's Node.
func (e *env) place(p M) {
	e.create(p.With("spec.nodeName", e.ns).With("spec.tolerations", L{M{"operator": "Exists"}}))
	e.setStatus("pod", p.Text("metadata.name"), y("{phase: Running, conditions: [{type: Ready, status: 'True'}]}"))
}

// converge previews a state, runs it and repeats it.
func (e *env) converge(function string, arguments ...kw) (predicted, done, again result) {
	e.Helper()
	e = e.with(merged(arguments...))
	predicted, done = e.predicted(e.state(function, preview)), e.succeeded(e.state(function))
	e.equal(predicted.Changes, done.Changes)
	return predicted, done, e.unchanged(e.state(function))
}

func TestStatesSetAndRemoveANodesLabelsAndAnnotations(t *testing.T) {
	each(t, named("label", "annotation"), func(e *env, noun string) {
		node, stem, the := e.ns, "node_"+noun, "The "+noun
		e.newFakeNode(node, nil)
		// The controller would otherwise add this between a preview and its run.
		e.eventually("the TTL controller", func() bool {
			return e.live("node", node).At("metadata.annotations") != nil
		})
		key := kw{"name": "example.com/rack", "node": node}
		predicted, done, again := e.converge(stem+"_present", key, kw{"value": "r1"})
		e.equal(predicted.Comment, the+" is going to be set")
		e.equal(done.Changes["new"], merged(as[M](e, done.Changes["old"]), M{"example.com/rack": "r1"}))
		e.equal(again.Comment, the+" is already set and has the specified value")
		predicted, _, _ = e.converge(stem+"_present", key, kw{"value": 2})
		e.equal(predicted.Comment, the+" is going to be updated")
		e.equal(e.callMap(stem+"s", node)["example.com/rack"], "2")

		_, done, again = e.converge(stem+"_absent", key)
		e.equal(done.Changes, M{"old": "present", "new": "absent"})
		e.equal(again.Comment, the+" does not exist")

		for _, name := range []string{"example.com/a", "example.com/b", "example.community/c"} {
			e.call("node_add_"+noun, node, name, "x")
		}
		_, done, again = e.converge(stem+"_folder_absent", kw{"name": "example.com", "node": node})
		isGone := func(name any) bool { return !slices.Contains(done.Changes.List("new"), name) }
		e.equal(filter(done.Changes.List("old"), isGone), L{"example.com/a", "example.com/b"})
		e.equal(again.Comment, the+" folder does not exist")
		e.lacks(e.callMap("node_remove_"+noun, node, "example.community/c").Map("metadata."+noun+"s"),
			"example.community/c")
	})
}

func TestNodeIsCordonedAndUncordoned(t *testing.T) {
	e, node := setupNode(t)
	const flag = "spec.unschedulable"
	e.converge("node_cordoned", kw{"name": node})
	e.equal(e.live("node", node).At(flag), true)
	e.converge("node_uncordoned", kw{"name": node})
	e.equal(e.callMap("cordon", node, kw{"dry_run": true}).At(flag), true)
	e.equal(e.live("node", node).At(flag), nil)
	e.call("cordon", node)
	e.equal(e.callMap("uncordon", node).At(flag), nil)
}

func TestTaintsComeAndGo(t *testing.T) {
	e, node := setupNode(t)
	ours := func() L {
		taints := filter(e.live("node", node).List("spec.taints"), func(taint any) bool {
			return at(taint, "key") == "own"
		})
		slices.SortFunc(taints, func(a, b any) int { return strings.Compare(toJSON(a), toJSON(b)) })
		return L{pluck(taints, "effect"), pluck(taints, "value")}
	}
	e.converge("node_tainted", kw{"name": node, "key": "own", "effect": "NoSchedule", "value": "a"})
	e.call("taint", node, "own", "NoSchedule", "b")
	e.call("taint", node, "own", "PreferNoSchedule")
	e.equal(ours(), L{L{"NoSchedule", "PreferNoSchedule"}, L{"b", nil}})
	e.call("untaint", node, "own", "NoSchedule")
	e.equal(ours(), L{L{"PreferNoSchedule"}, L{nil}})
	e.converge("node_untainted", kw{"name": node, "key": "own"})
	e.equal(ours(), L{L{}, L{}})
	e.contains(e.refused("taint", node, "own", "Never"), "Invalid taint effect")
}

func TestMissingNodeReadsAsNothingAndCannotBeChanged(t *testing.T) {
	e := setup(t)
	e.equal(e.call("node", "nope"), nil)
	e.equal(e.call("node_labels", "nope"), M{})
	e.contains(e.refused("cordon", "nope"), "not found")
	e.contains(e.refused("drain", "nope"), "not found")
	e.contains(e.refused("node_add_annotation", "nope", "a", "b"), "not found")
}

func TestDrainRefusesBeforeItChangesAnything(t *testing.T) {
	e, node := setupNode(t)
	e.place(pod("bare"))
	e.place(pod("scratch", y("volumes: [{name: tmp, emptyDir: {}}]")))
	e.noWrites(func() {
		e.matches(e.refused("drain", node), "force=True.*"+e.ns+"/bare")
		e.matches(e.refused("drain", node, kw{"force": true}), "delete_emptydir_data.*"+e.ns+"/scratch")
		dry := e.callMap("drain", node, kw{"force": true, "delete_emptydir_data": true, "dry_run": true})
		e.equal(dry["evicted"], L{e.ns + "/bare", e.ns + "/scratch"})
	})
}

func TestDrainLeavesWhatBelongsToTheNode(t *testing.T) {
	e, node := setupNode(t)
	e.place(pod("goes"))
	e.place(annotated(pod("static"), "kubernetes.io/config.mirror", "x"))
	agent := workload("DaemonSet", "agent", 1).With(podSpec+".nodeName", node).
		With(podSpec+".tolerations", L{M{"operator": "Exists"}})
	e.call("create_daemonset", "agent", kw{"spec": agent["spec"]})
	e.eventually("the DaemonSet's Pod", func() bool { return len(e.list("pods", "app")) > 0 })
	predicted := e.callMap("drain", node, kw{"force": true}, preview)
	e.equal(predicted["evicted"], L{e.ns + "/goes"})
	e.contains(predicted["comment"], "preview")
	e.equal(e.call("drain", node, kw{"force": true}), M{
		"node":    node,
		"evicted": L{e.ns + "/goes"},
		"skipped": L{
			M{"pod": e.ns + "/" + e.list("pods", "app")[0].Text("metadata.name"), "reason": "daemonset"},
			M{"pod": e.ns + "/static", "reason": "mirror pod"},
		},
		"errors": L{},
	})
	e.missing("pod", "goes")
	e.equal(e.live("node", node).At("spec.unschedulable"), true)
}

func TestDrainRetriesWhileABudgetBlocksIt(t *testing.T) {
	e, node := setupNode(t)
	e.place(pod("guarded").With("metadata.labels.app", "db"))
	e.create(object("policy/v1", "PodDisruptionBudget", "keep-one",
		y("spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}")))
	e.waitFor("pdb", "keep-one", "status.currentHealthy", 1)
	e.contains(e.refused("drain", node, kw{"force": true, "timeout": 3}),
		e.ns+"/guarded remains; PodDisruptionBudget "+e.ns+"/keep-one")

	e, p := e.proxied()
	e.meanwhile(func() {
		e.eventually("a second try", func() bool { return count(p.seen(), pathEndsWith("guarded/eviction")) > 1 })
		e.delete("pdb", "keep-one")
	})
	e.equal(e.callMap("drain", node, kw{"force": true})["evicted"], L{e.ns + "/guarded"})
}
