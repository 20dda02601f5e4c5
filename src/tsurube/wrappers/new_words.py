"""Turning extracted values into words for the dictionary."""

import re
from collections import Counter
from collections.abc import Sequence

from tsurube.patterns import pattern
from tsurube.wrappers.dictionary import Clues

_MAX_WORD = 200
_REMARK = pattern(r"[(（\[【].*?[)）\]】]|[,、].*")
_AMOUNT = pattern(r"[\d¼-¾⅐-⅞][\d¼-¾⅐-⅞.,/⁄–~ -]*")
_BREAK = pattern(r"[\0:：…]| [-–—] |(?<=[⺀-퟿]) ")


def new_words(values: Sequence[str], clues: Clues) -> list[str]:
    """The values in the dictionary's own style: "2 cups rice, washed" gives "rice"."""
    values = [value for value in values if len(value) <= _MAX_WORD]
    hit = [clues.of(value) for value in values if clues.of(value).hit]
    numbered = sum(bool(_AMOUNT.search(word)) for word in clues.studied)
    if not clues.studied or numbered > len(clues.studied) / 4:
        return values
    if sum(clue.exact for clue in hit) >= len(hit) / 2:
        return values
    bare = [_AMOUNT.sub("\0", _REMARK.sub("", value)) for value in values]
    # A word that often follows a number is a unit.
    units = Counter(unit for text in bare for unit in re.findall(r"\0(\S+)", text))
    words = []
    for text in bare:
        for unit in re.findall(r"\0(\S+)", text):
            if (units[unit] > 1 or len(unit) < 3) and not clues.hits(unit):
                text = text.replace(f"\0{unit}", "\0", 1)
        parts = [part.strip(" .*-") for part in _BREAK.split(text)]
        words += [part for part in parts if len(part) > 2 or not part.isascii()][:1]
    return list(dict.fromkeys(words))
