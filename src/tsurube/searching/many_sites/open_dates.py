"""Keep records back while their dates could be read either way, since a later page may tell.

03/04/2024 on the first page is the 3rd of April if the second page has 25/04/2024. Records that had
gone out by then would have it as text, among others that have it typed.
"""

from collections.abc import Callable

from tsurube.rules import Rule
from tsurube.searching.events import Result
from tsurube.searching.many_sites.filter_sort import both_readings, with_column_settled

# A site whose dates are all ambiguous, such as the first of each month, must still stream.
_MOST_HELD = 300


class OpenDates:
    """The records that wait, in the order in which they came."""

    def __init__(self) -> None:
        self._held: list[Result] = []

    def passing(self, records: list[Result], rule_of: Callable[[str], Rule | None]) -> list[Result]:
        """The records that can go out, now that some more have come. `rule_of` takes a site."""
        held, is_open = self._held + records, False
        for site in {record.site for record in held}:
            for name in _unordered_dates(rule_of(site)):
                own = [at for at, record in enumerate(held) if record.site == site]
                settled = with_column_settled([held[at] for at in own], name)
                for at, record in zip(own, settled, strict=True):
                    held[at] = record
                is_open |= _has_an_ambiguous_date(settled, name)
        if is_open and len(held) < _MOST_HELD:
            self._held = held
            return []
        self._held = []
        return held

    def rest(self) -> list[Result]:
        """Those that still wait, when a site has ended and nothing more will show."""
        held, self._held = self._held, []
        return held


def _unordered_dates(rule: Rule | None) -> set[str]:
    types = [(field.name, field.type) for field in rule.fields] if rule else []
    return {name for name, own in types if own and own.kind == "date" and not own.order}


def _has_an_ambiguous_date(records: list[Result], name: str) -> bool:
    untyped = {record.fields.get(name) for record in records if name not in record.typed}
    return any(all(both_readings(text)) for text in untyped if text)
