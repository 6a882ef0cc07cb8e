"""Helm releases, on which Salt and the real helm 3 and 4 take turns."""

import base64
import json

import pytest

from tests.charts import PASSWORD, marker, path_of, write_chart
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


@pytest.mark.usefixtures("needs_node")
def test_what_is_ignored_or_has_expired_is_no_drift(release):
    release.write(once=job("true", ttlSecondsAfterFinished=0))
    release.deploy()
    release.kubectl("delete", "job", "once", "--ignore-not-found")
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


def test_what_is_kept_or_anothers_is_not_taken_or_deleted(release):
    release.kubectl("create", "configmap", "shop-web")
    release.write(kept=annotated(configmap("kept"), {"helm.sh/resource-policy": "Keep"}))
    assert "is not the release's; set take_over: true" in release.refusal()
    assert release.call("show_helm_release") is None

    release.deploy(take_over=True)
    assert f"belongs to the release {release.ns}/shop" in release.refusal(name="other")

    release.kubectl("annotate", "configmap/shop-web", "meta.helm.sh/release-name=b", "--overwrite")
    comment = release.remove().comment
    assert "kept stays: it has the annotation helm.sh/resource-policy" in comment
    assert "shop-web stays: it is not this release's" in comment


def test_the_functions_agree_with_helm(release, minion, shelf):
    directory = path_of(minion, write_chart(minion, "listed", "listed", about={"appVersion": "7"}))
    for version in ("1.0.0", "1.1.0"):
        shelf.publish(directory, version)
    release.deploy(chart="listed", repo=shelf.repo, version="1.0.0", **shelf.login)
    latest = {"chart": f"{shelf.registry}/listed", "version": "*"}
    done = release.deploy(history_limit=2, **latest, **shelf.login)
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


def test_a_release_never_deletes_its_own_namespace(release, cluster, fresh):
    release.write(home=namespace(fresh))
    release.deploy(namespace=fresh)
    release.write(home=None)

    assert "stays: the release itself is in it" in release.deploy(namespace=fresh).comment
    assert cluster.get("namespace", fresh)["status"]["phase"] == "Active"
