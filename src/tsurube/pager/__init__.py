"""Find the way to the next page of results: propose controls, then rank where they lead.

    labels       what a control's words mean: "next", "3", "»"
    controls     the links and buttons that could be a pager's
    numbers      rows of page numbers, and which one is the current page
    unlabelled   pagers without such words: a link that steps the address, a menu, a box
    candidates   all of these as proposals, the cheapest to find first
    address      a request as a place in a list
    targets      where a control leads, as seen from this page
    places       where a control stands: in a pager, after the records, in a carousel
    features     the signs of each proposal
    choose       the ranking, with the weights that `training/pager.py` makes

A *live* search knows the page's number, the request that gave it, and where its records are.
"""

from tsurube.pager.choose import Next, Records, find_next

__all__ = ["Next", "Records", "find_next"]
