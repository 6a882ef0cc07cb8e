"""Calls to the binary, and its callbacks."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Mapping
from typing import Any

from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge import __version__, values
from saltext.k8s_bridge.host import Host
from saltext.k8s_bridge.process import BINARY, REINSTALL, Process


class ExecutionError(CommandExecutionError, RuntimeError):  # type: ignore[misc]
    """Callers of kube_bench_cache catch RuntimeError, and all others Salt's own class."""


class Bridge:
    """One thread's conversation with a binary. A callback may make a call of its own."""

    def __init__(self) -> None:
        self.process = Process()
        # Importing protobuf takes about as long as starting the binary, so they overlap.
        from google.protobuf.message import DecodeError

        from saltext.k8s_bridge import k8s_bridge_pb2

        self._wire = k8s_bridge_pb2
        self._ids = itertools.count(1)
        version = ""
        with contextlib.suppress(DecodeError):
            version = self._wire.Frame.FromString(self.process.receive_first()).hello.version
        if version != __version__:
            self.process.stop()
            raise CommandExecutionError(
                f"{BINARY} is version {version or 'unknown'}, but Salt has loaded version"
                f" {__version__} of its shim; {REINSTALL}"
            )

    def call(
        self, host: Host, function: str, arguments: Mapping[str, Any], **job: Any
    ) -> tuple[Any, int]:
        """Return the function's value and retcode. job holds the other fields of a Call."""
        try:
            encoded = values.encode(arguments)
        except (TypeError, ValueError, RecursionError) as error:
            raise SaltInvocationError(f"an argument is not plain data: {error}") from None
        except OverflowError as error:
            raise SaltInvocationError(f"the arguments are refused: {error}") from None
        number = next(self._ids)
        self._send(id=number, call=self._wire.Call(function=function, arguments=encoded, **job))
        try:
            reply = self._serve_until_reply(host, number)
        except BaseException:
            # An interrupt may have fallen in the middle of a frame, so the pipe cannot be reused.
            if self.process.is_running():
                self._send(id=number, cancel=self._wire.Cancel())
            self.process.stop()
            raise
        if reply.HasField("result"):
            return values.decode(reply.result.value), reply.result.retcode
        if reply.failure.kind == self._wire.Failure.INVOCATION:
            raise SaltInvocationError(reply.failure.message)
        raise ExecutionError(reply.failure.message)

    def _serve_until_reply(self, host: Host, number: int) -> Any:
        while True:
            frame = self._wire.Frame.FromString(self.process.receive())
            if frame.HasField("callback"):
                self._send(id=frame.id, **self._answer(host, frame.callback))
            elif frame.id == number:
                return frame

    def _answer(self, host: Host, callback: Any) -> dict[str, Any]:
        try:
            value = getattr(host, callback.name)(*values.decode(callback.arguments))
            return {"result": self._wire.Result(value=values.encode(value))}
        except Exception as error:  # The binary reports it, with secrets hidden.
            return {"failure": self._wire.Failure(message=str(error) or type(error).__name__)}

    def _send(self, **fields: Any) -> None:
        self.process.send(self._wire.Frame(**fields).SerializeToString())


def call_hook(host: Host, name: str, /, **arguments: Any) -> Any:
    """Make one call in a bridge of its own."""
    bridge = Bridge()
    try:
        return bridge.call(host, f"hooks:{name}", arguments)[0]
    finally:
        bridge.process.stop()
