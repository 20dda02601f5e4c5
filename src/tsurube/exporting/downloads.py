"""Save the documents that records link to, each once, under a name that is safe anywhere."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from email.message import Message
from hashlib import blake2b
from mimetypes import guess_extension
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from tsurube.errors import InputError, SiteError
from tsurube.files import StrPath, write_bytes
from tsurube.patterns import pattern
from tsurube.safety import address_changes
from tsurube.store.addresses import is_token, lasting, parts_of
from tsurube.store.kept import Kept
from tsurube.visitor_marks import without_marks
from tsurube.web.budget import SpentError
from tsurube.web.response import Response
from tsurube.web.session import Session
from tsurube.words import fold, vocabulary

_DOCUMENTS = frozenset(
    """pdf doc docx odt rtf txt xls xlsx ods csv tsv ppt pptx odp epub djvu ps zip 7z gz tgz xml
    json kml kmz dwg tif tiff jpg jpeg png gif mp3 mp4 wav eml msg jtd hwp""".split()  # noqa: SIM905
)
# A column whose first links led to pages leads to pages.
_PAGES_TRIED = 2
# In bytes, well under any file system's 255.
_LONGEST_STEM = 120
_MARK = pattern(r"-([0-9a-f]{12})\.\w+$")


class Downloads:
    """Each file's name ends in a mark made from its address, by which a later run knows it."""

    def __init__(self, folder: StrPath) -> None:
        self._folder = Path(folder)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            names = [path.name for path in self._folder.iterdir()]
        except OSError as error:
            raise InputError(f"cannot use the folder {folder}: {error.strerror}.") from error
        self._saved = {found[1]: name for name in names if (found := _MARK.search(name))}
        self._pages: Counter[tuple[str, str]] = Counter()
        self._with_documents: set[tuple[str, str]] = set()
        self._tokens: set[str] = set()
        self._ambiguous: set[str] = set()
        """Addresses that, less their tokens, stand for several links."""
        self._failed: set[str] = set()
        self.failures: dict[str, list[str]] = {}
        """By site: why each document that is missing could not be saved."""
        self.found = 0

    def see(self, records: Sequence[Kept]) -> None:
        """Learn from a page's records which parts of their links are the session's."""
        carried = Counter(
            token
            for record in records
            for token in {t for _, url, _ in _links(record) for t in parts_of(url).values()}
        )
        # A token in every record's links names none of them, unless they all link to one file.
        different = {url for record in records for _, url, _ in _links(record)}
        if len(different) >= len(records) > 1:
            self._tokens |= {t for t, n in carried.items() if n == len(records) and is_token(t)}
        shared = Counter(lasting(url, self._tokens) for url in different)
        self._ambiguous |= {address for address, count in shared.items() if count > 1}

    async def files_of(self, record: Kept, session: Session) -> list[str]:
        files = []
        for name, url, sure in _links(record):
            column = record.site, name
            mark = self._mark(url)
            is_page = self._pages[column] >= _PAGES_TRIED and column not in self._with_documents
            if mark not in self._saved and mark not in self._failed and (sure or not is_page):
                await self._fetch(session, url, mark, column, sure)
            if mark in self._saved:
                self._with_documents.add(column)
                files.append(str(self._folder / self._saved[mark]))
        self.found += len(files)
        return list(dict.fromkeys(files))

    def _mark(self, url: str) -> str:
        """What is the same for a document on every visit, and differs from any other's."""
        known_by = lasting(url, self._tokens)
        # In `/download?token=…` the token is all that names the document, so it must stay.
        after_host = known_by.partition("/")[2]
        names_one = _ending(url) in _DOCUMENTS or any(map(str.isdigit, after_host))
        if known_by in self._ambiguous or not names_one:
            known_by = without_marks(url)
        return blake2b(known_by.encode(errors="replace"), digest_size=6).hexdigest()

    async def _fetch(
        self, session: Session, url: str, mark: str, column: tuple[str, str], sure: bool
    ) -> None:
        try:
            reply = await session.fetch(url)
            if reply.status != 200:
                raise SiteError(f"{url} answers with status {reply.status}.")
            is_page = reply.is_html and not _given_name(reply) and reply.body[:5] != b"%PDF-"
            if is_page and _ending(url) in _DOCUMENTS:
                raise SiteError(f"{url} gives a web page and no document. It may need --cookies.")
        except (SiteError, SpentError) as error:
            self._failed.add(mark)
            if sure or column in self._with_documents:
                self.failures.setdefault(column[0], []).append(str(error))
            else:
                self._pages[column] += 1
            return
        if is_page:
            self._pages[column] += 1
        else:
            name = _safe_name(reply, mark)
            write_bytes(self._folder / name, reply.body)
            self._saved[mark] = name


def _links(record: Kept) -> Iterator[tuple[str, str, bool]]:
    """Each link's column and address, and whether that surely is a document's."""
    links = {url: name for name, url in record.links.items()}
    for url, name in ({record.url: "title"} | links if record.url else links).items():
        if url.startswith(("http://", "https://")) and not address_changes(url):
            said = fold(record.fields.get(name, "")) in vocabulary("changes")["document"]
            yield name, url, said or _ending(url) in _DOCUMENTS


def _ending(url: str) -> str:
    return PurePosixPath(urlsplit(url).path.partition(";")[0]).suffix[1:].lower()


def _given_name(reply: Response) -> str | None:
    header = Message()
    header["Content-Disposition"] = " ".join(reply.headers.get("Content-Disposition", "").split())
    return header.get_filename()


def _safe_name(reply: Response, mark: str) -> str:
    """Only letters, digits and hyphens, and an ending that no system would run."""
    given = unquote(_given_name(reply) or urlsplit(reply.url).path.partition(";")[0])
    name = PurePosixPath(given.replace("\\", "/"))
    by_type = "pdf" if reply.body[:5] == b"%PDF-" else (guess_extension(reply.media_type) or "")[1:]
    ending = next((e for e in (name.suffix[1:].lower(), by_type) if e in _DOCUMENTS), "bin")
    stem = re.sub(r"\W+", "-", name.stem).encode()[:_LONGEST_STEM].decode(errors="ignore")
    return f"{stem.strip('-') or 'document'}-{mark}.{ending}"
