"""Line a source's texts up in columns: by their labels, their separators and their positions."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from tsurube.html import Element
from tsurube.patterns import pattern
from tsurube.records.columns.cutting import Source, is_control_text
from tsurube.records.columns.labelling import (
    LONGEST_DETAILS,
    Rows,
    is_indivisible,
    labels_in,
)
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import WORDY, kind_of_column, kind_of_value
from tsurube.rules.labels import (
    IMPRINT,
    LONGEST_LABEL,
    Labels,
    imprint_in,
    meaning_of,
)
from tsurube.rules.parts import Part, narrowed, parts_in, value_of, with_labels
from tsurube.rules.rule import Field, Kind

# More values than this at one place are a list of like things, not so many fields.
_MOST_AT_A_PLACE = 10
# A slash between numbers is a date's or a score's, and a dash before a long text a sentence's.
_SEPARATORS = pattern(r" (?:[|｜·•∙]|/(?!(?<=\d /) \d\d?(?: /|$))|(?:—|--)(?!.{70})) |[｜／]")
_DASH = pattern(r" [-–] ")
_BRACKETED_END = pattern(r"\D( ?[(（])([^()（）]+)[)）]$")
_CITATION = pattern(r".{1,200} by [^\W\da-z][^()]{2,40} \(\d{4}\)")


class Column:
    """A field in the making, with its value in each record of the sample that has one."""

    def __init__(self, place: Place, field: Field, rows: Rows, label: str = "") -> None:
        self.place, self.field, self.rows = place, field, rows
        self.label = label
        """The label that its values follow, even if the field finds them without it."""
        self.header = ""
        """The heading over its cell."""
        self.cell: Place | None = None
        """That cell, if the column is only a part of it."""
        self.looks = place
        """The place whose markup says what the values are."""
        self.name = self.role = ""
        self.meaning = ""
        """What it holds, where the way in which it was cut out shows that."""
        found = ((number, value_of(parts, field)) for number, parts in rows.items())
        self.values = {number: part for number, part in found if part}
        self.texts = [part.text for part in self.values.values()]

    @cached_property
    def kind(self) -> Kind:
        return kind_of_column(self.texts)


def columns_of(sources: list[Source], roots: list[Element]) -> tuple[list[Column], list[str]]:
    """The columns that some sources give, and the labels that stand among them."""
    texts = [(source, _rows(source)) for source in sources]
    written = labels_in(texts, roots)
    labels = Labels(written.values())
    columns: list[Column] = []
    for source, rows in texts:
        if written:
            columns += _by_label(source, rows, roots, labels, written)
        else:
            columns += _lined_up(source.place, source.field, rows)
    return [column for column in columns if column.values], list(written.values())


def _rows(source: Source) -> Rows:
    elements: dict[int, list[Element]] = {}
    for number, element in source.place.found:
        elements.setdefault(number, []).append(element)
    marks = source.place.template.marks
    # Until it has its selector, a field for part of a cell would pass for the whole cell's.
    field = replace(source.field, column=0) if source.place.parent else source.field
    return {number: parts_in(some, marks, field) for number, some in elements.items()}


def _by_label(
    source: Source, rows: Rows, roots: list[Element], labels: Labels, written: dict[str, str]
) -> Iterator[Column]:
    place, field = source.place, source.field
    labelled = {number: with_labels(parts, roots[number], labels) for number, parts in rows.items()}
    before = [part.text for parts in rows.values() for part in parts if part.text]
    after = [part for parts in labelled.values() for part in parts]
    counts = Counter([part.label for part in after])
    is_cut = len(before) != len(after) or any(
        len(text) > len(part.text) + 2 for text, part in zip(before, after, strict=True)
    )
    if is_indivisible(place) and counts[None] * 2 > len(after) and len(after) >= len(rows):
        is_list = len(before) > len(rows) and len(counts) > 1
        counts, is_cut = (counts, is_cut) if is_list else (Counter[str | None]([None]), False)
    is_unknown = any(key and meaning_of(key) is None for key in counts)
    if is_cut and place.linked and (is_unknown or 2 * counts[None] > len(after)):
        counts, is_cut = Counter[str | None]([None]), False  # The colon is the title's own.
    if set(counts) == {None, "by"} and counts[None] > counts["by"] and len(after) == len(rows):
        # In a line that has other things in other records, "by" is only its first word.
        counts, is_cut = Counter[str | None]([None]), False
    if not is_cut and list(counts) == [None]:
        yield from _lined_up(place, field, rows)
        return
    for key in counts:
        label = written.get(key, key) if key else ""
        if label and len(counts) == 1 and not is_cut and markup_meaning((place.own_names,)):
            # Its class finds it, more cheaply than its label would.
            yield from _lined_up(place, field, rows, label)
        else:
            keyed = replace(field, label=label, unlabelled=not label)
            yield from _lined_up(place, keyed, labelled, label)


def _lined_up(place: Place, field: Field, rows: Rows, label: str = "") -> list[Column]:
    """The columns of the values that share a place and a label."""
    own = _values(rows, field)
    if not own:
        return []
    meanings: list[str] = []
    if not is_indivisible(place):
        marks, meanings = _separators(own, place, label)
        if marks:
            own = _values(rows, field := replace(field, split=marks))
    if max(map(len, own), default=0) > 1 and (ignored := _no_values(own, place)):
        own = _values(rows, field := replace(field, ignore=ignored))
    kinds = _kinds(own, place, field)
    if len(kinds) < 2:
        return [Column(place, replace(field, split=()), rows, label)]
    columns = []
    for at in range(len(kinds)):
        positioned = replace(field, position=at + 1, among=kinds)
        columns.append(Column(place, positioned, rows, "" if at else label))
    if len(meanings) == len(columns):
        # A catalogue's "1994.3" has a month, and would pass for a number.
        columns[-1] = Column(place, replace(field, extract="year", position=-1), rows)
        for column, meaning in zip(columns, meanings, strict=True):
            column.meaning = meaning
    return columns


def _values(rows: Rows, field: Field) -> list[list[Part]]:
    found = (narrowed(parts, field) for parts in rows.values())
    return [parts for parts in found if any(part.text for part in parts)]


def _separators(
    rows: list[list[Part]], place: Place, label: str
) -> tuple[tuple[str, ...], list[str]]:
    """The marks that set values apart in a line of details, and their meanings if those show."""
    lines = [
        [(p.written or p.text).strip() for p in parts if 0 < len(p.text) <= LONGEST_DETAILS]
        for parts in rows
    ]
    if not any(lines):
        return (), []
    if all(len(some) == 1 for some in lines) and (known := _known_form([one for (one,) in lines])):
        return known
    meaning = markup_meaning((place.own_names,))
    marks: Counter[str] = Counter()
    for some in lines:
        marks.update({mark for text in some for mark in _marks_in(text, meaning)})
    # A slash in one title of many is the title's own.
    enough = min(len(rows), 1 + len(rows) / 3)
    return tuple(mark for mark, count in marks.items() if count >= enough or mark in "→⇒"), []


def _marks_in(text: str, meaning: str | None) -> Iterator[str]:
    for arrow in "→⇒":
        if arrow in text and all(kind_of_value(x.strip()) == "money" for x in text.split(arrow)):
            yield arrow
    if meaning in ("description", "address", "category", "tags", "price", "location", "size"):
        return
    yield from _SEPARATORS.findall(text)
    if dash := _DASH.search(text):
        # A dash is too common in names and ranges, unless it parts words from a price or a date.
        kinds = [kind_of_value(part) for part in text.split(dash[0])]
        is_range = (
            "number" in kinds
            or len(set(kinds)) == 1
            or (text[dash.end()].isdigit() and kinds[0] == "money")
        )
        if not is_range and any(kind in ("money", "date") for kind in kinds):
            yield dash[0]
    if (end := _BRACKETED_END.search(text)) and kind_of_value(end[2]) in ("year", "date"):
        yield end[1]


def _known_form(lines: list[str]) -> tuple[tuple[str, ...], list[str]] | None:
    """The marks and the meanings of a catalogue's imprint or a citation."""
    if all(_CITATION.fullmatch(line) for line in lines):
        return (" by ", " ("), ["title", "author", "year"]
    first = imprint_in(lines[0])
    if not first or 2 * sum(bool(IMPRINT.match(line)) for line in lines) <= len(lines):
        return None
    marks = (first["dash"], first["place"] and " : ", first["comma"])
    meanings = [name for name in ("author", "place", "publisher") if first[name]]
    return tuple(filter(None, marks)), [*meanings, "year"]


