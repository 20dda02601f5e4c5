"""Where a list stands, and how much of the page it covers."""

from math import log, log1p, sqrt

from tsurube.html import BLOCKS, is_shown
from tsurube.html.markup import own_regions
from tsurube.records.lists.boxes import Box, Signs, has_a_twin
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.joins import is_titled_as_extras

_NAMED_TAGS = frozenset({"tr", "td", "li", "p", "dt", "dd", "table", "a", "section", "article"})
# Text with more characters than this for each element is prose.
_PROSE = 60
# A pager within this many pieces of text after a list is its own.
_NEAR = 40


def place_signs(evidence: Evidence, candidate: Candidate) -> Signs:
    """The regions that a list is in, its markup, its text, and what stands around it."""
    outline, heading, span = evidence.outline, evidence.heading, candidate.span
    first = next(box for box in candidate.records if box not in candidate.joined)
    before, count = outline.text_before, len(candidate)
    length = candidate.chars / count
    after = before[-1] - before[min(candidate.records[-1].line + 1, len(before) - 1)]
    size = candidate.records[count // 2].size
    is_prose = count > 1 and not candidate.linked and length > _PROSE * size
    signs: Signs = {
        "length": log1p(min(length, 300)) - 4,
        "long": min(max(0, log1p(length / 600) - 0.5), 1),
        "linked": candidate.linked / count,
        "text in links": candidate.link_chars / (candidate.chars + 1),
        "elements": log(min(size + 1, 30)) - 2,
        "prose that nobody searched for": is_prose and not (evidence.terms or evidence.said.counts),
        "inline": first.tag not in BLOCKS and not first.run,
        "under a header": candidate.header is not None,
        "run": candidate.run,
        "opened by a label": candidate.opens is not None,
        "separated": candidate.separator is not None,
        "titled as extras": is_titled_as_extras(outline, first),
        "hidden": bool(outline.opened) and not is_shown(first.element),
        "text before": log1p(min(before[first.line], 4000) / 500),
        "text after": log1p(min(after, 6000) / 1000),
        "holds the page's heading": heading is not None and heading.start in span,
        "before a pager": any(0 <= box.start - span.stop < _NEAR for box in evidence.pagers),
    }
    for region in outline.regions.around(first.element):
        signs[f"in {region}"] = 1
    if "in results" in signs or "in items" in signs:
        near = own_regions(first.element) | own_regions((first.parent or first).element)
        signs |= {"named results": "results" in near, "named items": "items" in near}
    if first.tag in _NAMED_TAGS:
        signs[f"tag {first.tag}"] = 1
    return signs


def extent_signs(evidence: Evidence, candidate: Candidate) -> Signs:
    """How big a list of several is."""
    records, outline = candidate.records, evidence.outline
    count, first, last = len(records), records[0], records[-1]
    repeated = min(candidate.repeated_text / (outline.root.weight + 1), 1)
    covered = candidate.chars / (outline.root.chars or 1)
    signs: Signs = {
        "several": 1,
        "several, searched": evidence.is_search,
        "count": log(min(count, 30)),
        "share of page": repeated,
        "root of share of page": sqrt(repeated),
        "all of the page": covered > 0.95,
    }
    if first.parent is not last.parent and not candidate.joined:
        signs["cousins"] = 1
        signs["few to a parent"] = count < 2.5 * len({box.parent for box in records})
    if candidate.header:
        signs["table, share of page"] = min(2 * covered, 1)
    elif count < 30:
        around = [box for box in first.ancestors() if box.end >= candidate.span.stop][:5]
        signs["inside a like list"] = any(map(_is_one_of_like_things, around))
    return signs


def _is_one_of_like_things(box: Box) -> bool:
    is_rich = box.size > 8 and box.shape.bit_count() > 3
    return is_rich and box.tag not in ("ul", "ol") and has_a_twin(box)


def share_of_the_main_part(candidate: Candidate) -> float:
    """How much a list is of what the markup calls the page's content, if it is in that."""
    for box in candidate.records[0].ancestors():
        if "main" in own_regions(box.element):
            return min(candidate.chars / (box.chars or 1), 1)
    return 0
