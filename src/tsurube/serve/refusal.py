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
from tsurube.serve.advice import Cause, advised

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
    cause: Cause | None = None
    """Why a URL that the client gave cannot be used, where that is of a known kind."""


class RefusedError(TsurubeError):
    """An error that knows its HTTP status."""

    def __init__(
        self,
        code: int,
        message: str,
        choices: Iterable[str] = (),
        sites: Iterable[SiteStatus] = (),
        cause: Cause | None = None,
    ) -> None:
        super().__init__(message)
        self.code, self.problem = code, Problem(message, tuple(choices), tuple(sites), cause)


def refusal(error: Exception, *, of_url: bool = False) -> RefusedError:
    """`of_url` if the client chose the address, and so can pass no option for it."""
    if of_url:
        plain = refusal(error)
        cause, message = advised(plain.problem.error)
        return RefusedError(plain.code, message, plain.problem.choices, cause=cause)
    if isinstance(error, RefusedError):
        return error
    code = next((code for kind, code in _STATUSES if isinstance(error, kind)), 502)
    return RefusedError(code, str(error), error.choices if isinstance(error, UsageError) else ())


def unknown(noun: str, name: str, choices: Iterable[str], code: int = 400) -> RefusedError:
    """The error for a name that is none of the choices."""
    error = unknown_name(UsageError, f"there is no {noun}", name, choices, "choices")
    return RefusedError(code, str(error), error.choices)
