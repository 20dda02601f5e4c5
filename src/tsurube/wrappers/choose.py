"""The default method: propose many wrappers, rank them, and cover what the best one leaves."""

import re
from collections.abc import Iterable
from heapq import nlargest
from itertools import compress
from math import log
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tsurube.model import Forest, Linear, load, logistic
from tsurube.patterns import pattern
from tsurube.rules import Field
from tsurube.rules.passages import is_bracketed
from tsurube.wrappers import confidence, list_items
from tsurube.wrappers.attribute import MAX_WORDS
from tsurube.wrappers.candidates import Candidate, propose
from tsurube.wrappers.delimiters import delimited
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.doubled import taken_once, values
from tsurube.wrappers.features import Evidence, Ranked, Signs, rows
from tsurube.wrappers.list_cover import cover
from tsurube.wrappers.mixed import unmixed
from tsurube.wrappers.sample import Sample

MODELS = Path(__file__).with_name("models.json")

# How much the ranker's weights count beside its trees, and a hopeless lag in log odds.
_WEIGHTS_SAY, _FAR = 0.6, 5.0
_TIE = 0.03
_MAX_FALLBACKS = 3
# A page may simply lack the attribute, so a wrapper for the pages left over must be this sure.
_SURE_FALLBACK = 0.7
# With this many values on a page, the best candidate is a list, whose items are judged singly.
_LIST_LENGTH = 2.6
_LISTS_JUDGED = 12
_BROAD_LISTS = 2
_MAX_ITEMS_JUDGED = 400
# Beside a candidate this good, one with a small share of its score is not worth judging.
_PLAINLY_RIGHT = 0.75
_HOPELESS = 0.1
# A candidate with this share of the best one's score is as likely.
_CLOSE = 0.6
# With more than this share of a list marked as headings, that is how its values are set.
_MAX_HEADINGS = 0.3
_HEADING_CLASS = pattern(r"(?:head|header|heading|title|ttl|midashi)(?!\S)", re.IGNORECASE)


class Ranker(msgspec.Struct, frozen=True):
    """Two models that judge a candidate together.

    The trees estimate its F1. The weights only compare the candidates of one attribute, which
    holds up better on subjects that training did not see.
    """

    trees: Forest
    weights: Linear

    def scores(self, every: list[Signs]) -> list[float]:
        """A score from 0 to 1 for each candidate."""
        compared = list(map(self.weights.score, every))
        best = max(compared, default=0)
        scores = []
        for signs, own in zip(every, compared, strict=True):
            behind = _WEIGHTS_SAY * (best - own)
            # The trees take far longer, and could not lift one that is so far behind.
            by_trees = self.trees.score(rows([signs], self.trees)[0]) if behind < _FAR else -_FAR
            scores.append(logistic(by_trees - behind))
        return scores


class Models(msgspec.Struct, frozen=True):
    """What was trained to judge: whole wrappers, the items of lists, and the final choice."""

    wrappers: Ranker
    items: Forest
    confidence: Linear


class Fit(msgspec.Struct, frozen=True):
    """An attribute's wrappers for one template, and the chance that they are right."""

    wrappers: list[Field]
    confidence: float
    doubt: str | None = None
    """Why the wrappers should not be used."""
    warning: str | None = None
    """Why they may be of something else, though they are the likeliest."""


def shipped() -> Models:
    """The models that come with the package."""
    return load(MODELS, Models)


def fit(sample: Sample, clues: Clues, models: Models) -> Fit:
    """Learn one attribute on the pages of one template. A doubtful result is still returned."""
    clues = _with_found_words(sample, clues)
    found = _fit_once(Evidence(sample, clues), models)
    if found.doubt is not None or not found.wrappers:
        return found
    wrappers = list(found.wrappers)
    for _ in range(_MAX_FALLBACKS):
        left = [page for page in sample.pages if not values(page, wrappers)]
        if not 0 < len(left) < len(sample.pages):
            break
        more = _fit_once(Evidence(sample.part(left), clues), models)
        unsure = more.confidence < _SURE_FALLBACK or more.doubt is not None or more.warning
        if unsure or _contradicts(sample, wrappers, more):
            break
        wrappers.append(replace(more.wrappers[0], fallback=True))
    return replace(found, wrappers=taken_once(sample.pages, wrappers))


def rank(evidence: Evidence, ranker: Ranker) -> list[Ranked]:
    """The candidates with their scores, best first."""
    candidates = propose(evidence.sample, evidence.clues)
    signs = evidence.of_candidates(candidates)
    scores = ranker.scores(signs)
    return in_order(map(Ranked, scores, candidates, signs))


def in_order(ranked: Iterable[Ranked]) -> list[Ranked]:
    """Best first. Of two that score alike, one whose markup is the same on every page is safer."""
    return sorted(ranked, key=lambda one: -one.score * (1 + _TIE * one.signs["one_place"]))


