"""Applying a wrapper file to pages."""

from msgspec.structs import replace

from tsurube.errors import InputError, UsageError
from tsurube.html import Tree, select
from tsurube.rules import Field, Rule
from tsurube.rules.passages import Page
from tsurube.rules.selectors import within
from tsurube.wrappers.doubled import values
from tsurube.wrappers.file import Signature, Template, Wrappers
from tsurube.wrappers.signatures import Signatures

# The keys that a wrapper obeys. A rule's others only mean something in a list of records.
_RULE_KEYS = frozenset(("scope", "fields"))
_FIELD_KEYS = frozenset(
    """name selector attribute take without nth label after until once skip_headings max_length cues
    left right split extract position fallback""".split()  # noqa: SIM905
)


class Extractor:
    """A wrapper file, checked and indexed."""

    def __init__(self, wrappers: Wrappers) -> None:
        self.wrappers = wrappers
        pairs = [(s, one) for one in wrappers.templates for s in one.signatures or [Signature()]]
        self._signatures = Signatures([signature for signature, _ in pairs])
        self._templates = [template for _, template in pairs]
        blank = Tree("")
        for template in wrappers.templates:
            _check(template, blank)
        self._fields = [_scoped(template) for template in self._templates]

    def template(self, tree: Tree) -> Template | None:
        """The template that a page fits best, if it fits any."""
        at = self._signatures.find(tree)
        return None if at is None else self._templates[at]

    def extract(self, tree: Tree) -> dict[str, list[str]] | None:
        """Each attribute's values, or None if no template fits or its wrappers find nothing."""
        if (at := self._signatures.find(tree)) is None:
            return None
        page = Page(tree)
        found = {name: values(page, fields) for name, fields in self._fields[at].items()}
        return found if any(found.values()) else None


def _scoped(template: Template) -> dict[str, list[Field]]:
    """Each attribute's wrappers, confined to the rule's scope if it has one."""
    if not (scope := template.rule.scope):
        return template.wrappers
    return {
        name: [replace(field, selector=_confined(scope, field.selector)) for field in fields]
        for name, fields in template.wrappers.items()
    }


def _confined(scope: str, selector: str) -> str:
    if not selector or selector.lstrip().startswith(">"):
        return f":is({scope}) {selector}".strip()
    return f":is({scope}) :is({selector})"


def _check(template: Template, blank: Tree) -> None:
    """Refuse an edit that could not be obeyed, so that it is not silently ignored."""
    rule = template.rule
    try:
        where = f'template "{template.name}"'
        _refuse_other_keys(rule, _RULE_KEYS)
        select(blank.document, rule.scope or "*")
        for name, fields in _scoped(template).items():
            where = f'the wrapper for "{name}" in template "{template.name}"'
            for field in fields:
                _refuse_other_keys(field, _FIELD_KEYS)
                select(blank.document, field.selector)
                select(blank.document, within(field.without or "*"))
    except UsageError as error:
        raise InputError(f"{where} is broken: {error}. Correct it, or learn again.") from error


def _refuse_other_keys(given: Rule | Field, known: frozenset[str]) -> None:
    for key in given.__struct_fields__:
        if key not in known and getattr(given, key):
            raise UsageError(f'"{key}" is for a site\'s records, and a wrapper cannot use it')
