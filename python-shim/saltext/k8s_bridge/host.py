"""What the binary can ask of Salt. Each public method of Host is a callback."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator, Mapping
from typing import Any

import yaml
from salt.exceptions import CommandExecutionError, SaltRenderError

log = logging.getLogger(__name__)


class Host:
    def __init__(self, dunders: Mapping[str, Any]) -> None:
        """dunders holds __salt__ and, for templates, __opts__, __grains__ and __pillar__."""
        self._dunders = dunders

    def salt(self, function: str, kwargs: dict[str, Any]) -> Any:
        return self._dunders["__salt__"][function](**kwargs)

    def log(self, level: str, message: str) -> None:
        getattr(log, level)("%s", message)

    def pillar(self) -> Any:
        return self._dunders["__pillar__"].value()

    def resources(self) -> Any:
        from saltext.k8s_bridge import inventory

        return inventory.listing(self._dunders["__opts__"])

    def to_str(self, value: Any) -> str:
        return str(value)

    def to_yaml(self, value: Any) -> Any:
        # The C dumper folds long lines differently.
        return yaml.dump(value, Dumper=yaml.SafeDumper, default_flow_style=False)

    def render(
        self, engine: str, path: str, text: str, saltenv: str, context: dict[str, Any]
    ) -> Any:
        from salt.utils.templates import TEMPLATE_REGISTRY

        if engine not in TEMPLATE_REGISTRY:
            known = ", ".join(sorted(TEMPLATE_REGISTRY))
            raise CommandExecutionError(f"template engine '{engine}' is unknown; use {known}")
        names = ("salt", "opts", "grains", "pillar")
        variables = {name: self._dunders[f"__{name}__"] for name in names}
        variables["saltenv"] = saltenv or variables["opts"].get("saltenv") or "base"
        # The py engine imports its template, so it alone needs the file.
        template = path if engine == "py" else text
        variables |= {"string": True} if engine == "py" else {"from_str": True, "to_str": True}
        # Salt's own reports quote the lines around a fault, and those may hold a secret.
        try:
            with _muted("salt.utils.templates"):
                rendered = TEMPLATE_REGISTRY[engine](template, context=context, **variables)
        except SaltRenderError as error:
            line = f"line {error.line_num}: " if error.line_num else ""
            raise CommandExecutionError(line + error.error.partition("\n")[0]) from None
        if not rendered["result"]:
            raise CommandExecutionError(rendered["data"].strip().rpartition("\n")[2])
        return rendered["data"]


@contextlib.contextmanager
def _muted(logger: str) -> Iterator[None]:
    def drop(_: logging.LogRecord) -> bool:
        return False

    logging.getLogger(logger).addFilter(drop)
    try:
        yield
    finally:
        logging.getLogger(logger).removeFilter(drop)
