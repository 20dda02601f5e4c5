import csv
import json
import re
import shlex
import threading

import pytest

from tsurube.demo.server import Reply
from tsurube.sites.file import load_sites
from tsurube.store import Extracted, entry, stored

OPEN = {"allow_hosts": ["127.0.0.1"], "delay": 0}


def expect(locator):
    """Playwright is imported late, so that the `chromium` fixture decides what its lack means."""
    from playwright import sync_api

    sync_api.expect.set_options(timeout=20_000)
    return sync_api.expect(locator)


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, and nothing may run into the page's own policy."""
    faults = []
    with browser.new_context() as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda note: "Content Security" in note.text and faults.append(note.text))
        yield tab
    assert faults == []


def search(page, client, words):
    page.goto(client.url)
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type(words)
    page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def titles(page):
    return page.locator(".record h3")


def test_search_sort_filter_and_go_back(page, shop_api):
    search(page, shop_api, "Soseki")
    expect(page.locator(".summary")).to_have_text("9 results")
    page.get_by_label("Sort").select_option("price")
    expect(titles(page).nth(1)).to_have_text("Light and Dark")
    first = page.locator(".record").first
    expect(first.locator(".offer strong")).to_have_text(["780円", "￥950"])
    expect(first.locator(".lowest")).to_contain_text("tsubame")
    press(page, "Filter")
    page.get_by_label("Column").select_option("price")
    page.get_by_label("Value").fill("800")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_text(["I Am a Cat", "Light and Dark"])
    page.go_back()
    expect(page.locator(".summary")).to_have_text("9 results")


def test_results_show_while_a_site_is_out_and_its_failure_after(page, shelf, api):
    release = threading.Event()
    shelf("quick")
    shelf("slow").before = lambda asked: release.wait(30) and Reply("<h1>Server error</h1>", 500)
    search(page, api(), "moss")
    chips = page.get_by_role("list", name="Sites").get_by_role("listitem")
    expect(chips).to_contain_text(["6+ results", "searching"])
    expect(titles(page)).to_have_count(6)
    release.set()
    expect(chips).to_contain_text(["6+ results", "failed"])
    press(page, "Load more")
    expect(titles(page)).to_have_count(9)


def test_a_record_full_of_markup_is_text_on_the_page_and_in_csv(page, shelf, api):
    site = shelf()
    site.suffix = f' <img src="{site.url}/seen"><script>document.title = "ran"</script>'
    search(page, api(), "=1+1")
    expect(titles(page).first).to_have_text(f"=1+1 volume 1{site.suffix}")
    assert (page.title(), page.locator("main :is(img, script)").count()) == (
        "=1+1 · Search · tsurube",
        0,
    )
    with page.expect_download() as download:
        press(page, "Download CSV")
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["title"]) == (6, f"'=1+1 volume 1{site.suffix}")
    assert "/seen" not in site.url.paths


def test_the_calls_to_copy_give_the_search_on_screen(page, shop_api, cli, capsys):
    search(page, shop_api, "Soseki")
    page.get_by_label("Sort").select_option("-price")
    page.get_by_label("Title", exact=True).fill("The Gate")
    page.get_by_role("searchbox").fill("")
    press(page, "Search")
    expect(titles(page)).to_have_text(["The Gate"])
    press(page, "Code")
    curl, command, python, _ = page.locator(".call code").all_text_contents()
    assert [r["title"] for r in shop_api.get(shlex.split(curl)[1]).json()["records"]] == [
        "The Gate"
    ]
    assert [row["title"] for row in cli(*shlex.split(command)[1:]).rows] == ["The Gate"]
    exec(python, {})
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("The Gate http")


