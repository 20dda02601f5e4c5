"""Columns that only say again what another says."""

from tsurube.records.columns.column import Column
from tsurube.records.columns.offers import DESCRIPTION, NUMBER, TEXT, Basis, Offer
from tsurube.rules.kinds import NUMERAL
from tsurube.rules.rule import OLD_PRICE, PRICE

_FEW_WORDS = 3
# "Add … to your wish list" has this many words around a title.
_MOST_ADDED = 5
_LONGEST_MEASURE = 24


def without_copies(
    columns: list[Column], offers: dict[Column, Offer], title: Column | None
) -> list[Column]:
    """Of two columns that say the same, the one with the better name stays."""

    def worse(column: Column) -> tuple[int, int, int]:
        basis, name = offers[column]
        # Of two prices the first stays, and of two labelled values the one with less around it.
        if name == PRICE and basis < Basis.LABEL:
            return -Basis.CLASS, -len(column.values), 0
        length = len(column.texts[0])
        return -basis, -len(column.values), length if basis == Basis.LABEL else -length

    found: list[Column] = []
    for column in sorted(columns, key=worse):
        is_the_tables = (column.header and column.cell is None) or column.is_a_whole_cell
        others = [title, *found] if title else found
        if is_the_tables or not any(_repeats(column, other, offers) for other in others):
            found.append(column)
    return found


def _repeats(column: Column, other: Column, offers: dict[Column, Offer]) -> bool:
    """Whether another column has all that this one says."""
    if len(column.values) > len(other.values) + len(column.values) // 5:
        return False
    basis, name = offers[column]
    their_name = offers[other][1] if other in offers else name
    if basis == Basis.LABEL and their_name != name:
        return False
    are_namesakes = other in offers and name.casefold() == their_name.casefold()
    # A deposit may happen to be a month's rent. But screen readers get an old price twice.
    is_told_twice = their_name == OLD_PRICE and len(column.values) < column.place.template.size
    if (
        name in (PRICE, OLD_PRICE)
        and other.kind == "money"
        and not (are_namesakes or is_told_twice)
    ):
        return False
    may_be_part = basis <= Basis.VALUES and name.partition(" ")[0] in (TEXT, NUMBER, DESCRIPTION)
    may_be_part = may_be_part and not (column.looks.linked and not other.looks.linked)
    same = 0
    for number, part in column.values.items():
        if theirs := other.values.get(number):
            own = part.text.rstrip(".… ")
            is_part = may_be_part and len(own) > 3 and own in theirs.text
            is_part = is_part or (may_be_part and own in NUMERAL.findall(theirs.text))
            if is_part or own == theirs.text.rstrip(".… "):
                same += 1
            elif are_namesakes and _figures(own) == _figures(theirs.text) != "":
                same += 1  # "$5" and "$ 5", or "2" and "2 comments".
            elif not same:
                return False
    return same >= 0.7 * len(column.values)


def _figures(text: str) -> str:
    return "".join(filter(str.isdigit, text)) if len(text) <= _LONGEST_MEASURE else ""


def names_again(column: Column, title: Column, basis: Basis) -> bool:
    """Whether a column is the title with a few words added: "Compare Kokoro"."""
    pairs = [(p.text, title.values[n].text) for n, p in column.values.items() if n in title.values]
    added = []
    for own, name in pairs:
        ours, theirs = set(own.split()), set(name.split())
        if len(ours & theirs) > 0.6 * len(theirs):
            added.append(frozenset(ours - theirs))
        elif not added:
            return False
    if len(added) <= max(1, 0.8 * len(pairs)):
        return False
    # Words that a template adds are the same in every record.
    most = max(map(len, added))
    return (len(set(added)) == 1 and most <= _MOST_ADDED) or (
        basis == Basis.NONE and most <= _FEW_WORDS
    )


def restates(column: Column, other: Column) -> bool:
    """Whether a column is a sentence about another's value, as those for screen readers are."""
    pairs = [(p.text, other.values[n].text) for n, p in column.values.items() if n in other.values]
    return bool(pairs) and all(
        theirs in own.split() or (len(theirs) > 3 and theirs in own) for own, theirs in pairs
    )
