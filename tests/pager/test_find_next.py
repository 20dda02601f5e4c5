import pytest

from tsurube.html import Tree
from tsurube.pager import find_next
from tsurube.request import Request

SITE = "http://shop.test"


def follow(html, at="/s?q=tea", **known):
    """Where the pager leads: an address, with a POST's body after a space; "script"; or None."""
    tree = Tree(html, SITE + at)
    records = [(item,) for item in tree.body.select(".found > *")] if known else []
    found = find_next(tree, records=records, **known)
    if found is None:
        return None
    if found.request is None:
        return "refused" if found.refused else "script"
    return f"{found.request.url.removeprefix(SITE)} {found.request.body.decode()}".strip()


def numbers(*pages, current=None):
    return " ".join(
        f"<b>{n}</b>" if n == current else f'<a href="/s?q=tea&w={n}0">[{n}]</a>' for n in pages
    )


@pytest.mark.parametrize(
    "label",
    [
        "Next",
        "next 20 results »",
        "ＮＥＸＴ",
        "次画面",
        "次へ",
        "ถัดไป",
        "التالي",
        "次の２０件",
        "下一页",
        "다음",
        "Nächste Seite",
        "Далее",
        "<img src=a.gif alt=Suivant>",
        "<img src=/i/btn_next.gif>",
    ],
)
def test_a_link_that_says_next(label):
    assert follow(f'<a href="/s?q=tea&cursor=ab">{label}</a>') == "/s?q=tea&cursor=ab"


@pytest.mark.parametrize(
    "html",
    [
        '<link rel=next href="/s?q=tea&page=2">',
        '<a href="/s?q=tea&page=2">›</a> <a href="/s?q=tea&page=9">»</a>',
        '<a href="/s?q=tea&page=9" title="Last page">›</a> <a href="/s?q=tea&page=2">»</a>',
        '<a href="/s?q=tea&page=2"><i class="fa fa-angle-right"></i></a>',
        '<a href="/s?q=tea&page=2">Nesaf</a> <a href="/s?q=tea&page=7">Olaf</a>',
        '<a href="#" onclick="location.href=\'/s?q=tea&page=2\'">Next</a>',
        '<b>1-20</b> | <a href="/s?q=tea&page=2">21-40</a> | <a href="/s?q=tea&page=3">41-45</a>',
        '<ul><li class=is-active><a href="?z">1</a><li><a href="/s?q=tea&page=2">2</a></ul>',
        "<form><input type=hidden name=q value=tea><select name=page><option>1<option>2</select>",
        '<select><option value="?q=tea&page=1">1 of 2<option value="?q=tea&page=2">2 of 2</select>',
    ],
)
def test_other_ways_to_the_second_page(html):
    assert follow(html) == "/s?q=tea&page=2"


@pytest.mark.parametrize("current", [1, 2, 3])
def test_the_number_after_the_current_one(current):
    assert follow(numbers(1, 2, 3, 4, current=current)) == f"/s?q=tea&w={current + 1}0"


def test_a_live_search_knows_the_page_that_the_numbers_do_not_mark():
    assert follow(f"<p class=pager>{numbers(1, 2, 3)}", page=2) == "/s?q=tea&w=30"


def test_next_leads_on_from_the_last_number_of_a_block():
    html = numbers(1, 2, 3, current=3) + '<a href="/s?q=tea&w=40">Next</a>'
    assert follow(html) == "/s?q=tea&w=40"


def test_a_query_carried_from_a_post_to_another_path():
    previous = Request("POST", f"{SITE}/find", "application/x-www-form-urlencoded", b"q=tea")
    html = '<a href="/list?q=tea&n=21">Next</a>'
    assert follow(html, "/find", previous=previous) == "/list?q=tea&n=21"


def test_a_site_that_keeps_the_position_in_its_session():
    assert follow('<a href="/s?go=next">Next</a>', "/s?go=next", page=2) == "/s?go=next"


