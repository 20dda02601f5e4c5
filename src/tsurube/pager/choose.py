"""Weigh the evidence for each place that a page's controls lead to, and take the best."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import msgspec

from tsurube.html import Element, Tree, fold
from tsurube.pager.address import (
    address,
    commands,
    has_offset,
    one_page_on,
    precedes,
    repeats,
    steps,
)
from tsurube.pager.clicks import (
    Click,
    find_labelled,
    find_marked,
    is_disabled,
    meaningful,
    steps_something_else,
)
from tsurube.pager.numbers import Row, find_rows, follows_a_lone_one, number_ellipses
from tsurube.pager.results import ends_a_list, is_a_title, is_aside, last_shown, leads_on
from tsurube.pager.targets import Origin, Target
from tsurube.pager.unlabelled import stepping_box, stepping_field, stepping_link, stepping_menu
from tsurube.request import Request

# No one sign is enough but the words "next page": a bare "Next" also leads to the next article.
_WEIGHTS = {
    # What the control says.
    "next page": 4.0,
    "next": 3.0,
    "more results": 3.0,
    "next things": 2.0,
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
    "differs by a number": 1.25,
    "scripted": 1.0,
    # Only a live search knows that the page is a list of results.
    "leads on from results": 1.0,
    "ends the results": 1.5,
    "enlarges": 1.5,
    "starts after the records shown": 2.0,
    "other host": -1.5,
    "unlike the pages so far": -1.5,
}
_ENOUGH = 4.0
# This one is enough, but weighs nothing, since "»" may also lead to the last page.
_LAST_RESORT = "an arrow after the results"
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
    enlarges: bool = False
    """It asks for a longer page, which a site may offer even when it has shown everything."""


class _Candidate(msgspec.Struct, frozen=True):
    click: Click
    target: Target | None
    signs: frozenset[str]


def find_next(
    tree: Tree, *, page: int | None = None, previous: Request | None = None
) -> Next | None:
    """The next page, or None on the last. A live search knows this page's number and request."""
    origin = Origin(tree, page, previous)
    # Cheapest first: most pagers are plain enough to spare reading the whole page.
    best = (
        _plain(origin, marked := find_marked(tree))
        or _plain(origin, labelled := find_labelled(tree))
        or _weighed(origin, meaningful(labelled, marked))
    )
    if best and best.target:
        label, enlarges = _describe(best.click), "enlarges" in best.signs
        request = best.target.request
        if page and best.click.meaning == "arrows":  # "»" may lead to the last page.
            request = one_page_on(origin.here, request)
        return Next(request, label, best.click.element, enlarges)
    if (
        found := stepping_menu(tree)
        or stepping_link(tree, origin.here, page)
        or stepping_box(tree, page)
    ):
        element, request = found
        if not commands(origin.here, address(request)):
            return Next(request, f"{element.tag} that steps the page number", element)
    if not best:
        return None
    guess = stepping_field(tree, best.click.element, page) if page else None
    safe = guess if guess and not commands(origin.here, address(guess)) else None
    return Next(safe, _describe(best.click), best.click.element)


def _plain(origin: Origin, clicks: list[Click]) -> _Candidate | None:
    """A "next" that adds one to this list's page number, which no other evidence outweighs."""
    onward = list(filter(_says_next, clicks))
    for click in onward if len(onward) <= _MAX_REPEATS else ():
        target = origin.target(click.element)
        if target and "same list" in target.signs and steps(origin.here, target.place, origin.page):
            return _examine(origin, click, frozenset())
    return None


def _says_next(click: Click) -> bool:
    # An unnamed arrow may lead to the last page.
    named = click.named_next and (click.meaning in ("arrow", "arrows") or not click.label)
    return (named or click.meaning in ("next page", "next")) and click.is_link


def _weighed(origin: Origin, clicks: list[Click]) -> _Candidate | None:
    clicks = list(number_ellipses(clicks))
    rows = list(find_rows(clicks, origin.page))
    proposals = list(_proposals(clicks, rows))
    candidates: list[_Candidate] = []
    for links in (True, False):
        examined = (_examine(origin, *each) for each in proposals if each[0].is_link == links)
        candidates += filter(None, examined)
        best = _best(candidates)
        if best and best.target and "after the current number" in best.signs:
            return best
    return best and _best(_without_dead_ends(origin, candidates, clicks, rows))


def _proposals(clicks: list[Click], rows: list[Row]) -> Iterator[tuple[Click, frozenset[str]]]:
    """The clicks that something speaks for, less those that come once for each record."""
    successors = {
        row.successor: f"after the {'current' if row.shown else 'presumed'} number" for row in rows
    }
    alike: defaultdict[object, list[tuple[Click, frozenset[str]]]] = defaultdict(list)
    for click in clicks:
        if click.meaning == "number" and not click.rel_next and click not in successors:
            continue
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


