"""What speaks for and against two fields meaning the same. Signs that are absent are left out."""

from math import sqrt

from tsurube.unify.profile import Profile

Evidence = dict[str, float]

# Menus that stand beside a text box rather than in place of one.
_COMPANIONS = frozenset(("mode", "operator", "fields", "sort", "day", "month", "time"))
_SHAPES = ("choices", "text and choice", "texts")


def evidence(a: Profile, b: Profile) -> Evidence:
    texts = (a.shape == "text") + (b.shape == "text")
    signs: Evidence = {_SHAPES[texts]: 1.0, "apart": abs(a.place - b.place)}
    _words(a, b, _SHAPES[texts], signs)
    if a.kind and b.kind:
        signs["numbers" if a.kind in ("number", "amount") else "same kind"] = 1.0
        signs["same rank of kind"] = a.rank == b.rank
    elif a.kind or b.kind:
        signs["one companion kind" if (a.kind or b.kind) in _COMPANIONS else "one kind"] = 1.0
    _twins(a, b, signs)
    if texts == 1:
        _text_or_choice(*((a, b) if a.shape == "text" else (b, a)), signs)
    elif not texts:
        _options(a, b, signs)
    return signs


def _words(a: Profile, b: Profile, shapes: str, signs: Evidence) -> None:
    if not a.grams.isdisjoint(b.grams):
        signs["grams"] = _cosine(a.grams, b.grams)
    if not a.terms.isdisjoint(b.terms):
        signs[f"terms of {shapes}"] = terms = _cosine(a.terms, b.terms)
        signs["own terms"] = _cosine(a.own, b.own)
        signs["name"] = _cosine(a.name, b.name)
        if a.label and a.label == b.label:
            signs["same label"] = 1.0
        if a.kind and a.kind == b.kind:
            signs["terms of a kind"] = terms
    if not (a.label <= b.terms or b.label <= a.terms):
        signs["other words"] = 1.0
    if a.meanings and b.meanings:
        if a.meanings == b.meanings:
            signs["same meanings"] = 1.0
            signs["same concept"] = bool(a.concept) and (a.concept, a.kind) == (b.concept, b.kind)
        elif a.families == b.families:
            signs[f"kindred meanings of {shapes}"] = 1.0
        else:
            signs["other meanings" if a.meanings.isdisjoint(b.meanings) else "more meanings"] = 1.0


def _twins(a: Profile, b: Profile, signs: Evidence) -> None:
    """What keeps apart fields that look alike: from and to, first and second."""
    if a.side and a.side == b.side:
        signs["same side"] = 1.0
    if a.number or b.number:
        signs["same number" if a.number == b.number else "other number"] = 1.0
    if a.twin and b.twin:
        signs["same twin" if a.twin == b.twin else "other twin"] = 1.0
    elif a.twin > 1 or b.twin > 1:
        signs["later twin"] = 1.0


def _text_or_choice(text: Profile, choice: Profile, signs: Evidence) -> None:
    """One site has a box for the city, another a menu; but "Title: exact" is no title."""
    if choice.shape != "menu":
        signs["text and box" if choice.shape == "box" else "text and buttons"] = 1.0
    if choice.shares_label:
        signs["text and companion"] = 1.0
    if not text.terms.isdisjoint(choice.option_terms):
        signs["terms in options"] = 1.0


def _options(a: Profile, b: Profile, signs: Evidence) -> None:
    ratio = (a.size + 1) / (b.size + 1)
    signs["sizes"] = ratio if ratio < 1 else 1 / ratio
    if a.shape != b.shape:
        signs["other shape"] = 1.0
    if not a.options.isdisjoint(b.options):
        signs["options"] = _cosine(a.options, b.options)
    if not a.option_terms.isdisjoint(b.option_terms):
        signs["any option term"] = 1.0
        signs["option terms"] = _cosine(a.option_terms, b.option_terms)
    if not (a.terms.isdisjoint(b.option_terms) and b.terms.isdisjoint(a.option_terms)):
        signs["terms in options"] = 1.0


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    shared = len(a) if a == b else len(a & b)
    return shared / sqrt(len(a) * len(b)) if shared else 0.0
