"""Wrappers for a list: narrow the candidates and add them up, to match the likely items."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from msgspec.structs import replace

from tsurube.html import Text, fold
from tsurube.patterns import pattern
from tsurube.rules import Field
from tsurube.rules.conditions import cue_text, kept
from tsurube.rules.passages import Passage
from tsurube.wrappers.candidates import Candidate
from tsurube.wrappers.features import Evidence
from tsurube.wrappers.list_items import Item, key, tokens
from tsurube.wrappers.paths import Selectors
from tsurube.wrappers.sample import SamplePage

_MAX_WRAPPERS = 4
_MAX_CONDITIONS = 4
_CANDIDATES_NARROWED = 4
# A condition, or a further wrapper, must raise the expected F1 by this much: simple rules last.
_MIN_GAIN = 0.004
_WRAPPER_GAIN = 0.012
_GOOD_ENOUGH = 0.97
_POSITION_RISK = 3
# The parts of one list are about as likely as each other.
_FAR_LESS = 0.5
# Room for a longer item on a new page.
_LENGTH_SLACK = (2.0, 1.3, 1.0)
_CLEARLY_LONGER = 1.15
_MAX_CUES = 60
_HEADING_WORD = pattern(r"[⺀-퟿]{2}|[^\W\d_⺀-퟿]{3,}")

Placed = tuple[SamplePage, Passage]


def cover(
    evidence: Evidence, candidates: Sequence[Candidate], items: list[Item], chances: list[float]
) -> tuple[list[Field], float]:
    """The wrappers with the best expected F1, and that F1."""
    gold = _Gold(evidence, items, chances)
    found = _greedy(gold, candidates, [])
    if gold.f1() < _GOOD_ENOUGH * gold.ceiling:
        # Two exact wrappers can beat the broad one that looked best as a first step.
        gold = _Gold(evidence, items, chances)
        exact = max(candidates, key=lambda one: gold.precision(one) ** 3 * gold.score(one))
        gold.take(exact)
        other = _greedy(gold, candidates, [exact.wrapper])
        if other[1] - len(other[0]) * _WRAPPER_GAIN > found[1] - len(found[0]) * _WRAPPER_GAIN:
            found = other
    wrappers, expected = found
    return agreeing([_first_section(gold, wrapper) for wrapper in wrappers]), expected


def agreeing(wrappers: list[Field]) -> list[Field]:
    """If a heading's later sections are asides to one wrapper, they are to all."""
    once = {wrapper.after for wrapper in wrappers if wrapper.once}
    return [replace(wrapper, once=wrapper.after in once) for wrapper in wrappers]


def _first_section(gold: "_Gold", wrapper: Field) -> Field:
    """Leave out a heading's later sections if they are far less likely: variations, asides."""
    if not (once := _once(wrapper)):
        return wrapper
    every, first = (
        {passage for page in gold.evidence.sample.pages for passage in kept(page, rule)}
        for rule in (wrapper, once)
    )
    if not first or not (later := every - first):
        return wrapper
    lesser = fmean(map(gold.chance, later)) < _FAR_LESS * fmean(map(gold.chance, first))
    return once if lesser else wrapper


def _once(wrapper: Field) -> Field | None:
    heading = wrapper.after or wrapper.label
    return replace(wrapper, after=heading, once=True) if heading and not wrapper.once else None


def _greedy(
    gold: "_Gold", candidates: Sequence[Candidate], chosen: list[Field]
) -> tuple[list[Field], float]:
    while len(chosen) < _MAX_WRAPPERS:
        promises = {candidate: gold.promise(candidate) for candidate in candidates}
        # The ranker's order settles near ties, since it knows what lasts on new pages.
        promising = sorted(candidates, key=lambda candidate: -round(promises[candidate], 2))
        bar, best = gold.f1() + _WRAPPER_GAIN, None
        for candidate in promising[:_CANDIDATES_NARROWED]:
            if promises[candidate] > bar:
                score, narrow = _narrow(gold, candidate)
                if score > bar:
                    bar, best = score + _MIN_GAIN, narrow
        if best is None:
            break
        gold.take(best)
        chosen.append(best.wrapper)
    return chosen, gold.f1()


