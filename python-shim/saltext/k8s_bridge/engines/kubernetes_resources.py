"""Refreshes the minion's Kubernetes resources whenever they change.

.. code-block:: yaml

    engines:
      - kubernetes_resources:
          debounce: 1
"""

from __future__ import annotations

import asyncio
import copy
import logging
import time
from pathlib import Path
from typing import Any

import salt.minion
import salt.utils.event
from salt.defaults.events import MINION_PILLAR_REFRESH_COMPLETE
from salt.exceptions import CommandExecutionError, SaltClientError, SaltInvocationError

from saltext.k8s_bridge import targeting
from saltext.k8s_bridge.bridge import call_hook
from saltext.k8s_bridge.host import Host

log = logging.getLogger(__name__)

__opts__: dict[str, Any]

_RETRY_SECONDS = 30


class _EngineHost(Host):
    """A view of the minion, which lasts until the minion refreshes its pillar."""

    def __init__(self, bus: Any) -> None:
        # An engine is forked before the minion has any pillar.
        minion = salt.minion.SMinion(copy.deepcopy(dict(__opts__)))
        super().__init__(Host.dunders_of(minion.opts) | {"__salt__": minion.functions})
        self.block = targeting.block_of(minion.opts)
        self._bus, self._is_outdated = bus, False

    def is_outdated(self, wait: float = 0.01) -> bool:
        if not self._is_outdated:
            event = self._bus.get_event(wait, MINION_PILLAR_REFRESH_COMPLETE, auto_reconnect=True)
            self._is_outdated = event is not None
        return self._is_outdated


def __virtual__() -> tuple[bool, str]:
    return targeting.salt_has_resources(), "resources need Salt 3008"


def start(debounce: float = 1) -> None:
    """debounce is the seconds between a change and the refresh, in which others can join it."""
    # Until the daemon has met its master, the two would race to make the minion's key.
    while not Path(__opts__["pki_dir"], "minion_master.pub").exists():
        time.sleep(1)
    asyncio.set_event_loop(asyncio.new_event_loop())  # in place of the daemon's, from the fork
    with salt.utils.event.get_event("minion", opts=__opts__, listen=True) as bus:
        while True:
            try:
                _follow(_EngineHost(bus), debounce)
            except SaltClientError as error:
                log.error("Cannot watch kubernetes resources without pillar: %s", error)
                time.sleep(_RETRY_SECONDS)


def _follow(host: _EngineHost, debounce: float) -> None:
    last_error = ""
    while not host.is_outdated():
        try:
            if host.block is not targeting.ABSENT:
                arguments = {"config": host.block, "minion": __opts__["id"], "debounce": debounce}
                call_hook(host, "resource.watch", **arguments)
                continue
        except (CommandExecutionError, SaltInvocationError) as error:
            if last_error != (last_error := str(error)):
                log.error("Cannot watch kubernetes resources: %s", last_error)
        host.is_outdated(wait=_RETRY_SECONDS)
