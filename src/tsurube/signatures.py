"""Tell by its first bytes that a file is neither a page nor a list, so as to refuse it by name."""

ZIP = b"PK\x03\x04"
_UNPACK = "Unpack it first."
_AS_CSV = "Save the sheet as CSV."
_KINDS = {
    b"%PDF-": ("a PDF", ""),
    b"{\\rtf": ("an RTF document", "Save it as plain text."),
    b"\x89PNG": ("a PNG image", ""),
    b"\xff\xd8\xff": ("a JPEG image", ""),
    b"GIF87a": ("a GIF image", ""),
    b"GIF89a": ("a GIF image", ""),
    b"RIFF": ("a WebP image or a media file", ""),
    b"\xd0\xcf\x11\xe0": ("an Excel workbook or another office document", _AS_CSV),
    b"bplist00": ("a Safari web archive", "Save the page as its source."),
    b"SQLite format 3\0": ("an SQLite database", ""),
    b"PAR1\x15": ("a Parquet file", "Export it as CSV."),
    b"\x1f\x8b": ("a gzip archive", _UNPACK),
    b"BZh91AY": ("a bzip2 archive", _UNPACK),
    b"\xfd7zXZ": ("an xz archive", _UNPACK),
    b"\x28\xb5\x2f\xfd": ("a zstd archive", _UNPACK),
    b"7z\xbc\xaf": ("a 7z archive", _UNPACK),
    b"Rar!\x1a": ("a RAR archive", _UNPACK),
}
# Office documents are ZIP archives, told apart by the names of their members.
_ZIPPED = {
    b"xl/work": ("an Excel workbook (xlsx)", _AS_CSV),
    b"opendocument.spreadsheet": ("an OpenDocument spreadsheet", _AS_CSV),
    b"Index/Document.iwa": ("a Numbers or Pages document", _AS_CSV),
    b"word/document": ("a Word document", "Save it as plain text."),
    b"": ("a ZIP archive", _UNPACK),
}
_TAR_MARK_AT = 257


def other_kind(data: bytes) -> tuple[str, str] | None:
    """What the data is, and what to do about it if anything helps. None if it may be text."""
    if data.startswith(ZIP):
        return next(kind for member, kind in _ZIPPED.items() if member in data)
    if data.startswith((b"ustar\0", b"ustar  \0"), _TAR_MARK_AT):
        return "a tar archive", _UNPACK
    return next((kind for start, kind in _KINDS.items() if data.startswith(start)), None)
