"""The one reader of "Label: value", whether the two share a text or stand side by side.

Records and wrappers both ask here what a text's label is, and whether two labels are the same.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

from tsurube.html import UNSEEN, Element, Node, Text
from tsurube.patterns import pattern
from tsurube.words import bare, field_table, fold, name_parts, squeeze, vocabulary

LONGEST_LABEL = 28
COLONS = (":", "：")
# These may stand before a label that opens a line: "- by Ann Reed".
DASHES = "-–— "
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
# A label of up to three words after a mark that parts fields, and one that only its capital shows.
_SET_OFF = pattern(r"(?:[|｜·•／]| /) ?((?:[^\W\d]+[ .-]{0,2}){1,3})$")
_CAPITALISED = pattern(r"(?<= )[A-ZÀ-Þ][^\W\d]+(?: [a-zß-ÿ]+){0,2}$")
_CREDIT = pattern(r"(?<= )[A-Z][a-z]{3,}ed by$")
# These values have marks and colons of their own: "Either / Or: A Fragment of Life".
_FREE_TEXT = ("title", "description", "subject", "category")
_NO_COLON = frozenset("author price year date isbn stock pages language phone rating".split())  # noqa: SIM905
# A label that opens a text, with its colon, is this long at most, and has a letter near its end.
_LONGEST_OPENING = 36
_ENDS_IN_A_WORD = pattern(r"[^\W\d].{0,4}$")
# A label further back than this many nodes belongs to something else.
_NODES_BACK = 40
# The endings of plurals, as in "Directors" and "Autoren". "Designer" is not "Design".
_PLURALS = ("s", "es", "e", "en", "n", "x", "ar")
_SHORTEST_STEM = 3
# What joins the values under one label, besides punctuation and a role in brackets.
_AND = frozenset({"and", "und", "et", "y", "e", "en", "i", "og", "och", "ja", "и", "と", "和"})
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
    word = _UNIT.sub("", folded)
    # Old Japanese pages space a short label out to the width of its column.
    return meanings.get(word.replace(" ", "") if "\u3040" <= word < "\ua000" else word)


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


def opening_label(text: str) -> str:
    """The label that a text begins with, as written and with its colon. "" if it has none.

    It need not be a known one, so "Dune:" is that of "Dune: Messiah" until pages are compared.
    """
    end = _LABEL_END.search(text, 0, _LONGEST_OPENING + 2)
    if end is None or end.end() > _LONGEST_OPENING or end.end() == len(text):
        return ""
    if end[1]:
        return end[0] if end.start() == 0 else ""
    return text[: end.end()] if _ENDS_IN_A_WORD.search(text, 0, end.start()) else ""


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
        self._by_letters = {bare(label): label for label in sorted(self._own)}
        self._by_stem = {stem: label for label in sorted(self._own) for stem in _stems(label)}

    def own(self, written: str) -> str | None:
        """Which of the site's labels a text is. Punctuation and a plural make no difference."""
        if not (self._own and (word := bare(written))):
            return None
        found = self._by_letters.get(word) or self._by_stem.get(word)
        return found or next(filter(None, map(self._by_letters.get, _stems(written))), None)

    def split(self, text: str, nodes: Sequence[Node] = ()) -> Pairs:
        """The values in a text that was read from `nodes`. A label at its end has the value ""."""
        pairs: Pairs = []
        label, start = None, 0
        if ":" in text or "：" in text or "【" in text:
            marked = None
            for match in _LABEL_END.finditer(text):
                head = text[start : match.start()].rstrip()
                written = match[1] or (head and self._ending(head[-2 * LONGEST_LABEL :]))
                key = self._key(written) if written else None
                # Catalogues write "Tokyo : Heron Press", with a space before the colon.
                if not key and label and not match[1] and match.start() == start + len(head):
                    marked = _marked_labels(nodes) if marked is None else marked
                    written = _unknown_label(head, label, marked)
                    key = label_key(written)
                elif key == "by" and label and (credit := _CREDIT.search(head)):
                    written, key = credit[0], label_key(credit[0])
                if key:
                    value = head if match[1] else head[: -len(written)]
                    if value or label:
                        pairs.append((label, value))
                    label, start = key, match.end()
        pairs.append((label, text[start:]))
        if pairs[0][0] is None and (opened := self._opened(pairs[0][1].lstrip(DASHES))):
            pairs[0] = opened
        return pairs

    def before(self, node: Node, root: Element) -> str | None:
        """The label that stands just before a node, inside `root`."""
        text = text_before(node, root)
        if text.endswith((*COLONS, "】")):
            if self._keys.get(text[:-1]):
                return self._keys[text[:-1]]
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
            own = key if key in self._own else self.own(written)
            self._keys[written] = own or (None if meaning_of(written) is None else key)
        return self._keys[written]

    def _opened(self, text: str) -> tuple[str, str] | None:
        """The label and the value in "by Ann Reed", where no colon parts them."""
        lower = text[: LONGEST_LABEL + 1].lower()
        if not lower.startswith(self._openings) or len(text) > _LONGEST_WITHOUT_COLON:
            return None
        for label in self._openings:
            # The label must end where a word does, and a hyphen joins two words into one.
            following = text[len(label) :].removeprefix("-")[:1]
            if lower.startswith(label) and not following.isalpha():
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


