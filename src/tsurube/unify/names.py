"""A readable, unique name for each group of fields."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tsurube.html import fold, squeeze
from tsurube.unify.profile import DATE_PARTS, Profile, side_of
from tsurube.unify.terms import concept, lexicon, plain

_MAX_NAME = 40
_SUFFIXES = {"low": "min", "high": "max"}
_AMOUNTS = ("price", "salary", "mileage", "size", "rating", "rooms", "bedrooms", "bathrooms")
_RANGED = frozenset((*_AMOUNTS, "date", *DATE_PARTS))
_NAMED_BY_KIND = {"fields": "search_in", "operator": "operator", "sort": "sort"}


def name_groups(groups: Sequence[Sequence[Profile]]) -> list[str]:
    """Where two groups want one name, a box to type in gets it before a tick box beside it."""
    order = sorted(range(len(groups)), key=lambda at: groups[at][0].shape in ("box", "radio"))
    names = dict(zip(order, unique(_name(groups[at]) for at in order), strict=True))
    return [names[at] for at in range(len(groups))]


def unique(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one in any case or width."""
    taken: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for name in names:
        free = name
        while fold(free) in taken:
            uses[name] += 1
            free = f"{name}_{uses[name] + 1}"
        taken[fold(free)] = free
    return list(taken.values())


def commonest(texts: Iterable[str | None]) -> str:
    counts = Counter(filter(None, texts))
    return max(counts, key=counts.__getitem__, default="")


def _name(group: Sequence[Profile]) -> str:
    label = commonest(squeeze(field.label_text).strip(" :：*＊?")[:_MAX_NAME] for field in group)
    meanings = [field.concept or _meaning(field) for field in group]
    meaning = commonest(meanings)
    # One stray "Artist" among a dozen "Label"s doesn't name them.
    name = meaning if meaning and 3 * meanings.count(meaning) >= len(group) else label
    name = name or group[0].control
    if (kind := commonest([field.kind or "none" for field in group])) in _NAMED_BY_KIND:
        return _NAMED_BY_KIND[kind]
    marks = [mark for field in group for mark in (field.kind, field.side)]
    # "From" is the low end of a price, but not of an origin; and a label may say so already.
    ranged = name in _RANGED or (name != meaning and not side_of(plain(name)))
    for mark in (*DATE_PARTS, "mode", *(("low", "high") if ranged else ())):
        if 2 * marks.count(mark) > len(group) and mark not in name.lower():
            name += f"_{_SUFFIXES.get(mark, mark)}"
    return name


def _meaning(field: Profile) -> str | None:
    """The meaning of a field's label, less "from" or "to"; without a label, that of its name."""
    words = plain(field.label_text or field.control)
    if field.side:
        words = lexicon("high").split(lexicon("low").split(words)[1])[1]
    return concept(words)