def _no_values(rows: list[list[Part]], place: Place) -> tuple[str, ...]:
    """The commands and the captions that stand among a source's values."""
    counts = Counter([text for parts in rows for text in {part.text for part in parts} if text])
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
    if len(counts) > 3 and not field.split:
        return ()  # So many different counts leave no position with a meaning.
    return kinds


def _is_a_list(rows: list[list[Part]], place: Place, *, varies: bool) -> bool:
    """Whether like texts are so many of one thing, such as tags, and not different fields."""
    meaning = markup_meaning(place.names[:1])
    if meaning in ("tags", "author", "category", "description", "address", "features", "badge"):
        return True
    in_a_list = place.tag == "li" or (
        place.parent is not None and place.parent.tag == "li" and place.parent.parent is not None
    )
    if not varies:
        return in_a_list and len(rows[0]) > 2
    if place.tag == "a":
        # The title may come first among links that nothing else tells apart.
        return len({_shape(part.element) for part in max(rows, key=len)}) == 1
    return in_a_list or place.tag == "span"


def _shape(link: Element) -> str:
    """What links to things of one sort have in common: the start of their path."""
    path = (link.attr("href") or "").partition("?")[0].rstrip("/")
    return path.rpartition("/")[0] or path.rstrip("0123456789")[:1]
