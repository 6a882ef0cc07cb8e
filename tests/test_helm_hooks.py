"""A chart's hooks, in a release and in an app."""

import json

import pytest

from tests.charts import failing_hook, hook, marker, order_of_writes, write_chart
from tests.objects import configmap, crd, hasty, job, make, pod, widget


def test_hooks_run_in_helms_order_but_never_in_a_preview(release, cluster):
    release.write(
        a=marker("late", "pre-install,pre-upgrade", weight=5),
        b=marker("early", "pre-install", weight=-5, policy="hook-succeeded"),
        c=marker("after", "post-install,post-rollback"),
        d=marker("bye", "pre-delete"),
    )

    def steps(action):
        with cluster.requests() as requests:
            action()
        return order_of_writes(requests, "late", "early", "after", "bye", "shop-web")

    assert steps(lambda: release.deploy(test=True)) == []
    assert steps(release.deploy) == ["early", "late", "-early", "shop-web", "after"]
    hooks = json.loads(release.helm("status", "-ojson"))["hooks"]
    assert {each["name"] for each in hooks if each["last_run"]["phase"] == "Succeeded"} == {
        "early",
        "late",
        "after",
    }
    assert steps(lambda: release.deploy(values={"greeting": "hi"})) == ["-late", "late", "shop-web"]
    assert steps(lambda: release.call("helm_rollback")) == ["shop-web", "-after", "after"]
    removal = steps(release.remove)
    assert (removal[0], removal[-1]) == ("bye", "-shop-web")


def test_a_hook_may_bring_the_kind_of_an_object(release, fresh):
    release.write(
        a=hook(crd(fresh, size={"type": "integer"}), "pre-install"), b=widget(fresh, size=1)
    )

    assert "Not yet validated" in release.deploy(test=True).comment
    assert len(release.deploy().changes["applied"]) == 2


def test_a_second_try_at_an_install_keeps_what_a_hook_has_generated(release, app):
    never = hasty(hook(job("true", suspend=True), "post-install"))
    for target, arguments in ((release, {}), (app, {"source": release.chart, "release_name": "b"})):
        name = f"dice-{len(arguments)}"
        dice = hook(configmap(name, roll="{{ randAlphaNum 20 }}"), "pre-install")
        release.write(dice=dice, last=never)
        assert "Timeout" in target.refusal(**arguments)
        roll = release.get("configmap", name)["data"]

        release.write(last=marker("last", "post-install"))
        assert target.deploy(**arguments).changes["hooks"] == ["post-install: ConfigMap last"]
        assert release.get("configmap", name)["data"] == roll


def test_a_preview_knows_what_hooks_will_meet(release):
    release.write(a=configmap("a"))
    release.deploy()
    release.kubectl("create", "configmap", "taken")
    release.write(a=marker("taken", "post-upgrade"))
    assert "exists, and is no hook" in release.refusal(test=True)

    release.write(a=marker("a", "pre-upgrade"))
    assert (
        set(release.deploy(test=True).changes)
        == set(release.deploy().changes)
        == {"hooks", "release"}
    )


def test_a_hook_adds_to_the_namespace_of_another_but_changes_nothing_in_it(release, cluster, fresh):
    def bring(**labels):
        release.write(
            home=hook(make("v1", "Namespace", fresh, {"labels": labels}), "pre-install,pre-upgrade")
        )

    def labels():
        found = cluster.get("namespace", fresh)["metadata"]["labels"]
        return found["team"], found["mesh"]

    cluster.kubectl(
        "create", "-f-", stdin=make("v1", "Namespace", fresh, {"labels": {"team": "db"}})
    )
    bring(team="db", mesh="on")
    release.deploy()
    assert labels() == ("db", "on")

    bring(team="web", mesh="off")
    for comment in (release.refusal(test=True), release.refusal()):
        assert "is no hook, and differs in .metadata.labels.team; set take_over" in comment
    assert (labels(), release.statuses()) == (("db", "on"), ["deployed"])
    release.deploy(take_over=True)
    assert labels() == ("web", "off")


@pytest.mark.parametrize(
    ("event", "remedy"), [("pre-install", "take_over"), ("pre-delete", "skip_hooks")]
)
def test_a_hook_leaves_the_namespace_of_another_release_alone(
    release, cluster, fresh, event, remedy
):
    release.write(home=make("v1", "Namespace", fresh, {"labels": {"team": "db"}}))
    release.deploy(name="first")
    release.write(home=hook(make("v1", "Namespace", fresh), event))
    act = release.attempt
    if event == "pre-delete":
        release.deploy()
        act = release.remove
    for result in (act(test=True), act()):
        assert f"belongs to the release first; set {remedy}" in result.comment
    assert cluster.get("namespace", fresh)["metadata"]["labels"]["team"] == "db"


