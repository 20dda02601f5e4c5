"""Small sites for tests that search: a form, and results made to order."""

from html import escape

FORM = '<form action="/find"><label>Keyword <input name="q"></label><button>Search</button></form>'


def page(content="", form=FORM):
    return f"<!doctype html><meta charset=utf-8><title>Library</title>{form}<main>{content}</main>"


def listing(numbers, word="garden"):
    items = "".join(
        f'<li><a href="/books/{n}">The {escape(word)} book, volume {n}</a> '
        f'<span class="price">{100 + n} yen</span></li>'
        for n in numbers
    )
    return f'<ul class="results">{items}</ul>'


def next_link(number):
    return f'<p class="pager"><a rel="next" href="/find?q=garden&amp;page={number}">Next page</a>'


def paged(last, changed=None):
    """A site with `last` pages of three records. `changed` replaces some pages, by number."""

    def find(call):
        if call.form()["q"] != "garden":
            return page("<p>No results were found.</p>")
        n = int(call.form().get("page", 1))
        usual = page(listing(range(3 * n - 2, 3 * n + 1)) + next_link(n + 1) * (n < last))
        return (changed or {}).get(n, usual)

    return {"/": page(), "/find": find}


def answering(result):
    """A site that gives the same answer to every query."""
    return {"/": page(), "/find": result}
