"""The server.

`tsurube serve`, two made-up sites of three pages and the clients each run in a process of their
own on one machine, over loopback and with no delay between requests. Every title holds the word
that was searched for and its site's name, so an answer that reached the wrong client shows.

Under load, each client asks again as soon as it has an answer. Half of the words are new, and half
are drawn from 50 that all clients share; a third of the searches follow their cursor to page two.
Memory is the server's resident set, compared from when its cache has filled.

Beside a hanging site, a third site takes every search and never answers. Half of the clients search
all three, and the other half one that works.

What the server adds is the median time of a search for a new word on one site through HTTP, less
that of the same search called from Python, in alternation. On a busy machine that includes
waiting for a core, so the difference in mean CPU time is given too.
"""

import asyncio
import multiprocessing
import random
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import aiohttp
import psutil
from aiohttp import web

from benchmarks.harness import Row, scratch
from tsurube.client import add, search
from tsurube.sites.file import load_sites

CLIENTS, SECONDS, SHARED_WORDS, PAIRS = 200, 60, 50, 300
SITES, PAGE_SIZE, PAGES = ("east", "west"), 10, 3
STUCK = "stuck"
FORM = '<form action="find" role="search"><input name="q"><button>Search</button></form>'


def run(shared: Path) -> list[Row]:
    with _sites() as base:
        for path, names in ((scratch("one.json"), SITES[:1]), (scratch("two.json"), SITES)):
            for name in names:
                add(path, f"{base}/{name}/", name=name, probe="garden", delay=0)
        with running_server(scratch("one.json")) as (url, process):
            added = asyncio.run(_overhead(url, process, scratch("one.json")))
        with running_server(scratch("two.json")) as (url, process):
            loaded = asyncio.run(_load(url, process))
        return [*loaded, *_beside_hanging(scratch("two.json")), *added]


def _beside_hanging(path: Path) -> list[Row]:
    with _sites() as base:
        add(path, f"{base}/{STUCK}/", name=STUCK, probe="garden", delay=0)
        with running_server(path) as (url, _):
            statuses, waits = asyncio.run(_ask_beside_hanging(url))
    failed, count = sum(n for status, n in statuses.items() if status >= 500), statuses.total()
    return [
        Row("beside a hanging site: 5xx responses", str(failed), f"of {count:,} answers", "0"),
        Row("the slowest answer for all sites", f"{max(waits['']):.1f} s", "", "25 s and a little"),
        Row("the slowest for a site that works", f"{max(waits['/sites/east']):.1f} s"),
    ]


async def _ask_beside_hanging(url: str) -> tuple[Counter[int], dict[str, list[float]]]:
    statuses, waits = Counter[int](), {"": list[float](), "/sites/east": list[float]()}
    end = time.monotonic() + SECONDS

    async def client(session: aiohttp.ClientSession, number: int, scope: str) -> None:
        chance = random.Random(number)
        while (start := time.monotonic()) < end:
            word = f"own{chance.getrandbits(48)}"
            async with session.get(f"{url}/api{scope}/search?q={word}") as response:
                answer = await response.json()
            waits[scope].append(time.monotonic() - start)
            statuses[response.status] += 1
            assert response.status != 200 or answer["records"][0]["title"].startswith(word)

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(client(session, n, list(waits)[n % 2]) for n in range(CLIENTS)))
    return statuses, waits


async def _overhead(url: str, server: psutil.Process, path: Path) -> list[Row]:
    file = load_sites(path)

    async def direct(word: str) -> int:
        return len([record async for record in search(file, word, pages=1)])

    async def served(word: str) -> int:
        async with session.get(f"{url}/api/search?q={word}") as response:
            return len((await response.json())["records"])

    async def timed(way: Callable[[str], Awaitable[int]], word: str) -> float:
        start = time.perf_counter()
        assert await way(word) == PAGE_SIZE
        return (time.perf_counter() - start) * 1000

    async with aiohttp.ClientSession(raise_for_status=True) as session:
        await direct("garden"), await served("garden")  # The first search imports much.
        own_cpu, server_cpu, pairs = 0.0, -sum(server.cpu_times()[:2]), []
        for number in range(PAIRS):
            own_cpu -= time.process_time()
            alone = await timed(direct, f"w{number}")
            own_cpu += time.process_time()
            pairs.append((alone, await timed(served, f"w{number}")))
        server_cpu += sum(server.cpu_times()[:2])
        cached = median([await timed(served, "w0") for _ in range(PAIRS)])
    clock = [median(times) for times in zip(*pairs, strict=True)]
    cpu = [seconds * 1000 / PAIRS for seconds in (own_cpu, server_cpu)]
    return [
        Row(
            f"{kind} that the server adds to a search",
            f"{through - alone:.1f} ms",
            f"{through:.1f} ms served, {alone:.1f} ms from Python",
            "under 5 ms",
        )
        for kind, (alone, through) in (("time", clock), ("CPU time", cpu))
    ] + [Row("a search answered from the cache", f"{cached:.1f} ms")]


