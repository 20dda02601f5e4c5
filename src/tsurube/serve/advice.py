"""What a client can do about a URL that failed.

Errors are written for someone who can pass options. A person at the web page, or a model behind
MCP, has only an address to give, so the sentence that names an option gives way to a step that
works from there.
"""

import re
from typing import Literal, NamedTuple

from tsurube.patterns import pattern
from tsurube.web.access import INSTALL_BROWSER

Cause = Literal["login", "terms", "script", "no form", "robots", "private", "no records"]


class Advice(NamedTuple):
    cause: Cause | None
    message: str


# By the option that an error names. The first that fits decides.
_STEPS: dict[str, tuple[Cause, str]] = {
    "agree": ("terms", "Only a person can accept them."),
    "allow.hosts?": (
        "private",
        "Give a public address, or have the server started with `--allow-host` for this one.",
    ),
    "ignore.robots": ("robots", "The site asks programs not to search it. Choose another."),
    "(?:cookies|headers?)": (
        "login",
        "No login is used for an address that is given here. Give the address of a search page "
        "that is open to all.",
    ),
    "(?:no-)?browser": (
        "script",
        "This server runs no browser. Give the address of a search page that works without one.",
    ),
    "form": ("no form", "Open the site's search page in your browser, and give that address."),
    "(?:probe|records)": ("no records", "Try a word that the site is sure to have."),
}
_SENTENCE_END = pattern(r"(?<=[.?!])\s+(?=[A-Z])|\n")


def advised(message: str) -> Advice:
    for option, (cause, step) in _STEPS.items():
        if re.search(_named(option), message):
            sentences = _SENTENCE_END.split(message)
            # The first sentence gives the cause, and the others the remedies.
            kept = [s for s in sentences[1:] if not re.search(_named(r"[a-z_-]+"), s)]
            return Advice(cause, " ".join([sentences[0], *kept, step]))
    if INSTALL_BROWSER in message:
        return Advice("script", message.replace(INSTALL_BROWSER, _STEPS["(?:no-)?browser"][1]))
    return Advice(None, message)


def _named(option: str) -> str:
    """An option as a flag or as a keyword."""
    return rf"(?<![^\s(])(?:--{option}\b|{option}=)"
