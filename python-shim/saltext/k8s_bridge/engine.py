"""What our engines share: one call of the binary after another, for as long as the minion runs."""

from __future__ import annotations

import asyncio
import copy
import logging
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import salt.minion
import salt.utils.event
from salt.defaults.events import MINION_PILLAR_REFRESH_COMPLETE
from salt.exceptions import CommandExecutionError, SaltClientError, SaltInvocationError

from saltext.k8s_bridge.host import Host

log = logging.getLogger(__name__)

LONGEST_PAUSE = 30


class EngineHost(Host):
    """A view of the minion, which lasts until the minion refreshes its pillar."""

    def __init__(self, opts: Mapping[str, Any], bus: Any, memory: dict[str, str]) -> None:
        # An engine is forked before the minion has any pillar.
        minion = salt.minion.SMinion(copy.deepcopy(dict(opts)))
        super().__init__(Host.dunders_of(minion.opts) | {"__salt__": minion.functions})
        self.opts = minion.opts
        self._bus, self._memory, self._is_outdated = bus, memory, False

    def is_outdated(self, wait: float = 0.01) -> bool:
        if not self._is_outdated:
            event = self._bus.get_event(wait, MINION_PILLAR_REFRESH_COMPLETE, auto_reconnect=True)
            self._is_outdated = event is not None
        return self._is_outdated

    def remember(self, key: str, text: str) -> None:
        """Keep a text for the next call, which may be in another process."""
        self._memory[key] = text
        if not text:
            del self._memory[key]

    def recall(self) -> dict[str, str]:
        return self._memory


def run(opts: Mapping[str, Any], subject: str, call: Callable[[EngineHost], object]) -> None:
    """subject is what is watched, for the log."""
    # Until the daemon has met its master, the two would race to make the minion's key.
    masters_key = Path(opts["pki_dir"], "minion_master.pub")
    while opts["file_client"] != "local" and not masters_key.exists():
        time.sleep(1)
    # The fork has the daemon's loop, which is running. Salt 3006 has its own Tornado for that.
    asyncio.set_event_loop(asyncio.new_event_loop())
    if tornado := sys.modules.get("salt.ext.tornado.ioloop"):
        tornado.IOLoop().make_current()
    memory: dict[str, str] = {}
    with salt.utils.event.get_event("minion", opts=opts, listen=True) as bus:
        while True:
            try:
                _call_until_outdated(EngineHost(opts, bus, memory), subject, call)
            except SaltClientError as error:
                log.error("Cannot watch %s without pillar: %s", subject, error)
                time.sleep(LONGEST_PAUSE)


def _call_until_outdated(
    host: EngineHost, subject: str, call: Callable[[EngineHost], object]
) -> None:
    last_error, pause = "", 0.0
    while not host.is_outdated():
        started = time.monotonic()
        try:
            call(host)
        except (CommandExecutionError, SaltInvocationError) as error:
            if last_error != (last_error := str(error)):
                log.error("Cannot watch %s: %s", subject, last_error)
            has_lasted = time.monotonic() - started > LONGEST_PAUSE
            pause = 0.5 if has_lasted else min(2 * pause + 0.5, LONGEST_PAUSE)
            host.is_outdated(wait=pause)
