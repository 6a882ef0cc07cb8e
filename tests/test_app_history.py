"""Revisions, rollbacks, renaming, and looking at apps."""

import base64
import json
import random

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.apps import claim, kapp, kapp_config
from tests.objects import configmap, deployment, hasty, secret, workload, writes

GOOD, BROKEN = workload("Deployment"), workload("Deployment", image="a/UPPER")


def test_history_says_who_deployed_in_which_job(app, minion):
    source = minion.write("who.json", configmap())
    arguments = [{"source": source}, {"namespace": app.ns}]
    minion.write("who.sls", {"shop": {"kubernetes.app_present": arguments}})
    assert minion.salt_call("state.apply", "who").returncode == 0
    (revision,) = app.call("app_history")
    assert revision.keys() == {"revision", "outcome", "time", "minion", "user", "jid", "objects"}
    assert (revision["minion"], revision["objects"], len(revision["jid"])) == ("local", 1, 20)
    assert revision["user"]


def test_history_keeps_its_limit_and_the_last_good_revision(app):
    app.deploy(configmap(key="good"))
    never = {"wait_for": "jsonpath={.data.key}=good", "history_limit": 2}
    for value in "abc":
        app.refusal(hasty(configmap(key=value)), **never)
    assert app.outcomes() == {1: "succeeded", 3: "failed", 4: "failed"}
    assert app.names("secrets") == {"salt-app.shop"} | {f"salt-app-set.shop.{n}.1" for n in "134"}
    assert app.call("rollback_app")["revision"] == 5
    assert app.get("configmap", "one")["data"] == {"key": "good"}
    with pytest.raises(CommandExecutionError, match="has no revision 2"):
        app.call("rollback_app", revision=2)


def test_rollback_restores_a_large_set_with_its_settings(app):
    noise = base64.b64encode(random.Random(1).randbytes(700_000)).decode()
    large = [configmap("a", key=noise), secret(key=noise[::-1], big="9007199254740993")]
    app.deploy(*large, deployment(replicas=7), ignore_fields="spec.replicas", wait=False)
    assert "salt-app-set.shop.1.2" in app.names("secrets")
    with pytest.raises(CommandExecutionError, match="no earlier good revision"):
        app.call("rollback_app")
    app.deploy(configmap("b"))
    preview = app.call("rollback_app", test=True)
    assert (preview["revision"], preview["restores"], len(preview["changes"])) == (2, 1, 4)
    assert app.names() == {"b"}
    app.call("rollback_app", revision=1, wait=False)
    assert app.names() == {"a"}
    assert app.get("configmap", "a")["data"] == {"key": noise}
    assert app.get("deployment", "web")["spec"]["replicas"] == 1
    assert app.call("app_history")[-1]["restores"] == 1
    app.remove()


def test_failure_is_rolled_back_and_not_tried_again(app, cluster, needs_node):
    app.deploy(GOOD, configmap("old"))
    (pod,) = app.names("pods")
    broken = (BROKEN, configmap("new"))
    failed = app.attempt(*broken, rollback_on_failure=True)
    assert failed.result is False
    assert "InvalidImageName" in failed.comment
    assert failed.comment.endswith("Rolled back to revision 1")
    assert failed.changes["rollback"]["deleted"] == {app.key("new"): "deleted"}
    assert app.outcomes() == {1: "succeeded", 2: "failed", 3: "succeeded"}
    assert app.names() == {"old"}
    assert pod in app.names("pods")

    with cluster.requests() as requests:
        for test in (True, False):
            again = app.refusal(*broken, rollback_on_failure=True, test=test)
            assert "retry_failed" in again
            assert "InvalidImageName" in again
        assert app.deploy(GOOD, configmap("old")).is_unchanged
    assert writes(requests) == []
    assert "Rolled back" not in app.refusal(*broken, retry_failed=True)
    assert app.names() == {"old", "new"}
    app.remove(wait=False)


def test_failed_app_that_has_not_changed_fails_again_with_no_write(app, cluster):
    never = {"wait_for": "jsonpath={.data.key}=other", "rollback_on_failure": True}
    assert "Rolled back" not in app.refusal(hasty(configmap()), **never)
    with cluster.requests() as requests:
        assert "Timeout" in app.refusal(hasty(configmap()), **never)
    assert writes(requests) == []


