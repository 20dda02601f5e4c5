"""What can be known of a field from its own form: its words, its options, its place and twins."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import msgspec

from tsurube.patterns import pattern
from tsurube.unify.rows import FieldRow, FormRow, OptionRow
from tsurube.unify.terms import (
    Lexicon,
    concept,
    family_of,
    field_lexicon,
    lexicon,
    months,
    plain,
    says,
    telling,
)
from tsurube.words import stems

# The first options show what a list is about; all of a list of airports would only cost time.
_MAX_OPTIONS = 32
# A few options are enough to tell months from numbers, past a "Choose one" and a rule.
_SAMPLED = 7
_NOT_FIELDS = frozenset(("hidden", "submit", "reset", "button", "image"))
_SHAPES = {"select": "menu", "radio": "radio", "checkbox": "boxes"}
# A menu that offers several of these chooses where to search or how to sort.
_SEARCHED = frozenset(
    ("query", "title", "author", "subject", "isbn", "artist", "actor", "price", "date")
)
DATE_PARTS = ("day", "month", "year", "time")
_VALUE_TYPES = {"date": "date", "integer": "number", "number": "number"}
_NUMBERED = pattern(r"\D [2-9]$")
_YEAR = pattern(r"(19|20)\d\d ?年?")
_TIME = pattern(r"^\d\d? ?(\d\d )?([ap] ?m\b|[aph]$|uhr|時)|noon|morning|evening")
_CLOCK = pattern(r"\d:\d\d")
_NUMBERED_MONTH = pattern(r"\d ?[月월]$")
_SMALL_NUMBER = pattern(r"\d\d?( ?\D{1,12})?")
_AMOUNT = pattern(r"\d\d")


class Profile(msgspec.Struct, eq=False, gc=False):
    """A field, ready for comparing. Terms that start with @ are meanings."""

    form: int
    control: str
    label_text: str
    concept: str | None
    """The one known meaning of its whole label, unless that is only a part of a date."""
    shape: str
    kind: str
    """What its options are: months, small numbers, operators and so on; "" if only words."""
    side: str
    """Which end of a range it is: "low", "high" or ""."""
    meanings: frozenset[str]
    families: frozenset[str | None]
    """Its meanings, made coarser: "drop off" and "return" are both an end."""
    label: frozenset[str]
    name: frozenset[str]
    terms: frozenset[str]
    grams: frozenset[str]
    options: frozenset[str]
    option_terms: frozenset[str]
    size: int
    number: str
    """The digit that ends its name or label, as in "address 2"; "" for the first or only one."""
    value_type: str
    """Either "date" or "number", if the form says so."""
    column: str
    keys: int = 0
    """A bit for each of its `_keys`. Two fields that share none are not worth comparing."""
    at: int = 0
    place: float = 0.0
    twin: int = 0
    """Its rank among the fields of its form that look just like it; 0 if none does."""
    rank: int = 0
    """Its rank among the fields of its form of the same shape and kind."""
    shares_label: bool = False
    own: frozenset[str] = frozenset()
    """The terms that no other field of its form and shape has: "song" of "Song title"."""


class _Text(msgspec.Struct, frozen=True, gc=False):
    """What a label or a name says. The forms of one subject repeat them."""

    words: str
    meanings: frozenset[str]
    terms: frozenset[str]
    grams: frozenset[str]
    side: str
    date_part: str
    number: str


def profiles(forms: Sequence[FormRow], known: Lexicon) -> list[list[Profile]]:
    """For each form, the profile of each field that a person can fill in."""
    by_form = [_of_form(form, number, known) for number, form in enumerate(forms)]
    keys = {field: _keys(field) for form in by_form for field in form}
    uses = Counter(chain.from_iterable(keys.values()))
    # The commonest keys get the lowest bits, so that most of the numbers stay short.
    places = {key: at for at, (key, count) in enumerate(uses.most_common()) if count > 1}
    for field, own in keys.items():
        field.keys = sum([1 << places[key] for key in own if key in places])
    return by_form


def _of_form(form: FormRow, number: int, known: Lexicon) -> list[Profile]:
    named = {f.name: f for f in reversed(form.fields) if f.name and f.type not in _NOT_FIELDS}
    fields = [field for field in form.fields if named.get(field.name or "") is field]
    found = [_profile(field, number, known) for field in fields]
    looks = [(p.shape, p.kind, p.options if p.kind else (p.label, p.side)) for p in found]
    alike, labels = Counter(looks), Counter(profile.label for profile in found)
    uses = Counter((p.shape, p.kind, term) for p in found for term in p.terms)
    seen: Counter[object] = Counter()
    for at, (profile, look) in enumerate(zip(found, looks, strict=True)):
        seen[look] += 1
        seen[profile.shape, profile.kind] += 1
        profile.at, profile.place = at, (at + 0.5) / len(found)
        profile.twin = seen[look] if alike[look] > 1 else 0
        profile.rank = seen[profile.shape, profile.kind]
        profile.own = frozenset(
            t for t in profile.terms if uses[profile.shape, profile.kind, t] < 2
        )
        profile.shares_label = labels[profile.label] > 1
    return found


def _profile(field: FieldRow, form: int, known: Lexicon) -> Profile:
    every = field.options or []
    options = [o for option in every[:_MAX_OPTIONS] if (o := plain(option.label or ""))]
    shape = _SHAPES.get(field.type or "", "text")
    if shape == "boxes" and len(every) < 2:
        shape = "box"
    # A menu with no label often names itself in its first option: "Any colour".
    prompt = options[0] if options and shape != "radio" else ""
    label = _read(plain(field.label or "") or prompt, known)
    name = _read(plain((field.name or "").rpartition("$")[2]), known)
    # The column in which a value comes back says more than a programmer's name for the box.
    if (
        field.column
        and not label.meanings
        and (column := _read(plain(field.column), known)).meanings
    ):
        name = column
    kind = _kind(every, options)
    if kind in ("", "number") and shape in ("text", "menu") and (kind or len(options) < 3):
        kind = name.date_part or label.date_part or kind
    if shape != "text" and "sort" in label.meanings | name.meanings:
        kind = "sort"
    whole = concept(field.label or "") if label.meanings else name.meanings and concept(name.words)
    whole = whole if whole in label.meanings | name.meanings else None
    meanings = (label.meanings or name.meanings).difference(DATE_PARTS if kind else ())
    return Profile(
        form=form,
        control=field.name or "",
        label_text=field.label or "",
        concept=whole if whole and whole not in (*DATE_PARTS, "date") else None,
        shape=shape,
        kind=kind,
        side=label.side or name.side,
        meanings=meanings,
        families=frozenset(map(family_of, meanings)),
        label=label.terms,
        name=name.terms,
        terms=label.terms | name.terms,
        grams=label.grams | name.grams,
        options=frozenset([option.lstrip("0") for option in options]),
        option_terms=frozenset() if kind in DATE_PARTS else _terms_of(options, known),
        size=len(every),
        value_type=_VALUE_TYPES.get(field.data_type or field.type or "", ""),
        column=field.column or "",
        number=label.number or (name.number if name.terms else ""),
    )


@lru_cache(4096)
def _read(words: str, known: Lexicon) -> _Text:
    meanings, rest = known.split(words)
    told = telling(words)
    unknown = stems(told if rest == words else telling(rest))
    terms = frozenset([*[f"@{meaning}" for meaning in meanings], *unknown])
    padded = [f" {word} " for word in told if not word.isdecimal()]
    grams = frozenset([word[at : at + 3] for word in padded for at in range(len(word) - 2)])
    # "dd/mm/yyyy" names a whole date, not a part.
    parts = set(field_lexicon().within(words).intersection(DATE_PARTS))
    part = parts.pop() if len(parts) == 1 else ""
    number = words[-1] if _NUMBERED.search(words) else ""
    return _Text(words, frozenset(meanings), terms, grams, side_of(words), part, number)


def _keys(field: Profile) -> frozenset[str]:
    keys = [part for term in field.terms for part in (term.lstrip("@")[:4], term[-4:])]
    keys += [f"family {family}" for family in field.families]
    if field.kind:
        return frozenset([*keys, f"kind {field.kind}"])
    keys += [f"option {term}" for term in field.option_terms]
    return frozenset([*keys, f"{field.shape} {field.side or field.rank}"])


def _terms_of(options: list[str], known: Lexicon) -> frozenset[str]:
    """An option counts by its meaning if the whole of it has one, and otherwise by its words."""
    if not options:
        return frozenset()
    values = lexicon("option ").meanings if known.meanings else {}
    meanings = {option: values.get(option) or known.meanings.get(option) for option in options}
    words = " ".join(option for option, meaning in meanings.items() if not meaning).split()
    vague = lexicon("filler").meanings
    terms = stems(word for word in words if word not in vague and values.get(word) != "any")
    return frozenset([*terms, *(f"@{m}" for m in meanings.values() if m and m != "any")])


def side_of(words: str) -> str:
    low, high = says("low", words), says("high", words)
    if low == high:
        return ""
    return "low" if low else "high"


def _kind(every: list[OptionRow], options: list[str]) -> str:
    if len(options) < 2:
        return ""
    kinds = list(map(_option_kind, options[:_SAMPLED]))
    kind = max(kinds, key=kinds.count)
    if not kind and len(options) <= _SAMPLED and says("mode", " ".join(options)):
        return "mode"
    if not kind and len(field_lexicon().within(" ".join(options)) & _SEARCHED) > 1:
        return "fields"
    if not kind or 2 * kinds.count(kind) < len(kinds):
        return ""
    raw = " ".join([option.label or "" for option in every[:_MAX_OPTIONS]])
    if kind in ("number", "amount") and _CLOCK.search(raw):
        return "time"
    if kind == "number":
        return "day" if 31 <= len(every) <= 32 and "31" in raw + (every[-1].label or "") else kind
    return kind


@lru_cache(4096)
def _option_kind(option: str) -> str:
    if option.isdecimal() and len(option) < 3:
        return "number"
    if _YEAR.fullmatch(option):
        return "year"
    if _TIME.search(option):
        return "time"
    if _NUMBERED_MONTH.search(option) or not months().keys().isdisjoint(option.split()[:2]):
        return "month"
    if _SMALL_NUMBER.fullmatch(option):
        return "number"
    if _AMOUNT.search(option):
        return "amount"
    return "operator" if option in lexicon("operator").meanings else ""
