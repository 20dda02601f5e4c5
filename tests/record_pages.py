"""Result pages in the manner of common sorts of search application, for the tests of records."""

# A template is easier to read on one line.
# ruff: noqa: E501

from tsurube.html import Tree
from tsurube.records import Hints, find_records

URL = "https://site.test/search"
BOOKS = [
    ("The Moon and the Well", "Ann Reed", "1994", "$12.50"),
    ("Moon: A Short History", "Bo Lindqvist", "2003", "$8.00"),
    ("Under a Paper Moon", "Cy Okafor", "1971", "$21.99"),
    ("Moon Gardens of Kyoto", "Di Tanaka", "2015", "$30.00"),
    ("Letters to the Moon", "Ed Novak", "1988", "$5.25"),
]
BLURBS = [
    "A farmer digs until she finds the <b>moon</b> lying at the bottom of her field.",
    "From the first maps to the last landing, told for readers in a hurry.",
    "<b>Moon</b> and tide keep two sisters apart for forty years of one <b>moon</b>.",
    "Raked sand, still water and the art of waiting for the <b>moon</b> to rise.",
    "A postman answers the mail that nobody else knows where to deliver.",
]
FRAME = """<!doctype html><title>Search</title>
<div id="top"><ul class="menu"><li><a href="/">Home</a><li><a href="/new">New titles</a>
<li><a href="/help">Help and contact</a><li><a href="/login">Sign in</a></ul>
<form><input name="q"><input type="submit"></form></div>
<div id="content">{}</div>
<div id="side"><h3>Opening hours</h3><ul><li>Weekdays from nine to six<li>Saturdays until noon</ul>
<h3>Subjects</h3><ul><li><a href="?s=1">Fiction</a> (12)<li><a href="?s=2">Science</a> (4)
<li><a href="?s=3">Travel</a> (9)</ul></div>
<div id="bottom"><p>Copyright 2024 The Well Library. <a href="/terms">Terms</a></p></div>"""

