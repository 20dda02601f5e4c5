"""What the words in a label, an option or a control's name mean, in any language.

There are two vocabularies. `words/labels/` has the *meanings* that shape a form, such as `low` or
`operator`; its words match whole. `words/kinds/` has the *concepts* that a form is about, such as
`search` or `password`; its long words also match inside compounds. `words.Meanings` has the rules.
"""

from functools import cache, lru_cache

from tsurube.words import NOTHING, Meanings, field_table, fold, name_words, written_words
from tsurube.words.tokens import REMEMBERED

__all__ = ["MAX_TEXT", "NOTHING", "concepts", "meaning", "meanings", "name_words", "read_concepts"]

# Text past this is prose, a token or a script, and would make the cost follow its length.
MAX_TEXT = 300
# The fields of `words/fields/` that a form may search in. Their names count as "attribute".
_SEARCHED = frozenset(
    """title author publisher subject isbn issn doi series artist album song composer actor director
    brand description shelfmark ingredients""".split()  # noqa: SIM905
)


def meaning(text: str) -> frozenset[str]:
    """The meanings of a text that is one known word, with at most punctuation around it."""
    known, folded = _labels(), fold(text)
    return known.of(folded) or known.of(folded.strip(" :.,*-~〜()[]!"))


@lru_cache(REMEMBERED)
def meanings(text: str) -> frozenset[str]:
    """The meanings of all the known words in a text or a name."""
    return _labels().of(fold(text)) or _labels().within(name_words(text[:MAX_TEXT]))


def concepts(text: str) -> frozenset[str]:
    """The concepts of all the known words in a text or a name."""
    return read_concepts(text[:MAX_TEXT])[1] if text else NOTHING


@lru_cache(REMEMBERED)
def read_concepts(text: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """A short text's words, and their concepts."""
    words = name_words(text)
    # Old pages space a caption out to widen its button: 検　索.
    if len(words) > 1 and len(words[0]) == 1 and len(joined := "".join(words)) == len(words):
        words = (joined,)
    return words, _kinds().within(words)


@cache
def _labels() -> Meanings:
    table = {key: list(words) for key, words in written_words("labels").items()}
    # The words for asking are only ever cut from a name, and would hide "search" in "search by".
    del table["asking"]
    for word, field in field_table().items():
        # "By" heads a column of authors, but in a form it leads to a pull-down: "Search by".
        if field in _SEARCHED and not word.endswith("by"):
            table["title" if field == "title" else "attribute"].append(word)
    return Meanings(table)


@cache
def _kinds() -> Meanings:
    return Meanings(written_words("kinds"), compounds=True)
