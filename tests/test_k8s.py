"""The deprecated k8s module."""

import pytest
from salt.exceptions import CommandExecutionError

from tests import objects
from tests.harness.processes import free_port


def test_labels_of_the_minion_s_own_node(minion, cluster, caplog):
    cluster.kubectl("create", "-f", "-", stdin=objects.make("v1", "Node", "local"))
    assert minion.call("k8s.label_present", "a.com/x", "1")["changes"] == {"a.com/x": "1"}
    assert "k8s.label_present is deprecated; use kubernetes.node_add_label" in caplog.text
    assert minion.call("k8s.label_present", "a.com/x", "1")["changes"] == {}
    minion.call("k8s.label_present", "other", "2", node="local")
    assert minion.call("k8s.label_folder_absent", "a.com")["changes"] == {"deleted": "a.com/"}
    assert minion.call("k8s.get_labels") == {"labels": {"other": "2"}}
    assert minion.call("k8s.label_absent", "other")["changes"] == {"deleted": "other"}
    cluster.kubectl("delete", "node", "local")


def test_namespaces(minion, fresh):
    assert minion.call("k8s.get_namespaces", fresh) is None
    assert minion.call("k8s.create_namespace", fresh)["changes"]
    assert not minion.call("k8s.create_namespace", fresh)["changes"]
    assert fresh in [
        item["metadata"]["name"] for item in minion.call("k8s.get_namespaces")["items"]
    ]


def test_secrets(minion, fresh):
    def data():
        return minion.call("k8s.get_secrets", fresh, "tls", decode=True, brief=True)

    key, other = minion.write("k8s/tls.key", "private"), minion.write("k8s/other", b"\xff")
    assert minion.call("k8s.create_secret", fresh, "tls", key, force=True)["result"] is True
    assert minion.call("k8s.create_secret", fresh, "tls", other)["result"] is False
    assert data() == {"tls.key": "private"}
    minion.call("k8s.update_secret", fresh, "tls", [{"raw": other}])
    assert data() == {"raw": b"\xff"}
    assert minion.call("k8s.delete_secret", fresh, "tls")["result"] is True
    assert minion.call("k8s.delete_secret", fresh, "tls", force=False)["result"] is False


def test_apiserver_url_beats_the_configured_cluster(minion):
    with pytest.raises(CommandExecutionError, match="connection refused"):
        minion.call("k8s.get_namespaces", apiserver_url=f"http://127.0.0.1:{free_port()}")
