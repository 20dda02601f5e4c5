"""A form as an API: what a person can ask for, and the fields that each answer goes in."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from tsurube.forms.checkboxes import other_views
from tsurube.forms.compounds import Slot, find_compounds, range_label
from tsurube.forms.fields import BOX_TYPES, Field, Option
from tsurube.forms.lexicon import meaning, meanings
from tsurube.forms.parameter_labels import with_unique_keys, with_unique_labels
from tsurube.forms.query_box import main_box
from tsurube.forms.targets import Parameter, Row, Target
from tsurube.html import is_hidden
from tsurube.words import bare

__all__ = ["YEAR_MONTH", "Parameter", "Row", "Target", "find_targets"]

YEAR_MONTH = r"\d{4}-\d{2}"


def find_targets(fields: list[Field]) -> list[Target]:
    """Everything in a form that can be named."""
    backstage = _backstage([field for field in fields if field.usable])
    usable = [field for field in fields if field.usable and field not in backstage]
    by_control = {field.controls[0]: field for field in usable}
    pickers = {f: by_control[f.context.picker] for f in usable if f.context.picker in by_control}
    picking, options = set(pickers.values()), _option_targets(pickers, _joints(usable, pickers))
    compounds = find_compounds(usable)
    main = main_box([c[0].fields[0] for c in compounds if len(c) == len(c[0].fields) == 1])
    targets: list[Target] = []
    for slots in compounds:
        first = slots[0].fields[0]
        if len(slots) == 2 or len(slots[0].fields) > 1:
            targets += _compound_targets(slots)
        elif first in pickers:
            targets += _picked(first, pickers[first], options[first], first is main)
        else:
            listed = first not in picking or first.type == "radio"
            targets.append(_plain(first, listed=listed, main=first is main))
    unseen = [f for f in fields if f.name and (f.type == "hidden" or f in backstage)]
    targets += [Target(_parameter(Slot((f,))), (Slot((f,)),), listed=False) for f in unseen]
    targets = with_unique_labels(with_unique_keys(targets))
    return targets + [
        Target(Parameter("", field.label), (Slot((field,)),), (), (field.label,), listed=False)
        for field in other_views(usable)
    ]


def _backstage(fields: list[Field]) -> set[Field]:
    """The fields that only a script uses, which are reached by their controls' names alone.

    A style sheet or a script may well reveal a hidden field, so it is one of these only if it is a
    widget's or has no name of its own.
    """
    found = {field for field in fields if field.context.twin}
    rest = [field for field in fields if field not in found]
    hidden = {f for f in rest if f.type in BOX_TYPES and is_hidden(f.controls[0].element)}
    shown = {field.label for field in rest if field not in hidden}
    # Both ends of a slider share a heading, but two `label` elements with one text are fillers.
    tied = Counter(field.label for field in hidden if field.label_source == "label")
    found |= {field for field in hidden if field.label in shown or tied[field.label] > 1}
    texts = (field for field in rest if field.type == "textarea")
    found |= {field for field in texts if field.controls[0].element.attr("readonly") is not None}
    return found if len(found) < len(fields) else set()


def _plain(field: Field, listed: bool = True, main: bool = False) -> Target:
    slot = Slot((field,))
    parameter = replace(_parameter(slot), main=main)
    return Target(parameter, (slot,), aliases=(field.label,), listed=listed)


def _parameter(slot: Slot) -> Parameter:
    field = slot.fields[0]
    key = field.name or field.controls[0].element.attr("id") or field.type
    if slot.parts:
        required = any(part.required for part in slot.fields)
        if "day" in slot.parts:
            return Parameter(key, slot.label, "date", role="full date", required=required)
        return Parameter(key, slot.label, required=required, pattern=YEAR_MONTH)
    if len(slot.fields) > 1:
        return Parameter(key, slot.label, role=field.role, required=field.required)
    options = tuple(field.options) if field.data_type == "choice" else ()
    data_type = "date" if slot.layout else field.data_type
    return Parameter(
        key, field.label, data_type, False, field.multiple, field.role, options,
        field.required, field.minimum, field.maximum, field.min_length, field.max_length,
        field.pattern,
    )  # fmt: skip


def _compound_targets(slots: tuple[Slot, ...]) -> Iterator[Target]:
    whole = _parameter(slots[0])
    if len(slots) == 1:
        yield Target(replace(whole, key="+".join(f.name for f in slots[0].fields)), slots)
    else:
        label, high = range_label(*slots) or whole.key, _parameter(slots[1])
        topic = meanings(f"{label} {whole.key}")
        data_type = whole.data_type
        if data_type == "string" and not whole.pattern and "date" not in topic:
            data_type = "integer" if "year" in topic else "number"
            data_type = data_type if topic & {"year", "quantity"} else "string"
        both = replace(
            whole,
            key=f"{whole.key}..{high.key}",
            label=label,
            data_type=data_type,
            range=True,
            options=tuple(dict.fromkeys(whole.options + high.options)),
            maximum=high.maximum,
        )
        yield Target(both, slots)
        for slot, half, end in zip(slots, (whole, high), ("from", "to"), strict=True):
            key = "+".join(field.name for field in slot.fields) if slot.parts else half.key
            # What stands before a split date may be the label of its first part.
            before = "" if slot.parts else slot.fields[0].context.before
            own = (slot.label, before, f"{label} {end}")
            half = replace(half, key=key, label=f"{label} ({end})")
            yield Target(half, (slot,), (), own, listed=False, part=slot.end, whole=slots)
    for slot in slots:
        if slot.parts:
            yield from _date_parts(slot)
        elif len(slot.fields) > 1:
            yield from (_plain(field, listed=False) for field in slot.fields)


def _date_parts(date: Slot) -> Iterator[Target]:
    """A part answers to its own label, and to what is printed in it or after it, such as 年."""
    for field, part in zip(date.fields, date.parts, strict=True):
        printed = (field.prompt, field.context.after[:1], part)
        own = [field.label] if field.label != date.label else []
        own += [text for text in printed if part in meaning(text)]
        parameter, slot = _parameter(Slot((field,))), Slot((field,), (part,))
        yield Target(parameter, (slot,), (), tuple(own), listed=False, part=part, whole=(date,))


def _joints(fields: list[Field], pickers: dict[Field, Field]) -> dict[Field, tuple[Field, Option]]:
    """For each row after the first, the AND / OR / NOT between it and the row above."""
    joints: dict[Field, tuple[Field, Option]] = {}
    waiting, started = None, False
    for field in fields:
        if field in pickers:
            joints |= {field: waiting} if waiting and started else {}
            waiting, started = None, True
        elif field.context.operator:
            both = next(
                (option for option in field.options if "and" in meaning(option.label)), None
            )
            waiting = (field, both) if both else waiting
    return joints


def _option_targets(
    pickers: dict[Field, Field], joints: dict[Field, tuple[Field, Option]]
) -> defaultdict[Field, list[Target]]:
    """A target for each meaning that the pull-downs offer, under the first box that has it."""
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for box, picker in pickers.items():
        for option in picker.options:
            if not _is_prompt(option):
                rows[bare(option.label)].append(Row(box, picker, option, joints.get(box)))
    targets: defaultdict[Field, list[Target]] = defaultdict(list)
    for offered in rows.values():
        first = offered[0]
        parameter = replace(
            _parameter(Slot((first.box,))),
            key=f"{first.picker.name}:{first.option.value}",
            label=first.option.label.strip(" -:："),
            multiple=len({row.box for row in offered}) > 1,
            required=False,
        )
        aliases = (first.option.value,)
        targets[first.box].append(Target(parameter, rows=tuple(offered), aliases=aliases))
    return targets


def _is_prompt(option: Option) -> bool:
    """Whether an option, like "-- column --", asks for a choice instead of being one."""
    if not bare(option.label) or (" " in option.label and meaning(option.label) == {"picker"}):
        return True
    senses = meanings(option.label)
    asks = option.label.startswith(("-", "=", "▼")) or bool(senses & {"prompt", "picker"})
    return asks and option.value in ("", "0", "-1") and not senses & {"any", "keyword"}


def _picked(box: Field, picker: Field, options: list[Target], main: bool) -> Iterator[Target]:
    """The options of a box's pull-down. The one chosen at first is what a query searches."""
    preset = next((t for t in options if t.rows[0].option.value == picker.default), None)
    for target in options:
        is_main = main and target is preset
        yield replace(target, parameter=replace(target.parameter, main=True)) if is_main else target
    alone = main and preset is None
    yield _plain(box, listed=alone, main=alone)
