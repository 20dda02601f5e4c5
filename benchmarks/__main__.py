"""Run the benchmarks and print their tables: python -m benchmarks DATA [AREA]..."""

import importlib
import inspect
import os
import platform
import sys
from pathlib import Path

AREAS = (
    "submit",
    "search",
    "replay",
    "frameworks",
    "stock",
    "labels",
    "kinds",
    "records",
    "columns",
    "pager",
    "wrappers",
    "unify",
    "many_sites",
    "serve",
    "browser",
    "scripted",
    "bulk",
    "values",
    "harvest",
    "interfaces",
)

INTRODUCTION = Path(__file__).with_name("introduction.md")


def section(area: str, shared: Path) -> str:
    """An area's heading, method and table, as Markdown."""
    module = importlib.import_module(f"benchmarks.{area}")
    title, _, method = (inspect.getdoc(module) or area).partition("\n")
    rows = [("measure", "tsurube", "beside it", "target"), ("---",) * 4, *module.run(shared)]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"## {title.removesuffix('.')}\n\n{method.strip()}\n\n{table}\n"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not sys.argv[2:]:
        python, machine = platform.python_version(), platform.machine()
        print(
            INTRODUCTION.read_text("utf-8").format(
                python=python, cores=os.cpu_count(), machine=machine
            )
        )
    for name in sys.argv[2:] or AREAS:
        print(section(name, Path(sys.argv[1]).resolve()), flush=True)
