import csv
import io
import shlex

import jsonschema
import pytest

FORM = """<form action="/find" role="search"><table>
<tr><td>Keyword<td><input name="q" type="search">
<tr><td>Author's name<td><input name="au">
<tr><td>形式<td><select name="f"><option value="">All<option value="b">Book</select>
</table><button>Search</button></form>"""


@pytest.fixture
def page(tmp_path):
    (tmp_path / "page.html").write_text(FORM, encoding="utf-8")
    return tmp_path / "page.html"


def test_row_for_each_form(cli, page):
    (row,) = cli("forms", page, "--url", "shop.test/a/b").rows
    assert (row["source"], row["action"]) == (str(page), "https://shop.test/find")
    assert [field["label"] for field in row["fields"]][:3] == ["Keyword", "Author's name", "形式"]


def test_table_ends_in_a_command_that_runs(cli, serve):
    ran = cli("forms", serve({"/": FORM}), "--format", "table")
    assert "Form 0 (search)" in ran.out
    assert "All | Book" in ran.out
    _, *command = shlex.split(ran.out.splitlines()[-1])
    (request,) = cli(*command, "--dry-run").rows
    assert request["url"].endswith("/find?q=QUERY&au=TEXT&f=")


def test_table_has_no_escape_codes_and_no_command_for_a_login(cli, page):
    page.write_text("<form method=post>User\x1b[2J <input name=u><input type=password></form>")
    out = cli("forms", page, "--format", "table").out
    assert "User" in out
    assert "\x1b" not in out
    assert "tsurube search" not in out


def test_csv_has_a_line_for_each_field(cli, page):
    lines = list(csv.DictReader(io.StringIO(cli("forms", page, "--format", "csv").out)))
    assert [(line["name"], line["options"]) for line in lines][1:3] == [
        ("au", ""),
        ("f", "All | Book"),
    ]


def test_schema(cli, page):
    validator = jsonschema.Draft202012Validator(cli("forms", page, "--schema").rows[0]["schema"])
    assert validator.is_valid({"f": "b"})
    assert not validator.is_valid({"f": "x"})


def test_paper_method(cli, page):
    assert cli("forms", page, "--method", "paper").rows[0]["inputs"][0]["terms"] == ["Keyword"]
    assert "pointers" in cli("forms", page, "--method", "paper", "--format", "table").out


def test_exit_statuses(cli, page):
    gone = page.with_name("gone.html")
    assert cli("forms", gone, page).status == 3
    ran = cli("forms", gone)
    assert (ran.status, ran.err.count("gone.html")) == (1, 1)
    page.write_text("<p>Hello")
    ran = cli("forms", page)
    assert (ran.status, ran.out) == (0, "")
    assert "no forms" in ran.err
