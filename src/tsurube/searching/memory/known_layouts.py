"""The rules by which a client has read each form's results.

A rule that was learned from one query's results may miss a list or a column of another's. So it is
used only where it leaves as little of the page unread as it did then.
"""

from collections.abc import Hashable
from string import digits

import msgspec
from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.records import Hints, Listing, find_records
from tsurube.records.unread import unread_words
from tsurube.rules import Rule
from tsurube.rules.pictures import picture_of
from tsurube.rules.rule import IMAGE
from tsurube.searching.judging.echo import echoes
from tsurube.searching.memory.recent import Recent
from tsurube.searching.site import Site

_MAX_LAYOUTS = 1024
# Fewer records than this leave in doubt what a list of them looks like.
PLENTY = 3


class Layout(msgspec.Struct):
    """What one page of results taught, and what the rule left unread there."""

    rule: Rule
    sampled: Site
    """The rule with some of the values that it read, as a site file would have them."""
    size: int
    has_total: bool
    markup: frozenset[tuple[str, str]]
    """The kinds of element in the records, and the pictures that no field takes, such as icons."""
    other_mentions: int
    """How often the page showed the query outside its records, as in its heading."""
    unread_words: frozenset[str]
    """The records' words that are in no field, such as labels and the captions of buttons."""


class KnownLayouts:
    """`form` is anything that tells one site's form from all others."""

    def __init__(self) -> None:
        self._known = Recent[Layout](_MAX_LAYOUTS)

    def records_on(self, form: Hashable, tree: Tree, hints: Hints) -> Listing:
        """A first page's records, with no more inference than it needs."""
        if hints.rule or hints.selector:
            return find_records(tree, hints)
        layout, listing = self._known.get(form), None
        if layout and tree.document.select_one(layout.rule.scope):
            known = find_records(tree, replace(hints, rule=layout.rule))
            if _is_the_list(tree, known, hints, layout):
                if _has_the_columns(known, layout):
                    return known
                scope_alone = replace(layout.rule, fields=(), labels=())
                listing = find_records(tree, replace(hints, rule=scope_alone))
        if listing is None or listing.reinferred:
            listing = find_records(tree, hints)
        if learned := _layout(tree, listing, hints):
            if layout and layout.rule == learned.rule:
                learned.markup |= layout.markup
            self._known.put(form, learned)
        return listing


def _layout(tree: Tree, listing: Listing, hints: Hints) -> Layout | None:
    if not listing.rule or listing.item_list or listing.doubt or len(listing.records) < PLENTY:
        return None
    return Layout(
        listing.rule,
        Site("", "").reading(listing),
        len(listing.records),
        bool(listing.total),
        frozenset(_markup(listing)),
        _other_mentions(tree, listing, hints),
        frozenset(_unread_words(listing)),
    )


def _is_the_list(tree: Tree, listing: Listing, hints: Hints, layout: Layout) -> bool:
    """Whether what a rule found is this page's results, and all of them."""
    if not (listing.records and hints.query) or listing.reinferred or listing.single_item:
        return False
    if _other_mentions(tree, listing, hints) > layout.other_mentions:
        return False
    count, total = len(listing.records), listing.total
    if total is None and layout.has_total:
        return False
    is_counted = total is not None and (count == total or count == layout.size < total)
    return is_counted or echoes(listing.records, hints.query)


def _has_the_columns(listing: Listing, layout: Layout) -> bool:
    """Whether a rule's fields have read all that these records show, each in its own column."""
    # A lone search never gets here, and start-up is most of its time.
    from tsurube.searching.judging.shifted_columns import has_shifted, may_have_swapped

    if _unread_words(listing) - layout.unread_words or _markup(listing) - layout.markup:
        return False
    return not (has_shifted(layout.sampled, listing) or may_have_swapped(layout.sampled, listing))


def _unread_words(listing: Listing) -> set[str]:
    return {word for record in listing.records for word in unread_words(record, ())}


def _markup(listing: Listing) -> set[tuple[str, str]]:
    tops = (top for record in listing.elements for top in record)
    inner = [element for top in tops for element in top.iter_elements()]
    classed = {(element.tag, element.attr("class") or "") for element in inner}
    # Later classes, and digits, tell one record from another: "post post-12 tag-tea".
    kinds = {(tag, names.partition(" ")[0].rstrip(digits)) for tag, names in classed}
    if listing.rule and IMAGE not in listing.rule.roles and any(tag == "img" for tag, _ in kinds):
        kinds.update(("img", picture_of(element)) for element in inner if element.tag == "img")
    return kinds | _value_counts(listing)


def _value_counts(listing: Listing) -> set[tuple[str, str]]:
    """How many elements and marks each record has, where a rule tells values by their order.

    Such a rule would join one value more to its neighbour, and so leave no word of it unread.
    """
    ordered = [field for field in listing.rule.fields if field.among] if listing.rule else []
    if not ordered:
        return set()
    counts = {
        ("elements", sum(len(list(top.iter_elements())) for top in record))
        for record in listing.elements
    }
    marks = {mark for field in ordered for mark in field.split}
    counts |= {(mark, record.text.count(mark)) for record in listing.records for mark in marks}
    return {(what, str(count)) for what, count in counts}


def _other_mentions(tree: Tree, listing: Listing, hints: Hints) -> int:
    whole = tree.body.text.lower()
    listed = "".join(top.text for record in listing.elements for top in record).lower()
    return max((whole.count(term) - listed.count(term) for term in hints.terms), default=0)