def test_a_site_is_added_corrected_and_searched(page, shelf, api, site_file):
    site = shelf(None)
    page.goto(api(**OPEN).url)
    page.get_by_role("link", name="Add your first site").click()
    page.get_by_label("Address").fill(site.url)
    page.get_by_label("Name").fill("my shelf")
    page.keyboard.press("Enter")
    expect(page.frame_locator("[title*=result]").locator("tr.lit")).to_have_count(3)
    page.get_by_label("Label of f").fill("Cover")
    expect(page.frame_locator("[title*=form]").locator("select.lit")).to_be_disabled()
    page.get_by_label("Name of the column author").fill("poet")
    press(page, "Save corrections")
    expect(page.get_by_text("Saved to the site file")).to_be_visible()
    (saved,) = load_sites(site_file).sites
    assert [field.label for field in saved.form.fields] == ["Keyword", "Cover"]
    page.get_by_role("link", name="Search it now").click()
    page.get_by_role("searchbox").fill("moss")
    page.get_by_label("Cover").select_option("Hardcover")
    press(page, "Search")
    expect(page.locator(".record").first).to_contain_text("PoetWriter B")
    assert any(call.form().get("f") == "2" for call in site.url.calls)


def test_saving_after_a_word_with_no_hits_changes_only_the_label(page, shelf, api, site_file):
    shelf()
    (before,) = load_sites(site_file).sites
    page.goto(f"{api(**OPEN).url}/#/sites/shelf")
    page.get_by_label("Word to try").fill("nothing")
    press(page, "Try it")
    expect(page.get_by_text("No records have been found")).to_be_visible()
    page.get_by_label("Label of f").fill("Cover")
    press(page, "Save corrections")
    expect(page.get_by_text("Saved to the site file")).to_be_visible()
    (saved,) = load_sites(site_file).sites
    assert (saved.rule, saved.probe) == (before.rule, before.probe)
    assert [field.label for field in saved.form.fields] == ["Keyword", "Cover"]


def test_another_list_is_chosen_and_nothing_in_the_page_loads(page, shelf, serve, api, site_file):
    inner = shelf(None)

    def site(call):
        word = call.form().get("q")
        films = "".join(
            f'<li><a href="/film/{n}">{word} the film, part {n}</a> <i>{n + 1990}</i>'
            for n in range(4)
        )
        loads = f'<img src="{url}/seen" alt="logo"><script>fetch("{url}/seen")</script>'
        found = call.path == "/search" and word != "qzxjvkwq"
        return inner(call) + loads + f'<ul class="films">{films}</ul>' * found

    url, client = serve(site), api(**OPEN)
    client.post("/api/sites", json={"url": url, "name": "both", "probe": "moss"})
    assert "volume" in json.dumps(load_sites(site_file).sites[0].samples)
    page.goto(f"{client.url}/#/sites/both")
    page.get_by_role("radio", name="the film").check()
    expect(page.frame_locator("[title*=result]").locator("li.lit")).to_have_count(4)
    press(page, "Save corrections")
    expect(page.get_by_text("Saved to the site file")).to_be_visible()
    records = client.get("/api/search?q=fern").json()["records"]
    assert [record["title"] for record in records] == [f"fern the film, part {n}" for n in range(4)]
    assert "/seen" not in url.paths


def test_a_common_value_narrows_the_extracted_pages(page, api, database):
    page.goto(api(db=database).url)
    page.get_by_role("link", name="Pages").click()
    expect(titles(page)).to_have_count(3)
    press(page, "ナス 2")
    expect(titles(page)).to_have_text(["Mapo aubergine", "Grilled aubergine"])


def test_the_page_asks_for_the_token_and_keeps_it_out_of_the_calls(page, shelf, api):
    shelf()
    page.goto(f"{api(token='0123456789abcdef').url}/#/?q=moss&pages=1")
    page.get_by_label("Token").fill("0123456789abcdef")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_count(3)
    assert "$TSURUBE_TOKEN" in page.content()
    assert "0123456789abcdef" not in page.content() + page.url


