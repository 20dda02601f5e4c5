"""Read one line in which a page speaks of its results: how many, none at all, or only the first."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from tsurube.patterns import pattern
from tsurube.words import Words, vocabulary

# Longer lines are prose, in which these words mean something else.
LONGEST_COUNT = 160
LONGEST_APOLOGY = 320
_LONGEST_WEAK_COUNT = 48
# "Top 5" is a feature of the page sooner than a limit of the search.
_LOWEST_CAP = 10
# How many characters may stand between a word such as "limited" and its number.
_LIMIT_REACH = 24
_NUMBER = r"(\d{1,3}(?:[,.' ]\d{3})+|\d{1,12})"
_DASH = r"(?:-|–|—|~|〜|\.\.|to|through|bis|à|a|al|から)"
_NUMBER_BEFORE = (
    rf"(?<![\d$€£¥#])(?<!\d[.,:/])(\d ?件?目? ?{_DASH} ?)?(?<!\d){_NUMBER}[+\]]? ?([^\W\d]+ )?$"
)
_NUMBER_AFTER = rf"[ :(]*(?:[^\W\d]+\.? )??{_NUMBER}(?![\d:/]|[.,]\d| ?{_DASH} ?\d)"
_RANGE = rf"(?<![\d/-])(\d{{1,9}}) ?件?目? ?{_DASH} ?(\d{{1,9}})(?![\d/-])"
RANGE_OF = rf"(?<![\d/-])(\d{{1,9}}) ?{_DASH} ?(\d{{1,9}}) / {_NUMBER}(?![\d/-])"
_NEAR_NUMBER = pattern(r"\d\W*(?:[^\W\d]+ )?$")
_SUM_OF_NOTHING = r"[$€£¥] ?0\b|\b0(?:[.,]00)? ?[€円]"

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
    estimated: bool = False
    """The number is a guess or a lower bound: "about 1,200", "500+"."""
    at_least: bool = False
    """It is a lower bound, which is how a site that stops counting states its cap."""


class Cap(msgspec.Struct, frozen=True):
    """A statement that only some of the matches are given."""

    limit: int | None
    """How many, if it says so."""


def with_numbers_apart(line: str, parts: Sequence[str]) -> str:
    """In `of <b>10</b><b>1</b>`, a pager's first number touches the total."""
    for left, right in pairwise(parts):
        if left[-1:].isdigit() and right[:1].isdigit():
            end, start = left.split()[-1], right.split()[0]
            line = line.replace(end + start, f"{end} | {start}")
    return line


def read_count(folded: str) -> Count | None:
    """The number of results that a line of text states."""
    words = vocabulary("records")
    # In "only the first 100 results are shown", 100 is not the count.
    if limit := _limit(folded):
        folded = f"{folded[: limit.start()]}…{folded[limit.end() :]}"
    counts = list(_counts(folded)) if len(folded) <= LONGEST_COUNT else []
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
    hedge = _hedge(folded, total)
    count = Count(total, None, weight, estimated=bool(hedge), at_least=hedge == "at least")
    return replace(count, shown=shown, weight=SURE) if 0 < shown <= total else count


def read_cap(folded: str) -> Cap | None:
    """Whether a line says that the results are cut short, and where."""
    words = vocabulary("records")
    if limit := _limit(folded):
        return Cap(_integer(limit[0]))
    if words["cut short"].find(folded) and _is_about_results(folded):
        return Cap(None)
    return None


def is_substitution(folded: str, typed: list[str]) -> bool:
    """Whether a line says that the results are for other words than those that were typed."""
    words = vocabulary("records")
    if words["instead"].find(folded):
        return True
    spans = words["results for"].spans(folded) if typed else []
    subject = re.split(r"[.;:!] ", folded[spans[0][1] :].lstrip(": "))[0] if spans else ""
    return bool(subject.strip()) and not any(term in subject for term in typed)


def _limit(folded: str) -> re.Match[str] | None:
    """The number in a line that says how many results are given at most.

    The wording is free, so three things are asked for: a word such as "first" or "at most" beside
    the number, a word for showing or for a limit, and a word for results.
    """
    words = vocabulary("records")
    if not (words["giving"].find(folded) and _is_about_results(folded)):
        return None
    numbers = [n for n in re.finditer(_NUMBER, folded) if _integer(n[0]) >= _LOWEST_CAP]
    best, nearest = None, _LIMIT_REACH
    for start, end in words["limit"].spans(folded):
        for number in numbers:
            follows = number.start() >= end
            between = folded[end : number.start()] if follows else folded[number.end() : start]
            # In "2,345 found, first 100 shown" the word belongs to the number after it.
            gap = len(between) if follows else 3 * len(between) + 1
            is_total = bool(words["of"].find(between)) and len(numbers) > 1
            if gap < nearest and not is_total and not re.search(r"[\d.,;!。、]", between):
                best, nearest = number, gap
    if best and re.search(rf"\d ?件?目? ?{_DASH} ?$", folded[: best.start()]):
        return None  # The end of a range, as in "1件目から20件目まで".
    return best


def _is_about_results(folded: str) -> bool:
    words = vocabulary("records")
    if words["not a cap"].find(folded):
        return False
    things = words_for("noun", "thing", "search", "found").find(folded) or "list" in folded
    return bool(things or re.search(r"\d \w+ \d", folded))


def _hedge(folded: str, total: int) -> str | None:
    """How a line hedges its total: "roughly", "at least" or not at all."""
    words = vocabulary("records")
    for number in re.finditer(_NUMBER, folded):
        if _integer(number[0]) == total:
            before, after = folded[: number.start()].rstrip(), folded[number.end() :]
            # "About" counts only before the number: "12 results about bees" is exact.
            lead = " ".join(before.split()[-3:])[-16:]
            trail = "" if after.isascii() else after[:3]
            if " or more" in after[:20]:
                trail = "or more"
            near = f"{lead} {trail}"
            if after.startswith("+") or before.endswith(">") or words["at least"].find(near):
                return "at least"
            if before.endswith(("~", "≈")) or words["roughly"].find(near):
                return "roughly"
    return None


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
    if "/" in folded and (ranged := re.search(RANGE_OF, folded)):
        yield _integer(ranged[3]), SURE
    for start, end in counting_words().spans(folded):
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
            elif after and words["giving"].find(" ".join(head.split()[-2:-1])):
                yield (
                    _integer(after[1]),
                    PLAIN,
                )  # "Showing 20 of 345", but not "showing page 2 of 9".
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


def _apologies() -> Words:
    return words_for("empty", "refusal", "none")


def counting_words() -> Words:
    return words_for("noun", "thing", "of", "total")


@cache
def words_for(*meanings: str) -> Words:
    listed = (word for meaning in meanings for word in vocabulary("records")[meaning].words)
    return Words(listed, are_folded=True)
