"""When a wait ends. What it says of failing Pods is in test_diagnosis.py."""

import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from salt.exceptions import CommandExecutionError

from tests.harness.processes import wait_until
from tests.harness.servers import proxy_to
from tests.objects import (
    annotated,
    configmap,
    container_of,
    crd,
    hasty,
    job,
    make,
    widget,
    workload,
)

BALANCER = make("v1", "Service", "it", spec={"type": "LoadBalancer", "ports": [{"port": 80}]})
INGRESS = make(
    "networking.k8s.io/v1",
    "Ingress",
    "it",
    spec={"defaultBackend": {"service": {"name": "it", "port": {"number": 80}}}},
)
ADDRESS = {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}


def set_status(cluster, target, namespace, **status):
    patch = ("--subresource=status", "--type=merge", "--patch", json.dumps({"status": status}))
    cluster.kubectl("patch", target, "-n", namespace, *patch)


@contextlib.contextmanager
def once_watching(cluster, namespace, act, watches=1):
    """Run act when Salt, in the block, has opened that many watches in a namespace."""
    start = (cluster.home / "audit.log").stat().st_size

    def count():
        seen = (e for e in cluster.audit_events(start) if f"/{namespace}/" in e["requestURI"])
        return sum(e["verb"] == "watch" for e in seen)

    with ThreadPoolExecutor() as pool:
        acted = pool.submit(lambda: wait_until(lambda: count() >= watches, "a watch", 30) and act())
        yield
        acted.result()


def claim(name, class_name):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return make("v1", "PersistentVolumeClaim", name, spec=spec | {"storageClassName": class_name})


def storage_class(name, mode):
    return make(
        "storage.k8s.io/v1", "StorageClass", name, provisioner="a/b", volumeBindingMode=mode
    )


