"""Run the benchmarks and print their tables: python -m benchmarks DATA [AREA]..."""

import importlib
import inspect
import sys
from pathlib import Path

AREAS = (
    "submit",
    "search",
    "labels",
    "kinds",
    "records",
    "pager",
    "wrappers",
    "unify",
    "many_sites",
    "serve",
    "browser",
    "bulk",
    "interfaces",
)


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
    for name in sys.argv[2:] or AREAS:
        print(section(name, Path(sys.argv[1]).resolve()), flush=True)
