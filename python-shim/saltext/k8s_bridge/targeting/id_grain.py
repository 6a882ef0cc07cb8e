"""Makes the IDs of resources known to a stock master, whose registry has only stand-ins.

It also looks in the grain salt_resources, which it learns whenever the minion asks
for pillar. salt-call asks too, and would wipe the IDs out, so they are kept in a file.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from salt.pillar import get_async_pillar
from salt.utils.atomicfile import atomic_open

from saltext.k8s_bridge.targeting import TYPE

log = logging.getLogger(__name__)

_GRAIN = "salt_resources"
_FILE = "kubernetes_resource_ids"

in_order = asyncio.Lock()
_has_failed = False


def as_grains(opts: Mapping[str, Any]) -> dict[str, Any]:
    by_type = dict(opts.get("resources", {}))
    # Most minions have no such file, and a user of the master may not look for it.
    with contextlib.suppress(OSError):
        if ids := Path(opts["cachedir"], _FILE).read_text().split():
            by_type[TYPE] = ids
    return {_GRAIN: by_type} if by_type else {}


def may_be_published(opts: Mapping[str, Any]) -> bool:
    return _has_failed or bool(_ids_in(opts))


def _ids_in(opts: Mapping[str, Any]) -> list[str]:
    return list(opts["grains"].get(_GRAIN, {}).get(TYPE, []))


async def publish(opts: Mapping[str, Any], ids: list[str]) -> None:
    """Tell the master, if the IDs have changed."""
    global _has_failed
    if _ids_in(opts) == ids and not _has_failed:
        return
    _has_failed = True
    opts["grains"][_GRAIN] = {**opts["grains"].get(_GRAIN, {}), TYPE: ids}
    try:
        with atomic_open(str(Path(opts["cachedir"], _FILE))) as file:
            file.write("\n".join(ids))
    except OSError as error:
        log.warning("Cannot keep the resource IDs for salt-call: %s", error)
    pillar = get_async_pillar(
        opts, opts["grains"], opts["id"], opts["saltenv"], pillarenv=opts.get("pillarenv")
    )
    try:
        await pillar.compile_pillar()  # and drop it, since nobody has asked to refresh pillar
        _has_failed = False
    finally:
        if hasattr(pillar, "aclose"):
            await pillar.aclose()
        else:
            pillar.destroy()
