"""Which resources a target names."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from salt.utils.data import subdict_match
from salt.utils.minions import parse_target

from saltext.k8s_bridge.targeting import TYPE
from saltext.k8s_bridge.targeting.inventory import Inventory

# A negated term reaches only minions, so it gives no resources.
_OPERATORS = {"and": "&", "or": "|", "not": "nothing -", "(": "(", ")": ")"}
_ENGINES = {"glob": "", "list": "L", "grain": "G", "grain_pcre": "P"}


def is_wildcard(text: str) -> bool:
    return any(mark in text for mark in "*?[")


def looks_like_id(text: str) -> bool:
    """A glob does if it spells out how an ID starts."""
    return bool(re.match(r"[^*?\[]+:", text))


@dataclass(frozen=True)
class Term:
    """One word of a compound target, or the whole of another. A glob has no engine."""

    engine: str
    pattern: str
    delimiter: str = ":"

    @property
    def is_type(self) -> bool:
        return self.engine == "T" and self.pattern.partition(":")[0] == TYPE

    @property
    def grain(self) -> str:
        return self.pattern.partition(self.delimiter)[0] if self.engine in ("G", "P") else ""

    @property
    def ids(self) -> list[str]:
        """The IDs that it spells out, or the glob that it has for them."""
        if self.is_type:
            return [name] if (name := self.pattern.partition(":")[2]) else []
        words = {"": [self.pattern], "L": self.pattern.split(",")}.get(self.engine, [])
        return list(filter(looks_like_id, words))

    @property
    def is_explicit(self) -> bool:
        """Whether it is surely meant for objects. Any other grain may be meant for minions."""
        return self.is_type or bool(self.ids) or self.grain in ("kind", "resource_id")

    def names(self, known: Inventory) -> set[str]:
        """Return the names that a stock master takes it for."""
        if self.is_type and not self.ids:
            return set(known.stand_ins)
        if not self.grain:
            return known.among(self.ids)
        options = {"delimiter": self.delimiter, "regex_match": self.engine == "P"}
        return {
            each.stand_in
            for each in known.resources
            if subdict_match(each.grains, self.pattern, **options)
        }

    def objects(self, known: Inventory) -> set[str]:
        """Return the IDs of the objects that it means."""
        found = {known.by_name[name].id for name in self.names(known)}
        for glob in filter(is_wildcard, self.ids if self.engine != "L" else []):
            found.update(fnmatch.filter([e.id for e in known.resources], glob.replace("/", ":")))
        return found


class Target:
    def __init__(self, expression: Any, kind: str = "glob", delimiter: str = ":") -> None:
        is_listed = isinstance(expression, (list, tuple))
        parts = list(map(str, expression if is_listed else [expression]))
        self._words: list[str | Term] = []
        if kind.startswith("compound"):
            self._words = list(map(_parse, parts if is_listed else parts[0].split()))
        elif kind in _ENGINES:
            self._words = [Term(_ENGINES[kind], ",".join(parts), delimiter)]
        terms = list(self._terms())
        self.grains = {term.grain for term in terms} - {""}
        self.is_explicit = any(term.is_explicit for term in terms)
        self.may_reach_objects = self.is_explicit or bool(self.grains)
        ids = terms[0].ids if len(self._words) == len(terms) == 1 else []
        self.sole_id = ids[0] if len(ids) == 1 else ""
        """As it was typed, if the target has one ID and no other way to reach an object."""

    def names(self, known: Inventory) -> set[str]:
        """Return, name for name, what a stock master awaits once it has the registration."""
        return self._combine({term: term.names(known) for term in self._terms()})

    def objects(self, known: Inventory) -> set[str]:
        """Return one ID for each object."""
        return self._combine({term: term.objects(known) for term in self._terms()})

    def _terms(self) -> Iterator[Term]:
        """Yield those that are not negated, since the others reach nothing."""
        negated_depth = 0
        for before, word in zip(["", *self._words], self._words, strict=False):
            if word == "(" and (negated_depth or before == "not"):
                negated_depth += 1
            elif word == ")" and negated_depth:
                negated_depth -= 1
            elif isinstance(word, Term) and not negated_depth and before != "not":
                yield word

    def _combine(self, by_term: dict[Term, set[str]]) -> set[str]:
        sets: dict[str, set[str]] = {"nothing": set()}
        code = []
        for i, word in enumerate(self._words):
            if isinstance(word, Term):
                sets[f"term{i}"] = by_term.get(word, set())
            elif word == "not" and i and self._words[i - 1] not in ("and", "or", "("):
                code.append("&")
            code.append(f"term{i}" if isinstance(word, Term) else _OPERATORS[word])
        try:
            # None of the target's own text is in the code.
            return set(eval(" ".join(code), {"__builtins__": {}}, sets))
        except (SyntaxError, TypeError, RecursionError, MemoryError):
            return set()


def _parse(word: str) -> str | Term:
    if word in _OPERATORS:
        return word
    parsed = parse_target(word)
    return Term(parsed["engine"] or "", parsed["pattern"], parsed["delimiter"] or ":")
