import pytest

from tsurube.html import Tree
from tsurube.wrappers import Attribute, Wrapper
from tsurube.wrappers.clues import Clues
from tsurube.wrappers.doubt import doubt
from tsurube.wrappers.features import Evidence
from tsurube.wrappers.sample import Sample, SamplePage

PAGES = [
    "<h1>Dal</h1><h2>Ingredients</h2><ul><li>200 g of red lentils<li>3 onions, fried in a pan</ul>",
    "<h1>Soup</h1><h2>Ingredients</h2><ul><li>3 leeks, sliced<li>30 g of salted butter</ul>",
]


@pytest.mark.parametrize(
    ("name", "words", "selector", "confidence", "reason"),
    [
        ("x", ["leeks", "butter"], "li", 0.2, None),
        ("x", ["pan", "huevos"], "li", 0.4, 'only "pan", and the confidence is 0.40'),
        ("x", ["leeks"], "li", 0.6, None),
        ("ingredients", ["卵", "砂糖"], "li", 0.6, None),
        ("ingredients", ["卵", "砂糖"], "li", 0.4, "no known value, and the confidence"),
        ("isbn", ["9780306406157"], "li", 0.9, "neither its label nor its shape"),
        ("rating", ["G", "A", "PG"], "li", 0.9, "neither its label nor its shape"),
        ("x", ["ingredients"], "h2", 0.9, "the same on every page"),
        ("x", ["Stew", "Pie"], "h1", 0.6, None),
        ("title", ["Moby Dick, or The Whale"], "h1", 0.2, None),
    ],
)
def test_confidence_counts_as_far_as_the_words_bear_it_out(
    name, words, selector, confidence, reason
):
    sample = Sample([SamplePage(Tree(page)) for page in PAGES])
    found = doubt(Evidence(sample, Clues(Attribute(name, words))), [Wrapper(selector)], confidence)
    assert reason in found if reason else found is None


def test_a_label_and_the_shape_together_need_no_known_value():
    sample = Sample([SamplePage(Tree(f"<b>ISBN:</b> <i>978-030726999{n}</i>")) for n in (1, 2)])
    clues = Clues(Attribute("isbn", ["9783161484100", "9780596520687"]))
    assert doubt(Evidence(sample, clues), [Wrapper("i")], 0.3) is None


def test_a_date_is_no_publisher_whatever_its_label():
    pages = [SamplePage(Tree(f"<b>Published</b> <i>April {n}, 2021</i>")) for n in (1, 2)]
    evidence = Evidence(Sample(pages), Clues(Attribute("publisher", ["Knopf", "Tor Books"])))
    assert "date" in doubt(evidence, [Wrapper("i", label="Published")], 0.9)
