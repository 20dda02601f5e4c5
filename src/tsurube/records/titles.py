"""Choose the column that holds the titles."""

import re
from math import log

from tsurube.html import Element, fold
from tsurube.records.kinds import kind_of_value
from tsurube.records.markup import HEADINGS, name_words
from tsurube.records.names import markup_meaning, meaning_of, names_a_thing
from tsurube.records.pieces import Piece
from tsurube.records.places import Place
from tsurube.records.rule import Column
from tsurube.records.slots import Slot
from tsurube.records.template import Walk
from tsurube.words import vocabulary

_SAMPLE = 12
_LETTERS_READ = 200
_ADDRESS = re.compile(r"(?:https?://|www\.|/)\S*$|\S+\.(?:html?|php|aspx?)$")
_TITLE_WORDS = frozenset({"title", "name", "headline", "heading", "subject", "caption", "titel"})
_CONTROL_WORDS = frozenset({"navigation", "pager", "pagination", "toolbar", "breadcrumb"})
_ID = re.compile(r"\d{4,}")


def choose_title(slots: list[Slot], walks: list[Walk], terms: list[str]) -> Slot | None:
    """The slot that a reader would take for the titles."""
    filled = [slot for slot in slots if slot.pieces]
    scores = []
    wordy_before = 0
    for slot in filled:
        merit, wordy = _merit(slot, len(walks), terms)
        merit += 0.8 * _is_linked_twice(slot, walks)
        scores.append(merit - 0.9 * log(1 + wordy_before))
        wordy_before += wordy
    return filled[scores.index(max(scores))] if filled else None


def unlinked_title(pieces: list[Piece], columns: tuple[Column, ...]) -> str | None:
    """The text that stands where other records have the link that is their title."""
    path = next((column.path for column in columns if column.name == "title"), "")
    around = re.match(r"(.*?) ?\ba(?:\.\S+)?(?: |$)", path)
    if not around:
        return None
    for piece in pieces:
        there = (
            f"{piece.path} ".startswith(f"{around[1]} ") and "." not in piece.path[len(around[1]) :]
        )
        plain = there and not (piece.label or piece.link or kind_of_value(piece.text))
        if plain and any(map(str.isalpha, piece.text)):
            return piece.text
    return None


def _merit(slot: Slot, records: int, terms: list[str]) -> tuple[float, bool]:
    """How much a column looks like titles, and whether it is words that differ by record."""
    pieces = list(slot.pieces.values())[:_SAMPLE]
    texts, place, column = [piece.text for piece in pieces], pieces[0].place, slot.column
    joined = "".join(texts)
    some = joined[:: len(joined) // _LETTERS_READ + 1]
    # What a wrong charset has destroyed was hardly ever a digit or a mark.
    letters = (sum(map(str.isalpha, some)) + some.count("\ufffd")) / len(some)
    # A character of Chinese or Japanese says as much as two or three letters.
    length = (len(joined) + len(joined.encode())) / 2 / len(texts)
    distinct = len(set(texts)) / len(texts)
    coverage = len(slot.pieces) / records
    links = [href for piece in pieces if (href := _target(piece.link))]
    if place.tag == "a" and place.classed and not any(piece.link for piece in pieces):
        # A script finds such a link by its class, and gives it somewhere to go.
        links = texts
    merit = 5 * coverage + 2.5 * distinct
    merit += len(links) / len(texts) * (1 + 1.5 * len(set(links)) / len(texts))
    merit += _heading_merit(place) + 0.9 * place.bold + 0.5 * (" dt " in f" {column.path} ")
    folded = list(map(str.casefold, texts)) if terms else []
    answers = len({i for term in terms for i, t in enumerate(folded) if term in t}) / len(texts)
    # A title may be no more than the word that was searched for.
    merit += answers + min(log(length / 20), 0) * (1.3 - 0.9 * answers * distinct)
    merit -= max(log(length / 90), 0) * 2
    merit -= (1.5 if links else 3) * (letters < 0.3) + 3 * (
        column.holds in ("money", "date", "year", "number")
    )
    # Repetition shows up a caption or a "more" among many records, but not in the only one.
    merit -= 3 * all(text.endswith((":", "：")) or _is_boilerplate(text) for text in texts)
    merit -= 4.5 * len(list(filter(_ADDRESS.match, texts))) / len(texts)
    if label := column.label or column.header:
        meaning = meaning_of(label)
        if meaning == "title" or names_a_thing(label):
            merit += 8 if meaning == "title" else 3.5 if meaning is None else 2
        else:
            merit -= 2 * (meaning is not None) + 1.5 * bool(column.label)
    merit -= 2.5 * (not _CONTROL_WORDS.isdisjoint(name_words(" ".join(place.names))))
    meaning = markup_meaning(place.names[:2])
    if meaning not in (None, "title", "description", "subject"):
        merit -= 2.5
    elif not _TITLE_WORDS.isdisjoint(words := name_words(" ".join(place.names[:2]))):
        merit += 2 if "sub" not in words else 0
    return merit, letters > 0.5 and distinct > 0.5 and coverage > 0.5 and length > 8


def _heading_merit(place: Place | None) -> float:
    """Of two headings, the smaller is a kicker or a subtitle."""
    while place and place.heading:
        if place.tag in HEADINGS:
            return 2.5 - 0.6 * max(int(place.tag[1]) - 4, 0)
        place = place.parent
    return 0


def _is_boilerplate(text: str) -> bool:
    return len(text) < 28 and fold(text).strip(" .…»›>→") in vocabulary("records")["more"]


def _target(link: Element | None) -> str | None:
    """What tells a link from others, if anything does: its address, or else its script."""
    href = link.attr("href") if link else None
    inert = href in ("#", "javascript:", "javascript:;") or (href or "").startswith(
        "javascript:void"
    )
    return link.attr("onclick") if link and inert else href


def _is_linked_twice(slot: Slot, walks: list[Walk]) -> bool:
    """A record's picture and its "more" lead where its title does, or carry the same id."""
    number, piece = next(iter(slot.pieces.items()))
    target = _target(piece.link)
    if not target:
        return False
    mark = max(_ID.findall(target), key=len, default="")
    others = (link.attr("href") or "" for _, link in walks[number].all("a"))
    return sum(href == target or (len(mark) > 4 and mark in href) for href in others) > 1
