"""Templates on their way to a cluster. What they render to is tested in tests/jinja."""

import base64
import json

import pytest

from tests.objects import configmap

SECRET = """\
    apiVersion: v1
    kind: Secret
    metadata: {name: it}
    data:
      direct: {{ salt['pillar.get']('db:password') | base64_encode }}
      imported: {{ password | base64_encode }}
      printed: {{ pillar.db | json | base64_encode }}
"""
CONFIGMAP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: it}
data: {seen: "{{ a }}{{ b }}"}
"""
FIRST_LINES = {
    "pongo2": "    {%- set password = pillar.db.password %}\n",
    "salt": "    {%- from tpldir ~ '/map.jinja' import password with context %}\n",
}


@pytest.mark.parametrize("engine", FIRST_LINES)
def test_secret_from_a_template_holds_the_real_pillar(minion, cluster, ns, engine):
    minion.write("masked/map.jinja", "{% set password = salt['pillar.get']('db:password') %}")
    source = minion.write("masked/secret.yaml", FIRST_LINES[engine] + SECRET)
    assert minion.call("kubernetes.render", source)[0]["engine"] == engine
    result = minion.present(source=source, namespace=ns, template="jinja")
    assert "from-pillar-4711" not in str(result)
    data = cluster.get("secret", "it", ns)["data"]
    assert {key: base64.b64decode(value).decode() for key, value in data.items()} == {
        "direct": "from-pillar-4711",
        "imported": "from-pillar-4711",
        "printed": '{"password": "from-pillar-4711", "ports": [5432]}',
    }


def test_map_as_context_is_for_the_template_and_text_for_the_kubeconfig(minion, cluster, ns):
    common = {"source": minion.write("cm.yaml", CONFIGMAP), "namespace": ns, "template": "jinja"}
    common["defaults"] = {"a": "A", "b": "B"}

    def seen():
        return cluster.get("configmap", "it", ns)["data"]["seen"]

    assert minion.present(**common, context={"b": 1}).result
    assert seen() == "A1"
    assert minion.state("configmap_present", name="it", **common, context={"b": 2}).result
    assert seen() == "A2"
    minion.call("kubernetes.patch_configmap", "it", patch=None, **common, context={"b": 3})
    assert seen() == "A3"
    assert "nowhere" in minion.absent(**common, context="nowhere").comment
    assert minion.absent(**common, context="test").changes


def test_sls_that_is_a_manifest_is_one_state_that_others_can_require(minion, cluster, ns):
    head = f"#!jinja|kubernetes namespace={ns} ignore_labels=x ignore_labels='y z'\n"
    minion.write("shop/app.sls", head + "{%- set a, b = (sls, tpldir) -%}\n" + CONFIGMAP)
    sls = """\
        include: [shop.app]
        after:
          test.succeed_with_changes:
            - require: [{kubernetes: shop.app}, {sls: shop.app}]
            - onchanges: [{kubernetes: shop.app}]
    """
    assert minion.sls(sls, test=True)["shop.app"].result is None
    results = minion.sls(sls)
    assert results["shop.app"].changes == {"applied": {f"v1/ConfigMap/{ns}/it": "created"}}
    assert results["after"].changes
    assert cluster.get("configmap", "it", ns)["data"] == {"seen": "shop.appshop"}
    assert all(result.is_unchanged for result in minion.sls(sls).values())
    assert {"ignore_labels": ["x", "y z"]} in (
        minion.call("state.show_sls", "shop.app")["shop.app"]["kubernetes"]
    )


def test_sls_manifest_keeps_the_types_of_kubernetes(minion, cluster, ns):
    text = f"#!kubernetes namespace={ns}\n" + CONFIGMAP.replace('"{{ a }}{{ b }}"', "1.10")
    assert minion.sls(text.replace("\n", "\r\n").encode())["under_test"].result
    assert cluster.get("configmap", "it", ns)["data"] == {"seen": "1.10"}


def test_sls_manifest_may_be_json(minion, cluster, ns):
    text = f"#!jinja|kubernetes namespace={ns}\n{json.dumps(configmap('it', key='😀'))}"
    assert minion.sls(text)["under_test"].result
    assert cluster.get("configmap", "it", ns)["data"] == {"key": "😀"}


def test_map_from_an_sls_file_renders_as_in_file_managed(minion, cluster, ns, tmp_path):
    minion.write("dump.yaml", CONFIGMAP.replace("{{ a }}{{ b }}", "{{ a|yaml }}"))
    arguments = "{source: 'salt://dump.yaml'}, {template: jinja}, {context: {a: {z: 1, b: 2}}}"
    minion.sls(f"""\
        it:
          kubernetes.manifest_present: [{{namespace: {ns}}}, {arguments}]
          file.managed: [{{name: {tmp_path}/out}}, {arguments}]
    """)
    seen = cluster.get("configmap", "it", ns)["data"]["seen"]
    assert seen.startswith("{z: ")
    assert f'"{seen}"' in (tmp_path / "out").read_text()


def test_yaml_error_in_an_sls_manifest_says_how_to_see_its_line(minion):
    comment = minion.sls("#!jinja|kubernetes\n{{ '\\n' }}\na: b: c")["under_test"].comment
    assert comment.startswith("the SLS file (rendered), line 4: ")
    assert comment.endswith("which state.show_sls shows")


@pytest.mark.parametrize(
    ("first_line", "message"),
    [
        ("kubernetes namespce=a", "did you mean 'namespace'?"),
        ("kubernetes shop", "name=value, not 'shop'"),
        ("kubernetes source=salt://other.yaml", "'source' is not an argument"),
        ("kubernetes namespace=a namespace=b", "'namespace' must be text"),
        ("kubernetes force_conflicts=perhaps", "must be true or false"),
        ("kubernetes namespace='a", "No closing quotation"),
        ("jinja|kubernetes namespace={{ 1 }}", "not rendered"),
        ("yaml|kubernetes", "takes text"),
    ],
)
def test_faulty_first_line_is_explained(minion, first_line, message):
    minion.write("faulty.sls", f"#!{first_line}\nkind: ConfigMap\n")
    (error,) = minion.call("state.apply", "faulty")
    assert message in error
    assert "Traceback" not in error
