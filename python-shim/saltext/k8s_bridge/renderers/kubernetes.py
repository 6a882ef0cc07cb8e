"""Makes an SLS file that is a manifest into one kubernetes.manifest_present state."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

from salt.exceptions import CommandExecutionError, SaltRenderError

from saltext.k8s_bridge import forward


def render(
    data: Any, saltenv: str = "base", sls: str = "", argline: str = "", **kwargs: Any
) -> dict[str, Any]:
    """The state's ID is the name of the SLS, and its other arguments are on the first line.

    .. code-block:: yaml

        #!jinja|kubernetes namespace=shop
    """
    if not isinstance(data, str) and not hasattr(data, "read"):
        raise SaltRenderError("#!kubernetes takes text, so no yaml or json may come before it")
    path = Path(kwargs.get("tmplpath") or "")
    try:
        arguments = {
            "text": data if isinstance(data, str) else data.read(),
            "first_line": path.read_bytes().partition(b"\n")[0] if path.is_file() else "",
            "options": shlex.split(argline),
        }
        return {sls or path.stem: forward.call(globals(), "hooks:manifest_as_sls", arguments)}
    except (CommandExecutionError, ValueError) as error:
        raise SaltRenderError(str(error)) from None
