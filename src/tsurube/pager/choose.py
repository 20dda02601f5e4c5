"""Weigh the evidence for each place that a page's controls lead to, and take the best."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import msgspec

from tsurube.html import Element, Tree
from tsurube.pager.address import Address, address, advances, retreats, same_list
from tsurube.pager.clicks import Click, find_clicks, is_disabled, steps_something_else
from tsurube.pager.follow import click_request, commands, in_transaction
from tsurube.pager.numbers import Row, find_rows, number_ellipses
from tsurube.pager.results import ends_a_list, leads_on
from tsurube.pager.unlabelled import stepping_link, stepping_menu
from tsurube.request import Request

# No one sign is enough but the words "next page": a bare "Next" also leads to the next article.
_WEIGHTS = {
    # What the control says.
    "next page": 4.0,
    "next": 3.0,
    "more results": 3.0,
    "arrow": 2.0,
    "arrows": 1.75,
    "more": 1.5,
    # What the markup says of it.
    "rel": 3.0,
    "named": 2.0,
    "a picture with a target": 1.0,
    "named, but says something else": 1.0,
    "after the current number": 3.25,
    "after the presumed number": 2.0,
    # Where it stands and where it leads.
    "in a pager": 1.0,
    "same list": 1.0,
    "advances": 1.5,
    "scripted": 1.0,
    # Only a live search knows that the page is a list of results.
    "leads on from results": 1.0,
    "ends the results": 1.5,
    "other host": -1.5,
    "unlike the pages so far": -1.5,
}
_ENOUGH = 4.0
# A pager appears above and below the results, perhaps again for phones. More is one per record.
_MAX_REPEATS = 4
# Bounds the work on a page made to have thousands of different "next" buttons.
_MAX_CANDIDATES = 40
_PAGER = r"pag(?:er|ing|in|e.?(?:nav|num|link|list|bar|s\b))|nav.?links|pagn"
_NOT_PAGER = (
    r"carousel|slide(?!.?(?:out|in|menu))|slick|swiper|\bowl-|gallery.?(?:nav|next)|lightbox"
    r"|calendar|datepicker|\brating|bx-|flex-(?:next|direction)"
)
# A widget's name is on the control or just around it; further up, it names the page's layout.
_CONTEXT_LEVELS = 4


class Next(msgspec.Struct, frozen=True):
    """The way to the next page. `request` is None if only JavaScript can go there."""

    request: Request | None
    label: str
    element: Element


class _Candidate(msgspec.Struct, frozen=True):
    click: Click
    request: Request | None
    place: Address | None
    signs: frozenset[str]


def find_next(
    tree: Tree, *, page: int | None = None, previous: Request | None = None
) -> Next | None:
    """The next page, or None on the last. A live search knows this page's number and request."""
    here = address(previous or Request("GET", tree.url or ""))
    # After a redirect, the request and the page's own address differ.
    heres = {here, address(Request("GET", tree.url))} if tree.url else {here}
    clicks = list(number_ellipses(find_clicks(tree)))
    rows = list(find_rows(clicks, page))
    candidates = [
        candidate
        for click, signs in _proposals(clicks, rows)
        if (candidate := _examine(tree, click, signs, heres, page))
    ]
    best = _best(_without_dead_ends(tree, candidates, rows, page))
    if best and best.request:
        return Next(best.request, _describe(best.click), best.click.element)
    if found := stepping_menu(tree) or stepping_link(tree, here):
        element, request = found
        if not commands(here, address(request)):
            return Next(request, f"{element.tag} that steps the page number", element)
    return Next(None, _describe(best.click), best.click.element) if best else None


def _proposals(clicks: list[Click], rows: list[Row]) -> Iterator[tuple[Click, frozenset[str]]]:
    """The clicks that something speaks for, less those that come once for each record."""
    successors = {
        row.successor: f"after the {'current' if row.shown else 'presumed'} number" for row in rows
    }
    alike: defaultdict[object, list[tuple[Click, frozenset[str]]]] = defaultdict(list)
    for click in clicks:
        said = {click.meaning, successors.get(click), click.rel_next and "rel"}
        if click.named_next and click.meaning != "number":
            wordy = not click.meaning and any(map(str.isalpha, click.label))
            said.add("named, but says something else" if wordy else "named")
        signs = frozenset(_WEIGHTS.keys() & said)
        if signs and click.meaning not in ("back", "last"):
            alike[signs, click.element.attr("class")].append((click, signs))
    rare = (group for group in alike.values() if len(group) <= _MAX_REPEATS)
    strongest_first = sorted(rare, key=lambda group: -_weigh(group[0][1]))
    return islice((proposal for group in strongest_first for proposal in group), _MAX_CANDIDATES)


