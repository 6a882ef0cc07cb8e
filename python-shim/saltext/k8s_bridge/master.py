"""Teaches a master the IDs of resources, if its setting asks for that.

Salt has no hook for matching on the master, so this wraps private methods. Each
then gives a resource by its one full ID, which lets compound targets and
publisher_acl compare them.
"""

from __future__ import annotations

import fnmatch
import functools
import re
from collections.abc import Callable
from typing import Any

from salt.utils.minions import CkMinions

TYPE = "kubernetes"
SETTING = "kubernetes.match_resources"
MATCHED = "kubernetes_resources"
"""The key under which a publication tells minions what the master has matched and authorised."""

_BANK = "resource_grains"

Found = dict[str, list[str]]
Method = Callable[..., Any]

_ids: dict[str, str] = {}


def install() -> None:
    """Without the setting, each wrapper only calls Salt's own method."""
    wrappers: dict[str, Method] = {
        "_augment_with_resources": _without_ours,
        "_check_glob_minions": _glob,
        "_check_grain_minions": _by_id,
        "_check_grain_pcre_minions": _by_id,
        "_check_list_minions": _list,
        "_check_resource_minions": _by_id,
    }
    if all(hasattr(CkMinions, name) for name in wrappers):
        for name, wrapper in wrappers.items():
            setattr(CkMinions, name, _optional(wrapper, getattr(CkMinions, name)))


def _optional(wrapper: Method, stock: Method) -> Method:
    @functools.wraps(stock)
    def method(matcher: Any, *args: Any, **kwargs: Any) -> Any:
        if matcher.opts.get(SETTING) and _can_tell_minions():
            return wrapper(matcher, functools.partial(stock, matcher), *args, **kwargs)
        return stock(matcher, *args, **kwargs)

    return method


@functools.cache
def _can_tell_minions() -> bool:
    from salt.master import ClearFuncs

    stock = getattr(ClearFuncs, "_prep_pub", None)
    if stock is None:
        return False

    @functools.wraps(stock)
    def telling(master: Any, minions: list[str], *args: Any, **kwargs: Any) -> Any:
        load = stock(master, minions, *args, **kwargs)
        return {**load, MATCHED: [name for name in minions if ":" in name]}

    ClearFuncs._prep_pub = telling
    return True


def _registered(matcher: Any) -> dict[str, str]:
    """Return the full ID for each name that has grains. A stand-in's never changes."""
    global _ids
    keys = (key.partition(":") for key in matcher.cache.list(_BANK))
    _ids = {
        name: _ids.get(name) or _full_id(matcher, name) for kind, _, name in keys if kind == TYPE
    }
    return _ids


def _full_id(matcher: Any, name: str) -> str:
    grains = matcher.cache.fetch(_BANK, f"{TYPE}:{name}") if "~" in name else {}
    return str(grains.get("resource_id", name))


def _renamed(matcher: Any, names: list[str]) -> list[str]:
    if not any(":" in name for name in names):
        return names
    ids = _registered(matcher)
    ids = ids | {full: full for full in ids.values()}
    return list(dict.fromkeys(ids.get(name.replace("/", ":"), name) for name in names))


def _by_id(matcher: Any, stock: Method, *args: Any, **kwargs: Any) -> Found:
    found = stock(*args, **kwargs)
    return {**found, "minions": _renamed(matcher, found["minions"])}


def _glob(matcher: Any, stock: Method, pattern: str, *args: Any, **kwargs: Any) -> Found:
    found: Found = stock(pattern, *args, **kwargs)
    # Only a pattern that spells out how an ID starts is meant for resources.
    if not re.match(r"[^*?\[]+:", pattern):
        return found
    ours = fnmatch.filter(_registered(matcher).values(), pattern.replace("/", ":"))
    return {**found, "minions": _renamed(matcher, found["minions"] + ours)}


def _list(matcher: Any, stock: Method, names: Any, *args: Any, **kwargs: Any) -> Found:
    names = _renamed(matcher, names.split(",") if isinstance(names, str) else list(map(str, names)))
    ids = set(_registered(matcher).values()) if any(":" in name for name in names) else set()
    # Salt matches nothing at all if one name has a slash.
    found = stock([n for n in names if n and n not in ids and "/" not in n], *args, **kwargs)
    return {
        "minions": found["minions"] + [name for name in names if name in ids],
        "missing": found["missing"] + [name for name in names if "/" in name],
    }


def _without_ours(matcher: Any, stock: Method, matched: list[str]) -> list[str]:
    ours = set(matcher.registry.get_resource_ids_by_type(TYPE)).difference(matched)
    return [name for name in stock(matched) if name not in ours]
