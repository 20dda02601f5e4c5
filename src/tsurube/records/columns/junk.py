"""Leave out the columns that a person wouldn't keep: commands, captions, counters and copies."""

from tsurube.html.markup import HEADINGS
from tsurube.patterns import pattern
from tsurube.records.columns.aligning import Column
from tsurube.records.columns.cutting import is_control_text
from tsurube.records.columns.markup_names import listed
from tsurube.records.columns.names import Basis, Offer
from tsurube.records.columns.value_names import is_document
from tsurube.rules.labels import COLONS
from tsurube.rules.rule import PRICE
from tsurube.safety import address_changes
from tsurube.words import bare, fold, vocabulary

# Fewer records than this don't show what is the same in all.
_ENOUGH = 3
_LONGEST_CAPTION = 24
_FEW_WORDS = 3
# What only one of so many records has is no column, unless it is the sort of thing that is rare.
_MANY = 8
_FLAGS = frozenset(
    "badge stock status discount rating reviews shipping promotion document date".split()  # noqa: SIM905
)
# Beyond this many, nameless columns are more noise than news. The record's text has them still.
_MOST_NAMELESS = 4
# "1 / 23" under a gallery, and "+5" after some swatches.
_TALLY = pattern(r"1 ?(?:/|of|von|de|sur|di) ?\d+|\+ ?\d+")


def is_control(column: Column) -> bool:
    """Whether a column is of buttons, or of links that all give a command such as "Edit"."""
    place, texts = column.looks, column.texts
    first = next(iter(column.values.values())).element
    if place.heading or place.tag == "time":
        return False
    if place.button or place.tag == "label":
        is_brief = len(texts) > 1 or len(texts[0]) < _LONGEST_CAPTION
        if len(set(texts)) < min(4, max(2, len(texts))) and column.kind == "words" and is_brief:
            return not column.header or all(map(is_control_text, texts))
    if place.parent is None and not first.select_one("a, button, input"):
        return False
    if len(set(texts)) == len(texts) > 1 and not address_changes(first.attr("href")):
        return False  # Titles may be verbs, as those of a manual's pages are.
    is_pressed = place.linked or place.button or place.parent is None
    if not is_pressed and len(set(texts)) > 1:
        return False
    return 2 * sum(map(is_control_text, texts)) > len(texts) and not column.label


def worth_keeping(
    offers: dict[Column, Offer], title: Column | None, size: int, terms: list[str]
) -> list[Column]:
    """The columns, of a sample of `size` records, that say something of their own."""
    kept = [
        column
        for column, offer in offers.items()
        if not _says_nothing(column, offer, size, terms) or _is_a_subheading(column, title)
    ]
    # Of two columns that say the same, the one with the better name stays.
    better_first = sorted(kept, key=lambda c: (-offers[c][0], -len(c.values), -len(c.texts[0])))
    distinct = [title] if title else []
    for column in better_first:
        if (
            _is_headed(column)
            or _is_plain_cell(column)
            or not any(_repeats(column, offers, other) for other in distinct)
        ):
            distinct.append(column)
    chosen = set(distinct)
    nameless = [c for c in kept if c in chosen and offers[c][0] == Basis.NONE and not _is_a_cell(c)]
    telling = [c for c in distinct if c is not title and offers[c][1] in (PRICE, "reviews")]
    sentences = [c for c in kept if offers[c][1] == PRICE and c.texts[0].count(" ") > 3]
    for column in (*nameless, *sentences):
        if any(other is not column and _restates(column, other) for other in telling):
            chosen.discard(column)
    chosen.difference_update(c for c in nameless if title and _names_again(c, title))
    nameless = [column for column in nameless if column in chosen]
    nameless.sort(key=lambda column: (-len(column.values), column.kind == "number"))
    chosen.difference_update(nameless[_MOST_NAMELESS:])
    return [column for column in kept if column in chosen]


def _is_a_subheading(column: Column, title: Column | None) -> bool:
    """A heading right beside the title is the record's own, even if this page's all agree in it."""
    if not title or column.place.tag not in HEADINGS or len(column.values) < len(title.values):
        return False
    if column.texts[0].endswith(COLONS) or not title.looks.heading:
        return False
    number, part = next(iter(title.values.items()))
    parent = column.values[number].element.parent if number in column.values else None
    headings = parent.select(", ".join(HEADINGS)) if parent else []
    return len(headings) == 2 and part.element.closest(", ".join(HEADINGS)) in headings


def is_a_leftover(column: Column, offer: Offer, size: int) -> bool:
    """Whether a column whose name was taken is too rare or too dull to be given a number."""
    if offer[0] >= Basis.LABEL or _is_a_cell(column) or size == 1:
        return False
    return len(set(column.texts)) == 1 or len(column.texts) * 2 < size


def _names_again(column: Column, title: Column) -> bool:
    """Whether a column is the title with a few words added: "Compare Kokoro"."""
    pairs = [(p.text, title.values[n].text) for n, p in column.values.items() if n in title.values]
    again = 0
    for own, name in pairs:
        ours, theirs = set(own.split()), set(name.split())
        again += len(ours & theirs) > 0.6 * len(theirs) and len(ours - theirs) <= _FEW_WORDS
    return again > 0.8 * len(pairs) and len(pairs) > 1


