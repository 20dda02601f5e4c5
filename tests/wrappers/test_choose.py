"""The default method learns on two or three pages, and is checked on one that it has not seen."""

import re

import pytest

from tsurube.wrappers import Attribute

RECIPES = [
    ("Pancakes", [("200 g", "flour"), ("2", "eggs"), ("300 ml", "milk"), ("1 tsp", "nutmeg")]),
    (
        "Leek soup",
        [("3", "leeks"), ("1", "onion"), ("30 g", "butter"), ("1 tsp", "salt"), ("1 l", "stock")],
    ),
    ("Flapjacks", [("250 g", "oats"), ("100 g", "butter"), ("80 g", "sugar"), ("2 tsp", "syrup")]),
    ("Dal", [("200 g", "lentils"), ("1 tsp", "turmeric"), ("2", "shallots"), ("30 g", "ghee")]),
]
WORDS = ["salt", "sugar", "eggs", "butter", "onion", "flour", "milk", "garlic", "water", "oil"]
INGREDIENTS = Attribute("ingredients", WORDS)


def page(title, body):
    return f"""<title>{title} | The Pantry</title>
    <div class=top><a href=/>Home</a> <a href=/all>All pages</a> <a href=/about>About</a></div>
    <div class=main><h1>{title}</h1>{body}</div><div class=foot>Written at The Pantry</div>"""


def steps(title, rows):
    return [
        f"Put the {rows[1][1]} and the {rows[2][1]} in a large pan, and stir until it is smooth.",
        f"Add the {rows[0][1]} a little at a time, then leave the {title} to stand for a while.",
        f"Serve the {title} warm.",
    ]


def each(template, rows):
    return "".join(template.format(*row if isinstance(row, tuple) else (row,)) for row in rows)


LISTS = {
    "classes": lambda rows, prose: (
        f"<ul class=a>{each('<li>{} {}', rows)}</ul><ol class=b>{each('<li>{}', prose)}</ol>"
    ),
    "inline tags": lambda rows, prose: (
        f"<ul>{each('<li><b>{}</b> <i>{}</i>', rows)}</ul>{each('<p>{}', prose)}"
    ),
    "line breaks": lambda rows, prose: f"<p>{each('{} {}<br>', rows)}</p>{each('<p>{}', prose)}",
    "same markup as the steps": lambda rows, prose: (
        f"<h2>You need</h2><ul>{each('<li>{} {}', rows)}</ul>"
        f"<h2>Method</h2><ul>{each('<li>{}', prose)}</ul>"
    ),
    "same markup and no headings": lambda rows, prose: (
        each("<p>{} {}", rows) + each("<p>{}", prose)
    ),
    "one block of lines": lambda rows, prose: (
        f"<b>Ingredients</b><br>{each('{} {}<br>', rows)}<b>Method</b><br>{each('{}<br>', prose)}"
    ),
    "two lists": lambda rows, prose: (
        f"<h2>Ingredients</h2><ul>{each('<li>{} {}', rows[:2])}</ul><h3>To finish</h3>"
        f"<ul>{each('<li>{} {}', rows[2:])}</ul><h2>Tips</h2><ul>{each('<li>{}', prose)}</ul>"
    ),
}


@pytest.mark.parametrize("layout", LISTS)
@pytest.mark.parametrize("count", [2, 3])
def test_a_list_is_found_on_a_page_with_no_known_word(learned, layout, count):
    pages = [page(title, LISTS[layout](rows, steps(title, rows))) for title, rows in RECIPES]
    found = learned(pages[:count], INGREDIENTS).values(pages[3])["ingredients"]
    rows = RECIPES[3][1]
    assert found in ([" ".join(row) for row in rows], [name for _, name in rows])


def test_one_template_gets_a_wrapper_for_each_of_its_lists(learned):
    def recipe(title, rows):
        extra = [(amount, f"more {name}") for amount, name in rows[1:]]
        body = f"<ul class=base>{each('<li>{} {}', rows)}</ul>"
        body += f"<div class=topping>{each('<p>{} {}', extra)}</div>"
        return page(title, body + f"<ol>{each('<li>{}', steps(title, rows))}</ol>")

    pages = [recipe(*one) for one in RECIPES]
    assert len(learned(pages[:3], INGREDIENTS).values(pages[3])["ingredients"]) == 7


