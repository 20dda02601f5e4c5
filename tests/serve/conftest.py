import json
import threading
from contextlib import ExitStack, contextmanager
from html import escape
from urllib.parse import quote

import httpx
import pytest

from tsurube.client import add
from tsurube.demo.sitefile import sample_site_file
from tsurube.serve.app import create_app
from tsurube.serve.listening import address, listen, server

FORM = """<form action="/search" role="search"><label>Keyword <input name="q"></label>
<label>Format <select name="f"><option value="">Any<option value="1">Paperback
<option value="2">Hardcover</select></label><button>Search</button></form>"""


class Shelf:
    """A site that finds nine books for any word but "nothing", three to a page.

    `before` is called with each search's values, and may wait or give a reply of its own.
    """

    def __init__(self):
        self.before, self.searches, self.suffix = None, [], ""

    def __call__(self, call):
        if call.path != "/search":
            return f"<h1>Shelf</h1>{FORM}"
        asked = call.form()
        word, page = asked.get("q", ""), int(asked.get("page", 1))
        self.searches.append((word, page))
        if self.before and (reply := self.before(asked)):
            return reply
        if word in ("nothing", "qzxjvkwq"):
            return f"{FORM}<p>No results found.</p>"
        cents = 50 + int(asked.get("f") or 0)  # Or it would seem to ignore the format.
        rows = "".join(
            f'<tr><td><a href="/book/{n}">{escape(word)} volume {n}{escape(self.suffix)}</a>'
            f"<td>Writer {'ABC'[n % 3]}<td>${n * 7 % 10}.{cents}"
            for n in range(page * 3 - 2, page * 3 + 1)
        )
        more = f'<a rel="next" href="/search?q={quote(word)}&amp;page={page + 1}">Next</a>'
        table = f"<table><tr><th>Title<th>Author<th>Price{rows}</table>"
        return f"{FORM}<p>9 results</p>{table}{more * (page < 3)}"


@pytest.fixture
def site_file(tmp_path):
    return tmp_path / "sites.json"


@pytest.fixture
def shelf(serve, site_file):
    """Start a shelf and, unless its name is None, add it to the site file."""

    def start(name="shelf"):
        site = Shelf()
        site.url = serve(site)
        if name:
            (outcome,) = add(site_file, site.url, name=name, probe="garden", delay=0)
            assert outcome.status == "ok", outcome
        site.searches.clear()
        site.url.calls.clear()
        return site

    return start


@contextmanager
def running(path, **options):
    with listen("127.0.0.1", 0) as listener:
        url, own = address(listener), server(create_app(path, **options))
        thread = threading.Thread(target=own.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=30, trust_env=False) as client:
                client.url = url
                yield client
        finally:
            own.should_exit = True
            thread.join()


@pytest.fixture
def api(site_file):
    """Start a server on the site file, and give a client of it."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(running(site_file, **options))


@pytest.fixture(scope="session")
def shop_file():
    with sample_site_file() as path:
        yield path


@pytest.fixture(scope="session")
def shop_api(shop_file):
    with running(shop_file) as client:
        yield client


@pytest.fixture
def events():
    """The server-sent events of a search, as they come."""

    def read(client, url):
        with client.stream("GET", url, headers={"Accept": "text/event-stream"}) as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            for line in response.iter_lines():
                if line.startswith("event: "):
                    name = line.removeprefix("event: ")
                elif line:
                    yield name, json.loads(line.removeprefix("data: "))

    return read


@pytest.fixture
def database(tmp_path):
    from tsurube.store import Extracted, entry, stored

    recipes = [
        ("Mapo aubergine", ["ナス", "ヒキ肉"], "800円"),
        ("Omelette", ["卵"], "300円"),
        ("Grilled aubergine", ["ナス"], "400円"),
    ]
    pages = [
        Extracted(f"https://cook.example/{n}", {"name": [a], "ingredients": b, "price": [c]})
        for n, (a, b, c) in enumerate(recipes)
    ]
    list(stored(tmp_path / "pages.db", list(pages[0].values), map(entry, pages)))
    return tmp_path / "pages.db"
