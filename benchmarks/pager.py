"""Finding the next page, on the 158 saved pages that have a next-link label.

The pager's rules were tuned on these same pages, so expect a little less on new sites. Only links
are labelled: a pager that posts a form or needs JavaScript counts as no answer. The figure for
autopager (retrained, four folds by site) is the one that the corpus publishes. Two thirds of the
labels are by Mikhail Korobov and the autopager project; the rest are model-labelled.
"""

import time
from itertools import product
from pathlib import Path

from benchmarks.harness import Row, bare_parse_ms, content_caches, read_jsonl, score, unpacked
from tsurube.html import Tree
from tsurube.pager import find_next

PASSES = 3


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "records"
    gold = read_jsonl(corpus / "gold.jsonl")
    pages = [((unpacked(corpus) / row["source"]).read_bytes(), row["url"]) for row in gold]
    predictions = [
        {"source": row["source"], "next": _next_link(Tree(*page))}
        for row, page in zip(gold, pages, strict=True)
    ]
    scores = score(corpus, predictions)
    ours, bare = _pager_ms(pages), bare_parse_ms([data for data, _ in pages])
    small, large = (_pager_ms([(_table(rows), "http://shop.test/s")]) for rows in (5_000, 50_000))
    return [
        Row("next-page F1", f"{scores['next_f1']:.3f}", "autopager 0.80", "0.96"),
        Row("precision; recall", f"{scores['next_precision']:.3f}; {scores['next_recall']:.3f}"),
        Row(
            "CPU for a parsed page",
            f"{ours:.2f} ms",
            f"bare parse {bare:.2f} ms, {ours / bare:.1f}×",
        ),
        Row("CPU for 50,000 rows", f"{large:.0f} ms", f"5,000 rows {small:.0f} ms", "linear"),
    ]


def _next_link(tree: Tree) -> str | None:
    found = find_next(tree)
    return found.request.url if found and found.request and found.request.method == "GET" else None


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
