"""A cluster with the contenders before it, and the taking of turns."""

import contextlib
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

from tests.benchmarks.converging.contenders import (
    Floor,
    Helm,
    Kapp,
    Kubectl,
    Manifests,
    Master,
    Salt,
)
from tests.harness import cluster as clusters
from tests.harness import programs, site

OURS, KUBECTL, OLD, FLOOR = "salt-k8s-bridge", "kubectl", "saltext-kubernetes", "the server alone"
HELM, KAPP = "helm", "kapp"
ROUNDS = 7
SLOW_ROUNDS = 3
"""The other tools sit out the rest, or the benchmark would take hours."""


@dataclass
class Figure:
    times: list
    requests: int

    @property
    def median(self):
        return statistics.median(self.times)


@contextlib.contextmanager
def start(delay, wanted):
    """delay is added to the round trip, in ms. wanted are the names of those who take part."""
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(clusters.start(with_node=False))
        kubeconfig = cluster.kubeconfig
        if delay:
            kubeconfig = stack.enter_context(_delayed(cluster, home, delay))
        yield Stage(cluster, home, kubeconfig, wanted)


@contextlib.contextmanager
def _delayed(cluster, home, delay):
    command = [programs.build("tests/programs/delay", home), f"127.0.0.1:{cluster.port}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, f"{delay}ms"], **pipes) as relay:
        config = json.loads(Path(cluster.kubeconfig).read_text())
        config["clusters"][0]["cluster"]["server"] = f"https://{relay.stdout.readline().strip()}"
        yield cluster.write("delayed.kubeconfig", **config)


class Stage:
    def __init__(self, cluster, home, kubeconfig, wanted):
        self.cluster, self.home, self.files = cluster, home, home / "files"
        self.files.mkdir()
        self._kubeconfig, self._wanted, self._numbers = kubeconfig, wanted, itertools.count()
        self.tools = {
            OURS: self.salt("ours"),
            KUBECTL: Kubectl(home / "kubectl", kubeconfig),
            HELM: Helm(home, kubeconfig),
            KAPP: Kapp(kubeconfig),
            OLD: self.salt("old"),
            FLOOR: Floor(programs.build("tests/programs/floor", home), kubeconfig),
        }

    def salt(self, environment):
        place = Path(os.environ["BENCH_ENVIRONMENTS"], environment)
        return Salt(place, self.home / environment, self.files, self._kubeconfig)

    @contextlib.contextmanager
    def master(self):
        pillar = site.write_pillar(self.home / "pillar")
        with site.start(self._kubeconfig, self.files, pillar) as started:
            yield Master(started, self.files)

    def among(self, *names):
        return {name: self.tools[name] for name in names if name in self._wanted}

    def write(self, objects):
        path = self.files / f"set-{next(self._numbers)}.yaml"
        # By way of JSON, so that nothing becomes an alias.
        path.write_text(yaml.safe_dump_all(json.loads(json.dumps(objects)), sort_keys=False))
        return Manifests(path, objects)

    def write_chart(self, objects, placeholder):
        """Return the path of a chart of objects, with the release's name for a placeholder."""
        path = self.files / f"chart-{next(self._numbers)}"
        (path / "templates").mkdir(parents=True)
        (path / "Chart.yaml").write_text("{apiVersion: v2, name: service, version: 1.0.0}")
        for number, each in enumerate(objects):
            text = json.dumps(each).replace(placeholder, "{{ .Release.Name }}")
            (path / f"templates/{number}.yaml").write_text(text)
        return path

    def namespace(self):
        name = f"bench-{next(self._numbers)}"
        self.cluster.create_namespace(name)
        self.cluster.wait_for_account(name)
        return name

    def in_turns(self, runs, rounds=ROUNDS, before=None):
        """runs has a function that returns seconds for each name, and before one that prepares."""
        figures = {name: Figure([], 0) for name in runs}
        for number, (name, run) in itertools.product(range(rounds), runs.items()):
            if name in (KUBECTL, HELM, KAPP, OLD) and number >= SLOW_ROUNDS:
                continue
            if name in (before or {}):
                before[name]()
            self.settle()
            with self.cluster.requests() as requests:
                figures[name].times.append(run())
            figures[name].requests = len(requests)
        return figures

    def settle(self):
        """Wait until the controllers have caught up with the last writes."""
        servers = psutil.Process().children()

        def busy():
            return sum(sum(server.cpu_times()[:2]) for server in servers)

        for _ in range(300):
            before = busy()
            time.sleep(0.2)
            if busy() - before < 0.03:
                return
        raise TimeoutError("the cluster does not come to rest")
