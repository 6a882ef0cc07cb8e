"""A real Salt master and minions on loopback, from the running Python's environment."""

import collections
import contextlib
import getpass
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from tests.harness import forks, speedups
from tests.harness.processes import daemon, free_port, wait_until

MINION = "minion1"
SCRIPTS = Path(sys.executable).parent
AS_JSON = ("--out=json", "--out-indent=-1")
MINIONS_SALT = "BRIDGE_TEST_MINIONS_SALT"
"""A folder with another Salt, for the minions alone."""
_READY = "Minion is ready to receive requests"


def is_connection_variable(name):
    """These beat the minion's config, and would lead to somebody's own cluster."""
    return name.startswith(("KUBE", "K8S_AUTH_"))


@contextlib.contextmanager
def start(
    kubeconfig,
    states,
    pillar,
    minions=None,
    master=None,
    is_stock=False,
    first=None,
    caches_file_lists=False,
    launchers=None,
):
    """minions has the settings of each minion by its ID, and master those of the master.

    A stock master and its commands do not find the package. first has, by the name of a
    daemon, Python code that runs as it starts, and launchers a command to put before its own.
    Salt's cache of file lists is off unless it is asked for.
    """
    minions = minions or {MINION: {}}
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="salt-", dir="/tmp")))
        site = Site(home, stack, is_stock, first or {}, launchers or {})
        ports = {"publish_port": free_port(), "ret_port": free_port()}
        for_master = {
            "id": "master",  # or each command would look the host's name up
            "interface": "127.0.0.1",
            "auto_accept": True,
            "worker_threads": 3,
            "file_roots": {"base": [str(states)]},
            "pillar_roots": {"base": [str(pillar)]},
            "engines_dirs": [str(Path(__file__).with_name("engines"))],
            "engines": [{"record_returns": {"path": str(site.record)}}],
        }
        if not caches_file_lists:
            for_master["fileserver_list_cache_time"] = 0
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
        if not caches_file_lists:
            for_minions["kubernetes.file_list_age"] = 0
        for name, settings in minions.items():
            site.spawn("minion", name, for_minions | {"id": name} | settings)
        for name in minions:
            site.wait_for_start(name)
        wait_until(site.record.exists, "the engine that records returns")
        yield site
        site.assert_no_return_came_twice()


def write_pillar(folder, **by_minion):
    """Write a pillar tree with the data of each minion, and return its folder."""
    folder.mkdir(exist_ok=True)
    (folder / "top.sls").write_text(json.dumps({"base": {name: [name] for name in by_minion}}))
    for name, data in by_minion.items():
        (folder / f"{name}.sls").write_text(json.dumps(data))
    return folder


def returns_of(done):
    """Return the returns by ID of a `salt` command that was given AS_JSON."""
    returns = (json.loads(line) for line in done.stdout.splitlines() if line.startswith("{"))
    return {name: value for each in returns for name, value in each.items()}


def bridges_of(pid):
    """Return the bridges among a process's descendants, of which any may end meanwhile."""
    bridges = []
    for child in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            if child.name() == "salt-k8s-bridge":
                bridges.append(child)
    return bridges


def _kill_group(process):
    if process.returncode is None:  # or its ID may be another's by now
        os.killpg(process.pid, signal.SIGKILL)


def _hide_package(folder):
    """Of two distributions with one name, Python takes the entry points of the first."""
    (folder / "saltext_k8s_bridge-0.dist-info").mkdir(parents=True)
    (folder / "saltext_k8s_bridge-0.dist-info/METADATA").write_text("Name: saltext-k8s-bridge\n")


class Site:
    def __init__(self, home, stack, is_stock, first, launchers):
        self.home, self._stack, self._first, self._launchers = home, stack, first, launchers
        self.environment = {k: v for k, v in os.environ.items() if not is_connection_variable(k)}
        self.daemons, self.record = {}, home / "returns"
        self._reported = set()
        if is_stock:
            _hide_package(home / "master-path")

    def _environment_of(self, name):
        salt = self.environment.get(MINIONS_SALT) if name != "master" else None
        path = [str(self.home / f"{name}-path"), salt, self.environment.get("PYTHONPATH")]
        return self.environment | {"PYTHONPATH": os.pathsep.join(filter(None, path))}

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
        if name in self._first:
            (self.home / f"{name}-path").mkdir(exist_ok=True)
            (self.home / f"{name}-path/sitecustomize.py").write_text(self._first[name])
        self._start(role, name)

    def _start(self, role, name):
        command = [sys.executable, speedups.__file__, SCRIPTS / f"salt-{role}"]
        command = [*self._launchers.get(name, ()), *command, "-c", self.home / name]
        options = {"env": self._environment_of(name), "start_new_session": True}
        running = daemon(command, self.home / name / "output", _kill_group, **options)
        self.daemons[name] = self._stack.enter_context(running)

    def kill(self, name):
        _kill_group(self.daemons[name])
        self.daemons[name].wait()

    def start_again(self, name):
        self.kill(name)
        for pidfile in (self.home / name).rglob("*.pid"):
            pidfile.unlink()
        self._start("master" if name == "master" else "minion", name)

    def restart(self, name):
        before = self.log(name).count(_READY)
        self.start_again(name)
        self.wait_for_start(name, before)

    def start_runner(self, *arguments):
        """Return a salt-run whose progress can be read as it comes."""
        command = [sys.executable, speedups.__file__, SCRIPTS / "salt-run"]
        command += ["-c", self.home / "master", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen(
            command, env=self._environment_of("master"), start_new_session=True, **pipes
        )
        self._stack.callback(_kill_group, process)
        return process

    def run(self, program, name, *arguments):
        """Run one of Salt's commands with the config of the master or a minion."""
        command = [SCRIPTS / program, "-c", self.home / name, *arguments]
        environment = self._environment_of(name)
        if name not in self._first and MINIONS_SALT not in environment:  # which a fork has missed
            return forks.run(command, environment)
        command = [sys.executable, speedups.__file__, *command]
        return subprocess.run(command, capture_output=True, text=True, env=environment)

    def salt(self, *arguments, **variables):
        command = [SCRIPTS / "salt", "-c", self.home / "master", *arguments]
        return forks.run(command, self._environment_of("master") | variables)

    def job(self, *arguments, **variables):
        """Return the exit status, and the returns by ID."""
        done = self.salt(*AS_JSON, *arguments, **variables)
        self.assert_no_return_came_twice()
        return done.returncode, returns_of(done)

    def returns(self):
        """Count the returns on the master's bus by job and ID. The command hides a second one."""
        lines = self.record.read_text().split("\n")[:-1] if self.record.exists() else []
        return collections.Counter(tuple(json.loads(line)) for line in lines)

    def assert_no_return_came_twice(self):
        twice = {each for each, count in self.returns().items() if count > 1} - self._reported
        self._reported |= twice
        assert not twice, f"these returns came twice: {twice}"

    def log(self, name=MINION):
        return (self.home / name / "log").read_text()

    def wait_for_start(self, name, earlier_starts=0):
        """The log is read first, since each ping takes processor time from the daemons."""
        wait_until((self.home / name / "log").exists, f"the log of {name}")
        wait_until(lambda: self.log(name).count(_READY) > earlier_starts, f"the start of {name}")
        self.wait_for_answer(name)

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
        started = rf"Executing command {re.escape(function)}( on resources)? with jid"
        return len(re.findall(started, self.log(name)))
