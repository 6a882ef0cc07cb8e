"""The hooks of Salt's resource type "kubernetes"."""

from __future__ import annotations

import asyncio
import logging
from typing import Any

from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import forward, guard, id_grain, inventory

log = logging.getLogger(__name__)

__context__: dict[str, Any]
__opts__: dict[str, Any]
__resource__: dict[str, Any]
__salt__: Any

_READY = f"{inventory.__name__}.ready"


def _is_daemon() -> bool:
    """Of all that call the hooks, jobs and salt-call among them, it alone runs an event loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def discover(opts: dict[str, Any]) -> list[str]:
    """Return the names to register. Salt calls this in every job too, which asks no cluster."""
    if missing := guard.install():
        log.error(
            "No kubernetes resource is registered, because this Salt lacks what keeps a job"
            " from reaching them all: %s",
            ", ".join(missing),
        )
        return []
    if _is_daemon():
        inventory.refresh(opts)
        id_grain.publish(opts, list(inventory.latest.by_name))
    elif opts.get("resources_dispatch"):  # salt-call -r
        inventory.refresh(opts)
    return inventory.of(opts).registered


def init(opts: dict[str, Any]) -> None:
    """Salt calls this in every job, so it connects to nothing."""
    __context__[_READY] = True


def initialized() -> bool:
    return _READY in __context__


def shutdown(opts: dict[str, Any]) -> None:
    """A bridge ends with its call, so there is nothing to close."""
    __context__.pop(_READY, None)


def grains() -> dict[str, Any] | None:
    """Return the current resource's grains. The daemon registers them under one name only."""
    name = __resource__["id"]
    found = inventory.latest.by_name.get(name)
    return found.grains if found and (name == found.bearer or not _is_daemon()) else None


def grains_refresh() -> dict[str, Any] | None:
    """Ask the cluster again. The master learns of it at the next saltutil.refresh_resources."""
    inventory.refresh(__opts__)
    return grains()


def current() -> inventory.Resource:
    """Return the resource that the job is aimed at. One that was queued may have lost it."""
    name = __resource__["id"]
    if name not in inventory.latest.by_name:
        raise CommandExecutionError(f"{name} is no longer a resource")
    return inventory.latest.by_name[name]


def call(function: str, arguments: dict[str, Any]) -> Any:
    """Run a function of the current resource, with the minion's settings."""
    context: dict[str, Any] = {}
    dunders = {**globals(), "__context__": context}
    # Templates need the file client, which only the minion's own loader has.
    value = __salt__.value().run(
        forward.call, dunders, function, arguments, subject=current().address
    )
    __resource__[guard.RETCODE] = context.get("retcode", 0)
    return value
