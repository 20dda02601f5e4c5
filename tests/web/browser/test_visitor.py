"""Typing, pressing and paging."""

import asyncio
import json

import pytest

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import NoFormError, ScriptError, SiteError

SHOW = "out.innerHTML = list(hits(q.value))"
BOX = '<input id="q" type="search" placeholder="Search"><ul id="out"></ul>'
BUTTON = '<input id="q" type="search"><button id="go">Search</button><ul id="out"></ul>'
IN_FORM = '<form><input id="q" name="q" type="search"></form><ul id="out"></ul>'
FROM_ADDRESS = """const asked = new URLSearchParams(location.search).get("q");
if (asked) out.innerHTML = list(hits(asked));"""

WAYS_TO_SEARCH = {
    "a button with no form": (BUTTON, f"go.onclick = () => {SHOW}"),
    "Enter": (BOX, f"q.onkeydown = (e) => {{ if (e.key == 'Enter') {SHOW} }}"),
    "as you type": (BOX, f"q.onkeyup = () => {SHOW}"),
    "as you type, where Enter reloads the page": (IN_FORM, f"q.oninput = () => {SHOW}"),
    "as you type, where Enter opens the first hit": (
        BOX,
        f"""q.oninput = () => {SHOW};
        q.onkeydown = (e) => {{ if (e.key == 'Enter') out.querySelector('a').click() }}""",
    ),
    "suggestions as you type, and all results on Enter": (
        IN_FORM,
        f"q.oninput = () => out.innerHTML = list(hits(q.value).slice(0, 4)); {FROM_ADDRESS}",
    ),
    "a div for a button": (
        '<div><input id="q" type="search"><div id="go" style="cursor:pointer">Search</div></div>'
        '<ul id="out"></ul>',
        f"go.addEventListener('click', () => {SHOW})",
    ),
    "a box in a closed dialog": (
        f'<button onclick="d.showModal()">Search</button><dialog id="d">{BOX}</dialog>',
        f"q.oninput = () => {SHOW}",
    ),
    "a box that a button creates": (
        '<button id="open" aria-label="Search"></button><div id="d"></div>',
        f"""document.querySelector("#open").onclick = () => {{
          d.innerHTML = `{BOX}`; q.oninput = () => {SHOW} }}""",
    ),
    "a hidden box that is set up when an icon opens it": (
        '<button id="t" aria-label="Toggle bar" aria-controls="search-bar"><svg></svg></button>'
        f'<div id="search-bar" hidden>{BOX}</div>',
        f"t.onclick = () => {{ q.parentNode.hidden = false; q.oninput = () => {SHOW} }}",
    ),
    "a box that a button with a shortcut creates": (
        '<button id="t" aria-label="Search">Search<kbd>ctrlk</kbd></button><div id="d"></div>',
        f"t.onclick = () => {{ d.innerHTML = `{BOX}`; q.oninput = () => {SHOW} }}",
    ),
    "a shadow root": (
        '<div id="host"></div>',
        f"""const root = host.attachShadow({{mode: "open"}}); root.innerHTML = `{BOX}`;
        const [q, out] = root.children; q.oninput = () => {SHOW}""",
    ),
    "a form for a new window": (IN_FORM.replace("<form", "<form target=_blank"), FROM_ADDRESS),
    "window.open": (BUTTON, f"go.onclick = () => open('/?q=' + q.value); {FROM_ADDRESS}"),
    "a frame": (
        f'{BUTTON}<iframe id="f"></iframe>',
        f"go.onclick = () => f.src = '/?q=' + q.value; {FROM_ADDRESS}",
    ),
}

