"""Machines that can be rebooted: each is a minion with a boot ID of its own, and a Node.

The first Node has the real kubelet. For the others, a thread does what a kubelet would.
"""

import contextlib
import datetime
import json
import os
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.harness import node
from tests.harness.cluster import PROGRAMS
from tests.objects import make

REAL = "worker1"
NODES = {REAL: node.NAME, "worker2": "worker2", "worker3": "worker3"}
"""The real Node pairs with its minion by machine ID, and the others by name."""
LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
# system.reboot runs the program shutdown.
STAND_IN = '#!/bin/sh\necho "$*" >>"$(dirname "$0")/orders"\n'


def _now():
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


class Machine:
    def __init__(self, cluster, name, folder):
        self.cluster, self.name, self.node, self.folder = cluster, name, NODES[name], folder
        self.boot_id, self.orders, self.reboots = folder / "boot_id", folder / "orders", 0
        self.pods_at_reboots, self.is_up = [], True
        folder.mkdir()
        self.orders.touch()
        (folder / "shutdown").write_text(STAND_IN)
        (folder / "shutdown").chmod(0o755)
        if name == REAL:
            self.boot_id.write_text(Path(node.BOOT_ID).read_text())
            self.machine_id = cluster.get("node", self.node)["status"]["nodeInfo"]["machineID"]
        else:
            self.boot_id.write_text(str(uuid.uuid4()))
            self.machine_id = uuid.uuid4().hex
            cluster.ask("POST", "/api/v1/nodes", make("v1", "Node", name))
            cluster.ask(
                "POST",
                LEASES,
                make("coordination.k8s.io/v1", "Lease", name, spec={"renewTime": _now()}),
            )
            self._report()

    @property
    def launcher(self):
        script = f'mount --bind "$0" {node.BOOT_ID} && exec "$@"'
        path = f"PATH={self.folder}:{os.environ['PATH']}"
        return ("env", path, "unshare", "--mount", "sh", "-c", script, self.boot_id)

    @property
    def settings(self):
        return {"grains": {"machine_id": self.machine_id, "folder": str(self.folder)}}

    def pods(self):
        return self.cluster.ask("GET", f"/api/v1/pods?fieldSelector=spec.nodeName%3D{self.node}")[
            "items"
        ]

    def run(self, site, has_ended):
        while not has_ended.wait(0.3):
            if len(self.orders.read_text().splitlines()) > self.reboots:
                self._reboot(site)
            if self.name != REAL and self.is_up:
                self.cluster.merge_patch(f"{LEASES}/{self.node}", {"spec": {"renewTime": _now()}})
                self._run_pods()

    def _reboot(self, site):
        if not self.orders.read_text().endswith("now\n"):
            time.sleep(3)
        self.pods_at_reboots.append({pod["metadata"]["labels"]["app"] for pod in self.pods()})
        site.kill(self.name)
        self.boot_id.write_text(str(uuid.uuid4()))
        if self.name == REAL:
            node.reboot(self.cluster, self.boot_id)
        else:
            time.sleep(1)
            self._report()
        site.start_again(self.name)
        self.reboots += 1

    def _report(self):
        room = {"cpu": "4", "memory": "8Gi", "pods": "50"}
        status = {
            "nodeInfo": {"bootID": self.boot_id.read_text()},
            "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": _now()}],
            "capacity": room,
            "allocatable": room,
        }
        self.cluster.merge_patch(f"/api/v1/nodes/{self.node}/status", {"status": status})

    def _run_pods(self):
        container = f"fake://{self.boot_id.read_text()}"
        status = {
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": "True"}],
            "containerStatuses": [{"name": "main", "ready": True, "containerID": container}],
        }
        for pod in self.pods():
            path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])
            if "deletionTimestamp" in pod["metadata"]:
                self.cluster.ask("DELETE", f"{path}?gracePeriodSeconds=0")
            elif container not in json.dumps(pod["status"]):
                self.cluster.merge_patch(f"{path}/status", {"status": status})


@contextlib.contextmanager
def running(machines, site):
    has_ended = threading.Event()
    with ThreadPoolExecutor() as threads:
        runs = [threads.submit(machine.run, site, has_ended) for machine in machines]
        try:
            yield
        finally:
            has_ended.set()
    for each in runs:
        each.result()


@contextlib.contextmanager
def counting_ready_pods(cluster, app):
    """Yield a list, afterwards filled with the number of ready Pods after each change to one."""
    flags = ("--watch", "--output-watch-events", "--output=json", f"--selector=app={app}")
    command = [PROGRAMS / "kubectl", f"--kubeconfig={cluster.admin}", "get", "pods", *flags]
    command.append(f"--cache-dir={cluster.home / 'kubectl-cache'}")
    selected = f"/api/v1/namespaces/default/pods?labelSelector=app%3D{app}"
    counts, ready = [], {}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:
        first = [watch.stdout.readline() for _ in cluster.ask("GET", selected)["items"]]
        with ThreadPoolExecutor() as threads:
            later = threads.submit(watch.stdout.readlines)
            try:
                yield counts
            finally:
                watch.kill()
    for event in map(json.loads, first + later.result()):
        metadata, conditions = event["object"]["metadata"], event["object"]["status"]
        ready[metadata["name"]] = (
            event["type"] != "DELETED"
            and "deletionTimestamp" not in metadata
            and {"type": "Ready", "status": "True"}.items()
            <= next(
                (each for each in conditions.get("conditions", []) if each["type"] == "Ready"), {}
            ).items()
        )
        counts.append(sum(ready.values()))
    del counts[: len(first) - 1]
