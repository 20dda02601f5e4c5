"""A limit on the requests of one job, whichever of its sessions send them."""

from collections.abc import Mapping

from tsurube.request import Request
from tsurube.web.network import Network
from tsurube.web.response import Response
from tsurube.web.transport import Route, Transport


class SpentError(Exception):
    """The budget is spent. It is no `TsurubeError`, which a probe on the way would swallow."""


class Budgeted(Network):
    """Another network's connections, pace and robots.txt, for at most `budget` requests."""

    def __init__(self, network: Network, budget: int) -> None:
        super().__init__()
        self.pace, self.robots = network.pace, network.robots
        self.network, self.budget, self.sent = network, budget, 0
        self._transport = _Counting(self)


class _Counting(Transport):
    def __init__(self, owner: Budgeted) -> None:
        self._owner = owner

    async def exchange(
        self, request: Request, headers: Mapping[str, str], route: Route, timeout: float, cap: int
    ) -> Response:
        owner = self._owner
        if owner.sent >= owner.budget:
            raise SpentError(f"the budget of {owner.budget:,} requests is spent.")
        owner.sent += 1
        return await owner.network.transport.exchange(request, headers, route, timeout, cap)

    def close(self) -> None:
        """The connections are the other network's."""
