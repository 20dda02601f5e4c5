"""Fill a form in from a query and named conditions, and press its search button."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

import msgspec

from tsurube.errors import QueryError
from tsurube.forms.buttons import Button, press, search_buttons
from tsurube.forms.compounds import Slot
from tsurube.forms.controls import Control
from tsurube.forms.entry import Held, choose, enter
from tsurube.forms.fields import Field, Option
from tsurube.forms.form import Form
from tsurube.forms.lexicon import meaning
from tsurube.forms.naming import find_target
from tsurube.forms.open_ends import opened
from tsurube.forms.operators import joined_by_and
from tsurube.forms.submit import form_encoding
from tsurube.forms.targets import Row, Target
from tsurube.forms.widget_state import widget_state
from tsurube.request import Request


class Plan(msgspec.Struct, frozen=True):
    """What to type.

    `typed` maps each parameter's label to its text. `values` has what each control is to hold:
    for a select, radio button or checkbox, the values that are on.
    """

    typed: dict[str, str]
    values: Held


class Pressed(Plan, frozen=True):
    """A plan, and the button that then starts the search. With none, that is the Enter key."""

    button: Button | None

    @property
    def notes(self) -> list[str]:
        notes = [
            f"{control.name or control.type} = {', '.join(held) or '(nothing)'}"
            for control, held in self.values.items()
            if held or control.checked
        ]
        if not self.button:
            return [*notes, "submitted with no button"]
        name = self.button.caption or self.button.element.attr("name") or "the button"
        return [*notes, f'pressed "{name}"']


class Filled(Pressed, frozen=True):
    """The same, and the request that it leads to."""

    request: Request


def fill(form: Form, query: str | None, fields: Sequence[tuple[str, str]] = ()) -> Filled:
    """The plan, and the request that a browser would then send."""
    planned = plan(form, query, fields)
    request, button = press(form.source, planned.values)
    return Filled(planned.typed, planned.values, button, request)


def with_button(form: Form, planned: Plan) -> Pressed:
    """The likeliest button, for a browser, which works out the request by itself."""
    buttons = search_buttons(form.source, planned.values)
    return Pressed(planned.typed, planned.values, buttons[0] if buttons else None)


def plan(form: Form, query: str | None, fields: Sequence[tuple[str, str]] = ()) -> Plan:
    """How a person would fill the form in. Raises QueryError rather than drop a condition."""
    site = urlsplit(form.source.tree.url or "").netloc.rpartition("@")[2] or "the form"
    asked: dict[Target, list[str]] = {}
    if query:
        asked[_main_target(form, site)] = [query]
    for name, value in fields:
        asked.setdefault(find_target(form.targets, name, site, value), []).append(value)
    entries = [e for t, values in asked.items() if t.slots for e in _slot_entries(t, values)]
    taken = {field for slot, _, _ in entries for field in slot.fields}
    held: Held = {field.controls[0]: [""] for field in form.fields if _holds_prompt(field)}
    for row, value, label in _share_rows(asked, taken, site):
        entries.append((Slot((row.box,)), [value], label))
        held |= choose(row.picker, [row.option])
        # Conditions must all hold, whatever the row's operator shows at first.
        if row.joint and row.joint[0] not in taken:
            held |= choose(row.joint[0], [row.joint[1]])
    held = joined_by_and(form.fields, {slot.fields[0] for slot, _, _ in entries}) | held
    for end in _open_ends(asked, taken):
        held |= opened(end)
    owners: dict[Control, str] = {}
    encoding = form_encoding(form.source)
    for slot, values, label in entries:
        for control in (control for field in slot.fields for control in field.controls):
            if control in owners:
                raise QueryError(
                    f'"{owners[control]}" and "{label}" fill the same field. Give one.'
                )
            owners[control] = label
        held |= enter(slot, values, label, encoding)
    for slot, values, _ in entries:
        if values == [query] and (loose := _containing(form, slot.fields[0])):
            held = choose(loose[0], [loose[1]]) | held
    held |= widget_state(form.source, held)
    _turn_on({field.context.switch: field.label for s, _, _ in entries for field in s.fields}, held)
    return Plan({t.parameter.label: " ".join(values) for t, values in asked.items()}, held)


def _open_ends(asked: Iterable[Target], taken: set[Field]) -> list[Slot]:
    """The ends of the ranges that were asked for by their other end alone."""
    ranges = (target.slots if target.parameter.range else target.whole for target in asked)
    return [end for ends in ranges for end in ends if end.end and taken.isdisjoint(end.fields)]


def _containing(form: Form, box: Field) -> tuple[Field, Option] | None:
    """The "contains" of an operator that stands at "=" before a box. A query is no whole value."""
    menu = form.fields[form.fields.index(box) - 1]
    options = menu.options if menu.context.operator and menu.usable else []
    chosen = [o for o in options if [o.value] == menu.controls[0].initial]
    if not any("=" in (o.value, o.label) or "equals" in meaning(o.label) for o in chosen):
        return None
    loose = (o for o in options if "%" in o.label or "contains" in meaning(o.label))
    option = next((o for o in loose if "not" not in o.label.lower()), None)
    return (menu, option) if option else None


def _holds_prompt(field: Field) -> bool:
    """Whether a box starts with text that a click wipes. Left there, it would be searched for."""
    if field.type != "text" or not (field.default and field.name and field.usable):
        return False
    element = field.controls[0].element
    script = element.attr("onfocus") or element.attr("onclick") or ""
    wipes = re.search(r"value\s*=\s*(['\"])\1", script)
    return bool(wipes or (script and field.label_source == "value"))


def _turn_on(switches: dict[Control | None, str], held: Held) -> None:
    """A site ignores the box in "( ) Author [    ]" unless its radio button is on."""
    for switch, label in switches.items():
        if switch is None or switch.disabled or held.get(switch):
            continue
        rivals = (c for c in held if c.type == switch.type == "radio" and c.name == switch.name)
        if switch in held or next(rivals, None):
            raise QueryError(
                f'the form cannot search by "{label}" and the other conditions at once.'
            )
        held[switch] = [switch.value]


def _main_target(form: Form, site: str) -> Target:
    for target in form.targets:
        if target.parameter.main:
            return target
    labels = ", ".join(parameter.label for parameter in form.parameters) or "none"
    raise QueryError(
        f"{site} has no free-text box for the query. Name a field with --field LABEL=VALUE.\n"
        f"Its fields: {labels}"
    )


def _slot_entries(target: Target, values: list[str]) -> list[tuple[Slot, list[str], str]]:
    label = target.parameter.label
    if not target.parameter.range:
        return [(target.slots[0], values, label)]
    entries = []
    for value in values:
        ends = [end.strip() for end in re.split(r"\.\.|[~～〜]", value)]
        if len(ends) > 2 or not any(ends):
            raise QueryError(f'"{label}" takes low..high, low.., ..high or one value: "{value}".')
        if _is_reversed(ends[0], ends[-1]):
            raise QueryError(f'"{label}" takes its low end first: {ends[-1]}..{ends[0]}.')
        halves = zip(target.slots, (ends[0], ends[-1]), ("from", "to"), strict=True)
        entries += [(slot, [end], f"{label} ({side})") for slot, end, side in halves if end]
    return entries


def _is_reversed(low: str, high: str) -> bool:
    if all(re.fullmatch(r"-?\d{1,15}(\.\d+)?", end) for end in (low, high)):
        return float(low) > float(high)
    return all(re.fullmatch(r"\d{4}(-\d\d){1,2}", end) for end in (low, high)) and low > high


def _share_rows(
    asked: dict[Target, list[str]], taken: set[Field], site: str
) -> list[tuple[Row, str, str]]:
    """A row for each condition that goes through a pull-down."""
    wanted = [
        (target, value) for target, values in asked.items() if target.rows for value in values
    ]
    seats: dict[Field, tuple[Row, int]] = {}

    def seat(i: int, tried: set[Field]) -> bool:
        rows = [r for r in wanted[i][0].rows if r.box not in taken and r.picker not in taken]
        # Rows are filled from the top, since some sites stop reading at the first empty one.
        for row in sorted(rows, key=lambda row: row.box in seats):
            if row.box not in tried:
                tried.add(row.box)
                if row.box not in seats or seat(seats[row.box][1], tried):
                    seats[row.box] = (row, i)
                    return True
        return False

    for i, (target, _) in enumerate(wanted):
        if not seat(i, set()):
            count = len({row.box for row in target.rows})
            raise QueryError(
                f'{site} has no box left for "{target.parameter.label}": it shares '
                f"{count} {'boxes' if count > 1 else 'box'} with the other conditions. "
                "Give fewer of them."
            )
    return [(row, wanted[i][1], wanted[i][0].parameter.label) for row, i in seats.values()]
