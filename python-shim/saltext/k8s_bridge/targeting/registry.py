"""The resources that minions have registered with the master."""

from __future__ import annotations

import dataclasses
import re
from typing import Any

from saltext.k8s_bridge.targeting import TYPE
from saltext.k8s_bridge.targeting.inventory import ID_GRAIN, Inventory, Resource

_BANK = "resource_grains"
_STAND_IN = re.compile(r".+~[0-9a-f]{12}")

# A stand-in is made from the ID and the minion, so those need to be read only once.
_seen: dict[str, tuple[Resource, str]] = {}


class Registry:
    def __init__(self, matcher: Any) -> None:
        """matcher is a CkMinions."""
        self._matcher = matcher
        self.stand_ins = set(matcher.registry.get_resource_ids_by_type(TYPE))

    def is_stand_in(self, name: str) -> bool:
        """Salt also matches the grains of one that has just left the registry."""
        return name in self.stand_ins or bool(_STAND_IN.fullmatch(name))

    def read(self, with_grains: bool) -> tuple[Inventory, dict[str, list[str]]]:
        """Return the resources of accepted minions, and the minions that have each ID."""
        global _seen
        seen = {} if with_grains else _seen
        found = {name: e for name in self.stand_ins if (e := seen.get(name) or self._fetch(name))}
        _seen = {name: (dataclasses.replace(e, grains={}), m) for name, (e, m) in found.items()}
        keys = self._matcher.key.list_match(list({minion for _, minion in found.values()}))
        accepted = [entry for entry in found.values() if entry[1] in keys.get("minions", [])]
        minions: dict[str, list[str]] = {}
        for each, minion in accepted:
            minions.setdefault(each.id, []).append(minion)
        return Inventory(resources=[each for each, _ in accepted]), minions

    def _fetch(self, stand_in: str) -> tuple[Resource, str] | None:
        """A registration that is under way has no grains yet."""
        grains = self._matcher.cache.fetch(_BANK, f"{TYPE}:{stand_in}")
        minions = self._matcher.registry.get_managing_minions_for_srn(TYPE, stand_in)
        if not grains or not minions:
            return None
        full = grains.get(ID_GRAIN) or grains["resource_id"]
        scope = full.removesuffix(f":{grains['name']}")
        alias = f"{scope}/{grains['name']}" if "namespace" in grains else ""
        return Resource(full, alias, stand_in, grains | {"resource_id": full}), minions[0]
