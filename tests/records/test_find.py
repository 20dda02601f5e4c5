import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from record_pages import BOOKS, FRAME, URL, cards, fields, find, linked, styled, titles

import tsurube
from tsurube.errors import UsageError
from tsurube.html import Tree
from tsurube.records import find_records, propose_rules

TITLES = [book[0] for book in BOOKS]
HEAD = "<tr><th>Title<th>Author<th>Year"
ROWS = [f'<tr><td><a href="/{n}">{b[0]}</a><td>{b[1]}<td>{b[2]}' for n, b in enumerate(BOOKS)]
ITEM = """<title>Under a Paper Moon - The Well Library</title><h1>Under a Paper Moon</h1>
<table><tr><th>Author<td>Cy Okafor<tr><th>Year<td>1971<tr><th>Publisher<td>Heron Press
<tr><th>ISBN<td>9784003101018</table><p>Two sisters are kept apart for forty years.</p>
<h2>Copies</h2><table><tr><th>Branch<th>Status<th>Due<tr><td>Central<td>On loan<td>2024-05-03
<tr><td>Harbour<td>On the shelf<td></table>"""


def test_header_heading_and_pager_rows_are_no_records():
    group = '<tr><td colspan="3"><b>{}</b>'
    pager = '<tr><td colspan="3"><a href="?p=2">2</a> <a href="?p=2">Next</a>'
    rows = [HEAD, group.format("Fiction"), *ROWS[:2], group.format("Travel"), *ROWS[2:], pager]
    assert titles(find(f"<table>{''.join(rows)}</table>")) == TITLES


def test_pager_row_that_first_appears_on_a_later_page_is_no_record():
    rule = find(f"<table>{HEAD}{''.join(ROWS)}</table>").rule
    later = f'<table>{HEAD}{"".join(ROWS[:2])}<tr><td colspan="3"><a href="?p=1">Back</a></table>'
    assert titles(find(later, rule=rule)) == TITLES[:2]


def test_results_under_group_headings_are_one_list():
    tables = [
        f"<h2>Shelf</h2><table>{HEAD}{''.join(rows)}</table>" for rows in (ROWS[:4], ROWS[4:])
    ]
    assert titles(find("".join(tables))) == TITLES


def test_tables_of_one_row_each_are_one_list():
    assert (
        titles(find("".join(f"<h2>Shelf</h2><table>{HEAD}{row}</table>" for row in ROWS))) == TITLES
    )


def test_grid_is_read_by_cell():
    cell = '<td><img src="/{0}.jpg"><br><a href="/{0}">{1}</a><br>{4}'
    cells = [cell.format(n, *book) for n, book in enumerate(BOOKS)]
    assert (
        titles(find(f"<table><tr>{''.join(cells[:3])}<tr>{''.join(cells[3:])}<td></table>"))
        == TITLES
    )


def test_record_that_has_only_a_title_is_kept():
    items = [f'<li><a href="/{n}">{b[0]}</a> <i class="by">{b[1]}</i>' for n, b in enumerate(BOOKS)]
    items[-1] = items[-1].partition(" <i")[0]
    assert titles(find(f"<ul>{''.join(items)}</ul>")) == TITLES


def test_groups_of_one_result_each_are_one_list():
    item = '<li><div><a href="/1">{}</a></div><div>Written by {} and first printed in {}.</div>'
    groups = [f"<h2>Matches</h2><ul>{item.format(*book)}</ul>" for book in BOOKS[:2]]
    assert titles(find("".join(groups))) == TITLES[:2]


def test_advert_among_the_results_is_left_out():
    items = [
        f'<li><h3><a href="/{n}">{b[0]}</a></h3><p>{b[1]}, {b[2]}</p>' for n, b in enumerate(BOOKS)
    ]
    items.insert(2, '<li class="ad"><div><span>Advertisement</span></div>')
    assert titles(find(f"<ul>{''.join(items)}</ul>")) == TITLES


@pytest.mark.parametrize("joint", ["<br>", "<hr>"])
def test_plain_text_between_separators(joint):
    lines = joint.join(" / ".join(book[:3]) for book in BOOKS)
    assert titles(find(FRAME.format(f"<h2>5 results</h2><div>{lines}</div>"))) == TITLES


