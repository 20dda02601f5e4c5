"""What is known of a page apart from its lists: the query, its statements, the page before it."""

import re
from collections.abc import Sequence
from functools import cached_property

from tsurube.html import fold
from tsurube.records.listing import Hints
from tsurube.records.outline import Outline
from tsurube.records.statements import SURE, Statement, statements

_TERM = re.compile(r"[^\W_]+")
_OPERATORS = frozenset({"and", "or", "not", "the", "of", "search"})
_SEARCH_BOXES = "input[type=search][value], input[type=text][value], input[value]:not([type])"
# Engines match "gardens" for "gardening", so only the start of a long word is looked for.
_STEM = 6
_KNOWN_VALUES = 200


class Evidence:
    """The facts that every candidate is held against."""

    def __init__(self, outline: Outline, hints: Hints) -> None:
        self.outline = outline
        self.hints = hints
        boxes = outline.root.element.select(_SEARCH_BOXES)
        # A box that a script clears holds a prompt, not a query.
        self.echoed = [
            fold(box.attr("value") or "")
            for box in boxes
            if box.attr("onfocus") is None and box.attr("onclick") is None
        ]
        """What the page's search boxes hold, which on a result page is mostly the query."""
        self.terms = query_terms(hints.query or tuple(self.echoed[:3]))
        # In "Results: 1984", the number may be the query.
        self.statements = [
            said
            for said in statements(outline)
            if said.count.weight == SURE or not _repeats(said, hints.query or self.echoed[:3])
        ]
        values = (fold(value) for fields in hints.known for value in fields.values())
        self.known = list(dict.fromkeys(v for v in values if len(v) > 5))[:_KNOWN_VALUES]

    def was_shown_before(self, text: str) -> bool:
        """Whether the form's page had this text too."""
        return "".join(text.split()) in self._text_before

    @cached_property
    def _text_before(self) -> str:
        before = self.hints.before
        return "".join(before.body.text.split()) if before else ""


def _repeats(said: Statement, query: Sequence[str]) -> bool:
    total = str(said.count.total)
    return len(total) > 2 and total in query and said.sentence.count(total) == 1


def query_terms(query: tuple[str, ...]) -> list[str]:
    """The words of a query, as they would stand in a result."""
    words = [word for text in query for word in _TERM.findall(fold(text))]
    return [
        word[:_STEM] if word.isalpha() else word
        for word in dict.fromkeys(words)
        if word not in _OPERATORS and (len(word) > 2 or not word.isascii())
    ]
