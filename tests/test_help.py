"""The examples in sys.doc, and the manual's command lines, among the objects that they name.

Those of typed kinds, resources, kubeadm and kube-bench are with the other tests of each.
"""

import json
import re
from pathlib import Path

import pytest

from saltext import k8s_bridge
from tests.charts import write_chart
from tests.harness.minion import Minion
from tests.harness.node import NAME
from tests.help import command_lines_of_the_manual, example_in, in_order, job_of, run_example
from tests.kinds import KINDS
from tests.objects import configmap, deployment, make, pod, secret, workload

VERBS = ("show", "create", "replace", "patch", "delete")
TYPED = {
    f"kubernetes.{name}"
    for kind in KINDS
    for name in (
        kind.plural,
        *(f"{verb}_{kind.name}" for verb in VERBS),
        *(f"{kind.name}_{goal}" for goal in ("present", "absent")),
    )
}


@pytest.fixture
def minion(cluster, tmp_path_factory):
    """One whose files no other test adds to."""
    return Minion(tmp_path_factory.mktemp("help"), **{"kubernetes.kubeconfig": cluster.kubeconfig})


@pytest.fixture
def here(minion, cluster, ns, fresh, tmp_path):
    """Gives an example with this test's own namespace, Node and folder in it."""
    cluster.kubectl("create", "-f-", stdin=make("v1", "Node", fresh))
    (tmp_path / "backup").mkdir()
    (tmp_path / "seed.sql").write_text("select 1")
    sources = "app.yaml shop/app.yaml shop/manifests/settings.yaml platform/dns/settings.yaml"
    for name in sources.split():
        minion.write(name, configmap(name.split("/")[0].removesuffix(".yaml")))
    minion.write("web.yaml", deployment())
    minion.write("tls.key", "not much of a key")
    write_chart(minion, "charts/web")
    places = {
        r"(?<=namespace[=:]) ?(shop|platform|kube-system)\b": lambda m: " " * (m[0][0] == " ") + ns,
        r"(?<=object: )shop|(?<=secret )shop|(?<=secrets )shop": ns,
        r"(?<=create_namespace )shop": fresh,
        r"worker-1|(?<=node name=)web": fresh,
        r"/srv/": f"{tmp_path}/",
    }

    def adapt(example):
        for shown, real in places.items():
            example = re.sub(shown, real, example)
        return example

    yield adapt
    cluster.kubectl("delete", "node", fresh)


@pytest.fixture
def running(minion, cluster, ns, here, needs_node):
    """What the command lines act on, with some history."""
    cluster.wait_for_account(ns)
    volumes = [{"name": "empty", "emptyDir": {}}]
    mounts = [{"name": "empty", "mountPath": folder} for folder in ("/data", "/var")]
    pods = [pod(name, volumes=volumes) for name in ("web-0", "db-0")]
    for each in pods:
        each["spec"]["containers"][0]["volumeMounts"] = mounts
    service = make("v1", "Service", "web", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})
    others = [*pods, service, make("v1", "ServiceAccount", "ci"), secret("db", key="value")]
    for round_ in "123":
        env = [{"name": "ROUND", "value": round_}]
        web = workload("Deployment", replicas=int(round_ == "3"), env=env, volumeMounts=mounts)
        web["spec"]["template"]["spec"]["volumes"] = volumes
        db = workload("StatefulSet", "db", 0, env=env)
        minion.call("kubernetes.apply", [web, db], namespace=ns, wait=True)
        chart = {"chart": "salt://charts/web", "values": {"greeting": round_}}
        assert minion.state("helm_release_present", name="web", namespace=ns, **chart).result
    minion.call("kubernetes.deploy_app", "shop", manifest=configmap("first"), namespace=ns)
    minion.call("kubernetes.apply", others, namespace=ns)
    address = json.dumps({"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}})
    cluster.kubectl("patch", "service/web", "-n", ns, "--subresource=status", "-p", address)
    cluster.kubectl("wait", "--for=condition=Ready", "-n", ns, "pod/web-0", "pod/db-0")
    minion.call("kubernetes.exec", "db-0", "echo dumped > /var/dump.sql", namespace=ns)


def test_each_function_is_run_by_a_test_of_examples(minion):
    """Each of those tests takes its functions from sys.doc, so a new one is run unasked."""
    modules = {path.stem for path in Path(k8s_bridge.__file__).parent.glob("modules/*.py")}
    of_resources = {name for name in modules if name.startswith("kuberesource_")}
    assert modules - of_resources == {"kubernetes", "k8s", "kubeadm", "kube_bench_cache"}
    patterns = [f"{name}.*" for name in modules]
    with_example = [n for n, doc in minion.call("sys.doc", *patterns).items() if "Example:" in doc]
    assert sorted(with_example) == minion.call("sys.list_functions", *patterns)


def test_each_command_line_works(minion, here, running, fresh):
    docs = minion.call("sys.doc", "kubernetes.*", "k8s.*")
    lines = in_order(
        {name: example_in(doc) for name, doc in docs.items() if name not in TYPED},
        first="kubernetes.deploy_app k8s.create_secret k8s.update_secret",
        last="kubernetes.suspend kubernetes.resume kubernetes.patch_object kubernetes.rename_app",
    )
    of_minions = re.compile(r"salt (deployer|'\*'|k8s-gateway) |salt-call ")
    manual = [line for line in command_lines_of_the_manual() if of_minions.match(line)]
    assert (len(lines) > 50, len(manual) > 10) == (True, True)
    for line in map(here, manual + lines):
        if "namespace=" not in line and job_of(line)[0] == "kubernetes.apply":
            line += " namespace=default dry_run=True"  # its file would name one
        if re.search(r"k8s\.\w*label", line):
            line += f" node={fresh}"  # by default the one with the minion's ID
        returned = run_example(minion, line)
        assert returned is not False, line
        assert returned is not None or "kubernetes.delete_" in line, line
        assert not isinstance(returned, dict) or returned.get("result", True), (line, returned)
        assert not isinstance(returned, dict) or not returned.get("retcode"), (line, returned)


def test_each_state_previews_and_applies(minion, ns, here, needs_node):
    docs = minion.call("sys.state_doc", "kubernetes.*")
    del docs["kubernetes"]
    examples = {name: example_in(doc) for name, doc in docs.items() if name not in TYPED}
    assert len(examples) > 30
    minion.present(
        [deployment(), deployment("coredns"), configmap("coredns"), secret("db", key="value")],
        namespace=ns,
    )
    # A manifest state refuses an app's object, so what is present must be absent before the next.
    for name in sorted(examples, key=lambda name: name.replace("_present", "_0")):
        text = here(
            examples[name].replace("worker-1", NAME) if "node_ready" in name else examples[name]
        )
        if "namespace:" not in text:
            text = re.sub(
                r"( +)- (source|data|kind: Deployment)", rf"\1- namespace: {ns}\n\g<0>", text
            )
        for test in (True, False):
            results = minion.sls(text, test=test).values()
            assert all(each.result is not False and not each.warnings for each in results), text
