"""What only looks like a label, or like a title."""

import pytest

from tests.record_pages import BOOKS, cards, fields, find, linked, titles

NAMES = ["Li Wong", "Ann Reed", "Li Wong", "Bo Berg", "Li Wong"]
TOWNS = ["Hull", "Bath", "Leeds", "York", "Derby"]


@pytest.mark.parametrize(
    "pair",
    [
        "<div><span>{}</span><span>{}</span></div>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<p><b>{}:</b> {}</p>",
    ],
)
def test_a_name_that_recurs_is_no_label(pair):
    found = fields(linked(*map(pair.format, NAMES, TOWNS)))
    assert len({tuple(record) for record in found}) == 1
    assert "Li Wong" not in found[0]
    assert all(town in " ".join(one.values()) for one, town in zip(found, TOWNS, strict=True))


def test_a_name_that_two_records_share_by_chance_is_no_label():
    pair = "<div><span>Li Wong</span><span>{}</span></div>"
    assert "Li Wong" not in fields(linked(*map(pair.format, TOWNS[:2])))[0]


def test_unmarked_words_that_all_records_have_are_labels():
    pair = "<div><span>Moored</span><span>{}</span></div>"
    assert [one["Moored"] for one in fields(linked(*map(pair.format, TOWNS)))] == TOWNS


def test_two_labels_may_take_turns():
    labels = ["Moored", "Bound for", "Moored", "Bound for", "Moored"]
    found = fields(linked(*map("<p><b>{}:</b> {}</p>".format, labels, TOWNS)))
    assert [one[label] for one, label in zip(found, labels, strict=True)] == TOWNS


@pytest.mark.parametrize(
    "words",
    ["More... (Reference A-10{n})", "Details: notice 10{n}", "Read more about notice 10{n}"],
)
def test_a_command_that_names_its_record_is_no_title(words):
    record = '<p>{title}</p><p class="date">3 May 199{n}</p><a href="/n/{n}">' + words + "</a>"
    listing = find(cards(*(record.format(n=n, title=book[0]) for n, book in enumerate(BOOKS))))
    assert titles(listing) == [book[0] for book in BOOKS]
    assert listing.records[1].url == "https://site.test/n/1"


def test_titles_may_all_begin_with_the_word_of_a_command():
    views = [f"View of {town} from the river" for town in TOWNS]
    record = '<a href="/n/{}">{}</a><p>{}</p>'
    html = cards(*map(record.format, range(5), views, [book[1] for book in BOOKS]))
    assert titles(find(html)) == views


def test_words_that_touch_a_price_are_no_part_of_it():
    tag = '<span class="css-1vx">do negocjacji</span>'
    prices = [f"{n + 2}7 300 zł" for n in range(5)]
    found = fields(linked(*(f"<p>{one}{tag * (n % 2)}</p>" for n, one in enumerate(prices))))
    assert [record["price"] for record in found] == prices


def test_the_marked_end_of_a_word_stays_in_it():
    found = fields(
        linked(*(f'<p>{town} sea<span class="css-1vx">side</span></p>' for town in TOWNS))
    )
    assert found[0]["text"] == "Hull seaside"


def test_a_calendar_leaf_with_its_year_is_one_date():
    leaf = '<div><span>Mar</span><span class="d">{}</span><span class="y">2025</span></div>'
    found = fields(linked(*map(leaf.format, range(1, 6))))
    assert found[2]["date"] == "Mar 3 2025"


def test_a_lone_records_title_is_not_its_file_nor_its_office():
    record = (
        '<p class="a">Council of Greater Hull</p><p class="b">28 September 2020</p><p>Blue moon</p>'
        '<a href="/n/1" class="c">More... (Reference A-101)</a> <a href="/1.pdf">PDF (5 KB)</a>'
    )
    listing = find(cards(record), query=("blue moon",), selector="li.result")
    assert (titles(listing), listing.records[0].url) == (["Blue moon"], "https://site.test/n/1")


@pytest.mark.parametrize(
    ("listed", "paid", "shipping"),
    [
        ("List price $9{}.00", "$5{}.00", "Shipping $4.{}0"),
        ("通常価格 9,{}00円", "¥5,{}00", "送料 5{}0円"),
    ],
)
@pytest.mark.parametrize("classed", ["", ' class="price"'])
def test_words_before_an_amount_say_which_it_is_without_a_colon(listed, paid, shipping, classed):
    rows = [
        f"<div>{listed.format(n)}</div>" * (n % 2)
        + f"<div{classed}>{paid.format(n)}</div>"
        + f"<div>{shipping.format(n)}</div>" * (n != 3)
        for n in range(5)
    ]
    found = fields(linked(*rows))
    assert [record["price"] for record in found] == [paid.format(n) for n in range(5)]
    assert [n for n in range(5) if "old price" in found[n]] == [1, 3]
    assert [n for n in range(5) if "shipping" in found[n]] == [0, 1, 2, 4]


def test_the_dash_for_no_cents_stays():
    found = fields(linked(*(f"<p>{town}<br>CHF 6{n}.–</p>" for n, town in enumerate(TOWNS))))
    assert found[1]["price"] == "CHF 61.–"


def test_where_nothing_marks_a_title_it_is_not_the_line_that_other_records_share():
    offices = [TOWNS[n] for n in (0, 1, 0, 2, 1, 2, 3, 3, 4, 4)]
    names = [
        f"{size} {thing}"
        for size in ("Small", "Large")
        for thing in ["bell", "lamp", "desk", "gate", "well"]
    ]
    record = '<p class="a">District Council of {}</p><p>{} notice</p>'
    listing = find(cards(*map(record.format, offices, names)), selector="li.result")
    assert titles(listing) == [f"{name} notice" for name in names]
