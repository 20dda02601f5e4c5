"""What the words in a label, an option or a control's name mean, in any language.

There are two vocabularies. `words/labels/` has the *meanings* that shape a form, such as `low` or
`operator`; its words match whole. `words/kinds/` has the *concepts* that a form is about, such as
`search` or `password`; its long words also match inside compounds. `words.Meanings` has the rules.
"""

from functools import cache, lru_cache

from tsurube.words import NOTHING, Meanings, Words, field_table, fold, name_words, written_words
from tsurube.words.tokens import REMEMBERED

__all__ = ["MAX_TEXT", "NOTHING", "concepts", "meaning", "meanings", "name_words", "read_concepts"]
__all__ += ["words_meaning"]

# Text past this is prose, a token or a script, and would make the cost follow its length.
MAX_TEXT = 300
# The names of fields are listed once, in `words/fields/`. Each vocabulary takes those of some
# fields for a coarser meaning of its own, and lists only what is no field's name, such as `subj`.
FIELDS_IN_LABELS = {
    "keyword": "query",
    "order": "sort page_size",
    "quantity": "price salary floor_area mileage rooms",
    "code": "phone postcode",
    **{same: same for same in ("date", "year", "month", "day")},
}
FIELDS_IN_KINDS = {
    "keyword": "query",
    "author": "author artist composer inventor",
    "record": "publisher isbn issn doi shelfmark series journal case_number court judge party",
    "category": "category brand",
    "paging": "page_size",
    "first": "first_name",
    "last": "last_name",
    "mail": "email",
    "state": "region",
    "postal": "postcode",
    **{same: same for same in ("title", "subject", "price", "language", "sort", "company")},
    **{same: same for same in ("gender", "phone", "address", "city", "country")},
    **{same: same for same in ("date", "year", "month", "day")},
}
# The fields that a form may search in. In a label, their names count as "attribute" besides.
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
def words_meaning(sense: str) -> Words:
    """The words of one of the meanings that shape a form, to be found in a folded text."""
    return Words(_with_field_names("labels", FIELDS_IN_LABELS)[sense], are_folded=True)


@cache
def _labels() -> Meanings:
    table = _with_field_names("labels", FIELDS_IN_LABELS)
    # The words for asking are only ever cut from a name, and would hide "search" in "search by".
    del table["asking"]
    for word, field in field_table().items():
        if field in _SEARCHED and not _leads_on(word):
            table["title" if field == "title" else "attribute"].append(word)
    return Meanings(table)


@cache
def _kinds() -> Meanings:
    return Meanings(_with_field_names("kinds", FIELDS_IN_KINDS), compounds=True)


def _with_field_names(topic: str, fields_in: dict[str, str]) -> dict[str, list[str]]:
    """A topic's words, with the names of fields. A name that it lists itself means what it says."""
    table = {key: list(words) for key, words in written_words(topic).items()}
    own = set().union(*table.values())
    coarser = {field: key for key, fields in fields_in.items() for field in fields.split()}
    for word, field in field_table().items():
        # One character is a word only by itself: 日 is a day, but not in 日本.
        if field in coarser and word not in own and len(word) > 1 and not _leads_on(word):
            table.setdefault(coarser[field], []).append(word)
    return table


def _leads_on(word: str) -> bool:
    """ "By" heads a column of authors, but in a form it leads to a pull-down: "Search by"."""
    return word.endswith("by")
