"""Elements that are one value, though their markup has it in parts: `<i>$</i><b>12</b>`."""

from collections import Counter
from itertools import islice

from tsurube.patterns import pattern
from tsurube.records.columns.forms import measure_of, written_form
from tsurube.records.columns.template import Place
from tsurube.rules.kinds import extracted, kind_of_value
from tsurube.rules.labels import COLONS, LONGEST_LABEL, meaning_of
from tsurube.rules.marks import STRUCK
from tsurube.rules.selectors import previous
from tsurube.words import fold, squeeze

BADGES = frozenset({"badge", "label", "tag", "new", "ribbon", "flag", "pill", "sticker"})
ANY_BLOCK = "div, p, li, td, dd, h1, h2, h3, h4, h5, h6"
FIGURE = pattern(r"[\d.,\s]+")
_LONGEST_AMOUNT = 24
_LONGEST_DATE = 32
_LONGEST_LEAF = 20
_SCALES = ("of", "out of", "/", "von", "de", "sur")
_SCORE = pattern(rf"[\d.,]+ ?(?:{'|'.join(_SCALES)}) ?\d+")
_RANGE = pattern(r"^ ?(?:[-–—~〜]|to|bis|à) ?\D{0,3}\d")


def is_one_value(place: Place) -> bool:
    """Whether an element is one value, however many elements it has."""
    return (
        _is_one_amount(place)
        or _is_one_offer(place)
        or _is_one_measure(place)
        or _is_one_score(place)
        or _is_one_date(place)
        or _is_a_captioned_value(place)
        or _is_one_title(place)
        or _is_one_address(place)
    )


def _is_one_amount(place: Place) -> bool:
    """Shops set the sign, the whole part and the cents of a price each in its own element."""
    for _, element in place.found[:3]:
        if len(whole := element.text) > 10 * _LONGEST_AMOUNT:
            return False
        if text := "".join(whole.split()):
            if len(text) > _LONGEST_AMOUNT or len(list(element.stripped_strings)) < 2:
                return False
            amounts = extracted("money", text)
            if (
                len(amounts) != 1
                or len(text) - len(amounts[0]) > 3
                or element.select_one(ANY_BLOCK)
            ):
                return False
            return not any(other.select_one(STRUCK) for _, other in place.found)
    return False


def _is_one_offer(place: Place) -> bool:
    """Whether a price's element has words or a dash of its own: "from $5", "$5 – $9", "$5 / kg"."""
    if not place.own_texts or place.meaning != "price":
        return False
    for child in place.children:
        is_other = child.meaning not in (None, "price")
        if child.block or child.struck or child.former or child.button or is_other:
            return False
    texts = place.texts
    amounts = [extracted("money", text) for text in texts if len(text) <= 2 * _LONGEST_AMOUNT]
    return (
        len(amounts) == len(texts)
        and all(
            len(found) == 1 or (len(found) == 2 and _RANGE.search(text.partition(found[0])[2]))
            for found, text in zip(amounts, texts, strict=True)
            if found
        )
        and not any(text.partition(":")[1] for text in texts)
    )


def _is_one_measure(place: Place) -> bool:
    """Whether a number and its unit are all that an element has: `<b>3</b> <abbr>beds</abbr>`."""
    if len(place.children) > 2 or place.parent is None:
        return False
    for _, element in place.found:
        strings = list(islice(element.stripped_strings, 3))
        if len(strings) != 2 or not FIGURE.fullmatch(strings[0].rstrip("kKmM+")):
            return False
        if not measure_of(fold(strings[1])) or strings[1].startswith("/"):
            return False
    if any(child.children for child in place.children):
        return False
    return " " in place.texts[0] or not place.texts[0].isascii()


def _is_one_score(place: Place) -> bool:
    """Whether an element is a figure and its scale: `<b>4.3</b> of <b>5</b>`."""
    if not place.own_texts or len(place.children) > 2:
        return False
    return place.own_texts[0].data.strip() in _SCALES and all(map(_SCORE.fullmatch, place.texts))


def _is_one_date(place: Place) -> bool:
    """Calendars set the day, the month and the hour of a date each in its own element."""
    if place.tag != "time" and place.meaning != "date":
        return _is_a_calendar_leaf(place)
    if place.parent is None or any(child.linked or child.heading for child in place.children):
        return False
    if any(c.meaning not in (None, "date", "year", "time") for c in place.children):
        return False
    texts = place.texts
    is_short = all(len(text) <= _LONGEST_DATE and not text.partition(": ")[1] for text in texts)
    # A whole date that has other things beside it needs no putting together.
    first = (child.texts[0] for child in place.children)
    is_in_parts = len(place.children) > 1 or place.tag == "time"
    return is_short and is_in_parts and "date" not in map(kind_of_value, first)


def _is_a_calendar_leaf(place: Place) -> bool:
    """Whether an element is a month's name, a day and perhaps a year, each set apart."""
    strings = list(islice(place.found[0][1].stripped_strings, 4))
    if not 1 < len(strings) < 4 or place.parent is None or sum(map(len, strings)) > _LONGEST_LEAF:
        return False
    is_apart = all(text.isalpha() or text.isdecimal() for text in strings)
    said = " ".join(strings).title()
    has_a_month = not all(map(str.isdecimal, strings))
    return is_apart and has_a_month and "date" in (written_form(said), kind_of_value(said))


def _is_a_captioned_value(place: Place) -> bool:
    """Whether a place is the `dd` or the cell beside a label, and so all one value."""
    if place.tag not in ("dd", "td") or place.parent is None:
        return False
    labels = []
    for _, element in place.found:
        before = previous(element)
        if before and element.select_one("dl, table"):
            return False
        if before and before.tag != "dd":
            labels.append((squeeze(before.text), before.tag != element.tag))
    counts = Counter([label for label, _ in labels])
    sure = sum(
        len(label) <= LONGEST_LABEL
        and any(map(str.isalpha, label))
        and (label.endswith(COLONS) or (marked and (counts[label] > 1 or bool(meaning_of(label)))))
        for label, marked in labels
    )
    return sure * 2 > len(labels)


def _is_one_title(place: Place) -> bool:
    """Whether a heading's link is a title in parts, such as a brand and a model."""
    if len(place.children) < 2 or any(child.block for child in place.children):
        return False
    if place.meaning == "title" and [child.meaning for child in place.children][:1] == ["brand"]:
        return len(place.children) == 2 and place.children[1].meaning in (None, "model", "title")
    if place.tag != "a" or not place.heading:
        return False
    for child in place.children:
        meaning = child.meaning
        is_apart = meaning not in (None, "brand", "model") or not BADGES.isdisjoint(child.words)
        if is_apart or "name" in child.words:
            return False
    return True


def _is_one_address(place: Place) -> bool:
    """A search engine marks the query in the addresses of its hits too."""
    if not place.own_texts or any(child.block or child.linked for child in place.children):
        return False
    if "." not in place.own_texts[0].data and "/" not in place.own_texts[0].data:
        return False
    return 2 * sum(" " not in text and "/" in text for text in place.texts) > len(place.texts)
