"""Keeps a job away from the resources that it does not name.

Salt sends any wildcard, regular expression or negation to all of a minion's
resources, and runs state.apply on the minion itself when a resource matches. No
supported hook prevents that, so this file, and no other, wraps private methods
of the minion.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import salt.minion
from salt.utils.event import tagify

from saltext.k8s_bridge import inventory
from saltext.k8s_bridge.inventory import TYPE

Load = dict[str, Any]
Targets = list[dict[str, str]]

_NEEDED = (
    "_MERGE_RESOURCE_FUNS",
    "_fire_master",
    "_fire_master_main",
    "_is_pure_resource_target",
    "_resolve_resource_targets",
    "_resource_matches_compound",
    "_return_pub",
    "_spawn_background",
)


@functools.cache
def install() -> list[str]:
    """Install the guard, once. Return what this Salt lacks for it, if anything."""
    minion = salt.minion.Minion
    missing = [name for name in _NEEDED if not hasattr(minion, name)]
    if not missing:
        minion._resolve_resource_targets = _narrowing(minion._resolve_resource_targets)
        minion._return_pub = _announcing(minion._return_pub)
    return missing


def _narrowing(resolve: Callable[[Any, Load], Targets]) -> Callable[[Any, Load], Targets]:
    @functools.wraps(resolve)
    def narrowed(minion: Any, load: Load) -> Targets:
        targets = ours = resolve(minion, load)
        if load.get("tgt_type") == "compound":
            ours = resolve(minion, {**load, "tgt": [_as_master(word) for word in _words(load)]})
        matched = [target["id"] for target in ours if target["type"] == TYPE]
        chosen, answers = _choose(minion, load, matched)
        if answers:
            # The master waits for these, and would call the job a failure without them.
            events = [_return_event(minion, load, answer) for answer in answers]
            minion._spawn_background(minion._fire_master_main(events=events))
        others = [target for target in targets if target["type"] != TYPE]
        return others + [{"id": name, "type": TYPE} for name in chosen]

    return narrowed


def _words(load: Load) -> list[str]:
    return load["tgt"].split() if isinstance(load["tgt"], str) else list(load["tgt"])


def _as_master(word: str) -> str:
    """Give a compound's word the meaning that it has on the master."""
    if word in inventory.grains or word in inventory.aliases:
        return f"T@{TYPE}:{word}"
    return "L@" if word.startswith("E@") else word


def _choose(minion: Any, load: Load, matched: list[str]) -> tuple[list[str], list[Load]]:
    """Return the resources to run the job on, and answers for those that are passed over."""
    target, kind = load["tgt"], load.get("tgt_type", "glob")
    is_state_run = isinstance(load["fun"], str) and load["fun"] in minion._MERGE_RESOURCE_FUNS
    if kind == "glob" and any(character in str(target) for character in "*?["):
        if is_state_run or not minion.matchers["glob_match.match"](target):
            return [], []
        return [], _answers(minion.opts.get("resources", {}).get(TYPE, []), "not targeted")
    if not _selects_resources(minion, target, kind):
        return [], []
    # To the master a negation holds only minions, and an alias would slip through one.
    if kind == "compound" and "not" in _words(load):
        return [], _answers(matched, "a target with 'not' reaches no resource", retcode=1)
    if is_state_run and not minion._is_pure_resource_target(load):
        return [], _answers(matched, f"{load['fun']} is not supported for a resource", retcode=1)
    # An object runs a job once, even if both of its names match.
    names = dict.fromkeys(matched)
    repeats = {name: None for name in names if inventory.aliases.get(name) in names}
    chosen = [name for name in names if name not in repeats]
    return chosen, _answers(list(repeats), "answered under its other ID")


def _selects_resources(minion: Any, target: Any, kind: str) -> bool:
    if kind == "compound":
        # What matches even a resource with no name and no grains, as 'not web1'
        # does, says nothing about resources.
        return not minion._resource_matches_compound(target, "\0:\0", {}, {})
    return kind in ("glob", "list", "grain", "grain_pcre")


def _answers(names: list[str], text: str, retcode: int = 0) -> list[Load]:
    return [
        {"resource_id": name, "return": text, "retcode": retcode, "success": retcode == 0}
        for name in names
    ]


def _announcing(return_pub: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(return_pub)
    def announced(minion: Any, ret: Load, *args: Any, **kwargs: Any) -> Any:
        # The master drops the return of an ID with a slash, but passes an event on.
        if ret.get("resource_id") in inventory.aliases:
            minion._fire_master(events=[_return_event(minion, ret, ret)])
        return return_pub(minion, ret, *args, **kwargs)

    return announced


def _return_event(minion: Any, job: Load, answer: Load) -> Load:
    return {
        "tag": tagify([job["jid"], "ret", answer["resource_id"]], "job"),
        "data": {**answer, "id": minion.opts["id"], "jid": job["jid"], "fun": job["fun"]},
    }
