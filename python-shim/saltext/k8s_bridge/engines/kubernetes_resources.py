"""Refreshes the minion's Kubernetes resources whenever they change.

.. code-block:: yaml

    engines:
      - kubernetes_resources:
          debounce: 1
"""

from __future__ import annotations

from typing import Any

from saltext.k8s_bridge import engine, targeting
from saltext.k8s_bridge.bridge import call_hook

__opts__: dict[str, Any]


def __virtual__() -> tuple[bool, str]:
    return targeting.salt_has_resources(), "resources need Salt 3008"


def start(debounce: float = 1) -> None:
    """debounce is the seconds between a change and the refresh, in which others can join it."""

    def watch(host: engine.EngineHost) -> None:
        if (block := targeting.block_of(host.opts)) is targeting.ABSENT:
            host.is_outdated(wait=engine.LONGEST_PAUSE)
        else:
            call_hook(
                host, "resource.watch", config=block, minion=__opts__["id"], debounce=debounce
            )

    engine.run(__opts__, "kubernetes resources", watch)
