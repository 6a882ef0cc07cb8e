"""The resources that the minion has found.

Salt rebuilds its loaders for each job, but a job inherits this module from the
daemon that forked it.
"""

from __future__ import annotations

import logging
from typing import Any

import salt.loader
import salt.utils.ctx
import salt.utils.resources
from salt.exceptions import CommandExecutionError, SaltInvocationError

from saltext.k8s_bridge.bridge import Bridge
from saltext.k8s_bridge.host import Host

log = logging.getLogger(__name__)

TYPE = "kubernetes"

grains: dict[str, dict[str, Any]] = {}
"""The grains of each resource, by its ID."""

aliases: dict[str, str] = {}
"""The ID that each alias stands for."""


def refresh(opts: dict[str, Any]) -> None:
    """Ask the cluster, and keep what is known if that fails. Salt calls this in every job."""
    global grains, aliases
    if "data" in salt.utils.ctx.get_request_context():
        return
    # Salt discovers resources before it has loaded any execution module.
    host = Host({"__salt__": salt.loader.raw_mod(opts, "config", None)})
    config = salt.utils.resources.pillar_resources_tree(opts)[TYPE]
    try:
        bridge = Bridge()
        try:
            found, _ = bridge.call(host, "hooks:resource.discover", {"config": config})
        finally:
            bridge.process.stop()
    except SaltInvocationError as error:
        # The faulty block may have been meant to narrow the targets.
        log.error("No %s resource is registered: %s", TYPE, error)
        grains, aliases = {}, {}
    except CommandExecutionError as error:
        log.error("Cannot discover %s resources: %s", TYPE, error)
    else:
        grains, aliases = found["grains"], found["aliases"]