def test_an_app_runs_hooks_in_order_and_only_for_a_new_set(minion, cluster, app, fresh):
    hooks = {
        "a": marker("late", "pre-install,pre-upgrade", weight=5),
        "b": marker("early", "pre-install", weight=-5, policy="hook-succeeded"),
        "c": marker("after", "post-install, post-rollback"),
        "d": marker("bye", "pre-delete"),
        "e": marker("gone", "post-delete"),
        "f": marker("check", "test"),
        "g": hook(configmap("dice", roll="{{ randAlphaNum 20 }}"), "post-upgrade"),
    }
    chart = write_chart(minion, fresh, **hooks)
    names = ("late", "early", "after", "bye", "gone", "check", "dice", "shop-web")

    def steps(action):
        with cluster.requests() as requests:
            action()
        return order_of_writes(requests, *names)

    preview = app.deploy(source=chart, test=True)
    assert preview.changes["hooks"] == [
        "pre-install: ConfigMap early",
        "pre-install: ConfigMap late",
        "post-install: ConfigMap after",
    ]
    assert app.names() == set()
    assert steps(lambda: app.deploy(source=chart)) == [
        "early",
        "late",
        "-early",
        "shop-web",
        "after",
    ]
    assert app.deploy(source=chart).is_unchanged

    app.kubectl("delete", "configmap", "shop-web")
    assert steps(lambda: app.deploy(source=chart)) == ["shop-web"]
    upgrade = steps(lambda: app.deploy(source=chart, values={"greeting": "hi"}))
    assert upgrade == ["-late", "late", "shop-web", "dice"]
    assert steps(lambda: app.call("rollback_app")) == ["shop-web", "-after", "after"]
    assert app.deploy(source=chart).is_unchanged

    assert app.remove(test=True).changes["hooks"] == [
        "pre-delete: ConfigMap bye",
        "post-delete: ConfigMap gone",
    ]
    removal = steps(app.remove)
    assert (removal[0], removal[-2:]) == ("bye", ["-shop-web", "gone"])


def test_a_change_in_a_hook_alone_is_a_change(minion, app, fresh):
    app.deploy(source=write_chart(minion, fresh, a=hook(configmap("a", v="1"), "pre-upgrade")))
    chart = write_chart(minion, fresh, a=hook(configmap("a", v="2"), "pre-upgrade"))

    assert app.deploy(source=chart, test=True).result is None
    assert app.deploy(source=chart).changes == {"hooks": ["pre-upgrade: ConfigMap a"]}
    assert app.deploy(source=chart).is_unchanged


def test_a_hook_never_deletes_a_namesake_and_is_checked_first(minion, app, fresh):
    app.kubectl("create", "configmap", "mine", "--from-literal=a=b")
    namesake = write_chart(minion, fresh, a=marker("mine", "pre-install"))
    assert "exists, and is no hook" in app.refusal(source=namesake)
    assert app.get("configmap", "mine")["data"] == {"a": "b"}

    invalid = write_chart(minion, fresh, a=marker("Not_A_Name", "post-install"))
    assert "the post-install hook ConfigMap Not_A_Name" in app.refusal(source=invalid, test=True)
    assert app.deploy(source=invalid, skip_hooks=True).changes
    assert app.names() == {"mine", "shop-web"}


@pytest.mark.usefixtures("needs_node")
def test_a_failed_hook_holds_the_app_back_and_says_why(minion, cluster, app, fresh):
    unnamed = job("true")
    unnamed["metadata"] = {"generateName": "warm-"}
    ends = pod("ends", restartPolicy="Never")
    ends["spec"]["containers"][0]["command"] = ["sleep", "1"]
    hooks = {
        "a": failing_hook("pre-install"),
        "b": hook(unnamed, "post-install"),
        "c": hook(ends, "post-install"),
    }
    chart = write_chart(minion, fresh, **hooks)
    cluster.wait_for_account(app.ns)

    comment = app.refusal(source=chart, values={"status": 3})
    assert "the pre-install hook Job migrate" in comment
    assert "the table is locked" in comment
    assert app.names() == set()

    assert len(app.deploy(source=chart, values={"status": 0}).changes["hooks"]) == 3
    assert app.get("pod", "ends")["status"]["phase"] == "Succeeded"
    assert app.outcomes() == {1: "failed", 2: "succeeded"}
