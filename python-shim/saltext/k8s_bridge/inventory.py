"""The resources that the minion has found.

Salt rebuilds its loaders for each job, but a job inherits this module from the
daemon that forked it.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import salt.loader
from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge.bridge import Bridge
from saltext.k8s_bridge.host import Host
from saltext.k8s_bridge.master import TYPE

log = logging.getLogger(__name__)

SALT_HAS_RESOURCES = hasattr(salt.loader, "resource")


@dataclass(frozen=True)
class Resource:
    """resource/id.go explains the three names. One that an object lacks is empty."""

    id: str
    alias: str
    stand_in: str
    address: str
    grains: dict[str, Any]

    @property
    def bearer(self) -> str:
        """The one name that is in the master's registry, and has grains there."""
        return self.stand_in or self.id


class Inventory:
    def __init__(
        self,
        block: Any,
        resources: Iterable[Resource] = (),
        problems: Mapping[str, str] | None = None,
    ) -> None:
        self.block = block
        self.resources = list(resources)
        self.problems = problems or {}
        """The log level of each message."""
        self.by_name = {
            name: each
            for each in self.resources
            for name in (each.id, each.alias, each.stand_in)
            if name
        }
        self.registered = [each.bearer for each in self.resources]

    def among(self, names: Iterable[str]) -> set[str]:
        return self.by_name.keys() & names


ABSENT = object()
latest = Inventory(ABSENT)


def block_of(opts: Mapping[str, Any]) -> Any:
    """Return the pillar block, or ABSENT."""
    if not SALT_HAS_RESOURCES:
        return ABSENT
    from salt.utils.resources import pillar_resources_tree

    return pillar_resources_tree(opts).get(TYPE, ABSENT)


def of(opts: Mapping[str, Any]) -> Inventory:
    """Return what is known. The objects of another block may be in another cluster."""
    block = block_of(opts)
    return latest if latest.block == block else Inventory(block)


def refresh(opts: Mapping[str, Any]) -> None:
    global latest
    latest = _renewed(opts, of(opts))


def _renewed(opts: Mapping[str, Any], known: Inventory) -> Inventory:
    """Ask the cluster, and keep what is known if that fails."""
    try:
        found = _discover(opts, known.block)
        resources, problems = [Resource(**each) for each in found["resources"]], found["problems"]
    except SaltInvocationError as error:
        # The faulty block may have been meant to narrow the targets.
        resources, problems = [], {f"No {TYPE} resource is registered: {error}": "error"}
    except CommandExecutionError as error:
        resources = known.resources
        problems = {f"Cannot discover {TYPE} resources: {error}": "error"}
    for message, level in problems.items():
        if message not in known.problems:
            getattr(log, level)("%s", message)
    return Inventory(known.block, resources, problems)


def _discover(opts: Mapping[str, Any], block: Any) -> Any:
    # Salt discovers resources before it has loaded any execution module.
    host = Host({"__salt__": salt.loader.raw_mod(opts, "config", None)})
    return call_hook(host, "resource.discover", config=block, minion=opts["id"])


def call_hook(host: Host, name: str, **arguments: Any) -> Any:
    """Make one call in a bridge of its own."""
    bridge = Bridge()
    try:
        return bridge.call(host, f"hooks:{name}", arguments)[0]
    finally:
        bridge.process.stop()


def listing(opts: Mapping[str, Any]) -> dict[str, Any]:
    """Return the grains by ID, as people write it."""
    known = of(opts)
    if known is not latest and known.block is not ABSENT:  # as under salt-call
        known = _renewed(opts, known)
    errors = [message for message, level in known.problems.items() if level == "error"]
    if errors and not known.resources:
        raise CommandExecutionError("; ".join(errors))
    return {each.alias or each.id: each.grains for each in known.resources}
