"""Name a site's columns from what a live search shows."""

from collections.abc import Mapping

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.records import column_name, find_records
from tsurube.searching.first_page.visit import Answer
from tsurube.unify import concept


def echo_names(answer: Answer) -> dict[str, str]:
    """New names for columns of no known meaning in which a field's value came back."""
    records = answer.listing.records
    main = {p.label for p in answer.opened.form.parameters if p.main}
    names = {}
    for label in [label for label in answer.typed if label not in main]:
        name, typed = column_for(label), fold(answer.typed[label])
        columns = dict.fromkeys(column for record in records for column in record.fields)
        echoes = [c for c in columns if all(typed in fold(r.fields.get(c, "")) for r in records)]
        if typed and name not in columns and len(echoes) == 1 and is_unnamed(echoes[0]):
            names[echoes[0]] = name
    return names


def column_for(label: str) -> str:
    """The name of the column in which a field's value comes back."""
    return concept(label) or column_name(label)


def is_unnamed(column: str) -> bool:
    return concept(column) is None and column not in ("title", "image")


def renamed(answer: Answer, names: Mapping[str, str]) -> Answer:
    rule = answer.listing.rule
    if not names or rule is None:
        return answer
    hints = replace(answer.hints, rule=rule.renamed(names), selector=None)
    return replace(answer, listing=find_records(answer.page.tree, hints))
