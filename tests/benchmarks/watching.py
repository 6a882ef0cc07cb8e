"""How fast kubernetes_watch reports and heals an edit among 200 apps, and what it costs at rest."""

import collections
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests import fleet
from tests.harness import bus as buses
from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.harness.site import MINION

APPS, OBJECTS, EDITS = 200, 10, 40
NAMESPACE = "bench"
GRACE = 30


def deploy(cluster, home):
    cluster.create_namespace(NAMESPACE)
    deployer = Minion(home, **{"kubernetes.kubeconfig": cluster.kubeconfig})
    with deployer.job() as functions:
        for i in range(APPS):
            made = fleet.mix(OBJECTS)
            for each in made:
                each["metadata"]["name"] += f"-of-{i}"
            functions["kubernetes.deploy_app"](f"app-{i}", manifest=made, namespace=NAMESPACE)


def wait_for_rest(cluster):
    def is_quiet():
        with cluster.requests() as requests:
            time.sleep(2)
        return not requests

    wait_until(is_quiet, "the end of the first looks", 300)


def edit(cluster, bus, i):
    """Return the seconds from an edit to its drift event, and to its healed event."""
    path = f"/api/v1/namespaces/{NAMESPACE}/configmaps/settings-0-of-{i}"
    patch = {"data": {"key0": "edited"}}
    if i % 2:
        path = f"/apis/apps/v1/namespaces/{NAMESPACE}/deployments/web-0-of-{i}"
        patch = {"spec": {"replicas": 1}}
    start = time.perf_counter()
    cluster.merge_patch(path, patch)
    bus.wait_for(f"drift/{NAMESPACE}/app-{i}")
    reported = time.perf_counter() - start
    bus.wait_for(f"healed/{NAMESPACE}/app-{i}")
    return reported, time.perf_counter() - start


def rest(cluster, processes, seconds):
    """Print the processor time and the memory of the engine and its bridge, in six periods."""
    with cluster.requests() as requests:
        for period in range(1, 7):
            before = [sum(each.cpu_times()[:2]) for each in processes.values()]
            time.sleep(seconds / 6)
            figures = {}
            for used, (name, each) in zip(before, processes.items(), strict=True):
                memory, share = each.memory_full_info(), sum(each.cpu_times()[:2]) - used
                figures[name] = (
                    f"{share / seconds * 600:.2f}% of a core,"
                    f" {memory.pss >> 20} MiB PSS, {memory.rss >> 20} MiB RSS"
                )
            print(f"  until {period * seconds // 6} s: {json.dumps(figures)}", flush=True)
    print(f"  requests: {dict(collections.Counter(verb for verb, _ in requests))}")


def main():
    """The argument is how many seconds to rest."""
    settings = {"namespaces": [NAMESPACE], "heal": [f"{NAMESPACE}/app-{i}" for i in range(APPS)]}
    minions = {MINION: {"engines": [{"kubernetes_watch": settings}]}}
    with clusters.start(with_node=False) as cluster, tempfile.TemporaryDirectory() as folder:
        deploy(cluster, Path(folder))
        with site.start(cluster.kubeconfig, folder, folder, minions) as started:
            daemon = started.daemons[MINION].pid
            wait_until(lambda: site.bridges_of(daemon), "the engine's bridge")
            wait_for_rest(cluster)
            with buses.of(started) as bus:
                runs = [edit(cluster, bus, i) for i in range(EDITS)]
            print(f"{APPS} apps of {OBJECTS} objects, {EDITS} edits")
            for name, times in zip(("on the bus", "healed"), zip(*runs, strict=True), strict=True):
                print(f"  {name}, s: median {statistics.median(times):.3f}, most {max(times):.3f}")
            time.sleep(GRACE)  # for the last look at the Deployments that were not ready
            wait_for_rest(cluster)
            (bridge,) = site.bridges_of(daemon)
            processes = {"bridge": bridge, "engine": psutil.Process(bridge.ppid())}
            print("at rest", flush=True)
            rest(cluster, processes, int(sys.argv[1]) if sys.argv[1:] else 3600)


if __name__ == "__main__":
    main()
