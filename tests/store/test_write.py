import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tsurube.errors import InputError
from tsurube.store import Extracted, count, entry, find, stored

WRITER = """
import resource, sys
from tsurube.store import Extracted, entry, stored, write
db, name, pages, room = sys.argv[1:]
write.BATCH_PAGES = 20
if room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
rows = (entry(Extracted(f"{name}{n}", {"x": [f"value {n}"]})) for n in range(int(pages)))
for page in stored(db, ["x"], rows):
    print(page.source, flush=True)
"""


@pytest.fixture
def db(tmp_path):
    return tmp_path / "what? 100%.db"


def put(db, source, location=None, **values):
    list(stored(db, list(values), [entry(Extracted(source, values), location)]))


def writer(db, name, pages, room=""):
    command = [sys.executable, "-c", WRITER, db, name, str(pages), str(room)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def sql(db, statement):
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def assert_sound(db, committed):
    assert sql(db, "PRAGMA integrity_check") == [("ok",)]
    sql(db, "INSERT INTO search (search) VALUES ('integrity-check')")
    assert {page.source for page in find(db, "x~value")} >= set(committed)
    assert sql(db, "SELECT count(*) FROM page_values") == [(count(db),)]


def test_storing_again_replaces_those_attributes_and_keeps_the_others(db):
    put(db, "a", food=["ナス", "卵"], price=["5円"], note=["x"])
    put(db, "a", food=["トマト"], note=[])
    assert list(find(db)) == [Extracted("a", {"food": ["トマト"], "price": ["5円"], "note": []})]
    assert [count(db, c) for c in ("food~卵", "note~x", "food~トマト", "price=5")] == [0, 0, 1, 1]


def test_page_is_known_by_its_location_or_by_its_path_after_a_move(db, tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    one.touch()
    put(db, "p/a.html", "/moved/away/p/a.html", x=["2"])
    put(db, "p/a.html", "/another/site/p/a.html", x=["1"])
    put(db, "p/a.html", str(one), x=["2"])
    put(db, "./p/a.html", str(one), x=["3"])
    put(db, "./p/a.html", str(other), x=["4"])
    assert [page.values["x"] for page in find(db)] == [["3"], ["1"], ["4"]]


def test_pages_before_a_failure_are_stored(db):
    def entries():
        yield entry(Extracted("a", {"x": ["1"]}))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(stored(db, ["x"], entries()))
    assert count(db) == 1


def test_kill_loses_nothing_that_was_committed(db):
    with writer(db, "p", 10**9) as process:
        committed = [process.stdout.readline().strip() for _ in range(205)]
        process.kill()
    assert_sound(db, committed)


def test_two_writers_at_once(db):
    processes = [writer(db, name, 600) for name in "ab"]
    outputs = [process.communicate() for process in processes]
    assert [error for _, error in outputs] == ["", ""]
    assert count(db) == 1200
    assert_sound(db, [source for output, _ in outputs for source in output.split()])


def test_full_disk_is_explained_and_damages_nothing(db):
    output, error = writer(db, "p", 10**6, room=4_000_000).communicate()
    assert "What was stored before is intact" in error
    assert output
    assert_sound(db, output.split())


def test_reader_does_not_hold_up_a_writer(db):
    put(db, "a", x=["1"])
    put(db, "b", x=["1"])
    rows = find(db)
    next(rows)
    put(db, "c", x=["1"])
    assert [page.source for page in rows] == ["b"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda db: (put(db, "a", x=["1"]), sql(db, "PRAGMA user_version = 3")), "Upgrade"),
        (lambda db: sql(db, "CREATE TABLE pages (x)"), "another program"),
        (lambda db: db.write_text("a word list\n" * 20), "not a database"),
    ],
)
def test_other_files_are_refused_and_left_alone(db, spoil, message):
    spoil(db)
    before = db.read_bytes()
    for use in (count, lambda db: put(db, "b", x=["2"])):
        with pytest.raises(InputError, match=message):
            use(db)
    assert db.read_bytes() == before


def test_reading_makes_no_file(db):
    with pytest.raises(InputError, match="no database"):
        count(db)
    assert not list(db.parent.iterdir())


def test_version_1_still_opens(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript((Path(__file__).parent / "fixtures/version-1.sql").read_text())
    put(db, "c.html", ingredients=["卵白"])
    assert [page.source for page in find(db, "ingredients~卵")] == ["b.html", "c.html"]
    assert [page.source for page in find(db, "price<=1000")] == ["a.html"]
