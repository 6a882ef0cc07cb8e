"""kubernetes.render, and what holds for every template: settings, errors, effects, limits."""

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge import values
from tests.harness.minion import Minion
from tests.jinja.conftest import PILLAR
from tests.jinja.oracle import compare


def render(minion, template, /, **arguments):
    (file,) = minion.call("kubernetes.render", minion.write("shop/t.yaml", template), **arguments)
    return file


def error_of(minion, template, function="kubernetes.render", **arguments):
    source = minion.write("shop/t.yaml", template)
    with pytest.raises(CommandExecutionError) as raised:
        minion.call(function, source=source, template="jinja", **arguments)
    return str(raised.value)


def test_directory_gives_an_entry_for_each_file(minion):
    minion.write("set/a.yaml", "{{ tpldir }} {{ saltenv }}\n", "dev")
    minion.write("set/deep/b.yaml.j2", "{% do [] %}{{ tplfile }} {{ tpldot }}", "dev")
    assert minion.call("kubernetes.render", "salt://set", "jinja", None, "dev") == [
        {"source": "salt://set/a.yaml", "engine": "pongo2", "reason": "", "text": "set dev\n"},
        {
            "source": "salt://set/deep/b.yaml.j2",
            "engine": "salt",
            "reason": "line 1: the tag 'do'",
            "text": "set/deep/b.yaml.j2 set.deep",
        },
    ]


def test_import_comes_from_the_environment_of_its_file(minion):
    minion.write("only.jinja", "{% set where = 'in dev' %}", "dev")
    minion.write("t.yaml", "{% from tpldir ~ '/only.jinja' import where %}{{ where }}", "dev")
    (file,) = minion.call("kubernetes.render", "salt://t.yaml?saltenv=dev")
    assert (file["text"], file["engine"]) == ("in dev", "salt")


def test_other_engines_go_to_salt(minion):
    file = render(minion, "def run():\n    return context['a']", template="py", defaults={"a": "A"})
    assert (file["text"], file["engine"]) == ("A", "salt")
    assert file["reason"] == "the template engine is py"


def test_text_is_not_taken_for_a_file(minion):
    with pytest.raises(CommandExecutionError, match="only files are rendered"):
        minion.call("kubernetes.render", "a: {{ 1 }}")


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("kubernetes.jinja_engine", "salt", "\n a"),
        ("jinja_env", {"trim_blocks": True}, " a"),
        ("jinja_trim_blocks", True, " a"),
        ("jinja_lstrip_blocks", True, "\na"),
        ("allow_undefined", True, "\n a"),
    ],
)
def test_setting_turns_pongo2_off(tmp_path, name, value, text):
    file = render(Minion(tmp_path, **{name: value}), b"{% if 1 %}\n {% endif %}a")
    assert (file["text"], file["engine"]) == (text, "salt")
    assert name in file["reason"]


def test_misspelt_engine_in_pillar_is_an_error(tmp_path):
    minion = Minion(tmp_path, pillar={"kubernetes.jinja_engine": "slat"})
    assert "kubernetes.jinja_engine must be one of pongo2, salt" in error_of(minion, "a")


def test_variables_come_from_defaults_then_context_then_template_context(minion):
    layers = {"defaults": dict.fromkeys("abc", 1), "context": dict.fromkeys("bc", 2)}
    file = render(minion, "{{ a }}{{ b }}{{ c }}", template_context={"c": 3}, **layers)
    assert file["text"] == "123"
    with pytest.raises(SaltInvocationError, match="'defaults' must be a map"):
        render(minion, "", defaults="a")
    assert "'context' has a key that is a number" in error_of(minion, "", context={1: 2})


def test_no_file_sees_what_another_did_to_the_context(minion):
    for name in "ab":
        minion.write(f"changing/{name}.yaml", "{% do seen.append(1) %}{{ seen }}")
    context = {"seen": []}
    files = minion.call("kubernetes.render", "salt://changing", template_context=context)
    assert ([file["text"] for file in files], context) == (["[1]", "[1]"], {"seen": []})


@pytest.mark.parametrize("value", ["abc\"def'ghi", 'abc"d\\ef', 'abc"\t\xa0\a\u200bé'])
def test_value_is_hidden_however_python_quotes_it(minion, value):
    assert error_of(minion, "{{ pillar[v] }}", defaults={"v": value}).endswith("'<hidden>'")


def test_key_and_path_are_shown_though_a_variable_holds_the_same_word(minion):
    minion.write("frontend/map.jinja", "{{ nowhere }}")
    words = {"defaults": {"a": "frontend"}}
    assert error_of(minion, "{{ pillar.frontend }}", **words).endswith("attribute 'frontend'")
    assert "salt://frontend/map" in error_of(minion, "{% import a ~ '/map.jinja' as m %}", **words)


