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


def places(exchange: Exchange, watch: Watch, rule: Rule) -> Iterator[Place]:
    """The places in a reply that hold the first record that the page showed."""
    response, first = exchange.response, watch.records[0]
    if response.status != 200:
        return
    markups: list[tuple[str | None, str]]
    try:
        payloads = payloads_of(response)
        markups = [(None, response.body.decode(errors="replace"))] if response.is_html else []
    except SiteError:  # It is neither a page nor JSON.
        return
    for payload in payloads:
        for address, items, among in lists_in(payload):
            if not among and aligned([first], items):
                yield Place(items=joined(address))
    if response.is_json:
        texts = ((joined(address), leaf) for address, leaf in leaves(payloads[0]))
        markups = [(path, leaf) for path, leaf in texts if isinstance(leaf, str) and "</" in leaf]
    for path, markup in markups:
        frames = [""] if exchange.kind == "Document" else _frames(watch.anchor)
        for frame in frames:
            tree = Tree(frame + markup, watch.page.url) if frame or path else response.tree
            if any(same_record(first, record) for record in apply_rule(tree, rule).records):
                yield Place(html=path, frame=frame)
                break


def aligned(records: Sequence[Record], items: Sequence[Any]) -> list[tuple[Record, Any]]:
    """Each record with the item that it shows, as far as the first record that has none."""
    values = [{bare(formatted(v, "html") or "") for _, v in leaves(item)} - {""} for item in items]
    pairs, free = [], dict(enumerate(values))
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
