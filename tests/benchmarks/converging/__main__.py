"""The time to converge a cluster, beside other tools and the server alone."""

import argparse
import shutil

from tests.benchmarks.converging import cases, chart, stage
from tests.benchmarks.converging.stage import FLOOR, HELM, KAPP, KUBECTL, OLD, OURS
from tests.harness.programs import ROOT

COLUMNS = [OURS, KUBECTL, HELM, *[KAPP] * bool(shutil.which(KAPP)), OLD, FLOOR]
DELAYS = [0, 20]
CHART = ROOT / "docs/topics/performance.svg"


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def cell(figure):
    if figure is None:
        return ""
    return f"{figure.median * 1000:,.0f} ({figure.requests:,})"


def measure(delay, chosen, wanted):
    """Print a table, and return its figures by title."""
    print(f"\nWith {delay} ms added to the round trip, in ms (and requests):\n")
    print_row("work", *COLUMNS)
    print_row("---", *["---:"] * len(COLUMNS))
    rows = {}
    for case in chosen:
        # What one case leaves in a cluster would slow the next.
        with stage.start(delay, wanted) as started:
            for title, figures in case(started):
                print_row(title, *(cell(figures.get(name)) for name in COLUMNS))
                rows.setdefault(title, figures)
    return rows


def main():
    by_name = {case.__name__: case for case in cases.ALL}
    parser = argparse.ArgumentParser()
    parser.add_argument("--case", action="append", choices=by_name)
    parser.add_argument("--delay", action="append", type=int, help="in ms")
    parser.add_argument("--quick", action="store_true", help="leave the other tools out")
    options = parser.parse_args()
    wanted = [OURS, FLOOR] if options.quick else COLUMNS
    chosen = [by_name[name] for name in options.case or ()]
    tables = {
        delay: measure(delay, chosen or (cases.REMOTE if delay else cases.ALL), wanted)
        for delay in options.delay or DELAYS
    }
    if not (options.case or options.delay or options.quick):
        chart.draw(tables, CHART)


main()
