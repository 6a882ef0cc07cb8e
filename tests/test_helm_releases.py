"""Helm releases, on which Salt and the real helm 3 and 4 take turns."""

import base64
import concurrent.futures
import json
import subprocess

import psutil
import pytest

from tests.charts import (
    PASSWORD,
    Release,
    failing_hook,
    hook,
    marker,
    order_of_writes,
    path_of,
    write_chart,
)
from tests.harness.processes import wait_until
from tests.harness.site import bridges_of
from tests.objects import (
    annotated,
    configmap,
    container_of,
    crd,
    deployment,
    job,
    namespace,
    secret,
    widget,
    writes,
)

DEPLOYMENT = "apps/v1/Deployment"
RANDOM = configmap("dice", roll="{{ randAlphaNum 20 }}")


@pytest.fixture
def release(minion, cluster, ns, tmp_path):
    return Release(minion, cluster, ns, tmp_path)


def test_a_release_is_previewed_installed_upgraded_and_removed(release, cluster):
    release.write(web=deployment(), login=PASSWORD, extra=configmap("extra"))
    with cluster.requests() as requests:
        preview = release.deploy(test=True)
    assert (preview.result, writes(requests)) == (None, [])
    assert preview.changes[release.key("shop-web")]["new"] == "would create"

    assert release.deploy().comment == f"Release {release.ns}/shop installed as revision 1"
    password = release.get("secret", "shop-login")["data"]
    with cluster.requests() as requests:
        assert release.deploy().is_unchanged
        assert release.deploy(test=True).is_unchanged
    assert writes(requests) == []

    release.write(extra=None)
    preview = release.deploy(values={"greeting": "hi"}, test=True)
    done = release.deploy(values={"greeting": "hi"})
    diff = preview.changes[release.key("shop-web")]["diff"]
    assert "data.greeting: hello -> hi" in diff
    assert done.changes == {
        "applied": {release.key("shop-web"): f"updated\n{diff}"},
        "deleted": {release.key("extra"): "deleted"},
        "release": {"revision": {"old": 1, "new": 2}, "values": "changed: greeting"},
    }
    assert set(preview.changes) == {release.key("shop-web"), release.key("extra"), "release"}
    assert release.get("secret", "shop-login")["data"] == password
    assert release.statuses() == release.statuses(major=3) == ["superseded", "deployed"]
    assert json.loads(release.helm("get values", "-ojson")) == {"greeting": "hi"}

    assert release.remove(test=True).result is None
    assert len(release.remove().changes["deleted"]) == 3
    assert release.kubectl("get", "secrets,deployments", "-oname") == ""
    assert release.remove().is_unchanged


@pytest.mark.parametrize("major", [3, 4])
def test_salt_and_helm_take_turns(release, minion, cluster, major):
    probe = {"httpGet": {"port": 80}}
    web = deployment(
        env=[{"name": "A", "value": "a"}, {"name": "B", "value": "b"}], livenessProbe=probe
    )
    write_chart(
        minion, f"{release.ns}/charts/db", "db", {"unset": None}, login=PASSWORD, dice=RANDOM
    )
    about = {"dependencies": [{"name": "db", "version": "1.0.0"}]}
    release.write(about=about, values={"unset": None}, web=web, keys=secret(kept="1", dropped="2"))
    release.helm("install", "--set", "count=3,db.greeting=hi", major=major)
    values = {"count": 3, "db": {"greeting": "hi"}}

    with cluster.requests() as requests:
        assert release.deploy(values=values, test=True).is_unchanged
        assert release.deploy(values=values).is_unchanged
    assert writes(requests) == []

    web = deployment(
        env=[{"name": "A", "value": "a"}], livenessProbe={"exec": {"command": ["true"]}}
    )
    release.write(about=about, web=web, keys=secret(kept="1"))
    preview = release.deploy(values=values, test=True).changes
    done = release.deploy(values=values).changes["applied"]
    for key in (release.key("web", DEPLOYMENT), release.key("one", "v1/Secret")):
        assert done[key] == f"updated\n{preview[key]['diff']}"
    container = container_of(release.get("deployment", "web"))
    assert (
        [each["name"] for each in container["env"]],
        "httpGet" in container["livenessProbe"],
    ) == (["A"], False)
    assert set(release.get("secret", "one")["data"]) == {"kept"}
    assert release.deploy(values=values).is_unchanged

    release.helm("upgrade", "--set", "greeting=theirs", major=major)
    assert release.settings["greeting"] == "theirs"
    assert release.deploy(values={"greeting": "theirs"}).is_unchanged
    release.helm("rollback", "2", major=major)
    assert release.deploy(values=values).is_unchanged
    assert release.statuses(major) == ["superseded"] * 3 + ["deployed"]
    release.helm("uninstall", major=major)
    assert release.get("deployment", "web") is None


