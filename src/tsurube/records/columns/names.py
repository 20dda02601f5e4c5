"""Give each column the name that a person would choose, from the best that the page offers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import permutations

from tsurube.html import Node
from tsurube.records.columns.aligning import Column
from tsurube.records.columns.captions import caption_of, icon_of
from tsurube.records.columns.markup_names import is_vague, markup_meaning, qualifier_of
from tsurube.records.columns.value_names import counted_word, is_a_date, name_of_values
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import clean_label, meaning_of
from tsurube.rules.rule import OLD_PRICE, PRICE, TITLE
from tsurube.values import Amounts, Money, name_amounts, parse_value, reads_as_price
from tsurube.words import fold, name_words, squeeze, vocabulary

DETAILS = "details"
_SHORTEST_DESCRIPTION = 25
_MOST_PRICES = 4
_LONGEST_BARE_PRICE = 10
# What these mean is shown with digits: a "Sale!" badge in the box of the price is not the price.
_NUMERIC = frozenset(
    """year date isbn phone time views replies comments reviews likes votes downloads rank bedrooms
    bathrooms rooms mileage quantity postcode distance duration score""".split()  # noqa: SIM905
)
_AMOUNTS = frozenset({"salary", "shipping", "deposit", "fee", "discount", "rent", "expenses"})
_DATES = frozenset({"updated", "created", "deadline"})
_NEVER_PROSE = frozenset({"author", "type", "badge", "rating", "status", "size", "id"})
# Several columns with one of these names are so many items of one list.
_LISTS = frozenset({"tags", "features", "badge", "subject", "category", "genre", "shipping"})


class Basis(IntEnum):
    """Where a name comes from. The surer one gets a name that two columns want."""

    NONE, CLASS_AROUND, VALUES, CLASS, LABEL, OLD_VALUES = range(6)


Offer = tuple[Basis, str]


def column_name(label: str) -> str:
    """A label's lower-case English name if its meaning is known, else the label less its colon."""
    return meaning_of(label) or clean_label(label)


def offers_for(columns: list[Column], known: Sequence[Mapping[str, str]]) -> dict[Column, Offer]:
    """The name that each column would like. `known` are records from before a redesign."""
    old_names = {fold(value): name for fields in known for name, value in fields.items()}
    offers = {column: _old_name(column, old_names) or _offer(column) for column in columns}
    if all(name != PRICE for _, name in offers.values()):
        # The only amount is the price, where words such as "from" only lead up to it.
        leads = vocabulary("columns")["price lead"]
        led = [c for c in columns if c.label and fold(c.label) in leads and c.kind == "money"]
        offers |= dict.fromkeys(led[:1], (Basis.LABEL, PRICE))
    _name_by_company(offers)
    amounts = [c for c in columns if offers[c][1] == PRICE and offers[c][0] < Basis.OLD_VALUES]
    if amounts:
        for column, role in zip(amounts, name_amounts(list(map(_amounts, amounts))), strict=True):
            offers[column] = offers[column][0], role
    prices = [column for column in amounts if offers[column][1] == PRICE][:_MOST_PRICES]
    is_reduced = any(name in ("discount", "saving") for _, name in offers.values())
    for higher, lower in permutations(prices, 2):
        # Only a style sheet crosses the higher one out, but the page speaks of a reduction.
        on_sale = any(word in vocabulary("columns")["reduced"] for word in lower.place.words)
        is_plain = len(prices) == 2 and not (
            lower.label or any(map(str.isalpha, lower.texts[0][3:-3]))
        )
        if (on_sale or (is_reduced and is_plain and not caption_of(lower))) and _exceeds(
            higher, lower
        ):
            offers[higher] = offers[higher][0], OLD_PRICE
    return offers


def _name_by_company(offers: dict[Column, Offer]) -> None:
    """Beside a price a percentage is a discount, and a whole number after a rating is a count."""
    is_priced = any(name == PRICE for _, name in offers.values())
    before = ""
    for column, (basis, name) in offers.items():
        is_count = basis < Basis.LABEL and all(map(str.isdecimal, column.texts))
        if is_priced and (basis, name) == (Basis.VALUES, "score"):
            offers[column] = basis, "discount"
        elif before == "rating" and is_count and name in ("number", "rating"):
            offers[column] = Basis.VALUES, "reviews"
        before = name


