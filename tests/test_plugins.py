"""Other people's source plugins: the example, and one that misbehaves."""

import hashlib
import json
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.harness.minion import Minion
from tests.harness.processes import wait_until
from tests.harness.programs import build
from tests.objects import configmap

SCRIPTS = {
    "newer": "echo '1|2|unix|/nonexistent|grpc'; sleep 3600",
    "mute": "sleep 3600",
    "chatty": "echo hello; sleep 3600",
    "broken": "echo 'no licence' >&2; exit 3",
}


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    home = tmp_path_factory.mktemp("plugins")
    example = build("examples/plugin", home)
    checksum = hashlib.sha256(example.read_bytes()).hexdigest()
    found = {
        "files": {"path": str(example), "sha256": checksum},
        "forged": {"path": str(example), "sha256": "ab" * 32},
        "misspelt": {"path": str(example), "checksum": checksum},
        "missing": {"path": str(home / "missing")},
        "relative": {"path": "sleep"},
        "unruly": {"path": str(build("tests/programs/unruly", home))},
    }
    for name, script in SCRIPTS.items():
        (home / name).write_text(f"#!/bin/sh\necho $$ > {home / name}.pids\n{script}\n")
        (home / name).chmod(0o755)
        found[name] = {"path": str(home / name)}
    return found


def minion_with(cluster, home, plugins, timeout):
    settings = {"kubeconfig": cluster.kubeconfig, "plugins": plugins, "plugin_timeout": timeout}
    return Minion(home, **{f"kubernetes.{key}": value for key, value in settings.items()})


@pytest.fixture(scope="module")
def minion(cluster, plugins, tmp_path_factory):
    return minion_with(cluster, tmp_path_factory.mktemp("minion"), plugins, 120)


def assert_gone(pids):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(is_running(int(pid)) for pid in pids.split()), "their end", 10)


def test_the_example_makes_a_configmap_of_a_directory(minion, cluster, app):
    minion.write("conf/a.ini", "one")
    minion.write("conf/b.ini", "two")
    arguments = {"source": "salt://conf", "plugin": "files", "plugin_options": {"name": "conf"}}

    app.deploy(**arguments)

    assert app.get("configmap", "conf")["data"] == {"a.ini": "one", "b.ini": "two"}
    assert app.deploy(**arguments | {"source": str(minion.files / "conf")}).is_unchanged
    assert (
        app.refusal(**arguments | {"plugin_options": {}})
        == "plugin_options must have a 'name', as text"
    )
    assert "does not exist" in app.refusal(**arguments | {"source": "salt://absent"})


def test_a_plugin_gets_facts_but_no_credentials(minion, cluster, app, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", cluster.kubeconfig)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "cloud-key")
    options = {"pids": str(tmp_path / "pids"), "none": None, "list": [], "big": 2**60}

    result = app.deploy(source=None, plugin="unruly", plugin_options=options)

    seen = app.get("configmap", "seen")["data"]
    assert "kubeconfig" not in str(seen).lower()
    assert "cloud-key" not in seen["environment"]
    request = json.loads(seen["request"])
    assert (request["name"], request["namespace"], request["options"]) == ("shop", app.ns, options)
    assert "apps/v1/Deployment" in request["cluster"]["APIVersions"]
    assert result.warnings == ["mind the gap"]
    assert_gone((tmp_path / "pids").read_text())


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("panic", "the plugin 'unruly' crashed: panic: out of luck"),
        ("fail", "cannot log in with <hidden>"),
    ],
)
def test_a_failure_is_one_line_and_the_job_goes_on(minion, ns, tmp_path, action, message):
    options = {"do": action, "pids": str(tmp_path / "pids"), "password": "very-secret"}

    results = minion.sls(f"""
        first:
          kubernetes.manifest_present: [plugin: unruly, plugin_options: {json.dumps(options)}]
        second:
          kubernetes.manifest_present: [manifest: {json.dumps(configmap())}, namespace: {ns}]
    """)

    assert (results["first"].result, results["first"].comment) == (False, message)
    assert results["second"].changes
    assert_gone((tmp_path / "pids").read_text())


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        ("newer", "speaks protocol version 2, and this release speaks 1"),
        ("chatty", "did not answer as a plugin"),
        ("broken", "crashed at its start, with exit status 3: no licence"),
        ("forged", "does not have the sha256 of its settings"),
        ("misspelt", "'checksum' is unknown"),
        ("missing", "cannot be run"),
        ("relative", "must be an absolute path"),
        ("/bin/true", "has no plugin '/bin/true'"),
    ],
)
def test_a_plugin_that_cannot_start_says_why(minion, plugins, plugin, message):
    result = minion.present(plugin=plugin)

    assert message in result.comment
    assert "\n" not in result.comment
    if plugin in SCRIPTS:
        assert_gone(Path(plugins[plugin]["path"] + ".pids").read_text())


def test_a_plugin_ends_with_a_bridge_that_is_killed(minion, tmp_path):
    pids = tmp_path / "pids"
    options = json.dumps({"do": "hang", "pids": str(pids)})
    command = minion.command("kubernetes.apply", "plugin=unruly", f"plugin_options={options}")
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        started = wait_until(lambda: pids.exists() and pids.read_text(), "the plugin")
        plugin = psutil.Process(int(started.split()[0]))
        directory = Path(plugin.cwd())
        plugin.parent().kill()

    assert_gone(started)
    assert not directory.exists()


def test_a_hang_ends_at_the_time_limit(cluster, plugins, tmp_path):
    minion = minion_with(cluster, tmp_path, plugins, 1.5)
    options = {"do": "hang", "pids": str(tmp_path / "pids")}

    for name, pids in (("unruly", options["pids"]), ("mute", plugins["mute"]["path"] + ".pids")):
        comment = minion.present(plugin=name, plugin_options=options).comment

        assert comment == f"the plugin '{name}' was stopped at its time limit of 1.5s"
        assert_gone(Path(pids).read_text())


def test_pillar_and_grains_cannot_name_a_program(plugins, tmp_path):
    setting = {"kubernetes.plugins": plugins}
    minion = Minion(tmp_path, pillar=setting, grains=setting)

    assert "pillar and arguments cannot name a program" in minion.present(plugin="unruly").comment


def test_plain_manifests_start_no_plugin(cluster, ns, tmp_path):
    """No plugin could start within this limit."""
    minion = minion_with(cluster, tmp_path, {}, 1e-9)
    minion.write("plain/one.json", configmap())
    minion.write("other/kustomization.yaml", {"resources": []})

    assert minion.present(source="salt://plain", namespace=ns).result is True
    assert "time limit" in minion.present(source="salt://other", namespace=ns).comment
