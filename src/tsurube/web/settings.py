"""How to fetch from a site. These are saved in site files, so they hold no credential."""

import math

import msgspec

from tsurube.errors import UsageError
from tsurube.html import named_encoding

DEFAULT_TIMEOUT = 30.0


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`delay` is the gap between requests in seconds; None means the default pace."""

    delay: float | None = None
    ignore_robots: bool = False
    allow_hosts: tuple[str, ...] = ()
    browser: bool = False
    timeout: float | None = None
    public_only: bool = False
    """The user didn't name this site, so its host must have public addresses only."""
    encoding: str | None = None
    """The encoding of its pages, where they declare a wrong one or none."""
    agree: bool = False
    """The user accepts the terms or the disclaimer that the site shows before its search."""

    def __post_init__(self) -> None:
        if self.delay is not None and not 0 <= self.delay < math.inf:
            raise UsageError(f"the delay is {self.delay}. Give 0 or more seconds.")
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise UsageError(f"the timeout is {self.timeout}. Give more than 0 seconds.")
        if self.encoding is not None:
            named_encoding(self.encoding)

    def over(self, saved: "Settings") -> "Settings":
        """These settings, with a site's saved ones wherever these say nothing."""
        return Settings(
            saved.delay if self.delay is None else self.delay,
            self.ignore_robots or saved.ignore_robots,
            tuple(dict.fromkeys((*saved.allow_hosts, *self.allow_hosts))),
            self.browser or saved.browser,
            self.timeout or saved.timeout,
            self.public_only or saved.public_only,
            encoding=self.encoding or saved.encoding,
            agree=self.agree or saved.agree,
        )
