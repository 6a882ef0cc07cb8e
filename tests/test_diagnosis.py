"""Real Pods that fail, and what the result says. They all run at once, since each takes a while."""

import json

import pytest

from tests.harness.minion import StateResult
from tests.harness.node import IMAGE
from tests.objects import configmap, job, make, pod, secret, workload

PASSWORD = "in-the-cluster-4711"
CRASH = {"command": ["sh", "-c", "seq 20; echo cannot log in with $PASSWORD; exit 3"]}
SETUP = {"name": "setup", "image": IMAGE, **CRASH}
FROM_SECRET = {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "db", "key": "key"}}}
TELLTALE = {"exec": {"command": ["sh", "-c", "echo no $PASSWORD; false"]}, "periodSeconds": 1}
FROM_NOWHERE = {"envFrom": [{"configMapRef": {"name": "nowhere"}}]}


def case(name, kind="Deployment", replicas=1, pod_spec=None, **container):
    manifest = workload(kind, name, replicas, **container)
    manifest["spec"]["template"]["spec"] |= pod_spec or {}
    return name, manifest


VOLUME = {"volumes": [{"name": "v", "configMap": {"name": "nowhere"}}]}
MOUNT = [{"name": "v", "mountPath": "/v"}]
CASES = dict(
    [
        case("invalid", replicas=3, image="a/UPPER"),
        case("pull", "DaemonSet", image="localhost:1/missing:1"),
        case("crash", replicas=2, env=[FROM_SECRET], readinessProbe=TELLTALE, **CRASH),
        case("init", "StatefulSet", pod_spec={"initContainers": [SETUP]}),
        case("env", **FROM_NOWHERE),
        case("volume", pod_spec=VOLUME, volumeMounts=MOUNT),
        case("node", pod_spec={"nodeSelector": {"gpu": "yes"}}),
        case("quota"),
        case("deadline", pod_spec={"nodeSelector": {"gpu": "yes"}}),
        case("probe", readinessProbe=TELLTALE, env=[FROM_SECRET]),
        case("patient", **FROM_NOWHERE),
        ("job", job("echo no such table; exit 7", "job")),
        ("quota-job", job("true", "quota-job")),
        ("bare", pod("bare", containers=[{"name": "main", "image": "a/UPPER"}])),
    ]
)
CASES["deadline"]["spec"]["progressDeadlineSeconds"] = 2
# With no probe it is ready between its crashes, and so when the Job beside it ends.
CASES["relapse"] = [case("relapse", command=["sh", "-c", "sleep 2; exit 4"])[1], job("sleep 12")]
ARGUMENTS = {
    "probe": {"timeout": 30},
    "patient": {"timeout": 35, "fail_fast": False},
    "quota": {"namespace": "full"},
    "quota-job": {"namespace": "full"},
}


@pytest.fixture(scope="module")
def results(minion, cluster, needs_node):
    for namespace in ("sick", "full"):
        cluster.kubectl("create", "namespace", namespace)
        cluster.wait_for_account(namespace)
    cluster.kubectl("create", "quota", "none", "--hard=pods=0", "-n", "full")
    cluster.kubectl("wait", "--for=jsonpath={.status.used.pods}", "quota/none", "-n", "full")
    cluster.kubectl("create", "-n", "sick", "-f", "-", stdin=secret("db", key=PASSWORD))
    common = {"namespace": "sick", "wait": True, "timeout": 150, "parallel": True}
    sls = {}
    for name, manifest in CASES.items():
        arguments = common | {"manifest": manifest} | ARGUMENTS.get(name, {})
        sls[name] = {"kubernetes.manifest_present": [{k: v} for k, v in arguments.items()]}
    minion.write("sick.sls", sls)
    done = minion.salt_call("--out=json", "state.apply", "sick")
    assert PASSWORD not in done.stdout + done.stderr
    returned = json.loads(done.stdout)["local"].values()
    yield {each["__id__"]: StateResult.of(each) for each in returned} | {"console": done.stderr}
    cluster.kubectl("delete", "namespace", "sick", "full", "--wait=false")


@pytest.mark.parametrize(
    ("name", "fragments"),
    [
        ("invalid", ["0 of 3 Pods are available", ", container main: InvalidImageName"]),
        ("bare", ["Pod bare, container main: InvalidImageName"]),
        ("pull", ["container main: ", "localhost:1/missing:1", "connection refused"]),
        (
            "crash",
            [" and 1 more, container main: ", "exit code 3", "| 20\n", "log in with <hidden>"],
        ),
        ("relapse", ["exit code 4"]),
        ("init", ["Pod init-0, container setup: ", "exit code 3", "| cannot log in"]),
        ("env", ['CreateContainerConfigError: configmap "nowhere" not found']),
        ("volume", ["FailedMount", 'configmap "nowhere" not found']),
        ("node", ["Unschedulable", "didn't match Pod's node affinity/selector"]),
        ("quota", ["A Pod cannot be made", "exceeded quota: none"]),
        ("quota-job", ["A Pod cannot be made", "exceeded quota: none"]),
        ("deadline", ["ProgressDeadlineExceeded after 2s", "Unschedulable"]),
        ("job", ["BackoffLimitExceeded", "container main: Error, exit code 7", "| no such table"]),
    ],
)
def test_failure_ends_the_wait_with_its_cause(results, name, fragments):
    result = results[name]
    print(result.comment)
    assert result.result is False
    assert result.changes["applied"]
    assert f"/{name} failed: " in result.comment.splitlines()[0]
    assert [each for each in fragments if each not in result.comment] == []
    assert len(result.comment.splitlines()) <= 15


