"""The callbacks of runners. internal/binding/master decides what to publish, and when."""

from __future__ import annotations

import contextlib
import functools
import io
import logging
import sys
import time
from typing import Any

import salt.client
import salt.loader.context
import salt.utils.event
import salt.utils.jid
import salt.utils.minions

from saltext.k8s_bridge.host import Host

log = logging.getLogger(__name__)


class MasterHost(Host):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._opts, self._jids = self._dunders["__opts__"], set[str]()
        self._bus = salt.utils.event.get_master_event(self._opts, self._opts["sock_dir"])
        self._opened.callback(self._bus.destroy)

    @functools.cached_property
    def _client(self) -> Any:
        return self._opened.enter_context(salt.client.get_local_client(mopts=dict(self._opts)))

    def calling_state(self) -> list[str]:
        """Return the names of the arguments of the salt.runner state that has made this call."""
        execution = getattr(salt.loader.context.loader_ctxvar.get(None), "parent_loader", None)
        states = getattr(execution, "parent_loader", None)
        low = getattr(states, "inject_globals", {}).get("__low__", {})
        return list(low) if (low.get("state"), low.get("fun")) == ("salt", "runner") else []

    def new_jid(self) -> Any:
        return salt.utils.jid.gen_jid(self._opts)

    def unknown_minions(self, target: Any, kind: str) -> Any:
        """Return the IDs in the target's lists that a job would skip without a word."""
        found = salt.utils.minions.CkMinions(self._opts).check_minions(target, kind)
        return list(found.get("missing", []))

    def publish(
        self, jid: str, target: Any, kind: str, function: str, args: Any, kwargs: Any
    ) -> Any:
        """Return the minions that are expected to answer."""
        self._jids.add(jid)
        try:
            with contextlib.redirect_stdout(io.StringIO()):  # where Salt says that none matches
                job = self._client.run_job(target, function, args, kind, jid=jid, kwarg=kwargs)
        except Exception:
            vars(self).pop("_client").destroy()  # a master that has restarted has a new key
            raise
        return job.get("minions", [])

    def returns(self, seconds: float) -> list[dict[str, Any]]:
        """Wait for the next return of one of these jobs."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            event = self._bus.get_event(left, "salt/job/", full=True, auto_reconnect=True)
            if event and "/ret/" in event["tag"] and event["data"].get("jid") in self._jids:
                keys = ("jid", "id", "return", "retcode", "success")
                return [{key: event["data"].get(key) for key in keys}]
        return []

    def cached_return(self, jid: str, minion: str) -> Any:
        self._jids.add(jid)
        return self._client.returners[f"{self._opts['master_job_cache']}.get_jid"](jid).get(minion)

    def progress(self, lines: list[str], tag: str, data: dict[str, Any]) -> None:
        self._bus.fire_event({**data, "jid": self._dunders.get("__jid__")}, tag)
        for line in lines:
            log.info("%s", line)
            # Standard output is kept for the result, which a program may read.
            if self._opts.get("__cli") == "salt-run" and not self._opts.get("quiet"):
                sys.stderr.write(f"{time.strftime('%H:%M:%S')} {line}\n")
