"""Every way to give a manifest."""

import codecs
import functools
import hashlib
import http.server
import json

import pytest
import salt.fileclient
from salt.exceptions import CommandExecutionError

from tests.harness.servers import serving
from tests.objects import configmap


@pytest.fixture
def load(minion):
    return functools.partial(minion.call, "kubernetes.normalise_manifest_input")


def names(objects):
    return [each["metadata"]["name"] for each in objects]


def test_inline_forms_agree(load):
    one, two = configmap("one"), configmap("two")
    as_yaml = "\n---\n".join(map(json.dumps, (one, two)))
    as_list = {"apiVersion": "v1", "kind": "List", "items": [one, two]}
    for form in ([one, two], as_yaml, as_yaml.encode(), json.dumps([one, two]), as_list):
        assert load(form) == [one, two]


def test_a_function_opens_no_file_client_for_each_file(minion, load, monkeypatch):
    for name in "abcde":
        minion.write(f"five/{name}.json", configmap(name), "dev")
    opened, open_client = [], salt.fileclient.get_file_client

    def counted(*args, **kwargs):
        opened.append(open_client(*args, **kwargs))
        return opened[-1]

    monkeypatch.setattr(salt.fileclient, "get_file_client", counted)
    assert names(load(source="salt://five?saltenv=dev")) == list("abcde")
    assert 0 < len(opened) < 5


def test_list_may_mix_all_forms(minion, load):
    minion.write("mixed/local.json", configmap("local"))
    forms = [
        minion.write("mixed/a.json", configmap("a")),
        str(minion.files / "mixed/local.json"),
        configmap("b"),
    ]
    assert names(load(source=forms)) == names(load(forms)) == ["a", "local", "b"]


@pytest.mark.parametrize(
    "where", ["salt://tree", "salt://tree/", "{files}/tree", "file://{files}/tree"]
)
def test_directory_gives_its_manifests_in_order(minion, load, where):
    for path in (
        "tree/b.yml",
        "tree/a b.JSON",
        "tree/sub/c.yaml",
        "tree/.hidden/d.yaml",
        "tree2/e.yaml",
    ):
        minion.write(path, configmap(path))
    minion.write("tree/README.md", "# Not a manifest\ntext")
    assert names(load(where.format(files=minion.files))) == [
        "tree/a b.JSON",
        "tree/b.yml",
        "tree/sub/c.yaml",
    ]


def test_directory_fails_unless_every_listed_file_arrives(minion, load, monkeypatch):
    import salt.fileclient

    for name in "ab":
        minion.write(f"flaky/{name}.json", configmap(name))
    list_files = salt.fileclient.RemoteClient.file_list

    def list_then_lose_one(*arguments, **keywords):
        listed = list_files(*arguments, **keywords)
        (minion.files / "flaky/b.json").unlink()
        return listed

    monkeypatch.setattr(salt.fileclient.RemoteClient, "file_list", list_then_lose_one)
    with pytest.raises(CommandExecutionError, match=r"'salt://flaky/b\.json' not found"):
        load("salt://flaky")


@pytest.mark.parametrize(
    ("arguments", "fragment"),
    [
        ({}, "Either 'manifest' or 'source' must be provided"),
        ({"source": "salt://nope.yaml"}, "Source file 'salt://nope.yaml' not found"),
        ({"source": "salt://nope"}, "not found"),
        ({"source": "/no/such/file.yaml"}, "not found"),
        ({"source": "app.yaml"}, "absolute path"),
        ({"source": "/dev/zero"}, "not a regular file"),
        ({"source": "salt://prose"}, "has no .yaml, .yml or .json file"),
        ({"source": 5}, "not a number"),
        ({"source": "salt://prose/a.txt", "template": "ninja"}, "'ninja' is unknown"),
    ],
)
def test_bad_source_is_named(minion, load, arguments, fragment):
    minion.write("prose/a.txt", "words")
    with pytest.raises(CommandExecutionError, match=fragment):
        load(**arguments)


