# ruff: noqa: E501
import pytest

from tsurube.forms import find_forms
from tsurube.html import Tree

BOX = "<input name=q>"


def menu(options, name="s"):
    return f"<select name={name}>{''.join(f'<option>{o}' for o in options.split('|'))}</select>"


def label_field(markup):
    fields = find_forms(Tree(f"<form>{markup}</form>"))[0].fields
    return next(field.label_field for field in fields if field.name == "q")


@pytest.mark.parametrize(
    "markup",
    [
        menu("Title|Author|ISBN") + BOX,
        BOX + " in " + menu("All fields|Title|Subject"),
        "Search " + menu("Artist|Album|Song") + " for " + BOX,
        "Search for " + BOX + " by " + menu("Name|E-mail|Office"),
        menu("書名|著者名|出版社") + BOX,
        "検索条件１" + menu("全項目|タイトル|人名|件名") + BOX + menu("を含む|で始まる", "o"),
        "<table><tr><th>キーワード<td>" + menu("商品名|型番|メーカー") + "<td>" + BOX + "</table>",
        "<table><tr><th>" + menu("講義名|担当教員|キーワード") + "<td>" + BOX + "</table>",
        "<dl><dt>" + menu("レシピ名|食材|投稿者") + "<dd>" + BOX + "</dl>",
        menu("馬名|騎手名|調教師名|レース名") + "に" + BOX + "を含む",
        BOX + "を" + menu("題名|本文|投稿者") + "から探す",
        menu("AND|OR|NOT", "o") + menu("Titel|Verfasser|Schlagwort") + BOX,
        menu("Title|Author") + menu("contains|is|starts with", "o") + BOX,
        menu("- column -|colour|size") + menu("=|!=|&lt;|like", "o") + BOX,
        menu("Title|Author") + "<br>" + BOX,
        "<select name=s><option value=title>Nimeke<option value=author>Tekijä</select>" + BOX,
        "<p>Search by: " + menu("Ship|Captain") + "<p>" + BOX,
        # Rows that repeat need no known word.
        menu("Pealkiri|Looja") + BOX + "<br>" + menu("Pealkiri|Looja", "t") + "<input name=r>",
        menu("Relevance|Title|Author", "sort") + "<br>" + menu("Title|Author") + BOX,
    ],
)
def test_a_pull_down_of_attributes_labels_its_box(markup):
    assert label_field(markup) == "s"


@pytest.mark.parametrize(
    "markup",
    [
        menu("AND|OR|NOT") + BOX,
        "Title " + menu("contains|starts with|is") + BOX,
        "書名" + BOX + menu("前方一致|部分一致|完全一致"),
        BOX + menu("All words|Any word|Exact phrase"),
        BOX + menu("すべての語を含む|いずれかの語を含む"),
        menu("Books|Music|Garden|Toys") + BOX,
        menu("すべてのカテゴリ|和書|洋書|雑誌") + BOX,
        menu("北海道|青森県|岩手県") + BOX,
        BOX + menu("10|20|50"),
        BOX + " Sort by " + menu("Title|Author|Year"),
        BOX + menu("タイトル順|著者名順|出版年順"),
        "Publisher " + BOX + "<br>Show " + menu("Titles|Abstracts"),
        "Weight " + BOX + menu("kg|lb") + "<br>Load <input name=r>" + menu("kg|lb", "t"),
        "出発" + menu("東京都|大阪府") + BOX + "<br>到着" + menu("東京都|大阪府", "t") + "<input name=r>",
    ],
)  # fmt: skip
def test_an_operator_or_an_unrelated_pull_down_does_not(markup):
    assert label_field(markup) is None


def test_each_box_takes_the_pull_down_of_its_own_row():
    rows = "".join(
        f"<div>{menu('AND|OR', f'o{i}')}<input name=q{i}>{menu('Title|Author', f's{i}')}</div>"
        for i in range(3)
    )
    fields = find_forms(Tree(f"<form>{rows}</form>"))[0].fields
    assert [f.label_field for f in fields if f.type == "text"] == ["s0", "s1", "s2"]