def word_before(node: Node) -> tuple[Text | None, bool]:
    """The nearest earlier text node that is more than punctuation, and if a colon follows it."""
    has_colon = False
    for other in islice(node.preceding, _NODES_BACK):
        if type(other) is Text:
            if _LETTER.search(data := other.data):
                parent = other.parent
                if type(parent) is Element and parent.tag not in UNSEEN:
                    return other, has_colon
            elif data.strip() in COLONS:
                has_colon = True
    return None, False


def text_before(node: Node, root: Element) -> str:
    """All the text of the nearest sibling with a word, before a node or around it in `root`."""
    has_colon, level, levels = False, 0, _LEVELS
    while level < levels and node != root and (parent := node.parent):
        for sibling in islice(node.previous_siblings, _NODES_BACK):
            if type(sibling) is Text or (type(sibling) is Element and sibling.tag not in UNSEEN):
                if _LETTER.search(text := sibling.text):
                    return squeeze(text) + (":" if has_colon else "")
                has_colon = has_colon or text.strip() in COLONS
        # A list of values, as in `<dd><ul><li>`, is one level and not two.
        if level < 2 and type(parent) is Element and parent.tag in ("ul", "ol"):
            levels = _LEVELS + 1
        node, level = parent, level + 1
    return ""


def is_next_value(element: Element, earlier: Element, start: Node) -> bool:
    """Whether an element is one more value under the label of an earlier one that is like it.

    So it is in `<dt>Authors<dd>Ann<dd>Bo`, and in `by <a>Ann</a> and <a>Bo</a>`. `start` is where
    the value begins: in `<li><b>Year:</b> 1990`, another label comes between.
    """
    if _likeness(element) != _likeness(earlier):
        return False
    word, _ = word_before(start)
    if word is not None and word.parent == earlier.parent:
        joint = word.data.strip(" \t\r\n\xa0,;")
        if joint.lower() in _AND or (joint[0] in "(（" and joint[-1] in ")）"):
            word, _ = word_before(word)
    return word is not None and earlier in word.ancestors


def _likeness(element: Element) -> tuple[object, ...]:
    tag, parent = element.tag, element.parent
    if tag == "a" and type(parent) is Element and parent.tag in ("li", "span"):
        # Each link of a list may have an item or a span to itself.
        return tag, element.attr("class"), parent.parent
    return tag, None if tag == "dd" else element.attr("class"), parent


def _stems(label: str) -> list[str]:
    """A label's letters, less each plural ending that its last word may have."""
    head, _, last = label.strip(_TRIMMINGS).rpartition(" ")
    word = bare(last)
    stems = [word.removesuffix(ending) for ending in _PLURALS if word.endswith(ending)]
    return [bare(head) + stem for stem in stems if len(stem) >= _SHORTEST_STEM]


def _marked_labels(nodes: Sequence[Node]) -> set[str]:
    """The short texts among some nodes that have an element to themselves, with their colon."""
    elements = [node for node in nodes if type(node) is Element]
    texts = [squeeze(one.text) for top in elements for one in (top, *top.select("*"))]
    return {one[:-1] for one in texts if one.endswith(COLONS) and 1 < len(one) <= LONGEST_LABEL}


def _unknown_label(value: str, label: str, marked: set[str]) -> str:
    """The label at the end of a value, where a colon follows that is no part of the value.

    In "Title: Star Wars: A New Hope" the second colon is the title's. So a label that we don't know
    needs a sign: an element to itself, a mark before it, or a value that never has a colon.
    """
    end = value[-2 * LONGEST_LABEL :]
    found = next((end[at:] for at in range(len(end)) if end[at:] in marked), "")
    meaning = meaning_of(label)
    if not found and meaning not in _FREE_TEXT and (apart := _SET_OFF.search(end)):
        found = apart[1]
    if not found and meaning in _NO_COLON:
        words = _CAPITALISED.search(end)
        # In "Author: Ann Reed: editor", it is the rest of a name.
        is_name = words and meaning == "author" and " " not in end[: words.start()].strip()
        found = words[0] if words and not is_name else ""
    return found if _LETTER.search(value, 0, len(value) - len(found)) else ""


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