def test_driver_of_an_sdb_value_runs_once(tmp_path):
    log = tmp_path / "log"
    driver = f"def get(key, profile):\n    with open({str(log)!r}, 'a') as f:\n        f.write(key)"
    minion = Minion(tmp_path, {"ref": "sdb://mine/k"}, mine={"driver": "counting"})
    minion.write("_sdb/counting.py", driver)
    minion.call("saltutil.sync_sdb")
    assert "nowhere" in error_of(minion, "{{ salt['config.get']('ref') }}{{ nowhere }}")
    assert log.read_text() == "k"


@pytest.mark.parametrize("before", ["", "{% import 'shop/map.jinja' as m %}", "{% do 1 %}"])
def test_error_has_file_and_line_but_no_value(minion, caplog, before):
    caplog.set_level("DEBUG")
    error = error_of(minion, before + "a: literal-1234\nb: {{ pillar[pillar.db.password] }}")
    assert error.startswith("salt://shop/t.yaml: line 2: Jinja variable ")
    assert error.endswith("has no attribute '<hidden>'")
    assert "literal-1234" not in error + caplog.text
    assert PILLAR["db"]["password"] not in error + caplog.text


@pytest.mark.parametrize("before", ["", "{% do 1 %}"])
@pytest.mark.parametrize("fault", ["{{ nowhere }}", "{% nonsense %}"])
def test_error_in_an_import_names_that_file(minion, before, fault):
    minion.write("shop/bad.jinja", "{% set password = 'literal-1234' %}\n" + fault)
    error = error_of(minion, before + "{% import 'shop/bad.jinja' as bad %}")
    assert "in salt://shop/bad.jinja, line 2: Jinja " in error
    assert "literal-1234" not in error


def test_yaml_error_says_which_text_its_line_is_of(minion):
    template = "{% for i in range(5) %}\n{% endfor %}a: b: c\n{{ '{%' }}"
    assert error_of(minion, template, "kubernetes.normalise_manifest_input") == (
        "salt://shop/t.yaml (rendered), line 6: mapping values are not allowed in this context;"
        " the line number is of the rendered text, which kubernetes.render shows"
    )


@pytest.mark.parametrize("after", ["", "{{ nowhere }}", "{% do 1 %}", "{{ 1 / 0 }}{% bad %}"])
@pytest.mark.parametrize("caller", ["{% import 'effect.jinja' as e %}", "EFFECT"])
@pytest.mark.parametrize("inside", ["", "{{ nowhere }}"])
def test_function_with_an_effect_never_runs_twice(minion, tmp_path, caller, inside, after):
    log = tmp_path / "log"
    log.touch()
    effect = "{% set _ = salt['file.append'](log, 'ran') %}" + inside
    minion.write("effect.jinja", effect)
    template = caller.replace("EFFECT", effect) + after
    arguments = {"template_context": {"log": str(log)}}
    if inside or "{{" in after:
        error_of(minion, template, **arguments)
    else:
        render(minion, template, **arguments)
    assert log.read_text() == ("" if "bad" in after else "ran\n")


def test_large_value_crosses_only_when_read_and_is_never_stale(tmp_path, monkeypatch):
    large = {"text": "TEXT-" * 10000, "items": [f"ITEM-{i}" for i in range(1000)]}
    minion = Minion(tmp_path, pillar={"large": large, "small": 1})
    sent = []
    encode = values.encode
    monkeypatch.setattr(values, "encode", lambda value: sent.append(encode(value)) or sent[-1])

    def crossings():
        return [sum(marker in data for data in sent) for marker in (b"TEXT-", b"ITEM-999")]

    reader = "{{ pillar.large.text }}{% for i in pillar.large['items'] %}{{ i }}{% endfor %}"
    with minion.job() as functions:
        compare(minion, functions, "{{ pillar.small }} {{ pillar.large['items'][5] }}", {})
        assert crossings() == [0, 0]
        assert compare(minion, functions, reader, {}).engine == "pongo2"
        assert crossings() == [1, 1]
        changer = minion.write("changer.yaml", "{% do pillar.large['items'].append('changed') %}")
        functions["kubernetes.render"](changer)
        assert "changed" in compare(minion, functions, reader, {}).text


@pytest.mark.parametrize(
    ("template", "limit"),
    [
        ("{% for a in range(99999) %}" * 11 + "{% endfor %}" * 11, "1000000 passes"),
        ("{{ 'x'|center(300000000) }}", "256 MiB"),
        ("{% do 1 %}{{ 'x' * 68000000 }}", "64 MiB"),
    ],
    ids=["passes", "held", "output of Salt"],
)
def test_runaway_template_is_refused(minion, template, limit):
    assert limit in error_of(minion, template)
