"""The signs of each place that a page's controls lead to. Training gives each its weight."""

import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from tsurube.html import Element
from tsurube.pager.address import address, precedes
from tsurube.pager.candidates import Proposal, Round
from tsurube.pager.controls import Click, is_disabled, steps_something_else
from tsurube.pager.numbers import Row, caption, follows_a_lone_one
from tsurube.pager.places import Places
from tsurube.pager.targets import Origin, Target
from tsurube.pager.unlabelled import is_given
from tsurube.words import name_words, vocabulary

IN_ORDER = frozenset(("adds one to the page number", "after the current number"))
IN_A_TRANSACTION = "its form may log in, order or send something"
MAY_BE_A_RATING = "it may be a rating from 1 to 5, which casts a vote"
# These speak against one control, and not against another that leads to the same place.
_OF_ONE_CONTROL = frozenset((
    "in a carousel or calendar", "in a wizard", "unfolds something", "in a heading", "in a record",
    "in the last record", "beside the list", "steps something else",
    "named next, but says something else",
))  # fmt: skip
_ANOTHER_WIDGET = ("in a carousel or calendar", "unfolds something", "steps something else")
# With one of these, a button in a form that looks like a login or an order may still be pressed.
_SURELY_PAGING = frozenset(
    ("advances", "after the current number", "in a pager", "repeats the search")
)
# Signs that mean more together than apart. A vague word needs its place or its address to agree.
_VAGUE = (
    "says next things",
    "says arrow",
    "says arrows",
    "says more",
    "loads by itself",
    "loads on scrolling",
)
_AGREEING = (
    "after the records",
    "differs by a number",
    "advances",
    "enlarges",
    "scripted",
    "starts after the records shown",
)
_OF_A_PAGER = frozenset(("advances", "in a pager", "says next", "rel=next", "named next"))
_LONGEST_SCALE = 10
# The rows of numbers that are compared with a candidate, and the "previous" links likewise.
_MAX_COMPARED = 4


class Candidate(msgspec.Struct, frozen=True):
    """A place that some controls lead to. It has no `target` if only JavaScript knows where."""

    clicks: tuple[Click, ...]
    target: Target | None
    signs: frozenset[str]


class Examiner:
    """Looks at each control once, however many rounds propose it."""

    def __init__(self, origin: Origin, places: Places) -> None:
        self._origin, self._places = origin, places
        self._seen: dict[object, tuple[Target | None, frozenset[str]] | None] = {}

    def candidates(self, found: Round) -> list[Candidate]:
        """Controls that lead to one place are one candidate, and pool their signs."""
        if not found.proposals:
            return []
        pooled: dict[object, Candidate] = {}
        for proposal in found.proposals:
            if not (examined := self._examine(proposal)):
                continue
            (target, signs), click = examined, proposal.click
            key: object = target.place if target else click
            if target and "after the current number" in signs and key not in pooled:
                twins = (k for k, other in pooled.items() if self._is_twin(other, target))
                key = next(twins, key)
            if first := pooled.get(key):
                signs = (signs | first.signs) - (_OF_ONE_CONTROL & (signs ^ first.signs))
                pooled[key] = Candidate((*first.clicks, click), first.target, signs)
            else:
                pooled[key] = Candidate((click,), target, signs)
        rivals, row = list(pooled.values()), _RowOfNumbers(self._origin, found)
        return [
            Candidate(c.clicks, c.target, _with_pairs(c.signs).union(row.signs(c, rivals)))
            for c in rivals
        ]

    def _is_twin(self, other: Candidate, number: Target) -> bool:
        """Whether a "next" leads where the next number does, with other tracking parameters."""
        if not other.target or "says next" not in other.signs:
            return False
        one, two = other.target.place, number.place
        new = (one.parameters & two.parameters) - self._origin.here.parameters
        is_numbered = any(value.isdecimal() and int(value[:9]) > 1 for _, value in new)
        return is_numbered and not precedes(one, two) and not precedes(two, one)

    def _examine(self, proposal: Proposal) -> tuple[Target | None, frozenset[str]] | None:
        """A control's target and signs. None if it is disabled, leads back or logs in."""
        click, origin = proposal.click, self._origin
        key = click.element, proposal.request
        if key not in self._seen:
            self._seen[key] = None if is_disabled(click.element) else self._look(proposal)
        if not (seen := self._seen[key]):
            return None
        target, signs = seen[0], seen[1] | proposal.signs
        is_pressed = not click.is_link and (target or click.element.tag != "a")
        if is_pressed and not proposal.request and _SURELY_PAGING.isdisjoint(signs):
            from tsurube.forms import transactions  # Slow to import, seldom needed.

            if transactions.in_transaction(origin.tree, click.element):
                if not self._places.shares_a_form(click.element):
                    return None
                # It may be the list's pager after all, so it must not pass for the end.
                if not transactions.only_holds_the_page(origin.tree, click.element):
                    signs |= {IN_A_TRANSACTION}
        return target, signs

    def _look(self, proposal: Proposal) -> tuple[Target | None, frozenset[str]] | None:
        origin, element = self._origin, proposal.click.element
        signs = set(self._places.signs(element))
        if steps_something_else(proposal.click):
            signs.add("steps something else")
        # Reading a script is slow, and no use for the button of some other widget.
        is_worth_reading = proposal.click.is_link or signs.isdisjoint(_ANOTHER_WIDGET)
        request = proposal.request or (origin.request(element) if is_worth_reading else None)
        target = origin.target(request) if request else None
        if target and target.leads_back:
            # A script that is given the next number does more than we could read of it.
            if proposal.click.is_link or not is_given(element, (origin.page or 1) + 1):
                return None
            target = None
        if target:
            signs |= target.signs | {"can be followed"}
        else:
            signs.add("scripted" if _has_handler(element) else "has no handler")
        is_paging = "in a pager" in signs or IN_ORDER & (signs | proposal.signs)
        if not is_paging and self._places.is_beside_the_list(element):
            signs.add("beside the list")
        if "loads by itself" in proposal.signs and "load" not in _trigger(element):
            signs.add("loads on scrolling")
        if origin.page:
            signs.add("live")
        return target, frozenset(signs)


