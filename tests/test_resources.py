"""Which targets reach which Pods, through a stock master and two minions that share a pillar."""

import json
import shutil

import pytest

from tests.demo import EXAMPLE
from tests.harness import site
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.targets import (
    LONG,
    QUICK,
    SEE_HELP,
    block,
    execs,
    results,
    run_deployment,
    run_pods,
    wait_for_ids,
)

OTHER = "web1"
RUN = "kuberesource_cmd.run"
HOSTNAME = ("kuberesource_cmd.run_stdout", "hostname")


@pytest.fixture(scope="module")
def long_pods(cluster, needs_node):
    cluster.kubectl("create", "namespace", "aim")
    run_pods(cluster, "aim", "x", role="web")
    # "new" is also the end of an event tag that the master keeps to itself.
    run_pods(cluster, "aim", "new", kind="label", name="x", role="db")
    return run_deployment(cluster, "aim", LONG, 2)


@pytest.fixture(scope="module")
def salt(cluster, long_pods, tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    states = shutil.copytree(EXAMPLE / "states", home / "states")
    (states / "mark.sls").write_text(f"{home}/marked-{{{{ grains.id }}}}: file.touch")
    shared = block(managed_by=MINION, kinds=["pod"], namespaces=["aim"])
    shared["shop"] = {"greeting": "Hello"}
    pillar = site.write_pillar(home / "pillar", **{MINION: shared, OTHER: shared})
    minions = {
        MINION: {"grains": {"role": "web", "tier": "ops"}},
        OTHER: {"grains": {"role": "db"}},
    }
    with site.start(cluster.kubeconfig, states, pillar, minions, QUICK, is_stock=True) as started:
        wait_for_ids(started, "pod:aim:x", *(f"pod:aim:{name}" for name in long_pods))
        started.pillar = pillar
        started.marks = lambda: [path.name for path in home.glob("marked-*")]
        yield started


def of_minions(returns):
    """Leave out the stand-ins that a stock master has added to the target."""
    return {name: value for name, value in returns.items() if value != "not targeted"}


def test_only_the_managing_minion_lists_resources(salt, long_pods):
    ids = [f"pod:aim/{name}" for name in (*long_pods, "new", "x")]
    status, returns = salt.job("*", "kubernetes.resources")
    assert (status, of_minions(returns)) == (0, {MINION: ids, OTHER: []})


@pytest.mark.parametrize(
    ("target", "name"),
    [
        (["pod:aim/x"], "pod:aim/x"),
        (["pod:aim:x"], "pod:aim:x"),
        (["-G", "name:x"], "pod:aim:x"),
        (["-G", "--delimiter=|", "label|role|web"], "pod:aim:x"),
        (["-L", "pod:aim:x"], "pod:aim:x"),
        (["-C", "T@kubernetes and G@role:web"], "pod:aim:x"),
        (["-C", "T@kubernetes:pod:aim/x"], "pod:aim/x"),
        (["-C", "G@kind:pod and G@name:x"], "pod:aim:x"),
        (["-C", "pod:aim/x or P@name:x$ or L@pod:aim:x"], "pod:aim:x"),
    ],
)
def test_command_runs_once_in_the_named_pod(salt, cluster, target, name):
    with cluster.requests() as requests:
        status, returns = salt.job(*target, RUN, "hostname")
    assert (status, results(returns)) == (0, {name: {"stdout": "x\n", "stderr": "", "retcode": 0}})
    assert execs(requests) == ["x"]


def test_object_runs_a_job_once_though_all_its_names_match(salt, cluster, long_pods):
    target = f"T@kubernetes or pod:aim/x or pod:aim/{long_pods[0]} or pod:aim:{long_pods[0]}"
    with cluster.requests() as requests:
        status, returns = salt.job("-C", target, *HOSTNAME)
    pods = [*long_pods, "new", "x"]
    assert (status, execs(requests)) == (0, pods)
    assert sorted(results(returns)) == [f"pod:aim:{name}" for name in pods]
    assert returns["pod:aim/x"] == "see pod:aim:x"


@pytest.mark.parametrize("form", ["pod:aim/{}", "pod:aim:{}"])
def test_long_id_reaches_its_pod_and_not_its_sibling(salt, cluster, long_pods, form):
    name = form.format(long_pods[1])
    with cluster.requests() as requests:
        assert salt.job(name, "kuberesource_cmd.run_stdout", "echo hi") == (0, {name: "hi\n"})
    assert execs(requests) == [long_pods[1]]


@pytest.mark.parametrize(
    "target",
    [["-G", f"app:{LONG}"], ["-C", f"T@kubernetes and G@app:{LONG}"], ["-b1", "-G", "app:check*"]],
)
def test_pods_with_long_ids_are_found_by_grain_and_awaited(salt, cluster, long_pods, target):
    with cluster.requests() as requests:
        status, returns = salt.job(*target, "kuberesource_cmd.run_stdout", "sleep 0.5; exit 3")
    assert status != 0
    # A batch prints keys of its own among the IDs.
    answered = results(returns).keys() - {"jid", "retcode"}
    assert sorted(answered) == [f"pod:aim:{name}" for name in long_pods]
    assert execs(requests) == long_pods


def test_salt_call_asks_no_cluster_and_leaves_the_ids_known(salt, cluster, long_pods):
    with cluster.requests() as requests:
        assert salt.run("salt-call", MINION, "test.ping").returncode == 0
    assert requests == []
    assert salt.matches(f"pod:aim/{long_pods[0]}")


def test_ids_outlast_a_reload_of_grains(salt):
    assert salt.job(MINION, "saltutil.refresh_modules", "async=False")[0] == 0
    assert salt.job(MINION, "pillar.items")[0] == 0  # which sends them to the master
    assert salt.matches("pod:aim/x")


def test_salt_call_dispatches_only_to_the_resources_that_it_names(salt, cluster):
    with cluster.requests() as requests:
        for target in ("web*", "pod:aim/new"):
            salt.run("salt-call", MINION, "-r", "--tgt", target, *HOSTNAME)
    assert execs(requests) == ["new"]


@pytest.mark.parametrize(
    ("job", "fragment"),
    [
        ([RUN, "false"], "'retcode': 1"),
        ([RUN, "true", "container=nope"], "not valid"),
        ([RUN, "true", "test=True"], "test=True"),
        (["cmd.run", "true"], "not supported"),
        (["kubernetes.apply", "source=salt://cm.yaml"], "not supported"),
        (["saltutil.sync_all"], "not supported"),
        (["kubeadm.version"], "not supported"),  # which Salt 3008.0 gives to every type
        (["pillar.items"], "not supported"),  # which Salt 3008.7 gives to every type
        (["grains.setval", "a", "b"], "not supported"),
    ],
)
def test_failure_reaches_the_command_line(salt, job, fragment):
    status, returns = salt.job("pod:aim/x", *job)
    assert status != 0
    assert fragment in str(returns["pod:aim/x"])


@pytest.mark.parametrize(
    ("target", "minions"),
    [
        (["web*"], {OTHER}),
        (["-E", "web.*|pod.*"], {OTHER}),
        (["-I", "shop:greeting:*"], {MINION, OTHER}),
        (["-S", "0.0.0.0/0"], {MINION, OTHER}),
        (["-C", f"not {MINION}"], {OTHER}),
        (["-C", "E@[a-z]+.*"], {MINION, OTHER}),
        (["-C", "* and not T@kubernetes"], {MINION, OTHER}),
        (["-C", "web1 or ( G@kind:pod and pod:aim/x )"], {OTHER}),
        (["-C", "web1 or ( T@kubernetes and G@tier:ops )"], {OTHER}),
        (["--static", "-C", "*"], {MINION, OTHER}),
    ],
)
def test_target_meant_for_minions_starts_no_job_for_a_pod(salt, target, minions):
    before = salt.processes("test.echo")
    status, returns = salt.job(*target, "test.echo", "hi")
    assert (status, of_minions(returns)) == (0, dict.fromkeys(minions, "hi"))
    assert salt.processes("test.echo") - before == (MINION in minions)


@pytest.mark.parametrize(
    "target",
    [
        ["pod:aim:*"],
        ["--static", "--timeout=1", "pod:aim:*"],
        ["pod*"],
        ["--batch=2", "pod*"],
        ["-E", "pod:.*"],
        ["-C", "T@kubernetes and not G@name:x"],
    ],
)
def test_target_that_only_some_masters_take_for_pods_runs_in_none_and_fails(salt, cluster, target):
    with cluster.requests() as requests:
        done = salt.salt(*target, *HOSTNAME)
    # Before Salt 3008.3, any batch that matches nothing exits with 0.
    assert done.returncode or "No minions matched" in done.stdout
    assert execs(requests) == []


@pytest.mark.parametrize(("role", "minion"), [("web", MINION), ("db", OTHER)])
def test_label_does_not_fail_a_job_for_minions(salt, role, minion):
    status, returns = salt.job("-G", f"role:{role}", "cmd.run", "echo hi")
    assert (status, of_minions(returns), len(returns)) == (0, {minion: "hi"}, 2)


@pytest.mark.parametrize(
    "job",
    [
        ["-G", "role:web", "cmd.rnu", "true"],
        ["-G", "role:db", "cmd.rnu", "true"],
        ["-G", f"app:{LONG}", "cmd.run", "true"],
        ["-C", "G@role:web or G@kind:pod", "cmd.run", "true"],
        ["-L", f"{MINION},pod:aim:x", "cmd.run", "true"],
    ],
)
def test_function_that_objects_lack_fails_if_misspelt_or_aimed_at_them(salt, job):
    assert salt.job(*job)[0] == 1


@pytest.mark.parametrize(
    "target",
    [
        ["-G", "kind:pod"],
        ["-L", "pod:aim:x"],
        ["pod:aim/x"],
        ["-C", "T@kubernetes"],
        ["-C", "T@kubernetes and G@role:web"],  # which the minion has too
    ],
)
def test_state_run_at_a_pod_is_refused_and_leaves_the_host_alone(salt, target):
    before = salt.log().count("Running state")
    status, returns = salt.job(*target, "state.apply", "mark")
    assert status != 0
    assert set(returns.values()) == {"state.apply is not supported for a resource" + SEE_HELP}
    wait_until(lambda: salt.job(MINION, "saltutil.running")[1] == {MINION: []}, "the job to end")
    assert (salt.log().count("Running state"), salt.marks()) == (before, [])


def test_job_of_several_functions_is_refused_and_leaves_the_host_alone(salt, tmp_path):
    status, returns = salt.job("pod:aim:x", "cmd.run,test.ping", f"touch {tmp_path}/marked", ",")
    assert (status, returns) == (
        1,
        {"pod:aim:x": "cmd.run,test.ping is not supported for a resource" + SEE_HELP},
    )
    assert list(tmp_path.iterdir()) == []


def test_state_run_at_a_pod_by_salt_call_leaves_the_host_alone(salt):
    done = salt.run("salt-call", MINION, "-r", "--tgt", "pod:aim/x", "state.apply", "mark")
    assert ("not supported" in done.stdout, salt.marks()) == (True, [])


def test_state_run_at_other_minions_leaves_the_host_alone(salt):
    before = salt.processes("state.apply")
    assert list(salt.job("web*", "state.apply", "mark", "test=True")[1]) == [OTHER]
    assert salt.processes("state.apply") == before


def test_state_run_at_every_minion_keeps_its_return(salt):
    status, returns = salt.job("*", "state.apply", "mark", "test=True")
    assert (status, set(of_minions(returns))) == (0, {MINION, OTHER})
    assert [state["result"] for state in returns[MINION].values()] == [None]


def test_apply_at_every_minion_is_one_process_and_exits_0(salt):
    job = ("kubernetes.apply", "source=salt://cm.yaml", "template=jinja", "namespace=aim")
    before = salt.processes(job[0])
    status, returns = salt.job("*", *job)
    assert (status, salt.processes(job[0]) - before) == (0, 1)
    assert [returns.pop(name)["data"]["text"] for name in (MINION, OTHER)] == ["Hello"] * 2
    assert set(returns.values()) == {"not targeted"}


def test_ordinary_jobs_start_no_bridge_and_make_no_request(salt, cluster):
    with cluster.requests() as requests:
        assert salt.job("pod:aim:x", "test.ping") == (0, {"pod:aim:x": True})
        # A job's bridge would live for as long as the job.
        _, returns = salt.job(MINION, "cmd.run", "cat /proc/$PPID/task/*/children; echo $$")
    assert requests == []
    assert len(set(returns[MINION].split())) == 1
    assert site.bridges_of(salt.daemons[MINION].pid) == []


def test_help_at_a_wildcard_and_at_a_pod(salt):
    assert "Return the IDs" in salt.salt("*", "sys.doc", "kubernetes.resources").stdout
    assert "Return one Pod" in salt.salt("pod:aim/x", "sys.doc", "kubernetes.show_pod").stdout
    versions = json.loads(salt.run("salt-run", "master", "--out=json", "manage.versions").stdout)
    (minions,) = (each for status, each in versions.items() if status != "Master")
    assert minions[MINION] == salt.job(MINION, "test.version")[1][MINION]


def test_subset_runs_in_one_pod(salt, cluster):
    with cluster.requests() as requests:
        salt.salt("--subset=1", "-P", "name:(x|new)$", *HOSTNAME)
    assert execs(requests) in (["x"], ["new"])


def test_batch_at_a_wildcard_runs_on_the_minions_and_exits_0(salt):
    before = salt.log().count("Running state")
    status, returns = salt.job("--batch=3", "*", "state.apply", "mark", "test=True")
    assert (status, salt.log().count("Running state") - before) == (0, 1)
    assert [len(returns[name]) for name in (MINION, OTHER)] == [1, 1]
    assert {value for name, value in returns.items() if "pod:" in name} == {"not targeted"}


def test_batch_at_a_wildcard_runs_in_no_pod_but_one_by_grain_does(salt, cluster):
    with cluster.requests() as requests:
        status, _ = salt.job("--batch=2", "m*", *HOSTNAME)
    assert (status != 0, execs(requests)) == (True, [])
    status, returns = salt.job("--batch=1", "-G", "name:x", *HOSTNAME)
    assert (status, returns["pod:aim:x"]) == (0, "x\n")


def test_list_of_what_answered_a_wildcard_reaches_no_pod_whatever_comes_between(salt, cluster):
    """This is a batch by hand, with another ping and a restart of the minion after its ping."""
    answered = ",".join(salt.job("m*", "test.ping")[1])
    assert answered.count("pod:") == 4
    assert salt.job("-G", "kind:pod", "test.ping")[1]["pod:aim:x"] is True
    salt.restart(MINION)
    with cluster.requests() as requests:
        salt.job("-L", answered, *HOSTNAME)
        assert salt.job("-L", "pod:aim:x", *HOSTNAME) == (0, {"pod:aim:x": "x\n"})
    assert execs(requests) == ["x"]


@pytest.mark.parametrize("name", ["pod:aim/x", "pod:aim:x"])
def test_static_job_at_an_id_runs(salt, cluster, name):
    with cluster.requests() as requests:
        assert salt.job("--static", name, *HOSTNAME) == (0, {"pod:aim:x": "x\n"})
    assert execs(requests) == ["x"]


def test_ping_at_an_id_with_a_slash_fails_with_the_remedy(salt):
    status, returns = salt.job("pod:aim/x", "test.ping")
    assert status == 1
    assert "write pod:aim:x, or install saltext-k8s-bridge on the master" in returns["pod:aim:x"]


def test_find_job_is_answered_since_a_refusal_would_end_the_wait_with_0(salt):
    assert salt.job("-L", "pod:aim:x", "saltutil.find_job", "1") == (0, {"pod:aim:x": {}})


def test_doctor_names_the_remedy_for_a_stock_master(salt):
    status, returns = salt.job(MINION, "kubernetes.doctor")
    assert (status, returns[MINION]["resources"]["status"]) == (0, "warning")
    assert "on the master" in returns[MINION]["resources"]["remedy"]


def test_ids_go_with_the_block(salt):
    site.write_pillar(salt.pillar, **{MINION: {}})
    salt.salt(MINION, "saltutil.refresh_pillar", "wait=True")
    salt.wait_for_answer(MINION)
    wait_until(lambda: not salt.matches("-C", "pod:aim/x or pod:aim:x"), "the IDs to go", 30)
