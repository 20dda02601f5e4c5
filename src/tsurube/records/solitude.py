"""What tells a page's only record from its masthead, menus and footer, as nothing repeats."""

import re
from math import log1p

from tsurube.html import fold
from tsurube.records import repetition
from tsurube.records.boxes import Box
from tsurube.records.outline import Outline
from tsurube.words import vocabulary

_ID = re.compile(r"\d{3}")
_FIRST_RANK = re.compile(r"\W?\d{1,3}[.):] ?\D")
# Each tag of a block ends a line, so most of these are blank.
_LINES_ABOVE = 60
_LINKS_READ = 24


def describe_alone(outline: Outline, anchor: Box, record: Box, text: str) -> dict[str, float]:
    """The features that only a lone record has. `text` is the start of its text, folded."""
    return _nesting(anchor, record, outline.root) | _setting(outline, record) | _held(record, text)


def _nesting(anchor: Box, record: Box, page: Box) -> dict[str, float]:
    around = [box for box in anchor.ancestors()[:8] if box.parent]
    return {
        "alone": 1,
        "alone, in one of twins": any(
            box.size > 5 and repetition.has_a_twin(box) for box in around
        ),
        "alone, is an item": repetition.is_an_item(anchor),
        "alone, wraps an item": repetition.wraps_an_item(record),
        "alone, an only child": bool(around) and around[0].chars <= record.chars,
        "alone, share of page": record.weight / (page.weight + 1),
        "alone, part of an item": any(
            box.chars > record.chars
            and box.chars < 4 * record.chars + 200
            and repetition.is_an_item(box)
            for box in around[:3]
        ),
    }


def _setting(outline: Outline, record: Box) -> dict[str, float]:
    lines = outline.lines[max(0, record.line - _LINES_ABOVE) : record.line]
    above = [line for line in lines if line.strip()][-3:]
    search = vocabulary("records")["search"]
    return {
        "alone, opens the page": not above and record.line <= _LINES_ABOVE,
        "alone, under search words": any(len(t) < 120 and search.find(fold(t)) for t in above),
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
        "alone, holds a pager": any(t in pager["next"] or t in pager["back"] for t in short),
        "alone, a long link": log1p(min(max(lengths, default=0), 60) / 10),
        "alone, like a menu": len(lengths) > 2 and max(lengths) < 24,
        "alone, linked twice": len(set(targets)) < len(targets),
        "alone, links to an id": any(_ID.search(target) for target in targets[:3]),
        "alone, ranked": bool(_FIRST_RANK.match(text)),
        "alone, speaks of searching": bool(words["search"].find(untitled[:80])),
        "alone, has small print": words["small print"].occurs(text),
    }
