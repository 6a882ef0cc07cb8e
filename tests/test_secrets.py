import base64

import pytest

from tests.objects import make

OLD, NEW = "old-marker-3141", "new-marker-2718"


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def assert_hidden(shown, *values):
    for value in values or (OLD, NEW):
        assert value not in str(shown)
        assert encoded(value) not in str(shown)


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
