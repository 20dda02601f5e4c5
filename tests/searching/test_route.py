"""Searches of several steps: terms, choosers, tabs, dependent pull-downs and pages of counts."""

import json

import pytest
from pages import FORM, listing, page

import tsurube
from tsurube.demo.server import Reply
from tsurube.errors import BlockedError, NoFormError, QueryError, ScriptError

NOTHING = "<p>No results were found.</p>"
TERMS = "<h1>Disclaimer</h1><p>The register may be copied for private study only.</p>"
STATE = "<input type=hidden name=__VIEWSTATE value={}>"


def volumes(site, query=None, **options):
    results = tsurube.search(site, query, delay=0, **options)
    found = [int(record.url.rpartition("/")[2]) for record in results]
    assert results.sites[0].complete
    return found


def finding(call):
    return page(listing([1, 2, 3]) if call.form()["q"] == "garden" else NOTHING)


def behind_terms(gate, header=""):
    def start(call):
        return page() if "ok=1" in call.headers.get("Cookie", "") else page(TERMS + gate, header)

    def accept(call):
        assert call.form().get("read", "y") == "y"
        return Reply("", 302, {"Location": "/", "Set-Cookie": "ok=1"})

    return {"/": start, "/in": accept, "/find": finding}


GATES = [
    '<a href="/in">I agree</a> <a href="/out">I do not agree</a>',
    '<a href="/in">Continue</a>',
    "<form method=post action=/in><button name=b>Decline</button><button>Accept terms</button>",
    "<form method=post action=/in><label><input type=checkbox name=read value=y> I have read and "
    "accept the conditions</label><button>Continue</button></form>",
    "<form method=post action=/in><label><input type=radio name=read value=n checked>同意しない"
    "</label><label><input type=radio name=read value=y>同意する</label><button>次へ</button>",
]


@pytest.mark.parametrize("gate", GATES)
def test_terms_are_passed_with_agree_and_never_without(serve, gate):
    site = serve(behind_terms(gate))
    with pytest.raises(BlockedError, match=r"(?s)private study.*agree=True"):
        volumes(site, "garden")
    assert site.paths == ["/"]
    assert volumes(site, "garden", agree=True) == [1, 2, 3]


def test_the_site_wide_box_on_a_page_of_terms_is_not_the_search(serve):
    site = serve(behind_terms(GATES[0], FORM.replace("/find", "/news")))
    assert volumes(site, "garden", agree=True) == [1, 2, 3]


@pytest.mark.parametrize(
    "other",
    [
        '<a href="/in">Accept offer</a>',
        '<a href="/in">Agree and pay</a>',
        '<div class="cookie-banner"><a href="/in">Accept</a></div>',
        "<form method=post action=/in><input type=email name=m><button>I agree</button></form>",
    ],
)
def test_agree_accepts_terms_and_nothing_else(serve, other):
    site = serve(behind_terms(other))
    with pytest.raises((BlockedError, NoFormError)):
        volumes(site, "garden", agree=True)
    assert "/in" not in site.paths


def test_terms_that_come_after_the_form(serve):
    routes = behind_terms(GATES[0])
    gated = routes["/"]
    routes |= {"/": page(), "/find": lambda c: finding(c) if c.headers["Cookie"] else gated(c)}
    with pytest.raises(BlockedError, match="agree=True"):
        volumes(serve(routes), "garden")
    assert volumes(serve(routes), "garden", agree=True) == [1, 2, 3]


def test_a_search_forms_own_box_is_ticked_only_with_agree(serve):
    box = "<label><input type=checkbox name=t required> I accept the terms of use</label><button>"
    site = serve({"/": page(form=FORM.replace("<button>", box)), "/find": finding})
    with pytest.raises(BlockedError, match="agree=True"):
        volumes(site, "garden")
    assert volumes(site, "garden", agree=True) == [1, 2, 3]
    assert site.calls[-1].form()["t"] == "on"


