import pytest
from record_pages import BOOKS, FRAME, fields, find

LINK = '<a href="/{n}">{title}</a>'
# A table with … for its rows, and one row.
TABLES = {
    "divisions": (
        "<div><div class=row><div>Title</div><div>Author</div><div>Shelf</div></div>…</div>",
        f"<div class=row><div>{LINK}</div><div>{{author}}</div><div>A-{{n}}</div></div>",
    ),
    "ARIA roles": (
        "<div role=table><div><div role=row><span role=columnheader>Title</span>"
        "<span role=columnheader>Author</span><span role=columnheader>Shelf</span></div></div>"
        "<div>…</div></div>",
        f"<div role=row><span>{LINK}</span><span>{{author}}</span><span>A-{{n}}</span></div>",
    ),
    "a header in its own table": (
        "<div><table><tr><th>Title<th>Author<th>Shelf</table></div><div><table>…</table></div>",
        f"<tr><td>{LINK}<td>{{author}}<td>A-{{n}}",
    ),
    "a row group for a record": (
        "<table><thead><tr><th>No.<th>Title<tr><th>Author<th>Shelf</thead>…</table>",
        f"<tbody><tr><td>{{n}}<td>{LINK}<tr><td>{{author}}<td>A-{{n}}</tbody>",
    ),
    "two rows for a record": (
        "<table><tr><th rowspan=2>No.<th colspan=2>Title<tr><th>Author<th>Shelf…</table>",
        f"<tr><td rowspan=2>{{n}}<td colspan=2>{LINK}<tr><td>{{author}}<td>A-{{n}}",
    ),
}


def table(frame, row, numbers=range(5)):
    rows = (row.format(n=n, title=BOOKS[n][0], author=BOOKS[n][1]) for n in numbers)
    return FRAME.format(frame.replace("…", "".join(rows)))


@pytest.mark.parametrize("style", TABLES)
def test_header_names_the_columns_on_this_page_and_the_next(style):
    first = find(table(*TABLES[style], range(3)), query=("moon",))
    second = find(table(*TABLES[style], [3, 4]), query=("moon",), rule=first.rule)
    rows = [record.fields for record in first.records + second.records]
    assert [(row["title"], row["author"], row["Shelf"]) for row in rows] == [
        (title, author, f"A-{n}") for n, (title, author, *_) in enumerate(BOOKS)
    ]
    assert not second.reinferred


def test_links_that_sort_are_no_header():
    frame = "<div class=results><div><a href=?t>Title</a><a href=?y>Year</a></div>…</div>"
    page = table(frame, f"<div class=result><h3>{LINK}</h3><p class=byline>{{author}}</p></div>")
    assert fields(page)[0] == {"title": BOOKS[0][0], "author": BOOKS[0][1]}


HEADED = "<table><tr><th>Title<th>Author<th>Stock…</table>"


def test_icon_is_the_value_of_a_cell_with_no_text():
    listing = find(table(HEADED, f'<tr><td>{LINK}<td>{{author}}<td><img src=x alt="On loan">'))
    assert listing.records[0].fields["stock"] == "On loan"
    assert "On loan" not in listing.records[0].text


def test_title_may_be_on_a_button_but_a_command_is_no_value():
    button = '<td><input type=submit value="{}">'
    row = "<tr>" + button.format("{title}") + "<td>{author}" + button.format("Delete")
    assert fields(table(HEADED, row))[0] == {"title": BOOKS[0][0], "author": BOOKS[0][1]}


def test_badge_that_touches_a_title_is_no_part_of_it():
    page = table(HEADED, f"<tr><td>{LINK}<td>{{author}}<td>{{n}}")
    page = page.replace("Well</a>", 'Well</a><span><a href="/new">NEW</a></span>')
    assert find(page).records[0].title == BOOKS[0][0]


