"""Cutting values out of longer texts: by type, by what always surrounds them, or at marks.

`Cuts` only proposes. The ranker then judges each cut beside the uncut text.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from tsurube.html import Element, fold
from tsurube.html.markup import kind_of
from tsurube.patterns import pattern
from tsurube.rules import Field
from tsurube.rules.delimiters import at_position, cut
from tsurube.rules.labels import opening_label
from tsurube.rules.passages import Passage, letters
from tsurube.values import find_values
from tsurube.words import common_start
from tsurube.wrappers.dictionary import Clues

Found = list[list[tuple[Passage, str]]]

SEPARATORS = ("、", "，", ",", ";", "|", "／", " / ", "・", " · ", "•")
# What parts the fields of a row such as "Knopf / 2010 / Paperback".
_FIELD_MARKS = (
    *(" / ", "／", "|", "｜", " · ", "•", " - ", " – ", " — ", ";", ", ", ": "),
    *(" (", "(", "（", " [", "【", "～", "、"),
)
# With more values than this on a page, a candidate is a list of items, which are not cut.
_MAX_VALUES = 3
_MAX_TEXT = 600
_CUTS_KEPT = 3
# Any short text looks a little more like a value than a long one does, so a part must look this
# much more like one than the whole, and this much like one at all.
_LIKER, _ALIKE = 0.1, 0.5
# A text that looks this much like a value is not cut at a mark.
_WHOLE = 0.75
_AS_LIKELY = 0.8
# The share of the texts with a hit in which a delimiter must stand.
_AGREED = 0.7
# A value that is under this share of its text stands in a sentence or a citation.
_PART_OF_PROSE = 0.3
_LAST_WORDS = pattern(r"[^\s\d]+(?: [^\s\d]+)? ?$")
_FIRST_WORD = pattern(r"\. | ?[^\s\d]+(?: [^\W\d]+)?")
_TELLING = pattern(r"[^\W\d]|[|｜]")
# Up to the last place in a shared opening at which a word ends, and the same for a shared ending.
_WHOLE_OPENING = pattern(r".*(?:[\s:：/#(（「『【]|[⺀-퟿]$)")
_WHOLE_ENDING = pattern(r"(?:^[⺀-퟿]|[\s|｜(（)）」』】]).*")
_UNIT = pattern(r" [^\W\d]{1,4}\.?")
_LETTER = pattern(r"[^\W\d]")
_DIGIT = pattern(r"\d")


class Cuts:
    """Proposes ways to cut a candidate's texts. Many candidates find the same, so it remembers."""

    def __init__(self, clues: Clues) -> None:
        self._clues = clues
        self._known: dict[tuple[object, ...], list[Field]] = {}

    def of(self, wrapper: Field, found: Found) -> list[Field]:
        """The same wrapper with delimiters, in the few ways that give the likeliest values."""
        most = max(map(len, found))
        texts = list(dict.fromkeys(passage.text for page in found for passage, _ in page))
        if not texts or most > _MAX_VALUES or max(map(len, texts)) > _MAX_TEXT:
            return []
        key = wrapper.left, most == 1, *texts
        if key not in self._known:
            self._known[key] = self._best(Field("", left=wrapper.left), texts, most == 1)
        return [
            replace(
                wrapper,
                left=one.left,
                right=one.right,
                split=one.split,
                extract=one.extract,
                # After a split, a position would count the parts, and no longer the texts.
                position=one.position if one.split else wrapper.position,
            )
            for one in self._known[key]
        ]

    def _best(self, plain: Field, texts: list[str], single: bool) -> list[Field]:
        clues = self._clues
        whole = [value for text in texts for value in cut(text, plain)]
        if not whole:
            return []
        bar = clues.likeness(whole)
        options = [(one, -_LIKER) for one in _by_what_recurs(plain, texts, whole, clues)]
        options += [(replace(plain, split=(m,)), -_LIKER) for m in SEPARATORS if _parts(m, whole)]
        if single and bar < _WHOLE and not clues.type:
            options += [(one, _LIKER) for one in _by_marks(plain, whole)]
        scored: dict[tuple[str, ...], tuple[float, Field]] = {}
        for option, margin in options:
            rows = [at_position(cut(text, option), option.position) for text in texts]
            values = [value for row in rows for value in row]
            if values == whole or sum(map(bool, rows)) < len(whole):
                continue
            if len(set(values)) == 1 < len(texts):
                continue  # What is left is the template's own word.
            if option.position and _is_a_list(option, texts, clues):
                continue
            likeness = clues.likeness(values)
            is_likely = likeness >= _ALIKE or (clues.name.is_title and not option.split)
            if is_likely and likeness > bar + margin:
                scored.setdefault(tuple(values), (likeness - margin, option))
        return [one for _, one in sorted(scored.values(), key=lambda pair: -pair[0])[:_CUTS_KEPT]]


