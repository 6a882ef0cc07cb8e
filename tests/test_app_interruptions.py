"""Runs that are killed, and minions that race."""

import contextlib
import itertools
import json
import os
import subprocess
import threading

import pytest
from salt.exceptions import CommandExecutionError

from tests.harness import webhook
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.harness.site import bridges_of
from tests.objects import configmap, deployment, hasty

WEB = deployment(envFrom=[{"configMapRef": {"name": "one"}}])
LEASE = "salt-app.shop"


@pytest.fixture
def on_write(app, cluster):
    """The last function in this list may deny each real write of a ConfigMap or Secret."""
    hooks = []

    def judge(request):
        return hooks[-1](request) if hooks and not request["dryRun"] else None

    with webhook.installed(cluster, app.ns, judge, operations=["*"]):
        yield hooks


@pytest.fixture
def killed_at(app, on_write):
    """Kill the bridge at its Nth write, which is denied. A list says whether it came to that."""

    @contextlib.contextmanager
    def killing(point):
        numbers, kills = itertools.count(1), []

        def hook(request):
            if next(numbers) < point:
                return None
            for bridge in bridges_of(os.getpid()):
                bridge.kill()
            kills.append(request["name"])
            return "the bridge was killed"

        on_write.append(hook)
        with contextlib.suppress(CommandExecutionError):
            yield kills
        on_write.clear()
        app.kubectl("delete", "leases", "--all")  # rather than wait for them to run out

    return killing


def stamp(app):
    return app.get("deployment", "web")["spec"]["template"]["metadata"].get("annotations")


def test_deploy_killed_at_each_write_leaves_nothing_untracked_or_unrolled(app, killed_at):
    for point in itertools.count(1):
        app.deploy(WEB, configmap(key=f"before {point}"), configmap("old"), history_limit=1)
        before, changed = stamp(app), configmap(key=f"after {point}")
        with killed_at(point) as kills:
            app.attempt(WEB, changed, configmap("new"), history_limit=1)
        app.deploy(WEB, changed, history_limit=1)
        assert app.names() == {"one"}, kills
        assert stamp(app) != before, kills
        assert len(app.names("secrets")) == 2, kills
        if not kills:
            break
    assert point > 6


def test_first_deploy_or_deletion_killed_at_each_write_is_finished_by_a_deletion(app, killed_at):
    for point in itertools.count(1):
        with killed_at(point) as kills:
            if app.attempt(configmap()).result:
                app.call("delete_app")
        app.remove()
        assert app.names("configmaps,secrets") == set(), kills
        if not kills:
            break
    assert point > 8


def test_rename_killed_at_each_write_can_be_run_again(app, killed_at):
    app.deploy(configmap())
    for point in itertools.count(1):
        renamed = app.other(f"shop{point}")
        with killed_at(point) as kills:
            app.call("rename_app", new_name=renamed.name)
        if kills and point > 1:
            assert "run rename_app again" in app.refusal(configmap()) + renamed.refusal(configmap())
        if kills:
            app.call("rename_app", new_name=renamed.name)
        assert renamed.deploy(configmap()).is_unchanged
        assert (len(app.names("secrets")), renamed.outcomes()) == (2, {1: "succeeded"})
        app = renamed
        if not kills:
            break
    assert point > 6


@pytest.mark.parametrize("point", [5, 7])
def test_killed_rollback_is_finished_by_the_next_run(app, killed_at, point):
    app.deploy(configmap(key="good"))
    never = {"wait_for": "jsonpath={.data.key}=good", "rollback_on_failure": True}
    with killed_at(point) as kills:
        app.attempt(hasty(configmap(key="bad")), **never)
    assert (len(kills), app.get("configmap", "one")["data"]) == (1, {"key": "bad"})
    assert app.refusal(hasty(configmap(key="bad")), **never).endswith("Rolled back to revision 1")
    assert app.get("configmap", "one")["data"] == {"key": "good"}


def test_lease_of_another_is_waited_for_until_it_runs_out(app):
    app.deploy(configmap())
    app.patch("lease", LEASE, spec={"holderIdentity": "other", "leaseDurationSeconds": 600})
    assert app.deploy(configmap(), timeout=1).is_unchanged
    assert "which is held by 'other'" in app.refusal(configmap(key="new"), timeout=1)
    app.patch("lease", LEASE, spec={"leaseDurationSeconds": 2})
    wait_until(lambda: app.attempt(configmap(key="new"), timeout=1).result, "it to run out", 30)


def test_losing_the_lease_stops_the_writes(app, on_write):
    app.deploy(configmap("old"))

    def steal(request):
        if request["name"] == "one":
            app.patch("lease", LEASE, spec={"holderIdentity": "thief"})

    on_write.append(steal)
    comment = app.refusal(configmap(), WEB)
    assert "was lost, so the writes were stopped; it is held by 'thief'" in comment
    assert f"Not applied: Deployment {app.ns}/web" in comment
    assert (app.names("deployments"), "old" in app.names()) == (set(), True)
    assert app.get("lease", LEASE)["spec"]["holderIdentity"] == "thief"


def test_second_minion_waits_and_finds_nothing_to_do(app, cluster, on_write, tmp_path):
    settings = {"id": "second", "kubernetes.kubeconfig": cluster.kubeconfig}
    objects = [configmap(), WEB]
    arguments = ("shop", f"manifest={json.dumps(objects)}", f"namespace={app.ns}")
    command = Minion(tmp_path, **settings).command(
        "--out=json", "kubernetes.deploy_app", *arguments
    )
    started, pipes = threading.Event(), {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with contextlib.ExitStack() as stack:
        seen = {}

        def race(request):
            if request["name"] == "one" and not started.is_set():
                started.set()
                seen["job"] = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
                seen["line"] = next(line for line in seen["job"].stderr if "Lease" in line)

        on_write.append(race)
        assert len(app.deploy(*objects).changes["applied"]) == 2
        returned = json.load(seen["job"].stdout)["local"]
    assert "waiting for 'local" in seen["line"]
    assert returned == {"revision": 1, "changes": {}, "remarks": []}
