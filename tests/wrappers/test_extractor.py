import subprocess
import sys
from itertools import product

import pytest

from tsurube.errors import InputError
from tsurube.files import load_json, save_json
from tsurube.html import Tree
from tsurube.rules import Field, Rule
from tsurube.wrappers import FORMAT, VERSION, Extractor, Template, Wrappers
from tsurube.wrappers.signatures import marks, signature


def wrapper(selector, **keys):
    return Field("x", selector=selector, **keys)


def wrappers(*fields, **keys):
    return Wrappers(templates=[Template("shop", Rule(fields=fields, **keys))])


def extract(html, *rules):
    return (Extractor(wrappers(*rules)).extract(Tree(html)) or {}).get("x")


SECTIONS = "<h2>Needs</h2><p>a<h3>More</h3><p>b<h2>Steps</h2><p>c"
BOLD_SECTIONS = "<p><b>Needs</b><p>a<p>Sauce:<p>b<p><b>Steps</b><p>c"


@pytest.mark.parametrize(
    ("html", "options", "expected"),
    [
        ("<p>2 <b>e</b>ggs<br>salt<script>x</script>", {}, ["2 eggs salt"]),
        ("<p><span>2</span><span>eggs</span>", {}, ["2 eggs"]),
        ("<p>a<span hidden>b</span>", {}, ["a"]),
        ("<p>• 2 <b>eggs</b><br><br>- salt", {"take": "lines"}, ["2 eggs", "salt"]),
        ("<p><b>By</b>: Ann<br>Tom", {"take": "nodes"}, ["Ann", "Tom"]),
        ("<p>a<br>b<p>c<p>d<br>e", {"take": "nodes", "nth": 2}, ["b", "e"]),
        ("<h3>Year</h3><p>1914<h3>ＡＵＴＨＯＲＳ：</h3><p>Ann", {"label": "Author"}, ["Ann"]),
        ("<h3>Designer</h3><p>Ann<h3>Design</h3><p>Plain", {"label": "Design"}, ["Plain"]),
        ("<p>$10<sup>99</sup><sup>[1]</sup><i class=sr-only> dollars</i>", {}, ["$10.99"]),
        ("<p><b>Make</b>: Sun<p><b>Model</b>: T9", {"label": "Make", "take": "nodes"}, ["Sun"]),
        ("<h3>ISBN-10</h3><p>1<h3>ISBN</h3><p>2", {"label": "ISBN"}, ["2"]),
        ("<h3>Cast</h3><p>Ann<p>Tom<h3>Crew</h3><p>Li", {"label": "Cast"}, ["Ann", "Tom"]),
        (SECTIONS, {"after": "needs"}, ["a", "b"]),
        (SECTIONS + "<h2>Needs</h2><p>d", {"after": "needs"}, ["a", "b", "d"]),
        (
            f"<h2>Needs</h2><h2>Also</h2>{SECTIONS * 2}",
            {"after": "needs", "once": True},
            ["a", "b"],
        ),
        (BOLD_SECTIONS, {"after": "needs"}, ["a"]),
        (BOLD_SECTIONS, {"after": "needs", "until": "steps", "skip_headings": True}, ["a", "b"]),
        ("<p>salt<p>stir it well", {"max_length": 5}, ["salt"]),
        ("<p>2 eggs<p>salt</p>Then<p>stir<p>bake", {"cues": ("0",)}, ["2 eggs", "salt"]),
        ("<p>By Ann for Tern<p>Other", {"left": "By", "right": " for"}, ["Ann"]),
        ("<p>卵、 塩、", {"split": ("、",)}, ["卵", "塩"]),
        ("<p>Now $5.00 only", {"extract": "money"}, ["$5.00"]),
        ("<p>a<p>b", {"position": 1}, ["a"]),
        ("<p>a<p>b", {"position": -1}, ["b"]),
        ("<p>a<p>b", {"position": 3}, None),
        ("<p>a, b; c", {"split": (",", ";"), "position": -2}, ["b"]),
        ("<p>Knopf 12010, 2010", {"extract": "year"}, ["2010"]),
        ("<p>2 <a class=shop>$1</a> eggs", {"without": ".shop"}, ["2 eggs"]),
        ("<p title=a></p><p>b<p title=c>d", {"attribute": "title"}, ["a", "c"]),
        ("<p title=a>x</p><b>By</b><p title=c>d", {"attribute": "title", "label": "By"}, ["c"]),
        ("<p>a<p>a", {}, ["a", "a"]),
        ("<div>a</div>", {}, None),
    ],
)
def test_each_key_of_a_wrapper(html, options, expected):
    assert extract(html, wrapper("p", **options)) == expected


