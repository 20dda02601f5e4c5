"""A record as a line of CSV or of a table."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsurube.records import Record

# Long, and of more use to a program than to the eye.
LINKS = ("image", "url")


def record_cells(record: "Record", **first: str) -> dict[str, str]:
    """The columns in `first`, the title, every field, and the link."""
    cells = {**first, "title": record.title or record.text}
    for name, value in record.fields.items():
        own = {**cells, "url": record.url or ""}.get(name, value)
        cells[name if own == value else f"{name} (field)"] = value
    return cells | {"url": record.url or ""}
