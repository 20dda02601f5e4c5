"""A search's records as an Atom feed (RFC 4287)."""

from datetime import UTC, date, datetime
from hashlib import sha256
from xml.etree.ElementTree import Element, SubElement, tostring

from tsurube.patterns import pattern
from tsurube.searching.events import Result
from tsurube.visitor_marks import without_marks

MEDIA_TYPE = "application/atom+xml"
# XML 1.0 cannot hold these, even escaped.
_NOT_XML = pattern("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def feed(url: str, title: str, records: list[Result], failures: list[str]) -> bytes:
    """`url` is the feed's own. `failures` says which sites' records are missing, and why."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(root, id=url, title=title, updated=now)
    SubElement(root, "link", rel="self", href=url)
    if failures:
        _add(root, subtitle=" ".join(failures))
    for record in records:
        entry = SubElement(root, "entry")
        days = [value for value in record.typed.values() if isinstance(value, date)]
        facts = (f"{name}: {text}" for name, text in record.fields.items() if name != "title")
        _add(
            entry,
            id=_identity(record),
            title=record.title or record.text,
            updated=f"{days[0].isoformat()[:10]}T00:00:00Z" if days else now,
            content="\n".join(facts) or record.text,
        )
        _add(SubElement(entry, "author"), name=record.site)
        if record.url:
            SubElement(entry, "link", href=record.url)
    document: bytes = tostring(root, "utf-8", xml_declaration=True)
    return document


def _identity(record: Result) -> str:
    """A reader shows an entry as new if this differs, so a change of price must not alter it."""
    address = without_marks(record.url or "")
    known_by = f"{record.site}\n{record.title}\n{address or record.text}"
    return f"urn:sha256:{sha256(known_by.encode(errors='replace')).hexdigest()}"


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _NOT_XML.sub("", text)