def _restates(column: Column, other: Column) -> bool:
    """Whether a column is a sentence about another's value, as those for screen readers are."""
    pairs = [(p.text, other.values[n].text) for n, p in column.values.items() if n in other.values]
    return bool(pairs) and all(
        theirs in own.split() or (len(theirs) > 3 and theirs in own) for own, theirs in pairs
    )


def _is_a_cell(column: Column) -> bool:
    """Whether a column is a whole cell of a table, which its author meant as a value."""
    place = column.place
    while place.parent and len(place.parent.children) == 1 and not place.parent.own_texts:
        place = place.parent
    return bool(column.field.column) and place.parent is None and not column.field.position


def _is_plain_cell(column: Column) -> bool:
    return bool(column.field.column) and column.place.parent is None and not column.field.position


def _is_headed(column: Column) -> bool:
    return bool(column.header) and column.cell is None


def _says_nothing(column: Column, offer: Offer, size: int, terms: list[str]) -> bool:
    texts, (basis, name) = column.texts, offer
    if column.label and column.place.tag == "th" and len(set(texts)) == 1 < len(texts):
        return True  # One more heading in a row of them.
    if basis >= Basis.LABEL:
        return bool(column.label) and size > 2 and texts[0] == "1" and _is_a_counter(column)
    if all(text.endswith(COLONS) for text in texts) or not any(map(str.isalnum, "".join(texts))):
        return name != "rating" and not (column.field.column and len(set(texts)) > 1)
    if (
        _is_a_counter(column)
        and (basis != Basis.CLASS or name in ("rank", "id"))
        and name != "year"
    ):
        return True
    if all(map(_TALLY.fullmatch, texts)) or texts[0].lower() in vocabulary("records")["lead in"]:
        return True
    if _is_a_cell(column):
        return (
            column.looks.linked
            and len(set(texts)) == 1 < len(texts)
            and _is_boilerplate(column, offer, size, terms)
        )
    if len(set(texts)) == 1 and len(texts) > 1 and basis <= Basis.CLASS_AROUND:
        return _is_boilerplate(column, offer, size, terms)
    if len(set(texts)) == 1 and len(texts) >= min(_ENOUGH, max(size, 2)):
        return _is_boilerplate(column, offer, size, terms)
    if len(texts) == 1 and size >= _MANY and name not in _FLAGS and column.kind != "money":
        return True
    if basis > Basis.CLASS_AROUND:
        return False
    is_rare = size > 1 and len(texts) * 2 <= size
    return is_rare or all(len(text.encode()) < 3 and not text.isdecimal() for text in texts)


def _is_a_counter(column: Column) -> bool:
    """Whether a column only numbers the records: "1.", "2." and so on."""
    digits = [text.strip("#.)[]( ") for text in column.texts]
    digits = [text.partition("/")[0] for text in digits]
    if not all(text.isdecimal() and len(text) < 7 for text in digits):
        return False
    numbers = list(map(int, digits))
    if column.looks.linked and next(iter(column.values.values())).element.closest("a[href]"):
        return False  # It may be the only way to the record's page, and its id.
    if len(numbers) == 1:
        return column.texts[0].endswith(".")
    # The sample has the first few records, and then only some.
    first = numbers[:4]
    return first == list(range(first[0], first[0] + len(first))) and numbers == sorted(set(numbers))


def _is_boilerplate(column: Column, offer: Offer, size: int, terms: list[str]) -> bool:
    """Whether a text that is the same in every record that has it is only the template's."""
    text, (basis, name) = column.texts[0], offer
    if column.looks.linked:
        links = [part.element.closest("a[href]") for part in column.values.values()]
        targets = [link.attr("href") or "" for link in links if link]
        if targets and is_document(targets[0]):
            return False
        # One text with another address in each record is a command. A value has one address.
        if len(set(targets)) > 1 or not targets or targets[0].startswith(("#", "javascript:")):
            return fold(text) not in listed("value of ") and not text[0].isdigit()
    if len(column.texts) == size and not column.place.template.is_in_all(text):
        return False
    if (
        column.field.split
        and column.field.position == 1
        and len(text) > 3
        and not column.field.unlabelled
    ):
        return False  # In a line of details, only labels are the template's.
    if terms and all(term in fold(text) for term in terms[:2]) and len(text) < 60:
        return False  # Every record has the author that was asked for.
    if basis == Basis.VALUES:
        return name == "description"
    if basis == Basis.CLASS:
        return bare(text).rstrip("s") == name.rstrip("s") or name in ("description", "note")
    return True


def _repeats(column: Column, offers: dict[Column, Offer], other: Column) -> bool:
    """Whether another column has all that this one says."""
    if len(column.values) > len(other.values) + len(column.values) // 5:
        return False
    basis, name = offers[column]
    same = 0
    for number, part in column.values.items():
        theirs = other.values.get(number)
        if theirs is None:
            continue
        own = part.text.rstrip(".… ")
        is_part = basis <= Basis.VALUES and name in ("text", "number", "description")
        is_part = is_part and (len(own) > 3 or name == "number")
        are_prices = name == PRICE and other in offers and offers[other][1] == PRICE
        is_same = bare(own) == bare(theirs.text) if are_prices else own == theirs.text.rstrip(".… ")
        if is_same or (is_part and own in theirs.text):
            same += 1
        elif not same:
            return False
    if basis == Basis.LABEL and other in offers and offers[other][1] != name:
        return False
    return same >= 0.7 * len(column.values)
