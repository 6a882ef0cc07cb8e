"""Written templates: what Salt gives for each, and which engine must have rendered it."""

import collections
import datetime
import re
from pathlib import Path

import pytest

from tests.jinja.oracle import by_bridge, by_salt, compare

CONTEXT = {
    "s": "a&b",
    "l": ["x", "y", "z"],
    "d": {"z": 1, "a": None, "m": {"k": [0.5, "é\n"]}, "items": "key"},
    "c": 0,
    "day": datetime.date(2026, 1, 2),
    "raw": b"\xff\x00",
    "huge": 10**30,
    "numbered": {1: "one", (1, 2): "pair"},
    # As Salt's YAML gives a map in an SLS file, and one with an anchor.
    "labels": collections.OrderedDict(z=1, a=2),
    "anchored": dict.fromkeys("ab", [1]),  # noqa: RUF024
    "pair": (1, 2),
    "endless": [float("inf")],
    "mixed": collections.OrderedDict(z=1, plain={"z": 1, "a": 2}),
}
MAP = "{% from 'shop/map.jinja' import shop, ordered with context %}"

# Where Django's dialect, or Go, would give something else.
MEANINGS = {
    "{{ s }} {{ '<' }}": "a&b <",
    "{{ 0.5 }} {{ 2.0 }} {{ None }} {{ true }} {{ 0.00001 }}": "0.5 2.0 None True 1e-05",
    "{% if True %}taken{% endif %}": "taken",
    "{{ l }} {{ {'a': (1,)} }}": "['x', 'y', 'z'] {'a': (1,)}",
    "{% for k in d %}{{ k }} {% endfor %}": "z a m items ",
    "{{ '' or 'x' }} {{ 'a' and 0 }}": "x 0",
    "{{ false and false or true }} {{ not 'c' in ['a'] }}": "True True",
    "{{ 7/2 }} {{ -7 % 3 }} {{ -7 // 2 }} {{ 7 % -3 }} {{ 4 / 2 }}": "3.5 2 -4 -2 2.0",
    "{{ 1 == 1.0 }} {{ 'b' > 'a' }} {{ true == 1 }} {{ '1' == 1 }}": "True True True False",
    "{% set my = 'my' %}{{ l[-1] }} {{ my[0] }} {{ d.get('k', 7) }} {{ l.1 }}": "z m 7 y",
    "{% for k, v in d.m.items() %}{{ k }}{% endfor %}": "k",
    "{% for i in range(3) %}{{ loop.index }}{{ ',' if not loop.last }}{% endfor %}": "1,2,3",
    "{% for i in l %}{% set c = c + 1 %}{{ c }}{% endfor %}{{ c }}": "1110",
    "{% if 1 -%}\n a {%- endif -%}\n": "a\n",
    "a\r\nb\rc\r\n": "a\nb\nc\n",
    "a\x01b": "a\x01b",
    "{{ 9223372036854775807 + 1 }} {{ huge + 1 }}": f"{2**63} {10**30 + 1}",
    "{{ 'a' ~ 2 * 3 }} {{ (1,) }} {{ () }}": "a6 (1,) ()",
    "{{ '<' + s|json }} {{ '<' ~ s|json }}": '&lt;"a&b" <"a&b"',
    "{{ d['items'] }} {{ d.items is string }} {{ d['keys'] is defined }}": "key False True",
    "{{ 'İß'|lower }} {{ 'ß'|upper }}": "i̇ß SS",
    r"""{{ 'a\d\n\'' }} {{ "}}" }} {{ {'a': {'b': 1}}}}""": "a\\d\n' }} {'a': {'b': 1}}",
    "{% raw %}{{ $labels.x }}{% if %}{% endraw %}{# gone #}": "{{ $labels.x }}{% if %}",
    "{{ salt['pillar.get']('db:password') }} {{ pillar.db }}": (
        "from-pillar-4711 {'password': 'from-pillar-4711', 'port': 5432, 'ssl': None}"
    ),
}

