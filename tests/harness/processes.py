"""Starting, awaiting and stopping the harness's own processes."""

import contextlib
import socket
import subprocess
import time

# For a Go program that ends before its garbage matters.
BRIEF = {"GOGC": "off", "GOMEMLIMIT": "1GiB"}


_given_ports = set()


def free_port():
    """Never the same one twice, since its server may not have started yet."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            if (port := listener.getsockname()[1]) not in _given_ports:
                _given_ports.add(port)
                return port


def run(*command, **options):
    """Return a command's output, or raise with what it complained of."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{' '.join(done.args)}: {done.stderr.strip()}")
    return done.stdout


def wait_until(condition, what, seconds=120):
    """Return the first true value of condition. One that raises RuntimeError is tried again."""
    deadline, pause, problem = time.monotonic() + seconds, 0.05, None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except RuntimeError as error:
            problem = error
        time.sleep(pause)
        pause = min(1.3 * pause, 1)  # many conditions start a process
    raise TimeoutError(f"waited {seconds} s for {what}") from problem


@contextlib.contextmanager
def daemon(command, log, stop=subprocess.Popen.kill, **options):
    with log.open("ab") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **options,
        )
    try:
        yield process
    finally:
        stop(process)
        process.wait()
