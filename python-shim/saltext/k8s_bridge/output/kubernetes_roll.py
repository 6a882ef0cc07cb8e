"""Shows what the runner kubernetes.roll_nodes returns: any previews, a table, and a comment."""

from __future__ import annotations

from typing import Any

import salt.output

__opts__: dict[str, Any]


def output(data: Any, **kwargs: Any) -> str:
    def show(outputter: str, value: Any) -> Any:
        return salt.output.get_printout(outputter, {**__opts__, "output": outputter})(value)

    parts = []
    for node, preview in data.get("nodes", {}).items():
        lists = {key: items for key, items in preview.items() if items and key != "states"}
        parts += [show("nested", {f"Node {node}": lists})] if lists else []
        parts += [show("highstate", {node: preview["states"]})] if preview["states"] else []
    return "\n\n".join([*parts, _table(data["rows"]), data["comment"]])


def _table(rows: list[dict[str, Any]]) -> str:
    """Salt's own table sorts the columns by name, and cuts long cells."""
    columns = [
        [key.upper(), *("" if row[key] is None else str(row[key]) for row in rows)]
        for key in rows[0]
    ]
    padded = [
        [cell.ljust(max(map(len, column))) for cell in column]
        for column in columns
        if any(column[1:])
    ]
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))
