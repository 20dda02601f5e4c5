import gc
import random
import re
import weakref
from pathlib import Path

import pytest

from tsurube.errors import UsageError
from tsurube.html import Tree
from tsurube.wrappers import Attribute, learn, list_items
from tsurube.wrappers.choose import rank, shipped
from tsurube.wrappers.dictionary import Clues
from tsurube.wrappers.features import Evidence
from tsurube.wrappers.sample import Sample, SamplePage
from tsurube.wrappers.templates import SAMPLE_PAGES, Grouping

FOODS = "salt sugar eggs butter leeks oats rice milk honey plums dates kale".split()  # noqa: SIM905
INGREDIENTS = Attribute("ingredients", FOODS[:4])


def foods(at):
    chosen = [FOODS[at % 2], FOODS[2 + at % 2], *random.Random(at).sample(FOODS[4:], 3)]
    return [f"{10 * (at + n + 1)} g {food}" for n, food in enumerate(chosen)]


def frame(site, body, head=""):
    menu = "".join(f"<a href=/{site}/{part}>{part}</a> " for part in ("home", "news", "shop", "us"))
    return f"{head}<div class=top>{menu}</div><div class=main>{body}</div><p class=end>{site}"


def recipe(site, at, head=""):
    rows = "".join(f"<li>{food}" for food in foods(at))
    return frame(site, f"<h1>Dish {at}</h1><div class=card><ul class=list>{rows}</ul></div>", head)


def table_recipe(site, at):
    rows = "".join(f"<tr><td>{food}" for food in foods(at))
    return frame(site, f"<h2 class=old>Dish {at}</h2><table class=grid>{rows}</table>")


def news(site, at):
    rows = "".join(f"<li>Our stall number {at}{n} opens on the square this week." for n in range(4))
    body = f"<h1>News {at}</h1><div class=story><span class=day>Today</span><ul>{rows}</ul></div>"
    return frame(site, body)


def page_counts(result):
    return sorted(template.pages for template in result.report.templates)


def test_sites_on_one_system_are_told_apart_by_their_links(learned):
    result = learned([recipe(site, at) for at in range(3) for site in "ab"], INGREDIENTS)
    assert page_counts(result) == [3, 3]
    assert result.values(recipe("a", 7)) == {"ingredients": foods(7)}
    assert result.values(recipe("c", 7)) is None


def test_sites_on_one_system_are_told_apart_by_their_hosts(learned):
    def hosted(site, at):
        return recipe(site, at, f"<link rel=canonical href=https://{site}.example/{at}>")

    result = learned([hosted(site, at) for at in range(2) for site in "ab"], INGREDIENTS)
    assert [one.name for one in result.wrappers.templates] == ["a.example", "b.example"]
    assert result.values(hosted("c", 7)) is None


def test_pages_with_no_link_in_common_are_grouped_by_layout(learned):
    assert page_counts(learned([recipe(f"s{at}", at) for at in range(4)], INGREDIENTS)) == [4]


@pytest.mark.parametrize("count", [2, 8])
def test_one_site_may_have_several_templates(learned, count):
    makers = (recipe, table_recipe, news)
    result = learned([make("a", at) for at in range(count) for make in makers], INGREDIENTS)
    assert result.values(recipe("a", 20)) == {"ingredients": foods(20)}
    assert result.values(table_recipe("a", 21)) == {"ingredients": foods(21)}
    assert result.values(news("a", 22)) is None
    assert sum(one.pages for one in result.report.templates if one.attributes[0].failure) == count


def test_an_optional_part_of_the_main_layout_does_not_decide_the_wrapper(learned):
    def offer(at, extra):
        fixed = "".join(f"<i class={name}></i>" for name in "abcdefgh")
        seller = (
            f"<p class='other seller used stock offer box far new'>Price: <b>${at}.99</b>" * extra
        )
        price = f"<p>Price <span class=now>${at + 2}.47</span>"
        return frame("a", f"<h1>Lamp {at}</h1>{fixed}{seller}{price}")

    pages = [offer(at, at < 17) for at in range(10, 22)]
    result = learned(pages, Attribute("price", ["$10.99", "$11.99", "$19.47", "$13.47"]))
    assert page_counts(result) == [12]
    assert result.values(offer(30, True)) == {"price": ["$32.47"]}


