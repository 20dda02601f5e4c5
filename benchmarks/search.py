"""Searching real applications.

The applications of `sites/` must be running (`./sites up`). Exactness is what their own
`check.py` reports, from the URL alone and with no option for the two that need a browser; tsurube
was developed against them. The peer is a MechanicalSoup scraper written for each of two sites
(`benchmarks/peers/scrapers.py`), which follows Next. Both sides read every page of each query's
results. Times are the client's CPU. In a running process they are the mean over six different
queries, in the best of five passes. A site's first search starts with a new client and nothing
remembered. Later searches, and those of a saved site, follow a search for yet another word, and no
query is repeated while anything is remembered. A cold start searches for "garden". Requests are
counted as pages, without robots.txt, which the peer doesn't read; at one pace they are the wait.
"""

import gc
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from requests import Session

import tsurube
from benchmarks.harness import TSURUBE, Row, cold_run, content_caches, scratch
from benchmarks.peers import scrapers

QUERY = "garden"
QUERIES = ["garden", "lantern", "harbor", "orchard", "crimson", "amber"]
EARLIER = "whitfield"


def run(shared: Path) -> list[Row]:
    listed = json.loads(subprocess.check_output([shared / "sites/sites", "list"]))
    urls = {site["name"]: site["url"] for site in listed}
    compared = [row for name in ("namazu", "datasette") for row in _compare(name, urls[name])]
    return [_exact(shared / "sites", list(urls)), *compared]


def _exact(sites: Path, names: list[str]) -> Row:
    command = [sites / "check.py", sites / "queries.jsonl", "--run", TSURUBE, "--timeout=120"]
    command += [f"--site={name}" for name in names]
    printed = subprocess.run([*command, "--", "--delay", "0"], stdout=subprocess.PIPE).stdout
    totals = json.loads(printed.splitlines()[-1])
    return Row("queries exactly right", f"{totals['exact']} of {totals['queries']}", "", "all")


def _compare(name: str, url: str) -> list[Row]:
    tsurube.add(saved := scratch(f"{name}.json"), url, probe=EARLIER, delay=0)
    return [_requests(name, url, saved), *_speed(name, url, saved)]


def _requests(name: str, url: str, saved: Path) -> Row:
    def ours(site):
        folder = scratch(f"{name}-pages-{site == saved}")
        list(tsurube.search(site, QUERY, delay=0, save_pages=folder))
        return len(list(folder.glob("*.html")))

    with patch.object(Session, "send", autospec=True, side_effect=Session.send) as sent:
        count = len(list(getattr(scrapers, name)(url, QUERY)))
    return Row(
        f"{name}: requests for {count} records",
        f"{ours(url)}; saved, {ours(saved)}",
        f"MechanicalSoup {sent.call_count}",
        "half, where a page size is offered",
    )


def _speed(name: str, url: str, saved: Path) -> list[Row]:
    def ours(site):
        client = tsurube.Client(delay=0)
        return lambda query: [record.title for record in client.search(site, query)]

    def theirs(query):
        return [record["title"] for record in getattr(scrapers, name)(url, query)]

    assert list(map(ours(url), QUERIES)) == list(map(theirs, QUERIES))
    passes = [
        (
            _ms(lambda query: ours(url)(query)),
            _ms(ours(url), EARLIER),
            _ms(ours(saved), EARLIER),
            _ms(theirs, EARLIER),
        )
        for _ in range(5)
    ]
    first, later, known, peer = map(min, zip(*passes, strict=True))
    cold = cold_run([TSURUBE, "search", url, QUERY, "--all", "--delay", "0"])
    script = cold_run([sys.executable, scrapers.__file__, name, url, QUERY])
    return [
        *(
            Row(
                f"{name}: {which} in a running process",
                f"{ms:.1f} ms",
                f"MechanicalSoup {peer:.1f} ms; ratio {ms / peer:.2f}",
                f"at most {target}",
            )
            for which, ms, target in (
                ("a site's first search", first, 0.4),
                ("later searches", later, 0.4),
                ("a saved site", known, 0.25),
            )
        ),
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
