import json

import pytest
from pages import FORM, page, paged

import tsurube

ADVANCED = FORM.replace(
    "<button", "<label>Title <input name=t></label><label>Author <input name=a></label><button"
)


def discover(*pages, **options):
    return tsurube.discover(pages, delay=0, **options)


@pytest.mark.parametrize("words", ["Advanced search", "蔵書検索", "Erweiterte Suche"])
def test_likely_link_is_followed_first_and_the_fuller_form_ranks_first(serve, words):
    others = "".join(f'<a href="/{name}">{name}</a>' for name in ("news", "events", "staff"))
    site = serve({"/": page(f'{others}<a href="/x">{words}</a>'), "/x": page(form=ADVANCED)})
    found = [(form.url, form.labels) for form in discover(site, budget=2)]
    assert found == [(f"{site}/x", ["Keyword", "Title", "Author"]), (f"{site}/", ["Keyword"])]
    assert site.paths == ["/", "/x"]


def test_form_on_every_page_is_listed_once_and_actions_are_left_alone(serve):
    links = '<a href="/a">News</a><a href="/b">Events</a><a href="/out">Log out</a>'
    site = serve(lambda _: page(links))
    assert [form.url for form in discover(site)] == [f"{site}/"]
    assert sorted(site.paths) == ["/", "/a", "/b"]


def test_saved_pages(tmp_path, cli):
    for name, form in {"a": FORM, "b": FORM, "c": ADVANCED}.items():
        (tmp_path / f"{name}.html").write_text(page(form=form))
    assert [(row["index"], len(row["labels"])) for row in cli("discover", tmp_path).rows] == [
        (0, 3),
        (0, 1),
    ]


def test_one_dead_site_in_a_list_is_status_3(serve, tmp_path, cli):
    (tmp_path / "urls.txt").write_text(f"{serve({})}\n{serve(paged(1))}\n")
    ran = cli("discover", tmp_path / "urls.txt", "--delay", 0)
    assert (ran.status, len(ran.rows)) == (3, 1)


OPENSEARCH = """<?xml version="1.0"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
<Url type="application/rss+xml" template="/feed?q={searchTerms}"/>
<Url type="text/html" template="/find?q={searchTerms}&amp;page={startPage}&amp;x={other?}"/>
</OpenSearchDescription>"""


def search_action(template):
    action = {"@type": "SearchAction", "target": {"urlTemplate": template}}
    data = {"@graph": [{"@type": "WebSite", "potentialAction": action}]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script><h1>Library</h1>'


@pytest.mark.parametrize(
    "front",
    [
        '<h1>Library</h1><a href="/inner">Search</a>',
        '<frameset><frame src="/menu"><frame src="/inner"></frameset>',
        '<link rel="search" type="application/opensearchdescription+xml" href="/d.xml"><h1>Hi</h1>',
        search_action("/find?q={search_term_string}"),
    ],
)
def test_search_and_add_find_the_form_from_a_page_that_has_none(serve, tmp_path, front):
    site = serve(paged(1) | {"/": front, "/inner": page(), "/d.xml": OPENSEARCH})
    tsurube.add(tmp_path / "s.json", site, probe="garden", delay=0)
    for where in (site, tmp_path / "s.json"):
        assert len(list(tsurube.search(where, "garden", delay=0))) == 3


def test_template_with_the_query_in_its_path(serve):
    site = serve({"/": search_action("/find/{q}/1")})
    ((_, request),) = tsurube.search(site, "a/b 庭", delay=0).requests()
    assert request.url == f"{site}/find/a%2Fb%20%E5%BA%AD/1"


def test_form_that_searches_below_each_page_is_listed_once(serve):
    links = '<a href="/a/">News</a><a href="/b/">Events</a>'
    site = serve(
        {at: page(links, FORM.replace("/find", f"{at}find")) for at in ("/", "/a/", "/b/")}
    )
    assert [form.url for form in discover(site)] == [f"{site}/"]
