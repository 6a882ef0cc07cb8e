"""The binary lives exactly as long as its job."""

import concurrent.futures
import json
import os
import signal
import subprocess
import threading

import psutil
import pytest
from salt.exceptions import CommandExecutionError

from saltext.k8s_bridge import process
from tests.harness import webhook
from tests.harness.processes import wait_until
from tests.harness.site import bridges_of
from tests.objects import configmap, deployment


def has_ended(bridge):
    try:
        return bridge.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def stalled(cluster, ns):
    """Hold real writes of ConfigMaps up; the event says that one has arrived."""
    arrived, released = threading.Event(), threading.Event()

    def judge(request):
        if not request["dryRun"]:
            arrived.set()
            released.wait()

    with webhook.installed(cluster, ns, judge):
        yield arrived
        released.set()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_killed_job_takes_its_bridge_and_its_work_along(minion, cluster, ns, stalled, how):
    source = minion.write("killed.json", [configmap(), deployment()])
    command = minion.command("kubernetes.apply", source, f"namespace={ns}")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # A shell ignores SIGINT for what it runs in the background, and the job would inherit that.
    command = ["env", "--default-signal=INT", *command]
    with subprocess.Popen(command, start_new_session=True, **quiet) as job:
        assert stalled.wait(60)
        (bridge,) = bridges_of(job.pid)
        job.send_signal(how)
    wait_until(lambda: has_ended(bridge), "the bridge to end", seconds=8)
    assert cluster.get("deployment", "web", ns) is None


def test_crash_is_one_clear_error(minion, ns, stalled):
    def crash():
        stalled.wait(60)
        for bridge in bridges_of(os.getpid()):
            bridge.kill()

    with concurrent.futures.ThreadPoolExecutor() as pool:
        crashed = pool.submit(crash)
        result = minion.present(configmap(), namespace=ns)
    crashed.result()
    assert result.result is False
    assert (
        result.comment
        == "salt-k8s-bridge stopped unexpectedly (signal 9), and its work may be unfinished"
    )


@pytest.mark.parametrize(
    ("script", "fragment"),
    [
        (None, "cannot start .*: No such file or directory; reinstall"),
        ("echo 'panic: boom' >&2; echo more >&2; exit 2", r"\(exit status 2\).*: panic: boom$"),
        (r"printf '\0\0\0\7\22\5\12\0039.9'; cat", "is version 9.9, but Salt has loaded"),
        (r"printf '\0\0\0\1\377'; cat", "is version unknown"),
    ],
)
def test_missing_broken_or_mismatched_binary(minion, tmp_path, monkeypatch, script, fragment):
    monkeypatch.setattr(process, "BINARY", tmp_path / "stand-in")
    if script:
        process.BINARY.write_text(f"#!/bin/sh\n{script}\n")
        process.BINARY.chmod(0o755)
    with pytest.raises(CommandExecutionError, match=fragment):
        minion.call("kubernetes.ping")


def test_bridge_ends_with_the_thread_that_started_it():
    with concurrent.futures.ThreadPoolExecutor() as pool:
        started = pool.submit(process.Process).result()
        assert started.is_running()
    wait_until(lambda: not started.is_running(), "the bridge to end", seconds=8)


def test_states_of_a_run_share_a_bridge_and_parallel_ones_do_not_disturb_it(minion, cluster, ns):
    sls = {
        name: {
            "kubernetes.manifest_present": [
                {"manifest": configmap(name)},
                {"namespace": ns},
                {"parallel": name.startswith("parallel")},
                {"order": order},
            ]
        }
        for order, name in enumerate(["first", "parallel1", "parallel2", "parallel3", "last"], 1)
    }
    minion.write("parallel.sls", sls)
    with cluster.requests() as requests:
        done = minion.salt_call("--out=json", "state.apply", "parallel")
    results = json.loads(done.stdout)["local"].values()
    assert {each["name"]: each["changes"] for each in results} == {
        name: {"applied": {f"v1/ConfigMap/{ns}/{name}": "created"}} for name in sls
    }
    discoveries = [uri for _, uri in requests if uri.startswith("/api/v1?")]
    assert len(discoveries) == 4
