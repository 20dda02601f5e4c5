"""Bulk work: `extract` on 100,000 pages, and `find` in a database of as many.

`extract` runs as a command, into a database, on a folder in which the values corpus's 200 pages of
a camera shop recur under 100,000 names. One worker reads a tenth of them, and the rates are
compared. The wall-clock ratio needs two idle cores; the ratio of CPU times shows what two cores
allow. Memory is the peak of the largest process. The cost of a page in a gzipped WARC file is
measured on 5,000 pages, start-up included.

The database is made up: ten ingredients a page, drawn by Zipf's law from 20,000 names and each
with an amount, and a price. The `find` command is timed from opening the file to writing its
last JSON line, start-up aside. The Python call also makes objects of every row's values.
"""

import gzip
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import accumulate, cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Row, bare_parse_ms, cpu_ms, scratch, unpacked
from tsurube.batch.learning import learn
from tsurube.cli.find import command as find_command
from tsurube.store import Extracted, count, entry, find, stored

PAGES, _ARCHIVED = 100_000, 5000
_QUERIES = (
    (["ingredients~ナス"], {}),
    (["ingredients~卵"], {"limit": 100}),
    (["ingredients~garlic"], {}),
    (["ingredients~ナス", "ingredients!~卵", "price<=1000"], {}),
    (["price<=10000"], {"limit": 100}),
    (["price>=19500"], {}),
    (["ingredients~卵"], {"sort": "-price", "limit": 100}),
    (["ingredients~卵"], {}),
)
# Runs a command, then reports the peak memory of the largest process, in kilobytes.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class _Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    megabytes: float


def run(shared: Path) -> list[Row]:
    return [*_extract_rows(shared / "corpus" / "values"), *_find_rows()]


def _extract_rows(corpus: Path) -> list[Row]:
    site, wrappers = unpacked(corpus) / "pages" / "camera-amazon", scratch("wrappers.json")
    names = ("manufacturer", "model", "price")
    learn(site, {n: corpus / "dictionaries" / f"camera-{n}.txt" for n in names}, output=wrappers)
    paths, archive = sorted(site.iterdir()), scratch("pages.warc.gz")
    for number, path in enumerate(islice(cycle(paths), PAGES)):
        folder = scratch("many") / str(number * 10 // PAGES)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.html").hardlink_to(path)
    pages = [path.read_bytes() for path in paths]
    archive.write_bytes(b"".join(map(_record, range(_ARCHIVED), cycle(pages))))
    archived = _extract(wrappers, archive, _ARCHIVED, workers=1)
    one = _extract(wrappers, scratch("many") / "0", PAGES // 10, workers=1)
    two = _extract(wrappers, scratch("many"), PAGES, workers=2)
    size, packed = sum(map(len, pages)) / len(pages), archive.stat().st_size / _ARCHIVED
    return [
        Row(
            f"CPU for a page of {size / 1000:.0f} kB, from file to database",
            f"{one.cpu_ms:.2f} ms",
            f"bare parse {bare_parse_ms(pages):.2f} ms",
        ),
        Row(f"the same from WARC, at {packed / 1000:.0f} kB a page", f"{archived.cpu_ms:.2f} ms"),
        Row("core-hours for a billion such pages", f"{archived.cpu_ms * 1e9 / 3.6e6:,.0f}"),
        Row(
            f"memory for {PAGES:,} pages",
            f"{two.megabytes:.0f} MB",
            f"{one.megabytes:.0f} MB for {PAGES // 10:,}",
            "300 MB",
        ),
        Row(
            "pages a second with two workers",
            f"{1000 / two.wall_ms:,.0f}",
            f"one worker {1000 / one.wall_ms:,.0f}, {one.wall_ms / two.wall_ms:.2f}×",
            "1.7×",
        ),
        Row("the same ratio from CPU times", f"{2 * one.cpu_ms / two.cpu_ms:.2f}×"),
    ]


def _extract(wrappers: Path, pages: Path, total: int, workers: int) -> _Cost:
    db = scratch(f"{total}.db")
    command = ["-m", "tsurube", "extract", wrappers, pages, "--db", db, f"--workers={workers}"]
    cpu, start = _children_cpu(), time.monotonic()
    peak = subprocess.check_output([sys.executable, "-c", _MEASURED, sys.executable, *command])
    wall, cpu = time.monotonic() - start, _children_cpu() - cpu
    assert count(db) > 0.9 * total
    return _Cost(wall * 1000 / total, cpu * 1000 / total, int(peak) / 1024)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _record(number: int, page: bytes) -> bytes:
    url = f"https://shop.example/{number}"
    head = f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: {url}\r\nContent-Type: text/html"
    return gzip.compress(
        f"{head}\r\nContent-Length: {len(page)}\r\n\r\n".encode() + page + b"\r\n\r\n", 1
    )


def _find_rows() -> Iterator[Row]:
    db = scratch("recipes.db")
    entries = list(map(entry, _recipes()))
    start = time.process_time()
    total = sum(1 for _ in stored(db, ["ingredients", "price"], entries))
    yield Row("pages stored in a CPU second", f"{total / (time.process_time() - start):,.0f}")
    del entries
    for conditions, options in _QUERIES:

        def rows(query: tuple[list[str], dict]) -> int:
            return sum(1 for _ in find(db, query[0], **query[1]))

        arguments = [*conditions, *(f"--{name}={value}" for name, value in options.items())]
        with Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            printing = cpu_ms(partial(find_command, standalone_mode=False), [[str(db), *arguments]])
        query = conditions, options
        beside = f"{rows(query):,} rows; from Python {cpu_ms(rows, [query]):.1f} ms"
        yield Row(f"`find {' '.join(arguments)}`", f"{printing:.1f} ms", beside, "50 ms")


def _recipes() -> Iterator[Extracted]:
    chance = random.Random(0)
    letters = ("".join(map(chr, range(0x30A2, 0x30F3))), "abcdefghiklmnoprstuvy")
    names = ["".join(chance.choices(letters[n % 2], k=3 + n % 2 * 4)) for n in range(20_000)]
    names[2], names[20], names[30] = "卵", "ナス", "garlic"
    weights = list(accumulate(1 / rank for rank in range(1, len(names) + 1)))
    for number in range(PAGES):
        chosen = chance.choices(names, cum_weights=weights, k=10)
        values = {
            "ingredients": [f"{name} {chance.randint(1, 300)}g" for name in chosen],
            "price": [f"{chance.randint(100, 20_000):,}円"],
        }
        yield Extracted(f"https://recipes.example/{number}", values)
