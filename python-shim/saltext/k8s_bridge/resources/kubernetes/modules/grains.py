"""The grains of a resource."""

from __future__ import annotations

from typing import Any

from salt.utils.data import traverse_dict_and_list

__resource_funcs__: dict[str, Any]


def items() -> Any:
    """Return all grains."""
    return __resource_funcs__["kubernetes.current"]()["grains"]


def get(key: str, default: Any = "", delimiter: str = ":") -> Any:
    """Return one grain, such as label:app."""
    return traverse_dict_and_list(items(), key, default, delimiter)


def item(*keys: str, default: Any = "", delimiter: str = ":") -> dict[str, Any]:
    """Return some grains, by name."""
    return {key: get(key, default, delimiter) for key in keys}


def ls() -> list[str]:
    """Return the names of the grains."""
    return sorted(items())


def has_value(key: str) -> bool:
    """Return whether there is such a grain."""
    return get(key, None) is not None


def equals(key: str, value: Any) -> bool:
    """Return whether a grain has a value."""
    return str(get(key)) == str(value)