def _examine(origin: Origin, click: Click, said: frozenset[str]) -> _Candidate | None:
    """Add what a click's place and target show; None if they rule it out."""
    tree, page, element, signs = origin.tree, origin.page, click.element, set(said)
    context = _context(element)
    if is_disabled(element) or re.search(_NOT_PAGER, context) or steps_something_else(click):
        return None
    target = origin.target(element)
    if click.meaning == "next things" and (not target or is_a_title(tree, element)):
        return None
    if re.search(_PAGER, context):
        signs.add("in a pager")
    if target:
        if target.barred:
            return None
        signs |= target.signs
        if click.meaning not in ("more", "more results"):
            signs.discard("enlarges")
        if "differs by a number" in signs and is_aside(element):
            signs.remove("differs by a number")
        if "named" in signs and not click.meaning:
            signs.add("a picture with a target")
        if page and _weigh(signs) < _ENOUGH:
            signs.update(_live_signs(tree, page, click, target))
    elif _has_handler(element):
        signs.add("scripted")
    else:
        # Without this, every unnamed carousel's <a class="next">Next</a> would count twice.
        signs.discard("named")
    onward = signs & {"scripted", "differs by a number"}
    if page and onward and click.meaning == "more" and ends_a_list(element):
        signs.add("ends the results")
    paging = signs & {"advances", "after the current number", "in a pager"}
    searches = page and target and repeats(origin.here, target.place)
    searches = searches and not (target and _inherits(target.request, tree))
    if not (paging or searches) and (target or element.tag != "a") and not click.is_link:
        from tsurube.pager.buttons import in_transaction  # Slow to import, seldom needed.

        if in_transaction(tree, element):
            return None
    return _Candidate(click, target, frozenset(signs))


def _inherits(request: Request, tree: Tree) -> bool:
    """Any form that posts to the page's own address has the query in it."""
    return request.method == "POST" and "?" in request.url and request.url == tree.url


def _live_signs(tree: Tree, page: int, click: Click, target: Target) -> Iterator[str]:
    """What speaks for a vague control, on a page that is known to list results."""
    if click.meaning == "next" and "same list" not in target.signs:
        if leads_on(tree, click.element, f"{_context(click.element)} {target.place.path}"):
            yield "leads on from results"
    elif click.meaning in ("arrow", "arrows", "more"):
        last = last_shown(tree, page)
        if last and has_offset(target.place, last):
            yield "starts after the records shown"
        elif click.meaning != "more" and "same list" in target.signs and ends_a_list(click.element):
            yield _LAST_RESORT


def _without_dead_ends(
    origin: Origin, candidates: list[_Candidate], clicks: list[Click], rows: list[Row]
) -> list[_Candidate]:
    """Drop a "next" that wraps round to an earlier number, or is a stump on the last page."""
    marked = [row for row in rows if row.shown][:_MAX_REPEATS]
    ends = [click for row in marked for click in (*row.passed[:1], *row.passed[-2:])]
    ones = [row.clicks[0] for row in rows if row.clicks[0].span[0] == 1 and row.current != 0]
    backs = [c for c in (*ones, *(c for c in clicks if c.meaning == "back")) if c.is_link]
    passed = {address(r) for c in ends + backs[:_MAX_REPEATS] if (r := origin.request(c.element))}
    at_end = bool(marked) and all(row.passed == row.clicks for row in marked)

    def is_alive(candidate: _Candidate) -> bool:
        if candidate.target:
            # Some templates put a <link rel=next> on every page, the last included.
            stump = at_end and candidate.click.element.tag == "link"
            return not stump and candidate.target.place not in passed
        if "scripted" in candidate.signs:
            return not at_end
        # A pager that worked without scripts so far has no new need of them.
        first = (origin.page or 1) == 1
        return first and not at_end and not follows_a_lone_one(candidate.click.element)

    return list(filter(is_alive, candidates))


def _best(candidates: list[_Candidate]) -> _Candidate | None:
    """Controls that lead to one place pool their evidence. One that can be followed wins."""
    pooled: dict[object, _Candidate] = {}
    for candidate in candidates:
        key = candidate.target.place if candidate.target else candidate.click
        first = pooled.get(key, candidate)
        pooled[key] = _Candidate(first.click, first.target, first.signs | candidate.signs)
    enough = [c for c in pooled.values() if _weigh(c.signs) >= _ENOUGH or _LAST_RESORT in c.signs]
    best = max(enough, key=lambda c: (c.target is not None, _weigh(c.signs)), default=None)
    if not best or not best.target:
        return best
    # Some sites' "next" skips to the next block of ten pages.
    numbered = (c for c in enough if "after the current number" in c.signs)
    place = best.target.place
    return next((c for c in numbered if c.target and precedes(c.target.place, place)), best)


def _weigh(signs: set[str] | frozenset[str]) -> float:
    return sum(_WEIGHTS.get(sign, 0) for sign in signs)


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
    label = "".join(filter(str.isprintable, fold(click.label)[:40]))
    return f'{kind} "{label}"' if label else f"{kind} marked as next"
