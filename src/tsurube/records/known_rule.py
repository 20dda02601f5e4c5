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
_LOWER_BOUND = pattern(r"\d\d\+ ?\D{1,20}")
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
    around = _around(first[0], last[-1])
    if _may_qualify(around, are_results):
        own = (fold(line).replace("’", "'") for run in around for line in lines(run))
        if any(_qualifies(line, hints.terms, are_results) for line in own):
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


def _may_qualify(around: list[list[Node]], are_results: bool) -> bool:
    """A quick first test on all the texts in a row, which spares most pages a walk for lines."""
    texts = [one for run in around for node in run for one in node.stripped_strings]
    # One by one, since a single odd character would make the folding of them all slow.
    short = [fold(one) for one in texts if len(one) <= LONGEST_APOLOGY]
    whole = " ".join(short).replace("’", "'")
    if words_for("instead", "results for", "cut short").spans(whole):
        return True
    if not are_results and words_for("empty").spans(whole):
        return True
    hedged = [
        (start, _COUNTED.match(whole, end)) for start, end in words_for("at least").spans(whole)
    ]
    bounds = [whole[start : found.end()] for start, found in hedged if found]
    if "+" in whole:
        bounds += _LOWER_BOUND.findall(whole)
    if any(map(counting_words().spans, bounds)):
        return True
    return any(
        _TEN_OR_MORE.search(whole, max(start - _NUMBER_REACH, 0), end + _NUMBER_REACH)
        and words_for("giving").spans(whole[max(start - _LINE_REACH, 0) : end + _LINE_REACH])
        for start, end in words_for("limit").spans(whole)
    )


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
