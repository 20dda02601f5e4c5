"""What a page says that the page before it didn't."""

import re
from collections.abc import Iterable

from tsurube.html import Tree, fold, lines

# A page that only stands in the way says little; a long one that has the words is about them.
SHORT = 1500


class News:
    """`lines` are the new lines, with "…" for the texts in `own`. A counter isn't news."""

    def __init__(self, tree: Tree, before: Tree | None = None, own: Iterable[str] = ()) -> None:
        self.tree, self.before, self._own = tree, before, tuple(own)
        old = set(map(without_digits, lines(before.body))) if before else set()
        new = (line for line in lines(tree.body) if without_digits(line) not in old)
        self.lines = [masked(line, self._own) for line in new]
        self.is_short = sum(map(len, self.lines)) < SHORT
        self.short = fold(" ".join(self.lines)) if self.is_short else ""
        """All that is new, folded, unless it is long."""

    @property
    def headings(self) -> str:
        old = _headings(self.before) if self.before else []
        return fold(" ".join(masked(h, self._own) for h in _headings(self.tree) if h not in old))

    def has(self, selector: str) -> bool:
        """Whether the page has more such elements than the one before it."""
        had = len(self.before.document.select(selector)) if self.before else 0
        return len(self.tree.document.select(selector)) > had


def masked(shown: str, texts: Iterable[str]) -> str:
    for words in sorted(filter(None, map(str.strip, texts)), key=len, reverse=True):
        shown = re.sub(rf"(?<![a-z]){re.escape(words)}(?![a-z])", "…", shown, flags=re.I)
    return shown


def without_digits(shown: str) -> str:
    return re.sub(r"\d+", "", shown)


def _headings(tree: Tree) -> list[str]:
    return [element.text for element in tree.document.select("title, h1, h2")[:5]]