def with_chooser(title="Public enquiries", action="/pick", button="Next"):
    options = "".join(
        f"<label><input type=radio name=r value={n}>{n}</label>" for n in ("Plans", "Trees")
    )
    chooser = f"""<title>{title}</title><form method=post action={action}><fieldset>
        <legend>Register</legend>{options}</fieldset><button>{button}</button></form>"""

    def pick(call):
        return Reply("", 302, {"Location": "/form", "Set-Cookie": f"r={call.form()['r']}"})

    def find(call):
        found = [1, 2, 3] if "Plans" in call.headers["Cookie"] else [4, 5, 6]
        return page(listing(found) if call.form()["q"] == "garden" else NOTHING)

    return {"/": chooser, action: pick, "/form": page(), "/find": find}


def test_conditions_are_spent_over_the_pages(serve):
    assert volumes(serve(with_chooser()), "garden", fields={"Register": "Trees"}) == [4, 5, 6]


def test_a_choice_that_is_not_made_is_asked_for(serve):
    site = serve(with_chooser())
    with pytest.raises(QueryError, match="Plans, Trees"):
        volumes(site, "garden")
    assert site.paths == ["/"]


@pytest.mark.parametrize("other", [{"action": "/checkout"}, {"button": "Vote"}])
def test_a_poll_or_an_order_is_no_chooser(serve, other):
    site = serve(with_chooser(**other))
    with pytest.raises(NoFormError):
        volumes(site, "garden", fields={"Register": "Trees"})
    assert site.paths == ["/"]


def test_add_saves_the_way_and_a_query_may_choose_otherwise(serve, cli, tmp_path):
    site, file = serve(with_chooser()), tmp_path / "sites.json"
    adding = "add", file, site, "--probe", "garden", "--delay", "0"
    assert "Plans, Trees" in cli(*adding).err
    assert "no page" in cli(*adding, "-f", "Register=Plans", "-f", "Colour=Red").err
    assert cli(*adding, "-f", "Register=Plans").status == 0
    (saved,) = json.loads(file.read_text())["sites"]
    assert saved["steps"] == [{"press": "Next", "fields": [["Register", "Plans"]]}]
    assert volumes(file, "garden") == [1, 2, 3]
    assert volumes(file, "garden", fields={"Register": "Trees"}) == [4, 5, 6]
    assert cli("check", file).status == 0


def test_add_saves_the_agreement(serve, tmp_path):
    site, file = serve(behind_terms(GATES[0])), tmp_path / "sites.json"
    tsurube.add(file, site, probe="garden", agree=True, delay=0)
    assert volumes(file, "garden") == [1, 2, 3]


def with_tabs(call):
    sent = call.form()
    tab = sent.get("__EVENTTARGET") or sent.get("__VIEWSTATE", "Keyword")
    links = "".join(
        f"""<li class={"active" if name == tab else "x"}>
        <a href="javascript:__doPostBack('{name}','')">{name.replace("Author", "People")}</a>"""
        for name in ("Keyword", "Year", "Author", "Delete all")
    )
    box = f"<label>{tab} <input name={tab}></label><input type=submit name=go value=Search>"
    form = f"<form method=post>{STATE.format(tab)}<ul class=tabs>{links}</ul>{box}</form>"
    if "go" not in sent:
        return page(form=form)
    found = {("Keyword", "garden"): [1, 2, 3], ("Author", "garden"): [7, 8, 9]}.get(
        (tab, sent[tab])
    )
    return page(listing(found) if found else NOTHING, form)


def test_the_tab_that_has_the_field_is_opened(serve):
    assert volumes(serve(with_tabs), fields={"Author": "garden"}) == [7, 8, 9]


def test_an_unknown_field_is_answered_with_those_of_every_tab(serve):
    site = serve(with_tabs)
    with pytest.raises(QueryError, match=r'(?s)no field "Colour".*Under "People": Author'):
        volumes(site, fields={"Colour": "red"})
    assert not [call for call in site.calls if b"Delete" in call.body]