class _RowOfNumbers:
    """What the page's numbers and "previous" links say of a candidate."""

    def __init__(self, origin: Origin, found: Round) -> None:
        self._origin, self._found = origin, found
        self._marked = [row for row in found.rows if row.shown][:_MAX_COMPARED]

    def signs(self, candidate: Candidate, rivals: list[Candidate]) -> Iterator[str]:
        target, element = candidate.target, candidate.clicks[0].element
        # Some templates put a "next" on every page, the last included.
        at_end = bool(self._marked) and all(row.passed == row.clicks for row in self._marked)
        if at_end and not target:  # Unless it leads on from the last number of a block.
            at_end = not is_given(element, (self._marked[0].current or 0) + 1)
        if at_end and (not target or all(c.element.tag == "link" for c in candidate.clicks)):
            yield "a stump after the last number"
        if not target:
            if follows_a_lone_one(element):
                yield "after a lone 1"
            # A pager that worked without scripts so far has no new need of them.
            if "has no handler" in candidate.signs and (self._origin.page or 1) > 1:
                yield "has no handler, on a later page"
            return
        if row := next((r for r in self._found.rows if candidate.clicks[0] in r.clicks), None):
            yield from self._as_a_rating(candidate, target, row)
        if self._leads_back(candidate, target):
            yield "leads where an earlier number does"
        # Some sites' "next" skips to the next block of ten pages.
        numbered = (c.target for c in rivals if "after the current number" in c.signs)
        is_further = any(other and precedes(other.place, target.place) for other in numbered)
        if is_further and "after the current number" not in candidate.signs:
            yield "skips the next number"
        singles = (c.target for c in rivals if not c.signs.isdisjoint(("says arrow", "says next")))
        is_nearer = (other and precedes(other.place, target.place) for other in singles)
        if "says arrows" in candidate.signs and any(is_nearer):
            yield "a double arrow beside a single one"

    def _as_a_rating(self, candidate: Candidate, target: Target, row: Row) -> Iterator[str]:
        """A scale to rate something on looks just like a row of pages."""
        if candidate.signs & _OF_A_PAGER or row.clicks[-1].span[1] > _LONGEST_SCALE:
            return
        here, there = self._origin.here, target.place
        names = [key for key, _ in there.parameters - here.parameters]
        if there.path != here.path:
            names.append(there.path)
        if vocabulary("pager")["rating"].find(
            " ".join([*name_words(" ".join(names)), caption(row)])
        ):
            yield "speaks of rating"
        elif row.clicks[-1].span == (5, 5) and here.host and "same list" not in candidate.signs:
            # Its caption may be in words that we don't know. A page's offset would not be 2.
            sent = {value for _, value in there.parameters}
            if candidate.clicks[0].label in sent:
                yield MAY_BE_A_RATING

    def _leads_back(self, candidate: Candidate, target: Target) -> bool:
        """Whether it leads where "previous" does, or the first number, or one just passed."""
        if "after the current number" in candidate.signs or not self._found.clicks:
            return False
        rows, clicks = self._found.rows, self._found.clicks
        ends = [click for row in self._marked for click in (*row.passed[:1], *row.passed[-2:])]
        ones = [row.clicks[0] for row in rows if row.clicks[0].span[0] == 1 and row.current != 0]
        backs = [c for c in (*ones, *(c for c in clicks if c.meaning == "back")) if c.is_link]
        alike = [c for c in ends if c.is_link == candidate.clicks[0].is_link]
        requests = (self._origin.request(c.element) for c in alike + backs[:_MAX_COMPARED])
        return any(request and address(request) == target.place for request in requests)


@lru_cache(256)
def _with_pairs(signs: frozenset[str]) -> frozenset[str]:
    return signs.union(_pairs(signs))


def _pairs(signs: frozenset[str]) -> Iterator[str]:
    for word in signs.intersection(_VAGUE):
        yield from (f"{word} + {other}" for other in signs.intersection(_AGREEING))
        if {"after the records", "same list"} <= signs:
            yield f"{word} + after the records + same list"
    for word in signs.intersection(("says next", "rel=next")):
        if "can be followed" in signs:
            yield f"{word} + can be followed"
            yield from (f"{word} + {other}" for other in signs.intersection(("live", "same list")))
    if "named next" in signs and not any(sign.startswith("says") for sign in signs):
        agreeing = signs.intersection(("same list", "after the records"))
        yield from (f"a picture named next + {other}" for other in agreeing)


def _trigger(element: Element) -> str:
    stated = element.attr("hx-trigger") or element.attr("data-hx-trigger")
    return stated or ("" if element.attr("loading") == "lazy" else "load")


def _has_handler(element: Element) -> bool:
    """Whether the markup shows that a script listens for a click on an element."""
    code = f"{element.attr('onclick') or ''} {element.attr('href') or ''}".replace(" ", "")
    calls = re.search(r"(?<!void)(?<!preventDefault)(?<!history.go)\(", code)
    bound = any(re.search("click|^hx-|^data-.*(?:page|url|href|offset)", n) for n in element.attrs)
    return bool(calls) or bound or element.tag != "a"
