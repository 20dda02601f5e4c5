"""A token is fetched afresh for each search, from where the page got it. It is never saved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from tsurube.endpoints.endpoint import Token
from tsurube.html import select
from tsurube.payloads.formats import written
from tsurube.payloads.paths import at, joined, known_keys, leaves
from tsurube.request import Request
from tsurube.web.cookies import cookies_set
from tsurube.web.response import Response
from tsurube.words import bare, name_words

_TOKEN = r"[\w.~+/=:%-]+"
# Enough of the code before a token to tell its place: a name, and what assigns to it.
_LEAD_INS = (r"[\w$-]{1,40}\W{1,8}$", r"[^\n]{1,40}$")


def read_token(token: Token, reply: Response, cookies: Mapping[str, str]) -> str | None:
    """`reply` is the answer from the token's address, and `cookies` are those held after it."""
    if token.cookie:
        return unquote(cookies.get(token.cookie, "")) or None
    if token.selector:
        found = select(reply.tree.document, token.selector)
        return found[0].attr(token.attribute) if found else None
    if token.path:
        return written(at(reply.tree.json, token.path)) or None
    after = re.search(f"{re.escape(token.after)}({_TOKEN})", reply.body.decode(errors="replace"))
    return after[1] if after else None


def sources(value: str, replies: Sequence[Response], cookies: Mapping[str, str]) -> Iterator[Token]:
    """The places from which a page may have got a value, the steadiest first.

    `replies` are all that it had fetched, beginning with itself, and `cookies` those that it sent.
    """
    fetchable = [reply for reply in replies if may_be_saved(reply.request)]
    for name in (name for name, held in cookies.items() if unquote(held) == value):
        setters = [r for r in fetchable if name in (c.name for c in cookies_set(r.headers, r.url))]
        yield from (Token(r.url, r.request.method, cookie=name) for r in setters or fetchable[:1])
    for reply in fetchable:
        if value.encode() in reply.body.replace(b"\\/", b"/"):
            found = _places(value, reply)
            yield from (token for token in found if read_token(token, reply, {}) == value)


def may_be_saved(request: Request) -> bool:
    """Whether its method and address are all of a request, and hold no secret of their own."""
    names = (name for name, value in parse_qsl(urlsplit(request.url).query) if value)
    words = {word for name in names for word in (*name_words(name), bare(name))}
    return not request.body.strip(b"{} ") and words.isdisjoint(known_keys("secret"))


def _places(value: str, reply: Response) -> Iterator[Token]:
    url, method = reply.url, reply.request.method
    if reply.is_json:
        paths = (joined(address) for address, leaf in leaves(reply.tree.json) if leaf == value)
        yield from (Token(url, method, path=path) for path in paths)
        return
    if reply.is_html:
        yield from _attributes(value, reply)
    before = reply.body.decode(errors="replace").partition(value)[0][-100:]
    for lead_in in filter(None, (re.search(pattern, before) for pattern in _LEAD_INS)):
        yield Token(url, method, after=lead_in[0])


def _attributes(value: str, reply: Response) -> Iterator[Token]:
    for element in reply.tree.document.select("*"):
        for attribute in (name for name in element.attrs if element.attr(name) == value):
            known = ((name, element.attr(name) or "") for name in ("name", "id"))
            names = [
                f'[{name}="{text}"]' for name, text in known if re.fullmatch(r"[\w$.:-]+", text)
            ]
            if re.fullmatch(r"[\w-]+", attribute):
                selector = element.tag + (names[0] if names else f"[{attribute}]")
                yield Token(reply.url, reply.request.method, selector=selector, attribute=attribute)
