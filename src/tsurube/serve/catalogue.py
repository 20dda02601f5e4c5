"""The site file as it is at this moment, and how each of its sites may be reached."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Unpack
from zlib import crc32

from msgspec.structs import replace

from tsurube.files import StrPath
from tsurube.searching.site import Site, SiteFile
from tsurube.serve.refusal import unknown
from tsurube.sites.file import load_or_start
from tsurube.web.access import Access, Fetching, header_lines, several
from tsurube.web.address import origin_of
from tsurube.web.guard import Guard


class Edition:
    """One state of the site file."""

    def __init__(self, file: SiteFile) -> None:
        self.file = file
        self._sites = {site.name: site for site in file.sites}

    @cached_property
    def roster(self) -> int:
        """Changes when a site is added, removed, renamed or moved."""
        return crc32("\n".join(self._sites).encode())

    def site(self, name: str) -> Site:
        if name not in self._sites:
            raise unknown("site", name, self._sites, 404)
        return self._sites[name]

    def only(self, name: str | None, skip: Iterable[str] = ()) -> SiteFile:
        """The file with just this site in it, or with all but those to skip."""
        if name is None:
            skipped = {self.site(each).name for each in skip}
            kept = tuple(site for site in self.file.sites if site.name not in skipped)
            return replace(self.file, sites=kept) if skipped else self.file
        fields = tuple(field for field in self.file.fields if name in field.members)
        return replace(self.file, sites=(self.site(name),), fields=fields)


class Catalogue:
    """Follows a site file that may not exist yet, and may be edited at any time.

    With no `path` it has no sites, and only says how public addresses are reached.
    """

    def __init__(self, path: StrPath | None, **fetching: Unpack[Fetching]) -> None:
        self._path = None if path is None else Path(path).absolute()
        self._fetching = _pinned(fetching, [site.url for site in self._load().sites])
        self._stamp: object = object()
        self.now()
        Guard((), self.settings.allow_hosts)  # So that a bad option stops the start.

    @property
    def path(self) -> Path:
        assert self._path is not None
        return self._path

    def _load(self) -> SiteFile:
        return load_or_start(self._path) if self._path else SiteFile()

    def now(self) -> Edition:
        try:
            stat = self._path.stat() if self._path else None
            stamp = stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns)
        except OSError:
            stamp = None
        if stamp != self._stamp:
            file = self._load()
            access = Access([site.url for site in file.sites], **self._fetching)
            self.settings, self._credentials = access.settings, access.credentials
            self.network, self.forbids_browser = access.network, access.forbids_browser
            self._edition, self._stamp = Edition(file), stamp
        return self._edition

    def access(self, site: Site) -> Access:
        """Only the site's own address counts as named, so it cannot lead us to a neighbour's."""
        access = self.public_access()
        access.credentials = self._credentials
        if not site.settings.public_only:
            access.urls = frozenset([site.url])
        return access

    def public_access(self, *, agree: bool = False) -> Access:
        """For a URL that a client gave: no credentials, and no private host unless allowed."""
        access = Access(browser=self._fetching.get("browser"), network=self.network)
        access.settings = replace(self.settings, public_only=True)
        if agree:
            access.settings = replace(access.settings, agree=True)
        return access


def _pinned(fetching: Fetching, urls: list[str]) -> Fetching:
    """A header that names no origin is for the site that is there now, whatever is added later."""
    lines = header_lines(fetching)
    Access(urls, headers=lines)  # Refuses such a header unless there is just one site.
    headers = [
        line
        if line.lstrip().startswith(("http://", "https://"))
        else f"{origin_of(urls[0])} {line}"
        for line in lines
    ]
    return {**fetching, "headers": headers, "allow_hosts": several(fetching.get("allow_hosts", ()))}