ON_PONGO2 = [
    *("", "\n", "\n\n", "{", "{#- a -#} b {#-#} c {#+ +#}", " {%- raw -%} a {%- endraw -%} b"),
    "{{ grains.id }} {{ grains['kernel'] }} {{ opts.id }} {{ saltenv }} {{ tplfile }} {{ tpldot }}",
    "{{ salt.pillar.get('shop:env', default={}) }} {{ salt['config.option']('id') }}",
    "{{ salt['grains.get']('no', 1) }} {{ salt['mine.get']('nobody', 'nothing') }}",
    "{{ pillar.get('shop', {}).get('no') }} {{ pillar['db'].ssl is none }} {{ 'db' in pillar }}",
    "{{ nowhere is defined }} {{ d.no is not defined }} {{ d.a|default(1) }} {{ d.a|d(1, true) }}",
    "{{ s|replace('&', 1) }} {{ d|string }} {{ s|lower }} {{ l|length }} {{ l|sort(reverse=1) }}",
    "{{ d|json }} {{ d|tojson }} {{ d|yaml }} {{ d|yaml(False)|indent(2) }} {{ s|yaml_dquote }}",
    "{{ pillar.shop.env.MOTD|indent(4) }} {{ s|base64_encode }} {{ raw|base64_encode }}",
    "{{ pillar.shop|json }} {{ pillar.shop|yaml }} {{ 'x' ~ pillar.db }} {{ pillar.db|string }}",
    "{{ [1, 1, 'A', 'a']|unique }} {{ ['b', 'A', 'a']|min }} {{ [l, l]|yaml }}",
    "{{ day }} {{ day.year }} {{ raw }} {{ numbered[1] }} {{ numbered }} {{ [day]|yaml }}",
    "{{ l[1:] }} {{ s[::-1] }} {{ l[:] }} {{ s.split('&')[0] }} {{ '%03d' % c }} {{ dict(a=1) }}",
    "{% set a, b = s.split('&') %}{% set m = {'k': a, 'k': b, 'j': 1,} %}{{ m }} {{ m|length }}",
    "{% if c %}a{% elif d.a %}b{% elif l %}c{% else %}d{% endif %}",
    "{% for i in l if i != 'y' %}{{ loop.length }}{{ loop.revindex0 }}{% endfor %}",
    "{% for i in l %}{% for j in [] %}{% else %}{{ loop.index }}{% endfor %}{% endfor %}",
    "{% for i in s %}{% for j in l[:loop.index] %}{{ i }}{{ j }}{% endfor %}{% endfor %}",
    "{% for n in pillar.shop.ports|selectattr('local', 'defined')|map(attribute='name') %}"
    "{{ n }}{% endfor %}",
    "{% if c %}{% set s = 1 %}{% endif %}{{ s }}{% for i in l %}{{ s }}{% endfor %}",
    "{% for i in range(1, 300) %}{{ pillar.shop.name }}{{ pillar.shop.ports|yaml }}{% endfor %}",
    "{{ endless }} {{ endless[0] }} {{ endless|json }}",
    "{{ mixed|yaml }} {{ mixed.plain|yaml }} {{ [1, l]|yaml }} {{ pillar.shop.share|yaml }}",
    "{{ labels|yaml }} {{ '' ~ labels }} {{ anchored|yaml }} {{ '%s-%s' % pair }} {{ pair }}",
    "{{ _bridge is defined }} {% set g = l|select %}{% for i in l %}{{ i in g }}{% endfor %}",
    "{{ c" + " + 1" * 100 + " }}",
    "{{ s" + "|lower" * 100 + " }}",
    "{{ " + "[" * 15 + "c" + "]" * 15 + " }}",
    "{% for i in [1] %}" * 15 + "{{ i }}" + "{% endfor %}" * 15,
]

