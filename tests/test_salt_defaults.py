"""Everyday states through a master and a minion on Salt's own defaults, with the least rights."""

import json

import pytest

from tests.harness import site as sites
from tests.harness.site import MINION
from tests.objects import configmap, deployment, pod

NS = "everyday"
OWN = "get,create,patch,delete"
RIGHTS = {
    "configmaps,deployments": OWN,
    "secrets": f"{OWN},list,update",
    "leases": "get,create,update,delete",
    "pods,pods/exec": "get,create",
}
STATES = """
settings:
  kubernetes.configmap_present:
    - namespace: everyday
    - data: {currency: EUR}
db:
  kubernetes.secret_present:
    - namespace: everyday
    - string_data: {password: {{ pillar.get('password') }} }
plain:
  kubernetes.manifest_present:
    - source: salt://plain.json
    - namespace: everyday
    - wait: true
shop:
  kubernetes.app_present:
    - source: salt://shop
    - namespace: everyday
    - timeout: 15
web:
  kubernetes.helm_release_present:
    - chart: salt://chart
    - namespace: everyday
    - unless: "false"
    - cwd: /
"""
GATE = f"""
check:
  salt.function:
    - name: kubernetes.exec
    - tgt: {MINION}
    - arg: [one, exit 1]
    - kwarg: {{namespace: everyday}}
"""


def write(folder, **files):
    for name, objects in files.items():
        path = folder / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n---\n".join(map(json.dumps, objects)))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root = tmp_path_factory.mktemp("states")
    (root / "everyday.sls").write_text(STATES)
    (root / "gate.sls").write_text(GATE)
    write(root, plain=[deployment("plain")])
    write(root / "shop", first=[configmap("a"), configmap("b"), configmap("old")])
    write(root / "chart/templates", first=[configmap("c"), configmap("d")])
    write(root / "team/one", first=[configmap("e"), configmap("f"), configmap("gone")])
    (root / "chart/Chart.yaml").write_text("{apiVersion: v2, name: web, version: 1.0.0}")
    return root


@pytest.fixture(scope="module")
def site(cluster, files, tmp_path_factory):
    cluster.kubectl("delete", "namespace", NS, "--ignore-not-found")
    cluster.create_namespace(NS)
    for number, (resources, verbs) in enumerate(RIGHTS.items()):
        role = (f"--verb={verbs}", f"--resource={resources}")
        cluster.kubectl("create", "role", f"r{number}", "-n", NS, *role)
        cluster.kubectl(
            "create", "rolebinding", f"r{number}", "-n", NS, f"--role=r{number}", f"--user={NS}"
        )
    pillar = sites.write_pillar(
        tmp_path_factory.mktemp("pillar"), **{MINION: {"password": "from-pillar"}}
    )
    with sites.start(cluster.kubeconfig_for(NS), files, pillar, caches_file_lists=True) as started:
        yield started


def apply(site, *arguments):
    status, returns = site.job("--timeout=120", MINION, "state.apply", "everyday", *arguments)
    assert status == 0, returns
    assert "from-pillar" not in str(returns)
    return {key.split("_|-")[1]: each["changes"] for key, each in returns[MINION].items()}


def test_states_converge_and_an_object_that_moves_to_a_new_file_is_not_pruned(site, cluster, files):
    assert all(apply(site, "test=True").values())
    assert all(apply(site).values())
    assert not any(apply(site).values())
    assert "list of files" not in site.log()
    uids = {name: cluster.get("configmap", name, NS)["metadata"]["uid"] for name in "abcd"}

    # The run above has just had the master cache its list.
    write(files / "shop", first=[configmap("a")], second=[configmap("b")])
    assert apply(site)["shop"] == {"deleted": {f"v1/ConfigMap/{NS}/old": "deleted"}}
    write(files / "chart/templates", first=[configmap("c")], second=[configmap("d")])
    assert "deleted" not in apply(site)["web"]

    assert {name: cluster.get("configmap", name, NS)["metadata"]["uid"] for name in "abcd"} == uids
    assert "list of files" in site.log()


def test_object_that_moves_to_a_new_file_of_a_group_is_not_pruned(site, cluster, files):
    state = ("kubernetes.app_group_present", "team", "source=salt://team", f"namespace={NS}")

    def deploy():
        status, returns = site.job("--timeout=120", MINION, "state.single", *state)
        assert status == 0, returns
        return cluster.get("configmap", "f", NS)["metadata"]["uid"]

    uid = deploy()
    site.run("salt-run", "master", "fileserver.clear_file_list_cache")
    assert deploy() == uid  # which has the master cache its list
    write(files / "team/one", first=[configmap("e")], second=[configmap("f")])
    assert deploy() == uid
    assert cluster.get("configmap", "gone", NS) is None


@pytest.mark.usefixtures("needs_node")
def test_command_that_fails_fails_its_job_and_an_orchestration(site, cluster):
    cluster.wait_for_account(NS)
    cluster.kubectl("create", "-n", NS, "-f-", stdin=pod())
    cluster.kubectl("wait", "-n", NS, "--for=condition=Ready", "pod/one", "--timeout=60s")
    failing = (MINION, "kubernetes.exec", "one", "exit 3", f"namespace={NS}")
    status, returns = site.job(*failing)
    assert (status != 0, returns[MINION]["retcode"]) == (True, 3)
    assert site.job(*failing, "ignore_retcode=True")[0] == 0
    gate = site.run("salt-run", "master", "state.orchestrate", "gate")
    assert (gate.returncode, "Failed:    1" in gate.stdout) == (1, True), gate.stdout
