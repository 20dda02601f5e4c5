"""Messages name an option as the reader would give it: as a flag, or as a keyword in Python.

They are all written with flags, as in "Pass --ignore-robots.", and `worded` turns those into
keywords unless the command line is running. Text in quotes or backquotes stays as it is.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_on_command_line = ContextVar("on_command_line", default=False)

# The flags that take no value, and the keyword that does the same.
_SWITCHES = {
    "agree": "agree=True",
    "all": "pages=None",
    "browser": "browser=True",
    "changes": "changes=True",
    "details": "details=True",
    "extend": "extend=True",
    "follow-traps": "follow_traps=True",
    "ignore-robots": "ignore_robots=True",
    "merge": "merge=True",
    "no-browser": "browser=False",
    "repair": "repair=True",
}
# The keywords that are not just the flag with underscores.
_RENAMED = {
    "allow-host": "allow_hosts",
    "column": "columns",
    "dict": "dictionaries",
    "field": "fields",
    "header": "headers",
    "site": "sites",
    "type": "types",
}
# A value is a placeholder in capitals, or something with a dot, colon or digit: a file, a host.
_FLAG = (
    r'"[^"\n]*"|`[^`]*`|(?<![^\s(])--(?P<flag>[a-z][a-z-]*)'
    r"(?: (?P<value>[A-Z]{2,}[\w=.]*\w|[A-Z]\b|[\w\[:.-]*[.:\d][\w\]:.-]*[\w\]]))?"
)


def worded(message: str) -> str:
    if "--" not in message or _on_command_line.get():
        return message
    return re.sub(_FLAG, _keyword, message).replace("=….", "=…").replace('=… "', '="')


@contextmanager
def on_command_line() -> Iterator[None]:
    """Tasks and threads that are started inside inherit it."""
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def _keyword(found: re.Match[str]) -> str:
    flag, value = found["flag"], found["value"]
    if not flag:
        return found[0]
    if flag in _SWITCHES:
        return _SWITCHES[flag] + (f" {value}" if value else "")
    keyword = _RENAMED.get(flag, flag.replace("-", "_"))
    if not value:
        return f"{keyword}=…"
    name, mark, rest = value.partition("=")
    if mark:
        return f"{keyword}={{{name}: {rest}}}"
    return f"{keyword}={value}" if value.isupper() or value.isdecimal() else f'{keyword}="{value}"'
