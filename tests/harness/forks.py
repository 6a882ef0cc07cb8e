"""Runs Salt's commands in forks of a process that has imported Salt, which is slow to do."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.harness import speedups

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload([__name__, "tests.harness.fork_server"])


def run(command, environment):
    """Like subprocess.run with captured text, for a command that is a Python script."""
    command = list(map(str, command))
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        child = _SERVER.Process(target=_become, args=(command, dict(environment), outputs))
        child.start()
        child.join()
        return subprocess.CompletedProcess(command, child.exitcode, *map(Path.read_text, outputs))


def _become(command, environment, outputs):
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    multiprocessing.set_start_method(None, force=True)  # for Salt's own processes
    speedups.run_script(command)
