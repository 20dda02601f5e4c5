"""Describe the readings that are no list: one item, "no results", or another sort of page."""

from math import log1p

from tsurube.html import fold, is_shown
from tsurube.html.grid import cells_of
from tsurube.html.markup import ASIDE
from tsurube.records.listing import Hints
from tsurube.records.lists.boxes import TEXT_BOX, Box, Signs, has_a_twin
from tsurube.records.lists.counts import WEAK
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.readings import NoList, NoResults, OneItem
from tsurube.rules.header_rows import header_row
from tsurube.words import field_meaning, vocabulary

_QUOTES = "\"'“‘„«「『"
# More repeats than this of known labels are those of a list's records.
_REPEATED_LABELS = 2
_LINES_WITH_LABELS = 600
# What a page's classes call their parts, where that tells an article or an item from a list.
_PARTS = {
    "comments": ("comment-form", "comment-respond", "comment-list", "commentlist", "comments-area"),
    "sharing": ("share",),
    "related things": ("related",),
    "results": ("result",),
    "sorting": ("sort",),
    "facets": ("facet", "filter", "refine"),
    "details": ("product-detail", "productdetail", "pdp", "gallery"),
}


def page_readings(evidence: Evidence) -> list[tuple[NoList | NoResults | OneItem, Signs]]:
    """The readings without a list that a page allows. `NoList` is always the first."""
    outline = evidence.outline
    heading, in_tab = evidence.heading, evidence.in_tab
    shared = _of_one_thing(evidence, heading, in_tab)
    found: list[tuple[NoList | NoResults | OneItem, Signs]] = [(NoList(), shared)]
    if empty := _no_results(evidence):
        found.append(empty)
    # An item's page that nobody searched for is just a page with no list. And details under no
    # heading are a lone record, if anything.
    if evidence.is_search and heading:
        item = OneItem(_region(heading, outline.root), heading)
        found.append((item, shared | _of_an_item(evidence, item, in_tab)))
    return found


def _of_one_thing(evidence: Evidence, heading: Box | None, in_tab: str) -> Signs:
    """Signs that a page is about one thing, or that it is a list, wherever that may be."""
    outline, document = evidence.outline, evidence.outline.tree.document
    declared = document.select_one('meta[property="og:type"]')
    kind = (declared.attr("content") or "").lower() if declared else ""
    body = (outline.root.element.attr("class") or "").lower()
    named = fold(outline.text(heading)) if heading else ""
    signs = {
        "declared an article": "article" in kind,
        "declared an item": ("product" in kind and "group" not in kind) or "book" in kind,
        "classed as single": "single" in body or "product-view" in body,
        "classed as a list": any(word in body for word in ("archive", "search", "categor", "list")),
        "a long heading": log1p(min(len(named.encode()), 80) / 20) if named in in_tab else 0,
        "a count": evidence.said.is_counted,
        "a pager": bool(evidence.pagers),
        "searched": evidence.is_search,
        "a text area": document.select_one("textarea") is not None,
        "a password": document.select_one("input[type=password]") is not None,
        "size": log1p(min(outline.root.chars, 20_000) / 500),
    }
    names = " ".join(outline.classes).lower()
    for part, words in _PARTS.items():
        signs[f"names {part}"] = any(map(names.__contains__, words))
    return {f"page, {name}": value for name, value in signs.items()}


def _no_results(evidence: Evidence) -> tuple[NoResults, Signs] | None:
    denials, outline = evidence.said.denials[:5], evidence.outline
    signs: Signs = {"at all": 1, "a bare header": _has_bare_header(outline)}
    if not denials and not signs["a bare header"]:
        return None
    sentence = None
    if denials:
        # A sentence tells the user more than "0 results" does, and "too short" most of all.
        told = max(denials, key=lambda said: (said.count.is_refusal, not said.count.is_number))
        surest, sentence = denials[0], told.sentence
        signs |= {
            "in a record": all(_is_in_a_record(said.box) for said in denials),
            "plainly": surest.count.weight > WEAK,
            "in words": not told.count.is_number,
            "a refusal": told.count.is_refusal,
            "twice": len(denials) > 1 and denials[1].box.bit != surest.box.bit,
            "in prose": log1p(len(sentence) / 100),
            "aside": all(ASIDE & outline.regions.around(said.box.element) for said in denials),
            "with the query": any(evidence.shows_query(fold(said.sentence)) for said in denials),
        }
        if evidence.hints.before:
            old = all(evidence.was_shown_before(said.sentence) for said in denials)
            signs |= {"said before": old, "new since the form": not old}
    signs |= {"but a count": evidence.said.is_counted, "searched": evidence.is_search}
    return NoResults(sentence), {f"no results, {name}": value for name, value in signs.items()}