def test_set_is_awaited_with_one_watch_for_each_kind(minion, cluster, ns, needs_node):
    kinds = ["Deployment", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"]
    manifests = [workload(kind, f"w{i}") for i, kind in enumerate(kinds)] + [job("true")]
    cluster.wait_for_account(ns)
    with cluster.requests() as requests:
        applied = minion.call("kubernetes.apply", manifests, namespace=ns, wait=True)
    assert applied[0]["status"]["availableReplicas"] == applied[-1]["status"]["succeeded"] == 1
    for verb in ("list", "watch"):
        plurals = [uri.split("?")[0].split("/")[-1] for each, uri in requests if each == verb]
        assert len(plurals) == len(set(plurals)) == 7
    with cluster.requests() as requests:
        again = minion.present(manifests, namespace=ns, wait=True)
    assert (again.is_unchanged, again.comment.splitlines()[-1]) == (True, "All are ready")
    assert "watch" not in dict(requests)
    minion.call(
        "kubernetes.delete_manifest", manifests, None, ns, "Foreground", wait=True, timeout=60
    )
    assert cluster.kubectl("get", "pods", "-n", ns, "--output=name") == ""


def test_what_needs_nothing_more_is_ready(minion, cluster, ns, fresh):
    nowhere = workload("DaemonSet", "nowhere")
    nowhere["spec"]["template"]["spec"]["nodeSelector"] = {"no": "node"}
    owner = {"annotations": {"kubernetes.io/service-account.name": "robot"}}
    manifests = [
        *(workload(kind, "idle", 0) for kind in ("Deployment", "StatefulSet", "ReplicaSet")),
        nowhere,
        make("v1", "Service", "headless", spec={"clusterIP": "None"}),
        make("v1", "Service", "lonely", spec={"selector": {"a": "b"}, "ports": [{"port": 1}]}),
        storage_class(fresh, "WaitForFirstConsumer"),
        claim("later", fresh),
        make("v1", "ServiceAccount", "robot"),
        make("v1", "Secret", "token", owner, type="kubernetes.io/service-account-token"),
        crd(fresh),
        widget(fresh),
    ]
    result = minion.present(manifests, namespace=ns, wait=True, timeout=30)
    assert result.result is True, result.comment
    assert cluster.get("secret", "token", ns)["data"]["token"]


def test_claim_that_should_bind_is_awaited(minion, ns, fresh):
    manifests = [storage_class(fresh, "Immediate"), claim("now", fresh), BALANCER]
    comment = minion.present([*map(hasty, manifests)], namespace=ns, wait=True).comment
    assert f"PersistentVolumeClaim {ns}/now to be ready after 1s: it is not bound" in comment
    assert f"Service {ns}/it" in comment


@pytest.mark.parametrize(("mode", "result"), [("Immediate", False), ("WaitForFirstConsumer", True)])
def test_claim_is_judged_without_the_right_to_its_class(minion, cluster, ns, fresh, mode, result):
    minion.present(storage_class(fresh, mode) | {"provisioner": "example.com/none"})
    cluster.kubectl("create", "rolebinding", "it", "-n", ns, "--clusterrole=admin", f"--user={ns}")
    own = {"namespace": ns, "kubeconfig": cluster.kubeconfig_for(ns), "wait": True}
    timeout = 30 if result else 8
    assert minion.present(claim("it", fresh), timeout=timeout, **own).result is result


@pytest.mark.parametrize("manifest", [BALANCER, INGRESS], ids=["service", "ingress"])
def test_wait_for_an_address_outlasts_watches_that_are_cut(minion, cluster, ns, manifest):
    def give():
        set_status(cluster, manifest["kind"] + "/it", ns, **ADDRESS)

    with (
        proxy_to(cluster, patience=1) as (proxy, _),
        once_watching(cluster, ns, give, watches=2),
        cluster.requests() as requests,
    ):
        result = minion.present(manifest, namespace=ns, wait=True, timeout=30, proxy=proxy)
    assert result.result is True, result.comment
    assert [verb for verb, _ in requests].count("list") == 1


@pytest.mark.parametrize("verbs", ["get,list", "get"])
def test_wait_polls_where_it_may_not_watch(minion, cluster, ns, verbs):
    rule = (f"--verb={verbs},create,patch", "--resource=services")
    cluster.kubectl("create", "role", "it", "-n", ns, *rule)
    cluster.kubectl("create", "rolebinding", "it", "-n", ns, "--role=it", f"--user={ns}")

    def give():
        wait_until(lambda: cluster.get("service", "it", ns), "the Service", 30)
        set_status(cluster, "service/it", ns, **ADDRESS)

    with ThreadPoolExecutor() as pool:
        pool.submit(give)
        arguments = {"namespace": ns, "kubeconfig": cluster.kubeconfig_for(ns)}
        result = minion.present(BALANCER, wait=True, timeout=30, **arguments)
    assert result.result is True, result.comment


def test_statefulset_that_updates_on_delete_goes_by_its_ready_pods(minion, ns, needs_node):
    manifest = workload("StatefulSet")
    assert minion.present(manifest, namespace=ns, wait=True).result is True
    manifest["spec"]["updateStrategy"] = {"type": "OnDelete"}
    container_of(manifest)["readinessProbe"] = {"exec": {"command": ["false"]}}
    result = minion.present(manifest, namespace=ns, wait=True, timeout=30)
    assert result.result is True, result.comment
    manifest["spec"]["replicas"] = 2
    result = minion.present(manifest, namespace=ns, wait=True, timeout=2)
    assert "1 of 2 Pods are available" in result.comment
    minion.absent(manifest, namespace=ns)


@pytest.mark.parametrize(("script", "result"), [("true", True), ("false", False)])
def test_job_that_is_removed_as_it_ends_keeps_its_outcome(minion, ns, needs_node, script, result):
    manifest = job(script, ttlSecondsAfterFinished=0)
    outcome = minion.present(manifest, namespace=ns, wait=True)
    assert outcome.result is result, outcome.comment
    assert ("BackoffLimitExceeded" in outcome.comment) is not result


def test_object_that_is_deleted_fails_its_wait(minion, cluster, ns):
    with once_watching(cluster, ns, lambda: cluster.kubectl("delete", "service/it", "-n", ns)):
        assert "it was deleted" in minion.present(BALANCER, namespace=ns, wait=True).comment


def test_call_that_waits_outwaits_a_deletion(minion, cluster, ns):
    minion.present(configmap("it", {"finalizers": ["a.b/c"]}), namespace=ns)
    minion.absent(configmap("it"), namespace=ns)
    start = (cluster.home / "audit.log").stat().st_size

    def release():
        wait_until(
            lambda: [e["verb"] for e in cluster.audit_events(start)].count("get") > 4, "gets"
        )
        patch = ("--type=merge", '--patch={"metadata": {"finalizers": null}}')
        cluster.kubectl("patch", "configmap/it", "-n", ns, *patch)

    with ThreadPoolExecutor() as pool:
        pool.submit(release)
        result = minion.present(configmap("it"), namespace=ns, wait=True, timeout=30)
    assert result.changes == {"applied": {f"v1/ConfigMap/{ns}/it": "created"}}


def test_custom_resource_goes_by_conditions_about_its_current_spec(minion, cluster, ns, fresh):
    definition = crd(fresh)
    version = definition["spec"]["versions"][0]
    version["subresources"] = {"status": {}}
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    version["schema"]["openAPIV3Schema"]["properties"]["status"] = anything
    minion.present(definition)

    def report(generation, **conditions):
        listed = [{"type": k, "status": v, "message": "so it is"} for k, v in conditions.items()]
        target = f"widgets.{fresh}.example.com/one"
        set_status(cluster, target, ns, observedGeneration=generation, conditions=listed)

    def present(size, timeout=30, **arguments):
        manifest = widget(fresh, size=size)
        return minion.present(manifest, namespace=ns, wait=True, timeout=timeout, **arguments)

    with once_watching(cluster, ns, lambda: report(1, Ready="False")):
        assert "after 3s: Ready is False: so it is" in present(1, 3).comment
    report(1, Ready="True")
    assert present(1).is_unchanged
    assert "has not seen the latest change" in present(2, 1).comment
    with once_watching(cluster, ns, lambda: report(2, Ready="False", Stalled="True")):
        assert f"Widget {ns}/one failed: so it is" in present(2).comment
    assert present(2, wait_for="condition=Stalled").result is True


@pytest.mark.parametrize(
    "criteria",
    [
        "jsonpath={.status.loadBalancer.ingress[0].ip}=192.0.2.1",
        {"jsonpath": ".status.loadBalancer.ingress[0].ip", "regex": "^192"},
        [{"kind": "svc", "name": "it", "jsonpath": ".status.loadBalancer.ingress"}],
    ],
)
def test_own_criteria_make_a_typed_state_wait(minion, cluster, ns, criteria):
    with once_watching(cluster, ns, lambda: set_status(cluster, "service/it", ns, **ADDRESS)):
        arguments = {"namespace": ns, "spec": BALANCER["spec"], "wait_for": criteria}
        assert minion.state("service_present", **arguments).result is True


def test_criterion_without_a_kind_is_for_the_workloads_of_a_set(minion, ns):
    manifests = [configmap(), workload("Deployment", replicas=0)]
    assert minion.present(manifests, namespace=ns, wait_for="condition=Available").result is True
    never = minion.present(manifests, namespace=ns, wait_for="condition=Never", timeout=1)
    assert never.comment.endswith(f"{ns}/web to be ready after 1s: it has no condition Never")


@pytest.mark.parametrize(
    ("annotations", "arguments", "fragment"),
    [
        ({"kapp.k14s.io/disable-wait": ""}, {}, "All are ready"),
        ({"pulumi.com/skipAwait": "true", "pulumi.com/waitFor": "condition=No"}, {}, "All are"),
        ({"pulumi.com/waitFor": '["jsonpath={.spec.type}=LoadBalancer"]'}, {}, "All are ready"),
        ({"pulumi.com/timeoutSeconds": "1"}, {}, "after 1s: it has no address"),
        ({"pulumi.com/timeoutSeconds": "600"}, {"timeout": 1}, "after 1s: it has no address"),
    ],
)
def test_annotations_of_other_tools_are_honoured(minion, ns, annotations, arguments, fragment):
    manifest = annotated(BALANCER, annotations)
    assert fragment in minion.present(manifest, namespace=ns, wait=True, **arguments).comment


@pytest.mark.parametrize(
    ("annotations", "criteria", "fragment"),
    [
        ({"pulumi.com/timeoutSeconds": "soon"}, None, "timeoutSeconds: it must be a whole number"),
        ({}, "Ready", "'Ready' is neither condition="),
        ({}, {"condition": "A", "kind": "Job"}, "no object is the Job"),
        ({}, {"conditon": "A"}, "did you mean 'condition'"),
        ({}, "jsonpath={.a[}", "malformed"),
    ],
)
def test_faulty_criteria_stop_the_write(minion, cluster, ns, annotations, criteria, fragment):
    manifest = annotated(BALANCER, annotations)
    assert fragment in minion.present(manifest, namespace=ns, wait=True, wait_for=criteria).comment
    assert cluster.get("service", "it", ns) is None


def test_timeout_bounds_the_writing_too(minion, cluster, ns, fresh):
    hook = {
        "name": "down.example.com",
        "clientConfig": {"url": "https://127.0.0.1:1/"},
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": ns}},
        "rules": [dict.fromkeys(["operations", "apiGroups", "apiVersions", "resources"], ("*",))],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    kind = ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration")
    minion.present(make(*kind, fresh, webhooks=[hook]))
    probe = ("create", "configmap", "probe", "-n", ns, "--dry-run=server")
    wait_until(lambda: _is_refused(cluster, *probe), "the webhook")
    with cluster.requests() as requests:
        comment = minion.present(configmap(), namespace=ns, wait=True, timeout=1).comment
    minion.absent(make(*kind, fresh))
    assert "down.example.com" in comment
    assert [verb for verb, _ in requests].count("patch") == 1
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"http://127.0.0.1:{silent.getsockname()[1]}"
        comment = minion.present(configmap(), namespace=ns, wait=True, timeout=1, host=host).comment
    assert comment.startswith("Timeout waiting for the server after 1s")


def _is_refused(cluster, *command):
    try:
        return not cluster.kubectl(*command)
    except RuntimeError:
        return True


def test_object_ready_waits_for_what_others_make(minion, cluster, ns):
    arguments = {"kind": "Service", "namespace": ns}
    preview = minion.state("object_ready", test=True, **arguments)
    assert (preview.result, preview.changes) == (None, {})
    assert preview.comment.endswith("it does not exist")

    def provide():
        cluster.kubectl("create", "-n", ns, "-f", "-", stdin=BALANCER)
        set_status(cluster, "service/it", ns, **ADDRESS)

    with once_watching(cluster, ns, provide):
        assert minion.state("object_ready", **arguments).is_unchanged
    assert minion.state("object_ready", test=True, **arguments).is_unchanged
    assert (
        minion.state("object_ready", wait_for="condition=A", timeout=1, **arguments).result is False
    )


def test_object_ready_waits_for_its_crd(minion, cluster, ns, fresh):
    start = (cluster.home / "audit.log").stat().st_size

    def install():
        wait_until(
            lambda: any(fresh in e["requestURI"] for e in cluster.audit_events(start)), "Salt"
        )
        cluster.kubectl("create", "-f", "-", stdin=crd(fresh))
        wait_until(
            lambda: cluster.kubectl("create", "-n", ns, "-f", "-", stdin=widget(fresh)), "it"
        )

    arguments = {"name": "one", "kind": "Widget", "api_version": f"{fresh}.example.com/v1"}
    with ThreadPoolExecutor() as pool:
        pool.submit(install)
        assert minion.state("object_ready", namespace=ns, timeout=30, **arguments).is_unchanged


def test_wait_for_takes_a_value_after_the_braces(minion, ns):
    minion.present(configmap(), namespace=ns)
    arguments = ("kubernetes.wait_for", "one", "ConfigMap", ns)
    assert minion.call(*arguments, jsonpath="{.data.key}=value") is True
    with pytest.raises(CommandExecutionError, match="Timeout"):
        minion.call(*arguments, jsonpath="{.data.key}=other", timeout=0.1)