def test_query_tells_the_results_from_a_longer_list_of_suggestions():
    other = '<li><a href="/s{0}">Garden Birds, part {0}</a><p>A field guide. $1{0}.00</p>'
    suggestions = f"<ul>{''.join(map(other.format, range(8)))}</ul>"
    hits = "".join(f'<p><a href="/{n}">{b[0]}</a> {b[1]}</p>' for n, b in enumerate(BOOKS[:2]))
    listing = find(f"<div>{hits}</div>{suggestions}", query=("moon",), before=Tree(suggestions))
    assert titles(listing) == TITLES[:2]


def test_rows_that_the_form_page_listed_too_are_still_results():
    before = Tree(f"<table>{HEAD}{''.join(ROWS)}</table>")
    listing = find(f"<table>{HEAD}{ROWS[1]}</table>", query=("history",), before=before)
    assert titles(listing) == [TITLES[1]]


@pytest.mark.parametrize(
    "sentence",
    [
        "Your search did not match any documents.",
        "No tickets were found.",
        "0 results for moon",
        "該当する資料はありませんでした。",
        "検索結果：０件",
        "Ihre Suche ergab keine Treffer.",
        "Aucun résultat pour cette recherche.",
        "По вашему запросу ничего не найдено",
        "没有找到相关结果",
        "검색 결과가 없습니다.",
        "条件に合う物件がありません",
        "Your query is too short.",
        "検索語は2文字以上で入力してください",
    ],
)
def test_no_results_passes_on_the_sites_sentence(sentence):
    listing = find(FRAME.format(f"<p>{sentence}</p>"))
    assert (listing.records, listing.says_empty, listing.reason) == ([], True, sentence)


def test_reason_is_preferred_to_the_bare_count():
    assert (
        find("<p>0 results</p><p>The query is too short.</p>").reason == "The query is too short."
    )


@pytest.mark.parametrize("with_rule", [False, True])
def test_suggestions_under_no_results_are_no_records(with_rule):
    page = linked("$1.00", "$2.00", "$3.00")
    rule = find(page).rule if with_rule else None
    listing = find(f"<p>No results for zebra.</p>{page}", query=("zebra",), rule=rule)
    assert (listing.records, listing.says_empty) == ([], True)


@pytest.mark.parametrize(
    "stray",
    [
        '<p class="hidden">No results found.</p>',
        '<p id="shown-by-script">No results found.</p>',
        "<p>Your cart: 0 items</p>",
        "<p>You must be at least 16 to join.</p>",
        "<p>If you get no results, try fewer words.</p>",
    ],
)
def test_stray_words_do_not_empty_a_page_of_results(stray):
    assert len(find(stray + linked("1994", "2003", "1971"), query=("moon",)).records) == 3


def test_record_about_finding_nothing_is_a_record():
    html = linked("<p>The filter shows no results.</p>", "<p>It crashes.</p>", "<p>It is slow.</p>")
    assert len(find(html).records) == 3


@pytest.mark.parametrize("body", ["", '<tr><td colspan="3">No matching records</td></tr>'])
def test_table_with_no_rows_says_empty(body):
    listing = find(FRAME.format(f"<table>{HEAD}{body}</table>"))
    assert (listing.records, listing.says_empty) == ([], True)


def test_page_that_says_nothing_is_not_passed_off_as_empty():
    listing = find(FRAME.format(""), query=("moon",), before=Tree(FRAME.format("")))
    assert (listing.records, listing.says_empty) == ([], False)


@pytest.mark.parametrize(
    ("sentence", "total"),
    [
        ("Results 1 - 3 of about 1,240", 1240),
        ("Page 1 of 9 (87 results)", 87),
        ("Found 57 matching documents", 57),
        ("120件中 1～3件を表示", 120),
        ("1～3件 / 全45件", 45),
        ("Treffer: 1.204", 1204),
        ("57 results found", 57),
        ("Found 37 matches in 3 documents", 3),
        ("57 results in 6 pages", 57),
        ("Search (57 total)", 57),
        ("Viewing 1 - 3 / 57", 57),
        ("全 [57] 商品中", 57),
        ("Show 20 results per page", None),
    ],
)
def test_stated_total(sentence, total):
    assert find(f"<p>{sentence}</p>" + linked("1994", "2003", "1971")).total == total


