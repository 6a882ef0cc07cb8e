"""Kustomizations as a source, held against `kubectl kustomize`."""

import json
import shutil

import pytest

from tests.charts import PASSWORD, marker, objects_in, path_of, rendered, write_chart
from tests.harness.processes import run
from tests.harness.programs import kustomize
from tests.objects import configmap, crd, deployment, make, secret


def write_tree(minion, top, files):
    for name, content in files.items():
        minion.write(f"{top}/{name}", content)
    return f"salt://{top}"


SITE = {
    "base/kustomization.yaml": {
        "resources": ["web.yaml"],
        "configMapGenerator": [
            {"name": "settings", "files": ["conf/app.ini"], "literals": ["a=1"]}
        ],
    },
    "base/web.yaml": deployment(envFrom=[{"configMapRef": {"name": "settings"}}]),
    "base/conf/app.ini": "[main]\nname = é\n",
    "parts/debug/kustomization.yml": {
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": [{"target": {"kind": "Deployment"}, "path": "debug.json"}],
    },
    "parts/debug/debug.json": [{"op": "add", "path": "/spec/minReadySeconds", "value": 2}],
    "live/prod/kustomization.yaml": """\
        \ufeffresources: [../../base]\r
        components: [../../parts/debug]\r
        namePrefix: prod-\r
        labels: [{pairs: {tier: "010"}}]\r
        secretGenerator: [{name: login, envs: [.env]}]\r
        configMapGenerator: [{name: settings, behavior: merge, literals: [b=2]}]\r
        patches: [{path: paused.yaml}]\r
    """,
    "live/prod/.env": "PIN=very-secret\n",
    "live/prod/paused.yaml": make("apps/v1", "Deployment", "web", spec={"revisionHistoryLimit": 1}),
}


def test_an_overlay_gives_the_very_text_of_kubectl(minion, fresh, tmp_path):
    source = write_tree(minion, fresh, SITE) + "/live/prod"
    expected = kustomize(tmp_path, path_of(minion, source))

    for each in (source, f"{source}/kustomization.yaml", str(path_of(minion, source))):
        (result,) = minion.call("kubernetes.render", each)
        assert (result["engine"], result["text"]) == ("kustomize", expected)
    assert len(objects_in(expected)) == 3


def test_an_app_prunes_what_a_generator_has_renamed(minion, app, fresh):
    source = write_tree(minion, fresh, SITE) + "/live/prod"
    app.deploy(source=source)
    assert app.deploy(source=source).is_unchanged
    (old,) = app.names()

    minion.write(f"{fresh}/base/conf/app.ini", "changed")
    assert old in minion.call("kubernetes.diff", source, namespace=app.ns, app=app.name)
    result = app.deploy(source=source)

    assert list(result.changes["deleted"]) == [app.key(old)]
    assert len(app.names()) == 1


def test_a_base_may_be_in_git_and_a_resource_at_a_url(minion, chart_repository, fresh, tmp_path):
    repository = path_of(minion, write_tree(minion, f"{fresh}-git", SITE))
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in ("init --initial-branch=main", "add .", "commit --message=all"):
        run(*git, *command.split())
    (chart_repository.folder / f"{fresh}.yaml").write_text(json.dumps(configmap("far")))
    resources = [
        f"file://{repository}//live/prod?ref=main",
        f"{chart_repository.open_repo}/{fresh}.yaml",
    ]
    source = write_tree(minion, fresh, {"kustomization.yaml": {"resources": resources}})

    (ours,) = minion.call("kubernetes.render", source)

    assert ours["text"] == kustomize(tmp_path, path_of(minion, source))
    assert len(objects_in(ours["text"])) == 4


@pytest.mark.parametrize("merge", ["override", "merge", "replace"])
def test_helm_charts_equal_kubectl(minion, chart_repository, fresh, tmp_path, merge):
    defaults = {"list": [1], "deep": {"a": 1, "b": 1}}
    templates = {"check": marker("check", "test"), "first": marker("first", "pre-install")}
    files = {"crds/it.yaml": crd(fresh)}
    write_chart(minion, f"{fresh}/charts/web", values=defaults, files=files, **templates)
    chart_repository.publish(path_of(minion, write_chart(minion, f"{fresh}-far", fresh)), "1.2.0")
    local = {
        "name": "web",
        "releaseName": "shop",
        "includeCRDs": True,
        "skipTests": True,
        "valuesFile": "values.yaml",
        "valuesInline": {"greeting": "inline", "deep": {"a": 2}, "list": []},
        "valuesMerge": merge,
        "additionalValuesFiles": ["more.yaml"],
    }
    remote = {
        "name": fresh,
        "repo": chart_repository.open_repo,
        "version": "1.2.0",
        "releaseName": "far",
    }
    tree = {
        "kustomization.yaml": {
            "helmCharts": [local, remote],
            "namespace": "shop",
            "nameSuffix": "-x",
        },
        "values.yaml": {"greeting": "file", "deep": {"b": 3}},
        "more.yaml": {"more": True},
    }
    source = write_tree(minion, fresh, tree)

    (ours,) = minion.call("kubernetes.render", source)

    copy = shutil.copytree(path_of(minion, source), tmp_path / "copy")
    assert ours["text"] == kustomize(tmp_path, copy)
    assert len(objects_in(ours["text"])) == 4


