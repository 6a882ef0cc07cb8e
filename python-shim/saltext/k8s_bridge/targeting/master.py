"""The wrappers on a master, which match objects by their IDs and tell the minions.

Salt goes on matching minions, and the resources of other types.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from salt.utils.minions import CkMinions, nodegroup_comp

from saltext.k8s_bridge.targeting import (
    MASTER_FAULT,
    MATCHED,
    Load,
    client,
    is_on,
    loaders,
    master_faults,
)
from saltext.k8s_bridge.targeting.registry import Registry
from saltext.k8s_bridge.targeting.targets import Target, looks_like_id
from saltext.k8s_bridge.targeting.wrapping import Original, wrap

_is_daemon_wrapped = False


def install() -> None:
    wrap(CkMinions, "__init__", _init, master_faults)
    _wrap_daemon()
    wrap(CkMinions, "check_minions", _check_minions, master_faults)
    client.install()


def _init(original: Original, _: Any) -> Any:
    _wrap_daemon()
    return original()


def _wrap_daemon() -> None:
    """Only a master's daemon pays for importing these, and it may load this package first."""
    global _is_daemon_wrapped
    if _is_daemon_wrapped or "salt.master" not in sys.modules:
        return
    _is_daemon_wrapped = True
    with master_faults.at_start():
        import salt.utils.job
        from salt.channel.server import PubServerChannel
        from salt.master import ClearFuncs

        wrap(ClearFuncs, "_prep_pub", _prep_pub, master_faults)
        wrap(PubServerChannel, "wrap_payload", _wrap_payload, master_faults)
        wrap(salt.utils.job, "store_job", _store_job, master_faults)


def _check_minions(
    original: Original, matcher: Any, expr: Any, tgt_type: str, delimiter: str, fun: Any
) -> Any:
    """Give each object by its ID with colons, which lets publisher_acl compare targets."""
    if not is_on(matcher.opts) or master_faults.report():
        return original()
    registry = Registry(matcher)
    if not registry.stand_ins:
        return original()
    target = _target(matcher.opts, expr, tgt_type, delimiter)
    listed, with_slashes = _without_slashes(expr, tgt_type)
    found = original.but(expr=listed) if with_slashes else original()
    others = [name for name in found["minions"] if not registry.is_stand_in(name)]
    # Salt hides a failure to match, such as for a backslash in a list, but for this key.
    if not target.may_reach_objects or "ssh_minions" not in found:
        return found | {"minions": others}
    known, _ = registry.read(with_grains=bool(target.grains))
    others = [name for name in others if name not in known.by_name]
    objects = (
        [] if _skips_objects(matcher.opts, target, fun, others) else sorted(target.objects(known))
    )
    missing = [name for name in (*found["missing"], *with_slashes) if name not in known.by_name]
    return found | {"minions": others + objects, "missing": missing}


def _target(opts: Mapping[str, Any], expression: Any, kind: str, delimiter: str = ":") -> Target:
    if kind == "nodegroup":
        expression, kind = f"N@{expression}", "compound"
    if kind.startswith("compound") and isinstance(expression, str):
        groups = opts.get("nodegroups", {})
        expression = [
            each
            for word in expression.split()
            for each in (nodegroup_comp(word[2:], groups) if word.startswith("N@") else [word])
        ]
    return Target(expression, kind, delimiter)


def _without_slashes(expression: Any, kind: str) -> tuple[Any, list[str]]:
    """Take IDs with a slash out of lists, where one makes Salt match nothing. Return them too."""
    taken: list[str] = []

    def kept(names: Sequence[Any]) -> list[Any]:
        taken.extend(name for name in names if "/" in str(name))
        return [name for name in names if "/" not in str(name)]

    if kind == "list" and isinstance(expression, (str, list, tuple)):
        expression = kept(expression.split(",") if isinstance(expression, str) else expression)
    elif kind.startswith("compound") and isinstance(expression, str):
        expression = " ".join(
            "L@" + ",".join(kept(word[2:].split(","))) if word.startswith("L@") else word
            for word in expression.split()
        )
    return expression, taken


def _skips_objects(
    opts: Mapping[str, Any], target: Target, function: Any, others: list[str]
) -> bool:
    """Whether a job that matches minions by a grain must skip objects, which lack its function.

    If the function is misspelt, the minions still fail the job.
    """
    is_for_minions = bool(function and others) and not target.is_explicit
    return is_for_minions and not loaders.objects_have(opts, function)


def _prep_pub(
    original: Original, master: Any, minions: list[str], clear_load: Load, extra: Load
) -> Any:
    """minions is changed in place, since the client is told to await that very list."""
    if not is_on(master.opts):
        return original()
    if cause := master_faults.report():
        master_faults.forget()
        return original() | {MASTER_FAULT: cause}
    matched = {}
    if any(map(looks_like_id, minions)):
        known, managers = Registry(master.ckminions).read(with_grains=False)
        target = _target(master.opts, clear_load["tgt"], clear_load["tgt_type"])
        others = [name for name in minions if name not in managers]
        if not _skips_objects(master.opts, target, extra.get(client.BATCH_FUNCTION), others):
            matched = {name: sorted(managers[name]) for name in minions if name in managers}
        sole = known.by_name.get(target.sole_id)
        if sole and sole.id in matched and target.sole_id == sole.alias:
            matched = {sole.alias: matched[sole.id]}
        minions[:] = [*others, *matched]
    load = original() | {MATCHED: matched}
    # Minions match a target themselves, and none has been authorised. A syndic needs it as it is.
    if matched and len(matched) == len(minions) and not master.opts.get("order_masters"):
        load |= {"tgt": list(matched), "tgt_type": "list"}
    return load


def _wrap_payload(original: Original, _: Any, load: Load) -> Any:
    """Over TCP a glob or a list goes only to the minions that are its topics."""
    package = original()
    if "topic_lst" not in package or not load.get(MATCHED):
        return package
    managers = (minion for minions in load[MATCHED].values() for minion in minions)
    return package | {"topic_lst": list({*package["topic_lst"], *managers})}


def _store_job(original: Original, opts: Mapping[str, Any], load: Load) -> Any:
    """Keep the return of an ID with a slash under that with colons. The minion fires its event."""
    name = str(load.get("id"))
    if not (is_on(opts) and looks_like_id(name) and "/" in name):
        return original()
    return original.but(load=load | {"id": name.replace("/", ":")}, event=None)