@pytest.mark.parametrize(
    ("view", "shown"),
    [("?q=宮沢&pages=1&merge=true", ".record"), ("sites", ".record"), ("sites/tsubame", "iframe")],
)
def test_each_view_fits_a_phone_and_follows_dark_mode(page, shop_api, view, shown):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{shop_api.url}/#/{view}")
    expect(page.locator(shown).first).to_be_visible()
    expect(page.locator("html")).to_have_css("background-color", "rgb(20, 23, 29)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


@pytest.mark.parametrize("grouped", [True, False])
def test_load_more_appends_and_fetches_only_the_new_pages(page, shelf, api, grouped):
    one, other = shelf("one"), shelf("other")
    other.suffix = " (reprint edition, 1999)"
    page.goto(f"{api(cache_seconds=0).url}/#/?q=moss&pages=2&merge={str(grouped).lower()}")
    expect(page.get_by_role("button", name="Load more")).to_be_visible()
    before = titles(page).all_text_contents()
    press(page, "Load more")
    expect(page.locator(".summary")).to_have_text("18 results")
    assert titles(page).all_text_contents()[:12] == before
    assert one.searches == other.searches == [("moss", 1), ("moss", 2), ("moss", 3)]


def test_the_list_stays_when_more_cannot_be_loaded(page, shelf, api):
    shelf()
    search(page, api(), "moss")
    expect(page.get_by_role("button", name="Load more")).to_be_visible()
    page.route("**/search?*", lambda route: route.abort())
    press(page, "Load more")
    expect(page.get_by_role("alert")).to_contain_text("No more could be loaded")
    expect(titles(page)).to_have_count(6)
    page.unroute("**/search?*")
    press(page, "Try again")
    expect(titles(page)).to_have_count(9)


def test_a_hanging_site_holds_up_no_sort_or_download_and_can_be_skipped(page, shelf, api):
    release = threading.Event()
    shelf("quick")
    shelf("stuck").before = lambda asked: release.wait(60) and None
    search(page, api(), "moss")
    expect(titles(page)).to_have_count(6)
    page.get_by_label("Sort").select_option("-price")
    expect(titles(page).first).to_have_text("moss volume 4")
    expect(page.get_by_role("button", name="Download CSV")).to_be_enabled()
    press(page, "Skip stuck")
    expect(page.get_by_role("button", name="Load more")).to_be_visible()
    release.set()


def test_another_sort_asks_no_site_again_not_even_a_failed_one(page, shelf, api):
    quick, broken = shelf("quick"), shelf("broken")
    broken.before = lambda asked: Reply("<h1>Server error</h1>", 500)
    search(page, api(cache_seconds=0), "moss")
    expect(page.get_by_role("button", name="Load more")).to_be_visible()
    asked = len(quick.searches), len(broken.searches)
    page.get_by_label("Sort").select_option("-price")
    expect(titles(page).first).to_have_text("moss volume 4")
    expect(page.locator(".note.bad")).to_contain_text("500")
    assert (len(quick.searches), len(broken.searches)) == asked


def test_picking_a_site_runs_the_same_search_there(page, shelf, api):
    shelf("one"), shelf("other")
    page.goto(api().url)
    page.get_by_role("searchbox").fill("moss")
    page.get_by_label("Format").select_option("Hardcover")
    press(page, "Search")
    expect(titles(page)).to_have_count(6)
    page.get_by_label("Sites to search").select_option("other")
    expect(page.locator(".shop")).to_have_text(["other"] * 6)
    expect(page.locator(".offer strong").first).to_have_text("$7.52")
    expect(page).to_have_title("moss, Hardcover · other · tsurube")


def test_a_bookmark_of_a_removed_site_searches_nothing(page, shelf, api):
    site = shelf()
    page.goto(f"{api().url}/#/?site=gone&q=moss&pages=2")
    expect(page.get_by_text("It has been removed")).to_be_visible()
    assert site.searches == []


def test_edits_outlive_a_trial_and_one_message_shows_at_a_time(page, shelf, api, site_file):
    shelf(), shelf("other")
    page.goto(f"{api(**OPEN).url}/#/sites/shelf")
    page.get_by_label("Label of f").fill("Kind of cover")
    page.get_by_label("Name of the column author").fill("poet")
    page.get_by_label("Word to try").fill("fern")
    press(page, "Try it")
    expect(page.get_by_role("radiogroup")).to_contain_text("fern volume 1")
    expect(page.get_by_label("Name of the column author")).to_have_value("poet")
    press(page, "Save corrections")
    expect(page.get_by_role("status").first).to_contain_text("since other sites share it")
    assert load_sites(site_file).sites[0].form.fields[1].label == "Kind of cover"
    page.get_by_label("Name of the column poet").fill("price")
    press(page, "Save corrections")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    expect(page.get_by_text("Saved to the site file")).to_have_count(0)


def test_adding_goes_on_while_another_view_is_shown(page, shelf, api):
    release, site = threading.Event(), shelf(None)
    site.before = lambda asked: release.wait(30) and None
    page.goto(f"{api(**OPEN).url}/#/sites")
    page.get_by_label("Address").fill(site.url)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Search").click()
    expect(page.get_by_text("No sites yet")).to_be_visible()
    page.get_by_role("link", name="Sites", exact=True).click()
    expect(page.get_by_text("Reading its form")).to_be_visible()
    release.set()
    expect(page.get_by_text("The site is added")).to_be_visible()


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("<h1>Log in</h1><form method=post><input name=u><input type=password></form>", "login"),
        ('<div id="root"></div><script src="/app.js"></script>', "JavaScript"),
        (Reply("<h1>Not found</h1>", 404), "Check the address"),
        ("<h1>Our story</h1><p>We began in a shed.</p>", "search page"),
    ],
)
def test_a_site_that_cannot_be_added_gets_advice_for_this_screen(page, serve, api, answer, said):
    site = serve({"/": answer})
    page.goto(f"{api(**OPEN, browser=False).url}/#/sites")
    page.get_by_label("Address").fill(site)
    page.keyboard.press("Enter")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text(said)
    assert not re.search(r"--\w|\w=", alert.text_content())