@pytest.mark.parametrize("installer", ["salt", "helm"])
def test_a_change_in_a_dependency_alone_is_seen(release, minion, installer):
    def write_dependency(text):
        write_chart(
            minion, f"{release.ns}/charts/db", "db", login=PASSWORD, a=configmap("a", v=text)
        )

    write_dependency("old")
    release.deploy() if installer == "salt" else release.helm("install")
    assert release.deploy().is_unchanged

    write_dependency("new")
    assert set(release.deploy().changes["applied"]) == {release.key("a")}


def test_another_chart_that_helm_has_put_there_is_seen(release, minion):
    write_chart(minion, f"{release.ns}/charts/db", "db", a=configmap("a", v="ours"))
    release.deploy()
    write_chart(minion, f"{release.ns}/charts/db", "db", a=configmap("a", v="theirs"))
    release.helm("upgrade")
    write_chart(minion, f"{release.ns}/charts/db", "db", a=configmap("a", v="ours"))

    assert release.deploy().changes["release"] == {"revision": {"old": 2, "new": 3}}
    assert release.get("configmap", "a")["data"] == {"v": "ours"}


@pytest.mark.parametrize("installer", ["salt", 3, 4])
def test_drift_is_mended_as_helms_manager_without_a_revision(release, installer):
    release.write(web=deployment(), dice=RANDOM, once=marker("once", "pre-install,pre-upgrade"))
    release.deploy() if installer == "salt" else release.helm("install", major=installer)
    roll = release.get("configmap", "dice")["data"]
    release.kubectl("delete", "configmap", "dice", "once")
    release.kubectl("set", "image", "deployment/web", "*=other")

    preview, done = release.deploy(test=True), release.deploy()

    drifted = {release.key("dice"), release.key("web", DEPLOYMENT)}
    assert (set(preview.changes), set(done.changes["applied"])) == (drifted, drifted)
    assert "objects had drifted from revision 1" in done.comment
    assert release.get("configmap", "dice")["data"] == roll
    assert release.get("configmap", "once") is None
    managers = {
        each["manager"] for each in release.get("deployment", "web")["metadata"]["managedFields"]
    }
    assert managers - {"kube-controller-manager"} == {"helm"}
    assert release.deploy().is_unchanged
    release.helm("upgrade")
    assert release.statuses() == ["superseded", "deployed"]


def test_what_is_ignored_or_has_expired_is_no_drift(release):
    expiring = job("true", ttlSecondsAfterFinished=0, suspend=True)
    release.write(once=expiring)
    release.deploy(wait=False)
    release.kubectl("delete", "job", "once")
    release.kubectl("patch", "configmap", "shop-web", "-p", '{"data": {"greeting": "edited"}}')

    assert release.deploy(ignore_fields=["data.greeting"]).is_unchanged


def test_what_only_helm_3_could_apply_is_no_change(release):
    release.write(web=deployment(env=[{"name": "A", "value": "1"}, {"name": "A", "value": "2"}]))
    release.helm("install", major=3)

    result = release.deploy()

    assert result.is_unchanged
    assert "cannot be checked for drift" in result.warnings[0]


def test_secrets_and_values_are_hidden_everywhere(release):
    release.write(
        keys=secret(pin="{{ .Values.pin }}"),
        settings=configmap("shop-web", url="db://{{ .Values.dbPassword }}"),
    )
    release.deploy(values={"pin": "first-secret-pin", "dbPassword": "first-secret-word"})
    values = {"pin": "second-secret-pin", "dbPassword": "second-secret-word"}

    said = [release.deploy(values=values, test=True), release.deploy(values=values)]
    said += [release.call(name) for name in ("show_helm_release", "helm_history", "helm_rollback")]

    assert said[0].changes["release"]["values"] == "changed: dbPassword, pin"
    assert said[2]["values"] == {"pin": "<hidden>", "dbPassword": "<hidden>"}
    assert "-secret-" not in str(said)
    assert base64.b64encode(b"second-secret-pin").decode() not in str(said)
    assert (
        release.call("show_helm_release", show_values=True)["values"]["pin"] == "first-secret-pin"
    )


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


