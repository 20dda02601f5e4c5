"""How sure the best reading of a page is, and the warning if that is not sure enough."""

from tsurube.model import shares
from tsurube.records.lists.boxes import Signs
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.rank import Ranked, Reading
from tsurube.records.lists.readings import AsRuled, NoList, NoResults, OneItem

# Below this chance of being right, no choice is passed on without a word.
_DOUBTFUL = 0.55
# Every page has something like a list, so one that nothing bears out is doubted at this chance of
# there being none.
_PERHAPS_NO_LIST = 0.2
# A lone record, or a list without the typed query, is doubted at far less unless it is this sure.
# In cross-validation, the two rules catch half of the lists that are given for a page with none.
_PERHAPS_NO_LIST_IF_WEAK, _SURE = 0.02, 0.9
_QUOTED = 50


def weigh(outline: Outline, ranked: list[Ranked]) -> tuple[float, str | None]:
    """The chance that the first of some readings is right, and a warning that names its rival."""
    best = ranked[0]
    chances = zip(shares([one.score for one in ranked]), ranked, strict=True)
    rivals = [(chance, r.reading) for chance, r in chances if not _agree(best.reading, r.reading)]
    confidence = max(1 - sum([chance for chance, _ in rivals]), 0.0)
    if not rivals or isinstance(best.reading, NoList):
        return confidence, None
    if confidence < _DOUBTFUL:
        return confidence, _warning(outline, best.reading, rivals[0][1])
    unlisted = [pair for pair in rivals if not isinstance(pair[1], Candidate)]
    if unlisted and _lacks_support(best, confidence, sum([chance for chance, _ in unlisted])):
        return confidence, _warning(outline, best.reading, unlisted[0][1])
    return confidence, None


def _lacks_support(best: Ranked, confidence: float, of_no_list: float) -> bool:
    """Whether records win by their looks alone, and those are not enough."""
    reading, signs = best.reading, best.signs
    if isinstance(reading, OneItem):
        return bool(signs.get("item, lacks the query"))
    if _is_borne_out(signs):
        return False
    if "under a denial" in signs and "after the count" not in signs:
        return True
    if not isinstance(reading, Candidate):
        return False
    is_weak = confidence < _SURE and (len(reading) == 1 or "lacks the typed query" in signs)
    return of_no_list > (_PERHAPS_NO_LIST_IF_WEAK if is_weak else _PERHAPS_NO_LIST)


def _is_borne_out(signs: Signs) -> bool:
    """Whether the count, the query or old values point to a list, or the page has nothing else."""
    if signs.get("all of the page") and "lacks the typed query" not in signs:
        return True
    shows_query = signs.get("shows the query", 0) > 0.5
    return shows_query or bool(signs.get("as many as stated") or signs.get("known values"))


def _agree(one: Reading, other: Reading) -> bool:
    """Whether two readings give the same records, be it with more or less of each."""
    if one is other or not (isinstance(one, Candidate) and isinstance(other, Candidate)):
        return one is other
    return len(one) == len(other) and one.overlaps(other)


def _warning(outline: Outline, best: Reading, rival: Reading) -> str:
    one, other = (_in_words(outline, reading) for reading in (best, rival))
    return (
        f"this page was read as {one}, but it may be {other}. "
        "If so, name the records with --records SELECTOR."
    )


def _in_words(outline: Outline, reading: Reading) -> str:
    if isinstance(reading, Candidate):
        count, first = len(reading), outline.text(reading.records[0])
        start = first if len(first) <= _QUOTED else first[:_QUOTED] + "…"
        return f'{count} records from "{start}"' if count > 1 else f'the one record "{start}"'
    if isinstance(reading, AsRuled):
        return f"the {len(reading)} records that the site's rule matches"
    if isinstance(reading, OneItem):
        return "the page of one item"
    return '"no results"' if isinstance(reading, NoResults) else "a page with no list"
