"""Made-up small sites for training, filled with values from the corpus's dictionaries.

The corpus has only large pages, and only lists of ingredients. These sites add bare pages, tables
without classes, values inside sentences, and lists of other things. No figure is measured on them.
"""

from collections.abc import Callable, Sequence
from html import escape
from random import Random
from typing import NamedTuple

from tsurube.wrappers import Attribute

Words = Callable[[str], Sequence[str]]

SUBJECTS = {
    "book": ("title", "author", "publisher", "isbn_13", "publication_date"),
    "job": ("title", "company", "location", "date_posted"),
    "movie": ("title", "director", "mpaa_rating"),
    "auto": ("model", "price", "engine", "fuel_economy"),
    "university": ("name", "phone", "website", "type"),
    "camera": ("model", "price", "manufacturer"),
}
TYPES = {"price": "money", "publication_date": "date", "date_posted": "date"}
LISTED = ("ingredients-en", "ingredients-ja", "ingredients-de", "book-author", "job-title")
FILLER = """the a then with until it is and of over well for each side slowly you can keep this
after about when more all from into once very little while before again""".split()  # noqa: SIM905
KANA = ["を加えて", "とよく混ぜ", "は先に", "を入れたら", "しばらく置いて", "最後に", "ゆっくりと"]
ROWS = (
    ("<table>{}</table>", "<tr><td>{0}</td><td>{1}</td></tr>"),
    ("<table>{}</table>", "<tr><th>{0}</th><td>{1}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{0}</dt><dd>{1}</dd>"),
    ("<p>{}</p>", "<b>{0}:</b> {1}<br>"),
    ("<ul>{}</ul>", "<li>{0}: {1}</li>"),
    ("<div>{}</div>", "<div><span>{0}</span> <span>{1}</span></div>"),
    ("<div>{}</div>", "<p class=f{2}>{1}</p>"),
    ("<div>{}</div>", "<p class=f{2}>{3} {1} {4}</p>"),
)
ITEMS = (
    ("<ul>{}</ul>", "<li>{0} {1}</li>"),
    ("<ul class=a>{}</ul>", "<li><span>{0}</span> <b>{1}</b></li>"),
    ("<ul>{}</ul>", "<li>{0} <a href=/x>{1}</a></li>"),
    ("<p>{}</p>", "{1} {0}<br>"),
    ("<ul>{}</ul>", "<li>{0} <a class=buy href=/x>$2.50</a> {1}</li>"),
    ("{}", "{0} {1}<br>"),
    ("{}", "<p>{0} {1}</p>"),
    ("<div class=b>{}</div>", "<div>{1} {0}</div>"),
    ("<table>{}</table>", "<tr><td>{1}</td><td>{0}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{1}</dt><dd>{0}</dd>"),
    ("<table><tr>{}</tr></table>", "<td>{1}</td><td>{0}</td>"),
    ("<div class=c>{}</div>", "<div><p>{1}</p><p>{0}</p></div>"),
)
STEPS = (("<ul>{}</ul>", "<li>{}</li>"), ("<ol>{}</ol>", "<li>{}</li>"), ("{}", "<p>{}</p>"))


class Value(NamedTuple):
    """A value, and the longest text that counts as finding it."""

    name: str
    text: str


class Site(NamedTuple):
    """Pages, an attribute, and its values on each page."""

    pages: list[str]
    attribute: Attribute
    gold: list[list[Value]]
    sources: list[str]
    """The dictionaries that its values come from."""


def field_site(chance: Random, words: Words) -> Site:
    """Detail pages with a heading and some fields, one of which is asked for."""
    subject, names = chance.choice(list(SUBJECTS.items()))
    sources = [f"{subject}-{name}" for name in names]
    pools = dict(zip(names, map(words, sources), strict=True))
    wanted, (outer, row) = chance.choice(names), chance.choice(ROWS)
    labels = {n: chance.choice((n.replace("_", " ").title(), _phrase(chance, 1))) for n in pools}
    pools |= {"code": [f"K-{n}" for n in range(99)], "stock": [str(n) for n in range(40)]}
    labels |= {"code": "Code", "stock": "In stock"}
    around = {name: (_phrase(chance, 2).capitalize(), _phrase(chance, 2)) for name in pools}
    order = chance.sample(list(pools)[1:], len(pools) - 1)
    frame, related = _frame(chance), chance.random() < 0.4
    menu = ""
    if wanted != names[0] and chance.random() < 0.25:
        # The attribute has few values, and every page links to them all.
        pools[wanted] = chance.sample(list(pools[wanted]), chance.randint(8, 15))
        links = "".join(f"<li><a href=/m>{escape(one)}</a></li>" for one in pools[wanted])
        menu = f"<h3>{labels[wanted]}</h3><ul class={chance.choice((wanted, 'm'))}>{links}</ul>"
    pages, gold = [], []
    for _ in range(chance.choice((2, 3, 5) if menu else (1, 2, 2, 3, 3, 5))):
        values = {name: chance.choice(pool) for name, pool in pools.items()}
        shown = [name for name in order if name == wanted or chance.random() < 0.85]
        rows = [row.format(labels[n], escape(values[n]), order.index(n), *around[n]) for n in shown]
        body = outer.format("".join(rows)) + f"<p>{_sentence(chance, [values[names[0]]])}</p>"
        if related:
            others = chance.sample(list(pools[wanted]), 3)
            body += "<h3>See also</h3>" + "".join(f"<a href=/o>{escape(o)}</a><br>" for o in others)
        pages.append(frame(values[names[0]], body + menu))
        value, (left, right) = values[wanted], around[wanted]
        in_sentence = "{3}" in row and wanted != names[0]
        gold.append([Value(value, f"{left} {value} {right}" if in_sentence else value)])
    if wanted in TYPES and chance.random() < 0.4:
        return Site(pages, Attribute(wanted, type=TYPES[wanted]), gold, sources)
    known = [page[0].name for page in gold[: chance.choice((0, 1, 2, 5))]]
    name = wanted if not known or chance.random() < 0.6 else "x"
    more = chance.sample(list(pools[wanted]), min(len(pools[wanted]), chance.choice((2, 8, 40))))
    return Site(pages, Attribute(name, known + more), gold, sources)


