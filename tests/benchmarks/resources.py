"""What 2,000 Pods as resources cost, beside 10."""

import statistics
import tempfile
import time
from pathlib import Path

import salt.client

from saltext.k8s_bridge import inventory
from saltext.k8s_bridge.host import Host
from tests import objects
from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import block, run_pods

SIZES = (10, 2000)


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
    host = Host({"__salt__": {"config.option": lambda **_: connection}})

    def discover():
        found = inventory.call_hook(
            host, "resource.discover", config=settings_for(size), minion="m"
        )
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
            ping = ("pod:bench/new", "test.ping")
            wait_until(lambda: list(client.cmd(*ping, timeout=60).values()) == [True], "its answer")

        figures["a command in one Pod, s"] = seconds(at_one_pod, runs=15)
        before = started.processes("test.ping")
        figures["salt '*' test.ping, s"] = seconds(at_every_minion)
        figures["its job processes"] = started.processes("test.ping") - before
        figures["until a new Pod answers, s"] = seconds(until_a_new_pod_answers)
    cluster.kubectl("delete", "pod", "-n", "bench", "new")
    return figures


def main():
    if not clusters.can_run_pods():
        raise SystemExit(clusters.NEEDS_ROOT)
    with clusters.start(with_node=True) as cluster, tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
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


if __name__ == "__main__":
    main()
