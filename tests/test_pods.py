"""Logs and copies."""

import random

import pytest
from salt.exceptions import CommandExecutionError

from tests import objects


@pytest.fixture
def shell(minion, shop, fresh):
    """Run a script in a new directory of the Pod x."""

    def run(script):
        prelude = f"set -e; mkdir -p /tmp/{fresh}; cd /tmp/{fresh}\n"
        done = minion.call("kubernetes.exec", "x", prelude + script, shop)
        assert (done["retcode"], done["stderr"]) == (0, "")
        return done["stdout"]

    return run


def test_logs_and_exec_find_a_workload_s_pod(minion, ns, needs_node):
    command = ["sh", "-c", "echo one; echo two; trap exit TERM; sleep 999 & wait"]
    probe = {"exec": {"command": ["true"]}, "periodSeconds": 1}
    spec = objects.deployment(replicas=1, command=command, readinessProbe=probe)["spec"]
    minion.call("kubernetes.create_deployment", "web", ns, {}, spec, wait=True)
    (name,) = minion.call("kubernetes.pods", ns)
    assert minion.call("kubernetes.exec", "deploy/web", ["hostname"], ns)["stdout"] == f"{name}\n"
    assert minion.call("kubernetes.logs", "deploy/web", ns) == "one\ntwo\n"
    assert minion.call("kubernetes.logs", name, ns, tail_lines=1, timestamps=True).endswith(
        "Z two\n"
    )
    with pytest.raises(CommandExecutionError, match="nope"):
        minion.call("kubernetes.logs", name, ns, container="nope")
    minion.call("kubernetes.delete_deployment", "web", ns)


def test_tree_goes_there_and_back(minion, shop, shell, fresh, tmp_path):
    tree, back = tmp_path / "-a tree; ü", tmp_path / "back"
    files = {
        "big": random.Random(1).randbytes(3 << 20),
        "sub/$(empty)": b"",
        "sub/" + "n" * 150: b"x",
    }
    for folder in (tree / "sub", back):
        folder.mkdir(parents=True)
    for name, content in files.items():
        (tree / name).write_bytes(content)
    (tree / "big").chmod(0o750)
    (tree / "link").symlink_to("big")
    shell("true")
    assert minion.call("kubernetes.cp_to", "x", str(tree), f"/tmp/{fresh}", shop) == {"retcode": 0}
    minion.call("kubernetes.cp_from", "x", f"/tmp/{fresh}/{tree.name}/", str(back), shop)
    copy = back / tree.name
    assert {name: (copy / name).read_bytes() for name in files} == files
    assert ((copy / "link").readlink().name, (copy / "big").stat().st_mode & 0o777) == (
        "big",
        0o750,
    )


def test_copy_makes_no_link_that_leads_outside(minion, shop, shell, fresh, tmp_path):
    shell("echo text > file; ln -s /etc absolute; ln -s ../.. up; ln -s file alias")
    minion.call("kubernetes.cp_from", "x", f"/tmp/{fresh}", str(tmp_path), shop)
    assert sorted(path.name for path in (tmp_path / fresh).iterdir()) == ["alias", "file"]
    minion.call("kubernetes.cp_from", "x", f"/tmp/{fresh}/alias", str(tmp_path), shop)
    assert (tmp_path / "alias").read_text() == "text\n"


def test_copy_errors(minion, shop, tmp_path):
    (tmp_path / "file").touch()
    for function, source, destination, fragment in (
        ("cp_to", tmp_path / "nope", "/tmp", "does not exist"),
        ("cp_to", tmp_path / "file", "/nope", "/nope"),
        ("cp_from", "/bin/busybox", tmp_path / "file", "must be a directory"),
        ("cp_from", "/nope", tmp_path, "No such file"),
    ):
        with pytest.raises(CommandExecutionError, match=fragment):
            minion.call(f"kubernetes.{function}", "x", str(source), str(destination), shop)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
