"""Salt's template engines, with errors that quote no line, since one may hold a secret."""

from __future__ import annotations

import contextlib
import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from salt.exceptions import CommandExecutionError, SaltRenderError
from salt.utils.templates import TEMPLATE_REGISTRY

from saltext.k8s_bridge import sequence

# How Salt names an imported file that is at fault, by its place in the cache.
_IMPORTED = re.compile(r"^.*?/files/[^/]+/(.+)\((\d+)\):$", re.MULTILINE)

# These modules cannot change a cluster. The last is no module, but Salt looks it up with each.
_HARMLESS = {"config", "defaults", "grains", "hashutil", "log", "pillar", "whitelist"}


class _Functions:
    """A template's `salt`, which ends the sequence of states if it is used to act."""

    def __init__(self, functions: Any) -> None:
        self._functions, self.has_acted = functions, False

    def will_act(self) -> None:
        sequence.end()
        self.has_acted = True

    def __contains__(self, name: str) -> bool:
        return name in self._functions

    def __getitem__(self, name: str) -> Any:
        if str(name).partition(".")[0] not in _HARMLESS:
            self.will_act()
        return self._functions[name]

    def __getattr__(self, module: str) -> Any:
        if module not in _HARMLESS and hasattr(self._functions, module):
            self.will_act()
        return getattr(self._functions, module)


def render(
    dunders: Mapping[str, Any], engine: str, template: str, saltenv: str, context: dict[str, Any]
) -> dict[str, Any]:
    """template is text, except for the py engine, which imports a path."""
    if engine not in TEMPLATE_REGISTRY:
        known = ", ".join(sorted(TEMPLATE_REGISTRY))
        raise CommandExecutionError(f"template engine '{engine}' is unknown; use {known}")
    variables = {name: dunders[f"__{name}__"] for name in ("salt", "opts", "grains", "pillar")}
    functions = _Functions(variables["salt"])
    if engine == "jinja" and "http_query" not in template:
        variables["salt"] = functions
    else:  # That filter needs no function to act, and other engines can import anything.
        functions.will_act()
    variables["saltenv"] = saltenv or variables["opts"].get("saltenv") or "base"
    variables |= {"string": True} if engine == "py" else {"from_str": True, "to_str": True}
    try:
        with _muted("salt.utils.templates"):
            rendered = TEMPLATE_REGISTRY[engine](template, context=context, **variables)
    except SaltRenderError as error:
        message, _, excerpt = error.error.partition("\n")
        place = f"line {error.line_num}: " if error.line_num else ""
        if imported := _IMPORTED.search(excerpt):
            place = f"in salt://{imported[1]}, line {imported[2]}: "
        raise CommandExecutionError(place + message) from None
    if not rendered["result"]:
        raise CommandExecutionError(rendered["data"].strip().rpartition("\n")[2])
    return {"output": rendered["data"], "has_acted": functions.has_acted}


@contextlib.contextmanager
def _muted(logger: str) -> Iterator[None]:
    def drop(_: logging.LogRecord) -> bool:
        return False

    logging.getLogger(logger).addFilter(drop)
    try:
        yield
    finally:
        logging.getLogger(logger).removeFilter(drop)
