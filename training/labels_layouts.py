"""The ways in which pages lay out labels and fields. Each turns (label, field) pairs into HTML."""

from collections.abc import Callable
from typing import NamedTuple

Rows = list[tuple[str, str]]


class Layout(NamedTuple):
    """`aside` sets a text that is no label, such as a section's heading, between two rows."""

    row: str
    around: str = "{}"
    aside: str = "<div>{}</div>"


def _table(row: str) -> Layout:
    return Layout(row, "<table>{}</table>", "<tr><td colspan=3>{}")


# The label has a cell or a block to itself, so anything may share the field's.
ROOMY = [
    _table("<tr><th>{}<td>{}"),
    _table("<tr><td>{}<td>{}"),
    _table("<tr><td>{}<td>{}")._replace(aside="<tr><td><td>{}"),
    _table("<tr><td class=fieldLabel>{}<td>{}<td>"),
    _table("<tr><td><b>{}</b><td>&nbsp;<td>{}"),
    _table("<tr><td><img src=dot.gif><td><font size=2>{}</font><td>:<td>{}"),
    _table("<tr><td><div>{}</div><td><div>{}</div>"),
    _table("<tr><td><span>{}</span><td><table><tr><td>{}</table>"),
    _table("<tr><td>{}<tr><td>{}"),
    _table("<tr><td>{}<td><tr><td><td>{}")._replace(aside="<tr><td><td>{}"),
    _table("<tr><td colspan=2><b>{}</b><tr><td>&nbsp;<td>{}<tr><td colspan=2><hr>"),
    Layout("<dt>{}<dd>{}", "<dl>{}</dl>", "</dl><div>{}</div><dl>"),
    Layout("<dl><dt><span>{}</span><dd>{}</dl>"),
    Layout("<li><span>{}</span><div>{}</div>", "<ul>{}</ul>", "<li>{}"),
    Layout("<div><div>{}</div><div>{}</div></div>"),
    Layout("<div class=left>{}</div><div class=right>{}</div>"),
    Layout("<div><label>{}</label><div>{}</div></div>"),
    Layout("<div><label class=control-label>{}</label><div><div>{}</div></div></div>"),
    Layout("<div><div class=name><label>{}</label></div><div class=value>{}</div></div>"),
    Layout("<div><p class=ttl>{}</p><div>{}</div></div>"),
    Layout("<h4>{}</h4><div>{}</div>"),
    Layout("<div><h3>{}</h3>{}</div>"),
    Layout("<fieldset><legend>{}</legend>{}</fieldset>"),
    Layout("<details><summary>{}</summary><div>{}</div></details>"),
    Layout("<div><button type=button aria-expanded=false>{}</button><div hidden>{}</div></div>"),
]
# In these, a hint before the field could not be told from a label.
TIGHT = [
    Layout("<p>{} {}", aside="<p>{}"),
    Layout("{} {}<br>", aside="{}<br><br>"),
    Layout("{}<br>{}<br>"),
    Layout("<p>{}<br>{}", aside="<p>{}"),
    Layout("<b>{}</b> {} "),
    Layout("<span>{}</span><span>{}</span>", "<div>{}</div>"),
    Layout("<div><span>{}</span>{}</div>"),
    Layout("<label>{}</label>{}"),
    Layout("<td>{}<br>{}", "<table><tr>{}</table>", "<tr><td colspan=3>{}<tr>"),
    _table("<tr><td>{} {}"),
]
# The label follows the box. These hold plain boxes only.
TRAILING = [
    Layout("<p>{1} {0}"),
    Layout("{1} {0}<br>"),
    Layout("<div>{1}<label>{0}</label></div>"),
    Layout("<div>{1}<br><small>{0}</small></div>"),
    _table("<tr><td>{1}<td>{0}"),
]


def _paired(rows: Rows) -> str:
    cells = [f"{'<tr>' * (i % 2 == 0)}<td>{a}<td>{b}" for i, (a, b) in enumerate(rows)]
    return f"<table>{''.join(cells)}</table>"


def _headed(rows: Rows) -> str:
    bands = (rows[i : i + 3] for i in range(0, len(rows), 3))
    lines = ("<tr><td>" + "<td>".join(side) for band in bands for side in zip(*band, strict=True))
    return f"<table>{''.join(lines)}</table>"


def _subheaded(rows: Rows) -> str:
    lines = "<tr>".join(f"<td>{a}<td>{b}" for a, b in rows)
    return f"<table><tr><td rowspan={len(rows)}>Ryhmä{lines}</table>"


def _tall(rows: Rows) -> str:
    """Each heading covers two rows, the first with radio buttons that say how to compare."""
    radios = "<input type=radio name=r{0}>A1 <input type=radio name=r{0}>B2"
    lines = (
        f"<tr><th rowspan=2>{a}<td>{radios.format(i)}<tr><td>{b}" for i, (a, b) in enumerate(rows)
    )
    return f"<table>{''.join(lines)}</table>"


def _typed(rows: Rows) -> str:
    """A database's columns, each with its type, under a row of headings."""
    lines = (f"<tr><td>{a}<td>{('INT', 'text', 'DATE')[len(a) % 3]}<td>{b}" for a, b in rows)
    return f"<table><tr><th>Column<th>Type<th>Value{''.join(lines)}</table>"


def _two_columns(rows: Rows) -> str:
    """All the labels in one cell, and all the fields in the next."""
    labels, fields = zip(*rows, strict=True)
    return f"<table><tr><td>{'<br>'.join(labels)}<td>{'<br>'.join(fields)}</table>"


GRIDS: list[Callable[[Rows], str]] = [_paired, _paired, _headed, _headed, _subheaded, _tall, _typed]
# For plain boxes only.
PLAIN_GRIDS: list[Callable[[Rows], str]] = [_two_columns, _headed]

# How the boxes under one heading are given their own labels: each box, and all of them.
SUBLABELS = [
    ("{0} {1} ", "{}"),
    ("{0} {1}<br>", "{}"),
    ("{0}：{1} ", "{}"),
    ("<span>{0}</span>{1}", "{}"),
    ("<p>{0} {1}</p>", "{}"),
    ("<div><span>{0}</span>{1}</div>", "{}"),
    ("<div><div>{0}</div><div>{1}</div></div>", "<div>{}</div>"),
    ("<div>{0}<br>{1}</div>", "{}"),
    ("<div>{1}<br><small>{0}</small></div>", "{}"),
    ("<div>{1}<div>{0}</div></div>", "<div>{}</div>"),
    ("<span>{1}<label>{0}</label></span>", "{}"),
    ("<td>{1}<br><font size=1>{0}</font>", "<table><tr>{}</table>"),
    ("<td>{0}<br>{1}", "<table><tr>{}</table>"),
    ("<tr><td>{0}<td>{1}", "<table>{}</table>"),
]
