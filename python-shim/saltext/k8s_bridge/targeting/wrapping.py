"""Wraps Salt's methods so that no fault of ours, and no change of Salt's, stops Salt's own work."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import functools
import inspect
import logging
from collections.abc import Callable, Iterator
from typing import Any

log = logging.getLogger(__name__)

Function = Callable[..., Any]


class UnsupportedSalt(Exception):
    """This Salt does not do what resources depend on."""


class Faults:
    """What keeps resources from running jobs on one side, the minion's or the master's."""

    def __init__(self, consequence: str) -> None:
        self._consequence = consequence
        self._permanent: Exception | None = None
        self._transient: Exception | None = None
        self._logged = ""

    @contextlib.contextmanager
    def at_start(self) -> Iterator[None]:
        """A fault in here is permanent. It is logged only when it matters, by report."""
        try:
            yield
        except Exception as error:
            self._permanent = self._permanent or error

    def record(self, error: Exception) -> None:
        self._transient = error
        self.report()

    def forget(self) -> None:
        self._transient = None

    def report(self) -> str:
        """Return the cause, if there is one, and log it once."""
        error = self._permanent or self._transient
        if error is None:
            return ""
        is_worded = isinstance(error, UnsupportedSalt)
        cause = str(error) if is_worded else f"{type(error).__name__}: {error}"
        if self._logged != cause:
            self._logged = cause
            trace = None if is_worded else error
            log.error("%s: %s", self._consequence, cause, exc_info=trace)
        return cause


class Original:
    """A call of Salt's own method, as its caller made it."""

    def __init__(self, method: Function, arguments: inspect.BoundArguments) -> None:
        self._method, self._arguments = method, arguments
        self._outcome: Any = None

    def __call__(self) -> Any:
        """Make the call, at most once, and give its outcome."""
        if inspect.iscoroutinefunction(self._method):
            self._outcome = self._outcome or asyncio.ensure_future(self.but())
            return self._outcome
        if self._outcome is None:
            self._outcome = concurrent.futures.Future()
            try:
                self._outcome.set_result(self.but())
            except Exception as error:
                self._outcome.set_exception(error)
        return self._outcome.result()

    def but(self, /, **changes: Any) -> Any:
        """Make another call, with some arguments changed."""
        given = self._arguments
        changed = inspect.BoundArguments(given.signature, given.arguments | changes)
        return self._method(*changed.args, **changed.kwargs)

    def on(self, instance: Any) -> Any:
        """Make the call on another instance."""
        return self.but(**{next(iter(self._arguments.arguments)): instance})

    def has_raised(self, error: Exception) -> bool:
        return bool(self._outcome and self._outcome.done() and self._outcome.exception() is error)


def wrap(owner: Any, name: str, wrapper: Function, faults: Faults) -> None:
    """Have wrapper take the calls of a method. If it fails, the caller gets Salt's own outcome.

    It is given an Original, the method's first argument, and those of the others that it names.
    """
    with faults.at_start():
        setattr(owner, name, _wrapped(owner, name, wrapper, faults))


def _wrapped(owner: Any, name: str, wrapper: Function, faults: Faults) -> Any:
    place = f"{owner.__name__}.{name}"
    found: Any = inspect.getattr_static(owner, name, None)
    method = getattr(found, "__func__", found)
    if not inspect.isfunction(method):
        raise UnsupportedSalt(f"this Salt has no {place}")
    signature, is_async = inspect.signature(method), inspect.iscoroutinefunction(method)
    wanted = list(inspect.signature(wrapper).parameters)[2:]
    if set(wanted) - set(signature.parameters) or is_async != inspect.iscoroutinefunction(wrapper):
        raise UnsupportedSalt(f"this Salt has changed {place}, to {signature}")

    def begin(args: Any, kwargs: Any) -> tuple[Original, Callable[[], Any]]:
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        first = next(iter(bound.arguments.values()))
        original = Original(method, bound)
        return original, lambda: wrapper(original, first, *map(bound.arguments.get, wanted))

    def fall_back(original: Original, error: Exception) -> Any:
        if not original.has_raised(error):
            faults.record(error)
        return original()

    def call(*args: Any, **kwargs: Any) -> Any:
        original, ours = begin(args, kwargs)
        try:
            return ours()
        except Exception as error:
            return fall_back(original, error)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        original, ours = begin(args, kwargs)
        try:
            return await ours()
        except Exception as error:
            return await fall_back(original, error)

    wrapped = functools.wraps(method)(call_async if is_async else call)
    return wrapped if found is method else type(found)(wrapped)
