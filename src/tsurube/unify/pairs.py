"""Which forms and fields are worth comparing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tsurube.unify.evidence import Evidence, evidence
from tsurube.unify.profile import Profile
from tsurube.unify.terms import family_of, is_same_place

Pair = tuple[int, int]

# Up to twice this many forms, each meets every other. Beyond, each meets a sample: time is linear.
_PARTNERS = 12
_PLACES = frozenset(("location", "city", "destination", "origin", "address"))
_DATE = frozenset(("@date",))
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
        if a.keys & b.keys and (a.kind == b.kind or not (a.kind and b.kind))
    }


def contradict(a: Profile, b: Profile) -> bool:
    """Whether the fields say outright that they differ: title and author, or from and to."""
    if a.side and b.side and a.side != b.side:
        return True
    if a.value_type and b.value_type and a.value_type != b.value_type and not a.kind and not b.kind:
        return a.label != b.label
    if not (a.concept and b.concept) or a.label == b.label:
        return False
    return family_of(a.concept) != family_of(b.concept)


def only_ones(form: Sequence[Profile]) -> dict[object, Profile]:
    """The fields that are their form's only one of a sort, by that sort."""
    marked = [(mark, field) for field in form for mark in _marks(field)]
    counts = Counter(mark for mark, _ in marked)
    return {mark: field for mark, field in marked if counts[mark] == 1}


def plainly_alike(left: dict[object, Profile], right: dict[object, Profile]) -> Iterator[Pair]:
    """The pairs that match however they are spelt, of two forms' `only_ones`.

    Both have one known meaning, or their values come back in one column, or both are dates and one
    is called just that. The last two are known only of live sites, so they could not be trained.
    """
    for mark in left.keys() & right.keys():
        a, b = left[mark], right[mark]
        # Two dates with names of their own may be any two dates.
        is_doubtful = mark == ("date", a.side) and _DATE not in (a.label, b.label)
        if not (is_doubtful or contradict(a, b)):
            yield a.at, b.at


def _marks(field: Profile) -> Iterator[object]:
    if field.concept or (field.side and field.meanings):
        yield "meaning", field.meanings, field.side, field.kind, field.shape
    if field.column:
        yield "column", field.column, field.side
    if field.value_type == "date":
        yield "date", field.side


def lone_places(left: Sequence[Profile], right: Sequence[Profile]) -> list[Pair]:
    """Where each form asks for just one place, "Where" is the other's "Destination" or "City"."""
    ours = [field for field in left if field.concept in _PLACES]
    theirs = [field for field in right if field.concept in _PLACES] if len(ours) == 1 else []
    if len(theirs) == 1 and is_same_place(ours[0].concept, theirs[0].concept):
        return [(ours[0].at, theirs[0].at)]
    return []
