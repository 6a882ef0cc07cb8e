"""The hooks of Salt's resource type "kubernetes"."""

from __future__ import annotations

from typing import Any

from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import forward
from saltext.k8s_bridge.targeting import SHOWN, inventory, minion_faults

__context__: dict[str, Any]
__opts__: dict[str, Any]
__resource__: dict[str, Any]
__salt__: Any

_READY = "kubernetes.initialized"


def discover(opts: dict[str, Any]) -> list[str]:
    """Salt calls this for every job, and targeting/loaders.py says why it mostly gets nothing."""
    minion_faults.report()  # as no wrapper may have been installed to do so
    return list(opts.get(SHOWN, []))


def init(opts: dict[str, Any]) -> None:
    """Salt calls this in every job, so it connects to nothing."""
    __context__[_READY] = True


def initialized() -> bool:
    return _READY in __context__


def shutdown(opts: dict[str, Any]) -> None:
    """A bridge ends with its job, so there is nothing to close."""
    __context__.pop(_READY, None)


def grains() -> dict[str, Any] | None:
    """Return the grains of a job's resource, or of the one that is being registered."""
    return __resource__.get("grains") or _from(inventory.latest.get(__opts__["id"]))


def grains_refresh() -> dict[str, Any] | None:
    """Ask the cluster again. The master learns of it at the next saltutil.refresh_resources."""
    return _from(inventory.refresh(__opts__))


def _from(known: inventory.Inventory | None) -> dict[str, Any] | None:
    found = known.by_name.get(__resource__["id"]) if known else None
    return found.grains | {inventory.ID_GRAIN: found.id} if found else None


def current() -> dict[str, Any]:
    """Return the resource that the job is aimed at. One that Salt chose itself has no address."""
    if not __resource__.get("address"):
        raise CommandExecutionError("not run: the minion's log has the cause")
    return dict(__resource__)


def call(function: str, arguments: dict[str, Any]) -> Any:
    """Run a function of the current resource, with the minion's settings."""
    # Templates need the file client, which only the minion's own loader has.
    in_minion = __salt__.value().run
    return in_minion(forward.call, globals(), function, arguments, subject=current()["address"])
