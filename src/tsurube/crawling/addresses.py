"""Which URLs are one page, which are of one kind, and which belong to the crawl."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from tsurube.errors import UsageError
from tsurube.html import fold
from tsurube.visitor_marks import without_marks
from tsurube.web.address import origin_of, typed_url
from tsurube.words import vocabulary

# A relative link on a page that answers for any path leads to /a/a/a/a/…
_MAX_REPEATS, _MAX_URL_LENGTH = 3, 2000
# Most of a page's links are the navigation, which every page repeats.
REMEMBERED = 4096
# Random, unlike a slug or a number: a UUID, or a long run that has both letters and digits.
_TOKEN = re.compile(
    r"(?i)\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12,})\b"
)
# A year and a month: 202403, 2024/3 or y=2024&m=3, and m=3&y=2024.
_DATE = re.compile(
    r"(?<!\d)(?:1[89]|2[01])\d\d(?:0[1-9]|1[0-2]|(?:[-/_.]|&\w+=)(?:0?[1-9]|1[0-2])(?!\d))"
    r"|=(?:0?[1-9]|1[0-2])&\w+=(?:1[89]|2[01])\d\d(?!\d)"
)
_NOT_A_PAGE = re.compile(
    r"(?i)\.(7z|apk|avi|avif|bmp|bz2|css|csv|dmg|docx?|epub|exe|gif|gz|ico|ics|iso|jpe?g|js|json"
    r"|lzh|m4a|mov|mp[34]|mpe?g|msi|ogg|pdf|png|pptx?|rar|rss|svg|swf|tar|tgz|tiff?|ttf|wav|webm"
    r"|webp|woff2?|xlsx?|xz|zip)$"
)


class Scope:
    """The sites of the first URLs, or else the `prefixes`, less what `excluded` matches."""

    def __init__(self, prefixes: Iterable[str], excluded: Iterable[str]) -> None:
        self.prefixes = tuple(_without_scheme(typed_url(prefix)) for prefix in prefixes)
        self.sites: set[str] = set()
        try:
            self._excluded = [re.compile(pattern) for pattern in excluded]
        except re.error as error:
            raise UsageError(
                f'"{error.pattern!s}" is not a regular expression: {error}. Put \\ before ? * ( [.'
            ) from error

    def __contains__(self, url: str) -> bool:
        if any(rule.search(url) or rule.search(unquote(url)) for rule in self._excluded):
            return False
        if self.prefixes:
            return _without_scheme(url).startswith(self.prefixes)
        return site_of(url) in self.sites


@lru_cache(REMEMBERED)
def site_of(url: str) -> str:
    """The host and any unusual port. With or without "www.", by http or https, it is one site."""
    return origin_of(url).name.removeprefix("www.")


@lru_cache(REMEMBERED)
def identity(url: str, learned: frozenset[str] = frozenset()) -> str:
    """Equal for URLs that are the same page."""
    address, _, query = _without_scheme(without_marks(url, learned)).partition("?")
    return f"{address}?{'&'.join(sorted(query.split('&'), key=_key))}"


def masked(text: str) -> str:
    """With every random token made the same."""
    return _TOKEN.sub("*", text)


def tokens(url: str) -> dict[str, str]:
    """The parameters whose values look random."""
    return {_key(pair): pair for pair in url.partition("?")[2].split("&") if _TOKEN.search(pair)}


def shape(url: str) -> str:
    """Equal for the pages of one kind: the top of the path, and the query's keys."""
    address, _, query = identity(url).partition("?")
    site, top = address.split("/")[:2]
    keys = "&".join(dict.fromkeys(map(_key, query.split("&"))))
    kind = re.sub(r"(%..)|-?\d+", lambda found: found[1] or "0", masked(f"{top}?{keys}"))
    return f"{site}/{kind} dated" if is_dated(url) else f"{site}/{kind}"


def is_dated(url: str) -> bool:
    rest = masked(unquote(_without_scheme(url).partition("/")[2]))
    words = fold(re.sub(r"[\d_]", " ", rest))
    return bool(_DATE.search(rest) or vocabulary("crawl")["calendar"].find(words))


def is_endless(url: str) -> bool:
    address, _, query = url.partition("?")
    parts = [part for part in (*address.split("/")[3:], *query.split("&")) if part]
    repeats = Counter(part for part in parts if not part.isdecimal())
    return len(url) > _MAX_URL_LENGTH or max(repeats.values(), default=0) > _MAX_REPEATS


def may_be_page(url: str) -> bool:
    return not _NOT_A_PAGE.search(url.partition("?")[0].split("/", 3)[-1])


def _key(pair: str) -> str:
    return pair.partition("=")[0]


def _without_scheme(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")
