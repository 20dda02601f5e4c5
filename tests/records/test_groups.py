"""Records that stand in groups, each under a heading."""

import re
from datetime import date

import pytest

from tests.record_pages import FRAME, cards, find, titles
from tsurube.errors import UsageError
from tsurube.html import Tree
from tsurube.records import Hints
from tsurube.records.reading import learn
from tsurube.rules import Field, Rule
from tsurube.rules.edits import check_rule

EVENTS = [
    "Small river print", "Royal river lodge", "Old river lamp", "Green river walk",
    "Victorian river map", "Little river set", "Northern river wall", "Quiet river chair",
    "Big river race", "Long river song",
]  # fmt: skip
DAYS = [f"{date(2027, 3, n):%A} {n} March 2027" for n in range(1, 9)]
SORTS = ["Music", "Theatre", "Talks", "Film", "Sport", "Walks", "Fairs", "Dance"]

CARD = (
    '<div class="event"><span class="time">{hour}:00 pm</span><h4><a href="/e/{n}">{title}</a></h4>'
    '<span class="venue">Hall {n}</span><span class="cost">£1{n}.00</span></div>'
)
ITEM, DEFINITION = CARD.replace("div", "li"), CARD.replace("div", "dd")
ROW = '<tr><td>{hour}:00 pm<td><a href="/e/{n}">{title}</a><td>£1{n}.00</tr>'
RUN = '<h3><a href="/e/{n}">{title}</a></h3><p>At {hour}:00, with tea and cake for all.</p>'
COLUMNS = "<tr><th>Time<th>Event<th>Price</tr>"
# The markup of the list, of a group with its heading and its records, and of a record.
LAYOUTS = {
    "headings": ('<div class="results">{}</div>', '<h3 class="day">{}</h3>{}', CARD),
    "divisions": ('<div class="results">{}</div>', '<div class="day">{}</div>{}', CARD),
    "lists": ("{}", "<h2>{}</h2><ul>{}</ul>", ITEM),
    "dividers": ('<ul class="results">{}</ul>', '<li class="divider">{}</li>{}', ITEM),
    "sections": ("{}", "<section><header><h2>{}</h2></header><div>{}</div></section>", CARD),
    "wrappers": ("{}", '<div class="group"><h2>{}</h2>{}</div>', CARD),
    "terms": ("<dl>{}</dl>", "<dt>{}</dt>{}", DEFINITION),
    "rows": (f"<table>{COLUMNS}{{}}</table>", "<tr><td colspan=3>{}</tr>{}", ROW),
    "row groups": (
        f"<table><thead>{COLUMNS}</thead>{{}}</table>",
        "<tbody><tr><th colspan=3>{}</tr>{}</tbody>",
        ROW,
    ),
    "tables": ("{}", f"<table><caption>{{}}</caption>{COLUMNS}{{}}</table>", ROW),
    "runs": ('<div class="results">{}</div>', "<h2>{}</h2>{}", RUN),
}
LARGE, SMALL = (3, 4, 3), (2, 1, 1, 1, 2, 1, 1, 1)


def records(markup, numbers):
    return "".join(markup.format(n=n, hour=n % 4 + 6, title=EVENTS[n]) for n in numbers)


def page(layout, headings, sizes):
    frame, group, record = LAYOUTS[layout]
    groups = [
        group.format(headings[at], records(record, range(sum(sizes[:at]), sum(sizes[: at + 1]))))
        for at in range(len(sizes))
    ]
    return FRAME.format("<h1>Search</h1>" + frame.format("".join(groups)))


def each(headings, sizes):
    return [heading for heading, size in zip(headings, sizes, strict=False) for _ in range(size)]


def column(listing, name):
    return [record.fields.get(name) for record in listing.records]


def search(html, **hints):
    return find(html, query=("river",), **hints)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("sizes", [LARGE, SMALL])
@pytest.mark.parametrize(("name", "headings"), [("date", DAYS), ("group", SORTS)])
def test_each_record_has_the_heading_above_it(layout, sizes, name, headings):
    listing = search(page(layout, headings, sizes))
    assert titles(listing) == EVENTS
    assert column(listing, name) == each(headings, sizes)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("first", [(4,), LARGE, SMALL])
