"""Let a page add the columns that were not on the one from which its rule was learned."""

from collections.abc import Callable

from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records.listing import Hints, Listing
from tsurube.records.reading import apply, learned_rule
from tsurube.records.unread import WORD, most_unread
from tsurube.rules.records import Record
from tsurube.rules.rule import IMAGE, TITLE, URL, Field

_NAMELESS = ("text", "number", "details")

# It is given a page, its listing, and the listing of the page before it, if there was one.
Widening = Callable[[Tree, Listing, Listing | None, Hints], Listing]


def widened(
    tree: Tree,
    listing: Listing,
    earlier: Listing | None,
    hints: Hints,
    is_unseen: Callable[[Field], bool] | None = None,
    is_learned: Callable[[Field], bool] = lambda _: False,
) -> Listing:
    """A page's listing, with the fields that its records have and the earlier ones lacked.

    They are new columns, or known ones in other markup, as a reduced price often is. A saved rule's
    columns may be a user's choice, so it gains only those that its site says are `is_unseen`. One
    that `is_learned`, and finds nothing in any record here, is filled from where it now stands.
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
    if not (most := most_unread(listing)) or (earlier and most <= most_unread(earlier)):
        return listing
    fresh = learned_rule(tree, rule, hints)
    added = [field for field in fresh.fields if _has_a_name(field)]
    empty = _empty_columns(listing, is_learned)
    if is_unseen:
        shown = [field for field in added if field.role == IMAGE or not field.attribute]
        added = [f for f in shown if (f.role or f.name) in empty or is_unseen(f)]
    if not added:
        return listing
    by_text = {record.text: record for record in listing.records}
    anew = apply(tree, fresh, hints).records
    pairs = [(by_text[new.text], new) for new in anew if new.text in by_text]
    added = [replace(f, name=empty.get(f.role or f.name, f.name)) for f in added if _adds(f, pairs)]
    if not added:
        return listing
    fields = (
        *rule.fields,
        *(replace(f, fallback=f.fallback or f.name in rule.names) for f in added),
    )
    labels = tuple(dict.fromkeys((*rule.labels, *fresh.labels)))
    wider = apply(tree, replace(rule, fields=fields, labels=labels), hints)
    if len(wider.records) != len(listing.records):
        return listing
    return replace(listing, records=wider.records, rule=wider.rule)


def _empty_columns(listing: Listing, is_learned: Callable[[Field], bool]) -> dict[str, str]:
    """The names of the columns that no record has and no user has edited, by role or else name."""
    fields = listing.rule.fields if listing.rule else ()
    spared = {name for record in listing.records for name in record.fields}
    spared.update(field.name for field in fields if not is_learned(field))
    return {field.role or field.name: field.name for field in fields if field.name not in spared}


def _has_a_name(field: Field) -> bool:
    is_numbered = field.name[-1].isdigit() and not field.header
    is_nameless = field.name.rstrip(" 0123456789") in _NAMELESS
    return field.role not in (TITLE, URL) and not (is_numbered or is_nameless)


def _adds(field: Field, pairs: list[tuple[Record, Record]]) -> bool:
    """Whether a new field has values that the old fields don't give."""
    name = field.name
    return any(
        name in new.fields and name not in old.fields and not _has(old, new.fields[name])
        for old, new in pairs
    )


def _has(record: Record, value: str) -> bool:
    """Whether nearly all of a value is in a record's fields already, whole or in parts."""
    words, known = WORD.findall(value), " ".join(record.fields.values())
    if not words:
        return value in known
    return sum(len(word) for word in words if word not in known) * 8 < sum(map(len, words))
