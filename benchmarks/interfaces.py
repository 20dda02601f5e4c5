"""Every job, through every interface.

Each job runs on a usual input and on ten times that, by the clock, best of two. A command's time
includes starting Python; REST and MCP calls go to a running server, with a new query each time.
Searches go to a made-up shop in another process, 20 records a page with no delay, and the peer is
a MechanicalSoup scraper written for it. `forms`, `records` and `discover` read recipe pages, which
none of them was tuned on. `learn`, `extract` and `find` read the shop's crawled pages. The peers of
those jobs are in their own sections; here they stand beside the bare parse of the same pages.
Start-up is CPU time over the bare interpreter's, on the result page of median size.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from urllib.request import urlopen

from mcp import Client, StdioServerParameters

import tsurube
from benchmarks import made_up_shop
from benchmarks.harness import TSURUBE, Row, bare_parse_ms, cold_run, scratch, unpacked
from benchmarks.peers import scrapers
from benchmarks.serve import running_server

_fresh = count()


def run(shared: Path) -> list[Row]:
    recipes = sorted(unpacked(shared / "corpus/values").glob("pages/*.*/*.html"))
    with ExitStack() as stack:
        small, large = (
            dict(_jobs(stack.enter_context(made_up_shop.running(50 * scale)), recipes, scale))
            for scale in (1, 10)
        )
    rows = [
        Row(name, f"{ms:,.1f} ms, then {large[name][0]:,.1f} ms", _beside(beside, large[name][1]))
        for name, (ms, beside) in small.items()
    ]
    return [*_start_up(shared), *rows]


def _beside(small: dict[str, float], large: dict[str, float]) -> str:
    return "; ".join(
        f"{name} {ms:,.1f} ms, then {large[name]:,.1f} ms" for name, ms in small.items()
    )


def _start_up(shared: Path) -> Iterator[Row]:
    pages = sorted(
        unpacked(shared / "corpus/records").glob("pages/*"), key=lambda p: p.stat().st_size
    )
    page = pages[len(pages) // 2]
    bare = cold_run([sys.executable, "-c", "pass"]).cpu_ms
    for arguments in (["--help"], ["forms", page], ["records", page]):
        over = cold_run([TSURUBE, *arguments]).cpu_ms - bare
        yield Row(
            f"start-up: `{arguments[0]}`", f"{over:.0f} ms", f"Python {bare:.0f} ms", "under 150 ms"
        )


def _jobs(shop: str, recipes: list[Path], scale: int) -> Iterator[tuple[str, tuple[float, dict]]]:
    folder = scratch(f"interfaces-{scale}")
    folder.mkdir()

    def new(ending: str) -> str:
        return str(folder / f"{next(_fresh)}.{ending}")

    def both(name, call, arguments, **beside):
        """`arguments` is a function, since some commands need a new file each time."""
        yield f"{name}, Python", (_ms(call), beside)
        command = [TSURUBE, name.partition(" ")[0]]
        ms = _ms(lambda: _command([*command, *arguments()]))
        yield f"{name}, command", (ms, {})

    pages = [str(path) for path in recipes[:: len(recipes) // (20 * scale)][: 20 * scale]]
    bare = {"bare parse": bare_parse_ms([Path(p).read_bytes() for p in pages]) * len(pages)}
    for name, call in (
        ("forms", tsurube.read_forms),
        ("records", tsurube.read_records),
        ("discover", tsurube.discover),
    ):
        job = f"{name} (20 pages)"
        yield from both(job, lambda call=call: deque(call(pages), 0), lambda: pages, **bare)

    forms, rows = new("jsonl"), [r for r in tsurube.read_forms(recipes) if len(r["fields"]) > 2]
    Path(forms).write_text("".join(json.dumps(row) + "\n" for row in rows[: 12 * scale]))
    yield from both("unify (12 forms)", lambda: tsurube.unify_forms(forms), lambda: [forms])

    urls, sites, quick = [f"{shop}{n}/" for n in range(3 * scale)], new("json"), ["--delay", "0"]
    tsurube.add(sites, urls, delay=0)
    add = lambda: tsurube.add(new("json"), urls, delay=0)  # noqa: E731
    yield from both("add (3 sites)", add, lambda: [new("json"), *urls, *quick])
    yield from both("check (3 sites)", lambda: tsurube.check(sites), lambda: [sites])

    one, records = new("json"), 50 * scale
    tsurube.add(one, urls[0], delay=0)
    peer = {"MechanicalSoup": _ms(lambda: deque(scrapers.made_up_shop(urls[0], "garden"), 0))}
    name = "search (50 records)"

    def search():
        assert len(list(tsurube.search(one, "garden"))) == records

    yield from both(name, search, lambda: [one, "garden", "--all"], **peer)
    yield f"{name}, REST", (_rest(one, records), {})
    yield f"{name}, MCP", (asyncio.run(_mcp(one, records)), {})

    archive, crawl = new("warc.gz"), lambda path: tsurube.crawl(f"{shop}books/", path, delay=0)
    crawl(archive)
    arguments = lambda: [f"{shop}books/", "-o", new("warc.gz"), *quick]  # noqa: E731
    yield from both("crawl (50 pages)", lambda: crawl(new("warc.gz")), arguments)

    words, wrappers, db = new("txt"), new("json"), new("db")
    Path(words).write_text("\n".join(made_up_shop.AUTHORS[:5]))
    bare = {"bare parse": bare_parse_ms([made_up_shop.book(1).encode()]) * records}
    yield from both(
        "learn (50 pages)",
        lambda: tsurube.learn(archive, {"author": words}, output=wrappers),
        lambda: [archive, "--dict", f"author={words}", "-o", wrappers],
        **bare,
    )
    extract = lambda: tsurube.extract(wrappers, archive, db=db)  # noqa: E731
    yield from both("extract (50 pages)", extract, lambda: [wrappers, archive, "--db", db], **bare)
    condition = f"author~{made_up_shop.AUTHORS[-1].split()[-1]}"
    yield from both(
        "find (50 pages)", lambda: list(tsurube.find(db, [condition])), lambda: [db, condition]
    )
    with running_server(one, "--db", db) as (url, _):
        yield (
            "find (50 pages), REST",
            (_ms(lambda: urlopen(f"{url}/api/find?where={condition}").read()), {}),
        )


def _rest(sites: str, records: int) -> float:
    def search():
        with urlopen(f"{url}/api/search?q=garden+{next(_fresh)}&limit={records}") as answer:
            assert len(json.load(answer)["records"]) == records

    with running_server(sites) as (url, _):
        return _ms(search)


async def _mcp(sites: str, records: int) -> float:
    async def search() -> float:
        start, found = time.perf_counter(), 0
        asked = {"query": f"garden {next(_fresh)}", "limit": records}
        while found < records:
            answer = (await client.call_tool("search", asked)).structured_content
            found, asked = found + len(answer["records"]), {"cursor": answer["next"]}
        return (time.perf_counter() - start) * 1000

    async with Client(StdioServerParameters(command=TSURUBE, args=["mcp", sites])) as client:
        return min([await search() for _ in range(2)])


def _command(arguments: list[str]) -> None:
    ran = subprocess.run(arguments, capture_output=True)
    # Among recipe pages, `records` is in doubt about a few, and then exits with 3.
    assert ran.returncode in ((0, 3) if "records" in arguments else (0,)), ran.stderr


def _ms(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1000

    return min(once(), once())
