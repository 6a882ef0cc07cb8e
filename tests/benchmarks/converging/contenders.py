"""The tools that are timed. Each method returns seconds, and fails if the work went otherwise."""

import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from tests.harness.cluster import PROGRAMS
from tests.harness.minion import Minion
from tests.harness.processes import run
from tests.harness.site import MINION, is_connection_variable

ENVIRONMENT = {k: v for k, v in os.environ.items() if not is_connection_variable(k)}

FIRST_CALL = """
import sys, time, salt.config, salt.minion
functions = salt.minion.SMinion(salt.config.minion_config(sys.argv[1])).functions
start = time.perf_counter()
assert "default" in functions["kubernetes.namespaces"]()
print(time.perf_counter() - start)
"""

PEAK_MEMORY = """
import re, sys, psutil, salt.config, salt.minion
functions = salt.minion.SMinion(salt.config.minion_config(sys.argv[1])).functions
functions["kubernetes.apply"](source=sys.argv[2], namespace=sys.argv[3])
(bridge,) = [each for each in psutil.Process().children() if each.name() == "salt-k8s-bridge"]
print(re.search(r"VmHWM:\\s*(\\d+)", open(f"/proc/{bridge.pid}/status").read())[1])
"""


@dataclass
class Manifests:
    path: Path
    """A file or a directory, in the folder that is every minion's file root."""
    objects: list

    @property
    def address(self):
        return f"salt://{self.path.name}"


def timed(*command):
    start = time.perf_counter()
    run(*command, env=ENVIRONMENT)
    return time.perf_counter() - start


class _States:
    def states(self, states, changes, test=False):
        """Return the sum of the durations that Salt gives the states."""
        (self.files / "timed.sls").write_text("#!json\n" + json.dumps(states))
        results = self.call("state.apply", "timed", f"test={test}").values()
        assert all(each["result"] is not False for each in results), results
        assert changes is None or any(each["changes"] for each in results) == changes, results
        return sum(each["duration"] for each in results) / 1000

    def apply(self, manifests, namespace, changes, test=False, **others):
        given = {"source": manifests.address, "namespace": namespace, **others}
        arguments = [{key: value} for key, value in given.items()]
        return self.states({"it": {"kubernetes.manifest_present": arguments}}, changes, test)


class Salt(_States):
    """salt-call, from an environment that has Salt and at most one extension."""

    def __init__(self, environment, home, files, kubeconfig):
        home.mkdir()
        self.scripts, self.home, self.files = Path(environment, "bin"), home, files
        settings = {"kubernetes.kubeconfig": kubeconfig, "kubernetes.context": "test"}
        Minion(home, file_roots={"base": [str(files)]}, **settings)

    def call(self, *arguments):
        command = (self.scripts / "salt-call", "-c", self.home, "--out=json")
        return json.loads(run(*command, *arguments, env=ENVIRONMENT))["local"]

    def _python(self, script, *arguments):
        command = (self.scripts / "python", "-c", script, self.home / "minion")
        return float(run(*command, *arguments, env=ENVIRONMENT))

    def first_call(self):
        return self._python(FIRST_CALL)

    def peak_mib(self, manifests, namespace):
        return self._python(PEAK_MEMORY, manifests.address, namespace) / 1024

    def ping(self):
        return timed(self.scripts / "salt-call", "-c", self.home, "test.ping")


class Master(_States):
    """A minion that gets its jobs and its files from a master."""

    def __init__(self, site, files):
        self.site, self.files = site, files

    def call(self, *arguments):
        return self.site.job(MINION, *arguments)[1][MINION]


class Kubectl:
    """The whole process, with its cache of discovery filled."""

    def __init__(self, home, kubeconfig):
        self.command = (PROGRAMS / "kubectl", f"--kubeconfig={kubeconfig}", f"--cache-dir={home}")

    def apply(self, manifests, namespace, changes, test=False):
        flags = [f"--namespace={namespace}"] * bool(namespace) + ["--dry-run=server"] * test
        apply = ("apply", "--server-side", "--force-conflicts", "-R", "-f", manifests.path)
        return timed(*self.command, *apply, *flags)


class Floor:
    """The requests for reading, checking and writing, from a program that does nothing else."""

    def __init__(self, program, kubeconfig):
        self.command = (program, kubeconfig)

    def _send(self, *batches):
        return float(run(*self.command, input=json.dumps(batches)))

    def apply(self, manifests, namespace, changes, test=False):
        """A list for each kind and namespace, then a dry run and a write of what is new."""
        made = manifests.objects
        batches = [[_get(each) for each in {_collection(each, namespace) for each in made}]]
        if changes:
            batches += [[_patch(each, namespace, flag) for each in made] for flag in ("All", "")]
        return self._send(*batches)

    def get_each(self, made, namespace):
        return self._send(*([_get(_member(each, namespace))] for each in made))

    def first_call(self):
        return self._send([_get("/api/v1/namespaces")])


def _get(path):
    return {"method": "GET", "path": path}


def _patch(made, namespace, dry_run):
    query = "?fieldManager=floor" + f"&dryRun={dry_run}" * bool(dry_run)
    return {"method": "PATCH", "path": _member(made, namespace) + query, "body": json.dumps(made)}


def _member(made, namespace):
    return f"{_collection(made, namespace)}/{made['metadata']['name']}"


def _collection(made, namespace):
    version, namespace = made["apiVersion"], made["metadata"].get("namespace", namespace)
    plural = re.sub("y$", "ie", re.sub("s$", "se", made["kind"].lower())) + "s"
    place = f"namespaces/{namespace}/" if namespace else ""
    return f"/{'apis' if '/' in version else 'api'}/{version}/{place}{plural}"
