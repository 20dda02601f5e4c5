"""Invented result pages, for the sorts of application that the corpus has few of.

A page is a random frame (menus, facets, suggestions, a form, a footer) around a list in one of
many styles, or around something that is no list of results. The records' markup is returned too,
so the labels are exact.
"""

# A template is easier to read on one line.
# ruff: noqa: E501

import re
from collections.abc import Callable
from itertools import pairwise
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


DENIALS = (
    "No results for {}.", "Your search did not match any documents.", "0 results", "Nothing found.",
    "Sorry, we couldn't find anything for <b>{}</b>.", "No matching records found", "検索結果：0件",
    "該当する商品はありませんでした。", "Ihre Suche nach {} ergab keine Treffer.", "Your query is too short.",
    "We couldn't find an exact match.", "There were no results matching the query. Check the spelling, or try fewer words.",
)  # fmt: skip
EXTRAS = (
    "Related items",
    "You may also like",
    "Recently viewed",
    "おすすめ商品",
    "Popular right now",
)


class Page(NamedTuple):
    style: str
    html: str
    query: str
    records: list[str]
    outcome: str
    """What the page is if it has no records: "no results", "one item" or "no list"."""
    before: str
    """The form's page."""


class Writer:
    """Random text."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.query = random.choice(WORDS)
        self.named = random.random() < 0.6
        self.address = self.of("/item/{0}", "/item/{0}", "show.php?id={0}", "/{1}/", "{1}.html", "/doc/{1}?highlight=" + self.query, "/view/{0}?q=" + self.query)  # fmt: skip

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
        url = self.address.format(random.randint(1, 9999), title.lower().replace(" ", "-"))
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
            "text": f"{self.words(4, 12)} <b>{self.query * hit}</b> {self.words(3, 14)}{self.maybe(0.03, ' no results')}.",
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
    "bylines": ("<div@>…</div>", "<div@>{link}<p>{author}, {year}</p></div>"),
    "short paragraphs": ("<div@>…</div>", "<p>{link}<br>{author}, {year}</p>"),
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
    "division runs": ("<div@>…</div>", '<div class="top">{link}</div><div class="who"><a href="/by/{id}">{author}</a> {date}</div><div class="body">{text}</div>'),
    "headed runs": ('<div@><div class="top"><a href="/">Archive</a></div>…</div>', '<div class="top">{link}</div><div class="who">{author}, {date}</div><div class="body">{text}</div>'),
    "log": ("<table@>…</table>", '<tr><td>{date}</td><td><a href="/by/keeper">Keeper</a></td><td>{link}</td><td><a href="/diff/{id}">diff</a> | <a href="/tree/{id}">tree</a></td></tr>'),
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
    "plain table": _table("th", "Name={title}", "Kind={word}"),
    "tiny table": _table("th", "Item={word}", "Qty={n}"),
    "row pairs under a header": ("<table@><tr><th>Title</th><th>Year</th></tr>…</table>", '<tr><td>{link}</td><td>{year}</td></tr><tr><td colspan="2">{author}</td></tr>'),
    "row groups": ("<table@><thead><tr><th>Title</th><th>Year</th></tr></thead>…</table>", "<tbody><tr><td>{link}</td><td>{year}</td></tr><tr><td>{author}</td><td>{word}</td></tr></tbody>"),
    "numbered rows": ("<table@>…</table>", '<tr><td><b>Document {n}</b></td></tr><tr><td><a href="{url}">Full text</a> <a href="/print/{id}">Print</a></td></tr><tr><td><p>{title}</p><p>{date}</p><p>{text} {text}</p></td></tr>'),
    "numbered headings": ("<div@>…</div>", "<h4>Record {n} of 50</h4><p>{title}</p><p>{author}, {year}</p>"),
    "nested definitions": ("<dl@>…</dl>", '<dt><a href="{url}">{word}{id}</a></dt><dd class="about"><div>/{word}/{id}</div><dl><dt><a href="{url}#s">Summary</a></dt><dd>{title}</dd></dl></dd>'),
    "gappy table": _table("th", "Title={word}", "Note={sale}", "Shelf=A"),
    "terse lines": ("<div@>…</div>", '<a href="{url}">{word} {word}</a><br><br>{n}円<hr>'),
    "short rows": ("<table@>…</table>", "<tr><td>{link}</td><td>{id}</td></tr>"),
    "wrapped terms": ("<dl@>…</dl>", "<div@><dt>{link}</dt><dd>{date}</dd><dd>{text}</dd></div>"),
    "two columns": _table("th", "Page={link}", "Date={date}"),
    "division rows": ("<div@><div><div>Title</div><div>Author</div><div>Shelf</div></div>…</div>", "<div@><div>{link}</div><div>{author}</div><div>{id}</div></div>"),
    "old catalogue": _table("td", "No.={n}", "Title={link}", "Author={author}", "Year={year}"),
}  # fmt: skip
GROUPED = (
    "titles",
    "snippets",
    "cards",
    "definitions",
    "tracker",
    "documentation",
    "bylines",
    "articles",
    "index",
    "numbered titles",
    "data",
    "two columns",
)
# Styles in which a record is one element with a link.
LINKED = ("titles", "numbered titles", "index", "snippets", "documentation", "articles", "cards")


def _results(w: Writer, style: str, count: int) -> tuple[str, list[str]]:
    frame, template = STYLES[style]
    frame = frame.replace("@", w.cls("results", "search-results", "list", "listing", "items", "t"))
    template = template.replace("@", w.cls("result", "item", "hit", "entry", "row", "card"))
    visible = w.random.random() < 0.85
    gaps = w.random.choice([0, 0, 0.25])
    items = [w.item(n + 1, hit=visible) for n in range(count)]
    records = [
        OPTIONAL.sub(lambda match: w.maybe(1 - gaps, match[0]), template).format(**item)
        for item in items
    ]
    before, after = frame.split("…")
    if template.count("<tr") == 1 and "<th>" not in template and w.random.random() < 0.4:
        records = _striped(w, records)
    if count >= 3 and style in ("two columns", "data", "plain table") and w.random.random() < 0.5:
        return _sharing_cells(w, before, records, after)
    chance = w.random.random()
    is_element = bool(re.match(r"<(li|div|article|tr)\b", template)) and "row" not in style
    if count >= 2 and style in GROUPED and chance < 0.3:
        size = w.random.choice([w.random.randint(1 + (count > 4), min(count - 1, 5)), count - 1])
        cuts = [0, *range(w.random.choice([size, size, 1, min(2, size)]), count, size), count]
        groups = ["".join(records[start:end]) for start, end in pairwise(cuts)]
        heading = w.of("<h3>{}</h3>", "<h2>{} matches</h2>", "")
        wrappers = w.random.choice([["{}"], ["<section>{}</section>"], ["{}", "<div>{}</div>"], ["<div><div>{}</div></div>"]] if "<th>" in before else [["{}"], ["<section>{}</section>"]])  # fmt: skip
        if before.startswith("<div") and w.random.random() < 0.7:
            before, after, wrappers = "", "", ["<section>{}</section>"]
        lists = (heading.format(w.words(1, 2)) + before + group + after for group in groups)
        return "".join(w.of(*wrappers).format(one) for one in lists), records
    if count >= 4 and style in LINKED and chance < 0.55:
        return _in_two_parts(w, before, records, after, items)
    if count >= 3 and style in LINKED and chance < 0.75:
        return _with_an_odd_one(w, before, records, after, items)
    if count >= 4 and is_element and chance > 0.85:
        return _partly_hidden(w, before, records, after), records
    # Shops show other goods below the results, in the same markup.
    others = "".join(template.format(**w.item(n, hit=False)) for n in range(w.random.randint(1, 6)))
    extras = w.maybe(0.4 * (style in LINKED), f"<h2>{w.of(*EXTRAS)}</h2>{before}{others}{after}")
    return before + "".join(records) + after + extras, records


def _striped(w: Writer, rows: list[str]) -> list[str]:
    """Rows in two colours. Some have a badge or a link more than the others."""
    names = w.of("dark light", "row-a row-b", "white grey", "standard shaded").split()
    extra = w.of("", "<span class=tag>new</span>", "<span> <a href=/tags/1>v1</a></span>")
    return [
        row.replace("<tr>", f'<tr class="{names[n % 2]}">').replace("</td></tr>", w.maybe(0.3, extra) + "</td></tr>")
        for n, row in enumerate(rows)
    ]  # fmt: skip


def _sharing_cells(w: Writer, before: str, rows: list[str], after: str) -> tuple[str, list[str]]:
    """A table in which rows share their first cell with those above."""
    at = 0
    while at < len(rows):
        span = min(w.random.randint(1 + (at == 0), 3), len(rows) - at)
        rows[at] = rows[at].replace("<td>", f'<td rowspan="{span}">', 1)
        rows[at + 1 : at + span] = [re.sub("<td>.*?</td>", "", row, count=1) for row in rows[at + 1 : at + span]]  # fmt: skip
        at += span
    return before + "".join(rows) + after, rows


def _in_two_parts(
    w: Writer, before: str, records: list[str], after: str, items: list[dict[str, str]]
) -> tuple[str, list[str]]:
    """The best matches, or a featured first one, in richer markup than the rest."""
    size = w.random.choice([1, 1, 2, 3, len(records) // 2])
    rich = w.of(
        '<div class="lead">{img}<h2>{link}</h2><p>{text}</p><p>{author}, {year}</p></div>',
        '<div class="top"><a href="{url}">{img}</a><div><h3>{link}</h3><p>{author}, {year}</p></div></div>',
        "<section><h3>{link}</h3><blockquote>{text}</blockquote><span>{date}</span></section>",
    )
    best = [rich.format(**item) for item in items[:size]]
    first, second = w.random.choice([("", ""), ("", ""), ("Best matches", "Other results"), ("Top result", ""), (w.words(1, 2), w.words(1, 2))])  # fmt: skip
    first, second = (f"<h2>{title}</h2>" if title else "" for title in (first, second))
    top = w.of("<div>{}</div>", "{}").format(first + "".join(best))
    return top + second + before + "".join(records[size:]) + after, best + records[size:]


def _with_an_odd_one(
    w: Writer, before: str, records: list[str], after: str, items: list[dict[str, str]]
) -> tuple[str, list[str]]:
    """One sibling is unlike the rest: a record with other contents, or an advert or a pager."""
    at = w.random.choice([0, w.random.randrange(len(records))])
    opening, closing = records[at][: records[at].index(">") + 1], records[at][records[at].rindex("<") :]  # fmt: skip
    if w.random.random() < 0.6:
        inside = w.of(
            '<h3>{link}</h3><div class="gone"><i></i> Unavailable <span class="off">Add to cart</span></div>',
            '<figure><a href="{url}">{img}</a><figcaption><em>Featured</em></figcaption></figure><h2>{link}</h2><blockquote>{text} {text}</blockquote>',
            "<span>{link}</span> <em>withdrawn</em>",
            records[at][len(opening) : -len(closing)].replace('href="', 'href="/series/7/'),
            *[re.sub("</?a\\b.*?>", "", records[at][len(opening) : -len(closing)])] * 2,
        )
        records[at] = opening + inside.format(**items[at]) + closing
        return before + "".join(records) + after, records
    stranger = w.of(
        f"<ins><span>Advertisement</span></ins><span>{w.words(0, 6)}</span>",
        f'<strong>{w.words(2, 4)}</strong><form><a href="https://ads.test/c?x=1">{w.words(2, 5)}</a></form>',
        '<a href="/list?page=2&sort=a">Show more</a>',
    )
    at = len(records) if "more" in stranger else at
    return before + "".join([*records[:at], opening + stranger + closing, *records[at:]]) + after, records  # fmt: skip


def _partly_hidden(w: Writer, before: str, records: list[str], after: str) -> str:
    """A script would reveal the whole list, or the records after the first few."""
    hiding = w.of(" hidden", ' style="display:none"')
    if w.random.random() < 0.4:
        return (
            f'<p>Loading…</p><div class="results"{hiding}>{before}{"".join(records)}{after}</div>'
        )
    shown = w.random.randint(2, len(records) - 1)
    tail = [re.sub(r"^<\w+", rf"\g<0>{hiding}", record) for record in records[shown:]]
    return before + "".join(records[:shown] + tail) + after + "<button>Show all</button>"


def _details(w: Writer) -> str:
    """One thing's own page, whose details, copies and relatives are no list of results."""
    item = w.item(1, hit=w.random.random() < 0.75)
    row = w.of("<tr><th>{}</th><td>{}</td></tr>", "<tr><td>{}:</td><td>{}</td></tr>", '<tr><th>{}</th><td><a href="/x">{}</a></td></tr>')  # fmt: skip
    pairs = {"Author": item["author"], "Year": item["year"], "Price": item["price"], "Subject": w.query}  # fmt: skip
    rows = "".join(row.format(*pair) for pair in list(pairs.items())[w.random.randint(0, 1) :])
    prose = "".join(f"<p>{w.words(8, 60)}.</p>" for _ in range(w.random.randint(0, 4)))
    copy = "<tr><td>{word}</td><td>On loan</td><td>{date}</td></tr>"
    copies = "".join(copy.format(**w.item(n, hit=False)) for n in range(w.random.randint(1, 4)))
    header = w.maybe(0.7, "<tr><th>Branch</th><th>Status</th><th>Due</th></tr>")
    copies = w.of("<h2>Copies</h2>", "<h3>Holdings</h3>") + f"<table>{header}{copies}</table>"
    heading = w.of("<h1>{}</h1>", "<h1>{}</h1>", "<h2>Details</h2><h3>{}</h3>").format(
        item["title"]
    )
    tab = w.maybe(0.7, f"<title>{item['title']} - {w.words(1, 2)}</title>")
    bar = w.maybe(
        0.9 if "href" in rows else 0.2, f"<table><tr>{w.links(1, 3, '<td>{}</td>')}</tr></table>"
    )
    return f"{tab}{bar}{heading}<table>{rows}</table>{prose}{w.maybe(0.4, copies)}"


