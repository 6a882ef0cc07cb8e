"""The pages of the manual, and the examples in them."""

import re
from dataclasses import dataclass

from tests.harness.programs import ROOT

DOCS = ROOT / "docs"
_BLOCK = re.compile(r"^(?:<!-- (.*?) -->\n)?```(\w*)\n((?s:.*?))^```", re.MULTILINE)


@dataclass
class Block:
    note: str
    """What a comment on the line above says to the tests."""
    language: str
    text: str

    @property
    def path(self):
        """Return where a file is to be saved, which its first line says, or None."""
        named = re.match(r"# (/(?:srv|etc)/\S+)\n", self.text)
        return named and named[1]


def blocks_of(page):
    return [Block(*found) for found in _BLOCK.findall((DOCS / page).read_text())]


def block_with(page, text):
    """Return the one block of a page that holds this text."""
    (found,) = (each.text for each in blocks_of(page) if text in each.text)
    return found


def files_of(page):
    """Return the files that a page shows, by their path below /srv."""
    shown = [each for each in blocks_of(page) if (each.path or "").startswith("/srv/")]
    return {each.path.removeprefix("/srv/"): each.text for each in shown}


def is_generated(page):
    return (DOCS / page).read_text().startswith("<!-- Generated")


def pages(*patterns):
    return sorted(str(path.relative_to(DOCS)) for each in patterns for path in DOCS.glob(each))