def list_site(chance: Random, words: Words) -> Site:
    """Pages with one or two lists, and prose that mentions their items."""
    source = chance.choice(LISTED)
    pool, name = list(words(source))[:60], source.removeprefix("book-").partition("-")[0]
    amounts = source.startswith("ingredients") and chance.random() < 0.8
    layouts = [chance.choice(ITEMS)]
    layouts += chance.choice(([], [], layouts, [chance.choice(ITEMS)], [None]))
    if None in layouts:
        # An old table: plain rows, the name of a group, and rows indented by an empty cell.
        plain, indented = ITEMS[-2][1], ITEMS[-2][1].replace("<tr>", "<tr><td align=right></td>")
        layouts = [("<table>{}<tr><td>(B)</td></tr>", plain), ("{}</table>", indented)]
    heads = chance.choice((("", ""), *[(f"<h2>{h}</h2>", "<h2>Next</h2>") for h in (name, "List")]))
    between = chance.choice(("", "<p><b>Also</b></p>")) * layouts[0][0].endswith(("l>", "p>"))
    (steps, step), frame = chance.choice(STEPS), _frame(chance)
    pages, gold = [], []
    for _ in range(chance.choice((2, 2, 3, 4))):
        parts, found, left = [], [], chance.sample(pool, 14)
        for outer, item in layouts:
            rows = [(_amount(chance) * amounts, left.pop()) for _ in range(chance.randint(2, 6))]
            parts.append(outer.format("".join(item.format(a, escape(b)) for a, b in rows)))
            first = item.index("{0}") < item.index("{1}")
            cell = "<td>" in item or "<dt>" in item
            found += [Value(b, b if cell else f"{a} {b}" if first else f"{b} {a}") for a, b in rows]
        names = [value.name for value in found]
        prose = "".join(step.format(_sentence(chance, names)) for _ in range(chance.randint(1, 5)))
        body = heads[0] + between.join(parts) + heads[1] + steps.format(prose)
        pages.append(frame(f"{names[0]} {_phrase(chance, 2)}", body))
        gold.append(found)
    known = [chance.choice(page).name for page in gold[:2]] + pool[: chance.choice((1, 8, 25))]
    return Site(pages, Attribute(chance.choice((name, "x")), known), gold, [source])


def _frame(chance: Random) -> Callable[[str, str], str]:
    menu = "".join(
        f"<li><a href=/{n}>{_phrase(chance, 1)}</a>" for n in range(chance.randint(2, 7))
    )
    top = chance.choice(("", f"<ul>{menu}</ul>", f"<nav><ul>{menu}</ul></nav>"))
    bottom = chance.choice(("", f"<p>{_phrase(chance, 5)}</p>"))
    title = chance.choice(("", "<title>{}</title>", "<title>{} - A small site</title>"))
    heading = chance.choice(("<h1>{}</h1>", "<h2>{}</h2>", "<font size=5><b>{}</b></font>"))
    main = chance.choice(("{}", "<div id=main>{}</div>", "<table><tr><td>{}</td></tr></table>"))
    return lambda name, body: (
        title.format(escape(name)) + top + main.format(heading.format(escape(name)) + body) + bottom
    )


def _phrase(chance: Random, length: int) -> str:
    return " ".join(chance.sample(FILLER, length))


def _amount(chance: Random) -> str:
    unit = chance.choice(("g", "ml", "tsp", "cups", ""))
    return f"{chance.choice((1, 2, 3, 50, 200))} {unit}" if chance.random() < 0.85 else ""


def _sentence(chance: Random, names: list[str]) -> str:
    named = [escape(chance.choice(names)) for _ in range(chance.randint(0, 2))]
    if names[0][0] > "\u2e80":
        return "".join(name + chance.choice(KANA) for name in [*named, "", ""]) + "ください。"
    parts = [f"{_phrase(chance, chance.randint(2, 6))} {name}" for name in [*named, ""]]
    return " ".join(parts).strip().capitalize() + "."
