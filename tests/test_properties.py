from hypothesis import given, settings
from hypothesis import strategies as st

import tsurube
from tsurube.files import save_json
from tsurube.html import Tree
from tsurube.records import Hints, find_records
from tsurube.searching.query import Query
from tsurube.searching.site import SharedField, Site, SiteFile
from tsurube.sites.file import load_sites

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PIECES = [
    *(f"<{tag}>" for tag in "table tr td th ul li dl dt dd div p b h2 br hr label form".split()),  # noqa: SIM905
    *(f"</{tag}>" for tag in "table tr td ul li div a select label form".split()),  # noqa: SIM905
    '<form method=post action="http://[bad">',
    "<input name=q>",
    "<input type=radio name=r>",
    "<input type=range min=5 max=1 step=0 name=n>",
    "<input type=submit value=Next>",
    "<select name=s><option>Title<option>Author",
    "<td colspan=99999999999 rowspan=0>",
    '<a href="?page=2">',
    '<a href="javascript:go(2)">',
    '<a href="//[">',
    "<meta charset=shift_jis>",
    '<base href="%zz://">',
    *("1", "2", "Next", "次へ", "1,980円", "令和6年3月1日", "Author:", "²", "0 results", " "),
]
markup = st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=6), max_size=80)


@seeded
@given(markup.map(b"".join), st.sampled_from([None, "https://a.example/?page=1"]))
def test_any_bytes_parse_or_raise_one_of_our_errors(data, url):
    try:
        page = tsurube.parse(data, url)
        rows = [(form.row(), form.schema, form.request()) for form in page.forms]
        records, following = page.records, page.next_page
    except tsurube.TsurubeError:
        return
    assert [row["index"] for row, _, _ in rows] == list(range(len(rows)))
    assert all(record.typed.keys() <= record.fields.keys() for record in records)
    assert following is None or following.method in ("GET", "POST")


LAYOUTS = [
    ("<ul>{}</ul>", '<li><a href="/b/{0}">{1}</a> <span class="by">{2}</span> {3}</li>'),
    ("<table>{}</table>", '<tr><td><a href="/b/{0}">{1}</a><td>{2}<td>{3}</tr>'),
    ("<dl>{}</dl>", '<dt><a href="/b/{0}">{1}</a></dt><dd>Author: {2}</dd><dd>{3}</dd>'),
    ("<div>{}</div>", '<a href="/b/{0}">{1}</a><br>{2}<br>{3}<hr>'),
]
words = st.lists(st.sampled_from(["amber", "Garden", "庭の", "of", "Oslo"]), min_size=2, max_size=5)
book = st.tuples(words.map(" ".join), st.sampled_from(["", "Kafka", "漱石"]), st.integers(1, 9999))


@seeded
@given(st.sampled_from(LAYOUTS), st.lists(book, min_size=3, max_size=8))
def test_rule_gives_back_the_records_that_it_was_inferred_from(layout, books):
    items = (layout[1].format(n, *book[:2], f"{book[2]}円") for n, book in enumerate(books))
    html = layout[0].format("".join(items))
    inferred = find_records(Tree(html))
    again = find_records(Tree(html), Hints(rule=inferred.rule))
    assert inferred.records
    assert (again.records, again.reinferred) == (inferred.records, False)


@seeded
@given(st.text(), st.text(), st.lists(st.text(), max_size=3).map(tuple))
def test_site_file_survives_a_round_trip(tmp_path_factory, name, word, values):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    probe = Query(word, ((name, word),))
    site = Site(name, "https://a.example/", probe=probe, samples={word: values})
    file = SiteFile(fields=(SharedField(word, {name: word}),), sites=(site,))
    save_json(path, file)
    assert load_sites(path) == file
