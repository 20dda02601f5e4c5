"""Give each new slot the best name that the page offers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.records.kinds import extract
from tsurube.records.names import PRICE, column_name, markup_meaning, markup_name, meaning_of
from tsurube.records.prices import is_a_second_price, price_name
from tsurube.records.rule import Column, Kind
from tsurube.records.slots import Slot
from tsurube.words import vocabulary

_NAME_OF_KIND: dict[Kind | None, str] = {"money": "price", "date": "date", "year": "year"}
_PATTERNS = {
    "isbn": re.compile(r"(?:ISBN\S* ?)?(?:97[89]-?\d[\d-]{8,12}\d|\d-[\d-]{9}-[\dX])"),
    "link": re.compile(r"(?:https?://|www\.|/)\S+"),
    "size": re.compile(r"[\d.,]+ ?(?:[kKMG]i?B?|[bB]ytes)"),
    "author": re.compile(r".{2,30}[ /／(（\[【]\s?(?:著|編著|作|共著)[)）\]】]?|.{2,12}[^名]著"),
    "rank": re.compile(r"\d{1,5}[.)]"),
}
_EXTRACTED: tuple[tuple[Kind, str], ...] = (("money", "price"), ("date", "date"), ("year", "year"))
_SAMPLE = 6
# A value is taken out of a line of details, never out of a description.
_LONGEST_DETAILS = 110


class Source(IntEnum):
    """Where a name comes from. The surer source gets a name that two slots want."""

    NONE, CLASS, VALUES, MARKUP_AROUND, MARKUP, LABEL, OLD_VALUES = range(7)


def name_slots(slots: list[Slot], known: Sequence[Mapping[str, str]]) -> None:
    """Name the nameless slots. `known` are the fields of records that had the wanted names."""
    old_names = {fold(value): name for fields in known for name, value in fields.items()}
    offers = {slot: _offer(slot, old_names) for slot in slots if not slot.column.name}
    amounts = [slot for slot in slots if (slot.column.name or offers[slot][1]) == PRICE]
    for slot, (source, name) in offers.items():
        if name == PRICE and source < Source.OLD_VALUES:
            offers[slot] = source, price_name(slot, amounts)
    prices = [slot for slot in amounts if slot not in offers or offers[slot][1] == PRICE]
    # A site's prefix, as in `shop-size`, `shop-colour` and `shop-weight`, names nothing.
    prefixes = Counter(name.split()[0] for by, name in offers.values() if by is Source.CLASS)
    fullest = max(len(slot.pieces) for slot in slots)

    def turn(slot: Slot) -> tuple[bool, int, bool]:
        return is_a_second_price(slot, prices), -offers[slot][0], len(slot.pieces) * 2 < fullest

    for slot in sorted(offers, key=turn):
        source, name = offers[slot]
        if source is Source.CLASS and prefixes[name.split()[0]] > 2:
            name = name.partition(" ")[2] or name
        named = [other for other in slots if other.column.name]
        stand_in = next((other for other in named if _stands_in(slot, other)), None)
        if stand_in and source < Source.LABEL and not (slot in amounts and stand_in in amounts):
            name = stand_in.column.name
        else:
            name = _free(name, slot, named, shared=source >= Source.MARKUP_AROUND)
        slot.column = replace(slot.column, name=name)


def _offer(slot: Slot, old_names: Mapping[str, str]) -> tuple[Source, str]:
    """A name, and where it comes from."""
    column, place, texts = slot.column, slot.first.place, slot.texts[:_SAMPLE]
    if old := _old_name(slot, old_names):
        return Source.OLD_VALUES, old
    if column.label:
        return Source.LABEL, column_name(column.label)
    own = markup_name(place.names[:1])
    # In a box called `snippet`, an element called `version` is no snippet.
    meaning = markup_meaning(place.names[: 1 if own and meaning_of(own) is not None else 2])
    if column.holds == "prose" and column.header and meaning_of(column.header) == "title":
        return Source.VALUES, "description"
    if column.header and (column.path == place.cell or not meaning):
        return Source.LABEL, column_name(column.header)
    if meaning == "date" and column.holds == "year":
        meaning = "year"
    if meaning and meaning != "title" and _suits(meaning, column.holds, texts):
        return Source.MARKUP if markup_meaning(place.names[:1]) else Source.MARKUP_AROUND, meaning
    if name := "date" if place.tag == "time" else _name_of_values(column.holds, texts):
        return Source.VALUES, name
    name = markup_name(place.names[:2])
    if name and name != "title":
        kind, _, last = name.rpartition(" ")
        # Classes such as `lang-python` and `lang-ruby` carry the value, and are one field.
        if kind and all(last in fold(text) for text in texts):
            return Source.MARKUP_AROUND, kind
        return Source.CLASS, column_name(name)
    return Source.NONE, "number" if column.holds == "number" else "text"


def _old_name(slot: Slot, old_names: Mapping[str, str]) -> str | None:
    """The name of the field that held a fair share of these values before a redesign."""
    if not old_names:
        return None
    votes = Counter(old_names.get(fold(text)) for text in set(slot.texts))
    old = max(votes, key=lambda name: votes[name] if name else 0)
    possible = min(votes.total(), Counter(old_names.values())[old or ""])
    return old if votes[old] * 4 >= possible else None


def _name_of_values(holds: Kind | None, texts: list[str]) -> str | None:
    if holds in _NAME_OF_KIND:
        return _NAME_OF_KIND[holds]
    for name, pattern in _PATTERNS.items():
        if all(pattern.fullmatch(text) for text in texts):
            return name
    if all(fold(text) in vocabulary("records")["in stock"] for text in texts):
        return "stock"
    return "description" if holds == "prose" else None


def _suits(meaning: str, holds: Kind | None, texts: list[str]) -> bool:
    """A "Sale!" badge in the box of the price is not the price."""
    if meaning in ("price", "year", "date", "isbn"):
        return any(character.isdigit() for text in texts for character in text)
    return holds != "money" and (meaning, holds) != ("author", "date")


def _stands_in(slot: Slot, other: Slot) -> bool:
    """Whether two slots are one field, marked up in two ways: no record has both."""
    if slot.column.label or other.column.label or not slot.pieces.keys().isdisjoint(other.pieces):
        return False
    if is_variant(slot.column.path, other.column.path):
        return True
    # Microdata may be on only some of the records, in front of the same classes.
    for marked, plain in ((slot, other), (other, slot)):
        if "itemprop" in marked.column.path and marked.pieces and plain.pieces:
            one, two = marked.first.place, plain.first.place
            if one.tag == two.tag and (one.names[0].partition(" ")[2],) == two.names[:1]:
                return True
    return False


def is_variant(path: str, other: str) -> bool:
    """Whether two paths differ only in a link, in emphasis or in a wrapper."""
    steps, others = (
        [step for step in some.split() if step not in ("a", "b", "strong", "em", "span", "font")]
        for some in (path, other)
    )
    if path == other or not (steps and others):
        return False
    cells = [[step for step in some if step.startswith("td[")] for some in (steps, others)]
    if steps == others or (cells[0] == cells[1] and "." in steps[-1] and steps[-1] == others[-1]):
        return True
    shorter, longer = sorted((steps, others), key=len)
    return longer[:-1] == shorter and longer[-1].startswith("a.")


def _free(name: str, slot: Slot, named: list[Slot], *, shared: bool) -> str:
    """The name, numbered if it is another field's."""
    for number in range(1, len(named) + 2):
        numbered = f"{name} {number}" if number > 1 else name
        holders = (other for other in named if other.column.name == numbered)
        if all(_may_share(slot, other, shared or bool(meaning_of(name))) for other in holders):
            break
    return numbered


