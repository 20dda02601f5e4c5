"""Name a site's columns from what a live search shows, and keep the names through a redesign."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from tsurube.html import fold
from tsurube.records import Listing, Record, column_name, find_records
from tsurube.sites.visit import Answer
from tsurube.unify import concept
from tsurube.values import parse_value

Fields = Mapping[str, str]


def echo_names(answer: Answer) -> dict[str, str]:
    """New names for columns of no known meaning in which a field's value came back."""
    records = answer.listing.records
    columns = dict.fromkeys(name for record in records for name in record.fields)
    main = {p.label for p in answer.opened.form.parameters if p.main}
    names = {}
    for label, typed in answer.typed.items():
        name = column_for(label)
        echoes = [
            c for c in columns if all(fold(typed) in fold(r.fields.get(c, "")) for r in records)
        ]
        fresh = label not in main and name not in columns and typed.strip()
        if fresh and len(echoes) == 1 and is_unnamed(echoes[0]):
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


def old_names(samples: Sequence[Fields], records: Sequence[Record]) -> dict[str, str]:
    """For each column that holds values seen before, the name that they had then."""
    known = {(fold(value), name) for sample in samples for name, value in sample.items()}
    names: dict[str, list[str]] = {}
    for value, name in known:
        names.setdefault(value, []).append(name)
    cells = {(column, fold(value)) for record in records for column, value in record.fields.items()}
    votes = Counter((column, old) for column, value in cells for old in names.get(value, ()))
    found: dict[str, str] = {}
    for column, old in sorted(votes, key=lambda pair: (-votes[pair], pair[0] != pair[1], pair)):
        if column not in found and old not in found.values():
            found[column] = old
    # A column that now bears a name that belongs to another steps aside.
    for column in {column for column, _ in cells} - found.keys():
        if column in found.values():
            found[column] = f"{column} 2"
    return found


def has_shifted(samples: Sequence[Fields], listing: Listing) -> bool:
    """Whether a saved rule, though it still matches, now puts values under the wrong names."""
    for name in {name for sample in samples for name in sample}:
        before = [sample[name] for sample in samples if name in sample]
        now = [record for record in listing.records if name in record.fields]
        was_typed = len(before) > 1 and all(parse_value(value, name) for value in before)
        if was_typed and len(now) > 1 and not any(name in record.typed for record in now):
            return True
    # A value may turn up in another column by chance, which costs only a probe to find out.
    return any(new != old for new, old in old_names(samples, listing.records).items())
