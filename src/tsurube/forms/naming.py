"""Find the field or the option that a person has named, or say what they could have named."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tsurube.errors import QueryError
from tsurube.forms.controls import CHECK_TYPES
from tsurube.forms.fields import BOX_TYPES, Field, Option
from tsurube.forms.labels.wording import gist, tidy
from tsurube.forms.lexicon import meanings, words_meaning
from tsurube.forms.targets import Target
from tsurube.html import is_shown
from tsurube.words import bare, fold, name_parts

# An error lists this many choices: enough for a list of prefectures or states.
_MAX_LISTED = 60
# Looking for a near miss costs about 20 µs a choice.
_MAX_COMPARED = 5000
_ENDS = ("low", "high")
# No name of a part is longer.
_MAX_NAME = 60


def find_target(targets: list[Target], name: str, site: str, value: str = "") -> Target:
    """The target with this key, label or control name. The value may settle which is meant."""
    found = _named(targets, name) or _part_named(targets, name) or _named(targets, tidy(name))
    if len(found) == 1 and not _could_take(found[0], value):
        # In "Search [category] [box]" the box has that label too, though it is listed otherwise.
        boxes = [t for t in targets if t.slots and t.field.type in BOX_TYPES and t.aliases]
        found = [t for t in boxes if bare(t.field.label) == bare(name) and not t.part] or found
    if len(found) > 1:
        found = [t for t in found if is_shown(t.field.controls[0].element)] or found
        found = [t for t in found if _could_take(t, value)] or found
    if len(found) == 1:
        return _fitting(found[0], value, targets)
    if found:
        choices = _listing([_unmistakable(t, targets) for t in found[:_MAX_LISTED]], len(found))
        raise QueryError(f'{site} has several fields "{name}". Name one of: {choices}')
    labels = [target.parameter.label for target in targets if target.listed]
    raise QueryError(
        f'{site} has no field "{name}".{_suggestion(name, labels)}\nIts fields: {_listing(labels)}'
    )


def further_names(targets: list[Target]) -> list[str]:
    """The labels of what is no parameter, such as one end of a range or a row of checkboxes."""
    unlisted = (target for target in targets if target.aliases and not target.listed)
    names = (name for target in unlisted for name in _own_names(target) if bare(name))
    listed = {target.parameter.label for target in targets if target.listed}
    return [name for name in dict.fromkeys(names) if name not in listed]


def end_named(name: str) -> tuple[str, str] | None:
    """The "low" or "high" in a name such as "Min price" or "Filed to", and the rest of it."""
    return next(((end, rest.strip()) for end in _ENDS for rest in _less(name, end) if rest), None)


def _less(name: str, part: str) -> Iterator[str]:
    """What is left of a name that begins or ends with a word for a part."""
    folded = " ".join(name_parts(name[:_MAX_NAME]))
    for start, end in words_meaning(part).spans(folded) if part else []:
        if start == 0 or end == len(folded):
            yield folded[:start] + folded[end:]


def _named(targets: list[Target], name: str) -> list[Target]:
    """The targets that answer to a name, in the closest way in which any does."""
    listed = [target for target in targets if target.listed]
    shown = [target for target in targets if target.listed or target.aliases]
    ways: list[tuple[list[Target], Callable[[Target], Iterable[str]], Callable[[str], str]]] = [
        (listed, lambda t: [t.parameter.key], str),
        (listed, lambda t: [t.parameter.label], _plain),
        (shown, lambda t: [t.parameter.key], str),
        (listed, lambda t: [t.parameter.label], bare),
        (shown, lambda t: [t.parameter.key], _plain),
        (listed, _own_names, bare),
        (shown, _own_names, bare),
        (listed, lambda t: map(_without_remark, _own_names(t)), bare),
        (listed, _under_headings, bare),
        (shown, _under_headings, bare),
        (listed, _other_names, bare),
        (listed, lambda t: map(_without_remark, [*_own_names(t), *_other_names(t)]), gist),
        (targets, lambda t: [t.parameter.key], _plain),
        (targets, lambda t: [f"{t.field.label} ({t.parameter.key})"], _plain),
    ]
    for among, names, key in ways:
        if (wanted := key(name)) and (found := [t for t in among if wanted in map(key, names(t))]):
            return found
    return _headed(listed, name)


def _own_names(target: Target) -> list[str]:
    return [target.parameter.label, *target.aliases]


def _under_headings(target: Target) -> Iterator[str]:
    """Such as "Owner Last name" and "Last name (Owner)"."""
    for heading in target.field.context.headings:
        for own in _own_names(target):
            yield from (f"{heading} {own}", f"{own} {heading}")


def _other_names(target: Target) -> list[str]:
    """What else is written at a field: a close rival for its label, its prompt, its tooltip."""
    if not target.slots:
        return []
    field = target.field
    names = [*field.context.other_names, field.controls[0].element.attr("title") or ""]
    if not field.options or field.options[0].value in ("", "0", "-1"):
        names.append(field.prompt)
    if field.label_source == "value" or meanings(str(field.default)) & {"prompt"}:
        names.append(str(field.default))
    # "Party size: Adults" and "Title - Lot" are a heading and a label in one text.
    names.append(re.split(r"[:：] ?| [-–] ", field.label)[-1])
    if field.label and field.label in field.context.before:
        names.append(field.context.before)
    return names


def _headed(listed: list[Target], name: str) -> list[Target]:
    """The one parameter under a heading. A heading over several names none."""
    under = [t for t in listed if t.slots and bare(name) in map(bare, t.field.context.headings)]
    if len(under) > 1:
        # Tick boxes and shortcuts such as "Last week" only qualify what is typed beside them.
        under = [t for t in under if t.field.type not in CHECK_TYPES]
    return under if len(under) == 1 else []


def _part_named(targets: list[Target], name: str) -> list[Target]:
    """The part that a name such as "Min price", "Filed to" or 発売日（年） asks for."""
    for part in dict.fromkeys(target.part for target in targets if target.part != "era"):
        for rest in _less(name, part):
            having = {t.whole for t in targets if t.part == part}
            wholes = [t for t in targets if t.slots in having]
            wholes = _named(wholes, rest) if rest else wholes
            if not wholes and part not in _ENDS:
                wholes = _part_named([t for t in targets if t.part in ("", *_ENDS)], rest)
            slots = {whole.slots for whole in wholes}
            if found := [t for t in targets if t.part == part and t.whole in slots]:
                return found
    return []


def _could_take(target: Target, value: str) -> bool:
    """False for a choice that has no such option."""
    if not (value and target.slots) or target.parameter.range or not target.parameter.options:
        return True
    try:
        find_option(target.field, value, "")
    except QueryError:
        return False
    return True


def _fitting(target: Target, value: str, targets: list[Target]) -> Target:
    """The label of a part names the whole, if the value is a whole range or a whole date."""
    if target.part in _ENDS:
        is_whole = ".." in value
    else:
        is_whole = bool(target.part and re.match(r"\d{4}-\d\d", value))
    if not is_whole:
        return target
    return _fitting(next(t for t in targets if t.slots == target.whole), value, targets)


def _unmistakable(target: Target, targets: list[Target]) -> str:
    label = target.parameter.label
    return label if _named(targets, label) == [target] else target.parameter.key


def find_option(field: Field, wanted: str, label: str) -> Option:
    """The option with this label or value. A label wins, since that is what a person sees."""
    ways: list[tuple[Callable[[Option], str], Callable[[str], str]]] = [
        (lambda o: o.label, str),
        (lambda o: o.value, str),
        (lambda o: o.label, _plain),
        (lambda o: o.value, _plain),
        (lambda o: _without_remark(o.label), _unadorned),
        # For screen readers, each option may repeat the name of its group.
        (lambda o: o.label.removeprefix(field.label).lstrip(" :："), _plain),
    ]
    if re.fullmatch(r"\d[\d,.]*[万億]?", fold(wanted)):
        ways.append((lambda o: o.label, amount_in))
    for name, key in ways:
        sought = key(wanted)
        found = {o.value: o for o in field.options if key(name(o)) == sought}
        if len(found) == 1 and (sought or not wanted):
            return next(iter(found.values()))
        if found and sought:
            choices = _listing([f"{option.value} ({option.label})" for option in found.values()])
            raise QueryError(f'"{label}" has several options "{wanted}". Give a value: {choices}')
    labels = [option.label or option.value for option in field.options]
    raise QueryError(
        f'"{label}" has no option "{wanted}".{_suggestion(wanted, labels)}\n'
        f"Its options: {_listing([label for label in labels if label])}"
    )


def _plain(text: str) -> str:
    return fold(text).rstrip(": ")


def _unadorned(text: str) -> str:
    """Without the dashes and bullets that indent an option. `C++` must stay apart from `C`."""
    return re.sub(r"^(?:[\s・>|├└─*]|-(?!\d))+|[\s-]+$|\s", "", _plain(text))


def _without_remark(text: str) -> str:
    return re.sub(r"[(（\[【][^()（）\[【]*[)）\]】]\s*$", "", text)


def amount_in(text: str) -> str:
    """The one number in a text such as `1,000円`, `7.5万円以上` or `03`; "" if there is none."""
    from tsurube.values.numerals import NUMERAL, read_numeral  # Slow to import, seldom needed.

    found = re.fullmatch(rf"\D{{0,8}}?({NUMERAL})[^\dk]{{0,12}}", fold(text))
    # In a list of amounts, 1,000 and 1.000 are both a thousand.
    mark = "," if found and found[1][-4:-3] == "." else "."
    number = read_numeral(found[1], mark) if found else None
    return "" if number is None else f"{number.normalize():f}"


def _suggestion(name: str, choices: Sequence[str]) -> str:
    from difflib import get_close_matches  # Only an error needs it.

    folded = {fold(choice): choice for choice in choices[:_MAX_COMPARED]}
    close = get_close_matches(fold(name), folded, 1)
    return f' Did you mean "{folded[close[0]]}"?' if close else ""


def _listing(choices: Sequence[str], count: int = 0) -> str:
    """`count` is how many there are, if only the first are given."""
    left = (count or len(choices)) - _MAX_LISTED
    more = f" and {left:,} more" if left > 0 else ""
    return ", ".join(choices[:_MAX_LISTED]) + more or "none"