@pytest.mark.parametrize(
    "html",
    [
        numbers(1, 2, 3, current=3),
        numbers(1, 2, 3, current=3) + '<a href="/s?q=tea&w=10">Next</a>',
        numbers(1, 2, 3, current=3) + '<a href="javascript:go(3)">Next</a>',
        numbers(1, 2, 3, current=3) + '<link rel=next href="/s?q=tea&page=4">',
        '<a href="/s?page=3&q=tea">Next page</a>',
        '<a href="/s?q=tea&page=1">Next page</a>',
        '<a href="/s?q=tea">Next page</a>',
        '<a href="#">Next page</a>',
        '<a href="javascript:void(0)">Next page</a>',
        '<li class="next disabled"><a href="/s?q=tea&page=4">Next</a></li>',
        '<a href="/s?q=tea&page=4" style="display:none">Next</a>',
        "<form><input type=submit name=go value=Next disabled></form>",
        '<a href="/s?q=tea&page=2">« Previous</a> <a href="/s?q=tea&page=3">Last »</a>',
        "<form><select name=page><option>1<option>2<option selected>3</select></form>",
    ],
)
def test_the_last_page_has_no_next(html):
    assert follow(html, "/s?q=tea&page=3", page=3) is None


@pytest.mark.parametrize(
    "html",
    [
        '<b>10</b> <a href="/s?q=tea&per_page=20">20</a> <a href="/s?q=tea&per_page=50">50</a>',
        '<a href="/s?q=tea&sort=price&page=2">Price</a>',
        '<div class=carousel><a class=next href="/s?q=tea&i=2">Next</a></div>',
        '<a href="/s?q=tea&m=5" title="Next month">Next</a>',
        '<a href="/s?q=tea&id=5">The Next Page of History</a>',
        '<a href="/chapter/two">Next</a>',
        "".join(f'<p>Tea <a class=next href="/s?q=tea&id={n}">›</a>' for n in range(9)),
        "".join(
            f'<p>A long-running thread on tea 1 <a href="/t/{n}?page=2">2</a>' for n in range(9)
        ),
        "<table>" + "".join(f'<tr><td><a href="/s?id={n}">{n}</a><td>{n + 1}' for n in (2, 3, 4)),
        "<form method=post><input type=password name=p><button>Next</button></form>",
        "<form method=post id=checkout><input type=hidden name=a value=1><button>Next</button>",
        "<form method=post><input type=radio name=k value=1>Já<button>Next</button></form>",
        "<form method=post action=/kasse><input type=hidden name=a value=1><button>Next</button>",
        "<form method=post><input name=surname><button>Next</button></form>",
    ],
)
def test_what_is_no_pager(html):
    assert follow(html) is None


@pytest.mark.parametrize(
    "html",
    [
        '<a href="#" onclick="app.load(2)">Next</a>',
        "<button type=button>Load more</button>",
        '<p class=pagination><b>1</b> <a href="#" data-page=2>2</a>',
    ],
)
def test_a_pager_that_needs_javascript_is_reported(html):
    assert follow(html) == "script"


def test_named_buttons_in_the_search_form():
    html = """<form><input name=q value=tea><input type=submit value=Search>
        <input type=submit name=[ value=1 disabled><input type=submit name=[ value=2></form>"""
    assert follow(html) == "/s?q=tea&%5B=2"


def test_a_little_form_for_each_arrow():
    html = "".join(
        f"<form method=post action=/s><input type=hidden name=startRow value={row}>"
        f"<input type=submit value={arrow}></form>"
        for row, arrow in ((0, "←"), (40, "→"), (200, "→→"))
    )
    assert follow(html) == "/s startRow=40"


def test_a_postback_in_a_page_wide_form_with_a_login_box():
    html = """<form method=post action=/s><input type=password name=pw>
        <input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>
        <table><tr><td><span>1</span>
        <td><a href="javascript:__doPostBack('grid','Page$2')">2</a></table></form>"""
    assert follow(html) == "/s pw=&__EVENTTARGET=grid&__EVENTARGUMENT=Page%242"


