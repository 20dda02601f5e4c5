"""A reading that wins by its looks alone comes with a warning, and one with support doesn't."""

from math import log

import pytest

from tsurube.html import Tree
from tsurube.records import find_records
from tsurube.records.lists.candidates import Candidate
from tsurube.records.lists.doubts import weigh
from tsurube.records.lists.outline import Outline
from tsurube.records.lists.rank import Ranked
from tsurube.records.lists.readings import NoList, OneItem

OUTLINE = Outline(Tree("<p>Kokoro<p>Botchan<p>Sanshiro"))
ROWS = list(OUTLINE.root.kids)
SEVERAL, LONE, ITEM = Candidate(ROWS), Candidate(ROWS[:1]), OneItem(OUTLINE.root, ROWS[0])


def warning(reading, chance, signs):
    ranked = [Ranked(log(chance), reading, signs), Ranked(log(1 - chance), NoList(), {})]
    confidence, doubt = weigh(OUTLINE, ranked)
    assert confidence == pytest.approx(chance)
    return doubt


@pytest.mark.parametrize(
    ("reading", "chance", "signs"),
    [
        (SEVERAL, 0.5, {"as many as stated": 1}),
        (SEVERAL, 0.75, {}),
        (LONE, 0.85, {}),
        (SEVERAL, 0.85, {"lacks the typed query": 1, "all of the page": True}),
        (SEVERAL, 0.99, {"under a denial": 1}),
        (ITEM, 0.99, {"item, lacks the query": True}),
    ],
)
def test_reading_without_support_is_doubted(reading, chance, signs):
    assert "it may be a page with no list" in warning(reading, chance, signs)


@pytest.mark.parametrize(
    ("reading", "chance", "signs"),
    [
        (SEVERAL, 0.75, {"as many as stated": 1}),
        (SEVERAL, 0.85, {}),
        (SEVERAL, 0.6, {"all of the page": True}),
        (LONE, 0.6, {"shows the query": 1.0}),
        (LONE, 0.95, {}),
        (SEVERAL, 0.99, {"under a denial": 1, "shows the query": 0.75}),
        (SEVERAL, 0.99, {"under a denial": 1, "after the count": 0.8}),
        (ITEM, 0.6, {"item, lacks the query": False}),
    ],
)
def test_reading_with_support_or_a_clear_lead_is_not(reading, chance, signs):
    assert warning(reading, chance, signs) is None


def test_rival_that_is_much_the_same_list_needs_only_the_lower_bar():
    shorter = Ranked(log(0.3), Candidate(ROWS[:2]), {})
    ranked = [Ranked(log(0.695), SEVERAL, {"lacks the typed query": 1}), shorter]
    assert weigh(OUTLINE, [*ranked, Ranked(log(0.005), NoList(), {})])[1] is None


def test_terse_links_that_are_all_of_a_page_are_no_menu():
    titles = ["amber amber", "amber amber amber amber", "庭の 庭の"]
    page = "".join(f"<a href=/b/{n}>{title}</a><br><br>1円<hr>" for n, title in enumerate(titles))
    assert [record.title for record in find_records(Tree(f"<div>{page}</div>")).records] == titles