class _Gold:
    """The chance that each item is a value, and what the wrappers so far have taken."""

    def __init__(self, evidence: Evidence, items: list[Item], chances: list[float]) -> None:
        self.evidence = evidence
        self._chances = {key(i.passage): chance for i, chance in zip(items, chances, strict=True)}
        self._taken: set[Text] = set()
        self._right = self._count = self._total = 0.0
        counted: set[Text] = set()
        likely: list[float] = []
        for item, chance in sorted(zip(items, chances, strict=True), key=lambda pair: -pair[1]):
            # A row and its cell are one value.
            if counted.isdisjoint(item.passage.nodes):
                counted.update(item.passage.nodes)
                self._total += chance
                if chance > 0.5:
                    likely.append(chance)
        self.ceiling = self.f1(likely)
        """The expected F1 of taking just the likely items."""

    def chance(self, passage: Passage) -> float:
        return self._chances.get(key(passage), 0.0)

    def new(self, candidate: Candidate) -> list[Placed]:
        pages = self.evidence.sample.pages
        return [
            (page, passage)
            for page, found in zip(pages, candidate.found, strict=True)
            for passage, _ in found
            if self._taken.isdisjoint(passage.nodes)
        ]

    def f1(self, more: Sequence[float] = ()) -> float:
        right = min(self._total, self._right + sum(more))
        return 2 * right / (self._count + len(more) + self._total + 1e-9)

    def score(self, candidate: Candidate) -> float:
        return self.f1([self.chance(passage) for _, passage in self.new(candidate)])

    def precision(self, candidate: Candidate) -> float:
        return fmean([self.chance(passage) for _, passage in self.new(candidate)])

    def promise(self, candidate: Candidate) -> float:
        """The F1 with a candidate's likely items alone; a little less if it has many others."""
        chances = [self.chance(passage) for _, passage in self.new(candidate)]
        likely = [chance for chance in chances if chance > min(0.4, max(chances) / 2)]
        return 0.95 * self.f1(likely) + 0.05 * self.f1(chances)

    def take(self, candidate: Candidate) -> None:
        for _, passage in self.new(candidate):
            self._taken.update(passage.nodes)
            self._right += self.chance(passage)
            self._count += 1


def _narrow(gold: _Gold, candidate: Candidate) -> tuple[float, Candidate]:
    """Add conditions one at a time while they help. Each is charged for its risk on new pages."""
    score = gold.score(candidate) - _POSITION_RISK * _MIN_GAIN * (
        ":nth" in candidate.wrapper.selector
    )
    for _ in range(_MAX_CONDITIONS):
        placed = gold.new(candidate)
        bar = max((gold.chance(passage) for _, passage in placed), default=0) / 2
        good = [item for item in placed if gold.chance(item[1]) >= bar]
        bad = [item for item in placed if gold.chance(item[1]) < bar]
        if not bad:
            break
        charged = score - gold.score(candidate)
        options = []
        for risk, wrapper in _conditions(gold.evidence, candidate.wrapper, good, bad):
            other = Candidate(gold.evidence.sample, wrapper)
            options.append((gold.score(other) + charged - risk * _MIN_GAIN, other))
        best = max(options, key=lambda pair: pair[0], default=None)
        if best is None or best[0] <= score:
            break
        score, candidate = best
    return score, candidate


