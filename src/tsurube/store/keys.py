"""What makes two sightings one record, and what counts as a change between them."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from hashlib import blake2b
from typing import Protocol

import msgspec

from tsurube.errors import QueryError, unknown_name
from tsurube.patterns import pattern
from tsurube.store.addresses import PATH, is_token, lasting, parts_of
from tsurube.values import Money, Value
from tsurube.words import field_meaning, fold, name_words, vocabulary

# A key may fail this share of a sample: a pinned record repeats, and a withdrawn one has no link.
_NEARLY_ALL = 0.9
_LONGEST_CODE, _LONGEST_AGE = 40, 100
_CLOCK = pattern(r"\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?")
_COUNT = r"(?:(?<!\d)\d{1,3}(?!\d)|\b(?:an?|one|eine[rm]?|un[ea]?|uma?|een)\b)"


class Seen(Protocol):
    """What is needed of a record to know it again."""

    @property
    def title(self) -> str | None: ...
    @property
    def url(self) -> str | None: ...
    @property
    def text(self) -> str: ...
    @property
    def fields(self) -> Mapping[str, str]: ...
    @property
    def typed(self) -> Mapping[str, Value]: ...


class Key(msgspec.Struct, frozen=True, omit_defaults=True):
    """A record is known by `columns`, or by `parts` of its address, or else only by its title."""

    columns: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    passing: tuple[str, ...] = ()
    """Columns that tell of the search and not of the record: row numbers and scores."""
    is_users: bool = False

    def of(self, record: Seen) -> str | None:
        """A record's key. None if it lacks one, or if the site's records have none."""
        if self.columns:
            values = [fold(self._column(record, name)) for name in self.columns]
        elif self.parts and record.url:
            parts = parts_of(record.url)
            values = [parts.get(name, "") for name in self.parts]
            values = values if all(values) else [lasting(record.url, set())]
        else:
            return None
        return "\n".join(values) if any(values) else None

    def content(self, record: Seen) -> dict[str, str]:
        """What a record says, less whatever changes by itself."""
        shown = record.fields or {"text": record.text}
        return {name: _steady(text) for name, text in shown.items() if name not in self.passing}

    def digest(self, record: Seen) -> bytes:
        return _hashed(sorted(self.content(record).values()))

    def identity(self, record: Seen) -> bytes:
        """What is the same for a record under any query, while the site itself doesn't change.

        A key that was unique in a sample may not be so everywhere, so it doesn't stand alone.
        """
        if (key := self.of(record)) is None:
            texts = self.content(record).values()
            return _hashed(sorted(t for t in texts if not t.startswith(("…", "..."))))
        path = lasting(record.url).partition("?")[0] if self.parts and record.url else ""
        return _hashed([key, fold(record.title or ""), path])

    def differences(self, old: Seen, new: Seen) -> dict[str, str | None]:
        """The old text of each field that has changed. None for one that the record lacked."""
        before, after = self.content(old), self.content(new)
        is_same_text = old.text == new.text
        shown = fold(new.text) if is_same_text else ""
        found: dict[str, str | None] = {}
        for name in dict.fromkeys([*before, *after]):
            was, now = before.get(name), after.get(name)
            # A column that only has another name, as an unsaved site's may, has not changed.
            moved = (was is None and now in before.values()) or (
                now is None and was in after.values()
            )
            # Nor has one that was read on only one of two days, from the very same text.
            overlooked = is_same_text and None in (was, now) and (was or now or "") in shown
            value = old.typed.get(name)
            same_value = isinstance(value, Money) and value == new.typed.get(name)
            # "Yesterday" becomes a date when it is old enough.
            aged = was and now and was != fold(old.fields.get(name, "")) and _is_dated(new, name)
            if was != now and not (moved or overlooked or same_value or aged):
                found[name] = old.fields.get(name, old.text if name == "text" else None)
        return found

    def before(self, old: Seen, new: Seen) -> dict[str, str | None]:
        """The `differences`, and the fields that have taken over or given up a changed one's text.

        When a sale begins, `old price` is new too, though it holds what `price` did.
        """
        found = self.differences(old, new)
        were = {old.fields.get(name) for name in found}
        are = {new.fields.get(name) for name in found}
        gained = {n: None for n, t in new.fields.items() if n not in old.fields and t in were}
        lost = {n: t for n, t in old.fields.items() if n not in new.fields and t in are}
        return {**found, **gained, **lost}

    def _column(self, record: Seen, name: str) -> str:
        if name == "url" and name not in record.fields:
            return lasting(record.url, set()) if record.url else ""
        return record.fields.get(name) or (record.title or "" if name == "title" else "")


def infer_key(sample: Sequence[Seen], named: Sequence[str] = ()) -> Key:
    """A site's key, from some records in the order of one list. `named` is the user's choice."""
    names = list(dict.fromkeys(name for record in sample for name in record.fields))
    passing = tuple(name for name in names if _is_passing(name, sample))
    parts = _naming_parts([record.url for record in sample])
    if named:
        columns = tuple(_column_named(name, [*names, "title", "url"]) for name in named)
        if columns == ("url",) and "url" not in names and parts:
            return Key((), parts, passing, is_users=True)
        return Key(columns, (), tuple(n for n in passing if n not in columns), is_users=True)
    if parts:
        return Key((), parts, passing)
    codes = [name for name in names if name not in passing and _is_code(name, sample)]
    return Key(tuple(sorted(codes, key=lambda name: not _is_called_id(name))[:1]), (), passing)


def _column_named(wanted: str, names: list[str]) -> str:
    for name in names:
        if fold(name) == fold(wanted) or name == field_meaning(wanted):
            return name
    raise unknown_name(QueryError, "--key: no record has a field", wanted, dict.fromkeys(names))


def _naming_parts(urls: list[str | None]) -> tuple[str, ...]:
    """The least of the records' addresses that tells them apart."""
    rows = [parts_of(url) for url in urls if url]
    if len(rows) * 2 <= len(urls):
        return ()
    values = {
        name: [row.get(name, "") for row in rows]
        for name in dict.fromkeys(n for r in rows for n in r)
    }
    # "?row=3" is another record tomorrow, while "?id=3" and "/item/3" are not.
    values = {
        name: some
        for name, some in values.items()
        if name[0] != "?" or _is_called_id(name, surely=True) or not _counts_rows(some)
    }

    def doubt(name: str) -> tuple[bool, bool, bool]:
        numbered = name[0] == "/" and all(value.isdecimal() for value in values[name])
        sure = numbered or (name[0] == "?" and _is_called_id(name, surely=True))
        return not sure, all(map(is_token, values[name])), name == PATH

    if unique := [name for name, some in values.items() if _is_unique(some)]:
        return (min(unique, key=doubt),)
    varying = tuple(name for name, some in values.items() if len(set(some)) > 1)
    joined = ["\n".join(row.get(name, "") for name in varying) for row in rows]
    return varying if _is_unique(joined) else ()