def test_rename_keeps_objects_history_and_ownership(app, cluster):
    web = deployment(envFrom=[{"configMapRef": {"name": "one"}}])
    app.deploy(configmap(key="1"), web)
    app.deploy(configmap(key="2", dropped="later"), web)
    before, store = app.get("deployment", "web")["spec"], app.other("store")
    app.other("taken").deploy(configmap("taken"))
    with pytest.raises(CommandExecutionError, match="already exists"):
        app.call("rename_app", new_name="taken")
    app.call("rename_app", new_name="store")
    assert [each["name"] for each in app.minion.call("kubernetes.apps", app.ns)] == [
        "store",
        "taken",
    ]
    assert not [name for name in app.names("secrets,leases") if "shop" in name]
    with cluster.requests() as requests:
        assert store.deploy(configmap(key="2", dropped="later"), web).is_unchanged
    assert writes(requests) == []
    assert app.get("deployment", "web")["spec"] == before
    store.call("rollback_app")
    assert app.get("configmap", "one")["data"] == {"key": "1"}


def test_show_app_and_filters(app, needs_node):
    app.deploy(GOOD, configmap("a1"), configmap("a2"), secret("a3", key="hidden-4711"))
    shown = app.call("show_app")
    assert (shown["revision"], shown["ready"], len(shown["objects"])) == (1, True, 4)
    pods = shown["objects"][app.key("web", "apps/v1/Deployment")]["pods"]
    assert pods == dict.fromkeys(app.names("pods"), "Running")
    assert "4711" not in json.dumps(shown)
    assert (app.ns, 4) in [
        (e["namespace"], e["objects"]) for e in app.minion.call("kubernetes.apps")
    ]

    def names(**filters):
        return {key.split("/")[-1] for key in app.call("show_app", **filters)["objects"]}

    assert names(filter_kind=["cm", "secrets"]) == names(filter_name="a?") == {"a1", "a2", "a3"}
    assert names(filter_age="1d12h+") == set()
    assert names(filter_age="1h-", filter_kind="Deployment") == {"web"}
    assert app.call("delete_app", filter_kind="ConfigMap", filter_name="*2")["changes"] == {
        "deleted": {app.key("a2"): "deleted"}
    }
    app.kubectl("delete", "configmap", "a1")
    assert names() == {"a1", "a3", "web"}
    assert app.call("show_app")["status"] == "absent"
    app.call("delete_app", wait=False)
    with pytest.raises(CommandExecutionError, match="not found"):
        app.call("show_app")


@pytest.mark.parametrize(
    "arguments",
    [
        {"kind": "Job"},
        {"filter_kind": None},
        {"filter_kind": []},
        {"filter_name": ""},
        {"filter_name": "["},
        {"filter_age": "5m"},
        {"filter_age": "0s+"},
        {"name": "My_Shop"},
        {"namespace": None},
    ],
)
def test_deletion_that_may_not_be_meant_is_refused(minion, arguments):
    with pytest.raises(SaltInvocationError):
        minion.call("kubernetes.delete_app", **{"name": "shop"} | arguments)


NEW = hasty(configmap("new"))
NEVER = {"wait_for": {"name": "new", "jsonpath": ".data.never"}}


def test_rollback_deletes_nothing_that_was_there_before(app):
    app.deploy(configmap())
    app.kubectl("create", "-f", "-", stdin=configmap("found"))
    app.other("other").deploy(configmap("taken"))
    more = [configmap(name) for name in ("one", "found", "taken")]
    rash = {"rollback_on_failure": True, "take_over": True, "prune_data": True}
    undone = app.attempt(*more, NEW, claim(), **rash, **NEVER).changes["rollback"]
    assert undone["released"].keys() == {app.key("found"), app.key("taken")}
    assert app.names("configmaps,pvc") == {"one", "found", "taken", "data"}


def test_rollback_leaves_what_is_another_apps_by_now(app):
    app.deploy(configmap(key="old"))
    app.other("heir").deploy(configmap(key="new"), take_over=True)
    failed = app.attempt(NEW, rollback_on_failure=True, **NEVER)
    assert failed.comment.endswith("Rolled back to revision 1")
    assert "is not rolled back, since it belongs to" in failed.warnings[0]
    assert app.get("configmap", "one")["data"] == {"key": "new"}


def test_rollback_returns_to_the_very_version(app):
    web = deployment(envFrom=[{"configMapRef": {"name": "one"}}])
    first, second = (kapp(configmap(key=key), versioned="") for key in "12")
    app.deploy(first, web)
    before = app.get("deployment", "web")["spec"]
    app.deploy(second, web)
    app.call("rollback_app")
    assert (app.get("deployment", "web")["spec"], app.names()) == (before, {"one-ver-1"})
    assert app.deploy(first, web).is_unchanged
    assert "belongs to the app" in app.other("rival").refusal(second)


def test_rollback_keeps_the_masks_and_the_limit_of_the_app(app):
    rule = {"path": ["data"], "resourceMatchers": [{"allMatcher": {}}]}
    app.deploy(configmap(key="none"))
    app.deploy(configmap(key="token-4711"), kapp_config(diffMaskRules=[rule]), history_limit=2)
    assert "4711" not in json.dumps(app.call("rollback_app"))
    assert app.outcomes().keys() == {2, 3}