def _may_share(slot: Slot, other: Slot, same_meaning: bool) -> bool:
    """Parts of one headed cell share its name, and so do slots that never disagree."""
    one, two = slot.column, other.column
    if one.header and two.name != "title" and one.path.split()[:1] == two.path.split()[:1]:
        return True
    both = slot.pieces.keys() & other.pieces.keys()
    return same_meaning and all(slot.pieces[n].text == other.pieces[n].text for n in both)


def extractions(slots: list[Slot]) -> list[Column]:
    """Columns for a price, date or year that stands only inside a line of other details."""
    names = {slot.column.name for slot in slots}
    found = []
    for kind, name in _EXTRACTED:
        if name in names or (kind == "year" and "date" in names):
            continue
        for slot in slots:
            column, texts = slot.column, slot.texts[:_SAMPLE]
            unnamed = column.name.startswith(("text", "publisher")) or not (
                column.label or column.header or meaning_of(column.name)
            )
            if not slot.is_new or not unnamed or column.holds not in (None, "prose"):
                continue
            short = [text for text in texts if len(text) <= _LONGEST_DETAILS]
            if column.name != "link" and sum(bool(extract(kind, t)) for t in short) > 0.7 * len(
                texts
            ):
                found.append(Column(name, column.path, column.label, extract=kind))
                names.add(name)
                break
    return found
