"""The wrappers in the master's clients, such as the salt command."""

from __future__ import annotations

import contextvars
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

import salt.client
from salt.cli.batch import Batch
from salt.utils.minions import CkMinions

from saltext.k8s_bridge.targeting import is_on, master_faults
from saltext.k8s_bridge.targeting.targets import looks_like_id
from saltext.k8s_bridge.targeting.wrapping import Original, wrap

BATCH_FUNCTION = "kubernetes_batch_function"
"""Tells the master which function a batch's ping is for."""

_awaited: contextvars.ContextVar[frozenset[str]] = contextvars.ContextVar(
    "awaited", default=frozenset()
)
_END = object()


def install() -> None:
    wrap(salt.client.LocalClient, "get_iter_returns", _get_iter_returns, master_faults)
    wrap(CkMinions, "_pki_minions", _pki_minions, master_faults)
    wrap(salt.client, "_iter_failed_missing_returns", _iter_failed, master_faults)
    wrap(Batch, "gather_minions", _gather_minions, master_faults)


def _get_iter_returns(original: Original, client: Any, minions: Any) -> Any:
    """Have it ask objects whether they still run. It asks only those that it takes for minions."""
    objects = frozenset(filter(looks_like_id, [minions] if isinstance(minions, str) else minions))
    if not objects or not is_on(client.opts):
        return original()
    context = contextvars.copy_context()
    context.run(_awaited.set, objects)
    return _within(context, iter(original()))


def _within(context: contextvars.Context, returns: Iterator[Any]) -> Iterator[Any]:
    while (each := context.run(next, returns, _END)) is not _END:
        yield each


def _pki_minions(original: Original, _: Any) -> Any:
    return {*original(), *objects} if (objects := _awaited.get()) else original()


def _iter_failed(original: Original, opts: Mapping[str, Any], missing_root_ids: Any) -> Any:
    """Salt reports each name of each resource of a minion that is down, targeted or not."""
    if not is_on(opts):
        return original()
    # Before Salt 3008.2, manage.up takes such a report for an answer.
    is_manage = any(f.f_code.co_name == "_ping" for f, _ in traceback.walk_stack(None))
    targeted = () if is_manage else missing_root_ids
    failures = list(original.but())
    return (e for e in failures if all(name in targeted or not looks_like_id(name) for name in e))


def _gather_minions(original: Original, batch: Any) -> Any:
    if is_on(batch.opts):
        batch.pub_kwargs = batch.pub_kwargs | {BATCH_FUNCTION: batch.opts["fun"]}
    return original()
