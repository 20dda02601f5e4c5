"""The records of a JSON reply, or of the JSON inside a page, found with no example."""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from msgspec.structs import replace

from tsurube.html import Tree, fold, text
from tsurube.payloads.columns import columns_of
from tsurube.payloads.embedded import payloads_in, shown_payloads
from tsurube.payloads.lists import LEAST_IN_A_REPLY, ItemList, best_list, judged_lists, list_at
from tsurube.payloads.outcome import reported_error
from tsurube.payloads.paths import at, joined, key_is
from tsurube.payloads.statement import counts_nothing, surroundings
from tsurube.payloads.templates import HOLE, hole, paths_in, value_of
from tsurube.records.listing import Hints, Listing
from tsurube.rules import Field, Rule
from tsurube.rules.edits import with_columns
from tsurube.rules.items import read_items
from tsurube.values import ColumnType
from tsurube.words import name_words

# Any page's state has lists of menus, countries and trackers. Those score up to about 6.
_LEAST_IN_A_PAGE = 7.0
# It takes this to put aside records that the page shows, or the page's being an article.
_LEAST_TO_OVERRULE = 10.0
_TITLES_LOOKED_FOR = 6
# A page that waits for a script has only its menus and its footer.
_LONGEST_SHELL = 4000
# A request, and its reply.
_MAX_BLOCKS = 2


def in_reply(tree: Tree, hints: Hints) -> Listing:
    """The records of a tree that is JSON."""
    payloads = [("", tree.json)]
    if given := _by_rule(payloads, tree, hints):
        return given
    best = best_list(payloads, _typed(tree, hints))
    if not best or best.score < LEAST_IN_A_REPLY:
        if counts_nothing(tree.json) and not reported_error(tree.json):
            return Listing(rule=hints.rule, total=0, says_empty=True)
        return Listing(not_a_list=True)
    return _inferred(best, tree, hints)


def in_page(tree: Tree, hints: Hints, shown: Listing) -> Listing:
    """The records of the JSON inside a page if they are the page's list, or else those `shown`."""
    if hints.rule and (given := _by_rule(list(payloads_in(tree)), tree, hints)):
        return given
    query = _typed(tree, hints)
    # An API's own pages show the reply as text, and what stands around it is no record.
    displayed = shown_payloads(tree) if _is_a_display(tree, shown) else []
    best = best_list((("", payload) for payload in displayed), query)
    if best and best.score >= LEAST_IN_A_REPLY:
        return _inferred(best, tree, hints)
    if shown.says_empty or not _is_weak(shown, query):
        return shown
    lists = sorted(judged_lists(payloads_in(tree), query), key=lambda one: -one.score)
    best = next(iter(lists), None)
    is_article = shown.not_a_list and len(text(tree.body)) > _LONGEST_SHELL
    least = _LEAST_TO_OVERRULE if shown.records or is_article else _LEAST_IN_A_PAGE
    if not best or best.score < least or not best.signs.get("titles"):
        nothing = (one for one in lists if not shown.records and _found_nothing(one, query))
        return next((_read(one, hints.rule, tree) for one in nothing), shown)
    found = _inferred(best, tree, hints)
    return shown if shown.records and _are_shown(found, tree) else found


def with_paths(tree: Tree, listing: Listing, columns: Sequence[Field]) -> Listing:
    """A listing of JSON again, with a user's columns. Each has a path in place of a selector."""
    own = [Field(c.name, c.role, json=hole(c.selector)) for c in columns if not c.fallback]
    if not (listing.item_list and listing.rule):
        return listing
    return _read(listing.item_list, with_columns(listing.rule, own), tree)


def with_new_keys(tree: Tree, listing: Listing) -> Listing:
    """A later page's listing, with a column for each key that the pages before it lacked."""
    found, rule = listing.item_list, listing.rule
    fresh = _inferred(found, tree, Hints()).rule if found else None
    if not (found and rule and fresh):
        return listing
    known = {path for field in rule.fields for path in paths_in(field.json)}
    added = [
        replace(field, role="" if field.role in rule.roles else field.role)
        for field in fresh.fields
        if known.isdisjoint(paths_in(field.json)) and field.name not in (*rule.names, "url")
    ]
    return _read(found, replace(rule, fields=(*rule.fields, *added)), tree) if added else listing


def _by_rule(payloads: Sequence[tuple[str, Any]], tree: Tree, hints: Hints) -> Listing | None:
    rule = hints.rule
    if hints.selector and tree.is_json:  # Here `--records` is a path.
        chosen = list_at(tree.json, hints.selector)
        return _inferred(chosen, tree, hints) if chosen else Listing()
    if not rule or rule.json is None:
        return None
    for source, payload in payloads:
        if found := list_at(payload, rule.json, _title_paths(rule)):
            listing = _read(replace(found, source=source), rule, tree)
            if listing.records or not found.items:
                return listing
    return None


