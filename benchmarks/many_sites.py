"""Searching many sites at once.

Fifty copies of the sample shops run on loopback in another process, and each takes 200 ms over
every request. A search reads robots.txt and the first page of results, and before that the form of
the one shop in three that has a token. So fifty are compared with the slowest shop by itself. Times
are by the clock, the best of three, from Python and for the whole command.
"""

import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import tsurube
from benchmarks.harness import TSURUBE, Row, scratch
from tsurube.demo.server import serving
from tsurube.demo.shops import SHOPS
from tsurube.web import network
from tsurube.web.robots import RobotsCopies

SITES, SECONDS = 50, 0.2


def run(shared: Path) -> list[Row]:
    command, pipe = [sys.executable, "-m", __name__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as shops:
        urls = shops.stdout.readline().split()
        files = [scratch(f"shops-{number}.json") for number in range(len(SHOPS) + 1)]
        for path, some in zip(files, [*urls[: len(SHOPS)], urls], strict=True):
            tsurube.add(path, some, delay=0)
        return [_row(name, way, files) for name, way in (("Python", _call), ("command", _command))]


def _call(path: Path) -> None:
    network.shared().robots = RobotsCopies()
    results = tsurube.search(path, "Soseki", pages=1)
    assert len(list(results)) == 5 * len(results.sites)


def _command(path: Path) -> None:
    subprocess.run([TSURUBE, "search", path, "Soseki"], check=True, capture_output=True)


def _row(name, way, files) -> Row:
    def seconds(path):
        start = time.perf_counter()
        way(path)
        return time.perf_counter() - start

    *alone, many = (min(seconds(path) for _ in range(3)) for path in files)
    beside = f"one site {min(alone):.2f} to {max(alone):.2f} s; ratio {many / max(alone):.2f}"
    return Row(f"{SITES} sites, {name}", f"{many:.2f} s", beside, "at most 1.5")


def _slow(shop):
    return lambda call: time.sleep(SECONDS) or shop(call)


if __name__ == "__main__":
    with ExitStack() as stack:
        kinds = islice(cycle(SHOPS), SITES)
        print(*(stack.enter_context(serving(_slow(kind()))) for kind in kinds), flush=True)
        sys.stdin.read()