# The markup of a list, with … for its records, and of one record.
STYLES = {
    "wiki": (
        '<p>Create the page "<a href="/w?title=Moon&action=edit">Moon</a>" on this wiki!</p>'
        '<h2>Page text matches</h2><ul class="found">…</ul>',
        '<li><div class="head"><a href="{url}">{title}</a></div><div class="extract">{blurb}</div>'
        '<div class="data">2 KB (310 words) - 10:15, 3 May {year}</div></li>',
    ),
    "definitions": (
        '<dl id="hits">…</dl>',
        '<dt><a href="{url}">{title}</a></dt><dd>{blurb}</dd>'
        '<dd><span class="author">By {author}</span> — <span class="date">May 3, {year}</span></dd>',
    ),
    "tracker": (
        '<table class="list"><thead><tr><th><input type="checkbox"><th><a href="?sort=id">#</a>'
        "<th>Status<th>Subject<th>Assignee<th></tr></thead><tbody>…</tbody></table>",
        '<tr id="i-{n}" class="row{n}"><td><input type="checkbox"><td><a href="{url}">{n}</a>'
        '<td>Open<td><a href="{url}">{title}</a><td><a href="/users/{n}">{author}</a>'
        '<td><a href="{url}/edit">Edit</a></tr>',
    ),
    "admin": (
        '<form><table id="rows"><thead><tr><th>Name<th>Writer<th>Year</thead><tbody>…</table></form>',
        '<tr><th><a href="{url}">{title}</a></th><td>{author}<td>{year}</tr>',
    ),
    "catalogue": (
        '<table class="table">…</table>',
        '<tr><td><input type="checkbox"><td>{n}.<td><a class="title" href="{url}">{title}</a> '
        '<p>by <a href="/search?au={n}">{author}</a></p><span class="summary"><span class="label">'
        'Year: </span>{year}</span><div class="actions"><a href="/hold?{n}">Place hold</a> '
        '<a href="#">Add to cart</a></div></tr>',
    ),
    "discovery": (
        '<div id="documents">…</div>',
        '<article class="document"><header><h3><span class="counter">{n}. </span>'
        '<a href="{url}">{title}</a></h3><form><label><input type="checkbox">Bookmark</label></form>'
        "</header><dl><dt>Author:<dd>{author}<dt>Format:<dd>Book<dt>Year:<dd>{year}</dl></article>",
    ),
    "shop": (
        '<ul class="products">…</ul>',
        '<li class="product post-{n}"><a href="{url}"><img src="/covers/{n}.jpg"><h2>{title}</h2>'
        '<span class="price"><bdi>{price}</bdi></span></a>'
        '<a class="button" href="?add-to-cart={n}">Add to cart</a></li>',
    ),
    "blog": (
        "<h1>Search results</h1>…",
        '<article class="post"><h2><a href="{url}">{title}</a></h2><div class="meta">Posted on '
        '<time>May 3, {year}</time> by <a href="/by/{n}">{author}</a></div><p>{blurb} '
        '<a href="{url}">Read more</a></p></article>',
    ),
    "documentation": (
        '<h2>Search Results</h2><ul class="search">…</ul>',
        '<li><a href="{url}">{title}</a><p class="context">{blurb}</p></li>',
    ),
    "titles only": ("<h2>Search Results</h2><ol>…</ol>", '<li><a href="{url}">{title}</a></li>'),
    "packages": (
        '<ul class="unstyled">…</ul>',
        '<li><a class="snippet" href="{url}"><h3><span class="snippet__name">{title}</span> '
        '<span class="snippet__version">1.{n}.0</span></h3><p>{blurb}</p></a></li>',
    ),
    "utility classes": (
        '<div class="grid gap-4">…</div>',
        '<div class="rounded p-4"><div class="text-lg font-bold"><a href="{url}">{title}</a></div>'
        '<div class="text-sm">{author}</div><div class="text-sm">{price}</div></div>',
    ),
    "headings": ("…", '<h3><a href="{url}">{title}</a></h3><p>{blurb}</p><p>{author}, {year}</p>'),
    "row pairs": (
        "<table>…</table>",
        '<tr><td>{n}.<td><a href="{url}">{title}</a><td>{year}<tr><td><td colspan="2">{blurb}',
    ),
    "blank lines": (
        "<h2>Found</h2>…",
        '{n}. <a href="{url}">{title}</a><br>{blurb}<br><i>{author}</i><br><br>',
    ),
    "lines": ("<p>…</p>", '<a href="{url}">{title}</a> {author} ({year})<br>'),
    "rules": (
        "<h2>Found</h2><hr>…",
        '<b><a href="{url}">{title}</a></b><br>Author: {author}<br>Price: {price}<hr>',
    ),
    "tables of details": (
        "…",
        '<table border="1"><tr><th>書名<td><a href="{url}">{title}</a><tr><th>著者<td>{author}'
        "<tr><th>出版年<td>{year}</table><br>",
    ),
    "old catalogue": (
        '<table border="1"><tr bgcolor="#cccccc"><td>No.<td>書　名<td>著者名<td>出版年</tr>…</table>',
        '<tr><td>{n}<td><a href="{url}">{title}</a><td>{author}<td>{year}</tr>',
    ),
    "preformatted": ("<pre>…</pre>", '<a href="{url}">{title}</a>   {author}   {year}\n'),
    "row groups": (
        "<table><thead><tr><th>Title<th>Year</thead>…</table>",
        '<tbody><tr><td><a href="{url}">{title}</a><td>{year}<tr><td colspan="2">{blurb}</tbody>',
    ),
}


def styled(style, numbers, count=True):
    frame, record = STYLES[style]
    keys = ("title", "author", "year", "price")
    records = "".join(
        record.format(n=n + 1, url=f"/book/{n + 1}", blurb=BLURBS[n], **dict(zip(keys, BOOKS[n], strict=True)))
        for n in numbers
    )  # fmt: skip
    stated = f"<p>{len(numbers)} result{'s' * (len(numbers) != 1)}</p>" * count
    return FRAME.format(stated + frame.replace("…", records))


def find(html, **hints):
    return find_records(Tree(html, URL), Hints(**hints))


def fields(html, **hints):
    return [record.fields for record in find(html, **hints).records]


def titles(listing):
    return [record.title for record in listing.records]


def cards(*contents):
    """A list of records with these contents."""
    items = "".join(f'<li class="result">{content}</li>' for content in contents)
    return f'<ul class="results">{items}</ul>'


def linked(*details):
    """A list of records, each a linked title and then these details."""
    return cards(*(f'<h3><a href="/{n}">{BOOKS[n][0]}</a></h3>{d}' for n, d in enumerate(details)))