def test_a_function_that_sets_a_field_and_submits():
    html = """<script>function go(n) { document.f.at.value = n; document.f.submit() }</script>
        <form name=f method=post action=/s><input type=hidden name=at value=1></form>
        1 <a href="javascript:go(2)">2</a> <a href="javascript:go(3)">3</a>"""
    assert follow(html) == "/s at=2"


def grid(*cells):
    link = """<td><a href="javascript:__doPostBack('grid','Page${}')">{}</a>"""
    row = "".join(f"<td>{c}" if isinstance(c, int) else link.format(*c) for c in cells)
    fields = "<input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>"
    return f"<form method=post action=/s>{fields}<table><tr>{row}</table></form>"


@pytest.mark.parametrize(
    ("cells", "page"),
    [
        ([(1, 1), (2, 2), 3, (4, "...")], 4),
        ([(3, "..."), (4, 4), (5, 5), 6, (7, "…")], 7),
        ([(3, "..."), 4, (5, 5), (6, 6), (7, "...")], 5),
        ([(1, 1), (2, 2), 3, (4, "..."), (20, 20)], 4),
        ([(3, "..."), (4, 4), 5], None),
    ],
)
def test_an_ellipsis_leads_on_only_from_the_number_before_it(cells, page):
    assert follow(grid(*cells)) == (page and f"/s __EVENTTARGET=grid&__EVENTARGUMENT=Page%24{page}")


def test_a_last_window_of_two_numbers():
    assert follow(grid((10, "..."), 11, (12, 12)), page=11).endswith("Page%2412")


BOOKS = "".join(f'<li><a href="/b/{n}">A history of tea, volume {n}</a>' for n in range(4))


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ('<a href="/l?cmd=next">次へ</a>', "/l?cmd=next"),
        ("<a href=/next>Next</a>", "/next"),
        ("<div id=top><a href=/help>Help</a></div><div><a href=/next>Next</a></div>", "/next"),
        ("<form method=post action=/l><input type=submit name=n value=Next></form>", "/l n=Next"),
        ("<button class=more>Show more</button>", "script"),
        ("<div><button>もっと見る</button></div>", "script"),
    ],
)
def test_a_vague_control_is_enough_only_under_known_results(html, target):
    assert follow(f"<ul class=found>{BOOKS}</ul>{html}", page=1) == target
    assert follow(f"<ul class=found>{BOOKS}</ul>{html}") is None


@pytest.mark.parametrize(
    "html",
    [
        "<div class=carousel><a href=/offers>Next</a></div>",
        "<div class=wizard><a href=/details>Next</a></div>",
        "<a href=/step2>Next</a>",
        "<a href=http://other.test/ring>Next</a>",
        "<form method=post action=/l><input name=surname><button>Next</button></form>",
        f"<ul class=found>{BOOKS}<li><a href=/b/9>Next</a></ul>",
        f"<aside><ul>{BOOKS}</ul><button>Show more</button></aside>",
        f"<ul class=found>{BOOKS}</ul><button aria-expanded=false>Show more</button>",
        f"<ul class=found>{BOOKS}<li><p>Tea in Europe</p><button>Show more</button></ul>",
        "<ul><li>Green<li>Black<li>White</ul><button>Show more</button>",
    ],
)
def test_what_is_no_pager_even_among_results(html):
    assert follow(html, page=1) is None


def link(label, rest):
    return f'<a href="/s?q=tea&{rest}">{label}</a> '


@pytest.mark.parametrize(
    "html",
    [
        *(
            link(label, "w=10")
            for label in ("Next 10 books", "次の商品", "&gt;", "&gt;&gt;", "more")
        ),
        link("&gt;&gt;", "w=90") + link("&gt;", "w=10"),
        link(1, "w=0") + link(2, "w=10") + link(3, "w=20"),
        link("1-10", "w=0") + link("11-20", "w=10"),
        "1 to 10 " + link("11 to 20", "w=10"),
        "&lt;1&gt; " + link("&lt;2&gt;", "w=10"),
        "<b>0</b> " + link(1, "w=10") + link(2, "w=20"),
        link(0, "w=0") + link(1, "w=10") + link(2, "w=20"),
        "<b>1</b> " + link(2, "w=10") + link(3, "w=20") + link("Next 3 pages", "w=30"),
    ],
)
def test_a_position_under_any_name(html):
    assert follow(f"<ul class=found>{BOOKS}</ul>{html}", page=1) == "/s?q=tea&w=10"


