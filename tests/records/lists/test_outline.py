"""The outline sees what `html.layout` sees, and skims only what is safe to skim."""

from random import Random

import pytest

from tsurube.html import Tree, lines, text
from tsurube.records.lists.outline import Outline

TAGS = ["div", "p", "span", "b", "mark", "a href=/x", "script", "select", "span hidden"]
TAGS += ["span class=d-none", "em style='display:none'", "label class=sr-only"]
LEAVES = ["2", "eggs", " and ", "\n", "<br>", "<img>", "<hr>", "<i></i>", "<div></div>", "<!-- -->"]


def markup(random, depth):
    if not depth or random.random() < 0.3:
        return random.choice(LEAVES)
    tag = random.choice(TAGS)
    inside = "".join(markup(random, depth - 1) for _ in range(random.randint(1, 3)))
    return f"<{tag}>{inside}</{tag.split()[0]}>"


def test_lines_are_those_of_the_layout():
    for seed in range(400):
        tree = Tree(markup(Random(seed), 4))
        outline = Outline(tree)
        assert outline.lines == lines(tree.body), tree.data
        assert outline.text(outline.root) == text(tree.body), tree.data


def test_only_the_first_records_are_measured():
    card = "<li><h3><a href=/b/{0}>Book {0}</a></h3><p>By <b>Ann</b></p>"
    (items,) = Outline(Tree(f"<ul>{''.join(map(card.format, range(6)))}</ul>")).root.kids
    assert [box.copied for box in items.kids] == [False] * 3 + [True] * 3
    assert [box.href for box in items.kids] == [f"/b/{n}" for n in range(6)]


@pytest.mark.parametrize(("frame", "is_read"), [("menu", False), ("menu-open", True)])
def test_a_big_menu_is_skipped_but_not_a_page_that_is_named_like_one(frame, is_read):
    links = "".join(f"<a href=/{n}>Shelf {n}</a> " for n in range(20))
    others = "" if is_read else links
    outline = Outline(Tree(f"<div class={frame}><p>Shelves</p>{links}</div>{others}"))
    assert ("Shelves" in outline.lines) == is_read
