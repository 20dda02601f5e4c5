"""What a list's usual record holds: its length, its parts and its wording."""

from math import log, log1p

from tsurube.patterns import pattern
from tsurube.records.lists.boxes import (
    CONTROL,
    HEADING,
    IMAGE,
    TEXT_BOX,
    Box,
    Signs,
    holds_a_list,
    share,
    spread,
)
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.counts import counting_words
from tsurube.words import vocabulary

_MEASURED = 7
_PRICE = pattern(r"[$€£¥] ?\d|\d ?(?:[€円元₽원]|yen|eur|usd|kr|zł|руб)")
_YEAR = pattern(r"(?:19|20)\d\d")
_TALLY = pattern(r"\D{2,60}(?:[(\[（]\d[\d,. ]*[)\]）]|\d[\d,.]*(\D{0,24}))")
_HOLDINGS = (("image", IMAGE), ("heading", HEADING), ("control", CONTROL), ("text box", TEXT_BOX))


def content_signs(candidate: Candidate, records: list[Box], texts: list[str]) -> Signs:
    """`texts` are the beginnings of a few records, folded."""
    signs = _parts(spread(records, _MEASURED)) | _wording(texts)
    if signs["only a link"] > 0.5 and not signs["a card in a link"]:
        signs |= {"bare links": 1, "bare links, a long link": signs["a long link"]}
    if candidate.header:
        # A table's rows are plain and short by nature.
        signs |= {f"table, {name}": signs[name] for name in ("variety", "short", "a long link")}
        signs["table, columns"] = log(min(len(records[len(records) // 2].kids), 8) or 1)
    return signs


def _parts(boxes: list[Box]) -> Signs:
    count = len(boxes)
    middle = boxes[count // 2]
    linked = [box for box in boxes if box.links]
    only_links = [box for box in linked if box.links == 1 and box.link_chars > box.chars - 8]
    cards = [box for box in linked if box.size > 4 and box.longest_link > 0.8 * box.chars]
    longest_link = sorted([box.longest_link for box in boxes])[count // 2]
    signs = {
        "short": sorted([box.chars for box in boxes])[count // 2] < 20,
        "variety": log1p(min(middle.shape.bit_count(), 30)) - 2,
        "only a link": len(only_links) / count,
        "a card in a link": len(cards) / count,
        "many links": min(max(0, log1p(sum([box.links for box in linked]) / count) - 1.8), 1.2),
        "a long link": log1p(min(longest_link, 45) / 10),
        "holds a list": (holds_a_list(boxes[0]) + holds_a_list(boxes[-1])) / 2,
    }
    shapes = [(box.shape | box.bit) & (IMAGE | HEADING | CONTROL | TEXT_BOX) for box in boxes]
    for name, bit in _HOLDINGS:
        signs[name] = sum(map(bit.__and__, shapes)) / (bit * count)
    signs["linked picture"] = signs["image"] * len(linked) / count
    return signs


def _wording(texts: list[str]) -> Signs:
    signs = {"price": share(map(_PRICE.search, texts)), "year": share(map(_YEAR.search, texts))}
    if min(map(len, texts)) < 200:
        words = vocabulary("records")
        signs["small print"] = share(len(t) < 200 and words["small print"].occurs(t) for t in texts)
        signs["a name and a tally"] = share(len(t) < 80 and _is_a_tally(t) for t in texts)
    if len(texts) > 1 and min(map(len, texts)) < 60:
        searching = vocabulary("records")["search"]
        signs["speaks of searching"] = share(len(t) < 60 and searching.find(t) for t in texts)
    return signs


def _is_a_tally(text: str) -> bool:
    """Whether a text is like a facet's "Poetry (12)", or "Judgments: 30 documents found"."""
    match = _TALLY.fullmatch(text)
    return bool(match and (match[1] is None or counting_words().find(match[1].strip())))
