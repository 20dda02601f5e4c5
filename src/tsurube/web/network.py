"""What all the searches of a program share."""

import threading
import weakref
from typing import TYPE_CHECKING

from tsurube.web.pace import Pace
from tsurube.web.robots import RobotsCopies

if TYPE_CHECKING:
    from tsurube.web.transport import Transport


class Network:
    """Each host's pace, the copies of robots.txt, and the open connections.

    Any thread and any event loop may use it. It holds no cookie and no login.
    """

    def __init__(self) -> None:
        self.pace, self.robots = Pace(), RobotsCopies()
        self._lock = threading.Lock()
        self._transport: Transport | None = None

    @property
    def transport(self) -> "Transport":
        with self._lock:
            if self._transport is None:
                from tsurube.web.transport import Transport  # Reading files needs no libcurl.

                self._transport = Transport()
                weakref.finalize(self, self._transport.close).atexit = False
            return self._transport

    def close(self) -> None:
        """Close the connections, once the requests under way have ended. Later ones open others."""
        if self._transport:
            self._transport.close()


_shared = Network()


def shared() -> Network:
    """The network of the calls that are given none."""
    return _shared
