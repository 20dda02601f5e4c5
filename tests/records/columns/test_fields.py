from datetime import date
from decimal import Decimal

import pytest
from record_pages import BOOKS, cards, fields, find, linked, styled

from tsurube.records import column_name
from tsurube.values import Money


def without_titles(html, **hints):
    return [{k: v for k, v in row.items() if k != "title"} for row in fields(html, **hints)]


def table(head, *rows):
    lines = [f"<tr><th>{'<th>'.join(head)}", *(f"<tr><td>{'<td>'.join(row)}" for row in rows)]
    return f"<table>{''.join(lines)}</table>"


@pytest.mark.parametrize(
    ("style", "wanted"),
    [
        ("definitions", {"author": "Ann Reed", "date": "May 3, 1994"}),
        ("tracker", {"status": "Open", "Assignee": "Ann Reed"}),
        ("admin", {"author": "Ann Reed", "year": "1994"}),
        ("catalogue", {"author": "Ann Reed", "year": "1994"}),
        ("discovery", {"author": "Ann Reed", "format": "Book", "year": "1994"}),
        ("shop", {"price": "$12.50", "image": "https://site.test/covers/1.jpg"}),
        ("blog", {"author": "Ann Reed", "date": "May 3, 1994"}),
        ("packages", {"version": "1.1.0"}),
        ("utility classes", {"price": "$12.50"}),
        ("headings", {"year": "1994"}),
        ("lines", {"year": "1994"}),
        ("rules", {"author": "Ann Reed", "price": "$12.50"}),
        ("tables of details", {"author": "Ann Reed", "year": "1994"}),
        ("old catalogue", {"author": "Ann Reed", "year": "1994"}),
    ],
)
@pytest.mark.parametrize("count", [1, 5])
def test_columns_are_named_from_the_page(style, wanted, count):
    first = fields(styled(style, range(count)), query=("moon",))[0]
    assert {name: first.get(name) for name in wanted} == wanted


@pytest.mark.parametrize(
    "markup",
    [
        '<i class="author">{}</i> |<i class="price">{}</i> |<i class="year">{}</i>',
        "<div>{}</div>|<div>{}</div>|<div>{}</div>",
        "{}<br>|{}<br>|{}",
        "<p>Author: {}| Price: {}| Year: {}</p>",
        "<p>{}| / {}| / {}</p>",
    ],
)
def test_missing_price_leaves_the_other_columns_in_place(markup):
    author, price, year = markup.split("|")
    details = [
        author.format(book[1]) + price.format(book[3]) * (n != 1) + year.format(book[2])
        for n, book in enumerate(BOOKS[:3])
    ]
    rows = fields(linked(*details))
    assert [row.get("price") for row in rows] == ["$12.50", None, "$21.99"]
    assert [row["year"] for row in rows] == ["1994", "2003", "1971"]


def test_blank_element_holds_its_place():
    rows = without_titles(
        linked("<p>Ann</p><p>Oslo</p>", "<p></p><p>Rome</p>", "<p>Cy</p><p>Nara</p>")
    )
    assert rows[1] == {"text 2": "Rome"}


def test_empty_cell_is_an_absent_key():
    rows = fields(
        table(["Title", "Author", "Shelf"], ["Kokoro", "", "A"], ["Sanshiro", "Soseki", "B"])
    )
    assert rows[0] == {"title": "Kokoro", "Shelf": "A"}


def test_cell_that_spans_rows_belongs_to_each():
    html = (
        '<table><tr><th>Author<th>Title<tr><td rowspan="2">Soseki<td>Kokoro<tr><td>Sanshiro</table>'
    )
    assert fields(html)[1] == {"title": "Sanshiro", "author": "Soseki"}


def test_several_labels_in_one_snippet():
    snippet = "<p>A tale of the sea. Author: {} Year: {} Shelf mark: {}</p>"
    rows = without_titles(linked(*(snippet.format(b[1], b[2], f"K{b[2]}") for b in BOOKS[:3])))
    assert (rows[0]["author"], rows[0]["year"], rows[0]["Shelf mark"]) == (
        "Ann Reed",
        "1994",
        "K1994",
    )


@pytest.mark.parametrize(
    "details",
    ["著者：{}　出版社：{}", "【著者】{}【出版社】{}", "<dl><dt>著者<dd>{}<dt>出版社<dd>{}</dl>"],
)
def test_japanese_labels(details):
    rows = without_titles(
        linked(details.format("夏目漱石", "岩波書店"), details.format("森鴎外", "新潮社"))
    )
    assert rows[1] == {"author": "森鴎外", "publisher": "新潮社"}


