"""Which forms and fields are worth comparing."""

from collections.abc import Sequence

from tsurube.unify.evidence import Evidence, evidence
from tsurube.unify.profile import Profile
from tsurube.unify.terms import is_same_place

Pair = tuple[int, int]

# Up to twice this many forms, each meets every other. Beyond, each meets a sample: time is linear.
_PARTNERS = 12
_PLACES = frozenset(("location", "city", "destination", "origin", "address"))
# Search forms have a few dozen fields; the rest of a larger form stays unmatched.
_MAX_FIELDS = 150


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


def compare(left: Sequence[Profile], right: Sequence[Profile]) -> dict[Pair, Evidence]:
    """The evidence for each pair of two forms' fields that have something in common.

    Months and days, or any two different kinds of options, never mean the same.
    """
    left, right = left[:_MAX_FIELDS], right[:_MAX_FIELDS]
    return {
        (a.at, b.at): evidence(a, b)
        for a in left
        for b in right
        if (a.kind == b.kind or not (a.kind and b.kind)) and not a.keys.isdisjoint(b.keys)
    }


def contradict(a: Profile, b: Profile) -> bool:
    """Whether the fields say outright that they differ: title and author, or from and to."""
    if a.side and b.side and a.side != b.side:
        return True
    return bool(a.concept and b.concept) and a.concept != b.concept and a.label != b.label


def lone_places(left: Sequence[Profile], right: Sequence[Profile]) -> list[Pair]:
    """Where each form asks for just one place, "Where" is the other's "Destination" or "City"."""
    ours = [field for field in left if field.concept in _PLACES]
    theirs = [field for field in right if field.concept in _PLACES] if len(ours) == 1 else []
    if len(theirs) == 1 and is_same_place(ours[0].concept, theirs[0].concept):
        return [(ours[0].at, theirs[0].at)]
    return []
