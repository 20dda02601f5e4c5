"""The columns of records, on saved result pages whose columns are model-labelled.

Each column of 40 pages from the corpus's second part is good, poorly named or cut, or junk (a
command, a bare label or a copy). Columns were labelled by page and name, so one that is new or
renamed since counts as not good. The rules were tuned on 27 of the pages from the start, and on the
other 13 after a first sight of them. For tables, the peer's columns are those of
`pandas.read_html` on the table that holds the records, and one counts as given if four in five of
its cells are in the records' fields. "Other records" learns on the first half of each page's
records, and compares what that rule reads in the second half with what is learned there.
"""

import io
import json
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
from msgspec.structs import replace

from benchmarks.harness import Row
from training.records_examples import labelled_pages
from tsurube.html import Tree
from tsurube.records import Hints, find_records
from tsurube.records.reading import apply, learn
from tsurube.words import bare

LABELS = json.loads(Path(__file__).with_name("columns_labels.json").read_text())


def run(shared: Path) -> list[Row]:
    pages = [page for page in labelled_pages(shared / "corpus") if page.get("records")]
    for page in pages:
        page["tree"] = Tree(page["data"], page["url"])
        page["listing"] = find_records(page["tree"])
    return [*_judged(pages), _beside_pandas(pages), _on_other_records(pages)]


def _judged(pages: list[Any]) -> list[Row]:
    verdicts = Counter[str]()
    for page in pages:
        labels, rule = LABELS.get(Path(page["source"]).stem), page["listing"].rule
        for name in rule.names if labels and rule else ():
            verdicts[next((key for key, names in labels.items() if name in names), "poor")] += 1
    total = verdicts.total()
    return [
        Row(f"columns that are {key}", f"{verdicts[key] / total:.0%} of {total}", "", target)
        for key, target in (("good", "85%"), ("junk", "3%"))
    ]


def _beside_pandas(pages: list[Any]) -> Row:
    given = []
    for page in pages:
        listing = page["listing"]
        first = listing.elements[0] if listing.elements else ()
        table = first[0].closest("table") if len(first) == 1 and first[0].tag == "tr" else None
        if table is None or table.select_one("table"):
            continue
        ours = bare(
            " ".join(value for record in listing.records for value in record.fields.values())
        )
        frame = pd.read_html(io.StringIO(table.html), thousands=None, displayed_only=False)[0]
        for column in (frame.iloc[:, at] for at in range(frame.shape[1])):
            # The peer writes a float otherwise than the page did.
            cells = [str(cell) for cell in column.dropna() if isinstance(cell, str | int)]
            found = sum(all(bare(word) in ours for word in cell.split()) for cell in cells)
            given += [found >= 0.8 * len(cells)] if cells else []
    return Row("columns of pandas that are given too", f"{sum(given)} of {len(given)}")


def _on_other_records(pages: list[Any]) -> Row:
    same = total = 0
    for page in pages:
        tree, listing = page["tree"], page["listing"]
        rule, half = listing.rule, len(listing.records) // 2
        if not rule or half < 4 or rule.run or rule.separator or len(listing.elements) < half:
            continue
        anchors = [elements[0] for elements in listing.elements]
        first, second = (learn(tree, some, Hints()) for some in (anchors[:half], anchors[half:]))
        if not first.rule:
            continue
        read = apply(tree, replace(first.rule, scope=rule.scope)).records
        by_text = {record.text: record.fields for record in read}
        for record in second.records:
            for name in first.rule.names:
                if name in record.fields:
                    total += 1
                    same += by_text.get(record.text, {}).get(name) == record.fields[name]
    return Row("values that a rule reads alike in other records", f"{same / total:.1%}")
