"""Values that live in a cluster, as in ``sdb://k8s/shop/secret/db/password``.

The profile, here ``k8s``, has ``driver: kubernetes`` and any connection settings.
"""

from __future__ import annotations

import sys
from typing import Any

from salt.exceptions import CommandExecutionError, SaltInvocationError

__func_alias__ = {"set_": "set"}

_READ_ONLY = "the sdb driver kubernetes only reads; write with a state such as secret_data_present"


def get(key: str, profile: Any = None) -> Any:
    from saltext.k8s_bridge import bridge, host  # Salt may load this file for another driver

    try:
        return bridge.call_hook(host.Host(globals()), "sdb_get", key=key, profile=profile)
    except CommandExecutionError as error:
        # salt-run looks up its own arguments, and answers an error with its help and the status 0.
        opts = globals()["__opts__"]
        if opts.get("__cli") == "salt-run" and any(each.endswith(key) for each in sys.argv):
            raise SystemExit(str(error)) from None
        raise


def set_(key: str, value: Any, profile: Any = None) -> None:
    raise SaltInvocationError(_READ_ONLY)


def delete(key: str, profile: Any = None) -> None:
    raise SaltInvocationError(_READ_ONLY)
