"""Charts as the source of manifests and apps, held against the real helm."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from salt.exceptions import CommandExecutionError

from tests.charts import (
    PASSWORD,
    failing_hook,
    hook,
    marker,
    objects_in,
    order_of_writes,
    path_of,
    rendered,
    write_chart,
)
from tests.harness import shelf as shelves
from tests.harness.minion import Minion
from tests.harness.programs import helm
from tests.objects import configmap, crd, job, pod, secret, widget


@pytest.fixture(scope="module")
def published(minion, shelf):
    """The chart "shelved", in the versions 1.0.0, 1.1.0 (signed) and 2.0.0-rc.1."""
    directory = path_of(minion, write_chart(minion, "shelved", "shelved"))
    shelf.publish(directory, "1.0.0")
    shelf.publish(directory, "2.0.0-rc.1")
    return Path(shelf.publish(directory, "1.1.0", sign=True))


def version_of(minion, source, **arguments):
    return rendered(minion, source, **arguments)["ConfigMap/shelved-shelved"]["data"]["version"]


def refusal(minion, source, **arguments):
    with pytest.raises(CommandExecutionError) as caught:
        rendered(minion, source, **arguments)
    return str(caught.value)


def test_helms_own_starter_chart_renders_as_in_helm_and_converges(minion, ns, tmp_path):
    values = {"replicaCount": 0, "ingress": {"enabled": True}, "podLabels": {"tier": "front"}}
    file = path_of(minion, minion.write("starter-values.json", values))
    helm(tmp_path, "create", minion.files / "starter")

    expected = helm(tmp_path, "template", "shop", minion.files / "starter", "-n", ns, "-f", file)
    arguments = {"namespace": ns, "release_name": "shop", "values": values}

    assert rendered(minion, "salt://starter", **arguments) == objects_in(expected)
    first = minion.present(source="salt://starter", **arguments)
    assert len(first.changes["applied"]) == 4
    assert "Hooks are left out" in first.comment
    assert "Pod shop-starter-test-connection" in first.comment
    assert minion.present(source="salt://starter", **arguments).is_unchanged
    assert minion.call("kubernetes.diff", "salt://starter", **arguments) == ""
    assert len(minion.absent(source="salt://starter", **arguments).changes["deleted"]) == 4


def test_values_have_helms_precedence_and_keep_nulls_and_empty_lists(minion, fresh, tmp_path):
    defaults = {"hosts": ["a"], "probe": {"path": "/", "port": 80}, "deep": {"kept": 1, "set": 1}}
    chart = write_chart(minion, fresh, values=defaults)
    first = "\ufeffdeep: {set: 2, mine: PORT}\r\nprobe: {path: null}\r\nbig: 12345678\r\n"
    second, inline = (
        "deep: {set: 3}\ngreeting: second\n",
        {"hosts": [], "greeting": "é", "no": None},
    )
    files = [
        minion.write(f"{fresh}-1.yaml", first.replace("PORT", "{{ pillar.db.ports[0] }}").encode()),
        minion.write(f"{fresh}-2.yaml", second),
    ]
    for number, text in enumerate([first.replace("PORT", "5432"), second, json.dumps(inline)]):
        (tmp_path / str(number)).write_text(text)

    ours = rendered(minion, chart, values_files=files, values=inline)

    expected = helm(tmp_path, "template", "web", path_of(minion, chart), "-f0", "-f1", "-f2")
    assert ours == objects_in(expected)
    seen = json.loads(ours["ConfigMap/web-web"]["data"]["values"])
    assert (seen["hosts"], seen["probe"]) == ([], {"port": 80})
    assert seen["deep"] == {"kept": 1, "set": 3, "mine": 5432}


def test_capabilities_and_crds_are_those_of_the_cluster(minion, cluster, ns, fresh, tmp_path):
    definition = crd(fresh, size={"type": "integer"})
    asked = ["apps/v1/Deployment", "policy/v1beta1", f"{definition['spec']['group']}/v1"]
    seen = configmap(
        "seen",
        version="{{ .Capabilities.KubeVersion.Version }}",
        has=" ".join('{{ .Capabilities.APIVersions.Has "' + each + '" }}' for each in asked),
    )
    chart = write_chart(
        minion, fresh, files={"crds/it.yaml": definition}, seen=seen, one=widget(fresh, size=1)
    )

    assert minion.present(source=chart, namespace=ns, test=True).result is None
    assert minion.present(source=chart, namespace=ns).result is True

    version = json.loads(cluster.kubectl("version", "-ojson"))["serverVersion"]["gitVersion"]
    assert cluster.get("configmap", "seen", ns)["data"] == {
        "version": version,
        "has": "true false true",
    }
    assert minion.present(source=chart, namespace=ns).is_unchanged
    assert len(rendered(minion, chart)) - len(rendered(minion, chart, skip_crds=True)) == 1


def test_render_needs_no_cluster(minion, fresh, caplog):
    assert rendered(minion, write_chart(minion, fresh), kubeconfig="/nonexistent")
    assert "without the capabilities of a cluster" in caplog.text


def test_every_form_of_a_local_chart_gives_the_same(minion, shelf, published):
    shutil.copy(published, minion.files)
    digest = hashlib.sha256(published.read_bytes()).hexdigest()

    for source in ("salt://shelved/", "salt://shelved/Chart.yaml", str(minion.files / "shelved")):
        assert version_of(minion, source) == "1.0.0"
    for source in (
        f"salt://{published.name}",
        str(published),
        f"{shelf.open_repo}/{published.name}",
    ):
        assert version_of(minion, source) == "1.1.0"
    options = {"source": str(published), "namespace": "default", "test": True}
    assert minion.present(source_hash=digest, **options).result is None
    assert "does not match" in minion.present(source_hash="0" * 64, **options).comment


def test_helmignore_and_the_saltenv_are_followed(minion, fresh):
    files = {".helmignore": "\ufeff*.bak\r\n", "templates/old.bak": "{{ broken", "a/b.txt": "text"}
    chart = write_chart(
        minion, fresh, files=files, b=configmap("b", b='{{ .Files.Get "a/b.txt" }}')
    )
    shutil.move(path_of(minion, chart), minion.home / "dev" / fresh)

    assert rendered(minion, chart, saltenv="dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert rendered(minion, f"{chart}?saltenv=dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert "not found" in refusal(minion, chart)


@pytest.mark.parametrize("kind", ["repo", "registry"])
def test_a_remote_chart_is_chosen_verified_and_cached(minion, shelf, published, kind, tmp_path):
    remote = {"repo": getattr(shelf, kind), **shelf.login}
    flags = ("--username", shelves.USERNAME, "--password", shelves.PASSWORD, "--ca-file", shelf.ca)
    where = ("shelved", "--repo", shelf.repo) if kind == "repo" else (f"{shelf.registry}/shelved",)

    expected = objects_in(helm(tmp_path, "template", "shelved", *where, *flags))
    assert rendered(minion, "shelved", **remote) == expected
    assert version_of(minion, "shelved", **remote) == "1.1.0"
    assert version_of(minion, "shelved", version="~1.0", **remote) == "1.0.0"
    assert version_of(minion, "shelved", version="2.0.0-rc.1", **remote) == "2.0.0-rc.1"
    assert version_of(minion, "shelved", version="1.1.0", keyring=shelf.key(), **remote) == "1.1.0"

    shelf.requests.clear()
    assert version_of(minion, "shelved", version="1.1.0", keyring=shelf.key(), **remote) == "1.1.0"
    assert version_of(minion, "shelved", version="1.0.0", **remote) == "1.0.0"
    assert shelf.requests == []

    stranger = shelf.key("stranger")
    assert "does not verify" in refusal(
        minion, "shelved", version="1.1.0", keyring=stranger, **remote
    )
    assert "prov" in refusal(minion, "shelved", version="1.0.0", keyring=shelf.key(), **remote)
    assert "has no version '9.9.9'" in refusal(minion, "shelved", version="9.9.9", **remote)
    assert "not found" in refusal(minion, "absent", **remote)
    assert "give the repository's CA" in refusal(minion, "shelved", **remote | {"repo_ca": None})
    denied = refusal(minion, "shelved", **remote | {"repo_password": "wrong-password"})
    assert "access is denied" in denied
    assert "wrong-password" not in denied


def test_an_oci_address_may_hold_a_version_or_a_digest(minion, shelf, published):
    address, plain = f"{shelf.open_registry}/shelved", {"repo_plain_http": True}
    digest = hashlib.sha256(shelf.stored["/v2/charts/shelved/manifests/1.0.0"][1]).hexdigest()

    assert version_of(minion, f"{address}:1.0.0", **plain) == "1.0.0"
    assert version_of(minion, f"{address}@sha256:{digest}", **plain) == "1.0.0"
    assert "the address says 1.0.0" in refusal(minion, f"{address}:1.0.0", version="1.1.0")
    assert "plain_http" in refusal(minion, address)


def test_a_damaged_cache_is_filled_again(minion, shelf, published):
    version_of(minion, "shelved", repo=shelf.open_repo, version="1.0.0")
    cached = list(minion.home.glob("var/cache/**/charts/shelved-*.tgz"))
    assert cached
    for each in cached:
        each.write_bytes(each.read_bytes()[:100])

    assert version_of(minion, "shelved", repo=shelf.open_repo, version="1.0.0") == "1.0.0"


def test_credentials_stay_with_the_repositorys_host(minion, shelf, published):
    entry = {"version": "1.1.0", "urls": [f"{shelf.open_repo}/{published.name}"]}
    index = json.dumps({"entries": {"shelved": [entry]}}).encode()
    shelf.stored["/elsewhere/index.yaml"] = "text/yaml", index
    shelf.requests.clear()

    version_of(minion, "shelved", repo=shelf.repo.replace("charts", "elsewhere"), **shelf.login)

    assert [bool(credentials) for _, credentials in shelf.requests] == [True, False]


def test_dependencies_are_fetched_as_helm_would(cluster, shelf, published, tmp_path):
    login = {"username": shelves.USERNAME, "password": shelves.PASSWORD, "ca": str(shelf.ca)}
    minion = Minion(tmp_path, pillar={"kubernetes.helm_repositories": {shelf.repo: login}})
    write_chart(minion, "charts/common", "common")
    write_chart(minion, "charts/top/charts/inner", "inner")
    dependencies = [
        {"name": "shelved", "version": "~1.0", "repository": shelf.repo, "alias": "cache"},
        {"name": "common", "version": "1.x", "repository": "file://../common"},
        {"name": "inner", "version": "1.0.0", "condition": "inner.enabled"},
    ]
    values = {"cache": {"greeting": "hi"}, "inner": {"enabled": False}, "global": {"zone": "a"}}
    chart = write_chart(minion, "charts/top", "top", values, about={"dependencies": dependencies})

    ours = rendered(minion, chart)

    flags = (f"--{key}={value}" for key, value in login.items() if key != "ca")
    helm(tmp_path, "repo", "add", "shelf", shelf.repo, *flags, "--ca-file", shelf.ca)
    helm(tmp_path, "dependency", "update", path_of(minion, chart))
    assert ours == objects_in(helm(tmp_path, "template", "top", path_of(minion, chart)))
    assert set(ours) == {"ConfigMap/top-top", "ConfigMap/top-cache", "ConfigMap/top-common"}
    assert rendered(minion, chart) == ours


SCHEMA = """\
{
  "properties": {
    "greeting": {"type": "string"},
    "token": {"pattern": "^t-"}
  }
}
"""


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ({"bad": "a: 1\nb: {{ .Values.no.such }}"}, {}, "web/templates/bad.yaml:2:"),
        ({"bad": "a: 1\n\n{{ if }}"}, {}, "web/templates/bad.yaml:3"),
        (
            {"bad": '\n{{ fail (print "refused: " .Values.pin) }}'},
            {"values": {"pin": "very-secret", "name": "templates"}},
            "web/templates/bad.yaml:2:3): refused: <hidden>",
        ),
        ({"bad": "a: 1\n b: 2"}, {}, "web/templates/bad.yaml gives bad YAML: line 2"),
        ({"bad": "a: {{ .Values.a }}"}, {"values": {"a": "*very-secret"}}, "may need `| quote`"),
        ({"bad": '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'}, {}, "\n...\n"),
        (
            {"files": {"values.schema.json": SCHEMA}},
            {"values": {"token": "very-secret"}},
            "web/values.schema.json:4: the value token: '<hidden>' does not match",
        ),
        ({"files": {"values.yaml": "a: 1\nb: [\nc: d: e"}}, {}, "values.yaml"),
        ({"about": {"kubeVersion": "<1.20"}}, {}, "web/Chart.yaml: kubeVersion is <1.20"),
        ({"about": {"type": "library"}}, {}, "library chart"),
        ({"about": {"dependencies": [{"name": "db", "repository": "@x"}]}}, {}, "dependency 'db'"),
        ({}, {"version": "1.0.0"}, "'version' chooses a chart in a repository"),
        ({}, {"keyring": __file__}, "this is a directory"),
        ({}, {"keyring": None}, "must not be None"),
        ({}, {"release_name": "My App"}, "cannot name a Helm release"),
        ({}, {"values_files": ["salt://absent.yaml"]}, "'salt://absent.yaml' not found"),
    ],
)
def test_a_fault_is_located_and_shows_no_value(minion, ns, fresh, content, arguments, message):
    result = minion.present(source=write_chart(minion, fresh, **content), namespace=ns, **arguments)

    assert result.result is False
    assert message in result.comment
    assert "very-secret" not in result.comment


def test_a_bad_values_file_is_named_with_its_line(minion, fresh):
    file = minion.write(f"{fresh}.yaml", "a: 1\nb: very-secret: 2\n")

    message = refusal(minion, write_chart(minion, fresh), values_files=file, template="")

    assert message.startswith(f"{file}, line 2: ")


def test_a_state_refuses_what_is_random_or_tells_the_time(minion, cluster, app, ns, fresh):
    stamp = configmap("stamp", day='{{ now | date "2006-01-02" }}', fixed="same")
    chart = write_chart(minion, fresh, login=PASSWORD, stamp=stamp)

    for comment in (minion.present(source=chart, namespace=ns).comment, app.refusal(source=chart)):
        assert "-login (web/templates/login.yaml): data.password" in comment
        assert "ConfigMap stamp (web/templates/stamp.yaml): data.day" in comment
        assert "helm_release_present" in comment
        assert "fixed:" not in comment
    assert app.names() == set()
    assert len(minion.call("kubernetes.apply", source=chart, namespace=ns)) == 3


def test_values_that_are_named_as_secrets_stay_out_of_diffs(minion, ns, fresh):
    chart = write_chart(minion, fresh, login=secret(pin="{{ .Values.pin }}"))
    values = {"db": {"password": "first-password"}, "pin": "first-pin-code"}
    minion.present(source=chart, namespace=ns, values=values)

    values = {"db": {"password": "second-password"}, "pin": "second-pin-code", "greeting": "howdy!"}
    changes = str(minion.present(source=chart, namespace=ns, values=values, test=True).changes)

    assert "hello -> howdy!" in changes.replace('"', "")
    assert "second-" not in changes
    assert "first-" not in changes


def test_a_password_is_hidden_however_the_chart_has_it(minion, ns, fresh):
    uses = {
        "url": "db://{{ .Values.password | urlquery }}@host",
        "pin": "{{ .Values.pin.token | int }}",
        "admin": "{{ .Values.passwords.admin }}",
    }

    def write(n):
        values = {"password": f"p@ss/word{n}", "pin": {"token": 7654320 + n}}
        values["passwords"] = {"admin": f"my-word{n}"}
        return write_chart(minion, fresh, values=values, settings=configmap(**uses))

    minion.present(source=write(1), namespace=ns)

    (change,) = minion.present(source=write(2), namespace=ns, test=True).changes.values()
    assert change["diff"].count("changed (value hidden)") == 3
    unified = minion.call("kubernetes.diff", write(2), namespace=ns)
    assert ("word" in unified, "765432" in unified) == (False, False)


def test_one_dependency_may_come_in_two_versions(minion, shelf, published, fresh):
    dependencies = [
        {"name": "shelved", "version": version, "repository": shelf.open_repo, "alias": alias}
        for alias, version in (("one", "1.0.0"), ("two", "1.1.0"))
    ]

    objects = rendered(minion, write_chart(minion, fresh, about={"dependencies": dependencies}))

    versions = [objects[f"ConfigMap/web-{alias}"]["data"]["version"] for alias in ("one", "two")]
    assert versions == ["1.0.0", "1.1.0"]


def test_chart_arguments_without_a_chart_are_pointed_out(minion, ns):
    result = minion.present(configmap(), namespace=ns, values={"a": 1})

    assert result.warnings == ["the source is not a chart, so 'values' is ignored"]


def test_a_chart_below_plain_manifests_is_not_applied_raw(minion, ns, fresh):
    write_chart(minion, f"{fresh}/web")

    result = minion.present(source=f"salt://{fresh}", namespace=ns)

    assert "list that directory as a source of its own" in result.comment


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


def test_a_group_takes_charts_as_its_apps(minion, app, fresh):
    write_chart(minion, f"{fresh}/front")
    minion.write(f"{fresh}/plain/one.json", configmap())

    result = minion.state(
        "app_group_present", name="all", source=f"salt://{fresh}", namespace=app.ns
    )

    assert set(result.changes) == {"all-front", "all-plain"}
    assert app.names() == {"all-front-web", "one"}


def test_values_as_people_save_them(minion):
    chart, text = write_chart(minion, "saved"), "Grüß \U0001f469"
    escaped = json.dumps({"greeting": text})
    for content in (escaped.encode("utf-16"), escaped.encode("utf-8-sig")):
        objects = rendered(minion, chart, values_files=[minion.write("v.json", content)])
        (settings,) = objects.values()
        assert json.loads(settings["data"]["values"]) == {"greeting": text}
    for content, cause in (("```\na: 1", "Markdown fence"), ("a:\n\tb: 1", "not tabs")):
        with pytest.raises(CommandExecutionError, match=cause):
            rendered(minion, chart, values_files=[minion.write("v.yaml", content)])


def test_output_of_helm_template_and_of_kubectl_applies_as_it_is(minion, cluster, ns, tmp_path):
    chart = write_chart(minion, "printed", empty="# nothing\n", login=secret(key="value"))
    printed = helm(tmp_path, "template", "shop", path_of(minion, chart))
    assert len(minion.present(printed, namespace=ns).changes["applied"]) == 2
    assert minion.present(printed, namespace=ns).is_unchanged
    assert minion.present(source=chart, release_name="shop", namespace=ns).is_unchanged
    flags = ("--show-managed-fields", "-oyaml", "-n", ns)
    listed = cluster.kubectl("get", "configmap/shop-web", "secret/one", *flags)
    assert minion.present(listed).is_unchanged
