"""Three bookshops, each built as differently from the others as real ones are."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from html import escape
from math import ceil
from urllib.parse import urlencode

from tsurube.demo.catalogue import Book, matching, shelf
from tsurube.demo.server import Call, Reply, serving

PAGE_SIZE = 5


class Shop(ABC):
    """Every shop has a form at `/`, results, a catalogue and a page for each book."""

    name: str
    heading: str
    number: int
    encoding = "utf-8"

    def __init__(self) -> None:
        self.books = shelf(self.number)

    def __call__(self, call: Call) -> Reply:
        by_path = {f"/books/{book.number}": book for book in self.books}
        if call.path == "/":
            return self.page(call, "")
        if call.path == "/search":
            return self.search(call, call.form(self.encoding))
        if call.path == "/catalogue":
            links = "".join(f"<li>{_link(book)}</li>" for book in self.books)
            return self.page(call, f"<ul>{links}</ul>")
        if call.path in by_path:
            return self.page(call, self.details(by_path[call.path]))
        return Reply("<h1>Not found</h1>", 404)

    def document(self, body: str, **headers: str) -> Reply:
        head = f'<meta charset="{self.encoding}"><title>{self.heading}</title>'
        page = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
        return Reply(page.encode(self.encoding, "xmlcharrefreplace"), 200, headers, self.encoding)

    @abstractmethod
    def page(self, call: Call, content: str) -> Reply: ...

    @abstractmethod
    def search(self, call: Call, form: dict[str, str]) -> Reply: ...

    @abstractmethod
    def details(self, book: Book) -> str: ...


class Tsubame(Shop):
    """Shift_JIS, laid out with tables, with a pager of bare numbers."""

    name, heading, number, encoding = "tsubame", "つばめ書房", 0, "shift_jis"

    def page(self, call: Call, content: str) -> Reply:
        return self.document(f"""<table width="720"><tr><td colspan="2"><h1>{self.heading}</h1>
<tr><td valign="top"><a href="/">トップ</a><br><a href="/catalogue">蔵書目録</a><td>
<table><form action="/search">
<tr><td>キーワード<td><input name="kw" size="30">
<tr><td>書名<td><input name="t1" size="30">
<tr><td>著者名<td><input name="t2" size="30">
<tr><td><td><input type="submit" value="検索"> <input type="reset" value="クリア">
</form></table>{content}</table>""")

    def search(self, call: Call, form: dict[str, str]) -> Reply:
        asked = {name: form.get(name, "") for name in ("kw", "t1", "t2")}
        found = matching(self.books, *asked.values())
        if not found:
            return self.page(call, "<p>該当する本は見つかりませんでした。</p>")
        shown, current, last = _one_page(found, form.get("p"))
        rows = "".join(
            f"<tr><td>{_link(book)}</td><td>{book.author}</td><td>{book.year}年</td>"
            f"<td>{book.price:,}円</td><td>{'在庫あり' if book.copies else '品切れ'}</td></tr>\n"
            for book in shown
        )
        query = escape(urlencode(asked, encoding=self.encoding, errors="replace"))
        numbers = " ".join(
            f"<b>{n}</b>" if n == current else f'<a href="/search?{query}&amp;p={n}">{n}</a>'
            for n in range(1, last + 1)
        )
        header = "<tr><th>書名</th><th>著者名</th><th>出版年</th><th>価格</th><th>在庫</th></tr>"
        table = f'<table border="1">{header}\n{rows}</table>'
        return self.page(call, f"<p>{len(found)}件見つかりました。</p>{table}<p>{numbers}</p>")

    def details(self, book: Book) -> str:
        return f"""<h2>{book.title}</h2><table border="1">
<tr><th>著者名<td>{book.author}<tr><th>出版年<td>{book.year}年<tr><th>ISBN<td>{book.isbn}
<tr><th>価格<td>{book.price:,}円<tr><th>在庫<td>{book.copies}冊</table>"""


class Harbour(Shop):
    """Takes only a POST whose token matches its cookie, and pages with a button."""

    name, heading, number = "harbour", "Harbour Books", 1

    def page(self, call: Call, content: str) -> Reply:
        token = _cookie_token(call) or secrets.token_hex(8)
        body = f"""<div id="top"><h1>{self.heading}</h1>
