"""An endpoint while it is being learned."""

from typing import Any

from msgspec.structs import replace

from tsurube.endpoints.endpoint import Endpoint
from tsurube.endpoints.filling import Asked, call_for
from tsurube.endpoints.holes import call_in, change_from
from tsurube.endpoints.replies import Reply, read_reply
from tsurube.endpoints.watches import Watch
from tsurube.payloads.calls import Call
from tsurube.payloads.paths import Address, leaves
from tsurube.rules import Rule
from tsurube.web.response import Exchange

# A call to another address differs more than one with a few other values.
_ANOTHER_ADDRESS = 9


class Draft:
    """`page` is the site's address. `unsteady` are the places of tokens and times in its call."""

    def __init__(self, box: str, rule: Rule, page: str) -> None:
        self.endpoint, self.rule, self.page = Endpoint({}, box), rule, page
        self.unsteady: list[Address] = []

    def set(self, **parts: Any) -> None:
        self.endpoint = replace(self.endpoint, **parts)

    def read(self, exchange: Exchange, word: str) -> Reply:
        return read_reply(self.endpoint, self.rule, exchange.response, self.page, word)

    def expected(self, word: str) -> Call:
        """The call for a word, by what is known so far."""
        return call_for(replace(self.endpoint, without_query={}), Asked(word), {})

    def change_in(self, exchange: Exchange, word: str) -> Call:
        """How a first page's call differs from the one that is expected for its word."""
        # A number that rises with each request is nothing of this search's.
        places = leaves(self.endpoint.next_page)
        counters = [place for place, leaf in places if "{{page" in str(leaf)]
        return change_from(self.expected(word), call_in(exchange), [*self.unsteady, *counters])

    def nearest(self, watch: Watch, mark: str) -> Exchange | None:
        """Of the exchanges that carry a mark, the one most like the call for the watch's word."""

        def distance(exchange: Exchange) -> int:
            change = change_from(self.expected(watch.word), call_in(exchange), self.unsteady)
            differences = sum(1 for address, _ in leaves(change) if address)
            return differences + _ANOTHER_ADDRESS * ("url" in change)

        data = (one for one in watch.carrying(mark) if one.kind not in ("Script", "Stylesheet"))
        return min(data, key=distance, default=None)
