"""Several values at one place: a list of like things, or a column for each position or unit."""

from collections import Counter

from msgspec.structs import replace

from tsurube.html import Element, Text
from tsurube.patterns import pattern
from tsurube.records.columns.column import Column, Rows
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.forms import form_of, measure_of
from tsurube.records.columns.labelling import (
    LONGEST_DETAILS,
    is_indivisible,
)
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.records.columns.separators import ANY_MARK, ARROWS, marks_in
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import WORDY, kind_of_column, unit_of
from tsurube.rules.labels import (
    LONGEST_LABEL,
    meaning_of,
)
from tsurube.rules.parts import Part, narrowed
from tsurube.rules.rule import Field, Kind

# More values than this at one place are a list of like things, not so many fields.
_MOST_AT_A_PLACE = 10
_LONGEST_CITATION = 250
# One record has "800 m" and the next "1.2 km", so only its position finds such a measure.
_IN_SEVERAL_UNITS = ("size", "distance", "duration", "weight", "volume")
# "1 reply" and "2 replies" agree in this many letters.
_STEM = 4
_CITATION = pattern(r".{1,200} by [^\W\da-z][^()]{2,40} \(\d{4}\)")
_CITATION_MARKS, _CITED = (" by ", " ("), ("title", "author", "year")
_LISTED = frozenset({"tags", "author", "category", "description", "address", "features", "badge"})


def lined_up(place: Place, field: Field, rows: Rows, label: str = "") -> list[Column]:
    """The columns of the values that share a place and a label."""
    own = _values(rows, field)
    if not own:
        return []
    is_citation = False
    if not is_indivisible(place) and _may_be_cut(own):
        is_citation = all(len(some) == 1 and _is_a_citation(some[0].text) for some in own)
        if marks := _CITATION_MARKS if is_citation else _separators(own, place):
            own = _values(rows, field := replace(field, split=marks))
    if max(map(len, own), default=0) == 1 and not field.split:
        return [Column(place, field, rows, label)]
    if ignored := _no_values(own, place):
        own = _values(rows, field := replace(field, ignore=ignored))
    kinds, units = _kinds(own, place, field), _units(own)
    if len(kinds) < 2:
        whole = Column(place, replace(field, split=()), rows, label)
        if label or not any(units):
            return [whole]
        # The measures in a line that is otherwise too irregular to be cut.
        return [whole, *(Column(place, replace(field, unit=u), rows) for u in filter(None, units))]
    columns = []
    for at in range(len(kinds)):
        own_field = replace(field, position=at + 1, among=kinds)
        if len(units) == len(kinds) and units[at]:
            # Its unit finds it even in a record that lacks the values before it.
            own_field = replace(field, unit=units[at], position=1)
        columns.append(Column(place, own_field, rows, "" if at else label))
    if is_citation and len(columns) == len(_CITED):
        for column, meaning in zip(columns, _CITED, strict=True):
            column.meaning = meaning
    return columns


def _may_be_cut(rows: list[list[Part]]) -> bool:
    """Most sources have no mark at all, which one search shows."""
    texts = [part.written or part.text for parts in rows for part in parts]
    return bool(ANY_MARK.search("\n".join([t for t in texts if len(t) <= _LONGEST_CITATION])))


def _values(rows: Rows, field: Field) -> list[list[Part]]:
    found = [narrowed(parts, field) for parts in rows.values()]
    return [parts for parts in found if parts and (parts[0].text or any(p.text for p in parts))]


def _is_a_citation(text: str) -> bool:
    return " by " in text and bool(_CITATION.fullmatch(text))


def _separators(rows: list[list[Part]], place: Place) -> tuple[str, ...]:
    """The marks that set values apart in a line of details."""
    marks: Counter[str] = Counter()
    for parts in rows:
        lines = [p.written or p.text for p in parts if 0 < len(p.text) <= LONGEST_DETAILS]
        marks.update({mark for line in lines for mark in marks_in(line.strip(), place.meaning)})
    # A slash in one title of many is the title's own.
    enough = min(len(rows), 1 + len(rows) / 3)
    return tuple([mark for mark, count in marks.items() if count >= enough or mark in ARROWS])


def _no_values(rows: list[list[Part]], place: Place) -> tuple[str, ...]:
    """The commands and the captions that stand among a source's values."""
    texts = [dict.fromkeys([part.text for part in parts if part.text]) for parts in rows]
    counts = Counter([text for own in texts for text in own])
    found = []
    for text, count in counts.items():
        everywhere = count == len(rows) > 2 and len(text) <= LONGEST_LABEL
        if place.linked or place.button:
            # A record's first link is its title, even if that is "Update", unless all are.
            is_first = count == 1 and any(parts[0].text == text for parts in rows)
            if not is_first and is_control_text(text):
                found.append(text)
        elif everywhere and all(parts[0].text == text for parts in rows) and _is_a_heading(text):
            found.append(text)
    return tuple(found) if len(found) < len(counts) else ()


