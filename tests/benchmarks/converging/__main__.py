import argparse

from tests.benchmarks.converging import cases, stage
from tests.benchmarks.converging.stage import FLOOR, KUBECTL, OLD, OURS

COLUMNS = [OURS, KUBECTL, OLD, FLOOR]
DELAYS = [0, 20]


def cell(figure):
    if figure is None:
        return ""
    return f"{figure.median * 1000:,.0f} ({figure.requests:,}) [{min(figure.times)*1000:.0f}-{max(figure.times)*1000:.0f}]"


def main():
    by_name = {case.__name__: case for case in cases.ALL}
    parser = argparse.ArgumentParser()
    parser.add_argument("--case", action="append", choices=by_name)
    parser.add_argument("--delay", action="append", type=int)
    parser.add_argument("--quick", action="store_true", help=f"leave {OLD} out")
    options = parser.parse_args()
    wanted = [name for name in COLUMNS if name != OLD or not options.quick]
    for delay in options.delay or DELAYS:
        for case in options.case or by_name:
            with stage.start(delay, wanted) as started:
                for title, figures in by_name[case](started):
                    cells = [cell(figures.get(name)) for name in COLUMNS]
                    print("|", " | ".join([title, *cells]), "|", flush=True)


main()