@pytest.mark.parametrize("query", ["paper moon", "9784003101018"])
def test_jump_to_the_only_items_page_is_one_record(query):
    listing = find(ITEM, query=(query,), before=Tree(FRAME.format("")))
    (record,) = listing.records
    assert (listing.single_item, record.title, record.url) == (True, "Under a Paper Moon", URL)
    assert (record.fields["author"], record.typed["year"]) == ("Cy Okafor", 1971)


def test_list_under_a_heading_that_is_the_query_is_no_single_item():
    listing = find("<h1>Moon</h1>" + linked("1994", "2003", "1971"), query=("moon",))
    assert (titles(listing), listing.single_item) == (TITLES[:3], False)


def test_rule_gives_its_own_columns_and_no_others():
    author = '<p class="author">Ann</p>'
    first = find(linked(author, author))
    later = find(linked(author + '<p class="price">$4.00</p>', author), rule=first.rule)
    assert (list(later.records[0].fields), later.reinferred) == (["title", "author"], False)


def test_title_that_is_not_first_among_like_elements_stays_the_title_on_later_pages():
    page = cards(
        *(f"<div>{n}7</div><div>{b[0]}</div><div>{b[3]}</div>" for n, b in enumerate(BOOKS))
    )
    assert titles(find(page, rule=find(page).rule)) == TITLES


def test_column_that_first_appears_between_two_others_shifts_neither():
    first = find(linked("<p>Ann</p><p>1994</p>", "<p>Bo</p><p>2003</p>"))
    page = linked("<p>Cy</p><p>$4.00</p><p>1971</p>", "<p>Di</p><p>2015</p>")
    assert fields(page, rule=first.rule)[0] == {"title": TITLES[0], "text": "Cy", "year": "1971"}


def test_renamed_column_keeps_its_name():
    page = f"<table>{HEAD}{''.join(ROWS)}</table>"
    rule = find(page).rule.renamed({"author": "writer"})
    assert fields(page, rule=rule)[0] == {"title": TITLES[0], "writer": "Ann Reed", "year": "1994"}


def test_reordered_table_is_read_by_its_headings():
    rule = find(f"<table>{HEAD}{''.join(ROWS)}</table>").rule.renamed({"author": "writer"})
    rows = "".join(f'<tr><td><a href="/1">{b[0]}</a><td>{b[2]}<td>{b[1]}' for b in BOOKS)
    listing = find(f"<table><tr><th>Title<th>Year<th>Author{rows}</table>", rule=rule)
    assert not listing.reinferred
    assert listing.records[0].fields == {"title": TITLES[0], "year": "1994", "writer": "Ann Reed"}


def test_known_values_name_the_columns_after_a_redesign():
    old = find(styled("admin", range(5)))
    known = tuple(record.fields for record in old.records)
    listing = find(styled("utility classes", range(5)), rule=old.rule, known=known)
    assert (listing.reinferred, listing.records[1].fields["author"]) == (True, "Bo Lindqvist")


def test_users_selector_overrides_inference():
    listing = find(styled("shop", range(5)), selector="#side li:has(a)")
    assert titles(listing) == ["Fiction", "Science", "Travel"]
    assert [element.tag for (element,) in listing.elements] == ["li"] * 3


def test_invalid_selector_is_a_usage_error():
    with pytest.raises(UsageError, match="not a valid CSS selector"):
        find("<p>", selector="li[")


def test_proposed_rules_are_distinct_lists_with_the_best_first():
    page = styled("shop", range(5))
    rules = propose_rules(Tree(page), limit=3)
    found = [titles(find(page, rule=rule, selector=rule.scope)) for rule in rules]
    assert found[0] == TITLES
    assert len({some[0] for some in found}) == 3


def test_deepest_nesting_is_read():
    assert len(find("<div>" * 480 + cards(*['<a href="/">Kokoro</a> 1914'] * 3)).records) == 3


TOKENS = """<ul> <li> </ul> <table> <tr> <td> <th> </table> <dl> <dt> <dd> <br> <hr> <p> <div>
</div> <b> </b> <h1> </h1> <a/href=/x> </a> <img/src=y> <span/class=price> </span> <td/colspan=2>
<o:p> <td/rowspan=3> <p/hidden> Author: 1994 $5 : , 件 moon （ No&#32;results 1&#32;result ・"""


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(TOKENS.split()), max_size=25), st.integers(1, 4))
def test_any_markup_gives_records_with_text_and_no_blank_field(tokens, times):
    html = " ".join(tokens) * times
    listing = find(html, query=("moon",))
    for record in listing.records + find(html, rule=listing.rule).records:
        assert record.text
        assert all(record.fields.values())


