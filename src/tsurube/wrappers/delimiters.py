"""Cutting values out of longer texts: by type, by what always surrounds them, or at separators."""

import re
from collections import Counter
from os.path import commonprefix
from statistics import fmean

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.wrappers.apply import cut
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.passages import INNER_LABEL, Passage, letters
from tsurube.wrappers.saved import Wrapper

_SEPARATORS = ("、", "，", ",", ";", "|", "／", " / ", "・", " · ", "•")
# The share of the texts with a hit in which a delimiter must stand.
_AGREED = 0.7
_FIELD_MARKS = (" / ", "／", "|", "｜", " · ", "•", " - ", " – ", " — ", ";", " (", "（", ", ")
# Any short text looks a little more like a value than a long one does.
_PLAINLY_LIKER = 0.25
# A value that is under this share of its text stands in a sentence or a citation.
_PART_OF_PROSE = 0.3
_LAST_WORDS = re.compile(r"[^\s\d]+(?: [^\s\d]+)? ?$")
_FIRST_WORD = re.compile(r"\. | ?[^\s\d]+(?: [^\W\d]+)?")
_TELLING = re.compile(r"[^\W\d]|[|｜]")


def delimited(wrapper: Wrapper, found: list[list[tuple[Passage, str]]], clues: Clues) -> Wrapper:
    """A wrapper made to return the values alone, where what it found shows how."""
    if wrapper.right or wrapper.split:
        return wrapper
    texts = list(dict.fromkeys(passage.text for page in found for passage, _ in page))
    labels = {match and match[0] for match in map(INNER_LABEL.match, texts)}
    if not wrapper.left and len(labels) == 1 and len(texts) > 1:
        wrapper = replace(wrapper, left=labels.pop() or "")
    attribute = clues.attribute
    if attribute.type and not attribute.words:
        return replace(wrapper, type=clues.type)
    if separator := _separator([v for text in texts for v in cut(text, wrapper)], clues):
        return replace(wrapper, split=separator, first=False)
    return _surrounded(wrapper, texts, clues)


def likeliest_part(
    wrapper: Wrapper, found: list[list[tuple[Passage, str]]], clues: Clues
) -> Wrapper:
    """Where each text is a row of fields, as "Knopf / 2010 / Paperback" is, take the right one."""
    if wrapper.right or wrapper.split or wrapper.type or not clues.studied:
        return wrapper
    texts = list(dict.fromkeys(passage.text for page in found for passage, _ in page))
    whole = [value for text in texts for value in cut(text, wrapper)]
    if len(whole) < 2 or any(clues.of(value).exact for value in whole):
        return wrapper
    best, bar = wrapper, _likeness(whole, clues) + _PLAINLY_LIKER
    for mark in _FIELD_MARKS:
        options = [replace(wrapper, right=mark)]
        if not wrapper.left:
            options += [replace(wrapper, left=mark, right=end) for end in (mark, "")]
        for option in options:
            parts = [part for text in texts for part in cut(text, option)]
            if len(parts) == len(whole) and (likeness := _likeness(parts, clues)) > bar:
                best, bar = option, likeness
    return best


def _likeness(values: list[str], clues: Clues) -> float:
    return fmean(clues.of(value).likeness for value in values)


def _separator(values: list[str], clues: Clues) -> str:
    """A mark that stands between known values, and that no known value holds."""
    for mark in _SEPARATORS:
        if sum(mark in word for word in clues.studied) > len(clues.studied) / 10:
            continue
        rows = [[part.strip() for part in v.split(mark) if part.strip()] for v in values]
        rows = [parts for parts in rows if len(parts) > 1]
        clued = [[clues.of(part) for part in parts] for parts in rows]
        # In "Knopf, 2010" the known value is always the first, and there is only one.
        places = {at for parts in clued for at, clue in enumerate(parts) if clue.covered > 0.4}
        if len(places) > 1 and len(rows) >= len(values) / 4:
            return mark
    return ""


def _surrounded(wrapper: Wrapper, texts: list[str], clues: Clues) -> Wrapper:
    values = [value for text in texts for value in cut(text, wrapper)]
    around = [sides for value in values if (sides := _around(value, clues))]
    # Texts that look like the dictionary's own are values as they stand.
    whole = sum(clues.of(value).exact or clues.of(value).form > 0.3 for value in values)
    if not around or whole > len(values) / 4:
        return wrapper
    left = _shared([m[0] if (m := _LAST_WORDS.search(a[-40:])) else "" for a, _ in around], -1)
    right = _shared([m[0] if (m := _FIRST_WORD.match(b)) else "" for _, b in around], 1)
    # A delimiter is part of the template, so the texts without a hit have it too.
    left, right = (
        d if len(values) > 1 and all(d in v for v in values) else "" for d in (left, right)
    )
    # "http://" is part of the address: where words have spaces, a delimiter is set off by one.
    if left[-1:].isascii() and left[-1:] not in " :(|":
        left = ""
    if right[:1].isascii() and right[:1] not in " ),;|" and not right.startswith(". "):
        right = ""
    narrow = replace(wrapper, left=left or wrapper.left, right=right)
    parts = [part for text in texts for part in cut(text, narrow)]
    exact = sum(bool(clues.of(part).exact) for part in parts)
    if len(parts) != len(values) or exact < _AGREED * len(around):
        return wrapper
    # A bare mark may be the value's own, as in "Austin, TX", unless far more follows it.
    share = sum(map(len, parts)) / sum(map(len, values))
    in_prose = right and exact > 1 and share < _PART_OF_PROSE
    telling = clues.attribute.finder or _TELLING.search(left + right)
    return narrow if telling or in_prose else wrapper


def _around(value: str, clues: Clues) -> tuple[str, str] | None:
    """What stands before and after the longest hit in a text."""
    hit = max(clues.hits(value), key=len, default="")
    start = fold(value).find(hit)
    if not hit or letters(value[start : start + len(hit)]) != letters(hit):
        return None
    return value[:start], value[start + len(hit) :]


def _shared(texts: list[str], direction: int) -> str:
    """The start (1) or the end (-1) that most of the texts share."""
    nearest = Counter(text.strip()[::direction][:1] for text in texts)
    mark, count = nearest.most_common(1)[0]
    if count < _AGREED * len(texts):
        return ""
    agreeing = [text[::direction] for text in texts if text.strip()[::direction][:1] == mark]
    return commonprefix(agreeing)[::direction] if mark else ""  # noqa: RUF071