def test_a_button_that_is_only_an_arrow():
    html = "<form method=post><input type=hidden name=q value=tea><button name=b value=&gt;>&gt;"
    assert follow(f"<ul class=found>{BOOKS}</ul>{html}", page=1) == "/s?q=tea q=tea&b=%3E"


@pytest.mark.parametrize(
    "html",
    [
        link(1, "page=1") + link("Next", "page=1"),
        link("«", "page=1") + "<b>1</b>" + link("»", "page=1"),
        "<p class=pagination><a>Previous</a> <span>1</span> <a class=next>Next</a>",
        "".join(link(stars, f"rating={stars}") for stars in (1, 2, 3)),
        link("▶", "sort=2"),
        f"<aside>{link('»', 'shelf=2')}</aside>",
        f"<div class=found><p>{link('Tea', 'b=0')}<p>{link('Next of Kin', 'b=1')}</div>",
    ],
)
def test_an_only_page_has_no_next(html):
    assert follow(html, page=1) is None


def offsets(*starts, current):
    return " ".join(str(n) if n == current else link(n, f"w={n}") for n in starts)


@pytest.mark.parametrize(
    ("html", "page", "target"),
    [
        (offsets(0, 10, 20, current=0), 1, "/s?q=tea&w=10"),
        (offsets(0, 10, current=0), 1, "/s?q=tea&w=10"),
        (offsets(0, 10, 20, current=10), 2, "/s?q=tea&w=20"),
        (offsets(1, 21, 41, current=21), 2, "/s?q=tea&w=41"),
        (offsets(0, 10, 20, current=20), 3, None),
        (offsets(10, 20, 30, current=10), 1, None),
    ],
)
def test_a_row_of_offsets_starts_at_0_or_1_unlike_page_sizes(html, page, target):
    assert follow(f"<ul class=found>{BOOKS}</ul><p>{html}", page=page) == target


@pytest.mark.parametrize(
    ("html", "page", "target"),
    [
        ("Page <input name=n value=2> of 3 <button name=go>Go</button>", 2, "/s?q=tea&n=3&go="),
        ("<input name=pageno value=1> / 9", 1, "/s?q=tea&pageno=2"),
        ("<input type=number name=page value=1 max=2>", 1, "/s?q=tea&page=2"),
        ("Page <input name=n value=3> of 3", 3, None),
        ("Quantity <input name=n value=1> of 3", 1, None),
        ("Page <input name=n value=1> of 3 <button>Delete</button>", 1, None),
    ],
)
def test_a_box_for_the_page_number(html, page, target):
    assert follow(f"<form><input type=hidden name=q value=tea>{html}</form>", page=page) == target


@pytest.mark.parametrize(
    "html",
    [
        '<turbo-frame src="/s?q=tea&page=2" loading=lazy></turbo-frame>',
        '<div hx-get="/s?q=tea&page=2" hx-trigger=revealed></div>',
        '<button hx-get="/s?q=tea&page=2">Load more</button>',
        "<form name=f><input type=hidden name=q value=tea><input type=hidden name=page></form>"
        '<a href="?page=2" onclick="f.page.value = 2; f.submit(); return false">Next</a>',
        '<a href="/s?q=tea&page=2" onclick="return track(this)">Next</a>',
    ],
)
def test_the_address_that_a_script_would_load(html):
    assert follow(html) == "/s?q=tea&page=2"


@pytest.mark.parametrize(
    ("label", "target"),
    [("Vai a pagina", "/s?w=10"), ("<p>Tea</p>Page", "/s?w=10"), ("Stanze", None)],
)
def test_a_menu_of_addresses_that_is_labelled_page(label, target):
    assert follow(f'{label} <select><option value="?w=0">1<option value="?w=10">2') == target


