"""Propose a page's only record, or its two or three. Too little repetition points to them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from tsurube.html import BLOCKS
from tsurube.html.markup import HEADINGS, ITEM_WORDS, RESULT_WORDS
from tsurube.records.lists.boxes import HEADING, IMAGE, TWINS, Box, likeness, link_pattern
from tsurube.records.lists.candidates import NEVER_RECORDS, Candidate
from tsurube.records.lists.counts import WEAK
from tsurube.records.lists.like_elements import reaches_down, siblings
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.stretches import runs_at, stretches
from tsurube.records.lists.totals import Statement
from tsurube.words import name_words

# How many are worth describing to the scorer.
_LONERS = 12
_OF_A_KIND, _OF_A_CLASS = 2, 8
_SHORT_LISTS = 4
_MOST_IN_A_SHORT_LIST = 24
_NEVER_ALONE = frozenset({"td", "tbody", "form", "dd", "header", "footer", "aside"})
_LIST_ITEMS = frozenset({"li", "tr", "article", "dt"})
# More characters than this are a page's section sooner than a record.
_LONGEST_LONER = 2500
_LINES_TO_A_COUNT = 6


def few(outline: Outline, terms: list[str], counts: list[Statement]) -> list[Candidate]:
    """Lone records and short lists, found by the query, the stated counts and the markup."""
    promises = _promises(outline, terms, counts)
    twinned = {box for box in promises if _has_twins(box.wrapper())}
    alone = _varied({box: promise - 2 * (box in twinned) for box, promise in promises.items()})
    members = _varied({box: promises[box] for box in promises if box in twinned})
    found = [candidate for box in alone for candidate in _alone(outline, box)]
    for parent in list(dict.fromkeys(box.wrapper().parent for box in members))[:_SHORT_LISTS]:
        if parent and len(parent.kids) <= _MOST_IN_A_SHORT_LIST:
            lists = [
                *islice(siblings(outline, parent.kids), 2),
                *islice(stretches(outline, parent), 1),
            ]
            found += lists
    return found


def _promises(outline: Outline, terms: list[str], counts: list[Statement]) -> dict[Box, float]:
    lines = [count.line for count in counts]
    answering = _holding(outline, terms) if terms else set()
    # What holds the count is the frame around the results.
    frames = {box for c in counts if c.count.weight > WEAK for box in (c.box, *c.box.ancestors())}
    promises = {}
    # Of the many boxes of one class, none is alone, and the first stand for the others.
    kinds = (
        alike[:_OF_A_CLASS] if "." in kind else alike for kind, alike in outline.of_kind.items()
    )
    for box in chain.from_iterable(kinds):
        if (
            box.chars > 3
            and not box.copied
            and _may_stand_alone(box)
            and box not in frames
            and outline.may_be_a_record(box)
        ):
            whole = box.parent if box.tag == "dt" and box.parent else box
            answers = whole in answering and whole.chars < _LONGEST_LONER
            promises[box] = _promise_alone(outline, box, lines) + 3 * answers
    return promises


def _alone(outline: Outline, box: Box) -> Iterator[Candidate]:
    """A box as a record, and as the start of one."""
    lines_follow = _starts_lines(box)
    flaws = ["one of several"] if any(map(_is_one_of_several, _close_around(box))) else []
    if box.tag != "dt" and not lines_follow and not reaches_down(box):
        yield Candidate([box], header=outline.header_over(box), flaws=flaws)
    heads = reaches_down(box) or (box.links and (box.tag == "tr" or box.tag in HEADINGS))
    if box.tag == "dt" or heads or lines_follow:
        run = runs_at(outline, [box])[0]
        if run.chars > box.chars or box.tag == "dt":
            yield Candidate([run], [box], flaws=flaws)


def _close_around(box: Box) -> list[Box]:
    """A box, and those around it that have not much more text."""
    return [one for one in (box, *box.ancestors()[:3]) if one.chars < 3 * box.chars + 40]


def _is_one_of_several(box: Box) -> bool:
    """Whether a box has its like beside it, with a like link."""
    pattern = link_pattern(box.href)
    is_an_item = box.tag in ("li", "article") or "." in box.kind
    return bool(pattern) and any(
        other.kind == box.kind
        and (other.href, other.chars) != (box.href, box.chars)
        and link_pattern(other.href) == pattern
        and (is_an_item or likeness(other.shape, box.shape) > TWINS)
        for other in box.siblings()
    )


def _has_twins(box: Box) -> bool:
    kids = box.siblings()[:5]
    return (
        sum([kid.kind == box.kind and likeness(kid.shape, box.shape) > TWINS for kid in kids]) > 1
    )


def _holding(outline: Outline, terms: list[str]) -> set[Box]:
    """The blocks that have a word of the query in them, and the inline children of those."""
    found: set[Box] = set()
    for line, block in zip(outline.lines, outline.line_boxes, strict=True):
        if len(line) > 1 and block not in found and any(map(line.casefold().__contains__, terms)):
            found.update([block, *block.ancestors()])
            found.update(kid for kid in block.kids if kid.tag not in BLOCKS)
    return found


def _varied(promises: dict[Box, float]) -> list[Box]:
    """The most promising boxes, passing over the many that one template of a sidebar may make."""
    seen: Counter[tuple[int, int]] = Counter()
    chosen = []
    for box in sorted(promises, key=lambda box: (-promises[box], box.start)):
        seen[key := (box.bit, box.shape)] += 1
        if seen[key] <= _OF_A_KIND:
            chosen.append(box)
            if len(chosen) == _LONERS:
                break
    return chosen


def _promise_alone(outline: Outline, box: Box, lines: list[int]) -> float:
    promise = min(box.chars - box.link_chars, 80) / 50 + (0 < box.links < 16)
    promise += 0.5 * (box.tag in _LIST_ITEMS or box.tag not in BLOCKS) + 2 * any(
        0 < box.line - n <= _LINES_TO_A_COUNT for n in lines
    )
    promise += bool(box.shape & IMAGE and box.chars > 30) + 0.5 * bool(box.shape & HEADING)
    promise -= 2 * (box.chars > _LONGEST_LONER) + (box.link_chars == box.chars < 20)
    if box.tag == "tr" and len(box.kids) > 1 and outline.header_over(box):
        promise += 3
    wrapper, names = box, box.element.attr("class") or ""
    while wrapper.parent and wrapper.parent.chars == box.chars:
        wrapper = wrapper.parent
        names += f" {wrapper.element.attr('class') or ''}"
    # With no siblings that have text, an element is likely the only item of a list.
    promise += wrapper is not box
    words = name_words(names) if names else ()
    promise += 1.5 * (not RESULT_WORDS.isdisjoint(words)) + (not ITEM_WORDS.isdisjoint(words))
    return promise


def _may_stand_alone(box: Box) -> bool:
    """Of nested blocks with one text, take the innermost: the others may be the list around it."""
    if box.tag not in BLOCKS:
        return (box.tag == "a" and box.size > 2) or _starts_lines(box)
    if box.tag in NEVER_RECORDS or box.tag in _NEVER_ALONE or not box.parent:
        return False
    if box.tag in _LIST_ITEMS:
        inner = box.kids[0] if box.tag == "tr" and len(box.kids) == 1 else None
        return not (inner and any(kid.tag == "table" for kid in inner.kids))
    if box.tag == "dl":
        return [kid.tag for kid in box.kids].count("dt") > 1
    if box.parent.chars == box.chars and box.parent.tag in ("li", "article"):
        return False
    for kid in box.kids:
        if kid.chars == box.chars and kid.tag in BLOCKS and not box.shape & ~kid.shape & IMAGE:
            return box.tag == "table" and sum([row.chars > 0 for row in kid.kids]) > 1
    return bool(box.links or "." in box.kind or box.tag == "p" or box.size > 2)


def _starts_lines(box: Box) -> bool:
    """Whether a link, or bold text, may begin a record that is only lines between breaks."""
    if box.tag in BLOCKS or not (box.links or box.tag == "b") or not box.parent:
        return False
    kids = box.parent.kids
    if box.parent.tag not in BLOCKS or len(kids) > 30:
        return False
    at = kids.index(box)
    opens_a_line = at == 0 or kids[at - 1].tag in BLOCKS
    return opens_a_line and any(kid.tag == "br" for kid in kids[at + 1 : at + 4])
