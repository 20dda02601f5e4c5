"""Find the labels in records ("Author: ...") and hand each to the value that follows it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from tsurube.records.details import (
    Labelled,
    credit_titles,
    imprint_of,
    listing_paths,
    one_by_one,
    reduction_of,
    trimmed,
    with_price_apart,
)
from tsurube.records.names import (
    clean_label,
    markup_meaning,
    markup_name,
    may_lead_a_label,
    meaning_of,
)
from tsurube.records.pieces import Piece
from tsurube.records.rule import Column
from tsurube.words import vocabulary

# The brackets of a Japanese label, or a colon that is no part of a time or of an address.
_LABEL_END = re.compile(r"[:：【](?:(?<=【)([^】]{1,12})】|(?<!【)(?<!\d.)(?!//|:))")
_BEFORE_A_LABEL = r".*(?:[|、。／·•）]|[,;.!?/)\]\d-] |[(（\[](?!.*[)）\]]))"
_PUNCTUATED = re.compile(r"[:：【|｜·•/／→⇒]| (?:--|—) ")
_PLACEHOLDERS = frozenset({"-", "--", "–", "—", "―", "－"})
_LONGEST_LABEL = 28
_MOST_WORDS = 3
# From the end of a label's cell to the start of the next, with one wrapper in either.
_LINES_TO_A_VALUE = 4
# A later page has few labels that its rule lacks.
_SAMPLE, _LATER_SAMPLE = 12, 6


def attach_labels(
    records: list[list[Piece]], columns: tuple[Column, ...], whole: Collection[str]
) -> list[list[Piece]]:
    """The records' values, each with its label if it has one.

    `columns` are those of a rule. The paths in `whole` are cells that a header names already.
    """
    credit_titles(records, columns)
    known = {column.label for column in columns if column.label}
    sample, labels = records[: _LATER_SAMPLE if columns else _SAMPLE], _Labels(known)
    counts = Counter([new for pieces in sample for new in set(_possible(pieces, labels, whole))])
    enough = min(max(2, len(sample) / 4), len(sample))
    if recurring := {label for label, count in counts.items() if count >= enough}.difference(known):
        labels = _Labels(recurring.union(known))
    listing = listing_paths(sample, columns)
    return [_labelled(pieces, labels, whole, listing) for pieces in records]


class _Labels(dict[str, str | None]):
    """The label that a text is, if it is accepted or has a meaning. A list repeats its labels."""

    def __init__(self, accepted: Collection[str]) -> None:
        self.accepted = accepted
        self._leading = {word for label in accepted for word in label.split()[:-1]}

    def __missing__(self, text: str) -> str | None:
        known = text in self.accepted or meaning_of(text) is not None
        self[text] = label = clean_label(text) if known else None
        return label

    def ending(self, head: str) -> str:
        """The label that a text ends with. Only a known one is told from a value by a space."""
        rest, _, word = head.rpartition(" ")
        end, best = word, word if self[word] else None
        for _ in range(_MOST_WORDS):
            rest, _, word = rest.rpartition(" ")
            if not word or not (may_lead_a_label(word) or word in self._leading or end[-1] == ")"):
                break
            if self[end := f"{word} {end}"]:
                best = end
        if best:
            return best
        head = head[-2 * _LONGEST_LABEL :]
        stop = re.match(_BEFORE_A_LABEL, head)
        clause = head[stop.end() if stop else 0 :].strip()
        short = len(clause) <= _LONGEST_LABEL and clause.count(" ") < _MOST_WORDS
        if short or clause in self.accepted:
            return clause
        return head.rpartition(" ")[2][-_LONGEST_LABEL:]


def _possible(pieces: list[Piece], labels: _Labels, whole: Collection[str]) -> Iterator[str]:
    captions = []
    for i, piece in enumerate(pieces):
        text, place = piece.text, piece.place
        if not text or place.linked or piece.path in whole:
            continue
        if _is_a_whole_label(pieces, i):
            yield clean_label(text)
        elif ":" in text or "：" in text or "【" in text:
            for match in _LABEL_END.finditer(text) if not _is_indivisible(piece) else ():
                if match[1] or (at := match.start()):
                    yield match[1] or labels.ending(
                        text[max(0, at - 2 * _LONGEST_LABEL) : at].rstrip()
                    )
                elif i and len(pieces[i - 1].text) <= _LONGEST_LABEL:
                    yield clean_label(pieces[i - 1].text)
        elif place.caption and len(text) <= _LONGEST_LABEL and i + 1 < len(pieces):
            has_value = pieces[i + 1].path != piece.path and not _in_one_caption(
                piece, pieces[i + 1]
            )
            if has_value and not any(map(str.isdigit, text)):
                captions.append(piece)
    # One element classed as a label is as often a badge, and one `dt` a title.
    kinds = ["th" if piece.place.tag == "th" else piece.path for piece in captions]
    counts = Counter(kinds) if kinds else {}
    yield from [clean_label(p.text) for p, k in zip(captions, kinds, strict=True) if counts[k] > 1]


def _in_one_caption(piece: Piece, following: Piece) -> bool:
    return following.place.caption and following.line == piece.line


def _is_a_whole_label(pieces: list[Piece], at: int) -> bool:
    """Whether a piece is just "Last changed on:", or "Located in" before a value on its line."""
    piece = pieces[at]
    if len(piece.text) > _LONGEST_LABEL or piece is pieces[-1] or piece.place.heading:
        return False
    words = piece.text.rstrip(":： ").split()
    if not 1 < len(words) <= _MOST_WORDS or not all(map(str.isalpha, words)):
        return False
    if piece.text[-1] in ":：":
        return not at or (pieces[at - 1].line != piece.line and pieces[at - 1].text[-1:] != ":")
    return pieces[at + 1].line == piece.line and words[-1] in vocabulary("records")["lead in"]


def _is_indivisible(piece: Piece) -> bool:
    """A link or a title is one value, whatever colons and slashes it has."""
    place, text = piece.place, piece.text
    if place.linked or place.heading:
        return True
    if text[0] == "/" or not (
        place.bold or (place.names and markup_meaning(place.names[:1]) == "title")
    ):
        return False
    short_label = text[-1] in ":：" and len(text) <= _LONGEST_LABEL
    return not short_label and meaning_of(text.partition(":")[0].partition("：")[0]) is None


def _labelled(
    pieces: list[Piece], labels: _Labels, whole: Collection[str], listing: set[str]
) -> list[Piece]:
    values: list[Piece] = []
    label, line = None, 0
    for piece in pieces:
        text, place = piece.text, piece.place
        if not text or piece.label or piece.path in whole:
            if text not in _PLACEHOLDERS:
                values.append(piece)
            continue
        may_label = len(text) <= _LONGEST_LABEL and not place.linked and piece is not pieces[-1]
        # In "Published: London : Heron", the second colon is a catalogue's punctuation.
        is_place = label and line == piece.line and text.endswith(" :") and meaning_of(text) is None
        if may_label and not is_place and _is_label(piece, labels, label):
            label, line = labels[text] or clean_label(text), piece.line
            continue
        if label and piece.line - line > _LINES_TO_A_VALUE:
            label = None
        if may_label and is_place:
            text = trimmed(text)
        elif _is_indivisible(piece):
            if not (text[-1].isalnum() or any(map(str.isalnum, text))):
                continue
        elif len(text) > 1 and (_PUNCTUATED.search(text) or " " in text[2:4]):
            # An element that its class names holds one value; any other may list several.
            several = piece.path in listing and not markup_name(place.names[:1])
            for new_label, value in _split(text, labels, several=several):
                if new_label:
                    label, line = new_label, piece.line
                if value := value and trimmed(value.lstrip()):
                    values.append(Piece(piece.path, value, place, piece.line, piece.link, label))
                    label = None
            continue
        elif not (text := trimmed(text)):
            continue
        piece.text, piece.label, label = text, label, None
        values.append(piece)
    return values


def _is_label(piece: Piece, labels: _Labels, waiting: str | None) -> bool:
    """Whether a whole piece is a label."""
    text, place = piece.text, piece.place
    if text[-1] in ":：":
        return bool(labels[text]) or clean_label(text) in labels.accepted
    if waiting and not place.caption:
        return False
    if text in labels.accepted:
        return True
    if place.cell == piece.path or place.heading or text[-1].isdigit():
        return False
    return meaning_of(text) is not None


def _split(text: str, labels: _Labels, *, several: bool) -> Labelled:
    """The values in a text, each with the label that it has there."""
    if (" : " in text or text[0] == "/") and (imprint := imprint_of(text)):
        return imprint
    found: Labelled = []
    label, start = None, 0
    word, _, rest = text.partition(" ")
    # "By" and its like come before prices too.
    is_name = rest[:1].isalpha() and not rest[0].islower()
    is_name = is_name and word.lower() in vocabulary("records")["byline"]
    if is_name and not any(map(str.isdigit, rest[:6])):
        label, start = "by", len(word) + 1
    for match in _LABEL_END.finditer(text, start):
        head = text[start : match.start()].rstrip()
        new = match[1] or (head and labels.ending(head[-2 * _LONGEST_LABEL :]))
        if new and (clean := labels[new]):
            found.append((label, head if match[1] else head[: -len(new)]))
            label, start = clean, match.end()
    if ("→" in text or "⇒" in text) and (amounts := reduction_of(label, text[start:])):
        return found + amounts
    found += with_price_apart(label, text[start:]) if label else [(None, text[start:])]
    return one_by_one(found, text) if several else found