def _title_paths(rule: Rule) -> list[str]:
    return [path for field in rule.fields if field.role == "title" for path in paths_in(field.json)]


def _inferred(found: ItemList, tree: Tree, hints: Hints) -> Listing:
    if not found.items:
        return _read(found, hints.rule, tree)
    columns = columns_of(found.items, _headings(found), state=bool(found.source))
    fields = (
        Field(name, role, json=template, type=_type(role, template, found.items))
        for name, role, template in columns
    )
    rule = Rule(json=joined(found.address), fields=tuple(fields))
    return replace(_read(found, rule, tree), reinferred=hints.rule is not None)


def _read(found: ItemList, rule: Rule | None, tree: Tree) -> Listing:
    failed = reported_error(found.payload) if not found.source else None
    if failed and not found.items:
        return Listing(not_a_list=True)
    if not found.items or not rule:
        return Listing(rule=rule, total=0, says_empty=True, item_list=found)
    reading, _ = read_items(found.items, rule, tree)
    # GraphQL answers with what it has, and lists beside it what went wrong.
    doubt = f'its reply also reports an error: "{failed}"' if failed else None
    return Listing(
        reading.records, reading.rule, total=found.said.total, doubt=doubt, item_list=found
    )


def _type(role: str, template: str, items: list[Any]) -> ColumnType | None:
    """JSON's numbers need no guess at what their marks mean."""
    alone = HOLE.fullmatch(template)
    values = [value_of(alone[1], item) for item in items] if alone else []
    kinds = {type(value) for value in values if value is not None}
    numbers = sum(type(value) in (int, float) for value in values)
    if not numbers or 2 * numbers < sum(value is not None for value in values):
        return ColumnType("text") if kinds in ({bool}, {list}) else None
    if role != "price":
        return ColumnType("number", ".")
    return ColumnType("money", ".", currency=_currency(paths_in(template)[0], items))


def _currency(price: str, items: list[Any]) -> str | None:
    """The one code that stands beside every price."""
    holders = (at(item, price.rpartition(".")[0]) for item in items)
    codes = {
        value
        for holder in holders
        if isinstance(holder, dict)
        for key, value in holder.items()
        if "currency" in name_words(key) and re.fullmatch("[A-Z]{3}", str(value))
    }
    return codes.pop() if len(codes) == 1 else None


def _headings(found: ItemList) -> list[str]:
    """The names that stand beside a list of rows, such as `"columns": ["title", "year"]`."""
    holder = at(found.payload, joined(found.address[:-1]))
    width = len(found.items[0]) if isinstance(found.items[0], list) else 0
    if not isinstance(holder, dict):
        return []
    for key in ("columns", "fields", "headers", "cols"):
        given = holder.get(key)
        if isinstance(given, list) and len(given) == width:
            names = [at(one, "name") or at(one, "title") or one for one in given]
            return names if all(isinstance(name, str) for name in names) else []
    return []


def _typed(tree: Tree, hints: Hints) -> Sequence[str]:
    sent = parse_qsl(urlsplit(tree.url or "").query)
    return hints.query or [value for name, value in sent if key_is(name, "query")]


def _is_a_display(tree: Tree, shown: Listing) -> bool:
    """Whether preformatted text is the point of a page, and not a manual's examples."""
    blocks = [block.text for block in tree.document.select("pre")]
    if not 0 < len(blocks) <= _MAX_BLOCKS:
        return False
    if any(re.match(r"\s*HTTP[/ ]", block) for block in blocks):
        return True
    # The records' texts are at hand, and mostly settle it without reading the whole page.
    twice, listed = 2 * max(map(len, blocks)), sum(len(record.text) for record in shown.records)
    return twice > listed and twice > len(text(tree.body))


def _is_weak(shown: Listing, query: Sequence[str]) -> bool:
    """Whether what the page shows may be only its frame: no list, or none about the query."""
    if not shown.records or shown.doubt:
        return True
    texts = fold(" ".join(record.text for record in shown.records))
    is_unlinked = not any(record.url for record in shown.records)
    return bool(query) and is_unlinked and not any(fold(words) in texts for words in query)


def _found_nothing(found: ItemList, query: Sequence[str]) -> bool:
    """Whether an empty list in a page's state is the server's answer to the query.

    A state that a script has yet to fill has empty lists too, but seldom the query beside them.
    """
    if found.items or not found.signs["called results"] or not query:
        return False
    beside = dict(surroundings(found.payload, found.address))
    flags = (name_words(str(place[-1])) for place, value in beside.items() if value is True)
    is_loading = any("loading" in words for words in flags)
    return query[0] in beside.values() and found.said.total == 0 and not is_loading


def _are_shown(listing: Listing, tree: Tree) -> bool:
    page = fold(text(tree.body))
    titles = [fold(record.title) for record in listing.records[:_TITLES_LOOKED_FOR] if record.title]
    return 2 * sum(title in page for title in titles) > len(titles)
