"""What goes into record extraction beside the page, and what comes out."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec

from tsurube.html import Element, Tree
from tsurube.rules.records import Record
from tsurube.rules.rule import Rule
from tsurube.words.tokens import STEM, text_words

if TYPE_CHECKING:
    from tsurube.payloads.lists import ItemList

_OPERATORS = frozenset({"and", "or", "not", "the", "of", "search"})


class Hints(msgspec.Struct, frozen=True):
    """What a live search knows beyond the page itself."""

    query: tuple[str, ...] = ()
    """The texts typed into the form."""
    before: Tree | None = None
    """The form's page, before searching."""
    rule: Rule | None = None
    """The rule from an earlier page or a site file."""
    selector: str | None = None
    """The user's own selector for the records."""
    known: tuple[Mapping[str, str], ...] = ()
    """The fields of records seen before a redesign."""

    @property
    def terms(self) -> list[str]:
        """The words of the query as a result may have them: "gardening" finds "gardens"."""
        words = dict.fromkeys(word for text in self.query for word in text_words(text))
        return [
            word[:STEM] if word.isalpha() else word
            for word in words
            if word not in _OPERATORS and (len(word) > 2 or not word.isascii())
        ]


class Listing(msgspec.Struct, frozen=True):
    """A page's records. None of them and not `says_empty` means that we couldn't tell."""

    records: list[Record] = []
    rule: Rule | None = None
    reinferred: bool = False
    """The rule in the hints didn't fit, and these records come from a new one."""
    total: int | None = None
    """The count that the page states, which may be an estimate."""
    estimated: bool = False
    """The page itself calls `total` a guess or a lower bound: "about 1,200", "500+"."""
    capped: bool = False
    """The page says that it gives only some of the matches, however far one pages."""
    cap: int | None = None
    """How many it gives then, if it says so."""
    confidence: float = 1.0
    """The scorer's chance that this outcome is right. Records read by a rule have 1."""
    doubt: str | None = None
    """A sentence for the user, if the outcome is too unsure to pass without a word."""
    not_a_list: bool = False
    """The page is surely of another kind: an article, a form or an error."""
    says_empty: bool = False
    reason: str | None = None
    """The site's own sentence for finding nothing."""
    single_item: bool = False
    """The search went straight to the page of its only result."""
    elements: list[tuple[Element, ...]] = []
    """Each record's top elements."""
    item_list: "ItemList | None" = None
    """The JSON list that the records were made of, if they were."""
