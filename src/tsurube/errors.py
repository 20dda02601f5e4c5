"""Every error that tsurube raises. Each message names the cause and the way out."""

from typing import ClassVar, Literal

Status = Literal["ok", "empty", "blocked", "changed", "timeout", "error"]


class TsurubeError(Exception):
    """The root of the tree. `status` is how a site that raised this ends."""

    status: ClassVar[Status] = "error"


class UsageError(TsurubeError):
    """The call itself is wrong: a bad option, condition or selector."""


class QueryError(UsageError):
    """The query doesn't fit the form: an unknown field or option, or text it cannot carry."""


class InputError(TsurubeError):
    """A page or file cannot be read or written."""


class LimitError(InputError):
    """Input is past a stated limit."""


class SiteError(TsurubeError):
    """A site cannot be reached, or answers with something that cannot be used."""


class NoFormError(SiteError):
    """The site has no search form."""


class ScriptError(SiteError):
    """The form or its results exist only after JavaScript has run."""


class BlockedError(SiteError):
    """A challenge, a login, robots.txt or the address guard stands in the way."""

    status = "blocked"


class ChangedError(SiteError):
    """The site no longer matches what the site file says of it."""

    status = "changed"


class SiteTimeoutError(SiteError):
    """The site did not finish answering in time."""

    status = "timeout"
