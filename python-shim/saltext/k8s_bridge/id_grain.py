"""Makes all the names of resources known to the master.

Its registry gets one for each: it would cut a long ID off, and put an alias into
the batches of every wildcard, which fail on a slash. But the master also looks in
the grain salt_resources, which it learns whenever the minion asks for pillar.
salt-call asks too, and would wipe the names out, so the grain is kept in a file.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import salt.pillar
from salt.exceptions import SaltException
from salt.utils.atomicfile import atomic_open

from saltext.k8s_bridge.master import TYPE

log = logging.getLogger(__name__)

_GRAIN = "salt_resources"
_FILE = "kubernetes_resource_ids"

# The event loop holds a task only weakly.
_requests: set[asyncio.Task[None]] = set()
_in_order = asyncio.Lock()


def as_grains(opts: Mapping[str, Any]) -> dict[str, Any]:
    by_type = dict(opts.get("resources", {}))
    # Most minions have no such file, and a user of the master may not look for it.
    with contextlib.suppress(OSError):
        if ids := Path(opts["cachedir"], _FILE).read_text().split():
            by_type[TYPE] = ids
    return {_GRAIN: by_type} if by_type else {}


def publish(opts: Mapping[str, Any], ids: list[str]) -> None:
    """Tell the master, in the background, if the IDs have changed."""
    grain = opts["grains"].get(_GRAIN, {})
    if list(grain.get(TYPE, [])) == ids:
        return
    opts["grains"][_GRAIN] = {**grain, TYPE: ids}
    try:
        with atomic_open(str(Path(opts["cachedir"], _FILE))) as file:
            file.write("\n".join(ids))
    except OSError as error:
        log.warning("Cannot keep the resource IDs for salt-call: %s", error)
    request = asyncio.create_task(_ask_for_pillar(opts))
    _requests.add(request)
    request.add_done_callback(_requests.discard)


async def _ask_for_pillar(opts: Mapping[str, Any]) -> None:
    """The answer is dropped, since nobody has asked to refresh pillar."""
    async with _in_order:
        pillar = salt.pillar.get_async_pillar(
            opts, opts["grains"], opts["id"], opts["saltenv"], pillarenv=opts.get("pillarenv")
        )
        try:
            await pillar.compile_pillar()
        except SaltException as error:
            log.warning("Cannot tell the master the resource IDs: %s", error)
        finally:
            await pillar.aclose()
