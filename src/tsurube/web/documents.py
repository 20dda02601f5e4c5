"""Fetch documents, which may be larger and slower than any page."""

from collections.abc import Mapping

from tsurube.errors import SiteError
from tsurube.request import Request
from tsurube.web.access import Access
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.web.settings import Settings

# A scanned report may be a hundred megabytes. Each is held in memory until it is whole.
MAX_DOCUMENT_BYTES = 256 * 2**20
_TIMEOUT = 600


class DocumentSession(Session):
    """It has the cookies of the `visitor` who found the links, and never needs a browser."""

    def __init__(self, access: Access, saved: Settings, visitor: Session | None = None) -> None:
        settings = access.settings.over(saved)
        super().__init__(access.urls, settings, access.credentials, access.network)
        self.timeout = settings.timeout or _TIMEOUT
        if visitor:
            self._jar, self._ports = visitor._jar, visitor._ports

    async def send(
        self, request: Request, headers: Mapping[str, str], *, paced: bool = True
    ) -> Response:
        delay = await self.delay(request.url)
        response = await self._persist(request, headers, delay, MAX_DOCUMENT_BYTES)
        if len(response.body) > MAX_DOCUMENT_BYTES:
            raise SiteError(f"{request.url} is over the limit of {MAX_DOCUMENT_BYTES >> 20} MB.")
        return response
