"""Tell what a pager has shown before, though its links may carry a new token on each page."""

import re

from tsurube.records import Record

_TOKEN_NAMES = r"(?i)[?;&](?:[\w.-]*(?:token|csrf|nonce|signature)|sig|_)=[^;&#]*"
_TOKEN = r"\d{10}|(?=[^\W_]*\d[^\W\d_])[^\W_]{8}"
_HEADINGS = ("date", "year", "group")


class Repeats:
    """Starts with the first page's records."""

    def __init__(self, first: list[Record]) -> None:
        urls = list(dict.fromkeys(record.url for record in first if record.url))
        several = len(urls) > 1
        # What all links of a page share says nothing of any one record, so it may be a token.
        self._shared = _shared(urls) if several else {}
        self._by_path = several and len(set(map(_path, urls))) == len(urls)
        self._pages: set[int] = set()
        self._places: dict[object, int] = {}
        """Where on its page each record first stood."""
        self.moved = 0
        """How many records came again in another place. One that is pinned keeps its place."""
        self._latest: list[tuple[tuple[str | None, ...], str]] = []
        self.new(first)

    def new(self, records: list[Record]) -> list[Record] | None:
        """A page's records less those of earlier pages. None if it is itself an earlier page."""
        urls = self._with_first_tokens([record.url or "" for record in records])
        page = [(_shown(record), _path(url)) for record, url in zip(records, urls, strict=True)]
        if (key := hash(tuple(page))) in self._pages:
            return None
        self._pages.add(key)
        # After "load more", a page begins with all of the one before it.
        start = len(self._latest) if page[: len(self._latest)] == self._latest else 0
        self._latest = page
        keys = [url and self._key(record, url) for record, url in zip(records, urls, strict=True)]
        earlier = {at: self._places.get(keys[at]) for at in range(start, len(page))}
        self.moved += sum(place not in (None, at) for at, place in earlier.items())
        self._places.update((keys[at], at) for at in earlier if keys[at] and earlier[at] is None)
        return [records[at] for at, place in earlier.items() if place is None]

    def _with_first_tokens(self, urls: list[str]) -> list[str]:
        shared = _shared(list(filter(None, urls)))
        self._shared = {name: part for name, part in self._shared.items() if name in shared}
        if all(shared[name] == part for name, part in self._shared.items()):
            return urls
        return [url and "".join((_parts(url) | self._shared).values()) for url in urls]

    def _key(self, record: Record, url: str) -> int:
        link = _path(url) if self._by_path else re.sub(_TOKEN_NAMES, "", url)
        return hash((_shown(record), link))


def _shown(record: Record) -> tuple[str | None, ...]:
    """Its text, and the heading of its group: a weekly event differs only by the day above it."""
    return record.text, *(record.fields.get(record.name_of(name)) for name in _HEADINGS)


def _parts(url: str) -> dict[int | str, str]:
    """The pieces that make up a URL: parameters by their names, and the rest by their places."""
    parts: dict[int | str, str] = {}
    for at, part in enumerate(re.split("(?=[/?;&#])", url)):
        name = part.partition("=")[0]
        parts[name if name != part and name not in parts else at] = part
    return parts


def _shared(urls: list[str]) -> dict[int | str, str]:
    """The tokens that all of a page's links have. A year or a category there is no token."""
    ends = _parts(urls[0]).items() & _parts(urls[-1]).items() if urls else ()
    tokens = ((name, part) for name, part in ends if re.search(_TOKEN, part))
    return {name: part for name, part in tokens if all(part in url for url in urls)}


def _path(url: str) -> str:
    return url.partition("?")[0]
