"""The manual's equivalents of Terraform's examples."""

from pathlib import Path

import pytest
import trustme

from tests.harness.node import IMAGE
from tests.harness.processes import wait_until
from tests.objects import configmap, deployment, writes

ROOT = Path(__file__).parents[1]
EXAMPLES = sorted((ROOT / "examples/terraform-equivalents").glob("*.sls"))


def test_manual_shows_each_file_as_it_is():
    manual = (ROOT / "docs/topics/examples-terraform-equivalents.md").read_text()
    assert [path.name for path in EXAMPLES if f"```yaml\n{path.read_text()}```" not in manual] == []
    assert manual.count("```yaml") == len(EXAMPLES) == 8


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


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_previews_applies_and_repeats(minion, cluster, pillar, path):
    def run(**options):
        return minion.sls(path.read_text(), pillar=pillar, **options)

    with cluster.requests() as requests:
        preview = run(test=True)
    assert {each.result for each in preview.values()} == {None}, preview
    assert writes(requests) == []
    applied = run()
    assert all(each.result and each.changes for each in applied.values()), applied
    assert pillar["tls"]["key"].splitlines()[1] not in str([preview, applied])
    if path.stem == "autoscaler":
        wait_until(lambda: cluster.get("deploy", "api")["spec"]["replicas"] == 2, "the autoscaler")
    with cluster.requests() as requests:
        repeated = run()
    assert all(each.is_unchanged for each in repeated.values()), repeated
    assert writes(requests) == []
    if path.stem == "ingress":
        stored = minion.call("kubernetes.show_secret", "www-tls", decode=True)
        assert stored["data"]["tls.key"] == pillar["tls"]["key"]
