"""Salt tells a state nothing of its requisites, so this reads them as Salt does."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any


def watch_has_fired(low: Mapping[str, Any], running: Mapping[str, Any]) -> bool:
    """Whether a state that this one watches has changed something."""
    watched = [*low.get("watch", []), *low.get("watch_any", [])]
    return not low.get("__prereq__") and any(
        result.get("changes") and result["result"] is not False and _matches(each, tag, result)
        for each in watched
        for tag, result in running.items()
    )


def _matches(requisite: Any, tag: str, result: Mapping[str, Any]) -> bool:
    key, pattern = (
        next(iter(requisite.items())) if isinstance(requisite, Mapping) else ("id", requisite)
    )
    module, *names, _ = tag.split("_|-")
    if key == "sls":
        names = [result.get("__sls__", "")]
    return key in ("sls", "id", module) and any(fnmatchcase(str(n), str(pattern)) for n in names)
