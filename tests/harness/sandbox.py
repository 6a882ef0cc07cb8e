"""Where a cluster's programs run."""

import contextlib
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.harness.processes import run


@dataclass
class Sandbox:
    address: str
    """The programs' address."""
    host_address: str
    """The address at which they reach the tests."""
    enter: tuple = ()
    """What to put before a command to run it inside."""


def loopback():
    return contextlib.nullcontext(Sandbox("127.0.0.1", "127.0.0.1"))


@contextlib.contextmanager
def isolated():
    """Yield a sandbox with its own network, mounts and processes. This needs root.

    Its first process only waits for a pipe from this one to close. However this
    process ends, the kernel then kills the rest, Pods included, and drops their
    mounts and network links. The network has no route out.
    """
    holder = subprocess.Popen(
        [
            *("unshare", "--net", "--mount", "--pid", "--fork", "--mount-proc"),
            *("bash", "-c", "mount -t tmpfs run /run && echo ready && read -r"),
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    with holder:
        if holder.stdout.readline() != b"ready\n":
            raise RuntimeError("cannot make namespaces for the cluster")
        spaces = Path("/proc", str(holder.pid), "ns")
        enter = (
            "nsenter",
            f"--net={spaces / 'net'}",
            f"--mount={spaces / 'mnt'}",
            f"--pid={spaces / 'pid_for_children'}",
        )
        link, subnet = _claim_link(holder.pid)
        run("ip", "address", "add", f"{subnet}.1/24", "dev", link)
        run("ip", "link", "set", link, "up")
        setup = f"address add {subnet}.2/24 dev eth0\nlink set eth0 up\nlink set lo up\n"
        run(*enter, "ip", "-batch", "-", input=setup)
        yield Sandbox(f"{subnet}.2", f"{subnet}.1", enter)


def _claim_link(pid):
    """The link's name reserves its subnet, so several clusters can run at once."""
    problem = None
    for number in range(1, 32):
        link = f"k8sbridge{number}"
        try:
            run("ip", "link", "add", link, "type", "veth", "peer", "name", "eth0", "netns", pid)
        except RuntimeError as error:
            problem = error
        else:
            return link, f"10.231.{number}"
    raise problem
