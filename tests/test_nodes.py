"""Labels, taints, cordons and drains, on a Node that has no kubelet."""

import json
import threading

import pytest
from salt.exceptions import CommandExecutionError

from tests import objects
from tests.harness.processes import wait_until


@pytest.fixture
def node(cluster, fresh):
    cluster.kubectl("create", "-f", "-", stdin=objects.make("v1", "Node", fresh))
    yield fresh
    cluster.kubectl("delete", "node", fresh)


@pytest.fixture
def spec_of(cluster, node):
    return lambda: cluster.get("node", node)["spec"]


@pytest.fixture
def place(cluster, node, ns):
    """Put a ready Pod on the Node."""
    cluster.wait_for_account(ns)

    def create(name, metadata=None, **spec):
        pod = objects.pod(name, nodeName=node, tolerations=[{"operator": "Exists"}], **spec)
        pod["metadata"] |= metadata or {}
        cluster.kubectl("create", "-n", ns, "-f", "-", stdin=pod)
        status = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        patch = ("--subresource=status", "-p", json.dumps({"status": status}))
        cluster.kubectl("patch", "pod", name, "-n", ns, *patch)

    return create


def converge(minion, function, **arguments):
    """Preview a state, run it and repeat it. Return the three results."""
    preview, done, again = (minion.state(function, t, **arguments) for t in (True, False, False))
    assert (preview.result, done.result, again.is_unchanged) == (None, True, True)
    assert preview.changes == done.changes
    return preview, done, again


@pytest.mark.parametrize("noun", ["label", "annotation"])
def test_marking_states(minion, node, noun):
    key = {"name": "example.com/rack", "node": node}
    preview, done, again = converge(minion, f"node_{noun}_present", **key, value="r1")
    assert preview.comment == f"The {noun} is going to be set"
    assert done.changes["new"] == done.changes["old"] | {"example.com/rack": "r1"}
    assert again.comment == f"The {noun} is already set and has the specified value"
    preview, _, _ = converge(minion, f"node_{noun}_present", **key, value=2)
    assert preview.comment == f"The {noun} is going to be updated"
    assert minion.call(f"kubernetes.node_{noun}s", node)["example.com/rack"] == "2"

    _, done, again = converge(minion, f"node_{noun}_absent", **key)
    assert done.changes == {"old": "present", "new": "absent"}
    assert again.comment == f"The {noun} does not exist"

    for name in ("example.com/a", "example.com/b", "example.community/c"):
        minion.call(f"kubernetes.node_add_{noun}", node, name, "x")
    _, done, again = converge(minion, f"node_{noun}_folder_absent", name="example.com", node=node)
    assert set(done.changes["old"]) - set(done.changes["new"]) == {"example.com/a", "example.com/b"}
    assert again.comment == f"The {noun} folder does not exist"
    left = minion.call(f"kubernetes.node_remove_{noun}", node, "example.community/c")
    assert "example.community/c" not in left["metadata"].get(f"{noun}s", {})


def test_cordon(minion, node, spec_of):
    converge(minion, "node_cordoned", name=node)
    assert spec_of()["unschedulable"] is True
    converge(minion, "node_uncordoned", name=node)
    assert minion.call("kubernetes.cordon", node, dry_run=True)["spec"]["unschedulable"] is True
    assert "unschedulable" not in spec_of()
    minion.call("kubernetes.cordon", node)
    assert "unschedulable" not in minion.call("kubernetes.uncordon", node)["spec"]


def test_taints(minion, node, spec_of):
    def ours():
        taints = spec_of().get("taints", [])
        return [(t["effect"], t.get("value")) for t in taints if t["key"] == "own"]

    converge(minion, "node_tainted", name=node, key="own", effect="NoSchedule", value="a")
    minion.call("kubernetes.taint", node, "own", "NoSchedule", "b")
    minion.call("kubernetes.taint", node, "own", "PreferNoSchedule")
    assert sorted(ours()) == [("NoSchedule", "b"), ("PreferNoSchedule", None)]
    minion.call("kubernetes.untaint", node, "own", "NoSchedule")
    assert ours() == [("PreferNoSchedule", None)]
    converge(minion, "node_untainted", name=node, key="own")
    assert ours() == []
    with pytest.raises(CommandExecutionError, match="Invalid taint effect"):
        minion.call("kubernetes.taint", node, "own", "Never")


