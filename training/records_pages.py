"""Invented result pages, for the sorts of application that the corpus has few of.

A page is a random frame (menus, facets, suggestions, a form, a footer) around a list in one of
many styles. The records' markup is returned too, so the labels are exact.
"""

# A template is easier to read on one line.
# ruff: noqa: E501

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

WORDS = """river stone window harbour garden winter market letter signal copper meadow engine paper
island shadow timber voyage candle mirror orchard thunder valley bridge cotton falcon marble needle
pepper saddle tunnel velvet walnut anchor basket cellar desert feather glacier hammer jungle kettle
ladder monsoon nickel oyster pillar quarry ribbon server parser cache module driver socket""".split()  # noqa: SIM905
MENU = """Home About News Contact Help Events Services Downloads Account Browse Collections Support
Community Careers Privacy Terms Sitemap Blog Projects Settings Reports Timeline Roadmap""".split()  # noqa: SIM905
# The parts of a record that some records lack.
OPTIONAL = re.compile(
    r"\{img\}|<(p|span|div|time|small)\b[^>]*>[^<]*\{(?!link|title)\w+\}[^<]*</\1>"
)


class Page(NamedTuple):
    style: str
    html: str
    query: str
    records: list[str]


class Writer:
    """Random text."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.query = random.choice(WORDS)
        self.named = random.random() < 0.6

    def words(self, least: int, most: int) -> str:
        pool = [word for word in WORDS if word != self.query]
        return " ".join(self.random.choices(pool, k=self.random.randint(least, most)))

    def of(self, *choices: str) -> str:
        return self.random.choice(choices)

    def maybe(self, chance: float, markup: str) -> str:
        return markup if self.random.random() < chance else ""

    def cls(self, *telling: str) -> str:
        """A class that says what the element is, on the sites whose classes do."""
        name = self.of(*telling) if self.named else self.of("", "box", "c", "wrap", "blk", "px-2")
        return f' class="{name}"' if name else ""

    def links(self, least: int, most: int, frame: str) -> str:
        labels = self.random.sample(MENU, self.random.randint(least, most))
        return "".join(frame.format(f'<a href="/{label.lower()}">{label}</a>') for label in labels)

    def item(self, number: int, *, hit: bool) -> dict[str, str]:
        random = self.random
        title = f"{self.words(0, 2)} {self.query * hit} {self.words(1, 2)}".strip().title()
        url = f"/item/{random.randint(1, 9999)}"
        return {
            "n": str(number),
            "title": title,
            "url": url,
            "link": f'<a href="{url}">{title}</a>',
            "author": self.words(2, 2).title(),
            "word": self.words(1, 1),
            "year": str(random.randint(1950, 2024)),
            "date": f"20{random.randint(10, 24)}-0{random.randint(1, 9)}-{random.randint(10, 28)}",
            "price": f"${random.randint(3, 90)}.{random.randint(10, 99)}",
            "id": str(random.randint(1, 9999)),
            "text": f"{self.words(4, 12)} <b>{self.query * hit}</b> {self.words(3, 14)}.",
            "img": f'<img src="/img/{random.randint(1, 9999)}.jpg">',
            "sale": self.maybe(0.3, '<span class="badge">Sale</span>'),
        }


def _table(head: str, *columns: str) -> tuple[str, str]:
    labels = "".join(f"<{head}><b>{column.partition('=')[0]}</b></{head}>" for column in columns)
    cells = "".join(f"<td>{column.partition('=')[2]}</td>" for column in columns)
    return f"<table@><tr>{labels}</tr>…</table>", f"<tr>{cells}</tr>"


# The markup around a list, and that of one record. "@" is where a class may go.
STYLES = {
    "titles": ("<ul@>…</ul>", "<li>{link}</li>"),
    "numbered titles": ("<ol@>…</ol>", "<li>{link} ({year})</li>"),
    "index": ("<ul@>…</ul>", "<li>{link} <span>({word}, in {author})</span></li>"),
    "snippets": ("<ul@>…</ul>", "<li@><div>{link}</div><div>{text}</div><div>{date}</div></li>"),
    "documentation": ("<ul@>…</ul>", '<li>{link}<p class="context">{text}</p></li>'),
    "articles": ("<div@>…</div>", "<article@><h2>{link}</h2><time>{date}</time><p>{text}</p></article>"),
    "cards": ("<div@>…</div>", '<div@>{img}{sale}<h3>{link}</h3><span class="price">{price}</span><button>Add to cart</button></div>'),
    "linked cards": ("<div@>…</div>", '<a href="{url}"@><h3>{title}</h3><p>{author}</p><span>{date}</span></a>'),
    "unlinked cards": ("<div@>…</div>", "<div@><h4>{title}</h4><p>{author}, {year}</p><p>{text}</p></div>"),
    "catalogue": ("<div@>…</div>", '<div@><div><input type="checkbox">{img}</div><div><h3>{n}. {link}</h3><dl><dt>Author:</dt><dd><a href="/a/{id}">{author}</a></dd><dt>Year:</dt><dd>{year}</dd><dt>Subject:</dt><dd>{word}</dd></dl><ul><li><a href="/hold/{id}">Place hold</a></li><li><a href="/save/{id}">Save</a></li></ul></div></div>'),
    "tables of details": ("<div@>…</div>", "<table><tr><th>Title</th><td>{link}</td></tr><tr><th>Author</th><td>{author}</td></tr><tr><th>Year</th><td>{year}</td></tr></table>"),
    "rows of details": ("<table@>…</table>", '<tr><td>Author:</td><td>{author}</td></tr><tr><td>Title:</td><td>{title}</td></tr><tr><td>Year:</td><td>{year}</td></tr><tr><td colspan="2"><hr></td></tr>'),
    "terms of details": ("<dl@>…</dl>", "<dt>Title</dt><dd>{link}</dd><dt>Author</dt><dd>{author}</dd><dt>Notes</dt><dd>{text}</dd>"),
    "definitions": ("<dl@>…</dl>", "<dt>{link}</dt><dd>{text}</dd>"),
    "long definitions": ("<dl@>…</dl>", '<dt>{n}. <b>{link}</b></dt><dd>{text}</dd><dd>By {author}</dd><dd><a href="{url}">{url}</a> {date}</dd>'),
    "headings": ("<div@>…</div>", "<h3>{link}</h3><p>{text}</p><p><small>{date}</small></p>"),
    "paragraphs": ("<div@>…</div>", "<p>{link}<br>{text}<br><small>{url} - {date}</small></p>"),
    "citations": ("<div@>…</div>", "<p>{author} ({year}). <i>{title}</i>. {word} Press.</p>"),
    "lines": ("<div@>…</div>", "{link} {author} {year}<br>"),
    "plain lines": ("<p>…</p>", "{title} / {author} / {year}<br>"),
    "blank lines": ("<div@>…</div>", "{n}. {link}<br>{text}<br><i>{date}</i><br><br>"),
    "rules": ("<div@><hr>…</div>", "<b>{title}</b><br>Author: {author}<br>Price: {price}<hr>"),
    "row pairs": ("<table@>…</table>", '<tr><td>{n}.</td><td>{link}</td><td>{date}</td></tr><tr><td></td><td colspan="2">{text}</td></tr>'),
    "row triples": ("<table@>…</table>", '<tr><td rowspan="3">{img}</td><td><b>{link}</b></td></tr><tr><td>{author}</td></tr><tr><td>{price}</td></tr>'),
    "layout rows": ("<table@>…</table>", "<tr><td>{img}</td><td><b>{link}</b><br><small>{text}</small><br>{date}</td></tr>"),
    "bare rows": ("<table@>…</table>", "<tr><td>{title}</td><td>{author}</td><td>{year}</td></tr>"),
    "tracker": _table("th", 'ID=<a href="{url}">{id}</a>', "Summary={link}", "Owner={word}", "Changed={date}"),
    "data": _table("th", "id={id}", "name={title}", "kind={word}", "amount={price}"),
    "admin": _table("th", '=<input type="checkbox">', "Name={link}", '=<a href="/edit/{id}">Edit</a>', "Created={date}"),
    "two columns": _table("th", "Page={link}", "Date={date}"),
    "division rows": ("<div@><div><div>Title</div><div>Author</div><div>Shelf</div></div>…</div>", "<div@><div>{link}</div><div>{author}</div><div>{id}</div></div>"),
    "old catalogue": _table("td", "No.={n}", "Title={link}", "Author={author}", "Year={year}"),
}  # fmt: skip


def _results(w: Writer, style: str, count: int) -> tuple[str, list[str]]:
    frame, template = STYLES[style]
    frame = frame.replace("@", w.cls("results", "search-results", "list", "listing", "items", "t"))
    template = template.replace("@", w.cls("result", "item", "hit", "entry", "row", "card"))
    visible = w.random.random() < 0.85
    gaps = w.random.choice([0, 0, 0.25])
    records = [
        OPTIONAL.sub(lambda match: w.maybe(1 - gaps, match[0]), template).format(
            **w.item(n + 1, hit=visible)
        )
        for n in range(count)
    ]
    before, after = frame.split("…")
    if not records:
        return "", []
    may_be_grouped = style in ("titles", "snippets", "cards", "definitions", "tracker")
    if count >= 2 and may_be_grouped and w.random.random() < 0.35:
        size = w.random.randint(1 + (count > 4), min(count - 1, 5))
        groups = ["".join(records[i : i + size]) for i in range(0, count, size)]
        heading = w.of("<h3>{}</h3>", "<h2>{} matches</h2>", "")
        lists = [heading.format(w.words(1, 2)) + before + group + after for group in groups]
        return "".join(lists), records
    # Shops show other goods below the results, in the same markup.
    others = "".join(template.format(**w.item(n, hit=False)) for n in range(w.random.randint(3, 6)))
    title = w.of("Related items", "You may also like", "Recently viewed", "おすすめ商品")
    extras = w.maybe(0.3 * ("cards" in style), f"<h2>{title}</h2>{before}{others}{after}")
    return before + "".join(records) + after + extras, records


def _details(w: Writer) -> str:
    """One thing's own page, whose table of details is no list of records."""
    item = w.item(1, hit=True)
    row = w.of("<tr><th>{}</th><td>{}</td></tr>", "<tr><td>{}:</td><td>{}</td></tr>")
    pairs = zip(
        ("Author", "Year", "Price", "Subject"), ("author", "year", "price", "word"), strict=True
    )
    rows = "".join(row.format(label, item[key]) for label, key in pairs)
    prose = "".join(f"<p>{w.words(20, 60)}.</p>" for _ in range(w.random.randint(0, 4)))
    return f"<h1>{item['title']}</h1><table>{rows}</table>{prose}"


