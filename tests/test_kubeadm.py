"""The real kubeadm where it is harmless, and a recording stand-in for the rest."""

import contextlib
import os
import re
import shlex

import pytest
import yaml
from salt.exceptions import CommandExecutionError, SaltInvocationError

from tests.harness.cluster import PROGRAMS
from tests.help import example_in, run_example

TOKEN = r"[a-z0-9]{6}\.[a-z0-9]{16}"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Make a script the only kubeadm that Salt can find."""

    def write(script):
        (tmp_path / "kubeadm").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "kubeadm").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    return write


@pytest.fixture
def real(install, cluster, needs_node, monkeypatch):
    """kubeadm runs inside the cluster's network, which has no way out."""
    install(f'exec {shlex.join([*cluster.box.enter, str(PROGRAMS / "kubeadm")])} "$@"')
    # It takes a kubeconfig's relative paths from its own directory.
    (cluster.home / "admin.conf").write_text(cluster.kubectl("config", "view", "--flatten"))
    monkeypatch.setenv("KUBECONFIG", str(cluster.home / "admin.conf"))


@pytest.fixture
def recorded(install, tmp_path):
    install(f"printf '%s\\0' \"$@\" > {tmp_path}/arguments; echo '[config/images] Pulled a:1'")
    return lambda: (tmp_path / "arguments").read_text().split("\0")[:-1]


def test_version_and_configuration(minion, real, tmp_path):
    assert minion.call("kubeadm.version")["clientVersion"]["major"] == "1"
    defaults = minion.call("kubeadm.config_print_init_defaults")
    kinds = [document["kind"] for document in yaml.safe_load_all(defaults)]
    assert kinds == ["InitConfiguration", "ClusterConfiguration"]
    assert "JoinConfiguration" in minion.call("kubeadm.config_print_join_defaults")
    old, new = tmp_path / "old.yaml", tmp_path / "new file.yaml"
    old.write_text(
        defaults.replace("v1beta4", "v1beta3").split("---")[0].split("nodeRegistration")[0]
    )
    minion.call("kubeadm.config_migrate", str(old), str(new))
    assert "kubeadm.k8s.io/v1beta4" in new.read_text()


def test_tokens(minion, cluster, real):
    assert minion.call("kubeadm.token_list") == []
    assert minion.call("kubeadm.join_params")["token"] is None
    wanted = minion.call("kubeadm.token_generate")
    assert re.fullmatch(TOKEN, wanted)
    options = {"description": "two  spaces; 'quoted'", "usages": ["signing", "authentication"]}
    assert minion.call("kubeadm.token_create", wanted, **options, ttl="1h") == wanted
    (listed,) = minion.call("kubeadm.token_list")
    assert (listed["token"], listed["description"]) == (wanted, options["description"])
    params = minion.call("kubeadm.join_params")
    assert params["api-server-endpoint"] == f"{cluster.box.address}:{cluster.port}"
    assert params["token"] == wanted
    assert minion.call("kubeadm.token_delete", wanted) is True
    with pytest.raises(CommandExecutionError, match="not found") as failure:
        minion.call("kubeadm.token_delete", wanted)
    assert wanted not in str(failure.value)
    assert re.fullmatch(TOKEN, minion.call("kubeadm.join_params", create_if_needed=True)["token"])


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (
            "init",
            {"node_name": "a b; $(c)", "upload_certs": True, "apiserver_bind_port": 6443},
            ["init", "--apiserver-bind-port", "6443", "--upload-certs", "--node-name", "a b; $(c)"],
        ),
        (
            "join",
            {"api_server_endpoint": "cp:6443", "skip_phases": ["a", "b"], "control_plane": False},
            ["join", "cp:6443", "--skip-phases", "a,b"],
        ),
        ("reset", {"cert_dir": "/pki"}, ["reset", "--force", "--cert-dir", "/pki"]),
        (
            "config_images_pull",
            {"feature_gates": {"A": True}},
            ["config", "images", "pull", "--feature-gates", "A=true"],
        ),
    ],
)
def test_command_lines(minion, recorded, function, arguments, expected):
    minion.call(f"kubeadm.{function}", **arguments)
    assert recorded() == expected


def test_what_is_refused_runs_nothing(minion, recorded):
    with pytest.raises(CommandExecutionError, match="kubeadm has dropped `config view`"):
        minion.call("kubeadm.config_view")
    with pytest.raises(SaltInvocationError, match="must not start with a dash"):
        minion.call("kubeadm.join", "--config=/other")
    with pytest.raises(FileNotFoundError):
        recorded()


def test_examples_in_the_help(minion, install, tmp_path):
    """With --help the real program checks a command's words and flags, and does nothing."""
    install(f'{PROGRAMS / "kubeadm"} "$@" --help >{tmp_path}/help && echo "{{}}"')
    docs = minion.call("sys.doc", "kubeadm.*")
    del docs["kubeadm.join_params"]  # which test_tokens runs as it is shown
    assert len(docs) > 15
    for doc in docs.values():
        is_dropped = "kubeadm has dropped" in doc
        with pytest.raises(CommandExecutionError) if is_dropped else contextlib.nullcontext():
            run_example(minion, example_in(doc))
            words = re.search(r"Runs `+(kubeadm[a-z -]*?)( --|`)", doc)[1]
            assert f"Usage:\n  {words} " in (tmp_path / "help").read_text()
