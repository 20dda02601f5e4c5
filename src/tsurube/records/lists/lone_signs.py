"""What tells a page's only record from its masthead, menus and footer, as nothing repeats."""

from math import log1p

from tsurube.html import fold
from tsurube.patterns import pattern
from tsurube.records.lists.boxes import Box, has_a_twin
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.joins import has_a_like_group
from tsurube.words import name_words, vocabulary

_ONE_ITEM = frozenset({"item", "result", "hit", "product", "card", "entry", "record", "post"})
_ID = pattern(r"\d{3}")
_FIRST_RANK = pattern(r"\W?\d{1,3}[.):] ?\D")
_LINES_ABOVE = 3
_LINKS_READ = 24
# A paragraph, and emphasis on the query in it.
_SENTENCE_ELEMENTS = 2


def lone_signs(evidence: Evidence, candidate: Candidate, text: str) -> dict[str, float]:
    """The signs that only a lone record has. `text` is the start of its text, folded."""
    anchor, record = candidate.anchors[0], candidate.records[0]
    signs = _nesting(evidence, anchor, record) | _held(record, text)
    signs["under search words"] = _is_under_search_words(evidence, record)
    # One unlinked sentence that repeats the query is mostly "nothing found", in unknown words.
    is_sentence = not (record.links or candidate.header) and record.size <= _SENTENCE_ELEMENTS
    signs["a sentence"] = is_sentence
    signs["a sentence with the query"] = is_sentence and evidence.shows_query(text)
    signs["not searched for"] = not (evidence.terms or evidence.is_search or evidence.said.counts)
    return {f"alone, {name}": value for name, value in signs.items()}


def _nesting(evidence: Evidence, anchor: Box, record: Box) -> dict[str, float]:
    outline = evidence.outline
    around = [box for box in anchor.ancestors()[:8] if box.parent]
    return {
        "has a twin": has_a_twin(anchor),
        "has a like cousin": has_a_like_group(outline, [anchor], anchor.shape),
        "in one of twins": any(box.size > 3 and has_a_twin(box) for box in around),
        "is an item": _is_an_item(anchor),
        "an only child": bool(around) and around[0].chars <= record.chars,
        "share of page": record.weight / (outline.root.weight + 1),
        "part of an item": any(
            record.chars < box.chars < 4 * record.chars + 200 and _is_an_item(box)
            for box in around[:3]
        ),
    }


def _is_an_item(box: Box) -> bool:
    if box.tag == "tr" and sum([cell.chars > 0 for cell in box.kids]) > 2:
        return True
    words = name_words(box.element.attr("class") or "")
    return box.tag in ("li", "article") or not _ONE_ITEM.isdisjoint(words[-1:])


def _is_under_search_words(evidence: Evidence, record: Box) -> bool:
    above = evidence.outline.lines[max(0, record.line - _LINES_ABOVE) : record.line]
    search = vocabulary("records")["search"]
    return any(len(line) < 120 and search.find(fold(line)) for line in above)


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
