"""Lift the limit that a form sets at first on the end of a range that was left open."""

import re

from tsurube.forms.compounds import Slot
from tsurube.forms.dates import ERAS
from tsurube.forms.entry import Held, choose
from tsurube.forms.fields import Field, Option
from tsurube.forms.lexicon import meaning
from tsurube.forms.naming import amount_in


def opened(end: Slot) -> Held:
    """What an end's controls hold when they limit nothing, or as little as the form allows."""
    parts = dict(zip(end.parts, end.fields, strict=False))
    if not _sets_a_limit(parts.get("year", end.fields[0]), end.end):
        return {}
    held: Held = {}
    for field in end.fields:
        if field.options:
            held |= choose(field, [_loosest(field.options, end.end)])
        else:
            bound = field.minimum if end.end == "low" else field.maximum
            needs_a_value = bound is not None and (field.required or field.type == "range")
            held[field.controls[0]] = [str(bound) if needs_a_value else ""]
    return held


def _sets_a_limit(field: Field, end: str) -> bool:
    """A prompt such as "Year" or "No max" sets none, and nor does "from 0"."""
    chosen = (option for option in field.options if option.value == field.default)
    shown = next((option.label for option in chosen if not _is_blank(option)), "")
    shown = shown if field.options else str(field.default)
    return bool(re.search(r"\d|元", shown)) and (end, shown) != ("low", "0")


def _is_blank(option: Option) -> bool:
    return not (option.value and option.label.strip("-‐ ")) or "any" in meaning(option.label)


def _loosest(options: list[Option], end: str) -> Option:
    """The blank option, or else the one at that end of the list, whichever way it runs."""
    if blank := next(filter(_is_blank, options), None):
        return blank
    sizes = [size for option in options if (size := _size(option.label)) is not None]
    descends = bool(sizes) and sizes[0] > sizes[-1]
    return options[0] if (end == "low") != descends else options[-1]


def _size(label: str) -> float | None:
    """The number that an option shows. An era's years come after those of the era before."""
    began = next((start.year for era, start in ERAS.items() if era in label), 0)
    number = amount_in(label)
    return began + float(number or 0) if number or began else None
