"""The grain that holds long resource IDs."""

from __future__ import annotations

from typing import Any

from saltext.k8s_bridge import long_ids

__opts__: dict[str, Any]


def long_resource_ids() -> dict[str, Any]:
    return long_ids.as_grains(__opts__)