def test_microdata_names_a_column():
    details = '<span itemprop="author">{}</span> <span itemprop="datePublished">{}-05-03</span>'
    record = find(linked(*(details.format(b[1], b[2]) for b in BOOKS[:3]))).records[0]
    assert (record.fields["author"], record.typed["date"]) == ("Ann Reed", date(1994, 5, 3))


@pytest.mark.parametrize("mark", ["b", "em", "mark", 'span class="x"', 'font color="red"'])
def test_highlighting_splits_nothing(mark):
    hit = f"<{mark}>moon</{mark.split()[0]}>"
    texts = [f"Honey{hit}s by the sea", f"{hit}light on the bay", f"The {hit} and the {hit}"]
    html = cards(
        *(
            f'<a href="/{n}">{text}</a><p>{text} was seen by all, far and wide</p>'
            for n, text in enumerate(texts)
        )
    )
    assert [list(row.values()) for row in fields(html)] == [
        [text, f"{text} was seen by all, far and wide"]
        for text in ("Honeymoons by the sea", "moonlight on the bay", "The moon and the moon")
    ]


def test_hidden_text_stays_out():
    secret = (
        '<i hidden>a</i><p style="display: none">b</p><script>c</script><p class="hidden">d</p>'
    )
    assert without_titles(linked(secret, secret, secret)) == [{}, {}, {}]


def test_price_in_several_elements_is_one_typed_value():
    price = '<div><span class="sign">$</span><span class="whole">{}</span><sup>.99</sup></div>'
    record = find(linked(price.format(12), price.format(7))).records[0]
    assert record.typed == {"price": Money(Decimal("12.99"), "USD")}


def test_former_price_is_not_the_price():
    rows = fields(
        linked("<del>$20.00</del> <ins>$15.00</ins>", "<del>$9.00</del> <ins>$7.00</ins>")
    )
    assert (rows[0]["price"], rows[0]["old price"]) == ("$15.00", "$20.00")


def test_several_authors_are_one_value():
    one = '<p class="authors"><a href="/a">Ann</a></p>'
    two = '<p class="authors"><a href="/b">Bo</a>, <a href="/c">Cy</a></p>'
    assert without_titles(linked(one, two)) == [{"author": "Ann"}, {"author": "Bo, Cy"}]


def test_title_without_a_link_joins_the_linked_ones():
    html = cards(*(f'<h3><a href="/1">{t}</a></h3>1914' for t in ("Mon", "Kokoro", "Sorekara")))
    html = html.replace('<a href="/1">Kokoro</a>', "Botchan")
    assert [(r.title, r.url) for r in find(html).records][1] == ("Botchan", None)


def test_link_that_is_only_an_id_is_the_url_but_not_the_title():
    rows = [[f'<a href="/row/{n}">{n}</a>', book[0]] for n, book in enumerate(BOOKS)]
    record = find(table(["pk", "label"], *rows)).records[1]
    assert (record.title, record.url) == (BOOKS[1][0], "https://site.test/row/1")


def test_action_links_are_neither_urls_nor_fields():
    actions = '<a href="/x?do=edit&id={0}">Edit</a> <a href="/y?id={0}">Delete</a>'
    rows = [[actions.format(n), book[0]] for n, book in enumerate(BOOKS)]
    record = find(table(["", "Title", "Note"], *[[*row, "ok"] for row in rows])).records[0]
    assert (record.url, record.fields) == (None, {"title": BOOKS[0][0], "Note": "ok"})


def test_links_that_every_record_has_are_no_fields():
    links = '<p><a href="/log/{0}">log</a> | <a href="/tree/{0}">tree</a></p>'
    first = find(linked(*map(links.format, "abc")))
    assert fields(linked(links.format("d")), rule=first.rule) == [{"title": BOOKS[0][0]}]


def test_title_that_is_a_verb_is_no_command():
    html = cards(
        *(f'<a href="/doc/{n}">{t}</a><p>A method.</p>' for n, t in enumerate(["Update", "Add"]))
    )
    assert [row["title"] for row in fields(html)] == ["Update", "Add"]


