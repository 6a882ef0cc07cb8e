"""Resources with the package's setting on the master, the engine, and a block for each minion."""

import json
import shutil

import psutil
import pytest
from salt.client import LocalClient

from tests.harness import site
from tests.harness.processes import free_port, wait_until
from tests.harness.site import MINION
from tests.targets import LONG, block, execs, run_deployment, run_pods, wait_for_ids

OTHER = "web1"
ECHO = ("kuberesource_cmd.run_stdout", "echo hi")
PODS = {"kinds": ["pod"], "namespaces": ["fleet"]}


@pytest.fixture(scope="module")
def long_pods(cluster, needs_node):
    cluster.kubectl("create", "namespace", "fleet")
    run_pods(cluster, "fleet", "web-0", "web-1", "db-0")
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
        OTHER: {"kubernetes.kubeconfig": str(own_kubeconfig), "multiprocessing": False},
    }
    master = {
        "kubernetes.match_resources": True,
        "sudo_acl": True,
        "publisher_acl": {"nobody": [{"pod:fleet/web-*": ["kuberesource_cmd.*"]}]},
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
        (["pod:fleet/db-0"], "", ["db-0"]),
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
    one = f"pod:fleet:{long_pods[0]}"
    assert salt.job(f"pod:fleet/{long_pods[0]}", *ECHO) == (0, {one: "hi\n"})


@pytest.mark.parametrize("pattern", ["web*", "*web*", "pod*", "*:fleet:*"])
def test_glob_that_does_not_spell_out_a_kind_matches_no_resource(salt, pattern):
    assert salt.matches(pattern) <= {OTHER}


def test_publisher_acl_confines_a_user_to_some_pods(salt, cluster):
    with cluster.requests() as requests:
        allowed = salt.job("pod:fleet/web-0", *ECHO, SUDO_USER="nobody")
        for target in (["pod:fleet/db-0"], ["-G", "name:*-0"], ["-L", f"pod:fleet/web-0,{MINION}"]):
            refused = salt.salt(*target, *ECHO, SUDO_USER="nobody")
            assert "Authorization error" in refused.stdout + refused.stderr
    assert (allowed, execs(requests)) == ((0, {"pod:fleet:web-0": "hi\n"}), ["web-0"])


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
    assert salt.job("pod:fleet/late", *ECHO) == (0, {"pod:fleet:late": "hi\n"})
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
