"""Describe what a known rule matched, which may be suggestions or the frame of the real list."""

from tsurube.html import fold
from tsurube.html.markup import ASIDE
from tsurube.records.lists.boxes import Box, Signs, share
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.counts import WEAK
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.readings import AsRuled

_READ = 4
_READ_CHARS = 400


def rule_signs(evidence: Evidence, ruled: AsRuled) -> Signs:
    """The signs that a rule's matches are the page's results."""
    shown = [text[:_READ_CHARS] for text in ruled.texts[:_READ]]
    said, count = evidence.said, len(ruled.texts)
    stated = [one.count for one in said.counts[:6] if not ruled.holds(one.box)]
    inside = [one for one in said.denials[:4] if ruled.holds(one.box)]
    hits = share(evidence.shows_query(fold(text)) for text in shown)
    signs: Signs = {
        "at all": 1,
        "alone": count == 1,
        "searched": evidence.is_search,
        "shows the query": hits,
        "lacks the query": bool(evidence.terms) and not hits,
        "as many as stated": any(count in (one.total, one.shown) for one in stated),
        "alone, but more are stated": count == 1 and any(one.total > 1 for one in stated),
        "holds the count": any(
            one.count.weight > WEAK and ruled.holds(one.box) for one in said.counts[:6]
        ),
        "is a denial": count == 1 and any(len(one.sentence) * 2 > len(shown[0]) for one in inside),
        "holds the only denial": bool(inside) and len(inside) == len(said.denials),
    }
    if ruled.elements[0]:
        signs["aside"] = not ASIDE.isdisjoint(evidence.outline.regions.around(ruled.elements[0][0]))
    return {f"by the rule, {name}": value for name, value in signs.items()}


def is_framed_by(ruled: AsRuled, candidate: Candidate) -> bool:
    """Whether a list of several lies within a rule's only match.

    A rule that was learned from a page of one result may match the frame around many.
    """
    ends: tuple[Box, Box] = candidate.anchors[0], candidate.anchors[-1]
    return len(ruled.texts) == 1 < len(candidate.records) and all(map(ruled.holds, ends))
