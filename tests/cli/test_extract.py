import subprocess
import sys
from pathlib import Path

import pytest

from tsurube.batch import shards
from tsurube.batch.extraction import extract
from tsurube.files import save_json
from tsurube.rules import Field, Rule
from tsurube.store import count, find
from tsurube.wrappers import Signature, Template, Wrappers

SHOP = Template(
    "shop", Rule(fields=(Field("price", selector="b"),)), [Signature(layout=(".shop",))]
)


def write(name, price):
    Path("pages", name).write_text(f'<div class="shop"><b>{price}</b></div>', encoding="utf-8")


@pytest.fixture(autouse=True)
def _shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pages").mkdir()
    write("a.html", "500円")
    write("b.html", "700円")
    save_json("w.json", Wrappers(attributes=["price"], templates=[SHOP]))


def test_rows(cli):
    ran = cli("extract", "w.json", "pages")
    assert (ran.status, ran.err) == (0, "")
    assert ran.rows[0] == {"source": "pages/a.html", "values": {"price": ["500円"]}}


def test_page_of_another_template_is_reported_and_left_out(cli):
    Path("pages/c.html").write_text("<b>900</b>")
    ran = cli("extract", "w.json", "pages")
    assert (ran.status, len(ran.rows)) == (3, 2)
    assert "no wrapper fits pages/c.html" in ran.err
    assert cli("extract", "w.json", "pages/c.html").status == 1


def test_page_of_a_known_template_with_no_values_is_only_noted(cli):
    write("c.html", "")
    ran = cli("extract", "w.json", "pages")
    assert (ran.status, len(ran.rows)) == (0, 2)
    assert "pages/c.html" in ran.err


def test_extracting_again_updates_however_the_path_is_spelled():
    assert extract("w.json", "pages", db="a.db") == 2
    write("a.html", "900円")
    assert extract("w.json", Path("pages").absolute(), db="a.db") == 2
    assert [page.values["price"] for page in find("a.db")] == [["900円"], ["700円"]]


def test_workers_store_the_same(cli, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_PAGES", 1)
    ran = cli("extract", "w.json", "pages", "--db", "a.db", "--workers", "2")
    assert (
        ran.rows == cli("find", "a.db", "price>=500").rows == cli("extract", "w.json", "pages").rows
    )


def test_closed_pipe_does_not_cut_the_database_short():
    for number in range(40):
        write(f"{number}.html", "1円")
    script = (
        "import tsurube.cli as c, tsurube.store.write as w; w.BATCH_PAGES = 2; input(); c.main()"
    )
    command = [sys.executable, "-c", script, "extract", "w.json", "pages", "--db", "a.db"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(b"\n")
    assert count("a.db") == 42


def test_file_that_holds_no_wrappers(cli):
    ran = cli("extract", "pages/a.html", "pages", "--db", "a.db")
    assert ran.status == 1
    assert "tsurube-wrappers" in ran.err
    assert not Path("a.db").exists()
