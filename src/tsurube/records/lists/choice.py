"""The best reading of a page, as plain elements and facts, so that the outline can be let go."""

from collections.abc import Iterator

import msgspec

from tsurube.html import Element, Tree, fold
from tsurube.records.listing import Hints, Listing
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.counts import WEAK, Cap, words_for
from tsurube.records.lists.doubts import weigh
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.rank import Ranked, rank
from tsurube.records.lists.readings import AsRuled, NoResults, OneItem
from tsurube.records.lists.totals import Statement
from tsurube.records.ungrouping import ungrouped
from tsurube.rules.rule import Separator


class Found(msgspec.Struct, frozen=True):
    """Where a list's records are. The fields are as for `Candidate`."""

    anchors: list[Element]
    run: bool
    separator: Separator | None
    opens: str | None
    count_at: Element | None
    """The element that states the total."""
    terms: tuple[str, ...]
    """The words of the query, be it only that in the page's search box."""


class Choice(msgspec.Struct, frozen=True):
    """A list, a rule's records, an item, "no results", or with none of them no list."""

    confidence: float
    doubt: str | None
    found: Found | None
    keeps_rule: bool
    item: tuple[Element, Element] | None
    """The part of the page that shows the one item, and its heading."""
    says_empty: bool
    reason: str | None
    total: int | None
    estimated: bool
    cap: Cap | None
    substitution: str | None
    """A warning, if the site says that these are the results of another query."""


def choose(tree: Tree, hints: Hints, given: Listing | None = None) -> Choice:
    """`given` has the records that a known rule matched, if it matched any."""
    evidence = Evidence(Outline(tree), hints)
    ruled = AsRuled([record.text for record in given.records], given.elements) if given else None
    # The user's own selector is not questioned.
    ranked = [Ranked(0, ruled, {})] if ruled and hints.selector else rank(evidence, ruled)
    best = ranked[0].reading
    confidence, doubt = weigh(evidence.outline, ranked)
    if doubt and isinstance(best, Candidate):
        confidence, doubt = weigh(evidence.outline, _without_members(best, ranked, evidence.terms))
    listed = best if isinstance(best, Candidate | AsRuled) else None
    stated = _stated_count(evidence, listed)
    caps = [cap for cap, box in evidence.said.caps if not (listed and listed.holds(box))]
    swaps = [s for s, box in evidence.said.substitutions if listed and not listed.holds(box)]
    if listed and swaps and _begins_as_asked(evidence, listed):
        # "Results matching fewer words" then heads a second list.
        swaps = [said for said in swaps if not words_for("aside").spans(fold(said))]
    substitution = f'the site changed the query: "{swaps[0]}"' if swaps else None
    item = None
    if isinstance(best, OneItem):
        item = best.region.element, best.heading.element
    return Choice(
        confidence,
        doubt or substitution,
        found=_found(evidence, best) if isinstance(best, Candidate) else None,
        keeps_rule=best is ruled,
        item=item,
        says_empty=isinstance(best, NoResults),
        reason=best.sentence if isinstance(best, NoResults) else None,
        total=stated.count.total if stated else None,
        estimated=bool(stated and stated.count.estimated),
        cap=max(caps, key=lambda cap: cap.limit is not None, default=None),
        substitution=substitution,
    )


def _begins_as_asked(evidence: Evidence, listed: Candidate | AsRuled) -> bool:
    """Whether a list's first record has every word of the query."""
    outline = evidence.outline
    first = listed.texts[0] if isinstance(listed, AsRuled) else outline.text(listed.records[0])
    return bool(evidence.terms) and all(term in fold(first) for term in evidence.terms)


def _without_members(best: Candidate, ranked: list[Ranked], terms: list[str]) -> list[Ranked]:
    """Groups are read as the records in them, so the list of those is no rival."""
    if best.separator or best.opens:
        return ranked
    members, _ = ungrouped([box.element for box in best.anchors], best.run, terms)
    if len(members) <= len(best):
        return ranked
    return [
        one
        for one in ranked
        if not isinstance(one.reading, Candidate)
        or [box.element for box in one.reading.anchors] != members
    ]


def best_lists(tree: Tree, hints: Hints) -> Iterator[Found]:
    """A page's lists, the best first, no two of which share a record."""
    evidence = Evidence(Outline(tree), hints)
    given: list[Candidate] = []
    for one in [ranked.reading for ranked in rank(evidence, every=True)]:
        if isinstance(one, Candidate) and not any(map(one.overlaps, given)):
            given.append(one)
            yield _found(evidence, one)


def _found(evidence: Evidence, candidate: Candidate) -> Found:
    stated = _stated_count(evidence, candidate)
    return Found(
        [box.element for box in candidate.anchors],
        candidate.run,
        candidate.separator,
        candidate.opens,
        count_at=stated.box.element if stated else None,
        terms=tuple(evidence.terms),
    )


def _stated_count(evidence: Evidence, candidate: Candidate | AsRuled | None) -> Statement | None:
    """The surest statement of how many results there are, from outside the records."""
    for said in evidence.said.counts[:20]:
        if candidate is None:
            if said.count.weight > WEAK:
                return said
        elif said.count.total >= len(candidate) and not candidate.holds(said.box):
            return said
    return None
