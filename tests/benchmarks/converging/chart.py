"""The manual's chart: a panel of bars for each row in which a peer took part."""

import matplotlib as mpl
from matplotlib.figure import Figure

from tests.benchmarks.converging.stage import FLOOR, HELM, KAPP, KUBECTL, OLD, OURS

PEERS = {KUBECTL: "#5b7fc7", HELM: "#7a5bc7", KAPP: "#c75b8a", OLD: "#c98a3d"}
COLOURS = {OURS: "#1a7f64", **PEERS, FLOOR: "#9a9a9a"}
STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "same IDs on each run"}


@mpl.rc_context(STYLE)
def draw(tables, path):
    """tables has, for each added round trip, the figures of each title."""
    titles = [title for title, row in tables[0].items() if row.keys() & PEERS]
    heights = [len(tables[0][title]) for title in titles]
    sheet = Figure(figsize=(9, 0.3 * sum(heights)), layout="constrained")
    columns = sheet.subfigures(ncols=len(tables))
    for column, (delay, table) in zip(columns, tables.items(), strict=True):
        heading = f"{delay} ms of added round trip" if delay else "server on the same machine"
        column.suptitle(heading, fontweight="bold")
        panels = column.subplots(len(titles), height_ratios=heights)
        for panel, title in zip(panels, titles, strict=True):
            _bars(panel, title.replace("`", ""), table[title])
    sheet.savefig(path, metadata={"Date": None, "Creator": None})


def _bars(panel, title, figures):
    times = [figure.median * 1000 for figure in figures.values()]
    bars = panel.barh(list(figures), times, color=[COLOURS[name] for name in figures])
    panel.bar_label(bars, fmt="{:,.0f} ms", padding=3)
    panel.set_title(title, loc="left", fontsize=9)
    panel.set(xticks=[], xlim=(0, 1.3 * max(times)))
    panel.invert_yaxis()
    panel.tick_params(length=0)
    panel.spines[["top", "right", "bottom"]].set_visible(False)
