"""Rows of page numbers: which is the current page, and which comes after it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, islice, pairwise
from math import gcd

import msgspec

from tsurube.html import Element, Node, Text, fold
from tsurube.pager.controls import Click, is_disabled, wrappers
from tsurube.pager.labels import Span, read_spans
from tsurube.words import name_words

# Between two page numbers stand a separator, an ellipsis or the current page, in a few tags.
_MAX_GAP_NODES = 24
_MAX_GAP_LETTERS = 28
_CAPTION = 60
# Pages hold 10, 15, 20 or 25 records.
_SIZE_UNIT = 5
_CURRENT = r"(?<![a-z])(?:(?<!not.)(?:active|selected)|current\w*|cur|curr|on|now|here|disabled)\b"


class Row(msgspec.Struct, frozen=True):
    """Page numbers that stand together.

    `current` is the last number of the current page: 3 for "3", or 40 for "21-40". It is `shown`
    if the row itself marks it, and otherwise only presumed from the page that the search is on.
    """

    clicks: list[Click]
    current: int | None
    shown: bool

    @property
    def successor(self) -> Click | None:
        after = None if self.current is None else self.current + 1
        return next((click for click in self.clicks if click.span[0] == after), None)

    @property
    def passed(self) -> list[Click]:
        """The current page and those before it."""
        return [c for c in self.clicks if self.current is not None and c.span[1] <= self.current]


def number_ellipses(clicks: list[Click]) -> Iterator[Click]:
    """The clicks, with a "…" that follows a row of numbers read as the number after them."""
    last = None
    for click in clicks:
        if click.meaning == "ellipsis" and last and (span := _span_after(last, click.element)):
            yield Click(click.element, click.label, "number", span)
        else:
            yield click
        last = click if click.meaning == "number" else None


def _span_after(last: Click, ellipsis: Element) -> Span | None:
    gap = _gap(last.element, ellipsis)
    if gap is None or any(map(str.isalpha, gap)):
        return None
    if is_disabled(ellipsis) or _is_dead([ellipsis]):
        return None
    # The current page may stand between the two, unlinked.
    after = max(end for _, end in (last.span, *read_spans(gap))) + 1
    return after, after


def follows_a_lone_one(control: Element) -> bool:
    """Whether the numbers before a control end at 1, as in the pager of an only page."""
    return _just_before(control) == "1"


def _just_before(control: Element) -> str:
    return " ".join(_near(control.preceding)).strip("[]()| ")


def caption(row: Row) -> str:
    """The words before a row of numbers, and before its current page if that is the first."""
    texts = filter(None, map(_shown, islice(row.clicks[0].element.preceding, _MAX_GAP_NODES)))
    return fold(next((text for text in texts if any(map(str.isalpha, text))), "")[-_CAPTION:])


def beside(control: Element) -> tuple[str, str]:
    """The words just before a control, and those just after it."""
    return " ".join(reversed(_near(control.preceding))), " ".join(_near(control.following))


def find_rows(clicks: list[Click], page: int | None) -> Iterator[Row]:
    """Each row of rising numbers. `page` stands in where a row doesn't mark the current one."""
    for run, gaps in _runs(clicks):
        (first, last), after = run[0].span, (page or 1) + 1
        # A lone number is a count or a year, unless it is a page beside this one, or a range.
        is_offset = page == 1 and _next_offset(run, gaps, page)
        if len(run) > 1 or first in (1, 2, after - 2, after) or first < last or is_offset:
            yield _row(run, gaps, page)


def _runs(clicks: list[Click]) -> list[tuple[list[Click], list[str]]]:
    """The numbers that stand together and rise, with the texts between them."""
    runs: list[tuple[list[Click], list[str]]] = []
    last = None
    for click in (click for click in clicks if click.meaning == "number"):
        gap = _gap(last.element, click.element) if last and click.span[0] > last.span[1] else None
        if gap is None:
            runs.append(([], []))
        else:
            runs[-1][1].append(gap)
        runs[-1][0].append(last := click)
    return runs


def _row(run: list[Click], gaps: list[str], page: int | None) -> Row:
    """A run of numbers, with the best evidence of which is the current page."""
    if page and (start := _next_offset(run, gaps, page)):
        return Row(run, start - 1, shown=True)
    current = _unlinked_between(run, gaps) or _marked(run) or _unlinked_beside(run)
    if current is not None:
        return Row(run, current, shown=True)
    if page and run[0].span == (0, 0):  # The pages count from 0.
        return Row(run, page - 1, shown=False)
    if page and page <= len(run) and run[0].span[0] <= 1 < run[0].span[1]:  # Ranges, from "1-20".
        return Row(run, run[page - 1].span[1], shown=False)
    # The current page may be a picture, or left out: "2 3 4" is on page 1, and "1 2 4" on page 3.
    holes = [a.span[1] + 1 for a, b in pairwise(run) if b.span[0] == a.span[1] + 2]
    if run[0].span == (2, 2):
        holes = [1]
    implied = holes[0] if len(holes) == 1 else None
    return Row(run, page or implied, shown=False)