def test_labels_inside_a_card_that_is_one_link():
    card = '<a href="/{2}"><h3>{0}</h3><p>Author: {1}</p></a>'
    assert fields(cards(*(card.format(*book) for book in BOOKS)))[0]["author"] == "Ann Reed"


def test_by_before_a_price_names_no_author():
    rows = without_titles(linked("<p>por R$ 74,90</p>", "<p>por R$ 19,90</p>"))
    assert list(rows[0]) == ["price"]


def test_lazy_image_is_preferred_to_an_icon():
    images = '<img src="/i/new.gif" width="16"><img src="data:," data-src="/c/{}.jpg">'
    assert fields(linked(*map(images.format, "abc")))[1]["image"] == "https://site.test/c/b.jpg"


def test_equal_records_are_all_kept():
    assert len(fields(table(["Title", "Year"], *[["Kokoro", "1914"]] * 3))) == 3


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Author:", "author"),
        ("著　者　名", "author"),
        ("価格（税込）", "price"),
        ("Erscheinungsjahr", "year"),
        ("Title ▼", "title"),
        ("ISBN-13", "isbn"),
        ("Shelf mark：", "Shelf mark"),
    ],
)
def test_column_name(label, name):
    assert column_name(label) == name


def test_a_labelled_number_keeps_its_minus_sign():
    rows = fields(linked(*(f"<p>Author: Ann Reed Score: {n}</p>" for n in (-4, 7, -12))))
    assert [row["score"] for row in rows] == ["-4", "7", "-12"]


def test_a_label_of_two_words_is_not_cut_at_its_last():
    rows = fields(linked(*(f"<p>Author: Ann Reed Publication year: 199{n}</p>" for n in range(3))))
    assert (rows[1]["author"], rows[1]["year"]) == ("Ann Reed", "1991")


def test_microdata_on_only_some_records_splits_no_column():
    link = '<a href="/{}" class="lead"{}>{}</a><p>{}</p>'
    rows = (link.format(n, ' itemprop="name"' * (n > 0), *b[:2]) for n, b in enumerate(BOOKS))
    assert [record.title for record in find(cards(*rows)).records] == [b[0] for b in BOOKS]


def test_untitled_document_keeps_its_link_and_is_called_by_its_address():
    row = '<h3><a href="http://d.test/{0}">{1}</a></h3><p>{2}</p><cite>http://d.test/{0}</cite>'
    rows = (row.format(n, b[0] * (n != 2), b[1]) for n, b in enumerate(BOOKS))
    record = find(cards(*rows)).records[2]
    assert record.title == record.url == "http://d.test/2"


@pytest.mark.parametrize(
    "record",
    [
        '<a href="javascript:void(0)">Watch the video</a><p><a href="/1">Paper Moon Rising</a></p>',
        '<a href="/1"><h6>Kyoto, Sakyo Ward North</h6><h3>Paper Moon Rising</h3></a>',
        '<div class="toolbar"><h3>Sorted by relevance</h3></div><p class="name">Paper Moon Rising',
        '<p>Forty matches in the whole text</p><a class="opens">Paper Moon Rising</a>',
        "<h4>Our closest match for you:</h4><p><b>Paper Moon Rising</b></p>",
    ],
)
def test_title_of_an_only_record(record):
    assert find(cards(record), selector="li").records[0].title == "Paper Moon Rising"


def test_link_whose_id_recurs_in_the_record_is_its_own():
    row = '<p><a href="/by/{0}">{2}</a></p><div><a href="/b/7000{0}">{1}</a></div>'
    row += '<a href="/map/7000{0}"></a>'
    names = [
        ("Red Comet", "Ann Reeding"),
        ("Blue Comet", "Bo Lindberg"),
        ("Old Comet", "Cy Okafora"),
    ]
    listing = find(cards(*(row.format(n, *pair) for n, pair in enumerate(names))))
    assert listing.records[0].url == "https://site.test/b/70000"


def test_a_price_after_a_dash_is_no_part_of_the_labelled_value_before_it():
    lines = [f'<li><a href="/{n}">{b[0]}</a> by {b[1]} - ${n + 5}.50' for n, b in enumerate(BOOKS)]
    found = without_titles(f"<ul>{''.join(lines)}</ul>")
    assert found == [{"author": b[1], "price": f"${n + 5}.50"} for n, b in enumerate(BOOKS)]


