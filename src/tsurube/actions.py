"""Tell a link that changes something (edit, delete, log out, add to cart) from one that shows."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote

from tsurube.html import fold
from tsurube.words import Words, vocabulary

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_WORD = re.compile(r"[\W_]+")
# "Delete" or "Remove this item" is a command; a longer text is a title that has the word in it.
_MAX_COMMAND_WORDS = 3


def is_action(url: str | None, label: str = "") -> bool:
    """Whether following a link or pressing a button could change data or end the session."""
    return (any(map(str.isalpha, label)) and _label_commands(label)) or (
        url is not None and _url_commands(url)
    )


def _label_commands(label: str) -> bool:
    words = vocabulary("actions")
    folded = _NOT_WORD.sub(" ", fold(label)).strip()
    if folded in words["verb"] or folded in words["phrase"]:
        return True
    verb, _, rest = folded.partition(" ")
    return verb in words["verb"] and rest in words["object"]


def _url_commands(url: str) -> bool:
    # Every record's link is asked about, and most have no such word anywhere.
    if not _first_words().occurs(unquote(url).lower()):
        return False
    words = vocabulary("actions")
    address, _, query = url.partition("#")[0].partition("?")
    path = address.partition("://")[2].partition("/")[2] if "://" in address else address
    names = [segment.partition(".")[0] for segment in path.split("/")]
    for pair in re.split("[&;]", query):
        key, _, value = pair.partition("=")
        # A value commands only under a key like `action`: `q=delete` is a search.
        commands = (phrase := _phrase(key)) in words["url key"] or phrase.endswith(" action")
        names.append(value if commands else key)
    return any(_name_commands(_phrase(name)) for name in names if name)


@cache
def _first_words() -> Words:
    return Words(verb.split()[0] for verb in vocabulary("actions")["url verb"].words)


@lru_cache(1024)
def _phrase(name: str) -> str:
    return _NOT_WORD.sub(" ", _CAMEL_HUMP.sub(" ", unquote(name))).lower().strip()


def _name_commands(phrase: str) -> bool:
    """`delete`, `row_delete` and `deleteItem` command; the slug `drop-earrings` does not."""
    words = vocabulary("actions")
    if phrase in words["url verb"]:
        return True
    parts = phrase.split()
    return (
        len(parts) <= _MAX_COMMAND_WORDS
        and any(part in words["url verb"] for part in parts)
        and all(part in words["url verb"] or part in words["object"] for part in parts)
    )
