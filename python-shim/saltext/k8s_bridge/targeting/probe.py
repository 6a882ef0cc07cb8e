"""Tests this Salt, on a minion that has one made-up resource and no master.

Salt reworks resources within patch releases, so neither its version nor the names
of its methods say whether a job would go where it is aimed.
"""

from __future__ import annotations

import asyncio
import inspect
import logging
import os
import tempfile
import traceback
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from salt.minion import Minion

from saltext.k8s_bridge.targeting import TYPE, Load, claims, inventory, loaders, minion_faults
from saltext.k8s_bridge.targeting.inventory import Inventory, Resource
from saltext.k8s_bridge.targeting.workers import WORK
from saltext.k8s_bridge.targeting.wrapping import UnsupportedSalt

_MINION = "kubernetes-probe"
_POD = Resource("pod:probe:x", "pod:probe/x", "pod:probe:x~0", {"kind": "pod"}, address="none")

# A target and a function, and then who must get the job.
_PUBLICATIONS = [
    ("glob", _MINION, "test.ping", ["host"]),
    ("glob", "*", "test.ping", ["host"]),
    ("glob", "other*", "test.ping", []),
    ("grain", "kind:pod", "test.ping", [_POD.id]),
    ("compound", f"T@{TYPE}", "state.apply", []),
    ("glob", _POD.id, ["test.ping", "test.ping"], []),
    ("glob", _POD.alias, "grains.items", [_POD.alias]),
]

# These keep the user's configuration from seeing the probe, or stopping it.
_PLAIN_OPTS = {
    "cache_jobs": False,
    "grains": {"id": _MINION},
    "module_executors": ["direct_call"],
    "pub_ret": True,
    "resource_pillar_key": "resources",
    "resource_types": [],
    "resources": {},
    "return": None,
    "sudo_user": "",
}
_SECONDS = 120

_has_run = False


def run_once(opts: Mapping[str, Any], minion: Any = None) -> None:
    """Record what fails as a fault of the minion. Under salt-call there is none to copy."""
    global _has_run
    if _has_run or minion_faults.report():
        return
    _has_run = True
    with minion_faults.at_start(), tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result")
        # Salt's loaders share their modules' globals, so the made-up minion gets a process.
        if (child := os.fork()) == 0:
            try:
                result.write_text(_in_child(opts, minion, folder))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        if cause := result.read_text() if result.exists() else "a trial job does not end":
            raise UnsupportedSalt(cause)


def _in_child(opts: Mapping[str, Any], minion: Any, folder: str) -> str:
    """Return what has failed, if anything."""
    logging.disable()
    if minion is None:
        minion = object.__new__(type("Minion", (Minion,), {"__del__": lambda _: None}))
        minion.opts = opts
    try:
        # This thread may have been running the daemon's event loop.
        ThreadPoolExecutor(1).submit(asyncio.run, _Probe(minion, folder).run()).result(_SECONDS)
    except UnsupportedSalt as error:
        return str(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"a trial job fails in {place.name}, with {error!r}"
    return ""


def _expect(what: str, found: Any, wanted: Any) -> None:
    if found != wanted:
        raise UnsupportedSalt(f"on this Salt {what} gives {found}, and not {wanted}")


class _Probe:
    def __init__(self, real: Any, folder: str) -> None:
        self._jobs: list[Load] = []
        self._requests: list[Load] = []
        block = {"mode": "pillar"}
        own = {"id": _MINION, "cachedir": folder, "pillar": {"resources": {TYPE: block}}}
        self._minion = loaders.copy_of(
            real,
            [],
            opts={**real.opts, **_PLAIN_OPTS, **own},
            proc_dir=folder,
            connected=True,
            tok=b"",
            _handle_decoded_payload=self._take_job,
            _send_req_async_main=self._take_request_async,
            _send_req_sync=self._take_request,
        )
        inventory.latest[_MINION] = Inventory(block, [_POD])
        claims.renew(inventory.latest[_MINION])

    async def _take_job(self, load: Load) -> None:
        self._jobs.append(load)

    def _take_request(self, load: Load, *_: Any, **__: Any) -> None:
        self._requests.append(load)

    async def _take_request_async(self, load: Load, *_: Any, **__: Any) -> None:
        self._requests.append(load)

    async def run(self) -> None:
        self._minion.gen_modules()
        await self._try_registering()
        for kind, target, function, wanted in _PUBLICATIONS:
            reached = await self._publish(kind, target, function)
            _expect(f"{function} at '{target}'", reached, wanted)
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        _expect("a stand-in", self._returns(), {_POD.stand_in: f"see {_POD.id}"})
        await asyncio.to_thread(self._try_running, self._jobs[0])

    async def _try_registering(self) -> None:
        register = inspect.unwrap(Minion._register_resources_with_master)
        await register(loaders.copy_of(self._minion, [_POD.stand_in]))
        registered = [name for each in self._requests for name in each["resource_grains"]]
        _expect("registering", registered, [f"{TYPE}:{_POD.stand_in}"])

    async def _publish(self, kind: str, target: str, function: Any) -> list[str]:
        self._jobs.clear()
        load = {"tgt": target, "tgt_type": kind, "fun": function, "arg": [], "ret": ""}
        await self._minion._handle_payload({"enc": "aes", "load": load | {"jid": uuid.uuid4().hex}})
        if cause := minion_faults.report():
            raise UnsupportedSalt(cause)
        on_host = [{"id": "host"}]
        targets = (job[WORK]["targets"] if WORK in job else on_host for job in self._jobs)
        return [target["id"] for each in targets for target in each]

    def _try_running(self, job: Load) -> None:
        self._requests.clear()
        Minion._thread_return(self._minion, self._minion.opts, job)
        _expect("a job at an object", self._returns(), {_POD.alias: _POD.grains})
        sent = [each.get("resource_id") for each in self._requests if each["cmd"] == "_return"]
        _expect("a return to the master", sent, [_POD.alias])

    def _returns(self) -> dict[str, Any]:
        sent = (event["data"] for each in self._requests for event in each.get("events", []))
        return {data["id"]: data["return"] for data in sent if "return" in data}
