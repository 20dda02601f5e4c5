"""The chance that the best wrappers are right, and what to tell the user if it is too small.

The ranker chooses well among a page's places, but its score says little about whether the pages
have the attribute at all. So a further model judges its choice. That one was trained on choices
made for subjects that the ranker had not seen, and for word lists that don't belong to the pages.
"""

from collections.abc import Iterator
from math import log

from tsurube.rules import Field
from tsurube.rules.conditions import values
from tsurube.rules.passages import letters
from tsurube.wrappers.candidates import Candidate
from tsurube.wrappers.dictionary import Clues, type_of
from tsurube.wrappers.features import Evidence, Ranked, Signs
from tsurube.wrappers.mixed import fields_of, is_a_list, takes_other_fields

# Wrappers with a smaller chance of being right are not saved.
_KEPT_FROM = 0.4
# So many known words show that the pages have the attribute, and then a little less will do.
_MANY_WORDS, _KEPT_WITH_MANY_FROM = 12, 0.3
# Under this, a quarter of those that are saved are wrong.
_TRUSTED_FROM = 0.7
# A rival that is this nearly a twin could as well be the attribute.
_TWIN = 0.8
# Under this, they are not worth quoting as a guess.
_NO_GUESS = 0.1
_RIVALS_STUDIED = 12
# A rival with this share of the best score is as likely to be the attribute.
_CLOSE = 0.6
# In log odds. A greater lead says no more.
_CLEAR_LEAD = 4.0
# The least that a heading says of the attribute, and the least likeness that is no accident.
_NAMED, _ALIKE = 0.2, 0.55
# One word turns up by chance, as "pan" does in English and in Spanish. Two seldom do.
_WORDS_THAT_PROVE = 2
_TWINS_SHARE = ("likeness", "words_hit", "variety", "pages_found")
# These are too rare in training to get their full weight, so each refuses a wrapper by itself.
_REFUSING = {
    "unsupported": "neither a label nor a shape that is the attribute's",
    "fixed": "the same text on every page, with no label",
    "contradicted": "the label of another field",
    "other_type": "dates or prices, which the words are not",
}
_VALUES_QUOTED, _QUOTED_LENGTH = 2, 40


def signs(evidence: Evidence, ranked: list[Ranked], expected: float | None) -> Signs:
    """The best candidate's signs, and how it stands out. `expected` is the F1 of a list's cover."""
    top, rival, clues = ranked[0], _rival(ranked), evidence.clues
    own, score = top.signs, _log_odds(top.score)
    texts = top.candidate.texts
    other = next((one for one in ranked[1:_RIVALS_STUDIED] if one.candidate.texts != texts), None)
    kind = type_of([value for page in texts for value in page[:5]])
    is_named, is_known = own["lead_names"] >= _NAMED, own["exact"] > 0
    is_labelled = own["colon_label"] > 0 or own["captioned"] > 0
    # A code or an amount has a shape of its own. A name is shaped like any other name.
    has_its_shape = own["likeness"] >= _ALIKE and clues.shapes.numbered >= 0.5
    is_supported = is_named or is_known or own["titles"] > 0 or has_its_shape
    return own | {
        "score": score,
        "lead": min(score - _log_odds(rival.score if rival else 0), _CLEAR_LEAD),
        # A close second that takes more or less of the same text leaves the value's ends in doubt.
        "lead_in_place": min(score - _log_odds(other.score if other else 0), _CLEAR_LEAD / 2),
        "is_covered": expected is not None,
        "expected": score if expected is None else _log_odds(expected),
        "is_named": is_named,
        "is_known": is_known,
        # Two dates, or two names: with no label and no known value, only their places tell.
        "twin": 0 if is_named or own["titles"] > 0 else _twin(ranked),
        "unsupported": not is_supported and own["distinct_words"] < log(1 + _WORDS_THAT_PROVE),
        "contradicted": own["names_another"] >= 0.5 and not is_known and own["likeness"] < _ALIKE,
        "fixed": own["variety"] == 0 and not is_named and not own["labelled_hit"] * is_labelled,
        # "Published April 1" gives no publisher, whatever its label.
        "other_type": bool(kind and clues.studied) and clues.shapes.numbered < 0.5 and not is_known,
    }