def _article(w: Writer) -> str:
    """A text in sections, with its contents, references and readers' comments."""

    linking = w.random.choice([0, 0.5])

    def paragraph() -> str:
        link = w.maybe(linking, f'<a href="/wiki/{w.words(1, 1)}">{w.words(1, 2)}</a>')
        return f"<p>{w.words(8, 40)} {link} {w.words(5, 50)}.</p>"

    def some(make: Callable[[int], str], least: int, most: int) -> str:
        return "".join(map(make, range(w.random.randint(least, most))))

    def section(n: int) -> str:
        points = w.maybe(0.25, f"<ul>{some(lambda _: f'<li>{w.words(4, 20)}.</li>', 2, 8)}</ul>")
        return wrapper.format(
            f"<h2>{numbered.format(n + 1) or w.words(1, 4)}</h2>{some(lambda _: paragraph(), 1, 4)}{points}"
        )

    def reference(n: int) -> str:
        cited = "{author} ({year}). <a href='https://{word}.test/{id}'>{title}</a>."
        return f'<li><a href="#ref{n}">^</a> {cited.format(**w.item(n, hit=False))}</li>'

    def comment(n: int) -> str:
        said = '<div class="comment"><b>{author}</b> <a href="#c{n}">{date}</a><p>{text}</p></div>'
        return said.format(**w.item(n, hit=False))

    numbered = w.of("", "", "", "Step {}", "Chapter {}")
    wrapper = w.of("{}", "{}", "<section>{}</section>")
    contents = some(lambda n: f'<li><a href="#s{n}">{n + 1} {w.words(1, 4)}</a></li>', 3, 12)
    references = f"<h2>{w.of('References', w.words(1, 1))}</h2><ol>{some(reference, 3, 25)}</ol>"
    if w.random.random() < 0.3:
        return f"<h1>{w.words(1, 7)}</h1>{some(section, 3, 7)}"
    return (
        f"<h1>{w.words(1, 7)}</h1>{paragraph()}{w.maybe(0.4, f'<ul>{contents}</ul>')}{some(section, 2, 9)}"
        + w.maybe(0.4, references)
        + w.maybe(0.3, f"<h3>Comments</h3><div>{some(comment, 1, 8)}</div>")
    )


