"""Cut the template into sources of values: which markup sets off a field, and which only stresses
a word within one.
"""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec

from tsurube.html import Node, Text
from tsurube.html.markup import HEADINGS
from tsurube.patterns import pattern
from tsurube.records.columns.commands import is_control_text
from tsurube.records.columns.locating import address, exact_step
from tsurube.records.columns.markup_names import is_highlight
from tsurube.records.columns.siblings import AROUND_A_LINK
from tsurube.records.columns.template import Place
from tsurube.records.columns.wholes import ANY_BLOCK, BADGES, FIGURE, is_one_value
from tsurube.rules.kinds import extracted, kind_of_value
from tsurube.rules.labels import COLONS, LONGEST_LABEL, meaning_of
from tsurube.rules.rule import Field
from tsurube.rules.selectors import previous
from tsurube.rules.texts import trimmed
from tsurube.words import fold

_EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "font", "mark", "sup", "sub", "ruby", "nobr"})
_SELF_CONTAINED = frozenset({"a", "time", "cite", "label", "button"})
_IN_A_SENTENCE = frozenset(".,…'’\"“”!?。、「」")
_LETTER = pattern(r"[^\W_]")
_SET_OFF = pattern(r"^[·•|｜] | [·•|｜]$")
_SIGNS = frozenset("$€£¥￥₩₹₽%円元원")
# In bytes of UTF-8. Less text around a link is a line of details: "Posted by … in …".
_SHORTEST_PROSE = 50
# In characters. An element with more text of its own than this is a passage.
_PROSE = 70
_TEXT, _LINES = Field(""), Field("", take="lines")


class Source(msgspec.Struct):
    """A place with text of its own, and how to take that text."""

    place: Place
    field: Field
    """It has no name yet, and no selector: only the sources that are kept need one."""


def sources_of(root: Place, terms: list[str]) -> list[Source]:
    """The sources in the records or in one of their cells, in order. `terms` are the query's."""
    sources: list[Source] = []
    by_address: dict[object, Place] = {}
    for source in _sources_in(root, terms):
        place = source.place
        twin = place
        if len(place.holders) < len(root.found) and (steps := address(place)):
            key = steps, source.field, place.struck, place.former and place.names
            twin = by_address.setdefault(key, place)
        if twin is not place and twin.holders.isdisjoint(place.holders):
            twin.absorb(place)
        else:
            sources.append(source)
    return sources


def _sources_in(place: Place, terms: list[str]) -> Iterator[Source]:
    children = place.children
    if not children:
        yield Source(place, _LINES if _has_lines(place) else _TEXT)
        return
    if is_one_value(place):
        yield Source(place, _TEXT)
        if place.meaning == "title":
            yield from (Source(child, _TEXT) for child in children if child.meaning == "brand")
        return
    fields = [child for child in children if _is_field(child, place, terms)]
    if not fields:
        place.bold |= not place.own_texts and children[0].bold
        yield Source(place, _LINES if _has_lines(place) else _TEXT)
        return
    own = None
    if len(fields) < len(children) or any(_LETTER.search(node.data) for node in place.own_texts):
        inline = dict.fromkeys(_apart(child) for child in fields if not child.block)
        own = Source(place, Field("", take="lines", without=", ".join(inline)))
    for child in fields:
        if own and _has_words_before(child):
            yield own
            own = None
        yield from _sources_in(child, terms)
    if own:
        yield own


def _apart(child: Place) -> str:
    """The selector that leaves a field out of its parent's text."""
    # Bold that opens a record is its title, but on another page more bold may mark the query.
    is_plain = child.tag in _EMPHASIS and not child.is_classed
    if is_plain and all(previous(element) is None for _, element in child.found):
        return f"> {exact_step(child)}:first-child"
    return f"> {exact_step(child)}"


def _has_words_before(place: Place) -> bool:
    before = place.found[0][1].previous_siblings
    return any(type(node) is Text and _LETTER.search(node.data) for node in before)


