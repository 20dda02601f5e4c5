"""Line the records' values up in slots, so that a missing one leaves a gap and shifts nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from heapq import nlargest
from itertools import islice

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.records.kinds import kind_of_column, kind_of_value, line_up
from tsurube.records.pieces import Piece
from tsurube.records.rule import Column, Kind
from tsurube.safety import address_changes, is_command
from tsurube.words import vocabulary

# More values than this at one path are a list of like things, not so many fields.
_MOST_AT_A_PATH = 10
# Only a page that gives each record classes of its own has more. The rarest are left out.
_MOST_COLUMNS = 300
_LONGEST_COMMAND = 28
# Among more different link texts than this, one that stands once is a value.
_MOST_COMMANDS = 8
_SAMPLE = 60

Key = tuple[str | None, str]


class Slot:
    """A column with this page's values: a piece, by the number of its record."""

    __slots__ = ("column", "is_new", "pieces")

    def __init__(self, column: Column, *, is_new: bool) -> None:
        self.column = column
        self.is_new = is_new
        self.pieces: dict[int, Piece] = {}

    @property
    def texts(self) -> list[str]:
        return [piece.text for piece in self.pieces.values()]

    @property
    def first(self) -> Piece:
        return next(iter(self.pieces.values()))


def key_of(item: Piece | Column) -> Key:
    """A labelled value is known by its label, and any other by its path."""
    return (item.label, "") if item.label else (None, item.path)


def repeated_links(records: list[list[Piece]], headed: Collection[str]) -> tuple[str, ...]:
    """Link texts that are the same in every record and lead somewhere else in each."""
    sample = records[:_SAMPLE]
    targets: defaultdict[str, set[str | None]] = defaultdict(set)
    for pieces in sample:
        for piece in pieces:
            if piece.link and not (piece.label or piece.place.heading or piece.path in headed):
                targets[piece.text].add(piece.link.attr("href"))
    if len(sample) < 3 or any(len(pieces) < 2 for pieces in sample):
        return ()
    return tuple(
        text
        for text, some in targets.items()
        if len(some) >= 0.9 * len(sample) and len(text) <= _LONGEST_COMMAND
        if not any(pieces[0].text == text and _is_alone(pieces) for pieces in sample)
    )


def _is_alone(pieces: list[Piece]) -> bool:
    """With no other link, a record's first text is its title even if all the titles are equal."""
    return not any(piece.link for piece in pieces[1:])


def fill_slots(records: list[list[Piece]], columns: tuple[Column, ...]) -> list[Slot]:
    """The slots of a rule's columns, then nameless ones for the values that those don't take."""
    known = [Slot(column, is_new=False) for column in columns]
    by_key: defaultdict[Key, list[Slot]] = defaultdict(list)
    for slot in sorted(known, key=lambda slot: slot.column.position):
        if not slot.column.extract:
            by_key[key_of(slot.column)].append(slot)
    groups: defaultdict[Key, dict[int, list[Piece]]] = defaultdict(dict)
    for number, pieces in enumerate(records):
        for piece in pieces:
            group = groups[key_of(piece)]
            if number in group:
                group[number].append(piece)
            else:
                group[number] = [piece]
    for key, group in groups.items():
        slots = by_key[key]
        if not slots or max(map(len, group.values())) > len(slots):
            group = _without_commands(group, records)
            slots = _grown(slots, key, group, known)
        if slots:
            _fill(slots, group)
    new = [slot for slot in known[len(columns) :] if slot.pieces and not _is_a_caption(slot)]
    if not new:
        return known[: len(columns)]
    new = nlargest(_MOST_COLUMNS - len(columns), new, key=lambda slot: len(slot.pieces))
    order = {id(piece): i for pieces in records[:_SAMPLE] for i, piece in enumerate(pieces)}
    return known[: len(columns)] + sorted(new, key=lambda slot: order.get(id(slot.first), 99))


def _is_a_caption(slot: Slot) -> bool:
    """Whether a slot has only a label, such as a heading "Last post:" in every record."""
    text = slot.first.text
    return text.endswith((":", "：")) and len(slot.pieces) > 1 and set(slot.texts) == {text}


