import pytest

from tsurube.html import Tree


def grid(rows):
    tree = Tree(f"<table>{rows}</table>")
    return tree.grid(tree.body.select_one("table"))


@pytest.mark.parametrize(
    ("rows", "picture"),
    [
        ("<tr><th>a<td>b<tr><td>c", ["ab.", "c.."]),
        ("<tr><td colspan=2>a<td>b", ["aab"]),
        ("<tr><td>a<td rowspan=2>b<tr><td>c<td>d", ["ab.", "cbd"]),
        ("<tr><td rowspan=2 colspan=2>a<tr><td>b", ["aa.", "aab"]),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["abc", "d.c"]),
        ("<tr><td rowspan=0>a<tr><td>b<tbody><tr><td>c", ["a..", "ab.", "c.."]),
        ("<thead><tr><td rowspan=9>a<tbody><tr><td>b", ["a..", "b.."]),
        ("<tr><td colspan=0>a<td colspan=x>b<td colspan=-2>c", ["abc"]),
        ("<tr><td colspan=' 2px'>a<td>b", ["aab"]),
        ("<tr><td>a<table><tr><td>x<td>y</table><td>b", ["ab."]),
    ],
)
def test_cells_cover_their_spans(rows, picture):
    table = grid(rows)
    slots = [[table.at(row, column) for column in range(3)] for row in range(len(table.rows))]
    assert ["".join(c.element.text[0] if c else "." for c in row) for row in slots] == picture


def test_huge_spans_are_capped():
    first, second = grid(f"<tr><td colspan={'9' * 50} rowspan=999999><td>").rows[0]
    assert (first.rows, second.column) == (1, 1000)


def test_rows_that_each_add_an_endless_cell_stay_short():
    tree = Tree("<table>" + "<tr><td rowspan=0>a" * 500)
    assert max(map(len, tree.grid(tree.body.select_one("table")).rows)) == 101