def test_a_site_with_terms_is_added_only_once_they_are_accepted(page, shelf, serve, api, site_file):
    inner = shelf(None)
    terms = """<title>Terms of use</title><h1>Terms of use</h1><p>The register may not be resold.
    <form method=post action=/accept><button>I agree</button></form>"""

    def site(call):
        if call.path == "/accept":
            return Reply("", 302, {"Location": "/", "Set-Cookie": "agreed=1"})
        return inner(call) if "agreed" in call.headers.get("Cookie", "") else terms

    url = serve(site)
    page.goto(f"{api(**OPEN).url}/#/sites")
    page.get_by_label("Address").fill(url)
    page.keyboard.press("Enter")
    expect(page.get_by_text("may not be resold")).to_be_visible()
    expect(page.get_by_role("button", name="Agree and add")).to_be_disabled()
    assert "/accept" not in url.paths
    page.get_by_label("I have read the terms").check()
    press(page, "Agree and add")
    expect(page.get_by_text("The site is added")).to_be_visible()
    assert load_sites(site_file).sites[0].settings.agree


@pytest.mark.parametrize(("old", "new"), [("price", "cost"), ("price", "Price"), ("title", "book")])
def test_a_renamed_column_shows_the_same_values(page, shelf, api, old, new):
    shelf("one"), shelf("other")
    client = api()
    assert client.patch("/api/sites/one", json={"columns": {old: new}}).status_code == 204
    search(page, client, "moss")
    expect(page.locator(".summary")).to_have_text("6 results so far")
    first = page.locator(".record").first
    expect(first.locator("h3")).to_have_text("moss volume 1")
    expect(first.locator(".offer strong")).to_have_text(["$7.50", "$7.50"])
    expect(first.locator("dt")).to_have_text(["Author"])
    prices = page.get_by_label("Sort").locator("option", has_text="lowest first")
    expect(prices).to_have_count(1)


