"""Keep the pages of a search, for a bug report."""

from itertools import count
from pathlib import Path

import msgspec

from tsurube.errors import InputError
from tsurube.files import StrPath
from tsurube.web.response import Response


class PageKeeper:
    """Writes each page as it came, and lists it in `pages.jsonl`. No header or cookie is kept."""

    def __init__(self, folder: StrPath) -> None:
        self._folder, self._numbers = Path(folder), count(1)

    def __call__(self, page: Response) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            paths = (self._folder / f"{number:03}.html" for number in self._numbers)
            path = next(path for path in paths if not path.exists())
            path.write_bytes(page.body)
            about = {"file": path.name, "url": page.url, "status": page.status}
            with (self._folder / "pages.jsonl").open("ab") as index:
                index.write(msgspec.json.encode(about | {"charset": page.charset}) + b"\n")
        except OSError as error:
            raise InputError(f"cannot save pages in {self._folder}: {error.strerror}.") from error
