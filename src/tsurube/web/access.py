"""The fetching options that every command and call takes, and the sessions made from them."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypedDict, Unpack

from msgspec.structs import replace

from tsurube.errors import TsurubeError
from tsurube.files import StrPath
from tsurube.web.credentials import Credentials
from tsurube.web.network import Network, shared
from tsurube.web.settings import Settings

if TYPE_CHECKING:
    from tsurube.web.session import Session
    from tsurube.web.visitor import Visitor


INSTALL_BROWSER = (
    'Install it with: pip install "tsurube[browser]" '
    '(in a clone of the project: pip install ".[browser]")'
)


class Fetching(TypedDict, total=False):
    """The command line's fetching options, as keywords."""

    delay: float | None
    ignore_robots: bool
    agree: bool
    allow_hosts: Iterable[str]
    browser: bool | None
    """By default a search uses one where plain requests fail. False forbids that."""
    timeout: float | None
    encoding: str | None
    cookies: StrPath | None
    headers: Iterable[str] | Mapping[str, str]
    network: Network
    """A client's own. Calls without one share the default client's."""


class Access:
    """How one job may fetch. `urls` are the ones that its user named, as `typed_url` gives them."""

    def __init__(self, urls: Sequence[str] = (), **options: Unpack[Fetching]) -> None:
        if unknown := options.keys() - Fetching.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
        self.urls, self.network = frozenset(urls), options.get("network") or shared()
        self.forbids_browser = options.get("browser") is False
        self.settings = Settings(
            options.get("delay"),
            options.get("ignore_robots", False),
            several(options.get("allow_hosts", ())),
            bool(options.get("browser")),
            options.get("timeout"),
            encoding=options.get("encoding"),
            agree=options.get("agree", False),
        )
        self.credentials = Credentials(urls, options.get("cookies"), header_lines(options))

    def plain_session(self, saved: Settings) -> "Session":
        """A session that only sends requests, even for a site whose pages need a browser."""
        from tsurube.web.session import Session

        settings = replace(self.settings.over(saved), browser=False)
        return Session(self.urls, settings, self.credentials, self.network)

    def session(self, saved: Settings | None = None) -> "Visitor":
        """A new visitor, with no cookies but the user's. `saved` are a site's own settings."""
        from tsurube.web.visitor import Visitor  # It brings the readers of forms and pagers.

        settings = self.settings.over(saved) if saved else self.settings
        if self.forbids_browser:
            settings = replace(settings, browser=False)
        kind = _browser_visitor() if settings.browser else Visitor
        return kind(self.urls, settings, self.credentials, self.network)


def has_browser() -> bool:
    return find_spec("playwright") is not None


def _browser_visitor() -> "type[Visitor]":
    if not has_browser():
        raise TsurubeError(f"--browser needs Playwright. {INSTALL_BROWSER}")
    from tsurube.web.browser.visitor import BrowserVisitor

    return BrowserVisitor


def header_lines(options: Fetching) -> tuple[str, ...]:
    given = options.get("headers", ())
    if isinstance(given, Mapping):
        return tuple(f"{name}: {value}" for name, value in given.items())
    return several(given)


def several(given: str | Iterable[str]) -> tuple[str, ...]:
    """An option that may be repeated, given once or as a list."""
    return (given,) if isinstance(given, str) else tuple(given)
