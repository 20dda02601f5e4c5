"""The one reader of "Label: value", whether the two share a text or stand side by side."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from tsurube.html import Element, Node, Text
from tsurube.patterns import pattern
from tsurube.words import field_table, fold, name_parts, squeeze, vocabulary

LONGEST_LABEL = 28
COLONS = (":", "：")
# A label with one of these meanings gives its column this name, in whatever language it is.
COMMON_NAMES = frozenset(
    """title author price year date isbn publisher stock description subject category status id size
    location language format rating score pages brand address phone""".split()  # noqa: SIM905
)
# "/ Ann Reed. -- Tokyo : Heron Press, 1994", as catalogues write it (ISBD).
IMPRINT = pattern(
    r"(?:/ (?P<author>[^:]{1,80}?)(?P<dash>\.? -{1,2} ))?(?:(?P<place>[^\d:.]{1,30}) : )?"
    r"(?P<publisher>[^:]{1,60}?)(?P<comma> ?, ?)[\[c©]{0,2}"
    r"(?P<year>(?:1[5-9]|20)\d\d)(?:\.\d\d?)?\]?(?![\d-])"
)
IMPRINT_LABELS = ("place", "publisher", "year")
# Values, each with its label if it has one.
Pairs = list[tuple[str | None, str]]

# Colons, brackets and the arrows of a sorted column.
_TRIMMINGS = " :：;・*【】[]［］■□●○◆◇▲△▼▽▴▾↑↓⇅↕⬆⬇"
_UNIT = pattern(r" ?\([^()]*\)$")
# The brackets of a Japanese label, or a colon that is no part of a time or of an address.
_LABEL_END = pattern(r"[:：【](?:(?<=【)([^】]{1,12})】|(?<!【)(?:(?<!\d.)|(?!\d))(?!//|:))")
_BEFORE_A_LABEL = pattern(r".*(?:[|、。／·•）]|[,;.!?/)\]\d-] |[(（\[](?!.*[)）\]]))")
_LETTER = pattern(r"[^\W_]")
_MOST_WORDS = 3
# A longer text that begins with a label's word but has no colon is a sentence: "By the sea …".
_LONGEST_WITHOUT_COLON = 100
# A value's label is at most this many elements further out, as in `<dt>…</dt><dd><p><b>`.
_LEVELS = 3
# A page's labels are few. Its values are looked up too, and need not all be remembered.
_REMEMBERED = 4096


def clean_label(label: str) -> str:
    """A label without its colon, brackets or bullet."""
    return squeeze(label).strip(_TRIMMINGS)


@lru_cache(_REMEMBERED)
def meaning_of(label: str) -> str | None:
    """The English name for a label, "" for a common label that has none, and else None."""
    folded, meanings = fold(label).strip(_TRIMMINGS).replace("_", " "), _meanings()
    if folded not in meanings and label.isalpha() and not (label.istitle() or label.islower()):
        folded = _words_of(label)
    if folded in meanings or (folded.isascii() and not folded.endswith(")")):
        return meanings.get(folded)
    bare = _UNIT.sub("", folded)
    # Old Japanese pages space a short label out to the width of its column.
    return meanings.get(bare.replace(" ", "") if "\u3040" <= bare < "\ua000" else bare)


def imprint_in(text: str) -> re.Match[str] | None:
    """The imprint that a text begins with, if any."""
    match = IMPRINT.match(text) if " : " in text or text[0] == "/" else None
    is_imprint = match and (
        match["author"] or (match["place"] and meaning_of(match["place"]) is None)
    )
    return match if is_imprint else None


def imprint_pairs(text: str) -> Pairs:
    """The parts of an imprint under the labels that it implies, and then what follows it."""
    if not (match := imprint_in(text)):
        return []
    pairs: Pairs = [("by", match["author"]), *((name, match[name]) for name in IMPRINT_LABELS)]
    return [pair for pair in (*pairs, (None, text[match.end() :].lstrip(" .-–—"))) if pair[1]]


def names_a_thing(label: str) -> bool:
    """Whether a label is one like "Name", which heads the titles where no "Title" does."""
    folded = _words_of(clean_label(label))
    if folded in vocabulary("records")["naming"]:
        return True
    return folded.endswith((" name", " title", "名")) and not folded.startswith(("first", "last"))


def label_key(label: str) -> str:
    """The form in which labels and headings are compared."""
    return fold(label).strip(_TRIMMINGS)


def numbers_of(label: str) -> tuple[str, ...]:
    """A label in the singular and the plural, as far as English spelling shows them."""
    one = label.removesuffix("(s)").removesuffix("s")
    return (one, f"{one}s", f"{one}(s)") if len(one) > 2 and one.isascii() else ()


class Labels:
    """Reads texts by a site's own labels. Before a colon, a label of known meaning counts too.

    Labels are given back as `label_key` writes them.
    """

    def __init__(self, own: Iterable[str], *, imprints: bool = False) -> None:
        self.imprints = imprints
        self._own = frozenset(filter(None, map(label_key, own)))
        self._leading = {word for label in self._own for word in label.split()[:-1]}
        # An imprint's labels are not written, so "Year of the Cat" doesn't begin with one.
        written = self._own.difference(IMPRINT_LABELS) if imprints else self._own
        self._openings = tuple(sorted(written, key=len, reverse=True))
        self._keys: dict[str, str | None] = {}

    def split(self, text: str) -> Pairs:
        """The values in a text. A label at its end has the value ""."""
        pairs: Pairs = []
        label, start = None, 0
        if ":" in text or "：" in text or "【" in text:
            for match in _LABEL_END.finditer(text):
                head = text[start : match.start()].rstrip()
                written = match[1] or (head and self._ending(head[-2 * LONGEST_LABEL :]))
                if written and (key := self._key(written)):
                    value = head if match[1] else head[: -len(written)]
                    if value or label:
                        pairs.append((label, value))
                    label, start = key, match.end()
        pairs.append((label, text[start:]))
        if pairs[0][0] is None and (opened := self._opened(pairs[0][1])):
            pairs[0] = opened
        return pairs

    def before(self, node: Node, root: Element) -> str | None:
        """The label that stands just before a node, inside `root`."""
        text = text_before(node, root)
        if text.endswith((*COLONS, "】")):
            label, value = self.split(text[-2 * LONGEST_LABEL :])[-1]
            return None if value else label
        if len(text) > LONGEST_LABEL:
            return None
        key = self._key(text)
        if key not in self._own:
            # The "by" of "Posted on 3 May by".
            key = text.rpartition(" ")[2].lower()
            return key if key in self._own and key in vocabulary("records")["lead in"] else None
        return key

    def possible(self, text: str) -> Iterator[str]:
        """What would be the labels in a text, if everything before a colon ended in one."""
        start = 0
        for match in _LABEL_END.finditer(text):
            head = text[max(start, match.start() - 2 * LONGEST_LABEL) : match.start()].rstrip()
            written = match[1] or (head and self._ending(head))
            # In 出版者：東京：国文社, all that the first label has is no second label.
            if written and (
                match[1] or not start or written != head.lstrip() or self._key(written)
            ):
                yield clean_label(written)
            start = match.end()

    def _key(self, written: str) -> str | None:
        if written not in self._keys:
            if len(self._keys) > _REMEMBERED:
                self._keys.clear()
            key = label_key(written)
            if key not in self._own:
                # One record has a "Director", and the next "Directors".
                key = next((form for form in numbers_of(key) if form in self._own), key)
            self._keys[written] = (
                key if key in self._own or meaning_of(written) is not None else None
            )
        return self._keys[written]

    def _opened(self, text: str) -> tuple[str, str] | None:
        """The label and the value in "by Ann Reed", where no colon parts them."""
        lower = text[: LONGEST_LABEL + 1].lower()
        if not lower.startswith(self._openings) or len(text) > _LONGEST_WITHOUT_COLON:
            return None
        for label in self._openings:
            if lower.startswith(label) and not text[len(label) : len(label) + 1].isalpha():
                return label, text[len(label) :]
        return None

    def _ending(self, head: str) -> str:
        """The label that a text ends with. Only a known one is told from a value by a space."""
        if self._keys.get(head):
            return head
        rest, _, word = head.rpartition(" ")
        end, best = word, word if self._key(word) else None
        for _ in range(_MOST_WORDS):
            rest, _, word = rest.rpartition(" ")
            if not word or not (self._may_lead(word) or end.endswith(")")):
                break
            if self._key(end := f"{word} {end}"):
                best = end
        if best:
            return best
        stop = _BEFORE_A_LABEL.match(head)
        clause = head[stop.end() if stop else 0 :].strip()
        short = len(clause) <= LONGEST_LABEL and clause.count(" ") < _MOST_WORDS
        if short or self._key(clause):
            return clause
        return head.rpartition(" ")[2][-LONGEST_LABEL:]

    def _may_lead(self, word: str) -> bool:
        """Whether a word could be one of those before the last in a label that we know."""
        if not word.isascii() or not word.isalpha():
            return True
        return word.lower() in self._leading or word.lower() in _leading_words()


def text_before(node: Node, root: Element) -> str:
    """The nearest text before a node that is more than punctuation, with any colon after it."""
    colon = ""
    for _ in range(_LEVELS):
        for other in node.previous_siblings:
            if type(other) is Text or type(other) is Element:
                text = other.text
                if _LETTER.search(text):
                    return " ".join(text.split()) + colon
                if text.strip() in COLONS:
                    colon = ":"
        parent = node.parent
        if parent is None or parent == root or node == root:
            break
        node = parent
    return ""


def _words_of(label: str) -> str:
    """A database's name for a column, such as `BookName` or `book_name`, as words."""
    return " ".join(name_parts(label)) if label.replace("_", "").isalnum() else fold(label)


@cache
def _leading_words() -> frozenset[str]:
    return frozenset(word for label in _meanings() for word in label.split()[:-1])


@cache
def _meanings() -> dict[str, str]:
    meanings = dict.fromkeys(vocabulary("records")["label"].words, "")
    for label, meaning in field_table().items():
        if meaning in COMMON_NAMES:
            meanings[label] = meaning
    return meanings
