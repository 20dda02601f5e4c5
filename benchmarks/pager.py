"""Finding the next page, on the 272 saved pages that have a next-link label.

Each page is judged by weights that were trained without its site. The signs themselves were chosen
with these pages in view, so expect a little less on new sites. Only links are labelled: a pager
that posts a form or needs JavaScript counts as no answer. The figure for autopager (retrained, four
folds by site) is the one that the corpus publishes. Two thirds of the first 158 labels are by
Mikhail Korobov and the autopager project; all the rest are model-labelled.
"""

import time
from itertools import product
from pathlib import Path

from benchmarks.harness import Row, bare_parse_ms, content_caches, score
from training import pager
from training.fitting import cross_validated, fold_of
from tsurube.html import Tree
from tsurube.model import Linear
from tsurube.pager import find_next

PASSES = 3


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "records"
    first, more = pager.read_pages(corpus), pager.read_pages(corpus / "more")
    choices = [*pager.real_choices(first + more), *pager.made_up_choices()]
    scorers = cross_validated(choices, pager.train, lambda c: fold_of(c.site) if c.site else None)
    scores, others = _scores(corpus, first, scorers), _scores(corpus / "more", more, scorers)
    pages = [(page.data, page.row["url"]) for page in first]
    ours, bare = _pager_ms(pages), bare_parse_ms([data for data, _ in pages])
    small, large = (_pager_ms([(_table(rows), "http://shop.test/s")]) for rows in (5_000, 50_000))
    return [
        Row("next-page F1", f"{scores['next_f1']:.3f}", "autopager 0.80", "0.96"),
        Row("precision; recall", f"{scores['next_precision']:.3f}; {scores['next_recall']:.3f}"),
        Row("next-page F1, 114 further pages", f"{others['next_f1']:.3f}"),
        Row(
            "CPU for a parsed page",
            f"{ours:.2f} ms",
            f"bare parse {bare:.2f} ms, {ours / bare:.1f}×",
        ),
        Row("CPU for 50,000 rows", f"{large:.0f} ms", f"5,000 rows {small:.0f} ms", "linear"),
    ]


def _scores(corpus: Path, pages: list[pager.Labelled], scorers: dict[int, Linear]) -> dict:
    predictions = []
    for page in pages:
        found = find_next(page.tree(), scorer=scorers[fold_of(page.row["site"])])
        request = found and found.request
        url = request.url if request and request.method == "GET" else None
        predictions.append({"source": page.row["source"], "next": url})
    return score(corpus, predictions)


def _pager_ms(pages: list[tuple[bytes, str | None]]) -> float:
    """The best of some passes. Each page is parsed afresh, off the clock, so no cache is warm."""
    passes, caches = [0.0] * PASSES, content_caches()
    for number, page in product(range(PASSES), pages):
        tree = Tree(*page)
        for cache in caches:
            cache.cache_clear()
        start = time.process_time()
        find_next(tree)
        passes[number] += time.process_time() - start
    return min(passes) * 1000 / len(pages)


def _table(rows: int) -> bytes:
    row = '<tr><td><a href="/b/{0}">{0}</a><td>Book {0}<td><a href="/b/{0}">›</a>'
    return (
        f'<table>{"".join(map(row.format, range(rows)))}</table><a href="?page=2">Next</a>'.encode()
    )
