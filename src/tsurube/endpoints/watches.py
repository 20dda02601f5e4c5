"""A search as it was seen in the browser, and the reply from which its page took its records."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from tsurube.endpoints.replies import payloads_of
from tsurube.errors import SiteError
from tsurube.html import Element, Tree
from tsurube.payloads.formats import formatted, written
from tsurube.payloads.lists import lists_in
from tsurube.payloads.paths import joined, leaves
from tsurube.records import Record
from tsurube.rules.records import apply_rule
from tsurube.rules.rule import Rule
from tsurube.web.response import Exchange, Response
from tsurube.words import bare

# A title that a page has cut short, or added an id to, still has this much of the item's.
_TELLING = 12
# A page may add a word to a title, as in "Vol. 2".
_MAX_ADDED = 6
_RECORDS_SOUGHT, _MAX_MARKUPS = 5, 5
_CUT_SHORT = ("…", "...")


class Watch(msgspec.Struct, frozen=True):
    """`records` are those of its first few pages. It has `ended` if no more followed."""

    word: str
    page: Response
    """The first page of results, as it was shown."""
    anchor: Element | None
    """The first record's element there."""
    records: list[Record]
    ended: bool
    exchanges: list[Exchange]

    def carrying(self, text: str) -> list[Exchange]:
        """The exchanges whose request has a text in it, the latest first."""
        return [one for one in reversed(self.exchanges) if one.carries(text)]


class Place(NamedTuple):
    """Where in a reply the records are. The parts are those of an Endpoint."""

    items: str | None = None
    html: str | None = None
    frame: str = ""


def source_of(watch: Watch, rule: Rule) -> tuple[Exchange, Place] | None:
    """The reply that a watch's first page was made of, and where in that the records are."""
    found = [
        (strength, exchange.carries(watch.word), number, exchange, place)
        for number, exchange in enumerate(watch.exchanges)
        for strength, place in _places(exchange, watch, rule)
    ]
    # A page may load its first records before it is asked anything, and then ask for them.
    best = max(found, key=lambda one: one[:3], default=None)
    return (best[3], best[4]) if best else None


def _places(exchange: Exchange, watch: Watch, rule: Rule) -> Iterator[tuple[int, Place]]:
    """The places in a reply that hold the page's first records, each with how many it holds."""
    response, first = exchange.response, watch.records[:_RECORDS_SOUGHT]
    if response.status != 200 or exchange.kind == "Stylesheet":
        return
    markups: list[tuple[str | None, str]] = []
    try:
        payloads = payloads_of(response)
    except SiteError:  # It is neither a page nor JSON.
        return
    if response.is_json:
        texts = ((joined(address), leaf) for address, leaf in leaves(payloads[0]))
        markups = [(path, leaf) for path, leaf in texts if isinstance(leaf, str) and "</" in leaf]
    elif response.is_html:
        markups = [(None, response.body.decode(errors="replace"))]
    for path, markup in markups[:_MAX_MARKUPS]:
        for frame in [""] if exchange.kind == "Document" else _frames(watch.anchor):
            tree = Tree(frame + markup, watch.page.url) if frame or path else response.tree
            read = apply_rule(tree, rule).records
            if count := sum(any(same_record(one, other) for other in read) for one in first):
                yield count, Place(html=path, frame=frame)
                break
    for payload in payloads:
        for address, items, among in lists_in(payload):
            pairs = [] if among else aligned(first, items)
            if count := sum(_shows_whole(record, item) for record, item in pairs):
                yield count, Place(items=joined(address))


def aligned(records: Sequence[Record], items: Sequence[Any]) -> list[tuple[Record, Any]]:
    """Each record with the item that it shows, as far as the first record that has none."""
    pairs, free = [], dict(enumerate(map(_texts, items)))
    for record in records:
        title = bare(record.title or record.text)
        shown = bare(f"{record.text} {' '.join(record.fields.values())} {record.url}")
        named = (place for place, texts in free.items() if any(_names(t, title) for t in texts))
        # Of items that share a title, it is the one with most of its other values on show.
        best = max(named, key=lambda p: sum(len(t) for t in free[p] if t in shown), default=None)
        if best is None:
            break
        del free[best]
        pairs.append((record, items[best]))
    return pairs


def same_record(shown: Record, read: Record) -> bool:
    return same_text(shown.title, read.title) and shown.url == read.url


def same_text(shown: str | None, read: str | None) -> bool:
    """Spacing aside. Where the page cuts a text short, the whole of it will do."""
    one, other = ("".join(written(text).split()) for text in (shown, read))
    if one.endswith(_CUT_SHORT) and (start := one.rstrip(".…")):
        return other.startswith(start)
    return one == other


def _texts(item: Any) -> set[str]:
    return {bare(formatted(leaf, "html") or "") for _, leaf in leaves(item)} - {""}


def _shows_whole(record: Record, item: Any) -> bool:
    """Whether an item accounts for a title, and doesn't only share some words with it."""
    title, texts = bare(record.title or record.text), _texts(item)
    if (record.title or "").endswith(_CUT_SHORT):
        return any(text.startswith(title) for text in texts)
    for text in sorted(texts, key=len, reverse=True):
        title = title.replace(text, "", 1)
    return len(title) <= _MAX_ADDED


def _names(value: str, title: str) -> bool:
    """Whether a value is all of a title, or a good part of it."""
    if value in title:
        return len(value) >= min(_TELLING, len(title) / 3)
    return len(title) >= _TELLING and value.startswith(title)


def _frames(anchor: Element | None) -> Iterator[str]:
    """The tags that are open around a record: all of them, and then fewer and fewer."""
    around = [one for one in anchor.ancestors if isinstance(one, Element)][::-1] if anchor else []
    tags = list(map(_opening, around[1:]))
    yield from ("".join(tags[:depth]) for depth in range(len(tags), 0, -1))


def _opening(element: Element) -> str:
    names = ((name, element.attr(name)) for name in ("id", "class", "role"))
    attributes = "".join(f' {name}="{_escaped(value)}"' for name, value in names if value)
    # A rule finds a table's columns by their headings.
    headings = element.select("thead :is(th, td)") if element.tag == "table" else []
    head = "".join(f"<th>{_escaped(' '.join(cell.text.split()))}" for cell in headings)
    return f"<{element.tag}{attributes}>" + (f"<thead><tr>{head}</thead>" if head else "")


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")
