"""Decide whether a page says that nothing was found."""

from tsurube.html import Tree
from tsurube.records.boxes import TEXT_BOX
from tsurube.records.evidence import Evidence
from tsurube.records.features import holds
from tsurube.records.outline import Outline
from tsurube.records.rank import Ranked
from tsurube.records.statements import WEAK, Statement
from tsurube.rules.tables import cells_of, header_row
from tsurube.words import vocabulary

# With no query to look for, a list must score this well to outweigh "nothing found" above it.
_SURE_LIST = 6.0


def denial(evidence: Evidence, best: Ranked | None) -> Statement | None:
    """The statement that nothing was found, unless the best list shows it to be a stray one.

    Sites put suggestions under "no results", and leave that message unseen in pages that have some.
    """
    denials = [statement for statement in evidence.statements if not statement.count.total]
    if best and best.score > 0 and (best.candidate.records[0].links or best.candidate.header):
        denials = [said for said in denials if not _is_in_a_record(said, best)]
    if not denials:
        return None
    # A sentence tells the user more than "0 results" does, and "too short" most of all.
    said = max(denials[:5], key=lambda said: (said.count.is_refusal, not said.count.is_number))
    weight = denials[0].count.weight
    if not best or best.score < 0:
        return said if weight > WEAK or said.count.is_refusal or not best else None
    found = best.features
    stated = any(s.count.total and s.count.weight > WEAK for s in evidence.statements)
    if found.get("as many as stated") or (stated and found.get("after the count")):
        return None
    if found.get("titled as extras") or found.get("in extras"):
        return said if weight > WEAK or said.count.is_refusal else None
    if weight == WEAK and not said.count.is_refusal:
        return None
    several = len(best.candidate.records) > 1
    if found.get("holds the query", 0) > 0.5 and (several or best.score > _SURE_LIST):
        return None
    if evidence.was_shown_before(said.sentence) and found.get("new since the form", 0) > 0.5:
        return None
    above = any(denied.line < best.candidate.records[0].line for denied in denials)
    if not above and several:
        return None
    return said if evidence.terms or best.score < _SURE_LIST else None


def _is_in_a_record(said: Statement, best: Ranked) -> bool:
    several = len(best.candidate.records) > 1
    first = best.candidate.records[0]
    # The only topic found may have "0 replies", somewhere after its title.
    tally = said.count.is_number and said.line > first.line and len(said.sentence) * 4 < first.chars
    listed = tally and (first.tag in ("li", "article") or best.candidate.header is not None)
    sure = several or listed or bool(best.features.get("as many as stated"))
    return sure and holds(best.candidate, said.box)


def may_deny(tree: Tree) -> bool:
    """A cheap first test of whether the page has any words for finding nothing."""
    return vocabulary("records")["empty"].occurs(tree.body.text.lower())


def has_bare_header(outline: Outline) -> bool:
    """Whether a table has headings and no rows, which is how some applications say "none"."""
    scripted = outline.tree.document.select_one("script") is not None
    for table in outline.root.element.select("table:has(th + th)")[:20]:
        box, row = outline.boxes.get(table), header_row(table)
        if not (box and row and row in outline.boxes) or box.shape & TEXT_BOX:
            continue
        # A script may be about to fill a table that it can find by an id.
        awaited = scripted and table.matches("[id]:has(> thead), :has(> tbody[id])")
        if box.chars == outline.boxes[row].chars and len(cells_of(row)) > 2 and not awaited:
            return True
    return False