def test_a_date_in_brackets_ends_a_list_of_values_as_a_field_of_its_own():
    names = ["夏目漱石", "宮沢賢治", "", "萩原朔太郎"]
    lines = [
        f'<li><a href="/{n}">{BOOKS[n][0]}</a>／{name}（令和6年3月{n + 1}日）'
        for n, name in enumerate(names)
    ]
    found = without_titles(f"<ul>{''.join(lines)}</ul>")
    assert [row.pop("date") for row in found] == [f"令和6年3月{n + 1}日" for n in range(4)]
    assert ["".join(row.values()) for row in found] == names


def test_links_do_not_cut_a_description():
    said = "She writes at length of {} and of the wells that hold them, as she did {} last year."
    page = linked(
        f"<p>{said.format('<a href=/m>moons</a>', '<a href=/h>here</a>')}</p>",
        f"<p>{said.format('stars', 'there')}</p>",
        f"<p>{said.format('suns', '<a href=/e>elsewhere</a>')}</p>",
    )
    assert without_titles(page)[0] == {"description": said.format("moons", "here")}


def test_imprint_is_a_place_a_publisher_and_a_year():
    page = linked(*(f"<p>東京 : 井戸書店 , {year}.3</p>" for _, _, year, _ in BOOKS))
    assert without_titles(page)[0] == {"place": "東京", "publisher": "井戸書店", "year": "1994"}


def test_title_that_is_cut_short_is_taken_from_its_tooltip():
    links = (f'<a href="/{year}" title="{title}">{title[:9]}...</a>' for title, _, year, _ in BOOKS)
    record = find(cards(*links)).records[0]
    assert (record.title, record.fields["title"]) == (BOOKS[0][0], BOOKS[0][0])


def test_relative_time_is_typed_from_its_markup():
    page = linked(*(f'<time datetime="2024-03-0{n}T10:00">{n} days ago</time>' for n in (2, 3, 4)))
    assert find(page).records[0].typed == {"date": date(2024, 3, 2)}


def test_heading_with_a_colon_labels_the_value_below():
    page = linked(*(f"<h4>Last post:</h4><p class=byline>{book[1]}</p>" for book in BOOKS))
    assert without_titles(page)[0] == {"Last post": "Ann Reed"}


def test_slash_in_one_unlinked_title_does_not_cut_it():
    names = [book[0] for book in BOOKS[:4]] + ["Sun / Moon"]
    shown = [f"<a href=/{n}><p>{name}</p><p>${n}.50</p></a>" for n, name in enumerate(names)]
    listing = find(cards(*shown))
    assert listing.records[-1].title == "Sun / Moon"
    assert find(cards(shown[-1]), rule=listing.rule).records[0].title == "Sun / Moon"


def test_label_of_several_words_is_not_cut_at_a_known_one():
    rows = (f"<p><i>Last Checked Date:</i> <b>{book[2]}-01-02</b></p>" for book in BOOKS)
    assert without_titles(linked(*rows))[0] == {"Last Checked Date": "1994-01-02"}


def test_words_that_lead_in_to_a_value_are_its_label():
    page = linked(*(f"<p>Located in <a href=/f/{n}>Folder {n}</a></p>" for n in range(3)))
    assert without_titles(page)[0] == {"Located in": "Folder 0"}


def test_headers_in_camel_case_are_understood():
    page = table(["BookName", "WrittenBy"], *((book[0], book[1]) for book in BOOKS))
    assert fields(page)[0] == {"title": BOOKS[0][0], "author": BOOKS[0][1]}


def test_title_may_be_just_the_query():
    cited = "<span>Di Tanaka</span> (2015) <a href=/4><em>Moon</em></a>. Journal of Wells, 4."
    assert find("<p>1 result</p>" + cards(cited), query=("moon",)).records[0].title == "Moon"


@pytest.mark.parametrize(
    "line",
    [
        "{0} by {1} ({2})",
        "<b>{0}</b> — {1} — {2}",
        "[<b>{2}</b>] <b><font>{0}</font></b> 投稿者：<b>{1}</b> 返信なし",
    ],
)
def test_line_of_plain_text_gives_its_title_alone(line):
    books = [("Moon", "Flo Adams", "2020"), *BOOKS]
    listing = find(cards(*(line.format(*book) for book in books)), query=("moon",))
    assert [record.title for record in listing.records] == [book[0] for book in books]


def test_value_that_ends_in_a_colon_is_not_a_label():
    imprint = "<span>Published:</span> <span class=a>London : </span><span class=b>Heron {}</span>"
    assert fields(linked(*map(imprint.format, range(3))))[0]["Published"] == "London"


