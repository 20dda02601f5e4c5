"""An attribute's commonest values, each with the condition that finds its pages."""

import re
from collections import Counter

import msgspec

from tsurube import store
from tsurube.files import StrPath
from tsurube.patterns import pattern
from tsurube.values import parse_value

_SHOWN = 10
# Every amount makes another text of one name, so many texts are read for a few names.
_TEXTS_READ, _NAMES_COUNTED = 1000, 20
# An attribute holds names with amounts if at least this share of its texts have a number.
_WITH_AMOUNTS = 0.2
_NOTE = pattern(r"[(（\[【].*?[)）\]】]|[,、].*")
# "2", "1 1/2 cups", "200g", "2 cloves of". A unit stands before the name, never alone.
_LEADING_AMOUNT = pattern(r"^[\d½¼¾⅓⅔][\d\s½¼¾⅓⅔./-]*(?:[a-z]+\.? (?=\S))?(?:of )?", re.I)
_TRAILING_AMOUNT = pattern(r"\s\S*\d.*|(?<=[^\x00-\x7f])[\s…:：\d].*")


class Common(msgspec.Struct, frozen=True):
    """`where` is the condition that finds the `count` pages."""

    value: str
    count: int
    where: str


def facet(db: StrPath, attribute: str, conditions: tuple[str, ...]) -> list[Common]:
    texts = store.commonest(db, attribute, conditions, limit=_TEXTS_READ)
    named = [(_name_in(text), text, count) for text, count in texts]
    with_amounts = sum(name != text and bool(re.search(r"\d", text)) for name, text, _ in named)
    if not texts or with_amounts < _WITH_AMOUNTS * len(texts):
        return [Common(text, count, f"{attribute}={text}") for text, count in texts[:_SHOWN]]
    names = Counter[str]()
    for name, _, count in named:
        names[name] += count
    found = [
        Common(name, store.count(db, (*conditions, f"{attribute}~{name}")), f"{attribute}~{name}")
        for name, _ in names.most_common(_NAMES_COUNTED)
    ]
    return sorted(found, key=lambda common: -common.count)[:_SHOWN]


def _name_in(text: str) -> str:
    """卵 in "卵 2個", and "flour" in "2 cups flour, sifted". A price or a date is left whole."""
    name = _TRAILING_AMOUNT.sub("", _LEADING_AMOUNT.sub("", _NOTE.sub("", text).strip())).strip()
    return name if any(map(str.isalpha, name)) and parse_value(text) is None else text
