"""kubernetes.doctor, on sound and on faulty installations."""

import json
import os

import pytest
import salt.version

from tests.harness.cluster import SALT_USER
from tests.harness.minion import Minion
from tests.harness.processes import free_port
from tests.targets import block


def statuses(report):
    return {check: finding["status"] for check, finding in report.items()}


def from_the_shell(minion, **variables):
    options = ("--out=json", "--retcode-passthrough")
    done = minion.salt_call(*options, "kubernetes.doctor", env=os.environ | variables)
    return done.returncode, json.loads(done.stdout)["local"]


def test_sound_installation_has_no_finding(minion, cluster):
    status, report = from_the_shell(minion)
    checks = ["versions", "packages", "settings", "server", "identity", "resources"]
    assert (status, statuses(report)) == (0, dict.fromkeys(checks, "ok"))
    assert f"Salt {salt.version.__version__}" in report["versions"]["found"]
    assert report["settings"]["found"] == (
        f"kubeconfig {cluster.kubeconfig}, from the minion's config or pillar; context test"
    )
    assert "is Kubernetes v1." in report["server"]["found"]
    assert report["identity"]["found"].startswith(f"{SALT_USER}, in the groups system:masters")


def test_clash_fails_the_job_and_a_variable_that_hides_the_config_is_named(
    minion, cluster, tmp_path
):
    (tmp_path / "saltext/kubernetes").mkdir(parents=True)
    (tmp_path / "saltext/kubernetes/__init__.py").touch()
    other = cluster.kubeconfig_for("somebody")
    status, report = from_the_shell(minion, PYTHONPATH=str(tmp_path), KUBECONFIG=other)
    assert (status, report["packages"]["status"]) == (1, "problem")
    assert "salt-pip uninstall saltext.kubernetes" in report["packages"]["remedy"]
    assert report["settings"]["status"] == "ok"  # as it leads to the same server
    assert "from the environment variable KUBECONFIG" in report["settings"]["found"]
    assert report["identity"]["found"].startswith("somebody,")


@pytest.mark.parametrize(
    ("arguments", "check", "status", "found", "remedy"),
    [
        ({"context": "prod"}, "settings", "problem", '"prod" does not exist', "correct"),
        ({"cluster": "eu"}, "settings", "problem", "Unknown kubernetes cluster", "correct"),
        ({"verify_ssl": False}, "server", "warning", "does not have to prove", "ca_cert"),
        ({"api_key": "token-4711"}, "server", "problem", "401", "renew or correct"),
        ({"impersonate": "bob"}, "identity", "ok", "bob, in the groups", ""),
    ],
)
def test_finding_has_its_remedy(minion, arguments, check, status, found, remedy):
    report = minion.call("kubernetes.doctor", **arguments)
    assert report[check]["status"] == status
    assert found in report[check]["found"]
    assert remedy in report[check].get("remedy", "")
    assert "token-4711" not in str(report)


def test_server_that_is_not_there_leaves_the_other_checks(minion):
    report = minion.call("kubernetes.doctor", host=f"127.0.0.1:{free_port()}", request_timeout=1)
    assert report["settings"]["found"] == "host, from an argument"
    assert "connection refused" in report["server"]["found"]
    assert report["server"]["remedy"] == "check the address, the network and any proxy"
    assert list(report) == ["versions", "packages", "settings", "server", "resources"]


@pytest.mark.parametrize(
    ("wanted", "status", "found"),
    [({"kinds": ["node"]}, "ok", "objects found: "), ({"mode": "x"}, "problem", "'mode'")],
)
def test_resources_and_an_alias_with_no_context(cluster, tmp_path, wanted, status, found):
    file = {"kubeconfig": cluster.kubeconfig}
    settings = {"kubernetes.kubeconfig": cluster.kubeconfig, "kubernetes.clusters": {"eu": file}}
    report = Minion(tmp_path, block(**wanted), **settings).call("kubernetes.doctor", cluster="eu")
    assert report["settings"]["found"].endswith("from the alias 'eu'")
    assert report["settings"]["status"] == "ok"  # as its file has only one
    if salt.version.__saltstack_version__.major < 3008:
        status, found = "warning", "which this Salt does not have"
    assert report["resources"]["status"] == status
    assert found in report["resources"]["found"]
