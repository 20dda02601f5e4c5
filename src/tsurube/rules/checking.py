"""Refuse a rule that can't work, before any page is read by it."""

from tsurube.errors import UsageError
from tsurube.html import Tree, select
from tsurube.rules.rule import Field, Rule
from tsurube.rules.selectors import within

# These keys judge a text by the headings of a whole page, which a record doesn't have.
_FOR_WRAPPERS = ("after", "until", "once", "skip_headings", "max_length", "cues")


def check_rule(rule: Rule) -> None:
    """Raise `UsageError`, naming the column, if part of a record rule can't be obeyed."""
    blank = Tree("").document
    for selector in filter(None, (rule.scope, rule.count)):
        select(blank, selector)
    for field in rule.fields:
        try:
            for selector in filter(None, (field.selector, field.without)):
                select(blank, within(selector))
            _check_keys(field)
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
