"""Read a site file of version 1, whose record rule had paths of its own in place of CSS.

A path named the elements around a text, from the record inwards: `div.offer span.price`. `td[3]`
was a row's third cell, `struck` a crossed-out price, and the value was the element's own text.
"""

import re
from collections import Counter
from typing import Any, Literal, get_args

import msgspec
from msgspec.structs import astuple, replace

from tsurube.patterns import pattern
from tsurube.records.columns.markup_names import markup_meaning
from tsurube.rules.labels import IMPRINT_LABELS, meaning_of
from tsurube.rules.marks import STRUCK
from tsurube.rules.rule import IMAGE, OLD_PRICE, PRICE, TITLE, URL, Field, Rule, Separator
from tsurube.searching.site import VERSION, SiteFile, column_names, place_of, scope_key
from tsurube.values import ColumnType

_Kind = Literal["money", "date", "year", "number", "prose"]
_CELL = pattern(r"td\[(\d+)(?:-(\d+))?\]")
# Version 1 cut a line of details at any of these.
_SEPARATORS = (" | ", " / ", " · ", " • ", " — ", " -- ", "｜", "／")
# This label stood for the name in a title such as "Kokoro by Soseki".
_CREDIT = "… by"
# A path had only this many steps, however deep its text was.
_LONGEST_PATH = 7
_ROLES = (IMAGE, OLD_PRICE, "shipping", "saving")
# A sample's key is its column's path, label, heading, position and kinds, with spaces between.
_PATH_IN_A_KEY = pattern(
    r"(?:(?:[a-z][a-z\d]*[.\[]\S+|[abipsu]|h\d|d[dlt]|[uo]l|t[dhr]|li|em|div|span|font|small|strong"
    r"|struck|img|time|cite|table|header|footer|section|article)(?: |$))*"
)
_END_OF_A_KEY = pattern(r"(?:(?:^| )(?:\d+|money|date|number|prose))*(?: year)*$")
_NAMES_OF_KINDS = {
    "money": (PRICE, OLD_PRICE, "shipping", "saving"),
    "date": ("date",),
    "year": ("year",),
    "prose": ("description",),
    "img": (IMAGE,),
    "by": ("author",),
}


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
            if old.samples:
                names = (name for key in _deleted(old.rule, old.samples) for name in _names_at(key))
                site["seen"] = list(dict.fromkeys([*column_names(rule), *names]))
    return msgspec.convert(file | {"version": VERSION}, SiteFile)


def _rule_and_samples(
    old: _Rule, old_samples: dict[str, tuple[str, ...]]
) -> tuple[Rule, dict[str, tuple[str, ...]]]:
    fields: list[Field] = []
    samples: dict[str, tuple[str, ...]] = {}
    deleted, title = _deleted(old, old_samples), _title(old, old_samples)
    kept, gone = old.columns, [_column_at(key, old) for key in deleted]
    # The deleted columns still mark where the others end, or their values would join those.
    old = replace(old, columns=(*kept, *(column for column in gone if column.label != _CREDIT)))
    imprints = any(column.label in IMPRINT_LABELS[:2] for column in old.columns)
    for key, column in zip(deleted, gone, strict=True):
        # If the title is among them it comes first, and shows where the records' link is.
        samples[place_of(_placed(Field("", label=key), column, old))] = old_samples[key]
    for column in kept:
        own = [replace(field, optional=True) for field in _fields(column, old, title)]
        own = [replace(f, fallback=f.fallback or _is_a_variant(f, fields)) for f in own]
        if (place := _key(column)) in old_samples:
            # What was learned needs no excuse for finding nothing, so only edits stay optional.
            own = [replace(field, optional=False) for field in own]
            own_samples = dict.fromkeys(map(place_of, own), tuple[str, ...]())
            own_samples[place_of(own[0])] = old_samples[place]
            samples = own_samples | samples if column is title else samples | own_samples
        fields += own
    if old.link is not None and (selector := _selector(old.link.split(), old, in_a_cell=False)):
        fields.append(Field(URL, URL, selector=selector, attribute="href", optional=True))
    labels = tuple(dict.fromkeys(c.label for c in old.columns if c.label and c.label != _CREDIT))
    rule = Rule(old.selector, old.run, old.separator, old.opens, tuple(fields), labels)
    rule = replace(rule, imprints=imprints, count=old.count)
    return rule, ({scope_key(rule): (), **samples} if old_samples else samples)


