"""The bodies of the generated functions, one for each of Salt's loaders.

Each takes the generated module's globals, where Salt keeps its dunders, the
function's name, and its locals.
"""

from __future__ import annotations

import contextlib
import functools
import logging
import sys
import threading
from typing import Any

from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge import installation, sequence
from saltext.k8s_bridge.bridge import Bridge
from saltext.k8s_bridge.host import Host
from saltext.k8s_bridge.targeting import salt_has_resources

Scope = dict[str, Any]

log = logging.getLogger(__name__)


class _JobHost(Host):
    """Adds the callbacks that report on resources, whose discovery itself uses a plain Host."""

    def resources(self) -> Any:
        if not salt_has_resources():
            return {}
        from saltext.k8s_bridge.targeting import inventory  # which most jobs do not need

        return inventory.listing(self._dunders["__opts__"])

    def installation(self) -> Any:
        return installation.facts(self._dunders["__opts__"])


@functools.cache
def _clash() -> list[str]:
    """Warn of a package with the same function names; Salt silently picks one of each."""
    if not installation.has_clash():
        return []
    warning = (
        "saltext-kubernetes and saltext-k8s-bridge are both installed, and Salt may take any"
        " function from either; run `salt-pip uninstall saltext.kubernetes`"
    )
    log.error(warning)
    return [warning]


def modules(dunders: Scope, function: str, arguments: Scope) -> Any:
    return call(dunders, f"modules:{function}", arguments)


def resources(dunders: Scope, function: str, arguments: Scope) -> Any:
    # A resource's own __salt__ holds none of the minion's functions; its type's does.
    return dunders["__resource_funcs__"]["kubernetes.call"](f"resources:{function}", arguments)


def runners(dunders: Scope, function: str, arguments: Scope) -> Any:
    from saltext.k8s_bridge.master import MasterHost  # which no minion needs

    context = dunders["__context__"]
    context["retcode"] = 0
    try:
        reply = call(dunders, f"runners:{function}", arguments, MasterHost)
    except (CommandExecutionError, SaltInvocationError) as error:  # or Salt prints a traceback
        reply, context["retcode"] = {"error": str(error)}, 1
    except (SystemExit, KeyboardInterrupt):  # which Salt would catch likewise
        advice = "A roll leaves its Nodes cordoned until you run the same command again"
        reply, context["retcode"] = {"error": f"interrupted. {advice}"}, 1
    # An orchestration goes by the context, and salt-run by the reply.
    return {**reply, "retcode": context["retcode"]} if context["retcode"] else reply


def choose_outputter(dunders: Scope, function: str, outputter: str) -> None:
    """Salt reads it after the call. A master without the package would complain of the name."""
    wrappers = sys.modules.get("saltext.k8s_bridge.targeting.minion")
    master_has_package = wrappers and wrappers.from_master
    is_known = master_has_package or dunders["__opts__"].get("__cli") == "salt-call"
    dunders[function].__outputter__ = outputter if is_known else None


def states(dunders: Scope, function: str, arguments: Scope) -> Any:
    try:
        # Under prereq, only the state module's __opts__ says that this is a test.
        result = call(
            dunders,
            f"states:{function}",
            arguments,
            test=bool(dunders["__opts__"].get("test")),
            saltenv=dunders.get("__env__"),
            subject=str(dunders.get("__low__", {}).get("__id__", arguments["name"])),
            **sequence.join(dunders),
        )
    except (CommandExecutionError, SaltInvocationError) as error:
        return {"name": arguments["name"], "result": False, "comment": str(error), "changes": {}}
    if _clash():
        result["warnings"] = _clash() + result.get("warnings", [])
    return result


def call(
    dunders: Scope, function: str, arguments: Scope, host: type[Host] = _JobHost, **job: Any
) -> Any:
    """Call a function in the job's bridge, which is started on first use."""
    _clash()
    flat = {**arguments, **arguments.get("kwargs", {})}
    given = {k: v for k, v in flat.items() if k != "kwargs" and not k.startswith("__")}
    context = dunders["__context__"]
    key = f"{__name__}.{threading.get_ident()}"
    if key not in context or not context[key].process.is_running():
        context[key] = Bridge()
    with contextlib.closing(host(dunders, given)) as callbacks:
        value, retcode = context[key].call(callbacks, function, given, **job)
    # Salt never resets it between the functions of unless and onlyif, so each sets it, as cmd.run.
    if retcode or function.startswith("modules:"):
        context["retcode"] = retcode
    return value
