import csv
import json
from datetime import date, datetime

import openpyxl
import pytest
from pages import answering, page, paged

import tsurube
from tsurube.demo.server import Reply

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
