"""A real Salt master and minions on loopback, from the running Python's environment."""

import contextlib
import getpass
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.harness import forks
from tests.harness.processes import daemon, free_port, wait_until

MINION = "minion1"
SCRIPTS = Path(sys.executable).parent


def is_connection_variable(name):
    """These beat the minion's config, and would lead to somebody's own cluster."""
    return name.startswith(("KUBE", "K8S_AUTH_"))


@contextlib.contextmanager
def start(kubeconfig, states, pillar, minions=None, master=None):
    """minions has the settings of each minion by its ID, and master those of the master."""
    minions = minions or {MINION: {}}
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="salt-", dir="/tmp")))
        site = Site(home, stack)
        ports = {"publish_port": free_port(), "ret_port": free_port()}
        for_master = {
            "interface": "127.0.0.1",
            "auto_accept": True,
            "worker_threads": 3,
            "file_roots": {"base": [str(states)]},
            "pillar_roots": {"base": [str(pillar)]},
            "fileserver_list_cache_time": 0,
        }
        site.spawn("master", "master", for_master | ports | (master or {}))
        for_minions = {
            "master": "127.0.0.1",
            "master_port": ports["ret_port"],
            "acceptance_wait_time": 1,
            "auth_timeout": 5,
            "log_level_logfile": "info",
            "kubernetes.kubeconfig": kubeconfig,
            "kubernetes.context": "test",
        }
        for name, settings in minions.items():
            site.spawn("minion", name, for_minions | {"id": name} | settings)
        for name in minions:
            site.wait_for_answer(name)
        yield site


def write_pillar(folder, **by_minion):
    """Write a pillar tree with the data of each minion, and return its folder."""
    folder.mkdir(exist_ok=True)
    (folder / "top.sls").write_text(json.dumps({"base": {name: [name] for name in by_minion}}))
    for name, data in by_minion.items():
        (folder / f"{name}.sls").write_text(json.dumps(data))
    return folder


def bridges_of(pid):
    """Return the bridges among a process's descendants, of which any may end meanwhile."""
    bridges = []
    for child in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if child.name() == "salt-k8s-bridge":
                bridges.append(child)
    return bridges


def _kill_group(process):
    os.killpg(process.pid, signal.SIGKILL)


class Site:
    def __init__(self, home, stack):
        self.home, self._stack = home, stack
        self.environment = {k: v for k, v in os.environ.items() if not is_connection_variable(k)}
        self.daemons = {}

    def spawn(self, role, name, settings):
        folder = self.home / name
        folder.mkdir()
        common = {
            "root_dir": str(folder),
            "user": getpass.getuser(),
            "log_file": str(folder / "log"),
            "enable_fqdns_grains": False,
        }
        (folder / role).write_text(json.dumps(common | settings))
        command = [SCRIPTS / f"salt-{role}", "-c", folder]
        options = {"env": self.environment, "start_new_session": True}
        running = daemon(command, folder / "output", _kill_group, **options)
        self.daemons[name] = self._stack.enter_context(running)

    def run(self, program, name, *arguments):
        """Run one of Salt's commands with the config of the master or a minion."""
        command = [SCRIPTS / program, "-c", self.home / name, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=self.environment)

    def salt(self, *arguments, **variables):
        command = [SCRIPTS / "salt", "-c", self.home / "master", *arguments]
        return forks.run(command, self.environment | variables)

    def job(self, *arguments, **variables):
        """Return the exit status, and the returns by ID."""
        done = self.salt("--out=json", "--out-indent=-1", *arguments, **variables)
        returns = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
        return done.returncode, {name: value for each in returns for name, value in each.items()}

    def log(self, name=MINION):
        return (self.home / name / "log").read_text()

    def wait_for_answer(self, name):
        ping = ("--timeout=2", "--out=txt", name, "test.ping")
        wait_until(lambda: f"{name}: True" in self.salt(*ping).stdout, f"an answer from {name}")

    def matches(self, *target):
        """Return the IDs that the master would await."""
        return set(json.loads(self.salt("--preview-target", "--out=json", *target).stdout or "[]"))

    def refresh_resources(self, until):
        """Have the minion look for resources, until the master knows one ID."""
        self.salt(MINION, "saltutil.refresh_resources")
        wait_until(lambda: self.matches(until), f"the resource {until}")

    def processes(self, function, name=MINION):
        """Count the processes that a minion has started for a function, in all jobs so far."""
        # A minion starts jobs in order, so those before this one are in its log.
        assert self.job(name, "test.true") == (0, {name: True})
        return self.log(name).count(f"Executing command {function} with jid")
