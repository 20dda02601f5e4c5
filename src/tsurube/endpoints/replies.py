"""Read a reply as its endpoint says, and notice when it no longer has that shape."""

from typing import Any, NamedTuple

from tsurube.endpoints.endpoint import Endpoint
from tsurube.endpoints.matching import ordered
from tsurube.errors import ChangedError
from tsurube.html import Tree
from tsurube.payloads.embedded import payloads_in, payloads_in_script
from tsurube.payloads.lists import items_at
from tsurube.payloads.paths import MISSING, at
from tsurube.payloads.statement import whole
from tsurube.records import Record
from tsurube.rules.items import read_items
from tsurube.rules.records import apply_rule
from tsurube.rules.rule import Rule
from tsurube.web.obstacles import check_status, obstacle
from tsurube.web.response import Response

# What a server says of a request that it no longer understands.
_NOT_UNDERSTOOD = (400, 404, 405, 406, 410, 415, 419, 422)


class Reply(NamedTuple):
    """`items` are what the records were made of, or None for each where the reply is HTML.

    They are in the reply's own order, as the records are unless the endpoint has one.
    """

    records: list[Record]
    items: list[Any]
    payload: Any = None
    total: int | None = None
    more: bool | None = None
    shapeless: bool = False
    """It lacks the list. That is how some sites say that they found nothing."""

    @property
    def gist(self) -> tuple[int | None, list[str]]:
        """What is the same of two replies to one search."""
        return self.total, [record.text for record in self.records]


def payloads_of(response: Response) -> list[Any]:
    """The reply itself if it is JSON, or else the JSON inside a page or a script."""
    if response.is_json:
        return [response.tree.json]
    if response.is_html:
        return [payload for _, payload in payloads_in(response.tree)]
    return list(payloads_in_script(response.body.decode(errors="replace")))


def read_reply(endpoint: Endpoint, rule: Rule, response: Response, page: str, query: str) -> Reply:
    """`page` is the address of the site's own page, against which links resolve."""
    if response.status == endpoint.empty_status != 200:
        return Reply([], [], shapeless=True)
    if response.status in _NOT_UNDERSTOOD:
        raise changed_error(response, f"answers HTTP {response.status}")
    # A server that wants its token in another way says so as it would to a stranger.
    if response.status in (401, 403) and endpoint.tokens and not obstacle(response):
        raise changed_error(response, f"is refused (HTTP {response.status})")
    check_status(response)
    if endpoint.items is None and endpoint.html is None:
        if response.is_json:
            raise changed_error(response, "answers with JSON")
        return _from_html(endpoint, rule, response, page, None)
    path = endpoint.html if endpoint.items is None else endpoint.items
    payloads = payloads_of(response)
    payload = next((one for one in payloads if _holds(one, endpoint)), None)
    if payload is None:
        if not response.is_json:
            raise obstacle(response, own=[query]) or changed_error(response, "no longer gives JSON")
        return Reply([], [], payloads[0], shapeless=True)
    total = whole(at(payload, endpoint.total)) if endpoint.total else None
    more = bool(at(payload, endpoint.more, True)) if endpoint.more else None
    if endpoint.items is None:
        reply = _from_html(endpoint, rule, response, page, at(payload, path or ""))
        return reply._replace(payload=payload, total=total, more=more)
    items = items_at(payload, endpoint.items, endpoint.keys) or []
    for key in endpoint.keys:
        if items and all(at(item, key, MISSING) is MISSING for item in items):
            raise changed_error(response, f'no longer gives "{key}"')
    reading, kept = read_items(items, rule, Tree("", page), endpoint.text, query)
    titled = "title" not in rule.roles or any(record.title for record in reading.records)
    if items and not (kept and titled):
        raise changed_error(response, "gives items of another shape")
    return Reply(ordered(reading.records, endpoint.order), kept, payload, total, more)


def changed_error(response: Response, what: str) -> ChangedError:
    return ChangedError(f"its saved request to {response.url.partition('?')[0]} {what}.")


def _holds(payload: Any, endpoint: Endpoint) -> bool:
    if endpoint.items is None:
        return isinstance(at(payload, endpoint.html or ""), str)
    return items_at(payload, endpoint.items, endpoint.keys) is not None


def _from_html(
    endpoint: Endpoint, rule: Rule, response: Response, page: str, markup: str | None
) -> Reply:
    if markup is not None:
        tree = Tree(endpoint.frame + markup, page)
    elif endpoint.frame:
        charset = f"whatwg-{response.tree.encoding}" if response.charset else "utf-8"
        tree = Tree(endpoint.frame + response.body.decode(charset, "replace"), page)
    else:
        tree = response.tree
    records = apply_rule(tree, rule).records
    if not records and markup is None and (blocked := obstacle(response, login=False)):
        raise blocked
    return Reply(records, [None] * len(records))
