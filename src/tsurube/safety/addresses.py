"""What an address tells the server to do.

An address has *names*: its path's segments, its query's keys, and the value of a key such as
`action`. Other values are data, so `?q=delete` is a search. Tracking parameters are left out.
"""

import re
from functools import cache, lru_cache
from itertools import filterfalse
from urllib.parse import unquote

import msgspec

from tsurube.patterns import pattern
from tsurube.safety.labels import letters
from tsurube.words import Words, has_a_hump, name_words, vocabulary

# `delete-customer-order` is a command; a longer name is a title that has the word in it.
_MAX_COMMAND_WORDS = 3
_DIGITS = pattern(r"\d+")
# Old scripts run these into the next word: `deletecustomer.asp`.
_RUN_ON = ("delete", "remove", "cancel")
_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))


class Name(msgspec.Struct, frozen=True):
    """`is_code` if a program surely chose it, as `deleteItem` and `del_item.php`; else a slug."""

    words: tuple[str, ...]
    is_code: bool


class Address(msgspec.Struct, frozen=True):
    path: tuple[Name, ...]
    """The segments that have words."""
    keys: tuple[Name, ...]
    orders: tuple[Name, ...]
    """The values of keys such as `action`."""
    ending: str
    identifiers: int
    """How many numbers in the path and other parameters pick something out."""
    ends_in_slug: bool
    """Whether the path ends in a page's name, as `/venues/17-old-mill` does."""


# The guard is asked of one address as a form is filled in, and again as it is sent.
@lru_cache(256)
def address_changes(url: str | None) -> bool:
    """Whether an address surely changes data or ends the session."""
    return bool(url) and any(is_sure for _, is_sure in commands(read_address(url or "")))


def address_may_change(url: str) -> bool:
    """Whether it even may: `/remove-rust` can be an article or a command."""
    return bool(commands(read_address(url)))


def verbs_in(urls: str) -> set[str]:
    """A quick first test of one address or of many: without such a word, none commands."""
    if "%" in urls:
        # Unquoting is slow, and the links of a list share most of their parameters.
        urls = unquote(" ".join(set(urls.replace("&", " ").split())), errors="replace")
    # Bytes are translated several times as fast as a regular expression would split the text.
    runs = set(urls.encode(errors="replace").translate(_LETTERS).decode().split())
    found, spaced = set[str](), " ".join(runs).lower()
    if not urls.isascii():
        words = " ".join(name_words(" ".join(filterfalse(str.isascii, runs))))
        found = {words[start:end] for start, end in _verbs().spans(words)}
        spaced += f" {words}"
    humped = " ".join(filter(str.isascii, filterfalse(str.islower, runs)))
    found |= _verbs().words.intersection((*runs, *name_words(humped)))
    return found | {verb for verb in _RUN_ON if verb in spaced}


@cache
def _verbs() -> Words:
    words = vocabulary("safety")
    phrases = (
        p for key in ("destroy", "leave", "address verb", "key verb") for p in words[key].words
    )
    return Words((max(phrase.split(), key=len) for phrase in phrases), are_folded=True)


def read_address(url: str) -> Address:
    # The links of a list differ only in their numbers, so they are read once.
    return _read(_DIGITS.sub("2", unquote(url.partition("#")[0], errors="replace")))


@lru_cache(1024)
def commands(address: Address) -> tuple[tuple[Name, bool], ...]:
    """The names that command a change, each with whether that is sure."""
    words = vocabulary("safety")
    judged = ((name, _commands(name)) for name in (*address.path, *address.orders))
    found = [(name, is_sure) for name, is_sure in judged if is_sure is not None]
    for key in address.keys:
        # `save=20` and `update=20240101` may describe an offer, but `delete=3` does not.
        # Nor does `free_cancel=1`, where the verb comes last with no object before it.
        has_object = len(key.words) > 1 and key.words[-2] in words["object"]
        leads = _destroys(key.words[0]) or _destroys(" ".join(key.words))
        destroys = (leads or (has_object and _destroys(key.words[-1]))) and _commands(key)
        if destroys or " ".join(key.words) in words["key verb"]:
            found.append((key, True))
    return tuple(found)


