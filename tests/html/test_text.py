import pytest

from tsurube.html import Tree, fold, text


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
    ],
)
def test_text_is_what_a_reader_sees(markup, shown):
    assert text(Tree(markup).body) == shown


@pytest.mark.parametrize(
    ("one", "other"), [("ＡＢＣ　１", "abc 1"), ("ｶﾞｲﾄﾞ", "ガイド"), ("Straße", " STRASSE")]
)
def test_case_width_and_spacing_make_no_difference(one, other):
    assert fold(one) == fold(other)
