"""Wrapper files of version 1 give the values that they gave."""

import json
from pathlib import Path

import pytest

from tsurube.batch.extraction import extract
from tsurube.demo.recipes import write_sample
from tsurube.errors import InputError
from tsurube.files import save_json
from tsurube.html import Tree
from tsurube.wrappers import Extractor
from tsurube.wrappers.migration import load_wrappers

FORMATS = Path(__file__).parents[1] / "formats"
PAGE = """<h2>Needs</h2><p>2 eggs<br>salt<p><b>Sauce</b><p>3 leeks; 1 onion<h2>Steps</h2>
<p>Stir it for a long while<h3>Price</h3><p>Now $5.00 only<h2>Needs</h2><p>rice"""


def version_1(tmp_path, *wrappers, **header):
    path = tmp_path / "wrappers.json"
    template = {"name": "mine", "wrappers": {"x": wrappers}}
    path.write_text(json.dumps({"format": "tsurube-wrappers", "templates": [template], **header}))
    return path


def test_a_file_that_version_1_learned_and_a_user_edited(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample(".")
    expected = (FORMATS / "wrappers-1-values.jsonl").read_text("utf-8").splitlines()
    old = load_wrappers(FORMATS / "wrappers-1.json")
    save_json("new.json", old)
    assert json.loads(Path("new.json").read_bytes())["version"] == 2
    assert load_wrappers("new.json") == old
    rows = extract(FORMATS / "wrappers-1.json", "pages", workers=1)
    assert [row.values for row in rows] == [json.loads(line)["values"] for line in expected]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"first": True}, ["2 eggs salt"]),
        ({"last": True}, ["rice"]),
        ({"first": True, "last": True}, ["2 eggs salt"]),
        ({"take": "lines", "nth": 2}, ["salt"]),
        ({"label": "Price", "type": "money"}, ["$5.00"]),
        ({"left": "Now", "right": "only"}, ["$5.00"]),
        ({"left": "3", "split": "; "}, ["leeks", "1 onion"]),
        ({"after": "needs", "max_length": 5, "skip_headings": True}, ["rice"]),
        ({"after": "needs", "until": "sauce", "once": True}, ["2 eggs salt"]),
        ({"cues": ["rice"], "split": ""}, ["rice"]),
    ],
)
@pytest.mark.parametrize("header", [{"version": 1}, {}])
def test_every_key_keeps_its_meaning(tmp_path, keys, expected, header):
    wrappers = {"selector": "p", **keys}, {"selector": "h2", "fallback": True}
    loaded = load_wrappers(version_1(tmp_path, *wrappers, **header))
    assert Extractor(loaded).extract(Tree(PAGE)) == {"x": expected}


def test_a_misspelt_key_is_still_refused(tmp_path):
    with pytest.raises(InputError, match="lable"):
        load_wrappers(version_1(tmp_path, {"selector": "p", "lable": "Price"}, version=1))
