"""Catch a site that cuts its list off at a round number, and doesn't say so."""

import logging
from itertools import islice

from tsurube.searching.first_page.visit import Answer, Visit
from tsurube.searching.judging.probe_queries import guesses
from tsurube.searching.judging.verdict import ask_instead

log = logging.getLogger(__name__)

USUAL_CAPS = frozenset((50, 100, 150, 200, 250, 300, 400, 500, 1000, 2000, 5000, 10_000))
_MAX_PROBES = 2


async def silent_cap(visit: Visit, answer: Answer) -> str | None:
    """For a list with no pager and no total: why it seems cut off, if it does.

    A round number of records proves nothing, but the very same number for a broad query does.
    """
    count = len(answer.listing.records)
    if count not in USUAL_CAPS or answer.listing.total:
        return None
    log.info("checking whether %d records are the most that the site lists", count)
    for query in islice((q for q in guesses(answer.opened) if q != answer.query), _MAX_PROBES):
        other = await ask_instead(visit, answer, query)
        records = other.listing.records if other else []
        if len(records) > count:
            return None
        if len(records) == count and records != answer.listing.records:
            return f"it seems to list at most {count:,} records for any query. Narrow the query."
    return None
