"""A shop of any size, in a process of its own. Every query with "garden" in it finds every book."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from urllib.parse import quote

from tsurube.demo.server import Call, Reply, serving

AUTHORS = [
    "Natsume Soseki",
    "Franz Kafka",
    "Jane Austen",
    "Jules Verne",
    "Virginia Woolf",
    "Katherine Mansfield",
    "Anton Chekhov",
    "George Eliot",
]
PAGE_SIZE = 20
_SYLLABLES = ["ka", "mi", "no", "ru", "se", "ta", "wa", "yo"]
_PLACES = ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)]
_MENU = "".join(f'<li><a href="#{place}">{place}</a>' for place in _PLACES[:40])
_FORM = '<form action="find"><label>Keyword <input name="q"></label><button>Search</button></form>'


def _page(content: str) -> str:
    return f"<!doctype html><title>Shop</title><nav><ul>{_MENU}</ul></nav>{_FORM}<main>{content}"


def _card(n: int) -> str:
    return (
        f'<div class="hit"><h3><a href="/books/{n}">The Garden of {_PLACES[n]}</a></h3>'
        f'<p class="author">{AUTHORS[n % len(AUTHORS)]}</p><p class="year">{1900 + n % 40}</p>'
        f'<p class="price">{500 + n * 7:,} yen</p></div>'
    )


def book(n: int) -> str:
    return _page(_card(n))


def _shop(size: int, call: Call) -> Reply | str:
    name, asked = call.path.rpartition("/")[2], call.form()
    if call.path == "/books/":
        return _page("".join(f'<a href="/books/{n}">{_PLACES[n]}</a> ' for n in range(size)))
    if name != "find":
        return book(int(name)) if name.isdecimal() else Reply(_page(""), 404 if name else 200)
    if asked["q"] and "garden" not in asked["q"]:
        return _page("<p>No results were found.</p>")
    start = int(asked.get("from", 0))
    end = min(start + PAGE_SIZE, size)
    more = f'<a href="find?q={quote(asked["q"])}&amp;from={end}">Next page</a>' * (end < size)
    return _page(f"<div>{''.join(map(_card, range(start, end)))}</div>{more}")


@contextmanager
def running(size: int) -> Iterator[str]:
    command, pipe = [sys.executable, "-m", __name__, str(size)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        yield process.stdout.readline().strip()


if __name__ == "__main__":
    with serving(partial(_shop, int(sys.argv[1]))) as url:
        print(f"{url}/", flush=True)
        sys.stdin.read()
