"""Train the weights that rank a page's ways to the next page. Needs numpy and scipy.

    python -m training.pager CORPUS

CORPUS is the record corpus, with `more/` in it. Each labelled page is shown twice: as a saved page,
and as a live search would see it. Made-up pages add the pagers that the corpus has no labels for.
"""

import json
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urljoin

from training.fitting import Choice, fit_ranker, save
from training.pager_pages import pages
from tsurube.html import Tree
from tsurube.model import Linear
from tsurube.pager.address import address, is_offset
from tsurube.pager.candidates import rounds
from tsurube.pager.choose import WEIGHTS
from tsurube.pager.features import IN_ORDER, Candidate, Examiner
from tsurube.pager.places import Places
from tsurube.pager.targets import Origin
from tsurube.records import find_records
from tsurube.request import Request

MADE_UP = 4000
# Made-up pages are many and alike, so one counts for less than a real one.
MADE_UP_WEIGHT = 0.4
RIDGE = 0.03
# A pager that is missed loses records in silence, while a false one ends in an error.
MISS_WEIGHT = 2
# A few sites could give these the wrong direction by chance.
RISING = (
    "rel=next", "named next", "in a pager", "same list", "advances", "adds one to the page number",
    "after the records", "before the records", "starts after the records shown", "says next page",
    "repeats the search", "differs by a number",
)  # fmt: skip
FALLING = (
    "in a carousel or calendar", "in a wizard", "unfolds something", "in a heading", "in a record",
    "beside the list", "steps something else", "other host", "unlike the pages so far",
    "a double arrow beside a single one", "skips the next number", "speaks of rating",
)  # fmt: skip
OF_THE_PAGER = frozenset((
    "in a pager", "advances", "says next page", "says more results", "after the presumed number",
    "skips the next number", "a double arrow beside a single one", "menu of pages",
    "box for the page number",
))  # fmt: skip


class Labelled(NamedTuple):
    """A saved page, and the addresses that are accepted for its next page."""

    row: dict[str, Any]
    data: bytes

    def tree(self) -> Tree:
        return Tree(self.data, self.row["url"])

    def accepts(self, request: Request) -> bool:
        def plain(url: str) -> str:
            return unquote(urljoin(self.row["base"] or "", url)).partition("#")[0]

        return plain(request.url) in map(plain, self.row["next"])

    def live(self, tree: Tree) -> dict[str, Any] | None:
        """What a search would know of the page, if its number can be told and it has records."""
        here = address(Request("GET", self.row["url"] or ""))
        if not self.row["url"] or any(is_offset(key) and n > 1 for key, n in here.positions):
            return None
        records = find_records(tree).elements
        page = max([1, *(n for key, n in here.positions if not is_offset(key))])
        return {"page": page, "records": records} if len(records) > 1 else None


def read_pages(corpus: Path) -> list[Labelled]:
    with tarfile.open(corpus / "pages.tar.xz") as archive:
        data = {m.name: file.read() for m in archive if (file := archive.extractfile(m))}
    rows = map(json.loads, (corpus / "gold.jsonl").read_bytes().splitlines())
    return [Labelled(row, data[row["source"]]) for row in rows if "next" in row]


def real_choices(labelled: list[Labelled]) -> Iterator[Choice]:
    for each in labelled:
        tree = each.tree()
        for known in filter(lambda known: known is not None, ({}, each.live(tree))):
            found = _candidates(tree, **known)
            right = [bool(c.target and each.accepts(c.target.request)) for c in found]
            # Only links are labelled, and of twins only one. So what looks like a part of the
            # pager is not thereby wrong.
            kept = [i for i, c in enumerate(found) if right[i] or _is_surely_wrong(c, any(right))]
            site = each.row["site"]
            yield from _choices(site, [found[i] for i in kept], [right[i] for i in kept], 1)


def _is_surely_wrong(unlabelled: Candidate, has_pager: bool) -> bool:
    if not IN_ORDER.isdisjoint(unlabelled.signs):
        return False
    is_link = unlabelled.target is not None and unlabelled.clicks[0].is_link
    return is_link or (has_pager and OF_THE_PAGER.isdisjoint(unlabelled.signs))


def made_up_choices() -> Iterator[Choice]:
    for page in pages(MADE_UP):
        tree = Tree(page.html, page.url)
        records = [(record,) for record in tree.body.select("[record]")]
        live = _candidates(tree, page.number, page.previous, records)
        # A plain pager must not be lost where a search has missed the records.
        blind = [_candidates(tree), _candidates(tree, page.number, page.previous)]
        for found in [live] if page.needs_live else [live, *blind]:
            right = [any(c.element.attr("right") is not None for c in one.clicks) for one in found]
            yield from _choices("", found, right, MADE_UP_WEIGHT)
    # On a saved page, which may be an article, a bare "Next" to another path is not enough.
    for name in ("/chapter/two", "/next", "/l?cmd=next") * 10:
        found = _candidates(Tree(f"<a href={name}>Next</a>", "http://shop.test/s?q=tea"))
        yield from _choices("", found, [False], 1)


def _candidates(tree, page=None, previous=None, records=()) -> list[Candidate]:
    origin = Origin(tree, page, previous, len(records))
    *_, fullest = rounds(origin)
    return Examiner(origin, Places(tree, records)).candidates(fullest)


def _choices(
    site: str, found: list[Candidate], right: list[bool], weight: float
) -> Iterator[Choice]:
    """The choice among all candidates, and each one's yes or no, so that 0 divides them."""
    signs = [[*sorted(candidate.signs), ""] for candidate in found]
    if len(found) > 1:
        yield Choice(site, signs, [*right, not any(right)], weight)
    # Another part of a pager that works need only rank lower. Anything else is on the last page
    # too, where it must not be taken.
    is_settled = any(c.target and is_right for c, is_right in zip(found, right, strict=True))
    for own, is_right in zip(signs, right, strict=True):
        if is_right or not is_settled or OF_THE_PAGER.isdisjoint(own):
            yield Choice(
                site, [own], [is_right, not is_right], weight * (MISS_WEIGHT if is_right else 1)
            )


def train(choices: list[Choice]) -> Linear:
    # Two signs that agree can only count for a candidate.
    pairs = {sign for c in choices for own in c.signs for sign in own if " + " in sign}
    weights = fit_ranker(choices, RIDGE, rising={*RISING, *pairs}, falling=FALLING).weights
    bias = weights.pop("")
    return Linear(weights, bias)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    labelled = read_pages(corpus) + read_pages(corpus / "more")
    save(train([*real_choices(labelled), *made_up_choices()]), WEIGHTS)
