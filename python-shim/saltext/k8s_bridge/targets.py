"""Which resources a target names.

This gives a target the meaning that it has on a stock master, name for name. The
master waits for exactly those names, and publisher_acl has checked no others.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from salt.utils.data import subdict_match
from salt.utils.minions import parse_target

from saltext.k8s_bridge.inventory import Inventory
from saltext.k8s_bridge.master import MATCHED, TYPE

# To the master, what is not something is a minion.
_OPERATORS = {"and": "&", "or": "|", "not": "nothing -", "(": "(", ")": ")"}


def named(known: Inventory, load: Mapping[str, Any]) -> set[str]:
    target, kind = load["tgt"], load.get("tgt_type", "glob")
    if MATCHED in load:
        return known.among(load[MATCHED])
    if kind == "glob":
        return known.among([str(target)])
    if kind == "list":
        return known.among(target.split(",") if isinstance(target, str) else target)
    if kind in ("grain", "grain_pcre"):
        return _with_grain(known, target, load.get("delimiter", ":"), kind == "grain_pcre")
    return _compound(known, words(target)) if kind == "compound" else set()


def words(target: Any) -> list[str]:
    return target.split() if isinstance(target, str) else list(target)


def is_about_resources(word: str) -> bool:
    return word.partition(":")[0] == f"T@{TYPE}"


def _with_grain(known: Inventory, pattern: str, delimiter: str, is_regex: bool) -> set[str]:
    return {
        each.bearer
        for each in known.resources
        if subdict_match(each.grains, pattern, delimiter=delimiter, regex_match=is_regex)
    }


def _compound(known: Inventory, words: list[str]) -> set[str]:
    sets: dict[str, set[str]] = {"nothing": set()}
    code = []
    for i, word in enumerate(words):
        if word == "not" and i and words[i - 1] not in ("and", "or", "("):
            code.append("&")
        if word not in _OPERATORS:
            sets[f"term{i}"] = _term(known, word)
        code.append(_OPERATORS.get(word, f"term{i}"))
    try:
        # None of the target's own text is in the code.
        return set(eval(" ".join(code), {"__builtins__": {}}, sets))
    except (SyntaxError, TypeError):
        return set()


def _term(known: Inventory, word: str) -> set[str]:
    parsed = parse_target(word)
    engine, pattern = parsed["engine"], parsed["pattern"]
    if is_about_resources(word):
        name = pattern.partition(":")[2]
        return known.among([name]) if name else set(known.registered)
    if engine in ("G", "P"):
        return _with_grain(known, pattern, parsed["delimiter"] or ":", engine == "P")
    if engine == "L":
        return known.among(pattern.split(","))
    return set() if engine else known.among([word])


def once_each(known: Inventory, names: set[str], is_list: bool) -> tuple[list[str], dict[str, str]]:
    """Return one name to run under for each object, and what its other names answer."""
    chosen: dict[str, str] = {}
    answers = {}
    for name in sorted(names):
        each = known.by_name[name]
        # A batch lists a stand-in and its ID, and may send them one at a time.
        if name == each.stand_in and is_list:
            answers[name] = f"see {each.id}, since a list does not run a stand-in"
            continue
        preferred = name if name == each.alias and each.id not in names else each.id
        if chosen.setdefault(each.id, preferred) != name:
            answers[name] = f"see {chosen[each.id]}"
    return list(chosen.values()), answers
