"""Other people's manifests, on a cluster of their own that has no node."""

import shutil

import pytest

from tests.apps import App
from tests.harness import cluster as clusters
from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.objects import RBAC, writes


@pytest.fixture(scope="module")
def cluster(outside_files):
    with clusters.start(with_node=False, is_thrifty=True) as started:
        yield started


@pytest.fixture(scope="module")
def minion(cluster, tmp_path_factory):
    return Minion(
        tmp_path_factory.mktemp("minion"), **{"kubernetes.kubeconfig": cluster.kubeconfig}
    )


@pytest.mark.parametrize("release", ["online-boutique", "ingress-nginx", "kube-prometheus"])
def test_release_previews_applies_repeats_and_deletes(minion, cluster, outside_files, release):
    arguments = {"source": str(outside_files / "manifests" / release), "namespace": "default"}
    count = len(minion.call("kubernetes.normalise_manifest_input", arguments["source"]))
    with cluster.requests() as requests:
        preview = minion.present(**arguments, test=True)
    assert (preview.result, len(preview.changes), writes(requests)) == (None, count, [])

    applied = minion.present(**arguments)
    assert applied.result is True, applied.comment
    assert applied.changes["applied"] == dict.fromkeys(preview.changes, "created")

    with cluster.requests() as requests:
        assert minion.present(**arguments).is_unchanged
    assert writes(requests) == []

    deleted = minion.absent(**arguments)
    assert deleted.result is True, deleted.comment
    assert deleted.changes["deleted"].keys() == preview.changes.keys()
    assert minion.absent(**arguments).is_unchanged
    wait_until(lambda: "terminating" not in minion.absent(**arguments).comment, "the finalizers")


def test_kube_prometheus_as_an_app(minion, cluster, outside_files, tmp_path):
    source = shutil.copytree(outside_files / "manifests/kube-prometheus", tmp_path / "source")
    app = App(minion, cluster, "monitoring", source=str(source), wait=False)
    count = len(minion.call("kubernetes.normalise_manifest_input", str(source)))
    assert len(app.deploy().changes["applied"]) == count

    with cluster.requests() as requests:
        assert app.deploy().is_unchanged
    assert writes(requests) == []

    (source / "prometheus-roleSpecificNamespaces.yaml").unlink()
    roles = [f"{RBAC}/Role/{each}/prometheus-k8s" for each in ("default", "kube-system", app.ns)]
    assert app.deploy().changes == {"deleted": dict.fromkeys(roles, "deleted")}
    assert cluster.get("role", "prometheus-k8s") is None

    restored = app.call("rollback_app", wait=False)
    assert restored["changes"] == {"applied": dict.fromkeys(roles, "created")}

    removed = app.remove(prune_data=True, wait=False)
    assert len(removed.changes["deleted"]) == count, removed.comment
    wait_until(lambda: not cluster.get("namespace", app.ns), "the Namespace to go")
