"""Texts with holes, such as `by {{author.name}}` or `${{price|fixed:2}}`.

A hole has a path, and then any `formats`. A template gives nothing if a hole has no value.
Several may be parted by ` || `, and the first that gives something counts.
"""

from functools import lru_cache
from typing import Any

from tsurube.patterns import pattern
from tsurube.payloads.formats import formatted, written
from tsurube.payloads.paths import at

HOLE = pattern(r"\{\{([^{}]+)\}\}")
OTHERWISE = " || "


def hole(path: str, *formats: str) -> str:
    return "{{" + "|".join((path or ".", *formats)) + "}}"


def rendered(template: str, values: Any) -> str | None:
    for pieces in _parsed(template):
        texts = list(pieces)
        for place in range(1, len(pieces), 2):
            if (value := value_of(pieces[place], values)) is None:
                break
            texts[place] = written(value)
        else:
            return "".join(texts)
    return None


def value_of(inside: str, values: Any) -> Any:
    """The value for what stands inside one hole. None if there is none."""
    path, *steps = inside.split("|")
    value = at(values, path)
    if value == "" or value == []:
        return None
    for step in steps:
        value = None if value is None else formatted(value, step)
    return value


def check_template(template: str) -> None:
    """Raise UsageError if it names a format that doesn't exist."""
    for inside in HOLE.findall(template):
        for step in inside.split("|")[1:]:
            formatted("", step)


def paths_in(template: str) -> list[str]:
    return [inside.partition("|")[0] for inside in HOLE.findall(template)]


@lru_cache(1024)
def _parsed(template: str) -> list[list[str]]:
    """For each alternative, its plain texts and the insides of its holes, in turn."""
    return [HOLE.split(one) for one in template.split(OTHERWISE)]
