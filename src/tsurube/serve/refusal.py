"""Errors as a client gets them."""

from collections.abc import Iterable
from difflib import get_close_matches

import msgspec

from tsurube.errors import InputError, SiteError, SiteTimeoutError, TsurubeError, UsageError
from tsurube.searching.events import SiteStatus

# The first that fits. An InputError is the server's own site file or database.
_STATUSES = ((UsageError, 400), (SiteTimeoutError, 504), (SiteError, 502), (InputError, 503))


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
    return RefusedError(code, str(error))


def unknown(noun: str, name: str, choices: Iterable[str], code: int = 400) -> RefusedError:
    """The error for a name that is none of the choices."""
    listed = list(choices)
    close = get_close_matches(name[:100], listed, 1)
    hint = f' Did you mean "{close[0]}"?' if close else ""
    message = f'there is no {noun} "{name}".{hint}\nThe choices: {", ".join(listed) or "none"}'
    return RefusedError(code, message, listed)
