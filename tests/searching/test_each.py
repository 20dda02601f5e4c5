import json
import signal
import subprocess
import sys
import threading

import pytest
from pages import listing, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.files import read_text
from tsurube.searching.each_output import digest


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


EDITS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines and a note": lambda text: (text.replace("\n", "\n\n") + "# mine").encode(),
    "reordered": lambda text: "".join(reversed(text.splitlines(True))).encode(),
    "a key added": lambda text: text.replace('{"title"', '{"seen": true, "title"').encode(),
    "escaped": lambda text: "\n".join(map(json.dumps, map(json.loads, text.splitlines()))).encode(),
}


def stored(path):
    lines = read_text(path).splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def run_batch(site, out, words, **options):
    rows = [{"word": word} for word in words]
    list(tsurube.search(site, "{word}", each=rows, output=out, delay=0, **options))
    return stored(out)


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_output_that_an_editor_saved_is_added_to_and_never_cut(echo, tmp_path, edit):
    out = tmp_path / "out.jsonl"
    run_batch(echo, out, ["rose", "庭園"])
    out.write_bytes(saved := edit(out.read_text()))
    before = stored(out)
    run_batch(echo, out, ["rose", "庭園"])
    assert out.read_bytes() == saved
    after = run_batch(echo, out, ["rose", "庭園", "iris"])
    assert (after[:4], words(after[4:])) == (before, ["iris", "iris"])


@pytest.mark.parametrize(
    "edit", [lambda text: text[:-20], lambda text: text.replace('{"title"', '{\n  "title"')]
)
def test_output_that_is_no_longer_json_lines_is_left_alone(echo, tmp_path, edit):
    out = tmp_path / "out.jsonl"
    run_batch(echo, out, ["rose"])
    out.write_text(saved := edit(out.read_text()))
    with pytest.raises(tsurube.InputError, match="not a whole record"):
        run_batch(echo, out, ["rose", "iris"])
    assert out.read_text() == saved


@pytest.fixture
def branches(serve, tmp_path):
    """A site file of two sites, and the set of those that are down."""

    def branch(name, numbers):
        def find(call):
            return Reply("", 500) if name in down else page(listing(numbers, call.form()["q"]))

        return {"name": name, "url": serve({"/": page(), "/find": find})}

    down, path = set(), tmp_path / "sites.json"
    sites = [branch("north", [3, 4]), branch("south", [1, 2])]
    path.write_text(json.dumps({"format": "tsurube-sites", "version": 1, "sites": sites}))
    return path, down


@pytest.mark.parametrize("rows", [["rose"], ["rose", "rose"]])
def test_each_run_adds_what_it_can_and_takes_nothing_away(branches, tmp_path, rows):
    sites, down = branches
    for now_down, count in [(["south"], 2), (["south", "north"], 2), (["north"], 4), ([], 4)]:
        down.clear()
        down.update(now_down)
        assert len(run_batch(sites, tmp_path / "out", rows)) == count * len(rows)


def test_cheapest_so_far_gives_way_only_to_a_search_of_more_sites(branches, tmp_path):
    sites, down = branches
    for now_down, cheapest in [(["south"], "north"), (["north"], "north"), ([], "south")]:
        down.clear()
        down.update(now_down)
        found = run_batch(sites, tmp_path / "out", ["rose"], sort="price", limit=1)
        assert [record["site"] for record in found] == [cheapest]


def test_progress_file_of_version_1_is_taken_up(echo, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text('{"title": "The rose book", "input": {"word": "rose"}}\n')
    where = {"field": "price", "operator": "<", "text": "500", "value": 500}
    shaping = {"where": [where], "sort": None, "merge": False, "limit": None}
    job = [[f"{echo}/"], {"text": "{word}"}, [None, None, None, False], shaping]
    progress = f"tsurube-progress 1 {digest(job)}\n{digest({'word': 'rose'})} 54\n"
    (tmp_path / "out.jsonl.progress").write_text(progress)
    found = run_batch(echo, out, ["rose", "iris"], where="price<500")
    assert words(found) == ["rose", "iris", "iris"]
