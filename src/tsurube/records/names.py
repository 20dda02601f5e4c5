"""What columns are called."""

import re
from functools import cache, lru_cache

from tsurube.html import fold, squeeze
from tsurube.records.markup import lasting_names, name_words
from tsurube.words import vocabulary

# Colons, brackets and the arrows of a sorted column.
_TRIMMINGS = " :：;・*【】[]［］■□●○◆◇▲△▼▽▴▾↑↓⇅↕⬆⬇"
PRICE, OLD_PRICE = "price", "old price"
_UNIT = re.compile(r" ?\([^()]*\)$")

# The words that programmers use in classes and microdata, where they aren't a label's.
_MARKUP_WORDS = """title titel; author authors byline creator autor auteur verfasser; price prices
    preis prix precio preco prezzo; year jahr; date datum pubdate published; isbn; publisher verlag;
    stock availability avail; description desc summary snippet excerpt abstract; subject; category
    cat genre; status; location; language; rating stars; score; brand manufacturer maker; address
    addr; phone tel"""
_MARKUP_MEANINGS = {
    word: words[0] for words in map(str.split, _MARKUP_WORDS.split(";")) for word in words
}
_FORMER = frozenset(
    "old was rrp list original regular normal compare previous strike before msrp del".split()  # noqa: SIM905
)
# Words for how something looks or where it sits, which say nothing of what it is.
_LAYOUT = frozenset(
    """a b c d i l m p s u v w x js ui sm md lg xl xs mt mb ml mr ms me mx my pt pb pl pr px py col
    cols column row cell td tr text txt font bold small large big normal muted gray grey black blue
    red green white link inner outer wrap wrapper container box block inline content contents body
    main item items result results search list entry product card field fields value val data info
    meta detail details line top bottom middle pull float align nowrap truncate grid table span div
    views primary secondary default btn style str int w h media heading header footer size
    disp pos rel abs flex fluid clearfix caption mod""".split()  # noqa: SIM905
)


def column_name(label: str) -> str:
    """A label's lower-case English name if its meaning is known, else the label less its colon."""
    return meaning_of(label) or clean_label(label)


def clean_label(label: str) -> str:
    return squeeze(label).strip(_TRIMMINGS)


@lru_cache(4096)
def meaning_of(label: str) -> str | None:
    """The English name for a label, "" for a label that has none, and None for any other text."""
    folded, meanings = fold(label).strip(_TRIMMINGS).replace("_", " "), _meanings()
    if folded not in meanings and label.isalpha() and not (label.istitle() or label.islower()):
        folded = _words_of(label)
    if folded in meanings or (folded.isascii() and not folded.endswith(")")):
        return meanings.get(folded)
    bare = _UNIT.sub("", folded)
    # Old Japanese pages space a short label out to the width of its column.
    return meanings.get(bare.replace(" ", "") if "\u3040" <= bare < "\ua000" else bare)


@lru_cache(4096)
def may_lead_a_label(word: str) -> bool:
    """Whether a word could be one of those before the last in a label that has a meaning."""
    return not word.isascii() or not word.isalpha() or word.lower() in _leading_words()


def names_a_thing(label: str) -> bool:
    """Whether a label is one like "Name", which heads the titles where no "Title" does."""
    folded = _words_of(clean_label(label))
    if folded in vocabulary("records")["naming"]:
        return True
    return folded.endswith((" name", " title", "名")) and not folded.startswith(("first", "last"))


@lru_cache(4096)
def markup_meaning(names: tuple[str, ...]) -> str | None:
    """The English name that some classes or microdata stand for, the innermost first."""
    for name in names:
        # In `product-price__note`, the block's name is not the element's.
        words = name_words(" ".join(one.rpartition("__")[2] for one in name.split()))
        for word in reversed(words):
            if meaning := _MARKUP_MEANINGS.get(word):
                return meaning
    return None


def marks_a_former_price(names: str) -> bool:
    return not _FORMER.isdisjoint(name_words(names)) and markup_meaning((names,)) == "price"


@lru_cache(4096)
def markup_name(names: tuple[str, ...]) -> str | None:
    """The last telling word or two of the innermost class that has any."""
    for some in names:
        for name in lasting_names(some):
            words = name_words(name.rpartition("__")[2])
            if telling := [word for word in words if word not in _LAYOUT and len(word) > 2]:
                return " ".join(telling[-2:])
    return None


def _words_of(label: str) -> str:
    """A database's name for a column, such as `BookName` or `book_name`, as words."""
    return fold(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label))


@cache
def _leading_words() -> frozenset[str]:
    return frozenset(word for label in _meanings() for word in label.split()[:-1])


@cache
def _meanings() -> dict[str, str]:
    words = vocabulary("records")
    meanings = dict.fromkeys(words["label"].words, "")
    for key, some in words.items():
        if key.startswith("column "):
            meanings |= dict.fromkeys(some.words, key.removeprefix("column "))
    return meanings
