"""Lists as Japanese pages set them: in groups, with leaders, and again for each variation."""

import pytest

from tsurube.rules import Field
from tsurube.wrappers import Attribute
from tsurube.wrappers.list_cover import agreeing

INGREDIENTS = Attribute("材料", ["卵", "砂糖", "塩", "醤油", "玉ねぎ", "バター", "牛乳", "酒"])
DISHES = [
    [
        ("鶏もも肉", "300g"),
        ("玉ねぎ", "1個"),
        ("卵", "3個"),
        ("醤油", "大さじ2"),
        ("酒", "大さじ1"),
    ],
    [("薄力粉", "120g"), ("卵", "2個"), ("牛乳", "200ml"), ("砂糖", "40g"), ("バター", "20g")],
    [
        ("豚バラ肉", "250g"),
        ("大根", "1/2本"),
        ("醤油", "大さじ3"),
        ("砂糖", "小さじ2"),
        ("塩", "少々"),
    ],
    [
        ("ぶり", "2切れ"),
        ("かぶ", "3個"),
        ("ゆず", "1個"),
        ("味噌", "大さじ2"),
        ("みりん", "小さじ1"),
    ],
]


def page(at, body):
    steps = f"<li>{DISHES[at][0][0]}を鍋に入れて、弱火で{at + 5}分温めます。<li>器に盛ります。"
    return f"""<title>料理{at} | 台所</title><div class=top><a href=/>ホーム</a></div>
    <div class=post><h1>料理{at}</h1>{body}<h2>作り方</h2><ol>{steps}</ol></div>"""


def lines(at):
    return [f"{name}…{amount}" for name, amount in DISHES[at]]


def items(texts):
    return "".join(f"<li>{text}" for text in texts)


@pytest.mark.parametrize(
    "heading", ["<li>【{}のたれ】", "<li>〔{}のたれ〕", "<li class=group-title>☆{}のたれ"]
)
def test_the_headings_of_a_list_s_groups_are_not_values(learned, heading):
    def recipe(at):
        rows = items(lines(at)[:3]) + heading.format(DISHES[at][3][0]) + items(lines(at)[3:])
        return page(at, f"<h2>材料</h2><ul class=list>{rows}</ul>")

    result = learned([recipe(at) for at in range(3)], INGREDIENTS)
    assert result.values(recipe(3)) == {"材料": lines(3)}


def test_values_that_are_all_in_brackets_stay(learned):
    def recipe(at):
        return page(at, f"<h2>材料</h2><ul>{items(f'【{line}】' for line in lines(at))}</ul>")

    result = learned([recipe(at) for at in range(3)], INGREDIENTS)
    assert len(result.values(recipe(3))["材料"]) == 5


@pytest.mark.parametrize(
    "row", ["<tr><td>{}<td>{}", "<tr><th>●{}<td>{}", "<tr><td>{}<td>・・・<td>{}"]
)
def test_a_name_and_its_amount_in_separate_cells_are_one_value(learned, row):
    def recipe(at):
        return page(
            at, f"<h2>材料</h2><table>{''.join(row.format(*r) for r in DISHES[at])}</table>"
        )

    found = learned([recipe(at) for at in range(3)], INGREDIENTS).values(recipe(3))["材料"]
    assert [value.split()[0] for value in found] == [name for name, _ in DISHES[3]]


def test_the_lists_of_variations_are_left_out(learned):
    def recipe(at):
        tips = items(f"{name}は新しいものを選ぶ" for name, _ in DISHES[at][:3])
        body = f"<h3>こつ</h3><ul>{tips}</ul>" * at + f"<h3>材料</h3><ul>{items(lines(at))}</ul>"
        for n, extra in enumerate(("パセリ", "のり", "ごま")):
            others = [f"{extra}…{at + 2}枚", f"ご飯…{at + n + 1}杯", f"水…{at + 1}{n}ml"]
            # On the new page, only their place tells the variations from the main list.
            others = items(lines(n) if at == 3 else others)
            body += f"<h2>{DISHES[at][n][0]}</h2><h3>材料</h3><ul>{others}</ul>"
        return page(at, body)

    result = learned([recipe(at) for at in range(3)], INGREDIENTS)
    assert result.values(recipe(3)) == {"材料": lines(3)}


def test_wrappers_agree_on_whether_a_heading_s_later_sections_count():
    rules = [Field("b", after="needs"), Field("li", after="needs", once=True), Field("p")]
    assert [rule.once for rule in agreeing(rules)] == [True, True, False]
