"""Salt's own loaders and state compiler in the test's process, as under `salt-call --local`."""

import contextlib
import functools
import json
import os
import textwrap
from dataclasses import dataclass, field

import salt.config
import salt.minion

from tests.harness import forks
from tests.harness.site import SCRIPTS


def declared(function, /, **arguments):
    """Return a state as an SLS file has it below its ID."""
    return {function: [{key: value} for key, value in arguments.items()]}


@dataclass
class StateResult:
    result: bool | None
    comment: str
    changes: dict
    warnings: list = field(default_factory=list)

    @classmethod
    def of(cls, returned):
        return cls(
            *(returned[key] for key in ("result", "comment", "changes")),
            returned.get("warnings", []),
        )

    @property
    def is_unchanged(self):
        return self.result is True and not self.changes


# Salt's loaders share their modules' globals, so a process can be one minion at a time.
@functools.lru_cache(maxsize=1)
def _load(home):
    opts = salt.config.minion_config(str(home / "minion"))
    opts["__cli"] = "salt-call"  # so a state run takes the pillar that is loaded, and compiles none
    return salt.minion.SMinion(opts).functions


class Minion:
    def __init__(self, home, pillar=None, **settings):
        self.home, self.files = home, home / "base"
        config = {
            "id": "local",
            "root_dir": str(home),
            "file_client": "local",
            "file_roots": {name: [str(home / name)] for name in ("base", "dev")},
            "pillar_roots": {"base": [str(home / "pillar")]},
            "fileserver_list_cache_time": 0,
            "enable_fqdns_grains": False,
        }
        (home / "minion").write_text(json.dumps(config | settings))
        self.write("top.sls", "base: {'*': [data]}", "pillar")
        self.write("data.sls", json.dumps(pillar or {}), "pillar")

    def write(self, name, content, root="base"):
        """Put a file on the file server, and return its address. An object is written as JSON."""
        path = self.home / root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, bytes):
            text = textwrap.dedent(content) if isinstance(content, str) else json.dumps(content)
            content = text.encode()
        path.write_bytes(content)
        return f"salt://{name}"

    @contextlib.contextmanager
    def job(self):
        """Give the execution functions, whose calls share a bridge."""
        functions = _load(self.home)
        context = functions.pack["__context__"]
        try:
            yield functions
        finally:
            for key in [key for key in context if key.startswith("saltext.k8s_bridge")]:
                context.pop(key).process.stop()

    def call(self, function, /, *args, **kwargs):
        """Run an execution function as a job of its own."""
        with self.job() as functions:
            return functions[function](*args, **kwargs)

    def state(self, function, test=False, **arguments):
        declaration = [function, *({key: value} for key, value in arguments.items())]
        (returned,) = self.call(
            "state.high", {"it": {"kubernetes": declaration}}, test=test
        ).values()
        return StateResult.of(returned)

    def present(self, manifest=None, **arguments):
        return self.state("manifest_present", manifest=manifest, **arguments)

    def absent(self, manifest=None, **arguments):
        return self.state("manifest_absent", manifest=manifest, **arguments)

    def sls(self, text, root="base", **options):
        """Run an SLS file, and return its results by state ID."""
        self.write("under_test.sls", text, root)
        returned = self.call("state.apply", "under_test", saltenv=root, **options)
        assert isinstance(returned, dict), returned
        return {key.split("_|-")[1]: StateResult.of(value) for key, value in returned.items()}

    def command(self, *arguments):
        """Return the command line of a real salt-call with this minion's config."""
        return [SCRIPTS / "salt-call", "-c", self.home, *arguments]

    def salt_call(self, *arguments, env=os.environ):
        return forks.run(self.command(*arguments), env)
