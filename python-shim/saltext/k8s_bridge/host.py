"""What the binary can ask of Salt. Each public method of Host is a callback.

This knows nothing of resources, which call the binary with a Host. A caller that has more
callbacks to offer subclasses it.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import logging
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from saltext.k8s_bridge import sequence

log = logging.getLogger(__name__)


class Host:
    def __init__(self, dunders: Mapping[str, Any], arguments: Mapping[str, Any] = {}) -> None:
        """dunders holds __salt__, __opts__, __grains__ and __pillar__."""
        self._dunders, self._arguments = dunders, arguments
        self._opened = contextlib.ExitStack()

    @staticmethod
    def dunders_of(opts: Mapping[str, Any]) -> dict[str, Any]:
        """Return enough for reading settings, where no loader has made the dunders."""
        return {"__opts__": opts, "__grains__": opts["grains"], "__pillar__": opts["pillar"]}

    def close(self) -> None:
        """Let go of what the callbacks have opened."""
        self._opened.close()

    def salt(self, function: str, kwargs: dict[str, Any]) -> Any:
        return self._dunders["__salt__"][function](**kwargs)

    def cache_file(self, address: str, saltenv: str) -> Any:
        """As cp.cache_file, which outside a state run opens a file client for each file."""
        import salt.utils.url

        if "__low__" in self._dunders or not address.startswith("salt://"):
            return self.salt("cp.cache_file", {"path": address, "saltenv": saltenv})
        path, named = salt.utils.url.split_env(address)
        saltenv = named or saltenv or self._dunders["__opts__"]["saltenv"] or "base"
        return self._file_client.cache_file(path, saltenv)

    @functools.cached_property
    def _file_client(self) -> Any:
        import salt.fileclient

        opts = dict(self._dunders["__opts__"])
        return self._opened.enter_context(salt.fileclient.get_file_client(opts))

    def settings(self, prefix: str, config_only: bool) -> dict[str, Any]:
        """As config.option with a wildcard, which fails on any key that is not text."""
        places = [self._dunders["__opts__"]]
        # While a master renders pillar, the grains are a minion's, as may be the pillar.
        if not config_only and places[0].get("__role") != "master":
            pillar = self._dunders["__pillar__"]
            places += [self._dunders["__grains__"], pillar, pillar.get("master")]
        return {
            key: place[key]
            for place in reversed(places)
            if isinstance(place, Mapping)
            for key in place
            if isinstance(key, str) and key.startswith(prefix)
        }

    def clear_file_lists(self) -> bool:
        """Return whether the file server is the minion's own, and so has been cleared."""
        import salt.fileserver

        opts = self._dunders["__opts__"]
        if is_local := opts.get("file_client") == "local":
            salt.fileserver.Fileserver(dict(opts)).clear_file_list_cache({"saltenv": None})
        return bool(is_local)

    def log(self, level: str, message: str) -> None:
        getattr(log, level)("%s", message)

    def progress(self, lines: list[str], tag: str, data: dict[str, Any]) -> None:
        opts = self._dunders["__opts__"]
        # salt-call's console shows nothing below a warning, unless it is told to.
        level = logging.WARNING if opts.get("__cli") == "salt-call" else logging.INFO
        for line in lines:
            log.log(level, "%s", line)
        # With neither a master nor a daemon, Salt would look for a bus for a second.
        if (
            opts.get("file_client") != "local"
            or opts.get("use_master_when_local")
            or any(Path(opts["sock_dir"]).glob("*_pull.ipc"))
        ):
            self._dunders["__salt__"]["event.send"](tag, data)

    def job(self) -> dict[str, Any]:
        """Salt tells only a job's own function who has asked, so this looks up the stack."""
        opts, published = self._dunders["__opts__"], {}
        for frame, _ in traceback.walk_stack(None):
            if isinstance(kwargs := frame.f_locals.get("kwargs"), dict) and "__pub_jid" in kwargs:
                published = kwargs
        user = published.get("__pub_user", opts.get("user"))
        return {"minion": opts["id"], "user": user, "jid": str(published.get("__pub_jid", ""))}

    def states_of_run(self) -> list[list[str]]:
        """The function and the ID of each state that has this one's module."""
        module = self._dunders.get("__low__", {}).get("state")
        chunks = self._dunders.get("__lowstate__") or []
        return [[low["fun"], str(low["__id__"])] for low in chunks if low["state"] == module]

    def watch_has_fired(self) -> bool:
        from saltext.k8s_bridge import requisites

        low, running = (self._dunders.get(name) or {} for name in ("__low__", "__running__"))
        return requisites.watch_has_fired(low, running)

    def state_key(self) -> str:
        """The same for each attempt of a state and for its mod_watch, but not in another run."""
        low = self._dunders.get("__low__") or {}
        return repr((*sequence.run_key(self._dunders), low.get("__id__"), low.get("name")))

    def pillar(self) -> Any:
        return self._dunders["__pillar__"].value()

    def to_str(self, value: Any) -> str:
        return str(value)

    def to_yaml(self, value: Any) -> Any:
        # The C dumper folds long lines differently.
        return yaml.dump(value, Dumper=yaml.SafeDumper, default_flow_style=False)

    def options_set(self, names: list[str]) -> list[str]:
        return [name for name in names if self._dunders["__opts__"].get(name)]

    def render(self, engine: str, template: str, saltenv: str, layers: list[Any]) -> Any:
        from saltext.k8s_bridge import templates

        return templates.render(self._dunders, engine, template, saltenv, self._context(layers))

    def start_template(self, saltenv: str, layers: list[Any], max_text: int) -> None:
        from saltext.k8s_bridge.evaluator import Evaluator

        self._evaluator = Evaluator(self._dunders, saltenv, self._context(layers), max_text)

    def evaluate(self, *arguments: Any) -> Any:
        return self._evaluator.evaluate(*arguments)

    def _context(self, layers: list[Any]) -> dict[str, Any]:
        """A layer is a map, or the name of an argument. A template may change its own copy."""
        context: dict[str, Any] = {}
        for layer in layers:
            context.update(self._arguments[layer] if isinstance(layer, str) else layer)
        return copy.deepcopy(context)