def test_two_labels_in_one_row_are_both_read():
    row = "<table><tr><th>給与<td>月給2{0}万円<th>勤務地<td>東京{0}</table>"
    assert fields(linked(*map(row.format, range(3))))[0]["勤務地"] == "東京0"


def test_label_with_no_value_does_not_take_the_next_label():
    page = linked(*(f"<b>Mood:</b> <b>Shelf:</b> <i>A-{n}</i>" for n in range(3)))
    assert without_titles(page)[0] == {"Shelf": "A-0"}


@pytest.mark.parametrize(
    "title", ["{0} (2024-03-01 10:00:05)", "{0} by {1}", "Moon #{2} (New): {0}"]
)
def test_linked_title_is_never_cut(title):
    shown = [title.format(*book) for book in BOOKS]
    records = find(
        cards(*(f"<a href=/{n}>{t}</a><p>${n}.50</p>" for n, t in enumerate(shown)))
    ).records
    assert [(r.title, r.fields) for r in records] == [
        (t, {"title": t, "price": f"${n}.50"}) for n, t in enumerate(shown)
    ]


@pytest.mark.parametrize(
    "odd", ["<a href=/9><mark>Moon</mark></a>", "<a href=/9><b>Moon</b></a>", "Moon"]
)
def test_title_that_is_all_highlighted_or_has_no_link_is_kept(odd):
    usual = [f"<p><a href=/{b[2]}>{b[0]}</a></p><p class=byline>{b[1]}</p>" for b in BOOKS]
    page = cards(*usual, f"<p>{odd}</p><p class=byline>Flo Adams</p>")
    for rule in (None, find(cards(*usual)).rule):
        assert find(page, query=("moon",), rule=rule).records[5].title == "Moon"


def test_badge_in_a_cell_is_no_part_of_the_title():
    rows = [(f"<a href=/{b[2]}>{b[0]}</a>", b[1]) for b in BOOKS]
    rows[1] = (rows[1][0] + " <span class=badge>NEW</span>", rows[1][1])
    assert find(table(["Title", "Author"], *rows)).records[1].title == BOOKS[1][0]


def test_by_in_every_title_is_no_author():
    names = [f"{subject} Step by Step" for subject in ("Python", "Knitting", "Excel")]
    assert [record.title for record in find(cards(*names), query=("step",)).records] == names


def test_slash_between_numbers_cuts_nothing():
    page = linked(*(f"<p>Rating: {n} / 5</p>" for n in (3, 4, 5)))
    assert without_titles(page)[0] == {"rating": "3 / 5"}


@pytest.mark.parametrize(
    "line", ["/ {1}. -- Heron Press, {2}", "/ {1}. - Oslo : Heron Press, {2}", "by {1} ({2})"]
)
def test_author_and_year_are_read_from_a_line_of_credit(line):
    first = fields(linked(*(f"<p>{line.format(*book)}</p>" for book in BOOKS)))[0]
    assert (first["author"], first["year"]) == ("Ann Reed", "1994")


def test_bold_values_in_a_lone_term_are_no_labels():
    hit = "<dl><dt>[<b>1</b>] <b>Paper Moon</b> 著者：<b>Ann Reed</b><dd>A candid account.</dl>"
    first = fields(f"<p>1件</p>{hit}", query=("moon",))[0]
    assert (first["title"], first["author"]) == ("Paper Moon", "Ann Reed")


def test_by_before_a_japanese_name_is_a_byline():
    page = linked(*(f"<p>By {name} 一郎</p>" for name in ("鈴木", "佐藤", "高橋")))
    assert without_titles(page)[0] == {"author": "鈴木 一郎"}


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ('<p class="card_brand__7F2VE">{word}</p>', "brand"),
        ('<p class="oddnew text-color-red medium">{word}</p>', "text"),
        ('<p class="size-12">{word}</p>', "text"),
        ("<p>{n}2 comments</p>", "comments"),
        ("<p>{n}5 m<sup>2</sup></p>", "area"),
        ('<a href="/author/{n}">{word}</a>', "author"),
        ('<p><i class="fa fa-map-marker"></i> {word}</p>', "location"),
        ('<p data-label="Lot">{word}</p>', "Lot"),
        ("<div><div>Harbour</div><div>{word}</div></div>", "Harbour"),
        ('<p title="2024-03-1{n}">{n} days ago</p>', "date"),
        ('<div class="stars" aria-label="4.{n} out of 5 stars"></div>', "rating"),
        ("<p>{word} | 3{n} ft | {word} engine</p>", "details"),
    ],
)
def test_name_of_an_unlabelled_column(markup, name):
    words = ("Oslo", "Lyon", "Nara", "Kiev")
    page = linked(*(markup.format(n=n + 1, word=word) for n, word in enumerate(words)))
    assert list(without_titles(page)[0]) == [name]


