"""A form as an API: what a person can ask for, and the fields that each answer goes in."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from tsurube.forms.checkboxes import other_views
from tsurube.forms.compounds import Slot, find_compounds, range_label
from tsurube.forms.fields import Bound, Field, Option
from tsurube.forms.lexicon import meaning, meanings
from tsurube.forms.query_box import main_box
from tsurube.words import bare

YEAR_MONTH = r"\d{4}-\d{2}"
# A generated name longer than this tells a reader less than a number does.
_MAX_SHOWN_KEY = 20
_GENERAL = frozenset(("search", "keyword"))


class Parameter(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that can be asked for. A `range` takes `low..high`; `main` takes the query."""

    key: str
    label: str
    data_type: str = "string"
    range: bool = False
    multiple: bool = False
    role: str | None = None
    options: tuple[Option, ...] = ()
    required: bool = False
    minimum: Bound = None
    maximum: Bound = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    main: bool = False


class Row(msgspec.Struct, frozen=True, eq=False):
    """A box, and the option of its pull-down that gives it one meaning.

    `joint` is the operator that joins it to the row above, with its option for "and".
    """

    box: Field
    picker: Field
    option: Option
    joint: tuple[Field, Option] | None


class Target(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A parameter and where its value goes: in `slots`, or in any one of `rows`.

    One that is not `listed` is a part of another, and is reached only by naming it.
    """

    parameter: Parameter
    slots: tuple[Slot, ...] = ()
    rows: tuple[Row, ...] = ()
    aliases: tuple[str, ...] = ()
    listed: bool = True


def find_targets(fields: list[Field]) -> list[Target]:
    """Everything in a form that can be named."""
    usable = [field for field in fields if field.usable]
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
    targets += [_plain(f, listed=False) for f in fields if f.type == "hidden" and f.name]
    targets = _with_unique_labels(_with_unique_keys(targets))
    return targets + [
        Target(Parameter("", field.label), (Slot((field,)),), listed=False)
        for field in other_views(usable)
    ]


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
    return Parameter(
        key, field.label, field.data_type, False, field.multiple, field.role, options,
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
            own = (slot.label, slot.fields[0].context.before, f"{label} {end}")
            yield Target(replace(half, key=key, label=f"{label} ({end})"), (slot,), (), own, False)
    parts = (field for slot in slots if len(slot.fields) > 1 for field in slot.fields)
    yield from (_plain(field, listed=False) for field in parts)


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


def _with_unique_keys(targets: list[Target]) -> list[Target]:
    keys = _numbered([target.parameter.key for target in targets], "{}#{}")
    return [
        t if key == t.parameter.key else replace(t, parameter=replace(t.parameter, key=key))
        for t, key in zip(targets, keys, strict=True)
    ]


def _with_unique_labels(targets: list[Target]) -> list[Target]:
    """Of the parameters that share a label, a lone box keeps it; the others say what they are."""
    listed = [target for target in targets if target.listed]
    shown = Counter(target.parameter.label for target in listed)
    labels = [_own_label(target, shown[target.parameter.label] > 1) for target in listed]
    names = [bare(label) for label in labels]
    firsts = dict(zip(reversed(names), reversed(listed), strict=True))
    ranks = [(name, _rank(t, firsts[name] is t)) for name, t in zip(names, listed, strict=True)]
    counts, best, seen = Counter(ranks), dict(sorted(ranks)), Counter[str]()
    for i, (target, (name, rank)) in enumerate(zip(listed, ranks, strict=True)):
        if (rank < best[name] or counts[name, rank] > 1) and labels[i] != target.parameter.key:
            key, seen[name] = target.parameter.key, seen[name] + 1
            labels[i] = f"{labels[i]} ({key if len(key) <= _MAX_SHOWN_KEY else seen[name]})"
    renamed = dict(zip(listed, _numbered(labels, "{} ({})"), strict=True))
    return [
        replace(t, parameter=replace(t.parameter, label=label))
        if (label := renamed.get(t) or t.parameter.label or t.parameter.key) != t.parameter.label
        else t
        for t in targets
    ]


def _own_label(target: Target, shared: bool) -> str:
    label = target.parameter.label
    if target.slots and target.slots[0].fields[0].context.operator and (shared or not label):
        return f"{label} (operator)" if label else "Operator"
    return label or ("Query" if target.parameter.main else target.parameter.key)


def _rank(target: Target, is_first: bool) -> int:
    kind = target.slots[0].fields[0].type if target.slots else ""
    # In "Kind [select] [box]" the name may mean either, unless it is a word like "Search".
    if kind == "select" and is_first and not meanings(target.parameter.label) & _GENERAL:
        return 3
    return {"checkbox": 0, "radio": 0, "select": 1, "": 2}.get(kind, 3)


def _numbered(names: list[str], layout: str) -> list[str]:
    """The names, with a number added to each repeat."""
    taken, counts, unique = set(names), Counter[str](), []
    for name in names:
        counts[name] += 1
        numbered = name
        if counts[name] > 1:
            while (numbered := layout.format(name, counts[name])) in taken:
                counts[name] += 1
        unique.append(numbered)
    return unique
