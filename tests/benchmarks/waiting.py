"""How long after a Deployment is ready its wait ends, as a second watcher sees it."""

import contextlib
import json
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.harness import cluster as clusters
from tests.harness.minion import Minion
from tests.objects import workload

ROUNDS = 20


@contextlib.contextmanager
def watching(cluster):
    path = "/apis/apps/v1/namespaces/default/deployments?watch=true"
    command = [clusters.PROGRAMS / "kubectl", f"--kubeconfig={cluster.admin}", "get", "--raw", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watcher:
        try:
            yield watcher.stdout
        finally:
            watcher.kill()


def moment_of_readiness(events, name):
    for line in events:
        now, seen = time.perf_counter(), json.loads(line)["object"]
        if seen["metadata"]["name"] == name and seen["status"].get("availableReplicas"):
            return now
    raise RuntimeError("the watch has ended")


def main():
    with clusters.start(with_node=True) as cluster, tempfile.TemporaryDirectory() as home:
        minion = Minion(Path(home), **{"kubernetes.kubeconfig": cluster.kubeconfig})
        delays = []
        with watching(cluster) as events, ThreadPoolExecutor() as pool, minion.job() as functions:
            for name in (f"web-{i}" for i in range(ROUNDS)):
                ready = pool.submit(moment_of_readiness, events, name)
                manifest = workload("Deployment", name)
                functions["kubernetes.apply"](manifest, namespace="default", wait=True)
                delays.append((time.perf_counter() - ready.result()) * 1000)
    median, worst = statistics.median(delays), max(delays)
    print(f"| a wait ends after readiness | median {median:.0f} ms | worst {worst:.0f} ms |")


if __name__ == "__main__":
    main()
