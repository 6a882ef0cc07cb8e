"""Single operations of a template that the binary renders, in Salt's own Jinja environment.

internal/jinja/python.go is the other half, and describes requests and results.
"""

from __future__ import annotations

import contextvars
import functools
import hashlib
import itertools
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import jinja2
import markupsafe
from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import templates

# Classes in which a lookup is a plain one. Not every Salt has them all.
_DICTS = {"dict", "OrderedDict", "HashableOrderedDict", "MaskedDict"}
_LISTS = {"list", "tuple", "MaskedList"}
_KINDS = {jinja2.Undefined: "undefined", Iterator: "iterator", Mapping: "dict", object: "other"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_DEPTH = 32


class Evaluator:
    def __init__(
        self, dunders: Mapping[str, Any], saltenv: str, given: dict[str, Any], small: int
    ) -> None:
        self._in_salt = functools.partial(
            templates.render, dunders, "jinja", "{{ _bridge() }}", saltenv
        )
        self._in_salt(given | {"_bridge": self._enter})
        self._small = small
        self._objects: dict[int, Any] = {}

    @jinja2.pass_context
    def _enter(self, context: jinja2.runtime.Context) -> None:
        self._operations = _operations(context)
        self._loader: Any = context.environment.loader
        # One of these unmasks pillar, for Salt's renderer alone.
        self._context_variables = contextvars.copy_context()

    def evaluate(self, request: list[Any], first: int, room: int, released: list[int]) -> Any:
        """Return the result, or its digest if it is large, and its size."""
        for number in released:
            del self._objects[number]
        try:
            value = self._context_variables.run(self._run, *request)
        except Exception as error:
            raise CommandExecutionError(self._as_salt_error(error)) from None
        self._numbers, self._room, self._size = itertools.count(first), room, 0
        self._last = self._pack(value, 0)
        if self._size <= self._small:
            return self._last, self._size
        return hashlib.sha256(repr(self._last).encode()).hexdigest(), self._size

    def last(self) -> Any:
        return self._last

    def close(self) -> None:
        self._loader.destroy()

    def _as_salt_error(self, error: Exception) -> str:
        def fail() -> None:
            raise error

        try:
            self._in_salt({"_bridge": fail})
        except CommandExecutionError as worded:
            return str(worded).removeprefix("line 1: ")
        return str(error)

    def _run(self, operation: str, *operands: Any) -> Any:
        return self._operations[operation](*map(self._unpack, operands))

    def _unpack(self, operand: Any) -> Any:
        if not isinstance(operand, list):
            return operand
        number, *recipe = operand
        if recipe:
            self._objects[number] = self._run(*recipe)
        return self._objects[number]

    def _pack(self, value: Any, depth: int) -> Any:
        if value is None or type(value) in (bool, int, float):
            return value
        # Text that is itself the result goes whatever its size.
        if _is_text(value) and self._reserve(len(value) // 64, anyway=depth == 0):
            return value
        self._objects[next(self._numbers)] = value
        name = type(value).__name__
        if name == "Markup" and _is_text(text := str(value)) and self._reserve(len(text) // 64):
            return ["markup", [text]]
        if depth < _MAX_DEPTH and name in _LISTS and self._reserve(len(value)):
            return ["list", [self._pack(item, depth + 1) for item in value]]
        is_dict = depth < _MAX_DEPTH and name in _DICTS
        if is_dict and self._reserve(len(value)) and all(map(_is_text, value)):
            pairs = ((key, self._pack(item, depth + 1)) for key, item in value.items())
            return ["dict", list(itertools.chain.from_iterable(pairs))]
        return [next(kind for base, kind in _KINDS.items() if isinstance(value, base))]

    def _reserve(self, size: int, anyway: bool = False) -> bool:
        fits = anyway or self._size + size <= self._room
        self._size += size if fits else 0
        return fits


def _is_text(value: Any) -> bool:
    return type(value) is str and (value.isascii() or not _SURROGATE.search(value))


def _operations(context: jinja2.runtime.Context) -> dict[str, Callable[..., Any]]:
    """Each does what the code that Jinja generates would."""
    env: Any = context.environment
    variables = dict(context.get_all())
    del variables["_bridge"], env.globals["_bridge"]

    def load(path: Any, local: dict[str, Any] | None) -> Any:
        template = env.get_template(path)
        return template.module if local is None else template.make_module(variables, True, local)

    def export(module: Any, name: str, line: int) -> Any:
        hint = (
            f"the template {module.__name__!r} (imported on line {line})"
            f" does not export the requested name {name!r}"
        )
        return getattr(module, name, env.undefined(hint, name=name))

    return {
        "import": load,
        "export": export,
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