PAGED = """let found, shown;
go.onclick = () => { found = hits(q.value); shown = 0; more() };
function more() { setTimeout(draw, 150) }"""
WAYS_TO_PAGE = {
    "load more": (
        '<button id="m" onclick="more()" hidden>Load more</button>',
        """function draw() {
          out.innerHTML = list(found.slice(0, shown += 5)); m.hidden = shown >= found.length }""",
    ),
    "load more, by a link whose address never changes": (
        '<a id="m" href="/?page=2" onclick="more(); return false" hidden>Load more results</a>',
        """function draw() {
          out.innerHTML = list(found.slice(0, shown += 5)); m.hidden = shown >= found.length }""",
    ),
    "a next link with a listener": (
        '<style>.gone {display: none}</style><a id="m" href="#" class="gone">Next</a>',
        """m.addEventListener("click", more);
        function draw() {
          out.innerHTML = list(found.slice(shown, shown += 4));
          m.className = shown >= found.length ? "gone" : "" }""",
    ),
    "endless scroll": (
        "<style>li {height: 400px}</style>",
        """onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more();
        function draw() { out.innerHTML = list(found.slice(0, shown += 4)) }""",
    ),
    "endless scroll that watches a marker": (
        '<style>li {height: 400px}</style><div id="end">&nbsp;</div>',
        """new IntersectionObserver(([e]) => e.isIntersecting && shown && more()).observe(end);
        function draw() { out.innerHTML = list(found.slice(0, shown += 4)) }""",
    ),
    "endless scroll that polls": (
        "<style>li {height: 400px}</style>",
        """setInterval(() => scrollY + innerHeight > document.body.scrollHeight - 50
          && shown && draw(), 250);
        function draw() { out.innerHTML = list(found.slice(0, shown += 4)) }""",
    ),
    "a scrolling list that drops the rows out of sight": (
        "<style>li {height: 100px} ul {height: 400px; overflow: auto; overflow-anchor: none}"
        "</style>",
        """out.onscroll = draw;
        function draw() {
          const first = Math.floor(out.scrollTop / 100), rows = found.slice(first, first + 5);
          const after = found.length - first - rows.length;
          const gap = (count) => `<div style="height: ${count * 100}px"></div>`;
          out.innerHTML = gap(first) + list(rows) + gap(after) }""",
    ),
}


@pytest.mark.parametrize("way", WAYS_TO_SEARCH)
def test_search_by(library, way):
    markup, script = WAYS_TO_SEARCH[way]
    assert library.titles(library.site(script, markup)) == library.gardens


@pytest.mark.parametrize("way", WAYS_TO_PAGE)
def test_paging_by(library, way):
    markup, script = WAYS_TO_PAGE[way]
    assert library.titles(library.site(f"{PAGED}\n{script}", BUTTON + markup)) == library.gardens


def test_no_results_is_empty(library):
    assert library.titles(library.site(f"q.oninput = () => {SHOW}", BOX), "xylophone") == []


def test_a_hidden_box_that_does_nothing_is_not_empty(library):
    markup = f"<div hidden>{IN_FORM}</div>"
    with pytest.raises(SiteError, match="hidden"):
        library.titles(library.site("q.form.onsubmit = () => false", markup))


def test_options_are_chosen_and_ticked(library):
    markup = """<label>Colour <select id="c"><option>Any<option>Amber</select></label>
    <label><input type="checkbox" id="r"> Reversed</label> <label for="q">Words</label>"""
    script = """let colour = ""; c.onchange = () => colour = c.value;
    go.onclick = () => { const found = hits(q.value).filter((b) => b.startsWith(colour));
      out.innerHTML = list(r.checked ? found.reverse() : found) }"""
    site = library.site(script, markup + BUTTON)
    titles = library.titles(site, fields={"Colour": "Amber", "Reversed": "yes"})
    assert titles == library.gardens[::3][::-1]


def test_enter_never_presses_a_button_that_deletes(library):
    markup = IN_FORM.replace("</form>", '<button name="do" value="1">Clear</button></form>')
    site = library.site(FROM_ADDRESS, markup)
    assert library.titles(site) == library.gardens
    assert not any("do=" in call.query for call in site.calls)


