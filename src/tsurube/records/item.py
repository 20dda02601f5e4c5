"""Recognise a search that went straight to the page of its only result, and read that page."""

from tsurube.html import fold
from tsurube.records.boxes import Box
from tsurube.records.evidence import Evidence, query_terms
from tsurube.records.listing import Listing
from tsurube.records.outline import Outline
from tsurube.records.rank import Ranked
from tsurube.records.reading import read_item
from tsurube.records.statements import WEAK
from tsurube.rules.labels import meaning_of
from tsurube.words import vocabulary

_DECLARED_ITEM = 'meta[property="og:type"]:is([content*=product i], [content*=book i])'
_HEADINGS = "h1, h2, h3"
_QUOTES = "\"'“‘„«「『"
_LONGEST_TITLE = 250
# This many different known labels describe one thing, unless they recur as a list's would.
_LABELS_OF_AN_ITEM = 3
_REPEATED_LABELS = 2
# A list that scores this well is a list of results even under a heading that is the query.
_SURE_LIST = 4.0


def single_item(evidence: Evidence, best: Ranked | None) -> Listing | None:
    """The page as one record, if it is about one thing that the query names."""
    outline, terms = evidence.outline, evidence.terms
    if any(s.count.weight > WEAK and s.count.total != 1 for s in evidence.statements):
        return None
    if _is_titled_as_search(evidence):
        return None
    heading = _heading(evidence)
    asked = bool(evidence.hints.query and terms)
    named = asked and heading is not None and _is_named(heading, evidence)
    if best and best.score > 0 and _are_results(best, evidence, named=named):
        return None
    if not (named or _is_described(outline)):
        return None
    region = _region(heading, outline.root)
    if asked and not named and not any(term in fold(outline.text(region)) for term in terms):
        return None
    return read_item(
        outline.tree, region.element, heading.element if heading else None, evidence.hints
    )


def _is_named(heading: Box, evidence: Evidence) -> bool:
    """Whether the page's own heading has every word of the query."""
    shown = fold(evidence.outline.text(heading))
    is_main = heading.tag == "h1" or shown in _in_tab(evidence)
    return is_main and all(term in shown for term in evidence.terms)


def _are_results(best: Ranked, evidence: Evidence, *, named: bool) -> bool:
    """Whether a list is the search's answer, and not an item's copies, reviews or relatives."""
    first = best.candidate.records[0]
    links = [link for box in first.kids or [first] for link in box.element.select("a[href]")]
    links += [box.element for box in (first, *first.kids) if box.tag == "a"]
    leads_on = any(term in fold(link.text) for link in links for term in evidence.terms)
    if len(best.candidate.records) == 1:
        unasked = not evidence.hints.query and bool(links) and best.score > _SURE_LIST / 2
        return not named and (leads_on or unasked or bool(best.features.get("as many as stated")))
    answers = best.features.get("holds the query", 0) > 0.5
    if not named:
        # The sections of an item's page make a poor list, though each may name the item.
        answers = answers and (best.score > _SURE_LIST / 2 or not _is_described(evidence.outline))
        return answers or (best.score > _SURE_LIST and not evidence.hints.query)
    echoed = any(evidence.terms[0] in echo for echo in evidence.echoed)
    # A result page may be headed by the query, but not by a longer name that the query is part of.
    only_query = len(query_terms((_main_heading(evidence),))) <= len(evidence.terms)
    sure = only_query or best.score > _SURE_LIST
    return answers and (echoed or (leads_on and sure)) and not _is_described(evidence.outline)


def _main_heading(evidence: Evidence) -> str:
    heading = _heading(evidence)
    return evidence.outline.text(heading) if heading else ""


def _in_tab(evidence: Evidence) -> str:
    title = evidence.outline.tree.document.select_one("head > title")
    return fold(title.text) if title else ""


def _is_titled_as_search(evidence: Evidence) -> bool:
    document = evidence.outline.tree.document
    titles = [element.text for element in document.select("head > title, h1")[:3]]
    search = vocabulary("records")["search"]
    before = evidence.hints.before
    # A site that is called "Book Search" has the word on every page.
    usual = " ".join(e.text for e in before.document.select("head > title, h1")) if before else ""
    words = {search.find(fold(title)) for title in titles} - {None, search.find(fold(usual))}
    quoted = [f"{mark}{fold(text)}" for text in evidence.hints.query if text for mark in _QUOTES]
    headings = [fold(element.text) for element in document.select("h1")[:2]]
    if any(search.find(h) and any(term in h for term in evidence.terms) for h in headings):
        return True
    return bool(words) or any(query in fold(title) for title in titles for query in quoted)


def _is_described(outline: Outline) -> bool:
    """Whether the page says that it shows one thing, or has several labels that stand once."""
    if outline.tree.document.select_one(_DECLARED_ITEM):
        return True
    meanings = []
    for line, box in zip(outline.lines, outline.line_boxes, strict=True):
        head = line[:200].replace("：", ":").partition(":")[0].strip() if len(line) > 1 else ""
        if 0 < len(head) < 24 and (meaning := meaning_of(head)) and not _is_control(box):
            meanings.append(meaning)
            if len(meanings) > len(set(meanings)) + _REPEATED_LABELS:
                return False
    return len(set(meanings)) >= _LABELS_OF_AN_ITEM


def _is_control(box: Box) -> bool:
    """Whether a word heads a column, a facet or a form's field instead of labelling a value."""
    if box.link_chars == box.chars or box.element.closest("nav, aside, thead, footer, button"):
        return True
    row = box.parent if box.tag in ("td", "th") and box.parent else box
    if row.element.select_one("input:not([type=hidden]), select, textarea"):
        return True
    return row.tag == "tr" and len(row.kids) > 2 and len({kid.tag for kid in row.kids}) == 1


def _heading(evidence: Evidence) -> Box | None:
    """The heading that names the page: not the site's name, which the form's page had too."""
    outline, in_tab = evidence.outline, _in_tab(evidence)
    best, most = None, 0.0
    for element in outline.root.element.select(_HEADINGS)[:12]:
        box = outline.boxes.get(element)
        if box and 0 < box.chars < _LONGEST_TITLE and not _leads_elsewhere(box, evidence):
            shown = outline.text(box)
            folded = fold(shown)
            merit = 1 / int(box.tag[1]) + (folded in in_tab) + 0.5 * in_tab.startswith(folded)
            merit += 2 * any(term in folded for term in evidence.terms)
            merit -= 1.5 * evidence.was_shown_before(shown) + bool(element.closest("nav, aside"))
            if merit > most:
                best, most = box, merit
    return best


def _leads_elsewhere(heading: Box, evidence: Evidence) -> bool:
    """A heading that is a link is a logo or a result's title, unless it is the page's permalink."""
    tree, link = evidence.outline.tree, heading.element.closest("a[href]")
    if not link and heading.link_chars * 2 < heading.chars:
        return False
    return tree.link(link.attr("href") if link else heading.href) not in (None, tree.url)


def _region(heading: Box | None, root: Box) -> Box:
    """The part of the page around the heading that holds most of its plain text."""
    for box in heading.ancestors() if heading else ():
        plain = box.chars - box.link_chars
        if box.tag == "main" or plain * 2 > root.chars - root.link_chars:
            return box
    return root
