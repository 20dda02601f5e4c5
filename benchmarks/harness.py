"""What every benchmark shares: a row of the table, a timer, the corpus and its scorers."""

import gc
import json
import os
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

TSURUBE = str(Path(sys.executable).with_name("tsurube"))
_SCRATCH = tempfile.TemporaryDirectory(prefix="tsurube-benchmarks-")


class Row(NamedTuple):
    """One measured figure. `beside` names the peer or baseline, with its figure and the ratio."""

    measure: str
    tsurube: str
    beside: str = ""
    target: str = ""


def scratch(name: str) -> Path:
    """A path in a folder that is removed when the run ends."""
    return Path(_SCRATCH.name, name)


@cache
def unpacked(corpus: Path) -> Path:
    """The folder that holds a corpus's `pages/`."""
    folder = scratch(f"{corpus.parent.name}-{corpus.name}")  # Several corpora have a `more`.
    with tarfile.open(corpus / "pages.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running(command: list[object], port: int | None) -> Iterator[None]:
    """A server, once it listens on its port."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet) as server:
        try:
            while port and server.poll() is None:
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield
        finally:
            server.kill()


def read_jsonl(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def score(corpus: Path, predictions: Iterable[object]) -> Any:
    """What the corpus's own scorer makes of some predictions."""
    path = scratch("predictions.jsonl")
    path.write_text("".join(json.dumps(row) + "\n" for row in predictions))
    scorer = (corpus.parent if corpus.name == "more" else corpus) / "score.py"
    return json.loads(subprocess.check_output([sys.executable, scorer, corpus, path]))


def content_caches() -> list[Any]:
    """The bounded caches. Unbounded ones hold vocabularies, which a process loads once."""
    modules = [module for name, module in sys.modules.items() if name.startswith("tsurube.")]
    found = {value for module in modules for value in vars(module).values() if callable(value)}
    return [f for f in found if hasattr(f, "cache_info") and f.cache_info().maxsize]


def cpu_ms(work: Callable[[Any], object], items: list[Any], repeat: int = 3) -> float:
    """Mean CPU milliseconds for an item, in the best of some passes. None profits from the last."""
    passes = []
    for _ in range(repeat):
        for kept in content_caches():
            kept.cache_clear()
        gc.collect()
        gc.freeze()  # Neither side should pay for searching the benchmark's own data for garbage.
        start = time.process_time()
        for item in items:
            work(item)
        passes.append(time.process_time() - start)
    return min(passes) * 1000 / len(items)


def bare_parse_ms(pages: list[bytes]) -> float:
    """The floor under every figure: selectolax's Lexbor parser on the same bytes."""
    return cpu_ms(LexborHTMLParser, pages)


class Cold(NamedTuple):
    cpu_ms: float
    megabytes: float


def cold_run(command: list[Any], repeat: int = 7) -> Cold:
    """The least CPU and peak memory that a command takes in a process of its own."""
    # A child's peak starts from its parent's, so a bare interpreter is the parent.
    measure = (
        "import os, subprocess, sys;"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, used = os.wait4(child.pid, 0);"
        "print((used.ru_utime + used.ru_stime) * 1000, used.ru_maxrss / 1024);"
        "sys.exit(bool(status))"
    )
    launcher = [sys.executable, "-S", "-c", measure, *command]
    # pip compiles what it installs; in a checkout, the first run does.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    runs = [
        subprocess.run(launcher, capture_output=True, check=True, env=env) for _ in range(repeat)
    ]
    return min(Cold(*map(float, run.stdout.split())) for run in runs)
