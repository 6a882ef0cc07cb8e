import json

import pytest

from tests.harness.processes import wait_until
from tests.objects import configmap, crd, deployment, make, namespace, pod, widget, writes


def test_only_what_existed_is_reported(minion, cluster, ns):
    minion.present(configmap("a"), namespace=ns)
    manifests, key = [configmap("a"), configmap("b")], f"v1/ConfigMap/{ns}/a"
    preview = minion.absent(manifests, namespace=ns, test=True)
    assert (preview.result, preview.changes) == (None, {key: {"old": "present", "new": "absent"}})
    assert cluster.get("configmap", "a", ns)

    assert minion.absent(manifests, namespace=ns).changes == {"deleted": {key: "deleted"}}
    again = minion.absent(manifests, namespace=ns)
    assert again.is_unchanged
    assert again.comment == "Manifests already absent"


def test_deletion_runs_in_reverse_order(minion, cluster, fresh):
    manifests = [namespace(fresh), configmap(), deployment()]
    minion.present(manifests, namespace=fresh)
    with cluster.requests() as requests:
        minion.absent(manifests, namespace=fresh)
    order = [uri.split("/")[-2] for _, uri in writes(requests)]
    assert order == ["deployments", "configmaps", "namespaces"]


def test_dependents_go_too_unless_orphaned(minion, cluster, ns):
    def job(name):
        template = {"spec": pod(restartPolicy="Never", schedulerName="none")["spec"]}
        return make("batch/v1", "Job", name, spec={"template": template})

    def pods():
        jobs = r"jsonpath={.items[*].metadata.labels.batch\.kubernetes\.io/job-name}"
        return sorted(cluster.kubectl("get", "pods", "-n", ns, "-o", jobs).split())

    minion.present([job("gone"), job("kept")], namespace=ns)
    wait_until(lambda: pods() == ["gone", "kept"], "the Pods")
    assert minion.absent(job("kept"), namespace=ns, propagation_policy="orphan").changes
    assert minion.absent(job("gone"), namespace=ns).changes
    wait_until(lambda: pods() == ["kept"], "the garbage collector", seconds=30)


def test_kind_that_is_not_served_is_absent(minion, ns, fresh):
    manifests = [crd(fresh), widget(fresh)]
    assert minion.absent(manifests, namespace=ns).is_unchanged
    minion.present(manifests, namespace=ns)
    assert len(minion.absent(manifests, namespace=ns).changes["deleted"]) == 2
    assert minion.absent(manifests, namespace=ns).is_unchanged


def test_object_is_found_although_its_manifests_version_is_gone(minion, cluster, ns):
    minion.present(make("policy/v1", "PodDisruptionBudget", "one", spec={}), namespace=ns)
    assert minion.absent(make("policy/v1beta1", "PodDisruptionBudget", "one"), namespace=ns).changes
    assert cluster.get("poddisruptionbudget", "one", ns) is None


def test_object_held_by_a_finalizer_is_named(minion, ns):
    held = configmap(metadata={"finalizers": ["example.com/hold"]})
    minion.present(held, namespace=ns)
    first, second = minion.absent(held, namespace=ns), minion.absent(held, namespace=ns)
    assert first.changes
    assert second.is_unchanged
    for result in (first, second):
        assert f"Still terminating: ConfigMap {ns}/one" in result.comment


def test_forbidden_deletion_stops_the_set(minion, cluster, ns):
    minion.present(configmap(), namespace=ns)
    result = minion.absent([configmap(), namespace("kube-system")], namespace=ns)
    assert (result.result, result.changes) == (False, {})
    assert "forbidden" in result.comment
    assert cluster.get("configmap", "one", ns)


def test_delete_manifest_returns_the_reply_or_none(minion, ns):
    minion.present([configmap("a"), configmap("b")], namespace=ns)
    reply = minion.call("kubernetes.delete_manifest", configmap("a"), namespace=ns)
    assert reply["status"] == "Success"
    assert minion.call("kubernetes.delete_manifest", configmap("a"), namespace=ns) is None
    both = minion.call("kubernetes.delete_manifest", [configmap("a"), configmap("b")], namespace=ns)
    assert [each and each["kind"] for each in both] == [None, "Status"]


@pytest.mark.parametrize(
    ("api_version", "kind", "meant"),
    [
        ("v1", "Configmap", "v1 ConfigMap"),
        ("v1", "configmaps", "v1 ConfigMap"),
        ("v1", "Deployment", "apps/v1 Deployment"),
        ("extensions/v1beta1", "Deployment", "apps/v1 Deployment"),
    ],
)
def test_misspelt_kind_is_not_called_absent(minion, ns, api_version, kind, meant):
    result = minion.absent(make(api_version, kind, "one"), namespace=ns)
    assert result.result is False
    assert f"did you mean {meant}?" in result.comment


@pytest.mark.parametrize("verbs", [("absent", "present"), ("present", "absent")])
def test_preview_counts_on_what_an_earlier_state_does_to_the_object(minion, ns, verbs):
    if verbs[0] == "absent":
        minion.present({**configmap(key="old"), "immutable": True}, namespace=ns)
    arguments = [{"manifest": configmap(key="new")}, {"namespace": ns}]
    sls = json.dumps({verb: {f"kubernetes.manifest_{verb}": arguments} for verb in verbs})
    preview, real = minion.sls(sls, test=True), minion.sls(sls)
    key = f"v1/ConfigMap/{ns}/one"
    assert preview["present"].changes == {key: {"old": None, "new": "would create"}}
    assert preview["absent"].changes == {key: {"old": "present", "new": "absent"}}
    assert real["present"].changes == {"applied": {key: "created"}}
    assert real["absent"].changes == {"deleted": {key: "deleted"}}
