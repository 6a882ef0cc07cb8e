"""The files that the manual shows."""

import re

from tests.harness.programs import ROOT


def examples(page):
    """Return the files that a page shows, by the name in the comment that each starts with."""
    text = (ROOT / "docs/topics" / page).read_text()
    return dict(re.findall(r"^```\w+\n# /srv/(\S+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