def test_a_control_character_comes_through_a_chart(minion, cluster, ns, fresh):
    write_chart(minion, f"{fresh}/charts/web")
    text = "a\x85b"
    charts = [{"name": "web", "releaseName": "shop", "valuesInline": {"greeting": text}}]
    source = write_tree(minion, fresh, {"kustomization.yaml": {"helmCharts": charts}})

    assert minion.present(source=source, namespace=ns).result

    assert text in cluster.get("configmap", "shop-web", ns)["data"]["values"]


def test_a_patch_can_fix_what_a_chart_makes_at_random(minion, ns, fresh):
    write_chart(minion, f"{fresh}/charts/web", login=PASSWORD)
    plain = {"helmCharts": [{"name": "web", "releaseName": "shop"}]}
    source = write_tree(minion, fresh, {"kustomization.yaml": plain})
    assert "Secret shop-login" in minion.present(source=source, namespace=ns).comment

    patch = make("v1", "Secret", "shop-login", data={"password": "Zml4ZWQ="})
    tree = {"kustomization.yaml": plain | {"patches": [{"path": "fix.yaml"}]}, "fix.yaml": patch}
    write_tree(minion, fresh, tree)

    assert minion.present(source=source, namespace=ns).changes
    assert minion.present(source=source, namespace=ns).is_unchanged


def test_a_charts_inline_password_is_hidden_and_the_label_is_valid(minion, ns, fresh):
    write_chart(minion, f"{fresh}/charts/web")

    def apply(word):
        charts = [{"name": "web", "valuesInline": {"dbPassword": word}}]
        tree = {"kustomization.yaml": {"helmCharts": charts, "buildMetadata": ["managedByLabel"]}}
        return minion.present(source=write_tree(minion, fresh, tree), namespace=ns).changes

    assert apply("inline-one")
    assert "changed (value hidden)" in str(apply("inline-two"))


NAMELESS = {"apiVersion": "v1", "kind": "Secret", "stringData": {"pin": "very-secret"}}


@pytest.mark.parametrize(
    ("kustomization", "files", "message"),
    [
        ({"resources": ["absent.yaml"]}, {}, "TOP/absent.yaml"),
        ({"resources": ["../../../../etc"]}, {}, "outside the file tree"),
        ({"resources": ["../other.yaml"]}, {"../other.yaml": configmap()}, "is not in or below"),
        (
            {"resources": ["base"]},
            {"base/kustomization.yaml": {"resources": ["a.yaml"]}},
            "TOP: accumulating resources from 'a.yaml': find TOP/base/a.yaml: file does not exist",
        ),
        ({"resourcez": []}, {}, 'unknown field "resourcez"'),
        ({"resources": ["a.yaml"]}, {"a.yaml": "a: 1\nb: very-secret: 2"}, "line 2"),
        ({"resources": ["a.yaml"]}, {"a.yaml": NAMELESS}, "missing metadata.name"),
        ({"secretGenerator": [{"name": "a", "literals": ["very-secret"]}]}, {}, "literal"),
        (
            {"secretGenerator": [{"name": "a", "envs": ["e"]}]},
            {"e": b"A=very-secret\xff"},
            "not UTF-8",
        ),
        ({"patches": [{"path": "a.yaml"}]}, {"a.yaml": secret(pin="very-secret")}, "no matches"),
        ({"patches": [{"patch": "pin: very-secret"}]}, {}, "unable to parse SM or JSON patch"),
        ({"helmCharts": [{"name": "absent"}]}, {}, "TOP/charts/absent: not found"),
    ],
)
def test_a_fault_is_named_and_shows_no_secret(minion, ns, fresh, kustomization, files, message):
    source = write_tree(minion, fresh, {"kustomization.yaml": kustomization} | files)

    result = minion.present(source=source, namespace=ns)

    assert result.result is False
    assert message.replace("TOP", source) in result.comment
    assert "very-secret" not in result.comment
    assert " ".join(map(str, b"secret")) not in result.comment
    assert "/_/" not in result.comment


def test_a_manifest_that_is_only_named_kustomization_stays_one(minion, ns, fresh):
    text = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
    source = write_tree(minion, fresh, {"kustomization.yaml": text, "b.yaml": configmap()})

    objects = minion.call("kubernetes.normalise_manifest_input", source=source)

    assert [each["kind"] for each in objects] == ["ConfigMap", "Kustomization"]


def test_template_is_said_not_to_apply(minion, ns, fresh):
    tree = {"kustomization.yaml": {"resources": ["a.yaml"]}, "a.yaml": configmap(a="{{ 1 }}")}
    source = write_tree(minion, fresh, tree)

    result = minion.present(source=source, namespace=ns, template="jinja")

    assert result.warnings == ["'template' does not render the files of a kustomization"]
    assert rendered(minion, source)["ConfigMap/one"]["data"] == {"a": "{{ 1 }}"}
