import pytest

FORM = "<form action=/find><label>Keyword <input name=q></label><button>Search</button></form>"


def acted(site):
    return [call.path for call in site.calls if call.path.startswith("/act")]


@pytest.mark.parametrize(
    "line",
    [
        '<p>12 results found <a href="/act/1">Hide</a></p>',
        '<p>Judgments: 12 found <a href="/act/1">Eyða</a></p>',
        "<form method=post action=/act><p>12 records found <button>Archive</button></form>",
    ],
)
def test_a_command_beside_a_count_is_not_pressed(serve, cli, line):
    site = serve({"/": FORM, "/find": FORM + line})
    assert cli("search", site, "lamp", "--delay", 0, "--no-browser").status == 1
    assert not acted(site)


def test_a_command_among_tabs_is_not_opened(serve, cli):
    tabs = (
        '<ul class=nav-tabs><li class=active><a href="/">Search</a><li><a href="/act/1">Archive</a>'
    )
    site = serve({"/": f"{tabs}</ul>{FORM}"})
    assert cli("search", site, "--field", "Author=Kafka", "--delay", 0).status == 2
    assert not acted(site)


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Quote 17</h1><p>Roof repair, $4,000.<form method=post action=/act><button>Accept",
        "<title>Search settings</title><form method=post action=/act>Mail me <select name=f>"
        "<option>Daily<option>Never</select><button>OK</button>",
    ],
)
def test_only_terms_are_accepted_and_only_a_search_is_chosen(serve, cli, page):
    site = serve({"/": page})
    assert cli("search", site, "lamp", "--agree", "--delay", 0, "--no-browser").status == 1
    assert not acted(site)
