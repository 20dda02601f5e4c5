"""Put each record together from its slots: fields, title, link and typed values."""

import re

from tsurube.html import Element, Tree, squeeze
from tsurube.records.kinds import extract
from tsurube.records.listing import Record
from tsurube.records.names import OLD_PRICE, PRICE
from tsurube.records.pieces import Piece
from tsurube.records.rule import Column, RecordRule
from tsurube.records.slots import Slot, key_of
from tsurube.records.targets import address_of, has_names, image_at, link_at, row_address
from tsurube.records.template import Walk
from tsurube.records.titles import unlinked_title
from tsurube.safety import is_command
from tsurube.values import parse_column, parse_value

_SAMPLE = 12
_ELLIPSES = ("...", "…")
# A tracker's "Bug #12 (New): " before a title, or a timestamp after it.
_TRACKING = r"^(?:\w+ )?#\d+ \([\w ]+\): | [(\[]\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?[)\]]$"


def assemble(
    rule: RecordRule, slots: list[Slot], walks: list[Walk], values: list[list[Piece]], tree: Tree
) -> list[Record]:
    """A record for each walk. The first slot holds the titles."""
    rows = _fields(slots, walks, tree)
    links: dict[int, Element | None] = {}
    for slot in slots:
        if slot.column.name == slots[0].column.name:
            links = {number: piece.link for number, piece in slot.pieces.items()} | links
    named = rule.link is not None and has_names(rule.link, walks)
    titles = [row.get("title", "") for row in rows[:_SAMPLE]]
    titled = not all(map(is_command, titles))
    records = []
    for number, (walk, row) in enumerate(zip(walks, rows, strict=True)):
        link, title = links.get(number), row.get("title")
        url = link_at(rule.link, walk, tree, named) if rule.link is not None else None
        url = url or address_of(link, tree, titled) or row_address(walk.record, tree)
        if slots and number not in links:
            # A document with no title has a link with no text, and may show its address instead.
            url = url or link_at(slots[0].column.path, walk, tree, titled)
            title = title or (url if url in row.values() else None)
            title = title or unlinked_title(values[number], rule.columns)
        elif link and title and title.endswith(_ELLIPSES):
            title = _in_full(title, link)
        elif title and (title[-1] in ")]" or "#" in title):
            title = re.sub(_TRACKING, "", title) or title
        records.append(Record(title, url, walk.text, row, {}))
    _add_typed(records, slots, walks)
    return records


def is_image(column: Column) -> bool:
    return column.path.rpartition(" ")[2].startswith("img")


def _fields(slots: list[Slot], walks: list[Walk], tree: Tree) -> list[dict[str, str]]:
    rows: list[dict[str, str]] = [{} for _ in walks]
    for slot in slots:
        name = slot.column.name
        for number, value in _values(slot, slots, walks, tree).items():
            if (before := rows[number].setdefault(name, value)) != value:
                rows[number][name] = f"{before} {value}"
    # Where nothing is reduced, the list price is the price.
    for slot in slots if any(slot.column.name == PRICE for slot in slots) else ():
        for number, piece in slot.pieces.items() if slot.column.name == OLD_PRICE else ():
            if PRICE not in rows[number] and not piece.place.struck:
                rows[number][PRICE] = rows[number].pop(OLD_PRICE)
    return rows


def _values(slot: Slot, slots: list[Slot], walks: list[Walk], tree: Tree) -> dict[int, str]:
    column = slot.column
    if is_image(column):
        found = {n: image_at(column.path, walk, tree) for n, walk in enumerate(walks)}
    elif column.extract:
        found = {}
        for source in slots:
            if key_of(source.column) == key_of(column) and source.column.name != "title":
                for number, piece in source.pieces.items():
                    found[number] = found.get(number) or extract(column.extract, piece.text)
    else:
        return {number: piece.text for number, piece in slot.pieces.items()}
    return {number: value for number, value in found.items() if value}


def _in_full(title: str, link: Element) -> str:
    """A title that is cut short is often whole in its link's tooltip."""
    start = title.rstrip(".… ")
    holder = link.closest("[title]") or link.select_one("[title]")
    whole = squeeze(holder.attr("title") or "") if holder else ""
    return whole if start and whole.startswith(start) else title


def _add_typed(records: list[Record], slots: list[Slot], walks: list[Walk]) -> None:
    typable = (s.column for s in slots if s.column.holds != "prose" and not is_image(s.column))
    for name in dict.fromkeys(column.name for column in typable if column.name != "title"):
        parsed = parse_column([record.fields.get(name) for record in records], name)
        for record, typed in zip(records, parsed, strict=True):
            if typed is not None:
                record.typed[name] = typed
    # "3 days ago" has its date in the markup.
    for slot in slots:
        for n, piece in (
            slot.pieces.items() if slot.pieces and slot.first.place.tag == "time" else ()
        ):
            times = [time for place, time in walks[n].elements if place is piece.place]
            if len(times) == 1 and (day := parse_value((times[0].attr("datetime") or "")[:10])):
                records[n].typed.setdefault(slot.column.name, day)
