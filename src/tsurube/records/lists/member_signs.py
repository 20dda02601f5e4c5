"""Whether a list has the right members: how alike they are, and what it left out or took in."""

from math import log, sqrt

from tsurube.html import fold, is_shown
from tsurube.patterns import pattern
from tsurube.records.lists.boxes import (
    CONTROL,
    TEXT_BOX,
    TWINS,
    Box,
    Signs,
    likeness,
    link_pattern,
    share,
    spread,
    usual_shape,
)
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.joins import has_a_like_group, heading_over, is_extra
from tsurube.records.lists.like_elements import lacks_only_a_link
from tsurube.words import vocabulary

_LINKS_COMPARED = 5
_OTHERS_READ = 4
_ROWS_CHECKED = 30
_RANK = pattern(r"\W{0,2}(?:(?:record|result|document|item|no|nr)\w*\W{1,2})?(\d{1,5})\b")


def own_rows(candidate: Candidate) -> tuple[list[Box], bool]:
    """The records that are meant to be alike, and whether some rows were left out for a span.

    Records that were joined to a list are not. The rows under a cell that spans them are short, but
    have that cell too, and are whole records.
    """
    rows = candidate.records
    if candidate.joined:
        rows = [box for box in rows if box not in candidate.joined]
    if candidate.header is None or not _share_cells(rows[:_ROWS_CHECKED]):
        return rows, False
    full = [row for row in rows if len(row.kids) == len(rows[0].kids)]
    return full if len(full) > 1 else full * 2, True


def member_signs(
    evidence: Evidence, candidate: Candidate, core: list[Box], usual: int, texts: list[str]
) -> Signs:
    """`core` is as `own_rows` gives it, `usual` is its shape, and `texts` are those of a few."""
    signs = _regularity(core, usual) | _links(spread(core, _LINKS_COMPARED))
    if _RANK.match(texts[0]):
        ranks = [int(match[1]) for match in map(_RANK.match, texts) if match]
        signs["numbered"] = len(ranks) == len(texts) and ranks == sorted(set(ranks))
    if candidate.run:
        signs["headings of lists"] = share(map(_heads_a_list, core[:5]))
        signs |= _left_out(evidence, candidate, candidate.anchors, usual_shape(candidate.anchors))
    elif not candidate.separator:
        signs |= _left_out(evidence, candidate, core, usual)
        signs["left out a like group"] = has_a_like_group(evidence.outline, core, usual)
    if candidate.joined:
        signs |= _joined(evidence, candidate)
    return signs


def _share_cells(rows: list[Box]) -> bool:
    """Whether the short rows of a table are short only by the cells that span them from above."""
    if len({len(row.kids) for row in rows}) == 1:
        return False
    width, spanning = len(rows[0].kids), 0
    for row in rows:
        if len(row.kids) == width:
            spanning = sum([cell.element.attr("rowspan") is not None for cell in row.kids])
        elif not 0 < width - len(row.kids) <= spanning:
            return False
    return True


def _regularity(records: list[Box], usual: int) -> Signs:
    alike = {shape: likeness(shape, usual) for shape in {box.shape for box in records}}
    sizes = sorted([box.chars for box in records])
    length = sizes[len(sizes) // 2]
    unlinked = [box for box in records if not box.links]
    foreign = [(shape & ~usual).bit_count() / (shape.bit_count() or 1) for shape in alike]
    return {
        "least likeness": min(alike.values()),
        "ends alike": min(alike[records[0].shape], alike[records[-1].shape]),
        "foreign parts": max(foreign),
        "a runt": min(log((length + 5) / (sizes[0] + 5)), 3),
        "some unlinked": 0 < len(unlinked) < len(records)
        and not all(lacks_only_a_link(box, usual, length) for box in unlinked),
        "two sorts in turn": len(alike) > 1 and _alternate(records),
    }


def _alternate(records: list[Box]) -> bool:
    """Whether the odd boxes are of one sort and the even of another: then a pair is a record."""
    sorts = [(len(box.kids), box.links > 0) for box in records[:6]]
    if len(sorts) % 2 or (len(sorts) == 2 and sorts[0][1] == sorts[1][1]):
        return False
    return len(set(sorts[::2])) == len(set(sorts[1::2])) == 1 and sorts[0] != sorts[1]


def _heads_a_list(run: Box) -> bool:
    lists = (kid for kid in run.kids if kid.tag in ("ul", "ol", "table", "dl", "div"))
    return bool(run.kids) and not run.kids[0].links and any(kid.links for kid in lists)


def _links(boxes: list[Box]) -> Signs:
    """Records link to pages of one sort, and a table of contents into the page."""
    count, targets = len(boxes), [box.href for box in boxes if box.href]
    if not targets:
        return {}
    patterns = [link_pattern(box.href) for box in boxes]
    usual = max(patterns, key=patterns.count)
    agreeing = patterns.count(usual) / count if usual else 0
    return {
        "distinct links": len(set(targets)) / count,
        "links of one pattern": agreeing,
        "an end links elsewhere": agreeing >= 0.6 and not patterns[0] == patterns[-1] == usual,
        "links into the page": sum([href[0] == "#" and len(href) > 1 for href in targets]) / count,
    }


def _left_out(evidence: Evidence, candidate: Candidate, anchors: list[Box], usual: int) -> Signs:
    """The like siblings that a list passes over."""
    outline, model = evidence.outline, anchors[len(anchors) // 2]
    members = set(candidate.anchors)
    if candidate.run:
        members.update([kid for record in candidate.records for kid in record.kids])
    parents = dict.fromkeys([box.parent for box in anchors if box.parent])
    others = [kid for parent in parents for kid in parent.kids if kid not in members]
    others = [kid for kid in others if kid.tag == model.tag and kid.chars]
    beside = [box for box in others if outline.may_be_a_record(box)]
    if outline.opened:
        beside = [box for box in beside if is_shown(box.element)]
    if not beside:
        return {}
    twins = sum([likeness(box.shape, usual) > TWINS for box in beside])
    of_its_kind = [box for box in beside if box.kind == model.kind]
    signs = {
        "left out": sqrt(twins / (twins + len(anchors))),
        "left out one of its class": "." in model.kind and bool(of_its_kind),
    }
    if evidence.terms:
        texts = (fold(outline.text(box)) for box in of_its_kind[:_OTHERS_READ])
        signs["left out one with the query"] = any(map(evidence.shows_query, texts))
    return signs


def _joined(evidence: Evidence, candidate: Candidate) -> Signs:
    """Whether the records that were joined to a list are more of its results."""
    outline, joined, records = evidence.outline, candidate.joined, candidate.records
    first = joined[0]
    comes_first = first is records[0]
    seam, far_end = (records[len(joined)], records[-1]) if comes_first else (first, records[0])
    headings = [heading_over(outline, box) for box in (records[0], seam)]
    length = sum([box.chars for box in joined]) / len(joined)
    return {
        "joined": 1,
        "joined, one after": not comes_first and len(joined) == 1,
        "joined, small": comes_first and length < 0.7 * seam.chars,
        "joined, has controls": any(box.shape & (CONTROL | TEXT_BOX) for box in joined),
        "joined, as extras": is_extra(outline, first),
        "joined, as best and rest": any(map(vocabulary("records")["best"].find, headings)),
        "joined, a sibling": first.parent is far_end.parent,
    }
