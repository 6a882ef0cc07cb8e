"""Runs one job on all of its objects, in one process, a few at a time.

Left to itself Salt starts a process for each, all at once. Here each thread has
a copy of the minion, with its loaders and its bridge, on which Salt runs the job
for one object after another.
"""

from __future__ import annotations

import contextlib
import contextvars
import functools
import logging
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from salt.payload import dumps

from saltext.k8s_bridge.targeting import MATCHED, TYPE, Load, claims, events, loaders
from saltext.k8s_bridge.targeting.dispatch import Plan
from saltext.k8s_bridge.targeting.inventory import Inventory

log = logging.getLogger(__name__)

WORK = "kubernetes_work"
"""The key of a job's load that holds its objects."""

_MASTER_SECONDS = 60


def job_for(load: Load, plan: Plan, known: Inventory) -> Load:
    """Return the load for which Salt starts the process. It may be queued in a file.

    Salt would run a list of functions on the host, and some others on the daemon. So the
    load names a function that does not exist, and has the real job where only we look.
    """
    work = {
        "job": {k: v for k, v in load.items() if k not in (MATCHED, "resource_owners")},
        "targets": [known.by_name[name].as_target(name) for name in plan.run],
        "refusals": plan.refusals,
        "claim": known.claim,
        "is_claim_stored": known.claim == known.stored_claim,
        "registered": load.get(MATCHED),
        "concurrency": known.concurrency,
    }
    return {key: load[key] for key in ("jid", "user") if key in load} | {
        "fun": f"{load['fun']} on resources",
        "arg": [],
        "ret": "",
        "resource_job": True,
        "resource_target": {"type": TYPE, "id": [*plan.run, *plan.refusals][0]},
        WORK: work,
    }


class Workers:
    def __init__(self, minion: Any, work: Load, run: Callable[[Any, Load], Any]) -> None:
        """run has Salt run a load on a minion, and return its result to the master."""
        self._minion, self._run, self._work = minion, run, work
        self._job = work["job"] | {"resource_job": True}
        self._names = [target["id"] for target in self._work["targets"]]
        self._threads, self._loading = threading.local(), threading.Lock()

    def run(self) -> None:
        pool = ThreadPoolExecutor(self._work["concurrency"])
        with self._marked_as_running() as self._proc_dir:
            try:
                held_back = self._work["refusals"] | self._settle_claims()
                tasks = [
                    functools.partial(self._run_on, target)
                    for target in self._work["targets"]
                    if target["id"] not in held_back
                ]
                tasks += [functools.partial(self._refuse, *e) for e in held_back.items() if e[1]]
                for future in [pool.submit(contextvars.copy_context().run, t) for t in tasks]:
                    if error := future.exception():
                        log.error("Cannot return the job %s: %r", self._job["jid"], error)
            finally:
                pool.shutdown(cancel_futures=True)

    def _settle_claims(self) -> dict[str, str]:
        ask = functools.partial(self._minion._send_req_sync, timeout=_MASTER_SECONDS)
        own = claims.Own(
            self._minion.opts["id"], self._work["claim"], self._work["is_claim_stored"]
        )
        try:
            return claims.settle(ask, own, self._names, self._work["registered"])
        except Exception as error:
            log.exception("Cannot read the mine")
            reason = f"not run: cannot ask the master whether another minion has this ID: {error}"
            return dict.fromkeys(self._names, reason)

    def _run_on(self, target: Load) -> None:
        try:
            self._run(self._worker(), self._job | {"resource_target": target})
        except Exception as error:
            log.exception("The job %s has failed on %s", self._job["jid"], target["id"])
            self._refuse(target["id"], f"the job has failed, perhaps after it ran: {error!r}")

    def _refuse(self, name: str, reason: str) -> None:
        self._return(events.returned(self._job, name, reason, 1))

    def _worker(self) -> Any:
        if not hasattr(self._threads, "minion"):
            own = {"proc_dir": self._proc_dir, "_return_pub": self._return}
            worker = loaders.copy_of(self._minion, self._names[:1], **own)
            with self._loading:  # which changes sys.path and sys.modules
                loaders.load_modules(worker).get(self._job["fun"])
            self._threads.minion = worker
        return self._threads.minion

    def _return(self, ret: Load, *args: Any, **kwargs: Any) -> Any:
        # Salt removes the job's file from proc_dir at each return.
        sender = loaders.copy_of(self._minion, [], proc_dir=self._proc_dir)
        # A master takes no return for an ID with a slash, but passes an event on.
        if "/" in ret["resource_id"]:
            sender._fire_master(events=[events.of_return(ret)])
        return sender._return_pub(ret, *args, **kwargs)

    @contextlib.contextmanager
    def _marked_as_running(self) -> Iterator[str]:
        """Show the job to saltutil.find_job and kill_job, and yield a proc_dir for the workers.

        Salt names its own file by the job's ID, which a job on the host may have too.
        """
        cache = self._minion.opts["cachedir"]
        with tempfile.TemporaryDirectory(prefix=f"{TYPE}_", dir=cache) as own:
            temporary = Path(own, "unfinished")
            mark = Path(self._minion.proc_dir, f"{self._job['jid']}.{Path(own).name}")
            if self._names:  # A refused state.apply must not look like one that is running.
                temporary.write_bytes(dumps(self._job | {"pid": os.getpid()}))
                temporary.replace(mark)
            try:
                yield own
            finally:
                mark.unlink(missing_ok=True)
