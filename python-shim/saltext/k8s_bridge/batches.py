"""Tells the batches of a wildcard from other lists, on a stock master.

--batch pings its target, and then sends the job to lists of all that answered.
Resources must answer a wildcard, so those lists name them. Nothing but the ping
marks such a list: all batches share one job ID, made right after it.
"""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import Any

WINDOW = datetime.timedelta(seconds=30)
"""Twice the time that a ping waits for a minion that is down."""

_MEMORY = 1000


class Batches:
    def __init__(self) -> None:
        self._wildcards: dict[Any, tuple[datetime.datetime, set[str]]] = {}
        """Each user's last wildcard ping, and the names that no ping has meant since."""
        self._strays: dict[str, set[str]] = {}
        """The verdict on each recent list, which later pings must not change."""

    def note_ping(self, load: Mapping[str, Any], meant: set[str], swept_up: list[str]) -> None:
        user, sent = load.get("user"), _time_of(load)
        if swept_up and sent:
            self._wildcards[user] = (sent, set(swept_up))
        elif user in self._wildcards and load.get("tgt_type") != "list":
            pinged, names = self._wildcards[user]
            self._wildcards[user] = (pinged, names - meant)

    def strays(self, load: Mapping[str, Any]) -> set[str]:
        """Return the names that may be in this list only for having answered a wildcard."""
        jid, sent = load["jid"], _time_of(load)
        pinged, names = self._wildcards.get(load.get("user"), (None, set()))
        follows = pinged and sent and pinged <= sent <= pinged + WINDOW
        self._strays[jid] = self._strays.pop(jid, names if follows else set())
        if len(self._strays) > _MEMORY:
            del self._strays[next(iter(self._strays))]
        return self._strays[jid]


def _time_of(load: Mapping[str, Any]) -> datetime.datetime | None:
    try:
        return datetime.datetime.strptime(str(load["jid"])[:20], "%Y%m%d%H%M%S%f")
    except ValueError:  # the user's own job ID
        return None
