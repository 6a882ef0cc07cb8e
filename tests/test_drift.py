"""What the server and its controllers do to an object is not drift."""

import json

import pytest

from tests.harness import webhook
from tests.harness.processes import free_port, wait_until
from tests.objects import RBAC, container_of, crd, deployment, make, pod, writes

REWRITTEN = {
    "quantities": deployment(resources={"limits": {"cpu": 0.5, "memory": "1000"}}),
    "empty maps": deployment(resources={"limits": {}, "requests": {}}, args=[]),
    "zero values": deployment(stdin=False, env=[{"name": "EMPTY", "value": ""}]),
    "default tolerations": pod(schedulerName="none"),
    "default strategy": make(
        "apps/v1",
        "StatefulSet",
        "db",
        spec={
            **deployment()["spec"],
            "updateStrategy": {},
            "volumeClaimTemplates": [
                {
                    "metadata": {"name": "data"},
                    "spec": {
                        "accessModes": ["ReadWriteOnce"],
                        "resources": {"requests": {"storage": "1024Mi"}},
                    },
                }
            ],
        },
    ),
    "null": make("v1", "ConfigMap", "one", data=None),
}


@pytest.mark.parametrize("form", REWRITTEN)
def test_value_that_the_server_rewrites_is_no_change(minion, cluster, ns, form):
    cluster.wait_for_account(ns)
    assert minion.present(REWRITTEN[form], namespace=ns).changes
    with cluster.requests() as requests:
        again = minion.present(REWRITTEN[form], namespace=ns)
    assert again.is_unchanged, again
    assert writes(requests) == []


def test_equal_quantity_is_no_conflict(minion, cluster, ns):
    theirs = deployment(resources={"limits": {"cpu": "2"}})
    cluster.kubectl("apply", "--server-side", "--field-manager=vpa", "-n", ns, "-f-", stdin=theirs)
    ours = deployment(resources={"limits": {"cpu": "2000m"}})
    assert minion.present(ours, namespace=ns).is_unchanged
    with cluster.requests() as requests:
        assert minion.present(ours, namespace=ns).is_unchanged
    assert writes(requests) == []
    entries = cluster.get("deployment", "web", ns)["metadata"]["managedFields"]
    assert {e["manager"] for e in entries if "f:cpu" in json.dumps(e)} == {"salt", "vpa"}
    different = deployment(resources={"limits": {"cpu": "2001m"}})
    assert minion.present(different, namespace=ns).result is False


def test_equal_zero_value_is_no_conflict(minion, cluster, ns):
    made = deployment(stdin=False, env=[{"name": "EMPTY", "value": ""}])
    cluster.kubectl("apply", "--server-side", "-n", ns, "-f-", stdin=made)
    assert minion.present(made, namespace=ns).is_unchanged
    with cluster.requests() as requests:
        assert minion.present(made, namespace=ns).is_unchanged
    assert writes(requests) == []
    theirs = deployment(stdin=True, env=[{"name": "EMPTY", "value": ""}])
    cluster.kubectl("apply", "--server-side", "-n", ns, "-f-", stdin=theirs)
    assert '.stdin is owned by "kubectl"' in minion.present(made, namespace=ns).comment


def test_one_port_number_on_tcp_and_udp(minion, cluster, ns):
    def dns(*protocols):
        ports = [{"name": name, "port": 53, **extra} for name, extra in protocols]
        pod_ports = [{"containerPort": 53, **extra} for _, extra in protocols]
        return [make("v1", "Service", "dns", spec={"ports": ports}), deployment(ports=pod_ports)]

    def protocols():
        service = cluster.get("service", "dns", ns)["spec"]
        container = container_of(cluster.get("deployment", "web", ns))
        return [[port["protocol"] for port in each["ports"]] for each in (service, container)]

    tcp, udp = ("tcp", {}), ("udp", {"protocol": "UDP"})
    for wanted in ([tcp], [tcp, udp], [udp]):
        assert len(minion.present(dns(*wanted), namespace=ns).changes["applied"]) == 2
        assert protocols() == [[name.upper() for name, _ in wanted]] * 2
        assert minion.present(dns(*wanted), namespace=ns).is_unchanged


def test_aggregated_role_keeps_its_controllers_rules(minion, cluster, fresh):
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
    selectors = {"clusterRoleSelectors": [{"matchLabels": {"into": fresh}}]}
    manifests = [
        make(RBAC, "ClusterRole", fresh, aggregationRule=selectors, rules=[]),
        make(RBAC, "ClusterRole", f"{fresh}-part", {"labels": {"into": fresh}}, rules=[rule]),
    ]
    minion.present(manifests)
    wait_until(lambda: cluster.get("clusterrole", fresh)["rules"] == [rule], "the aggregation")
    assert minion.present(manifests).is_unchanged


@pytest.mark.parametrize("placeholder", [None, "", "Cg=="])
def test_injected_ca_bundle_is_kept(minion, cluster, fresh, placeholder):
    hook = webhook.configuration(cluster, fresh, free_port())
    hook["webhooks"][0]["clientConfig"]["caBundle"] = placeholder
    definition = crd(fresh)
    conversion = {
        "conversionReviewVersions": ["v1"],
        "clientConfig": hook["webhooks"][0]["clientConfig"],
    }
    definition["spec"]["conversion"] = {"strategy": "Webhook", "webhook": conversion}
    first = minion.present([hook, definition])
    assert (first.result, first.warnings) == (True, [])
    try:
        for each, parent in ((hook, "/webhooks/0"), (definition, "/spec/conversion/webhook")):
            patch = [
                {"op": "add", "path": f"{parent}/clientConfig/caBundle", "value": cluster.ca_bundle}
            ]
            cluster.kubectl("patch", "-f-", "--type=json", "-p", json.dumps(patch), stdin=each)
        assert minion.present([hook, definition]).is_unchanged
        assert cluster.ca_bundle in json.dumps(cluster.get("crd", definition["metadata"]["name"]))
    finally:
        minion.absent([hook, definition])


def test_users_own_ca_bundle_is_applied_and_a_broken_one_named(minion, cluster, fresh):
    hook = webhook.configuration(cluster, fresh, free_port())
    applied = minion.call("kubernetes.apply", hook)
    assert applied["webhooks"][0]["clientConfig"]["caBundle"] == cluster.ca_bundle
    hook["webhooks"][0]["clientConfig"]["caBundle"] = "${CA_BUNDLE}"
    assert "caBundle is not a certificate" in minion.present(hook, test=True).warnings[0]


@pytest.mark.parametrize("cpu", ["500m", 0.5])
def test_field_that_another_put_in_our_empty_map_is_claimed_once_declared(minion, cluster, ns, cpu):
    def apply_as_another(**container):
        flags = ("--server-side", "--field-manager=another", "-n", ns, "-f", "-")
        cluster.kubectl("apply", *flags, stdin=deployment(**container))

    minion.present(deployment(resources={}), namespace=ns)
    apply_as_another(resources={"limits": {"cpu": "500m"}})
    assert minion.present(deployment(resources={"limits": {"cpu": cpu}}), namespace=ns).is_unchanged
    apply_as_another()
    resources = container_of(cluster.get("deployment", "web", ns))["resources"]
    assert resources == {"limits": {"cpu": "500m"}}
