"""Pick the few records from which a list's columns are learned."""

from tsurube.html import Element
from tsurube.rules.records import RecordPage

# The sample has the first few records, and then those that are built otherwise.
_FIRST, _SAMPLE = 5, 14
_SEARCHED = 200
_MOST_TABLES = 30


def sample_of(page: RecordPage) -> list[int]:
    """The numbers of a few records that show, between them, every field of the list."""
    roots = page.roots
    if len(roots) <= _FIRST + 3:
        return list(range(len(roots)))
    chosen = {*range(_FIRST), len(roots) // 2, len(roots) - 1}
    builds = {_build(roots[number]) for number in chosen}
    for number in range(_FIRST, len(roots), len(roots) // _SEARCHED + 1):
        if (build := _build(roots[number])) not in builds:
            builds.add(build)
            chosen.add(number)
            if len(chosen) == _SAMPLE:
                break
    if page.tables and len(page.tables.seen) > 1:
        firsts: dict[tuple[str, ...], int] = {}
        for number, found in enumerate(page.found):
            firsts.setdefault(tuple(page.tables.headings(found).texts), number)
        chosen.update(list(firsts.values())[:_MOST_TABLES])
    elif page.tables:
        chosen.update(_rows_that_fill_gaps(page, chosen))
    return sorted(chosen)


def _build(record: Element) -> tuple[int, int]:
    """Records that differ in this have different fields, mostly."""
    return len(record.select("*")), len(list(record.stripped_strings))


def _rows_that_fill_gaps(page: RecordPage, chosen: set[int]) -> list[int]:
    """Rows that have something in a column in which the chosen ones have nothing."""
    rows = [page.scope(number).cells for number in chosen]
    filled = {at for cells in rows for at, cell in enumerate(cells) if cell and cell.text.strip()}
    gaps = set(range(max(map(len, rows)))) - filled
    found = []
    for number in range(min(len(page.found), _SEARCHED) if gaps else 0):
        cells = page.scope(number).cells
        if new := {at for at in gaps if at < len(cells) and (c := cells[at]) and c.text.strip()}:
            gaps -= new
            found.append(number)
    return found
