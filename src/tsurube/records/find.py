"""Find a page's records: by the rule of an earlier page if it fits, and else by inference."""

from msgspec.structs import replace

from tsurube.html import Tree
from tsurube.html.garbling import is_garbled
from tsurube.records.known_rule import if_plain, show_query
from tsurube.records.listing import Hints, Listing
from tsurube.records.lists.choice import Choice, Found, best_lists, choose
from tsurube.records.reading import apply, learn, read_apart, read_item, rule_in_columns_of
from tsurube.records.second_lists import without_second_lists
from tsurube.rules.rule import Rule
from tsurube.rules.selectors import selector_for

_NO_HINTS = Hints()
# The scorer must be this sure of finding no list to say that the page is of another kind.
_SURE = 0.8
_PERHAPS_EMPTY = "these records show the query, but the page also looks like one with no results."
_GARBLED = "the records are garbled."
# A page is in one encoding, so its first records stand for the others.
_CHECKED = 20


def find_records(tree: Tree, hints: Hints = _NO_HINTS) -> Listing:
    """The records of a result page or a JSON reply, or what it says instead."""
    listing = _in_html_or_json(tree, hints)
    if is_garbled(" ".join([record.text for record in listing.records[:_CHECKED]]), tree):
        return replace(listing, doubt=listing.doubt or _GARBLED)
    return listing


def _in_html_or_json(tree: Tree, hints: Hints) -> Listing:
    is_by_json = tree.is_json or (hints.rule is not None and hints.rule.json is not None)
    shown = (
        Listing()
        if tree.is_json
        else _shown(tree, replace(hints, rule=None) if is_by_json else hints)
    )
    if not is_by_json and (hints.selector or _is_the_whole_answer(shown, tree, hints)):
        return shown
    from tsurube.records import from_json  # Most pages show their records, and need none of it.

    return (
        from_json.in_reply(tree, hints) if tree.is_json else from_json.in_page(tree, hints, shown)
    )


def _is_the_whole_answer(shown: Listing, tree: Tree, hints: Hints) -> bool:
    """Whether some records are surely no mere frame around JSON, in a script or shown as text."""
    blocks = tree.document.select("pre")
    if shown.doubt or any(block.text.rstrip().endswith(("}", "]")) for block in blocks):
        return False
    return any(record.url for record in shown.records[:3]) or show_query(shown, hints)


def _shown(tree: Tree, hints: Hints) -> Listing:
    rule = _given_rule(hints)
    given = apply(tree, rule, hints) if rule else Listing()
    if not hints.selector and (apart := read_apart(tree, given, hints)):
        hints = replace(hints, rule=rule_in_columns_of(given, apart))
        return replace(_shown(tree, hints), reinferred=True)
    if len(given.records) > 1 and not hints.selector:
        given = without_second_lists(given, tree, hints, by_rule=True)
    if given.records and (plain := if_plain(given, tree, hints)):
        return plain
    choice = choose(tree, hints, given if given.records else None)
    if choice.keeps_rule:
        return replace(_with_totals(given, choice), doubt=choice.doubt or given.doubt)
    if choice.says_empty and not choice.reason and show_query(given, hints):
        # "No results" would pass for a whole answer, and the page has no sentence to vouch for it.
        return replace(given, doubt=_PERHAPS_EMPTY)
    listing = Listing(rule=rule)
    if choice.says_empty:
        listing = _with_totals(listing, choice)
        listing = replace(listing, total=0, says_empty=True, reason=choice.reason)
    elif hints.selector:
        return _with_totals(listing, choice)
    elif choice.item:
        listing = replace(read_item(tree, *choice.item, hints), rule=rule)
    elif choice.found:
        listing = _with_totals(_learned(tree, choice.found, hints), choice)
        listing = without_second_lists(listing, tree, hints, by_rule=False)
        listing = replace(listing, reinferred=rule is not None)
    else:
        listing = replace(_with_totals(listing, choice), not_a_list=choice.confidence > _SURE)
    return replace(listing, confidence=choice.confidence, doubt=choice.doubt or listing.doubt)


def propose_rules(tree: Tree, hints: Hints = _NO_HINTS, limit: int = 5) -> list[Rule]:
    """Rules for the page's best few lists, no two of which share a record."""
    rules: list[Rule] = []
    for found in best_lists(tree, hints):
        rule = _learned(tree, found, hints).rule
        if rule and rule not in rules:
            rules.append(rule)
        if len(rules) >= limit:
            break
    return rules


def _given_rule(hints: Hints) -> Rule | None:
    if hints.selector and not (hints.rule and hints.rule.scope == hints.selector):
        return Rule(hints.selector)
    return hints.rule


def _learned(tree: Tree, found: Found, hints: Hints) -> Listing:
    hints = replace(hints, query=hints.query or found.terms)
    listing = learn(
        tree, found.anchors, hints, run=found.run, separator=found.separator, opens=found.opens
    )
    listing = read_apart(tree, listing, hints) or listing
    if listing.rule and found.count_at:
        count = selector_for([found.count_at], tree)
        listing = replace(listing, rule=replace(listing.rule, count=count))
    return listing


def _with_totals(listing: Listing, choice: Choice) -> Listing:
    total = choice.total if (choice.total or 0) >= len(listing.records) else None
    return replace(
        listing,
        total=total,
        estimated=choice.estimated and total is not None,
        capped=choice.cap is not None,
        cap=choice.cap.limit if choice.cap else None,
        doubt=choice.substitution,
    )
