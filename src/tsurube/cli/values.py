"""A page's values as a line of CSV or of a table."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsurube.cli.output import Output
    from tsurube.store import Extracted


def values_output(format: str | None) -> "Output[Extracted]":
    """In CSV, an attribute's values are the lines of one cell, since a value may hold any mark."""
    from tsurube.cli.output import Output

    def cells(page: "Extracted") -> list[dict[str, str]]:
        between = "\n" if format == "csv" else " | "
        values = {
            "source (attribute)" if name == "source" else name: between.join(texts)
            for name, texts in page.values.items()
        }
        return [{"source": page.source, **values}]

    return Output(format, cells)
