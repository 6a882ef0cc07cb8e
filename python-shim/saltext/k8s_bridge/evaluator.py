"""Single operations of a template that the binary renders, in Salt's own Jinja environment.

internal/jinja/python.go is the other half, and describes requests and results.
"""

from __future__ import annotations

import contextvars
import functools
import itertools
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jinja2
import markupsafe

from saltext.k8s_bridge import templates, values

_KINDS = {jinja2.Undefined: "undefined", Iterator: "iterator", Mapping: "dict", object: "other"}
# The classes of plain data, by name, since not every Salt has them all.
_SORTS = {
    **dict.fromkeys(("dict", "OrderedDict", "HashableOrderedDict", "MaskedDict"), "dict"),
    **dict.fromkeys(("list", "tuple", "MaskedList"), "list"),
    "str": "str",
    "float": "float",
}
# How the filter yaml shows a dict with the keys b and a.
_ORDERS = {"{a: 1, b: 1}": "sorted", "{b: 1, a: 1}": "given"}
_MAX_DEPTH = 32
_CHARACTERS_PER_ITEM = 64

_flatten = itertools.chain.from_iterable


class Evaluator:
    def __init__(
        self, dunders: Mapping[str, Any], saltenv: str, given: dict[str, Any], max_text: int
    ) -> None:
        given = given | {"_bridge": self._enter}
        templates.render(dunders, "jinja", "{{ _bridge() }}", saltenv, given)
        self._max_text = max_text
        self._objects: dict[int, Any] = {}

    @jinja2.pass_context
    def _enter(self, context: jinja2.runtime.Context) -> None:
        self._operations = _operations(context)
        # One of these unmasks pillar, for Salt's renderer alone.
        self._in_renderer = contextvars.copy_context().run

    def evaluate(self, request: list[Any], number: int, room: int, released: list[int]) -> Any:
        for old in released:
            del self._objects[old]
        self._objects[number] = self._in_renderer(self._run, *request)
        return self._in_renderer(self._describe, self._objects[number], room)

    def _run(self, operation: str, *operands: Any) -> Any:
        return self._operations[operation](*map(self._unpack, operands))

    def _unpack(self, operand: Any) -> Any:
        if not isinstance(operand, list):
            return operand
        number, *recipe = operand
        if recipe:
            self._objects[number] = self._run(*recipe)
        return self._objects[number]

    def _describe(self, value: Any, room: int) -> dict[str, Any]:
        if type(value) in (str, markupsafe.Markup):
            kind = "data" if type(value) is str else "markup"
            text = str(value) if len(value) <= self._max_text else None
            return {"kind": kind, "size": len(value) // _CHARACTERS_PER_ITEM, "data": text}
        if found := _survey(value, room):
            size, containers = found
            data = values.Plain(value)
            return {"kind": "data", "size": size, "data": data, "order": self._order(containers)}
        return {"kind": next(kind for base, kind in _KINDS.items() if isinstance(value, base))}

    def _order(self, containers: list[Any]) -> str:
        """Return how yaml orders the keys, if it does so alike in all and writes no anchor."""
        if len(set(map(id, containers))) < len(containers):
            return ""
        classes = {cls for cls in set(map(type, containers)) if issubclass(cls, dict)}
        orders = {self._order_of(cls) for cls in classes} or {"given"}
        return orders.pop() if len(orders) == 1 else ""

    def _order_of(self, cls: type) -> str:
        if cls not in _order_of_class:
            shown = self._operations["filter"]("yaml", cls({"b": 1, "a": 1}))
            _order_of_class[cls] = _ORDERS.get(shown, "")
        return _order_of_class[cls]


_order_of_class: dict[type, str] = {}


def _survey(value: Any, room: int) -> tuple[int, list[Any]] | None:
    """Return the size of plain data that fits the room, and its dicts and lists.

    This goes a level at a time, which leaves the loops over items to C.
    """
    level, size, containers = [value], 0, []
    for _ in range(_MAX_DEPTH):
        classes = list(map(type, level))
        found: dict[str, list[Any]] = {sort: [] for sort in _SORTS.values()}
        for cls in set(classes) - {type(None), bool, int}:
            if cls.__name__ not in _SORTS:
                return None
            is_of_class = map(operator.is_, classes, itertools.repeat(cls))
            found[_SORTS[cls.__name__]] += itertools.compress(level, is_of_class)
        dicts, lists = found["dict"], found["list"]
        containers += dicts + lists
        size += sum(map(len, found["str"])) // _CHARACTERS_PER_ITEM + sum(map(len, dicts + lists))
        if size > room or not values.need_no_tag(list(_flatten(dicts)), found["float"]):
            return None
        level = [*_flatten(map(dict.values, dicts)), *_flatten(lists)]
        if not level:
            return size, containers
    return None


def _operations(context: jinja2.runtime.Context) -> dict[str, Callable[..., Any]]:
    """Each does what the code that Jinja generates would."""
    env: Any = context.environment
    variables = dict(context.get_all())
    del variables["_bridge"], env.globals["_bridge"]

    return {
        "resolve": lambda name: variables.get(name, env.undefined(name=name)),
        "getattr": env.getattr,
        "getitem": env.getitem,
        "operator": lambda name, *operands: getattr(operator, name)(*operands),
        "call": lambda function, args, named: env.call(context, function, *args, **named),
        "filter": functools.partial(env.call_filter, context=context),
        "test": functools.partial(env.call_test, context=context),
        "each": lambda value, most: list(itertools.islice(value, most)),
        "print": lambda value: str(env.finalize(value)),
        "str": str,
        "markup": markupsafe.Markup,
        "list": lambda *items: list(items),
        "tuple": lambda *items: items,
        "dict": lambda *pairs: dict(zip(pairs[::2], pairs[1::2], strict=True)),
        "slice": lambda *parts: slice(*parts),
        "undefined": lambda owner, name: env.undefined(obj=owner, name=name),
        "blank": jinja2.Undefined,
    }
