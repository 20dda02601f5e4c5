"""Fields that together hold one value: a split date or code, and the two ends of a range."""

import re
from collections import Counter

import msgspec
from msgspec.structs import replace

from tsurube.forms.controls import CHECK_TYPES
from tsurube.forms.dates import ERAS, month_named
from tsurube.forms.fields import BOX_TYPES, Field
from tsurube.forms.labels.wording import without_currency
from tsurube.forms.lexicon import meaning, meanings
from tsurube.words import bare, fold, name_words, vocabulary

_PARTS = frozenset(("year", "month", "day"))
_INITIALS = {part[0]: part for part in _PARTS}
_BY_WIDTH = {"2": "day", "4": "year"}
_ENDS = frozenset(("low", "high"))
# A heading with such a word is the title of the form, and not the name of a range.
_TITLES = frozenset(("search", "avoid"))
_TILDES, _DASHES = "~〜∼", "-–—−ー‐"
# An option list is recognised by its last few entries: the first is often a prompt.
_SAMPLE = 3
# An ISBN has the most parts.
_MAX_CODE = 5


class Slot(msgspec.Struct, frozen=True, eq=False, gc=False):
    """Where one value goes: one field, the boxes of a split code, or a split date.

    A date's `parts` say which of era, year, month and day each field holds. `end` is "low"
    or "high" for an end of a range, and `layout` is how either end says that it wants a date.
    """

    fields: tuple[Field, ...]
    parts: tuple[str, ...] = ()
    end: str = ""
    layout: str | None = None

    @property
    def label(self) -> str:
        """A split date is named by what its parts' labels share, or else by its heading."""
        labels = [field.label for field in self.fields if field.label]
        if not self.parts:
            return labels[0] if labels else self.fields[0].context.heading
        named = [label for label in labels if not meaning(label) & _PARTS]
        if len(set(named)) > 1 and (shared := _shared(named[0], named[1])):
            return shared
        return named[0] if named else self.fields[0].context.heading or "Date"


def find_compounds(fields: list[Field]) -> list[tuple[Slot, ...]]:
    """Each field, split date or range of a form. A range has two slots, the others one."""
    slots = _join_dates(fields)
    headed = Counter(field.context.heading for field in fields if field.type not in CHECK_TYPES)
    pairs = {name for name, n in headed.items() if n == 2 and name and not meanings(name) & _TITLES}
    found: list[tuple[Slot, ...]] = []
    for i, slot in enumerate(slots):
        following = slots[i + 1] if i + 1 < len(slots) else None
        # A unit or an operator may stand between the two ends.
        for back in (1, 2):
            earlier = found[-back] if len(found) >= back else ()
            if len(earlier) == 1 and _is_range(
                earlier[0], slot, following, pairs, touching=back == 1
            ):
                found[-back] = _ends(earlier[0], slot)
                break
        else:
            found.append((slot,))
    return _join_codes(found)


def _ends(low: Slot, high: Slot) -> tuple[Slot, Slot]:
    """A hint is printed once, as in "from [ ] to [ ] (dd/mm/yyyy)", but holds for both boxes."""
    layout = None if low.parts else low.fields[0].layout or high.fields[0].layout
    return replace(low, end="low", layout=layout), replace(high, end="high", layout=layout)


def range_label(low: Slot, high: Slot) -> str:
    """What both ends have in common: "Price" for "Price from" and "Price to", or a heading."""
    if low.label and low.label == high.label and not meaning(low.label) & _ENDS:
        return low.label
    label = _without_ends(_shared(low.label, high.label) or low.label)
    heading = next(filter(None, map(_without_ends, low.fields[0].context.headings)), "")
    # "From date" and "To date" leave only "date", which several ranges of a form may have left.
    vague = label != low.label and label.islower() and meaning(label) & {"date", "year", "value"}
    if not bare(label) or (vague and heading):
        stem = [word for word in name_words(low.fields[0].name) if not meaning(word) & _ENDS]
        return heading or " ".join(stem)
    return label


