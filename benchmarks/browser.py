"""Searching with a browser, on the eight queries for Sphinx, whose results need JavaScript.

Each contender is one Python process that runs the queries one after another with the same Chromium,
timed by the wall clock from its start to its exit, in the better of two rounds. The Playwright
scripts are told the selectors. For each query they open the page, type, click and wait for the
network to go idle; one keeps its browser and opens a new context, the other starts a browser each
time. tsurube runs with no delay between requests. The sites must be up and the machine otherwise
idle. The browser's code was developed against this site.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import Row, read_jsonl
from tsurube.web.browser.chromium import find_chromium

_START = "import json, sys\nurl, chromium, *queries = sys.argv[1:]\n"
_TSURUBE = """
import tsurube
for query in queries:
    print(json.dumps([r.title for r in tsurube.search(url, query, browser=True, delay=0)]))
"""
_PLAYWRIGHT = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    browser = None
    for query in queries:
        browser = browser or playwright.chromium.launch(executable_path=chromium or None)
        page = browser.new_context().new_page()
        page.goto(url)
        page.fill("input[name=q]", query)
        with page.expect_navigation(wait_until="networkidle"):
            page.click("input[type=submit]")
        print(json.dumps(page.locator("ul.search > li > a").all_inner_texts()))
        page.context.close()
"""
_RESTARTING = _PLAYWRIGHT + "        browser = browser.close()\n"


def run(shared: Path) -> list[Row]:
    sites = shared / "sites"
    url = json.loads(subprocess.check_output([sites / "sites", "list", "sphinx"]))[0]["url"]
    cases = [case for case in read_jsonl(sites / "queries.jsonl") if case["site"] == "sphinx"]

    def race(script: str) -> tuple[float, int]:
        arguments = [url, find_chromium() or "", *(case["query"] for case in cases)]
        start = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _START + script, *arguments])
        seconds, answers = time.perf_counter() - start, map(json.loads, printed.splitlines())
        return seconds, sum(sorted(a) == c["titles"] for a, c in zip(answers, cases, strict=True))

    # The contenders take turns, so that a busy spell of the machine doesn't fall on one of them.
    rounds = [[race(script) for script in (_TSURUBE, _PLAYWRIGHT, _RESTARTING)] for _ in range(2)]
    (ours, right), (kept, peer_right), (restarted, _) = map(min, zip(*rounds, strict=True))
    count = len(cases)
    return [
        Row(
            "queries exactly right",
            f"{right} of {count}",
            f"Playwright {peer_right} of {count}",
            "all",
        ),
        Row(
            "wall time",
            f"{ours:.1f} s",
            f"Playwright, one browser {kept:.1f} s, {ours / kept:.2f}×",
            "0.5×",
        ),
        Row(
            "wall time",
            f"{ours:.1f} s",
            f"Playwright, a browser a query {restarted:.1f} s, {ours / restarted:.2f}×",
            "0.5×",
        ),
    ]
