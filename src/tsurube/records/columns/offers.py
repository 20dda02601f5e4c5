"""The name that each column would like: the best that the page offers for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum

from tsurube.html import Node
from tsurube.patterns import pattern
from tsurube.records.columns.captions import caption_of, icon_of, pictured_as
from tsurube.records.columns.column import Column
from tsurube.records.columns.forms import listed_value
from tsurube.records.columns.markup_names import is_vague, listed, markup_meaning, plain_meanings
from tsurube.records.columns.value_names import counted_word, is_a_date, name_of_values
from tsurube.rules.kinds import WORDY
from tsurube.rules.labels import clean_label, meaning_of
from tsurube.rules.rule import PRICE, TITLE
from tsurube.values import reads_as_price
from tsurube.words import fold, squeeze, vocabulary

TEXT, NUMBER, DETAILS, DESCRIPTION = "text", "number", "details", "description"

_SHORTEST_DESCRIPTION = 25
_LONGEST_BARE_PRICE = 10
_BEST_RATING = 10
_AMOUNTS = frozenset({"salary", "shipping", "deposit", "fee", "discount", "expenses"})
# What the number of reviews beside a rating may look like at first: "(12K)" could be a size.
_COUNTS = frozenset({NUMBER, TEXT, "rating", "size"})
_COUNT = pattern(r"\(?(?:\d[\d,]*|[\d.]+[kKM])件?\)?")
_DATES = frozenset({"updated", "created", "deadline"})
_NEVER_PROSE = frozenset({"author", "type", "badge", "rating", "status", "size", "id"})


class Basis(IntEnum):
    """Where a name comes from. The surer one gets a name that two columns want."""

    NONE, CLASS_AROUND, VALUES, CLASS, LABEL, OLD_VALUES = range(6)


Offer = tuple[Basis, str]


def column_name(label: str) -> str:
    """A label's lower-case English name if its meaning is known, else the label less its colon."""
    return meaning_of(label) or clean_label(label)


def offers_for(columns: list[Column], known: Sequence[Mapping[str, str]]) -> dict[Column, Offer]:
    """Each column's offer. `known` are the fields of records from before a redesign."""
    old_names = {fold(value): name for fields in known for name, value in fields.items()}
    offers = {column: _old_name(column, old_names) or _offer(column) for column in columns}
    _name_by_company(offers)
    return offers


def _name_by_company(offers: dict[Column, Offer]) -> None:
    """Some columns are known by those beside them.

    Beside "Full-time" an amount is a salary, beside a price a percentage is a discount, and after a
    rating a whole number counts the reviews.
    """
    is_priced = any(name == PRICE for _, name in offers.values())
    kinds_of_job = [fold(c.texts[0]) for c, (_, name) in offers.items() if name == "type"]
    is_a_job = any(listed("value of ").get(kind) == "type" for kind in kinds_of_job)
    before = ""
    for column, (basis, name) in offers.items():
        if is_a_job and (basis, name) == (Basis.VALUES, PRICE):
            offers[column] = basis, "salary"
        elif is_priced and (basis, name) == (Basis.VALUES, "score"):
            offers[column] = basis, "discount"
        elif name in _COUNTS and basis < Basis.LABEL and _follows_a_rating(column, before):
            is_a_count = all(map(_COUNT.fullmatch, column.texts))
            offers[column] = (Basis.VALUES, "reviews") if is_a_count else (basis, name)
        before = name


