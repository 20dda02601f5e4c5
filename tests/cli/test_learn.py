import json
from pathlib import Path

import pytest

from tsurube.batch.extraction import extract
from tsurube.batch.learning import learn
from tsurube.demo.recipes import WORDS, write_sample
from tsurube.demo.server import Reply
from tsurube.errors import InputError
from tsurube.tabular import word_list
from tsurube.wrappers.migration import load_wrappers

LEARN = ("learn", "pages/", "--dict", "ingredients=words.txt", "-o", "wrappers.json")


@pytest.fixture(autouse=True)
def _sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample(".")


def test_the_sample_runs_as_written(cli):
    learned = cli(*LEARN)
    assert (learned.status, [row["pages"] for row in learned.rows]) == (0, [4, 4, 4, 4])
    assert cli("extract", "wrappers.json", "pages/", "--db", "recipes.db").status == 0
    assert len(cli("find", "recipes.db", "ingredients~ナス").rows) == 5


def test_sample_replaces_no_file_of_the_user():
    write_sample(".")
    Path("words.txt").write_text("mine")
    with pytest.raises(InputError, match="there already"):
        write_sample(".")


def test_report_for_people(cli):
    out = cli(*LEARN, "--format", "table").out
    for part in ("4 pages, such as pages/01.html", "confidence 0.", "wrapper ", "トマト"):
        assert part in out


def test_nothing_is_stored_from_a_template_that_a_word_hit_by_chance(cli):
    for at, dish in enumerate(("rice", "beans", "leeks")):
        steps = f"<li>Heat a pan for the {dish}<li>Add {at + 2} cups of {dish}<li>Serve the {dish}"
        Path(f"pages/en{at}.html").write_text(f"<div class=en><h1>{dish}</h1><ol>{steps}</ol>")
    Path("words.txt").write_text("\n".join([*WORDS, "pan", "huevos"]), encoding="utf-8")
    (failed,) = [row["attributes"][0] for row in cli(*LEARN).rows if row["pages"] == 3]
    assert (failed["wrappers"], '"pan"' in failed["failure"]) == ([], True)
    ran = cli("extract", "wrappers.json", "pages", "--db", "a.db")
    assert "pages/en0.html: `learn` found none for its template" in ran.err
    assert len(cli("find", "a.db").rows) == 16


def test_workers_learn_the_same(cli, monkeypatch):
    monkeypatch.setattr("tsurube.batch.shards.SHARD_PAGES", 3)
    assert cli(*LEARN, "--workers", 2) == cli(*LEARN, "--workers", 1)


def test_paper_method(cli):
    assert cli(*LEARN, "--method", "paper").status == 0
    assert cli("extract", "wrappers.json", "pages").rows


def test_failing_attribute_does_not_stop_the_others(cli):
    ran = cli(*LEARN, "--type", "published=date")
    assert ran.status == 3
    assert 'no wrapper for "published"' in ran.err
    assert "ingredients" in load_wrappers("wrappers.json").templates[0].wrappers


def test_learning_nothing_keeps_the_old_file(cli):
    Path("wrappers.json").write_text("old")
    assert cli("learn", "pages", "--type", "published=date", "-o", "wrappers.json").status == 1
    assert Path("wrappers.json").read_text() == "old"


def test_unreadable_page_does_not_stop_the_rest(cli):
    Path("pages/00.html").write_bytes(b"%PDF-1.4")
    ran = cli(*LEARN)
    assert (ran.status, len(ran.rows)) == (3, 4)
    assert "pages/00.html" in ran.err


def test_saved_words_are_the_old_and_the_new(cli):
    cli(*LEARN, "--extend", "--save-words", "ingredients=more.txt")
    words = Path("more.txt").read_text(encoding="utf-8").split()
    assert words[:10] == list(WORDS)
    assert "ナス" in words


def test_saved_words_may_extend_their_own_list(cli):
    assert cli(*LEARN, "--save-words", "ingredients=words.txt").status == 0
    assert {*WORDS, "ナス"} <= set(Path("words.txt").read_text(encoding="utf-8").split())


@pytest.mark.parametrize(
    ("arguments", "kept"),
    [
        (["-o", "./words.txt"], "words.txt"),
        (["pages/01.html", "-o", "pages/01.html"], "pages/01.html"),
        (["--dict", "food=sheet.csv", "--save-words", "food=sheet.csv"], "sheet.csv"),
    ],
)
def test_an_input_is_never_written_over(cli, arguments, kept):
    Path("sheet.csv").write_text("id,food\n1,卵\n2,砂糖\n", encoding="utf-8")
    before = Path(kept).read_bytes()
    ran = cli(*LEARN, *arguments)
    assert (ran.status, Path(kept).read_bytes()) == (2, before)
    assert "is an input" in ran.err


