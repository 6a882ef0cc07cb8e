"""A pillar block for resources, where nothing is to come of it."""

from tests.harness import site
from tests.harness.site import MINION
from tests.targets import block


def test_resources_lie_dormant_on_a_salt_that_has_none(cluster, tmp_path):
    pillar = site.write_pillar(tmp_path / "pillar", **{MINION: block(kinds=["namespace"])})
    minions = {MINION: {"engines": ["kubernetes_resources"]}}
    with site.start(cluster.kubeconfig, tmp_path, pillar, minions) as started:
        with cluster.requests() as requests:
            assert started.job("*", "saltutil.refresh_pillar", "wait=True")[0] == 0
            assert started.job("*", "kubernetes.resources") == (0, {MINION: []})
        assert requests == []
        assert started.job("*", "kubernetes.ping") == (0, {MINION: True})
        assert "k8s_bridge" not in started.log() + started.log("master")
        assert "CRITICAL" not in started.log()
