import json

import pytest
from pages import answering, listing, page

import tsurube


def script(code):
    return f"<script>{code}</script>"


FILLED = page('<div id="results"></div>') + script(
    f"if (location.search == '?q=garden') results.innerHTML = {json.dumps(listing([1, 2, 3]))}"
)
BUTTON = '<p class=pager><button id=on type=button onclick="app.on()">Next page</button>'
TURNING = page(f"<div id=list>{listing([1, 2, 3])}</div>{BUTTON}") + script(
    f"app = {{on: () => {{ list.innerHTML = {json.dumps(listing([4, 5]))}; on.remove() }}}}"
)


def search(site, **options):
    results = tsurube.search(site, "garden", delay=0, **options)
    return [int(record.title[-1]) for record in results], results.sites[0]


def test_scripted_results_bring_a_browser_unasked(serve, chromium):
    volumes, ending = search(serve(answering(FILLED)))
    assert (volumes, ending.complete) == ([1, 2, 3], True)


def test_scripted_pager_goes_on_in_a_browser_and_repeats_nothing(serve, chromium):
    volumes, ending = search(serve(answering(TURNING)))
    assert (volumes, ending.complete) == ([1, 2, 3, 4, 5], True)


def test_first_page_alone_needs_no_browser_for_its_pager(serve, chromium):
    site = serve(answering(TURNING))
    assert search(site, pages=1)[1].stopped
    assert site.paths == ["/", "/find"]


def test_pager_that_is_dead_in_a_browser_too_stays_incomplete(serve, chromium):
    volumes, ending = search(serve(answering(page(listing([1, 2, 3]) + BUTTON))))
    assert (volumes, ending.failed) == ([1, 2, 3], True)


def test_browser_may_be_forbidden(serve, cli, chromium):
    ran = cli("search", serve(answering(FILLED)), "garden", "--no-browser", "--delay", 0)
    assert (ran.status, "Leave out --no-browser" in ran.err) == (1, True)


def test_installing_one_is_advised_only_where_it_would_help(serve):
    with pytest.raises(tsurube.ScriptError, match="pip install"):
        search(serve(answering(FILLED)))
    blog = page(listing([1, 2, 3]) + '<div class="spacer"></div>', "") + script("track()")
    with pytest.raises(tsurube.NoFormError) as raised:
        search(serve({"/": blog}))
    assert "install" not in str(raised.value)


def test_later_search_goes_straight_to_the_browser(serve, chromium):
    site = serve(answering(FILLED))
    search(site)
    site.calls.clear()
    assert (search(site)[0], site.paths.count("/find")) == ([1, 2, 3], 1)


def scrolling(found):
    """A site that sends seven records, and the rest of the `found` when the page is scrolled."""

    def find(call):
        word = call.form().get("q", "")
        numbers = range(found) if word == "garden" else range(100, 130)
        rest = json.dumps(listing(numbers[7:], word).partition(">")[2].removesuffix("</ul>"))
        loads = f"""addEventListener("scroll", () => document.querySelector("ul")
            .insertAdjacentHTML("beforeend", {rest}), {{once: true}})"""
        style = "<style>li { height: 300px }</style>"
        shown = listing(numbers[: 7 if word == "garden" or found > 7 else 30], word)
        return page(shown + style) + script(loads)

    return {"/": page(), "/find": find}


def test_list_that_goes_on_as_it_is_scrolled_is_read_in_a_browser(serve, chromium):
    volumes, ending = search(serve(scrolling(10)))
    assert (volumes, ending.complete) == (list(range(10)), True)


@pytest.mark.parametrize(("found", "complete"), [(10, False), (7, True)])
def test_without_a_browser_such_a_list_is_incomplete_if_others_stop_there(serve, found, complete):
    volumes, ending = search(serve(scrolling(found)), browser=False)
    assert (len(volumes), ending.complete) == (7, complete)
