"""Did a search reach its end? What its pages say of their own number, against what came."""

import re

from tsurube.html import Tree, fold, lines
from tsurube.records import Listing

# Even an exact total may count a few records that the site then hides or folds together.
_NEARLY_ALL = 0.9
# Search engines' guesses are often out by a third, but seldom by more than this.
_MOST_OF_A_GUESS = 0.5
# Fewer records than this are no full page of any site.
_SMALLEST_PAGE = 3


class Tally:
    """Give `add` each page. `before` is the form's page, whose numbers are not the query's."""

    def __init__(self, before: Tree | None = None) -> None:
        self.count = 0
        """The records so far, with those on any pages before the one that the search began at."""
        self.total: int | None = None
        """What the latest page to state a total stated: sites refine a guess as the pages go by."""
        self._first_total: int | None = None
        self.capped = False
        self.cap: int | None = None
        self.sizes: list[int] = []
        self.estimated = False
        self._before = before
        self._stating: Tree | None = None

    def add(self, listing: Listing, new: int, tree: Tree | None = None) -> None:
        """Count a page that brought `new` records."""
        self.count += new
        if new:
            self.sizes.append(new)
        if listing.total:
            self.total, self.estimated, self._stating = listing.total, listing.estimated, tree
            self._first_total = self._first_total or listing.total
        self.capped |= listing.capped
        self.cap = listing.cap or self.cap

    @property
    def has_all(self) -> bool:
        """Whether as many records have come as the site states."""
        return self.count == self.total

    @property
    def seems_last(self) -> bool:
        """Whether the latest page looks like the last, by the total or else by being short."""
        if self.total and self.count <= self.total:
            return self.has_all
        if len(self.sizes) < 2:
            return self.count < _SMALLEST_PAGE
        return self.sizes[-1] < max(self.sizes)

    def shortfall(self, repeated: int = 0) -> str | None:
        """With no page left to fetch: why the records are not all there are. None if they are.

        `repeated` records came a second time, on a later page and in another place.
        """
        missing = (self.total or 0) - self.count
        # "At most 500 are shown" may stand above any list, however short.
        # And "the first 20" above a pager, or "over 1,000", caps nothing if more have come.
        at_cap = self.cap is None or _NEARLY_ALL * self.cap <= self.count <= self.cap
        if self.capped and at_cap and self.count:
            of = f" of {self.total:,}" if self.total and missing > 0 else ""
            return f"it gives only the first {self.count:,}{of}. Narrow the query."
        # When a record is deleted, the first of the next page slips back onto one that was read.
        if self._has_shrunk() and not self.estimated:
            return "its list changed while it was read, so a record may be missing. Search again."
        if not self.total or missing <= 0 or self._was_there_before():
            return None
        # A site that sorts ties anew for each page shows some records twice and others never. A
        # record added meanwhile causes a repeat too, but it was not in the first page's total.
        if repeated and not self.estimated and self.count < (self._first_total or 0):
            return (
                f"its pages overlap, so only {self.count:,} of its {self.total:,} results came. "
                "Narrow the query, or choose another order."
            )
        if self.estimated:
            far_short = self.count < _MOST_OF_A_GUESS * self.total
        else:
            a_page_lost = len(self.sizes) > 1 and missing >= max(self.sizes)
            far_short = a_page_lost or self.count < _NEARLY_ALL * self.total
        return self.mismatch() if far_short else None

    def mismatch(self) -> str | None:
        """A word on a total that is higher than what came, whether or not that matters."""
        if not self.total or self.total <= self.count:
            return None
        return f"it states {self.total:,} results, but shows {self.count:,}."

    def _has_shrunk(self) -> bool:
        """Whether the total fell by less than a page. A greater fall corrects a guess."""
        fall = (self._first_total or 0) - (self.total or 0)
        return self.count < (self._first_total or 0) and 0 < fall < max(self.sizes, default=0)

    def _was_there_before(self) -> bool:
        """Whether each line with the total stood on the form's page too: "Over 5,000 books"."""
        if not (self.total and self._stating and self._before):
            return False
        number = r"[,.\s']?".join(f"{self.total:,}".split(","))
        shown = lines(self._stating.body)
        stating = {line for line in shown if re.search(rf"(?<!\d){number}(?!\d)", fold(line))}
        # A total in words ("1.2k") or in an attribute is nowhere in the text, and stands.
        return bool(stating) and stating <= set(lines(self._before.body))