def names_a_page(address: Address) -> bool:
    """Whether an address says that it shows something: `/view/3`, `/item/3`, `report.pdf`."""
    words = vocabulary("safety")
    if carries_token(address):
        return False
    if address.orders:
        return all(_has("address view", o) or _has("address list", o) for o in address.orders)
    if address.ending in words["document ending"]:
        return len(address.keys) <= 1
    last = address.path[-1] if address.path else None
    if last and _has("address view", last):
        return True
    # A command often goes back to its list: `/list.php?z=3`.
    if last and _has("address list", last):
        return not address.keys
    # In `/item.php?id=3&z=1` the second parameter could be anything, a command too.
    thing = last or (address.keys[0] if address.keys else None)
    is_thing = thing is not None and " ".join(thing.words) in words["address page"]
    return is_thing and address.identifiers <= 1


def spells(address: Address, label: str) -> list[Name]:
    """The segments that are a text's slug, as `/docs/delete-a-branch` is of "Delete a branch"."""
    said = set(letters(label).split())
    return [
        name
        for name in address.path
        # With a record's number beside it, a lone word is what is done to that record.
        if said.issuperset(name.words) and (len(name.words) > 1 or not address.identifiers)
    ]


def carries_token(address: Address) -> bool:
    """Only a request that changes something needs a guard against forgery."""
    return any(_has("token key", key) for key in address.keys)


@lru_cache(1024)
def _read(url: str) -> Address:
    words = vocabulary("safety")
    place, _, query = url.partition("?")
    if "://" in place:
        place = place.partition("://")[2].partition("/")[2]
    segments = [segment.partition(";")[0] for segment in place.split("/") if segment]
    ending = segments[-1].rpartition(".")[2].lower() if segments and "." in segments[-1] else ""
    is_script = bool(ending) and ending not in words["document ending"]
    path = [
        _name(segment.rpartition(".")[0] or segment, is_script and "." in segment)
        for segment in segments
    ]
    identifiers = sum("2" in segment for segment in segments)
    keys, orders = [], []
    for pair in filter(None, re.split("[&;]", query)):
        written, _, value = pair.partition("=")
        key = _name(written, is_code=True)
        # A key with no words only defeats caches, and an address as a value is a tracker's.
        if not key.words or key.words[0] in words["tracking key"] or value.startswith("http"):
            continue
        gives_order = " ".join(key.words) in words["command key"] or key.words[-1:] == ("action",)
        # `page=2` turns a page, but `op=3` orders something that we cannot read.
        if gives_order and value and not (key.words == ("page",) and value == "2"):
            orders.append(_name(value, is_code=True))
        else:
            keys.append(key)
            identifiers += 1
    named = tuple(name for name in path if name.words)
    return Address(
        named, tuple(keys), tuple(orders), ending, identifiers, _ends_in_slug(segments, path)
    )


def _ends_in_slug(segments: list[str], path: list[Name]) -> bool:
    """Commands end in the record's number (`/eyda-bok/3`) or in a verb behind it (`/3/eyda`)."""
    if not path or not path[-1].words or path[-1].is_code:
        return False
    follows_number = len(path) > 1 and not path[-2].words
    return len(path[-1].words) > (2 if follows_number else 1) or (
        "2" in segments[-1] and len(path) > 1
    )


def _name(written: str, is_code: bool) -> Name:
    return Name(name_words(written), is_code or has_a_hump(written))


def _commands(name: Name) -> bool | None:
    """True if a name surely commands, False if it may, and None if it does not."""
    words, parts = vocabulary("safety"), name.words
    whole = " ".join(parts)
    if _destroys(whole) or whole in words["address verb"]:
        return True
    if not 0 < len(parts) <= _MAX_COMMAND_WORDS:
        return None
    verbs = [part for part in parts if _destroys(part) or part in words["address verb"]]
    if verbs and all(part in verbs or part in words["object"] for part in parts):
        return True
    if _destroys(parts[0]) or _destroys(parts[-1]) or words["leave"].find(whole):
        return name.is_code
    # Old scripts run their words together: `deletecustomer.asp`.
    run_on = re.match("(?:delete|remove|cancel)(?![dsrl]$|l?ed|l?ation|ing)", parts[0])
    return name.is_code if run_on else None


def _destroys(phrase: str) -> bool:
    words = vocabulary("safety")
    return phrase in words["destroy"] or phrase in words["leave"]


def _has(meaning: str, name: Name) -> bool:
    known = vocabulary("safety")[meaning]
    return any(word in known for word in name.words)
