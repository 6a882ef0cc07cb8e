"""kube_bench_cache, with Pods that print what kube-bench would."""

import json

import pytest

from tests import objects
from tests.harness import node
from tests.harness.minion import Minion
from tests.help import example_in, run_example

RESULTS = [
    {"test_number": "1.1", "status": "PASS", "actual_value": "enabled"},
    {"test_number": "1.2", "status": "FAIL", "actual_value": " ", "reason": "no file"},
]
REPORT = json.dumps({"Controls": [{"id": "1", "tests": [{"results": RESULTS}]}]})


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache/bench.json"


@pytest.fixture
def auditor(cluster, ns, cache, tmp_path, needs_node):
    settings = {"namespace": ns, "cache_path": str(cache), "kubeconfig": cluster.kubeconfig}
    return Minion(tmp_path, {"kube_bench": settings})


def schedule(cluster, ns, *command):
    flags = ("-n", ns, f"--image={node.IMAGE}", "--schedule=0 0 30 2 *", "--restart=Never")
    cluster.kubectl("create", "cronjob", "kube-bench", *flags, "--", *command)
    patch = json.dumps({"spec": {"jobTemplate": {"spec": {"backoffLimit": 0}}}})
    cluster.kubectl("patch", "cronjob", "kube-bench", "-n", ns, "-p", patch)


def test_one_job_fills_the_cache(auditor, cluster, ns, cache):
    schedule(cluster, ns, "echo", f"starting\n{REPORT}")
    assert auditor.call("kube_bench_cache.ensure_fresh") == str(cache)
    assert [section["node_name"] for section in json.loads(cache.read_text())] == [node.NAME]
    assert cluster.kubectl("get", "jobs", "-n", ns) == ""
    with cluster.requests() as requests:
        found = [auditor.call("kube_bench_cache.status_for_check", n) for n in ("1.1", "1.2", "9")]
    assert found[:2] == [
        {"status": "PASS", "comment": f"{node.NAME}: PASS actual=enabled"},
        {"status": "FAIL", "comment": f"{node.NAME}: FAIL actual=no file"},
    ]
    assert (found[2]["status"], requests) == ("ERROR", [])


def test_results_are_read_from_the_default_container(auditor, cluster, ns):
    schedule(cluster, ns, "echo", REPORT)
    template = {
        "metadata": {"annotations": {"kubectl.kubernetes.io/default-container": "kube-bench"}},
        "spec": {"containers": [{"name": "proxy", "image": node.IMAGE, "command": ["true"]}]},
    }
    patch = json.dumps({"spec": {"jobTemplate": {"spec": {"template": template}}}})
    cluster.kubectl("patch", "cronjob", "kube-bench", "-n", ns, "-p", patch)
    assert auditor.call("kube_bench_cache.status_for_check", "1.1")["status"] == "PASS"


def test_examples_in_the_help(auditor, cluster, ns, cache):
    schedule(cluster, ns, "echo", REPORT.replace('"1.1"', '"1.2.3"'))
    docs = auditor.call("sys.doc", "kube_bench_cache.*")
    path, assessed, check = (run_example(auditor, example_in(docs[name])) for name in sorted(docs))
    assert (path, assessed["result"], check["status"]) == (str(cache), True, "PASS")


def test_failed_assessment_leaves_nothing(auditor, cluster, ns, cache):
    missing = auditor.call("kube_bench_cache.run_assessment")
    assert (missing["result"], "not found" in missing["message"]) == (False, True)
    schedule(cluster, ns, "false")
    failed = auditor.call("kube_bench_cache.run_assessment")
    assert (failed["result"], "failed" in failed["message"]) == (False, True)
    assert (cache.exists(), cluster.kubectl("get", "jobs", "-n", ns)) == (False, "")


def test_daemonset_strategy_reads_the_labelled_pods(auditor, cluster, ns):
    with pytest.raises(RuntimeError, match="No pods found"):
        auditor.call("kube_bench_cache.ensure_fresh", collection_strategy="daemonset")
    pod = objects.pod(restartPolicy="Never")
    pod["metadata"]["labels"] = {"app": "kube-bench"}
    pod["spec"]["containers"][0]["command"] = ["echo", REPORT]
    cluster.wait_for_account(ns)
    cluster.kubectl("create", "-n", ns, "-f", "-", stdin=pod)
    cluster.kubectl("wait", "--for=jsonpath={.status.phase}=Succeeded", "pod/one", "-n", ns)
    found = auditor.call(
        "kube_bench_cache.status_for_check", "1.1", collection_strategy="daemonset"
    )
    assert found["status"] == "PASS"
