"""How a list agrees with what the page says of its results, and with what a live search knows."""

from urllib.parse import unquote_plus

from tsurube.records.lists.boxes import Signs, share
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.counts import WEAK
from tsurube.records.lists.evidence import Evidence

# A count is at most this many lines above its list, with the menus that sort it between them.
_COUNT_REACH = 40


def statement_signs(evidence: Evidence, candidate: Candidate) -> Signs:
    """A list against the count that the page states, or its "no results"."""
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
            elif count < 3:
                signs["far fewer than stated"] = 1
            elif stated.total <= min(2 * count, count + 5):
                signs["a few short of the count"] = 1
        if 0 <= first.line - said.line < _COUNT_REACH:
            nearness = 1 / (1 + max(before[first.line] - before[said.line + 1], 0) / 100)
            signs["after the count"] = max(nearness, signs.get("after the count", 0))
    for said in evidence.said.denials[:4]:
        if candidate.holds(said.box):
            is_most = len(said.sentence) * 2 > first.chars
            signs["is a denial" if is_most and count == 1 else "holds a denial"] = 1
        elif said.line < first.line and said.count.weight > WEAK:
            signs["under a denial"] = 1
    return signs


def hint_signs(
    evidence: Evidence, others: Signs, href: str | None, shown: list[str], texts: list[str]
) -> Signs:
    """A list against the query, the form's page, and values from before a redesign.

    `others` are its signs so far, and `href` is its first link. `shown` are the texts of a few
    records, and `texts` the same folded.
    """
    signs: Signs = {}
    is_set_apart = bool(others.get("titled as extras") or others.get("in extras"))
    hits = 0.0
    if evidence.terms:
        hits = share(map(evidence.shows_query, texts))
        if href and others["text in links"] > 0.6 and _searches_again(evidence, href):
            # That a link to another search shows the query is no sign of a result.
            signs["links repeat the search"] = 1
        else:
            signs["shows the query"] = hits
            signs["shows the typed query"] = hits * evidence.is_typed
        signs["lacks the query"] = not hits
        if evidence.is_typed and not hits:
            signs["lacks the typed query"] = 1
            signs["as extras, lacks the typed query"] = is_set_apart
    if "under a denial" in others:
        signs["under a denial, shows the query"] = hits
        signs["under a denial, lacks the query"] = bool(evidence.terms) and not hits
        signs["under a denial, as extras"] = is_set_apart
    if evidence.hints.before:
        old = share(map(evidence.was_shown_before, shown))
        signs |= {"shown before": old * (1 - hits), "new since the form": 1 - old}
    if known := evidence.known:
        signs["known values"] = share(any(map(text.__contains__, known)) for text in texts)
    return signs


def _searches_again(evidence: Evidence, href: str) -> bool:
    """Whether a link has the query as a parameter, and no number that could be a record's."""
    path, _, parameters = unquote_plus(href).partition("?")
    values = [pair.partition("=") for pair in parameters.casefold().split("&")]
    asks = any(evidence.shows_query(value) and "light" not in name for name, _, value in values)
    return asks and not any(map(str.isdigit, path.partition("//")[2].partition("/")[2] or path))
