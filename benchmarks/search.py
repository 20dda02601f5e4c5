"""Searching real applications.

The applications of `sites/` must be running (`./sites up`). Exactness is what their own
`check.py` reports, from the URL alone and with no option for the two that need a browser; tsurube
was developed against them. The peer is a MechanicalSoup scraper written for each site
(`benchmarks/peers/scrapers.py`), which follows Next. Both sides read every page of each query's
results, and must find the same titles.

The wait is by the clock, for a query of about 60 records, at a request a second. Both sides read
robots.txt first. It is measured wherever a page size can be set and no script is needed. namazu
lists its sizes. roundup and phpliteadmin have a box that names none, so tsurube leaves it alone.

The other times are the client's CPU. In a running process they are the mean over six different
queries, in the best of five passes. A site's first search starts with a new client and nothing
remembered. Later searches, and those of a saved site, follow a search for yet another word, and no
query is repeated while anything is remembered. A cold start searches for "garden".
"""

import gc
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urljoin

from requests import Session

import tsurube
from benchmarks.harness import TSURUBE, Row, cold_run, content_caches, scratch
from benchmarks.peers import scrapers

QUERY = "garden"
QUERIES = ["garden", "lantern", "harbor", "orchard", "crimson", "amber"]
# A word for the search before them, and for `add`. Only some sites search their authors.
EARLIER = {
    "namazu": "whitfield",
    "datasette": "whitfield",
    "roundup": "whitfield",
    "tables2": "silent",
    "oscar": "silent",
}
# The field that each site is searched by, a query of several pages, and a probe for `add`.
WITH_A_PAGE_SIZE = {
    "namazu": (None, "garden", "whitfield"),
    "roundup": (None, "garden", "whitfield"),
    "phpliteadmin": ("title", "%garden%", "%silent%"),
}
PACE_SECONDS = 1.0


def run(shared: Path) -> list[Row]:
    listed = json.loads(subprocess.check_output([shared / "sites/sites", "list"]))
    urls = {site["name"]: site["url"] for site in listed}
    waits = [_wait(name, urls[name], *asked) for name, asked in WITH_A_PAGE_SIZE.items()]
    speeds = [row for name in EARLIER for row in _speed(name, urls[name])]
    starts = [row for name in ("namazu", "datasette") for row in _cold(name, urls[name])]
    return [_exact(shared / "sites", list(urls)), *waits, *speeds, *starts]


def _exact(sites: Path, names: list[str]) -> Row:
    command = [sites / "check.py", sites / "queries.jsonl", "--run", TSURUBE, "--timeout=120"]
    command += [f"--site={name}" for name in names]
    printed = subprocess.run([*command, "--", "--delay", "0"], stdout=subprocess.PIPE).stdout
    totals = json.loads(printed.splitlines()[-1])
    return Row("queries exactly right", f"{totals['exact']} of {totals['queries']}", "", "all")


def _saved(name: str, url: str, probe: str) -> Path:
    if not (saved := scratch(f"{name}.json")).exists():
        tsurube.add(saved, url, probe=probe, delay=0)
    return saved


def _wait(name: str, url: str, field: str | None, query: str, probe: str) -> Row:
    def ours(site):
        asked = (None, {field: query}) if field else (query,)
        return [r.title for r in tsurube.Client(delay=PACE_SECONDS).search(site, *asked)]

    def theirs():
        send, last = Session.send, -math.inf

        def paced(*arguments, **options):
            nonlocal last
            time.sleep(max(last + PACE_SECONDS - time.monotonic(), 0))
            last = time.monotonic()
            return send(*arguments, **options)

        with patch.object(Session, "send", paced):
            Session().get(urljoin(url, "/robots.txt"))
            return [record["title"] for record in getattr(scrapers, name)(url, query)]

    saved, seconds, found = _saved(name, url, probe), [], []
    for search in (lambda: ours(url), lambda: ours(saved), theirs):
        start = time.monotonic()
        found.append(search())
        seconds.append(time.monotonic() - start)
    assert found[0] == found[1] == found[2]
    by_url, known, peer = seconds
    return Row(
        f"{name}: the wait for {len(found[0])} records",
        f"{by_url:.1f} s; saved, {known:.1f} s",
        f"MechanicalSoup {peer:.1f} s; ratios {by_url / peer:.2f} and {known / peer:.2f}",
        "at most 0.5",
    )


def _speed(name: str, url: str) -> list[Row]:
    def ours(site):
        client = tsurube.Client(delay=0)
        return lambda query: [record.title for record in client.search(site, query)]

    def theirs(query):
        return [record["title"] for record in getattr(scrapers, name)(url, query)]

    earlier = EARLIER[name]
    saved = _saved(name, url, earlier)
    expected = list(map(theirs, QUERIES))
    assert list(map(ours(url), QUERIES)) == list(map(ours(saved), QUERIES)) == expected
    passes = [
        (
            _ms(lambda query: ours(url)(query)),
            _ms(ours(url), earlier),
            _ms(ours(saved), earlier),
            _ms(theirs, earlier),
        )
        for _ in range(5)
    ]
    *own, peer = map(min, zip(*passes, strict=True))
    return [
        Row(
            f"{name}: first search; later ones; saved",
            "; ".join(f"{ms:.1f}" for ms in own) + " ms",
            f"MechanicalSoup {peer:.1f} ms; ratios " + "; ".join(f"{ms / peer:.2f}" for ms in own),
            "at most 0.4; 0.4; 0.25",
        )
    ]


def _cold(name: str, url: str) -> list[Row]:
    cold = cold_run([TSURUBE, "search", url, QUERY, "--all", "--delay", "0"])
    script = cold_run([sys.executable, scrapers.__file__, name, url, QUERY])
    return [
        Row(
            f"{name}: from a cold start",
            f"{cold.cpu_ms:.0f} ms",
            f"MechanicalSoup {script.cpu_ms:.0f} ms; ratio {cold.cpu_ms / script.cpu_ms:.2f}",
            "at most 0.5",
        ),
        Row(
            f"{name}: peak memory",
            f"{cold.megabytes:.0f} MB",
            f"MechanicalSoup {script.megabytes:.0f} MB",
            "under 80 MB",
        ),
    ]


def _ms(search: Callable[[str], object], earlier: str | None = None) -> float:
    """Mean CPU milliseconds for a query. With no `earlier` search, each is a site's first."""
    caches, seconds = content_caches(), 0.0
    for query in QUERIES:
        if not earlier or query == QUERIES[0]:
            for cache in caches:
                cache.cache_clear()
            if earlier:
                search(earlier)
            gc.collect()
            gc.freeze()  # Neither side should pay for the other's garbage.
        start = time.process_time()
        search(query)
        seconds += time.process_time() - start
    return seconds * 1000 / len(QUERIES)
