import json

import pytest

import tsurube
from tsurube.demo.server import Reply

BOOKS = [f"{kind} Garden {n}" for n, kind in enumerate(["Amber", "Broken", "Crimson"] * 4, 1)]
BOOKS += ["Hollow Lantern", "Quiet Lantern"]

# What the pages of these tests share: the books that match, and a way to list them.
_LIBRARY = f"""<!doctype html><title>Library</title><script>
const books = {json.dumps(BOOKS)};
const hits = (words) => books.filter((b) => b.toLowerCase().includes(words.toLowerCase()));
const row = (b) => `<li><a href="/book/${{books.indexOf(b)}}">${{b}}</a> <span>A fine book</span>`;
const list = (found) => found.map(row).join("") || "<p>No results found.</p>";
</script><h1>Library</h1>"""


class Library:
    """Serves a page of script, with `/api?q=` beside it, and searches it in the browser."""

    box = '<input id="q" type="search" placeholder="Search"><ul id="out"></ul>'
    form = '<input id="q" type="search"><button id="go">Search</button><ul id="out"></ul>'
    gardens = BOOKS[:12]

    def __init__(self, serve):
        self._serve = serve

    def page(self, script, markup=form):
        return f"{_LIBRARY}{markup}<script>{script}</script>"

    def site(self, script, markup=form, **more):
        paths = {f"/{name.replace('_', '.')}": answer for name, answer in more.items()}
        return self._serve({"/": self.page(script, markup), "/api": self.api, **paths})

    @staticmethod
    def api(call):
        found = [book for book in BOOKS if call.form()["q"].lower() in book.lower()]
        return Reply(json.dumps(found), headers={"Content-Type": "application/json"})

    @staticmethod
    def titles(site, query="garden", **options):
        results = tsurube.search(site, query, **{"browser": True, "delay": 0, **options})
        titles = [record.title for record in results]
        assert results.sites[0].complete, results.sites[0].message
        return titles


@pytest.fixture
def library(chromium, serve):
    return Library(serve)
