"""The method of Nakatoh, Ohmori and Hirokawa (2005), as published.

"Automatic Extraction of Input Form Information from Web Databases", IPSJ SIG Technical Report
2005(42). A form is a list of inputs, in which each run of text is one more input, a *word*. An
input's *pointers* are the numbers of the inputs that may be its label.
"""

from bisect import bisect_right
from collections import defaultdict
from typing import Any

import msgspec

from tsurube.forms.controls import CHECK_TYPES, TEXT_TYPES, Control, FormTree, read_forms
from tsurube.forms.submit import action_url, method
from tsurube.html import UNSEEN, Element, Node, Text, Tree, squeeze

_UNWRAPPED = frozenset("address font label b i u s tt sup sub nobr center a".split())  # noqa: SIM905


class _Input(msgspec.Struct, eq=False):
    type: str
    cell: Element | None
    control: Control | None = None
    values: list[str] = []
    terms: list[str] = []
    initials: list[str] = []
    number: int = 0
    pointers: list["_Input"] = []


def paper_forms(tree: Tree) -> list[dict[str, Any]]:
    """Each form's method, action and numbered inputs, with their pointers."""
    forms = [form for form in read_forms(tree) if form.element]
    page = _Page(forms)
    page.read(tree.body, None, None)
    rows = []
    for form in forms:
        inputs = _fold_groups(page.inputs[form.index])
        for number, item in enumerate(inputs, 1):
            item.number = number
        _point(tree, inputs)
        rows.append(_row(form, inputs))
    return rows


class _Page:
    """Steps 1 and 2: the words and controls of each form, with each select as one input."""

    def __init__(self, forms: list[FormTree]) -> None:
        self.controls = {c.element: (form.index, c) for form in forms for c in form.controls}
        self.starts = {form.element: form.index for form in forms}
        self.left = {form.index: len(form.controls) for form in forms}
        self.inputs: defaultdict[int, list[_Input]] = defaultdict(list)
        self.pieces: list[str] = []
        # A form opened inside a table has no children, but lasts until its last control.
        self.unclosed: int | None = None

    def read(self, node: Node, form: int | None, cell: Element | None) -> None:
        for child in node.children:
            if type(child) is Text:
                self.pieces.append(child.data)
            elif type(child) is not Element or child.tag in ("script", "style"):
                continue
            elif child.tag in _UNWRAPPED:
                self.read(child, form, cell)
            else:
                self._end_word(form, cell)
                if child in self.controls:
                    self._add(*self.controls[child], cell)
                elif child.tag not in UNSEEN:
                    inner = self.starts.get(child, form)
                    if child in self.starts and self.left[self.starts[child]]:
                        self.unclosed = inner
                    within = child if child.tag in ("td", "th") else cell
                    self.read(child, inner, within)
                    self._end_word(inner, within)

    def _end_word(self, form: int | None, cell: Element | None) -> None:
        word = squeeze("".join(self.pieces))
        self.pieces.clear()
        owner = self.unclosed if form is None else form
        if word and owner is not None:
            self.inputs[owner].append(_Input("word", cell, terms=[word]))

    def _add(self, form: int, control: Control, cell: Element | None) -> None:
        self.left[form] -= 1
        if not self.left[form]:
            self.unclosed = None
        item = _Input("other", cell, control, [control.value])
        if control.type == "select":
            item.type, item.values = "select", [choice.value for choice in control.choices]
            item.terms = [choice.label for choice in control.choices]
            item.initials = control.initial
        elif control.type in CHECK_TYPES:
            item.type, item.terms = control.type, [""]
            item.initials = control.initial
        elif control.type in TEXT_TYPES or control.type == "textarea":
            item.type, item.initials = "text", [control.value] if control.value else []
        self.inputs[form].append(item)


def _fold_groups(inputs: list[_Input]) -> list[_Input]:
    """Step 3: consecutive radio buttons or checkboxes of one name, each with the word after it."""
    folded: list[_Input] = []
    for item in inputs:
        last = folded[-1] if folded and folded[-1].type in CHECK_TYPES else None
        if last and item.type == "word" and not last.terms[-1]:
            last.terms[-1] = item.terms[0]
        elif last and item.type == last.type and _name(item) == _name(last):
            last.values += item.values
            last.terms += item.terms
            last.initials += item.initials
        else:
            folded.append(item)
    return folded


def _point(tree: Tree, inputs: list[_Input]) -> None:
    """Steps 6 to 9: up to three candidates in a table, and one outside."""
    shown = [item for item in inputs if not (item.control and item.control.type == "hidden")]
    firsts: dict[Element, _Input] = {}
    for item in shown:
        if item.cell:
            firsts.setdefault(item.cell, item)
    edges = _edges(tree, firsts)
    for before, item in zip([None, *shown], shown, strict=False):
        if item.type != "word":
            left, top = edges.get(item.cell, (None, None))
            labels = [label for c in (left, before, top) if c for label in _stands_for(c)]
            item.pointers = list(dict.fromkeys(labels))


def _stands_for(candidate: _Input) -> list[_Input]:
    """An input stands for its own label, but a pull-down can itself be a label."""
    return [candidate] if candidate.type in ("word", "select") else candidate.pointers[:1]


def _edges(tree: Tree, firsts: dict[Element, _Input]) -> dict[Element | None, list[_Input | None]]:
    """For each cell, the leftmost input of its row and the topmost of its column.

    Only cells with an input are looked at, which drops the empty rows and columns (step 7).
    """
    tables: defaultdict[Element, list[Element]] = defaultdict(list)
    for element in firsts:
        if table := element.closest("table"):
            tables[table].append(element)
    edges: dict[Element | None, list[_Input | None]] = {}
    for table, elements in tables.items():
        grid = tree.grid(table)
        cells = [grid.cells[element] for element in elements if element in grid.cells]
        columns = sorted({cell.column for cell in cells})
        left: dict[int, _Input] = {}
        top: dict[int, _Input] = {}
        for cell in cells:
            if cell.row not in left:
                filled = (c.element for c in grid.rows[cell.row] if c.element in firsts)
                left[cell.row] = firsts[next(filled)]
            start = bisect_right(columns, cell.column) - 1
            for column in columns[start : bisect_right(columns, cell.column + cell.columns - 1)]:
                top.setdefault(column, firsts[cell.element])
            ends = left[cell.row], top[cell.column]
            # What shares an input's cell is neither to its left nor above it in the grid.
            edges[cell.element] = [None if end.cell == cell.element else end for end in ends]
    return edges


def _name(item: _Input) -> str:
    return item.control.name if item.control else ""


def _row(form: FormTree, inputs: list[_Input]) -> dict[str, Any]:
    """Steps 4 and 5, and each field's first candidate as its one label."""
    return {
        "index": form.index,
        "number": form.index + 1,
        "method": method(form),
        "action": action_url(form),
        "inputs": [
            {
                "number": item.number,
                "type": item.type,
                "name": _name(item),
                "values": item.values,
                "terms": item.terms,
                "pointers": [pointer.number for pointer in item.pointers],
                "initials": item.initials,
            }
            for item in inputs
        ],
        "fields": [_field(item, item.control) for item in inputs if item.control],
    }


def _field(item: _Input, control: Control) -> dict[str, Any]:
    first = item.pointers[0] if item.pointers else None
    return {
        "name": control.name,
        "type": control.type,
        "label": first.terms[0] if first and first.type == "word" else "",
        "label_field": _name(first) or None if first else None,
    }
