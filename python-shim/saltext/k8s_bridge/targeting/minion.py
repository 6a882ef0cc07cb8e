"""The wrappers on a minion. Each leaves the minion's own jobs to Salt."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from salt.exceptions import SaltException
from salt.minion import Minion, SMinion

from saltext.k8s_bridge.targeting import (
    ABSENT,
    MASTER_FAULT,
    MATCHED,
    TYPE,
    Load,
    block_of,
    claims,
    dispatch,
    events,
    id_grain,
    inventory,
    loaders,
    minion_faults,
    probe,
    workers,
)
from saltext.k8s_bridge.targeting.targets import Target
from saltext.k8s_bridge.targeting.wrapping import Original, wrap

log = logging.getLogger(__name__)

from_master: Load | None = None
"""What the master's part has added to the latest publication, for kubernetes.doctor."""

_MASTER_SECONDS = 60

# The event loop holds a task only weakly.
_tasks: set[asyncio.Task[None]] = set()


def install() -> None:
    wrap(Minion, "_handle_payload", _handle_payload, minion_faults)
    wrap(Minion, "_thread_return", _thread_return, minion_faults)
    wrap(Minion, "_register_resources_with_master", _register, minion_faults)
    wrap(SMinion, "_resolve_resource_targets", _resolve_for_salt_call, minion_faults)


async def _register(original: Original, minion: Any) -> Any:
    """Salt calls this at the start, and at each refresh of pillar or resources."""
    minion_faults.forget()
    if block_of(minion.opts) is not ABSENT:
        probe.run_once(minion.opts, minion)
    if block_of(minion.opts) is ABSENT or minion_faults.report():
        known = inventory.latest[minion.opts["id"]] = inventory.Inventory()
    else:
        known = inventory.refresh(minion.opts)
    claims.renew(known)
    if known.resources:
        if not getattr(minion, "resource_funcs", None):
            minion.gen_modules()  # as Salt would, but not on the copy
        result = await original.on(loaders.copy_of(minion, known.stand_ins))
        minion._resource_grains_cache = None  # which holds those of other types
    else:
        result = await original()
    if known.resources or id_grain.may_be_published(minion.opts):
        _in_background(_announce(minion))
    return result


async def _announce(minion: Any) -> None:
    async with id_grain.in_order:
        known = inventory.latest[minion.opts["id"]]
        request = claims.request_to_store(minion.opts["id"], known.claim)
        await minion._send_req_async_main(request, timeout=_MASTER_SECONDS)
        known.stored_claim = known.claim
        await id_grain.publish(minion.opts, sorted(known.by_name.keys() - known.stand_ins))


async def _handle_payload(original: Original, minion: Any, payload: Any) -> Any:
    global from_master
    if not payload or payload["enc"] != "aes":
        return await original()
    salts = payload["load"]
    load = dict(salts)
    from_master = {key: salts.pop(key) for key in (MATCHED, MASTER_FAULT) if key in salts}
    result = await original()
    known = inventory.of(minion.opts)
    is_job = load.keys() >= {"tgt", "jid", "fun", "arg"}
    if not is_job or known.block is ABSENT or minion_faults.report():
        return result
    plan = dispatch.Publication(minion, known, load, bool(salts.get("minion_is_target"))).plan()
    if answers := events.of_plan(minion.opts["id"], load, plan):
        _in_background(minion._fire_master_main(events=answers))
    if plan.run or plan.refusals:
        await minion._handle_decoded_payload(workers.job_for(load, plan, known))
    return result


def _thread_return(original: Original, _: Any, minion_instance: Any, opts: Any, data: Load) -> Any:
    if workers.WORK not in data:
        return original()

    def run(worker: Any, load: Load) -> Any:
        # With sudo_user, Salt would have salt-call run the minion's function of that name.
        return original.but(minion_instance=worker, opts={**opts, "sudo_user": ""}, data=load)

    return workers.Workers(minion_instance, data[workers.WORK], run).run()


def _resolve_for_salt_call(original: Original, minion: Any, load: Load) -> Any:
    others = original()
    target = Target(load["tgt"], load["tgt_type"])
    if block_of(minion.opts) is ABSENT or not target.may_reach_objects or minion_faults.report():
        return others
    known = inventory.refresh(minion.opts)
    names = [target.sole_id] if target.sole_id in known.by_name else sorted(target.objects(known))
    if not names or not (target.is_explicit or loaders.objects_have(minion.opts, load["fun"])):
        return others
    minion.resource_loaders[TYPE] = loaders.load_modules(loaders.copy_of(minion, names))
    return others + [known.by_name[name].as_target(name) for name in names]


def _in_background(request: Coroutine[Any, Any, Any]) -> None:
    """The minion takes no other job while it waits for the master."""

    async def attempt() -> None:
        try:
            await request
        except (SaltException, OSError) as error:
            log.warning("Cannot tell the master of %s resources: %s", TYPE, error)
        except Exception as error:
            minion_faults.record(error)

    task = asyncio.create_task(attempt())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