def test_values_in_one_text_are_split_at_their_separator(learned):
    dishes = ["ナス、ひき肉、味噌", "卵、砂糖、牛乳、バニラ", "トマト、卵、ごま油", "大根、ぶり"]
    pages = [
        page(f"料理{at}", f"<p>材料：{one}</p><p>手順は{at}つ。</p>")
        for at, one in enumerate(dishes)
    ]
    result = learned(pages[:3], Attribute("材料", ["卵", "砂糖", "ナス", "トマト", "味噌"]))
    assert result.values(pages[3]) == {"材料": ["大根", "ぶり"]}


BOOKS = [
    ("The Salt Road", "Ann Hale", "Tern Press", "9780306406157", "$12.50", "March 4, 2011"),
    ("Winter Orchard", "Tom Okafor", "Birch House", "9781861972712", "$8.99", "May 19, 2015"),
    ("A Map of Rain", "Mia Lindqvist", "Tern Press", "9780140449136", "$21.00", "June 2, 2009"),
    ("Nine Bridges", "Raj Patel", "Quill Books", "9780262033848", "$15.25", "July 30, 2020"),
]
LABELS = ("Author", "Publisher", "ISBN-13", "Price", "Published")
BOOK = (
    Attribute("title", ["Winter Orchard", "Moby Dick", "The Old Man and the Sea"]),
    Attribute("author", ["Ann Hale", "Jane Austen", "Mark Twain"]),
    Attribute("publisher", ["Tern Press", "Penguin Books"]),
    Attribute("isbn_13", ["9783161484100", "9780596520687"]),
    Attribute("price", type="money"),
    Attribute("date", type="date"),
)
FIELDS = {
    "table": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "terms": ("<dl>{}</dl>", "<dt>{}<dd>{}"),
    "bold labels": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "labels in the text": ("<ul>{}</ul>", "<li>{}: {}"),
}


def book_pages(layout):
    outer, row = FIELDS[layout]
    pages = []
    for at, (title, *values) in enumerate(BOOKS):
        rows = list(zip(LABELS, values, strict=True))
        # The rows move, so that only their labels tell them apart.
        rows[:0] = [("Series", f"Volume {at}"), ("Translator", "Eva Novak")][: at % 3]
        shipping = "<p>Shipping is $3.00 on any order.</p>"
        pages.append(
            page(title, outer.format(each(row, rows[::-1] if at == 3 else rows)) + shipping)
        )
    return pages


@pytest.mark.parametrize("layout", FIELDS)
def test_fields_are_found_by_word_shape_name_and_type(learned, layout):
    pages = book_pages(layout)
    expected = {one.name: [value] for one, value in zip(BOOK, BOOKS[3], strict=True)}
    assert learned(pages[:3], *BOOK).values(pages[3]) == expected


def test_each_page_s_own_values_serve_as_words(learned):
    pages = book_pages("table")
    attributes = [Attribute(f"column {at}", [book[at] for book in BOOKS[:2]]) for at in (0, 1, 4)]
    found = learned(pages[:2], *attributes).values(pages[3])
    assert list(found.values()) == [["Nine Bridges"], ["Raj Patel"], ["$15.25"]]


def sentence_pages():
    text = "<p class=a>Written by {1} for {2}.</p><p class=b>Only {4} while stocks last</p>"
    return [page(book[0], text.format(*book)) for book in BOOKS]


def test_values_are_cut_out_of_a_sentence(learned):
    pages = sentence_pages()
    result = learned(pages[:3], Attribute("author", ["Ann Hale", "Tom Okafor"]), BOOK[4])
    assert result.values(pages[3]) == {"author": ["Raj Patel"], "price": ["$15.25"]}


def test_any_function_can_find_the_candidates(learned):
    def names(text):
        return re.findall(r"\b(?:Ann|Tom|Mia) [A-Z]\w+", text)

    pages = sentence_pages()
    result = learned(pages[:3], Attribute("person", finder=names))
    assert result.values(pages[3]) == {"person": ["Raj Patel"]}


def test_every_value_under_a_label_is_taken(learned):
    casts = [["Ann Hale", "Tom Okafor"], ["Mia Berg"], ["Raj Patel", "Ann Hale", "Li Wei"]]
    casts.append(["Omar Said", "Eva Novak"])
    pages = [
        page(
            book[0],
            f"<p><b>Director:</b> <a href=/d>Jo {book[2]}</a></p>"
            f"<p><b>Cast:</b> {', '.join(f'<a href=/p>{name}</a>' for name in cast)}</p>",
        )
        for book, cast in zip(BOOKS, casts, strict=True)
    ]
    result = learned(pages[:3], Attribute("cast", ["Ann Hale", "Mia Berg", "Li Wei"]))
    assert result.values(pages[3]) == {"cast": casts[3]}


