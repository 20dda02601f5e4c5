"""A search as it was seen in the browser, and the reply from which its page took its records."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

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
from tsurube.words import bare, fold

# A title that a page has cut short, or added an id to, still has this much of the item's.
_TELLING = 12
# A page may add a word to a title, as in "Vol. 2".
_MAX_ADDED = 6
_RECORDS_SOUGHT, _MAX_MARKUPS = 5, 5
_CUT_SHORT = ("…", "...")

_Held = tuple[int, float]
"""How many of a page's first records a place holds, and how much of their text."""


class Watch(msgspec.Struct, frozen=True):
    """`records` are those of its first few pages. It has `ended` if no more followed."""

    word: str
    page: Response
    """The first page of results, as it was shown."""
    anchor: Element | None
    """The first record's element there."""
    records: list[Record]
    first_count: int
    """How many of them the first page had."""
    ended: bool
    exchanges: list[Exchange]

    def carrying(self, text: str) -> list[Exchange]:
        """The exchanges whose request has a text in it, the latest first."""
        return [one for one in reversed(self.exchanges) if one.carries(text)]


class Seen(NamedTuple):
    """A watch, and the exchange that brought its first page."""

    watch: Watch
    exchange: Exchange


class Place(NamedTuple):
    """Where in a reply the records are. The parts are those of an Endpoint."""

    items: str | None = None
    html: str | None = None
    frame: str = ""


def source_of(watch: Watch, rule: Rule) -> tuple[Exchange, Place] | None:
    """The reply that a watch's first page was made of, and where in that the records are."""
    found = []
    for number, exchange in enumerate(watch.exchanges):
        mentions = _mentions(exchange, watch.word)
        for (count, accounted), place in _places(exchange, watch, rule):
            # A list of suggestions has the titles too, and a page may load its first records before
            # it is asked anything. Of the pages of a list that grows, the first is wanted.
            found.append(((count, mentions > 0, accounted, mentions, -number), exchange, place))
    return max(found, key=lambda one: one[0])[1:] if found else None


def _mentions(exchange: Exchange, word: str) -> int:
    """How often a request has a word. A short one may be in any request, as "th" is in "length"."""
    request = exchange.response.request
    sent = unquote_plus(request.url) + request.body.decode(errors="replace")
    return max(fold(sent).count(fold(word)), exchange.carries(word))


def _places(exchange: Exchange, watch: Watch, rule: Rule) -> Iterator[tuple[_Held, Place]]:
    """The places in a reply that hold the page's first records."""
    response, first = exchange.response, watch.records[: min(watch.first_count, _RECORDS_SOUGHT)]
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
                yield (count, math.inf), Place(html=path, frame=frame)
                break
    for payload in payloads:
        for address, items, among in lists_in(payload):
            pairs = [] if among else aligned(first, items)
            if count := sum(_shows_whole(record, item) for record, item in pairs):
                accounted = sum(
                    _shown_length(_shown(record), _texts(item)) for record, item in pairs
                )
                yield (count, accounted), Place(items=joined(address))


def aligned(records: Sequence[Record], items: Sequence[Any]) -> list[tuple[Record, Any]]:
    """Each record with the item that it shows, as far as the first record that has none."""
    pairs, free = [], dict(enumerate(map(_texts, items)))
    for record in records:
        title = bare(record.title or record.text)
        shown = _shown(record)
        named = (place for place, texts in free.items() if any(_names(t, title) for t in texts))
        # Of items that share a title, it is the one with most of its other values on show.
        best = max(named, key=lambda place: _shown_length(shown, free[place]), default=None)
        if best is None:
            break
        del free[best]
        pairs.append((record, items[best]))
    return pairs


def same_record(shown: Record, read: Record) -> bool:
    return same_text(shown.title, read.title) and shown.url == read.url


def contradicts(shown: str | None, read: str | None) -> bool:
    """Whether a text is not what the page showed. A rule may miss one on an odd record."""
    return shown is not None and not same_text(shown, read)


def same_text(shown: str | None, read: str | None) -> bool:
    """Spacing aside. Where the page cuts a text short, the whole of it will do."""
    one, other = ("".join(written(text).split()) for text in (shown, read))
    if one.endswith(_CUT_SHORT) and (start := one.rstrip(".…")):
        return other.startswith(start)
    return one == other


def _shown(record: Record) -> str:
    return bare(f"{record.text} {' '.join(record.fields.values())} {record.url}")


def _shown_length(shown: str, texts: set[str]) -> int:
    return sum(len(text) for text in texts if text in shown)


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
