"""Compare the calls of several searches: where the query, a field, a token and the page go."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tsurube.endpoints.endpoint import Token, UnlearnedError
from tsurube.endpoints.filling import filled
from tsurube.endpoints.tokens import read_token, sources
from tsurube.endpoints.watches import Seen, Watch
from tsurube.html import resolve
from tsurube.payloads.calls import ABSENT, Call, call_of, change_at, changed, difference
from tsurube.payloads.formats import written
from tsurube.payloads.paths import MISSING, Address, at, joined, key_is, known_keys, leaves
from tsurube.payloads.statement import whole
from tsurube.payloads.templates import hole
from tsurube.web.response import Exchange
from tsurube.words import name_words

# The browser's own headers. The session writes its own in their place.
_NOT_THE_SCRIPTS = r"(?i)user-agent|cookie|referer|origin|host|content-(type|length)|sec-|upgrade-"
_WRITINGS = ((), ("lower",), ("upper",), ("url",), ("lower", "url"), ("slug",))
_OPAQUE = r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.-]{20,}"
_RANDOM = r"0\.\d{8,}|(?=.*\d)[\w-]{8,}"
# Names of long codes that are the same for everyone, such as the hash of a stored GraphQL query.
_NO_SECRET = frozenset(("hash", "id", "index", "version", "build"))
_A_DAY = 86_400
# Names that are a token's only if the value looks like one: a sort has a "key" too.
_MAYBE_SECRET = frozenset(("key", "session", "security"))


def call_in(exchange: Exchange) -> Call:
    own = {k: v for k, v in exchange.headers.items() if not re.match(_NOT_THE_SCRIPTS, k)}
    if exchange.kind == "Document":
        own = {}
    return call_of(exchange.response.request, own)


def with_holes(calls: Sequence[Call], values: Sequence[Mapping[str, str]]) -> Any:
    """The first call, or change, with a hole wherever each has its own value. None if none has."""
    first, found = calls[0], False
    for address, leaf in leaves(first):
        others = [_at(call, address) for call in calls]
        if len(calls) > 1 and all(other == leaf for other in others):
            continue
        for option in _with_a_hole(address, leaf, values[0]):
            # A leaf may have the page's hole already, which fills alike on both sides.
            pairs = zip(values, others, strict=True)
            if all(filled(option, own) == filled(other, own) for own, other in pairs):
                first, found = changed(first, change_at(address, option)), True
                break
    return first if found else None


def takes_only_words(template: Call) -> bool:
    """Whether the query stands in a longer text whose syntax a quotation mark could break."""
    texts = (value for _, value in leaves(template) if isinstance(value, str))
    return any(
        not re.fullmatch(r"[%*]?\{\{[^{}]*\}\}[%*]?", text)
        and not re.search(r"\|(url|quoted)", text)
        for text in texts
        if "{{query" in text
    )


def _with_a_hole(address: Address, leaf: Any, values: Mapping[str, str]) -> Iterator[str]:
    for name, value in values.items():
        if type(leaf) in (int, float) and written(leaf) == value:
            yield hole(name, "plus:0", "json")
        if not isinstance(leaf, str):
            continue
        for ways in _WRITINGS:
            if address == ("url",) and not {"url", "slug"}.intersection(ways):
                continue
            text = filled(hole(name, *ways), {name: value})
            is_quoted = bool(re.search(rf'"[^"\s]*{re.escape(text)}[^"\s]*"', leaf)) and not ways
            one = hole(name, "quoted") if is_quoted else hole(name, *ways)
            if text and text in leaf:
                yield leaf.replace(text, one)
                # The word may be in the site's own text too, as "title" is in a GraphQL query.
                for place in re.finditer(re.escape(text), leaf):
                    yield leaf[: place.start()] + one + leaf[place.end() :]


def without_secrets(
    template: Call, seen: Sequence[Seen]
) -> tuple[Call, dict[str, Token], list[Address]]:
    """The call with holes for its tokens, their sources, and the addresses that no two calls share.

    A value that is random or secret, and comes from no known place, is left out. The proof shows
    whether the site can do without it.
    """
    calls = [call_in(exchange) for _, exchange in seen]
    tokens: dict[str, Token] = {}
    unsteady = []
    for address, leaf in list(leaves(template)):
        if isinstance(leaf, str) and "{{query" in leaf:
            continue
        values = [_at(call, address) for call in calls]
        varies = any(value != leaf for value in values)
        if varies and address == ("url",):
            raise UnlearnedError("its request goes to another address each time.")
        scheme, secret = re.findall(r"(?s)^((?:Bearer|Token|Basic|Key) )?(.*)$", written(leaf))[0]
        is_secret = _is_secret(address, secret) or secret in seen[0][1].cookies.values()
        is_opaque = re.fullmatch(_OPAQUE, secret) and _NO_SECRET.isdisjoint(
            name_words(str(address[-1]))
        )
        if not (varies or (is_secret and len(secret) > 3) or is_opaque):
            continue
        if stamp := _timestamp(leaf):
            new: Any = stamp
        elif token := _source([written(v).removeprefix(scheme) for v in values], seen):
            name = next((n for n in tokens if tokens[n] == token), f"token{len(tokens) + 1}")
            tokens[name], new = token, scheme + hole(name)
        elif is_secret or (varies and (address[0] == "headers" or re.fullmatch(_RANDOM, secret))):
            new = ABSENT
        elif varies:
            raise UnlearnedError(f'the page works out "{address[-1]}" for its request by itself.')
        else:
            continue
        template = changed(template, change_at(address, new))
        unsteady.append(address)
    return template, tokens, unsteady


def _is_secret(address: Address, value: str) -> bool:
    words = {*name_words(str(address[-1])), "".join(name_words(str(address[-1])))}
    named = words & known_keys("secret")
    is_sure = bool(named - _MAYBE_SECRET) or address[0] == "headers"
    return bool(named) and (is_sure or any(map(str.isdigit, value)))


def _timestamp(leaf: Any) -> str | None:
    """The hole for a value that is the time, as scripts add to get past caches."""
    number, kept = whole(leaf) or 0, () if isinstance(leaf, str) else ("json",)
    if abs(number / 1000 - time.time()) < _A_DAY:
        return hole("now", *kept)
    if abs(number - time.time()) < _A_DAY:
        return hole("now", "times:0.001", "fixed:0", "plus:0", *kept)
    return None


def _source(values: list[str], seen: Sequence[Seen]) -> Token | None:
    """The place that held each watch's own value."""

    def earlier(watch: Watch, exchange: Exchange) -> list[Exchange]:
        before = watch.exchanges[: watch.exchanges.index(exchange)]
        return [one for one in before if one.response.status < 300]

    def holds(token: Token, value: str, watch: Watch, exchange: Exchange) -> bool:
        replies = (
            one.response for one in earlier(watch, exchange) if one.response.url == token.url
        )
        return any(read_token(token, reply, exchange.cookies) == value for reply in replies)

    replies = [one.response for one in earlier(*seen[0])]
    for token in sources(values[0], replies, seen[0][1].cookies):
        is_clean = not any(value in token.after + token.url for value in values)
        if is_clean and all(holds(token, v, *one) for v, one in zip(values, seen, strict=True)):
            return token
    return None


