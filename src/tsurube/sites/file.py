"""Read and write the site file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from tsurube.errors import InputError, UsageError
from tsurube.files import StrPath, load_json, locked, read_bytes, save_json
from tsurube.rules.edits import check_rule
from tsurube.searching.site import FORMAT, VERSION, SiteFile
from tsurube.web.address import typed_url


def load_sites(path: StrPath) -> SiteFile:
    """Read a site file."""
    # A pipe can be read only once.
    return _decoded(str(path), read_bytes(path)) if Path(path).is_file() else _load(path)


@lru_cache(maxsize=8)
def _decoded(path: StrPath, _content: bytes) -> SiteFile:
    """A program may search one file again and again, and need decode it only when it changes."""
    return _load(path)


def _load(path: StrPath) -> SiteFile:
    try:
        saved = load_json(path, SiteFile, name=FORMAT, version=VERSION, migrate=_migrated)
        sites = tuple(replace(s, url=typed_url(s.url)).with_link_kept() for s in saved.sites)
        for rule in filter(None, (site.rule for site in sites)):
            check_rule(rule)
    except UsageError as error:
        raise InputError(f"in {path}, {error}") from error
    for name, count in Counter(site.name for site in sites).items():
        if count > 1:
            raise InputError(f'{path} has {count} sites named "{name}". Give each its own name.')
    return replace(saved, sites=sites)


def _migrated(text: str) -> SiteFile:
    from tsurube.sites.version_1 import migrated  # Only an old file needs it.

    return migrated(text)


class Editing:
    """Set `file` to change the site file."""

    def __init__(self, file: SiteFile) -> None:
        self.file = file


@contextmanager
def editing(path: StrPath) -> Iterator[Editing]:
    """Read, change and write a site file, new or old, while no other writer can."""
    with locked(path):
        before = load_or_start(path)
        edit = Editing(before)
        yield edit
        if edit.file != before:
            save_json(path, edit.file)


def load_or_start(path: StrPath) -> SiteFile:
    file = Path(path)
    return _load(path) if file.exists() and file.stat().st_size else SiteFile()
