"""The resources that the minion has found.

Salt rebuilds its loaders for each job, but a job inherits this module from the
daemon that forked it.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge.targeting import ABSENT, TYPE, block_of, minion_faults

log = logging.getLogger(__name__)

ID_GRAIN = "_id"
"""Among a stand-in's grains, since a master may overwrite resource_id. No label is so named."""


@dataclass(frozen=True)
class Resource:
    """resource/id.go explains the three names. An object without a namespace has no alias."""

    id: str
    alias: str
    stand_in: str
    grains: dict[str, Any]
    address: str = ""
    uid: str = ""

    def as_target(self, name: str) -> dict[str, Any]:
        """Return the __resource__ of a job, which holds all that the job needs."""
        return {"type": TYPE, "id": name, "address": self.address, "grains": self.grains}


@dataclass
class Inventory:
    block: Any = ABSENT
    resources: list[Resource] = field(default_factory=list)
    problems: Mapping[str, str] = field(default_factory=dict)
    """The log level of each message."""
    concurrency: int = 1
    is_assigned: bool = False
    """Whether managed_by names this minion."""
    claim: dict[str, Any] = field(default_factory=dict)
    """What claims.py has made of all this."""
    stored_claim: dict[str, Any] = field(default_factory=dict)
    """The last one that the master has taken."""

    def __post_init__(self) -> None:
        self.by_name = {
            name: each
            for each in self.resources
            for name in (each.id, each.alias, each.stand_in)
            if name
        }
        self.stand_ins = [each.stand_in for each in self.resources]

    def among(self, names: Iterable[str]) -> set[str]:
        return self.by_name.keys() & names


latest: dict[str, Inventory] = {}
"""By the minion's ID."""


def of(opts: Mapping[str, Any]) -> Inventory:
    """Return what is known. The objects of another block may be in another cluster."""
    known, block = latest.get(opts["id"]), block_of(opts)
    return known if known and known.block == block else Inventory(block)


def refresh(opts: Mapping[str, Any]) -> Inventory:
    latest[opts["id"]] = _renewed(opts, of(opts))
    return latest[opts["id"]]


def _renewed(opts: Mapping[str, Any], known: Inventory) -> Inventory:
    """Ask the cluster, and keep what is known if that fails."""
    # A master imports this module too, and never starts the binary.
    from saltext.k8s_bridge.bridge import call_hook
    from saltext.k8s_bridge.host import Host

    if known.block is ABSENT:
        return known
    try:
        arguments = {"config": known.block, "minion": opts["id"]}
        found = call_hook(Host(Host.dunders_of(opts)), "resource.discover", **arguments)
        found["resources"] = [Resource(**each) for each in found["resources"]]
    except SaltInvocationError as error:
        # The faulty block may have been meant to narrow the targets.
        found = {"problems": {f"No {TYPE} resource is registered: {error}": "error"}}
    except CommandExecutionError as error:
        found = {name: getattr(known, name) for name in ("resources", "concurrency", "is_assigned")}
        found["problems"] = {f"Cannot discover {TYPE} resources: {error}": "error"}
    for message, level in found["problems"].items():
        if message not in known.problems:
            getattr(log, level)("%s", message)
    return Inventory(known.block, claim=known.claim, stored_claim=known.stored_claim, **found)


def listing(opts: Mapping[str, Any]) -> dict[str, Any]:
    """Return the grains by ID, as people write it."""
    known = of(opts)
    if known.block is not ABSENT and (cause := minion_faults.report()):
        raise CommandExecutionError(f"resources run no job: {cause}")
    if known is not latest.get(opts["id"]):  # as under salt-call
        known = _renewed(opts, known)
    errors = [message for message, level in known.problems.items() if level == "error"]
    if errors and not known.resources:
        raise CommandExecutionError("; ".join(errors))
    return {each.alias or each.id: each.grains for each in known.resources}
