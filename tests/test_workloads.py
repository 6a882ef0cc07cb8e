"""Scaling, restarting, rolling back and waiting."""

import threading

import pytest
from salt.exceptions import CommandExecutionError

from tests import objects
from tests.harness.processes import wait_until


def declare(minion, ns, kind, image):
    """Give a workload that has no Pods an image, and wait until that is a revision."""
    spec = objects.deployment(image=image)["spec"]
    if kind == "daemonset":
        del spec["replicas"]
        spec["template"]["spec"]["nodeSelector"] = {"no": "node"}
    assert minion.state(f"{kind}_present", name="web", namespace=ns, spec=spec, wait=True).result


@pytest.mark.parametrize("kind", ["deployment", "statefulset", "daemonset"])
def test_rollback_and_restart(minion, cluster, ns, kind):
    def image():
        return objects.container_of(cluster.get(kind, "web", ns))["image"]

    for revision in ("one", "two", "three"):
        declare(minion, ns, kind, revision)
    minion.call("kubernetes.rollback", "web", ns, kind=kind, dry_run=True)
    assert image() == "three"
    assert (
        objects.container_of(minion.call("kubernetes.rollback", f"{kind}/web", ns))["image"]
        == "two"
    )
    minion.call("kubernetes.rollback", "web", ns, to_revision=1, kind=kind)
    assert image() == "one"
    with pytest.raises(CommandExecutionError, match="revision 99"):
        minion.call("kubernetes.rollback", "web", ns, to_revision=99, kind=kind)

    declare(minion, ns, kind, "three")
    assert image() == "three"
    restarted = minion.call("kubernetes.restart", kind, "web", ns)["spec"]["template"]
    assert list(restarted["metadata"]["annotations"]) == ["kubectl.kubernetes.io/restartedAt"]
    declare(minion, ns, kind, "three")
    assert cluster.get(kind, "web", ns)["spec"]["template"]["metadata"]["annotations"]


def test_scale_survives_a_manifest_without_replicas(minion, cluster, ns):
    manifest = objects.deployment()
    del manifest["spec"]["replicas"]
    manifest["spec"]["template"]["spec"]["nodeSelector"] = {"no": "node"}
    minion.present(manifest, namespace=ns)
    assert minion.call("kubernetes.scale", "deployment", "web", 0, ns)["spec"]["replicas"] == 0
    assert minion.call("kubernetes.scale", "deploy", "web", "2", ns)["spec"]["replicas"] == 2
    minion.call("kubernetes.scale", "deployment", "web", 9, ns, dry_run=True)
    assert minion.present(manifest, namespace=ns).is_unchanged
    assert cluster.get("deployment", "web", ns)["spec"]["replicas"] == 2


@pytest.mark.parametrize(
    ("call", "fragment"),
    [
        (("scale", "deployment", "nope", 1), "not found"),
        (("scale", "daemonset", "nope", 1), "Unsupported"),
        (("scale", "deployment", "sts/db", 1), "'kind' is deployment, but 'name' says sts"),
        (("restart", "statefulset", "nope"), "not found"),
        (("rollback", "/nope"), "Unsupported"),
        (("rollback", "nope"), "not found"),
        (("logs", "nope"), "not found"),
        (("logs", "deploy/nope"), "not found"),
    ],
)
def test_missing_workload(minion, call, fragment):
    with pytest.raises(CommandExecutionError, match=fragment):
        minion.call(f"kubernetes.{call[0]}", *call[1:])


def test_wait_for_an_object_that_does_not_exist_yet(minion, cluster, ns):
    def create():
        watch = f"/namespaces/{ns}/configmaps"
        wait_until(lambda: any(watch in e["requestURI"] for e in cluster.audit_events()), "a watch")
        cluster.kubectl("create", "configmap", "late", "-n", ns, "--from-literal=n=42")

    def wait(**criteria):
        return minion.call("kubernetes.wait_for", "late", "configmap", ns, **criteria)

    helper = threading.Thread(target=create)
    helper.start()
    assert wait(jsonpath=".data.n") is True
    helper.join()
    assert wait(jsonpath="{.data.n}", value=42) is wait(jsonpath=".data.n", regex=r"^\d+$") is True
    with pytest.raises(CommandExecutionError, match=r"Timeout waiting.*late.*\.data\.n"):
        wait(jsonpath=".data.n", value=43, timeout=1)


def test_wait_for_a_condition(minion, fresh):
    crd = objects.crd(fresh)
    minion.present(crd)
    target = (crd["metadata"]["name"], "custom_resource_definition")
    assert minion.call("kubernetes.wait_for", *target, condition="Established", status="true")
    with pytest.raises(CommandExecutionError, match=f"Timeout waiting.*{fresh}.*Established"):
        minion.call(
            "kubernetes.wait_for", *target, condition="Established", status=False, timeout=1
        )


@pytest.mark.parametrize(
    ("kind", "criteria", "fragment"),
    [
        ("pod", {"condition": "Ready", "jsonpath": ".a"}, "either"),
        ("pod", {}, "requires"),
        ("podd", {"condition": "Ready"}, "Unsupported"),
        ("pod", {"jsonpath": ".a[", "value": 1}, "malformed"),
    ],
)
def test_wait_for_refuses(minion, kind, criteria, fragment):
    with pytest.raises(CommandExecutionError, match=fragment):
        minion.call("kubernetes.wait_for", "x", kind, **criteria)
