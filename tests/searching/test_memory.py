from itertools import count

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.records import find as finding
from tsurube.searching import memory


def search(site, word):
    return list(tsurube.search(site, word, delay=0))


def results(html, total):
    return page(f'<p class="count">{total} results</p>{html}')


def library(**answers):
    answers["garden"] = results(listing([1, 2, 3]), 3)
    return {"/": page(), "/find": lambda call: answers[call.form()["q"]]}


def test_later_search_infers_neither_the_form_nor_the_list_again(serve, monkeypatch):
    site = serve(library(tulip=results(listing(range(5), "tulip"), 5)))
    search(site, "garden")
    monkeypatch.delattr(memory, "search_forms")
    monkeypatch.delattr(finding, "choose")
    assert len(search(site, "tulip")) == 5


TULIPS = listing(range(4), "tulip")


@pytest.mark.parametrize(
    "answer",
    [
        results(TULIPS.replace("price", "author").replace("yen", "Kafka"), 4),
        results(TULIPS.replace("ul", "ol", 1).replace("results", "new"), 4),
        results(TULIPS + listing(range(4, 9), "tulip").replace("results", "films"), 9),
        results(listing([7], "tulip"), 1),
        results(TULIPS.replace("ul", "ol", 1).replace("results", "new") + listing(range(4)), 4),
        page("<p>No results were found.</p><h2>You may also like</h2>" + listing(range(3))),
    ],
)
def test_earlier_search_changes_no_result(serve, answer):
    site = serve(library(tulip=answer))
    alone = search(site, "tulip")
    client = tsurube.Client(delay=0)
    list(client.search(site, "garden"))
    assert list(client.search(site, "tulip")) == alone


@pytest.mark.parametrize(
    "form",
    [
        FORM.replace("<button", '<input type="hidden" name="t" value="{}"><button'),
        FORM.replace("<form", '<form id="f"')
        + '<input form="f" type="hidden" name="t" value="{}">',
    ],
)
def test_token_is_fresh_for_each_search(serve, form):
    tokens = count(1)
    site = serve(library() | {"/": lambda _: page(form=form.format(next(tokens)))})
    search(site, "garden")
    search(site, "garden")
    assert [call.form()["t"] for call in site.calls if call.query] == ["1", "2"]