def test_the_rule_holds_on_a_page_whose_groups_are_of_other_sizes(layout, first):
    rule = search(page(layout, DAYS, first)).rule
    later = search(page(layout, DAYS[3:], (1, 5, 2)), rule=rule)
    assert not later.reinferred
    days = [record.typed["date"] for record in later.records]
    assert days == each([date(2027, 3, day) for day in (4, 5, 6)], (1, 5, 2))


@pytest.mark.parametrize("layout", ["headings", "wrappers", "terms"])
def test_days_that_each_have_one_event_are_groups_all_the_same(layout):
    rule = search(page(layout, DAYS, (1, 1, 1, 1))).rule
    assert titles(search(page(layout, DAYS, LARGE), rule=rule)) == EVENTS


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("sizes", [LARGE, SMALL, (1, 1, 1, 1, 1, 1, 1, 3)])
@pytest.mark.parametrize("query", [(), ("river",)])
def test_a_rule_from_groups_of_one_record_joins_none_on_a_later_page(layout, sizes, query):
    first = find(page(layout, SORTS, (1,) * 6), query=query)
    later = find(page(layout, SORTS, sizes), query=query, rule=first.rule)
    assert titles(later) == EVENTS
    assert later.records[0].fields == first.records[0].fields
    for name in [name for name, value in first.records[0].fields.items() if value == SORTS[0]]:
        assert column(later, name) == each(SORTS, sizes)


@pytest.mark.parametrize("layout", ["dividers", "wrappers", "rows", "runs"])
@pytest.mark.parametrize("links", ["none", "in the headings too"])
def test_such_records_are_told_apart_whatever_is_a_link(layout, links):
    def shown(sizes):
        if links == "none":
            return re.sub('<a href="/e/[^>]*>(.*?)</a>', r"\1", page(layout, SORTS, sizes))
        return page(layout, [f'<a href="/sorts/{sort}">{sort}</a>' for sort in SORTS], sizes)

    assert titles(search(shown(SMALL), rule=search(shown((1,) * 6)).rule)) == EVENTS


@pytest.mark.parametrize(
    ("body", "section"),
    [
        ("<h4>{}</h4><p>With tea and cake.</p>", "<h4>Notes</h4><p>Bring a chair.</p>"),
        ("<div><h4>{}</h4><p>With tea.</p></div>", "<div><h4>Notes</h4><ul><li>Free</ul></div>"),
    ],
)
def test_a_section_of_a_record_is_no_record(body, section):
    def shown(further):
        items = [f"<p>{SORTS[n]}</p>{body.format(EVENTS[n])}" for n in range(6)]
        return FRAME.format(cards(*items[:-1], items[-1] + further))

    assert titles(search(shown(section), rule=search(shown("")).rule)) == EVENTS[:6]


@pytest.mark.parametrize(
    "line", ['<a href="/people/7">Ann Okafor</a>', '<a href="/e/7.pdf">Download</a>']
)
def test_a_further_linked_line_of_another_sort_is_no_record(line):
    def shown(further):
        card = '<h3>{}</h3><p><a href="/e/{}">{}</a></p>{}'
        items = [card.format(SORTS[n], n, EVENTS[n], further if n == 2 else "") for n in range(6)]
        return FRAME.format(cards(*items))

    first = search(shown(""))
    later = search(shown(f"<p>{line}</p>"), rule=first.rule)
    assert titles(first) == titles(later) == EVENTS[:6]
    assert not later.reinferred


def test_records_before_the_first_heading_have_none():
    html = page("headings", DAYS, LARGE)
    later = search(html.replace(f'<h3 class="day">{DAYS[0]}</h3>', ""), rule=search(html).rule)
    assert column(later, "date") == each([None, *DAYS[1:]], LARGE)


def test_a_heading_does_not_reach_out_of_its_wrapper():
    html = page("wrappers", SORTS, LARGE).replace("<h2>Theatre</h2>", "")
    assert column(search(html), "group") == each(["Music", None, "Talks"], LARGE)


def test_a_greater_heading_ends_a_group():
    html = page("headings", DAYS, LARGE).replace(
        f'<h3 class="day">{DAYS[2]}</h3>', "<h2>Not yet dated</h2>"
    )
    assert column(search(html), "date") == each([*DAYS[:2], None], LARGE)


