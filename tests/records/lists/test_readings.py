"""What a page is taken for, and that its list is taken whole."""

import pytest
from record_pages import BOOKS, FRAME, find, titles

from tsurube.errors import LimitError
from tsurube.html import Tree

TITLES = [book[0] for book in BOOKS]
LIVE = {"query": ("moon",), "before": Tree(FRAME.format(""))}
PROSE = "The well was dug by hand over three dry summers, and lined with stone from the river. "


def item(n, attributes=""):
    title, author, year, _ = BOOKS[n]
    return f'<li{attributes}><a href="/book/{n}">{title}</a> <span>{author}, {year}</span></li>'


def row(n, attributes=""):
    title, author, year, _ = BOOKS[n]
    return f'<tr{attributes}><td><a href="/book/{n}">{title}</a><td>{author}<td>{year}'


def rich(n):
    title, author, _, price = BOOKS[n]
    inside = (
        f'<img src="/{n}.jpg"><h3><a href="/book/{n}">{title}</a></h3><p>{author}</p><b>{price}</b>'
    )
    return f'<div class="lead">{inside}</div>'


def items(numbers):
    return f"<ul>{''.join(map(item, numbers))}</ul>"


def table(*rows, attributes=""):
    return f"<table{attributes}><tr><th>Title<th>Author<th>Year{''.join(rows)}</table>"


@pytest.mark.parametrize(
    "page",
    [
        f"<h2>Best matches</h2>{rich(0)}{rich(1)}<h2>Other results</h2>{items([2, 3, 4])}",
        f"<p>5 results</p>{rich(0)}{items([1, 2, 3, 4])}",
        table(row(0), row(1), *(row(n, ' style="display:none"') for n in (2, 3, 4))),
        "<p>Loading…</p>" + table(*map(row, range(5)), attributes=" hidden"),
        table(*(row(n, f' class="{"oddRow" if n % 2 else "plain"}"') for n in range(5))),
    ],
    ids=["best and rest", "featured first", "hidden tail", "hidden table", "stripes"],
)
def test_list_is_read_whole_and_so_by_its_rule(page):
    listing = find(FRAME.format(page), **LIVE)
    assert titles(listing) == TITLES
    assert titles(find(FRAME.format(page), rule=listing.rule)) == TITLES


def test_hidden_details_and_patterns_are_no_records():
    details = '<tr hidden><td colspan="3">Shelf 4, ask at the desk'
    pattern = "<tr hidden><td><a href='{{url}}'>{{title}}</a><td>{{author}}<td>{{year}}"
    assert titles(find(table(*(row(n) + details for n in range(5))))) == TITLES
    assert titles(find(table(*map(row, range(5)), pattern))) == TITLES


def test_record_that_lacks_the_others_offer_is_kept():
    offers = [
        "<p class=cost>£5</p><p class=left><i></i> 3</p><form><button>Buy</button></form>"
    ] * 5
    offers[2] = "<i class=cross></i> Unavailable <span class=off>Buy</span>"
    cards = (
        f"<li><h3><a href=/b/{n}>{title}</a></h3><div>{offer}</div>"
        for n, (title, offer) in enumerate(zip(TITLES, offers, strict=True))
    )
    assert titles(find(f"<ol>{''.join(cards)}</ol>")) == TITLES


def test_numbered_heading_starts_each_run_of_rows():
    rows = "".join(
        f"<tr><td><b>Documento {n + 1}</b><tr><td><a href=/{n}.pdf>{b[0]}</a><tr><td>{b[1]}, {b[2]}"
        for n, b in enumerate(BOOKS)
    )
    records = find(f"<table>{rows}</table>").records
    assert [b[0] in r.text and b[1] in r.text for r, b in zip(records, BOOKS, strict=True)] == [
        True
    ] * 5


def test_article_has_no_records():
    sections = "".join(f"<h2>{title}</h2><p>{PROSE * 3}</p><p>{PROSE * 4}</p>" for title in TITLES)
    contents = "".join(f'<li><a href="#p{n}">Part {n}</a>' for n in range(5))
    listing = find(FRAME.format(f"<h1>How the well was dug</h1><ol>{contents}</ol>{sections}"))
    assert (listing.records, listing.says_empty) == ([], False)


@pytest.mark.parametrize(
    "line",
    ['<a href="/{0}?q=zebra">Search for zebra in {0}</a>', '<a href="/in/{0}">{0}</a> (12)'],
)
def test_other_searches_and_counts_are_no_records(line):
    links = "".join(f"<li>{line.format(shelf)}" for shelf in ("Books", "Music", "Films", "Toys"))
    assert not find(FRAME.format(f"<ul>{links}</ul>"), query=("zebra",)).records


@pytest.mark.parametrize("said", ["We couldn't find an exact match.", "Did you mean one of these?"])
def test_what_is_offered_for_want_of_a_match_is_no_result(said):
    listing = find(f"<p>{said}</p>{items(range(5))}", query=("zebra",))
    assert (listing.records, listing.says_empty) == ([], True)


