"""What 2,000 Pods as resources cost, beside 10, and a command in 200 that run."""

import contextlib
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import salt.client

from saltext.k8s_bridge.bridge import call_hook
from saltext.k8s_bridge.host import Host
from tests import objects
from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import block, execs, results, run_pods

SIZES = (10, 2000)
WIDE = 200


def seconds(action, runs=1):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def idle_pod(name, size):
    """No scheduler takes it, so it costs the cluster only its storage."""
    pod = objects.pod(name, schedulerName="none")
    pod["metadata"]["labels"] = {"app": "web", "tier": "front", "size": str(size)}
    return pod


def settings_for(size):
    sizes = ",".join(str(each) for each in SIZES if each <= size)
    return {"kinds": ["pod"], "namespaces": ["bench"], "label_selector": f"size in ({sizes})"}


def discovery(cluster, size):
    """From starting the bridge to having the inventory in Python."""
    connection = {"kubernetes.kubeconfig": cluster.kubeconfig}
    host = Host(Host.dunders_of(connection | {"grains": {}, "pillar": {}}))

    def discover():
        found = call_hook(host, "resource.discover", config=settings_for(size), minion="m")
        assert len(found["resources"]) == size

    return seconds(discover, runs=9)


def jobs(cluster, home, size, on_master):
    pillar = site.write_pillar(home / "pillars", **{MINION: block(**settings_for(size))})
    master = {"kubernetes.match_resources": on_master}
    minions = {MINION: {"engines": ["kubernetes_resources"]}}
    start = time.perf_counter()
    with site.start(cluster.kubeconfig, home, pillar, minions, master) as started:
        wait_until(lambda: len(started.matches("-G", "kind:pod")) == size, "the resources")
        figures = {"from starting Salt to the last registration, s": time.perf_counter() - start}
        time.sleep(5 + size / 50)  # for the engine's first refresh, and its rest after that
        client = salt.client.LocalClient(str(started.home / "master/master"))

        def at_one_pod():
            returns = client.cmd("pod:bench/x", "kuberesource_cmd.run_stdout", ["hostname"])
            assert list(returns.values()) == ["x\n"]

        def at_every_minion():
            assert started.run("salt", "master", "*", "test.ping").returncode == 0

        def until_a_new_pod_answers():
            cluster.kubectl("create", "-n", "bench", "-f", "-", stdin=idle_pod("new", size))
            wait_until(lambda: client.gather_minions("pod:bench/new", "glob"), "the new Pod")
            ping = ("pod:bench:new", "test.ping")
            wait_until(lambda: list(client.cmd(*ping, timeout=60).values()) == [True], "its answer")

        figures["a command in one Pod, s"] = seconds(at_one_pod, runs=15)
        before = started.processes("test.ping")
        figures["salt '*' test.ping, s"] = seconds(at_every_minion)
        figures["its job processes"] = started.processes("test.ping") - before
        figures["until a new Pod answers, s"] = seconds(until_a_new_pod_answers)
    cluster.kubectl("delete", "pod", "-n", "bench", "new")
    return figures


def many(cluster, home):
    cluster.kubectl("create", "namespace", "bench")
    run_pods(cluster, "bench", "x", size=str(SIZES[0]))
    idle = [idle_pod(f"web-{i}", SIZES[i >= SIZES[0]]) for i in range(1, SIZES[1])]
    creator = Minion(home, **{"kubernetes.kubeconfig": cluster.kubeconfig})
    creator.call("kubernetes.apply", idle, namespace="bench")
    for size in SIZES:
        print(f"{size} resources\n  discovery in the bridge, s: {discovery(cluster, size):.3g}")
        for on_master in (False, True):
            print(f"  kubernetes.match_resources: {on_master}")
            for name, figure in jobs(cluster, home, size, on_master).items():
                print(f"    {name}: {figure:.3g}", flush=True)


def memory_of(pid):
    """Return the MiB of a process and its descendants: with shared pages split, and not."""
    used = []
    for each in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            used.append(each.memory_full_info())
    return sum(each.pss for each in used) >> 20, sum(each.rss for each in used) >> 20


def wide_job(cluster, home, on_master):
    """Return the seconds and the peaks of memory, once it has given each Pod's own name once."""
    pillar = site.write_pillar(
        home / "pillars", **{MINION: block(kinds=["pod"], namespaces=["wide"])}
    )
    master = {"kubernetes.match_resources": on_master}
    job = ("-G", "kind:pod", "kuberesource_cmd.run_stdout", "hostname")
    with site.start(cluster.kubeconfig, home, pillar, master=master) as started:
        wait_until(lambda: len(started.matches(*job[:2])) == WIDE, "the resources")
        patience, peaks = [] if on_master else ["--timeout=300"], []
        with cluster.requests() as requests, ThreadPoolExecutor() as thread:
            start, running = time.perf_counter(), thread.submit(started.job, *patience, *job)
            while not running.done():
                peaks.append(memory_of(started.daemons[MINION].pid))
                time.sleep(0.25)
            elapsed = time.perf_counter() - start
    status, returns = running.result()
    assert (status, results(returns)) == (0, {f"pod:wide:p{i}": f"p{i}\n" for i in range(WIDE)})
    assert len(execs(requests)) == WIDE
    return elapsed, *map(max, zip(*peaks, strict=True))


def wide(cluster, home):
    cluster.create_namespace("wide")
    cluster.wait_for_account("wide")
    pods = [objects.pod(f"p{i}", automountServiceAccountToken=False) for i in range(WIDE)]
    creator = Minion(home, **{"kubernetes.kubeconfig": cluster.kubeconfig})
    creator.call("kubernetes.apply", pods, namespace="wide")
    phases = ("get", "pods", "-n", "wide", "--output=jsonpath={.items[*].status.phase}")
    wait_until(lambda: cluster.kubectl(*phases).count("Running") == WIDE, "the Pods", 900)
    print(f"a command in {WIDE} Pods")
    for on_master in (False, True):
        runs = [wide_job(cluster, home, on_master) for _ in range(3)]
        elapsed, pss, rss = map(statistics.median, zip(*runs, strict=True))
        figures = f"{elapsed:.3g} s; the minion's processes, {pss} MiB PSS, {rss} MiB RSS"
        print(f"  kubernetes.match_resources: {on_master}\n    {figures}", flush=True)


def main():
    """The arguments are the parts to run: many, wide."""
    if not clusters.can_run_pods():
        raise SystemExit(clusters.NEEDS_ROOT)
    for part in sys.argv[1:] or ["many", "wide"]:
        with clusters.start(with_node=True) as cluster, tempfile.TemporaryDirectory() as folder:
            {"many": many, "wide": wide}[part](cluster, Path(folder))


if __name__ == "__main__":
    main()
