"""Records found with no example, on saved result pages whose labels are model-labelled.

The scorer that picks the list is cross-validated in five folds grouped by site. The rules that
propose lists and that cut, align and name fields are not trained, but were tuned on these same
pages, so expect less on other sites. The scorer's features were chosen on them too. An empty page
counts as right if it gives no record, even if it doesn't say that it is empty. The peer is
Scrapling's `find_similar`, which is given the first title. As in the corpus's own baseline, each
record's text, title, link and fields (by tag path) are then read; it names and types nothing.
Times are CPU time with parsing, and every cache of page content is emptied before each page that
is inferred.
"""

import logging
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scrapling import Selector

from benchmarks.harness import (
    Row,
    bare_parse_ms,
    content_caches,
    cpu_ms,
    read_jsonl,
    score,
    unpacked,
)
from training.records import examples, fit
from tsurube.html import Tree
from tsurube.pager import find_next
from tsurube.records import Hints, find_records
from tsurube.records.rank import HINT_WEIGHTS

FOLDS = 5
# The scorer's key, what it is called here, the best tool with no example, and the target.
FIGURES = (
    ("record_f1", "record F1", "0.80", "0.96"),
    ("page_exact", "pages exactly right", "0.58", "0.90"),
    ("title_accuracy", "titles right", "0.74", "0.95"),
    ("url_accuracy", "links right", "0.92", "0.97"),
    ("field_alignment", "field alignment", "0.64", "0.88"),
)


def run(shared: Path) -> list[Row]:
    corpus = shared / "corpus" / "records"
    pages = [page for page in read_jsonl(corpus / "gold.jsonl") if "records" in page]
    for page in pages:
        page["data"] = (unpacked(corpus) / page["source"]).read_bytes()
    speed = _speed([page for page in pages if page["records"]])
    return [*_accuracy(corpus, pages), *speed, _growth()]


def _accuracy(corpus: Path, pages: list[Any]) -> list[Row]:
    data = examples(corpus)
    sites = sorted({page["site"] for page in pages})
    predictions = []
    for fold in range(FOLDS):
        held = set(sites[fold::FOLDS])
        weights = fit([example for example in data if example.site not in held]) | HINT_WEIGHTS
        with patch("tsurube.records.rank.trained_weights", return_value=weights):
            predictions += [_predict(page) for page in pages if page["site"] in held]
    got = score(corpus, predictions)
    rows = [
        Row(name, f"{got[key]:.3f}", f"best with no example, as the corpus reports: {best}", target)
        for key, name, best, target in FIGURES
    ]
    for key, name, best, target in (
        ("empty", "pages with no result right", "1 of 6", "5 of 6"),
        ("single", "pages with one result right", "0 of 5", "4 of 5"),
    ):
        count = got[f"{key}_pages"]
        right = f"{round(got[f'{key}_accuracy'] * count)} of {count}"
        rows.append(Row(name, right, f"largest repeated siblings, as reported: {best}", target))
    return rows


def _predict(page: Any) -> dict[str, Any]:
    records = find_records(Tree(page["data"], page["url"])).records
    rows = [{"text": r.text, "title": r.title, "url": r.url, "fields": r.fields} for r in records]
    return {"source": page["source"], "records": rows}


def _speed(pages: list[Any]) -> list[Row]:
    logging.getLogger("scrapling").setLevel(logging.ERROR)
    for page in pages:
        page["rule"] = find_records(Tree(page["data"], page["url"])).rule
        page["text"] = page["data"].decode(page["encoding"], "replace")
    titled = [page for page in pages if page["records"][0]["title"]]
    caches = content_caches()

    def infer(page: Any) -> None:
        for cache in caches:
            cache.cache_clear()
        tree = Tree(page["data"], page["url"])
        find_records(tree)
        find_next(tree)

    def apply(page: Any) -> None:
        find_records(Tree(page["data"], page["url"]), Hints(rule=page["rule"]))

    ours, peer = cpu_ms(infer, titled), cpu_ms(_find_similar, titled)
    known, bare = cpu_ms(apply, pages), bare_parse_ms([page["data"] for page in pages])
    return [
        Row(
            "records and next page, a page",
            f"{ours:.1f} ms",
            f"Scrapling: {peer:.1f} ms; tsurube is {peer / ours:.2f} times as fast",
            "2 times as fast",
        ),
        Row(
            "records by a known rule, a page",
            f"{known:.1f} ms",
            f"bare parse: {bare:.2f} ms; {known / bare:.1f} times that",
            "3 times the bare parse",
        ),
    ]


def _find_similar(page: Any) -> list[dict[str, Any]]:
    """Find the first title, then its like, and widen each to its record."""
    title = page["records"][0]["title"][:30]
    first = Selector(page["text"], url=page["url"] or "").find_by_text(title, partial=True)
    if not first:
        return []
    titles = [first, *first.find_similar()]
    lines = [[one, *one.iterancestors()] for one in titles]
    holders: dict[object, int] = {}
    for line in lines:
        for element in line:
            holders[element._root] = holders.get(element._root, 0) + 1
    records = [[e for e in line if holders[e._root] == 1][-1:] or line[:1] for line in lines]
    return [_peer_record(title, record) for title, (record,) in zip(titles, records, strict=True)]


def _peer_record(title: Any, record: Any) -> dict[str, Any]:
    fields: dict[str, str] = {}

    # Scrapling has no fields of its own. Its lxml tree is the quickest way to them.
    def collect(element: Any, path: str) -> None:
        own = " ".join("".join([element.text or "", *(k.tail or "" for k in element)]).split())
        if own:
            fields[path] = f"{fields[path]} {own}" if path in fields else own
        for kid in element.iterchildren("*"):
            collect(kid, f"{path}/{kid.tag}")

    collect(record._root, "")
    links = title._root.xpath("ancestor-or-self::a/@href") or record._root.xpath(".//a/@href")
    url = title.urljoin(links[0]) if links else None
    return {
        "text": record.get_all_text(),
        "title": title.get_all_text(),
        "url": url,
        "fields": fields,
    }


def _growth() -> Row:
    def table(rows: int) -> str:
        row = '<tr><td><a href="/b/{0}">Book {0}</a><td>Author {0}<td>${0}.50'
        return "<table><tr><th>Title<th>Author<th>Price" + "".join(map(row.format, range(rows)))

    def read(page: str) -> None:
        assert len(find_records(Tree(page)).records) == page.count("<tr>") - 1

    small, large = (cpu_ms(read, [table(rows)], repeat=1) for rows in (5_000, 50_000))
    beside = f"5,000 rows: {small / 1000:.2f} s; {large / small:.1f} times that"
    return Row("a page of 50,000 rows", f"{large / 1000:.1f} s", beside, "linear: about 10 times")
