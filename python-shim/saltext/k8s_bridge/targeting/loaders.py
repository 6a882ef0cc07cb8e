"""Shows our resources to Salt, but only on a copy of the minion.

Salt's own matching takes a job to resources that it does not name, and to their
minion's host. So the real minion never learns of ours: the type's hook discover
returns what a copy's opts hold, and otherwise nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from salt.loader import resource_modules

from saltext.k8s_bridge.targeting import SHOWN, TYPE

_functions: Any = None


def copy_of(minion: Any, names: list[str], **attributes: Any) -> Any:
    """Return a minion with these resources, on the connections of the given one."""
    # A minion closes its connections when it is collected.
    copy: Any = object.__new__(type("Minion", (type(minion),), {"__del__": lambda _: None}))
    by_type = {**minion.opts.get("resources", {}), TYPE: names}
    opts = {**minion.opts, SHOWN: names, "resources": by_type}
    vars(copy).update(vars(minion) | {"opts": opts} | attributes)
    return copy


def load_modules(copy: Any) -> Any:
    """Give a copy loaders of its own, which it then keeps. Return that of resources."""
    generation = copy.gen_modules()
    copy.gen_modules = lambda *_, **__: generation
    return _only_the_types_own(copy.resource_loaders[TYPE])


def objects_have(opts: Mapping[str, Any], function: Any) -> bool:
    """A job of several functions has a list for its function, and no resource takes one."""
    global _functions
    if _functions is None:
        # Under the usual name, its modules would take the place of the minion's own.
        base = f"salt.loaded.resource.{TYPE}"
        _functions = _only_the_types_own(
            resource_modules(opts, TYPE, context={}, loaded_base_name=base)
        )
    return isinstance(function, str) and function in _functions


def _only_the_types_own(loader: Any) -> Any:
    """Some Salts give every type the minion's own functions, and others its pillar and states."""
    folders = loader.module_dirs
    loader.module_dirs = [each for each in folders if Path(each).match(f"resources/{TYPE}/modules")]
    loader.clear()
    return loader