def test_crds_and_the_namespace_come_first_and_stay(release, cluster, fresh):
    definition = crd(fresh, size={"type": "integer"})
    release.write(files={"crds/it.yaml": definition}, one=widget(fresh, size=1))
    assert "set create_namespace: true" in release.refusal(namespace=fresh, test=True)

    arguments = {"namespace": fresh, "create_namespace": True}
    assert "Not yet validated" in release.deploy(test=True, **arguments).comment
    assert len(release.deploy(**arguments).changes["applied"]) == 4
    assert release.deploy(**arguments).is_unchanged

    assert len(release.remove(namespace=fresh).changes["deleted"]) == 2
    assert cluster.get("crd", definition["metadata"]["name"])
    assert cluster.get("namespace", fresh)


def test_a_hook_may_bring_the_kind_of_an_object(release, fresh):
    release.write(
        a=hook(crd(fresh, size={"type": "integer"}), "pre-install"), b=widget(fresh, size=1)
    )

    assert "Not yet validated" in release.deploy(test=True).comment
    assert len(release.deploy().changes["applied"]) == 2


def test_what_is_kept_or_anothers_is_not_taken_or_deleted(release):
    release.kubectl("create", "configmap", "shop-web")
    release.write(kept=annotated(configmap("kept"), {"helm.sh/resource-policy": "keep"}))
    assert "is not the release's; set take_over: true" in release.refusal()
    assert release.call("show_helm_release") is None

    release.deploy(take_over=True)
    assert f"belongs to the release {release.ns}/shop" in release.refusal(name="other")

    release.kubectl("annotate", "configmap/shop-web", "meta.helm.sh/release-name=b", "--overwrite")
    comment = release.remove().comment
    assert "kept stays: it has the annotation helm.sh/resource-policy" in comment
    assert "shop-web stays: it is not this release's" in comment


def test_what_the_server_refuses_costs_no_revision(release):
    release.deploy()
    release.write(web=deployment(replicas=-1))

    for comment in (release.refusal(test=True), release.refusal(values={"greeting": "hi"})):
        assert "web/templates/web.yaml" in comment
    assert (release.statuses(), release.settings["greeting"]) == (["deployed"], "hello")


@pytest.mark.usefixtures("needs_node")
def test_a_failure_is_diagnosed_rolled_back_and_not_repeated(release):
    release.write(check=failing_hook("post-upgrade"))
    release.deploy()
    arguments = {"values": {"greeting": "hi", "status": 1}, "rollback_on_failure": True}

    result = release.attempt(**arguments)

    assert "the table is locked" in result.comment
    assert result.comment.endswith("Rolled back to revision 1")
    assert release.key("shop-web") in result.changes["rollback"]["applied"]
    assert release.settings["greeting"] == "hello"
    assert "failed as revision 2" in release.refusal(**arguments)
    assert release.statuses() == ["superseded", "failed", "deployed"]
    assert release.deploy(test=True, retry_failed=True, **arguments).result is None
    assert release.deploy().is_unchanged


def test_a_failed_install_is_removed_but_for_what_it_adopted(release):
    release.kubectl("create", "configmap", "shop-web")
    release.write(never=job("true", suspend=True))

    comment = release.refusal(timeout=1.5, take_over=True, rollback_on_failure=True)

    assert "Uninstalled" in comment
    assert release.get("job", "once") is None
    assert release.get("configmap", "shop-web")
    assert release.call("show_helm_release") is None


def test_a_run_that_is_at_work_is_waited_for_and_one_that_is_killed_is_finished(release, minion):
    release.deploy()
    release.write(never=hook(job("true", suspend=True), "pre-upgrade"))
    arguments = ("name=shop", f"chart={release.chart}", f"namespace={release.ns}")
    command = minion.command("state.single", "kubernetes.helm_release_present", *arguments)
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        wait_until(lambda: release.get("job", "once"), "the hook")
        given = [{"chart": release.chart}, {"namespace": release.ns}, {"timeout": 0.5}]
        high = {"shop": {"kubernetes": ["helm_release_present", *given]}}
        second = minion.call("state.high", high, concurrent=True)
        (bridge,) = bridges_of(run.pid)
        bridge.kill()
    assert "which is held by 'local" in str(second)

    release.write(never=None)
    soon = json.dumps({"spec": {"leaseDurationSeconds": 1}})
    release.kubectl("patch", "lease", "salt-helm.shop", "--type=merge", "-p", soon)
    for result in (release.deploy(test=True), release.deploy()):
        assert "Revision 2 did not end, so a new one takes its place" in result.comment
    assert release.statuses() == ["superseded", "failed", "deployed"]
    assert release.kubectl("get", "leases", "-oname") == ""


