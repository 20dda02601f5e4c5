"""One catalogue in several of the styles that the docs of htmx and Turbo show.

Each style is a path. The pages load the real scripts, so a browser shows what they send.
"""

import json
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from tsurube.demo.server import Call, Reply

SIZE = 10
PERMITS = [f"P-{1000 + n}" for n in range(1, 95)]
SCRIPTS = {
    "/htmx.js": "htmx.org/dist/htmx.js",
    "/turbo.js": "@hotwired/turbo/dist/turbo.es2017-umd.js",
}
BOX = '<label>Keyword <input type="search" name="q" {}></label>'
FORM = f"<form {{}}>{BOX.format('')}<button>Search</button></form>"
TABLE = '<table><thead><tr><th>Number<th>Work</thead><tbody id="rows">{}</tbody></table>'
STREAM = '<turbo-stream action="{}" target="{}"><template>{}</template></turbo-stream>'
NOTHING = "<p>No results found.</p>"


class Found:
    """One page of the permits that have a word. Odd ones are for an oak."""

    def __init__(self, call: Call) -> None:
        sent = call.form()
        self.asked = "q" in sent
        self.word, self.page = sent.get("q", ""), int(sent.get("page", 1))
        works = {
            number: f"{'Prune an elm' if at % 2 else 'Fell an oak'} at plot {at + 1}"
            for at, number in enumerate(PERMITS)
        }
        hits = [pair for pair in works.items() if self.word in pair[1]]
        self.hits = hits[(self.page - 1) * SIZE : self.page * SIZE]
        self.more = self.page * SIZE < len(hits)
        self.next = "?" + escape(urlencode({"q": self.word, "page": self.page + 1}))

    def rows(self, last: str = "") -> str:
        marks = [""] * (len(self.hits) - 1) + [last * self.more]
        cells = (f'<td><a href="/p/{n}">{n}</a></td><td>{work}</td>' for n, work in self.hits)
        return "".join(f"<tr {mark}>{row}</tr>" for mark, row in zip(marks, cells, strict=False))

    def items(self) -> str:
        return "".join(f'<p class="hit"><a href="/p/{n}">{n}</a> {w}</p>' for n, w in self.hits)


def active_search(call: Call, found: Found) -> str:
    """A box outside any form, and a last row that loads more as it comes into view."""
    scroll = f'hx-get="{found.next}" hx-trigger="revealed" hx-swap="afterend"'
    if found.asked:
        return found.rows(scroll) or f"<tr><td>{NOTHING}</td></tr>"
    typing = 'hx-post="" hx-trigger="input changed delay:100ms, search" hx-target="#rows"'
    return _page("htmx", BOX.format(typing) + TABLE.format(""))


def click_to_load(call: Call, found: Found) -> str:
    """The button's row is replaced, and the button includes the box."""
    values = escape(json.dumps({"page": found.page + 1}))
    button = f'hx-get="{call.path}" hx-include="[name=q]" hx-vals="{values}" hx-target="closest tr"'
    more = f'<tr><td colspan="2"><button {button} hx-swap="outerHTML">Load more</button></td></tr>'
    rows = found.rows() + more * found.more
    if found.page > 1:
        return rows
    if found.asked:
        return TABLE.format(rows) if rows else NOTHING
    return _page("htmx", FORM.format(f'hx-get="{call.path}" hx-target="#out"') + '<div id="out">')


def out_of_band(call: Call, found: Found) -> str:
    """The reply replaces the list, and brings a new pager for a place of its own."""
    link = f'<a href="#" hx-post="?page={found.page + 1}" hx-include="form">Next</a>' * found.more
    if found.asked:
        return f'{found.items() or NOTHING}<nav id="pager" hx-swap-oob="true">{link}</nav>'
    inside = FORM.format(f'hx-post="{call.path}"') + '<div id="out"></div><nav id="pager"></nav>'
    return _page("htmx", f'<div hx-target="#out">{inside}</div>')


def frames(call: Call, found: Found) -> str:
    """The form fills a frame, and a lazy frame at the end of the list fills itself."""
    lazy = (
        f'<turbo-frame id="page-{found.page + 1}" src="{found.next}" loading="lazy">…</turbo-frame>'
    )
    inside = (found.items() + lazy * found.more or NOTHING) * found.asked
    frame = f'<turbo-frame id="page-{found.page}">{inside}</turbo-frame>'
    if call.headers.get("Turbo-Frame"):
        return frame
    return _page("turbo", FORM.format('data-turbo-frame="page-1"') + frame)


def streams(call: Call, found: Found) -> Reply | str:
    """The form and "Load more" are answered with streams, and with nothing else."""
    if not found.asked:
        return _page("turbo", FORM.format('method="post"') + '<div id="out"></div><p id="more">')
    if "turbo-stream" not in call.headers.get("Accept", ""):
        return Reply("", 406)
    link = f'<a href="{found.next}" data-turbo-stream>Load more</a>' * found.more
    way = "append" if found.page > 1 else "update"
    body = STREAM.format(way, "out", found.items() or NOTHING) + STREAM.format(
        "update", "more", link
    )
    return Reply(body, headers={"Content-Type": "text/vnd.turbo-stream.html"})


STYLES = {f"/{f.__name__}": f for f in (active_search, click_to_load, out_of_band, frames, streams)}


def application(modules: Path):
    """`modules` is a node_modules folder that has both libraries."""

    def answer(call: Call) -> Reply | str:
        if call.path in SCRIPTS:
            source = (modules / SCRIPTS[call.path]).read_text()
            return Reply(source, headers={"Content-Type": "text/javascript"})
        return STYLES[call.path](call, Found(call)) if call.path in STYLES else Reply("", 404)

    return answer


def _page(script: str, body: str) -> str:
    head = f'<meta charset="utf-8"><title>Tree permits</title><script src="/{script}.js"></script>'
    return (
        f"<!doctype html><html><head>{head}</head><body><h1>Tree permits</h1>{body}</body></html>"
    )
