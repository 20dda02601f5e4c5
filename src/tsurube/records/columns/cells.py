"""The columns of a table's rows. Under a heading, a cell is one value unless it shows otherwise."""

from msgspec.structs import replace

from tsurube.records.columns.aligning import columns_of
from tsurube.records.columns.column import Column
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.cutting import Source, sources_of
from tsurube.records.columns.locating import selector_of
from tsurube.records.columns.siblings import Occurrence
from tsurube.records.columns.template import Place, Template
from tsurube.records.columns.wholes import BADGES
from tsurube.rules.labels import label_key
from tsurube.rules.parts import Scope, parts_in
from tsurube.rules.rule import Field
from tsurube.words import fold


def table_columns(
    template: Template, scopes: list[Scope], terms: list[str]
) -> tuple[list[Column], list[str]]:
    """The columns of some rows, and the labels that stand inside their cells."""
    roots = [scope.root for scope in scopes]
    cells = _cell_places(template, scopes)
    plain = [
        source for place, cell in cells if not cell.header for source in _placed(place, cell, terms)
    ]
    columns, labels = columns_of(plain, roots)
    for place, cell in cells:
        if cell.header:
            own, more = _headed(place, cell, scopes, terms)
            for column in own:
                column.header = cell.header
            columns += own
            labels += more
        elif not any(element.text.strip() for _, element in place.found):
            # Its icons or its ticks are values, if they differ.
            drawn = whole_cell(place, cell)
            if len(set(drawn.texts)) > 1:
                columns.append(drawn)
    columns.sort(key=lambda column: column.field.column)
    return [column for column in columns if column.values], labels


def _cell_places(template: Template, scopes: list[Scope]) -> list[tuple[Place, Field]]:
    """A place for each column. Those of several tables are one if their headings agree."""
    found: dict[object, tuple[Field, list[Occurrence]]] = {}
    for number, scope in enumerate(scopes):
        texts, seen = scope.headings.texts, dict[str, int]()
        for at, cell in enumerate(scope.cells):
            header = texts[at] if at < len(texts) else ""
            is_again = at > 0 and cell == scope.cells[at - 1]
            if cell is None or cell in template.marks.hidden:
                continue
            if is_again and (not header or header == texts[at - 1]):
                continue
            seen[header] = seen.get(header, 0) + 1
            key = (label_key(header), seen[header]) if header else at
            if key not in found:
                found[key] = Field("", header=header, column=at + 1), []
            found[key][1].append((number, cell))
    return [(template.root(cells), field) for field, cells in found.values()]


def _placed(place: Place, cell: Field, terms: list[str]) -> list[Source]:
    sources = sources_of(place, terms)
    for source in sources:
        source.field = replace(source.field, header=cell.header, column=cell.column)
    return sources


def whole_cell(place: Place, cell: Field) -> Column:
    """The column that has all the text of a cell."""
    marks = place.template.marks
    column = Column(
        place, cell, {n: parts_in([element], marks, cell) for n, element in place.found}
    )
    column.header = cell.header
    return column


def _headed(
    place: Place, cell: Field, scopes: list[Scope], terms: list[str]
) -> tuple[list[Column], list[str]]:
    if not place.children:
        return [whole_cell(place, cell)], []
    sources = _placed(place, cell, terms)
    parts, labels = columns_of(sources, [scope.root for scope in scopes])
    extras = [part for part in parts if len(parts) > 1 and _is_extra(part)]
    usual = [p for p in parts if p not in extras and 2 * len(p.values) > len(place.found)]
    if len(usual) > 1 and any(map(_stands_out, usual)):
        for part in parts:
            part.cell = place
        return parts, labels
    if len(extras) == len(parts):
        extras = []
    # A badge is part of a cell's value, unless that turns out to be the title.
    whole = _cell_without(place, cell, [extra for extra in extras if not _is_a_badge(extra)])
    added = extras
    if len(usual) == 1:
        # What marks the one value in a cell, such as a link, still tells whether it is the title.
        whole.looks = main = usual[0].place
        if main.linked and all(part.field.take == "text" for part in parts):
            added = [p for p in parts if p in extras or p.place.names != main.names]
    bare = _cell_without(place, cell, added) if added else None
    if bare and bare.values.keys() == whole.values.keys():
        whole.undecorated = bare
    return [whole, *(extra for extra in extras if extra.place.struck)], []


def _cell_without(place: Place, cell: Field, parts: list[Column]) -> Column:
    selectors = dict.fromkeys(selector_of(part.place) for part in parts if part.place.parent)
    return whole_cell(place, replace(cell, without=", ".join(selectors)))


def _is_a_badge(extra: Column) -> bool:
    return not (extra.place.struck or extra.place.linked or extra.place.button)


def _is_extra(column: Column) -> bool:
    """Whether part of a cell is a badge, a command or a crossed-out price beside its value."""
    place = column.place
    if place.parent is None or place.block or column.field.take != "text":
        return False
    if place.struck:
        return column.kind == "money"
    if place.linked or place.button:
        return all(map(is_control_text, column.texts)) or fold(column.texts[0]) in BADGES
    return not BADGES.isdisjoint(place.words)


def _stands_out(column: Column) -> bool:
    """Whether part of a cell is marked as a thing of its own."""
    place = column.place
    is_named = place.parent is not None and place.meaning is not None
    return bool(column.label) or is_named or place.linked or place.heading or place.bold
