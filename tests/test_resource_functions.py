"""What a job can do to the object that it is aimed at."""

import json
import re
from pathlib import Path

import pytest
import yaml
from salt.exceptions import CommandExecutionError

from tests import manual, objects
from tests.harness import site
from tests.harness.node import IMAGE
from tests.harness.processes import wait_until
from tests.harness.site import MINION
from tests.help import in_order, job_of
from tests.targets import block, execs, run_deployment, run_pods, wait_for_ids

POD, WEB, NODE = "pod:act:x", "deployment:act:web", "node:idle"
WIDGET = "widget.act.example.com:act:one"


@pytest.fixture(scope="module")
def web_pod(cluster, needs_node):
    cluster.kubectl("create", "namespace", "act")
    run_pods(cluster, "act", "x", "doomed", "sample", app="nginx")
    cluster.kubectl("label", "pod", "-n", "act", "doomed", "app=doomed", "--overwrite")
    cluster.kubectl("label", "pod", "-n", "act", "sample", "app-")
    cluster.kubectl("create", "-f", "-", stdin=objects.crd("act"))
    cluster.kubectl("create", "-f", "-", stdin=objects.make("v1", "Node", "idle"))
    never_ready = {"readinessProbe": {"exec": {"command": ["false"]}}}
    for each in (objects.deployment("unready", 1, **never_ready), objects.deployment("rolled")):
        cluster.kubectl("create", "-n", "act", "-f", "-", stdin=each)
    cluster.kubectl("create", "-n", "act", "-f", "-", stdin=objects.deployment("sample"))
    pair = objects.deployment("pair", 1)
    template = pair["spec"]["template"]
    template["metadata"]["annotations"] = {"kubectl.kubernetes.io/default-container": "second"}
    second = {"name": "second", "image": IMAGE, "env": [{"name": "WHO", "value": "second"}]}
    template["spec"]["containers"].append(second)
    cluster.kubectl("create", "-n", "act", "-f", "-", stdin=pair)
    (name,) = run_deployment(cluster, "act", "web", 1)
    wait_until(
        lambda: cluster.kubectl("create", "-n", "act", "-f", "-", stdin=objects.widget("act")),
        "the Widget",
    )
    yield name
    cluster.kubectl("delete", "node/idle", "namespace/act", "--wait=false")