def _shared(one: str, other: str) -> str:
    """The start of two labels that differ only at the end, in any language."""
    opening = one.rpartition(" ")[0]
    if opening and opening == other.rpartition(" ")[0]:
        return opening.rstrip(" :：-(")
    unspaced = not one.isascii() and " " not in one and len(one) > 2
    return one[:-1] if unspaced and one[:-1] == other[:-1] else ""


def _without_ends(label: str) -> str:
    """A label less "from", "min", 下限 and their like."""
    words = vocabulary("labels")["low"]
    kept = without_currency(label).split() if label.endswith(tuple("$€£¥")) else label.split()
    # Only at either end: "de" is "from" in "Período de", but not in "Data de Autuação".
    for at in (-1, 0):
        if kept and fold(kept[at]).strip(".:()") in words:
            del kept[at]
    label = " ".join(kept)
    if not label.isascii():
        ends = sorted((w for w in words.words if len(w) > 1 and w >= "\u3040"), key=len)
        label = re.sub(rf"の?[(（]?(?:{'|'.join(reversed(ends))})[)）]?(?:を指定)?", "", label)
    return label.strip(" :：-")


def _join_codes(compounds: list[tuple[Slot, ...]]) -> list[tuple[Slot, ...]]:
    """Boxes with one label and dashes between them hold one telephone number, postcode or ISBN."""
    joined: list[tuple[Slot, ...]] = []
    for slots in compounds:
        both = (*joined[-1], *slots) if joined and _follows_a_dash(slots[0].fields[0]) else ()
        fields = tuple(field for slot in both for field in slot.fields)
        alike = {(f.type in BOX_TYPES, f.label, f.context.line, f.context.picker) for f in fields}
        whole = len(both) == 2 and not any(slot.parts for slot in both)
        if whole and len(alike) == 1 and fields[0].type in BOX_TYPES and len(fields) <= _MAX_CODE:
            joined[-1] = (Slot(fields),)
        else:
            joined.append(slots)
    return joined


def _join_dates(fields: list[Field]) -> list[Slot]:
    parts = [_date_part(field) for field in fields]
    slots, i = [], 0
    while i < len(fields):
        era = parts[i] == "era"
        found = _date_at(fields[i + era : i + era + 3], parts[i + era : i + era + 3])
        found = ("era", *found) if era and found else found
        slots.append(Slot(tuple(fields[i : i + max(len(found), 1)]), found))
        i += max(len(found), 1)
    return slots


def _date_at(fields: list[Field], parts: list[str]) -> tuple[str, ...]:
    """The parts of the date that starts with these fields, if one does."""
    if len(fields) == 3:
        slashed = all(fold(field.context.before) in ("/", ".") for field in fields[1:])
        if set(parts) == _PARTS:
            return tuple(parts)
        if slashed and (parts[0] == "year" or _width(fields[0]) == "4"):
            return ("year", "month", "day")
        if slashed and fields[2].layout:
            return tuple(_INITIALS[part[0]] for part in re.findall("y+|m+|d+", fields[2].layout))
        if len({field.context.line for field in fields}) == 1 and "month" in parts:
            guessed = [
                p or _BY_WIDTH.get(_width(f), "") for f, p in zip(fields, parts, strict=True)
            ]
            if set(guessed) == _PARTS:
                return tuple(guessed)
    if set(parts[:2]) != {"year", "month"}:
        return ()
    stems = [[w for w in name_words(f.name) if not meaning(w) & _PARTS] for f in fields[:2]]
    together = fields[0].context.line == fields[1].context.line or [] != stems[0] == stems[1]
    return tuple(parts[:2]) if together else ()


def _width(box: Field) -> str:
    return str(box.max_length or box.controls[0].element.attr("size")) if not box.options else ""


