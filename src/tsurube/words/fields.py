"""What "Author" means: the names of fields, columns and attributes, in every language.

`fields/LANGUAGE.json` has up to three lists for a meaning:

- "price" has the labels that mean nothing else. A column may be renamed on the strength of one.
- "price, loosely" has those that do the same job, as "Rent" does, but say something of their own.
- "price, perhaps" has words that only hint at it, and may hint at other meanings too.
"""

from functools import cache

from tsurube.words.matching import Words
from tsurube.words.tokens import fold
from tsurube.words.topics import written_words


def field_meaning(label: str, *, loosely: bool = False) -> str | None:
    """The English name for a whole label, such as "author" for `Verfasser:`, if it has one."""
    return _table(loosely).get(fold(label).rstrip(" :"))


def field_table(*, loosely: bool = False) -> dict[str, str]:
    """Each folded label with its meaning."""
    return _table(loosely)


@cache
def _table(loosely: bool) -> dict[str, str]:
    table = dict(_table(False)) if loosely else {}
    for key, words in written_words("fields").items():
        meaning, _, doubt = key.partition(", ")
        if doubt == ("loosely" if loosely else ""):
            table.update(dict.fromkeys(words, meaning))
    return table


@cache
def field_words(meaning: str) -> Words:
    """Every word that may stand for a meaning, down to the hints."""
    lists = written_words("fields")
    keys = (meaning, f"{meaning}, loosely", f"{meaning}, perhaps")
    return Words((word for key in keys for word in lists.get(key, ())), are_folded=True)
