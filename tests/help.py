"""The examples in the help and the manual, as Salt reads them."""

import re
import shlex
import textwrap

import salt.utils.args

from tests import manual

# The guides have tests of their own, and the generated pages repeat the help.
PAGES = [
    page
    for page in manual.pages(
        "../README.md", "index.md", "choosing.md", "topics/*.md", "reference/*"
    )
    if not manual.is_generated(page)
]


def example_in(doc):
    """Return the command line or the SLS with which a function's help ends."""
    return textwrap.dedent(doc.rpartition("Example:")[2]).strip()


def command_lines_of_the_manual():
    text = "".join(block.text for page in PAGES for block in manual.blocks_of(page))
    return re.findall(r"^salt(?:-call)? [^>#\n]*[^>#\s]", text, re.MULTILINE)


def job_of(line):
    """Return the words of a command line from its function on."""
    words = [word for word in shlex.split(line) if not word.startswith("--out=")]
    return words[next(i for i, word in enumerate(words) if re.fullmatch(r"\w+\.\w+", word)) :]


def run_example(minion, line):
    function, *words = job_of(line)
    args, kwargs = salt.utils.args.parse_input(words, condition=False)
    return minion.call(function, *args, **kwargs)


def in_order(examples, first="", last=""):
    """Return the values of a map by function name. Some need what others make or delete."""
    first, last = first.split(), last.split()
    names = [*first, *sorted(examples.keys() - {*first, *last}), *last]
    return [examples[name] for name in names]