@pytest.fixture(scope="module")
def salt(cluster, web_pod, tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    note = objects.configmap("{{ resource.name }}-note", of="{{ resource.kind }} {{ who }}")
    (home / "note.yaml").write_text(json.dumps(note))
    (home / "budget.yaml").write_text(json.dumps(objects.configmap("budget")))
    (home / "web.yaml").write_text(json.dumps(objects.deployment("sample")))
    kinds = ["pod", "deployment", "node", "widgets.act.example.com"]
    data = block(cluster="there", kinds=kinds, namespaces=["act"])
    data["kubernetes.clusters"] = {"there": {"kubeconfig": cluster.kubeconfig}}
    pillar = site.write_pillar(home / "pillar", **{MINION: data})
    # Only the alias leads anywhere.
    with site.start(str(home / "no-such-file"), home, pillar) as started:
        wait_for_ids(started, POD, WIDGET)
        yield started


@pytest.fixture(scope="module")
def at(salt):
    def result(target, *job):
        status, returns = salt.job(target, *job)
        assert status == 0, returns
        return returns[target]

    return result


def test_command_runs_in_the_default_container(at, cluster):
    cluster.kubectl("wait", "--for=condition=Available", "-n", "act", "deployment/pair")
    assert at("deployment:act:pair", "kuberesource_cmd.run_stdout", "echo $WHO").strip() == "second"


def test_commands(at):
    run = at(POD, "kuberesource_cmd.run_all", "cat; echo oops >&2", "stdin=hello")
    assert run == {"stdout": "hello", "stderr": "oops\n", "retcode": 0}
    assert at(POD, "kubernetes.exec", "hostname")["stdout"] == "x\n"


@pytest.mark.parametrize("function", ["kuberesource_cmd.run", "kuberesource_cmd.run_all"])
def test_command_in_an_ephemeral_container(at, cluster, function):
    def count():
        return len(cluster.get("pod", "x", "act")["spec"].get("ephemeralContainers", []))

    before = count()
    assert at(POD, function, "hostname", f"image={IMAGE}")["stdout"] == "x\n"
    assert count() == before + 1


def test_command_at_a_workload_runs_in_one_of_its_ready_pods(salt, at, cluster, web_pod):
    assert at(WEB, "kuberesource_cmd.run_stdout", "hostname") == f"{web_pod}\n"
    with cluster.requests() as requests:
        status, returns = salt.job("deployment:act:unready", "kuberesource_cmd.run", "hostname")
    assert (status != 0, execs(requests)) == (True, [])
    assert "Deployment act/unready has no ready Pod" in str(returns)


def test_logs(at):
    at(POD, "kuberesource_cmd.run", "seq 3 >/proc/1/fd/1")
    assert at(POD, "kuberesource_logs.tail", "2") == "2\n3\n"
    assert at(POD, "kuberesource_logs.fetch").endswith("1\n2\n3\n")


def test_copies(at, tmp_path):
    (tmp_path / "seed").write_text("sown")
    (tmp_path / "back").mkdir()
    at(POD, "kuberesource_cp.to_pod", tmp_path / "seed", "/tmp")
    at(POD, "kuberesource_cp.from_pod", "/tmp/seed", tmp_path / "back")
    assert (tmp_path / "back/seed").read_text() == "sown"


def test_node(at, cluster):
    def spec():
        return cluster.get("node", "idle")["spec"]

    def taints():
        return [t["value"] for t in spec().get("taints", []) if t["key"] == "dedicated"]

    at(NODE, "kuberesource_node.cordon", "test=True")
    assert "unschedulable" not in spec()
    assert at(NODE, "kubernetes.drain")["node"] == "idle"
    assert spec()["unschedulable"] is True
    at(NODE, "kuberesource_node.uncordon")
    at(NODE, "kuberesource_node.taint", "dedicated", "NoSchedule", "db")
    assert ("unschedulable" in spec(), taints()) == (False, ["db"])
    at(NODE, "kuberesource_node.untaint", "dedicated")
    at(NODE, "kuberesource_node.add_annotation", "rack", "r7")
    assert (at(NODE, "kuberesource_node.annotations")["rack"], taints()) == ("r7", [])
    after = at(NODE, "kuberesource_node.remove_annotation", "rack")
    assert "rack" not in after["metadata"].get("annotations", {})


def test_workload(at, cluster):
    def template():
        return cluster.get("deployment", "rolled", "act")["spec"]["template"]

    rolled, first = "deployment:act/rolled", template()
    at(rolled, "kuberesource_workload.restart")
    assert template() != first
    history = ("rollout", "history", "-n", "act", "deployment/rolled", "--revision=2")
    wait_until(lambda: cluster.kubectl(*history), "the second revision")
    at(rolled, "kuberesource_workload.rollback")
    assert template() == first
    assert at(rolled, "kuberesource_workload.scale", "1")["spec"] == {"replicas": 1}


def test_manifest_is_applied_in_the_targets_namespace_and_knows_the_target(at, cluster):
    job = ("salt://note.yaml", "template=jinja", "template_context={who: me}")
    at(WEB, "kuberesource_state.apply", *job, "test=True")
    assert cluster.get("configmap", "web-note", "act") is None
    at(WEB, "kuberesource_state.apply", *job)
    assert cluster.get("configmap", "web-note", "act")["data"] == {"of": "deployment me"}


def test_functions_about_one_object_take_it_from_the_target(salt, at, cluster):
    status, returns = salt.job("-G", "app:nginx", "kubernetes.show_pod")
    assert (status, returns[POD]["metadata"]["name"], len(returns)) == (0, "x", 1)
    assert at(POD, "kubernetes.wait_for", "Ready") is True
    at(WIDGET, "kubernetes.patch_object", "{spec: {size: 7}}", "patch_type=merge")
    assert at(WIDGET, "kubernetes.get_object")["spec"] == {"size": 7}
    assert salt.job("-G", "app:doomed", "kubernetes.delete_pod", "wait=True")[0] == 0
    assert [cluster.get("pod", name, "act") is None for name in ("doomed", "x")] == [True, False]


def test_examples_in_the_help(salt, at, tmp_path):
    """Each other kind has the same four as a Deployment: show, patch, replace and delete."""
    targets = {"pod": "pod:act/sample", "deployment": "deployment:act/sample", "node": NODE}
    shown = salt.salt(POD, "sys.doc", "kubernetes.*", "kuberesource_*").stdout
    examples = {job_of(line)[0]: line for line in re.findall(r"salt '.*", shown)}
    del examples["kubernetes.replace_pod"]  # the server adds fields that a replacement may not drop
    lines = in_order(
        examples,
        first="kubernetes.restart",
        last="kubernetes.delete_deployment kubernetes.delete_pod",
    )
    (tmp_path / "backup").mkdir()
    (tmp_path / "seed.sql").write_text("select 1")
    at(targets["pod"], "kuberesource_cmd.run", "mkdir -p /var && touch /var/dump.sql")
    jobs = [(targets.get(re.search(r"'(\w+):", line)[1]), line) for line in lines]
    jobs = [(target, line.replace("/srv/", f"{tmp_path}/")) for target, line in jobs if target]
    assert len(jobs) > 45
    for target, line in jobs:
        at(target, *job_of(line))


def test_grains(at, web_pod):
    grains = at(f"pod:act/{web_pod}", "grains.items")
    assert (grains["workload_kind"], grains["workload"]) == ("deployment", "web")
    assert (grains["phase"], grains["condition"]["Ready"]) == ("Running", "True")
    assert at(POD, "grains.get", "label:app") == "nginx"
    assert at(POD, "grains.item", "node")["node"] == grains["node"]


@pytest.mark.parametrize(
    ("target", "job", "fragment"),
    [
        (POD, ["kuberesource_node.drain"], "does not work on the kind pod, only on node"),
        (NODE, ["kuberesource_cmd.run", "true"], "does not work on the kind node, only on pod, "),
        (WEB, ["kubernetes.delete_pod"], "does not work on the kind deployment, only on pod"),
        (POD, ["kubernetes.delete_pod", "name=doomed"], "not valid: name=doomed"),
        (POD, ["kubernetes.delete_pod", "doomed"], "'wait' must be true or false"),
        (POD, ["kubernetes.exec", "true", "cluster=default"], "not valid: cluster=default"),
        (MINION, ["kuberesource_logs.tail"], "runs on a resource, not on a minion"),
    ],
)
def test_wrong_kind_or_another_address_is_refused(salt, cluster, target, job, fragment):
    with cluster.requests() as requests:
        status, returns = salt.job(target, *job)
    assert (status != 0, requests) == (True, [])
    assert fragment in returns[target]


def test_patch_cannot_name_another_object(at, cluster):
    at(WEB, "kubernetes.patch_deployment", "{metadata: {name: unready, labels: {hit: me}}}")
    hit = cluster.kubectl("get", "deployments", "-n", "act", "-l", "hit", "-o", "name")
    assert hit.split() == ["deployment.apps/web"]


def test_job_is_refused_once_the_kubeconfig_leads_elsewhere(salt, cluster):
    path = Path(cluster.kubeconfig)
    original = path.read_text()
    path.write_text(original.replace(f":{cluster.port}", f":{cluster.port}/elsewhere"))
    try:
        status, returns = salt.job(POD, "kuberesource_cmd.run", "hostname")
    finally:
        path.write_text(original)
    assert status != 0
    assert "the settings now lead to" in returns[POD]


def test_role_in_the_manual_allows_commands_only_with_its_last_rule(
    minion, cluster, web_pod, fresh
):
    rules = yaml.safe_load(manual.block_with("reference/rights.md", "# Pods as targets"))["rules"]
    cluster.kubectl(
        "create", "rolebinding", fresh, "-n", "act", f"--role={fresh}", f"--user={fresh}"
    )
    as_user = {"namespace": "act", "kubeconfig": cluster.kubeconfig_for(fresh)}

    def grant(granted):
        role = objects.make(objects.RBAC, "Role", fresh, rules=granted)
        cluster.kubectl("apply", "-n", "act", "-f", "-", stdin=role)

    grant(rules[:-1])
    wait_until(lambda: minion.call("kubernetes.pods", **as_user), "the Role")
    with pytest.raises(CommandExecutionError, match="forbidden"):
        minion.call("kubernetes.exec", "x", "hostname", **as_user)
    grant(rules)
    run = wait_until(lambda: minion.call("kubernetes.exec", "x", "hostname", **as_user), "the rule")
    assert run["stdout"] == "x\n"
