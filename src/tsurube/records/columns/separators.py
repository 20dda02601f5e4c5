"""The marks that set values apart in a line of details: `Ann Reed | 1990 | $10`."""

from collections.abc import Iterator

from tsurube.patterns import pattern
from tsurube.records.columns.forms import form_of, opening_label
from tsurube.rules.kinds import kind_of_value
from tsurube.rules.texts import trimmed

# An old price may lead to the new one.
ARROWS = ("→", "⇒")

ANY_MARK = pattern(r"[|｜·•∙»/／→⇒(（;]|[-–—,@] |%]")
# A slash between numbers is a date's or a score's, and a dash before a long text a sentence's.
_SEPARATORS = pattern(r" (?:[|｜·•∙»]|/(?!(?<=\d /) \d\d?(?: /|$))|(?:—|--)(?!.{70})) |[｜／]")
_DASH = pattern(r" [-–@] ")
_BRACKETED_END = pattern(r"\D( ?[(（])([^()（）]+)[)）]$")
_SCORE_AT_THE_END = pattern(r"( ?\[)\d{1,3}%]$")
_DIGIT = pattern(r"\d")
# These are one value, whatever marks they have.
_WHOLE = frozenset({"description", "address", "category", "tags", "price", "location", "size"})
# These stand beside a comma inside one date or address.
_IN_ONE_VALUE = frozenset({"year", "time", "location", "address", "id"})
_MOST_PIECES = 4


def marks_in(line: str, meaning: str | None) -> Iterator[str]:
    """The marks in a line. `meaning` is what its class says that it is."""
    if not ANY_MARK.search(line):
        return
    for arrow in ARROWS:
        if arrow in line and all(kind_of_value(x.strip()) == "money" for x in line.split(arrow)):
            yield arrow
    if meaning in _WHOLE:
        return
    yield from _SEPARATORS.findall(line)
    if not _DIGIT.search(line):
        return
    dashes = dict.fromkeys(_DASH.findall(line))
    yield from (dash for dash in dashes if _parts_values(line, dash))
    for mark in (", ", "; "):
        # Where a dash parts the values, a comma is inside one: "2 KB - 18:27, 4 May 2024".
        if (
            not dashes
            and 0 < line.count(mark) < _MOST_PIECES
            and _are_unlike_values(line.split(mark))
        ):
            yield mark
    if (end := _BRACKETED_END.search(line)) and kind_of_value(end[2]) in ("year", "date"):
        yield end[1]
    elif score := _SCORE_AT_THE_END.search(line):
        yield score[1]


def _parts_values(line: str, dash: str) -> bool:
    """A dash is too common in names and ranges, unless it parts words from a price or a date."""
    pieces = line.split(dash)
    kinds = list(map(kind_of_value, pieces))
    is_range = "number" in kinds or (kinds[0] == "money" and pieces[1][:1].isdigit())
    if not is_range and len(set(kinds)) > 1 and ("money" in kinds or "date" in kinds):
        return True
    return "money" not in kinds and _are_unlike_values(pieces)


def _are_unlike_values(pieces: list[str]) -> bool:
    """Whether each piece has a form or a label of its own: `09/22/03, 16204 bytes`."""
    forms, pieces = set(), list(filter(None, map(trimmed, pieces)))
    for piece in reversed(pieces):
        form = form_of(piece) or opening_label(piece)
        if form is None or form in forms or form in _IN_ONE_VALUE:
            return False
        forms.add(form)
    return len(forms) > 1
