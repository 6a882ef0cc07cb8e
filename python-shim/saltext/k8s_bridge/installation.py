"""What kubernetes.doctor needs to know of the Python and the Salt that it runs in."""

from __future__ import annotations

import importlib.util
import platform
from collections.abc import Mapping
from typing import Any

import salt.version
from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import __version__
from saltext.k8s_bridge.master import TYPE


def has_clash() -> bool:
    return importlib.util.find_spec("saltext.kubernetes") is not None


def facts(opts: Mapping[str, Any]) -> dict[str, Any]:
    from saltext.k8s_bridge import inventory

    found = {
        "version": __version__,
        "salt": salt.version.__version__,
        "python": platform.python_version(),
        "has_clash": has_clash(),
        "salt_has_resources": inventory.SALT_HAS_RESOURCES,
    }
    if not inventory.SALT_HAS_RESOURCES:
        tree = opts["pillar"].get("resources")
        return found | {"wants_resources": isinstance(tree, Mapping) and TYPE in tree}
    if inventory.block_of(opts) is inventory.ABSENT:
        return found

    from saltext.k8s_bridge import guard

    found |= {"wants_resources": True, "guard_lacks": guard.install()}
    try:
        return found | {"resource_count": len(inventory.listing(opts))}
    except CommandExecutionError as error:
        return found | {"resource_error": str(error)}
