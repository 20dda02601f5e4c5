"""Learn where a form's other fields go in its endpoint, by watching a search with each."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from tsurube.endpoints.draft import Draft
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.filling import filled
from tsurube.endpoints.holes import call_in, change_from, with_holes
from tsurube.endpoints.watches import same_record
from tsurube.errors import QueryError, SiteError
from tsurube.forms import Parameter
from tsurube.payloads.calls import Call
from tsurube.payloads.paths import key_is, leaves
from tsurube.searching.judging.probe_queries import NONSENSE, takes_words
from tsurube.sites.watching import Watcher

log = logging.getLogger(__name__)

# Words that match nothing, and show what a page does with capitals, spaces and other marks.
ODD_QUERIES = ("Qzxjv Wké&k", "Qzxjv Wkq")
_MAX_FIELDS, _MAX_OPTIONS = 8, 8
# It fits a year, a price and a count, and is seldom in a request by chance.
_ANY_NUMBER = 1987


class FieldLearner:
    """`word` finds records. A field that isn't learned leaves its searches to the browser."""

    def __init__(self, draft: Draft, watcher: Watcher, word: str) -> None:
        self._draft, self._watcher, self._word = draft, watcher, word

    async def run(self) -> None:
        draft = self._draft
        for field in self._watcher.other_fields[:_MAX_FIELDS]:
            try:
                draft.set(fields=draft.endpoint.fields | await self._field(field))
            except (QueryError, SiteError) as error:
                log.info('"%s" will need the browser: %s', field.label, error)
        with suppress(QueryError, SiteError):
            draft.set(without_query=await self._change("", ()))

    async def _field(self, field: Parameter) -> dict[str, Call]:
        key, learned = field.key, {}
        if field.data_type == "boolean":
            for state in ("yes", "no"):
                learned[f"{key}={state}"] = await self._change(self._word, [(key, state)])
        elif field.options:
            learned = await self._options(field)
        else:
            marks = _marks(field)
            for end, layout in (
                {">=": "{}..", "<=": "..{}"} if field.range else {"": "{}"}
            ).items():
                changes = [await self._change(self._word, [(key, layout.format(m))]) for m in marks]
                if change := _general(changes, [{"value": mark} for mark in marks]):
                    learned[key + end] = change
        if not any(learned.values()):
            raise UnlearnedError("it changes nothing in the request.")
        return learned

    async def _options(self, field: Parameter) -> dict[str, Call]:
        """One change for any option if two show the pattern, and else one for each."""
        learned: dict[str, Call] = {}
        examples: dict[str, dict[str, str]] = {}
        for option in field.options[:_MAX_OPTIONS]:
            name = f"{field.key}={option.value}"
            learned[name] = await self._change(
                self._word, [(field.key, option.label or option.value)]
            )
            if not (learned[name] and option.value):
                continue
            examples[name] = {"value": option.value, "label": option.label}
            changes = [learned[example] for example in examples]
            if len(examples) == 2 and (general := _general(changes, list(examples.values()))):
                return {n: c for n, c in learned.items() if n not in examples} | {
                    field.key: general
                }
        return learned

    async def _change(self, word: str, fields: Sequence[tuple[str, str]]) -> Call:
        """How some fields change the request. The page must show just what that brings."""
        draft, endpoint = self._draft, self._draft.endpoint
        watch = await self._watcher.watch(word, fields, pages=1)
        if (exchange := draft.nearest(watch, word)) is None:
            raise UnlearnedError("the page sent no request.")
        shown, read = watch.records, draft.read(exchange, word).records
        is_as_long = len(read) == len(shown) or (len(read) > len(shown) and not watch.ended)
        if not (is_as_long and all(map(same_record, shown, read))):
            raise UnlearnedError("the page shows other records than the reply has.")
        # A number that rises with each request is nothing of the field's.
        counters = [place for place, leaf in leaves(endpoint.next_page) if "{{page" in str(leaf)]
        change = change_from(draft.expected(word), call_in(exchange), [*draft.unsteady, *counters])
        resizes = any(place and key_is(place[-1], "size") for place, _ in leaves(change))
        if fields and (resizes or len(read) > endpoint.page_size > 0):
            raise UnlearnedError("it changes the size of a page.")
        return change


def _general(changes: list[Call], values: list[dict[str, str]]) -> Call | None:
    """The one change with holes that gives each of some changes from its own values."""
    general: Call | None = with_holes(changes, values)
    fits = all(filled(general, own) == change for own, change in zip(values, changes, strict=True))
    return general if fits else None


def _marks(field: Parameter) -> tuple[str, str]:
    """Two values that fit a field, and that stand out in a request."""
    if takes_words(field):
        return NONSENSE, ODD_QUERIES[0]
    if field.data_type not in ("integer", "number"):
        raise UnlearnedError("no value is known to fit it.")
    start = _ANY_NUMBER
    if isinstance(field.minimum, int | float):
        start = int(field.minimum) + 1
    elif isinstance(field.maximum, int | float):
        start = int(field.maximum) - 2
    return str(start), str(start + 1)
