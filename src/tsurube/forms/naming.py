"""Find the field or the option that a person has named, or say what they could have named."""

import re
from collections.abc import Callable, Iterable, Sequence

from tsurube.errors import QueryError
from tsurube.forms.fields import Field, Option
from tsurube.forms.parameters import Target
from tsurube.words import bare, fold

# An error lists this many choices: enough for a list of prefectures or states.
_MAX_LISTED = 60
# Looking for a near miss costs about 20 µs a choice.
_MAX_COMPARED = 5000


def find_target(targets: list[Target], name: str, site: str) -> Target:
    """The target with this key, label or control name. Closer matches come first."""
    listed = [target for target in targets if target.listed]
    shown = [t for t in targets if t.rows or t.slots[0].fields[0].type != "hidden"]
    ways: list[tuple[list[Target], Callable[[Target], Iterable[str]], Callable[[str], str]]] = [
        (listed, lambda t: [t.parameter.key], str),
        (listed, lambda t: [t.parameter.label], _plain),
        (shown, lambda t: [t.parameter.key], str),
        (shown, lambda t: [t.parameter.key], _plain),
        (listed, lambda t: [t.parameter.label], bare),
        (shown, lambda t: [t.parameter.label, *t.aliases], bare),
        (listed, lambda t: [_without_remark(t.parameter.label)], bare),
        (targets, lambda t: [t.parameter.key], _plain),
    ]
    for among, names, key in ways:
        wanted = key(name)
        found = [t for t in among if wanted and wanted in map(key, names(t))]
        if len(found) == 1:
            return found[0]
        if found:
            choices = _listing([t.parameter.label if t.listed else t.parameter.key for t in found])
            raise QueryError(f'{site} has several fields "{name}". Name one of: {choices}')
    labels = [target.parameter.label for target in listed]
    raise QueryError(
        f'{site} has no field "{name}".{_suggestion(name, labels)}\nIts fields: {_listing(labels)}'
    )


def find_option(field: Field, wanted: str, label: str) -> Option:
    """The option with this label or value. A label wins, since that is what a person sees."""
    ways: list[tuple[Callable[[Option], str], Callable[[str], str]]] = [
        (lambda o: o.label, str),
        (lambda o: o.value, str),
        (lambda o: o.label, _plain),
        (lambda o: o.value, _plain),
        (lambda o: _without_remark(o.label), _unadorned),
    ]
    if re.fullmatch(r"\d[\d,.]*[万億]?", fold(wanted)):
        ways.append((lambda o: o.label, _amount))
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
    return re.sub(r"[(（][^()（）]*[)）]\s*$", "", text)


def _amount(text: str) -> str:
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


def _listing(choices: Sequence[str]) -> str:
    more = f" and {len(choices) - _MAX_LISTED:,} more" if len(choices) > _MAX_LISTED else ""
    return ", ".join(choices[:_MAX_LISTED]) + more or "none"