def _is_unique(values: Sequence[str | None]) -> bool:
    return len(set(filter(None, values))) >= _NEARLY_ALL * len(values)


def _is_code(name: str, sample: Sequence[Seen]) -> bool:
    """Whether a column holds each record's own number, such as `2024/0153` or `LIC-88213`."""
    texts = [record.fields.get(name) for record in sample]
    if not _is_unique(texts) or not all(re.search(r"\d", text) for text in texts if text):
        return False
    if any(len(text) > _LONGEST_CODE or _steady(text) != fold(text) for text in texts if text):
        return False
    values = [record.typed.get(name) for record in sample]
    if any(isinstance(value, date | Money | float) for value in values):
        return False
    one_word = all(" " not in text for text in texts if text)
    return _is_called_id(name) or (one_word and not any(values))


def _is_called_id(name: str, surely: bool = False) -> bool:
    """`No.` may be an identifier or a row's number, so it is not `surely` one."""
    words = name_words(name)
    if surely:
        return bool(words) and words[-1].endswith(("id", "key", "pk"))
    return bool(vocabulary("changes")["identifier"].find(" ".join(words) or fold(name)))


def _is_passing(name: str, sample: Sequence[Seen]) -> bool:
    words, texts = vocabulary("changes"), [record.fields.get(name, "") for record in sample]
    if name == "title" or _is_called_id(name, surely=True):
        return False
    if fold(name) in words["score"]:
        return all(len(text) < 8 and not text.isalpha() for text in texts)
    is_called_so = fold(name) in words["row number"] or name.startswith(("text", "number"))
    return _counts_rows(texts, loosely=is_called_so) and (is_called_so or len(sample) > 2)


def _counts_rows(texts: list[str], loosely: bool = False) -> bool:
    """Whether texts are 1, 2, 3… `loosely` allows the gaps and the order that a filter leaves."""
    numerals = [text.strip("#.)( ") for text in texts]
    if not all(numeral.isdecimal() and len(numeral) < 7 for numeral in numerals):
        return False
    numbers = list(map(int, numerals))
    if len(set(numbers)) < len(numbers):
        return False
    if loosely and max(numbers) <= 50 * len(numbers):
        return True
    return min(numbers) <= 1 and max(numbers) - min(numbers) == len(numbers) - 1


def _is_dated(record: Seen, name: str) -> bool:
    return isinstance(record.typed.get(name), date)


@lru_cache(4096)
def _steady(text: str) -> str:
    """A text less its ages, and an address less its tokens."""
    if text.startswith(("http://", "https://")) and " " not in text:
        return lasting(text)
    folded, words = fold(text), vocabulary("changes")
    if len(folded) > _LONGEST_AGE:
        return folded
    for start, end in reversed(words["age"].spans(folded)):
        lead = re.search(rf"(?:{_COUNT} ?[^\W\d]*,? ?){{1,3}}$|a few \w+ $", folded[:start])
        if lead or len(folded) - (end - start) < 16:
            rest = _CLOCK.sub("", folded[end:])
            folded = f"{folded[: lead.start() if lead else start]}(age){rest}"
    for start, end in reversed(words["age before"].spans(folded)):
        if age := re.match(rf" (?:\w+ )?{_COUNT} \w+", folded[end:]):
            folded = f"{folded[:start]}(age){folded[end + age.end() :]}"
    return re.sub(r"(?:about |over |almost |less than )?\(age\)(?: at |,? ?$)?", "(age)", folded)


def _hashed(texts: Sequence[str]) -> bytes:
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=12).digest()
