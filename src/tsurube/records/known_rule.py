"""Whether the records that a known rule gave can be taken as they are, and their stated total.

A rule also matches the suggestions under "Nothing found", and knows nothing of "Only the first 100
are shown". So the text around the list is read. If it says any such thing, the page gets the
scorer's closer look, as one with no rule does.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from tsurube.html import BLOCKS, UNSEEN, Element, Node, Text, Tree, fold, is_shown, lines, select
from tsurube.html.layout import BREAK, pieces
from tsurube.patterns import pattern
from tsurube.records.listing import Hints, Listing
from tsurube.records.lists.counts import (
    LONGEST_APOLOGY,
    WEAK,
    Count,
    counting_words,
    is_substitution,
    read_cap,
    read_count,
    with_numbers_apart,
    words_for,
)

# A page gives its count above and below the list, and perhaps again for small screens.
_COUNTS_READ = 6
# An element with more text than this holds the list itself, whose lines state no total.
_LONGEST_COUNT_BOX = 5000
# In a cap, the number is this near to a word such as "first", and "shown" is in the same line.
_NUMBER_REACH, _LINE_REACH = 28, 120
# The number and the noun of "over 1,000 records" and "1,000+ records".
_LOWER_BOUND = pattern(r"\+(?<=\d\d\+)\D{1,20}")
_COUNTED = pattern(r" ?\d[\d,. ]*\d\D{1,20}|(?<=[件上超])")
_TEN_OR_MORE = pattern(r"\d\d")


def if_plain(given: Listing, tree: Tree, hints: Hints) -> Listing | None:
    """What a rule gave, with its total, if nothing on the page calls for a closer look."""
    count = _count_at(tree, given.rule.count) if given.rule and given.rule.count else None
    total = count.total if count else None
    # One match may be the frame of many records, if the rule was made on a page of one.
    if total == 0 or _is_cap(count) or (len(given.records) == 1 and total != 1):
        return None
    are_results = bool(total) or show_query(given, hints)
    first, last = given.elements[0], given.elements[-1]
    if (hints.query and not are_results) or not (first and last):
        return None
    if _is_qualified(_around(first[0], last[-1]), hints.terms, are_results):
        return None
    return replace(given, total=total, estimated=bool(count and count.estimated))


def show_query(listing: Listing, hints: Hints) -> bool:
    """Whether one of the first records has a word of the query."""
    terms = hints.terms
    texts = [fold(record.text) for record in listing.records[:3]] if terms else []
    return any(term in text for text in texts for term in terms)


def _count_at(tree: Tree, selector: str) -> Count | None:
    """The total, read where a rule says that it stands."""
    for element in filter(is_shown, select(tree.document, selector)[:_COUNTS_READ]):
        own = [list(run) for is_block, run in groupby(element, _is_block) if not is_block]
        counts = [count for run in own for count in _counts_in(run)]
        if not counts and len(element.text) < _LONGEST_COUNT_BOX:
            counts = list(_counts_in(element.children))
        if counts:
            return max(counts, key=lambda count: (count.total > 0, count.weight))
    return None


def _is_block(node: Node) -> bool:
    return type(node) is Element and node.tag in BLOCKS


def _counts_in(run: Sequence[Node]) -> Iterator[Count]:
    for is_break, line in groupby(pieces(run), lambda piece: piece[0] == BREAK):
        parts = [] if is_break else [shown for shown, _ in line]
        if (folded := fold("".join(parts))) and len(folded) <= LONGEST_APOLOGY:
            # The walk has put a space between two numbers that touch, as if they were one.
            touching = [part for part in parts if part != " "]
            if count := read_count(with_numbers_apart(folded, touching)):
                yield count


def _around(first: Element, last: Element) -> list[list[Node]]:
    """All of a page but its list, as runs of siblings in reading order."""
    before = [[*node.previous_siblings][::-1] for node in (first, *first.ancestors)]
    after = [[*node.next_siblings] for node in (last, *last.ancestors)]
    return [list(filter(_may_show, run)) for run in (*reversed(before), *after) if run]


def _may_show(node: Node) -> bool:
    return type(node) is Text or (type(node) is Element and node.tag not in UNSEEN)


def _is_qualified(around: list[list[Node]], terms: list[str], are_results: bool) -> bool:
    """Whether any line around a list qualifies it. Only those with telling words are laid out."""
    texts = list(map(_folded, around))
    telling = _telling_words(" ".join(texts), are_results)
    for run, whole in zip(around, texts, strict=True):
        if own := [words for words in telling if words in whole]:
            for line in lines(run):
                folded = fold(line).replace("’", "'")
                if any(words in folded for words in own) and _qualifies(folded, terms, are_results):
                    return True
    return False


def _folded(run: list[Node]) -> str:
    """The texts of some nodes in a row, which the parser gives far sooner than their lines."""
    texts = [one for node in run for one in node.stripped_strings if len(one) <= LONGEST_APOLOGY]
    whole = " ".join(texts)
    # One by one if need be, since a single odd character makes the folding of them all slow.
    return fold(whole) if whole.isascii() else " ".join(map(fold, texts)).replace("’", "'")


def _telling_words(whole: str, are_results: bool) -> set[str]:
    """The words in a page's text that may be part of a cap, a substitution or a denial."""
    meanings = ("instead", "results for", "cut short")
    spans = (words_for(*meanings) if are_results else words_for(*meanings, "empty")).spans(whole)
    for start, end in words_for("limit").spans(whole):
        number = _TEN_OR_MORE.search(whole, max(start - _NUMBER_REACH, 0), end + _NUMBER_REACH)
        line = whole[max(start - _LINE_REACH, 0) : end + _LINE_REACH]
        if number and words_for("giving").spans(line):
            spans.append((start, end))
    for start, end in words_for("at least").spans(whole):
        counted = _COUNTED.match(whole, end)
        if counted and counting_words().spans(whole[start : counted.end()]):
            spans.append((start, end))
    telling = {whole[start:end] for start, end in spans}
    if any(map(counting_words().spans, _LOWER_BOUND.findall(whole))):
        telling.add("+")
    return telling


def _qualifies(folded: str, terms: list[str], are_results: bool) -> bool:
    """Whether a line caps the list, says that it is for other words, or denies it."""
    if len(folded) > LONGEST_APOLOGY:
        return False
    if read_cap(folded) or is_substitution(folded, terms):
        return True
    may_deny = not are_results and words_for("empty").spans(folded)
    count = read_count(folded) if may_deny or _TEN_OR_MORE.search(folded) else None
    return _is_cap(count) or bool(may_deny and count and count.total == 0)


def _is_cap(count: Count | None) -> bool:
    """A site that says "500+ results" has stopped counting, and gives no more than that."""
    return count is not None and count.at_least and count.weight > WEAK
