"""The method of Uematsu et al., "Practical Information Extraction Using Multiple Web Wrapper"."""

from collections import Counter
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from tsurube.html import Element, Text, fold
from tsurube.rules import Field
from tsurube.rules.conditions import matches
from tsurube.rules.selectors import index, lineage, previous, tag
from tsurube.wrappers.choose import Fit
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.paths import styling
from tsurube.wrappers.sample import Sample

Value = tuple[Text, str]
_FIRST = ":first-child"


class _Rule(msgspec.Struct, frozen=True):
    """A path from the root to a text node, with the tags and the text on each side of the value."""

    steps: tuple[tuple[str, int | None], ...]
    node: int
    left_tag: str
    right_tag: str
    left: str
    right: str

    def wrapper(self) -> Field:
        steps = [name + (f":nth-of-type({at})" if at else "") for name, at in self.steps]
        last = steps[-1]
        last = last + _FIRST if self.left_tag == _FIRST else self.left_tag + last
        steps[-1] = last + self.right_tag
        selector = " > ".join(steps)
        return Field(
            "", selector=selector, take="nodes", nth=self.node, left=self.left, right=self.right
        )


def fit(sample: Sample, clues: Clues) -> Fit:
    """Learn one attribute. The confidence is the share of the candidates that are covered."""
    candidates = list(_candidates(sample, clues))
    counts = Counter(rule for _, rule in candidates)
    remaining = [(value, rule) for value, rule in candidates if counts[rule] > 1]
    gold = {value for value, _ in candidates}
    for rule in {rule for _, rule in remaining}:
        gold |= _extract(sample, rule)
    wrappers: list[Field] = []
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
            for node, passage in enumerate(page.passages(element, "nodes"), 1):
                text = passage.text
                for start, end in _spans(text, clues):
                    rule = _specific(element, node, text[:start], text[end:])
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


def _specific(element: Element, node: int, left: str, right: str) -> _Rule:
    steps = tuple((tag(above), index(above)) for above in reversed(lineage(element)))
    before = previous(element)
    after = next((other for other in element.next_siblings if type(other) is Element), None)
    styled = "".join(styling(before)) if before else ""
    return _Rule(
        steps,
        node,
        left_tag=f"{tag(before)}{styled} + " if before else _FIRST,
        right_tag=f":has(+ {tag(after)})" if after else ":last-child",
        left=left,
        right=right,
    )


def _generalise(sample: Sample, rule: _Rule, gold: set[Value]) -> _Rule:
    """Loosen a wrapper step by step, keeping each step after which it stays within the gold."""

    def tried(**changes: object) -> _Rule:
        looser = replace(rule, **changes)
        return looser if looser != rule and _extract(sample, looser) <= gold else rule

    rule = tried(node=0)
    for at, (name, _) in reversed(list(enumerate(rule.steps))):
        rule = tried(steps=(*rule.steps[:at], (name, None), *rule.steps[at + 1 :]))
    for part in ("left", "right", "right_tag", "left_tag"):
        rule = tried(**{part: ""})
    return rule


def _extract(sample: Sample, rule: _Rule) -> set[Value]:
    wrapper = rule.wrapper()
    return {(p.nodes[0], value) for page in sample.pages for p, value in matches(page, wrapper)}
