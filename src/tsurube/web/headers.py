"""The headers of an answer, and the dates in them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?<!\d)(\d\d?):(\d\d?):(\d\d?)"


class Headers(Mapping[str, str]):
    """Names ignore case, and give their first value. `lines` are all the headers, as they came."""

    def __init__(self, lines: Iterable[tuple[str, str]] = ()) -> None:
        self.lines = list(lines)
        self._values: dict[str, list[str]] = {}
        for name, value in self.lines:
            self._values.setdefault(name.lower(), []).append(value)

    def __getitem__(self, name: str) -> str:
        return self._values[name.lower()][0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def all(self, name: str) -> list[str]:
        return self._values.get(name.lower(), [])

    def replacing(self, name: str, value: str) -> "Headers":
        others = (line for line in self.lines if line[0].lower() != name.lower())
        return Headers([*others, (name, value)])


def read_date(text: str) -> float | None:
    """A header's date in seconds since 1970. As in RFC 6265, its parts may come in any order."""
    clock = re.search(_CLOCK, text)
    month = re.search("|".join(_MONTHS), text.lower())
    numbers = re.findall(r"(?<!\d)\d{1,4}(?!\d)", re.sub(_CLOCK, " ", text))
    day = next((number for number in numbers if len(number) <= 2), None)
    if not (clock and month and day and len(numbers) > 1):
        return None
    numbers.remove(day)
    year = int(numbers[0])
    if year < 100:
        year += 2000 if year < 70 else 1900
    hour, minute, second = map(int, clock.groups())
    try:
        date = datetime(year, _MONTHS.index(month[0]) + 1, int(day), hour, minute, second, 0, UTC)
    except ValueError:
        return None
    return date.timestamp()