def test_a_killed_helm_program_is_reported_with_the_way_out(release):
    release.deploy()
    release.write(never=hook(job("true", suspend=True), "pre-upgrade"))
    with concurrent.futures.ThreadPoolExecutor() as pool:
        pool.submit(release.helm, "upgrade")
        wait_until(lambda: release.get("job", "once"), "the hook")
        (program,) = [each for each in psutil.Process().children() if each.name() == "helm"]
        program.kill()

    for comment in (release.refusal(), release.refusal(test=True)):
        assert "has been pending-upgrade since" in comment
        assert f"kubernetes.helm_rollback shop revision=1 namespace={release.ns}" in comment
    assert release.call("helm_rollback", revision=1)["revision"] == 3
    assert release.statuses() == ["superseded", "failed", "deployed"]
    release.write(never=None)
    assert release.deploy().is_unchanged


def test_the_functions_agree_with_helm(release, minion, shelf):
    directory = path_of(minion, write_chart(minion, "listed", "listed", about={"appVersion": "7"}))
    for version in ("1.0.0", "1.1.0"):
        shelf.publish(directory, version)
    release.deploy(chart="listed", repo=shelf.repo, version="1.0.0", **shelf.login)
    done = release.deploy(chart=f"{shelf.registry}/listed", history_limit=2, **shelf.login)
    assert done.changes["release"]["chart"] == {"old": "listed-1.0.0", "new": "listed-1.1.0"}
    assert release.deploy(chart="listed", repo=shelf.open_repo).is_unchanged
    assert release.call("helm_rollback", dry_run=True)["revision"] == 3
    release.call("helm_rollback", history_limit=2)

    def common(rows):
        keys = ("revision", "status", "chart", "app_version", "description")
        return [[each[key] for key in keys] for each in rows]

    history = release.call("helm_history")
    assert common(history) == common(json.loads(release.helm("history", "-ojson")))
    assert [each["revision"] for each in history] == [2, 3]
    (listed,) = minion.call("kubernetes.helm_releases", release.ns)
    assert listed in minion.call("kubernetes.helm_releases")
    shown = release.call("show_helm_release")
    assert listed.items() <= shown.items()
    assert shown["objects"] == {release.key("shop-listed"): "present"}


def test_a_damaged_record_is_not_taken_for_none(release):
    release.deploy()
    release.kubectl(
        "patch", "secret", "sh.helm.release.v1.shop.v1", "-p", '{"data": {"release": "AAAA"}}'
    )

    assert "is damaged" in release.refusal()
    assert "is damaged" in release.remove().comment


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


@pytest.mark.parametrize("major", [3, 4])
def test_what_random_fields_and_lookups_could_hide_is_seen(release, minion, major):
    url = secret("url", url="db://{{ randAlphaNum 9 }}@{{ .Values.host }}")
    once = '{{ if not (lookup "v1" "Secret" .Release.Namespace "once") }}\n%s\n{{ end }}'

    def write(host, user):
        wrapped = once % json.dumps(secret("once", user=user, word="{{ randAlphaNum 9 }}"))
        write_chart(minion, f"{release.ns}/charts/db", "db", url=url, once=wrapped)
        release.write(values={"db": {"host": host}})

    write("old", "old")
    release.helm("install", major=major)
    assert release.deploy().is_unchanged
    for change in (("new", "old"), ("old", "new")):
        write(*change)
        assert release.deploy(test=True).result is None


def test_an_upgrade_from_helm_3_keeps_the_servers_defaults_as_previewed(release):
    def write(image):
        web = deployment(image=image)
        container_of(web).pop("imagePullPolicy", None)
        release.write(web=web)

    write("web:latest")
    release.helm("install", major=3)
    write("web:2")

    key = release.key("web", DEPLOYMENT)
    diff = release.deploy(test=True).changes[key]["diff"]
    assert release.deploy().changes["applied"] == {key: f"updated\n{diff}"}
    assert release.deploy().is_unchanged


def test_a_second_try_at_an_install_keeps_what_a_hook_has_generated(release, app):
    never = job("true", suspend=True)
    for target, arguments in ((release, {}), (app, {"source": release.chart, "release_name": "b"})):
        name = f"dice-{len(arguments)}"
        dice = hook(configmap(name, roll="{{ randAlphaNum 20 }}"), "pre-install")
        release.write(dice=dice, last=hook(never, "post-install"))
        assert "Timeout" in target.refusal(timeout=1.5, **arguments)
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


def test_a_release_never_deletes_its_own_namespace(release, cluster, fresh):
    release.write(home=namespace(fresh))
    release.deploy(namespace=fresh)
    release.write(home=None)

    assert "stays: the release itself is in it" in release.deploy(namespace=fresh).comment
    assert cluster.get("namespace", fresh)["status"]["phase"] == "Active"


def test_a_template_that_never_ends_is_given_up(release):
    release.write(loop="{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}")

    assert "did not end in time" in release.refusal(timeout=1)
