import functools

import pytest
from salt.exceptions import CommandExecutionError, SaltInvocationError


@pytest.fixture
def run(minion, shop):
    return functools.partial(minion.call, "kubernetes.exec", "x", namespace=shop)


def test_text_runs_in_a_shell_and_failure_is_a_result(run):
    assert run("hostname; echo oops >&2; exit 3") == {
        "stdout": "x\n",
        "stderr": "oops\n",
        "retcode": 3,
    }


def test_list_runs_without_a_shell(run):
    assert run(["echo", "$HOME; a&b=c", 1])["stdout"] == "$HOME; a&b=c 1\n"


def test_stdin_is_closed_and_bytes_survive(run):
    assert run("cat", stdin="héllo")["stdout"] == "héllo"
    assert run("cat", stdin=b"\xff\x00")["stdout"] == b"\xff\x00"
    assert run("cat") == {"stdout": "", "stderr": "", "retcode": 0}


def test_terminal(run):
    assert (run("test -t 1", tty=True)["retcode"], run("test -t 1")["retcode"]) == (0, 1)


def test_timeout(run):
    result = run("sleep 600", timeout=0.5)
    assert result["retcode"] == -1
    assert "timed out" in result["stderr"]


def test_endless_output_is_cut_off(run):
    with pytest.raises(CommandExecutionError, match="limit of 32 MiB"):
        run("cat /dev/zero")


def test_missing_pod_or_container(minion, run, shop):
    with pytest.raises(CommandExecutionError, match="not found"):
        minion.call("kubernetes.exec", "nope", "true", shop)
    with pytest.raises(CommandExecutionError, match="container nope is not valid"):
        run("true", container="nope")


@pytest.mark.parametrize("argument", ["dry_run", "test"])
def test_preview_is_refused(run, argument):
    with pytest.raises(SaltInvocationError, match="cannot be previewed"):
        run("touch /tmp/previewed", **{argument: True})
    assert run("test -e /tmp/previewed")["retcode"] == 1