HANDED_OVER = {
    "{% do l.append(1) %}{{ l }}": "line 1: the tag 'do'",
    "\n{% macro m() %}a{% endmacro %}{{ m() }}": "line 2: the tag 'macro'",
    "{% include 'shop/defaults.yaml' %}": "the tag 'include'",
    "{% for i in l %}{{ i }}{% break %}{% endfor %}": "the tag 'break'",
    "{% load_yaml as y %}a: 1{% endload %}{{ y }}": "the tag 'load_yaml'",
    "{% set t %}a{% endset %}{{ t }}": "'set' of a block",
    "{% set n = namespace(a=1) %}{{ n.a }}": "a call",
    "{% set _ = l.append(1) %}{{ l }}": "the method 'append'",
    MAP + "{{ shop.image }} {{ shop }} {{ shop|yaml }} {{ ordered|yaml }}": "the tag 'from'",
    "{% set tier = 'gold' %}" + MAP + "{{ shop.tier }} {{ tpldir }}": "the tag 'from'",
    "{% import './map.jinja' as m %}{{ m.get(l) }}{{ l }}": "the tag 'import'",
    "{% import_yaml 'shop/defaults.yaml' as y %}{{ y }}": "the tag 'import_yaml'",
    "{{ salt['config.get']('db:port') }}": "the function 'config.get'",
    "{{ salt['grains.filter_by']({'default': d}, merge={'z': 2}).z }} {{ d.z }}": "filter_by",
    "{% for i in l %}{{ i|quote }}{% endfor %}": "the filter 'quote' in a loop",
    "{% for i in l %}{{ salt['pillar.get'](i) }}{% endfor %}": "'pillar.get' in a loop",
    "{% for i in range(300) %}{{ i * 0.5 }}{% endfor %}": "operations that only Python has",
    "{% for i in [day]|list %}{{ i }}{% endfor %}": "a loop over more than plain data",
    "{{ salt['test.echo']('a') }}": "the function 'test.echo'",
    "{{ salt.test.echo('a') }}": "the function 'test.echo'",
    "{{ salt['test.' ~ 'echo']('a') }}": "a computed name",
    "{{ 'test.echo' in salt }}": "'salt'",
    "{{ d|set_dict_key_value('a', 1) }}{{ d }}": "the filter 'set_dict_key_value'",
    "{{ [d]|map('set_dict_key_value', 'a', 1)|list }}": "'map'",
    "{% for i in l %}{{ s is defined }}{% endfor %}{% set s = 1 %}": "'s' is read in a loop",
    "{% for i in l %}{{ loop.cycle(1, 2) }}{% endfor %}": "an attribute of 'loop'",
    "{% set g = l|select %}{% for i in g %}{{ i }}{{ i in g }}{% endfor %}": "a generator",
    "{% set range = dict %}{{ range(a=1) }}": "hides 'range'",
    "{% set a = (1, 2) %}{% set b = (1, 2) %}{{ [a, b]|yaml }}": "anchors",
    "{% set a = [[1]] * 2 %}{{ a|yaml }}": "anchors",
    "{% set a = 2 * ([[1]]) %}{{ [a]|map('yaml')|join }}": "anchors",
    "{% set v = d.items() %}{% for a in v %}{{ [a, v]|yaml }}{% endfor %}": "anchors",
    "{% set a = [1]|batch(3, [0])|list %}{{ a|yaml }}": "'batch' of a constant",
    "{% set g = l|select %}{% for i in g|select %}{{ 'y' in g }}{% endfor %}": "a generator",
    "{% do 1 %}{{ labels|yaml }} {{ anchored|yaml }} {{ pair }}": "the tag 'do'",
    "{{ 'my'[0] }}": "a part of a constant",
    '#jinja2: {"trim_blocks": true}\n{% if 1 %}\na\n{% endif %}\n': "#jinja2:",
    "{{ 0x1f }} {{ 1_000 }} {{ 1e3 }}": "a number",
    r"{{ '\x41\u00e9' }}": "escape",
    "{{ 1 < c < 3 }} {{ 2 ** 3 }} {{ 'a' 'b' }} {{ 1, 2 }}": "syntax",
    "{{ c" + " + 1" * 101 + " }}": "more than 100 operations",
    "{% if 1 %}" * 17 + "{% endif %}" * 17: "more than 16 levels",
}