@pytest.mark.parametrize("with_rule", [False, True])
def test_results_for_another_query_come_with_a_warning(with_rule):
    rule = find(items(range(5))).rule if with_rule else None
    page = f"<p>Showing results for <b>moon</b>. No results for mooon.</p>{items(range(5))}"
    listing = find(page, query=("mooon",), rule=rule)
    assert titles(listing) == TITLES
    assert "changed the query" in listing.doubt
    assert find(f"<p>Showing results for moon</p>{items(range(5))}", **LIVE).doubt is None


@pytest.mark.parametrize("with_rule", [False, True])
@pytest.mark.parametrize(
    ("said", "cap"), [("Only the first 10 are listed. Results", 10), ("", None)]
)
def test_cap_is_found_with_or_without_a_rule(with_rule, said, cap):
    rule = find(items(range(5))).rule if with_rule else None
    listing = find(f"{items(range(5))}<p>{said}</p>", rule=rule, **LIVE)
    assert (listing.capped, listing.cap, listing.total) == (cap is not None, cap, None)


@pytest.mark.parametrize("frame", ["div class=table-footer", "nav"])
def test_total_and_cap_beside_a_long_pager_are_read(frame):
    pager = " ".join(f"<a href=?p={n}>{n}</a>" for n in range(2, 16))
    said = "<p>Only the first 100 of 345 results are shown</p>"
    shelves = "<a href=/shelf>Shelf</a>" * 30
    listing = find(f"{items(range(5))}<{frame}>{said}{pager}</{frame.split()[0]}>{shelves}")
    assert (titles(listing), listing.total, listing.cap) == (TITLES, 345, 100)


def test_two_equally_likely_lists_are_a_doubt_and_one_is_none():
    def other(folder, tag):
        cards = (
            f"<{tag}><a href=/{folder}/{b[2]}>{b[0]}</a> {b[1]}, {b[2]}</{tag}>" for b in BOOKS
        )
        return f"<div class={folder}><h2>{folder}</h2><ul>{''.join(cards)}</ul></div>"

    unsure = find(other("films", "li") + other("plays", "li") + other("songs", "li"))
    assert unsure.confidence < 0.55
    assert "--records" in unsure.doubt
    sure = find(FRAME.format(other("films", "li")), **LIVE)
    assert (sure.confidence > 0.9, sure.doubt) == (True, None)


def test_long_table_keeps_every_row_in_order():
    rows = "".join(f"<tr><td>Well {n}<td>{n % 7} m" for n in range(700))
    assert titles(find(f"<table><tr><th>Name<th>Depth{rows}")) == [f"Well {n}" for n in range(700)]


def test_page_of_too_many_elements_is_refused_before_parsing():
    with pytest.raises(LimitError, match="1,500,000 elements"):
        Tree(b"<p>x" * 1_500_001)


def test_rows_in_two_colours_are_not_paired():
    rows = "".join(
        f'<tr class="{"dark" if n % 2 else "light"}"><td>{n} min ago<td><a href=/by/ann>Ann</a>'
        f"<td><a href=/c/{n}>Dig the well, day {n}</a>{'<span>new</span>' * (n == 0)}"
        f"<td><a href=/d/{n}>diff</a> | <a href=/t/{n}>tree</a>"
        for n in range(30)
    )
    listing = find(f"<table>{rows}</table>")
    assert (len(listing.records), listing.doubt) == (30, None)


def test_runs_begin_at_their_titles_under_a_heading_in_the_same_markup():
    runs = "".join(
        f"<div class=head><a href=/c/{n}>{title}</a></div>"
        f"<div class=meta><a href=/d/{n}>diff</a> {author}, {year}</div>"
        f"<div class=body>Note {n}</div>"
        for n, (title, author, year, _) in enumerate(BOOKS)
    )
    records = find(f"<div class=head><a href=/>The log</a></div>{runs}").records
    assert [(r.title, r.text[-6:]) for r in records] == [
        (title, f"Note {n}") for n, title in enumerate(TITLES)
    ]


def test_numbered_steps_of_an_article_are_no_records():
    steps = "".join(f"<h2>Step {n}</h2><p>{PROSE * 4}</p>" for n in range(4))
    assert not find(f"<main><h1>How wells are dug</h1>{steps}</main>").records


def test_advice_about_finding_nothing_is_no_answer():
    assert not find("<p>If the date is in the wrong form, no results are shown.</p>").says_empty


def test_rules_records_outweigh_a_denial_about_something_else():
    rule = find(FRAME.format(table(*map(row, range(5))))).rule
    page = FRAME.format(f"{table(*map(row, range(5)))}<h2>Journals</h2><p>No results found.</p>")
    assert titles(find(page, query=("astronomy",), rule=rule)) == TITLES


def test_header_with_no_rows_says_no_results_beside_a_login_box():
    login = "<form><input name=u><input type=password name=p></form>"
    page = f"<title>List of issues</title>{login}<h1>List of issues</h1>{table()}"
    assert find(page, query=("river",)).says_empty