@pytest.mark.parametrize(
    ("name", "fragments"),
    [
        ("probe", ["after 30s: 0 of 1", "main: it runs, but is not ready", "failed: no <hidden>"]),
        ("patient", ["after 35s: 0 of 1", 'configmap "nowhere" not found']),
    ],
)
def test_timeout_names_the_cause_too(results, name, fragments):
    comment = results[name].comment
    print(comment)
    assert comment.startswith(f"Timeout waiting for Deployment sick/{name} to be ready")
    assert [each for each in fragments if each not in comment] == []


def test_salt_call_shows_progress_when_something_changes(results):
    lines = [line for line in results["console"].splitlines() if "sick/patient, after" in line]
    assert "CreateContainerConfigError" in lines[-1]
    assert len(lines) < 6


def test_status_gives_the_same_diagnosis_and_writes_nothing(minion, cluster, results):
    with cluster.requests() as requests:
        one = minion.call("kubernetes.status", "deploy", "env", "sick")
        manifests = [CASES["job"], CASES["probe"], configmap("nowhere"), secret("db")]
        several = minion.call("kubernetes.status", manifest=manifests, namespace="sick")
    assert {verb for verb, _ in requests} == {"get", "list"}
    assert (one["ready"], one["status"]) == (False, "failed")
    message = one["objects"]["apps/v1/Deployment/sick/env"]["message"]
    assert results["env"].comment.splitlines()[1] in message.splitlines()
    verdicts = [each["status"] for each in several["objects"].values()]
    assert verdicts == ["failed", "waiting", "absent", "ready"]


def test_unchanged_failure_fails_again_and_in_a_preview(minion, results):
    for test in (True, False):
        again = minion.present(CASES["job"], namespace="sick", wait=True, test=test)
        assert (again.result, again.changes) == (False, {})
        assert "| no such table" in again.comment


def test_log_is_left_out_if_a_secret_in_it_could_not_be_hidden(minion, cluster, results):
    rules = "--verb=get,list --resource=deployments,replicasets,pods,pods/log,events"
    cluster.kubectl("create", "role", "looker", "-n", "sick", *rules.split())
    cluster.kubectl("create", "rolebinding", "looker", "-n", "sick", "--role=looker", "--user=eye")

    def status(**arguments):
        return str(minion.call("kubernetes.status", "deploy", "probe", "sick", **arguments))

    unreadable = status(kubeconfig=cluster.kubeconfig_for("eye"))
    minion.present(secret("db", key="rotated"), namespace="sick", force_conflicts=True)
    rotated = status()
    assert "the Secret db cannot be read" in unreadable
    assert "the Secret db has changed since" in rotated
    assert "Warning Unhealthy" in unreadable
    assert PASSWORD not in unreadable + rotated


def test_deadline_that_passed_before_a_repair_does_not_fail_it(minion, results):
    _, manifest = case("late", envFrom=[{"configMapRef": {"name": "late"}}])
    manifest["spec"]["progressDeadlineSeconds"] = 2
    for _ in range(2):
        late = minion.present(manifest, namespace="sick", wait=True, timeout=30)
        assert "failed: ProgressDeadlineExceeded" in late.comment
    repaired = minion.present(
        [manifest, configmap("late")], namespace="sick", wait=True, timeout=60
    )
    assert repaired.result is True, repaired.comment


def test_broken_pods_of_the_old_spec_do_not_fail_their_repair(minion, results):
    repaired = workload("Deployment", "invalid", 1)
    assert minion.present(repaired, namespace="sick", wait=True).result is True


def test_stuck_deletion_names_what_holds_it(minion, cluster, ns):
    parent = make("v1", "ConfigMap", "parent")
    uid = minion.call("kubernetes.apply", parent, namespace=ns)["metadata"]["uid"]
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "parent", "uid": uid}
    metadata = {"ownerReferences": [owner | {"blockOwnerDeletion": True}]}
    minion.present(configmap("child", metadata | {"finalizers": ["a.b/keep"]}), namespace=ns)
    held = f"Held by ConfigMap {ns}/child: it has the finalizers a.b/keep"
    stuck = minion.absent(
        parent, namespace=ns, propagation_policy="Foreground", wait=True, timeout=2
    )
    assert (stuck.result, list(stuck.changes)) == (False, ["deleted"])
    assert "to be deleted after 2s: it has the finalizers foregroundDeletion" in stuck.comment
    assert held in stuck.comment
    assert held in minion.state("namespace_absent", name=ns, wait=True, timeout=1).comment
    release = ("--type=merge", '--patch={"metadata": {"finalizers": null}}')
    cluster.kubectl("patch", "configmap", "child", "-n", ns, *release)
    assert minion.absent(parent, namespace=ns, wait=True).result is True
    assert cluster.get("configmap", "parent", ns) is None
