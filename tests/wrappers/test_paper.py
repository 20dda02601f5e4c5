"""Pages in the shape of the paper's example: plain rows, a row "(A)", indented rows, prose."""

import pytest

from tsurube.wrappers import Attribute

DISHES = [
    ("麻婆ナス", ["ナス", "ヒキ肉"], ["辛味噌", "山椒", "塩・胡椒"]),
    ("肉味噌", ["ヒキ肉", "ネギ"], ["味噌", "砂糖", "ごま"]),
    ("そぼろ丼", ["ヒキ肉", "卵"], ["醤油", "味噌", "七味"]),
    ("担々麺", ["中華麺", "ヒキ肉"], ["酢", "辛味噌", "ラー油"]),
    ("田楽", ["豆腐", "里芋"], ["みりん", "酒", "味噌"]),
    ("回鍋肉", ["キャベツ", "豚肉"], ["生姜", "酒", "辛味噌"]),
]
INGREDIENTS = Attribute("材料", ["ヒキ肉", "辛味噌", "味噌"])


def recipe(title, plain, grouped):
    rows = [f"<tr><td>{name}</td><td>{len(name + title)}0g</td></tr>" for name in plain]
    rows.append("<tr><td>(A)</td></tr>")
    for name in grouped:
        amount = "" if name == grouped[-1] else f"<td>小さじ{len(name)}</td>"
        rows.append(f"<tr><td align=right></td><td>{name}</td>{amount}</tr>")
    prose = f"<p>{plain[0]}を切り、{plain[1]}と炒めて(A)を加えると{title}になります。</p>"
    return f"<h1>{title}</h1><table>{''.join(rows)}</table>{prose}"


PAGES = [recipe(*dish) for dish in DISHES]


@pytest.mark.parametrize("method", ["paper", "default"])
def test_names_come_without_amounts_group_marks_or_prose(learned, method):
    result = learned(PAGES, INGREDIENTS, method=method)
    assert [result.values(page)["材料"] for page in PAGES] == [a + b for _, a, b in DISHES]


def test_plain_and_indented_rows_need_a_wrapper_each(learned):
    (template,) = learned(PAGES, INGREDIENTS, method="paper").wrappers.templates
    assert len(template.wrappers["材料"]) == 2


def test_on_one_page_every_wrapper_occurs_once_and_is_dropped(learned):
    result = learned(PAGES[:1], INGREDIENTS, method="paper")
    assert result.values(PAGES[0]) is None
    assert "no place that recurs" in result.report.templates[0].attributes[0].failure


def test_generalising_stops_at_the_approximated_gold(learned):
    pages = [f"<ul><li>卵<li>{other}<li>{other}の話</ul>" for other in ("米", "麦", "豆")]
    result = learned(pages, Attribute("材料", ["卵"]), method="paper")
    assert result.values("<ul><li>粟<li>稗<li>稗の話</ul>") == {"材料": ["粟"]}


def test_text_around_a_word_becomes_its_delimiters(learned):
    pages = [f"<p>Made of {name} only</p>" for name in ("Oak", "ASH", "elm")]
    result = learned(pages, Attribute("wood", ["oak", "ash"]), method="paper")
    assert result.values(pages[2]) == {"wood": ["elm"]}


def test_a_most_specific_wrapper_takes_one_of_an_element_s_text_nodes(learned):
    pages = [f"<p>{name}<br>{at}人分<br>{at}0分" for at, name in enumerate(("卵", "米", "麦"))]
    result = learned(pages, Attribute("材料", ["卵", "米"]), method="paper")
    assert result.values(pages[2]) == {"材料": ["麦"]}


def test_two_lines_of_one_page_are_not_one_wrapper_twice(learned):
    page = "<p>卵<br>米<br>麦"
    assert learned([page], Attribute("材料", ["卵", "米"]), method="paper").values(page) is None
