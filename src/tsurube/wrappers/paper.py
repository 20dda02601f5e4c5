"""The method of Uematsu et al., "Practical Information Extraction Using Multiple Web Wrapper"."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from tsurube.html import Element, Text, fold
from tsurube.wrappers.apply import matches
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.default import Fit
from tsurube.wrappers.sample import Sample
from tsurube.wrappers.saved import Wrapper
from tsurube.wrappers.selectors import index, lineage, previous, styling, tag

Value = tuple[Text, str]
_FIRST = ":first-child"


class _Rule(msgspec.Struct, frozen=True):
    """A path from the root, with the tags and the text to the left and right of the value."""

    steps: tuple[tuple[str, int | None], ...]
    left_tag: str
    right_tag: str
    left: str
    right: str

    def wrapper(self) -> Wrapper:
        steps = [name + (f":nth-of-type({at})" if at else "") for name, at in self.steps]
        last = steps[-1]
        last = last + _FIRST if self.left_tag == _FIRST else self.left_tag + last
        steps[-1] = last + self.right_tag
        return Wrapper(" > ".join(steps), "nodes", left=self.left, right=self.right)


def fit(sample: Sample, clues: Clues) -> Fit:
    """Learn one attribute. The confidence is the share of the candidates that are covered."""
    candidates = list(_candidates(sample, clues))
    counts = Counter(rule for _, rule in candidates)
    remaining = [(value, rule) for value, rule in candidates if counts[rule] > 1]
    gold = {value for value, _ in candidates}
    for rule in {rule for _, rule in remaining}:
        gold |= _extract(sample, rule)
    wrappers: list[Wrapper] = []
    covered: set[Value] = set()
    for value, rule in remaining:
        if value not in covered:
            general = _generalise(sample, rule, gold)
            covered |= _extract(sample, general) | {value}
            wrappers.append(general.wrapper())
    share = sum(value in covered for value, _ in candidates) / max(1, len(candidates))
    return Fit(list(dict.fromkeys(wrappers)), share)


def _candidates(sample: Sample, clues: Clues) -> Iterator[tuple[Value, _Rule]]:
    """Each dictionary word in the pages, with the wrapper that extracts just that."""
    for page in sample.pages:
        parents = dict.fromkeys(node.parent for node in page.nodes)
        for element in [parent for parent in parents if type(parent) is Element]:
            for passage in page.passages(element, "nodes"):
                for start, end in _spans(passage.text, clues):
                    text = passage.text
                    rule = _specific(element, text[:start], text[end:])
                    yield (passage.nodes[0], text[start:end]), rule


def _spans(text: str, clues: Clues) -> Iterator[tuple[int, int]]:
    """Where the hits stand in a text, whose folded form may be of another length."""
    if not (hits := clues.hits(text)):
        return
    pieces = [fold(character) or " " for character in text]
    origins = [at for at, piece in enumerate(pieces) for _ in piece]
    folded, end = "".join(pieces), 0
    for hit in hits:
        if (start := folded.find(hit, end)) >= 0:
            end = start + len(hit)
            yield origins[start], origins[end - 1] + 1
        elif hit == fold(text):
            yield 0, len(text)


def _specific(element: Element, left: str, right: str) -> _Rule:
    steps = tuple((tag(above), index(above)) for above in reversed(lineage(element)))
    before = previous(element)
    after = next((other for other in element.next_siblings if type(other) is Element), None)
    styled = "".join(styling(before)) if before else ""
    return _Rule(
        steps,
        left_tag=f"{tag(before)}{styled} + " if before else _FIRST,
        right_tag=f":has(+ {tag(after)})" if after else ":last-child",
        left=left,
        right=right,
    )


def _generalise(sample: Sample, rule: _Rule, gold: set[Value]) -> _Rule:
    """Loosen a wrapper step by step, keeping each step after which it stays within the gold."""
    for at in reversed(range(len(rule.steps))):
        steps = (*rule.steps[:at], (rule.steps[at][0], None), *rule.steps[at + 1 :])
        if _extract(sample, looser := msgspec.structs.replace(rule, steps=steps)) <= gold:
            rule = looser
    for part in ("left", "right", "right_tag", "left_tag"):
        if _extract(sample, looser := msgspec.structs.replace(rule, **{part: ""})) <= gold:
            rule = looser
    return rule


def _extract(sample: Sample, rule: _Rule) -> set[Value]:
    wrapper = rule.wrapper()
    return {(p.nodes[0], value) for page in sample.pages for p, value in matches(page, wrapper)}
