import pytest

from tsurube.html import Tree
from tsurube.html.inert import inert


@pytest.mark.parametrize(
    "markup",
    [
        "<script>gone()</script>",
        "<style>p { background: url(gone) }</style>",
        '<link rel="stylesheet" href="gone"><meta http-equiv="refresh" content="0;url=gone">',
        '<img src="gone" srcset="gone 2x" onerror="gone()">',
        '<a href="gone" ping="gone">link</a>',
        '<form action="gone"><input type="image" src="gone" formaction="gone"></form>',
        '<table background="gone"><tr><td style="background: url(gone)">cell</table>',
        '<iframe src="gone"></iframe><object data="gone"></object><video poster="gone"></video>',
        '<svg><image href="gone"/></svg>',
        '<input type="hidden" value="gone"><input type="password" value="gone">',
        '<p hidden>gone</p><p data-mark="gone">forged</p>',
    ],
)
def test_nothing_that_runs_loads_or_is_secret_is_left(markup):
    shown = inert(Tree(f"<p>kept</p>{markup}"), {})
    assert "<p>kept</p>" in shown
    assert "gone" not in shown


def test_marks_go_on_a_copy():
    tree = Tree("<p>一<p>二".encode("euc_jp"), encoding="euc-jp")
    assert inert(tree, {tree.body.select("p")[1]: "x"}) == '<p>一</p><p data-mark="x">二</p>'
    assert not tree.body.select("[data-mark]")