FAULTY = [
    *("{{ nowhere }}", "{{ d.no }}", "{{ d.no.deeper }}", "{{ l[3] }}", "{{ pillar.db['no'] }}"),
    *(
        "{{ '8080' + 1 }}",
        "{{ 1 / c }}",
        "{{ 1 + 2 ~ 3 }}",
        "{{ s < 1 }}",
        "{{ nowhere.get(1/c) }}",
    ),
    *("{% if nowhere %}{% endif %}", "{% for i in c %}{% endfor %}", "{{ range(100001) }}"),
    *("{% set a, b = l %}", "{% set a, b, e, f = l %}", "{{ {l: 1} }}", "{{ raise('own words') }}"),
    *("{{ [nowhere]|json }}", "{{ d.__class__ }}", "{{ s|indent(1, 2, 3, 4) }}", "{{ l|nope }}"),
    *("{{ s", "{% if s %}", "{% endif %}", "{{ 007 }}", "{% ssi '/etc/hostname' %}", "{{ l[] }}"),
    "{% from 'shop/map.jinja' import nothing %}{{ nothing }}",
    "{% import 'shop/nothing.jinja' as nothing %}",
]


@pytest.mark.parametrize(("template", "expected"), MEANINGS.items())
def test_template_has_pythons_meaning(minion, functions, template, expected):
    outcome = compare(minion, functions, template, CONTEXT)
    assert (outcome.text, outcome.engine, outcome.reason) == (expected, "pongo2", "")


@pytest.mark.parametrize("template", ON_PONGO2, ids=lambda template: template[:60])
def test_common_construct_stays_on_pongo2(minion, functions, template):
    outcome = compare(minion, functions, template, CONTEXT)
    assert outcome.engine == "pongo2", outcome


@pytest.mark.parametrize("template", HANDED_OVER, ids=lambda template: template[:60])
def test_other_construct_is_handed_over_with_its_reason(minion, functions, template):
    outcome = compare(minion, functions, template, CONTEXT)
    assert outcome.engine == "salt", outcome
    assert HANDED_OVER[template] in outcome.reason


@pytest.mark.parametrize("name", ["sls", "saltenv", "salt"])
def test_context_that_steers_salts_renderer_is_handed_over(minion, functions, name):
    template = "{{ slspath|d(0) }} {{ salt['grains.get']('id') if salt is not string }}"
    assert compare(minion, functions, template, {name: "dev"}).engine == "salt"


@pytest.mark.parametrize("before", ["", MAP], ids=["alone", "after an import"])
@pytest.mark.parametrize("fault", FAULTY)
def test_fault_is_reported_in_salts_words_with_its_line(minion, functions, before, fault):
    template = f"{before}\n\n{fault}"
    ours = by_bridge(minion, functions, template, CONTEXT)
    theirs = by_salt(functions, template, CONTEXT)
    assert ours.error == f"{minion.files}/shop/t.yaml: line 3: {theirs.error}"


def test_every_listed_filter_and_test_exists_in_salt(minion, functions):
    source = (Path(__file__).parents[2] / "internal/jinja/call.go").read_text()
    for kind in ("filter", "test"):
        (names,) = re.findall(kind + r"Names = strings.Fields\(`(.*?)`", source, re.DOTALL)
        template = f"{{{{ names|reject('{kind}')|list }}}}"
        assert by_salt(functions, template, {"names": names.split()}).text == "[]"