def _examine(
    tree: Tree, click: Click, said: frozenset[str], heres: set[Address], page: int | None
) -> _Candidate | None:
    """Add what a click's place and target show; None if they rule it out."""
    element, signs = click.element, set(said)
    context = _context(element)
    if is_disabled(element) or re.search(_NOT_PAGER, context) or steps_something_else(click):
        return None
    if re.search(_PAGER, context):
        signs.add("in a pager")
    request = click_request(tree, element)
    there = address(request) if request else None
    if request and there:
        if any(retreats(here, there) for here in heres) or all(commands(h, there) for h in heres):
            return None
        signs |= _bearing(there, heres, page)
        if "named" in signs and not click.meaning:
            signs.add("a picture with a target")
        bare = click.meaning == "next" and _weigh(signs) < _ENOUGH and "same list" not in signs
        if page and bare and leads_on(tree, element, f"{context} {there.path}"):
            signs.add("leads on from results")
    elif _has_handler(element):
        signs.add("scripted")
        if page and click.meaning == "more" and ends_a_list(element):
            signs.add("ends the results")
    else:
        # Without this, every unnamed carousel's <a class="next">Next</a> would count twice.
        signs.discard("named")
    submits = not tree.link(element.attr("href")) and (request or element.tag != "a")
    paging = signs & {"advances", "after the current number", "in a pager"}
    if submits and not paging and in_transaction(tree, element):
        return None
    return _Candidate(click, request, there, frozenset(signs))


def _bearing(there: Address, heres: set[Address], page: int | None) -> set[str]:
    known = [here for here in heres if here.host]
    signs = set()
    if all(advances(here, there) for here in heres):
        signs.add("advances")
    if known and all(there.host != here.host for here in known):
        signs.add("other host")
    elif any(same_list(here, there, page) for here in known or heres):
        signs.add("same list")
    elif known and (page or 1) > 1:
        signs.add("unlike the pages so far")
    return signs


def _without_dead_ends(
    tree: Tree, candidates: list[_Candidate], rows: list[Row], page: int | None
) -> list[_Candidate]:
    """Drop a "next" that wraps round to an earlier number, or is a stump on the last page."""
    marked = [row for row in rows if row.shown][:_MAX_REPEATS] if candidates else []
    ends = (click for row in marked for click in (*row.passed[:1], *row.passed[-2:]))
    passed = {address(r) for click in ends if (r := click_request(tree, click.element))}
    at_end = bool(marked) and all(row.passed == row.clicks for row in marked)
    return [
        candidate
        for candidate in candidates
        if candidate.place not in passed
        # Some templates put a <link rel=next> on every page, the last included.
        and not (at_end and (not candidate.request or candidate.click.element.tag == "link"))
        # A pager that worked without scripts so far has no new need of them.
        and (candidate.request or "scripted" in candidate.signs or (page or 1) == 1)
    ]


def _best(candidates: list[_Candidate]) -> _Candidate | None:
    """Controls that lead to one place pool their evidence. One that can be followed wins."""
    pooled: defaultdict[object, set[str]] = defaultdict(set)
    for candidate in candidates:
        pooled[candidate.place or candidate.click] |= candidate.signs
    scored = [(_weigh(pooled[c.place or c.click]), c) for c in candidates]
    enough = [(c.request is not None, score, c) for score, c in scored if score >= _ENOUGH]
    return max(enough, key=lambda entry: entry[:2])[2] if enough else None


def _weigh(signs: set[str] | frozenset[str]) -> float:
    return sum(_WEIGHTS[sign] for sign in signs)


def _context(element: Element) -> str:
    around = [element, *islice(element.ancestors, _CONTEXT_LEVELS)]
    return " ".join(
        e.attr(name) or ""
        for e in around
        if type(e) is Element and e.tag not in ("body", "html")
        for name in ("class", "id", "aria-label")
    ).lower()


def _has_handler(element: Element) -> bool:
    code = f"{element.attr('onclick') or ''} {element.attr('href') or ''}"
    calls = re.search(r"(?<!void)(?<!preventDefault)(?<!history.go)\(", code.replace(" ", ""))
    bound = any(re.search("click|^hx-|^data-.*(?:page|url|href|offset)", n) for n in element.attrs)
    return bool(calls) or bound or element.tag != "a"


def _describe(click: Click) -> str:
    kind = "link" if click.element.tag in ("a", "area", "link") else "button"
    label = "".join(filter(str.isprintable, click.label[:40]))
    return f'{kind} "{label}"' if label else f"{kind} marked as next"
