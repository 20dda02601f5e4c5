"""From the place of a page's records to their `Listing`: by a known rule, or by a new one."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress

from msgspec.structs import replace

from tsurube.html import Element, Tree, text
from tsurube.html.grid import cells_of
from tsurube.html.markup import child_elements
from tsurube.records.columns.learning import record_page, with_fields
from tsurube.records.joined_records import joined_records
from tsurube.records.listing import Hints, Listing
from tsurube.records.ungrouping import ungrouped
from tsurube.rules.edits import finds_nothing, with_columns
from tsurube.rules.labels import label_key
from tsurube.rules.records import (
    Found,
    Reading,
    Record,
    apply_rule,
    expanded,
    idle_fields,
    matches,
    typed,
)
from tsurube.rules.rule import TITLE, URL, Field, Rule, Separator
from tsurube.rules.runs import Run, runs_from
from tsurube.rules.selectors import selector_for
from tsurube.rules.tables import Tables, rows_of
from tsurube.safety import address_changes

_NO_HINTS = Hints()


def apply(tree: Tree, rule: Rule, hints: Hints = _NO_HINTS) -> Listing:
    """The records that a rule gives. One that has only a scope gets its fields from this page."""
    if rule.fields:
        reading = apply_rule(tree, rule, hints.before)
        return _listing(reading) if reading.records else Listing()
    return _learned(tree, matches(tree, rule), rule, hints)


def learned_rule(tree: Tree, rule: Rule, hints: Hints, odd: Collection[Element] = ()) -> Rule:
    """A rule with the same scope, and the fields of this page's records, the `odd` ones too."""
    scope = replace(rule, fields=(), labels=(), skipped=())
    page = record_page(tree, matches(tree, rule))
    if not page.found:
        return scope
    tops = [(one,) if isinstance(one, Element) else one for one in page.found]
    wanted = [number for number, run in enumerate(tops) if any(node in odd for node in run)]
    return with_fields(scope, page, hints.terms, hints.known, wanted=wanted)


def learn(
    tree: Tree,
    anchors: Sequence[Element],
    hints: Hints,
    *,
    run: bool = False,
    separator: Separator | None = None,
    opens: str | None = None,
) -> Listing:
    """The records that some elements are, begin or hold, and a rule that finds them again."""
    if run and (rows := _whole_rows(tree, runs_from(list(anchors)))):
        anchors, run = rows, False
    elif not (separator or opens):
        anchors, run = ungrouped(anchors, run, hints.terms)
    alike = anchors
    if opens and isinstance(parent := anchors[0].parent, Element):
        # The label picks the starts out of their siblings, which CSS could not.
        alike = [child for child in child_elements(parent) if child.tag == anchors[0].tag]
    rule = Rule(selector_for(alike, tree), run, separator, opens)
    found = expanded(list(anchors), rule)
    matches_more = _matches_more(tree, rule, anchors)
    listing = _learned(tree, found, rule, hints)
    if listing.rule and matches_more:
        # Siblings that neither CSS nor the columns can tell from the records are records too, as
        # they would be on the next page.
        wider = apply(tree, listing.rule, hints)
        return wider if set(wider.elements) > set(listing.elements) else listing
    return listing


def read_apart(tree: Tree, listing: Listing, hints: Hints) -> Listing | None:
    """A listing under a new rule, if its own has taken the records of a group for one."""
    joined = joined_records(listing)
    apart = learn(tree, joined.anchors, hints, run=joined.run) if joined else Listing()
    return apart if len(apart.records) > len(listing.records) else None


def rule_in_columns_of(old: Listing, new: Listing) -> Rule:
    """The rule of a page's new reading, with the old reading's columns. Both begin alike."""
    assert old.rule
    assert new.rule
    old_names = {value: name for name, value in old.records[0].fields.items()}
    changes = {
        name: old_names[value]
        for name, value in new.records[0].fields.items()
        if value in old_names and old_names[value] not in new.rule.names
    }
    rule = replace(new.rule.renamed(changes), count=old.rule.count)
    if not set(old.rule.names) <= set(rule.names):
        return rule  # A further column may be one of the old ones under another name.
    kept = [field for field in rule.fields if field.name in old.rule.names or field.role == URL]
    return replace(rule, fields=tuple(kept))


def _matches_more(tree: Tree, rule: Rule, anchors: Sequence[Element]) -> bool:
    """Whether a new rule's scope has other matches that could be, begin or hold records."""
    others = set(tree.document.select(rule.scope)).difference(anchors)
    if not (rule.run or any(other.text.strip() for other in others)):
        return False
    return bool(others) and len(matches(tree, rule)) > len(expanded(list(anchors), rule))


