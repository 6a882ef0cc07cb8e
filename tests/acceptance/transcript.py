"""Comparing what the manual shows of some output with the real output."""

import doctest
import re

# What differs from run to run.
_VARYING = {
    r"Started: .*|Duration: .*|Total run time: .*": "TIMING",
    r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?": "TIME",
    r"\w{3} \w{3} [ \d]\d [\d:]{8} \d{4}": "DATE",
    r"\b\d{20}\b": "JOB",
    r'plan1-\S+|"?\b[0-9a-f]{32}\b"?': "HASH",
    r"(-[2456789b-df-hj-np-tv-xz]{5,10})?-[2456789b-df-hj-np-tv-xz]{5}\b": "-POD",
    r"restarts: \d+": "COUNT",
    r"\b\d+s\b": "SECONDS",
    # A crashing container may be caught before its back-off, or in its next run.
    r"CrashLoopBackOff: ": "",
    r"The log of its previous run": "Its log",
}


def _steady(text):
    for pattern, word in _VARYING.items():
        text = re.sub(pattern, word, text)
    return text


def matches(shown, real):
    """As in a doctest, `...` stands for any text."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(_steady(shown), _steady(real), flags)


def commands_in(text):
    """Return each command of a console block, with the output that is shown for it."""
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
