import functools

import pytest


@pytest.fixture
def run(minion, shop):
    return functools.partial(minion.call, "kubernetes.exec", "x", namespace=shop)


def test_stdin_is_closed_and_bytes_survive(run):
    assert run("cat", stdin="héllo")["stdout"] == "héllo"
    assert run("cat", stdin=b"\xff\x00")["stdout"] == b"\xff\x00"
    assert run("cat") == {"stdout": "", "stderr": "", "retcode": 0}