def _date_part(field: Field) -> str:
    if field.type not in ("select", "text", "number", "tel") or field.multiple or field.layout:
        return ""
    shown = [option.label for option in field.options[-_SAMPLE:]]
    if any(label in ERAS for label in shown):
        return "era"
    context = field.context
    suffix = context.after[:1] if not context.after[:1].isascii() else ""
    for hint in (suffix, field.prompt, *reversed(name_words(field.name)), field.label):
        if hint and len(part := meaning(hint) & _PARTS) == 1:
            return min(part)
    if shown and all(re.match(r"(19|20)\d\d(?!\d)", label) for label in shown[-2:]):
        return "year"
    last = fold(shown[-1]) if shown else ""
    if len(field.options) in (12, 13) and (last in ("12", "12月") or month_named(last) == 12):
        return "month"
    return "day" if len(field.options) in (31, 32) and last in ("31", "31日") else ""


def _is_range(
    low: Slot, high: Slot, following: Slot | None, pairs: set[str], touching: bool
) -> bool:
    """`pairs` are the headings that have two fields to themselves."""
    a, b = low.fields[-1], high.fields[0]
    if low.parts != high.parts or not (low.parts or _alike(a, b)):
        return False
    topic = meanings(f"{low.label} | {a.context.heading} | {a.name}")
    is_typed = a.data_type != "string" or b.layout
    ordered = low.parts or is_typed or topic & {"quantity", "date", "year"}
    if "place" in topic and not ordered:
        return False
    if _named_ends(low.fields[0].name, b.name, bool(ordered)):
        return True
    if not touching:
        return False
    one_line = a.context.line == b.context.line
    between = fold(f"{a.context.after} {b.context.before}")
    if any(tilde in between for tilde in _TILDES) and (one_line or low.label == high.label):
        return True
    if "low" in _end(low) and "high" in _end(high):
        return bool(ordered) or (one_line and low.label == high.label) or a.context.heading in pairs
    # The parts of a telephone number or a code are joined by the same marks as a range's ends.
    if "code" in topic:
        return False
    if b.label_source == "before" and meaning(b.label) >= {"joiner", "high"}:
        return True
    if one_line and "joiner" in (glue := meaning(without_currency(b.context.before))):
        opened = "low" in meaning(low.label.rpartition(" ")[2])
        return bool(ordered) or opened or "high" in glue
    dashed = one_line and _follows_a_dash(b) and not _follows_a_dash(low.fields[0])
    third = following and _follows_a_dash(following.fields[0])
    return bool(dashed and ordered and not third)


def _alike(a: Field, b: Field) -> bool:
    if a.type != b.type or a.multiple or a.context.picker or b.context.picker:
        return False
    if a.type == "select":
        return len({_date_part(a), _date_part(b)} - {""}) < 2 and all(
            any(re.search(r"\d", o.label) for o in f.options[-_SAMPLE:]) for f in (a, b)
        )
    return a.type in BOX_TYPES and a.type not in ("password", "email", "textarea")


def _named_ends(low: str, high: str, ordered: bool) -> bool:
    """Whether two names differ only as `price_min` and `price_max`, or `mincost` and `maxcost`."""
    first, second = name_words(low), name_words(high)
    changed = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(changed) != 1:
        return False
    a, b = changed[0]
    if "low" in meaning(a) and "high" in meaning(b):
        return ordered or len(first) > 1 or a != "from"
    words = (("min", "max"), ("from", "to"), ("start", "end"))
    return any(x in a and a.replace(x, y) == b for x, y in words)


def _end(slot: Slot) -> frozenset[str]:
    first, last = slot.fields[0], slot.fields[-1]
    before, after = first.context.before, last.context.after
    return meanings(f"{first.label} | {before} | {first.prompt} | {after}")


def _follows_a_dash(field: Field) -> bool:
    return fold(field.context.before).endswith(tuple(_DASHES))
