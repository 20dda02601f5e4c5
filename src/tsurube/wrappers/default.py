"""The default method: propose many wrappers, rank them, and cover what the best one leaves."""

import re
from heapq import nlargest
from itertools import compress
from math import pow
from statistics import fmean

import msgspec
from msgspec.structs import replace

from tsurube.html import BLOCKS
from tsurube.wrappers import items
from tsurube.wrappers.apply import values
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.cover import cover
from tsurube.wrappers.delimiters import delimited, likeliest_part
from tsurube.wrappers.doubt import UNSURE, doubt
from tsurube.wrappers.features import Evidence
from tsurube.wrappers.forest import Forest, Models
from tsurube.wrappers.passages import is_bracketed
from tsurube.wrappers.propose import SHORT_ITEM, Candidate, evaluate, propose
from tsurube.wrappers.sample import Sample
from tsurube.wrappers.saved import Wrapper

# Under this expected F1, a wrapper is a guess.
_MIN_CONFIDENCE = 0.15
_MAX_FALLBACKS = 3
# With this many values on a page, the best candidate is a list, whose items are judged singly.
_LIST_LENGTH = 3
_LISTS_JUDGED = 12
_BROAD_LISTS = 2
# Beside a candidate this good, one with a small share of its score is not worth judging.
_PLAINLY_RIGHT = 0.75
_HOPELESS = 0.1
# Values that the dictionary lacks look this much like values as those that it has.
_AS_LIKELY = 0.6
_MAX_ITEMS_JUDGED = 400
# What holds on fewer pages than this may hold by chance.
_PAGES_FOR_A_RULE = 5
# With more than this share of a list marked as headings, that is how its values are set.
_MAX_HEADINGS = 0.3
_HEADING_CLASS = re.compile(r"(?:head|header|heading|title|ttl|midashi)(?!\S)", re.IGNORECASE)

Ranked = list[tuple[float, Candidate]]


class Fit(msgspec.Struct, frozen=True):
    """An attribute's wrappers for one template, and their expected F1."""

    wrappers: list[Wrapper]
    confidence: float
    doubt: str | None = None
    """Why the best wrappers were turned down."""


def fit(sample: Sample, clues: Clues, models: Models) -> Fit:
    """Learn one attribute on the pages of one template."""
    evidence = Evidence(sample, clues)
    found = _fit_once(evidence, models)
    if found.confidence < _MIN_CONFIDENCE:
        return Fit([], found.confidence)
    if found.confidence < UNSURE and clues.widened:
        # Prices and dates hit by chance, and the round ones of a list price most often.
        widened = Evidence(sample, clues.widened)
        if (other := _fit_once(widened, models)).confidence > found.confidence:
            found, evidence = other, widened
    if reason := doubt(evidence, found.wrappers, found.confidence):
        return Fit([], found.confidence, reason)
    wrappers = list(found.wrappers)
    for _ in range(_MAX_FALLBACKS):
        left = [page for page in sample.pages if not values(page, wrappers)]
        if not 0 < len(left) < len(sample.pages):
            break
        rest = Evidence(sample.part(left), evidence.clues)
        more = _fit_once(rest, models)
        # A page may simply lack the attribute, so a wrapper for the pages left must be surer.
        unsure = more.confidence < UNSURE or doubt(rest, more.wrappers, more.confidence)
        if unsure or _contradicts(sample, wrappers, more):
            break
        wrappers += [replace(more.wrappers[0], fallback=True)]
    return Fit(wrappers, found.confidence)


def rank(evidence: Evidence, ranker: Forest) -> Ranked:
    """The candidates with their expected F1, best first."""
    candidates = propose(evidence.sample, evidence.clues)
    scores = ranker.chances(evidence.of_candidates(candidates))
    return sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0])


def lists(ranked: Ranked, clues: Clues) -> Ranked:
    """The candidates whose items are worth judging: none, unless the best is a list."""
    usable = [
        (score, candidate)
        for score, candidate in ranked
        if _takes_whole_passages(candidate.wrapper) and _length(candidate) <= _MAX_ITEMS_JUDGED
    ]
    if not usable or usable[0][1] is not ranked[0][1] or _length(ranked[0][1]) < _LIST_LENGTH:
        return []
    best, rest = usable[:_LISTS_JUDGED], usable[_LISTS_JUDGED:]
    if best[0][0] >= _PLAINLY_RIGHT:
        return [pair for pair in best if pair[0] >= best[0][0] * _HOPELESS]
    # Where values share their markup with everything else, the right wrapper starts out poor.
    return best + nlargest(_BROAD_LISTS, rest, key=lambda pair: _short_hits(pair[1], clues))


def _takes_whole_passages(wrapper: Wrapper) -> bool:
    cuts = wrapper.left or wrapper.right or wrapper.split or wrapper.type
    return not (cuts or wrapper.first or wrapper.last)


