"""What a label means in a pager: "next", "3", "21-40", "»" or nothing."""

import re
from functools import cache, lru_cache
from typing import Literal

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.words import Words, vocabulary

Meaning = Literal[
    "next page", "next", "next things", "more results", "more", "arrow", "arrows", "number",
    "ellipsis", "back", "last", "",
]  # fmt: skip
Span = tuple[int, int]
"""The first and last of a range such as "21-40". A number is both."""

NO_SPAN = (0, 0)
# "Go to the next page of search results" fits; a longer text is a title or a sentence.
_MAX_LABEL = 48
# What a site lists, as in "Next 20 books" or "次の資料", is a word or two.
_MAX_THINGS = 2
_MAX_THINGS_LETTERS = 14
_SPAN = r"(\d{1,7}(?:,\d{3})?)(?: ?(?:[-–~〜]|to) ?(\d{1,7}(?:,\d{3})?))?"
_FORWARD = dict.fromkeys(">›→▶►▸▷⟩〉❯˃➔➜➡⇒⇨⟶", 1) | dict.fromkeys("»≫》⏩", 2)
_BACKWARD = frozenset("<‹←◀◄◂◁⟨〈❮«≪《⏪")
_DECORATION = " <>[]()|.,:-–_=*/・【】\u200b\u200e\ufe0e\ufe0f"
# After a NUL, the first word of an alphabet, or one character of a script that has no spaces.
_FIRST_WORD = pattern(r"\0[^\w\0]*+(?:[\d_][^\w\0]*+)*+([a-zß-ӿ]++|\w?)")


def first_words(texts: list[str]) -> list[str]:
    """Each text's first word, or "" if it has none. One scan, since a page has many links."""
    return _FIRST_WORD.findall("\0".join(["", *texts]).casefold())


@cache
def openings() -> frozenset[str]:
    """How a pager's label can begin: with one of its words, a full-width letter, or no word."""
    wide = map(chr, (*range(ord("ａ"), ord("ｚ") + 1), *range(ord("ｦ"), ord("ﾝ") + 1)))
    return frozenset(("", *first_words(list(_meanings())), *wide))


@lru_cache(1024)
def read_label(raw: str) -> tuple[Meaning, Span]:
    """What a label means in a pager, and the numbers that it stands for."""
    label = raw if raw.isdecimal() else fold(raw)
    if label.isdecimal() and len(label) < 8:
        return "number", (int(label), int(label))
    if not 0 < len(label) <= _MAX_LABEL:
        return "", NO_SPAN
    if span := _span(label):
        return "number", span
    if any(map(str.isalpha, label)):
        return _read_words(label.replace("_", " "))
    if re.fullmatch(r"[\[( ]*(?:[.·・] ?){2,}[\])]?|⋯", label):
        return "ellipsis", NO_SPAN
    return _arrow(label), NO_SPAN


def read_spans(text: str) -> list[Span]:
    """Each number or range in a text."""
    found = re.findall(_SPAN, re.sub(r"(?<=\d),(?=\d{3})", "", text) if "," in text else text)
    return [(int(first), int(last or first)) for first, last in found]


def _read_words(label: str) -> tuple[Meaning, Span]:
    """Every word must be a pager's, but for what a "next" counts."""
    meanings = _meanings()
    found, rest, at = [], "", 0
    for start, end in _words().spans(label):
        found.append(meanings[label[start:end]])
        rest, at = f"{rest}{label[at:start]} ", end
    rest += label[at:]
    if things := re.findall(r"[^\W\d]+", rest):
        few = len(things) <= _MAX_THINGS and len("".join(things)) <= _MAX_THINGS_LETTERS
        onward = "next" in found[:2] and "back" not in found and "last" not in found
        return "next things" if few and onward else "", NO_SPAN
    if "back" in found or "last" in found:
        return "back" if "back" in found else "last", NO_SPAN
    counted = "page" in found or any(map(str.isdecimal, rest))
    if "next" in found:
        return "next page" if counted else "next", NO_SPAN
    if "more" in found:
        loads = counted or re.search("load|さらに|加载", label)
        return "more results" if loads else "more", NO_SPAN
    span = _span(rest) if "page" in found else None
    return ("number", span) if span else ("", NO_SPAN)


def _span(label: str) -> Span | None:
    core = label.strip(_DECORATION)
    return read_spans(core)[0] if core[:1].isdecimal() and re.fullmatch(_SPAN, core) else None


def _arrow(label: str) -> Meaning:
    if any(map(str.isdecimal, label)):
        return ""
    if not _BACKWARD.isdisjoint(label):
        return "back"
    heads = sum(_FORWARD.get(character, 0) for character in label)
    if heads and label.rstrip("] ").endswith("|"):
        return "last"
    if heads > 1:
        return "arrows"
    return "arrow" if heads else ""


@cache
def _meanings() -> dict[str, str]:
    topic = vocabulary("pager")
    order = ("filler", "page", "more", "last", "back", "next")
    return {word: meaning for meaning in order for word in topic[meaning].words}


@cache
def _words() -> Words:
    return Words(_meanings(), are_folded=True)
