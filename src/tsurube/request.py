"""The one request type: a form submission, a pager's link and a pager's button alike."""

import msgspec


class Request(msgspec.Struct, frozen=True):
    """What a browser would send. `body` is empty and `content_type` None for a GET."""

    method: str
    url: str
    content_type: str | None = None
    body: bytes = b""