def test_add_saves_the_fields_of_every_tab(serve, cli, tmp_path):
    site, file = serve(with_tabs), tmp_path / "sites.json"
    tsurube.add(file, site, probe="garden", delay=0)
    assert volumes(file, fields={"Author": "garden"}) == [7, 8, 9]
    assert volumes(file, "garden") == [1, 2, 3]
    assert cli("check", file).status == 0


@pytest.mark.parametrize(
    ("site", "options", "after", "label"),
    [
        (with_tabs, [], ["People"], "Author"),
        (with_chooser(), [], ["Register=Plans"], "Keyword"),
        (behind_terms(GATES[0]), ["--agree"], [], "Keyword"),
    ],
)
def test_forms_shows_the_later_fields(serve, cli, site, options, after, label):
    last = cli("forms", serve(site), *options, "--delay", "0").rows[-1]
    assert (last["after"], label in [field["label"] for field in last["fields"]]) == (after, True)


def with_towns(onchange):
    def site(call):
        sent = call.form()
        county = sent.get("c", "")
        counties = "".join(
            f"<option {'selected' * (c == county)}>{c}" for c in ("", "North", "South")
        )
        towns = {"North": "<option>Ashby<option>Brook", "South": "<option>Cliff<option>Dale"}
        form = f"""<form method=post>{STATE.format(0)}<label>County
            <select name=c onchange="{onchange}">{counties}</select></label>
            <label>Town <select name=t><option>{towns.get(county, "")}
            </select></label><input type=submit name=go value=Search></form>"""
        return page(
            listing([1, 2, 3] if sent["t"] == "Dale" else [4, 5, 6]) if "go" in sent else "", form
        )

    return site


@pytest.mark.parametrize("onchange", ["__doPostBack('c','')", "this.form.submit()"])
def test_a_pull_down_is_set_before_the_one_that_depends_on_it(serve, onchange):
    site = serve(with_towns(onchange))
    assert volumes(site, fields={"Town": "Dale", "County": "South"}) == [1, 2, 3]
    with pytest.raises(QueryError, match="Cliff, Dale"):
        volumes(site, fields={"County": "South", "Town": "Ashby"})


def test_a_pull_down_that_a_script_fills_is_set_in_a_browser(serve, chromium):
    site = serve(with_towns("this.form.t.add(new Option('Dale'))"))
    assert volumes(site, fields={"County": "South", "Town": "Dale"}) == [1, 2, 3]


def test_a_page_that_loads_itself_again_is_followed_once(serve):
    script = "<script>window.location.href = '/s.aspx?js=' + {}; var x = 1</script>"

    def start(call):
        return page(script.format(len(call.query)), FORM if call.query else "<h1>Library</h1>")

    site = serve({"/s.aspx": start, "/find": finding})
    assert volumes(f"{site}/s.aspx", "garden") == [1, 2, 3]
    assert site.paths == ["/s.aspx", "/s.aspx", "/find"]


def with_counts(line, counts):
    def find(call):
        rows = "".join(line.format(name, n) for name, n in counts.items())
        return page(f"<table>{rows}</table>" if call.form()["q"] == "garden" else NOTHING)

    lists = {"Books": [1, 2, 3], "Maps": [3, 4, 5, 6], "All": [9, 8, 7]}
    return {"/": page(), "/find": find} | {f"/{n}": page(listing(v)) for n, v in lists.items()}


@pytest.mark.parametrize(
    "line",
    [
        '<tr><td>{0}<td><a href="/{0}">{1} documents found</a>',
        '<tr><td><a href="/{0}">{0}</a><td>{1} results',
        '<tr><td><a href="/{0}">{0} ({1})</a>',
    ],
)
def test_the_lists_behind_a_page_of_counts_are_read_in_turn(serve, line):
    site = serve(with_counts(line, {"Books": 3, "Films": 0, "Maps": 4}))
    assert volumes(site, "garden") == [1, 2, 3, 4, 5, 6]
    first = tsurube.search(site, "garden", pages=1, delay=0)
    assert (len(list(first)), first.sites[0].complete) == (3, False)


