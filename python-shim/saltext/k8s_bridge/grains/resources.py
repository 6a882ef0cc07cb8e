"""The grain salt_resources. This takes the place of Salt's own file, which would overwrite it."""

from __future__ import annotations

from typing import Any

from saltext.k8s_bridge.targeting import id_grain

__opts__: dict[str, Any]


def resources() -> dict[str, Any]:
    """Return the IDs of the minion's resources, by type."""
    return id_grain.as_grains(__opts__)
