"""Of the amounts in a record, `price` is the one that a buyer pays. The others get other names."""

from decimal import Decimal

from tsurube.html import fold
from tsurube.records.kinds import extract
from tsurube.records.markup import name_words
from tsurube.records.names import OLD_PRICE, PRICE
from tsurube.records.slots import Slot
from tsurube.values import Money, parse_value
from tsurube.words import vocabulary

_SAMPLE = 3


def price_name(slot: Slot, prices: list[Slot]) -> str:
    """What to call a column of amounts, beside all those that might be the price.

    "List price" and "with shipping" may describe the only price, so the amounts must agree.
    """
    words, said = vocabulary("records"), _said(slot)
    if slot.first.place.struck or slot.column.label == OLD_PRICE:
        return OLD_PRICE
    text = fold(slot.first.text)
    before_the_amount = text.partition(extract("money", text) or "\0")[0]
    if before_the_amount.endswith("%") or words["saving"].find(before_the_amount):
        return "saving"
    formerness = _formerness(slot)
    beside = next((name for name in ("saving", "shipping") if words[name].find(said)), None)
    for other in prices if formerness or beside else ():
        if other is slot or not other.pieces or other.first.place.struck:
            continue
        if formerness > _formerness(other) and _exceeds(slot, other):
            return OLD_PRICE
        if beside and not _formerness(other) and _exceeds(other, slot):
            return beside
    return PRICE


def is_a_second_price(slot: Slot, prices: list[Slot]) -> bool:
    """Whether another column has a price in the records where this one has, and in more."""
    return slot in prices and any(slot.pieces.keys() < other.pieces.keys() for other in prices)


def _said(slot: Slot) -> str:
    column, piece = slot.column, slot.first
    classes = name_words(piece.place.names[0]) if piece.place.names else ()
    return fold(" ".join([column.label or column.header or "", piece.text, *classes[-1:]]))


def _formerness(slot: Slot) -> int:
    return slot.first.place.former + bool(vocabulary("records")["former"].find(_said(slot)))


def _exceeds(one: Slot, other: Slot) -> bool:
    """Whether a column's amounts are the greater where a record has both, and not all equal."""
    both = [number for number in one.pieces if number in other.pieces][:_SAMPLE]
    differences = [_amount(one.pieces[n].text) - _amount(other.pieces[n].text) for n in both]
    return any(differences) and min(differences) >= 0


def _amount(text: str) -> Decimal:
    shown = extract("money", text) or text
    value = parse_value(shown)
    if isinstance(value, Money):
        return value.amount
    # "66.674" alone is ambiguous, but its digits compare with those of its neighbour.
    return Decimal("".join(filter(str.isdecimal, shown)) or 0)