def _facets(w: Writer) -> str:
    def facet() -> str:
        values = (
            f'<li><a href="?f={w.words(1, 1)}">{w.words(1, 2)}</a> ({w.random.randint(1, 40)})</li>'
            for _ in range(w.random.randint(2, 9))
        )
        return f"<div><h4>{w.words(1, 1)}</h4><ul>{''.join(values)}</ul></div>"

    groups = "".join(facet() for _ in range(w.random.randint(1, 5)))
    return f"<div{w.cls('facets', 'filters', 'refine')}>{groups}</div>"


def _suggestions(w: Writer) -> str:
    frame, template = STYLES[w.of("titles", "cards", "numbered titles", "linked cards")]
    count = w.random.choice([3, 4, 5, 6, 10, 20])
    items = (template.format(**w.item(n, hit=False)) for n in range(count))
    title = w.of("Popular", "Recommended", "Recently viewed", "Latest", "From our blog")
    body = frame.replace("…", "".join(items)).replace("@", "")
    return f"<div{w.cls('related', 'widget', 'promo', 'popular')}><h3>{title}</h3>{body}</div>"


def _tips(w: Writer) -> str:
    tips = "".join(f"<li>{w.words(5, 16)}.</li>" for _ in range(w.random.randint(2, 5)))
    return f"<h3>{w.of('Search tips', 'Notes', 'Hints')}</h3><ul>{tips}</ul>"