def test_a_template_of_the_site_that_was_never_seen_gets_no_guess(learned):
    result = learned([recipe("a", at) for at in range(3)], INGREDIENTS)
    assert result.values(news("a", 1)) is None


def test_copies_of_a_page_do_not_make_its_values_part_of_the_template(learned):
    result = learned([recipe("a", 0)] * 5 + [recipe("a", 1)], INGREDIENTS)
    assert result.values(recipe("a", 7)) == {"ingredients": foods(7)}


def test_only_a_sample_is_kept_and_no_tree_but_the_first_few():
    grouping, trees = Grouping(), []
    for at in range(3 * SAMPLE_PAGES):
        grouping.add(str(at), tree := Tree(recipe("a", at) + " " * 500_000))
        trees.append(weakref.ref(tree))
    del tree
    gc.collect()
    ((layout,),) = [family.layouts for family in grouping.families()]
    assert (layout.count, len(layout.sample)) == (3 * SAMPLE_PAGES, SAMPLE_PAGES)
    assert not any(tree() for tree in trees[4:])


def test_a_page_keeps_the_encoding_of_its_header():
    html = "<ul><li>{}<li>砂糖 {}g<li>{} 1個</ul>"
    rows = [("卵 2個", 5, "梨"), ("塩 少々", 8, "柿")]
    pages = [("", Tree(html.format(*row).encode("euc-jp"), encoding="euc-jp")) for row in rows]
    report = learn(pages, [Attribute("材料", ["卵", "砂糖", "塩"])]).report
    assert report.templates[0].attributes[0].samples[:3] == ["卵 2個", "砂糖 5g", "梨 1個"]


def test_values_of_one_site_extend_the_dictionary_for_another(learned):
    def bare(at):
        names = random.Random(at).sample(FOODS[4:], 4)
        tags = "".join(f"<i>{word}{at}</i> " for word in ("quick", "cheap", "warm", "plain"))
        return f"<center>{tags}</center><dl>{''.join(f'<dd>{name}' for name in names)}</dl>", names

    pages = [recipe("a", at) for at in range(6)] + [bare(at)[0] for at in range(3)]
    attribute, (new, names) = Attribute("x", FOODS[:4]), bare(9)
    assert learned(pages, attribute).values(new) != {"x": names}
    extended = learned(pages, attribute, extend=True)
    assert extended.values(new) == {"x": names}
    assert set(FOODS[:4]) < set(extended.words["x"]) <= set(FOODS)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    "html",
    [
        "",
        "<frameset><frame src=a></frameset>",
        "salt",
        "<div>" * 600 + "salt",
        "<o:p class='a:b 1x \"' id='x y'>salt</o:p><td{x} align='\"'>{0} eggs",
    ],
)
def test_odd_pages_are_counted_and_break_nothing(learned, html, method):
    result = learned([html, html + "<p>sugar"], INGREDIENTS, method=method)
    assert sum(page_counts(result)) == 2
    assert result.values("<main class=other><table><td>salt") is None


def test_progress_is_told(learned):
    notes = []
    learned([recipe("a", at) for at in range(100)], INGREDIENTS, progress=notes.append)
    assert notes == ["read 100 pages", "learning group 1 of 1"]


@pytest.mark.parametrize(
    ("attributes", "method"),
    [([], "default"), ([INGREDIENTS] * 2, "default"), ([INGREDIENTS], "x")],
)
def test_wrong_usage_is_refused(attributes, method):
    with pytest.raises(UsageError):
        learn([], attributes, method=method)


def test_the_shipped_models_were_trained_on_today_s_features():
    evidence = Evidence(Sample([SamplePage(Tree("<p>eggs"))]), Clues(Attribute("x", ["eggs"])))
    (best,) = rank(evidence, shipped().wrappers)
    assert set(shipped().wrappers.trees.features) == set(best.signs)
    assert tuple(shipped().items.features) == list_items.FEATURES


def test_the_manual_s_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "wrappers.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(example, {})