def _notice(w: Writer) -> str:
    """An error, a login, or "nothing found" in words that we don't know."""
    return w.of(
        f"<h1>{w.words(2, 4)}</h1><p>{w.words(6, 25)}. <a href='/'>{w.words(1, 3)}</a></p>",
        f"<h2>Sign in</h2><form><p>User <input></p><p>Password <input type=password></p><p><a href='/forgot'>{w.words(2, 4)}</a></p></form>",
        f"<p>{w.words(1, 4)} <b>{w.query}</b> {w.words(0, 3)}.</p>",
        f"<main><p>{w.words(1, 4)} <b>{w.query}</b> {w.words(0, 3)}.</p></main>",
        f"<div{w.cls('results', 'message')}>{w.words(1, 5)} {w.query}.</div>",
    )


def _other_searches(w: Writer) -> str:
    """Links that offer the search elsewhere, or only count the matches of each sort."""
    line = w.of(
        '<a href="/{0}?q={1}">Search for {1} in {0}</a>', '<a href="/search?q={1}+{0}">{1} {0}</a>',
        '<a href="https://{0}.test/find?text={1}">Try {1} at {0}</a>', '<a href="?q={1}&in={0}">{0}</a> ({2})',
        '{0}: <a href="/list/{0}">{2} documents found</a>', '<a href="/s?term={1}&type={0}">{1} in {0} ({2})</a>',
    )  # fmt: skip
    frame, row = w.random.choice([("<ul>{}</ul>", "<li>{}</li>"), ("<div>{}</div>", "<p>{}</p>"), ("<table>{}</table>", "<tr><td>{}</td></tr>")])  # fmt: skip
    names = w.random.sample(WORDS, w.random.randint(2, 8))
    rows = (row.format(line.format(name, w.query, w.random.randint(1, 400))) for name in names)
    return f"<h2>{w.words(1, 2)}</h2>" + frame.format("".join(rows))