def _exceeds(one: Column, other: Column) -> bool:
    """Whether a column's amounts are the greater, but within reason, wherever a record has both."""
    both = [number for number in one.values if number in other.values][:4]
    pairs = [[parse_value(c.values[n].text, PRICE) for c in (one, other)] for n in both]
    return bool(pairs) and all(
        isinstance(high, Money)
        and isinstance(low, Money)
        and low.amount < high.amount < 5 * low.amount
        for high, low in pairs
    )


def _amounts(column: Column) -> Amounts:
    place = column.place
    is_before_an_arrow = column.field.position == 1 and column.field.split in (("→",), ("⇒",))
    return Amounts(
        {number: part.text for number, part in column.values.items()},
        OLD_PRICE if is_before_an_arrow else column.label or column.header,
        " ".join(name_words(place.names[0])) if place.names else "",
        place.struck,
        place.former,
    )


def _old_name(column: Column, old_names: Mapping[str, str]) -> Offer | None:
    """The name of the field that held a fair share of these values before a redesign."""
    if not old_names:
        return None
    votes = Counter(old_names.get(fold(text)) for text in set(column.texts))
    old = max(votes, key=lambda name: votes[name] if name else 0)
    possible = min(votes.total(), Counter(old_names.values())[old or ""])
    return (Basis.OLD_VALUES, old) if old and votes[old] * 4 >= possible else None


def _offer(column: Column) -> Offer:
    if label := column.meaning or _label_name(column):
        return Basis.LABEL, label
    place = column.looks
    own = _suiting(markup_meaning(place.names[:1]), column)
    if own and not is_vague(own) and own != "rating" and place.own_names:
        return Basis.CLASS, own
    by_values = name_of_values(column)
    if own and not (by_values and (is_vague(own) or by_values == "reviews")):
        is_own = place.own_names or place.parent is None or _is_alone_in(column, place.names[0])
        return Basis.CLASS if is_own else Basis.CLASS_AROUND, own
    if by_values and by_values not in ("description", "id"):
        return Basis.VALUES, by_values
    if caption := caption_of(column):
        return Basis.VALUES, column_name(caption)
    if icon := _suiting(icon_of(column), column):
        return Basis.VALUES, icon
    around = _suiting(markup_meaning(place.names[1:2]), column)
    if around and (not is_vague(around) or _is_alone_in(column, place.names[1])):
        return Basis.CLASS_AROUND, around
    if last := by_values or counted_word(column.texts):
        return Basis.VALUES, last
    return Basis.NONE, "number" if column.kind == "number" else "text"


def _label_name(column: Column) -> str | None:
    if column.label:
        meaning = meaning_of(column.label)
        # "By" and its like come before prices too, and "in" alone names nothing.
        is_lead_in = column.label.lower() in vocabulary("records")["lead in"] and not meaning
        if not (is_lead_in or (meaning == "author" and column.kind == "money")):
            return column_name(column.label)
    return column_name(column.header) if column.header and not column.cell else None


def _is_alone_in(column: Column, names: str) -> bool:
    """Whether a column's value is most of the text in the element that has some classes."""
    place, part = column.looks, next(iter(column.values.values()))
    element: Node | None = part.element
    while place.own_names != names and place.parent and element:
        place, element = place.parent, element.parent
    return element is not None and len(part.text) * 2 > len(squeeze(element.text))


def _suiting(meaning: str | None, column: Column) -> str | None:
    """What a class says, if the values bear it out."""
    if meaning is None or meaning == TITLE:
        return None
    kind, texts = column.kind, column.texts[:4]
    if meaning in ("date", "time") and (kind in ("year", "date") or is_a_date(column)):
        return "year" if kind == "year" else "date"
    if meaning == PRICE:
        is_price = kind == "money" or 2 * sum(map(_may_be_a_price, texts)) > len(texts)
        return meaning if is_price and kind not in ("date", "prose") else None
    if kind in ("money", "date"):
        return meaning if meaning in (_AMOUNTS if kind == "money" else _DATES) else None
    if meaning in _NUMERIC:
        has_digits = 2 * sum(any(map(str.isdigit, text)) for text in texts) > len(texts)
        return meaning if has_digits and kind != "prose" else None
    if meaning == "link":
        return meaning if all("." in text and text.count(" ") < 3 for text in texts) else None
    if (
        meaning == "rating"
        and any(map(_is_a_count, column.texts))
        and all(t.strip("()").isdecimal() for t in column.texts)
    ):
        return "reviews"
    if meaning == "description" and max(map(len, column.texts)) < _SHORTEST_DESCRIPTION:
        return meaning if column.looks.own_names and kind in WORDY else None
    is_list_of_names = meaning == "author" and not texts[0].endswith(".")
    return None if kind == "prose" and meaning in _NEVER_PROSE and not is_list_of_names else meaning


