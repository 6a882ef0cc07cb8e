"""Whatever breaks between the package and Salt, the master and the minion serve their own jobs.

Each case starts both. `make faults` runs them all, and `make test` a few.
"""

import ast
import contextlib
import os
import re
from pathlib import Path

import pytest

from tests.harness import breakage, site
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import QUICK, block, reads, results

PACKAGE = Path(__file__).parents[1] / "python-shim/saltext/k8s_bridge"
# The others are imported only by a job that calls one of our functions, or by the engine.
IN_DAEMONS = ("targeting/*.py", "resources/**/*.py", "grains/*.py")
ID = "namespace:default"
LOGGED = r"Kubernetes resources run no job: .|Cannot match kubernetes resources: ."
SAMPLE = {
    "_handle_payload raises late",
    "check_minions changes its signature",
    "salt.utils.data:subdict_match vanishes",
}


def cases():
    trees = (ast.parse(file.read_text()) for each in IN_DAEMONS for file in PACKAGE.glob(each))
    found = set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "wrap":
            hows = ("vanishes", "raises", "raises late", "changes its signature")
            found |= {(node.args[1].value, how, breakage.break_method) for how in hows}
        elif isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "salt":
            things = [f"{node.module}:{each.name}" for each in node.names]
            hows = ("vanishes", "raises", "changes its signature")
            found |= {(thing, how, breakage.break_import) for thing in things for how in hows}
        elif isinstance(node, ast.Import):
            things = [each.name for each in node.names if each.name.startswith("salt.")]
            found |= {(thing, "vanishes", breakage.break_import) for thing in things}
    by_name = {f"{thing} {how}": breakage.as_code(act, thing, how) for thing, how, act in found}
    names = sorted(by_name if os.environ.get("BRIDGE_TEST_ALL_FAULTS") else SAMPLE)
    return [pytest.param(name, by_name[name], id=name) for name in names]


@contextlib.contextmanager
def start(cluster, home, first):
    (home / "count.sls").write_text(f"'echo >> {home}/runs': cmd.run")
    data = block(kinds=["namespace"], label_selector="kubernetes.io/metadata.name=default")
    pillar = site.write_pillar(home / "pillar", **{MINION: data})
    with site.start(cluster.kubeconfig, home, pillar, master=QUICK, first=first) as salt:
        salt.logs = lambda: salt.log() + salt.log("master")
        wait_until(lambda: salt.matches(ID) or re.search(LOGGED, salt.logs()), "the resources")
        yield salt


def job(salt, *arguments):
    """Unlike Site.job, this is a new process, which is broken as the master is."""
    done = salt.run("salt", "master", *site.AS_JSON, *arguments)
    return done.returncode, results(site.returns_of(done))


def read_object(salt, cluster):
    """Return the job's exit status, and how often it has run."""
    with cluster.requests() as requests:
        status, _ = job(salt, "-C", "T@kubernetes", "kubernetes.get_object")
    return status, reads(requests, "/namespaces/default")


@pytest.mark.parametrize(("name", "code"), cases())
def test_salt_serves_its_own_jobs_and_gives_the_cause(cluster, tmp_path, name, code):
    with start(cluster, tmp_path, dict.fromkeys(("master", MINION), code)) as salt:
        status, runs = read_object(salt, cluster)
        job(salt, "--async", "-C", "T@kubernetes", "state.apply", "count")
        own = job(salt, "--batch=1", "-L", MINION, "state.apply", "count", "queue=True")
        assert (own[0], (tmp_path / "runs").read_text()) == (0, "\n")
        report = job(salt, MINION, "kubernetes.doctor")[1][MINION]
        # What no job here needs may be broken with no effect.
        assert (status == 0, runs) in ((True, 1), (False, 0))
        if status and not name.startswith(("salt.exceptions:", "salt.version")):  # as doctor is
            assert re.search(LOGGED, salt.logs())
            assert report["resources"]["status"] == "problem"
            assert re.search(r"run no job: \w", report["resources"]["found"])
        if name in SAMPLE:
            assert runs == 0


NO_SPACE = """
import tempfile
def mkdtemp(suffix=None, prefix=None, dir=None, stock=tempfile.mkdtemp):
    if prefix == "kubernetes_" and "minion1" in dir:
        raise OSError(28, "No space left on device")
    return stock(suffix, prefix, dir)
tempfile.mkdtemp = mkdtemp
"""


def test_job_whose_process_fails_is_not_handed_to_salts_own_functions(cluster, tmp_path):
    with start(cluster, tmp_path, {MINION: NO_SPACE}) as salt:
        status, returns = salt.job(ID, "pillar.items")
        assert (status, "kinds" in str(returns)) == (1, False)
        assert "No space left on device" in salt.log()


LATER = """
import salt.version
salt.version.__saltstack_version__ = salt.version.SaltStackVersion(3011, 2)
"""
RUNS_STATES_ON_ANY_HOST = """
from salt.minion import Minion
def _target_load(self, load, stock=Minion._target_load):
    is_wanted = stock(self, load)
    load["minion_is_target"] |= load["fun"] == "state.apply"
    return is_wanted or load["minion_is_target"]
Minion._target_load = _target_load
"""


def test_later_salt_that_does_the_same_gets_resources(cluster, tmp_path):
    with start(cluster, tmp_path, {MINION: LATER}) as salt:
        assert read_object(salt, cluster) == (0, 1)


def test_later_salt_that_has_all_the_names_but_does_otherwise_gets_none(cluster, tmp_path):
    with start(cluster, tmp_path, {MINION: LATER + RUNS_STATES_ON_ANY_HOST}) as salt:
        assert salt.matches("-C", "T@kubernetes") == set()
        cause = "state.apply at 'T@kubernetes' gives ['host'], and not []"
        assert cause in salt.log()
        assert cause in salt.job(MINION, "kubernetes.doctor")[1][MINION]["resources"]["found"]
        assert cause in salt.run("salt-call", MINION, "kubernetes.doctor").stdout