def test_a_marked_part_of_a_value_is_not_a_value_again():
    assert extract("<span>2 <span>eggs</span></span> <span>salt", wrapper("span")) == [
        "2 eggs",
        "salt",
    ]


def test_wrappers_add_up_in_reading_order_and_take_no_text_twice():
    html = "<p>a</p><div>b</div><p><i>c</i></p>"
    assert extract(html, wrapper("p"), wrapper("div"), wrapper("i")) == ["a", "b", "c"]


def test_a_fallback_serves_only_where_nothing_was_found():
    rules = wrapper("p"), wrapper("div", fallback=True)
    assert extract("<p>a</p><div>b</div>", *rules) == ["a"]
    assert extract("<div>b</div>", *rules) == ["b"]


def test_extracting_does_not_import_the_code_that_learns():
    code = "import sys; from tsurube.wrappers import Extractor; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tsurube.wrappers.extractor" in loaded
    assert {"tsurube.wrappers.learning", "tsurube.wrappers.sample"}.isdisjoint(loaded)


def test_an_invalid_selector_is_named():
    with pytest.raises(InputError, match=r'"x" in template "shop".*p\[\['):
        Extractor(wrappers(wrapper("p[[")))


@pytest.mark.parametrize(
    ("given", "named"),
    [
        (wrappers(wrapper("p", without="[[")), "not a valid CSS selector"),
        (wrappers(wrapper("")), "not a valid CSS selector"),
        (wrappers(wrapper("p", header="Price")), '"header" is for a site\'s records'),
        (wrappers(wrapper("p"), run=True), '"run" is for a site\'s records'),
    ],
)
def test_an_edit_that_cannot_be_obeyed_is_an_error(given, named):
    with pytest.raises(InputError, match=named):
        Extractor(given)


def test_a_scope_confines_the_wrappers_and_an_address_is_made_absolute():
    tree = Tree("<a href=a>A</a><main><a href=b>B</a></main>", "https://shop.example/")
    extractor = Extractor(wrappers(wrapper("a", attribute="href"), scope="main"))
    assert extractor.extract(tree) == {"x": ["https://shop.example/b"]}


def test_the_file_loads_as_it_was_saved_and_a_misspelt_key_is_refused(tmp_path):
    path, saved = tmp_path / "wrappers.json", wrappers(wrapper("p", label="Author", cues=("g",)))
    save_json(path, saved)
    assert load_json(path, Wrappers, name=FORMAT, version=VERSION) == saved
    path.write_text(path.read_text().replace('"label"', '"lable"'))
    with pytest.raises(InputError, match="lable"):
        load_json(path, Wrappers, name=FORMAT, version=VERSION)


def test_a_bare_page_s_template_does_not_take_the_pages_that_have_more():
    def tree(*counts):
        names = map("".join, product("abcdefghijklmnop", repeat=2))
        classes = " ".join(list(names)[slice(*counts)])
        return Tree(f'<p class="{classes}">value', "https://shop.example/")

    bare = Template("bare", Rule(), [signature([marks(tree(0, 100))])])
    item = Template("item", Rule(fields=(wrapper("p"),)), [signature([marks(tree(0, 200))])])
    extractor = Extractor(Wrappers(templates=[bare, item]))
    assert [extractor.template(tree(0, n)).name for n in (100, 180)] == ["bare", "item"]