def _has_lines(place: Place) -> bool:
    """Whether to take an element's lines, which also trims the marks that set them off."""
    if place.linked or (place.heading and not place.block) or place.tag in HEADINGS:
        # A name keeps its punctuation, but not a mark that the template puts beside every one.
        is_marked = all(map(_SET_OFF.search, filter(None, place.texts)))
        return is_marked and not any(element.select_one("br") for _, element in place.found)
    if any(element.select_one("br") for _, element in place.found):
        # A description that happens to have a line break is still one value.
        return place.nearest_meaning not in ("description", "address", "title")
    filled = list(filter(None, place.texts))
    return 2 * sum([trimmed(text) not in (text, "") for text in filled]) > len(filled)


def _is_field(place: Place, parent: Place, terms: list[str]) -> bool:
    """Whether a child is a value of its own, and not part of its parent's text."""
    if place.block or place.button or (place.struck and not parent.struck and _is_money(place)):
        return True
    if place.tag in ("mark", "sup", "sub", "ruby"):
        return False
    elements = [element for _, element in place.found]
    if place.children and any(element.select_one(ANY_BLOCK) for element in elements[:3]):
        return True
    classed = place.is_classed
    sides = []
    if parent.own_texts:
        sides = [(_edge(e.previous_sibling), _edge(e.next_sibling)) for e in elements]
    is_beside_text = any(map(any, sides))
    if any(map(is_highlight, place.own_names.split())):
        return not is_beside_text and _has_company(place, parent)
    if parent.tag == "a" and place.tag in _EMPHASIS and not classed:
        return False
    if not is_beside_text:
        # A link or emphasis around an element whose class names a value only wraps that value.
        if classed or _has_company(place, parent) or any(c.meaning for c in place.children):
            return True
        is_whole = place.tag in _SELF_CONTAINED or any(e.select_one("*") for e in elements[:3])
        return is_whole and not parent.own_texts
    texts = place.texts
    if _is_a_quantity(texts, sides) or _is_amid_prose(place, parent):
        return False
    if classed and (place.nearest_meaning or not BADGES.isdisjoint(place.words)):
        return True
    if classed and not any(_LETTER.search(node.data) for node in parent.own_texts):
        return True  # Only punctuation stands beside it.
    if place.qualifiers and _is_a_tag_on_the_end(texts, sides, terms):
        return True
    is_dated = elements[0].attr("datetime") is not None
    if is_dated or place.tag in _SELF_CONTAINED or AROUND_A_LINK in place.qualifiers:
        return not _is_in_prose(place, texts, sides)
    return parent.tag != "a" and _is_set_apart(place, texts, sides, terms, classed)


def _edge(node: Node | None) -> str:
    """The text beside an element, on the same line."""
    return node.data if type(node) is Text and not node.data.isspace() else ""


def _is_money(place: Place) -> bool:
    return kind_of_value(place.texts[0]) == "money"


def _has_company(place: Place, parent: Place) -> bool:
    """Whether there is other text in the parent that this place must be told from."""
    if len(parent.children) > 1:
        return True
    holders = [element.parent for _, element in place.found]
    if len(set(holders)) < len(holders) and not (parent.linked or parent.heading):
        return True
    # A title that is all highlighted stands where the others have their text.
    return not {node.parent for node in parent.own_texts}.isdisjoint(holders)


def _is_a_quantity(texts: list[str], sides: list[tuple[str, str]]) -> bool:
    """Whether markup holds the number of "<b>12</b> reviews", or the sign of "<i>$</i>5"."""
    if all(text in _SIGNS for text in texts):
        return True
    if not all(FIGURE.fullmatch(text) for text in texts):
        return False
    for left, right in sides:
        unit = right.strip()
        is_unit = (
            0 < len(unit) < 16 and (unit[0].isalpha() or unit[0] in _SIGNS) and ":" not in unit
        )
        is_scale = bool(re.search(r"\d (?:of|out of|/|von|de|sur) ?$", left))
        if not (is_unit or is_scale or left.rstrip()[-1:] in _SIGNS):
            return False
    return True