def _nothing_found(w: Writer, style: str) -> str:
    """A denial, perhaps with suggestions in the markup of results, or a table with no rows."""
    denial = w.of(*DENIALS).format(w.query)
    frame, template = (part.replace("@", w.cls("results", "items")) for part in STYLES[style])
    if "<th>" in frame and w.random.random() < 0.7:
        return frame.replace("…", w.maybe(0.5, f'<tr><td colspan="4">{denial}</td></tr>'))
    others = "".join(
        template.format(**w.item(n, hit=False)) for n in range(w.random.randint(2, 10))
    )
    heading = w.maybe(0.6, f"<h2>{w.of(*EXTRAS)}</h2>")
    said = w.of("<p>{}</p>", "<h2>{}</h2>", "<ul><li>{}</li></ul>").format(denial)
    return said + w.maybe(0.4, heading + frame.replace("…", others))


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
    title = w.of("Popular", "Recommended", "Recently viewed", "Trending", "From our blog")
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
        main, f"<h1>{w.words(1, 3)}</h1><form><input name=q></form>{main}",
        f"<header><nav>{menu}</nav></header><aside>{side}</aside><main>{main}</main><footer>{foot}</footer>",
        f"<div>{menu}</div><div><div{w.cls('content', 'main')}>{main}</div><div{w.cls('sidebar')}>{side}</div></div><div{w.cls('footer')}>{foot}</div>",
        f"<table><tr><td colspan=2>{w.links(3, 8, '{} | ')}</td></tr><tr><td>{w.links(3, 14, '{}<br>')}{side}</td><td>{main}</td></tr></table><hr>{foot}",
        f"<h1>{w.words(1, 3)}</h1>{w.links(0, 5, '[{}] ')}<hr>{main}<hr><address>{w.words(2, 5)}</address>",
    )  # fmt: skip


