"""Decides what a publication does to each resource: run there, or just be answered."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import salt.version

from saltext.k8s_bridge import batches, targets
from saltext.k8s_bridge.inventory import Inventory
from saltext.k8s_bridge.master import MATCHED

Load = Mapping[str, Any]

_PASSED_OVER = "not targeted"
# `salt -d` and manage.versions crash on an answer that is plain text.
_IN_PLACE_OF_TEXT = {"sys.doc": {}, "test.version": salt.version.__version__}
_MAYBE_A_BATCH = (
    f"not run: within {batches.WINDOW.seconds} s of a test.ping at a wildcard, a list looks like"
    " a batch of that wildcard; name resources with -C 'L@...' or -G"
)

_batches = batches.Batches()


@dataclass
class Plan:
    run: list[str] = field(default_factory=list)
    answers: dict[str, tuple[Any, int]] = field(default_factory=dict)
    """The return and retcode of each other name that the master awaits."""
    unawaited: list[str] = field(default_factory=list)
    """Those of run that the master knows only by their stand-ins."""

    def answer(self, names: Iterable[str], value: Any, retcode: int) -> None:
        self.answers |= dict.fromkeys(names, (value, retcode))


@dataclass
class Manager:
    """What a plan needs to know of the managing minion."""

    id: str
    known: Inventory
    functions: Container[str]
    """Those of resources."""
    state_runs: Container[str]
    housekeeping: Container[str]


def plan(manager: Manager, load: Load) -> Plan:
    result, function = Plan(), load["fun"]
    # A job of several functions has a list here, and Salt gives none to a resource.
    name = function if isinstance(function, str) else ",".join(function)
    names = targets.named(manager.known, load)
    is_list = load.get("tgt_type") == "list"
    if "jid" in load and MATCHED not in load:
        swept_up = [] if name in manager.state_runs else _swept_up(manager, load)
        if name == "test.ping":
            _batches.note_ping(load, names, swept_up)
        result.answer(swept_up, _IN_PLACE_OF_TEXT.get(name, _PASSED_OVER), 0)
        if is_list and names:
            names -= _hold_back(manager, name, names & _batches.strays(load), result)
    if name != function or name in manager.state_runs or name in manager.housekeeping:
        result.answer(names, f"{name} is not supported for a resource", 1)
        return result
    result.run, others = targets.once_each(manager.known, names, is_list)
    result.answers |= {other: (text, 0) for other, text in others.items()}
    result.unawaited = [each for each in result.run if each not in names]
    return result


def _swept_up(manager: Manager, load: Load) -> list[str]:
    """A stock master adds all of a minion's resources to a wildcard that matches it."""
    target = str(load["tgt"])
    is_wildcard = load.get("tgt_type", "glob") == "glob" and re.search(r"[*?\[]", target)
    if is_wildcard and any(fnmatch.fnmatch(manager.id, part) for part in target.split(",")):
        return manager.known.registered
    return []


def _hold_back(manager: Manager, function: str, strays: set[str], result: Plan) -> set[str]:
    """Answer for the names that a wildcard's batch may have swept up, and return them."""
    if function not in manager.functions:
        result.answer(strays, _PASSED_OVER, 0)
    elif function.partition(".")[0] in ("grains", "sys", "test"):  # which only read the inventory
        return set()
    else:
        result.answer(strays, _MAYBE_A_BATCH, 1)
    return strays