@pytest.mark.parametrize(("at", "page"), [("/list.html", 1), ("/list_2.html", 2)])
def test_arrows_after_the_results_to_a_numbered_path(at, page):
    href = f"/list_{page + 1}.html"
    assert follow(f'<ul class=found>{BOOKS}</ul><a href="{href}">＞＞</a>', at, page=page) == href


@pytest.mark.parametrize("label", ["2", "»"])
def test_a_lone_records_own_link_is_no_pager(label):
    cells = "<td>A history of tea in Europe" * 3
    assert (
        follow(
            f'<table><tbody class=found><tr>{cells}<td><a href="/s/2">{label}</a></table>', page=1
        )
        is None
    )


@pytest.mark.parametrize(("first", "followed"), [(21, True), (20, True), (81, False)])
def test_an_arrow_that_starts_after_the_records_shown(first, followed):
    html = f'<a href="/on?f={first}"><img src=arrow_r.gif></a><ul class=found>{"<li>Tea" * 10}</ul>'
    assert follow(html, "/on?f=11", page=2) == (f"/on?f={first}" if followed else None)


HELD = "<input type=hidden name=q value=tea>"


@pytest.mark.parametrize(
    "html",
    [
        f'<form>{HELD}<input type=hidden name=p value=1></form><a onclick="far.away(2)">Next</a>',
        f"<form>{HELD}<input type=hidden name=p></form><p class=pager>1 <a data-page=2>2</a>",
        '<a href="/s?q=tea&p=2"><img src=b04.gif></a>',
        f"<form>{HELD}<select name=p><option value=1>1～10件<option value=2>11～20件</select>",
        "<select onchange=\"location='?q=tea&p='+this.value\"><option>1<option>2</select>/2 pages",
    ],
)
def test_other_ways_to_the_second_page_of_a_live_search(html):
    assert follow(html, page=1) == "/s?q=tea&p=2"


def test_an_unreadable_script_that_is_given_another_number_is_not_guessed_at():
    html = '<form><input type=hidden name=p value=1></form><a onclick="far.away(7)">Next</a>'
    assert follow(html, page=1) == "script"


def test_an_arrow_after_short_japanese_records():
    books = "<li>京都の図書館と記憶" * 3
    assert follow(f'<ul class=found>{books}</ul><a href="/s/10/">»</a>', page=1) == "/s/10/"


def test_the_same_button_on_every_page():
    buttons = "".join(f"<input type=submit name=go value='{a}'>" for a in ("&gt;&gt;", "&gt;"))
    previous = Request("POST", f"{SITE}/s", "application/x-www-form-urlencoded", b"go=%3E")
    html = f"<ul class=found>{BOOKS}</ul><form method=post>{buttons}</form>"
    assert follow(html, "/s", page=2, previous=previous) == "/s go=%3E"


@pytest.mark.parametrize("form", ["action=/s><input name=address", "action=/RegisterSearch"])
def test_next_in_a_search_form_that_looks_like_a_transaction(form):
    html = f"<form method=post {form}>{HELD}<button>Find</button><button name=n value=y>Next"
    assert follow(html, page=1).endswith("q=tea&n=y")


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/s?q=tea&action=delete&page=2">Next page</a>',
        '<a href="/s?q=tea&page=2" data-method=post>Next page</a>',
    ],
)
def test_a_next_that_the_guard_refuses_is_not_taken_for_the_end(html):
    assert follow(html) == "refused"


