"""Describe a candidate list by signs that mean the same on any site."""

import re
from itertools import pairwise
from math import log, log1p, sqrt
from urllib.parse import unquote_plus

from tsurube.html import BLOCKS, fold, is_shown
from tsurube.html.markup import own_regions
from tsurube.records.lists.boxes import (
    BOLD,
    CONTROL,
    HEADING,
    IMAGE,
    TEXT_BOX,
    TWINS,
    Box,
    has_a_twin,
    holds_a_list,
    likeness,
    link_pattern,
    spread,
    usual_pattern,
    usual_shape,
)
from tsurube.records.lists.candidates import Candidate, lacks_only_a_link
from tsurube.records.lists.counts import WEAK, counting_words
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.joins import (
    heading_over,
    is_extra,
    is_titled_as_extras,
    other_groups,
    share_a_header,
    start_of_extras,
)
from tsurube.records.lists.lone_signs import lone_signs
from tsurube.words import field_meaning, vocabulary

Signs = dict[str, float]

# Texts are read from a few records, and contents from a few more, however long the list.
_READ = 4
_MEASURED = 10
_READ_CHARS = 400
_ROWS_CHECKED = 30
_PRICE = re.compile(r"[$€£¥] ?\d|\d ?(?:[€円元₽원]|yen|eur|usd|kr|zł|руб)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGIT = re.compile(r"\d")
_RANK = re.compile(r"\W{0,2}(?:(?:record|result|document|item|no|nr)\w*\W{1,2})?(\d{1,5})\b")
_TALLY = re.compile(r"\D{2,60}(?:[(\[（]\d[\d,. ]*[)\]）]|\d[\d,.]*(\D{0,24}))")
_PLACE_OF_TITLES = (
    "share of the main part", "share under the heading", "share of the longest list", "count",
)  # fmt: skip
_NAMED_TAGS = frozenset({"tr", "td", "li", "p", "dt", "dd", "table", "a", "section", "article"})
# A pager within this many pieces of text after a list is its own. Most pieces are blank.
_NEAR = 80


def list_signs(evidence: Evidence, candidate: Candidate) -> Signs:
    """What a list's records hold, where they stand, and how they agree with the evidence."""
    records = candidate.records
    # Records that were joined to a list are judged apart, since they are not meant to be like it.
    core = [box for box in records if box not in candidate.joined] if candidate.joined else records
    boxes = spread(core, _MEASURED)
    is_spanned = candidate.header is not None and _share_cells(core)
    if is_spanned:
        # The rows under a cell that spans them have that cell too, and are whole records.
        full = [row for row in core if len(row.kids) == len(core[0].kids)]
        core = full if len(full) > 1 else full * 2
    template, shown = _of_template(evidence, candidate, core)
    texts = list(map(fold, shown))
    signs = template | _place(evidence, candidate, core[0])
    signs |= _against_statements(evidence, candidate)
    live = _against_hints(evidence, candidate, shown, texts)
    is_set_apart = signs["titled as extras"] or "in extras" in signs
    signs["as extras, lacks the typed query"] = is_set_apart and live.get(
        "lacks the typed query", 0
    )
    if "under a denial" in signs:
        hits = live.get("shows the query", 0)
        signs["under a denial, shows the query"] = hits
        signs["under a denial, lacks the query"] = live.get("lacks the query", 0)
        signs["under a denial, as extras"] = is_set_apart
    if len(records) == 1:
        # One record is judged on the same things as many, but may weigh them otherwise.
        signs |= live
        signs |= {f"alone, {name}": value for name, value in signs.items() if value}
        return signs | lone_signs(evidence, candidate, texts[0])
    signs |= live | _extent(evidence, candidate) | _regularity(candidate, core, texts)
    # What articles have beside them, such as related posts, is seldom this long a list.
    signs["many linked pictures"] = signs["linked picture"] * (len(records) > 8)
    if candidate.header:
        signs["table, share of page"] = min(
            sum([b.chars for b in records]) * 2 / evidence.outline.root.chars, 1
        )
    if "bare links" in signs:
        # A menu and a list of titles are built alike. Only their places tell them apart.
        signs |= {f"bare links, {name}": signs.get(name, 0) for name in _PLACE_OF_TITLES}
    signs["rows that share cells"] = is_spanned
    signs["several, searched"] = evidence.is_search
    signs |= _links(evidence, boxes) | _left_out(evidence, candidate, core)
    if searches := signs.get("links repeat the search"):
        # That a link to another search shows the query is no sign of a result.
        signs |= {name: live[name] * (1 - searches) for name in live if name.startswith("shows")}
    if candidate.joined:
        signs |= _joined(evidence, candidate, live.get("shows the query", 0))
    return signs


def _share_cells(rows: list[Box]) -> bool:
    """Whether the short rows of a table are short only by the cells that span them from above."""
    if len({len(row.kids) for row in rows[:_ROWS_CHECKED]}) == 1:
        return False
    width, spanning, found = len(rows[0].kids), 0, False
    for row in rows[:_ROWS_CHECKED]:
        if len(row.kids) == width:
            spanning = sum([cell.element.attr("rowspan") is not None for cell in row.kids])
        elif spanning and 0 < width - len(row.kids) <= spanning:
            found = True
        else:
            return False
    return found


def _of_template(
    evidence: Evidence, candidate: Candidate, records: list[Box]
) -> tuple[Signs, list[str]]:
    """What a list's usual record is like, and the texts of a few.

    Lists that differ only in an odd record or a group share the signs. That saves time, and keeps
    the luck of a sample from deciding between them.
    """
    outline, parents = evidence.outline, dict.fromkeys([box.parent for box in records])
    middle = records[len(records) // 2]
    is_plain = len(records) > 1 and not middle.run
    keys = [(parent, middle.tag, usual_shape(records)) for parent in list(parents)[:8] if is_plain]
    known = next(filter(None, map(evidence.templates.get, keys)), None)
    if known and known[2] == len(parents) == 1:
        return known[0], known[1]
    measured = [box for box in records[: 2 * _MEASURED] if not box.copied]
    read = spread(records if len(parents) > 1 or not measured else measured, _READ)
    shown = [outline.text(box)[:_READ_CHARS] for box in read]
    if known:
        return known[0], shown
    signs = _contents(spread(records, _MEASURED)) | _wording(list(map(fold, shown)))
    if signs["only a link"] > 0.5 and not signs["a card in a link"]:
        signs |= {"bare links": 1, "bare links, a long link": signs["a long link"]}
    if candidate.header:
        # A table's rows are plain and short by nature.
        signs |= {f"table, {name}": signs[name] for name in ("variety", "short", "a long link")}
        signs["table, columns"] = log(min(len(middle.kids), 8) or 1)
    evidence.templates |= dict.fromkeys(keys, (signs, shown, len(parents)))
    return signs, shown


def _contents(boxes: list[Box]) -> Signs:
    count = len(boxes)
    chars = sorted([box.chars for box in boxes])
    middle = chars[count // 2]
    shapes = [box.shape | box.bit for box in boxes]
    signs = {
        "length": log1p(min(middle, 300)) - 4,
        "short": middle < 20,
        "long": min(max(0, log1p(middle / 600) - 0.5), 1),
        "elements": log(min(sum([box.size for box in boxes]) / count + 1, 30)) - 2,
        "variety": log1p(min(boxes[count // 2].shape.bit_count(), 30)) - 2,
        "text in links": sum([box.link_chars for box in boxes]) / (sum(chars) + 1),
        "only a link": sum([b.links == 1 and b.link_chars > b.chars - 8 for b in boxes]) / count,
        "a card in a link": sum([b.size > 4 and b.longest_link > 0.8 * b.chars for b in boxes])
        / count,
        "unlinked prose": sum([not b.links and b.chars > 60 * b.size for b in boxes]) / count,
        "linked": sum([box.links > 0 for box in boxes]) / count,
        "many links": min(max(0, log1p(sum([box.links for box in boxes]) / count) - 1.8), 1.2),
        "a long link": log1p(min(sorted([box.longest_link for box in boxes])[count // 2], 45) / 10),
        "holds a list": _share([holds_a_list(box) for box in spread(boxes, 2)]),
    }
    for name, bit in _HOLDINGS:
        signs[name] = sum([shape & bit for shape in shapes]) / (bit * count)
    signs["linked picture"] = signs["image"] * signs["linked"]
    return signs


_HOLDINGS = (
    ("image", IMAGE),
    ("heading", HEADING),
    ("bold", BOLD),
    ("control", CONTROL),
    ("text box", TEXT_BOX),
)


def _wording(texts: list[str]) -> Signs:
    small_print = vocabulary("records")["small print"]
    searching = vocabulary("records")["search"]
    heads = [text[:30] for text in texts]
    firsts = [head.partition(":" if ":" in head else " ")[0] for head in heads]
    labelled = 0.0
    if len(set(firsts)) == len(firsts) > 1:
        labelled = _share([field_meaning(first) is not None for first in firsts])
    return {
        "price": _share([bool(_PRICE.search(text)) for text in texts]),
        "year": _share([bool(_YEAR.search(text)) for text in texts]),
        "digits": _share([bool(_DIGIT.search(text)) for text in texts]),
        "small print": _share([len(text) < 200 and small_print.occurs(text) for text in texts]),
        "labels of one item": labelled,
        "speaks of searching": _share([len(t) < 60 and bool(searching.find(t)) for t in texts]),
        "a name and a tally": _share([len(text) < 80 and _is_a_tally(text) for text in texts]),
        "ends as a sentence": _share([text.endswith((".", "。", "!", "?", ":")) for text in texts]),
    }


def _is_a_tally(text: str) -> bool:
    """Whether a text is like a facet's "Poetry (12)", or "Judgments: 30 documents found"."""
    match = _TALLY.fullmatch(text)
    return bool(match and (match[1] is None or counting_words().find(match[1].strip())))


def _place(evidence: Evidence, candidate: Candidate, first: Box) -> Signs:
    outline = evidence.outline
    near = own_regions(first.element)
    if first.parent:
        near |= own_regions(first.parent.element)
    regions = outline.regions.around(first.element)
    signs: Signs = {f"in {region}": 1 for region in regions}
    signs |= {f"named {region}": 1 for region in near & {"results", "items"}}
    if first.tag in _NAMED_TAGS:
        signs[f"tag {first.tag}"] = 1
    before = outline.text_before
    after = before[-1] - before[min(candidate.records[-1].line + 1, len(before) - 1)]
    span, own = candidate.span, 500 + sum([box.chars for box in candidate.records])
    prose_before = sum([size for box, size in outline.paragraphs if box.end <= span.start])
    prose_after = sum([size for box, size in outline.paragraphs if box.start >= span.stop])
    if "main" in regions:
        frames = (box for box in first.ancestors() if "main" in own_regions(box.element))
        if frame := next(frames, None):
            signs["share of the main part"] = min(
                sum([b.chars for b in candidate.records]) / frame.chars, 1
            )
    if evidence.heading:
        signs |= _against_heading(evidence, candidate, evidence.heading)
    return signs | {
        "inline": first.tag not in BLOCKS and not first.run,
        "under a header": candidate.header is not None,
        "run": candidate.run,
        "opened by a label": candidate.opens is not None,
        "separated": candidate.separator is not None,
        "starts with a link": bool(first.kids and candidate.run and first.kids[0].links),
        "titled as extras": is_titled_as_extras(outline, first),
        "hidden": bool(outline.opened) and not is_shown(first.element),
        "text before": log1p(min(before[first.line], 4000) / 500),
        "text after": log1p(min(after, 6000) / 1000),
        "prose before": prose_before / (prose_before + own),
        "prose after": prose_after / (prose_after + own),
        "before a pager": any(0 <= box.start - span.stop < _NEAR for box in evidence.pagers),
    }


def _against_heading(evidence: Evidence, candidate: Candidate, heading: Box) -> Signs:
    """A page's own list follows its heading closely, and is most of what that heading is over."""
    first, before = candidate.records[0], evidence.outline.text_before
    if heading.start in candidate.span:
        return {"holds the page's heading": 1}
    if heading.line > first.line:
        return {"above the page's heading": 1}
    above = set(heading.ancestors())
    section = next(box for box in first.ancestors() if box in above)
    return {
        "after the page's heading": 1 / (1 + (before[first.line] - before[heading.line]) / 300),
        "share under the heading": min(
            sum([b.chars for b in candidate.records]) / section.chars, 1
        ),
    }


def _against_statements(evidence: Evidence, candidate: Candidate) -> Signs:
    """How a list agrees with the count that the page states, or with its "no results"."""
    first, count = candidate.records[0], len(candidate.records)
    before = evidence.outline.text_before
    signs: Signs = {}
    outside = []
    for said in evidence.said.counts[:6]:
        if not candidate.holds(said.box):
            outside.append(said)
        elif said.count.weight > WEAK:
            signs["holds the count"] = 1
    if any(count in (said.count.total, said.count.shown) for said in outside):
        signs["as many as stated"] = 1
    for said in outside:
        stated = said.count
        if stated.weight > WEAK and "as many as stated" not in signs:
            if count > stated.total or stated.shown:
                signs["not as many as stated"] = 1
                signs["more than stated"] = min(max(log(count / stated.total), 0), 3)
            elif count < 3:
                signs["far fewer than stated"] = 1
            elif stated.total <= min(2 * count, count + 5):
                signs["a few short of the count"] = 1
        if 0 <= first.line - said.line < 200:
            nearness = 1 / (1 + max(before[first.line] - before[said.line + 1], 0) / 100)
            signs["after the count"] = max(nearness, signs.get("after the count", 0))
    for said in evidence.said.denials[:4]:
        if candidate.holds(said.box):
            is_most = len(said.sentence) * 2 > first.chars
            signs["is a denial" if is_most and count == 1 else "holds a denial"] = 1
        elif said.line < first.line and said.count.weight > WEAK:
            signs["under a denial"] = 1
    return signs


def _against_hints(
    evidence: Evidence, candidate: Candidate, shown: list[str], texts: list[str]
) -> Signs:
    """What a live search adds: its query, the form's page, and values from before a redesign."""
    signs: Signs = {}
    hits = 0.0
    if evidence.terms:
        hits = _share(list(map(evidence.shows_query, texts)))
        signs = {"shows the query": hits, "lacks the query": not hits}
        if evidence.is_typed:
            signs |= {"shows the typed query": hits, "lacks the typed query": not hits}
            signs["lacks a query that links show"] = not hits and evidence.is_query_linked
    if evidence.hints.before:
        old = _share(list(map(evidence.was_shown_before, shown)))
        signs |= {"shown before": old * (1 - hits), "new since the form": 1 - old}
        signs["shown before, lacks the typed query"] = old * (evidence.is_typed and not hits)
        # A form page may list all rows, of which the results are some. Then the list differs.
        if old == 1 > hits and (around := candidate.records[0].ancestors()[:2]):
            signs["unchanged"] = evidence.was_shown_before(evidence.outline.text(around[-1]))
    if known := evidence.known:
        signs["known values"] = _share([any(map(text.__contains__, known)) for text in texts])
    return signs


def _extent(evidence: Evidence, candidate: Candidate) -> Signs:
    records, outline = candidate.records, evidence.outline
    count = len(records)
    parents = len({box.parent for box in records})
    share = min(candidate.repeated_text / (outline.root.weight + 1), 1)
    first, last = records[0], records[-1]
    around_last = set(last.ancestors())
    around = [box for box in first.ancestors() if box in around_last][:5]
    is_nested = any(box.size > 8 and has_a_twin(box) for box in around)
    return {
        "several": 1,
        "count": log(min(count, 30)),
        "two": count == 2,
        "share of page": share,
        "share of the longest list": min(candidate.repeated_text / outline.most_repeated, 1),
        "nearly all of the page": sum([box.chars for box in records]) > 0.6 * outline.root.chars,
        "all of the page": sum([box.chars for box in records]) > 0.95 * outline.root.chars,
        "root of share of page": sqrt(share),
        "cousins": parents > 1 and not candidate.joined,
        "cousins that link alike": parents > 1
        and not candidate.joined
        and bool(usual_pattern(records)),
        "few to a parent": parents > 1 and count < 2.5 * parents and not candidate.joined,
        "groups under one header": parents > 1 and share_a_header(outline, first, last),
        "inside a like list": is_nested and count < 30 and not candidate.header,
        "ends in extras": not records[0].run and start_of_extras(outline, records) is not None,
        "hidden tail": bool(outline.opened) and not is_shown(records[-1].element),
    }


def _regularity(candidate: Candidate, records: list[Box], texts: list[str]) -> Signs:
    usual = usual_shape(records)
    alike = {shape: likeness(shape, usual) for shape in {box.shape for box in records}}
    sizes = sorted([box.chars for box in records])
    middle = len(sizes) // 2
    unlinked = [box for box in records if not box.links]
    ranks = [int(match[1]) for match in map(_RANK.match, texts) if match]
    words = [set(text.split()) for text in texts]
    signs = {
        "least likeness": min(alike.values()),
        "mean likeness": sum([alike[box.shape] for box in records]) / len(records),
        "ends alike": min(alike[records[0].shape], alike[records[-1].shape]),
        "uneven": min(log((sizes[-1] + 20) / (sizes[middle - 1] + 20)), 3),
        "a runt": min(log((sizes[middle] + 5) / (sizes[0] + 5)), 3),
        "some unlinked": len(unlinked) < len(records)
        and not all(lacks_only_a_link(box, usual, sizes[middle]) for box in unlinked),
        "foreign parts": max(
            [(shape & ~usual).bit_count() / (shape.bit_count() or 1) for shape in alike]
        ),
        "two sorts in turn": _alternate(records),
        "repeated texts": 1 - len(set(texts)) / len(texts),
        "common words": len(set.intersection(*words)) / (max(map(len, words)) or 1),
        "numbered": len(ranks) == len(texts) and ranks == sorted(set(ranks)),
        "one kind": len({box.kind for box in records}) == 1,
    }
    if candidate.run:
        signs["headings of lists"] = _share([_heads_a_list(box) for box in records[:5]])
        signs["a run of like parts"] = _share([_has_like_parts(box) for box in records[:5]])
    return signs


def _alternate(records: list[Box]) -> bool:
    """Whether the odd boxes are of one sort and the even of another: then a pair is a record."""
    sorts = [(len(box.kids), box.links > 0) for box in records[:6]]
    if len(sorts) % 2 or (len(sorts) == 2 and sorts[0][1] == sorts[1][1]):
        return False
    return len(set(sorts[::2])) == len(set(sorts[1::2])) == 1 and sorts[0] != sorts[1]


def _heads_a_list(run: Box) -> bool:
    lists = (kid for kid in run.kids if kid.tag in ("ul", "ol", "table", "dl", "div"))
    return bool(run.kids) and not run.kids[0].links and any(kid.links for kid in lists)


def _has_like_parts(run: Box) -> bool:
    first = run.kids[0] if run.kids else run
    return any(kid.tag == first.tag and kid.shape == first.shape for kid in run.kids[1:])


def _links(evidence: Evidence, boxes: list[Box]) -> Signs:
    """Records link to pages of one sort. Contents link into the page, and suggestions search."""
    count = len(boxes)
    targets = [box.href for box in boxes if box.href]
    patterns = [link_pattern(box.href) for box in boxes]
    usual = max(set(patterns), key=lambda one: (patterns.count(one), one))
    agreeing = patterns.count(usual) / count if usual else 0
    signs = {
        "distinct links": len(set(targets)) / count,
        "links of one pattern": agreeing,
        "an end links elsewhere": agreeing > 0.6 and not patterns[0] == patterns[-1] == usual,
        "links into the page": sum([href[0] == "#" and len(href) > 1 for href in targets]) / count,
    }
    if evidence.terms and targets and _searches_again(evidence, targets[0]):
        bare = sum([box.link_chars * 1.5 > box.chars for box in boxes]) / count
        signs["links repeat the search"] = bare
    return signs


def _searches_again(evidence: Evidence, href: str) -> bool:
    """Whether a link has the query as a parameter, and no number that could be a record's."""
    path, _, parameters = unquote_plus(href).partition("?")
    values = [pair.partition("=") for pair in parameters.casefold().split("&")]
    asks = any(evidence.shows_query(value) and "light" not in name for name, _, value in values)
    return asks and not any(map(str.isdigit, path.partition("//")[2].partition("/")[2] or path))


def _left_out(evidence: Evidence, candidate: Candidate, core: list[Box]) -> Signs:
    """The like elements that a list passes over: its siblings, and its class elsewhere."""
    if candidate.separator:
        return {}
    outline = evidence.outline
    anchors = candidate.anchors if candidate.run else core
    model, usual = anchors[len(anchors) // 2], usual_shape(anchors)
    members = set(candidate.anchors)
    if candidate.run:
        members.update([kid for record in candidate.records for kid in record.kids])
    parents = dict.fromkeys([box.parent for box in anchors])
    beside = [
        kid
        for parent in parents
        for kid in (parent.kids if parent else ())
        if kid.tag == model.tag and kid.chars and kid not in members
    ]
    pattern = link_pattern(model.href)
    between = _share([_has_text_between(*pair) for pair in pairwise(candidate.records[:5])])
    beside = [box for box in beside if outline.may_be_a_record(box) and is_shown(box.element)]
    twins = [box for box in beside if likeness(box.shape, usual) > TWINS]
    signs = {
        "left out": sqrt(len(twins) / (len(twins) + len(anchors))),
        "left out a part of each": between if between > 0.7 and not candidate.run else 0,
        "left out a like link": bool(pattern)
        and any(link_pattern(box.href) == pattern for box in beside[:50]),
    }
    if beside and evidence.terms:
        texts = (fold(outline.text(box)) for box in beside[:_READ] if box.kind == model.kind)
        signs["left out one with the query"] = any(map(evidence.shows_query, texts))
    signs["left out one of its class"] = "." in model.kind and model.kind in [
        b.kind for b in beside
    ]
    if not candidate.run:
        groups = other_groups(outline, core)
        groups = [box for box in groups if box not in members]
        signs["left out a like group"] = bool(groups)
        signs["left out a like table"] = any(share_a_header(outline, model, b) for b in groups)
    return signs


def _has_text_between(one: Box, other: Box) -> bool:
    if not one.parent or one.parent is not other.parent or one.run:
        return False
    kids = one.parent.kids
    return any(kid.chars > 3 for kid in kids[kids.index(one) + 1 : kids.index(other)])


def _joined(evidence: Evidence, candidate: Candidate, core_hits: float) -> Signs:
    """Whether the records that were joined to a list are more of its results."""
    outline, joined = evidence.outline, candidate.joined
    first = joined[0]
    comes_first = first is candidate.records[0]
    seam = candidate.records[len(joined)] if comes_first else first
    headings = [heading_over(outline, box) for box in (candidate.records[0], seam)]
    signs = {
        "joined": 1.0,
        "joined, one before": comes_first and len(joined) == 1,
        "joined, one after": not comes_first and len(joined) == 1,
        "joined, small": sum([box.chars for box in joined]) / len(joined) < 0.7 * seam.chars
        and comes_first,
        "joined, has controls": any(box.shape & (CONTROL | TEXT_BOX) for box in joined),
        "joined, as extras": is_extra(outline, first),
        "joined, as best and rest": any(map(vocabulary("records")["best"].find, headings)),
        "joined, a sibling": first.parent is candidate.records[-comes_first].parent,
    }
    if evidence.terms:
        texts = [fold(outline.text(box)) for box in joined[:_READ]]
        hits = _share(list(map(evidence.shows_query, texts)))
        signs |= {
            "joined, lacks the query": not hits,
            "joined, alone shows it": hits and not core_hits,
        }
    return signs


def _share(truths: list[bool]) -> float:
    return sum(truths) / len(truths)