def test_the_calls_for_one_site_keep_its_settings_from_any_folder(
    page, shelf, api, cli, capsys, monkeypatch, tmp_path
):
    shelf("one"), shelf("other")
    page.goto(f"{api().url}/#/?site=other&q=moss&field.format=Hardcover&pages=3")
    expect(titles(page)).to_have_count(9)
    press(page, "Code")
    _, command, python, _ = page.locator(".call code").all_text_contents()
    monkeypatch.chdir(tmp_path.parent)
    rows = cli(*shlex.split(command)[1:]).rows
    assert ({row["site"] for row in rows}, rows[0]["fields"]["price"]) == ({"other"}, "$7.52")
    exec(python, {})
    assert len(capsys.readouterr().out.splitlines()) == len(rows) == 9


def test_a_list_that_was_rejected_is_never_the_results(shelf, serve, api, site_file):
    inner = shelf(None)

    def site(call):
        word = call.form().get("q", "")
        films = "".join(
            f'<li><a href="/film/{n}">{word} the film, part {n}</a> <i>{n + 1990}</i>'
            for n in range(4 * (word == "garden"))
        )
        return f"{inner(call)}<ul class=films>{films}</ul>"

    client = api(**OPEN)
    client.post("/api/sites", json={"url": serve(site), "name": "both", "probe": "garden"})
    lists = client.get("/api/sites/both/preview").json()["lists"]
    (films,) = (each for each in lists if "film" in each["records"][0]["text"])
    assert not films["chosen"]
    client.patch("/api/sites/both", json={"list": films["selector"]})
    assert len(client.get("/api/search?q=garden").json()["records"]) == 4
    answer = client.get("/api/search?q=moss").json()
    assert (answer["records"], answer["sites"][0]["status"]) == ([], "empty")


def test_everything_is_collected_stopped_downloaded_and_compared(page, shelf, api):
    site, release = shelf(), threading.Event()
    site.before = lambda asked: asked.get("page") == "3" and release.wait(30) and None
    page.goto(api().url)
    page.get_by_role("searchbox").fill("moss")
    press(page, "Collect everything")
    expect(page.get_by_text("6 records of about 9")).to_be_visible()
    press(page, "Stop")
    release.set()
    press(page, "Go on")
    expect(page.get_by_text("All 9 records")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download xlsx")
    assert download.value.path().read_bytes().startswith(b"PK")
    site.suffix = " revised"
    press(page, "Collect again")
    expect(page.locator(".changes li").first).to_contain_text("1 → moss volume 1 revised")


def test_recipes_are_counted_and_found_by_names_without_amounts(page, api, tmp_path):
    recipes = {
        "プリン": ["卵 2個", "砂糖 50g"],
        "卵焼き": ["卵", "砂糖 大さじ1"],
        "ゆで卵": ["卵 1個"],
    }
    pages = [
        Extracted(f"pages/{n}.html", {"ingredients": values}, title)
        for n, (title, values) in enumerate(recipes.items())
    ]
    list(stored(tmp_path / "r.db", ["ingredients"], map(entry, pages)))
    page.goto(f"{api(db=tmp_path / 'r.db').url}/#/pages")
    press(page, "卵 3")
    press(page, "砂糖 2")
    expect(titles(page)).to_have_text(["プリン", "卵焼き"])


def test_a_filter_on_one_shops_isbn_keeps_all_offers_of_that_book(page, shop_api):
    search(page, shop_api, "Soseki")
    expect(page.locator(".summary")).to_have_text("9 results")
    book = page.locator(".record", has=page.locator(".offer + .offer"), has_text="ISBN").first
    isbn = book.locator(".facts div", has_text="ISBN").locator("dd").text_content()
    shops = book.locator(".shop").all_text_contents()
    press(page, "Filter")
    page.get_by_label("Column").select_option("isbn")
    page.get_by_label("Value").fill(isbn)
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_count(1)
    expect(page.locator(".shop")).to_have_text(shops)
