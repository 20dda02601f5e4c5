"""Propose the controls that may lead to the next page. The cheapest to find come first."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import msgspec

from tsurube.html import Element
from tsurube.pager.controls import (
    Click,
    find_labelled,
    find_named,
    find_plain_numbers,
    meaningful,
    read_marked,
)
from tsurube.pager.numbers import Row, find_rows, number_ellipses
from tsurube.pager.targets import Origin
from tsurube.pager.unlabelled import (
    loaders,
    picture_past_the_records,
    stepping_box,
    stepping_link,
    stepping_menu,
)
from tsurube.request import Request

# A pager appears above and below the results, perhaps again for phones. More is one per record.
_MAX_REPEATS = 4
# Bounds the work on a page made to have thousands of different "next" buttons.
_MAX_PROPOSALS = 40
# With fewer records than this, their number may stand in any link by chance.
_LEAST_PAGE = 5
# What a label may mean for a control to be proposed, the most telling first.
_ONWARD = ("next page", "next", "more results", "next things", "arrow", "arrows", "more")


class Proposal(msgspec.Struct, frozen=True):
    """A control, and the signs for which it is proposed. `request` is given if it is no click's."""

    click: Click
    signs: frozenset[str]
    request: Request | None = None


class Round(msgspec.Struct, frozen=True):
    """Some proposals, with the controls and rows of numbers that are known by then."""

    proposals: list[Proposal]
    clicks: list[Click] = []
    rows: list[Row] = []
    has_every_label: bool = False


def rounds(origin: Origin) -> Iterator[Round]:
    """Ever fuller sets of proposals. The last has them all."""
    tree = origin.tree
    named, pagers = find_named(tree)
    marked = read_marked(named)
    yield Round(_links_that_say_next(marked))
    # A pager that is named as one can be read without the rest of the page's links.
    for pager in pagers[:_MAX_REPEATS]:
        clicks = [click for click in find_labelled(pager) if click.meaning]
        rows = list(find_rows(clicks, origin.page))
        yield Round([each for each in _said(clicks, rows) if each.click.is_link], clicks, rows)
    labelled = find_labelled(tree.document)
    yield Round(_links_that_say_next(labelled))
    clicks = list(number_ellipses(meaningful(labelled, marked)))
    rows = list(find_rows(clicks, origin.page))
    said = _said(clicks, rows)
    # Any other click costs reading the page's forms.
    yield Round([proposal for proposal in said if proposal.click.is_link], clicks, rows)
    yield Round(said, clicks, rows, has_every_label=True)
    yield Round([*said, *_unlabelled(origin, pagers)], clicks, rows, has_every_label=True)


def _links_that_say_next(clicks: list[Click]) -> list[Proposal]:
    """Most pagers need no further look than this."""
    sure = ("next page", "next")
    onward = [c for c in clicks if (c.meaning in sure or c.named_next) and c.is_link]
    return _said(onward, []) if len(onward) <= _MAX_REPEATS else []


def _said(clicks: list[Click], rows: list[Row]) -> list[Proposal]:
    """The clicks that their words or markup speak for, less those that come once a record."""
    successors = {row.successor: "current" if row.shown else "presumed" for row in rows}
    alike: defaultdict[object, list[Proposal]] = defaultdict(list)
    for click in clicks:
        if click.meaning in ("back", "last"):
            continue
        signs = {f"says {click.meaning}"} if click.meaning in _ONWARD else set()
        if click.meaning == "next page":
            signs.add("says next")
        if click in successors:
            signs.add(f"after the {successors[click]} number")
        if click.rel_next:
            signs.add("rel=next")
        if click.named_next and click.meaning != "number":
            wordy = not click.meaning and any(map(str.isalpha, click.label))
            signs.add("named next, but says something else" if wordy else "named next")
        if signs:
            proposal = Proposal(click, frozenset(signs))
            alike[proposal.signs, click.element.attr("class")].append(proposal)
    rare = [group for group in alike.values() if len(group) <= _MAX_REPEATS]
    rare.sort(key=lambda group: _rank(group[0].click))
    return list(islice((proposal for group in rare for proposal in group), _MAX_PROPOSALS))


def _rank(click: Click) -> float:
    """Which of the controls that lead to one place is described, and clicked in a browser."""
    if click.meaning in _ONWARD:
        return _ONWARD.index(click.meaning)
    return _ONWARD.index("more results") + 0.5 if click.meaning else len(_ONWARD)


def _unlabelled(origin: Origin, pagers: list[Element]) -> Iterator[Proposal]:
    tree, page = origin.tree, origin.page
    link = stepping_link(tree, origin.here, page)
    if not link and page and origin.size >= _LEAST_PAGE:
        link = picture_past_the_records(tree, origin.here, page * origin.size)
    stepping = {
        "menu of pages": stepping_menu(tree),
        "link that steps the address": link,
        "box for the page number": stepping_box(tree, page),
    }
    for sign, found in stepping.items():
        if found:
            yield Proposal(Click(found[0], "", ""), frozenset([sign]), found[1])
    for element in loaders(tree):
        yield Proposal(Click(element, "", ""), frozenset(["loads by itself"]))
    for row in find_rows(find_plain_numbers(pagers), page):
        if row.successor and len(row.clicks) > 1:
            yield Proposal(row.successor, frozenset(["next number of a pager without links"]))