def _may_be_a_price(text: str) -> bool:
    """Its sign may be one that we don't know, or that a wrong charset has spoilt."""
    is_bare = len(text) <= _LONGEST_BARE_PRICE and text[1:2].isdigit() and text[-1].isdigit()
    return is_bare or reads_as_price(text)


def _is_a_count(text: str) -> bool:
    return text.startswith("(") or (text.isdecimal() and int(text[:9]) > 10)


def settle_names(offers: dict[Column, Offer], title: Column | None) -> list[Column]:
    """Name each column, and give those for which nothing better than a number was left.

    One field in two markups has one name.
    """
    holders: dict[str, list[Column]] = {TITLE: [title]} if title else {}
    if title:
        title.name = title.role = TITLE
    fullest = max((len(column.values) for column in offers), default=0)
    numbered = []

    def turn(column: Column) -> tuple[bool, int, int]:
        basis, name = offers[column]
        is_sparse = len(column.values) * 2 < fullest and basis < Basis.OLD_VALUES
        # Which amount is the price is not for a class to say: the first is, unless one is labelled.
        sureness = 0 if name == PRICE and basis < Basis.LABEL else basis
        return is_sparse, -sureness, -sum(map(len, column.texts)) if name == "description" else 0

    def is_free(name: str) -> bool:
        return all(_may_share(column, other, basis) for other in holders.get(name, ()))

    for column in sorted(offers, key=turn):
        basis, name = offers[column]
        column.role = ""
        if is_free(name):
            is_common = (
                meaning_of(name) == name
                or (column.kind == "money" and basis != Basis.LABEL)
                or name.endswith(PRICE)
            )
            column.role = name if Basis.NONE < basis < Basis.OLD_VALUES and is_common else ""
        elif (other := _second_choice(column, name, basis)) and other not in holders:
            name = other
        else:
            name = next(f"{name} {n}" for n in range(2, len(offers) + 3) if is_free(f"{name} {n}"))
            numbered.append(column)
        column.name = name
        holders.setdefault(name, []).append(column)
    return numbered


def _second_choice(column: Column, taken: str, basis: Basis) -> str | None:
    """Another name for a column whose first is another's: "cash price", or the page's own words."""
    if basis == Basis.NONE:
        return None
    if label := column.label or (not column.cell and column.header):
        return clean_label(label) if fold(clean_label(label)) != fold(taken) else None
    if caption := caption_of(column):
        return caption
    if basis != Basis.VALUES and (by_values := name_of_values(column)) not in (None, taken):
        return by_values
    if word := qualifier_of(column.looks.names[:1], taken):
        return f"{word} {taken}"
    return DETAILS if taken == "description" else None


def _may_share(column: Column, other: Column, basis: Basis) -> bool:
    """Parts of one cell or list share its name, and so do columns that no record has both of."""
    if other.role == TITLE:
        return False
    if column.cell and column.cell is other.cell and column.kind in WORDY:
        return True
    if column.header and other.header and column.field.column != other.field.column:
        return column.header == other.header and column.values.keys().isdisjoint(other.values)
    if column.values.keys().isdisjoint(other.values):
        return basis > Basis.NONE or are_variants(column, other)
    if other.name in _LISTS or (
        other.name in ("description", "address") and column.place is other.place
    ):
        return True
    return bool(column.label) and column.label == other.label and other.role != PRICE


def are_variants(one: Column, other: Column) -> bool:
    """Whether two columns stand in one place, but for a link, emphasis or a wrapper."""
    if one.label or other.label or one.field.column != other.field.column:
        return False
    if one.field.position != other.field.position:
        return False
    is_same_class = one.place.is_classed and one.place.step == other.place.step
    return is_same_class or _bare_path(one) == _bare_path(other)


def _bare_path(column: Column) -> list[str]:
    steps, place = [], column.place
    while place.parent:
        if place.block or (place.tag != "a" and markup_meaning((place.own_names,))):
            steps.append(place.step)
        place = place.parent
    return steps
