"""The callbacks of runners."""

from __future__ import annotations

from typing import Any

import salt.client

from saltext.k8s_bridge.host import Host


class MasterHost(Host):
    def publish(
        self, target: Any, target_type: str, function: str, kwargs: dict[str, Any], timeout: int
    ) -> Any:
        """Return the answer of each minion, which is False if it has given none."""
        with salt.client.get_local_client(mopts=dict(self._dunders["__opts__"])) as client:
            return client.cmd(
                target, function, kwarg=kwargs, tgt_type=target_type, timeout=timeout or None
            )
