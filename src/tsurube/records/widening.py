"""Let a page add the columns that were not on the one from which its rule was learned."""

from collections.abc import Callable
from functools import cache, partial

from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records.listing import Hints, Listing
from tsurube.records.reading import apply, learned_rule
from tsurube.records.refilling import Naming, misread, price_doubt, refilled
from tsurube.records.sold_out import sold_out_notices
from tsurube.records.unread import WORD, entry_for, unread_in, unread_texts
from tsurube.rules.records import Record
from tsurube.rules.rule import IMAGE, PRICE, TITLE, URL, Field, Rule

_NAMELESS = ("text", "number", "details")

# It is given a page, its listing, and the listing of the page before it, if there was one.
Widening = Callable[[Tree, Listing, Listing | None, Hints], Listing]
# It gives the records of a fresh reading, by their texts. Many pages never ask.
Anew = Callable[[], dict[str, Record]]


def widened(
    tree: Tree,
    listing: Listing,
    earlier: Listing | None,
    hints: Hints,
    is_unseen: Callable[[Field], bool] | None = None,
    is_learned: Callable[[Field], bool] = lambda _: True,
    *,
    adds_columns: bool = True,
    on_doubt: Callable[[str], None] = lambda _: None,
) -> Listing:
    """A page's listing, with the fields that its records have and the earlier ones lacked.

    They are new columns, or known ones in other markup, as a reduced price often is. A saved rule's
    columns may be a user's choice, so it gains only those that its site says are `is_unseen`, and
    only a column that `is_learned` is filled from another place. `on_doubt` is told of a record
    whose price could not be read.
    """
    rule = listing.rule
    if not (rule and listing.records) or listing.single_item:
        return listing
    is_new = listing.reinferred or not (is_unseen or (earlier and earlier.records))
    if listing.item_list:
        from tsurube.records.from_json import with_new_keys  # Few lists are JSON.

        return listing if is_new or is_unseen else with_new_keys(tree, listing)
    naming = partial(_name_for, rule, is_unseen, is_learned)
    if is_new:
        # Its rule was learned from a sample, which may have lacked the one reduced record.
        price, records = rule.roles.get(PRICE), listing.records
        if price and not all(price in record.fields for record in records):
            unsure = misread(listing, rule, unread_in(listing))
            if unpriced := [number for number in unsure if price not in records[number].fields]:
                fresh, anew = _read_afresh(tree, listing, hints, unpriced)
                listing = _with_prices(listing, unpriced, fresh, anew, naming, on_doubt)
        return _with_sold_out(listing, None, naming, lambda _: True)
    unread = unread_in(listing)
    suspects = misread(listing, rule, unread)
    # Learning is the dear part, so it is done only for a page that leaves more text unread.
    most = unread.most if adds_columns else 0
    has_more = most > 0 and not (earlier and most <= unread_in(earlier).most)
    texts: list[str] | None = unread.texts
    if has_more or suspects:
        fresh, anew = _read_afresh(tree, listing, hints, suspects)
        if adds_columns:
            listing = _with_columns(tree, listing, fresh, anew, hints, is_unseen, is_learned)
        listing, texts = _with_prices(listing, suspects, fresh, anew, naming, on_doubt), None
    return _with_sold_out(listing, texts, naming, partial(_was_in_all, rule, earlier))


def _read_afresh(
    tree: Tree, listing: Listing, hints: Hints, suspects: list[int]
) -> tuple[Rule, Anew]:
    """A rule that is learned from this page, `suspects` included, and what it reads."""
    assert listing.rule
    odd = {element for number in suspects for element in listing.elements[number]}
    # A sample's value would name its column `price`, though it is now the one crossed out.
    fresh = learned_rule(tree, listing.rule, replace(hints, known=()) if odd else hints, odd)
    return fresh, cache(lambda: {one.text: one for one in apply(tree, fresh, hints).records})


def _name_for(
    rule: Rule,
    is_unseen: Callable[[Field], bool] | None,
    is_learned: Callable[[Field], bool],
    new: Field,
) -> str | None:
    """The column that a new field may fill: the rule's own for its role, or else one more."""
    if name := rule.roles.get(new.role):
        return name if all(is_learned(f) for f in rule.fields if f.name == name) else None
    is_free = new.name not in rule.names and (is_unseen is None or is_unseen(new))
    return new.name if is_free else None


def _with_prices(
    listing: Listing,
    suspects: list[int],
    fresh: Rule,
    anew: Anew,
    naming: Naming,
    on_doubt: Callable[[str], None],
) -> Listing:
    """A listing whose `suspects` have the fresh reading's price and stock, or else a doubt."""
    assert listing.rule
    rule, records = listing.rule, list(listing.records)
    prices = [field for field in rule.fields if field.role == PRICE and not field.optional]
    for number in suspects:
        if again := anew().get(records[number].text):
            records[number] = refilled(records[number], rule, again, fresh, naming)
        record = records[number]
        # Of two prices, a user's own field has the one that the user wants.
        is_open = prices and (naming(prices[0]) or prices[0].name not in record.fields)
        if is_open and (doubt := price_doubt(record, again, listing.elements[number], rule)):
            on_doubt(doubt)
    return replace(listing, records=records)


def _with_sold_out(
    listing: Listing, texts: list[str] | None, naming: Naming, was_in_all: Callable[[str], bool]
) -> Listing:
    """A shop's listing, in which the records that say that they are sold out have that as stock."""
    if not listing.rule or PRICE not in listing.rule.roles:
        return listing
    notices = sold_out_notices(listing, texts or unread_texts(listing))
    if not notices or (len(notices) == len(listing.records) and was_in_all(notices[0][0])):
        return listing
    records = list(listing.records)
    for number, (said, place) in notices.items():
        if (name := naming(place)) and name not in records[number].fields:
            records[number] = replace(records[number], fields=records[number].fields | {name: said})
    return replace(listing, records=records)


def _was_in_all(rule: Rule, earlier: Listing | None, notice: str) -> bool:
    """Whether every record of another page had a notice too. Then it is only the template's."""
    if earlier and len(sold_out_notices(earlier, unread_texts(earlier))) == len(earlier.records):
        return True
    return entry_for(notice) in rule.skipped


def _with_columns(
    tree: Tree,
    listing: Listing,
    fresh: Rule,
    anew: Anew,
    hints: Hints,
    is_unseen: Callable[[Field], bool] | None,
    is_learned: Callable[[Field], bool],
) -> Listing:
    """A listing whose rule has gained those of a fresh rule's fields that read something more."""
    assert listing.rule
    rule = listing.rule
    added = [field for field in fresh.fields if _has_a_name(field)]
    empty = _empty_columns(listing, is_learned) if is_unseen else {}
    if is_unseen:
        shown = [field for field in added if field.role == IMAGE or not field.attribute]
        added = [f for f in shown if (f.role or f.name) in empty or is_unseen(f)]
    if not added:
        return listing
    pairs = [(old, anew()[old.text]) for old in listing.records if old.text in anew()]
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