def test_missing_node(minion):
    assert minion.call("kubernetes.node", "nope") is None
    assert minion.call("kubernetes.node_labels", "nope") == {}
    for function, *arguments in (["cordon"], ["drain"], ["node_add_annotation", "a", "b"]):
        with pytest.raises(CommandExecutionError, match="not found"):
            minion.call(f"kubernetes.{function}", "nope", *arguments)


def test_drain_refuses_before_it_changes_anything(minion, cluster, node, ns, place):
    place("bare")
    place("scratch", volumes=[{"name": "tmp", "emptyDir": {}}])
    with cluster.requests() as requests:
        with pytest.raises(CommandExecutionError, match=f"force=True.*{ns}/bare"):
            minion.call("kubernetes.drain", node)
        with pytest.raises(CommandExecutionError, match=f"delete_emptydir_data.*{ns}/scratch"):
            minion.call("kubernetes.drain", node, force=True)
        dry = minion.call(
            "kubernetes.drain", node, force=True, delete_emptydir_data=True, dry_run=True
        )
    assert dry["evicted"] == [f"{ns}/bare", f"{ns}/scratch"]
    assert objects.writes(requests) == []


def test_drain_leaves_what_belongs_to_the_node(minion, cluster, node, ns, place, spec_of):
    place("goes")
    place("static", {"annotations": {"kubernetes.io/config.mirror": "x"}})
    spec = objects.deployment()["spec"]
    del spec["replicas"]
    spec["template"]["spec"] |= {"nodeName": node, "tolerations": [{"operator": "Exists"}]}
    minion.call("kubernetes.create_daemonset", "agent", ns, spec=spec)
    listing = ("get", "pods", "-n", ns, "-l", "app", "-o", "jsonpath={.items[*].metadata.name}")
    agent = wait_until(lambda: cluster.kubectl(*listing), "the DaemonSet's Pod")
    preview = minion.call("kubernetes.drain", node, force=True, test=True)
    assert (preview["evicted"], "preview" in preview["comment"]) == ([f"{ns}/goes"], True)
    assert minion.call("kubernetes.drain", node, force=True) == {
        "node": node,
        "evicted": [f"{ns}/goes"],
        "skipped": [
            {"pod": f"{ns}/{agent}", "reason": "daemonset"},
            {"pod": f"{ns}/static", "reason": "mirror pod"},
        ],
        "errors": [],
    }
    assert (cluster.get("pod", "goes", ns), spec_of()["unschedulable"]) == (None, True)


def test_drain_retries_while_a_budget_blocks_it(minion, cluster, node, ns, place):
    place("guarded", {"labels": {"app": "db"}})
    cluster.kubectl("create", "pdb", "keep-one", "-n", ns, "--selector=app=db", "--min-available=1")
    with pytest.raises(CommandExecutionError) as failure:
        minion.call("kubernetes.drain", node, force=True, timeout=1)
    assert f"{ns}/guarded remains; PodDisruptionBudget {ns}/keep-one" in str(failure.value)

    def refusals():
        return sum("guarded/eviction" in event["requestURI"] for event in cluster.audit_events())

    def relent(before):
        wait_until(lambda: refusals() > before + 1, "a second try")
        cluster.kubectl("delete", "pdb", "keep-one", "-n", ns)

    helper = threading.Thread(target=relent, args=[refusals()])
    helper.start()
    assert minion.call("kubernetes.drain", node, force=True)["evicted"] == [f"{ns}/guarded"]
    helper.join()
