"""Two queries on one site give a value the same name, whatever else their records have."""

import pytest
from record_pages import BOOKS, cards, fields, linked

NAMES = [book[1] for book in BOOKS]
PRESSES = ["Heron Press", "Well House", "Kite Books", "Tern Editions", "Lark and Son"]


def first(*details, **hints):
    row = fields(linked(*details), **hints)[0]
    return {name: value for name, value in row.items() if name != "title"}


@pytest.mark.parametrize("blurb", ["Note {}a", "She digs until she finds moon {} in her field."])
def test_length_of_a_description_renames_no_other_column(blurb):
    row = first(*(f"<div>{blurb.format('x' * n)}</div><div>{NAMES[n]}</div>" for n in range(5)))
    assert row["text 2"] == "Ann Reed"


@pytest.mark.parametrize("towns", [["Oslo"] * 5, ["Oslo", "Lyon", "Nara", "Kiev", "Graz"]])
def test_column_that_one_query_makes_constant_keeps_its_number(towns):
    rows = (f"<p>{town}</p><p>{name}</p><p>$5</p>" for town, name in zip(towns, NAMES, strict=True))
    assert first(*rows)["text 2"] == "Ann Reed"


@pytest.mark.parametrize("having", [0, 4])
def test_column_that_only_some_records_have_is_numbered_last(having):
    rows = [f"<i class=a>{p}</i>" * (n < having) for n, p in enumerate(PRESSES)]
    rows = [f"{row} <i class=b>{name}</i>" for row, name in zip(rows, NAMES, strict=True)]
    assert first(*rows)["text"] == "Ann Reed"


@pytest.mark.parametrize(
    ("markup", "name", "value"),
    [
        ('<a href="/post/{n}">May 3, 1994</a>', "date", "May 3, 1994"),
        ("<p><span class=hits>2 Hits</span>, <b>Shelf:</b> K{n}</p>", "hits", "2 Hits"),
        ('<p class="author"><a class="list" href="/s?who=ann">Ann</a></p>', "author", "Ann"),
    ],
)
def test_date_count_or_name_that_all_records_share_is_kept(markup, name, value):
    assert first(*(markup.format(n=n) for n in range(5)))[name] == value


@pytest.mark.parametrize("count", [1, 2, 5])
def test_number_of_records_changes_no_name(count):
    row = "<ul><li><b>{0}</b> <abbr>beds</abbr><li><b>9{0}</b> <abbr>sqft</abbr></ul>"
    row += "<p>Sold by: {1}</p><div><b>Nov</b> <b>1{0}</b></div>"
    rows = (row.format(n + 2, PRESSES[n]) for n in range(count))
    assert first(*rows, selector="li.result") == {
        "bedrooms": "2 beds",
        "area": "92 sqft",
        "Sold by": "Heron Press",
        "date": "Nov 12",
    }


def test_measure_that_a_record_lacks_moves_no_other():
    rows = [f"<p>{n} beds | {n} baths | {n}00 sqft</p>" for n in (2, 3, 4)] + ["<p>900 sqft</p>"]
    assert fields(linked(*rows))[3] == {"title": BOOKS[3][0], "area": "900 sqft"}


def test_line_of_details_is_cut_where_half_of_its_parts_have_names():
    rows = (f"<p>{b[1]} | {b[2]} | {b[3]} | {p}</p>" for b, p in zip(BOOKS, PRESSES, strict=True))
    assert list(first(*rows).values()) == ["Ann Reed", "1994", "$12.50", "Heron Press"]


@pytest.mark.parametrize("markup", ["<div>{}</div><div>{}</div>", "{}<br>{}"])
def test_imprint_is_cut_though_another_line_shares_its_markup(markup):
    rows = (markup.format(b[1], f"Oslo : {p}, {b[2]}") for b, p in zip(BOOKS, PRESSES, strict=True))
    assert first(*rows) == {
        "text": "Ann Reed",
        "place": "Oslo",
        "publisher": "Heron Press",
        "year": "1994",
    }


def test_label_in_one_excerpt_does_not_cut_it():
    excerpts = [
        f"A farmer named {name} digs until she finds the moon in her field." for name in NAMES
    ]
    excerpts[0] = "Author: unknown, says the farmer who found the moon in her field."
    assert first(*(f"<p>{text}</p>" for text in excerpts)) == {"description": excerpts[0]}


def test_query_marked_in_an_address_does_not_cut_it():
    rows = (f"<cite>well.test/{name}/<b>{name}</b></cite>" for name in ("a", "bc", "def", "ghi"))
    assert first(*rows) == {"link": "well.test/a/a"}


