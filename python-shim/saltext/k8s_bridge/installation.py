"""What kubernetes.doctor needs to know of the Python and the Salt that it runs in."""

from __future__ import annotations

import importlib.util
import platform
from collections.abc import Mapping
from typing import Any

import salt.version
from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import __version__, targeting


def has_clash() -> bool:
    return importlib.util.find_spec("saltext.kubernetes") is not None


def facts(opts: Mapping[str, Any]) -> dict[str, Any]:
    found = {
        "version": __version__,
        "salt": salt.version.__version__,
        "python": platform.python_version(),
        "has_clash": has_clash(),
        "salt_has_resources": targeting.salt_has_resources(),
        "wants_resources": targeting.block_of(opts) is not targeting.ABSENT,
    }
    if found["salt_has_resources"] and found["wants_resources"]:
        return found | _of_resources(opts)
    return found


def _of_resources(opts: Mapping[str, Any]) -> dict[str, Any]:
    if not targeting.minion_faults.report():  # or these imports may be what has failed
        from saltext.k8s_bridge.targeting import inventory, minion, probe

        probe.run_once(opts)
    if cause := targeting.minion_faults.report():
        return {"resource_fault": cause}
    if cause := (minion.from_master or {}).get(targeting.MASTER_FAULT, ""):
        return {"resource_fault": f"on the master: {cause}"}
    try:
        count = len(inventory.listing(opts))
    except CommandExecutionError as error:
        return {"resource_error": str(error)}
    return {"resource_count": count, "is_stock_master": minion.from_master == {}}
