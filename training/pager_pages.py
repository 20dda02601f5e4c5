"""Made-up result pages for training the pager.

The corpus labels only links, on pages saved one at a time. These add what a live search meets:
buttons, postbacks and scripts; last pages; and the things that only look like a pager. Each is a
list, perhaps a pager, and some distractions. A control that leads to the next page has the
attribute `right`, and a record has `record`.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from tsurube.request import Request

SITE = "http://shop.test"
NEXT = ["Next", "Next »", "next >", "次へ", "Weiter", "Suivant", "下一页"]
NEXT_PAGE = ["Next page", "次のページ", "Next 20 results", "Página siguiente"]
NEXT_THINGS = ["Next 10 books", "次の商品", "Next cases"]
MORE = ["More", "Show more", "もっと見る", "Load more", "More results"]
ARROWS = ["›", "&gt;", "→", "<i class='fa fa-angle-right'></i>", "<img src=arrow_r.gif>"]
DOUBLE_ARROWS = ["»", "&gt;&gt;"]
FAR = f"<p>{'Prices include tax and may change. ' * 6}</p>"
POSTBACK = "<input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>"


class Page(NamedTuple):
    html: str
    url: str
    number: int
    previous: Request
    needs_live: bool
    """Without the search's knowledge, nobody could tell. Such a page teaches only a live search."""


class Site:
    """One way of writing the controls that lead to a page."""

    def __init__(self, random: Random) -> None:
        self.random, self.size = random, random.choice([4, 5, 10, 12, 20])
        self.kind = random.choice(
            ["page", "vague"] * 3 + ["offset", "path", "cursor", "cursor", "file", "elsewhere"]
            + ["postback", "script", "script", "bound", "button", "htmx"]
        )  # fmt: skip
        self.in_pager = random.random() < 0.35

    def address(self, n: int) -> str:
        start = (n - 1) * self.size
        return {
            "offset": f"/s?q=tea&start={start}",
            "path": f"/s/page/{n}?q=tea",
            "vague": f"/s?q=tea&w={(n - 1) * (self.size if self.size % 2 else 7)}",
            "cursor": f"/s?q=tea&after=c{'abcdefghij'[n % 10]}x",
            "file": f"/s_{n}.html",
            "elsewhere": f"/on?f={start + 1}",
            "htmx": f"/rows?q=tea&page={n}",
        }.get(self.kind, f"/s?q=tea&page={n}")

    def control(self, n: int, label: str, marks: str = "") -> str:
        if self.kind == "button":
            return f"<button name=go value='{n}' {marks}>{label}</button> "
        way = {
            "postback": f"href=\"javascript:__doPostBack('grid','Page${n}')\"",
            "script": f"href=# onclick='app.show({n})'",
            "bound": self.random.choice([f"href=# data-page={n}", "ng-click=go()"]),
            "htmx": f"hx-get='{self.address(n)}'",
        }.get(self.kind, f"href='{self.address(n)}'")
        return f"<a {way} {marks}>{label}</a> "

    @property
    def is_scripted(self) -> bool:
        return self.kind in ("script", "bound")

    @property
    def is_numbered(self) -> bool:
        """Whether its addresses show by themselves that they lead on."""
        return self.kind in ("page", "offset", "path", "htmx")


def pages(count: int) -> Iterator[Page]:
    random = Random(0)
    for _ in range(count):
        site, last = Site(random), random.choice([1, 1, 2, 3, 4, 9])
        number = random.choice([1, 1, random.randint(1, last), last])
        pager, needs_live = random.choice(SHAPES)(site, number, last)
        if site.in_pager and pager:
            pager = f"<div class={random.choice(['pager', 'pagination'])}>{pager}</div>"
        if site.kind in ("postback", "button"):
            held = POSTBACK if site.kind == "postback" else "<input type=hidden name=q value=tea>"
            pager = f"<form method=post action=/s>{held}{pager}</form>"
        above = pager if random.random() < (0.5 if site.kind == "elsewhere" else 0.15) else ""
        far = FAR * (random.random() < 0.1)
        is_clear = site.kind == "elsewhere" or not needs_live
        below = "" if above and is_clear and random.random() < 0.5 else pager
        before, after = ("".join(_distractions(random)) for _ in range(2))
        html = f"{before}{above}{_records(site, random)}{far * (not needs_live)}{below}{after}"
        url = SITE + (site.address(number) if number > 1 else "/s?q=tea")
        if site.is_scripted or site.kind in ("postback", "button"):
            url = f"{SITE}/s?q=tea"
        yield Page(html, url, number, Request("GET", url), needs_live)