def _form(w: Writer) -> str:
    box = f'<input name="q" value="{w.maybe(0.6, w.query)}"><input type="submit">'
    rows = "".join(
        f"<tr><td>{label}</td><td>{w.of('<input>', '<select></select>')}</td></tr>"
        for label in w.random.sample(["Title", "Author", "Year", "Sort by", "Status"], 4)
    )
    options = f"<br><input type=radio> {w.words(2, 3)} <input type=radio> {w.words(2, 3)}<br>"
    return f"<form>{box}{w.maybe(0.25, f'<table>{rows}</table>')}{w.maybe(0.2, options)}</form>"


def _statement(w: Writer, count: int) -> str:
    total = count if count < 10 else count * w.random.randint(1, 9)
    sentence = w.of(
        f"{total} results for {w.query}",
        f"Showing 1 - {count} of {total}",
        f"Your search found {total} records.",
        f"検索結果 {total}件",
    )
    return w.of("<p>{}</p>", "<h2>{}</h2>", "<div><b>{}</b></div>").format(sentence)


def _framed(w: Writer, main: str) -> str:
    extras: list[Callable[[Writer], str]] = [_facets, _suggestions, _tips]
    side = "".join(w.maybe(0.4, extra(w)) for extra in extras)
    side += w.maybe(0.5, f"<ul>{w.links(3, 14, '<li>{}</li>')}</ul>")
    columns = "".join(
        f"<div><h5>{w.words(1, 1)}</h5><ul>{w.links(2, 6, '<li>{}</li>')}</ul></div>"
        for _ in range(w.random.choice([0, 0, 3, 4]))
    )
    foot = f"{columns}<p>Copyright 2020 {w.words(2, 9)}</p><p>{w.links(1, 4, '{} | ')}</p>"
    menu = f"<ul{w.cls('menu', 'nav', 'tabs')}>{w.links(3, 12, '<li>{}</li>')}</ul>"
    return w.of(
        f"<header><nav>{menu}</nav></header><aside>{side}</aside><main>{main}</main><footer>{foot}</footer>",
        f"<div>{menu}</div><div><div{w.cls('content', 'main')}>{main}</div><div{w.cls('sidebar')}>{side}</div></div><div{w.cls('footer')}>{foot}</div>",
        f"<table><tr><td colspan=2>{w.links(3, 8, '{} | ')}</td></tr><tr><td>{w.links(3, 14, '{}<br>')}{side}</td><td>{main}</td></tr></table><hr>{foot}",
        f"<h1>{w.words(1, 3)}</h1>{w.links(0, 5, '[{}] ')}<hr>{main}<hr><address>{w.words(2, 5)}</address>",
    )  # fmt: skip


def invent(seed: int) -> Page:
    """One page. The styles take turns."""
    w = Writer(Random(seed))
    style = list(STYLES)[seed % len(STYLES)]
    count = w.random.choice([0, 1, 1, 1, 2, 3, 4, 6, 10, 10, 20])
    results, records = _results(w, style, count)
    if not count and w.random.random() < 0.4:
        main = _details(w)
    else:
        pager = "".join(f'<a href="?page={n}">{n}</a> ' for n in range(2, 7)) * (count >= 10)
        main = w.maybe(0.5, "<h1>Search</h1>") + w.maybe(0.8, _form(w))
        stated = w.maybe(0.65 * bool(count), _statement(w, count))
        main += w.of(*[stated + results] * 5, results + stated) + f"<p>{pager}</p>"
    main += w.maybe(0.15, _suggestions(w)) + w.maybe(0.1, _tips(w))
    return Page(style, f"<!doctype html><body>{_framed(w, main)}", w.query, records)