@pytest.mark.parametrize(
    ("row", "url"),
    [
        ("""<tr onclick="location.href='/b/{n}'"><td>{title}""", "https://site.test/b/0"),
        ('<tr data-href="/b/{n}"><td>{title}', "https://site.test/b/0"),
        ("""<tr><td><a href=# onclick="window.open('/b/{n}')">{title}</a>""", "https://site.test/b/0"),
        ("""<tr onclick="location.href='/b/'+{n}"><td>{title}""", "https://site.test/b/0"),
        ("""<tr onclick="location.href='/b/'+chosen"><td>{title}""", None),
        ("""<tr onclick="if (confirm('Sure?')) location.href='/b/{n}'"><td>{title}""", None),
        ("""<tr onclick="location.href='/delete?id={n}'"><td>{title}""", None),
    ],
)  # fmt: skip
def test_script_that_only_opens_an_address_is_the_link(row, url):
    assert find(table(HEADED, row + "<td>{author}<td>{n}")).records[0].url == url


def test_tables_with_one_header_are_one_list_however_each_is_wrapped():
    row = "<tr><td><a href=/{0}>Moon {0}</a><td>Ann Reed<td>{0}"
    tables = (HEADED.replace("…", "".join(map(row.format, ns))) for ns in (range(2), range(2, 30)))
    page = FRAME.format("".join(f"<div><h3>Term</h3><div>{one}</div></div>" for one in tables))
    assert len(find(page).records) == 30


def rows(html):
    return [record.fields for record in find(f"<table>{html}</table>", selector="tr").records]


def test_headings_of_several_rows_are_joined():
    head = "<tr><th rowspan=2>Item<th colspan=2>Autumn<sup>[1]</sup><tr><th>Made<th>Sold"
    assert rows(f"{head}<tr><td>Bowl<td>3<td>4")[0] == {
        "title": "Bowl",
        "Autumn Made": "3",
        "Autumn Sold": "4",
    }


def test_cell_over_two_columns_is_under_both_headings():
    found = rows(
        "<tr><th>Item<th>From<th>To<tr><td>Bowl<td>Porto<td>Braga<tr><td>Cup<td colspan=2>Lyon"
    )
    assert found[1] == {"title": "Cup", "From": "Lyon", "To": "Lyon"}


def test_later_headings_hold_for_the_rows_below_them():
    part = "<tr><th>City<th>{}<tr><td>Oslo<td>1<tr><td>Rome<td>2"
    assert rows(part.format(2023) + part.format(2021))[1:3] == [
        {"title": "Rome", "2023": "2"},
        {"title": "Oslo", "2021": "1"},
    ]


def test_banners_and_totals_are_no_records_but_a_name_like_one_is():
    lines = [
        "Total<td>9",
        "Apple<td>1",
        "Pear<td>2",
        "Plum<td>2",
        "Total Recall<td>2",
        "Total<td>16",
    ]
    html = "<tr><th>Name<th>Qty<tr><td colspan=2>Fruit" + "".join(f"<tr><td>{x}" for x in lines)
    assert [row["title"] for row in rows(html)] == [
        "Total",
        "Apple",
        "Pear",
        "Plum",
        "Total Recall",
    ]


def test_rows_that_share_a_cell_are_each_a_record():
    tea = "<tr><td rowspan=2><a href=/{0}>Tea {0}</a><td>Pouch<td>${0}.25<tr><td>Tin<td>${0}.75"
    found = fields(f"<table><tr><th>Tea<th>Pack<th>Price{''.join(map(tea.format, '123'))}</table>")
    assert (len(found), found[1]) == (6, {"title": "Tea 1", "Pack": "Tin", "price": "$1.75"})


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("<span>✘</span>", "✘"),
        ("<i class='fa fa-check'></i>", "✔"),
        ("<input type=checkbox disabled checked>", "✔"),
        ("<input type=checkbox>", None),
        ("A-", "A-"),
    ],
)
def test_mark_is_a_value(cell, value):
    assert rows(f"<tr><th>Plan<th>API<tr><td>Basic<td>{cell}")[0].get("API") == value


def test_no_column_of_a_wide_table_is_lost():
    head, line = (
        "".join(f"<{tag}>{mark}{n}" for n in range(400)) for tag, mark in (("th", "D"), ("td", ""))
    )
    assert len(rows(f"<tr><th>Name{head}<tr><td>Alder{line}<tr><td>Birch{line}")[0]) == 401
