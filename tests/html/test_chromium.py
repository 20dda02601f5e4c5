"""Random tag soup gives the tree that Chromium builds. TSURUBE_SEEDS sets how many batches."""

import os
from random import Random

import pytest

from tsurube.html import Element, Text, Tree

SEEDS = int(os.environ.get("TSURUBE_SEEDS", "10"))
PAGES_A_SEED = 100
TAGS = """a b i font nobr span p div center h1 h2 ul li dl dt dd pre br hr img table table tr tr td
td th tbody caption col form input select option optgroup textarea button label title script style
svg math body html head marquee object ruby rt"""
ATTRIBUTES = ["", "", "", " a=1", ' B="x&amp;y" b=2', " c='&copy=3' d", " type=hidden", "/"]
TEXTS = ["x", " ", "\n", "本", "&nbsp;", "&amp", "&#x80;", "&notit;", "<", "<!-- c -->", "\r\n"]

# Comments are left out, and the texts on either side of one are joined.
OUTLINE = """(pages) => pages.map((page) => {
  const outline = (node) => node.nodeType == 3 ? node.data : node.nodeType != 1 ? "" :
    `<${node.localName}${[...node.attributes].map((a) => ` ${a.name}=${a.value}`).join("")}>` +
    [...node.childNodes].map(outline).join("") + "</>";
  return outline(new DOMParser().parseFromString(page, "text/html").documentElement);
})"""


def soup(random):
    def piece():
        tag, roll = random.choice(TAGS.split()), random.random()
        if roll < 0.3:
            return random.choice(TEXTS)
        return f"</{tag}>" if roll < 0.5 else f"<{tag}{random.choice(ATTRIBUTES)}>"

    return random.choice(["", "<!doctype html>"]) + "".join(piece() for _ in range(25))


def outline(node):
    if type(node) is not Element:
        return node.data if type(node) is Text else ""
    attributes = "".join(f" {name}={node.attr(name)}" for name in node.attrs)
    return f"<{node.tag}{attributes}>{''.join(map(outline, node.children))}</>"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_markup_is_parsed_as_chromium_parses_it(chromium_page, seed):
    random = Random(seed)
    pages = [soup(random) for _ in range(PAGES_A_SEED)]
    for page, expected in zip(pages, chromium_page.evaluate(OUTLINE, pages), strict=True):
        assert outline(Tree(page.encode(), encoding="utf-8").document.root) == expected, page
