from contextlib import suppress

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.errors import SiteError

WAITING = '<body onload="document.forms[0].submit()">Please wait<form method=post action={}>{}'
JOB = "<input type=hidden name=job value=7>"
COUNT = (
    "<p>該当件数：3件</p><form method=post action={}>{}<input type=submit value=一覧表示></form>"
)


def count(site, *query, **options):
    return len(list(tsurube.search(site, *query, delay=0, **options)))


@pytest.mark.parametrize(
    "between",
    [
        WAITING.format("/list", JOB),
        "<script>setTimeout(function () { location.href = '/list' }, 500)</script>",
        page(COUNT.format("/list", JOB), form=""),
        page('<p>3 results</p><a href="/list">View results</a>'),
    ],
)
def test_page_between_the_form_and_the_results_is_passed(serve, between):
    site = serve({"/": page(), "/find": between, "/list": page(listing([1, 2, 3]))})
    assert count(site, "garden") == 3


@pytest.mark.parametrize(
    "between",
    [
        WAITING.format("/delete", JOB),
        WAITING.format("/checkout", JOB),
        WAITING.format("/list", "<input type=password name=p>"),
        "<script>location.href = '/logout'</script>",
        "<script>if (old) location.href = '/b'; function help() { location = '/b' }</script>",
        page(COUNT.format("/checkout", JOB), form=""),
        page(COUNT.format("/terms", JOB).replace("一覧表示", "同意して一覧表示"), form=""),
        page('<p>3 results</p><a href="/unlock">Pay $5 and view results</a>'),
        page('<h2>Bestsellers</h2><a href="/best">View list</a>'),
        page(
            f"<p>3 results</p><form name=o method=post action=/order/confirm>{JOB}</form>"
            '<a href="javascript:document.o.submit()">View results</a>'
        ),
        f"<form action=/lang></form><form name=o method=post action=/order>{JOB}</form>"
        "<script>document.o.submit()</script>",
        f"<h1>Checking your browser</h1><form name=c method=post action=/verify>{JOB}</form>"
        "<script>document.c.submit()</script>",
        f"<form name=f method=post action=/terms>{JOB}<button type=button id=b>OK</button></form>"
        "<script>b.onclick = function () {\n document.f.submit();\n};</script>",
    ],
)
def test_page_that_leads_on_to_an_action_or_only_sometimes_is_not_passed(serve, between):
    site = serve({"/": page(), "/find": between})
    with suppress(SiteError):
        count(site, "garden")
    assert {call.path.partition("?")[0] for call in site.calls} == {"/robots.txt", "/", "/find"}


def test_frame_that_says_it_is_empty_does_not_hide_the_one_with_results(serve):
    routes = {"/find": "<iframe src=/side></iframe><iframe src=/list></iframe>"}
    routes |= {"/side": "<p>No items found.</p>", "/list": listing([1, 2, 3])}
    assert count(serve({"/": page()} | routes), "garden") == 3


def test_first_page_that_only_redirects_by_script_is_passed(serve):
    start = '<script>window.location.replace("/top")</script>'
    site = serve({"/": start, "/top": page(), "/find": page(listing([1, 2, 3]))})
    assert count(site, "garden") == 3


@pytest.mark.parametrize("way", ['<a href="/b">Advanced search</a>', '<iframe src="/b"></iframe>'])
def test_field_that_the_first_form_lacks_is_sought_in_a_form_near_by(serve, way):
    fuller = '<form action="/find">Title <input name=t><button>Search</button></form>'
    site = serve({"/": page(way), "/b": page(form=fuller), "/find": page(listing([1, 2, 3]))})
    assert count(site, fields={"Title": "garden"}) == 3


def test_form_on_a_hidden_tab_gives_way_to_the_one_that_shows(serve):
    tabs = f'<div style="display:none">{FORM.replace("/find", "/other")}</div>{FORM}'
    assert count(serve({"/": page(form=tabs), "/find": page(listing([1, 2, 3]))}), "garden") == 3
