"""Applications on real frameworks.

Each is a small register of permits, built from a framework's stock parts, and searched with
`--all --no-browser`. A search is right if it exits 0 with exactly the expected permits, in order.
The WebForms pages run on Mono (Debian's `mono-devel`). htmx and Turbo come from npm, and their
pages are also searched in Chromium, to compare what the real scripts send. No server of JSF is
packaged for Debian, so that is measured only on recordings.
"""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.applications import hypermedia
from benchmarks.harness import TSURUBE, Row, free_port, running, scratch
from tsurube.demo.server import serving

OAKS = range(1, 95, 2)
WEBFORMS = {
    "Grid.aspx": (["oak"], OAKS),
    "Arrows.aspx": (["oak"], OAKS),
    "Panel.aspx": (["oak"], OAKS),
    "List.aspx": (["oak"], OAKS),
    "Towns.aspx": (["-f", "County=South", "-f", "Town=Dale"], range(3, 95, 4)),
    "Tabs.aspx": (["-f", "Applicant=Ito"], range(3, 95, 3)),
    "Chosen.aspx": (["oak", "-f", "Town=Brook", "--agree"], range(1, 95, 4)),
}


def run(shared: Path) -> list[Row]:
    with _mono() as url:
        wrong = [page for page, case in WEBFORMS.items() if not _is_right(f"{url}/{page}", *case)]
    rows = [Row("WebForms searches right", _tally(WEBFORMS, wrong))]
    subprocess.run(
        ["npm", "install", "--prefix", scratch("npm"), "htmx.org@2", "@hotwired/turbo@8"],
        check=True,
        capture_output=True,
    )
    answer, sent = hypermedia.application(scratch("npm") / "node_modules"), set()

    def app(call):
        asked = call.form()
        if asked.get("q") == "oak":
            names = ("HX-Request", "HX-Target", "HX-Trigger-Name", "Turbo-Frame")
            sent.add((call.method, call.path, *asked.items(), *map(call.headers.get, names)))
        return answer(call)

    wrong, unlike = [], []
    with serving(app) as url:
        for style in hypermedia.STYLES:
            sent.clear()
            wrong += [style] * (not _is_right(url + style, ["oak"], OAKS))
            ours = sent.copy()
            sent.clear()
            _is_right(url + style, ["oak"], OAKS, "--browser")
            unlike += [style] * (ours != sent)
    rows.append(Row("htmx and Turbo searches right", _tally(hypermedia.STYLES, wrong)))
    return [*rows, Row("the same requests as the real scripts", _tally(hypermedia.STYLES, unlike))]


def _tally(cases: dict, wrong: list[str]) -> str:
    return f"{len(cases) - len(wrong)} of {len(cases)}" + f" (not {', '.join(wrong)})" * bool(wrong)


def _is_right(url: str, asked: list[str], expected: range, how: str = "--no-browser") -> bool:
    command = [TSURUBE, "search", url, *asked, "--all", "--delay", "0", how]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    found = [re.findall(r"P-\d+", line)[:1] for line in done.stdout.splitlines()]
    return done.returncode == 0 and found == [[f"P-{1000 + n}"] for n in expected]


@contextmanager
def _mono() -> Iterator[str]:
    sources = Path(__file__).with_name("applications")
    root = shutil.copytree(sources / "webforms", scratch("webforms"))
    (root / "bin").mkdir()
    host = root / "bin" / "WebFormsHost.exe"
    subprocess.run(
        ["mcs", "-r:System.Web", f"-out:{host}", sources / "WebFormsHost.cs"], check=True
    )
    port = free_port()
    with running(["mono", host, root, port], port):
        yield f"http://127.0.0.1:{port}"
