"""Real searches, for the signs that need a query and the form's page.

They are the recordings of public sites, and the queries of the applications, which must be running.
Both say what each record shows, and not where it stands.
"""

import json
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch
from urllib.parse import urlsplit

import tsurube
from benchmarks.harness import read_jsonl
from tsurube.html import Tree, text
from tsurube.records import Hints
from tsurube.records.lists.choice import choose

# What the recordings' "nothing found" pages stand for.
NONSENSE = "qzxjvkwq"


class Search(NamedTuple):
    """A site's answer, and a text from each record of the whole search."""

    site: str
    name: str
    tree: Tree
    hints: Hints
    marks: list[str]


def searches(data: Path) -> Iterator[Search]:
    yield from _recorded(data / "corpus" / "replay")
    yield from _of_applications(data / "sites")


def _recorded(corpus: Path) -> Iterator[Search]:
    with tarfile.open(corpus / "recordings.tar.xz") as archive:
        recordings = {m.name: json.load(file) for m in archive if (file := archive.extractfile(m))}
    for case in read_jsonl(corpus / "cases.jsonl"):
        exchanges = recordings[f"{case['id']}.json"]
        roles = [step["role"] for step in case["steps"]]
        pages = {r: Tree(e["body"], e["url"]) for r, e in zip(roles, exchanges, strict=True)}
        form, site = pages["form"], urlsplit(exchanges[0]["url"]).netloc.removeprefix("www.")
        answer = pages.get("results") or pages["submit"]
        if not answer.is_json:
            hints = Hints(_typed(case["args"], form), form)
            yield Search(site, case["id"], answer, hints, case["expected"])
        if nothing := pages.get("nothing"):
            yield Search(site, f"{case['id']}, nothing", nothing, Hints((NONSENSE,), form), [])


def _typed(arguments: list[str], form: Tree) -> tuple[str, ...]:
    """Those values of a command line that are not choices in a menu."""
    choices = set(map(text, form.body.select("option, label")))
    values = [one.partition("=")[2] for one in arguments if "=" in one]
    query = [] if arguments[0].startswith("--") else arguments[:1]
    return tuple(query + [value for value in values if value not in choices])


def _of_applications(folder: Path) -> Iterator[Search]:
    listed = json.loads(subprocess.check_output([folder / "sites", "list"]))
    urls = {site["name"]: site["url"] for site in listed if "JavaScript" not in site["notes"]}
    for query in read_jsonl(folder / "queries.jsonl"):
        if site := query["site"] in urls and query["site"]:
            name = f"{site} {query['query']} {query.get('fields', '')}".strip()
            yield Search(site, name, *_first_answer(urls[site], query), query["titles"])


def _first_answer(url: str, query: Any) -> tuple[Tree, Hints]:
    """The first page that a search asks the list finder about, and what it tells it."""
    with (
        patch("tsurube.records.find.choose", wraps=choose) as asked,
        tsurube.Client(delay=0) as client,
        suppress(tsurube.TsurubeError),  # The page is wanted even if it is misread.
    ):
        list(client.search(url, query["query"] or None, fields=query.get("fields"), limit=1))
    tree, hints = next(call.args[:2] for call in asked.call_args_list if call.args[1].before)
    return tree, Hints(hints.query, hints.before)
