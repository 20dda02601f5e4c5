"""A table that fits the terminal's width, with wide characters counted as two.

rich measures the text. Its own tables take over a millisecond a row, and squeeze a table of many
columns until none can be read.
"""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

import click
from rich.cells import cell_len, chop_cells

from tsurube.cli.terminal import clear_progress, plain

_GAP = "  "
# Narrower than this, a column of words is unreadable, and the rows are listed one by one instead.
_MIN_WIDTH = 10
_MAX_LINES = 3


def print_table(
    rows: Sequence[Mapping[str, str]], columns: Sequence[str] = (), optional: Sequence[str] = ()
) -> None:
    """`optional` columns are shown only if they fit whole. A pipe has no width to fit."""
    clear_progress()
    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    table = {name: [_line(name), *(_line(row.get(name, "")) for row in rows)] for name in columns}
    wanted = {name: max(map(cell_len, cells)) for name, cells in table.items()}
    room = shutil.get_terminal_size((80 if sys.stdout.isatty() else 10**6, 0)).columns
    for name in reversed(optional):
        if _total(list(wanted.values())) > room and len(wanted) > 1:
            wanted.pop(name, None)
    widths = _share(list(wanted.values()), room)
    if widths is None:
        lines = _listed(list(table.values()), room)
    else:
        lines = _tabled([table[name] for name in wanted], widths)
    text = "".join(f"{line}\n" for line in lines)
    sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
    sys.stdout.buffer.flush()


def _line(text: str) -> str:
    return plain(" ".join(text.split()))


def _total(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _share(wanted: list[int], room: int) -> list[int] | None:
    """Narrow the widest columns until all fit."""
    for cap in range(max(min(max(wanted, default=0), room), _MIN_WIDTH), _MIN_WIDTH - 1, -1):
        if _total(widths := [min(width, cap) for width in wanted]) <= room:
            return widths
    return None


def _tabled(table: list[list[str]], widths: list[int]) -> Iterator[str]:
    styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for number, row in enumerate(zip(*table, strict=True)):
        cells = [_wrapped(cell, width) for cell, width in zip(row, widths, strict=True)]
        for parts in zip_longest(*cells, fillvalue=""):
            padded = (p + " " * (w - cell_len(p)) for p, w in zip(parts, widths, strict=True))
            line = _GAP.join(padded).rstrip()
            yield click.style(line, bold=True) if styled and not number else line
        if not number:
            yield _GAP.join("─" * width for width in widths)


def _listed(table: list[list[str]], room: int) -> Iterator[str]:
    names, *rows = zip(*table, strict=True)
    indent = min(max(map(cell_len, names)), room // 3)
    for row in rows:
        for name, cell in zip(names, row, strict=True):
            if cell:
                pair = _wrapped(name, indent), _wrapped(cell, room - indent - len(_GAP))
                for left, right in zip_longest(*pair, fillvalue=""):
                    yield f"{left}{' ' * (indent - cell_len(left))}{_GAP}{right}".rstrip()
        yield ""


def _wrapped(text: str, width: int) -> list[str]:
    """Break at spaces where there are any, and end in an ellipsis if the text is too long."""
    lines: list[str] = []
    width = max(width, 3)
    while cell_len(text) > width:
        if len(lines) == _MAX_LINES - 1:
            return [*lines, chop_cells(text[:width], width - 1)[0] + "…"]
        line = chop_cells(text[:width], width)[0]
        if (space := text.rfind(" ", len(line) // 2, len(line) + 1)) > 0:
            line = line[:space]
        lines.append(line)
        text = text[len(line) :].lstrip()
    return [*lines, text]