def doubt(
    evidence: Evidence, wrappers: list[Field], ranked: list[Ranked], given: Signs, confidence: float
) -> str | None:
    """Why not to save some wrappers: None if they may be, "" if they are not even a guess."""
    refusing = [reason for sign, reason in _REFUSING.items() if given[sign]]
    has_many = given["distinct_words"] > log(_MANY_WORDS)
    if confidence >= (_KEPT_WITH_MANY_FROM if has_many else _KEPT_FROM) and not refusing:
        return None
    top, rival = ranked[0], _rival(ranked)
    if confidence < _NO_GUESS:
        return ""
    texts = [value for page in evidence.sample.pages for value in values(page, wrappers)]
    words = sorted({hit for text in texts for hit in evidence.clues.hits(text)})
    lacks = []
    if len(words) <= _VALUES_QUOTED:
        lacks.append(f"only {_quoted(words)}" if words else "no known value")
    lacks += refusing
    if not (given["is_named"] or refusing):
        lacks.append("no label with the attribute's name")
    if rival and rival.score > _CLOSE * top.score:
        others = [value for page in rival.candidate.texts for value in page]
        lacks.append(f"a rival that is about as likely ({_quoted(others)})")
    reason = f": it has {', and '.join(lacks)}" if lacks else ""
    return (
        f"the best guess ({_quoted(texts)}) is probably wrong, at a confidence of "
        f"{confidence:.2f}{reason}. If the pages have the attribute, add two of its values as they "
        "write them, or name it as they label it."
    )


def warning(
    evidence: Evidence, wrappers: list[Field], given: Signs, confidence: float
) -> str | None:
    """Why wrappers that are good enough to save are still only a guess, if they are."""
    clues, taken = evidence.clues, Candidate(evidence.sample, wrappers[0])
    fields = {} if is_a_list(taken, clues) or wrappers[0].label else fields_of(taken)
    if not all(map(clues.name.fit, fields)) and takes_other_fields(taken):
        reason = f"it takes the values of several labels, such as {_quoted(list(fields))}"
    elif unproved := _unproved(clues, taken, given):
        reason = f"no label has its name, and {unproved}"
    elif confidence < _TRUSTED_FROM:
        reason = f"its confidence is only {confidence:.2f}"
    else:
        return None
    texts = [value for page in taken.texts for value in page]
    return (
        f"{_quoted(texts)} may be something else: {reason}. If these are right, add some to the "
        "words, or name the attribute as the pages label it."
    )


def _unproved(clues: Clues, taken: Candidate, given: Signs) -> str | None:
    """What is lacking where neither a label nor the page's title says that this is the place."""
    if given["is_named"] or given["titles"] > 0:
        return None
    texts = {value for page in taken.texts for value in page}
    words = {word for text in texts for word in clues.words_in(text)}
    known = sum(map(clues.is_word, texts))
    if known >= _WORDS_THAT_PROVE or len(words) > _WORDS_THAT_PROVE or clues.attribute.finder:
        return None
    if given["twin"] > _TWIN or (clues.type and given["single"] < 0.5):
        return "the pages have other values of the same shape"
    if labels := fields_of(taken):
        return None if known else f"they stand under {_quoted(list(labels))}"
    return None if known or clues.type else "none of them is a known value"


def _rival(ranked: list[Ranked]) -> Ranked | None:
    return next(_rivals(ranked), None)


def _rivals(ranked: list[Ranked]) -> Iterator[Ranked]:
    """The best candidates that find something else, and not just more or less of the same."""
    best = [letters(" ".join(page[:50])) for page in ranked[0].candidate.texts]
    for other in ranked[1:_RIVALS_STUDIED]:
        pairs = [pair for pair in zip(best, other.candidate.texts, strict=True) if all(pair)]
        shared = sum(
            any(letters(value) in own or own in letters(value) for value in found[:50])
            for own, found in pairs
        )
        if shared <= len(pairs) / 2:
            yield other


def _twin(ranked: list[Ranked]) -> float:
    """How nearly a rival has the best one's hits, likeness and variety, from 0 to 1."""
    own = ranked[0].signs
    shortfalls = [
        sum([max(0.0, own[name] - rival.signs[name]) for name in _TWINS_SHARE])
        for rival in _rivals(ranked)
    ]
    return max(0.0, 1 - 3 * min(shortfalls, default=1))


def _log_odds(probability: float) -> float:
    return log((probability + 0.002) / (1.002 - probability))


def _quoted(texts: list[str]) -> str:
    some = list(dict.fromkeys(texts))[:_VALUES_QUOTED]
    return ", ".join(f'"{text[:_QUOTED_LENGTH]}"' for text in some)
