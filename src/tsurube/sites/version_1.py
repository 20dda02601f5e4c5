"""Read a site file of version 1, whose record rule had paths of its own in place of CSS.

A path named the elements around a text, from the record inwards: `div.offer span.price`. `td[3]`
was a row's third cell, `struck` a crossed-out price, and the value was the element's own text.
"""

import re
from collections import Counter
from typing import Any, Literal

import msgspec
from msgspec.structs import astuple, replace

from tsurube.rules.labels import meaning_of
from tsurube.rules.rule import IMAGE, OLD_PRICE, PRICE, TITLE, URL, Field, Rule, Separator
from tsurube.rules.texts import STRUCK
from tsurube.searching.site import VERSION, SiteFile, place_of, scope_key
from tsurube.values import ColumnType

_Kind = Literal["money", "date", "year", "number", "prose"]
_CELL = re.compile(r"td\[(\d+)(?:-(\d+))?\]")
# Version 1 cut a line of details at any of these.
_SEPARATORS = (" | ", " / ", " · ", " • ", " — ", " -- ", "｜", "／")
# This label stood for the name in a title such as "Kokoro by Soseki".
_CREDIT = "… by"
# A path had only this many steps, however deep its text was.
_LONGEST_PATH = 7
_ROLES = (IMAGE, OLD_PRICE, "shipping", "saving")


class _Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    path: str = ""
    label: str | None = None
    header: str | None = None
    position: int = 0
    holds: _Kind | None = None
    extract: _Kind | None = None


class _Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    selector: str
    run: bool = False
    separator: Separator | None = None
    opens: str | None = None
    columns: tuple[_Column, ...] = ()
    link: str | None = None
    ignore: tuple[str, ...] = ()
    count: str | None = None


class _Site(msgspec.Struct):
    rule: _Rule | None = None
    samples: dict[str, tuple[str, ...]] = {}


class _File(msgspec.Struct):
    sites: tuple[_Site, ...] = ()


def migrated(text: str) -> SiteFile:
    """The file as today's version. Only the rules and their samples were laid out otherwise."""
    file: dict[str, Any] = msgspec.json.decode(text)
    for old, site in zip(
        msgspec.json.decode(text, type=_File).sites, file.get("sites", ()), strict=True
    ):
        if old.rule:
            rule, samples = _rule_and_samples(old.rule, old.samples)
            site.update(rule=msgspec.to_builtins(rule), samples=samples)
    return msgspec.convert(file | {"version": VERSION}, SiteFile)


def _rule_and_samples(
    old: _Rule, old_samples: dict[str, tuple[str, ...]]
) -> tuple[Rule, dict[str, tuple[str, ...]]]:
    fields: list[Field] = []
    samples: dict[str, tuple[str, ...]] = {}
    for column in old.columns:
        own = [replace(field, optional=True) for field in _fields(column, old)]
        own = [replace(f, fallback=f.fallback or _is_a_variant(f, fields)) for f in own]
        place = " ".join(str(part) for part in astuple(column)[1:] if part)
        if place in old_samples:
            # What was learned needs no excuse for finding nothing, so only edits stay optional.
            own = [replace(field, optional=False) for field in own]
            samples |= {place_of(field): () for field in own[1:]}
            samples[place_of(own[0])] = old_samples[place]
        fields += own
    if old.link is not None and (selector := _selector(old.link.split(), old, in_a_cell=False)):
        fields.append(Field(URL, URL, selector=selector, attribute="href", optional=True))
    labels = tuple(dict.fromkeys(field.label for field in fields if field.label))
    rule = Rule(old.selector, old.run, old.separator, old.opens, tuple(fields), labels, old.count)
    return rule, (samples | {scope_key(rule): ()} if old_samples else samples)


def _is_a_variant(field: Field, before: list[Field]) -> bool:
    """Columns that shared a name were one field in two markups, or else the parts of a cell."""
    return not field.header and any(other.name == field.name for other in before)


def _fields(column: _Column, old: _Rule) -> list[Field]:
    field = Field(column.name, _role(column, old))
    if column.holds == "prose":
        field = replace(field, type=ColumnType("text"))
    if column.label == _CREDIT and old.columns[0].label is None:
        return [
            replace(_placed(field, old.columns[0], old), left=" by ", split=(" (",), position=1)
        ]
    field = replace(field, label=column.label) if column.label else _placed(field, column, old)
    if column.extract and column.extract != "prose":
        return [replace(field, extract=column.extract, position=1)]
    peers = [
        c for c in old.columns if (c.path, c.label) == (column.path, column.label) and not c.extract
    ]
    if len(peers) > 1 or column.position:
        kinds = {peer.position: peer.holds or "words" for peer in peers}
        among = tuple(kinds.get(at, "words") for at in range(max(kinds) + 1))
        split = _SEPARATORS if field.take == "lines" else ()
        field = replace(field, split=split, position=column.position + 1, among=among)
    if field.role == TITLE and any(other.label == _CREDIT for other in old.columns):
        return [replace(field, right=" by "), replace(field, fallback=True)]
    if column.holds == "prose" and old.ignore and not field.among:
        # A link such as "Read more" at the end of a description was a piece of its own.
        ends = [replace(field, right=f" {text}", fallback=True) for text in old.ignore]
        return [*ends, replace(field, fallback=True)]
    return [field]