def test_a_second_wrapper_serves_the_pages_that_differ(learned):
    def offer(at):
        price = (
            f"<b class=sale>${at}.49</b>" if at % 3 == 0 else f"<span class=price>${at}.99</span>"
        )
        return page(f"Lamp {at}", f"<p>A lamp of {at} watts.</p><p>Price: {price}</p>")

    result = learned([offer(at) for at in range(10, 19)], BOOK[4])
    assert [result.values(offer(at))["price"] for at in (30, 31)] == [["$30.49"], ["$31.99"]]


def test_japanese_table_of_fields(learned):
    goods = [("革の財布", "山田工房", "9,800円"), ("帆布の鞄", "川口商店", "12,000円")]
    goods += [("木の名刺入れ", "森製作所", "3,300円"), ("絹の風呂敷", "西陣屋", "4,500円")]
    row = "<tr><td bgcolor=#eeeeee>{}</td><td>{}</td></tr>"
    pages = [
        page(
            name,
            f"<table>{each(row, [('メーカー', by), ('価格', price), ('送料', '500円')])}</table>",
        )
        for name, by, price in goods
    ]
    result = learned(pages[:3], Attribute("maker", ["山田工房", "青木堂"]), BOOK[4])
    assert result.values(pages[3]) == {"maker": ["西陣屋"], "price": ["4,500円"]}


def test_an_attribute_that_the_pages_lack_fails_alone_and_says_why(learned):
    pages = book_pages("table")
    result = learned(pages[:3], INGREDIENTS, BOOK[1], Attribute("engine", ["2.0L V6", "1.6L I4"]))
    assert result.values(pages[3]) == {"author": ["Raj Patel"]}
    ingredients, author, engine = result.report.templates[0].attributes
    assert 'mention "salt"' in ingredients.failure
    assert "no word of the list" in engine.failure
    assert (author.failure, author.samples[0]) == (None, "Ann Hale")


@pytest.mark.parametrize("row", ["{} / {} / Paperback", "{1}|{0}|Paperback", "{} ({})"])
def test_a_value_is_cut_out_of_a_row_of_fields(learned, row):
    pages = [
        page(book[0], f"<div class=publisher>{row.format(book[2], book[5][-4:])}</div>")
        for book in BOOKS
    ]
    result = learned(pages[:3], Attribute("publisher", ["Penguin Books", "Faber", "Gull Press"]))
    assert result.values(pages[3]) == {"publisher": ["Quill Books"]}


def test_a_label_with_one_line_on_every_page_does_not_take_the_next_field(learned):
    def book(at, more=""):
        fields = f"<b>Pages:</b> {at}2<br><b>ISBN:</b> 97803064061{at}<br>{more}"
        return page(f"Book {at}", f"<p>{fields}</p>")

    result = learned([book(at) for at in range(10, 16)], BOOK[3])
    assert result.values(book(57, "In stock")) == {"isbn_13": ["9780306406157"]}


def test_the_text_that_happens_to_stand_before_a_title_is_not_its_label(learned):
    def book(at, before):
        return f"<p><a href=/more>{before}</a></p><div class=book><h1>{BOOKS[at][0]}</h1></div>"

    result = learned([book(at, "More pictures") for at in range(3)], BOOK[0])
    assert result.values(book(3, "No picture")) == {"title": ["Nine Bridges"]}


def test_a_value_that_its_class_names_is_found_under_another_label(learned):
    def offer(at, label):
        return page(f"Lamp {at}", f"<h3>{label}</h3><span class=price>${at}.99</span>")

    result = learned([offer(at, "Price:") for at in range(10, 14)], BOOK[4])
    assert result.values(offer(30, "Today only:")) == {"price": ["$30.99"]}


def test_a_list_of_prices_finds_the_page_s_own_and_not_a_round_one_that_it_happens_to_hold(learned):
    def offer(at):
        return page(f"Lamp {at}", f"<p class=price>${at}.47<p class=more>Bulbs from $9.99")

    result = learned(map(offer, range(11, 15)), Attribute("price", ["$9.99", "$19.99"]))
    assert result.values(offer(30)) == {"price": ["$30.47"]}


