"""Keeps two minions that have the same ID from both running a job.

Each puts a claim to its IDs into the mine, and reads the others' before it runs
one. As each writes before it reads, at least one of two sees the other. Every
minion can read the mine, so a claim holds only digests.
"""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from saltext.k8s_bridge.targeting import Load
from saltext.k8s_bridge.targeting.inventory import Inventory

log = logging.getLogger(__name__)

Claim = dict[str, Any]
"""objects has each UID by ID, and since is when managed_by was first seen to name the minion."""

_FUNCTION = "kubernetes_resources"


def _digest(text: str) -> str:
    return text and hashlib.sha256(text.replace("/", ":").encode()).hexdigest()[:16]


def renew(known: Inventory) -> None:
    since = (known.claim.get("since") or time.time()) if known.is_assigned else 0
    objects = {_digest(each.id): _digest(each.uid) for each in known.resources}
    known.claim = {"objects": objects, "since": since}


def request_to_store(minion: str, claim: Claim) -> Load:
    return {"cmd": "_mine", "id": minion, "data": {_FUNCTION: claim}, "clear": False}


class Own(NamedTuple):
    minion: str
    claim: Claim
    is_stored: bool
    """Whether the master had it when the job came."""


def settle(
    ask: Callable[[Load], Any],
    own: Own,
    names: list[str],
    registered: Mapping[str, list[str]] | None,
) -> dict[str, str]:
    """Return the names that this minion may not run: each with a refusal, or "" if another runs it.

    ask sends a request to the master. registered has the minions of each name, if the
    master has told them.
    """
    me = own.minion
    if not names or (registered and all(registered[name] == [me] for name in names)):
        return {}
    claims = _exchange(ask, own)
    same_cluster = {me, *(each for each in claims if _share_an_object(own.claim, claims[each]))}
    withheld = {}
    for name in names:
        holders = [each for each in claims if _digest(name) in claims[each]["objects"]]
        minions = sorted(registered[name] if registered else holders)
        if len(minions) < 2:
            continue
        if not same_cluster.issuperset(minions):
            withheld[name] = _refusal(minions, is_one_cluster=False)
            continue
        *_, (second_since, _), (since, last) = sorted((claims[e]["since"], e) for e in minions)
        if since == second_since:
            withheld[name] = _refusal(minions, is_one_cluster=True)
        elif last != me:
            withheld[name] = ""
    return withheld


def _exchange(ask: Callable[[Load], Any], own: Own) -> dict[str, Claim]:
    """Return each minion's claim, once the others can see this one's."""
    me = own.minion
    read = {"cmd": "_mine_get", "id": me, "tgt": "*", "fun": _FUNCTION, "tgt_type": "glob"}
    found = ask(read) or {}
    was_seen = own.is_stored and found.get(me) == own.claim
    if found.get(me) != own.claim:  # as after mine.flush
        ask(request_to_store(me, own.claim))
        found = ask(read) or {}
    if me not in found:
        log.warning("Cannot see which IDs other minions have: allow %s in mine_get", _FUNCTION)
    # Another minion may have run the job before it could see this claim, so that must not win.
    mine = own.claim if was_seen else own.claim | {"since": 0}
    return {minion: claim for minion, claim in found.items() if _is_claim(claim)} | {me: mine}


def _is_claim(value: Any) -> bool:
    """Any minion may put anything into the mine."""
    return (
        isinstance(value, dict)
        and isinstance(value.get("objects"), dict)
        and isinstance(value.get("since"), (int, float))
    )


def _share_an_object(one: Claim, other: Claim) -> bool:
    """A shared UID proves one cluster, which an address would not, and needs no further right."""
    return any(uid and other["objects"].get(key) == uid for key, uid in one["objects"].items())


def _refusal(minions: list[str], is_one_cluster: bool) -> str:
    problem = f"not run: {' and '.join(minions)} each have this ID"
    gone = "If one is gone for good, delete its key."
    if is_one_cluster:
        return f"{problem}; name one as managed_by in the pillar block. {gone}"
    return (
        f"{problem}, for what may be different clusters; give each cluster's pillar block"
        f" an id_prefix or, if it is one cluster, name one minion as managed_by. {gone}"
    )