def _conditions(
    evidence: Evidence, wrapper: Field, good: list[Placed], bad: list[Placed]
) -> Iterator[tuple[float, Field]]:
    """Narrower wrappers that might keep the good items and lose the bad, each with its risk."""
    if not wrapper.skip_headings and any(page.rank(passage) for page, passage in bad):
        yield 0.5, replace(wrapper, skip_headings=True)
    selectors = Selectors(evidence.sample)
    endings = Counter(end for _, p in _some(bad) for end in selectors.exclusions(p.element))
    harmful = {end for _, p in _some(good) for end in selectors.exclusions(p.element)}
    for ending in [end for end, _ in endings.most_common() if end not in harmful][:3]:
        yield 1, replace(wrapper, selector=wrapper.selector + ending)
    if not wrapper.after:
        for after, until in _sections(evidence, good):
            yield 1 + bool(until) / 4, replace(wrapper, after=after, until=until)
            if not until:
                # Where the heading recurs, neither condition helps without the other.
                yield 1.5, replace(wrapper, after=after, once=True)
    if once := _once(wrapper):
        yield 0.5, once
    longest = max(len(passage.text) for _, passage in good)
    for slack in _LENGTH_SLACK:
        limit = round(longest * slack)
        if over := [len(passage.text) for _, passage in bad if len(passage.text) > limit]:
            # A bad item that only just exceeds the limit will be under it on another page.
            narrowly = min(over) < _CLEARLY_LONGER * limit
            yield 2 / slack + 1.5 * narrowly, replace(wrapper, max_length=limit)
    if not wrapper.cues:
        for cues in _cues(evidence, good, bad):
            yield 2, replace(wrapper, cues=cues)
            yield 2.5, replace(wrapper, cues=cues, skip_headings=True, max_length=longest * 3 // 2)


def _some(placed: list[Placed]) -> list[Placed]:
    return placed[:: len(placed) // 12 + 1]


def _sections(evidence: Evidence, good: list[Placed]) -> Iterator[tuple[str, str]]:
    """Words of the headings that most pages have just before and just after their good items."""
    lines: dict[SamplePage, list[int]] = {}
    for page, passage in good:
        lines.setdefault(page, []).append(page.line(passage))
    opening: Counter[str] = Counter()
    closing: Counter[str] = Counter()
    for page, numbers in lines.items():
        first, last = min(numbers), max(numbers)
        before = [*page.lines[max(0, first - 1) : first], *reversed(page.headings[first][-3:])]
        opening.update(_heading_words(page, before))
        following = [line for line in page.lines[last + 1 : last + 12] if page.rank(line)]
        closing.update(_heading_words(page, page.lines[last + 1 : last + 2] + following[:2]))
    # A word that heads the list on one page only is that page's own, and won't come again.
    often = min(2, len(evidence.sample.pages))
    naming = evidence.clues.name.fit
    afters = [word for word, count in opening.most_common() if count >= often or naming(word)]
    untils = [word for word, count in closing.most_common(2) if count >= min(often, len(lines))]
    for after in sorted(afters, key=naming, reverse=True)[:3]:
        yield after, ""
        yield from ((after, until) for until in untils if until != after)


def _heading_words(page: SamplePage, lines: list[Passage]) -> list[str]:
    headings = [line for line in lines if page.rank(line) or len(line.text) < 20]
    words = [word for line in headings for word in _HEADING_WORD.findall(fold(line.text))[:3]]
    return list(dict.fromkeys(words))


def _cues(evidence: Evidence, good: list[Placed], bad: list[Placed]) -> Iterator[tuple[str, ...]]:
    """Words that good items share and bad ones seldom have, with the dictionary's own."""
    hits = evidence.clues.hits
    inside = Counter(t for _, p in good for t in sorted(tokens(p.text).union(hits(p.text))))
    outside = Counter(t for _, p in bad for t in tokens(p.text).union(hits(p.text)))
    known = {word for _, passage in good for word in hits(passage.text)}
    shared = [word for word, count in inside.most_common() if count > 1 or word in known]
    for odds in (2, 8):
        telling = [w for w in shared if inside[w] / len(good) > odds * outside[w] / len(bad)]
        if telling:
            yield tuple(dict.fromkeys(cue_text(word).strip() for word in telling[:_MAX_CUES]))