@pytest.mark.parametrize(
    ("last", "at", "page", "target"),
    [
        ("/s?q=tea&p=9", "/s?q=tea", 1, "/s?q=tea&p=2"),
        ("/s?q=tea&p=9", "/s?q=tea&p=2", 2, "/s?q=tea&p=3"),
        ("/s?q=tea&start=40", "/s?q=tea", 1, "/s?q=tea&start=4"),
        ("/s?q=tea&start=41", "/s?q=tea", 1, "/s?q=tea&start=5"),
        ("/s?q=tea&start=41", "/s?q=tea&start=5", 2, "/s?q=tea&start=9"),
        ("/s/page/9/?q=tea", "/s?q=tea", 1, "/s/page/2/?q=tea"),
        ("/s?q=tea&start=4", "/s?q=tea", 1, "/s?q=tea&start=4"),
        ("/s?q=tea&start=6", "/s?q=tea", 1, "/s?q=tea&start=6"),
    ],
)
def test_a_lone_arrow_to_the_last_page_is_followed_a_page_at_a_time(last, at, page, target):
    assert follow(f'<ul class=found>{BOOKS}</ul><a href="{last}">»</a>', at, page=page) == target


@pytest.mark.parametrize(("current", "target"), [(1, "script"), (3, None)])
def test_a_pager_of_plain_elements(current, target):
    cells = "".join(f"<li class={'active' if n == current else 'n'}>{n}" for n in (1, 2, 3))
    assert (
        follow(f"<ul class=found>{BOOKS}</ul><ol class=pager>{cells}</ol>", page=current) == target
    )


def test_a_script_that_is_only_half_read_is_not_taken_for_the_end():
    html = f'<form name=f action=/s>{HELD}</form><a onclick="far.set(2); f.submit()">Next</a>'
    assert follow(html, page=1) == "script"


@pytest.mark.parametrize(("trigger", "target"), [("revealed", "/more?c=x"), ("click", None)])
def test_an_element_that_loads_more_as_it_comes_into_view(trigger, target):
    html = f'<ul class=found>{BOOKS}</ul><div hx-get="/more?c=x" hx-trigger={trigger}></div>'
    assert follow(html, page=1) == target


@pytest.mark.parametrize(
    ("form", "target"),
    [
        ("action=/s><input type=hidden name=__VIEWSTATE", "/s __VIEWSTATE=&m=&n=Next"),
        ("action=/checkout><input type=hidden name=__VIEWSTATE", "refused"),
        ("action=/s", "refused"),
    ],
)
def test_next_in_a_form_that_holds_the_records_and_asks_for_an_address(form, target):
    inside = f"<input type=email name=m><ul class=found>{BOOKS}</ul>"
    html = f"<form method=post {form}>{inside}<input type=submit name=n value=Next></form>"
    assert follow(html, page=1) == target


@pytest.mark.parametrize(
    ("caption", "address", "outcome"),
    [
        ("Rate this page:", "/s?q=tea&e=", None),
        ("", "/s?q=tea&stars=", None),
        ("Gefðu einkunn:", "/einkunn?s=", "refused"),
        ("Síða:", "/s?q=tea&s=", "/s?q=tea&s=2"),
        ("Sorted by rating", "/list?page=", "/list?page=2"),
    ],
)
def test_a_scale_to_rate_on_is_not_followed(caption, address, outcome):
    scale = " ".join(f'<a href="{address}{n}">{n}</a>' for n in range(2, 6))
    html = f"<ul class=found>{BOOKS}</ul><div>{caption} <b>1</b> {scale}</div>"
    assert follow(html, page=1) == outcome


TEN = "<ul class=found>" + "".join(f"<li><a href=/b/{n}>Tea {n}</a>" for n in range(10)) + "</ul>"


@pytest.mark.parametrize(
    ("at", "page", "to", "is_next"),
    [
        ("/s?q=tea", 1, "/s?q=tea&from=10", True),
        ("/s?q=tea&st=11", 2, "/s?q=tea&st=21", True),
        ("/s?q=tea", 1, "/s?q=tea&from=100", False),
        ("/s?q=tea", 1, "/banner?id=10", False),
        ("/s?q=tea&from=30", 2, "/s?q=tea&from=20", False),
    ],
)
def test_picture_that_starts_after_the_records_shown_is_next(at, page, to, is_next):
    html = f'{TEN}<a href="{to}"><img src="/i/r.gif"></a>'
    assert follow(html, at, page=page) == (to if is_next else None)
