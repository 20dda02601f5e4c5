"""Rank the places that a page's controls lead to, and take the best if it is good enough."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from tsurube.html import Element, Tree, fold
from tsurube.model import Linear, load
from tsurube.pager.address import address, commands, one_page_on
from tsurube.pager.candidates import rounds
from tsurube.pager.controls import Click
from tsurube.pager.features import IN_A_TRANSACTION, IN_ORDER, MAY_BE_A_RATING, Candidate, Examiner
from tsurube.pager.places import Places
from tsurube.pager.targets import Origin
from tsurube.pager.unlabelled import stepping_field
from tsurube.request import Request
from tsurube.safety import danger

WEIGHTS = Path(__file__).with_name("weights.json")
Records = Sequence[Sequence[Element]]

# The search for more candidates stops at one that has these log odds, and is the next in order. A
# rival could then only lead to the same page.
_SURE = 2.0


class Next(msgspec.Struct, frozen=True):
    """The way to the next page. `request` is None if only JavaScript can go there."""

    request: Request | None
    label: str
    element: Element
    enlarges: bool = False
    """It asks for a longer page, which a site may offer even when it has shown everything."""
    refused: str | None = None
    """Why the guard forbids it. Then there is no request, and a browser must not click it."""
    records: Records = ()
    """The records before it, as `find_next` was told."""


def find_next(
    tree: Tree,
    *,
    page: int | None = None,
    previous: Request | None = None,
    records: Records = (),
    scorer: Linear | None = None,
) -> Next | None:
    """The next page, or None on the last.

    A live search knows this page's number, its request, and each record's top elements. `scorer`
    stands in for the shipped one, as cross-validation needs.
    """
    scorer = scorer or load(WEIGHTS, Linear)
    origin = Origin(tree, page, previous, len(records))
    examiner, best = Examiner(origin, Places(tree, records)), None
    for found in rounds(origin):
        scores = {c: scorer.total(c.signs) for c in examiner.candidates(found)}
        # Of those that are likelier than not, one that can be followed is the most use.
        likely = [candidate for candidate, score in scores.items() if score > 0]
        best = max(likely, key=lambda c: (c.target is not None, scores[c]), default=None)
        is_sure = best and best.target and scores[best] > _SURE
        if best and is_sure and (found.has_every_label or best.signs & IN_ORDER):
            break
    return _way_on(origin, _first_copy(best, likely), records) if best else None


def _first_copy(best: Candidate, likely: list[Candidate]) -> Candidate:
    """A pager above the records and its copy below them are two controls. Take the first."""
    label = best.clicks[0].label
    above = (c for c in likely if "before the records" in c.signs and c.clicks[0].label == label)
    is_pressed = best.target and not best.clicks[0].is_link
    return next((copy for copy in above if copy.target and is_pressed), best)


def _way_on(origin: Origin, best: Candidate, records: Records) -> Next:
    click, page = best.clicks[0], origin.page
    request = best.target.request if best.target else None
    if page and not request:
        request = stepping_field(origin.tree, click.element, page)
    elif page and request and _is_only_an_arrow(best):
        request = one_page_on(origin.here, request, page, origin.size)  # "»" may be "last".
    refused = danger(click.element) if click.element.tag not in ("form", "select") else None
    if request and all(commands(here, address(request)) for here in origin.heres):
        refused = "its address changes data or ends the session"
    for reason in best.signs & {IN_A_TRANSACTION, MAY_BE_A_RATING}:
        refused = reason
    enlarges = "enlarges" in best.signs and click.meaning in ("more", "more results")
    request = None if refused else request
    return Next(request, _describe(click), click.element, enlarges, refused, records)


def _is_only_an_arrow(best: Candidate) -> bool:
    meanings = {click.meaning for click in best.clicks} - {""}
    is_named = not best.signs.isdisjoint(("named next", "rel=next"))
    return bool(meanings) and meanings <= {"arrow", "arrows"} and not is_named


def _describe(click: Click) -> str:
    tag = click.element.tag
    kind = "link" if tag in ("a", "area", "link") else "button"
    label = "".join(filter(str.isprintable, fold(click.label)[:40]))
    if label:
        return f'{kind} "{label}"'
    return f"{kind} marked as next" if click.named_next or click.rel_next else f"<{tag}> for more"
