"""What apps and releases need Salt for. tests/e2e has what they do in the cluster."""

import pytest

from tests.charts import write_chart
from tests.harness.minion import Minion
from tests.objects import configmap, deployment

A, B, IDLE = configmap("a"), configmap("b"), deployment("idle")
DEPLOYMENT = "apps/v1/Deployment"
BOTH = pytest.mark.parametrize(
    ("state", "argument"), [("app_present", "source"), ("helm_release_present", "chart")]
)


def test_every_function_for_apps_answers_through_salt(app, minion):
    assert app.call("deploy_app", manifest=[A])["revision"] == 1
    assert app.deploy(B).changes["deleted"] == {app.key("a"): "deleted"}
    assert app.call("rollback_app")["restores"] == 1
    assert [each["outcome"] for each in app.call("app_history")] == ["succeeded"] * 3
    assert app.call("show_app")["objects"].keys() == {app.key("a")}
    app.call("rename_app", new_name="store")
    assert [each["name"] for each in minion.call("kubernetes.apps", app.ns)] == ["store"]
    assert app.call("delete_app", name="store")["changes"] == {"deleted": {app.key("a"): "deleted"}}


def test_every_function_for_releases_answers_through_salt(release, minion):
    release.deploy()
    release.deploy(values={"greeting": "hi"})
    assert release.call("helm_rollback")["revision"] == 3
    statuses = [each["status"] for each in release.call("helm_history")]
    assert statuses == ["superseded", "superseded", "deployed"]
    assert release.call("show_helm_release")["objects"] == {release.key("shop-web"): "present"}
    assert release.call("helm_test") == {"revision": 3, "result": True, "tests": {}}
    listed = minion.call("kubernetes.helm_releases", release.ns)
    assert [each["name"] for each in listed] == ["shop"]
    assert release.remove().changes["deleted"] == {release.key("shop-web"): "deleted"}


def template(app, name="web"):
    return app.get("deployment", name)["spec"]["template"]


def test_watch_and_listen_restart_an_app(app, minion):
    app.deploy(IDLE)
    for requisite in ("watch", "listen"):
        before = template(app, "idle")
        arguments = [{"manifest": IDLE}, {"namespace": app.ns}, {requisite: ["trigger"]}]
        sls = {"trigger": {"test.succeed_with_changes": []}}
        minion.sls(sls | {"shop": {"kubernetes.app_present": arguments}})
        assert template(app, "idle") != before
    assert app.deploy(IDLE).is_unchanged


def test_watch_restarts_the_workloads(release, minion):
    release.write(web=deployment())
    release.deploy()

    results = minion.sls(f"""
        trigger: test.succeed_with_changes
        shop:
          kubernetes.helm_release_present:
            - chart: {release.chart}
            - namespace: {release.ns}
            - watch: [trigger]
        again:
          kubernetes.helm_release_present:
            - name: shop
            - chart: {release.chart}
            - namespace: {release.ns}
            - listen: [trigger]
    """)

    restarted = {"restarted": {release.key("web", DEPLOYMENT): "restarted"}}
    assert results["shop"].changes == results["listener_again"].changes == restarted
    assert results["again"].is_unchanged


def test_history_says_who_deployed_in_which_job(app, minion):
    source = minion.write("who.json", configmap())
    arguments = [{"source": source}, {"namespace": app.ns}]
    minion.write("who.sls", {"shop": {"kubernetes.app_present": arguments}})
    assert minion.salt_call("state.apply", "who").returncode == 0
    (revision,) = app.call("app_history")
    assert revision.keys() == {
        "revision",
        "outcome",
        "time",
        "minion",
        "user",
        "jid",
        "objects",
        "restores",
        "description",
        "reason",
    }
    assert (revision["minion"], revision["objects"], len(revision["jid"])) == ("local", 1, 20)
    assert revision["user"]


def test_empty_source_is_refused(app, minion):
    app.deploy(A)
    assert "allow_empty" in app.refusal(source=minion.write("nothing.yaml", "# nothing\n"))
    assert "not found" in app.refusal(source="salt://misspelt", allow_empty=True)
    (minion.files / "emptied").mkdir()
    app.refusal(source="salt://emptied")
    assert app.names() == {"a"}
    assert app.deploy(source="salt://emptied", allow_empty=True).changes["deleted"]
    assert app.remove().changes == {"old": "present", "new": "absent"}


@BOTH
def test_masterless_minion_does_not_prune_by_a_cached_list_of_files(
    cluster, ns, tmp_path, state, argument
):
    settings = {"kubernetes.kubeconfig": cluster.kubeconfig}
    minion = Minion(tmp_path, fileserver_list_cache_time=600, **settings)
    given = {"namespace": ns, argument: write_chart(minion, "chart", settings=A, first=B)}
    assert minion.state(state, **given).result is True
    uid = cluster.get("configmap", "b", ns)["metadata"]["uid"]
    write_chart(minion, "chart", settings=A, first="# moved", second=B)
    moved = minion.state(state, **given)
    assert (moved.result, "deleted" in moved.changes) == (True, False)
    assert cluster.get("configmap", "b", ns)["metadata"]["uid"] == uid


@BOTH
def test_unknown_argument_stops_a_deploy_and_salts_own_do_not(app, minion, state, argument):
    given = {"namespace": app.ns, argument: write_chart(minion, app.ns, settings=A, second=B)}
    assert minion.state(state, **given).result is True
    write_chart(minion, app.ns, settings=A, second=None)
    refused = minion.state(state, keep_old=True, **given)
    assert (refused.result, "has no argument 'keep_old'" in refused.comment) == (False, True)
    assert app.names() == {"a", "b"}
    beside = {"unless": "false", "cwd": "/", "env": [{"A": "b"}], "shell": "/bin/sh", "root": "/"}
    result = minion.state(state, success_retcodes=[7], **beside, **given)
    assert (result.result, result.warnings, app.names()) == (True, [], {"a"})
