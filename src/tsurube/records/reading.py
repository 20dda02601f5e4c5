"""From the place of a page's records to their `Listing`: by a known rule, or by a new one."""

from collections.abc import Sequence

from msgspec.structs import replace

from tsurube.html import Element, Tree, text
from tsurube.html.markup import child_elements
from tsurube.records.columns.learning import record_page, with_fields
from tsurube.records.listing import Hints, Listing
from tsurube.rules.labels import label_key
from tsurube.rules.records import Found, Reading, apply_rule, expanded, matches, typed
from tsurube.rules.rule import TITLE, URL, Rule, Separator
from tsurube.rules.selectors import selector_for
from tsurube.safety import address_changes

_NO_HINTS = Hints()


def apply(tree: Tree, rule: Rule, hints: Hints = _NO_HINTS) -> Listing:
    """The records that a rule gives. One that has only a scope gets its fields from this page."""
    if rule.fields:
        reading = apply_rule(tree, rule, hints.before)
        return _listing(reading) if reading.records else Listing()
    return _learned(tree, matches(tree, rule), rule, hints)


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
    alike = anchors
    if opens and isinstance(parent := anchors[0].parent, Element):
        # The label picks the starts out of their siblings, which CSS could not.
        alike = [child for child in child_elements(parent) if child.tag == anchors[0].tag]
    rule = Rule(selector_for(alike, tree), run, separator, opens)
    found = expanded(list(anchors), rule)
    listing = _learned(tree, found, rule, hints)
    if listing.rule and len(matches(tree, rule)) > len(found):
        # Siblings that neither CSS nor the columns can tell from the records are records too, as
        # they would be on the next page.
        wider = apply(tree, listing.rule, hints)
        return wider if set(wider.elements) > set(listing.elements) else listing
    return listing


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


def _learned(tree: Tree, found: list[Found], rule: Rule, hints: Hints) -> Listing:
    page = record_page(tree, found)
    if not page.found:
        return Listing()
    rule = with_fields(rule, page, hints.terms, hints.known)
    if hints.rule:
        rule = with_names_of(hints.rule, rule)
    records = page.read(rule)
    kept = [at for at, record in enumerate(records) if record.text]
    reading = Reading([records[at] for at in kept], [page.found[at] for at in kept], rule)
    return _listing(typed(reading, tree, hints.before)) if kept else Listing()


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
