import pytest

from tsurube.html import Tree
from tsurube.wrappers import labelled_values

EXPECTED = {"Author": "Ann Hale", "Year": "1914"}


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Author<td>Ann Hale<tr><th>Year<td>1914</table>",
        "<table><tr><td>Author<td><a href=/a>Ann</a> Hale<tr><td>Year<td>1914</table>",
        "<table><tr><td><b>Author</b><td>Ann Hale<td><b>Year</b><td>1914</table>",
        "<table><tr><td>Author<td>:<td>Ann Hale<tr><td>Year<td>：<td>1914</table>",
        "<table><tr><th>Author<th>Year<tr><td>Ann Hale<td>1914</table>",
        "<dl><dt>Author:<dd>Ann Hale<dt>Year<dd>1914</dl>",
        "<p>Author: Ann Hale<br>Year：1914",
        "<p><b>Author:</b> Ann Hale, <b>Year:</b> 1914",
        "<div>Author:</div><div>Ann Hale</div><div>Year:</div><div>1914</div>",
        "<h1>Dune: Messiah</h1><p>Author: Ann Hale<p>Year: 1914<p>Open 9:30<p>https://a.example",
        "<div role=dialog><p><code>j</code>: Next</div><p>Author: Ann Hale<p>Year: 1914",
        "<nav>Go to: top</nav><p>Author: Ann Hale<p>Year: 1914<footer>Phone: 555</footer>",
    ],
)
def test_pairs_of_one_page(html):
    assert labelled_values([Tree(html)]) == [EXPECTED]


def test_a_list_with_a_header_row_has_no_pairs():
    html = "<table><tr><th>Title<th>Year<tr><td>Dune<td>1965<tr><td>Emma<td>1815</table>"
    assert labelled_values([Tree(html)]) == [{}]


def test_a_block_that_every_page_has_is_the_site_s_but_one_equal_value_is_not():
    page = "<p>Author: {}<p>Format: Paperback" + "<p>Text" * 6 + "<p>Phone: 555<p>Fax: 556"
    found = labelled_values([Tree(page.format(name)) for name in ("Ann", "Tom")])
    assert found == [{"Author": name, "Format": "Paperback"} for name in ("Ann", "Tom")]


@pytest.mark.parametrize(
    "html",
    ["<p>Price: {}", "<p>Price:<p>{}", "<dl><dt>Price<dd>{}</dl>", "<table><tr><th>Price<td>{}"],
)
def test_raised_cents_are_cents(html):
    assert labelled_values([Tree(html.format("$10<sup>99</sup>"))]) == [{"Price": "$10.99"}]
