"""A saved site gives way only to something at least as complete."""

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.demo.server import Reply

FULL_FORM = FORM.replace("<button>", '<label>Author <input name="by"></label><button>')
NOTHING = "<p>No results were found.</p>"


def find(call):
    word = call.form().get("q")
    return page(NOTHING if word == "qzxjvkwq" else listing(range(1, 5), word), FULL_FORM)


@pytest.mark.parametrize(
    "outage",
    [
        {"/": Reply("", 500)},
        {"/find": Reply("", 500)},
        {"/": page("Back soon"), "/find": page(NOTHING)},
        {"/": "<h1>Down for maintenance</h1>"},
    ],
)
def test_site_that_is_out_of_order_stays_as_saved(serve, tmp_path, outage):
    path, pages = tmp_path / "sites.json", {"/": page(form=FULL_FORM), "/find": find}
    site = serve(pages)
    tsurube.add(path, site, delay=0)
    before = path.read_bytes()
    pages.update(outage)
    outcomes = tsurube.add(path, site, delay=0) + tsurube.check(path, repair=True)
    assert path.read_bytes() == before
    assert "ok" not in [outcome.status for outcome in outcomes]


def test_form_with_no_probe_does_not_lose_a_field_unproved(serve, tmp_path):
    path, pages = tmp_path / "sites.json", {"/": page(form=FULL_FORM), "/find": page(NOTHING)}
    tsurube.add(path, site := serve(pages), delay=0)
    before = path.read_bytes()
    pages["/"] = page("Back soon")
    tsurube.add(path, site, delay=0)
    tsurube.check(path, repair=True)
    assert path.read_bytes() == before


def test_edit_made_while_a_site_is_learned_again_survives(serve, tmp_path):
    path, pages = tmp_path / "sites.json", {"/": page(form=FULL_FORM), "/find": find}
    tsurube.add(path, site := serve(pages), delay=0)
    edited = path.read_text().replace('"label": "Author"', '"label": "Writer"')
    pages["/find"] = lambda call: path.write_text(edited) and find(call)
    (outcome,) = tsurube.add(path, site, delay=0)
    assert (path.read_text(), outcome.status) == (edited, "error")


def test_a_saved_site_is_renamed_and_searched_by_its_name(serve, tmp_path, cli):
    path, pages = tmp_path / "sites.json", {"/": page(form=FULL_FORM), "/find": find}
    one, two = serve(pages), serve(pages)
    tsurube.add(path, [one, two], delay=0)
    (outcome,) = tsurube.add(path, two, name="library", delay=0)
    assert (outcome.site, path.read_text().count('"library"')) == ("library", 3)
    one.calls.clear()
    ran = cli("search", path, "rose", "--site", "library")
    assert ({row["site"] for row in ran.rows}, one.calls) == ({"library"}, [])
    assert 'Did you mean "library"' in cli("search", path, "rose", "--site", "librar").err


@pytest.mark.parametrize("shown", ["other", "{}"])
def test_adverts_that_are_there_for_any_word_are_not_a_saved_sites_results(serve, tmp_path, shown):
    def answer(call):
        word = call.form()["q"]
        if word == "rose":
            return page(listing(range(8), word))
        advert = "<div class=ad><h3><a href=/ad/{0}>Buy {1} goods, lot {0}</a></h3><b>$5</b></div>"
        return page("".join(advert.format(n, shown.format(word)) for n in range(4)))

    tsurube.add(tmp_path / "s.json", serve({"/": page(), "/find": answer}), probe="rose", delay=0)
    results = tsurube.search(tmp_path / "s.json", "tulip")
    assert (list(results), results.sites[0].status) == ([], "empty")


def test_probe_is_a_word_of_the_titles_and_not_a_command_beside_each(serve, tmp_path):
    def rows(numbers):
        cells = (
            f'<a href="/c/{n}">Mend the lantern {n}</a><td><a href="/t/{n}">tree</a>'
            for n in numbers
        )
        return page("<table>" + "".join(f"<tr><td>{cell}" for cell in cells) + "</table>")

    def find(call):
        is_found = call.form()["q"] in ("Mend", "lantern")
        return rows(range(3)) if is_found else page("<p>No results were found.</p>")

    front = rows(range(5)).replace("<main>", '<a href="/t">tree</a><main>')
    (outcome,) = tsurube.add(tmp_path / "s.json", serve({"/": front, "/find": find}), delay=0)
    assert outcome.saved.probe.text == "Mend"


def test_value_that_every_record_has_names_no_column(serve, tmp_path):
    form = FORM.replace("<button", '<label>Publisher <input name="by"></label><button')
    rows = "".join(f'<tr><td><a href="/b/{n}">Garden {n}</a><td>lately' for n in range(4))
    table = f"<table><tr><th>Title<th>Activity{rows}</table>"

    def find(call):
        is_found = call.form()["q"] in ("", "garden")
        return page(table if is_found else "<p>No results were found.</p>", form)

    site = serve({"/": page(form=form), "/find": find})
    (outcome,) = tsurube.add(tmp_path / "s.json", site, probe="garden", delay=0)
    assert "Activity" in outcome.saved.rule.names
