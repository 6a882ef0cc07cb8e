"""Which states follow one another, with nothing between them that could change a cluster.

The states of one sequence may share reads; see internal/kube/shared.go.
"""

from __future__ import annotations

import datetime
import itertools
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Low = Mapping[str, Any]

# With one of these, Salt runs something else right before a state, after it or beside it.
_OTHER_CODE = {
    *("unless", "onlyif", "creates", "check_cmd", "parallel"),
    *("reload_pillar", "reload_grains", "reload_modules", "force_reload_modules"),
    *("prereq", "prerequired", "__prereq__"),
}


def _tag(low: Low) -> str:
    return "_|-".join(str(low[key]) for key in ("state", "__id__", "name", "fun"))


def _likeness(low: Low) -> tuple[str, str]:
    return low["fun"], str(low.get("namespace"))


def _runs_other_code(low: Low) -> bool:
    return not _OTHER_CODE.isdisjoint(low) or "__slot__:" in repr(low)


class _Run:
    """What a run's states say, before Salt has put values in the place of their slots."""

    def __init__(self, key: object, module: str, chunks: Sequence[Low]) -> None:
        self.key = key
        ours = [low for low in chunks if low["state"] == module]
        self.alike = Counter(map(_likeness, ours))
        self.plain = {_tag(low) for low in ours if not _runs_other_code(low)}
        self.neighbours = set(itertools.pairwise(map(_tag, chunks)))
        self.parallel = [_tag(low) for low in chunks if low.get("parallel")]

    def has_unfinished(self, running: Mapping[str, Any]) -> bool:
        return any(tag in running and "__parallel__" not in running[tag] for tag in self.parallel)


class _Member(NamedTuple):
    tag: str
    results_before: int
    time: str


class _Latest(threading.local):
    run: _Run | None = None
    member: _Member | None = None
    number = 0


_latest = _Latest()


def run_key(dunders: Mapping[str, Any]) -> tuple[Any, str | None]:
    """Return the state run's ID, and when its first state started, if one has ended.

    The ID alone is an address in memory, which a later run may get too.
    """
    results = (dunders.get("__running__") or {}).values()
    return dunders.get("__instance_id__"), next((each.get("start_time") for each in results), None)


def end() -> None:
    """Call this before running what could change a cluster."""
    _latest.member = None


def join(dunders: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of a Call that place the current state in its sequence, if it is in one."""
    low, running = dunders.get("__low__"), dunders.get("__running__") or {}
    run, previous, _latest.member = _latest.run, _latest.member, None
    if not low:
        return {}
    tag = _tag(low)
    if not (run and previous and _follows(run, previous, tag, running)):
        _latest.number += 1
        _, first = key = run_key(dunders)
        if not (run and first and run.key == key):
            run = _latest.run = _Run(key, low["state"], dunders.get("__lowstate__") or [])
    if tag not in run.plain or run.has_unfinished(running):
        return {}
    _latest.member = _Member(tag, len(running), datetime.datetime.now().time().isoformat())
    return {"sequence": _latest.number, "alike": run.alike[_likeness(low)]}


def _follows(run: _Run, previous: _Member, tag: str, running: Mapping[str, Any]) -> bool:
    started = running.get(previous.tag, {}).get("start_time")
    return (
        (previous.tag, tag) in run.neighbours
        and len(running) == previous.results_before + 1
        and started is not None
        and started <= previous.time  # or else it is of a later run
    )
