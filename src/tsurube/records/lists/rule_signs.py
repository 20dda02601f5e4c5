"""Describe what a known rule matched, which may be suggestions or the frame of the real list."""

from tsurube.html import fold
from tsurube.records.lists.boxes import Box, Signs, share
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.like_elements import plain_list
from tsurube.records.lists.list_signs import all_signs, first_signs
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.readings import AsRuled
from tsurube.records.lists.stretches import runs_at

_READ = 4
_READ_CHARS = 400


def rule_signs(evidence: Evidence, ruled: AsRuled) -> Signs:
    """The signs of any list, and what it adds that a rule matched it."""
    hits = share(evidence.shows_query(fold(text[:_READ_CHARS])) for text in ruled.texts[:_READ])
    own = {"at all": 1, "alone": len(ruled) == 1, "shows the query": hits}
    signs: Signs = {f"by the rule, {name}": value for name, value in own.items()}
    if candidate := _as_a_list(evidence.outline, ruled):
        signs |= all_signs(evidence, candidate, first_signs(evidence, candidate))
    return signs


def _as_a_list(outline: Outline, ruled: AsRuled) -> Candidate | None:
    """A rule's records as boxes. Those in a part of the page that was not measured have none."""
    known = {box.element: box for alike in outline.of_kind.values() for box in alike}
    firsts = [known[tops[0]] for tops in ruled.elements if tops and tops[0] in known]
    if not any(box.chars for box in firsts) or firsts[0] is outline.root:
        return None
    if any(len(tops) > 1 for tops in ruled.elements):
        return Candidate(runs_at(outline, firsts), firsts)
    return plain_list(outline, firsts)


def is_framed_by(ruled: AsRuled, candidate: Candidate) -> bool:
    """Whether a list of several lies within a rule's only match.

    A rule that was learned from a page of one result may match the frame around many.
    """
    ends: tuple[Box, Box] = candidate.anchors[0], candidate.anchors[-1]
    return len(ruled.texts) == 1 < len(candidate.records) and all(map(ruled.holds, ends))