@pytest.mark.parametrize("count", [2, 3, 5])
def test_a_record_with_like_siblings_is_never_the_whole_answer(count):
    hits = "".join(
        f'<div class="result"><dt><a href="/{n}">{TITLES[n]}</a></dt><dd class="about">1 hit, '
        f"changed on Monday</dd>{'<dd>Raked sand and still water under the moon.</dd>' * (n < 2)}"
        "</div>"
        for n in range(count)
    )
    listing = find(FRAME.format(f'<dl class="results">{hits}</dl>'), query=("moon",))
    assert titles(listing) == TITLES[:count]


def test_a_count_that_every_record_has_is_not_the_count_of_results():
    hit = '<h3><a href="/{0}">The Moon, part {0}</a></h3><p>3 matches</p>'
    listing = find(cards(*map(hit.format, range(25))) + "<p>90 results</p>")
    assert (len(listing.records), listing.total) == (25, 90)


def test_only_topic_with_no_replies_is_a_result():
    topic = f'<h3><a href="/t/4711">{TITLES[0]}</a></h3><p>by Ann Reed, 3 May 1994</p><p>0 Réponses'
    assert titles(find(FRAME.format(cards(topic)))) == TITLES[:1]


def test_offer_of_help_does_not_deny_the_only_result():
    page = linked("<p>Ann Reed, 1994</p>") + "<p>Não encontrou o que procurava?</p>"
    assert titles(find(FRAME.format(page))) == TITLES[:1]


def test_only_record_is_taken_without_the_pager_beside_it():
    pager = '<div><a href="?m=2">Prev</a> <h2>March 1994</h2> <a href="?m=4">Next</a></div>'
    record = f'<div class="result"><a href="/b/4711">{TITLES[0]}</a><p>Ann Reed</p></div>'
    page = f'<section class="results-listing"><div>{pager}{record}</div></section>'
    assert [r.text for r in find(FRAME.format(page)).records] == [f"{TITLES[0]} Ann Reed"]


@pytest.mark.parametrize("title", ["In Search of the Moon", "Results of a Lunar Survey"])
def test_only_record_may_be_about_searching(title):
    page = f'<h2>Search results</h2><p><a href="/b/4711">{title}</a><br>Ann Reed, 1994</p>'
    assert titles(find(FRAME.format(page))) == [title]


@pytest.mark.parametrize("said", ["Hakuna moon.", "Hakuna matokeo ya <b>moon</b> hapa."])
def test_sentence_that_repeats_the_query_is_no_record(said):
    form = "<form><input name=q><button>Search</button></form>"
    assert not find(f"{form}<main><p>{said}</p></main>", query=("moon",), before=Tree(form)).records


LISTS = ("<h3>{}</h3><ul>{}</ul>", "<li><a href=/b/{0}>Cat tales {0}</a> Ann Reed, 199{0}")
SECTIONS = (
    "<section><h2>{}</h2>{}</section>",
    "<div><a href=/b/{0}>Cat tales {0}</a><p>Ann Reed, 199{0}</p></div>",
)


@pytest.mark.parametrize(
    ("layout", "groups", "count"),
    [
        (LISTS, {"Books": "123", "Journals": "4"}, 4),
        (LISTS, {"Books": "1", "Journals": "234"}, 4),
        (SECTIONS, {"Books": "12", "Journals": "3", "Maps": "4"}, 4),
        (LISTS, {"Results": "123", "Related items": "4"}, 3),
    ],
)
def test_a_group_of_one_result_is_kept_unless_it_is_an_extra(layout, groups, count):
    group, item = layout
    html = "".join(group.format(name, "".join(map(item.format, ns))) for name, ns in groups.items())
    listing = find_records(Tree(f"<h1>Search</h1>{html}", "https://site.test/s?q=cat"))
    assert titles(listing) == [f"Cat tales {n + 1}" for n in range(count)]