@pytest.mark.parametrize(
    "junk",
    [
        "<button>Quick shop</button>",
        '<a href="/map/{n}">Zur Karte</a>',
        "<p>Lovingly packed by hand</p>",
        "<span>1 / {n}4</span>",
        "<span>{n}.</span>",
        "<p>{title}</p>",
    ],
)
def test_what_says_nothing_of_its_own_is_no_column(junk):
    page = linked(*(junk.format(n=n + 1, title=book[0]) for n, book in enumerate(BOOKS)))
    assert without_titles(page) == [{}] * 5


def test_value_that_all_records_share_is_kept_if_it_has_a_name():
    page = linked(*['<p class="author">Ann Reed</p><p>In stock</p>'] * 4)
    assert without_titles(page)[0] == {"author": "Ann Reed", "stock": "In stock"}


def test_lower_of_two_amounts_is_the_price_where_a_discount_is_shown():
    page = linked(*(f"<p><i>${n}0</i> <b>${n - 1}5</b> <u>Save {n}%</u></p>" for n in (3, 4, 5)))
    assert (fields(page)[0]["price"], fields(page)[0]["old price"]) == ("$25", "$30")


def test_term_that_is_a_link_still_labels_its_value():
    hit = '<dl><dt><a href="/{0}#summary">Summary</a><dd>Moon <b class="match t{0}">{1}</b></dl>'
    assert without_titles(linked(hit.format(0, "Well")), query=("well",)) == [
        {"Summary": "Moon Well"}
    ]


def test_markup_tells_the_day_from_the_month():
    page = linked(*(f'<time datetime="2025-05-0{n}">05/0{n}/25</time>' for n in (7, 8, 9)))
    record = find(page).records[0]
    assert (record.fields["date"], record.typed["date"]) == ("05/07/25", date(2025, 5, 7))


def test_label_in_the_plural_is_the_same_column():
    page = linked("<p>Director: Ann</p>", "<p>Directors: Bo, Cy</p>", "<p>Director: Di</p>")
    assert [row["Director"] for row in fields(page)] == ["Ann", "Bo, Cy", "Di"]


@pytest.mark.parametrize("offer", ["from <b>${}</b>", "<b>${}</b> – <b>$9</b>"])
def test_price_keeps_the_words_that_qualify_it(offer):
    page = linked(*(f"<p class=price>{offer.format(n)}</p>" for n in (3, 4, 5)))
    assert without_titles(page)[0] == {
        "price": offer.format(3).replace("<b>", "").replace("</b>", "")
    }


def test_date_in_several_elements_is_one_value():
    day = '<div class="date"><b class="m">May</b> <b class="d">{}</b> <b class="y">2024</b></div>'
    assert find(linked(*map(day.format, (3, 4, 5)))).records[0].typed == {"date": date(2024, 5, 3)}


def test_tile_with_only_a_picture_and_a_price_is_titled_by_the_picture():
    tile = '<a href="/item/{2}"><img src="/{2}.jpg" alt="{0}"><p>{3}</p></a>'
    record = find(cards(*(tile.format(*book) for book in BOOKS)), selector="li > a").records[0]
    assert (record.title, record.url) == (BOOKS[0][0], "https://site.test/item/1994")
    assert record.fields["price"] == BOOKS[0][3]


def test_highlight_on_a_later_page_does_not_join_a_bold_title():
    def page(word):
        return cards(*(f"<b>{b[0]}</b><br>A tale of the {word}, told in {b[2]}." for b in BOOKS))

    assert find(page("<b>sea</b>"), rule=find(page("sea")).rule).records[0].title == BOOKS[0][0]


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        ("<p><b>Author:</b> {}</p>", "<p><b>Author:</b> <b>Bo</b> Lind</p>", "Bo Lind"),
        ("<span>{}</span>", '<span>Bo Lind</span><span class="badge">New</span>', "Bo Lind"),
    ],
)
def test_markup_that_a_later_page_adds_neither_cuts_a_value_nor_joins_it(first, later, value):
    rule = find(linked(*(first.format(book[1]) for book in BOOKS))).rule
    assert list(without_titles(linked(later, later), rule=rule)[0].values()) == [value]


