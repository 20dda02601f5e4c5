"""Fill an endpoint's holes: the request for one page of one search."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from tsurube.endpoints.endpoint import Endpoint, UnlearnedError
from tsurube.errors import BlockedError
from tsurube.forms import Parameter
from tsurube.payloads.calls import Call, changed
from tsurube.payloads.formats import written
from tsurube.payloads.paths import leaves
from tsurube.payloads.templates import HOLE, value_of
from tsurube.safety import address_changes
from tsurube.words import fold

# Letters, digits, and the marks inside names and numbers.
_WORDS = r"\w+([ .,-]+\w+)*"
# What the filters of tables and lists read as a phrase, a negation or a regular expression.
_SYNTAX = r"""["!*^$|\\()\[\]{}?+~]|(?<!\S)-"""
_NUMBER = r"-?\d+(\.\d+)?"
_YES = ("yes", "true", "on", "1")
_MUTATION = r"(?s)\s*(mutation|subscription)\b.*\{"


class Setting(msgspec.Struct, frozen=True):
    """A field's value, and the change that sends it. The `key` of a range says which end it is."""

    key: str
    label: str
    value: str
    change: Call


class Asked(msgspec.Struct, frozen=True):
    """A search in an endpoint's terms: the box's text, and each other field."""

    text: str
    settings: tuple[Setting, ...] = ()


def asked(
    endpoint: Endpoint, text: str | None, fields: Sequence[tuple[Parameter, str]] = ()
) -> Asked:
    """Raises UnlearnedError for a search unlike those that the page was seen to make."""
    texts = [text] if text else []
    texts += [value for field, value in fields if field.key == endpoint.box]
    others = [(field, value) for field, value in fields if field.key != endpoint.box]
    settings = [one for field, value in others for one in _settings(endpoint, field, value)]
    touched = [address for one in settings for address, _ in leaves(one.change) if address]
    if len(texts) > 1 or len(set(touched)) < len(touched) or len(dict(others)) < len(others):
        raise UnlearnedError("its saved request cannot take these fields together.")
    if not texts and endpoint.without_query is None:
        raise UnlearnedError("its saved request needs a query.")
    for typed in texts:
        _check_text(endpoint, typed)
    return Asked("".join(texts), tuple(settings))


def call_for(endpoint: Endpoint, search: Asked, values: Mapping[str, Any], page: int = 1) -> Call:
    """`values` fill the holes other than the query's: the tokens, and the `previous` reply."""
    known = {**values, "query": search.text, "page": page, "now": round(time.time() * 1000)}
    call: Call = filled(endpoint.request, known)
    if not search.text:
        call = changed(call, endpoint.without_query or {})
    # A field's value is in its change by now, and is never read as a template.
    for setting in search.settings:
        call = changed(call, setting.change)
    if page > 1 and endpoint.next_page:
        call = changed(call, filled(endpoint.next_page, known))
    return call


def enlarged(endpoint: Endpoint) -> Endpoint:
    """The same endpoint, asking for its larger pages if it has any."""
    if not (larger := endpoint.larger):
        return endpoint
    request = changed(endpoint.request, larger.change)
    return replace(
        endpoint, request=request, next_page=larger.next_page, page_size=larger.page_size
    )


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A hole that stands alone and ends in `|json` keeps its value's type."""
    if isinstance(template, dict):
        return {key: filled(inner, values) for key, inner in template.items()}
    if isinstance(template, list):
        return [filled(inner, values) for inner in template]
    if not isinstance(template, str):
        return template
    if (alone := HOLE.fullmatch(template)) and alone[1].endswith("|json"):
        return value_of(alone[1], values)
    return HOLE.sub(lambda found: written(value_of(found[1], values)), template)


def check_reads(call: Call) -> None:
    """Refuse a call that might change data. Its holes are not filled, so a query doesn't count."""
    url, method = str(call.get("url")), call.get("method", "GET")
    texts = (value for _, value in leaves(call) if isinstance(value, str))
    orders = "&".join(f"{name}={value}" for name, value in _named_values(call))
    if (
        method not in ("GET", "POST")
        or address_changes(f"{HOLE.sub('1', url)}?{orders}")
        or any(re.match(_MUTATION, text) for text in texts)
    ):
        raise BlockedError(f"refused to send {method} {url}, which could change data.")


def _named_values(call: Call) -> list[tuple[str, str]]:
    parts = (call.get(part) for part in ("query", "form", "multipart", "json"))
    pairs = (pair for part in parts if isinstance(part, dict) for pair in part.items())
    return [(name, v) for name, v in pairs if isinstance(v, str) and re.fullmatch(r"[\w.-]+", v)]


def _check_text(endpoint: Endpoint, typed: str) -> None:
    if endpoint.matching and re.search(_SYNTAX, typed):
        raise UnlearnedError("its page may take some of these marks for operators.")
    # In a path, dots alone would lead to another address.
    if not typed.strip(". ") or (endpoint.only_words and not re.fullmatch(_WORDS, typed)):
        raise UnlearnedError("its saved request takes only words, with no punctuation.")


def _settings(endpoint: Endpoint, field: Parameter, value: str) -> list[Setting]:
    def change(key: str, end: str = "", **values: object) -> Setting:
        if key not in endpoint.fields:
            raise UnlearnedError(f'its saved request cannot take "{field.label}" as "{value}".')
        return Setting(field.key + end, field.label, value, filled(endpoint.fields[key], values))

    if field.data_type == "boolean":
        return [change(f"{field.key}={'yes' if fold(value) in _YES else fold(value)}")]
    if field.options:
        named = [o for o in field.options if fold(value) == fold(o.label)]
        named += [o for o in field.options if fold(value) == fold(o.value)]
        if not named or f"{field.key}={named[0].value}" in endpoint.fields:
            return [change(f"{field.key}={named[0].value if named else value}")]
        return [change(field.key, value=named[0].value, label=named[0].label)]
    if field.data_type == "string" and not field.range:
        _check_text(endpoint, value)
        return [change(field.key, value=value)]
    low, dots, high = value.partition("..") if field.range else (value, "", "")
    ends = {">=": low, "<=": high if dots else low} if field.range else {"": value}
    given = {end: number.strip() for end, number in ends.items() if number.strip()}
    if not given or not all(re.fullmatch(_NUMBER, number) for number in given.values()):
        raise UnlearnedError(f'its saved request takes only plain numbers for "{field.label}".')
    return [change(field.key + end, end, value=number) for end, number in given.items()]
