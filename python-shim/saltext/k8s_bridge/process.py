"""The binary as a child process: starting it, its frames, and its end."""

from __future__ import annotations

import os
import select
import struct
import subprocess
import tempfile
import threading
import weakref
from pathlib import Path
from typing import IO

from salt.exceptions import CommandExecutionError

BINARY = Path(__file__).with_name("bin") / "salt-k8s-bridge"
REINSTALL = "reinstall saltext-k8s-bridge and restart the minion"

_LENGTH = struct.Struct(">I")
_START_SECONDS = 30
_EXIT_SECONDS = 5

_running: weakref.WeakSet[Process] = weakref.WeakSet()
_thread = threading.local()


class Process:
    """A running binary, which exits when its stdin closes.

    That happens at the latest when this process dies, however it does. Where
    jobs are threads, it happens when the thread that started it ends.
    """

    def __init__(self) -> None:
        # A file, unlike a pipe, cannot fill up while nobody reads it.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._child = subprocess.Popen(
                [BINARY, "serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                bufsize=0,
            )
        except OSError as error:
            self._stderr.close()
            message = f"cannot start {BINARY}: {error.strerror}; {REINSTALL}"
            raise CommandExecutionError(message) from None
        assert self._child.stdin is not None
        assert self._child.stdout is not None
        self._input, self._output = self._child.stdin, self._child.stdout
        self.stop = weakref.finalize(
            self, _stop, self._child, [self._input, self._output, self._stderr]
        )
        weakref.finalize(vars(_thread).setdefault("life", threading.Event()), self.stop)
        _running.add(self)

    def is_running(self) -> bool:
        return self.stop.alive and self._child.poll() is None

    def send(self, frame: bytes) -> None:
        unsent = memoryview(_LENGTH.pack(len(frame)) + frame)
        try:
            while unsent:
                unsent = unsent[self._input.write(unsent) :]
        except BrokenPipeError:
            raise self._crash() from None

    def receive(self) -> bytes:
        (length,) = _LENGTH.unpack(self._read(_LENGTH.size))
        return self._read(length)

    def receive_first(self) -> bytes:
        poller = select.poll()
        poller.register(self._output, select.POLLIN)
        if not poller.poll(_START_SECONDS * 1000):
            self.stop()
            raise CommandExecutionError(f"{BINARY} does not answer; {REINSTALL}")
        return self.receive()

    def _read(self, length: int) -> bytes:
        data = bytearray()
        while len(data) < length:
            chunk = self._output.read(min(length - len(data), 1 << 20))
            if not chunk:
                raise self._crash()
            data += chunk
        return bytes(data)

    def _crash(self) -> CommandExecutionError:
        self._stderr.seek(0)
        first_line = self._stderr.readline(500).decode(errors="replace").strip()
        self.stop()
        status = self._child.returncode
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        return CommandExecutionError(
            f"salt-k8s-bridge stopped unexpectedly ({how}), and its work may be unfinished"
            + (f": {first_line}" if first_line else "")
        )


def _stop(child: subprocess.Popen[bytes], files: list[IO[bytes]]) -> None:
    for file in files:
        file.close()
    try:
        child.wait(_EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def _close_in_fork() -> None:
    """Close a fork's copies of the pipes, which would keep the binary alive.

    The binary is no child of the fork, so stop does not wait for it or kill it.
    """
    for process in list(_running):
        process.stop()


os.register_at_fork(after_in_child=_close_in_fork)
