"""Makes IDs that are too long for the master's registry known to it.

The master also looks for an ID in the grain salt_resources, which it learns
whenever the minion asks for pillar. salt-call asks too, and would wipe the IDs
out, so it reads them from a file.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import salt.pillar
from salt.exceptions import SaltException
from salt.utils.atomicfile import atomic_open

log = logging.getLogger(__name__)

_GRAIN, _KEY = "salt_resources", "kubernetes_long_ids"

# The event loop holds a task only weakly.
_requests: set[asyncio.Task[None]] = set()


def as_grains(opts: Mapping[str, Any]) -> dict[str, Any]:
    path = Path(opts["cachedir"], _KEY)
    ids = path.read_text().split() if path.exists() else []
    return {_GRAIN: {**opts.get("resources", {}), _KEY: ids}} if ids else {}


def publish(opts: Mapping[str, Any], ids: list[str]) -> None:
    """Tell the master, in the background, if the IDs have changed."""
    grain = opts["grains"].get(_GRAIN, {})
    if list(grain.get(_KEY, [])) == ids:
        return
    opts["grains"][_GRAIN] = {**grain, _KEY: ids}
    try:
        with atomic_open(str(Path(opts["cachedir"], _KEY))) as file:
            file.write("\n".join(ids))
    except OSError as error:
        log.warning("Cannot keep the long resource IDs for salt-call: %s", error)
    request = asyncio.create_task(_ask_for_pillar(opts))
    _requests.add(request)
    request.add_done_callback(_requests.discard)


async def _ask_for_pillar(opts: Mapping[str, Any]) -> None:
    """The answer is dropped, since nobody has asked to refresh pillar."""
    pillar = salt.pillar.get_async_pillar(
        opts, opts["grains"], opts["id"], opts["saltenv"], pillarenv=opts.get("pillarenv")
    )
    try:
        await pillar.compile_pillar()
    except SaltException as error:
        log.warning("Cannot tell the master the long resource IDs: %s", error)
    finally:
        await pillar.aclose()
