import base64
import json

import pytest

from tests.harness import webhook
from tests.objects import configmap, make, secret

OLD, NEW = "old-marker-3141", "new-marker-2718"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def assert_hidden(shown, *values):
    for value in values or (OLD, NEW):
        assert value not in str(shown)
        assert encoded(value) not in str(shown)


def test_key_dropped_from_string_data_is_removed(minion, cluster, ns):
    minion.present(secret(kept="1", dropped="2"), namespace=ns)
    assert minion.present(secret(kept="1"), namespace=ns).changes
    assert cluster.get("secret", "one", ns)["data"] == {"kept": encoded("1")}
    assert minion.present(secret(kept="1"), namespace=ns).is_unchanged


def test_changes_name_keys_but_no_values(minion, ns):
    created = minion.present(secret(same=OLD, changed="123", dropped=OLD), namespace=ns)
    newer = secret(same=OLD, changed="456", added=NEW)
    preview = minion.present(newer, namespace=ns, test=True)
    updated = minion.present(newer, namespace=ns)
    assert updated.changes["applied"][f"v1/Secret/{ns}/one"].splitlines() == [
        "updated",
        "+ data.added: <hidden>",
        "~ data.changed: changed (value hidden)",
        "- data.dropped: <hidden>",
    ]
    applied = minion.call("kubernetes.apply", newer, namespace=ns)
    assert applied["data"] == dict.fromkeys(["same", "changed", "added"], "<hidden>")
    assert_hidden([created, preview, applied, minion.absent(newer, namespace=ns)])


def test_last_applied_annotation_is_never_written_or_shown(minion, cluster, ns):
    annotation = "kubectl.kubernetes.io/last-applied-configuration"
    cluster.kubectl("apply", "-n", ns, "-f-", stdin=secret(key=OLD))
    exported = cluster.get("secret", "one", ns)
    assert OLD in exported["metadata"]["annotations"][annotation]
    assert_hidden(minion.present(secret(key=NEW), namespace=ns))
    assert_hidden(minion.call("kubernetes.apply", secret(key=NEW), namespace=ns))
    exported["metadata"]["name"] = "copy"
    assert minion.present(exported).result is True
    assert "annotations" not in cluster.get("secret", "copy", ns)["metadata"]


def test_value_is_hidden_where_it_lands_in_another_object(minion, ns):
    def manifests(value):
        return [secret(key=value), configmap(url=f"postgres://app:{value}@db")]

    minion.present(manifests(OLD), namespace=ns)
    result = minion.present(manifests(NEW), namespace=ns)
    assert "data.url" in result.changes["applied"][f"v1/ConfigMap/{ns}/one"]
    assert_hidden(result)


@pytest.mark.parametrize("value", [NEW, "pin7", 'two\n"lines"'])
def test_denial_that_quotes_a_value_is_masked(minion, cluster, ns, value):
    def judge(request):
        stored = request["object"]["data"]["key"]
        plain = base64.b64decode(stored).decode()
        return f"too weak: {plain} or {json.dumps(plain)} or {stored}"

    with webhook.installed(cluster, ns, judge):
        result = minion.present(secret(key=value), namespace=ns)
    assert 'too weak: <hidden> or "<hidden>" or <hidden>\n' in result.comment


@pytest.mark.parametrize(
    "body",
    [
        f"stringData: {{key: *{NEW}}}",
        f"stringData:\n  key: !{NEW}",
        f"stringData:\n  key: &{NEW}",
        f"stringData: {{key: [{NEW}]}}",
        f"stringData: {NEW}",
        f"stringData:\n  key: {NEW}: x",
        f"data: {{key: {NEW}}}",
        f"stringData: {{bad key: {NEW}}}",
        f"stringData:\n  key: {NEW}\n  other: {{{{ undefined }}}}",
        f"stringData:\n  key: {NEW}\n  other: {{{{ 1 | nope }}}}",
        f"stringData:\n  key: {NEW}\n  other: {{{{ 1 / 0 }}}}",
    ],
)
def test_faulty_secret_is_quoted_in_neither_result_nor_log(minion, ns, caplog, body):
    caplog.set_level("DEBUG")
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: one}}\n{body}\n"
    result = minion.present(source=minion.write("s.yaml", text), namespace=ns, template="jinja")
    assert result.result is False
    assert "salt://s.yaml" in result.comment
    assert "Traceback" not in result.comment
    assert_hidden([result, caplog.text])


def test_secret_built_from_masked_pillar_holds_the_real_value(minion, ns):
    template = make(
        "v1", "Secret", "one", stringData={"key": "{{ salt['pillar.get']('db:password') }}"}
    )
    minion.present(source=minion.write("p.json", template), namespace=ns, template="jinja")
    live = minion.call("kubernetes.get_object", "v1", "Secret", "one", ns)
    assert live["data"] == {"key": encoded("from-pillar-4711")}


@pytest.mark.parametrize("value", ["pillar.db.password", "password"])
@pytest.mark.parametrize("fault", ["{} | load_json", "salt['file.read']({})", "pillar[{}]"])
def test_template_error_does_not_quote_a_variable(minion, ns, caplog, value, fault):
    caplog.set_level("INFO")
    source = minion.write("s.yaml", "key: {{ " + fault.format(value) + " }}")
    context = {"password": NEW}
    result = minion.present(source=source, template="jinja", template_context=context)
    assert "<hidden>" in result.comment
    assert_hidden([result, caplog.text], NEW, "from-pillar-4711")


def test_lines_of_a_value_are_hidden_where_another_object_indents_them(minion, ns):
    minion.present(configmap(conf="none"), namespace=ns)
    manifests = [secret(key=f"{OLD}\n{NEW}\n"), configmap(conf=f"key: |\n  {OLD}\n  {NEW}\n")]
    result = minion.present(manifests, namespace=ns)
    assert "data.conf" in str(result.changes)
    assert_hidden(result)
