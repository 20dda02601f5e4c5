"""The columns of records, on saved result pages whose columns are model-labelled.

Each column of 76 corpus pages is good, poorly named or cut, or junk (a command, a bare label or a
copy). A column with no name, such as `text`, is never good. Columns were labelled by page and name,
so one that is new or renamed since counts as not good. The rules were tuned on all of these pages,
on the last 12 only after a first sight of them.

For tables, the peer's columns are those of `pandas.read_html` on the table that holds the records.
One counts as given if four in five of its cells are in the records' fields, labels included. Those
that are not given are commands and hidden labels, or cells that have some among their values.

The last two rows learn a rule on each half of a page's records, as two queries would. One compares
the values that both rules read in the second half. The other compares their columns: each that has
values in the other half should be in that half's rule too, under the same name.
"""

import io
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd
from msgspec.structs import replace

from benchmarks.harness import Row
from training.records_examples import labelled_pages
from tsurube.html import Tree
from tsurube.records import Hints, find_records
from tsurube.records.reading import apply, learn
from tsurube.rules import Rule
from tsurube.words import bare

# The fields of each record, by its text.
Fields = dict[str, dict[str, str]]
LABELS = json.loads(Path(__file__).with_name("columns_labels.json").read_text())


def run(shared: Path) -> list[Row]:
    pages = [page for page in labelled_pages(shared / "corpus") if page.get("records")]
    for page in pages:
        page["tree"] = Tree(page["data"], page["url"])
        page["listing"] = find_records(page["tree"])
    return [*_judged(pages), _beside_pandas(pages), *_on_other_records(pages)]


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
        fields = (field for record in listing.records for field in record.fields.items())
        labels = listing.rule.labels if listing.rule else ()
        ours = bare(" ".join([*labels, *map(" ".join, fields)]))
        frame = pd.read_html(io.StringIO(table.html), thousands=None, displayed_only=False)[0]
        for column in (frame.iloc[:, at] for at in range(frame.shape[1])):
            # The peer writes a float otherwise than the page did.
            cells = [str(cell) for cell in column.dropna() if isinstance(cell, str | int)]
            found = sum(all(bare(word) in ours for word in cell.split()) for cell in cells)
            given += [found >= 0.8 * len(cells)] if cells else []
    return Row("columns of pandas that are given too", f"{sum(given)} of {len(given)}")


def _on_other_records(pages: list[Any]) -> list[Row]:
    values, columns = [], []
    for page in pages:
        tree, listing = page["tree"], page["listing"]
        rule, half = listing.rule, len(listing.records) // 2
        if not rule or half < 4 or rule.run or rule.separator or len(listing.elements) < half:
            continue
        anchors = [elements[0] for elements in listing.elements]
        first, second = (learn(tree, some, Hints()) for some in (anchors[:half], anchors[half:]))
        if not (first.rule and second.rule):
            continue
        by_first, by_second = (_read(tree, one, rule.scope) for one in (first.rule, second.rule))
        for record in second.records:
            own = [name for name in first.rule.names if name in record.fields]
            values += [by_first.get(record.text, {}).get(n) == record.fields[n] for n in own]
        texts = [record.text for record in listing.records]
        columns += _alike(by_first, by_second, texts[half:])
        columns += _alike(by_second, by_first, texts[:half])
    return [
        Row("values that a rule reads alike in other records", f"{mean(values):.1%}"),
        Row("columns that other records give under the same name", f"{mean(columns):.1%}"),
    ]


def _read(tree: Tree, rule: Rule, scope: str) -> Fields:
    records = apply(tree, replace(rule, scope=scope)).records
    return {record.text: record.fields for record in records}


def _alike(ours: Fields, theirs: Fields, texts: list[str]) -> list[bool]:
    """For each of our columns that some records have, whether theirs has most of its values."""
    agree = defaultdict(list)
    for text in texts:
        for name, value in ours.get(text, {}).items():
            agree[name].append(theirs.get(text, {}).get(name) == value)
    return [mean(some) > 0.5 for some in agree.values()]