def invent(seed: int) -> Page:
    """One page. The styles take turns, and those with most variants get more turns."""
    w = Writer(Random(seed))
    styles = [*STYLES, *LINKED, *LINKED, "bylines", "bylines", "rules", "terms of details"]
    style = styles[seed % len(styles)]
    count = w.random.choice([0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 6, 6, 10, 10, 20])
    form, records, outcome = w.maybe(0.8, _form(w)), [], "no list"
    top = w.maybe(0.5, w.of("<h1>Search</h1>", "<h1>Search</h1>", f"<h1>{w.query}</h1>", f"<h1>Results for {w.query}</h1>", "<h2>Search results</h2>", *[f"<h2>{w.words(1, 2)}</h2>"] * 2)) + form  # fmt: skip
    # Some sites keep their "nothing found" in every page, and hide it by a style sheet.
    stray = w.maybe(0.03, "<p>No results found.</p>")
    listed = ""
    if count:
        results, records = _results(w, style, count)
        pager = "".join(f'<a href="?page={n}">{n}</a> ' for n in range(2, 7)) * (count >= 10)
        stated = w.maybe(0.55, _statement(w, count))
        main = top + stray + w.of(*[stated + results] * 5, results + stated) + f"<p>{pager}</p>"
        # Before a search, some forms list every row.
        frame, template = STYLES[style]
        rows = records + [template.format(**w.item(n, hit=False)) for n in range(5)]
        listed = w.maybe(0.15, frame.replace("…", "".join(rows)).replace("@", ""))
    else:
        outcome, main = w.random.choice([
            ("one item", _details(w)), ("no list", _article(w)), ("no list", top + _notice(w)), ("no list", top + _notice(w)),
            ("no list", top + _other_searches(w)), ("no list", top + _suggestions(w)), ("no results", top + _nothing_found(w, style)),
            ("no results", top + _nothing_found(w, w.of(style, "tracker", "data", "admin"))),
        ])  # fmt: skip
    notice = f'<div{w.cls("modal", "popup", "notice")}><h3>{w.words(2, 6)}</h3><p>{w.words(10, 40)} 2024. <a href="/news/812">{w.words(4, 9)}</a></p></div>'
    constant = w.maybe(0.1, notice) + w.maybe(0.25, _suggestions(w)) + w.maybe(0.1, _tips(w))
    page = "<!doctype html><body>" + _framed(w, "\0" + constant)
    if outcome == "one item" and w.random.random() < 0.3:
        page = "<!doctype html><body>\0"  # An old catalogue has no frame around an item.
    # A fragment that a script fetches, or that a user saves, is the list and nothing else.
    if count > 1 and w.random.random() < 0.15:
        page, main, stray = "<!doctype html><body>\0", results, ""
    if title := re.search("<title>.*?</title>", main):
        main, page = main.replace(title[0], ""), page.replace("<body>", title[0])
    before = re.sub("<title>.*?</title>", "", page).replace(
        "\0", form + stray * bool(count) + listed
    )
    return Page(style, page.replace("\0", main), w.query, records, outcome, before)