def test_age_under_a_label_is_its_whole_date():
    row = '<p><span>Changed:</span> <time datetime="2024-03-0{0}">{0} days ago</time></p>'
    assert first(*map(row.format, (2, 3, 4))) == {"Changed": "2024-03-02"}


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("0{0}/22/03, 1{0}4 bytes", ["date", "size"]),
        ("18:2{0}, {0} January 2024", ["date"]),
        ("{0} bytes - 18:2{0}, {0} January 2024", ["size", "date"]),
    ],
)
def test_comma_parts_only_values_of_different_forms(line, parts):
    assert list(first(*(f"<p>{line.format(n)}</p>" for n in (2, 3, 4, 5)))) == parts


def test_field_of_one_late_record_is_learned():
    rows = [f"<a href=/{n}>Lamp {'x' * n}</a><p class=price>${n + 5}</p>" for n in range(30)]
    rows[17] += "<p class=stock>Sold out</p>"
    assert fields(cards(*rows))[17]["stock"] == "Sold out"


@pytest.mark.parametrize(
    ("record", "title"),
    [
        ("<a href=/{2}>Drs 6/{2}</a><p><b>{0}</b></p>", BOOKS[0][0]),
        ("<dl><dt><a href=/{2}>book{2}-1.0</a><dd>Summary: {0}</dl>", "book1994-1.0"),
        (
            "<a href=/{2}><p class=title><i class=brand>{1}</i> <i class=name>X{2}</i></p></a>",
            "Ann Reed X1994",
        ),
    ],
)
def test_title_beside_a_code(record, title):
    assert fields(cards(*(record.format(*book) for book in BOOKS)))[0]["title"] == title


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["Oak desk with drawers", "Lamp", "Pine Chair"], "description"),
        (["月の光を集めて井戸の底に沈めた農夫の話", "月", "井戸"], "description"),
        (["Jan van Dam", "Ann Reed", "Bo Lindqvist"], "text"),
        (["夏目漱石", "森鴎外", "芥川龍之介"], "text"),
    ],
)
def test_only_paragraph_is_the_description_unless_it_has_names(texts, name):
    assert first(*(f"<p>{text}</p>" for text in texts)) == {name: texts[0]}


def test_phrases_in_one_of_several_paragraphs_are_no_description():
    rows = (
        f"<p class=a>left of {name}</p><p class=b>{name[::-1]}</p>" for name in ("x", "yy", "z")
    )
    assert "description" not in first(*rows)


@pytest.mark.parametrize(("tag", "name"), [("b", "text"), ("div", "description")])
def test_one_long_name_in_bold_makes_no_description(tag, name):
    names = [*NAMES[:4], ", ".join(NAMES * 3)]
    assert first(*(f"<{tag}>{one}</{tag}> <p>$5</p>" for one in names))[name] == "Ann Reed"


@pytest.mark.parametrize("topic", ["Wells {}", "On wells {}, and on those who dig them by night."])
def test_class_names_a_column_however_long_its_values(topic):
    assert list(first(*(f"<div class=topic>{topic.format(n)}</div>" for n in NAMES))) == ["topic"]


@pytest.mark.parametrize("places", [["Oslo", "Nara", "Graz"], ["Via Po 1", "Via Po 2", "Via Po 3"]])
def test_name_that_only_some_values_earn_renames_no_other_column(places):
    rows = (f"<p>{place}</p><p>{name}</p>" for place, name in zip(places, NAMES, strict=False))
    assert first(*rows)["text 2"] == "Ann Reed"


@pytest.mark.parametrize("having", [0, 2])
def test_element_that_is_mostly_empty_is_numbered_last(having):
    rows = [f"<p class=a>{press * (n < having)}</p>" for n, press in enumerate(PRESSES)]
    rows = [f"{row}<p class=b>{name}</p>" for row, name in zip(rows, NAMES, strict=True)]
    assert first(*rows)["text"] == "Ann Reed"


@pytest.mark.parametrize("count", [1, 5])
def test_command_that_a_lone_record_cannot_show_up_renames_nothing(count):
    rows = (f"<div><a href=/x/{n}>Peek Inside</a></div><p>{NAMES[n]}</p>" for n in range(count))
    assert first(*rows, selector="li.result")["text"] == "Ann Reed"