def _next_control(site: Site, number: int, last: int, labels: list[str], marks: str = "") -> str:
    """A "next", in one of the states that a last page leaves it in."""
    label = site.random.choice(labels)
    if number < last:
        return site.control(number + 1, label, f"right {marks}")
    dead = site.random.choice([f"<a {marks}>{label}</a>", f"<a href=# {marks}>{label}</a>"])
    is_dead = number > 1 and not site.is_scripted
    return site.random.choice(["", "", dead * is_dead, f"<span>{label}</span>"])


def _numbers(site: Site, number: int, last: int) -> str:
    current = site.random.choice(["<b>{}</b> ", "<span class=active>{}</span> ", "{} "])
    return "".join(
        current.format(n) if n == number else site.control(n, str(n), "right" * (n == number + 1))
        for n in range(max(1, number - 3), min(last, number + 3) + 1)
    )


def _marks(site: Site) -> str:
    return site.random.choice(["", "", "", "class=next", "rel=next" * (not site.is_scripted)])


def numbers_alone(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.in_pager |= site.is_scripted and last < 3
    return _numbers(site, number, last), False


def unmarked_numbers(site: Site, number: int, last: int) -> tuple[str, bool]:
    ns = range(1, last + 1) if last > 1 else ()
    site.in_pager |= site.is_scripted
    return "".join(site.control(n, str(n), "right" * (n == number + 1)) for n in ns), True


def numbers_and_next(site: Site, number: int, last: int) -> tuple[str, bool]:
    random = site.random
    labels = random.choice([NEXT, NEXT, NEXT_PAGE, ARROWS, DOUBLE_ARROWS])
    html = _numbers(site, number, last)
    if 1 < number == last < 5 and random.random() < 0.6:
        # It wraps round to the first page, or is left there with nothing to do.
        stumps = [f"<a class=next href=#>{labels[0]}</a>", site.control(1, labels[0], _marks(site))]
        if site.is_numbered:
            stumps.append(f"<link rel=next href='{site.address(last + 1)}'>")
        return html + random.choice(stumps), False
    if last == 1 and random.random() < 0.3:
        return f"{html}<a class=next>{random.choice(NEXT)}</a>", False
    html += _next_control(site, number, last, labels, _marks(site))
    if number + 1 < last and labels is not DOUBLE_ARROWS and not site.is_scripted:
        html += random.choice(["", site.control(last, random.choice(DOUBLE_ARROWS))])
    return html, False


def next_block(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.kind = site.random.choice(["page", "offset", "vague"])
    last = max(last, number + 4)
    label = site.random.choice([*NEXT, *NEXT_PAGE, "Next 5 pages"])
    skips = site.control(number + 4, label, _marks(site))
    return _numbers(site, number, last) + skips, False


def next_alone(site: Site, number: int, last: int) -> tuple[str, bool]:
    labels, marks = site.random.choice([NEXT, NEXT, NEXT_PAGE]), _marks(site)
    is_vague = labels is NEXT and site.kind in ("elsewhere", "file") and not site.in_pager
    return _next_control(site, number, last, labels, marks), is_vague


def next_in_the_session(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.kind, label = "page", site.random.choice(NEXT)
    ways = [
        f"<a right href='/l?cmd=next'>{label}</a>",
        f"<form method=post action=/l><input right type=submit name=n value='{label}'></form>",
    ]
    again = f"<a right href='/s?q=tea&go=next'>{label}</a>"
    return (site.random.choice(ways) if number == 1 else again) * (number < last), True


def picture(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.in_pager |= site.is_scripted
    label = site.random.choice(["<img src=/i/btn_next.gif>", "<i class=icon-next></i>"])
    shown = site.control(number + 1, label, "right") * (number < last)
    return shown, site.kind in ("elsewhere", "file")


def vague_word(site: Site, number: int, last: int) -> tuple[str, bool]:
    labels = site.random.choice([NEXT_THINGS, ARROWS, DOUBLE_ARROWS, MORE, MORE])
    if (site.is_scripted and labels is not MORE) or site.kind in ("elsewhere", "file"):
        site.kind = site.kind if labels in (ARROWS, DOUBLE_ARROWS) else "vague"
        site.in_pager |= site.is_scripted
    html = _next_control(site, number, last, labels) * (number < last)
    if labels is ARROWS and number + 1 < last and not site.is_scripted:
        html += site.random.choice(["", site.control(last, "»")])
    return html, not site.is_numbered


def lone_arrow(site: Site, number: int, last: int) -> tuple[str, bool]:
    """It leads to the last page, and a live search steps its address back to the next one."""
    site.kind = site.random.choice(["page", "offset", "path"])
    return site.control(last, site.random.choice(DOUBLE_ARROWS), "right") * (number < last), True


def little_forms(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.kind, start = "page", number * site.size
    held = f"<input type=hidden name=startRow value={start}>"
    arrow = site.random.choice(["→", "&gt;", "Next"])
    html = f"<form method=post action=/s>{held}<input right type=submit value='{arrow}'></form>"
    return html * (number == 1 < last), False


def load_more(site: Site, number: int, last: int) -> tuple[str, bool]:
    label = site.random.choice(MORE)
    is_bigger = site.random.random() < 0.2 and number == 1
    site.kind, site.in_pager = "script", False
    html = f"<button right type=button>{label}</button>"
    if is_bigger:
        html = f"<a right href='/s?q=tea&limit={site.size * 3}'>{label}</a>"
    return html * (number < last), is_bigger or label not in MORE[-2:]


def without_words(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.kind, to = "page", f"/s?q=tea&page={number + 1}"
    if site.random.random() < 0.15:  # The address tells nothing of the page.
        site.kind = "script"
        box = f"<input type=hidden name=q value=tea>Page <input name=n value={number}> of {last}"
        return f"{FAR}<form right action=/s>{box}</form>", True
    held = "<input type=hidden name=q value=tea>"
    options = "".join(f"<option {'selected' * (n == number)}>{n}" for n in range(1, last + 1))
    jumps = "".join(
        f"<option value='/l?w={n}0' {'selected' * (n == number)}>{n}" for n in range(1, last + 1)
    )
    scroll = site.random.choice(["revealed", "intersect once", "load"])
    ways = [
        (f"<link right rel=next href='{to}'>", False),
        (f"<link right rel=next href='/s?q=tea&start={number * site.size}&n=4'>", False),
        (f"<link right rel=next href='/list/{number}1-{number + 1}0/all.html'>", False),
        (f"<a right href='{to}'>Nesaf</a>", False),
        (f"<a right href='/s?q=tea&p={number + 1}'><img src=b04.gif></a>" * (number == 1), True),
        (f"<form action=/s>{held}<select right name=page>{options}</select></form>", False),
        (f"Page <select right>{jumps}</select>", False),
        (f"<form right action=/l>{held}Page <input name=n value={number}> of {last}</form>", True),
        (f"<form right action=/s>{held}Page <input name=n value={number}> of {last}</form>", True),
        (f"<turbo-frame right id=more src='{to}' loading=lazy></turbo-frame>", False),
        (f"<div right hx-get='/rows?q=tea&page={number + 1}' hx-trigger='{scroll}'></div>", False),
        ("<div right hx-get='/rows?q=tea&after=cx' hx-trigger=revealed></div>", True),
        ("<div right hx-get='/more?after=cx' hx-trigger=revealed></div>", True),
    ]
    html, needs_live = site.random.choice(ways)
    return html * (number < last), needs_live


def without_links(site: Site, number: int, last: int) -> tuple[str, bool]:
    site.kind, site.in_pager = "script", True
    marks = {number: "class=active", number + 1: "right"}
    return "".join(f"<span {marks.get(n, '')}>{n}</span> " for n in range(1, last + 1)), False


def dead_links(site: Site, number: int, last: int) -> tuple[str, bool]:
    """A script elsewhere listens to links that show no handler."""
    site.kind, site.in_pager = "script", True
    if number > 1:
        return "", False
    numbers = "".join(f"<a href=# {'right' * (n == 2)}>{n}</a> " for n in range(2, last + 1))
    following = f"<a href=# class=next {'right' * (last > 1)}>{site.random.choice(NEXT)}</a>"
    shown = [f"<b>1</b> {numbers}", f"<b>1</b> {numbers}{following}", following * (last > 1)]
    return site.random.choice(shown), False


SHAPES: list[Callable[[Site, int, int], tuple[str, bool]]] = [
    *[numbers_and_next, next_alone, vague_word, without_words] * 3,
    *[numbers_alone, unmarked_numbers, next_block, picture, vague_word, next_alone],
    *[next_in_the_session, unmarked_numbers, little_forms, without_words, lone_arrow],
    *[load_more, load_more, without_links, dead_links],
]


def _records(site: Site, random: Random) -> str:
    rows = [f"<a href='/b/{n}'>A history of tea, volume {n}</a> in stock" for n in range(site.size)]
    at = random.choice([0, 1, -1, -1])
    extras = [
        f"<a href='/b/99'>{random.choice(['Next', 'Next of Kin', 'More', '»'])}</a>",
        f"<a href='/s?q=tea&b=71'>{random.choice(['Next of Kin', 'More', '›'])}</a>",
        f"<button type=button>{random.choice(MORE[:3])}</button>",
        f"<button type=button>{random.choice(ARROWS)}</button>",
        "<div hx-get='/stock?id=3' hx-trigger=load></div>",
    ]
    if random.random() < 0.05:  # Each record has the number of its mark on a map.
        rows = [f"<i onclick='fly({n}07)'>{n + 1}</i> {row}" for n, row in enumerate(rows)]
    rows[at] += random.choice(extras) * (random.random() < 0.25)
    return f"<ul>{''.join(f'<li record>{row}</li>' for row in rows)}</ul>"


def _rating(random: Random) -> str:
    """A scale, which its caption or its address gives away."""
    caption, address = random.choice([
        ("Rate this page:", "/e?s="), ("Was this helpful?", "/s?q=tea&h="), ("", "/rate?stars="),
        ("Seite bewerten", "/b.php?n="), ("このページの評価", "/h/"),
        ("Hvordan var vi?", "/feedback?v="), ("", "/s?q=tea&vote="),
    ])  # fmt: skip
    first = random.choice(["<b>1</b> ", f"<a href='{address}1'>1</a> "])
    others = (f"<a href='{address}{n}'>{n}</a> " for n in range(2, random.choice([6, 6, 11])))
    return f"<div>{caption} {first}{''.join(others)}</div>"


def _distractions(random: Random) -> Iterator[str]:
    word, more, arrow = random.choice(NEXT), random.choice(MORE[:3]), random.choice(ARROWS)
    apart = f"<p>{'Read about our shop and how we deliver. ' * 5}</p>"
    widget = random.choice(["carousel", "slick-slider", "calendar", "owl-nav"])
    step = random.choice(["href=#", "href='/s?q=tea&i=2'", "href=/offers", "onclick='go(2)'"])
    side = random.choice(["aside", "div class=facets", "div class=related", "div id=sidebar"])
    days = " ".join(f"<a href='/s?m=2016030{n}'>{n}</a>" for n in range(5, 10))
    side_end = f"</{side.split()[0]}>"
    choices = [
        f"<div class={widget}><a class=next {step}>{random.choice([word, arrow])}</a></div>",
        f"<div class={widget}><button class=next>{word}</button></div>",
        f"<a href='/s?q=tea&m=5' title='Next {random.choice(['month', 'slide'])}'>Next</a>",
        f"<div class=wizard><a href=/details>{word}</a></div>",
        f"<a href=/step2>{word}</a>",
        f"<a href=http://other.test/ring>{word}</a>",
        f"<h2><a href=/news/7>{word}</a></h2>",
        f"<{side}><a href='/s?q=tea&shelf=2'>{random.choice(['»', '›', more])}</a>{side_end}",
        f"<{side}><button type=button>{more}</button>{side_end}",
        f"<button aria-expanded=false>{more}</button>",
        f"{apart}<button type=button>{more}</button>{apart}",
        f"{apart}<a href=/about>{random.choice([more, arrow, '»', 'Next steps'])}</a>",
        f"<a href=/about>{random.choice([more, 'Next day delivery'])}</a>",
        f"{apart}<a href='/s?q=tea&sort=2'>▶</a>",
        f"{apart}<a class=next href=#>{random.choice([word, arrow, ''])}</a>",
        apart + "".join(f"<a href='/s?q=tea&rating={n}'>{n}</a> " for n in (1, 2, 3)) + apart,
        f"{apart}<div class=calendar><b>4</b> {days}</div>{apart}",
        *[_rating(random)] * 2,
        f"{apart}<p>Show <b>10</b> <a href='/s?q=tea&per_page=20'>20</a></p>{apart}",
        f"<div hx-get=/cart/count hx-trigger=load></div>{apart}",
        f"<button type=button>{random.choice([arrow, '»'])}</button>",
        f"{apart}<a href=# onclick='turn(1)'>{random.choice([arrow, '»'])}</a>",
        f"{apart}<a class=next-up href=/b/77><img src=shoe.jpg></a>",
        f"{apart}<a href=# onclick='shut()'>{random.choice(['Weiter einkaufen', 'Next time'])}</a>",
        "<turbo-frame id=news src=/news></turbo-frame>",
        f"{apart}<a class=next-day href=/delivery>Delivery</a>",
    ]
    yield from random.sample(choices, random.choice([0, 1, 1]))
