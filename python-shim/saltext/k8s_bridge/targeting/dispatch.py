"""Decides what a publication does to each of a minion's resources."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import salt.version

from saltext.k8s_bridge.targeting import MASTER_FAULT, MATCHED, Load, loaders
from saltext.k8s_bridge.targeting.inventory import Inventory
from saltext.k8s_bridge.targeting.targets import Target, is_wildcard

_SEE_HELP = "its sys.doc lists what is, such as kuberesource_cmd.run"
_INSTALL = "install saltext-k8s-bridge on the master"
_PING, _FIND_JOB = "test.ping", "saltutil.find_job"
_NOT_TARGETED = "not targeted"
# `salt -d` and manage.versions crash on an answer that is plain text.
_IN_PLACE_OF_TEXT = {"sys.doc": {}, "test.version": salt.version.__version__}
# A master before 3008.7 adds no resource to a wildcard for these.
_STATE_RUNS = ("state.apply", "state.highstate", "state.single", "state.sls", "state.sls_id")
_JOBS_REMEMBERED = 100

_names_by_job: dict[str, set[str]] = {}
_pinged_with_their_ids: set[str] = set()
"""The stand-ins that the last ping meant. That decides their answer in a batch, never what runs."""


@dataclass
class Plan:
    """The master awaits each name in here but those of unawaited."""

    run: list[str] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)
    answers: dict[str, Any] = field(default_factory=dict)
    """Those that are no result, and fail nothing."""
    unawaited: list[str] = field(default_factory=list)

    def refuse(self, names: Iterable[str], reason: str) -> None:
        self.refusals |= dict.fromkeys(sorted(names), reason)

    def skip(self, names: Iterable[str], function: str) -> None:
        self.answers |= dict.fromkeys(sorted(names), _IN_PLACE_OF_TEXT.get(function, _NOT_TARGETED))


def _without_repeats(jid: str, plan: Plan) -> Plan:
    """A job can come twice, as through two masters. Salt drops the second only for the host."""
    if not (plan.run or plan.refusals or plan.answers):
        return plan
    _names_by_job[jid] = seen = _names_by_job.pop(jid, set())
    if len(_names_by_job) > _JOBS_REMEMBERED:
        del _names_by_job[next(iter(_names_by_job))]
    new = Plan(
        [name for name in plan.run if name not in seen],
        {name: reason for name, reason in plan.refusals.items() if name not in seen},
        {name: value for name, value in plan.answers.items() if name not in seen},
        plan.unawaited,
    )
    seen.update(new.run, new.refusals, new.answers)
    return new


class Publication:
    """A job as the master sent it, on its way to the resources of one minion."""

    def __init__(self, minion: Any, known: Inventory, load: Load, matches_minion: bool) -> None:
        self._minion, self._known, self._load = minion, known, load
        self._matches_minion = matches_minion
        functions = load["fun"] if isinstance(load["fun"], list) else [load["fun"]]
        self._function = ",".join(map(str, functions))
        self._unsupported = f"{self._function} is not supported for a resource; {_SEE_HELP}"
        self._kind = str(load.get("tgt_type", "glob"))
        self._target = Target(load["tgt"], self._kind, load.get("delimiter") or ":")
        self._plan = Plan()

    def plan(self) -> Plan:
        if MATCHED in self._load:
            self._follow_master()
        else:
            self._match()
        return _without_repeats(str(self._load["jid"]), self._plan)

    def _objects_have_function(self) -> bool:
        return loaders.objects_have(self._minion.opts, self._load["fun"])

    def _follow_master(self) -> None:
        me = self._minion.opts["id"]
        names = [name for name, minions in self._load[MATCHED].items() if me in minions]
        if not names:
            return
        if self._function == _FIND_JOB:
            self._answer_find_job(names)
        elif self._objects_have_function():
            self._plan.run = sorted(self._known.among(names))
            self._plan.refuse(set(names) - set(self._plan.run), "it is no longer a resource")
        else:
            self._plan.refuse(names, self._unsupported)

    def _answer_find_job(self, names: Iterable[str]) -> None:
        """This must not be refused: the salt command would forget the name, and exit with 0."""
        jid = str((self._load["arg"] or [""])[0])
        find_job = self._minion.functions.get(_FIND_JOB)  # which whitelist_modules may hide
        found = find_job(jid) if find_job else {}
        brief = {key: found[key] for key in ("jid", "fun", "pid") if key in found}
        self._plan.answers |= dict.fromkeys(sorted(names), brief)

    def _match(self) -> None:
        """A stock master awaits stand-ins, for all but the IDs that a target spells out."""
        stand_ins, named = set(self._known.stand_ins), self._target.names(self._known)
        awaited = self._awaited_stand_ins(named & stand_ins)
        # A batch makes lists of all that answered its ping, be that with "not targeted".
        meant = (named - stand_ins) | (set() if self._kind == "list" else named & awaited)
        self._answer_unmatched(awaited - meant)
        if self._function == _PING and self._kind != "list":
            _pinged_with_their_ids.intersection_update(stand_ins - awaited)
            _pinged_with_their_ids.update(meant & stand_ins)
        if not meant:
            return
        if self._function == _FIND_JOB:
            self._answer_find_job(meant)
        elif cause := self._load.get(MASTER_FAULT):
            self._plan.refuse(meant, f"resources run no job, because on the master: {cause}")
        elif self._objects_have_function():
            self._run_once_each(meant)
        elif self._target.is_explicit:
            self._plan.refuse(meant, self._unsupported)
        elif self._is_meant_for_minions():
            self._plan.skip(meant, self._function)
        else:
            remedy = f"to reach only minions, write -C '* and G@...', or {_INSTALL}"
            self._plan.refuse(meant, f"{self._unsupported}; {remedy}")

    def _awaited_stand_ins(self, named: set[str]) -> set[str]:
        owners = self._load.get("resource_owners")
        if owners is not None:  # from 3008.7 on
            return owners.keys() & self._known.stand_ins  # type: ignore[no-any-return]
        glob, me = str(self._load["tgt"]), self._minion.opts["id"]
        sweeps = self._kind == "glob" and is_wildcard(glob) and self._function not in _STATE_RUNS
        if sweeps and any(fnmatch.fnmatch(me, part) for part in glob.split(",")):
            return set(self._known.stand_ins)
        return named

    def _answer_unmatched(self, stand_ins: set[str]) -> None:
        """Answer for the stand-ins that the master has matched, though the target has not."""
        only_objects_have = self._function.startswith("kuberesource_")
        if self._kind == "list":
            beside_ids = stand_ins & _pinged_with_their_ids
            self._plan.answers |= {
                e: f"see {self._known.by_name[e].id}" for e in sorted(beside_ids)
            }
            stand_ins, is_for_objects = stand_ins - beside_ids, only_objects_have
        else:
            is_for_objects = only_objects_have or self._target.is_explicit
        if self._matches_minion or not is_for_objects:
            self._plan.skip(stand_ins, self._function)
        elif self._function != _PING:  # whose refusal a batch would take for an answer
            remedy = f"name objects by ID or grain; for a glob such as pod:shop/*, {_INSTALL}"
            self._plan.refuse(stand_ins, f"not run: this target reaches no object; {remedy}")

    def _is_meant_for_minions(self) -> bool:
        """A stock master does not say which minions match, so this minion goes by itself."""
        has_grain = not self._target.grains.isdisjoint(self._minion.opts["grains"])
        return self._matches_minion or (has_grain and self._function in self._minion.functions)

    def _run_once_each(self, names: set[str]) -> None:
        """Choose one name for each object. Its others point to that."""
        # --static and --batch send a ping like any other, and then the job to a list of what
        # has answered. A stock master drops a list with a slash in it, and they exit with 0.
        is_ping = self._function == _PING
        for each in self._known.resources:
            matched = names & {each.id, each.alias, each.stand_in}
            if not matched:
                continue
            chosen = each.alias if matched == {each.alias} else each.id
            if is_ping and chosen == each.alias:
                remedy = f"write {each.id}, or {_INSTALL}"
                self._plan.refuse([each.id], f"test.ping cannot answer as {chosen}; {remedy}")
                continue
            others = matched - {chosen, each.alias if is_ping else ""}
            self._plan.answers |= dict.fromkeys(sorted(others), f"see {chosen}")
            self._plan.run.append(chosen)
        self._plan.unawaited = [name for name in self._plan.run if name not in names]
