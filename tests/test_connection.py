"""Ways to connect that rest on pillar, the environment, or the bridge's own process."""

import base64
import json
import os
import re
import shlex
from datetime import datetime
from pathlib import Path

import pytest
import trustme
from salt.exceptions import CommandExecutionError

from tests.harness.minion import Minion, declared
from tests.harness.processes import free_port, run, wait_until
from tests.objects import configmap

ACCOUNT = "system:serviceaccount:default:default"


@pytest.fixture
def host(cluster):
    """The settings for the cluster's server, without any credentials."""
    url = f"https://{cluster.box.address}:{cluster.port}"
    return {"host": url, "ca_cert": str(cluster.home / "ca.pem")}


@pytest.fixture(scope="module")
def token(cluster):
    return cluster.kubectl("create", "token", "default", "-n", "default").strip()


@pytest.fixture
def unreachable(cluster):
    """A kubeconfig for a port on which nothing listens."""
    config = json.loads(Path(cluster.kubeconfig).read_text())
    config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{free_port()}"
    return cluster.write("unreachable.kubeconfig", **config)


def caller(minion, **settings):
    """Return whom the server takes a caller without rights for."""
    with pytest.raises(CommandExecutionError, match="Forbidden") as refusal:
        minion.call("kubernetes.nodes", **settings)
    return re.search(r'User "(.*?)"', str(refusal.value))[1]


def test_kubeconfig_data_is_never_written_to_disk(minion, cluster, tmp_path, monkeypatch):
    flags = ("--flatten", "--kubeconfig", cluster.kubeconfig_for("from-data"))
    data = base64.encodebytes(cluster.kubectl("config", "view", *flags).encode()).decode()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    assert caller(minion, kubeconfig_data=data) == "from-data"
    assert caller(Minion(tmp_path, {"kubernetes.kubeconfig-data": data})) == "from-data"


def test_client_certificate(minion, cluster, host):
    cluster.kubeconfig_for("by-certificate")
    both = str(cluster.home / "by-certificate.pem")
    assert caller(minion, **host, client_cert=both, client_key=both) == "by-certificate"


@pytest.mark.parametrize(("expiry", "is_kept"), [("2999", True), ("2000", False)])
def test_plugin_runs_once_a_job_unless_its_token_expires(
    minion, host, token, tmp_path, expiry, is_kept
):
    reply = {
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "kind": "ExecCredential",
        "status": {"token": token, "expirationTimestamp": f"{expiry}-01-01T00:00:00Z"},
    }
    script = f'echo run >> {tmp_path}/runs; echo "$REPLY"'
    plugin = {"command": "sh", "args": ["-c", script], "env": {"REPLY": json.dumps(reply)}}
    state = declared("kubernetes.configmap_absent", **host | {"exec": plugin})
    results = minion.sls(json.dumps(dict.fromkeys("abc", state)))
    assert [ACCOUNT in result.comment for result in results.values()] == [True] * 3
    assert (len((tmp_path / "runs").read_text().split()) == 1) == is_kept


def test_in_cluster(cluster, needs_node, token, tmp_path):
    (tmp_path / "token").write_text(token)
    account = "/run/secrets/kubernetes.io/serviceaccount"
    call = Minion(tmp_path).command("--out=json", "--retcode-passthrough", "kubernetes.nodes")
    script = f"""
        mount -t tmpfs run /run && mkdir -p {account} && cp {tmp_path}/token {account} &&
        cp {cluster.home}/ca.pem {account}/ca.crt && {shlex.join(map(str, call))} 2>&1 || true
    """
    pod = {"KUBERNETES_SERVICE_HOST": cluster.box.address, "KUBERNETES_SERVICE_PORT": cluster.port}
    env = os.environ | {name: str(value) for name, value in pod.items()}
    assert ACCOUNT in run("unshare", "--mount", "sh", "-c", script, env=env)
    env["K8S_AUTH_IN_CLUSTER"] = "off"
    assert "no cluster is configured" in run("unshare", "--mount", "sh", "-c", script, env=env)


def test_alias_keeps_to_its_own_server(cluster, host, token, unreachable, tmp_path, monkeypatch):
    aliases = {"up": {"kubernetes.kubeconfig": cluster.kubeconfig}, "bare": host}
    pillar = {"kubernetes.context": "elsewhere", "kubernetes.clusters": aliases}
    monkeypatch.setenv("KUBECONFIG", unreachable)
    minion = Minion(tmp_path, pillar | {"kubernetes.api_key": token})
    assert minion.call("kubernetes.list_clusters") == ["bare", "default", "up"]
    assert minion.call("kubernetes.ping", cluster="up") is True
    assert caller(minion, cluster="bare") == "system:anonymous"
    manifest = configmap("through-alias", {"namespace": "default"})
    assert minion.present(manifest, cluster="up").changes
    assert minion.present(manifest, cluster="up", test=True).is_unchanged


def test_each_way_of_failing_to_connect_has_one_line_with_a_remedy(minion, cluster, host, tmp_path):
    server, closed = host["host"], f"https://127.0.0.1:{free_port()}"
    stranger = trustme.CA()
    stranger.cert_pem.write_to_path(other_ca := tmp_path / "ca.pem")
    past = {"not_before": datetime(2020, 1, 1), "not_after": datetime(2020, 1, 2)}

    def certificate(name, ca, **validity):
        issued = ca.issue_cert(name, common_name=name, **validity)
        issued.private_key_and_cert_chain_pem.write_to_path(path := tmp_path / name)
        return {"client_cert": str(path), "client_key": str(path)}

    credentials = f"{server} does not accept the credentials, .*; renew or correct the token"
    for settings, message in [
        (host | {"api_key": "wrong-token"}, credentials),
        (host | certificate("expired", cluster.ca, **past), credentials),
        (host | certificate("foreign", stranger), credentials),
        (host, f"{server} has received no credentials that it accepts; renew"),
        (host | {"ca_cert": str(other_ca)}, f"{server} has a .* unknown authority; set ca_cert"),
        (host | {"exec": {"command": "false"}}, f"{server} was not asked: .*; check the cred"),
        ({"host": server.replace("https", "http")}, "HTTP request to an HTTPS server.*; check"),
        ({"host": closed}, f"cannot reach {closed}: connection refused; check the address"),
        ({"context": "prod"}, 'context "prod" does not exist; set .* one that does: test$'),
    ]:
        comment = minion.state("configmap_absent", **settings).comment
        assert re.search(message, comment)
        assert "\n" not in comment


def test_credential_plugin_that_hangs_is_given_up_on_and_ended(minion, host, tmp_path):
    plugin = {"command": "sh", "args": ["-c", f"echo $$ > {tmp_path / 'pid'}; exec sleep 600"]}
    with pytest.raises(CommandExecutionError, match=r"credential plugin for .* has not ended"):
        minion.call("kubernetes.ping", **host, exec=plugin, request_timeout=0.5)
    status = Path("/proc", (tmp_path / "pid").read_text().strip(), "cmdline")
    wait_until(lambda: not status.exists() or not status.read_bytes(), "its end", seconds=8)


def test_kubeconfig_of_a_shell_does_not_beat_the_minions_own(minion, cluster, unreachable):
    refused = minion.salt_call(
        "kubernetes.namespaces", env=os.environ | {"KUBECONFIG": unreachable}
    )
    assert refused.returncode == 1
    assert all(each in refused.stderr for each in ("KUBECONFIG", unreachable, cluster.kubeconfig))
    same = minion.salt_call("kubernetes.namespaces", env=os.environ | {"KUBECONFIG": cluster.admin})
    assert same.returncode == 0
