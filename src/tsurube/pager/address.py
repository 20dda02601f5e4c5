"""Requests as places in a list of results: does one lie before or after another?"""

import re
from functools import lru_cache
from urllib.parse import unquote_plus, urlencode

import msgspec

from tsurube.request import Request
from tsurube.safety import address_changes

_PAGE_KEY = (
    r"p|pg|pn|pno|pp?age?|seite|sayfa|strona|"
    r".*(?:page|pagina|pg)[_-]?(?:d|n|no|nr|num|number|index|idx|offset)?\]?"
)
_OFFSET_KEY = r".*(?:offset|skip|start[_-]?(?:at|row|index|with|rank|pos|rec|record|num|no)?)\]?"
# per_page and its kin end like a page's key, but give a size; start_year's kin give a filter.
_NOT_POSITION = r"per|size|max|total|last|count|limit|show|rows|items|hits|date|year|time|price"
_NOT_STEP = rf"{_NOT_POSITION}|sort|order|dir|rating|star(?!t)|cat|type|month|day|view|id$"
_SIZE = r"(?:size|count|limit|max|num|rows|per.?page)$"
_IN_PATH = r"(?<![a-z])(?:page|pagina|seite|pg|p)[-_/:.]?(\d{1,6})(?![\da-z])"


class Address(msgspec.Struct, frozen=True):
    """A request taken apart. A page number in the path counts as the parameter `page`."""

    host: str
    path: str
    parameters: frozenset[tuple[str, str]]
    positions: frozenset[tuple[str, int]]
    """The parameters that number a page or give an offset."""


def address(request: Request) -> Address:
    location, _, query = request.url.partition("#")[0].partition("?")
    host, path = "", location
    if "://" in location:
        host, _, path = location.partition("://")[2].partition("/")
    body = request.body.decode("latin-1")
    if "multipart" in (request.content_type or ""):
        pairs = re.findall(r'; name="([^"]*)"\r\n\r\n([^\r]*)', body)
    else:
        pairs, query = [], f"{query}&{body}"
    for pair in query.replace(";", "&").split("&"):
        key, _, value = pair.partition("=")
        if "%" in pair or "+" in pair:
            key, value = unquote_plus(key, "latin-1"), unquote_plus(value, "latin-1")
        pairs.append((key, value))
    if number := re.search(_IN_PATH, path, re.IGNORECASE):
        pairs.append(("page", number[1]))
        path = path[: number.start()] + path[number.end() :]
    return Address(
        host.removeprefix("www."),
        path.replace("//", "/").strip("/-_"),
        frozenset([pair for pair in pairs if pair[1]]),
        frozenset(
            [(k, int(v)) for k, v in pairs if v.isdecimal() and len(v) < 8 and is_position(k)]
        ),
    )


@lru_cache(1024)
def is_position(key: str) -> bool:
    key = key.lower()
    return bool(re.fullmatch(f"{_PAGE_KEY}|{_OFFSET_KEY}", key)) and not re.search(
        _NOT_POSITION, key
    )


def is_offset(key: str) -> bool:
    return bool(re.fullmatch(_OFFSET_KEY, key.lower()))


def same_list(here: Address, there: Address, page: int | None) -> bool:
    """Whether two addresses look like pages of one list."""
    whole = f"{there.path} {' '.join(value for _, value in there.parameters)}"
    if not here.host:
        return any(map(str.isdecimal, whole)) or bool(there.parameters)
    stem = here.path.rpartition(".")[0] or here.path
    # /search goes on at /searchmore, but /s has nothing to do with /signup.
    by_chance = len(stem) < 3 and there.path[len(stem) :][:1].isalpha()
    if stem and there.path.startswith(stem) and not by_chance:
        return True
    # From a first page, /item/7 to /item/8 is the next item; from a later one, the next page.
    if (page or 1) > 1 and _shape(here.path) == _shape(there.path):
        return True
    carried = (value for _, value in here.parameters if len(value) > 2 and not value.isdecimal())
    return there.path == here.path or any(value in whole for value in carried)


def _shape(path: str) -> tuple[str, int]:
    return re.sub(r"\d+", "", path.partition("/")[0]), path.count("/")


