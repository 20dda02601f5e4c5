"""The pages and archives in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from tsurube.batch.shards import HEAD_BYTES, Problem, shown, unreadable

ARCHIVE_ENDINGS = (".warc", ".warc.gz", ".warc.zst", ".warc.lz4", ".wacz", ".har")
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht", ".html.gz", ".htm.gz")
# Beside "Page.html", a browser puts the frames and images in "Page_files" or "Page-Dateien".
_ASSETS = r"(?i)(.+)[_.-](files|dateien|fichiers|archivos|arquivos|bestanden|pliki|filer|file)"
_HTML = (
    rb"(?is)(?!.*<(rss|feed|svg)\b)[^\w<]*(?=<)"
    rb".*<(!doctype html|html|head|body|meta|title|form|table|div|h1|ul|p)[\s>]"
)


def walk(folder: str, above: tuple[Path, ...] = ()) -> Iterator[str | Problem]:
    """The paths, in the order of their names. `above` keeps links from leading in a circle."""
    real = Path(folder).resolve()
    if real in above:
        return
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (A Path for each takes far more memory.)
    except OSError as error:
        yield unreadable(shown(folder), error)
        return
    prefix = folder if folder.endswith(os.sep) else folder + os.sep
    for name in names:
        path = prefix + name
        if name.startswith("."):
            continue
        if os.path.isdir(path):  # noqa: PTH112
            if not _holds_assets(real, name):
                yield from walk(path, (*above, real))
        elif name.lower().endswith(_PAGE_ENDINGS + ARCHIVE_ENDINGS) or _reads_as_html(Path(path)):
            yield path


def _holds_assets(parent: Path, name: str) -> bool:
    match = re.fullmatch(_ASSETS, name)
    return bool(match and any((parent / f"{match[1]}{end}").exists() for end in _PAGE_ENDINGS))


def _reads_as_html(path: Path) -> bool:
    """Mirroring tools name pages `item.php?id=3`, or give them no ending at all."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return bool(re.match(_HTML, file.read(HEAD_BYTES).replace(b"\0", b"")))
    except OSError:
        return True  # Reading it again will report why.
