"""Describe a candidate by numbers that mean the same on any site."""

import re
from collections import Counter
from itertools import chain
from math import log, log1p, sqrt

from tsurube.html import BLOCKS, fold
from tsurube.records import repetition
from tsurube.records.boxes import (
    BOLD,
    CONTROL,
    HEADING,
    IMAGE,
    TEXT_BOX,
    TWINS,
    Box,
    holds_a_list,
    likeness,
    spread,
    usual_shape,
)
from tsurube.records.candidates import Candidate
from tsurube.records.evidence import Evidence
from tsurube.records.groups import is_titled_as_extras
from tsurube.records.solitude import describe_alone
from tsurube.records.statements import WEAK
from tsurube.records.zones import Zones, own_zones
from tsurube.rules.labels import meaning_of
from tsurube.words import vocabulary

Features = dict[str, float]

# Texts are read from a few records, and shapes from a few more, however long the list.
_READ = 4
_MEASURED = 24
_READ_CHARS = 500
_PRICE = re.compile(r"[$€£¥\d](?:(?<=\D) ?\d|(?<=\d) ?(?:[€円元₽]|yen|eur|usd|kr|zł|руб))")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RANK = re.compile(r"\W{0,2}(\d{1,5})\b")


class Describer:
    """The features of one page's candidates."""

    def __init__(self, evidence: Evidence, candidates: list[Candidate]) -> None:
        self._evidence = evidence
        self._outline = evidence.outline
        self._zones = Zones(evidence.outline.root)
        self._lists = [candidate.anchors[:_MEASURED] for candidate in candidates]
        self._rivals = [set(candidate.anchors) for candidate in candidates]
        self._most = max((one.repeated_text for one in candidates), default=0) + 1

    def describe(self, candidate: Candidate) -> Features:
        boxes = spread(candidate.records, _MEASURED)
        measured = [box for box in boxes if not box.copied] or boxes
        shown = [self._outline.text(box)[:_READ_CHARS] for box in spread(measured, _READ)]
        texts = list(map(fold, shown))
        found = _contents(boxes) | _wording(texts) | self._place(candidate)
        found |= self._counts(candidate)
        hinted = self._hints(boxes[0], shown, texts)
        if len(boxes) == 1:
            # One record is judged on the same things as many, but may weigh them otherwise.
            found |= {f"alone, {name}": value for name, value in found.items() if value}
            found |= hinted
            found |= describe_alone(self._outline, candidate.anchors[0], boxes[0], texts[0])
            found["alone, has a twin"] = self._has_a_twin(candidate.anchors[0])
            return found
        found["inside a like list"] = repetition.has_rich_twins_above(candidate.records)
        return found | hinted | self._extent(candidate) | _regularity(candidate, boxes, texts)

    def _has_a_twin(self, box: Box) -> bool:
        """Whether a box has its like among its siblings, or in a list that it is a member of."""
        cousins = (some for some in self._lists if box in some)
        return repetition.has_a_twin(box, chain.from_iterable(cousins))

    def _extent(self, candidate: Candidate) -> Features:
        records, page = candidate.records, self._outline.root
        text, count = candidate.repeated_text, len(records)
        parents = {box.parent for box in records if box.parent}
        return {
            "several": 1,
            "count": log(min(count, 30)),
            "two": count == 2,
            "share of page": text / (page.chars + 1),
            "share of best": min(text / self._most, 1),
            "cousins": len(parents) > 1,
            "few to a parent": len(parents) > 1 and count < 2.5 * len(parents),
            "left out": self._left_out(candidate, parents),
        }

    def _left_out(self, candidate: Candidate, parents: set[Box]) -> float:
        """The share of like elements that the list passes over: siblings, or in a longer list."""
        if candidate.separator:
            return 0
        anchors = candidate.anchors
        members, usual, tag = set(anchors), usual_shape(anchors), anchors[0].tag
        others = {kid for parent in parents for kid in parent.kids}
        for rival in self._rivals if usual.bit_count() > 1 else ():
            if anchors[0] in rival and not candidate.run:
                others |= rival
        if candidate.run:
            members.update(kid for record in candidate.records for kid in record.kids)
        missed = sum(
            box.tag == tag and box.chars > 0 and likeness(box.shape, usual) > TWINS
            for box in others - members
        )
        return sqrt(missed / (missed + len(anchors)))

    def _place(self, candidate: Candidate) -> Features:
        first = candidate.records[0]
        near = own_zones(first) | (own_zones(first.parent) if first.parent else set())
        found: Features = {f"in {zone}": 1 for zone in self._zones.around(first)}
        found |= {f"named {zone}": 1 for zone in near & {"results", "items"}}
        tag = first.tag if first.tag in ("tr", "td", "li", "p", "dt", "table") else ""
        found[f"tag {tag}"] = bool(tag)
        found["inline"] = first.tag not in BLOCKS and not (candidate.run or candidate.separator)
        found["under a header"] = candidate.header is not None
        found["run"] = candidate.run
        found["opened by a label"] = candidate.opens is not None
        found["separated"] = candidate.separator is not None
        found["starts with a link"] = bool(first.kids and candidate.run and first.kids[0].links)
        found["titled as extras"] = is_titled_as_extras(first, self._outline)
        return found

    def _counts(self, candidate: Candidate) -> Features:
        """How the candidate agrees with what the page says."""
        records, found = candidate.records, {}
        first, count = records[0], len(records)
        for statement in self._evidence.statements[:6]:
            stated = statement.count
            if holds(candidate, statement.box):
                found["holds the count"] = float(stated.weight > WEAK)
            elif stated.total:
                if count in (stated.total, stated.shown):
                    found["as many as stated"] = 1
                elif stated.weight > WEAK and (count > stated.total or stated.shown):
                    found["not as many as stated"] = 1
                    found["more than stated"] = min(max(log(count / stated.total), 0), 3)
                elif stated.weight > WEAK and count < 3:
                    found["far fewer than stated"] = 1
                if 0 <= first.line - statement.line < 200:
                    between = "".join(self._outline.lines[statement.line + 1 : first.line])
                    nearness = 1 / (1 + len("".join(between.split())) / 100)
                    found["after the count"] = max(nearness, found.get("after the count", 0))
        if "as many as stated" in found:
            found |= {"not as many as stated": 0, "far fewer than stated": 0, "more than stated": 0}
        return found

    def _hints(self, first: Box, shown: list[str], texts: list[str]) -> Features:
        evidence, found = self._evidence, {}
        hits = 0.0
        if evidence.terms:
            hits = _share([any(term in text for term in evidence.terms) for text in texts])
            found["holds the query"] = hits
            found["holds the typed query"] = hits * bool(evidence.hints.query)
            found["lacks the query"] = float(not hits)
        if evidence.hints.before:
            old = _share([evidence.was_shown_before(text) for text in shown])
            found["shown before"] = old * (1 - hits)
            found["new since the form"] = 1 - old
            # A form page may list all rows, of which the results are some. Then the list differs.
            if old == 1 > hits and (around := first.ancestors()[:2]):
                found["unchanged"] = evidence.was_shown_before(self._outline.text(around[-1]))
        if evidence.known:
            known = evidence.known
            found["known values"] = _share([any(v in text for v in known) for text in texts])
        return found