def test_headed_cell_keeps_its_badge_and_its_small_print():
    rows = [
        (
            f"<a href=/{n}>{b[0]}</a>",
            f"{b[2]}<br><small>by post</small>",
            "<b class=badge>Open</b> today",
        )
        for n, b in enumerate(BOOKS)
    ]
    first = without_titles(table(["Title", "Filed", "Stage"], *rows))[0]
    assert first == {"Filed": "1994 by post", "Stage": "Open today"}


def test_cell_of_numbers_that_count_up_is_kept_with_no_heading():
    rows = "".join(f"<tr><td>{n + 1}<td>{b[0]}<td>{b[3]}" for n, b in enumerate(BOOKS))
    assert fields(f"<table>{rows}</table>")[1]["number"] == "2"


@pytest.mark.parametrize("count", [1, 3])
def test_bold_words_that_open_each_line_are_labels_with_no_colon(count):
    row = "<div><b>Closing</b> week {0}</div><div><b>Contract area</b> Zone {0}</div>"
    first = without_titles(linked(*map(row.format, "ABC"[:count])), selector="li")[0]
    assert first == {"Closing": "week A", "Contract area": "Zone A"}


def test_two_lines_that_say_by_are_two_columns():
    row = "<p class=first>by <a href=/u/{0}>{0}</a></p><p class=last>by <a href=/u/{1}>{1}</a></p>"
    page = linked(*(row.format(BOOKS[n][1], BOOKS[n + 1][1]) for n in range(4)))
    assert list(without_titles(page)[0].values()) == ["Ann Reed", "Bo Lindqvist"]


def test_value_that_recurs_in_cards_that_are_links_is_no_command():
    card = "<a href=/{2}><b class=title>{0}</b> <i class=a>{town}</i> <i class=b>{2}</i></a>"
    towns = ["Oslo", "Oslo", "Lyon", "Oslo", "Lyon"]
    page = cards(*(card.format(*b, town=town) for b, town in zip(BOOKS, towns, strict=True)))
    assert [row["text"] for row in fields(page)] == towns


@pytest.mark.parametrize(
    ("link", "url"), [("Case 1711", "https://site.test/x?id=7"), ("Eyða 1711", None)]
)
def test_only_record_is_linked_by_its_number_but_not_by_an_unknown_word(link, url):
    page = cards(f'<a href="/x?id=7">{link}</a><h3>{BOOKS[0][0]}</h3>')
    assert find(page, selector="li").records[0].url == url


@pytest.mark.parametrize(
    "markup", ["<a href=/d/{0}><i class=date>{1} ·</i> share</a>", "<h4>| {1}</h4>"]
)
def test_mark_beside_every_value_of_a_link_or_a_heading_is_trimmed(markup):
    page = linked(*(markup.format(n, f"May {n}, 1994") for n in (1, 2, 3)))
    assert fields(page)[0]["date"] == "May 1, 1994"


def test_mark_that_only_one_title_has_is_its_own():
    names = ["Pipes and the |", "Kokoro", "Botchan"]
    page = cards(*(f"<a href=/{n}>{name}</a><p>${n}5</p>" for n, name in enumerate(names)))
    assert [row["title"] for row in fields(page)] == names


def test_records_of_a_preformatted_list_begin_with_their_lines():
    entry = "{0}. <b><a href=/m/{0}>{1}</a></b>\n  - by {2} @ {3}-03-11 10:00 UTC [{0}5%]\n\n"
    page = "".join(entry.format(n, *book) for n, book in enumerate(BOOKS, 1))
    second = find(f"<pre>{page}</pre>").records[1]
    assert (second.text[:3], second.text[-5:]) == ("2. ", "[25%]")
    assert second.fields == {
        "title": "Moon: A Short History",
        "author": "Bo Lindqvist",
        "date": "2003-03-11 10:00 UTC",
        "score": "25%",
    }


def test_at_sign_between_words_cuts_no_line():
    page = linked(*(f"<p>Gate {n} @ North Hall</p>" for n in range(5)))
    assert list(without_titles(page)[1].values()) == ["Gate 1 @ North Hall"]
