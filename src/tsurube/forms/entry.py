"""Turn one typed value into what its controls must hold, or refuse what they would spoil."""

import re
from contextlib import suppress
from datetime import date

from msgspec.structs import replace

from tsurube.errors import QueryError
from tsurube.forms.compounds import Slot
from tsurube.forms.controls import Control
from tsurube.forms.dates import ERAS, in_era, in_layout, month_named
from tsurube.forms.fields import Field, Option
from tsurube.forms.lexicon import meaning
from tsurube.forms.naming import find_option
from tsurube.forms.sanitise import sanitise
from tsurube.html import fold, missing_characters

Held = dict[Control, list[str]]
_EXAMPLES = {
    "number": "a number",
    "range": "a number on its scale",
    "date": "a date such as 2024-03-01",
    "month": "a month such as 2024-03",
    "week": "a week such as 2024-W09",
    "time": "a time such as 09:30",
    "datetime-local": "a date and time such as 2024-03-01T09:30",
    "color": "a colour such as #336699",
}


def enter(slot: Slot, values: list[str], label: str, encoding: str) -> Held:
    """What a slot's controls hold once they are given these values."""
    field = slot.fields[0]
    if len(values) > 1 and not field.multiple:
        raise QueryError(f'"{label}" takes one value, but was given {len(values)}.')
    if len(slot.parts) == 1:
        return _date_part(slot, values[0], label, encoding)
    if slot.parts:
        return _split_date(slot, values[0], label, encoding)
    if len(slot.fields) > 1:
        return _split_code(slot, values[0], label, encoding)
    if field.data_type == "boolean":
        box = field.controls[0]
        return {box: [box.value] if _is_on(field, values[0], label) else []}
    if field.data_type == "choice":
        return choose(field, [find_option(field, value, label) for value in values])
    value = values[0]
    if slot.layout and not field.layout:
        field = replace(field, data_type="date", layout=slot.layout)
    if field.data_type == "date" and (day := _end_of_period(value, slot.end)):
        value = day.isoformat()
    return {field.controls[0]: [_typed(field, value, label, encoding)]}


def choose(field: Field, options: list[Option]) -> Held:
    """What a field's controls hold when just these options are on."""
    if field.type == "select":
        return {field.controls[0]: list(dict.fromkeys(option.value for option in options))}
    chosen = set(options)
    pairs = zip((c for c in field.controls if not c.disabled), field.options, strict=True)
    held = {control: [control.value] if option in chosen else [] for control, option in pairs}
    if field.type == "radio":
        return dict([next(pair for pair in held.items() if pair[1])])
    return held


def _is_on(field: Field, value: str, label: str) -> bool:
    senses = meaning(value)
    own = {fold(text) for option in field.options for text in (option.value, option.label)}
    if senses & {"yes", "no"} or fold(value) in own:
        return "no" not in senses
    raise QueryError(f'"{label}" is a checkbox: give it yes or no, not "{value}".')


def _typed(field: Field, value: str, label: str, encoding: str) -> str:
    if field.layout and (day := _day(value)):
        value = in_layout(day, field.layout)
    if field.type in _EXAMPLES and value:
        value = _well_formed(field, value, label)
    elif field.type != "textarea":
        # Browsers paste a line break as a space; dropping it would join two words.
        value = re.sub(r"[\r\n]+", " ", value)
    if missing := missing_characters(value, encoding):
        raise QueryError(
            f'the form is sent in {encoding}, which has no "{missing}". Spell "{value}" without it.'
            " If the site really takes another encoding, pass --encoding NAME."
        )
    # Browsers count UTF-16 code units.
    length = len(value.encode("utf-16-le", "surrogatepass")) // 2
    if field.max_length is not None and length > field.max_length:
        raise QueryError(f'"{label}" takes at most {field.max_length} characters, not {length}.')
    if value and length < (field.min_length or 0):
        raise QueryError(f'"{label}" takes at least {field.min_length} characters, not {length}.')
    return value


def _well_formed(field: Field, value: str, label: str) -> str:
    plain = fold(value).upper() if field.type != "color" else value
    if field.type == "date" and (day := any_day(value)):
        plain = day.isoformat()
    held = sanitise(field.controls[0].element, field.type, plain)
    moved = field.type in ("range", "color") and fold(held) != fold(plain)
    if not held or moved:
        raise QueryError(f'"{label}" takes {_EXAMPLES[field.type]}, not "{value}".')
    for bound, sign, word in ((field.minimum, -1, "least"), (field.maximum, 1, "most")):
        if isinstance(bound, str):
            beyond = held < bound if sign < 0 else held > bound
        else:
            beyond = bound is not None and (float(held) - bound) * sign > 0
        if beyond:
            raise QueryError(f'"{label}" must be at {word} {bound}, not {value}.')
    return held


def _day(value: str) -> date | None:
    """A date with the year first, the only order that cannot be misread."""
    if found := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", fold(value)):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    return None