def _is_in_a_record(line: Box) -> bool:
    return any(box.links and has_a_twin(box) for box in [line, *line.ancestors()[:3]])


def _has_bare_header(outline: Outline) -> bool:
    """Whether a table has headings and no rows, which is how some applications say "none"."""
    for box in outline.of_tag("table"):
        if box.kids and box.chars < 400 and not box.shape & TEXT_BOX:
            rows = [row for group in box.kids for row in group.kids if row.chars]
            if len(rows) == 1 and len(rows[0].kids) > 2 and rows[0].kids[1].tag == "th":
                table = box.element
                # A script may be about to fill a table that it can find by an id.
                awaited = table.matches("[id]:has(> thead), :has(> tbody[id])")
                if awaited and outline.tree.document.select_one("script"):
                    continue
                header = header_row(table)
                if header and len(cells_of(header)) > 2 and is_shown(table):
                    return True
    return False


def _of_an_item(evidence: Evidence, item: OneItem, in_tab: str) -> Signs:
    outline, terms = evidence.outline, evidence.terms
    shown = outline.text(item.heading)
    named = fold(shown)
    is_main = item.heading.tag == "h1" or named in in_tab
    labels = _labels_that_stand_once(outline)
    totals = [said.count.total for said in evidence.said.counts if said.count.weight > WEAK]
    signs: Signs = {
        "at all": 1,
        "labelled details": log1p(min(labels, 5)),
        "a minor heading, few details": not (is_main or evidence.shows_query(named)) and labels < 3,
        "an old heading": evidence.was_shown_before(shown),
        "titled as a search": _is_titled_as_search(evidence, in_tab, named),
        "a count of more": max(totals, default=0) > 1,
        "a denial": bool(evidence.said.denials),
    }
    in_heading = evidence.is_typed and is_main and all(term in named for term in terms)
    signs["neither named nor described"] = not in_heading and labels < 3
    if evidence.is_typed:
        # A result page may be headed by the query, but not by a longer name that it is part of.
        is_longer = len(Hints((named,)).terms) > len(terms) or len(named) > 2 * len("".join(terms))
        signs |= {
            "named by the query": in_heading,
            "named by more than the query": in_heading and is_longer,
            "the query in its box": any(terms[0] in echo for echo in evidence.echoed),
            "lacks the query": not evidence.shows_query(fold(outline.text(item.region))),
        }
    return {f"item, {name}": value for name, value in signs.items()}


def _is_titled_as_search(evidence: Evidence, in_tab: str, named: str) -> bool:
    search, before = vocabulary("records")["search"], evidence.hints.before
    if search.find(named) and evidence.shows_query(named):
        return True
    quoted = [f"{mark}{fold(text)}" for text in evidence.hints.query if text for mark in _QUOTES]
    if any(query in in_tab or query in named for query in quoted):
        return True
    # A site that is called "Book Search" has the word on every page.
    usual = " ".join(e.text for e in before.document.select("head > title, h1")) if before else ""
    return bool({search.find(in_tab), search.find(named)} - {None, search.find(fold(usual))})


def _labels_that_stand_once(outline: Outline) -> int:
    """How many known labels, such as "Author", a page has. None count if they recur."""
    meanings = []
    for line, box in zip(outline.lines[:_LINES_WITH_LABELS], outline.line_boxes, strict=False):
        if len(line) > 1 and box.link_chars < box.chars:
            head = line[:30].replace("：", ":").partition(":")[0].strip()
            if (
                0 < len(head) < 24
                and (meaning := field_meaning(head))
                and _labels_a_value(box, outline)
            ):
                meanings.append(meaning)
                if len(meanings) > len(set(meanings)) + _REPEATED_LABELS:
                    return 0
    return len(set(meanings))


def _labels_a_value(box: Box, outline: Outline) -> bool:
    """Whether a word is not the heading of a column, a facet or a form's field."""
    row = box.parent if box.tag in ("td", "th") and box.parent else box
    if row.shape & TEXT_BOX or box.element.closest("thead, button"):
        return False
    if outline.regions.is_aside(box.element):
        return False
    return not (row.tag == "tr" and len(row.kids) > 2 and len({kid.tag for kid in row.kids}) == 1)


def _region(heading: Box, root: Box) -> Box:
    """The part of the page around the heading that holds most of its plain text."""
    for box in heading.ancestors():
        plain = box.chars - box.link_chars
        if box.tag == "main" or plain * 2 > root.chars - root.link_chars:
            return box
    return root
