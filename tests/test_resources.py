"""Pods as targets, through a real master and minion."""

import shutil

import pytest

from tests.demo import EXAMPLE
from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION

EVERY_ID = {"pod:shop:x", "pod:shop/x", "pod:shop:y", "pod:shop/y"}


@pytest.fixture(scope="module")
def salt(cluster, shop, tmp_path_factory):
    states = shutil.copytree(EXAMPLE / "states", tmp_path_factory.mktemp("site") / "states")
    (states / "mark.sls").write_text(f"{states}/marked: file.touch")
    with site.start(cluster.kubeconfig, states, EXAMPLE / "pillar") as started:
        started.refresh_resources(until="pod:shop:x")
        started.mark = states / "marked"
        yield started


def execs(requests):
    return sorted(uri.split("/")[6] for _, uri in requests if "/exec?" in uri)


def test_apply_at_every_minion_applies_once_and_exits_0(salt, cluster):
    with cluster.requests() as requests:
        status, returns = salt.job(
            "*", "kubernetes.apply", "source=salt://cm.yaml", "template=jinja", "namespace=shop"
        )
    assert status == 0
    assert returns.pop(MINION)["data"] == {"text": "Welcome to the shop", "written-by": MINION}
    assert returns == dict.fromkeys(EVERY_ID, "not targeted")
    assert [verb for verb, _ in requests] == ["get", "get", "patch", "patch"]  # one is the dry run


def test_state_run_at_every_minion_keeps_its_return(salt):
    status, returns = salt.job("*", "state.apply", "mark", "test=True")
    assert (status, list(returns)) == (0, [MINION])
    assert [state["result"] for state in returns[MINION].values()] == [None]


def test_batch_at_a_compound_wildcard_lists_only_minions(salt):
    assert salt.job("--static", "-C", "*", "test.echo", "hello") == (0, {MINION: "hello"})


@pytest.mark.parametrize(
    "target",
    [
        ["pod:shop/x"],
        ["pod:shop:x"],
        ["-G", "name:x"],
        ["-L", "pod:shop:x"],
        ["-C", "T@kubernetes and G@name:x"],
        ["-C", "G@kind:pod and pod:shop:x"],
    ],
)
def test_command_runs_once_in_the_named_pod(salt, cluster, target):
    with cluster.requests() as requests:
        status, returns = salt.job(*target, "kuberesource_cmd.run", "hostname")
    assert (status, list(returns.values())) == (0, [{"stdout": "x\n", "stderr": "", "retcode": 0}])
    assert execs(requests) == ["x"]


def test_object_whose_two_ids_match_runs_the_job_once(salt, cluster):
    with cluster.requests() as requests:
        status, returns = salt.job("-C", "T@kubernetes", "kuberesource_cmd.run", "hostname")
    assert (status, set(returns), execs(requests)) == (0, EVERY_ID, ["x", "y"])


@pytest.mark.parametrize(
    ("job", "fragment"),
    [
        (["kuberesource_cmd.run", "false"], "'retcode': 1"),
        (["kuberesource_cmd.run", "true", "container=nope"], "not valid"),
        (["kuberesource_cmd.run", "true", "test=True"], "test=True"),
        (["cmd.run", "true"], "not supported"),
    ],
)
def test_failure_reaches_the_command_line(salt, job, fragment):
    status, returns = salt.job("pod:shop/x", *job)
    assert status != 0
    assert fragment in str(returns["pod:shop/x"])


def publish_and_settle(salt, *job):
    """Send a job that may get no return, and wait until the minion has finished with it."""
    salt.salt("--async", *job)
    assert salt.job(MINION, "test.sleep", "2") == (0, {MINION: True})
    wait_until(lambda: salt.job(MINION, "saltutil.running")[1] == {MINION: []}, "the jobs to end")


@pytest.fixture(scope="module")
def other_minion(salt):
    """A key for "web1", so that the master publishes jobs that are meant for it."""
    accepted = next(salt.home.glob(f"master-root/**/minions/{MINION}"))
    shutil.copy(accepted, accepted.with_name("web1"))
    yield
    accepted.with_name("web1").unlink()


@pytest.mark.parametrize(
    "target",
    [
        ["*"],
        ["web*"],
        ["-E", ".*"],
        ["-I", "shop:greeting:*"],
        ["-C", "not minion1"],
        ["-C", "E@[a-z]+.*"],
        ["-C", "minion1 or ( T@kubernetes and not G@name:x )"],
        ["-C", "minion1 or ( G@kind:pod and not pod:shop/x )"],
    ],
)
def test_target_meant_for_minions_reaches_no_pod(salt, cluster, other_minion, target):
    with cluster.requests() as requests:
        publish_and_settle(salt, *target, "kuberesource_cmd.run", "hostname")
    assert execs(requests) == []


@pytest.mark.parametrize(
    "target", [["web*"], ["-G", "kind:pod"], ["-L", "pod:shop:x"], ["pod:shop:x"]]
)
def test_state_run_that_does_not_name_the_minion_leaves_its_host_alone(salt, other_minion, target):
    publish_and_settle(salt, *target, "state.apply", "mark")
    assert not salt.mark.exists()
