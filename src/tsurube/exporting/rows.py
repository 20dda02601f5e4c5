"""Records as flat rows, in which each column has one type, so that it sorts and sums."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from html import escape

import msgspec

from tsurube.patterns import pattern
from tsurube.store.kept import Kept
from tsurube.values import ColumnType, Money, Value, type_column

Plain = str | int | float | date | None
Row = dict[str, Plain]

_OWN = ("site", "change", "url", "source", "files", "before")
_TIME = pattern(r"\d[:時]\d\d")


class _Column(msgspec.Struct):
    """What the records have shown of one field."""

    kinds: Counter[str] = msgspec.field(default_factory=Counter)
    has_fractions: bool = False
    has_currency: bool = False
    says_more: bool = False
    """Some text says what its value doesn't: it has none, or is a range, or has a time."""
    is_link: bool = False
    orders: set[tuple[str, str]] = set()
    """The orders of day and month that each site's dates have been read in."""

    @property
    def kind(self) -> str:
        typed = Counter({kind: count for kind, count in self.kinds.items() if kind != "text"})
        if not typed or (typed.keys() == {"number"} and typed.total() < self.kinds["text"]):
            return "text"
        return "money" if "money" in typed else typed.most_common(1)[0][0]


class Layout:
    """Show it every record, and then it makes each one's rows. A merged record has one an offer."""

    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}
        self._inputs: dict[str, None] = {}
        self._titles: dict[str, None] = {}
        self._own: set[str] = {"site", "url"}
        self._kinds: dict[str, str] = {}

    def see(self, record: Kept) -> None:
        self._inputs |= dict.fromkeys(record.input or ())
        self._own.update(name for name in _OWN if getattr(record, name) is not None)
        self._kinds = {}
        for offer in record.offers():
            self._titles[_title_name(offer)] = None
            for name, text in offer.fields.items():
                column, value = self._columns.get(name), offer.typed.get(name)
                column = column or self._columns.setdefault(name, _Column())
                column.is_link |= offer.links.get(name, offer.url) != offer.url
                if value is None:
                    column.kinds["text"] += 1
                    continue
                column.kinds[_kind(value)] += 1
                column.has_fractions |= isinstance(value, float)
                if isinstance(value, Money):
                    column.has_currency |= value.currency is not None
                    column.says_more |= value.up_to is not None
                elif isinstance(value, date):
                    column.says_more |= _TIME.search(text) is not None
                    if value.day > 12 and (start := re.match(r"(\d\d?)[-/]\d\d?[-/]\d{4}", text)):
                        column.orders.add((offer.site, "dmy" if int(start[1]) > 12 else "mdy"))

    @property
    def names(self) -> list[str]:
        return list(next(self.rows(Kept(None, None, "", {}, {}))))

    def rows(self, record: Kept) -> Iterator[Row]:
        self._kinds = self._kinds or {name: c.kind for name, c in self._columns.items()}
        for offer in record.offers():
            row: Row = {"site": offer.site}
            if "change" in self._own:
                row["change"] = offer.change
            row |= {f"input.{n}": _text((offer.input or {}).get(n)) for n in self._inputs}
            row |= {name: offer.fields.get(name) for name in self._titles or ["title"]}
            if (title := _title_name(offer)) in row:
                row[title] = offer.title or offer.text
            for name in self._columns:
                if name not in self._titles:
                    self._add_field(row, offer, name)
            row["url"] = offer.url
            before = (f"{name}: {text or ''}" for name, text in (offer.before or {}).items())
            last = {
                "source": offer.source,
                "files": "\n".join(offer.files or ()) or None,
                "before": "\n".join(before) or None,
            }
            yield row | {name: value for name, value in last.items() if name in self._own}

    def _add_field(self, row: Row, record: Kept, name: str) -> None:
        column, kind = self._columns[name], self._kinds[name]
        text, value = record.fields.get(name), record.typed.get(name)
        own = f"{name} (field)" if name in self._own else name
        if kind == "date" and text and value is None:
            value = _in_sites_order(text, {o for site, o in column.orders if site == record.site})
        if kind == "text":
            row[own] = text
        elif value is None or isinstance(value, date) != (kind == "date"):
            row[own] = None
        elif isinstance(value, Money):
            row[own] = float(value.amount)
        elif isinstance(value, date):
            row[own] = value
        else:
            row[own] = float(value) if kind == "money" or column.has_fractions else value
        if column.has_currency:
            row[self._beside(name, "currency")] = (
                value.currency if isinstance(value, Money) else None
            )
        if kind != "text" and (column.says_more or len(column.kinds) > 1):
            row[self._beside(name, "text")] = text
        if column.is_link:
            row[self._beside(name, "url")] = record.links.get(name)

    def _beside(self, name: str, part: str) -> str:
        joined = f"{name}_{part}"
        return f"{name} ({part})" if joined in self._columns else joined


def _title_name(record: Kept) -> str:
    """What a user has renamed the title to, unless one of a row's own columns is called that."""
    name = record.roles.get("title", "title")
    return "title" if name in _OWN else name


def flat_rows(records: Iterable[Kept]) -> list[Row]:
    layout, records = Layout(), list(records)
    for record in records:
        layout.see(record)
    return [row for record in records for row in layout.rows(record)]


def html_table(rows: list[Row]) -> str:
    """For a notebook. A site's text stays text."""

    def line(tag: str, cells: Iterable[Plain]) -> str:
        texts = (
            "" if cell is None else escape(str(cell)).replace("$", "<span>$</span>")
            for cell in cells
        )
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    body = "".join(line("td", row.values()) for row in rows)
    return (
        f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>" if rows else ""
    )


def _kind(value: Value) -> str:
    if isinstance(value, Money):
        return "money"
    return "date" if isinstance(value, date) else "number"


def _in_sites_order(text: str, orders: set[str]) -> Value | None:
    """A date from a page that came before the one that showed the order of day and month."""
    if len(orders) != 1:
        return None
    known = ColumnType("date", order="dmy" if "dmy" in orders else "mdy")
    _, values = type_column([text], known=known)
    return values[0]


def _text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else msgspec.json.encode(value).decode()
