"""What a field means on a whole page: the passages that its conditions keep, cut into values."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tsurube.html import Text, fold
from tsurube.patterns import pattern
from tsurube.rules.delimiters import at_position, cut
from tsurube.rules.labels import COLONS, Labels, is_next_value
from tsurube.rules.passages import MAX_HEADING, MINOR_RANK, Page, Passage
from tsurube.rules.rule import Field
from tsurube.words import Words

# The share of a list's items that must hold a cue. Steps and tips mention a few in passing.
_CUED_SHARE = 0.5
# Elements that repeat under one label.
_REPEATING = frozenset(("a", "dd", "div", "li", "p", "span"))
# A text with so many more characters than a label, be they only spaces and marks, is not it.
_LABEL_SLACK = 40
_NUMBER = pattern(r"\d+(?:[.,/⁄]\d+)*")


def values(page: Page, fields: Sequence[Field]) -> list[str]:
    """What the fields of one name find together, in reading order. No text is taken twice."""
    found: list[tuple[Passage, str]] = []
    for field in fields:
        if field.fallback and found:
            break
        taken = {node for passage, _ in found for node in passage.nodes}
        new = [match for match in matches(page, field) if taken.isdisjoint(match[0].nodes)]
        if found and new:
            new = sorted(found + new, key=lambda match: page.line(match[0]))
        found = new or found
    return [value for _, value in found]


def matches(page: Page, field: Field) -> list[tuple[Passage, str]]:
    """Each value that a field finds, with the passage that holds it."""
    passages = kept(page, field)
    if field.left or field.right or field.split or field.extract or field.unit:
        found = [(passage, value) for passage in passages for value in cut(passage.text, field)]
        return at_position(found, field.position)
    return [(passage, passage.text) for passage in at_position(passages, field.position)]


def kept(page: Page, field: Field) -> list[Passage]:
    """The passages that meet a field's conditions."""
    selector, take, without = field.selector or "body", field.take, field.without
    if field.attribute:
        passages = page.attributes(selector, field.attribute)
    else:
        passages = page.select(selector, take, without)
        if nth := field.nth:
            passages = [
                p for p in passages if p in page.passages(p.element, take, without)[nth - 1 : nth]
            ]
    if field.label:
        passages = list(_labelled(page, passages, field.label))
    if field.after and passages:
        numbers = sections(page, fold(field.after), fold(field.until))
        placed = [(numbers.get(page.line_of.get(p.nodes[0], -1)), p) for p in passages]
        inside = [(number, p) for number, p in placed if number is not None]
        passages = [p for number, p in inside if not field.once or number == inside[0][0]]
    if field.skip_headings or field.max_length or field.cues:
        lists = runs(page, passages, field.skip_headings, field.max_length)
        passages = [p for run in lists if _is_cued(run, field.cues) for p in run]
    return passages


def runs(
    page: Page, passages: Iterable[Passage], skip_headings: bool = False, max_length: int = 0
) -> list[list[Passage]]:
    """Passages as the lists that a reader sees: neighbours with no other text between them."""
    lists: list[list[Passage]] = []
    last: Passage | None = None
    for passage in passages:
        if (skip_headings and page.rank(passage)) or 0 < max_length < len(passage.text):
            last = None
            continue
        if last is None or not _adjoins(page, last, passage):
            lists.append([])
        lists[-1].append(last := passage)
    return lists


def sections(page: Page, after: str, until: str) -> dict[int, int]:
    """For each line under a heading that holds `after`, the line at which its section opens."""
    inside: dict[int, int] = {}
    opened = start = 0
    for at, (rank, folded) in enumerate(page.outline):
        if not opened and after not in folded:
            continue
        # A plain line counts as a heading if it says little else.
        slack = MAX_HEADING if rank else 3
        if after in folded and len(folded) <= len(after) + slack:
            start = start if opened else at
            opened = min(opened or MINOR_RANK, rank or MINOR_RANK)
        elif (until and until in folded and len(folded) <= len(until) + slack) or (
            # A page that lacks the closing word still ends the section at a main heading.
            rank and (rank < min(opened, 3) if until else rank <= opened)
        ):
            opened = 0
        elif opened:
            inside[at] = start
    return inside


@lru_cache(maxsize=4096)
def cue_text(text: str) -> str:
    """A text as cues are looked for in it: folded, with every number as a word "0"."""
    return _NUMBER.sub(" 0 ", fold(text))


def _adjoins(page: Page, last: Passage, passage: Passage) -> bool:
    if last.element != passage.element and last.element.parent != passage.element.parent:
        # Cells and wrapped items have other text between them, such as amounts.
        above = last.element.parent, passage.element.parent
        return last.element.tag != "li" and len({p and p.parent for p in above}) == 1
    between = page.before(passage.nodes[0])
    return between is None or between in last.nodes


@lru_cache(maxsize=1024)
def _cue_words(cues: tuple[str, ...]) -> Words:
    return Words(cues)


def _is_cued(run: list[Passage], cues: tuple[str, ...]) -> bool:
    if not cues:
        return True
    words = _cue_words(cues)
    cued = sum(words.find(cue_text(passage.text)) is not None for passage in run)
    return cued >= _CUED_SHARE * len(run)


@lru_cache(maxsize=4096)
def _is_label(written: str, label: str) -> bool:
    return _reader(label).own(written) is not None


@lru_cache(maxsize=256)
def _reader(label: str) -> Labels:
    return Labels([label])


def _labelled(page: Page, passages: list[Passage], label: str) -> Iterator[Passage]:
    last: Passage | None = None
    for passage in passages:
        before = page.before(passage.nodes[0])
        if before is None:
            continue
        # A heading ends a row of plain values.
        follows = last and _continues(last, before, passage)
        written = before.data.strip()
        is_label = len(written) <= len(label) + _LABEL_SLACK and _is_label(written, label)
        if is_label or (follows and last and page.rank(passage) <= page.rank(last)):
            yield (last := passage)
        else:
            last = None


def _continues(last: Passage, before: Text, passage: Passage) -> bool:
    """Whether a passage is one more value in a row, and not the next label or its value."""
    if passage.text.endswith(COLONS):
        return False
    if last.element == passage.element:
        return before in last.nodes
    earlier = last.element
    return earlier.tag in _REPEATING and is_next_value(passage.element, earlier, passage.nodes[0])
