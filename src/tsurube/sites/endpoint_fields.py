"""Learn where a form's other fields go in its endpoint, by watching a search with each."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from tsurube.endpoints.draft import Draft
from tsurube.endpoints.endpoint import UnlearnedError
from tsurube.endpoints.filling import filled
from tsurube.endpoints.holes import with_holes
from tsurube.endpoints.replies import Reply
from tsurube.endpoints.watches import same_record
from tsurube.errors import QueryError, SiteError
from tsurube.forms import Parameter
from tsurube.payloads.calls import Call
from tsurube.payloads.paths import key_is, leaves
from tsurube.searching.first_page.page_size import sizes_of
from tsurube.searching.judging.probe_queries import NONSENSE, takes_words
from tsurube.sites.watching import Watcher

log = logging.getLogger(__name__)

# Words that match nothing, and show what a page does with capitals, spaces and other marks.
ODD_QUERIES = ("Qzxjv Wké&k", "Qzxjv Wkq")
_MAX_FIELDS, _MAX_OPTIONS = 8, 8
# It fits a year, a price and a count, and is seldom in a request by chance.
_ANY_NUMBER = 1987
_HUGE_NUMBER = 99_999_999


class FieldLearner:
    """`usual` is the reply for `word`. A field that isn't learned is left to the browser."""

    def __init__(self, draft: Draft, watcher: Watcher, word: str, usual: Reply) -> None:
        self._draft, self._watcher, self._word, self._usual = draft, watcher, word, usual

    async def run(self) -> None:
        draft = self._draft
        for field in [f for f in self._watcher.other_fields if not sizes_of(f)][:_MAX_FIELDS]:
            try:
                draft.set(fields=draft.endpoint.fields | await self._field(field))
            except (QueryError, SiteError) as error:
                log.info('"%s" will need the browser: %s', field.label, error)
        with suppress(QueryError, SiteError):
            draft.set(without_query=(await self._change("", ()))[0])

    async def _field(self, field: Parameter) -> dict[str, Call]:
        key, learned = field.key, {}
        if field.data_type == "boolean":
            for state in ("yes", "no"):
                learned[f"{key}={state}"] = await self._with(key, key, state)
        elif field.options:
            learned = await self._options(field)
        else:
            ends = {">=": "{}..", "<=": "..{}"} if field.range else {"": "{}"}
            for end, layout in ends.items():
                if change := await self._box(field, key + end, layout):
                    learned[key + end] = change
        if not any(learned.values()):
            raise UnlearnedError("it changes nothing in the request.")
        return learned

    async def _box(self, field: Parameter, end: str, layout: str) -> Call | None:
        """The change for any text in a box, or in one `end` of a range."""
        marks = _marks(field)
        changes = [await self._with(end, field.key, layout.format(mark)) for mark in marks]
        general = _general(changes, [{"value": mark} for mark in marks])
        if general and end not in self._draft.endpoint.witnesses and not takes_words(field):
            # Every record met those numbers, so a witness needs one that few can meet.
            low, high = field.minimum or 1, field.maximum or _HUGE_NUMBER
            with suppress(QueryError, SiteError):
                await self._with(end, field.key, layout.format(high if ">" in end else low))
        return general

    async def _options(self, field: Parameter) -> dict[str, Call]:
        """One change for any option if two show the pattern, and else one for each."""
        learned: dict[str, Call] = {}
        examples: dict[str, dict[str, str]] = {}
        for option in field.options[:_MAX_OPTIONS]:
            name = f"{field.key}={option.value}"
            learned[name] = await self._with(field.key, field.key, option.label or option.value)
            if not (learned[name] and option.value):
                continue
            examples[name] = {"value": option.value, "label": option.label}
            changes = [learned[example] for example in examples]
            if len(examples) == 2 and (general := _general(changes, list(examples.values()))):
                return {n: c for n, c in learned.items() if n not in examples} | {
                    field.key: general
                }
        return learned

    async def _with(self, end: str, key: str, value: str) -> Call:
        """The change for a field's value. The first that brings other records is its witness."""
        change, reply = await self._change(self._word, [(key, value)])
        witnesses = self._draft.endpoint.witnesses
        if change and reply.gist != self._usual.gist:
            self._draft.set(witnesses={end: change} | witnesses, witness_query=self._word)
        return change

    async def _change(self, word: str, fields: Sequence[tuple[str, str]]) -> tuple[Call, Reply]:
        """How some fields change the request, and its reply. The page must show just that."""
        draft, endpoint = self._draft, self._draft.endpoint
        watch = await self._watcher.watch(word, fields, pages=1)
        if (exchange := draft.nearest(watch, word)) is None:
            raise UnlearnedError("the page sent no request.")
        reply = draft.read(exchange, word)
        shown, read = watch.records, reply.records
        is_as_long = len(read) == len(shown) or (len(read) > len(shown) and not watch.ended)
        if not (is_as_long and all(map(same_record, shown, read))):
            raise UnlearnedError("the page shows other records than the reply has.")
        change = draft.change_in(exchange, word)
        resizes = any(place and key_is(place[-1], "size") for place, _ in leaves(change))
        if fields and (resizes or len(read) > endpoint.page_size > 0):
            raise UnlearnedError("it changes the size of a page.")
        return change, reply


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
