"""The forms of many pages."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Unpack

from tsurube.batch.pages import Bulk, map_pages
from tsurube.batch.sources import Pages
from tsurube.errors import UsageError
from tsurube.forms import Form, find_forms, paper_forms
from tsurube.html import Tree


def read_forms(
    pages: Pages,
    *,
    method: str = "default",
    schema: bool = False,
    parameters: bool = False,
    **options: Unpack[Bulk],
) -> Iterator[dict[str, Any]]:
    """A row for each form. `schema` adds its JSON Schema; `parameters` what `search` can set."""
    if method not in ("default", "paper"):
        raise UsageError(f'"{method}" is not a method. The methods: default, paper.')
    if method == "default":
        return map_pages(pages, partial(_rows, schema, parameters), **options)
    if schema or parameters:
        raise UsageError("the paper's method infers no types or parameters. Use the default one.")
    return map_pages(pages, _paper_rows, **options)


def form_row(form: Form, source: str, schema: bool, parameters: bool) -> dict[str, Any]:
    extra = {"schema": form.schema} if schema else {}
    asked = {"url": form.source.tree.url, "parameters": form.parameters} if parameters else {}
    return {"source": source, **form.row(), **extra, **asked}


def _rows(schema: bool, parameters: bool, source: str, tree: Tree) -> list[dict[str, Any]]:
    return [form_row(form, source, schema, parameters) for form in find_forms(tree)]


def _paper_rows(source: str, tree: Tree) -> list[dict[str, Any]]:
    return [{"source": source, **row} for row in paper_forms(tree)]
