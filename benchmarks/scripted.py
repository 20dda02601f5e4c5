"""Scripted sites, searched by their own requests.

Twelve pages built on libraries from npm: Vue, React, Alpine, AngularJS, htmx, DataTables, Grid.js,
Tabulator, Bootstrap Table, InstantSearch, List.js and Fuse.js, over json-server,
json-graphql-server, ItemsJS and a few lines of Express. The pages around the libraries are ours, in
`benchmarks/scripted_apps`. It needs Node.js. Each site is added with no option, and then searched
for five queries, to the last page, with the browser and with it forbidden. Records are the same if
their titles, links, fields and typed values are. Fuse.js matches loosely in the page, so keeping
the browser is right for it. The Playwright script is told the selectors and keeps its browser; both
sides read the first page of the Vue site for eight queries, by the wall clock, in a process that is
running.
"""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import tsurube
from benchmarks.harness import TSURUBE, Row, cold_run, scratch
from tsurube.web.browser.chromium import find_chromium

APPS = Path(__file__).with_name("scripted_apps")
# `add` learns from single words of titles, so it has asked none of these.
QUERIES = ["okafor", "Winter Café", "o'neill", "& Other", "zeppelin"]
TIMED = ["garden", "lantern", "harbor", "orchard", "crimson", "amber", "river", "atlas"]


@contextmanager
def running() -> Iterator[dict[str, str]]:
    """The applications' URLs by name. SCRIPTED_MODULES may name a node_modules that is ready."""
    if not (modules := os.environ.get("SCRIPTED_MODULES")):
        shutil.copy(APPS / "package.json", scratch("package.json"))
        subprocess.run(
            ["npm", "install", "--ignore-scripts", "--silent"], cwd=scratch(""), check=True
        )
        modules = str(scratch("node_modules"))
    command, env = ["node", APPS / "server.js"], os.environ | {"NODE_PATH": modules}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env
    ) as server:
        yield json.loads(server.stdout.readline())


def run(shared: Path) -> list[Row]:
    with running() as urls:
        outcomes = {name: _outcome(name, url) for name, url in urls.items()}
        ours, theirs = _race(urls["vue"])
        cold = cold_run([TSURUBE, "search", scratch("vue.json"), "garden", "--delay", "0"], 3)
    free = [same for same in outcomes.values() if same is not None]
    kept = ", ".join(name for name, same in outcomes.items() if same is None) or "none"
    return [
        Row(
            "sites searched with no browser", f"{len(free)} of {len(urls)}", f"kept it: {kept}", "6"
        ),
        Row(
            "queries with the browser's records",
            f"{sum(free)} of {len(free) * len(QUERIES)}",
            "",
            "all",
        ),
        Row(
            "a search",
            f"{ours * 1000:.0f} ms",
            f"Playwright {theirs * 1000:.0f} ms; {theirs / ours:.0f} times as fast",
            "20 times",
        ),
        Row("peak memory of the command", f"{cold.megabytes:.0f} MB", "", "under 80 MB"),
    ]


def _outcome(name: str, url: str) -> int | None:
    """How many queries give the browser's records. None if the site needs the browser."""
    path = scratch(f"{name}.json")
    (added,) = tsurube.add(path, url, delay=0)
    if not added.saved or (added.saved.settings.browser and not added.saved.endpoint):
        return None

    def records(query: str, browser: bool) -> list[object]:
        found = tsurube.search(path, query, browser=browser, delay=0)
        return [(record.title, record.url, record.fields, record.typed) for record in found]

    same = 0
    for query in QUERIES:
        with suppress(tsurube.TsurubeError):
            same += records(query, False) == records(query, True)
    return same


def _race(url: str) -> tuple[float, float]:
    """Each side's seconds for a search, in the best of three rounds."""
    from playwright.sync_api import sync_playwright

    def ours(query: str) -> list[str]:
        found = tsurube.search(scratch("vue.json"), query, pages=1, browser=False, delay=0)
        return [record.title for record in found]

    def theirs(query: str) -> list[str]:
        page.goto(url)
        page.fill("input[type=search]", query)
        page.click("form button")
        page.wait_for_selector("article")
        return page.locator("article h2").all_inner_texts()

    def seconds(search) -> float:
        start = time.perf_counter()
        for query in TIMED:
            search(query)
        return (time.perf_counter() - start) / len(TIMED)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        assert list(map(ours, TIMED)) == list(map(theirs, TIMED))
        rounds = [(seconds(ours), seconds(theirs)) for _ in range(3)]
    return min(one for one, _ in rounds), min(other for _, other in rounds)
