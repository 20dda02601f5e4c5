"""What a site's answers show of how much it lists at once, and so whether a list was cut."""

from tsurube.harvesting.journal import Page
from tsurube.harvesting.region import Region

# No site cuts a list off below this.
SMALLEST_CAP = 5


class Limits:
    def __init__(self) -> None:
        self.cap: int | None = None
        """The most records that the site lists for one query, once that has shown."""
        self.page_size = 0
        """The records on a page that has a next one. 0 while every list has had one page."""
        self.longest = 0
        """The records of the longest list so far."""
        self.refuses = False
        """Whether the site says "too many results" instead of cutting a list."""
        self.highest_total: int | None = None
        """A total at which the site has proved to stop counting."""
        self._refusals = 0
        """How often it has refused since the longest list."""

    @property
    def room(self) -> int:
        """The most records that a query can have and still be listed, as far as is known."""
        if self.cap:
            return self.cap
        # A site that refuses seldom says where, so the longest list is tried against until it does.
        return max(self.longest * (2 if self._refusals < 2 else 1), 4 * SMALLEST_CAP)

    def assume_cap(self, region: Region) -> None:
        """Take the longest list so far as cut if its length is round. A longer one undoes that."""
        is_longest = region.ended and region.listed == self.longest and not self.refuses
        if is_longest and not (self.cap or region.total) and is_round(region.listed):
            self.cap, region.is_cut = region.listed, True

    def read_statements(self, region: Region, page: Page, parent: Region | None) -> None:
        """Take a page's total and cap. `parent` is the region that this one is a part of."""
        if page.more and not region.listed:
            self.page_size = max(self.page_size, len(page.records))
        if page.cap and page.cap >= self.longest:
            self.cap = page.cap
        has_shrunk = page.total and not page.estimated and page.total < (region.guess or 0)
        region.has_moved |= page.has_moved or bool(has_shrunk)
        if not page.total or region.refusal:
            return
        region.guess = page.total
        if (
            parent
            and parent.guess == page.total
            and is_round(page.total)
            and region.cell != parent.cell
        ):
            # Either the condition was ignored, or the site stops counting here.
            region.total = None
        else:
            is_limit = page.total in (self.cap, self.highest_total)
            region.total = None if page.estimated or is_limit else page.total

    def judge_length(self, region: Region, last: Page) -> None:
        """Decide whether a list is cut, and learn the cap from it."""
        listed, stated = region.listed, region.total or 0
        if region.refusal == "too many":
            self.refuses, self._refusals = True, self._refusals + 1
        if listed > self.longest:
            self.longest, self._refusals = listed, 0
        if self.cap and listed > self.cap:
            self.cap = None
        if not region.ended:
            region.is_cut = True
        elif last.cap == 0 and listed == self.longest == stated and is_round(listed):
            # The number in "the first 100 results" is no total.
            region.is_cut, region.total = True, None
        elif region.total:
            is_below_cap = listed < (self.cap or self.longest)
            region.is_short = listed < stated and is_below_cap and stated <= self.room
            region.is_cut = listed < stated and not region.is_short
        else:
            is_capped = last.cap == 0 and listed == self.longest
            falls_short = last.cut and (not region.guess or listed == self.longest)
            region.is_cut = bool(listed and (listed == self.cap or is_capped or falls_short))
        if region.ended and region.is_cut and listed == self.longest >= SMALLEST_CAP:
            self.cap = listed


def is_round(count: int) -> bool:
    """Whether it is a number that someone may have chosen as a limit."""
    usual = count in (10, 15, 20, 25, 30, 40, 60, 75, 80, 99, 120, 255, 999, 9999)
    return usual or (count >= 32 and count.bit_count() == 1) or (count > 0 and count % 50 == 0)