def advances(here: Address, there: Address) -> bool:
    """Whether `there` has a page number or an offset beyond that of `here`."""
    before = dict(here.positions)
    return any(value > before.get(key, 0) for key, value in there.positions)


def steps(here: Address, there: Address, page: int | None) -> bool:
    """Whether `there` has the page number after that of `here`, which lacks one only at first."""
    before, first = dict(here.positions), 1 if (page or 1) == 1 else -2
    return any(n == before.get(key, first) + 1 and not is_offset(key) for key, n in there.positions)


def one_page_on(here: Address, request: Request, page: int, size: int) -> Request:
    """An arrow's link to a page some way ahead, turned into one to the page after `here`.

    `size` is how many records a page has, or 0 if that is not known.
    """
    before = dict(here.positions)
    for key, number in address(request).positions:
        # `p=20` may count records rather than pages.
        is_vague = len(key) < 3 and before.get(key) != page
        follows_on = is_vague and size > 1 and number - page * size in (0, 1)
        if not (is_offset(key) or follows_on):
            following = before.get(key, page) + 1
        elif size > 1 and (number - before.get(key, 0)) % size < 2:
            following = before.get(key, (page - 1) * size + number % size) + size
        else:
            continue
        if number > following:
            in_query = rf"(?<=[?&;]{re.escape(key)}=){number}\b"
            in_path = rf"(?<=page[-_/]){number}\b(?![^?]*=)"
            url = re.sub(f"{in_query}|{in_path}", str(following), request.url, count=1)
            return msgspec.structs.replace(request, url=url)
    return request


def has_offset(there: Address, shown: int) -> bool:
    """Whether `there` starts after the record with this number, counting from 0 or from 1."""
    return any(
        value in (str(shown), str(shown + 1)) and not re.search(_NOT_STEP, key.lower())
        for key, value in there.parameters
    )


def repeats(here: Address, there: Address) -> bool:
    """Whether `there` sends the words of the search `here` to the same place."""
    shared = here.parameters & there.parameters
    return there.path == here.path and any(not value.isdecimal() for _, value in shared)


def differs_by_a_number(here: Address, there: Address) -> bool:
    """Whether `there` repeats the search `here`, but for numbers that filter and sort nothing."""
    if not repeats(here, there):
        return False
    # A button sends its own arrow as a value.
    return all(
        not any(map(str.isalpha, value)) and not re.search(_NOT_STEP, key.lower())
        for key, value in there.parameters - here.parameters
    )


def enlarges(here: Address, there: Address) -> bool:
    """Whether `there` repeats the search `here`, but with a greater number of records to a page."""
    changed = dict(there.parameters - here.parameters)
    before = dict(here.parameters)
    sizes = [key for key in changed if re.search(_SIZE, key.lower()) and changed[key].isdecimal()]
    if len(changed) != 1 or not sizes or not here.parameters & there.parameters:
        return False
    return sizes[0] not in before or precedes(here, there)


def precedes(one: Address, other: Address) -> bool:
    """Whether a number that both addresses have, under any name, is smaller in the first."""
    numbers = {key: value for key, value in other.parameters if value.isdecimal()}
    return any(
        value.isdecimal() and (len(value), value) < (len(numbers[key]), numbers[key])
        for key, value in one.parameters
        if key in numbers
    )


def commands(here: Address, there: Address) -> bool:
    """Whether a request adds an action, such as deleting, to the one that gave this page."""
    path = "" if there.path == here.path else there.path
    added = there.parameters - here.parameters - {(key, str(n)) for key, n in there.positions}
    return bool(path or added) and address_changes(f"/{path}?{urlencode(list(added))}")


def retreats(here: Address, there: Address) -> bool:
    """Whether `there` is the page `here` itself, or one before it."""
    before = dict(here.positions)
    if advances(here, there) and any(key in before for key, _ in there.positions):
        return False
    if any(value < before.get(key, 0) for key, value in there.positions):
        return True
    if (here.host, here.path) != (there.host, there.path) or there.parameters - here.parameters:
        return False
    # A site that keeps the position in its session sends "next" again and again.
    if re.search("next|forward", f"{there.path} {there.parameters}", re.IGNORECASE):
        return here == there and any("next" in key or "cursor" in key for key, _ in here.parameters)
    return True
