"""What users write into a record rule: making their columns, and refusing what can't work."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from tsurube.errors import UsageError
from tsurube.html import Tree, select
from tsurube.patterns import pattern
from tsurube.rules.labels import meaning_of
from tsurube.rules.rule import IMAGE, OLD_PRICE, TITLE, TITLE_LINK, URL, Field, Rule
from tsurube.rules.selectors import within

Columns = Mapping[str, str] | Iterable[tuple[str, str]]

# These keys judge a text by the headings of a whole page, which a record doesn't have.
_FOR_WRAPPERS = ("after", "until", "once", "skip_headings", "max_length", "cues")
_ATTRIBUTE = pattern(r"@([\w:.-]+)$")


def written_columns(columns: Columns) -> tuple[Field, ...]:
    """The fields for `{NAME: "SELECTOR[@ATTRIBUTE]"}`, as `--column` gives them."""
    fields = []
    for name, written in dict(columns).items():
        name, written = name.strip(), written.strip()
        if not (name and written):
            raise UsageError(
                f'"{name}={written}" is no column. Write NAME=SELECTOR, as in price=span.cost, '
                "or NAME=SELECTOR@ATTRIBUTE."
            )
        suffix = _ATTRIBUTE.search(written)
        if suffix:
            selector, attribute = written[: suffix.start()].strip(), suffix[1].lower()
        else:
            selector, attribute = written, "href" if name == URL else ""
        role = name if name in (URL, IMAGE, OLD_PRICE) else meaning_of(name) or ""
        is_single = role in (TITLE, IMAGE)
        field = Field(name, role, selector=selector, attribute=attribute, position=int(is_single))
        fields.append(field)
        if not attribute and role != IMAGE:
            fields.append(replace(field, hidden=True, fallback=True))
    check_rule(Rule(fields=tuple(fields)))
    return tuple(fields)


def with_columns(rule: Rule, columns: Sequence[Field]) -> Rule:
    """A rule with some columns added, or put in the place of those with their names."""
    has_link = any(column.role in (TITLE, URL) for column in columns)
    fields = [field for field in rule.fields if not (has_link and field.name == TITLE_LINK)]
    for name in dict.fromkeys(column.name for column in columns):
        old = [field for field in fields if field.name == name]
        new = [column for column in columns if column.name == name]
        if old:
            new = [replace(field, role=old[0].role or field.role) for field in new]
        elif any(field.role == new[0].role for field in fields):
            new = [replace(field, role="") for field in new]  # "Cost" beside "price" is not it.
        at = fields.index(old[0]) if old else len(fields)
        fields = [*fields[:at], *new, *(field for field in fields[at:] if field.name != name)]
    return replace(rule, fields=tuple(fields))


def finds_nothing(field: Field) -> UsageError:
    """The error for a user's column that has no value in any record."""
    place = field.selector + (f"@{field.attribute}" if field.attribute else "")
    sought = field.header or field.label or place or field.group
    return UsageError(
        f'the column "{field.name}" can\'t work: "{sought}" finds nothing in any record. '
        "Correct it. A selector is CSS, within one record."
    )


def check_rule(rule: Rule) -> None:
    """Raise `UsageError`, naming the column, if part of a record rule can't be obeyed."""
    blank = Tree("").document
    for selector in filter(None, (rule.scope, rule.count)):
        select(blank, selector)
    for field in rule.fields:
        try:
            for selector in filter(None, (field.selector, field.without)):
                select(blank, within(selector))
            if field.group:
                select(blank, field.group)
            _check_keys(field)
            if field.json or field.json_link:
                from tsurube.payloads.templates import check_template  # Few rules read JSON.

                check_template(field.json + field.json_link)
        except UsageError as error:
            raise UsageError(f'the column "{field.name}" can\'t work: {error}') from error


def _check_keys(field: Field) -> None:
    if not field.name.strip():
        raise UsageError("it needs a name.")
    if key := next((key for key in _FOR_WRAPPERS if getattr(field, key)), None):
        raise UsageError(f'"{key}" is for wrappers. Use "label" or a narrower "selector".')
    if field.among and not 0 < field.position <= len(field.among):
        raise UsageError(f'its "position" must be from 1 to {len(field.among)}, as "among" has.')
    if field.nth and field.take == "text":
        raise UsageError(
            '"nth" counts lines, so it needs "take". For the nth match, use "position".'
        )
    if "" in field.split:
        raise UsageError('"split" has an empty mark. Remove it.')