def test_saltenv_comes_from_the_sls_the_argument_or_the_address(minion, load, ns):
    for saltenv in ("base", "dev"):
        minion.write("env/one.json", configmap(saltenv), saltenv)
    assert names(load("salt://env")) == ["base"]
    assert (
        names(load("salt://env", saltenv="dev")) == names(load("salt://env?saltenv=dev")) == ["dev"]
    )
    sls = f"it: {{kubernetes.manifest_present: [source: 'salt://env', namespace: {ns}]}}"
    assert list(minion.sls(sls, root="dev")["it"].changes["applied"]) == [f"v1/ConfigMap/{ns}/dev"]


def test_url_is_fetched_and_held_against_its_hash(minion, ns):
    minion.write("web/one.json", configmap())
    digest = hashlib.sha256((minion.files / "web/one.json").read_bytes()).hexdigest()
    handler = functools.partial(
        http.server.SimpleHTTPRequestHandler, directory=minion.files / "web"
    )
    with serving(handler) as port:
        site = f"http://me:url-password@127.0.0.1:{port}"
        fetch = functools.partial(minion.present, namespace=ns, source=f"{site}/one.json")
        wrong, missing = fetch(source_hash="sha256=" + "0" * 64), fetch(source=f"{site}/no.json")
        assert fetch(source_hash=f"sha256={digest}").changes
        assert fetch(source_hash=digest).is_unchanged
    assert (wrong.result, missing.result) == (False, False)
    assert digest in wrong.comment
    assert "404" in missing.comment
    assert "url-password" not in wrong.comment + missing.comment


def test_hash_that_cannot_be_checked_is_refused(minion, ns):
    result = minion.present(configmap(), namespace=ns, source_hash="0" * 64)
    assert (result.result, result.comment) == (
        False,
        "'source_hash' needs a source that is a single file",
    )


def test_template_sees_salt_and_its_context(minion, load):
    minion.write("lib.jinja", "{% set imported = 'yes' %}")
    template = """\
        {% from 'lib.jinja' import imported %}
        kind: Anything
        seen: "{{ imported }} {{ grains.id }} {{ pillar.db.password }} {{ saltenv }} {{ é }}"
    """
    source = minion.write("t.yaml", template.encode(), "base")
    expected = [{"kind": "Anything", "seen": "yes local from-pillar-4711 base ü"}]
    assert load(source, template="jinja", template_context={"é": "ü"}) == expected
    minion.write("t.yaml", codecs.BOM_UTF16_LE + template.replace("\n", "\r\n").encode("utf-16-le"))
    assert load(source, template="jinja", template_context={"é": "ü"}) == expected


def test_python_template(minion, load):
    source = minion.write("made_by.py", "def run():\n    return 'kind: ' + context['kind']")
    assert load(source, template="py", template_context={"kind": "Py"}) == [{"kind": "Py"}]


def test_template_may_call_the_bridge_that_waits_for_it(minion, ns):
    minion.present(configmap("first", key="read"), namespace=ns)
    lookup = f"{{{{ salt['kubernetes.get_object']('v1', 'ConfigMap', 'first', '{ns}').data.key }}}}"
    source = minion.write("nested.json", configmap("second", key=lookup))
    applied = minion.call("kubernetes.apply", source, namespace=ns, template="jinja")
    assert applied["data"] == {"key": "read"}


def test_manifest_without_objects_succeeds_and_says_so(minion):
    for state in (minion.present, minion.absent):
        result = state("# nothing here\n")
        assert result.is_unchanged
        assert "no objects" in result.comment


def test_error_of_a_directory_is_that_of_its_first_bad_file(minion):
    slow = "".join(f"# {n}\n" for n in range(200_000))
    minion.write("faulty/a.yaml", slow + "kind: [")
    minion.write("faulty/b.yaml", "kind: {")
    result = minion.present(source="salt://faulty")
    assert result.result is False
    assert result.comment.startswith("salt://faulty/a.yaml, line 20000")
