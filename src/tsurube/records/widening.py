"""Let a page add the columns that were not on the one from which its rule was learned."""

from collections.abc import Callable

from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records.listing import Hints, Listing
from tsurube.records.reading import apply
from tsurube.rules.records import Record
from tsurube.rules.rule import IMAGE, TITLE, URL, Field

# A record's number gains a digit, and a separator comes with each value.
_SLACK = 2
_NAMELESS = ("text", "number", "details")

# It is given a page, its listing, and the listing of the page before it, if there was one.
Widening = Callable[[Tree, Listing, Listing | None, Hints], Listing]


def widened(
    tree: Tree,
    listing: Listing,
    earlier: Listing | None,
    hints: Hints,
    is_unseen: Callable[[Field], bool] | None = None,
) -> Listing:
    """A page's listing, with the fields that its records have and the earlier ones lacked.

    They are new columns, or known ones in other markup, as a reduced price often is. A saved rule's
    columns may be a user's choice, so it gains only those that its site says are `is_unseen`.
    """
    rule = listing.rule
    before = earlier.records if earlier else []
    if not (rule and listing.records and (before or is_unseen)) or listing.reinferred:
        return listing
    if listing.single_item or (is_unseen and listing.item_list):
        return listing
    if listing.item_list:
        from tsurube.records.from_json import with_new_keys  # Few lists are JSON.

        return with_new_keys(tree, listing)
    # Learning is the dear part, so it is done only for a page that leaves more text unread.
    usual = max(map(_unread, before), default=len(rule.names) + sum(map(len, rule.labels)))
    if max(map(_unread, listing.records)) <= usual + _SLACK:
        return listing
    fresh = apply(tree, replace(rule, fields=(), labels=()), replace(hints, rule=None))
    if not fresh.rule:
        return listing
    by_text = {record.text: record for record in listing.records}
    pairs = [(by_text[new.text], new) for new in fresh.records if new.text in by_text]
    added = [field for field in fresh.rule.fields if _adds(field, pairs)]
    if is_unseen:
        shown = (f for f in added if f.role == IMAGE or not f.attribute)
        added = list(filter(is_unseen, shown))
    if not added:
        return listing
    fields = (
        *rule.fields,
        *(replace(f, fallback=f.fallback or f.name in rule.names) for f in added),
    )
    labels = tuple(dict.fromkeys((*rule.labels, *fresh.rule.labels)))
    wider = apply(tree, replace(rule, fields=fields, labels=labels), hints)
    if len(wider.records) != len(listing.records):
        return listing
    return replace(listing, records=wider.records, rule=wider.rule)


def _unread(record: Record) -> int:
    """About how many characters of a record are in none of its fields."""
    return len(record.text) - sum(len(v) for v in record.fields.values() if v[:20] in record.text)


def _adds(field: Field, pairs: list[tuple[Record, Record]]) -> bool:
    """Whether a new field has a name, and values that the old fields don't give."""
    if field.role in (TITLE, URL) or field.name.rstrip(" 0123456789") in _NAMELESS:
        return False
    values = [(old, new.fields[field.name]) for old, new in pairs if field.name in new.fields]
    missed = [
        value for old, value in values if field.name not in old.fields and not _has(old, value)
    ]
    return bool(missed) and not (field.name[-1].isdigit() and not field.header)


def _has(record: Record, value: str) -> bool:
    """Whether a value is in a record's fields already, whole or as the items of a list."""
    return all(any(item in own for own in record.fields.values()) for item in value.split(", "))
