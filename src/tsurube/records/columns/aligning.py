"""Line each source's texts up in columns: by their labels here, and then by their `positions`."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from tsurube.html import Element
from tsurube.records.columns.column import Column, Rows
from tsurube.records.columns.cutting import Source
from tsurube.records.columns.labelling import (
    is_indivisible,
    labels_in,
)
from tsurube.records.columns.positions import lined_up
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import kind_of_value
from tsurube.rules.labels import (
    IMPRINT_LABELS,
    Labels,
    imprint_in,
    meaning_of,
)
from tsurube.rules.parts import Part, parts_in, with_labels


def columns_of(sources: list[Source], roots: list[Element]) -> tuple[list[Column], list[str]]:
    """The columns that some sources give, and the labels that stand among them."""
    texts = [(source, _rows(source)) for source in sources]
    written = labels_in(texts, roots)
    has_imprints = any(_has_imprints(source.place, rows) for source, rows in texts)
    labels = Labels(written.values(), imprints=has_imprints)
    columns: list[Column] = []
    for source, rows in texts:
        if written or has_imprints:
            columns += _by_label(source, rows, roots, labels, written)
        else:
            columns += lined_up(source.place, source.field, rows)
    return [column for column in columns if column.values], list(written.values())


def _has_imprints(place: Place, rows: Rows) -> bool:
    """Whether most records have a line such as "Tokyo : Heron Press, 1994" at a place."""
    if is_indivisible(place):
        return False
    found = 0
    for parts in rows.values():
        found += any(imprint_in(part.written or part.text) for part in parts if "," in part.text)
    return 2 * found > len(rows)


def _rows(source: Source) -> Rows:
    place, field = source.place, source.field
    rows: Rows = {}
    if field.take == "text" and (place.parent or not field.column):
        for (number, element), text in zip(place.found, place.texts, strict=True):
            rows.setdefault(number, []).append(Part(text, element))
        return rows
    for number, element in place.found:
        rows.setdefault(number, []).extend(parts_in([element], place.template.marks, field))
    return rows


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
    is_plain = not is_cut and list(counts) == [None]
    if is_plain or _labels_are_its_own_words(place, labelled, counts, len(before), is_cut):
        yield from lined_up(place, field, rows)
        return
    for key in counts:
        label = written.get(key, key) if key else ""
        if label and len(counts) == 1 and not is_cut and place.meaning:
            # Its class finds it, more cheaply than its label would.
            yield from lined_up(place, field, rows, label)
        elif labels.imprints and key in IMPRINT_LABELS and key not in written:
            yield Column(place, replace(field, label=label), labelled, label)
        else:
            keyed = replace(field, label=label, unlabelled=not label)
            yield from lined_up(place, keyed, labelled, label)


def _labels_are_its_own_words(
    place: Place, labelled: Rows, counts: Counter[str | None], texts: int, is_cut: bool
) -> bool:
    """Whether what look like labels at a place are words of a title or of a description.

    `counts` has how many values follow each label, and `texts` how many there were before the cut.
    """
    records, values, plain = len(labelled), counts.total(), counts[None]
    if is_indivisible(place) and plain * 2 > values >= records:
        is_list = texts > records and len(counts) > 1
        if not is_list:
            return True
    if is_cut and place.linked:
        is_unknown = any(key and meaning_of(key) is None for key in counts)
        if is_unknown or 2 * plain > values:
            return True
    if set(counts) == {None, "by"} and plain > counts["by"] and values == records:
        return True  # In a line that has other things in other records, "by" is its first word.
    if place.tag in ("li", "dd", "td") and place.repeats:
        return False
    # "Published by: …" may turn up in one excerpt of several, as any words may.
    if records > 2 and all(2 * count < records for key, count in counts.items() if key):
        unlabelled = [part.text for parts in labelled.values() for part in parts if not part.label]
        return 2 * sum(kind_of_value(text) == "prose" for text in unlabelled) > len(unlabelled)
    return False
