"""Find a page's records: by the rule of an earlier page if it fits, and else by inference."""

from msgspec.structs import replace

from tsurube.html import Tree, fold, select
from tsurube.records.candidates import Candidate
from tsurube.records.emptiness import denial, has_bare_header, may_deny
from tsurube.records.evidence import Evidence, query_terms
from tsurube.records.features import holds
from tsurube.records.item import single_item
from tsurube.records.listing import Hints, Listing
from tsurube.records.outline import Outline
from tsurube.records.rank import Ranked, rank
from tsurube.records.reading import apply, learn
from tsurube.records.statements import WEAK, Statement, read_count, with_numbers_apart
from tsurube.rules.rule import Rule
from tsurube.rules.runs import split_at
from tsurube.rules.selectors import selector_for

_NO_HINTS = Hints()
# The scorer is trained on as many pages without records as with, but most that we get have some.
_LOWEST_SCORE = -2.0
_LONGEST_COUNT_BOX = 5000
# A paragraph, and emphasis on the query in it.
_SENTENCE_ELEMENTS = 2
# More than the query alone earns: it takes a stated count, or markup that says "result".
_LOWEST_FOR_A_SENTENCE = 2.0


def find_records(tree: Tree, hints: Hints = _NO_HINTS) -> Listing:
    """The records of a result page, or what the page says instead."""
    rule = _given_rule(hints)
    given = apply(tree, rule, hints) if rule else Listing()
    if rule and given.records:
        total = _counted(tree, rule)
        if len(given.records) == 1:
            sure = total == 1
        else:
            sure = bool(total) or _answers(given, hints) or not (total == 0 or may_deny(tree))
        if sure:
            return replace(given, total=total)
    evidence = Evidence(Outline(tree), hints)
    ranked = rank(evidence)
    best = ranked[0] if ranked and _is_plausible(ranked[0]) else None
    if (said := denial(evidence, best)) and not (hints.selector and given.records):
        return Listing(rule=rule, total=0, says_empty=True, reason=said.sentence)
    if given.records and (hints.selector or not _is_a_whole_list(given, best, evidence)):
        return replace(given, total=_total(_count(evidence, best and best.candidate)))
    if not hints.selector:
        if item := single_item(evidence, best):
            return replace(item, rule=rule)
        if best and not (len(best.candidate.records) < 3 and _is_bare(evidence, best)):
            listing = _inferred(best.candidate, evidence)
            if listing.records:
                return replace(listing, reinferred=rule is not None)
    count = _count(evidence, None)
    if not count and has_bare_header(evidence.outline):
        return Listing(rule=rule, total=0, says_empty=True)
    return Listing(rule=rule, total=_total(count))


def propose_rules(tree: Tree, hints: Hints = _NO_HINTS, limit: int = 5) -> list[Rule]:
    """Rules for the page's best few lists, no two of which share a record."""
    evidence = Evidence(Outline(tree), hints)
    chosen: list[Candidate] = []
    rules: list[Rule] = []
    for _, candidate, _ in rank(evidence, every=True):
        if len(rules) >= limit:
            break
        if not any(_overlap(candidate, other) for other in chosen):
            rule = _inferred(candidate, evidence).rule
            if rule and rule not in rules:
                chosen.append(candidate)
                rules.append(rule)
    return rules


def _is_plausible(best: Ranked) -> bool:
    """Rows under a header need less else to show for them, unless the form's page had them."""
    tabular = best.candidate.header is not None and not best.features.get("unchanged")
    first, *others = best.candidate.records
    # One unlinked sentence that repeats the query is mostly "nothing found", in unknown words.
    if not (others or tabular or first.links) and first.size <= _SENTENCE_ELEMENTS:
        return best.score > _LOWEST_FOR_A_SENTENCE
    return best.score > _LOWEST_SCORE * (2 if tabular else 1)


def _given_rule(hints: Hints) -> Rule | None:
    if hints.selector and not (hints.rule and hints.rule.scope == hints.selector):
        return Rule(hints.selector)
    return hints.rule


def _inferred(candidate: Candidate, evidence: Evidence) -> Listing:
    tree, hints = evidence.outline.tree, evidence.hints
    count = _count(evidence, candidate)
    listing = learn(
        tree,
        [box.element for box in candidate.anchors],
        replace(hints, query=hints.query or tuple(evidence.terms)),
        run=candidate.run,
        separator=candidate.separator,
        opens=candidate.opens,
    )
    rule = listing.rule
    if rule and count and count.box.parent:
        rule = replace(rule, count=selector_for([count.box.element], tree))
    return replace(listing, rule=rule, total=_total(count))


def _count(evidence: Evidence, candidate: Candidate | None) -> Statement | None:
    """The surest statement of how many results there are, from outside the records."""
    shown = len(candidate.records) if candidate else 0
    for statement in evidence.statements[:20]:
        count = statement.count
        credible = count.total >= shown and (count.weight > WEAK or shown > 0)
        if count.total and credible and not (candidate and holds(candidate, statement.box)):
            return statement
    return None


def _total(count: Statement | None) -> int | None:
    return count.count.total if count else None


def _counted(tree: Tree, rule: Rule) -> int | None:
    """The total, read where the rule says that it stands."""
    for element in select(tree.document, rule.count)[:6] if rule.count else ():
        for run in split_at(element, "br") if len(element.text) < _LONGEST_COUNT_BOX else ():
            parts = [node.text for node in run]
            if count := read_count(with_numbers_apart(fold("".join(parts)), parts)):
                return count.total
    return None


def _answers(listing: Listing, hints: Hints) -> bool:
    terms = query_terms(hints.query)
    texts = (fold(record.text) for record in listing.records[:3]) if terms else ()
    return any(term in text for text in texts for term in terms)


def _is_a_whole_list(given: Listing, best: Ranked | None, evidence: Evidence) -> bool:
    """Whether a rule made on a page of one result has matched the container of many."""
    if len(given.records) > 1 or not best or best.score < 0 or len(best.candidate.records) < 2:
        return False
    if _total(_count(evidence, None)) == 1:
        return False
    around = best.candidate.records[-1].ancestors()
    inside = not {box.element for box in around}.isdisjoint(given.elements[0])
    return inside or (best.score > 3 and not _answers(given, evidence.hints))


def _is_bare(evidence: Evidence, best: Ranked) -> bool:
    """A few doubtful records count for less than a table of results that has no rows."""
    return best.score < 2 and not best.candidate.header and has_bare_header(evidence.outline)


def _overlap(one: Candidate, other: Candidate) -> bool:
    return any(
        holds(a, b.records[0]) or holds(a, b.records[-1]) for a, b in ((one, other), (other, one))
    )
