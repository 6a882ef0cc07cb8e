"""The manual's equivalents of Terraform's examples."""

import pytest
import trustme

from tests import manual
from tests.harness.node import IMAGE
from tests.harness.processes import wait_until
from tests.objects import configmap, deployment, writes

NAMES = ("application", "rbac", "ingress", "statefulset", "tenant", "autoscaler", "crd", "partial")
BLOCKS = manual.blocks_of("guides/from-terraform.md")
EXAMPLES = dict(zip(NAMES, (each.text for each in BLOCKS if each.language == "yaml"), strict=True))


@pytest.fixture(scope="module")
def pillar(cluster, needs_node):
    """Also stands in for the CoreDNS that the test cluster lacks."""
    dns = deployment("coredns")
    dns["spec"]["template"]["spec"]["containers"][0]["name"] = "coredns"
    for each in (configmap("coredns"), dns):
        cluster.kubectl("create", "-n", "kube-system", "-f", "-", stdin=each)
    issued = trustme.CA().issue_cert("www.example.com")
    certificate, key = issued.cert_chain_pems[0].bytes(), issued.private_key_pem.bytes()
    return {"image": IMAGE, "tls": {"certificate": certificate.decode(), "key": key.decode()}}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_previews_applies_and_repeats(minion, cluster, pillar, name):
    def run(**options):
        return minion.sls(EXAMPLES[name], pillar=pillar, **options)

    with cluster.requests() as requests:
        preview = run(test=True)
    assert {each.result for each in preview.values()} == {None}, preview
    assert writes(requests) == []
    applied = run()
    assert all(each.result and each.changes for each in applied.values()), applied
    assert pillar["tls"]["key"].splitlines()[1] not in str([preview, applied])
    if name == "autoscaler":
        wait_until(lambda: cluster.get("deploy", "api")["spec"]["replicas"] == 2, "the autoscaler")
    with cluster.requests() as requests:
        repeated = run()
    assert all(each.is_unchanged for each in repeated.values()), repeated
    assert writes(requests) == []
    if name == "ingress":
        stored = minion.call("kubernetes.show_secret", "www-tls", decode=True)
        assert stored["data"]["tls.key"] == pillar["tls"]["key"]
