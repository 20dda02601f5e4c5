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

INTRODUCTION = """# Benchmarks

`make benchmarks DATA=FOLDER` prints this page, and `AREAS="records pager"` a part of it. FOLDER
holds `corpus/` (saved pages with their labels and scorers) and `sites/` (ten search applications).
Neither is in the repository, since the pages belong to their sites. Each corpus has a README, and
a manifest that names the public repository and file of every page. Formasaurus needs an
environment of its own, whose interpreter goes in `FORMASAURUS_PYTHON`.

To train a model again, run `python -m training.NAME` on its corpus. NAME is `labels`, `kinds`,
`records`, `pager`, `unify` or `wrappers`, and each of those files says what it takes.

Speed is a ratio to a peer in the same run; it varies by a tenth or so between runs. A "bare parse"
is selectolax's Lexbor parser on the same bytes. Measured with Python {python} on {cores} cores
({machine}).

## First sight

The figures in the later sections come after tuning on the same data. These were taken once, on
data that had been kept unread, before anything was mended for it. They cannot be measured again,
and they are the better guide to a new site.

| measure | first sight |
| --- | --- |
| Labels, on 136 fields; those in Japanese; those in search forms | 0.94; 0.93; 0.89 |
| Record F1 and pages exactly right, on 55 pages | 0.93; 0.82 |
| Pages with no records right | 6 of 8 |
| Titles, links and field alignment, on 40 pages | 0.90; 0.95; 0.85 |
| Columns that are good, and junk, on 13 pages | 72%; 12% |
| Next-page F1, on the second part of the records corpus | 0.94 |
| Scripted pages whose request was learned, of the 8 that could be tried | 4 |
| Nine further registers | 3 whole, 5 honestly short, 1 wrongly called whole |

No recording of a real site was kept unread.
"""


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
        print(INTRODUCTION.format(python=python, cores=os.cpu_count(), machine=machine))
    for name in sys.argv[2:] or AREAS:
        print(section(name, Path(sys.argv[1]).resolve()), flush=True)
