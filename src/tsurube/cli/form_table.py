"""Forms as a person reads them: one at a time, with a command to copy."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from tsurube.cli.output import write
from tsurube.cli.table import print_table
from tsurube.cli.terminal import plain
from tsurube.forms import Parameter
from tsurube.html import fold

Row = dict[str, Any]

_CHOICES_SHOWN = 8
_EXAMPLES = {"date": "2024-03-01", "integer": "1", "number": "1"}
_PAPER_COLUMNS = ("number", "type", "name", "values", "terms", "pointers", "initials")


def print_forms(rows: Iterable[Row], pages: Sequence[str], options: dict[str, Any]) -> int:
    """Returns the number of forms. `options` are those with which the pages were fetched."""
    count, source = 0, pages[0] if len(pages) == 1 else None
    for count, row in enumerate(rows, 1):
        if count > 1:
            _line("")
        if row["source"] != source:
            _line(source := row["source"])
        target = f"{row['method'].upper()} {row['action']}".strip()
        if "inputs" in row:
            _line(f"Form {row['number']}: {target}")
            _table([{key: _joined(item[key]) for key in _PAPER_COLUMNS} for item in row["inputs"]])
            continue
        after = f", after {' > '.join(row['after']) or 'the first page'}" if "after" in row else ""
        _line(f"Form {row['index']} ({row['kind']}){after}: {target}")
        searches = row["kind"] == "search"
        _table([_parameter_cells(parameter, searches) for parameter in row["parameters"]])
        if "schema" in row:
            _line(msgspec.json.format(msgspec.json.encode(row["schema"])).decode())
        if searches and row["parameters"]:
            _line(f"\n  {shlex.join(_search_command(row, options))}")
    return count


def _line(text: str) -> None:
    write(f"{plain(text)}\n".encode())


def _table(lines: list[dict[str, str]]) -> None:
    if lines:
        print_table(lines, [name for name in lines[0] if any(line[name] for line in lines)])
    else:
        _line("It has nothing to fill in.")


def _joined(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _parameter_cells(parameter: Parameter, searches: bool) -> dict[str, str]:
    traits = {"range": parameter.range, "several": parameter.multiple}
    traits |= {"required": parameter.required, "QUERY": parameter.main and searches}
    choices = [option.label or option.value for option in parameter.options]
    if len(choices) > _CHOICES_SHOWN:
        choices[_CHOICES_SHOWN:] = [f"and {len(choices) - _CHOICES_SHOWN:,} more"]
    bounds = ["" if end is None else str(end) for end in (parameter.minimum, parameter.maximum)]
    return {
        "label": parameter.label,
        "name": parameter.key,
        "type": ", ".join([parameter.data_type, *(name for name, has in traits.items() if has)]),
        "choices": " | ".join(filter(None, choices)) or ("..".join(bounds) if any(bounds) else ""),
    }


def _search_command(row: Row, options: dict[str, Any]) -> Iterator[str]:
    """It sets the query, whatever is required, and one more field to show how."""
    parameters: list[Parameter] = row["parameters"]
    yield from ("tsurube", "search", row["url"] or "URL")
    if any(parameter.main for parameter in parameters):
        yield "QUERY"
    others = [parameter for parameter in parameters if not parameter.main]
    for parameter in [parameter for parameter in others if parameter.required] or others[:1]:
        label = parameter.label
        usable = label.isprintable() and fold(label) and "=" not in fold(label)
        yield from ("--field", f"{label if usable else parameter.key}={_example(parameter)}")
    for name, value in (choice for step in row.get("steps", ()) for choice in step.fields):
        yield from ("--field", f"{name}={value}")
    if "after" not in row:
        yield from ("--form", str(row["index"]))
    if options["agree"]:
        yield "--agree"
    if options["browser"]:
        yield "--browser"
    if options["ignore_robots"]:
        yield "--ignore-robots"
    if options["encoding"]:
        yield from ("--encoding", options["encoding"])
    for host in options["allow_hosts"]:
        yield from ("--allow-host", host)
    if options["cookies"]:
        yield from ("--cookies", options["cookies"])


def _example(parameter: Parameter) -> str:
    if choices := [option for option in parameter.options if option.value]:
        value = choices[0].label or choices[0].value
    elif parameter.minimum is not None:
        value = str(parameter.minimum)
    else:
        value = (_EXAMPLES | {"boolean": "yes"}).get(parameter.data_type, "TEXT")
    return f"{value}.." if parameter.range else value