def _follows_a_rating(column: Column, before: str) -> bool:
    """A search engine's score is followed by a size, but a shop's by a count in brackets."""
    is_bracketed = (column.first.written or column.first.text).lstrip().startswith("(")
    return before == "rating" or (
        before == "score" and is_bracketed and "K" not in column.texts[0].upper()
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
    if column.field.unit and (measure := name_of_values(column)):
        return Basis.VALUES, measure
    place = column.looks
    own = _suiting(place.nearest_meaning, column)
    if own and not is_vague(own) and own != "rating" and place.own_names:
        return Basis.CLASS, own
    by_values = name_of_values(column)
    if own and (by_values in (None, own) or not _values_say_more(column, by_values, own)):
        is_own = place.own_names or place.parent is None or _is_alone_in(column, place.names[0])
        return Basis.CLASS if is_own else Basis.CLASS_AROUND, own
    if by_values and by_values not in (DESCRIPTION, "id"):
        return Basis.VALUES, by_values
    if caption := caption_of(column):
        return Basis.VALUES, listed("unit for ").get(fold(caption)) or column_name(caption)
    if icon := _suiting(icon_of(column) or pictured_as(column), column):
        return Basis.VALUES, icon
    around = _suiting(markup_meaning(place.names[1:2]), column)
    if around and (not is_vague(around) or _is_alone_in(column, place.names[1])):
        return Basis.CLASS_AROUND, around
    if column.field.split and place.meaning:
        others = (one for one in plain_meanings(place.own_names) if one != place.meaning)
        if other := _suiting(next(others, None), column):
            return Basis.CLASS_AROUND, other
    if last := by_values or counted_word(column):
        return Basis.VALUES, last
    if place.tag == "li" and len(place.found) > len(place.holders) and not column.field.position:
        return Basis.VALUES, DETAILS
    return Basis.NONE, NUMBER if column.kind == "number" else TEXT


def _values_say_more(column: Column, by_values: str | None, by_class: str) -> bool:
    """Whether the name that a column's values call for is better than that of its class."""
    if by_values == DESCRIPTION and column.looks.own_names:
        return False  # How long the values are depends on the query.
    if is_vague(by_class) or by_values in ("reviews", "phone", "email"):
        return True
    return by_values == "date" and not column.looks.own_names


def _label_name(column: Column) -> str | None:
    if column.label:
        meaning = meaning_of(column.label)
        # "By" and its like come before prices too, and "in" alone names nothing.
        is_lead_in = column.label.lower() in vocabulary("records")["lead in"] and not meaning
        if is_lead_in and column.label.istitle() and column.kind == "words":
            return column.label  # "From: Ann Reed"
        if not (is_lead_in or (meaning == "author" and column.kind == "money")):
            return column_name(column.label)
    return column_name(column.header) if column.header and not column.cell else None


def _is_alone_in(column: Column, names: str) -> bool:
    """Whether a column's value is most of the text in the element that has some classes."""
    place, part = column.looks, column.first
    element: Node | None = part.element
    while place.own_names != names and place.parent and element:
        place, element = place.parent, element.parent
    return element is not None and len(part.text) * 2 > len(squeeze(element.text))


def _suiting(meaning: str | None, column: Column) -> str | None:
    """What a class or an icon says, if the values bear it out."""
    if meaning is None or meaning == TITLE:
        return None
    kind, texts = column.kind, column.texts[:4]
    if meaning in ("date", "time") and (kind in ("year", "date") or is_a_date(column)):
        return "year" if kind == "year" else "date"
    if meaning in (PRICE, "rent"):
        is_price = kind == "money" or 2 * sum(map(_may_be_a_price, texts)) > len(texts)
        return PRICE if is_price and kind not in ("date", "prose") else None
    if kind in ("money", "date"):
        return meaning if meaning in (_AMOUNTS if kind == "money" else _DATES) else None
    if meaning == "rating":
        return _rating_or_reviews(column)
    if meaning in vocabulary("columns")["numeric class"]:
        # A "Sale!" badge in the box of the date is not the date.
        has_digits = 2 * sum(any(map(str.isdigit, text)) for text in texts) > len(texts)
        return meaning if has_digits and kind != "prose" else None
    if meaning == "link":
        return meaning if all("." in text and text.count(" ") < 3 for text in texts) else None
    if meaning == DESCRIPTION and max(map(len, column.texts)) < _SHORTEST_DESCRIPTION:
        is_a_text = kind in WORDY and not listed_value(texts[0])
        return meaning if column.looks.own_names and is_a_text else None
    if meaning == "author":
        is_a_name = kind == "words" or (kind == "prose" and not texts[0].endswith("."))
        return meaning if is_a_name else None
    return None if kind == "prose" and meaning in _NEVER_PROSE else meaning


def _rating_or_reviews(column: Column) -> str | None:
    """A rating's box holds the count of the reviews too."""
    if column.kind == "prose" or fold(column.texts[0]) in listed("unit for "):
        return None
    figures = [text.partition(" ")[0] for text in column.texts]
    if all(figure.strip("()").isdecimal() for figure in figures):
        is_worded = any(" " in text and "/" not in text for text in column.texts)
        is_many = any(f[0] == "(" or int(f.strip("()")[:9]) > _BEST_RATING for f in figures)
        if is_many and not (is_worded and "100" in column.texts[0][2:]):
            return "reviews"
    return "rating"


def _may_be_a_price(text: str) -> bool:
    """Its sign may be one that we don't know, or that a wrong charset has spoilt."""
    is_bare = len(text) <= _LONGEST_BARE_PRICE and text[1:2].isdigit() and text[-1].isdigit()
    return is_bare or reads_as_price(text)
