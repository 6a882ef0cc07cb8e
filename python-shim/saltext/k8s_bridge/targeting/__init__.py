"""Takes a job to the Kubernetes objects that it targets, and to no others.

docs/development/decisions.md has the design. This file and wrapping.py import
nothing of Salt's, so they can always say what has gone wrong.
"""

from __future__ import annotations

import importlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saltext.k8s_bridge.targeting.wrapping import Faults

TYPE = "kubernetes"
ABSENT = object()

# The keys that the master's part adds to a publication.
MATCHED = "kubernetes_resources"
"""Each ID that it has matched and authorised, with the minions that have registered it."""
MASTER_FAULT = "kubernetes_fault"
"""Why it could not match."""

SHOWN = "kubernetes_shown_resources"
"""The key of a minion's opts that has the names which Salt may know of."""

Load = dict[str, Any]

minion_faults = Faults("Kubernetes resources run no job")
master_faults = Faults("Cannot match kubernetes resources")


def salt_has_resources() -> bool:
    import salt.version

    return bool(salt.version.__saltstack_version__.major >= 3008)


def block_of(opts: Mapping[str, Any]) -> Any:
    """Return the pillar block, or ABSENT."""
    tree = (opts.get("pillar") or {}).get(opts.get("resource_pillar_key") or "resources")
    return tree.get(TYPE, ABSENT) if isinstance(tree, Mapping) else ABSENT


def is_on(opts: Mapping[str, Any]) -> bool:
    """Whether a master with these opts matches resources itself."""
    return str(opts.get("kubernetes.match_resources")).lower() not in ("false", "no", "off", "0")


def install() -> None:
    """Wrap Salt's methods. A process may be a minion, a master or a client, or all three."""
    for module, faults in {"minion": minion_faults, "master": master_faults}.items():
        with faults.at_start():
            if salt_has_resources():
                importlib.import_module(f"{__name__}.{module}").install()
    if Path(sys.argv[0]).name == "salt-master":  # where no wrapper may be left to report it
        master_faults.report()