def _is_a_heading(text: str) -> bool:
    return meaning_of(text) is not None or markup_meaning((text,)) is not None


def _kinds(rows: list[list[Part]], place: Place, field: Field) -> tuple[Kind, ...]:
    """One kind for each column that a source makes. Fewer than two means that it is one column."""
    counts = {len(parts) for parts in rows}
    most = max(counts, default=0)
    if most < 2 or min(counts) > _MOST_AT_A_PLACE or (field.label and not field.split):
        return ()
    if len(counts) > 3 or most > _MOST_AT_A_PLACE:
        most = Counter(map(len, rows)).most_common(1)[0][0]
    fullest = [parts for parts in rows if len(parts) == most]
    kinds = tuple(
        kind_of_column([parts[at].text for parts in fullest if parts[at].text])
        for at in range(most)
    )
    is_wordy = all(kind in WORDY for kind in kinds)
    if field.label:
        return () if is_wordy or len(set(kinds)) == 1 else kinds
    is_prose = kinds.count("prose") > 1 or (kinds[0] == "prose" and len(counts) > 2)
    if is_wordy and (is_prose or _is_a_list(rows, place, varies=len(counts) > 1)):
        return ()
    is_repeated = most > 2 and len(counts) > 1 and len(set(kinds)) == 1 and kinds[0] == "money"
    if (len(counts) > 3 or is_repeated) and not field.split:
        return ()  # So many different counts leave no position with a meaning.
    return kinds


def _units(rows: list[list[Part]]) -> list[str]:
    """For each value of the fullest records, the start of its unit, if that is only its own."""
    most = max(map(len, rows), default=0)
    fullest = [parts for parts in rows if len(parts) == most]
    stems = []
    for at in range(most if most <= _MOST_AT_A_PLACE else 0):
        first = _stem(fullest[0][at].text)
        is_in_all = first and all(_stem(parts[at].text) == first for parts in fullest[1:])
        stems.append(first if is_in_all else "")
    return [s if s and sum(other.startswith(s) for other in stems) == 1 else "" for s in stems]


def _stem(text: str) -> str:
    """As much of a measure's unit as its singular and its plural share."""
    unit = unit_of(text)
    if measure_of(unit) in (None, *_IN_SEVERAL_UNITS):
        return ""
    word = unit.partition(" ")[0].rstrip(".")
    return (word.removesuffix("s") if len(word) > 2 else word)[:_STEM]


def _is_a_list(rows: list[list[Part]], place: Place, *, varies: bool) -> bool:
    """Whether like texts are so many of one thing, such as tags, and not different fields."""
    if place.nearest_meaning in _LISTED:
        return not all(_units(rows))
    fullest = max(rows, key=len)
    if fullest[0].element == fullest[1].element:
        return False  # They are the lines of one element, or the pieces of one line.
    around = place.parent
    in_a_list = place.tag in ("li", "dd") or bool(around and around.tag == "li" and around.parent)
    if place.linked and _are_searches(fullest):
        return True
    if place.tag == "a" and not (in_a_list and len(fullest) > 2):
        # The title may come first among links that nothing else tells apart.
        between = fullest[0].element.next_sibling
        has_commas = type(between) is Text and between.data.strip() in (",", "、")
        return (varies or has_commas) and len({link_shape(part.element) for part in fullest}) == 1
    if not varies:
        return in_a_list and len(fullest) > 2 and not _have_forms(rows)
    spread = len(fullest) - min(map(len, rows))
    return (in_a_list or place.tag == "span" or spread > 2) and not _have_forms(rows)


def _are_searches(parts: list[Part]) -> bool:
    """Whether links each search one field for some words, as tags do: `/find?tag=maps`."""
    links = [part.element.closest("a[href]") for part in parts]
    splits = [(link.attr("href") or "").rpartition("=") for link in links if link]
    if len(splits) < len(parts) or len({start for start, _, _ in splits}) > 1:
        return False
    return all(start and not end.isdecimal() for start, _, end in splits)


def _have_forms(rows: list[list[Part]]) -> bool:
    """Whether some position has one form in all records: "3 beds", "54 m²", "Lot 12"."""
    firsts = [_form(part.text) for part in rows[0]]
    for at, form in enumerate(firsts):
        if not form or firsts.count(form) > 1:
            continue
        if all(at < len(parts) and _form(parts[at].text) == form for parts in rows[1:]):
            return True
    return False


def _form(text: str) -> str | None:
    """A form that we know, or else the few words that lead up to a number."""
    words, _, last = text.rpartition(" ")
    is_numbered = last.isdecimal() and words.count(" ") < 2 and words.replace(" ", "").isalpha()
    return form_of(text) or (words if is_numbered else None)


def link_shape(link: Element) -> str:
    """What links to things of one sort have in common: the start of their path."""
    path = (link.attr("href") or "").partition("?")[0].rstrip("/")
    return path.rpartition("/")[0] or path.rstrip("0123456789")[:1]
