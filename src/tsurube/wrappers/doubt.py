"""Whether the best wrapper is the attribute's at all.

The models choose well among a page's places, but their score says little about that: they may be
sure of a page's one list whatever was asked for, and unsure between two right places.
"""

import re
from statistics import fmean

from tsurube.wrappers.apply import matches
from tsurube.wrappers.clues import type_of
from tsurube.wrappers.features import VALUE_FEATURES, Evidence
from tsurube.wrappers.saved import Wrapper

# Under this confidence, a wrapper that the words don't bear out is more likely wrong than right.
UNSURE = 0.5
# One word turns up by chance, as "pan" does in English and in Spanish. Two seldom do.
_WORDS_THAT_PROVE = 2
# The least that a heading says, and what a value's own label or class does if it is the name.
_NAMED, _WELL_NAMED = 0.2, 0.75
_ALIKE = 0.6
# Sites group the digits of an ISBN or a phone number as they please.
_DIGIT_GAP = re.compile(r"(?<=\d)[- ](?=\d)")
_VALUES_QUOTED, _QUOTED_LENGTH = 2, 40


def doubt(evidence: Evidence, wrappers: list[Wrapper], confidence: float) -> str | None:
    """Why some wrappers are probably wrong, if they are."""
    clues = evidence.clues
    found = [
        (p, *match) for p in evidence.sample.pages for w in wrappers for match in matches(p, w)
    ]
    texts = list(dict.fromkeys(value for _, _, value in found))
    # A lone letter, such as the rating G, is also a unit, a size and an initial.
    words = {hit for text in texts for hit in clues.hits(text) if not _is_letter(hit)}
    if not found or len(words) >= _WORDS_THAT_PROVE:
        return None
    columns = zip(*(evidence.of_value(*one) for one in found), strict=True)
    mean = dict(zip(VALUE_FEATURES, map(fmean, columns), strict=True))
    alike = fmean(clues.of(_DIGIT_GAP.sub("", text)).likeness for text in texts) >= _ALIKE
    is_title = clues.names_the_page and max(mean["main_heading"], mean["in_title"]) > 0.5
    if is_title or (alike and mean["any_names"] >= _WELL_NAMED):
        return None
    named, pages = mean["any_names"] >= _NAMED, {page for page, _, _ in found}
    if not named and len(texts) == 1 < len(pages):
        lack = "it is the same on every page, with no label that names the attribute"
    elif (kind := type_of(texts)) and _lack_digits(clues.studied) and not clues.type:
        lack = f"its type is {kind}, which the words' is not"  # "Published" is no publisher.
    elif not (named or words or alike):
        lack = "neither its label nor its shape is the attribute's"
    elif confidence < UNSURE:
        lack = f"the confidence is {confidence:.2f}"
    else:
        return None
    quoted = ", ".join(f'"{text[:_QUOTED_LENGTH]}"' for text in texts[:_VALUES_QUOTED])
    known = f'only "{min(words)}"' if words else "no known value"
    return (
        f"the best guess ({quoted}) is probably wrong: it has {known}, and {lack}. "
        "If the pages have the attribute, add two of its values as they write them."
    )


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()


def _lack_digits(words: list[str]) -> bool:
    return sum(any(map(str.isdigit, word)) for word in words) < len(words) / 2
