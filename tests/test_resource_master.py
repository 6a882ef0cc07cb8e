"""Resources with the package on the master, the engine, and a block for each minion."""

import json
import shutil

import psutil
import pytest
from salt.client import LocalClient

from tests.harness import site
from tests.harness.processes import free_port, wait_until
from tests.harness.site import MINION
from tests.targets import (
    LONG,
    QUICK,
    SEE_HELP,
    block,
    execs,
    run_deployment,
    run_pods,
    wait_for_ids,
)

OTHER = "web1"
ECHO = ("kuberesource_cmd.run_stdout", "echo hi")
PODS = {"kinds": ["pod"], "namespaces": ["fleet"]}


@pytest.fixture(scope="module")
def long_pods(cluster, needs_node):
    cluster.kubectl("create", "namespace", "fleet")
    run_pods(cluster, "fleet", "web-0", "web-1", "db-0")
    cluster.kubectl("label", "pod", "-n", "fleet", "db-0", "role=db")
    return run_deployment(cluster, "fleet", LONG, 2)


@pytest.fixture(scope="module")
def salt(cluster, long_pods, tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    # The second minion takes the same cluster for another.
    blocks = {MINION: block(**PODS), OTHER: block(id_prefix="east", **PODS)}
    pillar = site.write_pillar(home / "pillar", **blocks)
    own_kubeconfig = shutil.copy(cluster.kubeconfig, cluster.home / "other.kubeconfig")
    minions = {
        MINION: {"engines": [{"kubernetes_resources": {"debounce": 0}}]},
        OTHER: {
            "kubernetes.kubeconfig": str(own_kubeconfig),
            "multiprocessing": False,
            "grains": {"role": "db"},
        },
    }
    master = QUICK | {
        "nodegroups": {"stores": "G@kind:pod and pod:fleet/db-*"},
        "sudo_acl": True,
        "publisher_acl": {
            "nobody": [{"pod:fleet/web-*": ["kuberesource_cmd.*"]}, {OTHER: ["cmd.*"]}]
        },
    }
    with site.start(cluster.kubeconfig, home, pillar, minions, master) as started:
        wait_for_ids(started, "pod:fleet:web-1", "east:pod:fleet:web-1")
        started.pillar, started.own_kubeconfig = pillar, own_kubeconfig
        yield started


@pytest.mark.parametrize("options", [[], ["--static"]])
def test_wildcard_lists_only_minions(salt, options):
    before = salt.processes("test.echo")
    assert salt.job(*options, "*", "test.echo", "hi") == (0, {MINION: "hi", OTHER: "hi"})
    assert salt.processes("test.echo") - before == 1


@pytest.mark.parametrize(
    ("target", "prefix", "pods"),
    [
        (["pod:fleet/web-*"], "", ["web-0", "web-1"]),
        (["east:pod:*:db-?"], "east:", ["db-0"]),
        (["pod:fleet:db-0"], "", ["db-0"]),
        (["-G", "resource_id:pod:fleet:db-0"], "", ["db-0"]),
        (["-N", "stores"], "", ["db-0"]),
        (["-C", "L@pod:fleet/web-0,pod:fleet/db-0"], "", ["db-0", "web-0"]),
        (["-L", "pod:fleet/web-0,pod:fleet:web-0,pod:fleet/db-0"], "", ["db-0", "web-0"]),
        (["-C", "T@kubernetes and G@name:*-0 and pod:fleet/w*"], "", ["web-0"]),
        (["--static", "pod:fleet/web-*"], "", ["web-0", "web-1"]),
    ],
)
def test_each_object_answers_once_by_its_id(salt, cluster, target, prefix, pods):
    with cluster.requests() as requests:
        answer = salt.job(*target, *ECHO)
    assert answer == (0, {f"{prefix}pod:fleet:{name}": "hi\n" for name in pods})
    assert execs(requests) == pods


@pytest.mark.parametrize(
    "target",
    [
        ["pod:fleet/db-0"],
        ["--static", "pod:fleet/db-0"],
        ["-L", "pod:fleet/db-0"],
        ["-C", "T@kubernetes:pod:fleet/db-0"],
    ],
)
def test_job_at_one_id_answers_as_that_was_typed(salt, cluster, target):
    with cluster.requests() as requests:
        assert salt.job(*target, *ECHO) == (0, {"pod:fleet/db-0": "hi\n"})
    assert execs(requests) == ["db-0"]


@pytest.mark.parametrize(
    ("job", "result"),
    [(ECHO, "hi\n"), (["cmd.run"], "cmd.run is not supported for a resource" + SEE_HELP)],
)
def test_job_cache_keeps_the_result_of_an_id_with_a_slash(salt, job, result):
    jid = salt.salt("--async", "pod:fleet/db-0", *job).stdout.split()[-1]
    with LocalClient(str(salt.home / "master/master")) as client:
        kept = wait_until(lambda: client.get_cache_returns(jid), "the return", 30)
    assert {name: each["ret"] for name, each in kept.items()} == {"pod:fleet:db-0": result}


def test_id_that_names_nothing_fails_the_list(salt):
    status, returns = salt.job("-L", "pod:fleet/db-0,pod:fleet/nope", "test.ping")
    assert (status, returns["pod:fleet:db-0"]) == (1, True)
    assert "did not return" in returns["pod:fleet/nope"]


@pytest.mark.parametrize("options", [[], ["--static"], ["--batch=1"]])
def test_label_leaves_objects_out_of_a_job_for_minions(salt, options):
    status, returns = salt.job(*options, "-G", "role:db", "cmd.run", "echo hi")
    # A batch prints keys of its own among the IDs.
    assert (status, returns.keys() - {"jid", "retcode"}, returns[OTHER]) == (0, {OTHER}, "hi")


def test_label_takes_nothing_from_a_user_who_may_reach_only_minions(salt):
    assert salt.job("-G", "role:db", "cmd.run", "echo hi", SUDO_USER="nobody") == (0, {OTHER: "hi"})


def test_label_reaches_minions_and_objects_with_a_function_that_both_have(salt):
    everything = (OTHER, "pod:fleet:db-0", "east:pod:fleet:db-0")
    assert salt.job("-G", "role:db", "test.ping") == (0, dict.fromkeys(everything, True))


@pytest.mark.parametrize(
    "job",
    [
        ["-G", "role:db", "cmd.rnu"],
        ["-G", "name:db-0", "cmd.run"],
        ["--batch=1", "-G", "name:db-0", "cmd.run"],
        ["-C", "G@role:db or G@kind:pod", "cmd.run"],
        ["-C", f"{OTHER} or T@kubernetes", "cmd.run"],
        ["-L", f"{OTHER},pod:fleet/db-0", "cmd.run"],
    ],
)
def test_function_that_objects_lack_fails_if_misspelt_or_aimed_at_them(salt, job):
    assert salt.job(*job, "true")[0] == 1


def test_job_of_several_functions_is_refused_and_leaves_the_host_alone(salt, tmp_path):
    status, returns = salt.job(
        "pod:fleet/db-0", "cmd.run,test.ping", f"touch {tmp_path}/marked", ","
    )
    assert (status, returns) == (
        1,
        {"pod:fleet/db-0": "cmd.run,test.ping is not supported for a resource" + SEE_HELP},
    )
    assert list(tmp_path.iterdir()) == []


def test_job_that_is_published_twice_runs_once(salt, cluster):
    with cluster.requests() as requests, LocalClient(str(salt.home / "master/master")) as client:
        jid = client.cmd_async("pod:fleet:db-0", ECHO[0], ECHO[1:])
        client.cmd_async("pod:fleet:db-0", ECHO[0], ECHO[1:], jid=jid)
        wait_until(lambda: client.get_cache_returns(jid), "the return", 30)
        wait_until(lambda: not salt.job(MINION, "saltutil.running")[1][MINION], "the job to end")
    assert execs(requests) == ["db-0"]


def test_doctor_has_no_finding(salt):
    assert salt.job(MINION, "kubernetes.doctor")[1][MINION]["resources"]["status"] == "ok"


def test_jobs_that_are_threads_keep_their_own_grains_and_retcodes(salt):
    client = LocalClient(str(salt.home / "master/master"))
    pods = {f"east:pod:fleet:{name}": name for name in ("db-0", "web-0", "web-1")}
    for _ in range(3):
        assert client.cmd("east:pod:fleet:*-?", "grains.get", ["name"]) == pods
        command = ["test $(hostname) != web-0"]
        returns = client.cmd("east:pod:fleet:*-?", ECHO[0], command, full_return=True)
        assert [returns[each]["retcode"] for each in pods] == [0, 1, 0]
    client.destroy()


def test_long_ids_need_no_stand_in(salt, long_pods):
    answers = {f"pod:fleet:{name}": "hi\n" for name in long_pods}
    assert salt.job("-C", f"T@kubernetes and G@app:{LONG} and pod:*", *ECHO) == (0, answers)
    one = f"pod:fleet/{long_pods[0]}"
    assert salt.job(one, *ECHO) == (0, {one: "hi\n"})


@pytest.mark.parametrize("pattern", ["web*", "*web*", "pod*", "*:fleet:*"])
def test_glob_that_does_not_spell_out_a_kind_matches_no_resource(salt, pattern):
    assert salt.matches(pattern) <= {OTHER}


@pytest.mark.parametrize("target", [["-E", ".*"], ["-C", "*"], ["-C", "not nobody"]])
def test_target_for_all_minions_matches_no_resource(salt, target):
    assert salt.matches(*target) == {MINION, OTHER}


def test_publisher_acl_confines_a_user_to_some_pods(salt, cluster):
    with cluster.requests() as requests:
        allowed = salt.job("pod:fleet/web-0", *ECHO, SUDO_USER="nobody")
        for target in (["pod:fleet/db-0"], ["-G", "name:*-0"], ["-L", f"pod:fleet/web-0,{MINION}"]):
            refused = salt.salt(*target, *ECHO, SUDO_USER="nobody")
            assert "Authorization error" in refused.stdout + refused.stderr
    assert (allowed, execs(requests)) == ((0, {"pod:fleet/web-0": "hi\n"}), ["web-0"])


@pytest.mark.parametrize(
    "target",
    [
        ["-L", f"{MINION},pod:fleet/web-0,a\\b"],
        ["-C", f"{MINION} or pod:fleet/web-0 or X@y or E@("],
    ],
)
def test_target_that_salt_cannot_match_takes_no_job_to_a_minion(salt, target):
    before = salt.processes("kuberesource_cmd.run_stdout")
    assert salt.salt(*target, *ECHO, SUDO_USER="nobody").returncode != 0
    assert salt.processes("kuberesource_cmd.run_stdout") == before


def test_last_inventory_outlasts_an_outage(salt, cluster):
    kubeconfig = json.loads(salt.own_kubeconfig.read_text())
    kubeconfig["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{free_port()}"
    salt.own_kubeconfig.write_text(json.dumps(kubeconfig))
    salt.salt(OTHER, "saltutil.refresh_resources")
    wait_until(lambda: "Cannot discover kubernetes resources" in salt.log(OTHER), "the failure")
    both = (OTHER, "east:pod:fleet:db-0")
    assert salt.job("-L", ",".join(both), "test.ping") == (0, dict.fromkeys(both, True))


def test_engine_follows_new_changed_and_deleted_pods(salt, cluster):
    run_pods(cluster, "fleet", "late")
    wait_until(lambda: salt.matches("pod:fleet/late"), "the new Pod", 30)
    assert salt.job("pod:fleet/late", *ECHO) == (0, {"pod:fleet/late": "hi\n"})
    cluster.kubectl("label", "pod", "-n", "fleet", "late", "tier=new")
    wait_until(lambda: salt.matches("-G", "tier:new"), "the label", 30)
    cluster.kubectl("delete", "pod", "-n", "fleet", "late")
    wait_until(lambda: not salt.matches("pod:fleet/late"), "the Pod to go", 30)


def test_engine_follows_pillar_and_outlives_its_bridge(salt, cluster):
    daemon = salt.daemons[MINION].pid
    # One that discovers may be there too, but the engine's is the oldest.
    min(
        wait_until(lambda: site.bridges_of(daemon), "a bridge"), key=psutil.Process.create_time
    ).kill()
    wait_until(lambda: "Cannot watch kubernetes resources" in salt.log(), "the complaint")
    (salt.pillar / f"{MINION}.sls").write_text(json.dumps(block(**PODS | {"kinds": ["secret"]})))
    salt.salt(MINION, "saltutil.refresh_pillar")
    wait_until(lambda: not salt.matches("pod:fleet/*"), "the new block", 30)
    for name in ("first", "second"):
        cluster.kubectl("create", "secret", "generic", "-n", "fleet", name)
        wait_until(lambda name=name: salt.matches(f"secret:fleet/{name}"), "the Secret", 30)
