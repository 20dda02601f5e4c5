"""Find the labels in records ("Author: ...") and hand each to the value that follows it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from tsurube.records.names import clean_label, markup_meaning, markup_name, meaning_of
from tsurube.records.pieces import Piece
from tsurube.words import vocabulary

# A colon that is no part of a time or of an address, or the brackets of a Japanese label.
_LABEL_END = re.compile(r"(?<!\d)[:：](?!//|:)|【([^】]{1,12})】")
_BEFORE_A_LABEL = re.compile(r".*(?:[|、。／·•）]|[,;.!?/)\]\d-] |[(（\[](?!.*[)）\]]))")
_BETWEEN_VALUES = re.compile(r" [|｜·•/] |[｜／]")
_PUNCTUATED = re.compile(r"[:：【|｜·•/／]|^\w{2,3} [A-ZÀ-Þ]")
_LOOSE_ENDS = " ,;:：|｜/／·•-–—、，»›>"
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "―", "－"})
_BRACKETS = {"(": ")", "[": "]", "（": "）"}
_LONGEST_LABEL = 28
_LONGEST_DETAILS = 160
_MOST_WORDS = 3
# From the end of a label's cell to the start of the next, with one wrapper in either.
_LINES_TO_A_VALUE = 4
_SAMPLE = 12


def attach_labels(
    records: list[list[Piece]], known: Collection[str], whole: Collection[str]
) -> list[list[Piece]]:
    """The records' values, each with its label if it has one.

    `known` are labels from a rule. The paths in `whole` are cells that a header names already.
    """
    counts = Counter(
        label for pieces in records[:_SAMPLE] for label in set(_possible(pieces, whole))
    )
    sample = min(len(records), _SAMPLE)
    recurring = {
        label for label, count in counts.items() if count >= min(max(2, sample / 4), sample)
    }
    accepted = recurring.union(known)
    return [_labelled(pieces, accepted, whole) for pieces in records]


def _possible(pieces: list[Piece], whole: Collection[str]) -> Iterator[str]:
    captions = []
    for i, piece in enumerate(pieces):
        text, place = piece.text, piece.place
        if not text or place.linked or piece.path in whole:
            continue
        if ":" in text or "：" in text or "【" in text:
            for match in _LABEL_END.finditer(text) if not _is_indivisible(piece) else ():
                if match[1] or match.start():
                    yield match[1] or _label_before(text[: match.start()], ())
                elif i and len(pieces[i - 1].text) <= _LONGEST_LABEL:
                    yield clean_label(pieces[i - 1].text)
        elif place.caption and len(text) <= _LONGEST_LABEL and i + 1 < len(pieces):
            has_value = pieces[i + 1].path != piece.path
            if has_value and not any(map(str.isdigit, text)):
                captions.append(piece)
    # One element classed as a label is as often a badge, and one `dt` a title.
    paths = Counter(piece.path for piece in captions)
    yield from (clean_label(piece.text) for piece in captions if paths[piece.path] > 1)


def _is_indivisible(piece: Piece) -> bool:
    """A link or a title is one value, whatever colons and slashes it has."""
    place, text = piece.place, piece.text
    if place.linked or place.heading:
        return True
    titled = place.bold or (bool(place.names) and markup_meaning(place.names[:1]) == "title")
    short_label = text[-1] in ":：" and len(text) <= _LONGEST_LABEL
    return titled and not short_label and meaning_of(re.split("[:：]", text)[0]) is None


def _label_before(head: str, accepted: Collection[str]) -> str:
    """The label that a text ends with. Only a known one is told from a value by a space alone."""
    head = head[-2 * _LONGEST_LABEL :].rstrip()
    words = head.split(" ")
    ends = [" ".join(words[-count:]) for count in range(min(_MOST_WORDS + 1, len(words)), 0, -1)]
    stop = _BEFORE_A_LABEL.match(head)
    clause = head[stop.end() if stop else 0 :].strip()
    if clause in accepted or meaning_of(head) is not None:
        return clause if clause in accepted else head
    if known := next((end for end in ends if end in accepted or meaning_of(end) is not None), None):
        return known
    short = len(clause) <= _LONGEST_LABEL and clause.count(" ") < _MOST_WORDS
    return clause if short else words[-1][-_LONGEST_LABEL:]


def _labelled(pieces: list[Piece], accepted: set[str], whole: Collection[str]) -> list[Piece]:
    values: list[Piece] = []
    label, line = None, 0
    for i, piece in enumerate(pieces):
        text = piece.text
        if piece.path in whole or not text:
            values += [piece] * (text not in _PLACEHOLDERS)
            continue
        if (
            len(text) <= _LONGEST_LABEL
            and i + 1 < len(pieces)
            and _is_label(piece, accepted, label)
        ):
            label, line = clean_label(text), piece.line
            continue
        if piece.line - line > _LINES_TO_A_VALUE:
            label = None
        if _is_indivisible(piece):
            if text[-1].isalnum() or any(map(str.isalnum, text)):
                piece.label, label = label, None
                values.append(piece)
            continue
        if not _PUNCTUATED.search(text):
            piece.text = _trimmed(text)
            if piece.text:
                piece.label, label = label, None
                values.append(piece)
            continue
        for new_label, value in _split(text, accepted, piece.place.names[:1]):
            if new_label:
                label, line = new_label, piece.line
            if value:
                values.append(part := Piece(piece.path, value, piece.place, piece.line, piece.link))
                part.label, label = label, None
    return values


def _is_label(piece: Piece, accepted: set[str], waiting: str | None) -> bool:
    """Whether a whole piece is a label."""
    text = piece.text
    if piece.place.linked:
        return False
    if text[-1] in ":：":
        return meaning_of(text) is not None or clean_label(text) in accepted
    if waiting and not piece.place.caption:
        return False
    if text in accepted:
        return True
    own_cell = piece.place.cell == piece.path
    return not own_cell and not piece.place.heading and meaning_of(text) is not None


def _split(text: str, accepted: set[str], names: tuple[str, ...]) -> list[tuple[str | None, str]]:
    """The values in a text, each with the label that it has there."""
    found: list[tuple[str | None, str]] = []
    label, start = None, 0
    word, _, rest = text.partition(" ")
    # "By" and its like come before prices too.
    is_name = rest[:1].isupper() and not any(map(str.isdigit, rest[:6]))
    if is_name and word.lower() in vocabulary("records")["byline"]:
        label, start = "by", len(word) + 1
    for match in _LABEL_END.finditer(text, start):
        head = text[start : match.start()].rstrip()
        new = match[1] or _label_before(head, accepted)
        if new and (new in accepted or meaning_of(new) is not None):
            found.append((label, head if match[1] else head.removesuffix(new)))
            label, start = clean_label(new), match.end()
    found.append((label, text[start:]))
    # An element that its class names holds one value; any other may list several.
    several = len(text) <= _LONGEST_DETAILS and not markup_name(names)
    return [
        (None if i else label, _trimmed(value))
        for label, whole in found
        for i, value in enumerate(_BETWEEN_VALUES.split(whole) if several else (whole,))
    ]


def _trimmed(text: str) -> str:
    """A value without the punctuation that set it off from its neighbours."""
    if text and text[0].isalnum() and text[-1].isalnum():
        return text
    negative = text[:1] == "-" and text[1:2].isdigit()
    text = (
        text.rstrip(_LOOSE_ENDS + "([（") if negative else text.strip(_LOOSE_ENDS).rstrip("([（ ")
    )
    for opening, closing in _BRACKETS.items():
        if text.startswith(opening) and text.find(closing) in (-1, len(text) - 1):
            text = text[1:].removesuffix(closing).strip(_LOOSE_ENDS)
        elif closing in text and opening not in text:
            text = text.strip(closing + _LOOSE_ENDS)
    return text if any(map(str.isalnum, text)) or "★" in text else ""