def _next_offset(run: list[Click], gaps: list[str], page: int) -> int | None:
    """Where the next page starts, in a row such as 0 10 20 or 1 11 21. Page sizes lack the 0."""
    numbers = [click.span[0] for click in run] + [n for gap in gaps for n, _ in read_spans(gap)]
    if run[0].span[0] != run[0].span[1] or any(re.search(r"[./]|[^\W\d]", gap) for gap in gaps):
        return None
    first = numbers[0] if numbers[0] < 2 else {"0": 0, "1": 1}.get(_just_before(run[0].element))
    step = 0 if first is None else gcd(*(number - first for number in numbers))
    return (first or 0) + page * step if step and step % _SIZE_UNIT == 0 else None


def _unlinked_between(run: list[Click], gaps: list[str]) -> int | None:
    plain = [
        (span, left, right)
        for (left, right), gap in zip(pairwise(run), gaps, strict=True)
        if gap
        for span in read_spans(gap)
    ]
    # Several numbers that are not links make a calendar or a table.
    if len(plain) != 1:
        return None
    (first, last), left, right = plain[0]
    return last if left.span[1] < first <= last < right.span[0] else None


def _marked(run: list[Click]) -> int | None:
    if len(run) < 2:
        return None
    chains = [wrappers(click.element) for click in run]
    for test in (_says_current, _is_dead, _is_bold):
        marked = list(compress(run, map(test, chains)))
        if len(marked) == 1:
            return marked[0].span[1]
    return None


def _unlinked_beside(run: list[Click]) -> int | None:
    first, last = run[0], run[-1]
    if first.span[0] > 0:
        before = " ".join(reversed(_near(first.element.preceding)))
        spans = read_spans(before)
        # Pages may count from 0, but "0 comments" before a row is no page.
        if (
            spans
            and spans[-1][1] == first.span[0] - 1
            and (spans[-1][1] or before.strip("[]() |") == "0")
        ):
            return spans[-1][1]
    after = " ".join(_near(last.element.following))
    if re.match(r"\W*\d", after) and (span := read_spans(after)[0])[0] == last.span[1] + 1:
        return span[1]
    return None


def _says_current(chain: list[Element]) -> bool:
    for e in chain:
        if e.attr("disabled") is not None or e.attr("aria-current") not in (None, "false"):
            return True
        if (names := e.attr("class")) and _names_current(names):
            return True
    return False


@lru_cache(256)
def _names_current(classes: str) -> bool:
    return bool(re.search(_CURRENT, " ".join(name_words(classes))))


def _is_dead(chain: list[Element]) -> bool:
    link = chain[0]
    return link.attr("href") in (None, "", "#") and not link.attr("onclick") and link.tag == "a"


def _is_bold(chain: list[Element]) -> bool:
    return any(chain[-1].iter_elements(("b", "strong"), include_self=True))


def _gap(left: Element, right: Element) -> str | None:
    """The text between two elements, or None if they don't stand together."""
    gap = ""
    for node in islice(left.following, _MAX_GAP_NODES):
        if node == right:
            return gap and fold(gap)
        if shown := _shown(node):
            gap = f"{gap} {shown}"
        if len(gap) > _MAX_GAP_LETTERS or (type(node) is Element and node.tag == "tr"):
            break
    return None


def _near(nodes: Iterator[Node]) -> list[str]:
    """The first few texts in one direction, up to the first that has a digit or a letter."""
    parts = []
    for node in islice(nodes, _MAX_GAP_NODES):
        if shown := _shown(node):
            parts.append(shown)
        if (
            shown
            and any(map(str.isalnum, shown))
            and not re.fullmatch(r"(?i)\W*(current|page)\W*", shown)
        ):
            break
    return [fold(part) if len(part) < 200 else "…" for part in parts]


def _shown(node: Node) -> str:
    if type(node) is Text:
        return node.data.strip()
    if type(node) is Element and node.tag == "img":
        return node.attr("alt") or ""
    if type(node) is Element and node.tag == "input" and node.attr("type") != "hidden":
        return node.attr("value") or ""
    return ""