def change_from(expected: Call, call: Call, unsteady: Sequence[Address]) -> Call:
    """How a call differs from what was expected, apart from its tokens."""
    for address in unsteady:
        expected, call = (
            one if _at(one, address) is MISSING else changed(one, change_at(address, ABSENT))
            for one in (expected, call)
        )
    return dict(difference(expected, call))


def link_path(replies: Sequence[Any], urls: Sequence[str]) -> str:
    """The path at which each reply has the address of the request after it."""
    for address, leaf in leaves(replies[0]):
        path = joined(address)
        links = (at(reply, path) for reply in replies[: len(urls) - 1])
        turns = zip(links, urls, urls[1:], strict=False)
        if leaf and all(
            isinstance(link, str) and resolve(link, here) == to for link, here, to in turns
        ):
            return path
    return ""


def page_holes(first: Call, changes: Sequence[Call], replies: Sequence[Any], items: str) -> Call:
    """The change for any later page, from those for pages 2, 3 … and the replies before them."""
    template = changes[0]
    for address, leaf in leaves(changes[0]):
        values = [_at(change, address) for change in changes]
        if address[-1:] in ((), ("$absent",)):
            continue
        cursor, counter = _cursor(values, replies, items), _counter(_at(first, address), values)
        # An id or an offset that the reply gives may happen to rise evenly too.
        if cursor and (not counter or key_is(address[-1], "cursor") or ".-1." in cursor):
            kept = () if isinstance(leaf, str) else ("json",)
            template = changed(template, change_at(address, hole(f"previous.{cursor}", *kept)))
        elif counter:
            template = changed(template, change_at(address, counter))
        elif any(value != leaf for value in values) or re.fullmatch(_OPAQUE, written(leaf)):
            raise UnlearnedError(f'the page works out "{address[-1]}" for its next page by itself.')
    if template == changes[0]:
        raise UnlearnedError("its request for the next page doesn't say which page it wants.")
    return template


def _cursor(values: list[Any], replies: Sequence[Any], items: str) -> str | None:
    """The path at which each reply has the value that the next request sends."""
    listed, prefix = at(replies[0], items), f"{items}." if items else ""
    last = leaves(listed[-1]) if isinstance(listed, list) and listed else ()
    paths = [path for a, _ in leaves(replies[0]) if not (path := joined(a)).startswith(prefix)]
    paths.sort(key=lambda path: not re.search("(?i)next|end", path))
    paths += [f"{prefix}-1.{joined(address)}" for address, _ in last]
    for path in paths:
        if all(
            written(at(r, path)) == written(v) != "" for r, v in zip(replies, values, strict=False)
        ):
            return path
    return None


def _counter(first: Any, values: list[Any]) -> str | None:
    """The template of a value in which one number rises evenly from page to page."""
    pieces = [re.split(r"(\d{1,9})", written(value)) for value in values]
    if first is not MISSING and len(split := re.split(r"(\d{1,9})", written(first))) == len(
        pieces[0]
    ):
        pieces.insert(0, split)
    if len({len(one) for one in pieces}) > 1:
        return None
    moving = [n for n in range(len(pieces[0])) if len({one[n] for one in pieces}) > 1]
    if len(pieces) == 1 and len(pieces[0]) > 1:
        moving = [len(pieces[0]) - 2]
    if len(moving) != 1 or moving[0] % 2 == 0:
        return None
    numbers = [int(one[moving[0]]) for one in pieces]
    second = numbers[-len(values)]
    if len(numbers) > 1:
        step = numbers[1] - numbers[0]
    else:  # The second page is 2, or 1 counted from 0, or an offset such as 10 or 11.
        step = 1 if second <= 2 else second - (second % 5 == 1)
    if step <= 0 or numbers != [numbers[0] + step * n for n in range(len(numbers))]:
        return None
    ways = []
    if step != 1:
        ways.append(f"times:{step}")
    if second != 2 * step:
        ways.append(f"plus:{second - 2 * step}")
    if not isinstance(values[0], str):
        ways.append("json")
    around = pieces[-1]
    return "".join([*around[: moving[0]], hole("page", *ways), *around[moving[0] + 1 :]])


def _at(call: Any, address: Address) -> Any:
    return at(call, joined(address), MISSING)