def delimited(wrapper: Field, found: Found, clues: Clues) -> Field:
    """The cuts that need no judging: a label that every text opens with, and a type asked for."""
    if wrapper.right or wrapper.split:
        return wrapper
    texts = list(dict.fromkeys(passage.text for page in found for passage, _ in page))
    labels = set(map(opening_label, texts))
    if not wrapper.left and len(labels) == 1 and len(texts) > 1:
        wrapper = replace(wrapper, left=labels.pop())
    attribute = clues.attribute
    if attribute.type and not attribute.words:
        return replace(wrapper, extract=clues.type)
    return _around_the_hits(wrapper, texts, clues) if attribute.finder else wrapper


def without_prices(wrapper: Field, found: Found, clues: Clues) -> Field:
    """Leave out a price that has an element of its own in most values, if the words have none."""
    passages = next(page for page in found if page)[:4]
    if wrapper.take == "nodes" or clues.type or not all(len(p.nodes) > 1 for p, _ in passages):
        return wrapper
    kinds = Counter(kind for passage, _ in passages for kind in _priced_parts(passage))
    usual = [kind for kind, count in kinds.items() if count > max(1, len(passages) / 2)]
    if not usual or any(find_values("money", word) for word in clues.studied[:50]):
        return wrapper
    return replace(wrapper, without=", ".join(sorted(usual)))


def _priced_parts(passage: Passage) -> set[str]:
    """Selectors for the elements in a passage that hold a price and nothing else."""
    kinds = set()
    for node in passage.nodes[:8]:
        text, parent = node.data.strip(" \t\r\n\xa0()*"), node.parent
        if len(text) > 16 or not _DIGIT.search(text) or type(parent) is not Element:
            continue
        if find_values("money", text) == [(0, len(text))] and parent != passage.element:
            kind = kind_of(parent.tag, parent.attr("class"))
            if kind.isascii() and ":" not in kind and passage.element.select(kind) == [parent]:
                kinds.add(kind)
    return kinds


def _is_a_list(option: Field, texts: list[str], clues: Clues) -> bool:
    """Whether the parts that a position passes over look like values too."""
    rows = [cut(text, option) for text in texts]
    taken = [value for row in rows for value in at_position(row, option.position)]
    rest = [value for row in rows for value in row if value not in taken]
    return bool(rest) and clues.likeness(rest) > _AS_LIKELY * clues.likeness(taken)


def _parts(mark: str, values: list[str]) -> bool:
    """Whether a mark stands between words in some value. A comma in a number parts nothing."""
    return any(mark in v and not re.search(rf"\d{re.escape(mark)}\d", v) for v in values)


def _by_marks(plain: Field, values: list[str]) -> Iterator[Field]:
    """The first, second or last field of a row. `split` also serves a text without the mark."""
    for mark in _FIELD_MARKS:
        marked = sum(mark in value for value in values)
        if marked:
            yield replace(plain, split=(mark,), position=1)
        if marked == len(values) and "(" not in mark and mark not in ("（", " [", "【"):
            yield replace(plain, split=(mark,), position=-1)
        # In a longer row, a place is no sign of a field.
        if marked == len(values) and not plain.left and max(v.count(mark) for v in values) < 4:
            closing = {" (": ")", "(": ")", "（": "）", " [": "]", "【": "】"}.get(mark, mark)
            yield replace(plain, left=mark, right=closing)
            yield replace(plain, left=mark)


def _by_what_recurs(
    plain: Field, texts: list[str], values: list[str], clues: Clues
) -> Iterator[Field]:
    """Cuts at the words that every text opens or ends with, around the hits, and by type."""
    yield _around_the_hits(plain, texts, clues)
    if clues.type and clues.likeness(values) < _WHOLE - _LIKER:
        yield replace(plain, extract=clues.type)
    if len(set(values)) < 2:
        return
    opening = _WHOLE_OPENING.match(common_start(values))
    ending = _WHOLE_ENDING.search(common_start([value[::-1] for value in values])[::-1])
    left = opening[0] if opening and opening[0].strip() and not plain.left else plain.left
    # "http://" belongs to an address, and a closing bracket to the one that opens in the value.
    left = plain.left if left.endswith("//") else left
    right = ending[0] if ending and ending[0].strip() else ""
    if right[:1] in ")）」』】" and left[-1:] not in ("(", "（", "「", "『", "【"):
        right = ""
    # The " rpm" of "6000 rpm" is the value's own, unless bare numbers are wanted.
    follows_numbers = all(value.removesuffix(right)[-1:].isdigit() for value in values)
    if _UNIT.fullmatch(right) and follows_numbers and any(map(_LETTER.search, clues.studied)):
        right = ""
    yield replace(plain, left=left, right=right)
    yield replace(plain, left=left)
    yield replace(plain, right=right)


def _around_the_hits(wrapper: Field, texts: list[str], clues: Clues) -> Field:
    """Cut at the words that stand before and after the known values, as in "Written by … for"."""
    values = [value for text in texts for value in cut(text, wrapper)]
    around = [sides for value in values if (sides := _around(value, clues))]
    # Texts that look like the dictionary's own are values as they stand.
    whole = sum(clues.of(value).exact or clues.of(value).look.form > 0.3 for value in values)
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
    return common_start(agreeing)[::direction] if mark else ""
