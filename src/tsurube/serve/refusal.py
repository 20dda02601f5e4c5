"""Errors as a client gets them."""

from collections.abc import Iterable

import msgspec

from tsurube.errors import (
    BusyError,
    InputError,
    SiteError,
    SiteTimeoutError,
    TsurubeError,
    UsageError,
    unknown_name,
)
from tsurube.searching.events import SiteStatus

# The first that fits. An InputError is the server's own site file or database.
_STATUSES = (
    (UsageError, 400),
    (BusyError, 429),
    (SiteTimeoutError, 504),
    (SiteError, 502),
    (InputError, 503),
)


class Problem(msgspec.Struct, frozen=True, omit_defaults=True):
    """The body of every error."""

    error: str
    choices: tuple[str, ...] = ()
    sites: tuple[SiteStatus, ...] = ()


class RefusedError(TsurubeError):
    """An error that knows its HTTP status."""

    def __init__(
        self,
        code: int,
        message: str,
        choices: Iterable[str] = (),
        sites: Iterable[SiteStatus] = (),
    ) -> None:
        super().__init__(message)
        self.code, self.problem = code, Problem(message, tuple(choices), tuple(sites))


def refusal(error: Exception) -> RefusedError:
    if isinstance(error, RefusedError):
        return error
    code = next((code for kind, code in _STATUSES if isinstance(error, kind)), 502)
    return RefusedError(code, str(error), error.choices if isinstance(error, UsageError) else ())


def unknown(noun: str, name: str, choices: Iterable[str], code: int = 400) -> RefusedError:
    """The error for a name that is none of the choices."""
    error = unknown_name(UsageError, f"there is no {noun}", name, choices, "choices")
    return RefusedError(code, str(error), error.choices)
