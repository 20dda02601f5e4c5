import pytest

from tsurube.html import Tree, fold, is_shown, text
from tsurube.html.layout import hidden_in, placed_lines, revealed


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("Ko<b>ko</b>ro", "Kokoro"),
        ("<p>a</p><p>b<br>c</p><table><td>d<td>e</table>", "a b c d e"),
        (" a\n&nbsp;　b ", "a b"),
        ("a<script>x</script><style>x</style><!-- x --><template>x</template>", "a"),
        ("a<select><option>x</select><textarea>x</textarea><svg><text>x</text></svg>", "a"),
        ("<ruby>釣瓶<rp>(<rt>つるべ<rp>)</ruby>", "釣瓶"),
        ("a<i hidden>x</i><i style='DISPLAY : none'>x</i><i style=visibility:hidden>x</i>", "a"),
        ("a<i class='x d-none'>x</i><i class='hidden md:block'>b</i>", "ab"),
        ("<span>2</span><span>eggs</span>", "2 eggs"),
        ("<a>Ann</a><img><i class=icon></i><a>Bo</a>", "Ann Bo"),
        ("<b>10</b><b>1</b>", "10 1"),
        ("<span>$</span><span>5</span>", "$5"),
        ("<b>gar</b><b>den</b>", "garden"),
        ("<span class=highlight>gar</span><span>den</span>", "garden"),
        ("<span>gar</span><wbr><span>den</span>", "garden"),
        ("<ruby>釣<rt>つる</ruby><ruby>瓶<rt>べ</ruby>", "釣瓶"),
    ],
)
def test_text_is_what_a_reader_sees(markup, shown):
    assert text(Tree(markup).body) == shown


@pytest.mark.parametrize(
    ("one", "other"), [("ＡＢＣ　１", "abc 1"), ("ｶﾞｲﾄﾞ", "ガイド"), ("Straße", " STRASSE")]
)
def test_case_width_and_spacing_make_no_difference(one, other):
    assert fold(one) == fold(other)


def test_run_of_siblings_is_read_with_its_own_breaks():
    assert text(Tree("<dt>a</dt><dd>b</dd><dd hidden>c</dd>").body.children) == "a b"


def test_lines_know_their_blocks_and_may_include_closed_tabs():
    body = Tree("<div>a<p>b <i hidden>x</i></p>c<br>d<section hidden>e</section></div>").body
    found = [(line.text, line.block.tag) for line in placed_lines(body, hidden_blocks=True)]
    assert found == [("a", "div"), ("b", "p"), ("c", "div"), ("d", "div"), ("e", "section")]
    assert len(placed_lines(body)) == 4


def test_element_is_shown_only_if_all_around_it_are():
    body = Tree("<div hidden><p style='border:none'><a></a></div><p style='border:none'><a>").body
    assert [is_shown(link) for link in body.select("a")] == [False, True]


def test_text_can_keep_what_only_a_class_hides():
    body = Tree("a <i class=hidden>b</i> <i hidden>c</i>").body
    assert text(body, hidden_in(body, by_class=False)) == "a b"


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("<tr><td>a<tr hidden><td>b<tr class=d-none><td>c", "abc"),
        ("<tbody style='display:none'><tr><td>a<tr><td>b", "ab"),
        ("<tr><td>a<tr hidden><td>x<tr><td>b<tr hidden><td>y", "ab"),
        ("<tr><td>a<td><tr hidden><td colspan=2>details", "a"),
        ("<tr><td>a<tr hidden><td>{{ title }}", "a"),
        ("<tr><td>a<tbody hidden><tr><td>a", "a"),
        ("<tr><td>a<tr hidden=rendered><td>filtered out", "a"),
    ],
)
def test_rows_that_wait_for_a_script_are_told_from_other_hidden_ones(rows, kept):
    found = revealed(Tree(f"<table>{rows}</table>").body.select("tr"))
    assert "".join(map(text, found)) == kept
