"""An answer from a site."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from urllib.parse import unquote_plus

import msgspec

from tsurube.errors import InputError, SiteError
from tsurube.html import Tree, stated_charset
from tsurube.request import Request
from tsurube.web.headers import Headers
from tsurube.words import fold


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
        self.headers = headers if isinstance(headers, Headers) else Headers(headers.items())
        self.body = body
        self.charset = charset or stated_charset(";".join(self.headers.all("Content-Type")))

    @property
    def media_type(self) -> str:
        # A script's own Content-Type comes after the server's default, and browsers take the last.
        stated = self.headers.all("Content-Type") or [""]
        return stated[-1].partition(";")[0].partition(",")[0].strip().lower()

    @property
    def is_html(self) -> bool:
        """Whether it says that it is HTML, or names no type at all, as old servers may."""
        return "html" in (self.media_type or "html")

    @property
    def is_json(self) -> bool:
        """By its content, since servers call JSON by many types. XML data is read as JSON too."""
        may_be = any(kind in self.media_type for kind in ("json", "javascript", "text/", "xml"))
        try:
            return (may_be or not self.media_type) and self.tree.is_json
        except SiteError:
            return False

    @cached_property
    def tree(self) -> Tree:
        try:
            return Tree(self.body, self.url, self.charset)
        except InputError as error:
            raise SiteError(f"{self.url}: {error}") from error

    @property
    def garbled(self) -> str | None:
        """Why a page's text may have been read in the wrong encoding, and the remedy."""
        if self.status != 200 or not self.is_html or self.body.isascii():
            return None
        try:
            return self.tree.garbled
        except SiteError:  # It is no page, which its reader will say.
            return None


class Exchange(msgspec.Struct, frozen=True):
    """A request that a page made in the browser, and its answer. `kind` is as in DevTools."""

    kind: str
    headers: dict[str, str]
    response: Response

    @property
    def cookies(self) -> dict[str, str]:
        """Those that the request had."""
        pairs = (pair.strip().partition("=") for pair in self.headers.get("Cookie", "").split(";"))
        return {name: value for name, _, value in pairs if name}

    def carries(self, words: str) -> bool:
        return carries(self.response.request, [fold(words)])


def carries(request: Request, folded: Iterable[str]) -> bool:
    """Whether a request has any of some texts in its path, its query or its body."""
    sent = f"{request.url.split('/', 3)[-1]} {request.body.decode('latin-1')}"
    plain = fold(f"{unquote_plus(sent)} {request.body.decode(errors='replace')}")
    return any(text in plain for text in folded)
