"""The label and value pairs of detail pages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

from tsurube.html import Element, Tree, squeeze
from tsurube.rules.elements import value_text
from tsurube.rules.labels import Labels, clean_label, label_key, opening_label
from tsurube.rules.passages import Passage
from tsurube.wrappers.sample import Sample, SamplePage

_MAX_LABEL = 40
_MAX_LABEL_WORDS = 5
_MAX_VALUE = 2000
_COLONS = ":："
# Pairs this many lines or fewer apart are one block.
_BLOCK_GAP = 4

Pair = tuple[int, str, str]


def labelled_values(trees: Sequence[Tree]) -> list[dict[str, str]]:
    """For pages of one template, each page's values by their labels."""
    sample = Sample([SamplePage(tree) for tree in trees])
    pages = [sorted(_pairs(sample, page), key=lambda pair: pair[0]) for page in sample.pages]
    distinct = {tuple(pair[1:] for pair in pairs) for pairs in pages}
    counts = Counter(pair for pairs in distinct for pair in set(pairs))
    fixed = {pair for pair, count in counts.items() if count == len(distinct) > 1}
    found = []
    for pairs in pages:
        labelled: dict[str, str] = {}
        for block in _blocks(pairs):
            # One value may be the same on every page. A whole block that is, is the site's own.
            if not all(pair[1:] in fixed for pair in block):
                for _, label, value in block:
                    labelled.setdefault(label, value)
        found.append(labelled)
    return found


def _blocks(pairs: list[Pair]) -> list[list[Pair]]:
    blocks: list[list[Pair]] = []
    for pair in pairs:
        if not blocks or pair[0] - blocks[-1][-1][0] > _BLOCK_GAP:
            blocks.append([])
        blocks[-1].append(pair)
    return blocks


def _pairs(sample: Sample, page: SamplePage) -> Iterator[Pair]:
    for at, line in enumerate(page.lines):
        first = line.nodes[0]
        if page.regions.is_aside(page.holder(first)) or page.place_of(first).control:
            continue
        pairs = _from_cells(page, line) or _from_line(sample, page, at)
        for label, value in pairs:
            label = clean_label(label)
            if _is_label(label) and 0 < len(value) <= _MAX_VALUE:
                yield at, label, value


def _from_cells(page: SamplePage, line: Passage) -> list[tuple[str, str]]:
    """The pair that starts at a term or a table's cell."""
    cell = line.element.closest("dt, th, td")
    if cell is None or [p.text for p in page.passages(cell, "text")] != [line.text]:
        return []
    siblings = (other for other in cell.next_siblings if type(other) is Element)
    following = (other for other in siblings if other.text.strip() not in tuple(_COLONS))
    if cell.tag == "dt":
        values = takewhile(lambda other: other.tag == "dd", following)
        return [(line.text, ", ".join([_value(page, one) for one in values]))]
    table, value = cell.closest("table"), next(following, None)
    grid = page.tree.grid(table) if table else None
    if grid is None or cell not in grid.cells:
        return []
    own = grid.cells[cell]
    row = [one for one in grid.rows[own.row] if one.element.text.strip() not in tuple(_COLONS)]
    if len(row) > 1 and all(other.element.tag == "th" for other in row):
        below = grid.at(1, own.column) if own.row == 0 and len(grid.rows) == 2 else None
        return [(line.text, _value(page, below.element))] if below else []
    if value is None or value.tag != "td" or value.select_one("table, input, select, textarea"):
        return []
    is_list = len(grid.rows[0]) > 1 and all(other.element.tag == "th" for other in grid.rows[0])
    paired = len(row) == 2 and own.column == 0 and not page.place_of(line.nodes[0]).link
    marked = cell.tag == "th" or page.rank(line) > 0
    if line.text[-1] in _COLONS or (not is_list and (paired or (marked and len(row) % 2 == 0))):
        return [(line.text, _value(page, value).lstrip(_COLONS + " "))]
    return []


def _from_line(sample: Sample, page: SamplePage, at: int) -> list[tuple[str, str]]:
    """The pairs in "Label: value", or in a label with its value on the next line."""
    line = _as_a_value(page, page.lines[at])
    texts = [squeeze(node.data) for node in line.nodes]
    labels = [one for one in texts[:-1] if one[-1] in _COLONS and len(one) > 1]
    if len(labels) > 1 and line.text.startswith(labels[0]):
        written = {label_key(label): label for label in labels}
        pairs = Labels(labels).split(line.text)
        return [(written.get(key, key), value.strip(" ,;|/")) for key, value in pairs if key]
    if page.place(line.element).heading == 1:
        return []
    if inner := opening_label(line.text):
        # In "Dune: Messiah" the colon is the value's own, and no other page has that label.
        apart = texts[0].rstrip(_COLONS) == inner.rstrip(_COLONS + " ")
        shared = sum(any(t.startswith(inner) for t in p.texts) for p in sample.pages[:8]) > 1
        alone = len(sample.pages) == 1 and not page.place(line.element).heading
        return [(inner, line.text[len(inner) :].strip())] if apart or shared or alone else []
    below = page.lines[at + 1 : at + 2]
    if line.text[-1] in _COLONS and below and not page.rank(below[0]):
        return [(line.text, _as_a_value(page, below[0]).text)]
    return []


def _value(page: SamplePage, element: Element) -> str:
    return value_text(element, page.unread(element))


def _as_a_value(page: SamplePage, line: Passage) -> Passage:
    """A line of the page as a wrapper would read it: with its cents, and without its footnotes."""
    own = page.passages(line.element, "lines") if len(line.nodes) > 1 else []
    return next((one for one in own if one.nodes[0] == line.nodes[0]), line)


def _is_label(label: str) -> bool:
    short = len(label) <= _MAX_LABEL and label.count(" ") < _MAX_LABEL_WORDS
    return short and any(map(str.isalpha, label))
