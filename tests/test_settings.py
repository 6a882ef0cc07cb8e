"""What else is in pillar, grains and the minion's config must not matter."""

import json

import pytest
from salt.exceptions import CommandExecutionError

from tests.charts import write_chart
from tests.harness.minion import Minion
from tests.objects import configmap

KEYS = "8080: web, true: a, null: b, 1.5: c, !!timestamp 2024-01-15: d"
ODD = f"{KEYS}, deep: [{{{KEYS}}}], kubernetes.unknown: {{{KEYS}}}"


@pytest.fixture(params=["pillar", "grains", "config", "master"])
def odd(request, cluster, tmp_path):
    minion = Minion(tmp_path, **{"kubernetes.kubeconfig": cluster.kubeconfig})
    extra = {request.param: f", {ODD}"}
    block = "resources: {8080: x, kubernetes: {kinds: [namespace]}}"
    master = f"{{{ODD}}}" if "master" in extra else "null"
    pillar = f"{{word: hello, master: {master}, {block}{extra.get('pillar', '')}}}"
    minion.write("data.sls", pillar, "pillar")
    config = (tmp_path / "minion").read_text().removesuffix("}")
    grains = f"grains: {{role: web{extra.get('grains', '')}}}"
    (tmp_path / "minion").write_text(f"{config}, {grains}{extra.get('config', '')}}}")
    return minion


def test_keys_that_are_not_text(odd, cluster, ns):
    template = odd.write(
        "cm.yaml", json.dumps(configmap(key="{{ pillar.word }} {{ grains.role }}"))
    )
    assert odd.present(source=template, template="jinja", namespace=ns).result is True
    assert cluster.get("configmap", "one", ns)["data"] == {"key": "hello web"}
    assert odd.present(source=write_chart(odd, "chart"), namespace=ns, test=True).result is None
    assert odd.call("kubernetes.doctor")["server"]["status"] == "ok"
    assert odd.call("kubernetes.doctor")["resources"]["status"] != "problem"
    with pytest.raises(CommandExecutionError, match="no attribute 'gone'"):
        odd.call("kubernetes.apply", source=odd.write("bad", "{{ pillar.gone }}"), template="jinja")
