"""kubernetes.roll_nodes, with a real master, three minions, and a real kubelet for one Node."""

import json
import os
import re
import shlex
import signal

import pytest

from tests import manual
from tests.harness import bus as buses
from tests.harness import cluster as clusters
from tests.harness import site
from tests.harness.processes import wait_until
from tests.objects import make, pod, workload
from tests.orchestration.machines import NODES, Machine, counting_ready_pods, running

VIA, BUDGET = "worker3", 3
UPGRADE = """
{% set folder = grains['folder'] %}
upgrade:
  cmd.run:
    - name: >-
        echo {{ pillar.version }} >>{{ folder }}/runs; sleep 1; [ ! -e {{ folder }}/broken ] &&
        echo {{ pillar.version }} >{{ folder }}/version
    - unless: grep -qx {{ pillar.version }} {{ folder }}/version
"""
CHECK = "kubelet:\n  cmd.run:\n    - name: test ! -e {{ grains['folder'] }}/unwell\n"


@pytest.fixture(scope="module")
def cluster(needs_node):
    with clusters.start(with_node=True, is_thrifty=True) as started:
        yield started


@pytest.fixture(scope="module")
def machines(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("machines")
    return {name: Machine(cluster, name, folder / name) for name in NODES}


@pytest.fixture(scope="module")
def salt(cluster, machines, tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    (files / "upgrade.sls").write_text(UPGRADE)
    (files / "reboot.sls").write_text(manual.files_of("reference/roll-nodes.md")["salt/reboot.sls"])
    (files / "os").mkdir()  # The guide's own state would upgrade this machine's packages.
    (files / "os/upgrade.sls").write_text(UPGRADE.replace("{{ pillar.version }}", "guide"))
    (files / "well.sls").write_text(CHECK)
    (files / "orchestration.sls").write_text("roll: {salt.runner: {{ pillar.roll | json }} }")
    options = {
        "minions": {name: each.settings for name, each in machines.items()},
        "launchers": {name: each.launcher for name, each in machines.items()},
        "master": {"kubernetes.kubeconfig": cluster.kubeconfig},
    }
    pillar = site.write_pillar(tmp_path_factory.mktemp("pillar"))
    with (
        site.start(cluster.kubeconfig, files, pillar, **options) as started,
        running(machines.values(), started),
    ):
        spec = {"minAvailable": BUDGET, "selector": {"matchLabels": {"app": "web"}}}
        web = workload("Deployment", replicas=BUDGET + 1)
        spread = {"maxSkew": 1, "topologyKey": "machine", "whenUnsatisfiable": "ScheduleAnyway"}
        web["spec"]["template"]["spec"]["topologySpreadConstraints"] = [
            spread | {"labelSelector": spec["selector"]}
        ]
        for name in NODES.values():
            cluster.kubectl("label", "node", name, f"machine={name}")
            wait_until(lambda name=name: not cluster.get("node", name)["spec"].get("taints"), name)
        budget = make("policy/v1", "PodDisruptionBudget", "web", spec=spec)
        for each in (web, workload("DaemonSet", "agent"), budget):
            cluster.kubectl("create", "-f-", stdin=each)
        for each in ("deployment/web", "daemonset/agent"):
            cluster.kubectl("rollout", "status", each, "--timeout=100s")
        yield started


def command(version, *more):
    return (
        "kubernetes.roll_nodes",
        "worker*",
        "sls=upgrade",
        f"pillar={{version: {version}}}",
        *more,
    )


def roll(salt, *arguments):
    done = salt.run("salt-run", "master", *arguments)
    print(done.stderr, done.stdout, sep="\n")
    assert "Traceback" not in done.stdout + done.stderr
    return done


def table(output):
    """Return the cells of each row by its Node, and then by their column."""
    lines = re.search(r"^(BATCH +)?NODE .*?(?=\n\n)", output, re.MULTILINE | re.DOTALL)[0]
    heading, *rows = lines.splitlines()
    columns = {found[1].lower(): found.span() for found in re.finditer(r"(\S+) *", heading)}
    last = list(columns)[-1]
    columns[last] = (columns[last][0], None)
    cells = [{name: row[slice(*span)].strip() for name, span in columns.items()} for row in rows]
    return {row["node"]: row for row in cells}


def column(output, name):
    return [row[name] for row in table(output).values()]


def cordoned(cluster):
    return [
        name for name in NODES.values() if cluster.get("node", name)["spec"].get("unschedulable")
    ]


def runs(machine, version):
    path = machine.folder / "runs"
    return path.read_text().split().count(str(version)) if path.exists() else 0


def test_preview_shows_order_pods_blockers_and_states(salt, cluster, machines):
    cluster.kubectl(
        "create",
        "-f-",
        stdin=pod("bare", nodeName="worker2")
        | {"metadata": {"name": "bare", "labels": {"app": "bare"}}},
    )
    cluster.kubectl("patch", "pdb/web", "--type=merge", "-p", '{"spec": {"minAvailable": 4}}')
    done = roll(salt, *command(1, f"via={VIA}", "batch=2", "test=True"))
    refused = roll(salt, *command(1, f"via={VIA}"))
    cluster.kubectl("patch", "pdb/web", "--type=merge", "-p", '{"spec": {"minAvailable": 3}}')
    cluster.kubectl("delete", "pod/bare")

    assert column(done.stdout, "batch") == ["1", "1", "2"]
    assert column(done.stdout, "minion") == list(NODES)
    assert sum(map(int, column(done.stdout, "pods"))) == BUDGET + 2
    assert "cannot be evicted now; PodDisruptionBudget default/web allows 0" in done.stdout
    assert done.stdout.count("would have been executed") == len(NODES)
    for each in (done, refused):
        assert each.returncode == 1
        assert "set force=True: default/bare" in each.stdout
    assert (cordoned(cluster), [runs(each, 1) for each in machines.values()]) == ([], [0, 0, 0])


def test_roll_outlasts_a_kill_at_every_step_and_keeps_the_budget(salt, cluster, machines):
    arguments = command(2, f"via={VIA}", "reboot=always", "check=well")
    kills = [
        "rolling 3 of 3", "node1: cordoning", "node1: draining", "node1: applying",
        "node1: rebooting", "node1: waiting: the m", "node1: checking", "node1: uncordoning",
        "node1: running the check", "node1: done", "worker2: applying",
    ]  # fmt: skip
    with counting_ready_pods(cluster, "web") as ready:
        for line in kills:
            runner = salt.start_runner(*arguments)
            said = []
            assert any(said.append(each) or line in each for each in runner.stderr), (
                said,
                runner.stdout.read(),
            )
            print(*said, "KILLED\n", sep="")
            if line == kills[-1]:
                wait_until(lambda: runs(machines["worker2"], 2), "the upgrade to begin")
            os.killpg(runner.pid, signal.SIGKILL)
            runner.communicate()
        other = roll(salt, *command(3, f"via={VIA}"))
        assert "another roll is unfinished, and has not brought back worker2" in other.stdout
        assert f"`salt-run kubernetes.abandon_roll via={VIA}`" in other.stdout
        wait_until((machines["worker2"].folder / "version").exists, "the upgrade to end")
        salt.start_again("master")
        for name in NODES:
            salt.wait_for_answer(name)
        done = roll(salt, *arguments)

    assert done.returncode == 0
    assert column(done.stdout, "outcome") == ["rolled earlier", "rolled", "rolled"]
    assert (min(ready), ready[-1]) == (BUDGET, BUDGET + 1)
    for machine in machines.values():
        assert (runs(machine, 2), machine.pods_at_reboots) == (1, [{"agent"}])
        info = cluster.get("node", machine.node)["status"]["nodeInfo"]
        assert info["bootID"] == machine.boot_id.read_text()
    assert (cordoned(cluster), cluster.get("cm", "salt-roll-nodes", "kube-system")) == ([], None)


def test_machines_with_nothing_to_do_are_not_drained(salt, cluster):
    before = cluster.kubectl("get", "pods", "-o", "name")
    done = roll(salt, *command(2, "reboot_if=test -e /nowhere", "--out=json"))
    assert [row["outcome"] for row in json.loads(done.stdout)["rows"]] == ["unchanged"] * 3
    assert (done.returncode, cluster.kubectl("get", "pods", "-o", "name")) == (0, before)


def test_failure_stops_the_roll_and_the_same_command_goes_on(salt, cluster, machines):
    arguments = (
        "kubernetes.roll_nodes",
        "worker[23]",
        *command(4, "reboot=never", "check=well")[2:],
    )
    second, third = machines["worker2"], machines["worker3"]
    cluster.kubectl("cordon", "worker3")
    (second.folder / "broken").touch()
    with buses.of(salt) as bus:
        done = roll(salt, *arguments)
        assert bus.wait_for("roll/failed/worker2")["message"] == "failed at the step 'apply'"
    assert (done.returncode, column(done.stdout, "outcome")) == (1, ["failed", "not begun"])
    assert "'apply' of Node worker2 (minion 'worker2'): the state 'upgrade'" in done.stdout
    assert (cordoned(cluster), runs(third, 4)) == (["worker2", "worker3"], 0)

    (second.folder / "broken").rename(second.folder / "unwell")
    assert "at the step 'check' of Node worker2" in roll(salt, *arguments).stdout
    assert cordoned(cluster) == ["worker2", "worker3"]

    (second.folder / "unwell").unlink()
    runner = salt.start_runner(*arguments)
    assert "resuming" in runner.stderr.readline()
    os.killpg(runner.pid, signal.SIGSTOP)
    assert "another roll is running" in roll(salt, *arguments).stdout
    assert "another roll is running" in roll(salt, "kubernetes.abandon_roll").stdout
    os.killpg(runner.pid, signal.SIGCONT)
    output, _ = runner.communicate()
    assert (runner.returncode, cordoned(cluster)) == (0, ["worker3"])
    assert table(output)["worker3"]["remark"] == "stays cordoned, as somebody else left it"
    assert (runs(second, 4), runs(third, 4)) == (2, 1)
    cluster.kubectl("uncordon", "worker3")


def test_roll_waits_for_a_busy_minion_and_can_be_interrupted(salt, machines):
    hold = machines["worker2"].folder / "hold"
    arguments = ("kubernetes.roll_nodes", "worker2", *command(5, "reboot=never")[2:])
    script = f"touch {hold}; while [ -e {hold} ]; do sleep 0.1; done"
    salt.run("salt", "master", "--async", "worker2", "state.single", "cmd.run", f"name='{script}'")
    wait_until(hold.exists, "the other state run")
    runner = salt.start_runner(*arguments)
    assert "waiting: another state run is under way on worker2" in runner.stderr.readline()
    os.killpg(runner.pid, signal.SIGINT)
    output = "".join(runner.communicate())
    assert (runner.returncode, "interrupted" in output, "Traceback" in output) == (1, True, False)
    hold.unlink()
    assert (roll(salt, *arguments).returncode, runs(machines["worker2"], 5)) == (0, 1)


def test_control_plane_goes_first_and_a_batch_stays_in_its_zone(salt, cluster):
    def batches():
        rows = table(roll(salt, *command(6, "batch=100%", "test=True")).stdout)
        return [rows[name]["batch"] for name in NODES.values()]

    role, zone = "node-role.kubernetes.io/control-plane", "topology.kubernetes.io/zone"
    assert batches() == ["1", "1", "1"]
    cluster.kubectl("label", "node", "worker3", f"{role}=")
    assert batches() == ["2", "2", "1"]
    cluster.kubectl("label", "node", "worker2", f"{zone}=b")
    assert batches() == ["2", "3", "1"]
    cluster.kubectl("label", "node", "--all", f"{role}-", f"{zone}-")


def test_required_reboot_waits_for_the_lock_of_kured(salt, cluster, machines):
    machine, lock = machines["worker2"], "weave.works/kured-node-lock"
    arguments = ("kubernetes.roll_nodes", "worker2", "grain=id", "reboot_if=exit 0")
    kured = workload("DaemonSet", "kured")
    spec = kured["spec"]["template"]["spec"]
    spec["containers"][0]["image"], spec["nodeSelector"] = "example.com/kured:1", {"no": "node"}
    cluster.kubectl("create", "-f-", stdin=kured)
    cluster.kubectl("annotate", "daemonset/kured", f'{lock}={{"nodeID": "manual"}}')
    before = machine.boot_id.read_text()
    done = roll(salt, *arguments, "ready_timeout=2")
    assert (done.returncode, "is held by manual" in done.stdout) == (1, True)
    assert (cordoned(cluster), machine.boot_id.read_text()) == ([], before)

    cluster.kubectl("annotate", "daemonset/kured", f"{lock}-")
    done = roll(salt, *arguments)
    assert (done.returncode, column(done.stdout, "reboot"), cordoned(cluster)) == (0, ["yes"], [])
    assert machine.boot_id.read_text() != before
    assert lock not in cluster.get("daemonset", "kured")["metadata"].get("annotations", {})
    cluster.kubectl("delete", "daemonset/kured")


def test_commands_of_the_guide_preview_roll_and_give_up(salt, cluster, machines):
    lines = [each.text for each in manual.blocks_of("guides/nodes.md") if each.language == "sh"]
    preview, rolled, abandoned = (
        roll(salt, *shlex.split(line.replace("deployer", VIA))[1:]) for line in lines
    )
    assert column(preview.stdout, "batch") == ["1", "1", "2"]
    assert column(rolled.stdout, "outcome") == ["rolled"] * len(NODES)
    assert "No roll is unfinished" in abandoned.stdout
    assert (cordoned(cluster), [runs(each, "guide") for each in machines.values()]) == ([], [1] * 3)


def test_orchestration_of_the_manual_uncordons_only_after_the_reboot(salt, cluster, machines):
    machine = machines["worker2"]
    before = machine.boot_id.read_text()
    done = roll(salt, "state.orchestrate", "reboot", "pillar={node: worker2}")
    assert (done.returncode, cordoned(cluster), machine.pods_at_reboots[-1]) == (0, [], {"agent"})
    assert machine.boot_id.read_text() != before
    salt.wait_for_answer("worker2")


def test_orchestration_fails_with_its_roll_which_can_be_abandoned(salt, cluster):
    def orchestrate(**arguments):
        given = {"name": "kubernetes.roll_nodes", "tgt": "worker2", "reboot": "never", **arguments}
        pillar = json.dumps({"roll": [dict([each]) for each in given.items()]})
        done = roll(salt, "state.orchestrate", "orchestration", f"pillar={pillar}")
        return done.returncode, done.stdout

    for dropped in ({"fun": "test.true", "reboot": "always"}, {"sls": "well", "saltenv": "base"}):
        status, output = orchestrate(**dropped)
        assert (status, "under 'kwarg'" in output) == (1, True)
    assert orchestrate(kwarg={"fun": "test.true"})[0] == 0
    assert orchestrate(kwarg={"fun": "cmd.run", "kwarg": {"cmd": "exit 3"}})[0] == 1
    assert cordoned(cluster) == ["worker2"]
    abandoned = json.loads(roll(salt, "kubernetes.abandon_roll", "--out=json").stdout)
    assert (abandoned["left_cordoned"], cordoned(cluster)) == (["worker2"], ["worker2"])
    assert "No roll is unfinished" in roll(salt, "kubernetes.abandon_roll").stdout
    cluster.kubectl("uncordon", "worker2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nobody sls=upgrade", "no minion matches 'nobody'"),
        ("worker2 sls=missing", "the states cannot run: No matching sls found for 'missing'"),
        ("worker2 fun=pkg.upgrad", "the function pkg.upgrad is not available"),
        ("worker2 reboot=always check=missing", "the check cannot run: No matching sls"),
        ("worker2 grain=kernel", "the minion 'worker2' pairs with no Node: none is named Linux"),
        ("worker2 reboot_if=nonsense", "cannot tell whether it needs a reboot"),
        ("worker2 via=nobody", "the master has no minion 'nobody'"),
        ("worker2 via=worker3 cluster=other", "Unknown kubernetes cluster alias 'other'"),
        ("worker2,wroker3 tgt_type=list", "lists minions that the master does not have: wroker3"),
        ("L@worker2,wroker3 compound", "lists minions that the master does not have: wroker3"),
        ("worker2 test", "'tgt_type' must be one of"),
        ("worker2 batch=0", "'batch' must be a whole number from 1"),
        ("worker2 sls=None", "'sls' must not be None"),
    ],
)
def test_mistake_is_refused_before_anything_is_changed(salt, cluster, arguments, message):
    done = roll(salt, "kubernetes.roll_nodes", *arguments.split())
    assert (done.returncode, message in done.stdout, cordoned(cluster)) == (1, True, [])