def test_a_banner_over_the_button_is_not_clicked(library):
    banner = """<a href="/agreed" style="position: fixed; inset: 0">Cookies</a>"""
    site = library.site(f"go.onclick = () => {SHOW}", BUTTON + banner)
    assert library.titles(site) == library.gardens
    assert "/agreed" not in site.paths


def test_a_legacy_site_is_searched_and_paged_in_its_own_encoding(chromium, shops):
    for url in shops:
        plain = [record.title for record in tsurube.search(url, "a", delay=0, limit=25)]
        found = tsurube.search(url, "a", delay=0, limit=25, browser=True)
        assert [record.title for record in found] == plain
        assert plain


@pytest.mark.parametrize("way", ["load more", "endless scroll"])
def test_details_are_fetched_without_losing_the_list(library, serve, way):
    markup, script = WAYS_TO_PAGE[way]
    search = library.page(f"{PAGED}\n{script}", BUTTON + markup)
    book = """<h1>A book</h1><dl id="d"></dl><script>
    d.innerHTML = `<dt>Shelf<dd>S${location.pathname.slice(6)}<dt>Pages<dd>12`</script>"""
    site = serve(lambda call: search if call.path == "/" else book)
    found = list(tsurube.search(site, "garden", browser=True, delay=0, details=True))
    assert [record.fields.get("Shelf") for record in found] == [f"S{n}" for n in range(12)]


def test_searches_on_other_event_loops_share_nothing_but_the_browser(library):
    script = f"""if (!localStorage.seen && !document.cookie) go.onclick = () => {SHOW};
    localStorage.seen = document.cookie = "seen=1" """
    site = library.site(script)

    async def titles(query):
        return [r.title async for r in tsurube.search(site, query, browser=True, delay=0)]

    async def both():
        return await asyncio.gather(titles("garden"), titles("lantern"))

    assert asyncio.run(both()) == [library.gardens, ["Hollow Lantern", "Quiet Lantern"]]
    assert library.titles(site) == library.gardens


@pytest.mark.parametrize(
    ("markup", "script"),
    [
        (BUTTON, f"go.onclick = () => {SHOW}"),
        (IN_FORM, FROM_ADDRESS),
        (IN_FORM, f"q.form.onsubmit = () => ({SHOW}, false)"),
        ('<div id="app"></div>', f"app.innerHTML = `{BOX}`; q.oninput = () => {SHOW}"),
        ('<div id="x"></div>', f"x.innerHTML = `{BOX}`; q.oninput = () => {SHOW}"),
    ],
)
def test_plain_search_says_that_scripts_are_needed(library, markup, script):
    # An empty, unnamed place is too weak a sign to say that a script would put a form there.
    kind = NoFormError if 'id="x"' in markup else ScriptError
    with pytest.raises(kind, match="browser=False"):
        list(tsurube.search(library.site(script, markup), "garden", delay=0, browser=False))


def test_add_records_that_a_site_needs_the_browser(library, cli, tmp_path):
    site, file = library.site(FROM_ADDRESS, IN_FORM), tmp_path / "sites.json"
    assert cli("add", file, site, "--probe", "garden", "--delay", 0).status == 0
    assert json.loads(file.read_text())["sites"][0]["settings"]["browser"]
    titles = [row["title"] for row in cli("search", file, "lantern").rows]
    assert titles == ["Hollow Lantern", "Quiet Lantern"]


def test_an_answer_that_is_no_page_is_passed_on(library):
    site = library.site("", paper=Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}))
    with pytest.raises(tsurube.errors.SiteError, match="PDF"):
        library.titles(f"{site}/paper")


def test_a_box_that_only_a_script_sends_is_harvested(library):
    site = library.site(f"q.oninput = () => {SHOW}", BOX)
    searched = [record.title for record in tsurube.search(site, "garden", delay=0)]
    assert searched
    assert [record.title for record in tsurube.harvest(site, "garden", delay=0)] == searched
