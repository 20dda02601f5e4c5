"""Turn a text or a programmer's name into the words by which it is compared."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from unicodedata import normalize

from tsurube.patterns import pattern

# The same labels, names and classes come back on every page of a site.
REMEMBERED = 4096
# From here on come Chinese, Japanese and Korean, in which no space need mark a word's end.
FIRST_CJK = "\u2e80"
# Words that agree in this many letters are taken as forms of one: "departure", "departing".
STEM = 6

_HUMP = pattern(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_RUN = pattern(r"[^\W_]+")
_NOT_WORD = pattern(r"[\W_]+")
_ASCII_WORD = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KEEP_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in range(256))
_ASCII_PART = pattern(r"[a-z]+|\d+")
_PART = pattern(r"\d+|[^\W\d_]+|[※〒]")
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def squeeze(raw: str) -> str:
    """Collapse white space."""
    return " ".join(raw.split())


def fold(raw: str) -> str:
    """The form in which texts are compared: case, width and spacing make no difference."""
    # Special spaces go first: most texts are then in normal form already, which is quick to see.
    text = " ".join(raw.split())
    if text.isascii():
        return text.lower()
    normal = normalize("NFKC", text)
    return (text if normal == text else " ".join(normal.split())).casefold()


def fold_all(texts: Iterable[str]) -> list[str]:
    """`fold` for each of a list of words, in one pass."""
    together = fold("\0".join(texts))
    return together.replace(" \0", "\0").replace("\0 ", "\0").split("\0") if together else []


def bare(text: str) -> str:
    """Only the letters and digits of a text, folded: `E-mail:` gives "email"."""
    return _NOT_WORD.sub("", fold(text))


def unaccented(text: str) -> str:
    """Without the accents of Latin, Greek and Cyrillic letters. Kana keep their voicing marks."""
    if text.isascii():
        return text
    return normalize("NFC", normalize("NFD", text).translate(_ACCENTS))


def text_words(text: str) -> list[str]:
    """The folded words of prose or a query. `iPhone 15s` has two: "iphone" and "15s"."""
    return _RUN.findall(fold(text))


@lru_cache(REMEMBERED)
def name_parts(name: str) -> tuple[str, ...]:
    """The folded words and numbers of a name or label: `txtAuthor2` has "txt", "author" and "2".

    A word also ends where Latin letters meet Chinese, Japanese or Korean: `ISBNコード` has two.
    The marks ※ and 〒 count as words, since Japanese forms use them for "required" and "postcode".
    """
    if not name.islower():
        name = _HUMP.sub(" ", name)
    if name.isascii():
        return tuple(_ASCII_PART.findall(name.lower()))
    parts = []
    for part in _PART.findall(fold(name)):
        if not part.isascii() and min(part) < FIRST_CJK <= max(part) and not part.isdecimal():
            parts += ["".join(run) for _, run in groupby(part, lambda letter: letter < FIRST_CJK)]
        else:
            parts.append(part)
    return tuple(parts)


@lru_cache(REMEMBERED)
def name_words(name: str) -> tuple[str, ...]:
    """`name_parts` without the numbers: `ctl00$txtFirstName` has "ctl", "txt", "first", "name"."""
    if name.isascii():
        if name.islower():
            return tuple(name.encode().translate(_KEEP_LETTERS).decode().split())
        return tuple(" ".join(_ASCII_WORD.findall(name)).lower().split())
    return tuple([part for part in name_parts(name) if not part.isdecimal()])


def has_a_hump(name: str) -> bool:
    """Whether a name runs words together as code does: `deleteItem`."""
    return bool(_HUMP.search(name))


def common_start(texts: Collection[str]) -> str:
    """What all of some texts begin with. Those first and last in order differ soonest."""
    first, last = min(texts, default=""), max(texts, default="")
    pairs = enumerate(zip(first, last, strict=False))
    return next((first[:at] for at, (one, other) in pairs if one != other), first)


def stems(words: Iterable[str]) -> Iterator[str]:
    """Words cut short, which is a stemmer for every language. Numbers are left out.

    A word in a script without spaces may be a whole phrase, so it gives each pair of characters.
    """
    for word in words:
        if word[0] >= FIRST_CJK and len(word) > 2:
            yield from (word[at : at + 2] for at in range(len(word) - 1))
        elif not word.isdecimal():
            yield word.removesuffix("s")[:STEM]
