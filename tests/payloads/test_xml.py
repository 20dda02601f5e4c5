import datetime

import pytest

import tsurube
from tsurube.demo.server import Reply

TITLES = [f"{wood} garden" for wood in ("Alder", "Birch", "Cedar", "Elm", "Fir")]


def atom(titles, more=""):
    entries = "".join(
        f'<entry><title>{title}</title><link href="/book/{title[:3]}"/>'
        "<author><name>Ann Reed</name></author><updated>2024-03-01T10:00:00Z</updated>"
        f'<content type="html">&lt;p&gt;About the {title}.&lt;/p&gt;</content></entry>'
        for title in titles
    )
    names = 'xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/"'
    return f'<?xml version="1.0"?><feed {names}><title>Books</title>{more}{entries}</feed>'


def as_feed(text):
    return Reply(text, headers={"Content-Type": "application/atom+xml"})


@pytest.mark.parametrize("count", [1, 2, 5])
def test_entries_of_a_feed_are_its_records(count):
    records = tsurube.parse(atom(TITLES[:count]).encode(), "https://a.example/feed").records
    assert [record.title for record in records] == TITLES[:count]
    assert records[0].url == "https://a.example/book/Ald"
    assert records[0].fields["description"] == "About the Alder garden."
    assert records[0].typed["date"] == datetime.date(2024, 3, 1)


def test_rss_is_read_in_the_encoding_that_it_declares():
    items = "".join(
        f"<item><title><![CDATA[{title}]]></title><link>https://a.example/{n}</link></item>"
        for n, title in enumerate(("こころ", "坊っちゃん"))
    )
    feed = f'<?xml version="1.0" encoding="Shift_JIS"?><rss version="2.0"><channel>{items}'
    records = tsurube.parse(f"{feed}</channel></rss>".encode("shift_jis")).records
    assert [record.title for record in records] == ["こころ", "坊っちゃん"]


def test_page_that_holds_some_rdf_is_still_a_page():
    page = '<html><!-- <rdf:RDF></rdf:RDF> --><form action="/find"><input name="q"></form>'
    assert tsurube.parse(page).forms


def test_search_follows_a_feeds_link_to_its_next_page(serve):
    def find(call):
        if "after" in call.form():
            return as_feed(atom(TITLES[3:]))
        return as_feed(atom(TITLES[:3], '<link rel="next" href="/find?q=garden&amp;after=3"/>'))

    results = tsurube.search(serve({"/find": find}) + "/find?q=garden", delay=0)
    assert ([record.title for record in results], results.sites[0].complete) == (TITLES, True)


def test_feed_that_states_more_than_it_gives_is_incomplete(serve):
    feed = as_feed(atom(TITLES, "<os:totalResults>40</os:totalResults>"))
    results = tsurube.search(serve({"/find": feed}) + "/find?q=garden", delay=0)
    assert (len(list(results)), results.sites[0].complete) == (5, False)


def test_feed_with_no_entries_has_no_results(serve):
    results = tsurube.search(serve({"/find": as_feed(atom([]))}) + "/find?q=garden", delay=0)
    assert (list(results), results.sites[0].status) == ([], "empty")


def catalogue(titles, total):
    records = "".join(
        f'<record id="{n}"><dc:title>{title.replace("garden", "<b>garden</b>")}</dc:title>'
        f"<link><![CDATA[/book/{n}]]></link><note/><year>{1900 + n}</year></record>"
        for n, title in enumerate(titles)
    )
    return (
        '<?xml version="1.0"?><reply xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<numberOfRecords>{total}</numberOfRecords><records>{records}</records></reply>"
    )


@pytest.mark.parametrize("count", [1, 5])
def test_repeated_elements_of_xml_data_are_its_records(count):
    found = tsurube.parse(catalogue(TITLES[:count], count).encode(), "https://a.example/api")
    assert [record.title for record in found.records] == TITLES[:count]
    assert found.records[0].url == "https://a.example/book/0"
    assert found.records[0].fields["year"] == "1900"
    assert not found.next_page


def test_total_of_xml_data_leads_to_its_next_page():
    found = tsurube.parse(catalogue(TITLES, 40), "https://a.example/api?q=garden&page=1")
    assert found.next_page.url == "https://a.example/api?q=garden&page=2"


@pytest.mark.parametrize("root", ["html", "div"])
def test_page_under_an_xml_declaration_is_still_a_page(root):
    form = '<form action="/find"><input name="q"/></form>'
    assert tsurube.parse(f'<?xml version="1.0"?><!DOCTYPE html><{root}>{form}</{root}>').forms
