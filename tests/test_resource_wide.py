"""Jobs at many objects, long jobs, and a minion that is down, with the master's part over TCP."""

import json
import threading

import pytest
from salt.version import __version_info__ as SALT

from tests import objects
from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import block, execs, run_pods, wait_for_ids

OTHER = "web1"
COUNT, AT_ONCE = 200, 3
RUN = "kuberesource_cmd.run_stdout"


@pytest.fixture(scope="module")
def salt(cluster, needs_node, tmp_path_factory):
    cluster.create_namespace("wide")
    run_pods(cluster, "wide", "x")
    many = [objects.configmap(f"c{i}", {"labels": {"many": "yes"}}) for i in range(COUNT)]
    cluster.kubectl(
        "create", "-n", "wide", "-f", "-", stdin=objects.make("v1", "List", "", items=many)
    )
    home = tmp_path_factory.mktemp("site")
    note = objects.configmap("{{ resource.name }}-note", of="{{ resource.name }}")
    (home / "note.yaml").write_text(json.dumps(note))
    data = block(kinds=["pod", "configmap"], namespaces=["wide"], concurrency=AT_ONCE)
    pillar = site.write_pillar(home / "pillar", **{MINION: data})
    tcp = {"transport": "tcp"}
    minions = dict.fromkeys((MINION, OTHER), tcp)
    # With its pools of workers, Salt 3008.0 lets no minion in over TCP.
    master = tcp | {"gather_job_timeout": 4, "worker_pools_enabled": False}
    with site.start(cluster.kubeconfig, home, pillar, minions, master) as started:
        wait_for_ids(started, "pod:wide:x")
        yield started


@pytest.mark.parametrize("target", [["pod:wide/x"], ["pod:wide:x"], ["-L", "pod:wide/x"]])
def test_id_is_delivered_over_tcp(salt, target):
    assert salt.job(*target, RUN, "hostname") == (0, {target[-1]: "x\n"})


def test_each_of_many_objects_answers_once_from_one_process_with_few_bridges(salt):
    bridges, done = [], threading.Event()

    def count():
        while not done.wait(0.05):
            bridges.append(len(site.bridges_of(salt.daemons[MINION].pid)))

    before = salt.returns()
    threading.Thread(target=count).start()
    try:
        status, returns = salt.job("configmap:wide/c*", "kubernetes.get_object")
    finally:
        done.set()
    names = {name: each["metadata"]["name"] for name, each in returns.items()}
    assert (status, names) == (0, {f"configmap:wide:c{i}": f"c{i}" for i in range(COUNT)})
    assert (max(bridges), salt.processes("kubernetes.get_object")) == (AT_ONCE, 1)
    new = salt.returns() - before
    assert sum(count for (_, name), count in new.items() if name in names) == COUNT


def test_objects_that_share_a_process_keep_their_own_templates(salt, cluster):
    job = ("kuberesource_state.apply", "salt://note.yaml", "template=jinja")
    status, returns = salt.job("configmap:wide/c1?", *job)
    made = {name: each["data"]["of"] for name, each in returns.items()}
    assert (status, made) == (0, {f"configmap:wide:c{i}": f"c{i}" for i in range(10, 20)})


# Before Salt 3008.7, --static and --batch do not wait that long for a minion either.
@pytest.mark.parametrize("options", [[], ["--static"]] if SALT >= (3008, 7) else [[]])
def test_command_may_outlast_the_timeouts(salt, options):
    job = ("--timeout=2", *options, "pod:wide/x", RUN, "sleep 8; hostname")
    assert salt.job(*job) == (0, {"pod:wide/x": "x\n"})


def test_job_that_is_killed_ends_the_wait_and_fails(salt, cluster):
    def kill():
        (job,) = wait_until(lambda: salt.job(MINION, "saltutil.running")[1][MINION], "the job")
        salt.job(MINION, "saltutil.kill_job", job["jid"])

    threading.Thread(target=kill).start()
    with cluster.requests() as requests:
        status, returns = salt.job("--timeout=2", "pod:wide/x", RUN, "sleep 600", "timeout=0")
    assert (status, len(execs(requests)) <= 1) == (1, True)
    assert "did not return" in returns["pod:wide/x"]


def test_objects_of_a_minion_that_is_down_are_not_up(salt):
    salt.kill(MINION)
    status, returns = salt.job("--timeout=2", "*", "test.ping")
    assert (status, set(returns), returns[OTHER]) == (1, {MINION, OTHER}, True)
    status, returns = salt.job("--timeout=1", "pod:wide/x", "test.ping")
    assert (status, "did not return" in returns["pod:wide/x"]) == (1, True)

    def up(*target):
        run = ("--out=json", "manage.up", "timeout=1", *target)
        return set(json.loads(salt.run("salt-run", "master", *run).stdout))

    assert up() - {MINION} == {OTHER}  # Before Salt 3008.2, a minion that is down is listed too.
    assert up("tgt=T@kubernetes", "tgt_type=compound") == set()
