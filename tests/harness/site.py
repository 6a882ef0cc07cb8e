"""A real Salt master and minion on loopback, from the running Python's environment."""

import contextlib
import getpass
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness.processes import daemon, free_port, wait_until

MINION = "minion1"
SCRIPTS = Path(sys.executable).parent


def is_connection_variable(name):
    """These beat the minion's config, and would lead to somebody's own cluster."""
    return name.startswith(("KUBE", "K8S_AUTH_"))


@contextlib.contextmanager
def start(kubeconfig, states, pillar, **minion_config):
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="salt-", dir="/tmp")))
        site = Site(home)
        ports = {"publish_port": free_port(), "ret_port": free_port()}
        site.configure(
            "master",
            interface="127.0.0.1",
            auto_accept=True,
            worker_threads=3,
            file_roots={"base": [str(states)]},
            pillar_roots={"base": [str(pillar)]},
            fileserver_list_cache_time=0,
            **ports,
        )
        site.configure(
            "minion",
            id=MINION,
            master="127.0.0.1",
            master_port=ports["ret_port"],
            acceptance_wait_time=1,
            auth_timeout=5,
            **{"kubernetes.kubeconfig": kubeconfig, "kubernetes.context": "test"},
            **minion_config,
        )
        for role in ("master", "minion"):
            command = [SCRIPTS / f"salt-{role}", "-c", home]
            options = {"env": site.environment, "start_new_session": True}
            stack.enter_context(daemon(command, home / f"{role}.out", _kill_group, **options))
        ping = ("--timeout=2", "--out=txt", MINION, "test.ping")
        wait_until(lambda: f"{MINION}: True" in site.salt(*ping).stdout, "the minion")
        yield site


def _kill_group(process):
    os.killpg(process.pid, signal.SIGKILL)


class Site:
    def __init__(self, home):
        self.home = home
        self.environment = {k: v for k, v in os.environ.items() if not is_connection_variable(k)}

    def configure(self, role, **settings):
        common = {
            "root_dir": str(self.home / f"{role}-root"),
            "user": getpass.getuser(),
            "log_file": str(self.home / f"{role}.log"),
            "enable_fqdns_grains": False,
        }
        (self.home / role).write_text(json.dumps(common | settings))

    def salt(self, *arguments):
        """Run the `salt` command."""
        command = [SCRIPTS / "salt", "-c", self.home, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=self.environment)

    def job(self, *arguments):
        """Return the exit status, and the returns by ID."""
        done = self.salt("--out=json", "--out-indent=-1", *arguments)
        returns = map(json.loads, done.stdout.splitlines())
        return done.returncode, {name: value for each in returns for name, value in each.items()}

    def refresh_resources(self, until):
        """Have the minion look for resources, until the master knows one ID."""
        self.salt(MINION, "saltutil.refresh_resources")
        known = ("--preview-target", "-C", "T@kubernetes")
        wait_until(lambda: until in self.salt(*known).stdout.split(), f"the resource {until}")