def lists(ranked: list[Ranked]) -> list[tuple[float, Candidate]]:
    """The candidates whose items are worth judging: none, unless one of the best is a list."""
    usable = [
        one
        for one in ranked
        if takes_whole_passages(one.candidate.wrapper)
        and one.signs["count"] <= log(_MAX_ITEMS_JUDGED)
    ]
    top = ranked[0]
    close = [one for one in usable[:3] if one.score >= _CLOSE * top.score]
    is_list = _is_list(top) and usable[:1] == [top]
    may_be_list = top.score < _PLAINLY_RIGHT and any(map(_is_list, close))
    # A text that is split into values is a list already, and has no items to judge.
    may_be_list = may_be_list and not top.candidate.wrapper.split
    if top.score < _HOPELESS / 4 or not (is_list or may_be_list):
        return []
    best, rest = usable[:_LISTS_JUDGED], usable[_LISTS_JUDGED:]
    if top.score >= _PLAINLY_RIGHT:
        best = [one for one in best if one.score >= top.score * _HOPELESS]
    else:
        # Where values share their markup with everything else, the right wrapper starts out poor.
        best += nlargest(_BROAD_LISTS, rest, key=lambda one: one.signs["short_hits"])
    return [(one.score, one.candidate) for one in best]


def choose(evidence: Evidence, ranked: list[Ranked], items: Forest) -> tuple[list[Field], Signs]:
    """The best wrappers, and the signs by which to tell whether they are right."""
    sample, clues, top = evidence.sample, evidence.clues, ranked[0]
    if judged := lists(ranked):
        found = list_items.describe(evidence, judged)
        chances = _without_intruders(found, items.chances([item.row for item in found]))
        wrappers, expected = cover(evidence, [one for _, one in judged], found, chances)
        if wrappers and expected > (top.score / 2 if _is_list(top) else top.score):
            if clues.attribute.type or clues.attribute.finder:
                wrappers = [delimited(w, Candidate(sample, w).found, clues) for w in wrappers]
            return wrappers, confidence.signs(evidence, ranked, expected)
    return [lasting(top.candidate, clues)], confidence.signs(evidence, ranked, None)


def lasting(best: Candidate, clues: Clues) -> Field:
    """Of the wrappers that find the same values in the sample, one to last on new pages."""
    best = _without_needless_label(best, clues)
    wrapper = delimited(best.wrapper, best.found, clues)
    if not wrapper.label or wrapper.take == "text" or wrapper.position or wrapper.split:
        return wrapper
    # If a label has one line on every page, a second line on a new page is the next field.
    counts = [len(found) for found in best.found if found]
    single = len(counts) > 1 and max(counts) == 1 and not clues.name.is_plural
    return replace(wrapper, position=1) if single else wrapper


def _with_found_words(sample: Sample, clues: Clues) -> Clues:
    """What a function finds in the pages shows the shape of the values, as a word list would."""
    finder = clues.attribute.finder
    if not finder or clues.studied:
        return clues
    found = [word for page in sample.pages for line in page.lines for word in finder(line.text)]
    return Clues(replace(clues.attribute, words=list(dict.fromkeys(found))[:MAX_WORDS]))


def _fit_once(evidence: Evidence, models: Models) -> Fit:
    ranked = rank(evidence, models.wrappers)
    if not ranked:
        return Fit([], 0.0)
    wrappers, signs = choose(evidence, ranked, models.items)
    chance = models.confidence.chance(signs)
    wrappers = unmixed(evidence, wrappers, ranked)
    doubt = confidence.doubt(evidence, wrappers, ranked, signs, chance)
    return Fit(wrappers, chance, doubt, confidence.warning(evidence, wrappers, signs, chance))


def _is_list(one: Ranked) -> bool:
    return one.signs["count"] >= log(_LIST_LENGTH)


def takes_whole_passages(wrapper: Field) -> bool:
    """Whether each of a wrapper's values is a passage, which can be judged as an item."""
    cuts = wrapper.left or wrapper.right or wrapper.split or wrapper.extract
    return not (cuts or wrapper.position)


def _without_intruders(found: list[list_items.Item], chances: list[float]) -> list[float]:
    """A few items that are marked as headings name the groups of a list, whatever they say.

    Nor are a few sentences that follow the list in the same markup its items.
    """
    marked = [
        is_bracketed(item.passage.text)
        or bool(_HEADING_CLASS.search(item.passage.element.attr("class") or ""))
        or (len(item.run.rows) > 1 and item.run.mean("sentence") == 1)
        for item in found
    ]
    if sum(compress(chances, marked)) > _MAX_HEADINGS * sum(chances):
        return chances
    return [
        chance * _HOPELESS if mark else chance for chance, mark in zip(chances, marked, strict=True)
    ]


def _without_needless_label(best: Candidate, clues: Clues) -> Candidate:
    """Drop a needless label that may change: what happens to come before, or what a class says."""
    sample, label = best.sample, best.wrapper.label
    telling = label.endswith((":", "：")) or clues.name.fit(label)
    if not label or (telling and not clues.name.fit(best.wrapper.selector.rpartition(" ")[2])):
        return best
    position = best.wrapper.position if best.wrapper.split else 0
    bare = Candidate(sample, replace(best.wrapper, label="", position=position))
    # A page's main heading is the same field whatever stands before it.
    same = all(
        found == labelled
        or (not labelled and [page.place(p.element).heading for p, _ in found] == [1])
        for page, found, labelled in zip(sample.pages, bare.found, best.found, strict=True)
    )
    return bare if same else best


def _contradicts(sample: Sample, wrappers: list[Field], more: Fit) -> bool:
    """Whether a fallback finds something else on many of the pages that have their values."""
    both = [(values(page, wrappers), values(page, more.wrappers[:1])) for page in sample.pages]
    differing = [not set(one).issuperset(other) for one, other in both if one]
    return sum(differing) > len(differing) / 2
