"""test.ping for resources."""

from __future__ import annotations

from typing import Any

__resource_funcs__: dict[str, Any]


def ping() -> bool:
    """Return True if the resource is in the inventory. The cluster is not asked."""
    return __resource_funcs__["kubernetes.current"]() is not None
