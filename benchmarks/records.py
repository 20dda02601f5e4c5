"""Records found with no example, on saved result pages whose labels are model-labelled.

Both parts of the corpus are scored together. The scorer that picks the list is cross-validated in
five folds grouped by site. The rules that propose lists and that cut, align and name fields are not
trained, but were tuned on these pages, so expect less on other sites. The scorer's signs were
chosen on them too. A page with no records counts as right if it gives none. The peer is
Scrapling's `find_similar`, which is given the first title. As in the corpus's own baseline, each
record's text, title, link and fields (by tag path) are then read; it names and types nothing.
Times are CPU time with parsing, and every cache of page content is emptied before each page that
is inferred.
"""

import json
import logging
import re
import shutil
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

from scrapling import Selector

from benchmarks.harness import (
    Row,
    bare_parse_ms,
    cold_run,
    content_caches,
    cpu_ms,
    score,
    scratch,
)
from training import records as training
from training.fitting import Choice, cross_validated, fold_of
from training.records_examples import INVENTED, labelled_pages
from tsurube.html import Tree
from tsurube.model import Linear
from tsurube.pager import find_next
from tsurube.records import Hints, find_records
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.evidence import Evidence
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.rank import rank
from tsurube.records.unread import with_skipped
from tsurube.records.widening import widened
from tsurube.rules import Rule
from tsurube.rules.records import apply_rule

# The scorer's key, what it is called here, the best tool with no example, and the target.
FIGURES = (
    ("record_f1", "record F1", "0.80", "0.975"),
    ("page_exact", "pages exactly right", "0.58", "0.93"),
    ("title_accuracy", "titles right", "0.74", "0.97"),
    ("url_accuracy", "links right", "0.92", "0.99"),
    ("field_alignment", "field alignment", "0.64", "0.92"),
    ("empty_accuracy", "pages with no records right", "0.17", "0.90"),
    ("single_accuracy", "pages with one record right", "0.00", "0.80"),
)


def run(shared: Path) -> list[Row]:
    pages = [page for page in labelled_pages(shared / "corpus") if "records" in page]
    speed = _speed([page for page in pages if page["records"]])
    return [*_accuracy(shared, pages), _pruning(pages), *speed, _growth(), _memory()]


def _accuracy(shared: Path, pages: list[Any]) -> list[Row]:
    corpus, examples = shared / "corpus", training.examples(shared)
    scorers = cross_validated(
        examples,
        training.fit,
        lambda e: None if e.choice.site == INVENTED else fold_of(e.choice.site),
    )
    for page in pages:
        with patch(
            "tsurube.records.lists.rank.trained", return_value=scorers[fold_of(page["site"])]
        ):
            page["listing"] = find_records(Tree(page["data"], page["url"]))
    got = _scored(corpus, pages)
    rows = [
        Row(name, f"{got[key]:.3f}", f"best with no example, on the first part: {best}", target)
        for key, name, best, target in FIGURES
    ]
    answered = [page for page in pages if page["listing"].records]
    for name, doubted in (("with a warning", True), ("without one", False)):
        some = [page for page in answered if bool(page["listing"].doubt) == doubted]
        right = round((_scored(corpus, some)["page_exact"] or 0) * len(some))
        rows.append(
            Row(f"pages exactly right, of those given records {name}", f"{right} of {len(some)}")
        )
    real = [e.choice for e in examples if e.is_real_search]
    right = sum(_is_right(choice, scorers[fold_of(choice.site)].full) for choice in real)
    return [*rows, Row("real searches read right, with their hints", f"{right} of {len(real)}")]


def _is_right(choice: Choice, scorer: Linear) -> bool:
    scores = list(map(scorer.score, choice.signs))
    return choice.right[scores.index(max(scores))]


def _pruning(pages: list[Any]) -> Row:
    """Whether it matters that hopeless lists are not described."""

    def outcome(evidence: Evidence, *, every: bool) -> object:
        best = rank(evidence, every=every)[0].reading
        return (len(best), best.span) if isinstance(best, Candidate) else type(best)

    known = (Evidence(Outline(Tree(page["data"], page["url"])), Hints()) for page in pages)
    same = sum(outcome(one, every=False) == outcome(one, every=True) for one in known)
    return Row("pages read the same with no list passed over", f"{same} of {len(pages)}")


def _scored(corpus: Path, pages: list[Any]) -> Any:
    """The figures of the corpus's own scorer, for pages of both its parts."""
    folder = scratch("records-together")
    folder.mkdir(exist_ok=True)
    shutil.copy(corpus / "records" / "score.py", folder)
    gold = ({key: page[key] for key in ("source", "base", "tags", "records")} for page in pages)
    (folder / "gold.jsonl").write_text("".join(json.dumps(page) + "\n" for page in gold))
    return score(folder, map(_prediction, pages))


def _prediction(page: Any) -> dict[str, Any]:
    records = page["listing"].records
    rows = [{"text": r.text, "title": r.title, "url": r.url, "fields": r.fields} for r in records]
    return {"source": page["source"], "records": rows}


def _speed(pages: list[Any]) -> list[Row]:
    logging.getLogger("scrapling").setLevel(logging.ERROR)
    for page in pages:
        page["rule"] = with_skipped(find_records(Tree(page["data"], page["url"]))).rule
        # lxml refuses a text that opens with an XML declaration.
        page["text"] = re.sub(
            r"^\W*<\?xml[^>]*>", "", page["data"].decode(page["encoding"], "replace")
        )
    titled = [page for page in pages if page["records"][0]["title"]]
    caches = content_caches()

    def infer(page: Any) -> None:
        for cache in caches:
            cache.cache_clear()
        tree = Tree(page["data"], page["url"])
        find_next(tree, records=find_records(tree).elements)

    def apply(page: Any) -> None:
        """What a saved site does with a page: its rule, its total and caps, and new columns."""
        tree, rule = Tree(page["data"], page["url"]), page["rule"]
        hints = Hints(rule=rule)
        widened(
            tree, find_records(tree, hints), None, hints, lambda new: new.name not in rule.names
        )

    def apply_alone(page: Any) -> None:
        apply_rule(Tree(page["data"], page["url"]), page["rule"] or Rule())

    ours, peer = cpu_ms(infer, titled), cpu_ms(_find_similar, titled)
    alone = cpu_ms(apply_alone, pages)
    known, bare = cpu_ms(apply, pages), bare_parse_ms([page["data"] for page in pages])
    return [
        Row(
            "records and next page, a page",
            f"{ours:.1f} ms",
            f"Scrapling: {peer:.1f} ms; tsurube is {peer / ours:.2f} times as fast",
            "as fast",
        ),
        Row(
            "records by a known rule, a page",
            f"{known:.1f} ms",
            f"bare parse: {bare:.2f} ms; {known / bare:.1f} times that",
            "3 times the bare parse",
        ),
        Row(
            "of that, the parse and the rule's fields, links and types",
            f"{alone:.1f} ms",
            f"{alone / bare:.1f} times the bare parse",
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


def _memory() -> Row:
    page = scratch("long-table.html")
    rows = "".join(f"<tr><td>{number % 10}<td>a" for number in range(200_000))
    page.write_text(f"<table><tr><th>Number<th>Letter{rows}")
    code = (
        "import sys, tsurube;"
        "assert len(tsurube.parse(open(sys.argv[1], 'rb').read()).records) == 200_000"
    )
    used = cold_run([sys.executable, "-c", code, page], repeat=1)
    return Row("memory for a table of 200,000 rows", f"{used.megabytes:.0f} MB", "", "200 MB")
