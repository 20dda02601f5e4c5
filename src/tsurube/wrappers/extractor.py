"""Applying a wrapper file to pages."""

from tsurube.errors import InputError, UsageError
from tsurube.html import Tree, select
from tsurube.wrappers.apply import values
from tsurube.wrappers.passages import Page
from tsurube.wrappers.saved import Signature, Template, Wrappers
from tsurube.wrappers.signatures import Signatures


class Extractor:
    """A wrapper file, checked and indexed."""

    def __init__(self, wrappers: Wrappers) -> None:
        self.wrappers = wrappers
        pairs = [(s, one) for one in wrappers.templates for s in one.signatures or [Signature()]]
        self._signatures = Signatures([signature for signature, _ in pairs])
        self._templates = [template for _, template in pairs]
        blank = Tree("").document
        for template in wrappers.templates:
            for name, rules in template.wrappers.items():
                try:
                    for rule in rules:
                        select(blank, rule.selector)
                except UsageError as error:
                    raise InputError(
                        f'the wrapper for "{name}" in template "{template.name}" is broken: '
                        f"{error}. Correct it, or learn again."
                    ) from error

    def template(self, tree: Tree) -> Template | None:
        """The template that a page fits best, if it fits any."""
        at = self._signatures.find(tree)
        return None if at is None else self._templates[at]

    def extract(self, tree: Tree) -> dict[str, list[str]] | None:
        """Each attribute's values, or None if no template fits or its wrappers find nothing."""
        if (template := self.template(tree)) is None:
            return None
        page = Page(tree)
        found = {name: values(page, rules) for name, rules in template.wrappers.items()}
        return found if any(found.values()) else None
