"""Shows each Kubernetes object of a return as one line, and all else as `nested` does."""

from __future__ import annotations

from typing import Any

import salt.output

__opts__: dict[str, Any]


def output(data: Any, **kwargs: Any) -> Any:
    nested = salt.output.get_printout("nested", {**__opts__, "output": "nested"})  # over --out
    return nested(_brief(data), **kwargs)


def _brief(value: Any) -> Any:
    if isinstance(value, list):
        return [_brief(item) for item in value]
    if not isinstance(value, dict):
        return value
    if {"apiVersion", "kind", "metadata"} <= value.keys():
        address = (value["metadata"].get(key) for key in ("namespace", "name"))
        return f"{value['kind']} {'/'.join(filter(None, address))}"
    return {key: _brief(item) for key, item in value.items()}