def goods(books):
    items = (f"<li class=product><h3><a href=/{b[2]}>{b[0]}</a></h3><p>{b[3]}</p>" for b in books)
    return f"<ul class=products>{''.join(items)}</ul>"


@pytest.mark.parametrize("count", [1, 2, 3])
def test_related_items_in_the_markup_of_the_results_are_left_out(count):
    page = f"<h2>Results</h2>{goods(BOOKS[:count])}<h2>You may also like</h2>{goods(BOOKS[count:])}"
    assert titles(find(FRAME.format(page))) == [book[0] for book in BOOKS[:count]]


def test_stated_count_keeps_a_group_whose_heading_sounds_like_extras():
    page = f"<p>5 results</p><h2>Novels</h2>{goods(BOOKS[:3])}<h2>Popular science</h2>"
    assert len(find(FRAME.format(page + goods(BOOKS[3:]))).records) == 5


def test_only_result_is_found_beside_a_long_sidebar():
    recent = "".join(
        f"<li><a href=/d/{n}>2020-07-{n}</a><ul><li><a href=/d/{n}#1>1</a>. Notes of day {n}</ul>"
        for n in range(10, 30)
    )
    hit = "<dl><dt><a href=/d/1>2020-01-02</a><dd>The Well Digger<br>A candid account.</dl>"
    page = f"<div class=results>{hit}<p>1 hits.</p></div><div><ul>{recent}</ul></div>"
    assert titles(find(page, query=("digger",))) == ["The Well Digger"]


def test_number_that_was_searched_for_is_not_the_count():
    assert find(f"<h1>Results: 1984</h1>{goods(BOOKS)}", query=("1984",)).total is None


def test_only_results_own_tally_is_not_the_count():
    hit = "<dl><dt><a href=/1>The Moon and the Well</a> . . . 2 matches<dd>A farmer digs.</dl>"
    listing = find(FRAME.format(f"<p>Results 1 - 1 of 1</p>{hit}"), query=("moon",))
    assert (titles(listing), listing.total) == (["The Moon and the Well"], 1)


def test_two_results_are_found_on_a_page_of_many_longer_lists():
    advice = "".join(
        f"<div><h4>Notice {n}</h4><{tag}>{'<li>We close on public holidays.' * 6}</{tag}></div>"
        for n, tag in enumerate(["ul", "ol"] * 10)
    )
    page = f"<main><p>2 results</p>{goods(BOOKS[:2])}</main><aside>{advice}</aside>"
    assert titles(find(page)) == TITLES[:2]


def test_long_list_keeps_every_record_but_not_an_advert_of_the_same_class():
    card = '<div class="card"><h3><a href="/{0}">Moon {0}</a></h3><p>Ann <b>Reed</b></p><p>$5</div>'
    advert = '<div class="card"><ins><span><i>Advertisement: wells dug today</i></span></ins></div>'
    shown = [card.format(n) for n in range(30)]
    page = FRAME.format("".join([*shown[:20], advert, *shown[20:]]))
    assert titles(find(page)) == [f"Moon {n}" for n in range(30)]


def test_rule_finds_classed_records_that_a_later_page_wraps_more_deeply():
    hits = [f'<div class="hit"><a href="/{b[2]}">{b[0]}</a><p>{b[3]}</p></div>' for b in BOOKS]
    rule = find(f'<div id="found"><div>{"".join(hits)}</div></div>').rule
    later = f'<div id="found"><div>{"".join(hits[:3])}<div>{"".join(hits[3:])}</div></div></div>'
    assert titles(find(later, rule=rule)) == TITLES


@pytest.mark.parametrize(
    ("frame", "pair"),
    [("<table>{}</table>", "<tr><td>{}:<td>{}"), ("<dl>{}</dl>", "<dt>{}<dd>{}")],
)
def test_first_label_starts_each_record_among_rows_of_details(frame, pair):
    def page(books):
        pairs = (zip(("Author", "Title", "Year"), (b[1], b[0], b[2]), strict=True) for b in books)
        return FRAME.format(frame.format("".join(pair.format(*p) for some in pairs for p in some)))

    first = find(page(BOOKS[:3]), query=("moon",))
    later = find(page(BOOKS[3:]), query=("moon",), rule=first.rule)
    assert titles(first) + titles(later) == TITLES
    assert later.records[0].fields["author"] == BOOKS[3][1]


