"""Every error that tsurube raises. Each message names the cause and the way out."""

from collections.abc import Iterable
from typing import ClassVar, Literal, TypeVar

from tsurube.option_names import worded

Status = Literal["ok", "empty", "blocked", "changed", "timeout", "error"]


class TsurubeError(Exception):
    """The root of the tree. `status` is how a site that raised this ends."""

    status: ClassVar[Status] = "error"

    def __str__(self) -> str:
        return worded(super().__str__())


class UsageError(TsurubeError):
    """The call itself is wrong: a bad option, condition or selector."""

    choices: tuple[str, ...] = ()
    """What may be given in place of an unknown name."""


class QueryError(UsageError):
    """The query doesn't fit the form: an unknown field or option, or text it cannot carry."""


class BusyError(TsurubeError):
    """A server has too many searches waiting to take another."""


class InputError(TsurubeError):
    """A page or file cannot be read or written."""


class LimitError(InputError):
    """Input is past a stated limit."""


class SiteError(TsurubeError):
    """A site cannot be reached, or answers with something that cannot be used."""

    scripts_may_help = False
    """Whether the page has scripts, which in a browser might have led to an answer."""


class TooManyError(SiteError):
    """The site refuses to list as many records as the query finds."""


class NoFormError(SiteError):
    """The site has no search form."""


class ScriptError(SiteError):
    """The form or its results exist only after JavaScript has run."""

    scripts_may_help = True


class BlockedError(SiteError):
    """A challenge, a login, robots.txt or the address guard stands in the way."""

    status = "blocked"


class ChangedError(SiteError):
    """The site no longer matches what the site file says of it."""

    status = "changed"


class SiteTimeoutError(SiteError):
    """The site did not finish answering in time."""

    status = "timeout"


Misuse = TypeVar("Misuse", bound=UsageError)


def unknown_name(
    kind: type[Misuse], lack: str, name: str, choices: Iterable[str], called: str = "fields"
) -> Misuse:
    """The error for a name that is none of the choices. `lack` is as in "no site has a field"."""
    from difflib import get_close_matches  # Only an error needs it.

    listed = tuple(choices)
    close = get_close_matches(name[:100].casefold(), listed, 1)
    hint = f' Did you mean "{close[0]}"?' if close else ""
    error = kind(f'{lack} "{name}".{hint}\nThe {called}: {", ".join(listed) or "none"}')
    error.choices = listed
    return error