def _short_hits(candidate: Candidate, clues: Clues) -> float:
    texts = [v for found in candidate.found for p, v in found if p.element.tag in BLOCKS]
    hits = sum(len(text) <= SHORT_ITEM and bool(clues.hits(text)) for text in texts)
    return hits / pow(len(texts) + 1, 0.2)


def _fit_once(evidence: Evidence, models: Models) -> Fit:
    sample, clues = evidence.sample, evidence.clues
    ranked = rank(evidence, models.wrappers)
    if not ranked:
        return Fit([], 0.0)
    confidence, best = ranked[0]
    if confidence >= _HOPELESS / 2 and (judged := lists(ranked, clues)):
        found = items.describe(evidence, judged)
        chances = models.items.chances([item.row for item in found])
        chances = _without_group_headings(found, chances)
        wrappers, expected = cover(evidence, [c for _, c in judged], found, chances)
        if expected > confidence / 2:
            if clues.attribute.type or clues.attribute.finder:
                wrappers = [
                    delimited(rule, evaluate(sample, rule).found, clues) for rule in wrappers
                ]
            return Fit(wrappers, expected)
    best = _first_or_all(sample, clues, _without_needless_label(sample, clues, best))
    wrapper = delimited(best.wrapper, best.found, clues)
    return Fit([_one_line(sample, likeliest_part(wrapper, best.found, clues))], confidence)


def _one_line(sample: Sample, wrapper: Wrapper) -> Wrapper:
    """If a label has one line on every page, a second line on a new page is the next field."""
    if not wrapper.label or wrapper.take == "text" or wrapper.last or wrapper.split:
        return wrapper
    counts = [len(found) for found in evaluate(sample, wrapper).found if found]
    single = len(counts) >= _PAGES_FOR_A_RULE and max(counts) == 1
    return replace(wrapper, first=True) if single else wrapper


def _without_group_headings(found: list[items.Item], chances: list[float]) -> list[float]:
    """A few items that are marked as headings name the groups of a list, whatever they say."""
    marked = [
        is_bracketed(item.passage.text)
        or bool(_HEADING_CLASS.search(item.passage.element.attr("class") or ""))
        for item in found
    ]
    if sum(compress(chances, marked)) > _MAX_HEADINGS * sum(chances):
        return chances
    return [
        chance * _HOPELESS if mark else chance for chance, mark in zip(chances, marked, strict=True)
    ]


def _without_needless_label(sample: Sample, clues: Clues, best: Candidate) -> Candidate:
    """Drop a needless label that may change: what happens to come before, or what a class says."""
    label = best.wrapper.label
    telling = label.endswith((":", "：")) or clues.naming(label)
    if not label or (telling and not clues.naming(best.wrapper.selector.rpartition(" ")[2])):
        return best
    bare = evaluate(sample, replace(best.wrapper, label="", first=False))
    # A page's main heading is the same field whatever stands before it.
    same = all(
        found == labelled
        or (not labelled and [page.place(p.element).heading for p, _ in found] == [1])
        for page, found, labelled in zip(sample.pages, bare.found, best.found, strict=True)
    )
    return bare if same else best


def _first_or_all(sample: Sample, clues: Clues, best: Candidate) -> Candidate:
    """Take what follows a field's first value if it looks like more values, as co-authors do."""
    wrapper = best.wrapper
    row = evaluate(sample, replace(wrapper, first=False))
    first = [clues.of(found[0][1]).likeness for found in row.found if found]
    later = [clues.of(value).likeness for found in row.found for _, value in found[1:]]
    if not later or clues.type:
        return best
    if fmean(later) <= _AS_LIKELY * fmean(first):
        # A list varies in length from page to page, and a row of other fields does not.
        counts = [len(found) for found in row.found if found]
        fixed = len(counts) >= _PAGES_FOR_A_RULE and len(set(counts)) == 1 and not wrapper.last
        return evaluate(sample, replace(wrapper, first=True)) if fixed else best
    together = all(
        page.line(found[-1][0]) - page.line(found[0][0]) < 2 * len(found)
        for page, found in zip(sample.pages, row.found, strict=True)
        if found
    )
    return row if wrapper.label and together else best


def _length(candidate: Candidate) -> float:
    return sum(map(len, candidate.found)) / sum(map(bool, candidate.found))


def _contradicts(sample: Sample, wrappers: list[Wrapper], more: Fit) -> bool:
    """Whether a fallback finds something else on many of the pages that have their values."""
    both = [(values(page, wrappers), values(page, more.wrappers[:1])) for page in sample.pages]
    differing = [bool(other) and set(one).isdisjoint(other) for one, other in both if one]
    return sum(differing) > len(differing) / 2