def _key(column: _Column) -> str:
    return " ".join(str(part) for part in astuple(column)[1:] if part)


def _deleted(old: _Rule, samples: dict[str, tuple[str, ...]]) -> list[str]:
    """The keys of the samples whose columns a user has taken out."""
    kept = set(map(_key, old.columns))
    return [key for key in samples if key not in kept]


def _parts_of(key: str) -> tuple[str, str]:
    """The path in a sample's key, and the label or the heading."""
    place = _END_OF_A_KEY.sub("", key)
    words = _PATH_IN_A_KEY.sub("", place, count=1)
    return place.removesuffix(words).strip(), words


def _column_at(key: str, old: _Rule) -> _Column:
    """A deleted column, as far as the key of its samples tells."""
    path, words = _parts_of(key)
    end = key.removeprefix(f"{path} {words}".strip()).split()
    position = next((int(word) for word in end if word.isdecimal()), 0)
    kind = next((kind for kind in get_args(_Kind) if kind in end), None)
    if words and not path:
        return _Column("", label=words, position=position, holds=kind)
    column = _Column("", path, header=words or None, position=position)
    # One that shares its place with another was taken out of that one's text.
    is_shared = any((c.path, c.label, c.position) == (path, None, position) for c in old.columns)
    return replace(column, extract=kind or "prose") if is_shared else replace(column, holds=kind)


def _names_at(key: str) -> list[str]:
    """What a deleted column may be called if it is found again. Its own name went with it."""
    path, words = _parts_of(key)
    classes = tuple(reversed(re.findall(r"[.=]([\w-]+)", path)))
    by_kind = (name for word in re.split("[ .]", key) for name in _NAMES_OF_KINDS.get(word, ()))
    return list(filter(None, (words, meaning_of(words), markup_meaning(classes), *by_kind)))


def _title(old: _Rule, samples: dict[str, tuple[str, ...]]) -> _Column | None:
    """The column that was learned as the title, which may since have been renamed or moved."""
    if named := next((column for column in old.columns if column.name == TITLE), None):
        return named
    # It was always written first, among the columns and among their samples.
    first = next(iter(samples), None)
    learned = [column for column in old.columns if _key(column) == first]
    learned += [column for column in old.columns[:1] if _key(column) not in samples]
    return next((column for column in learned if column.holds in (None, "prose")), None)


def _is_a_variant(field: Field, before: list[Field]) -> bool:
    """Columns that shared a name were one field in two markups, or else the parts of a cell."""
    return not field.header and any(other.name == field.name for other in before)


def _fields(column: _Column, old: _Rule, title: _Column | None) -> list[Field]:
    is_title = column is title and not _is_a_picture(column)
    field = Field(column.name, TITLE if is_title else _role(column, old))
    if column.holds == "prose":
        field = replace(field, type=ColumnType("text"))
    is_credited = any(other.label == _CREDIT for other in old.columns)
    if is_credited and title and not title.label and column.label in (_CREDIT, "year"):
        credit = replace(_placed(field, title, old), left=" by ", from_end=True, position=1)
        if column.label == _CREDIT:
            return [replace(credit, split=(" (",))]
        return [replace(field, label="year"), replace(credit, extract="year", fallback=True)]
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
    if field.role == TITLE and is_credited:
        return [replace(field, right=" by ", from_end=True), replace(field, fallback=True)]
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
    # Nor had it an `itemprop`, which made a step of its own.
    if last in ("span", "div", "p", "li", "dd", "b", "strong"):
        selector += ":not([itemprop])"
    # A step with a class stood for an element that had it first.
    name, dot, _ = last.partition(".")
    rivals = {o.rpartition(" ")[2] for o in others} - {last} if dot else set()
    for rival in sorted(step for step in rivals if step.startswith(f"{name}.")):
        selector += f':not([class^="{rival.partition(".")[2]} "])'
    if in_a_cell or selector.startswith(" >"):
        return selector.strip()
    for other in others:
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
