"""Commands in a Pod whose image has no shell."""

import functools
import json
from pathlib import Path

import pytest
import yaml
from salt.exceptions import CommandExecutionError

from tests import objects
from tests.harness.node import IMAGE, NO_SHELL
from tests.harness.processes import wait_until

RESTRICTED = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "runAsNonRoot": True,
    "runAsUser": 4711,
    "seccompProfile": {"type": "RuntimeDefault"},
}


@pytest.fixture(scope="module")
def bare(cluster, needs_node):
    """A namespace that enforces the restricted standard, with the Pods one and two."""
    name = "bare"
    cluster.create_namespace(name)
    cluster.kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
    cluster.wait_for_account(name)
    main = {"name": "main", "image": NO_SHELL, "securityContext": RESTRICTED}
    side = main | {"name": "side", "command": ["sleep", "8888d"]}
    for pod in (objects.pod("one", containers=[main]), objects.pod("two", containers=[main, side])):
        cluster.kubectl("create", "-n", name, "-f", "-", stdin=pod)
    cluster.kubectl("wait", "--for=condition=Ready", "-n", name, "pod", "--all", "--timeout=2m")
    return name


@pytest.fixture
def run(minion, bare):
    return functools.partial(minion.call, "kubernetes.exec", namespace=bare)


def wait_for_last_to_end(cluster, namespace):
    def has_ended():
        pod = cluster.get("pod", "one", namespace)
        last = pod["spec"]["ephemeralContainers"][-1]["name"]
        states = {e["name"]: e["state"] for e in pod["status"]["ephemeralContainerStatuses"]}
        return states[last].get("terminated")

    return wait_until(has_ended, "the ephemeral container to end", 30)


@pytest.mark.parametrize("command", ["hostname", ["/bin/bash", "-c", "hostname"]])
def test_missing_shell_names_the_remedy(run, command):
    with pytest.raises(CommandExecutionError, match="lacks that shell; add image=busybox"):
        run("one", command)


def test_other_missing_program_does_not(run):
    with pytest.raises(CommandExecutionError, match="ssh") as failure:
        run("one", ["ssh"])
    assert "image=" not in str(failure.value)


def test_command_sees_the_targets_processes_and_files_and_leaves_no_trace(run, cluster, bare):
    script = "cat /proc/1/cmdline; ls /proc/1/root/bin; id -u; cat; echo marker-1 >&2; exit 3"
    assert run("one", script, image=IMAGE, stdin="marker-2") == {
        "stdout": "sleep\x009999d\x00busybox\nsleep\n4711\nmarker-2",
        "stderr": "marker-1\n",
        "retcode": 3,
    }
    assert wait_for_last_to_end(cluster, bare)["exitCode"] == 0
    pod = cluster.get("pod", "one", bare)
    log = cluster.kubectl("logs", "-n", bare, "one", pod["spec"]["ephemeralContainers"][-1]["name"])
    assert "marker" not in json.dumps(pod) + log


def test_container_is_chosen_by_name(run):
    assert "8888d" in run("two", "cat /proc/1/cmdline", image=IMAGE, container="side")["stdout"]
    for container in (None, "nope"):
        with pytest.raises(CommandExecutionError, match="'container' must be one of main, side"):
            run("two", "true", image=IMAGE, container=container)


def test_image_that_cannot_be_had_is_an_error(run):
    with pytest.raises(CommandExecutionError, match="InvalidImageName"):
        run("two", "true", image="No Such Image", container="main")


def test_role_in_the_manual_allows_it(run, cluster, bare, fresh):
    manual = (Path(__file__).parents[1] / "docs/topics/operations.md").read_text()
    rules = yaml.safe_load(manual.partition("```yaml\nrules:")[2].partition("```")[0])
    role = objects.make(objects.RBAC, "Role", fresh, rules=rules)
    cluster.kubectl("create", "-n", bare, "-f", "-", stdin=role)
    cluster.kubectl(
        "create", "rolebinding", fresh, "-n", bare, f"--role={fresh}", f"--user={fresh}"
    )
    as_user = {"image": IMAGE, "kubeconfig": cluster.kubeconfig_for(fresh)}
    assert (
        wait_until(lambda: run("one", "hostname", **as_user), "the Role", 30)["stdout"] == "one\n"
    )


def test_container_ends_with_a_command_that_times_out(run, cluster, bare):
    timed_out = run("one", "sleep 600", image=IMAGE, timeout=8)
    assert timed_out["retcode"] == -1
    wait_for_last_to_end(cluster, bare)
