"""What a reply says of how the search went, whatever its HTTP status says."""

import re
from collections.abc import Iterator
from typing import Any

from tsurube.payloads.paths import key_is, known_keys, leaves
from tsurube.payloads.statement import whole
from tsurube.words import fold, name_words, vocabulary

# A report stands at the top of a reply, or in an envelope such as `response.meta`.
_REACH = 3
_LONGEST_QUOTE = 200
# HTTP's codes for errors, less 404, with which many say that they found nothing.
_FAILING_CODES = frozenset(range(400, 600)) - {404}


def reported_error(payload: Any) -> str | None:
    """The reply's own words for what went wrong. None if nothing did, or nothing was found."""
    entries = list(_entries(payload, _REACH))
    signs = [(key, value) for key, value in entries if _is_failure(key, value)]
    if not signs:
        return None
    told = [value for key, value in entries if key_is(key, "message")]
    told += [value for key, value in signs if key_is(key, "error")]
    texts = (leaf for _, leaf in leaves([told, signs[0][1]]) if isinstance(leaf, str))
    key, value = signs[0]
    said = max(texts, key=lambda text: " " in text, default="") or f"{key}: {value}"
    return None if _says_nothing_found(said) else " ".join(said.split())[:_LONGEST_QUOTE]


def is_breakdown(said: str) -> bool:
    """Whether an error's words are surely not just a site's way of saying that it found nothing."""
    words, plain = vocabulary("obstacles"), fold(said)
    is_named = not known_keys("failure").isdisjoint(set(name_words(said)) - {"error", "err"})
    return is_named or any(words[kind].find(plain) for kind in ("error", "challenge", "login"))


def marks_of(payload: Any, query: str) -> set[str]:
    """What tells one outcome from another: `status: ok`, `fallback: True`, `pages: 0`.

    The query and any numbers are left out of them, so that two searches' can be compared.
    """
    marks = {said} if (said := reported_error(payload)) else set()
    for key, value in _entries(payload, _REACH):
        is_paging = key_is(key, "more") or key_is(key, "last")
        is_zero = whole(value) == 0 and (key_is(key, "total") or key_is(key, "pages"))
        is_told = isinstance(value, str) and (key_is(key, "status") or key_is(key, "message"))
        if (value is True and not is_paging) or is_zero or (is_told and value):
            marks.add(f"{key}: {value}")
        elif isinstance(value, str) and value.startswith(("/", "http")):
            marks.add(key)  # The page may go there, as to the only result.
    typed = rf"(?i)(?<!\w){re.escape(query)}(?!\w)|" if query else ""
    return {re.sub(rf"{typed}\d[\d.]*", "…", mark) for mark in marks}


def corrections(payload: Any) -> Iterator[str]:
    """The words that a reply offers in place of the query, or has searched for instead."""
    for key, value in _entries(payload, _REACH):
        if not known_keys("correction").isdisjoint(name_words(key)):
            yield from (leaf for _, leaf in leaves(value) if isinstance(leaf, str) and leaf)


def _entries(holder: Any, reach: int) -> Iterator[tuple[str, Any]]:
    """A reply's keys and values, less those of its lists and of the request that it repeats."""
    for key, value in holder.items() if isinstance(holder, dict) and reach else ():
        yield key, value
        if key_is(key, "envelope") or key_is(key, "error") or len(holder) == 1:
            yield from _entries(value, reach - 1)


def _is_failure(key: str, value: Any) -> bool:
    is_no = fold(str(value)) in known_keys("no") if isinstance(value, str | int) else False
    if key_is(key, "error"):
        return any(_tells_of_error(leaf) for _, leaf in leaves(value))
    if key_is(key, "success"):
        return is_no
    if key_is(key, "partial"):
        return value is True
    if not key_is(key, "status"):
        return False
    words = name_words(value) if isinstance(value, str) else ()
    is_failing = whole(value) in _FAILING_CODES or not known_keys("failure").isdisjoint(words)
    return value is False or is_failing


def _tells_of_error(leaf: Any) -> bool:
    """Many replies always have a place for an error, and fill it with 0, "none" or "OK"."""
    said = fold(str(leaf))
    return bool(leaf) and said not in known_keys("no") and said not in known_keys("no error")


def _says_nothing_found(said: str) -> bool:
    """Whether it means "no results" or "no such page". "No more credits" means neither."""
    words = name_words(said)
    plain = " ".join(words)
    if not (known_keys("secret") | known_keys("no result")).isdisjoint(words):
        return False
    empty = vocabulary("records")["empty"]
    is_past_end = any(phrase in plain for phrase in known_keys("nothing there"))
    return is_past_end or bool(empty.find(fold(said)) or empty.find(plain))
