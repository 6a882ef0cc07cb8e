"""Renders one template twice: by the bridge, and by Salt alone."""

import copy
import re
from dataclasses import dataclass

from salt.exceptions import CommandExecutionError, SaltRenderError

PLACE = {"tplfile": "shop/t.yaml", "tpldir": "shop", "tpldot": "shop"}


@dataclass
class Outcome:
    text: str | None = None
    error: str | None = None
    engine: str | None = None
    reason: str | None = None


def by_salt(functions, template, context):
    template = template.removeprefix("\ufeff")  # a file's byte order mark is no part of its text
    try:
        text = functions["file.apply_template_on_contents"](
            template, "jinja", PLACE | copy.deepcopy(context), None, "base"
        )
    except SaltRenderError as error:
        return Outcome(error=error.error.partition("\n")[0])
    if text.startswith("Traceback"):  # of a failure in Salt's handling of an error
        return Outcome(error=text.splitlines()[-1])
    return Outcome(text=_without_addresses(text))


def by_bridge(minion, functions, template, context):
    # From the minion's disk, as the file server would take longer than both renderers.
    minion.write(PLACE["tplfile"], template.encode())
    source = str(minion.files / PLACE["tplfile"])
    try:
        (file,) = functions["kubernetes.render"](source, "jinja", PLACE | context)
    except CommandExecutionError as error:
        return Outcome(error=str(error))
    return Outcome(_without_addresses(file["text"]), None, file["engine"], file["reason"])


def compare(minion, functions, template, context):
    """Return the bridge's outcome, which has Salt's very text, or fails as Salt does."""
    ours = by_bridge(minion, functions, template, context)
    theirs = by_salt(functions, template, context)
    assert ours.text == theirs.text, f"{template!r} with {context!r}\n{ours}\n{theirs}"
    return ours


def _without_addresses(text):
    """A method or a generator prints where it is in memory."""
    return re.sub(r"(?i)0x[0-9a-f]{10,}", "0x", text)
