"""Cut records into pieces of text, each a value or a label. Emphasis cuts nothing."""

import re

import msgspec

from tsurube.html import Element
from tsurube.records.places import Place
from tsurube.records.template import Walk

_CURRENCY = re.compile(r"(?:[A-Z]{0,2}[$€£¥￥₩₹₽]|EUR|USD|GBP|CHF)\s*")
_AFTER_A_NUMBER = re.compile(
    r"\s*(?:[.,]\d\d?\s*€?|[.,]|[€£$%円元원件点冊年]|万円|EUR|USD|zł|kr|yen)\W*"
)
_BETWEEN_LIST_ITEMS = frozenset({",", "、", "，", ";", "；", "&", "and"})
# In bytes of UTF-8. Less text around a link is a line of details: "Posted by … in …".
_SHORTEST_PROSE = 50


class Piece(msgspec.Struct, eq=False, gc=False):
    """A stretch of a record's text."""

    path: str
    text: str
    place: Place
    """Where the text begins, which may be below the path."""
    line: int
    link: Element | None
    label: str | None = None


def pieces_of(walk: Walk, headed: bool) -> list[Piece]:
    """A record's pieces, in order. A blank one stands for an empty element."""
    parts = walk.parts
    pieces: list[Piece] = []
    last: Piece | None = None
    owner, end, before = None, 0, None
    for place, index, line, link, floor in walk.marks:
        if place.mute:
            owner = None
            continue
        if index < 0:
            if place.owner is place:
                pieces.append(Piece(place.path, "", place, line, None))
            continue
        # Two links that touch, such as a title and its badge, are no one word.
        apart = link and before and link is not before and index == end + 1
        if (
            last
            and owner is place.owner
            and not apart
            and _continues(last, owner, line, floor, headed)
        ):
            last.text += "".join(parts[end + 1 : index + 1])
            last.link = last.link or link
            last.place = place if place is last.place else owner
        elif (
            last and owner and line == last.line and _is_one_amount(last, place, parts, end, index)
        ):
            last.text += "".join(parts[end + 1 : index + 1])
        elif (
            last and last.link and not link and _is_in_a_sentence(pieces, place, line, parts[index])
        ):
            inner, last, owner = pieces.pop(), pieces[-1], place.owner
            last.text += inner.text + "".join(parts[end + 1 : index + 1])
        else:
            owner = place.owner
            pieces.append(last := Piece(owner.path, parts[index], place, line, link))
        end, before = index, link
    listed = False
    for piece in pieces:
        piece.text = text = " ".join(piece.text.split())
        listed |= text in _BETWEEN_LIST_ITEMS
    return _with_lists_joined(pieces) if listed else pieces


def _continues(last: Piece, owner: Place, line: int, floor: int, headed: bool) -> bool:
    """Whether a text is in the same element as the piece before it, and on the same line."""
    if floor < owner.depth:
        return False
    return line == last.line or owner.heading or owner.tag == "a" or (headed and owner.depth == 1)


def _is_in_a_sentence(pieces: list[Piece], place: Place, line: int, after: str) -> bool:
    """Whether the last piece is a link in running prose, which goes on with the text `after`."""
    if len(pieces) < 3 or (before := pieces[-2]).path != place.owner.path or before.line != line:
        return False
    left, right = before.text.strip(), after.strip()
    if len(left.encode()) + len(right.encode()) < _SHORTEST_PROSE or right[0].isupper():
        return False
    # A record's first link is its title, even in a sentence.
    return (left[-1:].isalpha() or left[-1:] in "、(「") and any(p.link for p in pieces[:-2])


def _is_one_amount(last: Piece, place: Place, parts: list[str], end: int, index: int) -> bool:
    """Shops set the sign, the whole part and the cents of a price each in its own element."""
    text = last.text
    if len(text) > 24 or last.place.former != place.former:
        return False
    if parts[index].lstrip()[0].isdigit():
        return bool(_CURRENCY.fullmatch(text.lstrip())) or (
            index == end + 1 and text[-1] in ".," and text[-2:-1].isdigit()
        )
    another = _CURRENCY.match(text.lstrip()) and _CURRENCY.fullmatch(parts[index].lstrip())
    return (
        text.rstrip()[-1].isdigit()
        and not another
        and bool(_AFTER_A_NUMBER.fullmatch(parts[index]))
    )


def _with_lists_joined(pieces: list[Piece]) -> list[Piece]:
    """Make one piece of `<a>Ann</a>, <a>Bob</a>`."""
    joined = pieces[:2]
    for piece in pieces[2:]:
        mark = joined[-1].text
        if mark in _BETWEEN_LIST_ITEMS and len(joined) > 1 and joined[-2].path == piece.path:
            joined.pop()
            joint = f" {mark} " if mark in ("&", "and") else mark + " " * mark.isascii()
            joined[-1].text += joint + piece.text
        else:
            joined.append(piece)
    return joined