@pytest.mark.parametrize(
    ("markup", "is_kept"),
    [
        ("<span>{}</span> <span>Tern Books</span> <span>1957</span>", True),
        ("<p>{} · Tern Books · 1957 · $5</p>", True),
        ("<p>{}</p><div><a href='/find?p=Tern+Books'>Tern Books</a></div>", True),
        ("<p>{}</p><div><a href='/about'>Tern Books</a></div>", False),
        ("<p>{}</p><div>Tern Books</div>", False),
    ],
)
def test_constant_is_kept_where_the_markup_treats_it_as_a_value(markup, is_kept):
    assert ("Tern Books" in first(*map(markup.format, NAMES)).values()) == is_kept


@pytest.mark.parametrize("joint", [" · ", "</span> <span>"])
@pytest.mark.parametrize("having", [(0, 2, 4), (1, 3)])
def test_value_that_half_of_the_records_lack_in_a_row_is_kept(joint, having):
    rows = [
        [NAMES[n % 5], *PRESSES[n : n + (n in having)], f"195{n}", f"${n}1.50"] for n in range(6)
    ]
    html = cards(
        *(
            f"<a href=/{n}>Lamp {'x' * n}</a><div><span>{joint.join(row)}</span></div>"
            for n, row in enumerate(rows)
        )
    )
    assert [row.get("text 2") for row in fields(html)] == [
        PRESSES[n] if n in having else None for n in range(6)
    ]


def test_rare_nameless_text_of_its_own_is_left_out():
    rows = [f"<p>{name}</p>" for name in NAMES]
    rows[0] += "<div class=z>Blue Moon</div>"
    assert first(*rows) == {"text": "Ann Reed"}


@pytest.mark.parametrize(("codes", "kept"), [("A4 B5 A3", {"text": "A4"}), ("AR BL CO", {})])
def test_short_code_is_kept_but_initials_are_not(codes, kept):
    assert first(*(f"<div>{code}</div>" for code in codes.split())) == kept


def test_classed_value_is_one_column_whatever_wraps_it():
    item = '<li class="{}"><a href="/t"><span class="duration">{} weeks</span></a></li>'
    rows = [item.format("chip k1", n) for n in (9, 8)]
    rows += [f'{item.format("pinned", n)}<li class="chip k2">Indoors</li>' for n in (2, 3)]
    rows += [item.format("chip k1", 7)]
    found = fields(linked(*(f"<ul>{row}</ul>" for row in rows)))
    assert [row.get("duration") for row in found] == [f"{n} weeks" for n in (9, 8, 2, 3, 7)]


@pytest.mark.parametrize(("last", "name"), [("12 km", "mileage"), ("", "distance")])
def test_one_new_car_leaves_a_mileage_its_name(last, name):
    values = ["81,000 km", "64,500 km", last] if last else ["2 km", "14 km", "3 km"]
    assert list(first(*(f"<div>{value}</div>" for value in values))) == [name]


@pytest.mark.parametrize(("text", "value"), [("Online-Tour", "9 days"), ("Online - now", "now")])
def test_word_that_begins_with_a_label_is_not_cut(text, value):
    rows = [f"<p class=a>Online: {n} days</p>" for n in (9, 8, 7, 6)]
    rows[0] = f"<div>{text}</div>{rows[0]}"
    assert first(*rows)["Online"].removesuffix(" 9 days") == value


@pytest.mark.parametrize(
    ("cell", "kept"), [("<span class=no>✘</span>", "✘"), ("<button>✘</button>", None)]
)
def test_cross_that_all_rows_share_is_a_value_unless_it_is_pressed(cell, kept):
    rows = "".join(f"<tr><td><a href=/{b[2]}>{b[0]}</a><td>{b[1]}<td>{cell}" for b in BOOKS)
    found = fields(f"<table><tr><th>Title<th>Author<th>Lent</tr>{rows}</table>")
    assert found[0].get("Lent") == kept


@pytest.mark.parametrize(("alt", "is_kept"), [("{}", True), ("Prize winner", False)])
def test_picture_that_all_records_share_is_kept_if_each_calls_it_its_own(alt, is_kept):
    row = first(*(f"<img src=/none.jpg alt='{alt.format(book[0])}'>" for book in BOOKS))
    assert ("image" in row) == is_kept


@pytest.mark.parametrize(
    ("text", "kept"), [("May {}, 1994", {"date": "May 1, 1994"}), ("Turn Scripts On", {})]
)
def test_value_that_a_script_would_write_is_read_from_its_stand_in(text, kept):
    assert (
        first(*(f"<div><noscript>{text.format(n + 1)}</noscript></div>" for n in range(5))) == kept
    )