def test_an_unlike_line_that_follows_the_value_on_every_page_is_another_field(learned):
    pages = [page(book[0], f"<p>{book[2]}<br>{book[5]}") for book in BOOKS]
    assert learned(pages[:3], BOOK[2]).values(pages[3]) == {"publisher": ["Quill Books"]}


@pytest.mark.parametrize("heading", ["Book details: {}", "{} - reviews and prices", "「{}」の通販"])
def test_the_template_s_own_words_are_cut_from_a_heading(learned, heading):
    pages = [page(heading.format(book[0]), f"<p>{book[4]}") for book in BOOKS]
    assert learned(pages[:3], BOOK[0]).values(pages[3]) == {"title": ["Nine Bridges"]}


def test_a_number_keeps_its_unit(learned):
    def flat(at):
        return page(f"Flat {at}", f"<p><b>{at}.5</b> <small>m²</small><p><b>{at % 4 + 1}</b> rooms")

    result = learned(map(flat, range(41, 46)), Attribute("area", ["45 m²", "52.3 m²", "60 m²"]))
    assert result.values(flat(70)) == {"area": ["70.5 m²"]}


@pytest.mark.parametrize(
    ("words", "value"), [(["2.0L V6", "1.6L I4"], "3.0L I4 90 hp"), (["75", "110"], "90")]
)
def test_a_unit_that_every_page_has_is_cut_only_for_bare_numbers(learned, words, value):
    def car(size, power):
        engine = f"{size}.0L I4 " * (len(value) > 2)
        return page(f"Car {size}", f"<p><b>Engine:</b> <i>{engine}{power} hp</i>")

    result = learned([car(1, 75), car(2, 110), car(4, 130)], Attribute("engine", words))
    assert result.values(car(3, 90)) == {"engine": [value]}


def test_names_and_amounts_that_alternate_give_one_value_for_each_pair(learned):
    pages = [page(t, f"<table><tr>{each('<td>{1}<td>{0}', rows)}</table>") for t, rows in RECIPES]
    found = learned(pages[:3], INGREDIENTS).values(pages[3])
    assert found == {"ingredients": [name for _, name in RECIPES[3][1]]}


def test_a_shop_s_price_is_left_out_of_an_item(learned):
    item = "<li>{} <a class=buy href=/buy>$2.49</a> {}"
    pages = [page(title, f"<ul>{each(item, rows)}</ul>") for title, rows in RECIPES]
    found = learned(pages[:3], INGREDIENTS).values(pages[3])
    assert found == {"ingredients": [" ".join(row) for row in RECIPES[3][1]]}


CITED = [
    ("Ann Hale", "Reed Press", "A lively account of winter voyages, written for the curious."),
    ("Tom Birch", "Gull House", "Candid notes on family rivalries, and on what came of them."),
    ("Eva Lund", "Reed Press", "The patient story of some vanished trades and their tools."),
    ("Omar Said", "Wren Books", "Early railways, as their builders and passengers saw them."),
    ("Ida Voss", "Fern Editions", "What the old maps left out, and why their makers did so."),
]


@pytest.mark.parametrize(("column", "name"), [(0, "author"), (1, "publisher")])
def test_value_in_a_sentence_is_cut_at_its_punctuation(learned, column, name):
    *pages, new = (
        page(f"Book {n}", f"<p>{author}. {publisher}, 199{n}. {about}</p>")
        for n, (author, publisher, about) in enumerate(CITED)
    )
    result = learned(pages, Attribute(name, [row[column] for row in CITED[:3]]))
    assert result.values(new) == {name: [CITED[-1][column]]}


def test_the_age_of_a_page_is_no_label(learned):
    def post(n, age):
        entry = (
            "<h2><a href=/{0}>{2}</a></h2><h6>Posted <i>{3}</i></h6>{0}<p><a href=/>More</a></p>"
        )
        return page(f"Page {n}", "".join(entry.format(*row, age) for row in CITED[n : n + 2]))

    pages = [post(n, "5 minutes ago") for n in range(4)]
    result = learned(pages, Attribute("author", [row[0] for row in CITED[:3]]))
    assert result.values(post(4, "2 days ago")) == {"author": ["Ida Voss"]}
