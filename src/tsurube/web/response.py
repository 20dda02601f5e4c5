"""An answer from a site."""

from collections.abc import Mapping
from functools import cached_property

from tsurube.errors import InputError, SiteError
from tsurube.html import Tree
from tsurube.request import Request


class Response:
    """`request` is the last hop's. `headers` ignore case; `body` has no content coding left."""

    missed: SiteError | None = None
    """In a browser: why the page didn't get something that it asked for and plainly needs."""
    doubt: SiteError | None = None
    """The same, for something that it may well do without."""

    def __init__(
        self,
        request: Request,
        status: int,
        headers: Mapping[str, str],
        body: bytes,
        charset: str | None = None,
    ) -> None:
        self.request, self.url, self.status = request, request.url, status
        self.headers, self.body, self.charset = headers, body, charset

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def is_html(self) -> bool:
        """Whether it says that it is HTML, or names no type at all, as old servers may."""
        return "html" in (self.media_type or "html")

    @cached_property
    def tree(self) -> Tree:
        try:
            return Tree(self.body, self.url, self.charset)
        except InputError as error:
            raise SiteError(f"{self.url}: {error}") from error
