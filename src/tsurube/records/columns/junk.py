"""Leave out the columns that a person wouldn't keep: commands, captions, counters and copies."""

from urllib.parse import unquote_plus

from tsurube.html import Element
from tsurube.html.markup import HEADINGS
from tsurube.patterns import pattern
from tsurube.records.columns.column import Column
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.copies import names_again, restates, without_copies
from tsurube.records.columns.forms import listed_value
from tsurube.records.columns.locating import share_of
from tsurube.records.columns.offers import DESCRIPTION, DETAILS, Basis, Offer
from tsurube.records.columns.value_names import is_document
from tsurube.rules.labels import COLONS
from tsurube.rules.rule import OLD_PRICE, PRICE
from tsurube.safety import address_changes
from tsurube.words import bare, field_meaning, fold, name_words, squeeze, vocabulary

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
_ANY_HEADING = "h1, h2, h3, h4, h5, h6"


def is_control(column: Column) -> bool:
    """Whether a column is of buttons, or of links that all give a command such as "Edit"."""
    place, texts, different = column.looks, column.texts, set(column.texts)
    if place.heading or place.tag == "time":
        return False
    if place.button or place.tag == "label":
        is_brief = len(texts) > 1 or len(texts[0]) < _LONGEST_CAPTION
        if len(different) < min(4, max(2, len(texts))) and is_brief and column.kind == "words":
            return not column.header or all(map(is_control_text, different))
    is_pressed = place.linked or place.button or place.parent is None
    if column.label or (len(different) > 1 and not is_pressed):
        return False
    first = column.first.element
    # A cell with nothing to press in it has a value, such as "✘" or "Open".
    is_whole = place.parent is None or (column.is_a_whole_cell and not place.button)
    if is_whole and not first.select_one("a, button, input"):
        return False
    is_most = is_control_text(texts[0]) or is_control_text(texts[len(texts) // 2])
    if not is_most or 2 * sum(map(is_control_text, texts)) <= len(texts):
        return False
    # Titles may be verbs, as those of a manual's pages are.
    return not len(different) == len(texts) > 1 or bool(address_changes(first.attr("href")))


def worth_keeping(
    offers: dict[Column, Offer], title: Column | None, terms: list[str]
) -> list[Column]:
    """The columns that say something of their own."""
    kept = [
        column
        for column, offer in offers.items()
        if not _says_nothing(column, offer, terms) or _is_a_subheading(column, title)
    ]
    chosen = set(without_copies(kept, offers, title))
    telling = [column for column in chosen if offers[column][1] in (PRICE, "reviews", "rating")]
    nameless = []
    for column in [column for column in kept if column in chosen and not column.is_a_cell]:
        basis, name = offers[column]
        is_a_sentence = (
            basis == Basis.NONE
            or (name == "score" and " " in column.texts[0])
            or (name == PRICE and column.texts[0].count(" ") > 3)
        )
        says_again = is_a_sentence and any(restates(column, c) for c in telling if c is not column)
        if says_again or (title and basis < Basis.LABEL and names_again(column, title, basis)):
            chosen.remove(column)
        elif basis == Basis.NONE:
            nameless.append(column)
    nameless.sort(key=lambda c: (len(set(c.texts)) == 1, -len(c.values), c.kind == "number"))
    chosen.difference_update(nameless[_MOST_NAMELESS:])
    return [column for column in kept if column in chosen]


def is_a_leftover(column: Column, offer: Offer) -> bool:
    """Whether a column whose name was taken is too rare or too dull to be given a number."""
    size = column.place.template.size
    if offer[0] >= Basis.LABEL or column.is_a_cell or size == 1:
        return False
    return len(set(column.texts)) == 1 or len(column.texts) * 2 < size


def _says_nothing(column: Column, offer: Offer, terms: list[str]) -> bool:
    texts, (basis, name) = column.texts, offer
    size, is_constant = column.place.template.size, len(set(texts)) == 1 < len(texts)
    if column.label and column.place.tag == "th" and is_constant:
        return True  # One more heading in a row of them.
    if basis >= Basis.LABEL:
        if column.label and is_constant and column.looks.linked and " " in texts[0]:
            return column.kind == "words" and name != "author" and _is_a_command(column)
        return bool(column.label) and size > 2 and texts[0] == "1" and _is_a_counter(column)
    if all(text.endswith(COLONS) for text in texts) or not any(map(str.isalnum, "".join(texts))):
        return name != "rating" and not (column.field.column and len(set(texts)) > 1)
    may_count = name != "year" and (basis != Basis.CLASS or name in ("rank", "id"))
    # Bare numbers in a cell of their own may be ranks or ids, though they count up.
    may_count = may_count and not (column.is_a_whole_cell and texts[0].isdecimal())
    if (may_count and _is_a_counter(column)) or _is_an_aid(column, basis):
        return True
    if column.is_a_cell:
        return column.looks.linked and is_constant and _is_boilerplate(column, offer, terms)
    if is_constant and (basis <= Basis.CLASS_AROUND or len(texts) >= min(_ENOUGH, size)):
        return _is_boilerplate(column, offer, terms)
    if name in (PRICE, OLD_PRICE):
        return False  # A reduced price has markup of its own, however few records have one.
    if len(texts) == 1 and column.place.template.records >= _MANY:
        is_sure = name in _FLAGS or column.kind == "money"
        if not is_sure and (basis != Basis.CLASS or name == "author"):
            return _is_rare(column)
    if basis > Basis.CLASS_AROUND:
        return False
    if all(len(text.encode()) < 3 and not any(map(str.isdigit, text)) for text in texts):
        return True  # Initials and marks, but not a size such as "A4".
    return _is_rare(column)


def _is_rare(column: Column) -> bool:
    """Whether at most half of the records have a column."""
    found, template = len(column.texts), column.place.template
    if column.field.among and 2 * len(column.place.holders) > template.size:
        # It is a value in a row of them that most records have. Without it, the row has a hole.
        is_amid = column.field.position < len(column.field.among) and not column.field.unlabelled
        if len(set(column.texts)) > 1 and (is_amid or 2 * found >= template.size):
            return False
    if found == template.size or found < len(column.place.holders) or not column.place.is_classed:
        return not column.is_usual and template.size >= 2 * found
    return share_of(column.place) <= 0.5


def _is_an_aid(column: Column, basis: Basis) -> bool:
    """Whether a column only helps to use the page: a gallery's tally, a caption, a pager."""
    texts, place = column.texts, column.looks
    if all(map(_TALLY.fullmatch, texts)) or texts[0].lower() in vocabulary("records")["lead in"]:
        return True
    if "rating" in place.words and ("best" in place.words or "worst" in place.words):
        return True  # Microdata's ends of the scale.
    if basis == Basis.CLASS:
        return False
    around = name_words(place.names[0]) if place.names and basis == Basis.NONE else place.words
    if any(word in vocabulary("columns")["aid class"] for word in around):
        return True
    if basis != Basis.NONE:
        return False
    element = column.first.element
    if place.linked and (link := element.closest("a[href]")):
        # A lone record can't show that the "tree" of `?a=tree` is in every record.
        is_a_view = len(texts) == 1 and f"={texts[0]}" in (link.attr("href") or "")
        return (
            (is_a_view and texts[0].islower()) or _is_a_page_number(column) or _are_commands(column)
        )
    if len(set(texts)) <= _ENOUGH and _is_about_tax(texts[0]):
        return True
    if not (place.caption or len(set(texts)) * 2 <= len(texts)):
        return False
    return _is_beside_a_number(element) and (place.caption or bool(field_meaning(texts[0])))


def _are_commands(column: Column) -> bool:
    """Whether links recur in their words but never in their addresses: "Cover", "Index"."""
    targets = _targets(column)
    return len(set(targets)) == len(targets) > 2 and len(set(column.texts)) * 3 <= 2 * len(targets)


def _targets(column: Column) -> list[str]:
    """The addresses of a column's own links. A card that is all one link is not its link."""
    targets = []
    for part in column.values.values():
        link = part.element.closest("a[href]")
        if link and len(squeeze(link.text)) <= 2 * len(part.text):
            targets.append(link.attr("href") or "")
    return targets


def _is_about_tax(text: str) -> bool:
    """Whether a text is the small print beside a price: "incl. VAT, plus shipping"."""
    words, folded = vocabulary("values"), fold(text)
    is_said = words["with tax"].find(folded) or words["price before tax"].find(folded)
    return bool(is_said) and text.count(" ") <= 2 * _FEW_WORDS and text[0].islower()


def _is_a_page_number(column: Column) -> bool:
    return not column.is_usual and all(text.isdecimal() and len(text) < 3 for text in column.texts)


def _is_beside_a_number(element: Element) -> bool:
    """Whether an element is alone with a figure, as "Living area" is with "95 m²"."""
    siblings = element.parent.children if element.parent else ()
    others = [text for node in siblings if node != element and (text := node.text.strip())]
    return len(others) == 1 and others[0][0].isdigit() and not element.text.strip()[:1].isdigit()


def _is_a_counter(column: Column) -> bool:
    """Whether a column only numbers the records: "1.", "2." and so on."""
    numbers = []
    for text in column.texts:
        digits, _, total = text.strip("#.)[]( ").partition("/")
        if not (digits + total).isdecimal() or not 0 < len(digits) < 7:
            return False
        numbers.append(int(digits))
    if column.looks.linked and column.first.element.closest("a[href]"):
        return False  # It may be the only way to the record's page, and its id.
    if len(numbers) == 1:
        return column.texts[0].endswith(".") or (numbers == [1] and column.place.template.size == 1)
    in_list = column.place.template.numbers
    starts = [shown - in_list[at] for shown, at in zip(numbers, column.values, strict=True)]
    # A record that the site counts but doesn't show makes the later numbers greater.
    return starts[0] == starts[1] and starts == sorted(starts) and starts[-1] - starts[0] < 5


def _is_boilerplate(column: Column, offer: Offer, terms: list[str]) -> bool:
    """Whether a text that is the same in every record that has it is only the template's.

    A query may well make a value the same in all. So it takes more than that to leave out a date,
    a figure, or anything that the markup names.
    """
    text, (basis, name) = column.texts[0], offer
    is_figure = any(map(str.isdigit, text)) and text.count(" ") < _FEW_WORDS
    if column.kind in ("date", "money", "year") or (is_figure and basis >= Basis.VALUES):
        return False
    if text.rpartition(" ")[2].lower() in vocabulary("records")["lead in"]:
        return True  # "Started by"
    if column.looks.linked and _is_a_command(column):
        is_named = basis == Basis.CLASS and name in vocabulary("columns")["plain class"]
        return not is_named or text.count(" ") >= _FEW_WORDS
    if column.looks.linked and basis > Basis.NONE and name != DESCRIPTION and _targets(column):
        return False  # It leads to the page of the one author or category that all have.
    template = column.place.template
    if len(column.texts) == template.size and not template.is_in_all(text):
        return False
    if column.field.split and column.field.position == 1 and not column.field.unlabelled:
        return len(text) < 4  # In a line of details, only labels are the template's.
    if _stands_as_a_value(column):
        return False
    if terms and all(term in fold(text) for term in terms[:2]):
        return False  # Every record has the author that was asked for.
    if template.records <= _ENOUGH and text.count(" ") <= 2 * _FEW_WORDS and text[-1].isalnum():
        # So few may agree by chance.
        return basis == Basis.NONE and _is_beside_a_number(column.first.element)
    if basis == Basis.VALUES:
        return name in (DESCRIPTION, DETAILS)
    if basis == Basis.CLASS:
        is_its_name = bare(text).rstrip("s") == name.rstrip("s")
        return is_its_name or name in (DESCRIPTION, "note", "features")
    return True


def _stands_as_a_value(column: Column) -> bool:
    """Whether the markup treats a text as a value, which only this query has made the same in all.

    It is a link that searches for its own words, or a name in a row of values that are set alike.
    """
    text, field = column.texts[0], column.field
    if column.looks.linked:
        asked = (unquote_plus(href).rpartition("=") for href in _targets(column)[:1])
        return any(start and bare(end) == bare(text) for start, _, end in asked)
    is_in_a_row = len(field.among) > 2 or field.position > 1
    is_a_name = text.istitle() and len(column.texts) == column.place.template.size
    return is_in_a_row and is_a_name and not field.unlabelled


def _is_a_command(column: Column) -> bool:
    """One text with another address in each record is a command. A value has one address."""
    targets = _targets(column)
    if not targets and column.first.element.closest("a[href]"):
        return False
    if (targets and is_document(targets[0])) or listed_value(column.texts[0]):
        return False
    return len(set(targets)) != 1 or targets[0].startswith(("#", "javascript:"))


def _is_a_subheading(column: Column, title: Column | None) -> bool:
    """A heading right beside the title is the record's own, even if this page's all agree in it."""
    if not title or column.place.tag not in HEADINGS or len(column.values) < len(title.values):
        return False
    if column.texts[0].endswith(COLONS) or not title.looks.heading:
        return False
    number, part = next(iter(title.values.items()))
    parent = column.values[number].element.parent if number in column.values else None
    headings = parent.select(_ANY_HEADING) if parent else []
    if title.place.parent is column.place:
        return any(map(str.isalpha, column.texts[0]))  # The rest of the title's own heading.
    return len(headings) == 2 and part.element.closest(_ANY_HEADING) in headings
