"""Cut a line of details, such as "Ann Reed / Heron Press (2024)", into its values."""

import re
from collections import Counter
from datetime import date
from itertools import chain

from msgspec.structs import replace

from tsurube.records.names import OLD_PRICE, meaning_of
from tsurube.records.pieces import Piece
from tsurube.records.rule import Column
from tsurube.values import Money, find_values, parse_value

# Values, each with its label if it has one.
Labelled = list[tuple[str | None, str]]

# A dash before a long text is a sentence's, and a slash between numbers a date's or a score's.
_BETWEEN_VALUES = re.compile(r" (?:[|｜·•]|/(?!(?<=\d /) \d\d?(?: /|$))|(?:—|--)(?!.{70})) |[｜／]")
_IMPRINT = (
    r"(?:/ (?P<by>[^:]{1,80}?)\.? -{1,2} )?(?:(?P<place>[^\d:.]{1,30}) : )?"
    r"(?P<publisher>[^:]{1,60}?) ?, ?[\[c©]{0,2}"
    r"(?P<year>(?:1[5-9]|20)\d\d)(?:\.\d\d?)?\]?(?![\d-])"
)
_LOOSE_ENDS = " ,;:：|｜/／·•-–—、，»›>"
_BRACKETS = {"(": ")", "[": "]", "（": "）"}
_LONGEST_DETAILS = 160
_ENOUGH_TO_TELL = 3
_CREDIT = "… by"
_CITED = r"(?P<title>.{1,200}) by (?P<by>[^\W\da-z][^()]{2,40}?)(?: \((?P<year>\d{4})\))?"


def listing_paths(sample: list[list[Piece]], columns: tuple[Column, ...]) -> set[str]:
    """The paths at which a slash or a bar sets values apart, and isn't just part of one title."""
    paths = [
        {
            p.path
            for p in pieces
            if len(p.text) <= _LONGEST_DETAILS and _BETWEEN_VALUES.search(p.text)
        }
        for pieces in sample
    ]
    enough = min(len(sample), 1 + len(sample) / 5)
    found = {path for path, count in Counter(chain(*paths)).items() if count >= enough}
    widths = Counter(column.path for column in columns if not (column.label or column.extract))
    if columns and len(sample) < _ENOUGH_TO_TELL:
        found.intersection_update(widths)
    found.update(path for path, width in widths.items() if width > 1)
    for path in [column.path for column in columns if column.name == "title"]:
        if any(sum(p.path == path for p in pieces) >= widths[path] for pieces in sample):
            found.discard(path)
    return found


def credit_titles(records: list[list[Piece]], columns: tuple[Column, ...]) -> None:
    """Cut "Kokoro by Soseki (1914)" in three, if every record has such a title."""
    known = any(column.label == _CREDIT for column in columns)
    found = []
    for pieces in records if known or not columns else ():
        title = next((piece for piece in pieces if " by " in piece.text), None)
        if title and (match := re.fullmatch(_CITED, title.text)):
            found.append((pieces, title, match))
        elif not known:
            return
    # A title may be "Step by Step", and a label "Written by".
    dated = all(match["year"] and len(pieces) == 1 for pieces, _, match in found)
    varied = all(len({m[part] for _, _, m in found}) >= _ENOUGH_TO_TELL for part in ("title", "by"))
    for pieces, title, match in found if known or dated or varied else ():
        title.text = match["title"]
        for label, part in ((_CREDIT, "by"), ("year", "year")):
            pieces += [replace(title, text=match[part], label=label)] if match[part] else []


def one_by_one(found: Labelled, text: str) -> Labelled:
    """The values of a text, with those apart that a slash or a bar divides."""
    if len(text) > _LONGEST_DETAILS or not _BETWEEN_VALUES.search(text):
        return found
    return [
        (None if i else label, value)
        for label, whole in found
        for i, value in enumerate(_listed_values(whole))
    ]


def reduction_of(label: str | None, text: str) -> Labelled | None:
    """The two amounts of "$20 → $15"."""
    old, *new = re.split("[→⇒]", text)
    if len(new) == 1 and find_values("money", old) and find_values("money", new[0]):
        return [(OLD_PRICE, old), (label, new[0])]
    return None


def imprint_of(text: str) -> Labelled | None:
    """The parts of "/ Ann Reed. -- Tokyo : Heron Press, 1994", as catalogues write it (ISBD)."""
    match = re.match(_IMPRINT, text)
    if not match or not (match["by"] or (match["place"] and meaning_of(match["place"]) is None)):
        return None
    named = [(name, match[name]) for name in ("by", "place", "publisher", "year") if match[name]]
    return [*named, (None, text[match.end() :].lstrip(" .-–—"))]


def _listed_values(text: str) -> list[str]:
    """The values in "Ann Reed / Heron Press (2024-03-01)", where the date is one of them."""
    *values, last = _BETWEEN_VALUES.split(text)
    if last.endswith((")", "）")) and (at := max(last.rfind("("), last.rfind("（"))) > 0:
        dated = type(parse_value(last[at + 1 : -1])) is date
        return [*values, last[:at], last[at:]] if dated else [*values, last]
    return [*values, last]


def with_price_apart(label: str, text: str) -> Labelled:
    """The label in "by Ann Reed - $12.50" is not the price's, though it is in "Price: $5 - $9"."""
    if label == "by" and (dated := re.fullmatch(r"(\D+) \((\d{4})\)", text)):
        return [(label, dated[1]), ("year", dated[2])]
    if text[-1:].isdigit() or text.endswith(("円", "€")):
        for dash in (" - ", " – ", " — "):
            value, _, price = text.rpartition(dash)
            if value and not any(map(str.isdigit, value)) and type(parse_value(price)) is Money:
                return [(label, value), (None, price)]
    return [(label, text)]


def trimmed(text: str) -> str:
    """A value without the punctuation that set it off from its neighbours."""
    bare = text.removeprefix(". ").strip(_LOOSE_ENDS)
    if not bare or (bare[0].isalnum() and bare[-1].isalnum() and text[0] != "-"):
        return bare
    negative = text[:1] == "-" and text[1:2].isdigit()
    text = text.rstrip(_LOOSE_ENDS + "([（") if negative else bare.rstrip("([（ ")
    for opening, closing in _BRACKETS.items():
        if text.startswith(opening) and text.find(closing) in (-1, len(text) - 1):
            text = text[1:].removesuffix(closing).strip(_LOOSE_ENDS)
        elif closing in text and opening not in text:
            text = text.strip(closing + _LOOSE_ENDS)
    return text if any(map(str.isalnum, text)) or "★" in text else ""
