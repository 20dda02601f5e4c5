import json
import signal
import subprocess
import sys
import threading

import pytest
from pages import listing, page

import tsurube
from tsurube.demo.server import Reply


@pytest.fixture
def echo(serve):
    """A site that finds two records for any word, unless `echo.answers` has another answer."""

    def find(call):
        word = call.form()["q"]
        return site.answers[word]() if word in site.answers else page(listing([1, 2], word))

    site = serve({"/": page(), "/find": find})
    site.answers = {}
    return site


def words(records):
    return [record["title"].split()[1] for record in records]


@pytest.mark.parametrize(
    "content",
    [
        "word,note\n庭園,a\ntulip,b\n".encode(),
        "\ufeffWord ;note\r\n庭園;a\r\n;\r\ntulip;b".encode(),
        "検索する本の一覧です\n\nnote\tword\nあとで買う\t庭園\nもう読んだ\ttulip\n".encode("cp932"),
        "word\n庭園\ntulip\n".encode("utf-16"),
        '{"word": "庭園"}\n\n{"word": "tulip"}\n'.encode(),
    ],
)
def test_rows_as_people_save_them(echo, tmp_path, cli, content):
    (tmp_path / "rows").write_bytes(content)
    ran = cli("search", echo, "{word}", "--each", tmp_path / "rows", "--delay", 0)
    assert (ran.status, words(ran.rows)) == (0, ["庭園", "庭園", "tulip", "tulip"])
    assert "tulip" in ran.rows[-1]["input"].values()


def test_records_of_one_search_are_the_rows_of_the_next(echo):
    first = tsurube.search(echo, "rose", delay=0)
    found = list(tsurube.search(echo, "p{typed.price.amount}", each=first, limit=1, delay=0))
    assert [record.title for record in found] == [f"The p{n} book, volume 1" for n in (101, 102)]
    assert found[1].input["fields"]["price"] == "102 yen"


def test_unknown_column_is_refused_with_the_choices(echo):
    with pytest.raises(tsurube.UsageError, match=r"(?s)wrod.*word"):
        tsurube.search(echo, "{wrod}", each=[{"word": "a"}])


def test_field_that_the_form_lacks_is_wrong_usage_not_a_failed_row(echo):
    with pytest.raises(tsurube.QueryError, match="Keyword"):
        list(tsurube.search(echo, None, {"nope": "{a}"}, each=[{"a": "b"}, {"a": "c"}], delay=0))


def test_row_with_an_empty_cell_is_reported_not_searched_for_less(echo):
    results = tsurube.search(echo, "{word}", each=[{"word": ""}, {"word": "rose"}], delay=0)
    assert len(list(results)) == 2
    assert [site.site for site in results.sites if site.failed] == ["row 1"]


def test_killed_batch_resumes_with_nothing_lost_or_doubled(echo, tmp_path):
    (tmp_path / "rows.csv").write_text("word\nrose\nrose\niris\ntulip\nlily\n")
    out, reached = tmp_path / "out.jsonl", threading.Event()
    command = [sys.executable, "-m", "tsurube", "search", echo, "{word}", "--delay", "0"]
    command += ["--each", tmp_path / "rows.csv", "-o", out]
    echo.answers["iris"] = lambda: Reply("", 500)
    echo.answers["lily"] = lambda: reached.set() or threading.Event().wait(5) or ""
    with subprocess.Popen(command) as first:
        assert reached.wait(60)
        first.send_signal(signal.SIGKILL)
    with out.open("a") as torn:
        torn.write('{"title": "half a li')
    echo.answers.clear()
    echo.calls.clear()
    subprocess.run(command, check=True)
    written = words(map(json.loads, out.read_text().splitlines()))
    assert sorted(written) == sorted(["rose", "rose", "iris", "tulip", "lily"] * 2)
    assert [call.query for call in echo.calls if call.query] == ["q=iris", "q=lily"]


def test_output_never_overwrites_another_file(echo, tmp_path):
    (tmp_path / "out").write_text("precious")
    with pytest.raises(tsurube.InputError, match="something else"):
        list(tsurube.search(echo, "{a}", each=[{"a": "b"}], output=tmp_path / "out"))
    assert (tmp_path / "out").read_text() == "precious"


def test_decomposed_text_is_searched_for_as_sites_write_it(echo):
    rows = [{"word": "cafe\u0301"}]
    assert "caf\u00e9" in next(iter(tsurube.search(echo, "{word}", each=rows, delay=0))).title