def _without_commands(
    group: dict[int, list[Piece]], records: list[list[Piece]]
) -> dict[int, list[Piece]]:
    """Leave out "Edit", "Add to cart" and "Read more", which are no values."""
    controls = [
        (number, piece)
        for number, pieces in group.items()
        for piece in pieces
        if piece.link or piece.place.button or piece.place.tag == "label"
        if 0 < len(piece.text) <= _LONGEST_COMMAND and not piece.place.heading
    ]
    if not controls:
        return group
    counts = Counter([piece.text for _, piece in controls])
    dropped = set()
    for number, piece in controls:
        repeated = counts[piece.text] > max(1, len(group) / 2)
        if counts[piece.text] == 1 and len(counts) > _MOST_COMMANDS:
            continue
        if (piece.place.button and (repeated or len(counts) < 4)) or _is_command(piece.text):
            # A record's first link is its title, even if that is "Update", unless all are.
            leads = piece is next((other for other in records[number] if other.link), None)
            if (
                not leads
                or repeated
                or address_changes(piece.link.attr("href") if piece.link else "")
            ):
                dropped.add(piece)
    if not dropped:
        return group
    return {n: [p for p in pieces if p not in dropped] for n, pieces in group.items()}


@lru_cache(1024)
def _is_command(text: str) -> bool:
    if text.isdecimal():
        return False
    if fold(text).strip(" .…»›>→[]()") in vocabulary("records")["more"] or is_command(text):
        return True
    words = [word for word in text.split() if word not in ("|", "/", "·")]
    return len(words) > 1 and all(map(_is_command, words))


def _grown(
    slots: list[Slot], key: Key, group: dict[int, list[Piece]], all_slots: list[Slot]
) -> list[Slot]:
    """The slots for one key, with those added that this page shows to be missing."""
    kinds = _kinds_at(
        key, [[p for p in pieces if p.text] for pieces in islice(group.values(), _SAMPLE)]
    )
    if not kinds and not slots and any(p.text for pieces in group.values() for p in pieces):
        kinds = [None]
    if len(kinds) <= len(slots) or (slots and _is_list_like(key) and not any(kinds)):
        return slots
    kept = dict(zip(line_up([slot.column.holds for slot in slots], kinds), slots, strict=True))
    for i, kind in enumerate(kinds):
        if i not in kept:
            kept[i] = Slot(Column("", key[1], key[0], holds=kind), is_new=True)
            all_slots.append(kept[i])
        kept[i].column = replace(kept[i].column, position=i)
    return [kept[i] for i in range(len(kinds))]


def _kinds_at(key: Key, records: list[list[Piece]]) -> list[Kind | None]:
    """One kind for each column that the values at a key make."""
    counts = {len(pieces) for pieces in records if pieces}
    if not counts:
        return []
    most = max(counts)
    one_list = [kind_of_column([pieces[0].text for pieces in records if pieces])]
    if most == 1 or key[0] or min(counts) > _MOST_AT_A_PATH:
        return one_list
    fullest = [pieces for pieces in records if len(pieces) == most]
    kinds = [
        kind_of_column([pieces[i].text for pieces in fullest])
        for i in range(min(most, _MOST_AT_A_PATH))
    ]
    if len(counts) > 1 and _is_list_like(key) and len(set(kinds)) == 1:
        return one_list
    return kinds[: min(counts) + 1] if len(counts) > 3 else kinds


def _is_list_like(key: Key) -> bool:
    last = key[1].split()[-2:]
    return bool(last) and (last[-1].startswith(("a.", "span.")) or "li" in last or "li." in last[0])


def _fill(slots: list[Slot], group: dict[int, list[Piece]]) -> None:
    kinds = [slot.column.holds for slot in slots]
    for number, pieces in group.items():
        if len(pieces) == 1 == len(slots):
            if pieces[0].text:
                slots[0].pieces[number] = pieces[0]
            continue
        if len(pieces) != len(slots):
            pieces = [piece for piece in pieces if piece.text]
        chosen = slots
        if len(pieces) > len(slots):
            last, *extra = pieces[len(slots) - 1 :]
            joint = ", " if _is_list_like(key_of(last)) or last.label else " "
            last.text = joint.join(dict.fromkeys(piece.text for piece in (last, *extra)))
        elif len(pieces) < len(slots):
            chosen = [slots[i] for i in line_up([kind_of_value(p.text) for p in pieces], kinds)]
        for slot, piece in zip(chosen, pieces, strict=False):
            if piece.text:
                slot.pieces[number] = piece