<a href="/">Home</a> | <a href="/catalogue">All books</a></div>
<form method="post" action="/login"><input name="user" placeholder="E-mail">
<input type="password" name="password" placeholder="Password"><button>Log in</button></form>
<form method="post" action="/search"><input type="hidden" name="token" value="{token}">
<dl><dt>Any words</dt><dd><input name="words"></dd>
<dt>Book title</dt><dd><input name="book"></dd>
<dt>Written by</dt><dd><input name="writer"></dd></dl>
<input type="submit" name="go" value="Find books"></form><div id="main">{content}</div>"""
        return self.document(body, **{"Set-Cookie": f"token={token}; Path=/"})

    def search(self, call: Call, form: dict[str, str]) -> Reply:
        if call.method != "POST" or form.get("token", "") != (_cookie_token(call) or None):
            return Reply("<h1>Forbidden</h1><p>The form's token is missing or stale.</p>", 403)
        asked = {name: form.get(name, "") for name in ("words", "book", "writer")}
        found = matching(self.books, *asked.values())
        if not found:
            return self.page(call, "<p>Sorry, no books match your search.</p>")
        shown, current, last = _one_page(found, form.get("page"))
        entries = "".join(
            f'<dt>{_link(book)}</dt><dd class="about">Author: {book.author}<br>Year: {book.year}'
            f'<br>ISBN: {book.isbn}</dd><dd class="offer">Price: {book.price:,} yen</dd>\n'
            for book in shown
        )
        state = {**asked, "token": form["token"], "page": str(current + 1)}
        hidden = "".join(
            f'<input type="hidden" name="{name}" value="{escape(value)}">'
            for name, value in state.items()
        )
        pager = f'<form method="post" action="/search">{hidden}<button>Next page</button></form>'
        listing = f'<p>{len(found)} books found.</p><dl class="found">\n{entries}</dl>'
        return self.page(call, listing + (pager if current < last else ""))

    def details(self, book: Book) -> str:
        return f"""<h2>{book.title}</h2><dl class="facts"><dt>Author</dt><dd>{book.author}</dd>
<dt>Year</dt><dd>{book.year}</dd><dt>ISBN</dt><dd>{book.isbn}</dd>
<dt>Price</dt><dd>{book.price:,} yen</dd><dt>Copies left</dt><dd>{book.copies}</dd></dl>"""


class Lantern(Shop):
    """A grid of cards, with a pull-down that says what its one box searches."""

    name, heading, number = "lantern", "Paper Lantern", 2

    def page(self, call: Call, content: str) -> Reply:
        return self.document(f"""<header><h1>{self.heading}</h1><nav><a href="/">Home</a>
<a href="/catalogue">Browse</a> <a href="/cart">Basket</a></nav>
<form action="/search" role="search"><select name="in"><option value="any">Keyword
<option value="title">Title<option value="author">Author</select>
<input type="search" name="q"><button>Search</button></form></header>
<main>{content}</main><footer>Prices include tax.</footer>""")

    def search(self, call: Call, form: dict[str, str]) -> Reply:
        place, words = form.get("in", "any"), form.get("q", "")
        found = matching(self.books, **{place if place in ("title", "author") else "words": words})
        if not found:
            return self.page(call, f"<p>No results for “{escape(words)}”.</p>")
        shown, current, last = _one_page(found, form.get("page"))
        cards = "".join(
            f'<article class="card"><h3>{_link(book)}</h3><p class="author">{book.author}</p>'
            f'<p class="year">{book.year}</p><p class="price">￥{book.price:,}</p>'
            f'<p class="stock">{"In stock" if book.copies else "Sold out"}</p>'
            f'<a href="/cart/add?book={book.number}">Add to basket</a></article>\n'
            for book in shown
        )
        query = escape(urlencode({"in": place, "q": words, "page": current + 1}))
        pager = f'<a rel="next" href="/search?{query}">Next ›</a>' if current < last else ""
        heading = f"<h2>{len(found)} results for “{escape(words)}”</h2>"
        return self.page(call, f'{heading}<div class="grid">\n{cards}</div><nav>{pager}</nav>')

    def details(self, book: Book) -> str:
        return f"""<article class="book"><h2>{book.title}</h2><p class="author">{book.author}</p>
<p class="price">￥{book.price:,}</p><ul><li>First published: {book.year}</li>
<li>ISBN: {book.isbn}</li></ul><a href="/cart/add?book={book.number}">Add to basket</a></article>"""


SHOPS = (Tsubame, Harbour, Lantern)


@contextmanager
def running_shops() -> Iterator[list[str]]:
    """Start the three shops on loopback, and give the URLs of their home pages."""
    with ExitStack() as stack:
        yield [f"{stack.enter_context(serving(shop()))}/" for shop in SHOPS]


def _link(book: Book) -> str:
    return f'<a href="/books/{book.number}">{book.title}</a>'


def _one_page(found: list[Book], asked: str | None) -> tuple[list[Book], int, int]:
    """The books on a page, its number, and the last page's."""
    last = ceil(len(found) / PAGE_SIZE)
    current = min(max(int(asked[:6]), 1), last) if asked and asked.isdecimal() else 1
    return found[(current - 1) * PAGE_SIZE : current * PAGE_SIZE], current, last


def _cookie_token(call: Call) -> str:
    token = call.headers.get("Cookie", "").partition("token=")[2][:16]
    return token if token.isalnum() else ""
