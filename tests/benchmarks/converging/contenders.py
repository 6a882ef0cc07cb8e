"""The tools that are timed. Each method returns seconds, and fails if the work went otherwise."""

import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from tests.harness.cluster import PROGRAMS
from tests.harness.minion import Minion, declared
from tests.harness.processes import run
from tests.harness.programs import helm
from tests.harness.site import MINION, is_connection_variable

ENVIRONMENT = {k: v for k, v in os.environ.items() if not is_connection_variable(k)}

FIRST_CALL = """
import sys, time, salt.config, salt.minion
functions = salt.minion.SMinion(salt.config.minion_config(sys.argv[1])).functions
start = time.perf_counter()
assert "default" in functions["kubernetes.namespaces"]()
print(time.perf_counter() - start)
"""

PEAK_MEMORY = "grep VmHWM /proc/$(pgrep -P $PPID salt-k8s-bridge)/status"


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


def manifest_state(manifests, namespace, **others):
    given = {"source": manifests.address, "namespace": namespace, **others}
    return {"it": declared("kubernetes.manifest_present", **given)}


class _States:
    def _run(self, states, test=False):
        (self.files / "timed.sls").write_text("#!json\n" + json.dumps(states))
        results = self.call("state.apply", "timed", f"test={test}").values()
        assert all(each["result"] is not False for each in results), results
        return results

    def states(self, states, changes, test=False):
        """Return the sum of the durations that Salt gives the states."""
        results = self._run(states, test)
        assert changes is None or any(each["changes"] for each in results) == changes, results
        return sum(each["duration"] for each in results) / 1000

    def peak_mib(self, states):
        last = {"peak": declared("cmd.run", name=PEAK_MEMORY, order="last")}
        (result,) = (each for each in self._run(states | last) if each["__id__"] == "peak")
        return int(result["changes"]["stdout"].split()[1]) / 1024

    def apply(self, manifests, namespace, changes, test=False, **others):
        return self.states(manifest_state(manifests, namespace, **others), changes, test)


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

    def first_call(self):
        command = (self.scripts / "python", "-c", FIRST_CALL, self.home / "minion")
        return float(run(*command, env=ENVIRONMENT))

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

    def deploy_each(self, sources, namespace):
        return sum(self.apply(manifests, namespace, None) for manifests in sources.values())


class Kapp:
    """A whole process for each app."""

    def __init__(self, kubeconfig):
        self.command = ("kapp", "deploy", "--yes", f"--kubeconfig={kubeconfig}")

    def deploy_each(self, sources, namespace):
        return sum(
            timed(*self.command, f"--namespace={namespace}", f"--app={name}", "-f", manifests.path)
            for name, manifests in sources.items()
        )


class Helm:
    """A whole process for each release, with its cache of discovery filled."""

    def __init__(self, home, kubeconfig):
        self.home, self.flags = home, ("--install", f"--kubeconfig={kubeconfig}")

    def upgrade_each(self, names, chart, namespace):
        start = time.perf_counter()
        for name in names:
            helm(self.home, "upgrade", name, chart, f"--namespace={namespace}", *self.flags)
        return time.perf_counter() - start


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