def _role(column: _Column, old: _Rule) -> str:
    """What a column was learned as. A user may since have renamed it."""
    if column.path.rpartition(" ")[2].startswith("img"):
        return IMAGE
    names = {other.name for other in old.columns}
    if column.name in _ROLES or meaning_of(column.name) == column.name:
        return column.name
    if column is old.columns[0] and TITLE not in names and column.holds in (None, "prose"):
        return TITLE  # It was always written first.
    meaning = meaning_of(column.header or column.label or "")
    if not meaning and "money" in (column.holds, column.extract) and "struck" not in column.path:
        is_only = Counter(c.holds or c.extract for c in old.columns)["money"] == 1
        meaning = PRICE if is_only and not (column.header or column.label) else None
    if not meaning and not column.name[-1:].isdigit():
        meaning = next(filter(None, map(meaning_of, re.findall(r"[a-z]+", column.path)[-1:])), None)
    return meaning if meaning and meaning not in names else ""


def _placed(field: Field, column: _Column, old: _Rule) -> Field:
    steps = column.path.split()
    if steps and (cell := _CELL.fullmatch(steps[0])):
        field = replace(field, header=column.header or "", column=int(cell[1]))
        steps = steps[1:]
    field = replace(field, selector=_selector(steps, old, in_a_cell=bool(field.column)))
    if field.role == IMAGE:
        return replace(field, position=1)
    start = f"{column.path} ".lstrip()
    below = [
        " > ".join(map(_step, c.path.removeprefix(start).split()))
        for c in old.columns
        if c.path.startswith(start)
        and c.path != column.path
        and not c.label
        and not _is_a_picture(c)
    ]
    is_labelled = any(other.label for other in old.columns)
    is_whole = any(re.match(r"(a|h\d)\b", step) for step in steps[-2:]) or (
        column.header and not steps
    )
    if is_whole:
        ignore = old.ignore if steps and re.match(r"a\b", steps[-1]) else ()
        return replace(field, without=", ".join(dict.fromkeys(below)), ignore=ignore)
    # Links were pieces of their own, and so were elements with classes, unless they stood in prose.
    apart = ["> a"] if column.holds != "prose" else []
    without = ", ".join(dict.fromkeys([*apart, *(f"> {inner}" for inner in below)]))
    return replace(field, take="lines", without=without, unlabelled=is_labelled)


def _is_a_picture(column: _Column) -> bool:
    return column.path.rpartition(" ")[2].startswith("img")


def _selector(steps: list[str], old: _Rule, *, in_a_cell: bool) -> str:
    if not steps:
        return ""
    if not all(re.fullmatch(r"[\w:-]+(?:\.[\w-]+|\[[^]]+\])?", step) for step in steps):
        return " ".join(steps)  # No path: its writer meant CSS.
    selector = ""
    for step in steps:
        # A path skipped `tbody`, and what stood further out than its second class.
        is_named = step == "struck" or "." in step or "itemprop" in step
        selector += (" " if is_named or step == "tr" else " > ") + _step(step)
    if len(steps) >= _LONGEST_PATH:
        selector = selector.removeprefix(" > ")
    path, last = " ".join(steps), steps[-1]
    others = [column.path for column in old.columns]
    # A step with no class stood for an element with none.
    classed = {step for other in others for step in other.split() if step.startswith(f"{last}.")}
    selector += "".join(f":not({step.removeprefix(last)})" for step in sorted(classed))
    # A step with a class stood for an element that had it first.
    name, dot, _ = last.partition(".")
    rivals = {o.rpartition(" ")[2] for o in others} - {last} if dot else set()
    for rival in sorted(step for step in rivals if step.startswith(f"{name}.")):
        selector += f':not([class^="{rival.partition(".")[2]} "])'
    for other in others if not in_a_cell and not selector.startswith(" >") else ():
        if other.endswith(f" {path}") and not _CELL.match(other):
            selector += f":not({_step(other.removesuffix(path).split()[-1])} *)"
    return selector.strip()


def _step(step: str) -> str:
    if cell := _CELL.fullmatch(step):
        width = int(cell[2] or cell[1]) - int(cell[1]) + 1
        span = f'[colspan="{width}"]' if width > 1 else ':not([colspan]:not([colspan="1"]))'
        return f":is(td, th):nth-child({cell[1]}){span}"
    if step == "struck":
        return f":is({STRUCK})"
    name, bracket, rest = step.partition("[itemprop=")
    name = name.replace(":", "\\:")
    return f'{name}[itemprop="{rest[:-1]}"]' if bracket else name
