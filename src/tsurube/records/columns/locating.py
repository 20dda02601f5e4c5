"""The selector that finds a place in each record, on this page and on the site's others."""

from collections.abc import Iterator

from tsurube.html.markup import HEADINGS
from tsurube.records.columns.markup_names import own_meaning
from tsurube.records.columns.siblings import lasts, name_in
from tsurube.records.columns.template import Place
from tsurube.rules.selectors import tag, within

# Tags that are rare enough in a record to begin a selector.
_TELLING_TAGS = HEADINGS | {"time", "cite", "address", "del", "ins"}


def selector_of(place: Place) -> str:
    """The shortest sturdy selector that finds a place, and no other text, in a record."""
    if place.selector is None:
        place.selector = _best_selector(place)
    return place.selector


def loose_selector(place: Place) -> str:
    """A selector that finds its like too, for a value that a label tells from those."""
    chain = _chain(place)[:-1]
    return next(_candidates(chain)) if any(one.nth for one in chain) else selector_of(place)


def step(place: Place) -> str:
    """The selector that tells a place's elements from their siblings, but for its `nth`."""
    if place.step is None:
        place.step = tag(place.found[0][1]) + _conditions(place)
        if place.landmark:
            before = f":has(~ {step(place.landmark)})"
            place.step += before if place.is_before else f":not({before})"
    return place.step


def exact_step(place: Place) -> str:
    return f"{step(place)}:nth-of-type({place.nth})" if place.nth else step(place)


def address(place: Place) -> str | None:
    """A place's steps from the nearest class, which are the same however a record wraps them."""
    steps = []
    while place.parent:
        steps.append(exact_step(place))
        if place.is_classed:
            return " < ".join(steps)
        place = place.parent
    return None


def share_of(place: Place) -> float:
    """The share of the list's records that have a place. A sample favours the odd ones."""
    template, found = place.template, len(place.holders)
    if place.parent is None or _chain(place)[-1].found[0][1].tag in ("td", "th"):
        return found / template.size
    query = within(selector_of(place))
    for other in template.others:
        found += any(element.text.strip() for element in other.select(query))
    return found / (template.size + len(template.others))


def _conditions(place: Place) -> str:
    best = list(place.qualifiers)
    if len(best) > 1:
        # Names that last come first, and of those the ones that say what the element holds.
        best.sort(key=lambda q: (not lasts(q), not (place.meaning and own_meaning(name_in(q)))))
    rivals = [other for other in place.rivals if other.qualifiers != place.qualifiers]
    if not rivals:
        return best[0] if best and lasts(best[0]) else ""
    for qualifier in best:
        if not any(qualifier in other.qualifiers for other in rivals):
            return qualifier
    conditions = "".join(best[:1])
    for other in rivals:
        if conditions and not other.found[0][1].matches(conditions):
            continue
        if more := [q for q in best if q not in other.qualifiers]:
            conditions += more[0]
        elif extra := [q for q in other.qualifiers if q not in best]:
            excluded = f":not({next(filter(lasts, extra), extra[0])})"
            if all(element.matches(excluded) for _, element in place.found):
                conditions += excluded
    return conditions


def _chain(place: Place) -> list[Place]:
    """A place and those around it, up to the record or the cell."""
    chain = [place]
    while chain[-1].parent:
        chain.append(chain[-1].parent)
    return chain


def _best_selector(place: Place) -> str:
    *chain, top = _chain(place)
    own = {element for _, element in place.found}
    unread = place.template.marks.unread
    best, fewest = "", len(top.found) + len(own) + 1
    for candidate in _candidates(chain):
        query, spoilt, missed = within(candidate), 0, len(own)
        for _, root in top.found:
            matches = root.select(query)
            missed -= len(matches)
            if not own.issuperset(matches):
                others = [match for match in matches if match not in own]
                spoilt += any(match not in unread and match.text.strip() for match in others)
                missed += len(others)
        spoilt += max(missed, 0)
        if spoilt < fewest:
            best, fewest = candidate, spoilt
        if not spoilt:
            break
    return best


def _candidates(chain: list[Place]) -> Iterator[str]:
    """Ever longer selectors for the first place of a chain, and then those with positions."""
    writers = [step, exact_step] if any(place.nth for place in chain) else [step]
    for written in writers:
        steps: list[str] = []
        for place in chain:
            steps.insert(0, written(place))
            if place.tag in _TELLING_TAGS or place.is_classed:
                yield " > ".join(steps)
        if steps:
            yield "> " + " > ".join(steps)
