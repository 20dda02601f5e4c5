"""Twenty further applications, with their stock templates.

MediaWiki, DokuWiki, WordPress in two themes, cgit, gitweb, Fossil, Trac, Django's admin,
Flask-Admin, Mercurial, Swish-e, Kiwix, public-inbox, Shaarli, Adminer, Redmine, Gitea, SQLAdmin and
Django REST framework each hold the same 147 invented notes. Each is searched from its URL alone,
with `--all`, for words that 50, 24, 2, 1 and no notes have, and again after `add`. A search is
right if it exits 0 with one record for each of those notes and no other. Kiwix's own pages leave
out one of the 50, so that search can only exit 3. It needs the Debian packages in
`benchmarks/applications/packages.txt`, and Gitea's program, whose path goes in `GITEA`.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.applications import more_stock, stock
from benchmarks.applications.stock import TITLES
from benchmarks.harness import TSURUBE, Row, free_port, running, scratch

APPLICATIONS = stock.APPLICATIONS | more_stock.APPLICATIONS
WORDS = ("avon", "lantern", "quokka", "zeppelin", "marzipan")
OPTIONS = ("--delay", "0", "--ignore-robots")


def run(shared: Path) -> Iterator[Row]:
    by_url, saved = Counter(), Counter()
    for name in APPLICATIONS:
        with application(name) as url:
            by_url.update(outcome(name, url, word) for word in WORDS)
            file = scratch(f"{name}.json")
            subprocess.run([TSURUBE, "add", file, url, *OPTIONS], capture_output=True)
            saved.update(outcome(name, file, word) for word in WORDS)
    for how, counts in (("by URL", by_url), ("saved", saved)):
        right = counts["right"] + counts["titled otherwise"]
        yield Row(
            f"searches right, {how}",
            f"{right} of {counts.total()}",
            f"{counts['right']} with the notes' own titles",
        )
        yield Row(f"wrong with exit status 0, {how}", str(counts["wrong"]), "", "0")


@contextmanager
def application(name: str) -> Iterator[str]:
    """Serve one, and give the URL to start from."""
    folder, port = scratch(f"stock-{list(APPLICATIONS).index(name)}"), free_port()
    folder.mkdir()
    commands, path = APPLICATIONS[name](folder, port)
    with ExitStack() as stack:
        for command in commands:
            stack.enter_context(running(command, port if command is commands[-1] else None))
        yield f"http://127.0.0.1:{port}{path}"


def outcome(name: str, site: object, word: str) -> str:
    done = subprocess.run(
        [TSURUBE, "search", str(site), word, "--all", *OPTIONS], capture_output=True, text=True
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    wanted = sorted(title for title in TITLES if word in title.lower())
    found = [[title for title in TITLES if title in row["text"]] for row in rows]
    times = (
        2 if name == "MediaWiki" else 1
    )  # It lists a page for its title, and again for its text.
    if done.returncode:
        verdict = "failed"
    elif set(map(tuple, found)) != {(title,) for title in wanted} or len(rows) != times * len(
        wanted
    ):
        verdict = "wrong"
    elif all(own[0] in (row["title"] or "") for own, row in zip(found, rows, strict=True)):
        return "right"
    else:
        verdict = "titled otherwise"
    said = f"{len(rows)} of {len(wanted)}, exit {done.returncode}. {done.stderr.strip()}"
    how = "saved" if str(site).endswith(".json") else "by URL"
    print(f"{name}, {how}, {word}: {verdict}, {said}", file=sys.stderr)
    return verdict
