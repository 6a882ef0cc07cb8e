"""Breaks one thing between the package and Salt, as the sitecustomize of a test's daemon.

Salt itself still finds the thing whole, as it would in a later release.
"""

import builtins
import functools
import inspect
import sys
import types

CAUSE = "broken by the test"


def _fail(*args, **kwargs):
    raise RuntimeError(CAUSE)


def _other_signature(*, an_argument_that_is_new):
    raise AssertionError


def _on_import(react):
    """Let react replace what the package's own import statements give."""
    stock = builtins.__import__

    def importing(name, globals=None, locals=None, fromlist=(), level=0):
        module = stock(name, globals, locals, fromlist, level)
        is_ours = "k8s_bridge" in str((globals or {}).get("__file__"))
        return react(name, fromlist or (), module) if is_ours else module

    builtins.__import__ = importing


def break_import(thing, how):
    """thing is a module, or a name in one after a colon."""
    broken, _, member = thing.partition(":")

    def react(name, names, module):
        if name != broken or (member and member not in names):
            return module
        if how == "vanishes":
            raise ImportError(f"cannot import {thing}")
        replacement = _fail if how == "raises" else _other_signature
        return types.SimpleNamespace(**vars(module) | {member: replacement})

    _on_import(react)


def break_method(method, how):
    def react(name, names, module):
        if not name.endswith(".wrapping") or "wrap" not in names:
            return module
        breaking = functools.partial(_wrap_broken, module.wrap, method, how)
        return types.SimpleNamespace(**vars(module) | {"wrap": breaking})

    _on_import(react)


def _wrap_broken(wrap, method, how, owner, name, wrapper, faults):
    if name != method:
        return wrap(owner, name, wrapper, faults)
    stock = inspect.getattr_static(owner, name)
    if how == "vanishes":
        setattr(owner, name, None)
        wrap(owner, name, wrapper, faults)
        return setattr(owner, name, stock)
    if how == "changes its signature":
        setattr(owner, name, _with_other_signature(stock))
        return wrap(owner, name, wrapper, faults)
    return wrap(owner, name, _raising(wrapper, after_salts_own=how == "raises late"), faults)


def _with_other_signature(stock):
    function = getattr(stock, "__func__", stock)

    def changed(renamed, *rest, **named):
        return function(renamed, *rest, **named)

    async def changed_async(renamed, *rest, **named):
        return await function(renamed, *rest, **named)

    made = changed_async if inspect.iscoroutinefunction(function) else changed
    return made if stock is function else classmethod(made)


def _raising(wrapper, after_salts_own):
    def raising(original, *_):
        _fail(after_salts_own and original())

    async def raising_async(original, *_):
        _fail(after_salts_own and await original())

    return functools.wraps(wrapper)(
        raising_async if inspect.iscoroutinefunction(wrapper) else raising
    )


def as_code(function, *arguments):
    """Return a sitecustomize that calls one of the functions above."""
    return f"{inspect.getsource(sys.modules[__name__])}\n{function.__name__}(*{arguments!r})\n"
