"""What a page says about its own results: how many there are, or that there are none."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import msgspec

from tsurube.html import fold
from tsurube.records.boxes import Box
from tsurube.records.markup import hides, name_words
from tsurube.records.outline import BREAK, Outline
from tsurube.words import Words, vocabulary

# Longer lines are prose, in which these words mean something else.
_LONGEST_COUNT = 160
_LONGEST_WEAK_COUNT = 48
_LONGEST_APOLOGY = 320
# A page gives its count in a heading, and above and below the list.
_MOST_REPEATS = 3
# From each end of the page. More lines than this with such words are those of the records.
_LINES_READ = 100
_PARTS_READ = 60
_NUMBER = r"(\d{1,3}(?:[,.' ]\d{3})+|\d{1,12})"
_DASH = r"(?:-|–|—|~|〜|\.\.|to|through|bis|à|a|al|から)"
_NUMBER_BEFORE = (
    rf"(?<![\d$€£¥#])(?<!\d[.,:/])(\d ?件?目? ?{_DASH} ?)?(?<!\d){_NUMBER}[+\]]? ?([^\W\d]+ )?$"
)
_NUMBER_AFTER = rf"[ :(]*(?:[^\W\d]+\.? )??{_NUMBER}(?![\d:/]|[.,]\d| ?{_DASH} ?\d)"
_RANGE = rf"(?<![\d/-])(\d{{1,9}}) ?件?目? ?{_DASH} ?(\d{{1,9}})(?![\d/-])"
_RANGE_OF = rf"(?<![\d/-])(\d{{1,9}}) ?{_DASH} ?(\d{{1,9}}) / {_NUMBER}(?![\d/-])"
_DIGIT = re.compile(r"\d")
_NEAR_NUMBER = re.compile(r"\d\W*(?:[^\W\d]+ )?$")
_SUM_OF_NOTHING = r"[$€£¥] ?0\b|\b0(?:[.,]00)? ?[€円]"
_ELSEWHERE = frozenset({"cart", "minicart", "basket", "bag", "wishlist", "compare", "modal"})

# How surely some words around a number make it the count of results.
WEAK, PLAIN, SURE = 1, 2, 3


class Count(msgspec.Struct, frozen=True):
    """A stated number of results."""

    total: int
    shown: int | None
    """How many this page shows, if it gives their range."""
    weight: int
    is_number: bool = True
    is_refusal: bool = False
    """The site gives a reason, such as a query that is too short."""


class Statement(msgspec.Struct, frozen=True):
    """A line that gives a count. One that says "nothing found" gives 0."""

    count: Count
    sentence: str
    line: int
    box: Box


def statements(outline: Outline) -> list[Statement]:
    """The page's statements, the surest first."""
    found = []
    lines = _telling_lines(outline.lines)
    del lines[_LINES_READ:-_LINES_READ]
    for number, folded in lines:
        box = outline.line_boxes[number]
        parts = outline.parts[box.start : min(box.end, box.start + _PARTS_READ)]
        count = read_count(with_numbers_apart(folded, parts))
        if count and _speaks_for_the_page(box):
            found.append(Statement(count, outline.lines[number].strip(), number, box))
    return sorted(_without_tallies(found), key=lambda statement: -statement.count.weight)


def with_numbers_apart(line: str, parts: Sequence[str]) -> str:
    """In `of <b>10</b><b>1</b>`, a pager's first number touches the total."""
    for left, right in pairwise(parts):
        if left[-1:].isdigit() and right[:1].isdigit():
            end, start = left.split()[-1], right.split()[0]
            line = line.replace(end + start, f"{end} | {start}")
    return line


def _telling_lines(lines: list[str]) -> list[tuple[int, str]]:
    """The lines that have a word for counting or for finding nothing, folded, by their number."""
    # One search of all the lines costs less than one of each.
    short = [line for line in set(lines) if 1 < len(line) <= _LONGEST_APOLOGY]
    whole = fold(BREAK.join(short)).replace("’", "'")
    folded = whole.split(BREAK)
    numbered = [line for line in filter(_DIGIT.search, folded) if len(line) <= _LONGEST_COUNT]
    wanted = _lines_with(_joined("empty", "refusal", "found"), whole)
    wanted |= _lines_with(_counting(), BREAK.join(numbered))
    wanted.update(line for line in numbered if " / " in line and re.search(_RANGE_OF, line))
    telling = {line: one.strip() for line, one in zip(short, folded, strict=False) if one in wanted}
    return [(number, telling[line]) for number, line in enumerate(lines) if line in telling]


def _lines_with(words: Words, lines: str) -> set[str]:
    lines += BREAK
    return {
        lines[lines.rfind(BREAK, 0, start) + 1 : lines.find(BREAK, end)]
        for start, end in words.spans(lines)
    }


