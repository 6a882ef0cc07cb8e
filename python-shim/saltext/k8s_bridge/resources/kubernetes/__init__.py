"""The hooks of Salt's resource type "kubernetes"."""

from __future__ import annotations

import logging
from typing import Any

from saltext.k8s_bridge import forward, guard, inventory

log = logging.getLogger(__name__)

__resource__: dict[str, str]


def discover(opts: dict[str, Any]) -> list[str]:
    """Return the IDs of the resources, and their aliases."""
    if missing := guard.install():
        log.error(
            "No %s resource is registered, because this Salt lacks what keeps a job from"
            " reaching them all: %s",
            inventory.TYPE,
            ", ".join(missing),
        )
        return []
    inventory.refresh(opts)
    return [*inventory.grains, *inventory.aliases]


def grains() -> dict[str, Any] | None:
    """Return the current resource's grains. An alias has none, so -G finds an object once."""
    return inventory.grains.get(__resource__["id"])


def call(function: str, arguments: dict[str, Any]) -> Any:
    """Run a function of the current resource, with the minion's settings."""
    return forward.call(globals(), function, arguments, subject=__resource__["id"])