def test_a_count_of_everything_is_the_one_list(serve):
    line = '<tr><td>{0}<td><a href="/{0}">{1} results</a>'
    assert volumes(serve(with_counts(line, {"Books": 1, "Maps": 2, "All": 3})), "garden") == [
        9,
        8,
        7,
    ]


def test_filters_with_counts_beside_results_are_not_followed(serve):
    filters = '<aside><a href="/Books">Books 2 results</a></aside>'
    site = serve(
        {"/": page(), "/find": lambda call: finding(call).replace("garden", "yard") + filters}
    )
    assert volumes(site, "garden") == [1, 2, 3]
    assert "/Books" not in site.paths


def test_a_tab_that_a_script_fills_is_opened_in_a_browser(serve, chromium):
    fill = "box.innerHTML = '<label>Author <input name=q></label>'"
    tabs = f'<ul class=tabs><li class=active>Words<li><a href=# onclick="{fill}">People</a></ul>'
    form = (
        f"<form action=/find>{tabs}<p id=box>Title <input name=t></p><button>Search</button></form>"
    )
    site = serve({"/": page(form=form), "/find": finding})
    assert volumes(site, fields={"Author": "garden"}) == [1, 2, 3]
    with pytest.raises(ScriptError, match='"People"'):
        volumes(site, fields={"Author": "garden"}, browser=False)


@pytest.mark.parametrize("after", ["the chooser again", "a menu"])
def test_a_choice_is_never_dropped_for_a_site_wide_box(serve, after):
    routes = with_chooser()
    routes["/"] += FORM
    routes["/form"] = routes["/"] if after == "the chooser again" else "<a href=/all>Search</a>"
    site = serve(routes | {"/all": page()})
    with pytest.raises(NoFormError):
        volumes(site, "garden", fields={"Register": "Trees"})
    assert "/find" not in site.paths


def test_a_choice_may_lead_straight_to_the_list(serve):
    site = serve(with_chooser() | {"/form": page(listing([1, 2, 3]), form="")})
    assert volumes(site, fields={"Register": "Trees"}) == [1, 2, 3]


def test_a_lone_pull_down_that_leads_on_spends_its_condition(serve):
    routes = with_chooser()
    routes["/"] = """<h1>Search</h1><form action=/pick><label>Register
        <select name=r onchange="this.form.submit()"><option><option>Plans<option>Trees</select>"""
    assert volumes(serve(routes), "garden", fields={"Register": "Trees"}) == [4, 5, 6]


def test_a_chooser_may_have_a_pull_down_that_depends_on_another(serve):
    towns = with_towns("__doPostBack('c','')")

    def start(call):
        if "go" in call.form():
            return page() if call.form()["t"] == "Dale" else NOTHING
        return towns(call).replace("value=Search", "value=Continue")

    site = serve({"/": start, "/find": finding})
    assert volumes(site, "garden", fields={"County": "South", "Town": "Dale"}) == [1, 2, 3]


def test_a_mistyped_field_beside_scripted_radio_buttons_is_only_a_mistake(serve):
    radios = "".join(
        f"<label><input type=radio name=m value={v} onclick=mask()>{v}</label>" for v in "AB"
    )
    form = FORM.replace("<button>", f"{radios}<button>").replace("<form", "<form method=post")
    with pytest.raises(QueryError, match='no field "Colour"'):
        volumes(serve({"/": page(form=form)}), fields={"Colour": "red"})


def test_form_that_sends_its_box_wins_over_a_larger_one_of_nameless_filters(serve):
    menus = "".join(
        f'<input aria-label="{name}" placeholder="Search by {name}">'
        for name in ("label", "shelf", "owner", "branch", "format")
    )
    forms = (
        f'<form class="search-filters">{menus}<button>Search</button></form>'
        '<form action="/find"><input type="search" name="q"><button>Search</button></form>'
    )
    site = serve({"/": f"<body>{forms}</body>", "/find": page(listing([1, 2, 3]))})
    assert len(list(tsurube.search(site, "garden", delay=0, browser=False))) == 3
