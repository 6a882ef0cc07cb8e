"""Keeps a job away from the resources that it does not name, and from their minion.

Salt sends any wildcard, regular expression or negation to all of a minion's
resources, forks for each, and runs state.apply on the minion itself when a
resource matches. No supported hook prevents that, so this file, and no other,
wraps private methods of the minion.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import salt.minion
from salt.daemons.masterapi import valid_minion_tag
from salt.loader.context import resource_ctxvar
from salt.utils.event import tagify

from saltext.k8s_bridge import dispatch, id_grain, inventory, targets
from saltext.k8s_bridge.master import MATCHED, TYPE

Load = dict[str, Any]
Targets = list[dict[str, str]]

RETCODE = "kubernetes_retcode"
"""A key of __resource__. Where jobs are threads, they may share the one in __context__."""

_NEEDED = (
    "_MERGE_RESOURCE_FUNS",
    "_NO_RESOURCE_FUNS",
    "_fire_master",
    "_fire_master_main",
    "_resolve_resource_targets",
    "_return_pub",
    "_spawn_background",
    "_target_load",
)


@functools.cache
def install() -> list[str]:
    """Install the guard, once. Return what this Salt lacks for it, if anything."""
    minion = salt.minion.Minion
    missing = [name for name in _NEEDED if not hasattr(minion, name)]
    if not missing:
        narrowed = _narrowing(minion._resolve_resource_targets)
        minion._resolve_resource_targets = narrowed
        salt.minion.SMinion._resolve_resource_targets = narrowed  # for salt-call -r
        minion._target_load = _sparing(minion._target_load)
        minion._return_pub = _announcing(minion._return_pub)
    return missing


def _narrowing(resolve: Callable[[Any, Load], Targets]) -> Callable[[Any, Load], Targets]:
    @functools.wraps(resolve)
    def narrowed(minion: Any, load: Load) -> Targets:
        has_others = any(kind != TYPE for kind in minion.opts.get("resources", {}))
        found = resolve(minion, load) if has_others else []
        manager = dispatch.Manager(
            minion.opts["id"],
            inventory.of(minion.opts),
            getattr(minion, "resource_loaders", {}).get(TYPE, ()),
            minion._MERGE_RESOURCE_FUNS,
            minion._NO_RESOURCE_FUNS,
        )
        plan = dispatch.plan(manager, load)
        if plan.answers and "jid" in load:  # salt-call has nobody to answer
            minion._spawn_background(minion._fire_master_main(events=_events(minion, load, plan)))
        others = [target for target in found if target["type"] != TYPE]
        return others + [{"id": name, "type": TYPE} for name in plan.run]

    return narrowed


def _events(minion: Any, load: Load, plan: dispatch.Plan) -> list[Load]:
    events = []
    if plan.unawaited:
        # As from a syndic. Otherwise the command line would end with the stand-ins' answers.
        tag = tagify([load["jid"], "resources", minion.opts["id"]], "job")
        events.append({"tag": tag, "data": {"jid": load["jid"], "minions": plan.unawaited}})
    for name, (value, retcode) in plan.answers.items():
        answer = {"resource_id": name, "return": value, "out": "nested", **_status(retcode)}
        events.append(_return_event(minion, load, answer))
    return events


def _status(retcode: int) -> Load:
    return {"retcode": retcode, "success": retcode == 0}


def _sparing(target_load: Callable[[Any, Load], bool]) -> Callable[[Any, Load], bool]:
    @functools.wraps(target_load)
    def spared(minion: Any, load: Load) -> bool:
        is_wanted = target_load(minion, load)
        load.pop(MATCHED, None)
        if inventory.block_of(minion.opts) is inventory.ABSENT:  # no hook tells of its removal
            id_grain.publish(minion.opts, [])
        if load.get("tgt_type") != "compound" or "resource_targets" not in load:
            return is_wanted
        words = targets.words(load["tgt"])
        if not any(map(targets.is_about_resources, words)):
            return is_wanted
        # To Salt, T@ also matches the minion that manages the resource. Its own
        # verdict on a target without that term is the right one for the minion.
        words = [f"T@no-{TYPE}" if targets.is_about_resources(word) else word for word in words]
        as_minion = {**load, "tgt": words, MATCHED: []}
        target_load(minion, as_minion)
        load["minion_is_target"] = as_minion["minion_is_target"]
        return bool(load["minion_is_target"] or load["resource_targets"])

    return spared


def _announcing(return_pub: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(return_pub)
    def announced(minion: Any, ret: Load, *args: Any, **kwargs: Any) -> Any:
        if retcode := resource_ctxvar.get({}).get(RETCODE):
            ret |= _status(retcode)
        # The master drops the return of an ID with a slash, but passes an event on.
        name = ret.get("resource_id", "")
        if "/" in name and name in inventory.latest.by_name:
            minion._fire_master(events=[_return_event(minion, ret, ret)])
        return return_pub(minion, ret, *args, **kwargs)

    return announced


def _return_event(minion: Any, job: Load, answer: Load) -> Load:
    tag = tagify([job["jid"], "ret", answer["resource_id"]], "job")
    return {
        # The master drops a tag that ends as pod:shop/new does. The ID is also in the data.
        "tag": tag if valid_minion_tag(tag) else f"{tag}/",
        "data": {**answer, "id": minion.opts["id"], "jid": job["jid"], "fun": job["fun"]},
    }
