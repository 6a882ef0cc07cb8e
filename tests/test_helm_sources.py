"""Charts as the source of manifests and apps, held against the real helm."""

import json
import shutil

import pytest
from salt.exceptions import CommandExecutionError

from tests.charts import PASSWORD, objects_in, path_of, refusal, rendered, write_chart
from tests.harness.programs import helm
from tests.objects import configmap, crd, secret, widget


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


def test_helmignore_and_the_saltenv_are_followed(minion, fresh):
    files = {".helmignore": "\ufeff*.bak\r\n", "templates/old.bak": "{{ broken", "a/b.txt": "text"}
    chart = write_chart(
        minion, fresh, files=files, b=configmap("b", b='{{ .Files.Get "a/b.txt" }}')
    )
    shutil.move(path_of(minion, chart), minion.home / "dev" / fresh)

    assert rendered(minion, chart, saltenv="dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert rendered(minion, f"{chart}?saltenv=dev")["ConfigMap/b"]["data"] == {"b": "text"}
    assert "not found" in refusal(minion, chart)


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


def test_chart_arguments_without_a_chart_are_pointed_out(minion, ns):
    result = minion.present(configmap(), namespace=ns, values={"a": 1})

    assert result.warnings == ["the source is not a chart, so 'values' is ignored"]


def test_a_chart_below_plain_manifests_is_not_applied_raw(minion, ns, fresh):
    write_chart(minion, f"{fresh}/web")

    result = minion.present(source=f"salt://{fresh}", namespace=ns)

    assert "list that directory as a source of its own" in result.comment


def test_a_group_takes_charts_as_its_apps(minion, app, fresh):
    write_chart(minion, f"{fresh}/front")
    minion.write(f"{fresh}/plain/one.json", configmap())

    result = minion.state(
        "app_group_present", name="all", source=f"salt://{fresh}", namespace=app.ns
    )

    assert set(result.changes) == {"all-front", "all-plain"}
    assert app.names() == {"all-front-web", "one"}


def test_values_as_people_save_them(minion):
    chart, text = write_chart(minion, "saved"), "Grüß \U0001f469 a\x85b\x7f"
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
