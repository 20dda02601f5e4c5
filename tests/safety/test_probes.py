import pytest

from tsurube.forms import find_forms
from tsurube.html import Tree
from tsurube.safety import is_command

GOODS = "".join(
    f'<li><a href="/item/{n}">{name} stool</a> <b>${n}.00</b>'
    for n, name in enumerate(["Alder", "Birch", "Cedar", "Maple"])
)


def sent(site):
    return [call for call in site.calls if call.path == "/go"]


@pytest.mark.parametrize(
    "rest",
    [
        "<button>Search and replace</button>",
        "<button>Find &amp; delete</button>",
        "<button>検索して置換</button>",
        "<button>Find and merge</button>",
        "<button>Watch this search</button>",
        "<button>Set search alert</button>",
        "<button>Open ticket</button>",
        "<button><i class='fa fa-plus'></i></button>",
        "<input type=hidden name=_method value=PUT><button>OK</button>",
        "<button>Suchen und ersetzen</button>",
        "<button>Create search alert</button>",
        "<button>Update saved search</button>",
        "<button>Notify me of new search results</button>",
        "<button>検索条件を登録する</button>",
        "<label>Replace with <input name=r></label><button>Go</button>",
        "<button onclick=\"return confirm('Sure?')\">Go</button>",
        "<button>Skipta út</button>",
        "<button>Order a title search</button>",
        "<button>Search (£3.00 a title)</button>",
        "<button>検索（有料 300円）</button>",
        "<label>Your e-mail <input type=email name=m></label><button>Request search</button>",
    ],
)
def test_a_form_that_may_do_more_than_search_is_never_posted(serve, cli, rest):
    box = "<label>Keywords <input name=q></label>"
    site = serve({"/": f"<form method=post action=/go>{box}{rest}</form>", "/go": "Done."})
    assert cli("search", site, "lamp", "--delay", 0).status == 1
    assert not sent(site)


@pytest.mark.parametrize(
    "caption",
    [
        "Search",
        "Start Search",
        "Search orders",
        "Search and filter",
        "予約を検索",
        "Go",
        "Search 300 cars",
        "Find a book",
    ],
)
def test_a_form_that_only_searches_is_not_doubted(caption):
    html = f"<form method=post>Keywords <input name=q><button>{caption}</button></form>"
    (form,) = find_forms(Tree(html))
    assert (form.kind, form.doubt) == ("search", None)
    assert not is_command(caption)


def test_a_search_of_requests_asks_for_no_sender():
    html = "<form method=post>Keywords <input name=q><button>Request search</button></form>"
    (form,) = find_forms(Tree(html))
    assert (form.kind, form.doubt) == ("search", None)


def test_a_doubted_form_that_the_user_chose_gets_the_query_and_no_probe(serve, cli):
    form = "<form method=post action=/go><input name=q><button>Leita</button></form>"
    site = serve({"/": form, "/go": f"<ul>{GOODS}</ul>"})
    assert len(cli("search", site, "stool", "--form", 0, "--delay", 0).rows) == 4
    unproved = cli("search", site, "lamp", "--form", 0, "--delay", 0)
    assert (unproved.status, unproved.rows, len(sent(site))) == (1, [], 2)


def test_a_probe_fits_each_field_and_is_listed(serve, cli):
    form = """<form action=/go><label>Keyword <input name=q maxlength=5></label>
    <label>Received <input name=d></label><button>Search</button></form>"""

    def results(call):
        return f"<ul>{GOODS}</ul>" if call.form().get("q") == "seat" else "<p>No results found.</p>"

    site = serve({"/": form, "/go": results})
    ran = cli("search", site, "seat", "--field", "Received=01/02/2024", "--delay", 0, "-v")
    assert len(ran.rows) == 4
    assert [(c.form()["q"], c.form()["d"]) for c in sent(site)[1:]] == [("qzxjv", "01/02/2024")]
    assert "with qzxjv, Received=01/02/2024" in ran.err