def test_wrappers_of_a_site_that_is_down_are_not_lost(cli, serve):
    template = cli(*LEARN).rows[0]
    pages = {f"/{n}": Reply(Path(path).read_bytes()) for n, path in enumerate(template["sources"])}
    site = serve(pages)
    command = [*LEARN, *(site + path for path in pages), "--delay", 0]
    for path in template["sources"]:
        Path(path).unlink()
    assert cli(*command).status == 0
    before = Path("wrappers.json").read_bytes()
    pages.clear()
    ran = cli(*command)
    assert (ran.status, Path("wrappers.json").read_bytes()) == (1, before)
    assert "is unchanged" in ran.err


def test_only_a_wrapper_file_is_written_over(cli):
    Path("wrappers.json").write_text(mine := '{"format": "tsurube-sites", "version": 1}')
    assert (cli(*LEARN).status, Path("wrappers.json").read_text()) == (1, mine)


def test_saved_words_are_added_to_those_in_the_file(cli):
    Path("more.txt").write_text("saffron\n")
    cli(*LEARN, "--save-words", "ingredients=more.txt")
    assert {"saffron", "ナス"} <= set(Path("more.txt").read_text(encoding="utf-8").split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_word_list_as_people_save_it(cli, encoding):
    clean = cli(*LEARN)
    Path("words.txt").write_bytes(" \r\n\r\n".join(WORDS).encode(encoding))
    assert cli(*LEARN) == clean


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("卵", "cp932", "too short to tell its encoding"),
        ("卵\r\n肉\r\n", "cp932", "too short to tell its encoding"),
        ("卵\n砂糖", "utf-16-le", "UTF-16 with no byte-order mark"),
        ("egg", "utf-16-be", "UTF-16 with no byte-order mark"),
    ],
)
def test_word_list_that_would_be_misread_is_refused(cli, text, encoding, cause):
    Path("words.txt").write_bytes(text.encode(encoding))
    ran = cli(*LEARN)
    assert ran.status == 1
    assert cause in ran.err


@pytest.mark.parametrize(("text", "encoding"), [("ナス", "cp932"), ("crème", "cp1252")])
def test_short_word_list_in_a_plain_enough_encoding_is_read(text, encoding):
    Path("words.txt").write_bytes(text.encode(encoding))
    assert word_list("words.txt", "ingredients") == [text]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "--dict"),
        (["--dict", "words.txt"], 2, "ATTRIBUTE=WORDS.txt"),
        (["--type", "price=cash"], 2, "money"),
        (["--type", "price=money", "--save-words", "cost=x"], 2, "price"),
        (["--dict", "a=gone.txt"], 1, "gone.txt"),
        (["--dict", "a=words.txt", "-o", "gone/w.json"], 1, "cannot write"),
    ],
)
def test_bad_input(cli, arguments, status, message):
    ran = cli("learn", "pages", "-o", "w.json", *arguments)
    assert ran.status == status
    assert message in ran.err


def test_pages_that_state_their_values_need_no_word_list(cli):
    Path("lamps").mkdir()
    for name, price in (("Reed lamp", 12), ("Moth lamp", 40), ("Tide lamp", 7)):
        stated = json.dumps({"@type": "Product", "name": name, "offers": {"price": price}})
        script = f'<script type="application/ld+json">{stated}</script>'
        Path(f"lamps/{price}.html").write_text(f"{script}<h1>{name}</h1><p>${price}.00")
    for asked, values in (
        ([], {"name": ["Reed lamp"], "price": ["$12.00"]}),
        (["--stated", "title"], {"title": ["Reed lamp"]}),
    ):
        assert cli("learn", "lamps", *asked, "-o", "w.json").status == 0
        assert cli("extract", "w.json", "lamps/12.html").rows[0]["values"] == values


@pytest.mark.parametrize("given", ["ingredients=recipes.db", "food=recipes.db:ingredients"])
def test_a_column_of_a_database_is_a_word_list(cli, given):
    cli(*LEARN)
    cli("extract", "wrappers.json", "pages/01.html", "pages/02.html", "--db", "recipes.db")
    assert "4 of 4 templates" in cli("learn", "pages", "--dict", given, "-o", "again.json").err
    (row,) = cli("extract", "again.json", "pages/07.html").rows
    assert "スパゲッティ" in row["values"][given.partition("=")[0]]
    missing = cli("learn", "pages", "--dict", "food=recipes.db", "-o", "again.json")
    assert (missing.status > 0, "ingredients" in missing.err) == (True, True)
    assert cli("learn", "pages", "--dict", given, "-o", "recipes.db").status == 2


def test_a_stored_page_has_its_heading_for_a_title(cli):
    cli(*LEARN)
    (row,) = cli("extract", "wrappers.json", "pages/01.html", "--db", "recipes.db").rows
    assert list(row) == ["source", "values"]
    assert cli("find", "recipes.db").rows[0]["title"] == "夏野菜の煮込み"


def test_from_python_with_a_function_for_candidates():
    learned = learn("pages", finders={"food": lambda text: [w for w in WORDS if w in text]})
    assert any("ナス" in page.values["food"] for page in extract(learned.wrappers, "pages"))
