"""Searching real applications.

The applications of `sites/` must be running (`./sites up`). Exactness is what their own
`check.py` reports for the five that need no JavaScript; tsurube was developed against them. The
peer is a MechanicalSoup scraper written for each of two sites (`benchmarks/peers/scrapers.py`).
Both sides search for "garden" and read every page; tsurube starts from the URL alone. Times are
the client's CPU, the best of several runs of the same search.
"""

import json
import subprocess
import sys
from pathlib import Path

import tsurube
from benchmarks.harness import TSURUBE, Row, cold_run, cpu_ms
from benchmarks.peers import scrapers

QUERY = "garden"


def run(shared: Path) -> list[Row]:
    listed = json.loads(subprocess.check_output([shared / "sites/sites", "list"]))
    urls = {site["name"]: site["url"] for site in listed}
    compared = [row for name in ("namazu", "datasette") for row in _speed(name, urls[name])]
    return [_exact(shared / "sites", [name for name in urls if name != "sphinx"]), *compared]


def _exact(sites: Path, names: list[str]) -> Row:
    command = [sites / "check.py", sites / "queries.jsonl", "--run", TSURUBE]
    command += [f"--site={name}" for name in names]
    printed = subprocess.run([*command, "--", "--delay", "0"], stdout=subprocess.PIPE).stdout
    totals = json.loads(printed.splitlines()[-1])
    return Row("queries exactly right", f"{totals['exact']} of {totals['queries']}", "", "all")


def _speed(name: str, url: str) -> list[Row]:
    def ours(query):
        return [record.title for record in tsurube.search(url, query, delay=0)]

    def theirs(query):
        return [record["title"] for record in getattr(scrapers, name)(url, query)]

    assert ours(QUERY) == theirs(QUERY)
    warm, peer = (cpu_ms(side, [QUERY] * 5) for side in (ours, theirs))
    cold = cold_run([TSURUBE, "search", url, QUERY, "--all", "--delay", "0"])
    script = cold_run([sys.executable, scrapers.__file__, name, url, QUERY])
    return [
        Row(
            f"{name}: a search in a running process",
            f"{warm:.1f} ms",
            f"MechanicalSoup {peer:.1f} ms; ratio {warm / peer:.2f}",
            "at most 0.33",
        ),
        Row(
            f"{name}: from a cold start",
            f"{cold.cpu_ms:.0f} ms",
            f"MechanicalSoup {script.cpu_ms:.0f} ms; ratio {cold.cpu_ms / script.cpu_ms:.2f}",
            "at most 1.2",
        ),
        Row(
            f"{name}: peak memory",
            f"{cold.megabytes:.0f} MB",
            f"MechanicalSoup {script.megabytes:.0f} MB",
            "under 80 MB",
        ),
    ]
