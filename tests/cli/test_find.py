import csv
import io
import json

import pytest

from tsurube.store import Extracted, entry, stored


@pytest.fixture
def db(tmp_path):
    pages = [
        Extracted("a", {"name": ["=1+1", "財布"], "price": ["8,000円"]}),
        Extracted("b", {"name": ["長財布"], "price": ["12,000円"]}),
    ]
    list(stored(tmp_path / "a.db", ["name", "price"], map(entry, pages)))
    return tmp_path / "a.db"


def test_conditions_sort_and_limit(cli, db):
    assert [row["source"] for row in cli("find", db, "name~財布", "price<=10000").rows] == ["a"]
    assert [row["source"] for row in cli("find", db, "--sort=-price", "--limit", 1).rows] == ["b"]


def test_stored_lines_are_the_rows_of_other_formats_and_inert(cli, db):
    list(stored(db, ["name"], [entry(Extracted('c"\u202e', {"name": ["\x9b2J\n\x1b"]}))]))
    lines = cli("find", db).out.splitlines()
    assert list(map(json.loads, lines)) == json.loads(cli("find", db, "--format", "json").out)
    assert lines[-1] == r'{"source":"c\"\u202e","values":{"name":["\u009b2J\n\u001b"]}}'


def test_no_match_is_no_failure(cli, db):
    assert cli("find", db, "name~鞄") == (0, "", "no page matches.\n")


def test_csv_keeps_values_apart_and_inert(cli, db):
    first = next(csv.DictReader(io.StringIO(cli("find", db, "--format", "csv").out)))
    assert first["name"] == "'=1+1\n財布"


@pytest.mark.parametrize("condition", ["price", "cost<5", "price<cheap"])
def test_wrong_condition(cli, db, condition):
    assert cli("find", db, condition)[:2] == (2, "")


def test_missing_database(cli, tmp_path):
    assert cli("find", tmp_path / "gone.db").status == 1