def _is_a_tag_on_the_end(texts: list[str], sides: list[tuple[str, str]], terms: list[str]) -> bool:
    """Whether only a style sheet parts a line's last words from it: `27 zł<i>negotiable</i>`.

    They touch a letter, but don't go on with its word: it is a price's, or they have a capital.
    """
    for text, (left, right) in zip(texts, sides, strict=True):
        if right or not (left[-1:].isalpha() and text[:2].isalpha()) or _is_the_query(text, terms):
            return False
        has_capitals = text.lower() != text.upper()
        ends_a_price = has_capitals and extracted("money", left.strip()) == [left.strip()]
        if not (ends_a_price or (left[-1].islower() and text[0].isupper())):
            return False
    return True


def _is_amid_prose(place: Place, parent: Place) -> bool:
    """Whether a few of the records' descriptions have a link or a name marked up in them."""
    if 2 * len(place.holders) > len(parent.holders):
        return False
    length = sum([len(node.data.strip()) for node in parent.own_texts])
    is_long = length > _PROSE * len(parent.found)
    return is_long and not all(map(is_control_text, place.texts))


def _is_in_prose(place: Place, texts: list[str], sides: list[tuple[str, str]]) -> bool:
    """Whether links stand in running text, as against a title or "by <a>Ann</a>"."""
    if all(is_control_text(text) for text in texts):
        return False
    prose = [
        len(left.encode()) + len(right.encode()) >= _SHORTEST_PROSE
        and (left.rstrip()[-1:].isalpha() or left.rstrip()[-1:] in ("、", "(", "「", ","))
        for left, right in sides
    ]
    root = place
    while root.parent:
        root = root.parent
    # A record's first link is its title, even in a sentence.
    firsts = {element.select_one("a[href]") for _, element in root.found}
    return 2 * sum(prose) >= len(prose) and not all(e in firsts for _, e in place.found)


def _is_set_apart(
    place: Place, texts: list[str], sides: list[tuple[str, str]], terms: list[str], classed: bool
) -> bool:
    """Whether `<b>` with text beside it marks a field or a label, and not just a word."""
    if all(text.endswith(COLONS) for text in texts) or place.caption:
        return True
    for text, (left, right) in zip(texts, sides, strict=True):
        if (left[-1:].isalpha() and text[:1].isalpha()) or (
            right[:1].isalpha() and text[-1:].isalpha()
        ):
            return False
    # One title among several may be just the query.
    if 3 * sum(_is_the_query(text, terms) for text in texts) > len(texts):
        return False
    nearest = [mark for left, right in sides for mark in (left.rstrip()[-1:], right.lstrip()[:1])]
    if not any(mark.isalnum() or mark in _IN_A_SENTENCE for mark in nearest):
        return True
    size = place.template.size
    if _are_headwords(place, texts, sides):
        return True
    if size == 1:
        # A lone record has no other to compare with, but markup that isn't on the query is meant.
        return classed or (place.bold and bool(terms)) or meaning_of(texts[0]) is not None
    counts = Counter([number for number, _ in place.found])
    regular = len(texts) <= 1.1 * len(counts) or len(set(counts.values())) == 1
    different = len(set(map(str.casefold, texts)))
    varied = different > 1 and different >= min(4, len(counts)) * (len(texts) // len(counts))
    is_caption = all(not left for left, _ in sides) and different * len(counts) == len(texts)
    is_caption = is_caption and all(meaning_of(text) is not None for text in set(texts))
    return regular and (varied or is_caption) and len(counts) >= 0.6 * size and not place.heading


def _are_headwords(place: Place, texts: list[str], sides: list[tuple[str, str]]) -> bool:
    """Whether each of a record's lines opens with a label that has no colon: `<b>Closing</b> …`."""
    if not place.repeats or any(left or not right for left, right in sides):
        return False
    lines = Counter([number for number, _ in place.found])
    different = set(texts)
    is_short = max(map(len, different)) <= LONGEST_LABEL
    return is_short and min(lines.values()) <= len(different) <= max(lines.values()) + 2


def _is_the_query(text: str, terms: list[str]) -> bool:
    return (
        len(text) < 30 and len(text.split()) <= len(terms) and fold(text).startswith(tuple(terms))
    )