def test_results_heading_with_the_query_is_not_an_items_name():
    hit = f"<ul><li class=post><h2><a href=/1>{TITLES[0]}</a></h2><p>By Ann Reed</ul>"
    page = FRAME.format(f"<h1>Search Results for: moon</h1>{hit}")
    assert titles(find(page, query=("moon",), before=Tree(FRAME.format("")))) == TITLES[:1]


@pytest.mark.parametrize(
    ("said", "total"),
    [
        ("検索結果：84件<br>1件目～3件目を表示", 84),
        ("あなたの条件に合う求人は<em>84</em>件あります", 84),
        ("<span>Showing 1-3 of 3</span><b>1</b>", 3),
    ],
)
def test_total_is_told_from_the_numbers_beside_it(said, total):
    page = f"<p>{said}</p>" + linked("1994", "2003", "1971")
    assert find(page).total == find(page, rule=find(page).rule).total == total


@pytest.mark.parametrize("count", [1, 4])
def test_row_whose_cell_reaches_down_takes_the_rows_below(count):
    row = "<tr><td rowspan=2><a href=/{2}>#{2}</a><td><b>{0}</b><td>{3}<tr><td>著者：{1}<td>Travel"
    rows = "".join(row.format(*book) for book in BOOKS[:count])
    listing = find(FRAME.format(f"<p>{count} results</p><table>{rows}</table>"), query=("moon",))
    assert [record.fields["author"] for record in listing.records] == [b[1] for b in BOOKS[:count]]


def test_sections_of_an_items_page_are_no_list():
    pairs = zip(("タイトル", "著者", "出版年"), BOOKS[0], strict=False)
    details = "".join(f"<tr><th>{label}<td><a href=/x>{value}</a>" for label, value in pairs)
    page = (
        f"<table><tr><td><a href=/>Home</a></table><h2>資料詳細</h2><h3>{TITLES[0]}</h3>"
        f"<table>{details}</table><h3>所蔵</h3><table><tr><td>中央<td>貸出可</table>"
    )
    assert titles(find(page, query=("moon",))) == TITLES[:1]


@pytest.mark.parametrize(
    ("title", "actual", "declared", "is_doubted"),
    [
        ("Café society", "utf-8", "iso-8859-1", True),
        ("吾輩は猫である", "cp932", "utf-8", True),
        ("Café society", "cp1252", "iso-8859-1", False),
        ("吾輩は猫である", "cp932", "shift_jis", False),
    ],
)
def test_garbled_records_come_with_a_warning(title, actual, declared, is_doubted):
    page = "".join(f"<li><a href=/b/{n}>{title} {n}</a> by Ann Reed, 199{n}" for n in range(8))
    listing = find_records(Tree(f"<ul>{page}</ul>".encode(actual), None, declared))
    assert len(listing.records) == 8
    assert listing.doubt == ("the records are garbled." if is_doubted else None)


def test_snippet_cut_in_the_middle_of_a_character_is_no_garbling():
    snippet = ("吾輩は猫である。名前はまだ無い。" * 3).encode()[:-1]
    page = b"".join(
        b"<li><a href=/b/%d>Book %d</a><p>%s...</p>" % (n, n, snippet) for n in range(8)
    )
    listing = find_records(Tree(b"<ul>%s</ul>" % page, None, "utf-8"))
    assert (len(listing.records), listing.doubt) == (8, None)


def test_line_that_introduces_a_list_is_not_the_first_records_description():
    items = "".join(
        f'<h3><a href="/{n}">Garden book {n}</a></h3>'
        + f"<p>All about thing {n}, which is spades, forks and the like.</p>" * (n < 4)
        for n in range(5)
    )
    opening = "<p>Here is what we found for you in the archive.</p>"
    page = tsurube.parse(f"<h1>5 results</h1><div>{opening}{items}</div>")
    assert "thing 0" in page.records[0].text


def test_short_line_above_each_heading_is_that_records_own():
    items = "".join(
        f'<p>{n + 1} March 2024</p><h3><a href="/{n}">Garden book {n}</a></h3>' for n in range(5)
    )
    assert tsurube.parse(f"<div>{items}</div>").records[0].text == "1 March 2024 Garden book 0"
