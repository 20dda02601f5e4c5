"""Find what the words of a label or a name mean.

The words are joined into one text, with two spaces between them and one at each end. A listed word
is looked for by its *spelling*, which has a space at each end that must be the end of a word:
" mail " matches only that word, and " mail" any that begins so. A label needs a few dozen of a
table's thousands of words, so each is spelled only when a word that begins like it is met.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from tsurube.words.tokens import FIRST_CJK, REMEMBERED, STEM, name_words

NOTHING: frozenset[str] = frozenset()
# Two, so that neighbouring matches each have a space to anchor on.
_GAP = "  "
# Listed words are filed under this many first letters, or under one CJK character.
_FILED_BY = 3

_Senses = dict[str, frozenset[str]]
# Where a spelling would start, the spelling, and its meanings.
_Match = tuple[int, str, frozenset[str]]
# A spelling's first word, the whole spelling, and its meanings.
_Spelled = tuple[str, str, frozenset[str]]
# What a word means by itself; the second word of each phrase that it may begin; and the spellings
# that are in it or may run on from it, in the order in which to try them.
_Reading = tuple[frozenset[str], tuple[str, ...], Sequence[_Match]]
_UNKNOWN: _Reading = (NOTHING, (), ())


class Meanings:
    """Folded words with their meanings, to be found among the words of a label or a name.

    `tokenise` splits the listed words, and must be what splits the texts. A word matches whole,
    except that Chinese, Japanese and Korean words match anywhere, and a leading `=` forbids even
    that. The longest match wins, so a word of the meaning "none" can hide a false friend.

    With `compounds`, a long word also matches inside a longer one ("search" in "productsearch"),
    and `*` opens an end of a shorter one, of three letters or more.
    """

    def __init__(
        self,
        table: Mapping[str, Sequence[str]],
        tokenise: Callable[[str], Sequence[str]] = name_words,
        *,
        compounds: bool = False,
    ) -> None:
        self._table, self._tokenise, self._compounds = table, tokenise, compounds
        self._spelled: dict[str, list[_Spelled]] = {}

    def of(self, folded: str) -> frozenset[str]:
        """The meanings of a folded text that is one listed word and nothing else."""
        return self._whole.get(folded, NOTHING)

    def within(self, words: Sequence[str]) -> frozenset[str]:
        """The meanings of all the known words among some."""
        found, following = NOTHING, ""
        # Most words can be read by themselves. Only a phrase needs them joined.
        for word in reversed(words):
            senses, sequels, _ = _read_word(self, word)
            if sequels and following.startswith(sequels):
                return NOTHING.union(*[senses for _, _, senses in self._matches(words)])
            if senses:
                found = found | senses if found else senses
            following = word
        return found

    def split(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """The meanings among some words, in order, and the words that are left over."""
        text = f" {_GAP.join(words)} "
        found, rest, at = [], [], 0
        for start, spelling, senses in self._matches(words):
            found += sorted(senses)
            rest += text[at:start].split()
            at = start + len(spelling)
        return found, rest + text[at:].split()

    def _matches(self, words: Sequence[str]) -> list[_Match]:
        """From left to right, the longest first, and none that overlaps another."""
        text = f" {_GAP.join(words)} "
        found, at, free = [], 0, 0
        for word in words:
            for offset, spelling, senses in _read_word(self, word)[2]:
                if at + offset >= free and text.startswith(spelling, at + offset):
                    found.append((at + offset, spelling, senses))
                    free = at + offset + len(spelling)
            at += len(word) + len(_GAP)
        return found

    def _read(self, word: str) -> _Reading:
        candidates = self._candidates(word)
        if not candidates:
            return _UNKNOWN
        found, sequels, free = NOTHING, [], 0
        for start, spelling, senses in candidates:
            if _GAP in spelling:
                sequels.append(spelling.split()[1])
            elif start >= free:
                found, free = found | senses, start + len(spelling)
        return found, tuple(sequels), candidates

    def _candidates(self, word: str) -> list[_Match]:
        text, filed = f" {word} ", self._filed
        # A listed word may start at any letter of a compound or of CJK, and else only at the first.
        if not word.isascii() and max(word) >= FIRST_CJK:
            keys = [c if c >= FIRST_CJK else word[at : at + _FILED_BY] for at, c in enumerate(word)]
        elif self._compounds:
            keys = [word[at : at + _FILED_BY] for at in range(len(word))]
        else:
            keys = [word[:_FILED_BY]]
        candidates = []
        for at, key in enumerate(keys):
            if key in filed:
                for head, spelling, senses in self._spelled.get(key) or self._spellings(key):
                    if head in text:
                        # The text has one space more before the letter, which a head may take.
                        start = at if head[0] == " " else at + 1
                        if text.startswith(head, start):
                            candidates.append((start, spelling, senses))
        if len(candidates) > 1:
            candidates.sort(key=lambda match: (match[0], -len(match[1])))
        return candidates

    @cached_property
    def _whole(self) -> _Senses:
        return _senses(self._table.items())

    @cached_property
    def _filed(self) -> dict[str, list[tuple[str, str]]]:
        """Each listed word and its meaning, under its first letters."""
        filed = defaultdict(list)
        for meaning, entries in self._table.items():
            for entry in entries:
                key = entry[:_FILED_BY]
                if not key.isalpha():
                    key = "".join(self._parts(entry)[:1])[:_FILED_BY]
                filed[key[0] if key >= FIRST_CJK else key].append((entry, meaning))
        return filed

    def _spellings(self, key: str) -> list[_Spelled]:
        senses = _senses((meaning, self._spell(entry)) for entry, meaning in self._filed[key])
        spelled = [(s[: s.find(_GAP) + 1] or s, s, own) for s, own in senses.items()]
        return self._spelled.setdefault(key, spelled)

    def _parts(self, entry: str) -> Sequence[str]:
        if self._compounds or (entry.isascii() and entry.isalpha()):
            return entry.strip("*=").split()
        return self._tokenise(entry)

    def _spell(self, entry: str) -> tuple[str, ...]:
        word = _GAP.join(self._parts(entry))
        if not word:
            return ()
        if entry[0] == "=":
            return (f" {word} ",)
        # From this length a word is seldom part of an unrelated one, and often of a compound.
        is_stem = self._compounds and len(word) >= STEM and " " not in word
        if not (is_stem or entry[-1] == "*" or word[-1] >= FIRST_CJK):
            word += " "
        if word[0] >= FIRST_CJK:
            return (word,)
        # The twin with a space lets "mailing" outrun "mail*", which starts a space earlier.
        return (word, " " + word) if is_stem or entry[0] == "*" else (" " + word,)


# The same words come back in every form.
_read_word = lru_cache(4 * REMEMBERED)(Meanings._read)


def _senses(lists: Iterable[tuple[str, Iterable[str]]]) -> _Senses:
    """The meanings of each spelling, from each meaning's spellings."""
    senses: _Senses = {}
    for meaning, spellings in lists:
        only = NOTHING if meaning == "none" else frozenset((meaning,))
        for spelling in spellings:
            senses[spelling] = senses[spelling] | only if spelling in senses else only
    return senses
