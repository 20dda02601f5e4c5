"""A record or a request as a line of output."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tsurube.records import Record
    from tsurube.request import Request

# Long, and of more use to a program than to the eye.
LINKS = ("image", "url")


def record_cells(record: "Record", **first: str) -> dict[str, str]:
    """The columns in `first`, the title, every field, and the link."""
    title = record.name_of("title")
    cells = {**first, "title" if title in (*first, "url") else title: record.title or record.text}
    for name, value in record.fields.items():
        own = {**cells, "url": record.url or ""}.get(name, value)
        cells[name if own == value else f"{name} (field)"] = value
    return cells | {"url": record.url or ""}


def request_cells(request: "Request | None") -> dict[str, str | None]:
    """All of a request but its URL. In `body`, each character stands for one byte."""
    if request is None:
        return dict.fromkeys(("method", "content_type", "body"))
    body = request.body.decode("latin-1")
    return {"method": request.method, "content_type": request.content_type, "body": body}
