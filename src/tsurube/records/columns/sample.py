"""Pick the few records from which a list's columns are learned."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec

from tsurube.html import Element
from tsurube.rules.labels import LONGEST_LABEL
from tsurube.rules.records import RecordPage

# A list of at most this many is taken whole.
_FEW = 6
_LARGEST = 11
# So many records of a long list are counted through, and so many of those are looked into.
_COUNTED, _EXAMINED = 200, 20
_MOST_TABLES = 30
_DIGITS = str.maketrans("", "", "0123456789")


class Sample(msgspec.Struct, frozen=True):
    """Some records, by their numbers in the list."""

    usual: set[int]
    """Those that were taken evenly from it."""
    odd: set[int]
    """Those that were added for having something which these lack."""


def sample_of(page: RecordPage, wanted: Sequence[int] = ()) -> Sample:
    """A few records that show, between them, every field of the list. Some are `wanted`."""
    roots = page.roots
    if len(roots) <= _FEW:
        return Sample(set(range(len(roots))), set())
    usual = {0, 1, len(roots) // 3, 2 * len(roots) // 3, len(roots) - 1}
    chosen = {*usual, *_unlike(roots, usual), *wanted[:_LARGEST]}
    if page.tables and len(page.tables.seen) > 1:
        firsts: dict[tuple[str, ...], int] = {}
        for number, found in enumerate(page.found):
            firsts.setdefault(tuple(page.tables.headings(found).texts), number)
        chosen.update(list(firsts.values())[:_MOST_TABLES])
    elif page.tables:
        chosen.update(_rows_that_fill_gaps(page, chosen))
    return Sample(usual, chosen - usual)


def _unlike(roots: list[Element], chosen: set[int]) -> list[int]:
    """Records that have markup or a label which the chosen ones lack."""
    # Records with as many elements and texts as each other mostly have the same fields.
    by_size: dict[tuple[int, int], int] = {}
    for number in (*chosen, *range(2, len(roots), len(roots) // _COUNTED + 1)):
        root = roots[number]
        by_size.setdefault((len(list(root.stripped_strings)), len(root.select("*"))), number)
    others = [
        by_size[size] for size in sorted(by_size, reverse=True) if by_size[size] not in chosen
    ]
    if not others:
        return []
    shown = set[object]().union(*[_traits(roots[n]) for n in chosen.intersection(by_size.values())])
    found: list[int] = []
    for number in others[:: len(others) // _EXAMINED + 1]:
        traits = _traits(roots[number])
        if not traits <= shown:
            shown |= traits
            found.append(number)
            if len(chosen) + len(found) == _LARGEST:
                break
    return found


def _traits(record: Element) -> set[object]:
    """Each element's markup with that of the one before it, and the record's labels."""
    written = "\0".join([f"{one.tag} {one.attr('class')}" for one in record.select("*")])
    traits: set[object] = set(pairwise(["", *written.translate(_DIGITS).split("\0"), ""]))
    traits.update([term.text for term in record.select("dt, th")])
    for text in record.stripped_strings:
        if ":" in text or "：" in text:
            label = text.replace("：", ":").partition(":")[0]
            if len(label) <= LONGEST_LABEL and label.count(" ") < 3 and label[-1:].isalpha():
                traits.add(label)
    return traits


def _rows_that_fill_gaps(page: RecordPage, chosen: set[int]) -> list[int]:
    """Rows that have something in a column in which the chosen ones have nothing."""
    rows = [page.scope(number).cells for number in chosen]
    filled = {at for cells in rows for at, cell in enumerate(cells) if cell and cell.text.strip()}
    gaps = set(range(max(map(len, rows)))) - filled
    found = []
    for number in range(min(len(page.found), _COUNTED) if gaps else 0):
        cells = page.scope(number).cells
        if new := {at for at in gaps if at < len(cells) and (c := cells[at]) and c.text.strip()}:
            gaps -= new
            found.append(number)
    return found