def any_day(value: str) -> date | None:
    """A date in any writing that can be read in one way only, such as 3 March 2024."""
    if day := _day(value):
        return day
    from tsurube.values import parse_value  # Slow to import, seldom needed.

    found = parse_value(value)
    return found if isinstance(found, date) else None


def _end_of_period(value: str, end: str) -> date | None:
    """A year or a month stands for its first day at a range's low end, and its last at the high."""
    found = re.fullmatch(r"([12]\d{3})年?(?:[-/.年](0?[1-9]|1[0-2])月?)?", fold(value))
    if not (found and end):
        return None
    year = int(found[1])
    if end == "low":
        return date(year, int(found[2] or 1), 1)
    from calendar import monthrange  # Slow to import, seldom needed.

    month = int(found[2] or 12)
    return date(year, month, monthrange(year, month)[1])


def _date_part(slot: Slot, value: str, label: str, encoding: str) -> Held:
    """One part of a split date. A month may be given by its number or its name, in any language."""
    field, part, folded = slot.fields[0], slot.parts[0], fold(value).rstrip(".")
    number = int(found[1]) if (found := re.fullmatch(r"(\d{1,4})[年月日]?", folded)) else 0
    if part == "month" and not number:
        number = month_named(folded)
    if not field.options:
        named_month = number and not folded.isdecimal()
        return enter(Slot((field,)), [str(number) if named_month else value], label, encoding)
    if 0 < number <= {"year": 9999, "month": 12, "day": 31}.get(part, 0):
        day = date(number if part == "year" else 2000, number if part == "month" else 12, 1)
        return choose(field, [_date_option(field, part, number, day, label)])
    return choose(field, [find_option(field, value, label)])


def _split_code(slot: Slot, value: str, label: str, encoding: str) -> Held:
    parts = re.split(r"[-‐−－ー\s]+", value.strip())
    if len(parts) != len(slot.fields):
        raise QueryError(f'"{label}" takes {len(slot.fields)} parts joined by "-", not "{value}".')
    pairs = zip(slot.fields, parts, strict=True)
    return {field.controls[0]: [_typed(field, part, label, encoding)] for field, part in pairs}


def _split_date(slot: Slot, value: str, label: str, encoding: str) -> Held:
    whole = "day" in slot.parts
    day = any_day(value) if whole else _day(f"{fold(value).removesuffix('月')}-1")
    day = day or _end_of_period(value, slot.end)
    if not day and (first := _end_of_period(value, "low")):
        # A year or a month alone will do where the smaller parts can be left blank.
        given = (
            {"era", "year"} if fold(value).rstrip("年").isdecimal() else {"era", "year", "month"}
        )
        pairs = list(zip(slot.fields, slot.parts, strict=True))
        if not any(field.default for field, part in pairs if part not in given):
            fields, parts = zip(*[pair for pair in pairs if pair[1] in given], strict=True)
            slot, day = Slot(fields, parts), first
    if not day:
        raise QueryError(
            f'"{label}" takes {_EXAMPLES["date" if whole else "month"]}, not "{value}".'
        )
    era, era_year = in_era(day)
    numbers = {"year": era_year if "era" in slot.parts else day.year}
    numbers |= {"month": day.month, "day": day.day}
    held: Held = {}
    for field, part in zip(slot.fields, slot.parts, strict=True):
        name = f"{label} ({part})"
        if part == "era":
            held |= choose(field, [find_option(field, era or str(day.year), name)])
        elif field.options:
            held |= choose(field, [_date_option(field, part, numbers[part], day, name)])
        else:
            number = numbers[part]
            if part == "year" and "era" not in slot.parts:
                number = _year_for(field, day, name)
            written = str(number) if field.type == "number" else f"{number:02}"
            held[field.controls[0]] = [_typed(field, written, name, encoding)]
    return held


def _year_for(box: Field, day: date, label: str) -> int:
    """The year as a box wants it: in the era printed before it, or in as many digits as fit."""
    printed = next((era for era in ERAS if box.context.before.endswith(era)), None)
    if printed and day.year < ERAS[printed].year:
        raise QueryError(f'"{label}" counts from {printed}, which began after {day.year}.')
    if printed:
        return day.year - ERAS[printed].year + 1
    return day.year % 100 if box.max_length == 2 else day.year


def _date_option(field: Field, part: str, number: int, day: date, label: str) -> Option:
    """Options are matched by what they show: values may count months from 0."""
    era, era_year = in_era(day)
    shown = rf"(?<!\d)0?{number}(?!\d)" + ("|^元" if number == 1 else "")
    if part == "year" and era:
        written = "0?1|元" if era_year == 1 else f"0?{era_year}"
        shown += rf"|{era} ?(?:{written})(?!\d)"
    for option in field.options:
        text = fold(option.label)
        if re.search(shown, text) or (part == "month" and month_named(text) == day.month):
            return option
    if part == "month" and len(field.options) in (12, 13):
        return field.options[number - 13]
    return find_option(field, str(number), label)
