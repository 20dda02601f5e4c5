import pytest

from tsurube.batch.records import read_records

BOOKS = {"Kokoro": 400, "Botchan": 520, "Sanshiro": 610, "The Gate": 480}
ROWS = "".join(
    f'<tr class="hit"><td><a href="/b/{price}">{title}</a><td>¥{price}'
    for title, price in BOOKS.items()
)
PAGE = f"""<h1>4 results</h1><table><tr><th>Title<th>Price{ROWS}</table>
<p><i>one</i> <i>two</i></p><a rel="next" href="?page=2">Next</a>"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
    return tmp_path / "page.html"


def test_rows(cli, page):
    rows = cli("records", page, "--url", "https://shop.test/s").rows
    assert [row["title"] for row in rows] == list(BOOKS)
    assert (rows[0]["source"], rows[0]["url"]) == (str(page), "https://shop.test/b/400")
    assert rows[0]["typed"]["price"] == {"amount": "400", "currency": "JPY"}
    assert [record.title for record in read_records(page)] == list(BOOKS)


def test_selector(cli, page):
    assert [row["text"] for row in cli("records", page, "--records", "i").rows] == ["one", "two"]
    assert cli("records", page, "--records", "tr[").status == 2


def test_next_page(cli, page):
    (row,) = cli("records", page, "--next", "--url", "https://shop.test/s").rows
    assert (row["method"], row["next"]) == ("GET", "https://shop.test/s?page=2")


def test_table_names_the_source_only_where_there_may_be_several(cli, page):
    assert "source" not in cli("records", page, "--format", "table").out
    assert "source" in cli("records", page.parent, "--format", "table").out


def test_challenge_is_not_passed_off_as_no_records(cli, serve):
    ran = cli("records", serve({"/": '<h1>One moment</h1><div class="g-recaptcha"></div>'}))
    assert ran.status == 1
    assert "challenge" in ran.err


def test_page_that_is_not_in_its_declared_charset_gets_the_cause(cli, page):
    assert "charset" not in cli("records", page).err
    page.write_text("<meta charset=euc-jp>" + PAGE.replace("Kokoro", "こころ"), encoding="utf-8")
    assert "--encoding" in cli("records", page).err
    assert cli("records", page, "--encoding", "utf-8").err == ""


def test_page_that_may_be_read_in_several_ways_gets_a_warning(cli, page):
    row = "<li><a href=/{0}/{1}>The well of {0}, part {1}</a> Ann Reed, 199{1}"
    lists = ("".join(row.format(name, n) for n in range(5)) for name in ("film", "play", "song"))
    page.write_text(
        "".join(f"<div class=c{'abc'[n]}><ul>{x}</ul></div>" for n, x in enumerate(lists))
    )
    ran = cli("records", page)
    assert (ran.status, len(ran.rows)) == (3, 5)
    assert "--records" in ran.err
