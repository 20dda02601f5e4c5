"""What tells a page's only record from its masthead, menus and footer, as nothing repeats."""

import re
from math import log1p

from tsurube.html import fold
from tsurube.records.lists.boxes import Box, has_a_twin, link_pattern
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.joins import other_groups
from tsurube.words import name_words, vocabulary

_ONE_ITEM = frozenset({"item", "result", "hit", "product", "card", "entry", "record", "post"})
_ID = re.compile(r"\d{3}")
_FIRST_RANK = re.compile(r"\W?\d{1,3}[.):] ?\D")
# Each tag of a block ends a line, so most of these are blank.
_LINES_ABOVE = 60
_LINKS_READ = 24
# A paragraph, and emphasis on the query in it.
_SENTENCE_ELEMENTS = 2


def lone_signs(evidence: Evidence, candidate: Candidate, text: str) -> dict[str, float]:
    """The signs that only a lone record has. `text` is the start of its text, folded."""
    anchor, record = candidate.anchors[0], candidate.records[0]
    signs = _nesting(evidence, anchor, record) | _setting(evidence, record) | _held(record, text)
    # One unlinked sentence that repeats the query is mostly "nothing found", in unknown words.
    is_sentence = not (record.links or candidate.header) and record.size <= _SENTENCE_ELEMENTS
    signs["a sentence"] = is_sentence
    signs["a sentence with the query"] = is_sentence and evidence.shows_query(text)
    signs["not searched for"] = not (evidence.terms or evidence.is_search or evidence.said.counts)
    return {"alone": 1} | {f"alone, {name}": value for name, value in signs.items()}


def _nesting(evidence: Evidence, anchor: Box, record: Box) -> dict[str, float]:
    outline = evidence.outline
    around = [box for box in anchor.ancestors()[:8] if box.parent]
    return {
        "has a twin": has_a_twin(anchor),
        "has a like cousin": bool(other_groups(outline, [anchor])),
        "a sibling links alike": _has_a_like_link(anchor.wrapper()),
        "in one of twins": any(box.size > 3 and has_a_twin(box) for box in around),
        "is an item": _is_an_item(anchor),
        "wraps an item": _wraps_an_item(record),
        "an only child": bool(around) and around[0].chars <= record.chars,
        "share of page": record.weight / (outline.root.weight + 1),
        "part of an item": any(
            record.chars < box.chars < 4 * record.chars + 200 and _is_an_item(box)
            for box in around[:3]
        ),
    }


def _has_a_like_link(box: Box) -> bool:
    pattern = link_pattern(box.href)
    kids = box.parent.kids[:30] if box.parent and pattern else ()
    return any(
        kid.tag == box.tag and kid.href != box.href and link_pattern(kid.href) == pattern
        for kid in kids
    )


def _is_an_item(box: Box) -> bool:
    words = name_words(box.element.attr("class") or "")
    return box.tag in ("li", "article") or not _ONE_ITEM.isdisjoint(words[-1:])


def _wraps_an_item(box: Box) -> bool:
    """Whether most of a box is one thing that is marked as an item, with more beside it."""
    whole = box.chars
    while box.kids and (box := max(box.kids, key=lambda kid: kid.chars)).chars > 0.3 * whole:
        if box.chars < whole and box.links and _is_an_item(box):
            return True
    return False


def _setting(evidence: Evidence, record: Box) -> dict[str, float]:
    lines = evidence.outline.lines[max(0, record.line - _LINES_ABOVE) : record.line]
    above = [line for line in lines if line.strip()][-3:]
    search = vocabulary("records")["search"]
    return {
        "opens the page": not above and record.line <= _LINES_ABOVE,
        "under search words": any(len(line) < 120 and search.find(fold(line)) for line in above),
    }


def _held(record: Box, text: str) -> dict[str, float]:
    """A record has a link with a title's length and a thing's address. A menu has short ones."""
    links = [
        link
        for box in (record.kids if record.run else [record])[:_LINKS_READ]
        for link in (
            [box.element] if box.tag == "a" else box.element.select("a[href]")[:_LINKS_READ]
        )
    ]
    labels = [link.text.strip() for link in links]
    lengths = [len(label.encode()) for label in labels]
    targets = [href for link in links if len(href := link.attr("href") or "") > 1]
    words, pager = vocabulary("records"), vocabulary("pager")
    # A record may be about searching, and say so in its title.
    untitled = text.replace(fold(max(labels, key=len, default="")), "")
    short = [fold(label).strip(" <>«»‹›") for label in labels if len(label) < 12]
    return {
        "holds a pager": any(t in pager["next"] or t in pager["back"] for t in short),
        "a long link": log1p(min(max(lengths, default=0), 60) / 10),
        "like a menu": len(lengths) > 2 and max(lengths) < 24,
        "linked twice": len(set(targets)) < len(targets),
        "links to an id": any(_ID.search(target) for target in targets[:3]),
        "ranked": bool(_FIRST_RANK.match(text)),
        "speaks of searching": bool(words["search"].find(untitled[:80])),
        "has small print": words["small print"].occurs(text),
    }
