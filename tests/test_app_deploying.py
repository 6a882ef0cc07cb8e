"""Restarts on a change of configuration, Jobs, and order."""

import hashlib
import json

import pytest

from tests.apps import kapp
from tests.harness.processes import wait_until
from tests.objects import annotated, configmap, deployment, job, secret, writes

USES = [{"configMapRef": {"name": "one"}}, {"secretRef": {"name": "one"}}]
WEB, IDLE = deployment(envFrom=USES), deployment("idle")
DEPENDS_ON = "config.kubernetes.io/depends-on"


def template(app, name="web"):
    return app.get("deployment", name)["spec"]["template"]


def test_changed_configuration_rolls_its_users_and_no_others(app):
    app.deploy(configmap(), secret(password="first-4711"), WEB, IDLE)
    before = template(app)
    changed = (configmap(), secret(password="second-4711"), WEB, IDLE)
    keys = {app.key("one", "v1/Secret"), app.key("web", "apps/v1/Deployment")}
    assert app.deploy(*changed, test=True).changes.keys() == keys
    result = app.deploy(*changed)
    assert result.changes["applied"].keys() == keys
    assert "4711" not in json.dumps(result.changes)
    (stamp,) = template(app)["metadata"]["annotations"].values()
    assert stamp not in hashlib.sha256(b"second-4711").hexdigest()
    assert app.deploy(*changed).is_unchanged
    app.call("rollback_app")
    assert template(app) == before


def test_adoption_rolls_only_for_a_change(app):
    for each in (configmap(key="value", others="key"), secret(password="same"), WEB):
        app.kubectl("create", "-f", "-", stdin=each)
    before = template(app)
    app.deploy(WEB)
    app.deploy(WEB, configmap())
    assert template(app) == before
    app.deploy(WEB, configmap(), secret(password="another"))
    assert template(app) != before


def test_restarts_can_be_turned_off(app):
    app.deploy(configmap(key="1"), WEB)
    app.deploy(configmap(key="2"), WEB)
    before = template(app)
    app.deploy(configmap(key="3"), WEB, restart_on_config_change=False)
    assert template(app) == before


def test_watch_and_listen_restart_an_app(app, minion):
    app.deploy(IDLE)
    for requisite in ("watch", "listen"):
        before = template(app, "idle")
        arguments = [{"manifest": IDLE}, {"namespace": app.ns}, {requisite: ["trigger"]}]
        sls = {"trigger": {"test.succeed_with_changes": []}}
        minion.sls(sls | {"shop": {"kubernetes.app_present": arguments}})
        assert template(app, "idle") != before
    assert app.deploy(IDLE).is_unchanged


def test_job_runs_again_only_when_it_changes(app, cluster, needs_node):
    key = app.key("once", "batch/v1/Job")
    app.deploy(job("true"))
    assert app.deploy(job("true")).is_unchanged
    expiring = job("true", ttlSecondsAfterFinished=0)
    assert app.deploy(expiring, test=True).changes[key]["new"] == "would replace"
    assert app.deploy(expiring).changes["applied"][key].startswith("replaced")
    wait_until(lambda: not app.names("jobs"), "the Job to expire")
    with cluster.requests() as requests:
        assert app.deploy(expiring).is_unchanged
    assert writes(requests) == []
    assert app.deploy(expiring, configmap()).changes == {"applied": {app.key("one"): "created"}}
    assert app.deploy(expiring, configmap()).is_unchanged
    assert app.call("show_app")["ready"] is True
    assert key in app.deploy(job(":", ttlSecondsAfterFinished=0), wait=False).changes["applied"]


def migration(script, **spec):
    first = kapp(job(script, **spec), change_group="example.com/migrations")
    return first, kapp(IDLE, change_rule="upsert after upserting example.com/migrations")


def test_failed_migration_holds_the_deployment_back_on_every_run(app, needs_node):
    failing = migration("echo no such table; exit 1")
    assert "no such table" in app.refusal(*failing, wait=False)
    assert "no such table" in app.refusal(*failing, wait=False, test=True)
    assert app.refusal(*failing).endswith("Nothing was applied.")
    assert app.names("deployments") == set()
    app.deploy(*migration("true"))
    completed = app.get("job", "once")["status"]["completionTime"]
    assert completed <= app.get("deployment", "idle")["metadata"]["creationTimestamp"]


def test_failed_job_that_has_expired_stays_failed(app, needs_node):
    failing = migration("exit 1", ttlSecondsAfterFinished=0)
    app.refusal(*failing)
    wait_until(lambda: not app.names("jobs"), "the Job to expire")
    assert "time to live has removed it" in app.refusal(*failing)
    assert app.attempt(*failing, retry_failed=True).changes["applied"].keys() == {
        app.key("once", "batch/v1/Job")
    }
    assert app.names("deployments") == set()


def test_plain_manifests_follow_depends_on_both_ways(minion, cluster, ns):
    settings = annotated(configmap(), {DEPENDS_ON: f"apps/namespaces/{ns}/Deployment/idle"})
    objects = [WEB, settings, IDLE]
    with cluster.requests() as requests:
        assert minion.present(objects, namespace=ns).result is True
        assert minion.absent(objects, namespace=ns).result is True
    names = [uri.split("?")[0].rsplit("/", 1)[1] for _, uri in writes(requests)]
    assert names == ["idle", "one", "web", "web", "one", "idle"]


def test_timeout_between_objects_has_the_diagnosis(minion, ns, needs_node):
    stuck = kapp(deployment("db", 1, image="localhost:1/missing"), change_group="db")
    later = kapp(configmap(), change_rule="upsert after upserting db")
    comment = minion.present([stuck, later], namespace=ns, wait=True, timeout=2).comment
    assert comment.startswith(f"Timeout waiting for Deployment {ns}/db to be ready after 2s")
    assert comment.endswith(f"Not applied: ConfigMap {ns}/one")
    minion.absent(stuck, namespace=ns)


@pytest.mark.parametrize("operation", ["upsert after upserting", "delete before deleting"])
def test_cycle_is_spelt_out(app, operation):
    pair = [
        kapp(configmap(one), change_group=one, change_rule=f"{operation} {other}")
        for one, other in ("ab", "ba")
    ]
    a, b = (f"ConfigMap {app.ns}/{name}" for name in "ab")
    assert app.refusal(*pair) == (
        f"the order has a cycle: {a} comes after {b}, which comes after {a}"
    )
    assert app.names("configmaps,secrets,leases") == set()


def test_failure_of_a_job_that_was_not_awaited_is_remembered(app, needs_node):
    failing, dependent = migration("exit 1", ttlSecondsAfterFinished=3600)
    app.deploy(failing, wait=False)
    app.kubectl("wait", "--for=condition=Failed", "job/once")
    app.refusal(failing)
    app.kubectl("delete", "job", "once")
    assert "it failed" in app.refusal(failing, dependent)