async def _load(url: str, server: psutil.Process) -> list[Row]:
    counts, waits, memory = Counter[str](), list[float](), list[float]()
    end = time.monotonic() + SECONDS

    async def client(session: aiohttp.ClientSession, number: int) -> None:
        chance = random.Random(number)
        while time.monotonic() < end:
            common = f"common{chance.randrange(SHARED_WORDS)}"
            word = chance.choice([common, f"own{chance.getrandbits(48)}"])
            asked = {"q": word}
            for page in range(chance.choice([1, 1, 2])):
                start = time.perf_counter()
                async with session.get(f"{url}/api/search", params=asked) as response:
                    answer = await response.json()
                waits.append(time.perf_counter() - start)
                counts["5xx" if response.status >= 500 else str(response.status)] += 1
                if response.status != 200:
                    break
                titles = [record["title"] for record in answer["records"]]
                counts["wrong"] += titles != [t for s in SITES for t in _titles(s, word, page)]
                asked = {"cursor": answer["next"]}

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        clients = asyncio.gather(*(client(session, number) for number in range(CLIENTS)))
        while time.monotonic() < end:
            await asyncio.sleep(1)
            memory.append(server.memory_info().rss / 2**20)
        await clients
    third = len(memory) // 3
    middle, last = max(memory[third : 2 * third]), max(memory[2 * third :])
    slow = f"median {median(waits):.2f} s, 99th percentile {quantiles(waits, n=100)[-1]:.2f} s"
    return [
        Row(f"answers to {CLIENTS} clients in {SECONDS} s", f"{counts['200']:,}", slow),
        Row("5xx responses", str(counts["5xx"]), f"{counts['429']:,} refused with 429", "0"),
        Row("answers with a wrong, missing or misplaced record", str(counts["wrong"]), "", "0"),
        Row("peak memory in the last third", f"{last:.0f} MB", f"{middle:.0f} MB before", "flat"),
    ]


def _titles(site: str, word: str, page: int) -> list[str]:
    return [f"{word} from {site}, part {page * PAGE_SIZE + n}" for n in range(PAGE_SIZE)]


async def _page(request: web.Request) -> web.Response:
    word, page = request.query.get("q"), int(request.query.get("page", 0))
    body = FORM
    if request.match_info["site"] == STUCK and (word or "").startswith("own"):
        await asyncio.sleep(10 * SECONDS)
    if word and re.fullmatch(r"garden|[a-z]+\d+", word):
        rows = "".join(
            f'<tr><td><a href="book/{page}{n}">{title}</a><td>Writer {n}<td>${n + 5}.50'
            for n, title in enumerate(_titles(request.match_info["site"], word, page))
        )
        body += f"<table><tr><th>Title<th>Author<th>Price{rows}</table>"
        body += f'<a rel="next" href="find?q={word}&amp;page={page + 1}">Next</a>' * (
            page + 1 < PAGES
        )
    elif word is not None:
        body += "<p>No results found.</p>"
    return web.Response(text=body, content_type="text/html")


def _run_sites(listener: socket.socket) -> None:
    app = web.Application()
    app.router.add_get("/{site}/{page:.*}", _page)
    web.run_app(app, sock=listener, print=None, access_log=None)


@contextmanager
def _sites() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.get_context("spawn").Process(target=_run_sites, args=(listener,))
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.kill()
            process.join()


@contextmanager
def running_server(path: Path | str, *options: str) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "tsurube", "serve", str(path), "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline() if process.stderr else ""
            yield re.findall(r"http://[\d.:]+", said)[0], psutil.Process(process.pid)
        finally:
            process.terminate()
            sys.stderr.write(process.communicate()[1].removeprefix("Ctrl-C stops the server.\n"))