def holds(candidate: Candidate, box: Box) -> bool:
    """Whether a box is inside one of a candidate's records."""
    around = {box, *box.ancestors()}
    if candidate.run or candidate.separator:
        return any(not around.isdisjoint(record.kids) for record in candidate.records)
    return not around.isdisjoint(candidate.records)


def _contents(boxes: list[Box]) -> Features:
    count = len(boxes)
    chars = sum([box.chars for box in boxes]) + 1
    links = sum([box.links for box in boxes])
    middle = sorted([box.chars for box in boxes])[count // 2]
    shapes = [box.shape | box.bit for box in boxes]
    return {
        "length": log1p(min(middle, 300)) - 4,
        "short": middle < 20,
        "long": max(0, log1p(middle / 600) - 0.5),
        "elements": log(min(sum([box.size for box in boxes]) / count + 1, 30)) - 2,
        "variety": log1p(min(boxes[count // 2].shape.bit_count(), 30)) - 2,
        "text in links": sum([box.link_chars for box in boxes]) / chars,
        "only a link": _share([box.links == 1 and box.link_chars > box.chars - 8 for box in boxes]),
        "linked": _share([box.links > 0 for box in boxes]),
        "many links": max(0, log1p(links / count) - 1.8),
        "image": _share([shape & IMAGE > 0 for shape in shapes]),
        "heading": _share([shape & HEADING > 0 for shape in shapes]),
        "bold": _share([shape & BOLD > 0 for shape in shapes]),
        "control": _share([shape & CONTROL > 0 for shape in shapes]),
        "text box": _share([shape & TEXT_BOX > 0 for shape in shapes]),
        "holds a list": _share([holds_a_list(box) for box in spread(boxes, 3)]),
    }


def _wording(texts: list[str]) -> Features:
    firsts = [
        text[:30].partition(":")[0] if ":" in text[:30] else text.partition(" ")[0]
        for text in texts
    ]
    small_print = vocabulary("records")["small print"]
    labelled = _share([meaning_of(first) is not None for first in firsts])
    return {
        "price": _share([bool(_PRICE.search(text)) for text in texts]),
        "year": _share([bool(_YEAR.search(text)) for text in texts]),
        "small print": _share([len(text) < 200 and small_print.occurs(text) for text in texts]),
        "labels of one item": labelled * (len(set(firsts)) == len(firsts) > 1),
        "counted like a facet": _share(
            [len(t) < 50 and t[-2:-1].isdigit() and t[-1] == ")" for t in texts]
        ),
    }


def _regularity(candidate: Candidate, boxes: list[Box], texts: list[str]) -> Features:
    usual = usual_shape(boxes)
    alike = [likeness(box.shape, usual) for box in boxes]
    sizes = sorted([box.chars for box in boxes])
    targets = [box.href for box in boxes if box.href]
    ranks = [int(match[1]) for match in map(_RANK.match, texts) if match]
    stems = Counter(target[: len(target) // 2] for target in targets)
    linked = len(targets) / len(boxes)
    return {
        "least likeness": min(alike),
        "ends alike": min(alike[0], alike[-1]),
        "uneven": min(log((sizes[-1] + 20) / (sizes[len(sizes) // 2 - 1] + 20)), 3),
        "a runt": min(log((sizes[len(sizes) // 2] + 5) / (sizes[0] + 5)), 3),
        "some unlinked": 0 < linked < 1,
        "distinct links": len(set(targets)) / len(boxes),
        "links alike": max(stems.values(), default=0) / len(boxes),
        "repeated texts": 1 - len(set(texts)) / len(texts),
        "numbered": len(ranks) == len(texts) and ranks == sorted(set(ranks)),
        "one kind": len({box.kind for box in spread(candidate.anchors, _MEASURED)}) == 1,
        "headings of lists": candidate.run
        and _share([repetition.heads_a_list(box) for box in boxes[:5]]),
        "a run of like parts": candidate.run
        and _share([repetition.has_twins(box) for box in boxes[:5]]),
    }


def _share(truths: list[bool]) -> float:
    return sum(truths) / len(truths)