def _whole_rows(tree: Tree, runs: list[Run]) -> list[Element]:
    """The rows of some runs, if each is a record that only shares a cell with the row above.

    That is so where they all fill the columns of one line of headings, as a tea's sizes do.
    """
    rows, tables = [row for run in runs for row in rows_of(run)], Tables(tree)
    if len(rows) <= len(runs) or not (headings := tables.headings(rows[0])).texts:
        return []
    for row in rows:
        cells = tables.cells(row)
        if len(cells) != len(headings.texts) or len(set(cells)) < len(cells):
            return []
    is_shared = any(len(cells_of(row)) < len(headings.texts) for row in rows)
    return rows if is_shared and len(headings.rows) == 1 else []


def read_item(tree: Tree, region: Element, heading: Element | None, hints: Hints) -> Listing:
    """A page about one thing, as one record. Only what is labelled or understood is kept."""
    page = record_page(tree, [region])
    rule = with_fields(Rule(), page, hints.terms, is_item=True)
    (record,) = typed(Reading(page.read(rule), page.found, rule), tree, hints.before).records
    fields = record.fields
    if heading and TITLE not in fields:
        fields = {TITLE: text(heading), **fields}
    url = None if address_changes(tree.url) else tree.url
    record = replace(record, title=fields.get(TITLE), url=url, fields=fields)
    return Listing([record], total=1, single_item=True, elements=[(region,)])


def with_own_columns(
    tree: Tree, listing: Listing, columns: Sequence[Field], hints: Hints
) -> Listing:
    """A page's listing again, with a user's columns added to its rule or put in others' place."""
    if not (columns and listing.records):
        return listing
    if listing.rule is None:
        return _item_with(tree, listing, Rule(fields=tuple(columns)), hints)
    if listing.item_list:  # In JSON, a column's selector is a path.
        from tsurube.records.from_json import with_paths

        return with_paths(tree, listing, columns)
    rule = with_columns(listing.rule, columns)
    anew = apply(tree, rule, hints)
    if not anew.records:
        raise finds_nothing(next(iter(idle_fields(tree, rule, columns)), columns[0]))
    return replace(listing, records=anew.records, rule=anew.rule, elements=anew.elements)


def _item_with(tree: Tree, listing: Listing, rule: Rule, hints: Hints) -> Listing:
    (item,) = listing.records
    for own in apply_rule(tree, rule, hints.before).records:
        typed = {name: value for name, value in item.typed.items() if name not in own.fields}
        item = replace(
            item,
            title=own.title or item.title,
            fields=item.fields | own.fields,
            typed=typed | own.typed,
            links=item.links | own.links,
        )
    return replace(listing, records=[item])


def corrected(tree: Tree, listing: Listing, columns: Sequence[Field], hints: Hints) -> Listing:
    """`with_own_columns` for a search's first page, on which each of them must find something."""
    listing = with_own_columns(tree, listing, columns, hints)
    if listing.rule and listing.records and (idle := unfilled(columns, listing.records)):
        raise finds_nothing(idle[0])
    return listing


def unfilled(columns: Sequence[Field], records: Iterable[Record]) -> list[Field]:
    """Those of a user's columns that none of some records has a value in."""
    left = list(columns)
    for record in records:
        left = [f for f in left if not (record.url if f.role == URL else f.name in record.fields)]
        if not left:
            break
    return left


def _learned(tree: Tree, found: list[Found], rule: Rule, hints: Hints) -> Listing:
    page = record_page(tree, found)
    if not page.found:
        return Listing()
    rule = with_fields(rule, page, hints.terms, hints.known)
    if hints.rule:
        rule = with_names_of(hints.rule, rule)
    records = page.read(rule)
    idle = unfilled([field for field in rule.fields if field.role not in (TITLE, URL)], records)
    rule = replace(rule, fields=tuple(field for field in rule.fields if field not in idle))
    shown = [bool(record.text) for record in records]
    reading = Reading([*compress(records, shown)], [*compress(page.found, shown)], rule)
    return _listing(typed(reading, tree, hints.before)) if any(shown) else Listing()


def with_names_of(old: Rule, new: Rule) -> Rule:
    """A new rule whose columns keep the names that a user gave them, where it is plain which."""
    names = {field.role: field.name for field in reversed(old.fields) if field.role != URL}
    names |= {label_key(field.header or field.label): field.name for field in old.fields}
    taken, changes = set(new.names), dict[str, str]()
    for field in new.fields:
        keys = (
            (field.role,)
            if field.role == TITLE
            else (label_key(field.header or field.label), field.role)
        )
        name = next((names[key] for key in keys if key and key in names), None)
        if name and name not in taken and field.name not in (*changes, *old.names):
            changes[field.name] = name
            taken.add(name)
    return new.renamed(changes)


def _listing(reading: Reading) -> Listing:
    elements = [
        (one,) if isinstance(one, Element) else tuple(node for node in one if type(node) is Element)
        for one in reading.found
    ]
    return Listing(reading.records, reading.rule, elements=elements)
