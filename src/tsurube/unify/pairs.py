"""Which forms and fields are worth comparing, and the evidence that two fields mean the same."""

from collections.abc import Sequence
from math import sqrt

from tsurube.unify.profile import Profile

Pair = tuple[int, int]

# Up to twice this many forms, each meets every other. Beyond, each meets a sample: time is linear.
_PARTNERS = 12
# Search forms have a few dozen fields; the rest of a larger form stays unmatched.
_MAX_FIELDS = 150
# Menus that stand beside a text box rather than in place of one.
_COMPANIONS = ("mode", "operator", "fields", "day", "month", "time")


def forms_to_compare(forms: Sequence[Sequence[Profile]]) -> list[Pair]:
    count = len(forms)
    # Steps from next door to half way round, so that no order of the input splits the sample.
    steps = {max(n + 1, round((count / 2) ** (n / (_PARTNERS - 1)))) for n in range(_PARTNERS)}
    pairs = {(one, (one + step) % count) for one in range(count) for step in steps}
    # Two forms that share a rare label must meet, or the sample would miss it.
    last: dict[frozenset[str], int] = {}
    for field in (field for form in forms for field in form):
        pairs.add((last.get(field.label, field.form), field.form))
        last[field.label] = field.form
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def compare(left: Sequence[Profile], right: Sequence[Profile]) -> dict[Pair, dict[str, float]]:
    """The evidence for each pair of two forms' fields that have anything in common."""
    return {
        (a.at, b.at): evidence(a, b)
        for a in left[:_MAX_FIELDS]
        for b in right[:_MAX_FIELDS]
        if not a.keys.isdisjoint(b.keys)
    }


def contradict(a: Profile, b: Profile) -> bool:
    """Whether the fields say outright that they differ: title and author, or from and to."""
    if a.side and b.side and a.side != b.side:
        return True
    return bool(a.concept and b.concept) and a.concept != b.concept


def evidence(a: Profile, b: Profile) -> dict[str, float]:
    label, options = _cosine(a.label, b.label), _cosine(a.option_terms, b.option_terms)
    terms, grams = _cosine(a.terms, b.terms), _cosine(a.grams, b.grams)
    texts = (a.shape == "text") + (b.shape == "text")
    same_kind = bool(a.kind) and a.kind == b.kind
    meanings = bool(a.meanings and b.meanings)
    return {
        "bias": 1,
        "label": label,
        "same label": bool(a.label) and a.label == b.label,
        "label within": bool(a.label and b.label) and (a.label <= b.label or b.label <= a.label),
        "no label": not (a.label and b.label),
        "name": _cosine(a.name, b.name),
        "terms": terms,
        "own terms": _cosine(a.own, b.own),
        "grams": grams,
        "option terms": options,
        "any option term": options > 0,
        "options": _cosine(a.options, b.options),
        "terms in options": max(_share(a.terms, b.option_terms), _share(b.terms, a.option_terms)),
        "same concept": bool(a.concept) and a.concept == b.concept and a.kind == b.kind,
        "same meanings": meanings and a.meanings == b.meanings,
        "other meanings": meanings and a.meanings.isdisjoint(b.meanings),
        "one meaning": bool(a.meanings) != bool(b.meanings),
        "same kind": same_kind,
        "numbers": same_kind and a.kind in ("number", "amount"),
        "other kind": bool(a.kind and b.kind) and not same_kind,
        "one kind": not texts and bool(a.kind) != bool(b.kind),
        "text and part": texts == 1 and (a.kind or b.kind) in _COMPANIONS,
        "texts": texts == 2,
        "text and choice": texts == 1,
        "text and companion": texts == 1 and (b if a.shape == "text" else a).shares_label,
        "text and button": texts == 1 and "menu" not in (a.shape, b.shape),
        "other shape": not texts and a.shape != b.shape,
        "sizes": 0 if texts else (min(a.size, b.size) + 1) / (max(a.size, b.size) + 1),
        "same side": bool(a.side) and a.side == b.side,
        "other side": bool(a.side and b.side) and a.side != b.side,
        "one side": bool(a.side) != bool(b.side),
        "other number": a.number != b.number,
        "same number": bool(a.number) and a.number == b.number,
        "terms of texts": terms * (texts == 2),
        "terms of text and choice": terms * (texts == 1),
        "terms of a kind": terms * same_kind,
        "text and box": texts == 1 and "box" in (a.shape, b.shape),
        "more meanings": meanings
        and a.meanings != b.meanings
        and not a.meanings.isdisjoint(b.meanings),
        "other words": bool(a.label - b.terms) and bool(b.label - a.terms),
        "one companion": a.shares_label != b.shares_label,
        "same twin": bool(a.twin) and a.twin == b.twin,
        "other twin": bool(a.twin and b.twin) and a.twin != b.twin,
        "later twin": not (a.twin and b.twin) and max(a.twin, b.twin) > 1,
        "same rank": a.rank == b.rank and a.kind == b.kind and a.shape == b.shape,
        "same rank of kind": same_kind and a.rank == b.rank,
        "apart": abs(a.place - b.place),
        "steps apart": min(abs(a.at - b.at), 8) / 8,
    }


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a & b)
    return shared / sqrt(len(a) * len(b)) if shared else 0.0


def _share(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / len(a) if a else 0.0
