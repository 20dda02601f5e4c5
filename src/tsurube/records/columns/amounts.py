"""Which of a record's amounts is the price, and what the others are."""

from itertools import permutations

from tsurube.records.columns.captions import caption_of
from tsurube.records.columns.column import Column
from tsurube.records.columns.offers import Basis, Offer
from tsurube.rules.labels import COLONS, meaning_of
from tsurube.rules.rule import OLD_PRICE, PRICE
from tsurube.values import Amounts, Money, name_amounts, parse_value, qualifies_a_price
from tsurube.values.prices import reads_as_price, role_in, speaks_of_a_sale
from tsurube.words import fold, name_words, squeeze, vocabulary

_MOST_COMPARED = 4
# No sale takes off more than this leaves. A smaller amount is a fee, or a price for each unit.
_DEEPEST_CUT = 5
_NO_PRICES = ("shipping", "saving")
_REDUCTIONS = ("discount", "saving")


def name_the_amounts(offers: dict[Column, Offer]) -> None:
    """Change the offers of the columns of amounts to `price`, `old price`, `shipping` and so on."""
    for column, (basis, name) in offers.items():
        # "Sale: $9" and "List price: $12" are two of the prices, and not other things.
        is_labelled = basis == Basis.LABEL and column.label and name != PRICE
        if is_labelled and column.kind == "money" and qualifies_a_price(_label(column)):
            offers[column] = basis, PRICE
        elif is_labelled and (role := _role_before(column)):
            offers[column] = basis, role if role in _NO_PRICES else PRICE
    if all(name != PRICE for _, name in offers.values()):
        # The only amount is the price, where words such as "from" only lead up to it.
        leads = vocabulary("columns")["price lead"]
        led = [c for c in offers if c.label and fold(c.label) in leads and c.kind == "money"]
        offers.update(dict.fromkeys(led[:1], (Basis.LABEL, PRICE)))
    amounts = [
        c for c, (basis, name) in offers.items() if name == PRICE and basis < Basis.OLD_VALUES
    ]
    if not amounts:
        return
    # A reduction may stand between a price and the old one. Anything else parts them.
    in_order = [c for c in offers if offers[c][1] not in _REDUCTIONS and _has_words(c)]
    places = {column: at for at, column in enumerate(in_order)}
    described = [_described(column, places.get(column, 0), len(amounts) > 1) for column in amounts]
    for column, role in zip(amounts, name_amounts(described), strict=True):
        offers[column] = offers[column][0], role
    prices = [column for column in amounts if offers[column][1] == PRICE][:_MOST_COMPARED]
    is_reduced = any(name in _REDUCTIONS for _, name in offers.values())
    for higher, lower in permutations(prices, 2):
        are_neighbours = abs(places.get(higher, 0) - places.get(lower, 0)) == 1
        if are_neighbours and _is_on_sale(lower, is_reduced) and _exceeds(higher, lower):
            offers[higher] = offers[higher][0], OLD_PRICE


def _role_before(column: Column) -> str | None:
    """What the words of "Shipping $5" say, if they are a label with no colon."""
    said = squeeze(column.first.element.text)
    is_led = said.startswith(f"{column.label} ") and not any(colon in said for colon in COLONS)
    role = role_in(column.label) if is_led else None
    return role if all(map(reads_as_price, column.texts)) else None


def _label(column: Column) -> str:
    return column.label.rstrip("¹²³*")  # Less the mark of a footnote.


def _has_words(column: Column) -> bool:
    return any(map(str.isalnum, column.texts[0]))


def _described(column: Column, at: int, has_rivals: bool) -> Amounts:
    place, label = column.place, _label(column) or column.header
    if column.field.position == 1 and column.field.split in (("→",), ("⇒",)):
        label = OLD_PRICE
    elif has_rivals and not label:
        caption = caption_of(column) or ""
        label = "" if meaning_of(caption) == PRICE and not qualifies_a_price(caption) else caption
    classes = " ".join(name_words(place.names[0])) if place.names else ""
    texts = {number: part.text for number, part in column.values.items()}
    return Amounts(texts, label, classes, place.struck, place.former, at)


def _is_on_sale(column: Column, is_reduced: bool) -> bool:
    """Only a style sheet may cross the higher price out, but the page speaks of a reduction."""
    if any(word in vocabulary("columns")["reduced"] for word in column.place.words):
        return True
    if speaks_of_a_sale(f"{column.label} {column.texts[0]}"):
        return True
    has_words = any(map(str.isalpha, column.texts[0][3:-3]))
    return is_reduced and not (column.label or has_words or caption_of(column))


def _exceeds(one: Column, other: Column) -> bool:
    """Whether a column's amounts are the greater, but within reason, wherever a record has both."""
    both = [number for number in one.values if number in other.values][:_MOST_COMPARED]
    for number in both:
        high, low = (parse_value(column.values[number].text, PRICE) for column in (one, other))
        if not (isinstance(high, Money) and isinstance(low, Money)):
            return False
        if not low.amount < high.amount < _DEEPEST_CUT * low.amount:
            return False
    return bool(both)
