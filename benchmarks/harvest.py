"""Harvesting a register.

The mock registers are those of `tests/registers.py`. The script beside each knows its fields, cap
and page size, and the first and last of its dates or fees. It halves a range, or lengthens a
prefix, for as long as the first page shows too many; under a silent cap it learns that only at the
last page. The applications are harvested from their URLs alone. Memory is the peak of a process
that stores made-up records, a thousand at a time, and then finds what has changed.
"""

import json
import math
import os
import string
import subprocess
import sys
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import tsurube
from benchmarks.harness import Row, cold_run, scratch
from tsurube.demo.server import serving

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from registers import TRADES, Register, entries, number_of

# The number of records, the form's boxes, the kind of cap, the cap, and the size of a page.
REGISTERS = [
    (2000, "words dates", "stated", 100, 100),
    (2000, "words dates", "silent", 100, 100),
    (2000, "words dates", "refusal", 100, 25),
    (2000, "words fees", "counted", 200, 20),
    (2000, "prefix", "stated", 100, 100),
    (2000, "prefix trades", "refusal", 200, 50),
    (10_000, "words trades dates", "total", 500, 50),
    (10_000, "dates trades", "silent", 250, 50),
    (100_000, "words trades dates", "stated", 1000, 100),
]
_STORING = """
import sys
from decimal import Decimal
from tsurube.store import changes, database, kept, records
from tsurube.values import Money
def record(n):
    fields = {"title": f"Entry {n}", "fee": f"${n % 977}"}
    typed = {"fee": Money(Decimal(n % 977), "USD")}
    return kept.Kept(fields["title"], f"https://a.example/{n}", "", fields, typed, "a")
with database.writing(sys.argv[1]) as db:
    run = records.Run(db, {"a": "https://a.example/"}, "")
    for start in range(0, int(sys.argv[2]), 1000):
        run.add([record(n) for n in range(start, start + 1000)])
    run.finish()
    assert sum(1 for _ in changes.changes(run, ["a"], ["a"])) == int(sys.argv[2])
    changes.close(run, ["a"], ["a"])
"""


def scripted_requests(site: Register) -> int:
    """What a script that was written for this register would send."""

    def cost(asked: dict[str, str], parts) -> int:
        count = len(site.matching(asked))
        hides = site.kind in ("silent", "counted")
        if count < site.cap + (not hides) or not (narrower := parts(asked)):
            return max(math.ceil(min(count, site.cap) / site.page_size), 1)
        first = math.ceil(site.cap / site.page_size) if site.kind == "silent" else 1
        return first + sum(cost(part, parts) for part in narrower)

    def dates(asked):
        low, high = (date.fromisoformat(asked[end]).toordinal() for end in ("from", "to"))
        if low == high:
            return [] if "trade" in asked else [asked | {"trade": t} for t in TRADES.split()]
        halves = (low, (low + high) // 2), ((low + high) // 2 + 1, high)
        return [
            {"from": str(date.fromordinal(a)), "to": str(date.fromordinal(b))} for a, b in halves
        ]

    def fees(asked):
        low, high = (round(float(asked[end]) * 100) for end in ("low", "high"))
        halves = (low, (low + high) // 2), ((low + high) // 2 + 1, high)
        return (
            [{"low": str(a / 100), "high": str(b / 100)} for a, b in halves] if low < high else []
        )

    def prefixes(asked):
        name = asked.get("name", "")
        name += " " * any(e.name.lower().startswith(f"{name} ") for e in site.matching(asked)[:1])
        return [{"name": name + letter} for letter in string.ascii_lowercase]

    if "dates" in site.boxes:
        days = [entry.day for entry in site.records]
        return 1 + cost({"from": min(days), "to": max(days)}, dates)
    if "fees" in site.boxes:
        return 1 + cost({"low": "0", "high": str(max(e.fee for e in site.records))}, fees)
    return 1 + cost({}, prefixes)


def harvested(site: Register, budget: int = 10_000):
    """The share of the records that came, each once, and the site's status."""
    with serving(site) as url:
        results = tsurube.harvest(url, budget=budget, delay=0)
        numbers = [number_of(record) for record in results]
    assert len(numbers) == len(set(numbers))
    return len(numbers) / len(site.records), results.sites[0]


def registers() -> Iterator[Row]:
    seed = int(os.environ.get("SEED", "7"))
    for count, boxes, kind, cap, size in REGISTERS:
        site = Register(entries(count, seed), tuple(boxes.split()), kind, cap, size)
        share, status = harvested(site)
        script = scripted_requests(site)
        yield Row(
            f"{count:,} records; {boxes.replace(' ', ', ')}; {kind} cap of {cap:,}, {size} a page",
            f"{share:.1%}{'' if status.complete else ', not proved,'} in "
            f"{site.requests:,} requests",
            f"script {script:,} ({site.requests / script:.2f}×)",
            "all, at most 1.3×",
        )
    for kind, size in (("stated", 50), ("stated", 10), ("silent", 25)):
        site = Register(entries(1500, seed), ("words",), kind, 50, size, demands=True)
        share, _ = harvested(site, 400)
        measure = f"1,500 records; only a keyword box; {kind} cap of 50, {size} a page"
        yield Row(measure, f"{share:.1%} in {site.requests} requests", "", "98% in 400")


def applications(shared: Path) -> Iterator[Row]:
    def ask(*action: str) -> str:
        return subprocess.check_output([shared / "sites/sites", *action], text=True)

    for site in json.loads(ask("list")):
        if site["name"] in ("sphinx", "datatables"):
            continue
        books = [json.loads(line) for line in ask("books", site["name"]).splitlines()]
        results = tsurube.harvest(site["url"], delay=0, budget=1000, browser=False)
        titles = [record.title or "" for record in results]
        headings = [book.get("heading") or book["title"] for book in books]
        reached = sum(any(heading in title for title in titles) for heading in headings)
        proved = "proved" if results.sites[0].complete else "not proved"
        found = f"{reached / len(books):.1%} in {results.sent} requests, {proved}"
        yield Row(
            f"{site['name']}: share of its books",
            found,
            f"{len(titles)} rows, {len(books)} books",
            "98%",
        )
    ask("verify")


def memory() -> Iterator[Row]:
    small, large = (
        cold_run([sys.executable, "-c", _STORING, scratch(f"{count}.db"), str(count)], repeat=1)
        for count in (100_000, 1_000_000)
    )
    yield Row(
        "Memory, storing 1,000,000 records",
        f"{large.megabytes:.0f} MB",
        f"100,000: {small.megabytes:.0f} MB",
        "flat",
    )
    yield Row("CPU for each stored record", f"{large.cpu_ms / 1000:.0f} µs")


def run(shared: Path) -> Iterator[Row]:
    yield from registers()
    yield from applications(shared)
    yield from memory()
