"""Is a later page the next page of the same search?"""

import re

from tsurube.pager.address import address, is_offset
from tsurube.records import Hints, Listing
from tsurube.request import Request
from tsurube.searching.judging.echo import keeps_query
from tsurube.searching.judging.verdict import stands_in
from tsurube.searching.later_pages.stated_position import stated_position
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.web.news import News, without_digits
from tsurube.web.response import Response


def is_alike(
    page: Response, listing: Listing, first: Response, opening: Listing, hints: Hints, short: bool
) -> bool:
    """Whether a page is one of the first's kind, or one past the end. Raises for an obstacle.

    `opening` is the first page's listing, and `short` says that there is a sign of more to come.
    """
    if listing.records and not listing.reinferred:
        return True
    if blocked := stands_in(page, listing, hints):
        raise blocked
    if listing.records:
        columns = {name for record in opening.records for name in record.fields}
        alike = 2 * len(columns & listing.records[0].fields.keys()) > len(columns)
    else:
        # Past the end, a page has the frame of those before it and nothing else to say.
        said, usual = (News(one.tree, hints.before, hints.query).lines for one in (page, first))
        silent = set(map(without_digits, said)) <= set(map(without_digits, usual))
        # A visitor whose session has ended is sent home, or shown the form with a blank box.
        is_home = hints.before is not None and page.url == hints.before.url != first.url
        is_blank = keeps_query(first, hints.query) and not keeps_query(page, hints.query)
        is_past_end = silent and not (short or is_home or is_blank)
        alike = listing.says_empty or (is_past_end and bool(search_forms(page.tree)))
    return alike


def skips(requests: list[Request], size: int) -> bool:
    """Whether the last of some pages' addresses steps further than the ones before it did.

    Only page numbers that went up by one, and offsets that went up by a page's `size`, tell:
    anything else may be a record's id.
    """
    if len(requests) < 3:
        first, second = (dict(address(request).positions) for request in requests)
        # The second page is 2, or 1 if they count from 0. A large number is an id.
        return any(
            "page" in key.lower()
            and not is_offset(key)
            and key not in first
            and 2 < number < 1000
            and number not in (size, size + 1)
            for key, number in second.items()
        )
    first, second, third = (dict(address(request).positions) for request in requests[-3:])
    for key in second.keys() & third.keys():
        step = size if is_offset(key) else 1
        starts = (first[key],) if key in first else (0, 1)
        if second[key] - step in starts and third[key] >= second[key] + 2 * step:
            return True
    return False


def steps_too_far(label: str, size: int) -> bool:
    """Whether a control such as "-100" says that it moves by more than a page's `size` records."""
    step = re.fullmatch(r"[-+](\d{2,7})", label)
    return bool(step and int(step[1]) > size)


def records_before(page: Response, listing: Listing) -> int:
    """How many records of its list come before a page, by its own word or else its address."""
    stands, size = stated_position(page.tree, listing), len(listing.records)
    if stands.first_record:
        return stands.first_record - 1
    positions = [("page", stands.page)] if stands.page else address(page.request).positions
    passed = max(
        (n if is_offset(key) else (n - 1) * size for key, n in positions if n > 1), default=0
    )
    # A last page may be short, and then the pages before it were larger than it is.
    rest = (listing.total or 0) - passed - size
    is_last = passed and stands.page and stands.page == stands.last_page
    return passed + rest if is_last and rest > 0 else passed