def _without_tallies(found: list[Statement]) -> list[Statement]:
    """Leave out a count that each record has of its own, such as its "2 hits"."""
    loose = {s.box for s in found if s.count.total and s.count.weight < SURE}
    kinds = Counter(box.bit for box in loose)
    sure = {s.count.total for s in found if s.count.weight == SURE}
    return [
        s
        for s in found
        if s.box not in loose
        or s.count.total in sure
        or (not sure and kinds[s.box.bit] <= _MOST_REPEATS)
    ]


def read_count(folded: str) -> Count | None:
    """The number of results that a line of text states."""
    words = vocabulary("records")
    counts = list(_counts(folded)) if len(folded) <= _LONGEST_COUNT else []
    best = max(counts, key=lambda count: count[1], default=None)
    # Of "37 matches in 4 documents", the documents are what is listed.
    if len(counts) == 2 and counts[0][1] < SURE and counts[1][0] < counts[0][0]:
        within = re.search(rf"\bin {counts[1][0]} (?!pages)", folded)
        best = (counts[1][0], counts[0][1]) if within else best
    if best and best[0] and best[1] > WEAK:
        total, weight = best
    elif weight := _apology(folded):
        return Count(0, None, weight, is_number=False, is_refusal=weight == WEAK)
    elif best and len(folded) <= _LONGEST_WEAK_COUNT:
        total, weight = best
    else:
        return None
    # "0 items, $0.00" is a cart, whether it says so or not.
    # 条件 (a condition) ends in the counter 件.
    doubted = words["not a count"].find(folded.replace("条件", ""))
    if weight < SURE and (doubted or re.search(_SUM_OF_NOTHING, folded)):
        return None
    span = re.search(_RANGE, folded)
    shown = int(span[2]) - int(span[1]) + 1 if span else 0
    return Count(total, shown, SURE) if 0 < shown <= total else Count(total, None, weight)


def _apology(folded: str) -> int:
    words = vocabulary("records")
    for start, end in _apologies().spans(folded):
        phrase = folded[start:end]
        # Advice ("if nothing is found, ...") and an empty cart are no answer to the search.
        sentence = re.split(r"[.!。] ?", folded[:start])[-1] + re.split("[.!。]", folded[start:])[0]
        if words["not an answer"].find(sentence) or sentence.endswith(("か?", "か")):
            continue
        if phrase in words["empty"]:
            return PLAIN
        if phrase in words["refusal"] and words["asking"].find(sentence):
            return WEAK
        if phrase in words["none"] and words["found"].find(" ".join(folded[end:].split()[:4])):
            return PLAIN
    return 0


def _counts(folded: str) -> Iterator[tuple[int, int]]:
    words = vocabulary("records")
    if "/" in folded and (ranged := re.search(_RANGE_OF, folded)):
        yield _integer(ranged[3]), SURE
    for start, end in _counting().spans(folded):
        word = folded[start:end]
        head = folded[max(0, start - 40) : start]
        numbered = _NEAR_NUMBER.search(head)
        # "1件目" is the first record, and no count.
        if (word in words["of"] and not numbered) or folded[end : end + 1] == "目":
            continue
        after = re.match(_NUMBER_AFTER, folded[end:])
        if word in words["of"]:
            if after and re.search(_RANGE + r"\W*(?:[^\W\d]+ )?$", head):
                yield _integer(after[1]), SURE
            continue
        # "Total" and "found" take the number after them, and else the one before.
        leads = word in words["total"] and (after or not word.isascii())
        before = re.search(_NUMBER_BEFORE, head) if numbered and not leads else None
        if before and not before[1] and (before[3] or "").strip() not in words["of"]:
            announced = words["total"].find(folded) or words["found"].find(folded)
            plain = word in words["noun"] and not head.endswith("(" + before[0])
            yield _integer(before[2]), PLAIN if plain or announced else WEAK
        elif after and not after[0].strip(" :(")[0].isalpha():
            rest = folded[end + after.end() :].strip(" )")
            # "Total: 25 minutes" counts something else. Nouns that we know are read in their turn.
            if word in words["total"] and not rest[:1].isalpha():
                yield _integer(after[1]), PLAIN if ":" in after[0] or not rest else WEAK
            elif word in words["noun"] and after[0].lstrip().startswith((":", "(")):
                yield _integer(after[1]), PLAIN


def _integer(numeral: str) -> int:
    return int("".join(filter(str.isdecimal, numeral)))


def _speaks_for_the_page(box: Box) -> bool:
    """A facet's link, a cart and a message that waits to be shown don't."""
    if box.link_chars * 10 > box.chars * 9:
        return False
    for around in [box, *box.ancestors()[:-1]]:
        if around.tag in ("a", "button", "noscript", "footer", "label"):
            return False
        classes = around.classes
        if classes and (hides(classes) or not _ELSEWHERE.isdisjoint(name_words(classes))):
            return False
    return True


def _apologies() -> Words:
    return _joined("empty", "refusal", "none")


def _counting() -> Words:
    return _joined("noun", "thing", "of", "total")


@cache
def _joined(*meanings: str) -> Words:
    return Words(word for meaning in meanings for word in vocabulary("records")[meaning].words)