def test_a_heading_loses_its_count():
    counted = [f"{sort} ({size})" for sort, size in zip(SORTS, LARGE, strict=False)]
    assert column(search(page("lists", counted, LARGE)), "group") == each(SORTS, LARGE)


@pytest.mark.parametrize("heading", ["March 2027", "Tuesday 2 March", "2027年3月2日（火）"])
def test_the_only_heading_is_a_column_if_it_is_a_day_or_a_month(heading):
    assert heading in search(page("lists", [heading], (5,))).records[4].fields.values()


@pytest.mark.parametrize("heading", ["What is on", "Updated 3 March 2027"])
def test_the_heading_of_the_whole_list_is_no_column(heading):
    listing = search(page("lists", [heading], (5,)))
    assert list(listing.records[0].fields) == ["title", "time", "venue", "price"]


def test_notes_between_the_records_are_no_headings():
    notes = {1: '<div class="note">Doors open early</div>', 4: '<div class="note">Sold out</div>'}
    items = [records(CARD, [n]) + notes.get(n, "") for n in range(8)]
    listing = search(FRAME.format(f'<div class="results">{"".join(items)}</div>'))
    assert titles(listing) == EVENTS[:8]
    assert not any(field.group for field in listing.rule.fields)


def test_a_record_with_a_list_of_its_own_papers_stays_one():
    papers = '<li><a href="/{0}/a.pdf">Agenda</a> 12 KB<li><a href="/{0}/m.pdf">Minutes</a> 30 KB'
    meetings = [f"<h3>{EVENTS[n]}</h3><ul>{papers.format(n)}</ul>" for n in range(4)]
    listing = search(FRAME.format("<p>4 results</p>" + cards(*meetings)))
    assert titles(listing) == EVENTS[:4]


def test_a_group_that_is_not_css_is_refused():
    with pytest.raises(UsageError, match='"day"'):
        check_rule(Rule("li", fields=(Field("day", group="h3[["),)))


@pytest.mark.parametrize(
    "group", ["<dt>{}</dt>{}", '<li class="datum">{}</li>{}'], ids=["terms", "items"]
)
def test_two_plain_lines_of_one_day_are_not_joined_on_a_later_page(group, monkeypatch):
    outer, inner = ("dl", "dd") if "dt" in group else ("ul", "li")
    line = f'<{inner} class="termin"><a href="/e/{{n}}">{{title}}</a> (Hall {{n}})</{inner}>'
    monkeypatch.setitem(LAYOUTS, "lines", (f"<{outer}>{{}}</{outer}>", group, line))
    first = search(page("lines", DAYS, (1, 1, 1, 1, 1)))
    later = search(page("lines", DAYS, SMALL), rule=first.rule)
    assert titles(later) == EVENTS
    assert column(later, "date") == each(DAYS, SMALL)
    assert search(page("lines", DAYS, SMALL)).doubt is None


def test_titles_that_all_begin_with_the_query_are_records_all_the_same():
    html = page("headings", DAYS, (1, 2, 1))
    for title in EVENTS:
        html = html.replace(title, f"River {title}")
    assert titles(search(html)) == [f"River {title}" for title in EVENTS[:4]]


def noted_list(record):
    """A list under a line of its own, with such a line after some records too."""
    notes = {n: f"<p>{SORTS[n]} for all</p>" for n in (0, 2, 3)}
    items = [records(record, [n]) + notes.get(n, "") for n in range(6)]
    return FRAME.format(f'<div class="list"><p>Newest first</p>{"".join(items)}</div>')


def test_a_line_above_the_list_does_not_make_headings_of_the_notes_in_it():
    listing = search(noted_list(CARD))
    assert titles(listing) == EVENTS[:6]
    assert "Music for all" not in listing.records[1].fields.values()


def test_a_line_above_the_list_does_not_take_the_records_own_lines_from_them():
    tree = Tree(noted_list('<h3><a href="/e/{n}">{title}</a></h3>'))
    listing = learn(tree, tree.document.select(".list > h3"), Hints(), run=True)
    assert listing.records[2].text == "Old river lamp Talks for all"
