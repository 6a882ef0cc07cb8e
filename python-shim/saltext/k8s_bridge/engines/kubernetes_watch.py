"""Sends events when apps and Helm releases drift or are not ready, and heals those that it names.

.. code-block:: yaml

    engines:
      - kubernetes_watch:
          namespaces: [shop]
          heal: [shop/web]
"""

from __future__ import annotations

from typing import Any

from saltext.k8s_bridge import engine
from saltext.k8s_bridge.bridge import call_hook

__opts__: dict[str, Any]


def start(**settings: Any) -> None:
    engine.run(__opts__, "apps and releases", lambda host: call_hook(host, "watch", **settings))
