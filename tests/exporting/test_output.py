import csv
import json
from datetime import date, datetime

import openpyxl
import pytest
from pages import answering, page, paged

import tsurube
from tsurube.demo.server import Reply
from tsurube.exporting.sheets import write_xlsx

ROWS = [
    ("=1+1 garden", "$1,200.50", "25/03/2024", "007", "&lt;r&gt;&lt;t&gt;x&lt;/r&gt;"),
    ("庭 garden &lt;b&gt;", "Sold out", "01/04/2024", "123", "@home"),
    ("Third garden", "$8.00", "02/04/1850", "456", "plain"),
]
TABLE = "<table><tr><th>Title<th>Price<th>Date<th>Code<th>Note{}</table>".format(
    "".join(f'<tr><td><a href="/i/{row[3]}">{row[0]}</a><td>{"<td>".join(row[1:])}' for row in ROWS)
)


@pytest.fixture
def write(cli, serve, tmp_path):
    def run(name, site=None):
        site = serve(site or answering(page(TABLE)))
        return cli(
            "search", site, "garden", "--all", "--delay", "0", "-o", tmp_path / name
        ), tmp_path / name

    return run


def test_rows_are_flat_and_each_column_has_one_type(serve):
    results = tsurube.search(serve(answering(page(TABLE))), "garden", delay=0)
    rows = results.rows()
    assert [row["price"] for row in rows] == [1200.5, None, 8.0]
    assert (rows[1]["price_text"], rows[1]["date"], rows[0]["Code"]) == (
        "Sold out",
        date(2024, 4, 1),
        "007",
    )
    assert rows[0].keys() == rows[1].keys()
    assert "garden &lt;b&gt;</td>" in results._repr_html_()


def test_csv_has_numbers_that_sum_and_no_formula(write):
    ran, path = write("out.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert (ran.status, ran.out) == (0, "")
    assert [(r["title"], r["price"], r["date"]) for r in rows[:2]] == [
        ("'=1+1 garden", "1200.5", "2024-03-25"),
        ("庭 garden <b>", "", "2024-04-01"),
    ]


def test_xlsx_has_typed_cells_and_no_formula(write):
    heads, *rows = openpyxl.load_workbook(
        write("out.XLSX")[1].rename(write("x.xlsx")[1])
    ).active.rows
    first, _, last = ({h.value: cell for h, cell in zip(heads, row, strict=True)} for row in rows)
    assert (first["title"].value, first["title"].data_type) == ("=1+1 garden", "s")
    assert (first["price"].value, first["date"].value) == (1200.5, datetime(2024, 3, 25))
    assert (first["Code"].value, first["Note"].value.strip()) == ("007", "<r><t>x</r>")
    assert last["date"].value == "1850-04-02"


def test_json_and_json_lines_hold_the_rows_of_a_search(write):
    lines = [json.loads(line) for line in write("out.jsonl")[1].read_text().splitlines()]
    whole = json.loads(write("out.json")[1].read_text())
    assert [row["typed"] for row in whole] == [row["typed"] for row in lines]
    assert whole[0]["typed"]["price"] == {"amount": "1200.50", "currency": "USD"}


def test_a_failed_run_leaves_the_old_file(write, tmp_path):
    old = write("out.csv")[1].read_bytes()
    assert write("out.csv", answering(Reply("", 500)))[0].status == 1
    ran, path = write("out.csv", paged(3, {2: Reply("", 500)}))
    assert (ran.status, path.read_bytes()) == (3, old)
    assert "out.partial.csv" in ran.err
    assert len((tmp_path / "out.partial.csv").read_text().splitlines()) == 4


@pytest.mark.parametrize(("name", "status"), [("out.xls", 2), ("nowhere/out.csv", 1)])
def test_a_file_that_cannot_be_written_is_refused_before_any_request(
    cli, serve, tmp_path, name, status
):
    site = serve(paged(1))
    assert (cli("search", site, "garden", "-o", tmp_path / name).status, site.paths) == (status, [])


def test_output_has_every_page_unless_a_limit_is_given(cli, serve, tmp_path):
    search = ("search", serve(paged(3)), "garden", "--delay", "0", "-o", tmp_path / "out.jsonl")
    for more, count in [((), 9), (("--limit", "2"), 2)]:
        assert cli(*search, *more).status == 0
        assert len((tmp_path / "out.jsonl").read_text().splitlines()) == count


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json", "jsonl"])
def test_of_two_failed_runs_the_fuller_is_kept(write, tmp_path, ending):
    name, partial = f"out.{ending}", tmp_path / f"out.partial.{ending}"
    (tmp_path / name).write_text("old")
    write(name, paged(3, {2: Reply("", 500)}))
    one_page = partial.read_bytes()
    write(name, paged(3, {3: Reply("", 500)}))
    two_pages = partial.read_bytes()
    ran, _ = write(name, paged(3, {2: Reply("", 500)}))
    assert len(one_page) < len(two_pages)
    assert (ran.status, partial.read_bytes()) == (3, two_pages)
    assert "has more than this run found" in ran.err


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b'{"sites": [],\n "format": "tsurube-sites"}', "site file"),
        ('{"format": "tsurube-wrappers"}'.encode("utf-16"), "wrapper file"),
        (b"SQLite format 3\0", "database"),
    ],
)
def test_what_tsurube_has_stored_is_never_replaced(write, tmp_path, content, kind):
    (tmp_path / "own.json").write_bytes(content)
    ran, path = write("own.json")
    assert (ran.status, path.read_bytes()) == (2, content)
    assert kind in ran.err


def test_an_input_is_never_replaced(cli, serve, tmp_path):
    (rows := tmp_path / "rows.csv").write_text("word\ngarden\n")
    (alias := tmp_path / "alias.csv").symlink_to(rows)
    site = serve(paged(1))
    for command in [("search", site, "{word}", "--each", rows), ("records", rows)]:
        ran = cli(*command, "-o", alias)
        assert (ran.status, rows.read_text()) == (2, "word\ngarden\n")
        assert "is an input" in ran.err


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.csv"])
def test_a_batch_that_was_begun_is_gone_on_with_and_never_replaced(cli, serve, tmp_path, name):
    site, rows, path = serve(paged(2)), tmp_path / "rows.csv", tmp_path / name
    batch = ("search", site, "{word}", "--each", rows, "--delay", "0", "-o")
    rows.write_text("word,n\ngarden,1\n")
    cli(*batch, tmp_path / "begun")
    (tmp_path / "begun").rename(path)
    (tmp_path / "begun.progress").rename(f"{path}.progress")
    assert cli("search", site, "garden", "-o", path).status == 2
    rows.write_text("word,n\ngarden,2\n")
    assert cli(*batch, path).status == 0
    assert [json.loads(line)["input"]["n"] for line in path.read_text().splitlines()] == [*"111222"]


def test_text_too_long_for_a_cell_shows_that_it_was_cut(tmp_path):
    with (tmp_path / "long.xlsx").open("wb") as file:
        write_xlsx(file, ["Note"], [{"Note": "garden " * 5000}])
    cell = openpyxl.load_workbook(tmp_path / "long.xlsx").active["A2"].value
    assert (len(cell), cell[-1]) == (32_767, "…")
