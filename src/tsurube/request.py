"""The one request type: a form submission, a pager's link and a pager's button alike."""

import msgspec

Path = tuple[int, ...]
"""An element of a page, as the number of the child to take at each level from the top."""


class Update(msgspec.Struct, frozen=True):
    """For a request that a script sends: how the reply is put into the page that is showing.

    Replies of WebForms, JSF and Turbo Streams name their own targets. Any other reply is plain
    HTML, of which the part `select` is put at `target` in the way that `swap` names.
    """

    held: tuple[tuple[Path, tuple[str, ...]], ...] = ()
    """What was typed and chosen. It stays in the page, and the next request sends it again."""
    target: Path | None = None
    swap: str = "innerHTML"
    select: str = ""
    moves: bool = False
    """Whether the page then takes the request's address, against which its links resolve."""
    also: tuple[tuple[Path, str, str], ...] = ()
    """What the script itself then changes: a target, a way to swap, and the HTML."""


class Request(msgspec.Struct, frozen=True, repr_omit_defaults=True):
    """What a browser would send. `body` is empty and `content_type` None for a GET."""

    method: str
    url: str
    content_type: str | None = None
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()
    """Those that a framework's script adds, such as `HX-Request`."""
    update: Update | None = None
