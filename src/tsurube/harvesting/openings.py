"""The widest queries that a form allows, and the ways in which its fields can split them."""

from datetime import date
from itertools import chain, islice, pairwise, product

from tsurube.forms import Field, Form, Option, Parameter, plan
from tsurube.forms.targets import Target
from tsurube.harvesting.by_option import ByOption
from tsurube.harvesting.by_prefix import ByPrefix
from tsurube.harvesting.by_range import ByRange
from tsurube.harvesting.by_word import WILDCARDS, Box, ByWord
from tsurube.harvesting.coverage import Coverage, Splitter
from tsurube.harvesting.region import Region
from tsurube.harvesting.register import Cell
from tsurube.harvesting.scales import Scale
from tsurube.searching.first_page.page_size import size_menu
from tsurube.searching.judging.ignored_conditions import lifts
from tsurube.searching.judging.probe_queries import takes_words
from tsurube.searching.query import Query
from tsurube.unify import concept
from tsurube.words import fold, vocabulary

_MAX_BOXES = 3
_FIRST_YEAR = 1900
# A pull-down of which so many options bring nothing new says how to search, and not what.
_OPTIONS_TRIED, _PROBES = 6, 6


class Openings:
    """What a form offers beyond the user's own query, which it never widens.

    `query` is that query less the ranges that the splitters have taken over.
    """

    def __init__(self, form: Form, query: Query) -> None:
        self._form, self.query = form, query
        self.widest: dict[str, str] = {}
        """What lifts the form's own defaults, such as "Active only" or the last 30 days."""
        self.splitters: list[Splitter] = []
        self.boxes: list[Box] = []
        self.closed: list[tuple[str, list[str]]] = []
        """Choices with no option for "any", each with the options that are not its default."""
        self._given = {
            label: (name, value)
            for name, value in query.fields
            for label in plan(form, None, [(name, value)]).typed
        }
        if not form.doubt:
            self._read_form()

    async def harvest(self, coverage: Coverage) -> bool:
        """Says whether all is proved to be there."""
        coverage.watchers += [s.see for s in self.splitters if isinstance(s, ByRange)]
        return await self._each_option(coverage, self.widest, self.closed)

    async def _each_option(
        self, coverage: Coverage, cell: Cell, closed: list[tuple[str, list[str]]]
    ) -> bool:
        """A form that makes one choose a county is a register for each county."""
        first = await self._opening(coverage, cell)
        whole = await coverage.finish(first, self.splitters)
        for at, (key, values) in enumerate(closed):
            if await self._divides(coverage, first, key, values):
                for value in values:
                    whole &= await self._each_option(
                        coverage, {**cell, key: value}, closed[at + 1 :]
                    )
        return whole

    async def _divides(
        self, coverage: Coverage, first: Region, key: str, values: list[str]
    ) -> bool:
        """Whether other options have other records, and don't just sort or show them otherwise."""
        spread = values[:: -(-len(values) // _OPTIONS_TRIED)]
        for value in spread:
            region = Region(
                {**first.cell, key: value}, 0, sample=coverage.first_records, count=coverage.count
            )
            found = await coverage.finds_unseen(region.cell, first)
            usable = (s for s in self.splitters if s.cost(coverage, region) is not None)
            probes = chain.from_iterable(s.probes(coverage, region) for s in usable)
            for cell in islice(probes, _PROBES if found is None else 0):
                found = found or await coverage.finds_unseen(cell, first)
            if found:
                return True
        return False

    async def _opening(self, coverage: Coverage, cell: Cell) -> Region:
        """The widest query that the site answers: with no words, or else with a wildcard."""
        region = await coverage.ask(cell)
        for splitter in self.splitters:
            if (
                isinstance(splitter, ByWord)
                and splitter.adds_to_query
                and (region.listed or region.refusal)
            ):
                await splitter.test_narrowing(coverage, region)
        if region.listed or region.refusal == "too many":
            return region
        if (
            self.query.text
            or any(box.given for box in self.boxes)
            or (self._given and not region.refusal)
        ):
            if (
                region.refusal
                and not region.listed
                and coverage.register.last_error
                and not self.splitters
            ):
                raise coverage.register.last_error
            return region
        for box, wildcard in product(self.boxes[:1], WILDCARDS):
            wild = await coverage.ask(box.cell(region, wildcard))
            is_literal = wild.sample and all(wildcard in record.text for record in wild.sample)
            if (wild.listed and not is_literal) or wild.refusal == "too many":
                return wild
        # "No results" for no words at all says nothing of what the site holds.
        if not (coverage.count and cell != self.widest and not region.refusal):
            region.refusal, region.is_cut = "rejected", True
        return region

    def _read_form(self) -> None:
        menu = size_menu(self._form)
        for target in self._form.targets:
            parameter = target.parameter
            is_setting = (menu and parameter == menu[0]) or parameter.role == "sorting option"
            if not target.listed or is_setting or concept(parameter.label) in ("sort", "page_size"):
                continue
            field = target.slots[0].fields[0] if target.slots else None
            if parameter.range:
                self._add_range(target)
            elif _is_year_box(parameter) and not self._is_filled(parameter):
                years = range(_FIRST_YEAR, date.today().year + 2)
                self.splitters.append(ByOption(parameter, list(map(str, years))))
            elif takes_words(parameter):
                self._add_box(parameter)
            elif parameter.label in self._given or not field or field.context.operator:
                continue
            elif parameter.data_type == "choice":
                self._add_choice(parameter, field)
            elif self._is_open and _includes_more(parameter):
                self.widest[parameter.key] = "yes"
        self.boxes = sorted(self.boxes, key=lambda box: box.rank)[:_MAX_BOXES]
        self.splitters += [kind(box) for box in self.boxes for kind in (ByPrefix, ByWord)]

    @property
    def _is_open(self) -> bool:
        """Whether no words were typed, whose meaning another option might change."""
        typed = (p for p in self._form.parameters if p.label in self._given)
        return not self.query.text and all(p.options or p.range for p in typed)

    def _is_filled(self, parameter: Parameter) -> bool:
        return parameter.label in self._given or bool(parameter.main and self.query.text)

    def _add_box(self, parameter: Parameter) -> None:
        given = self.query.text if parameter.main else None
        if parameter.label not in self._given:
            self.boxes.append(Box(parameter, given or "", _rank(parameter)))

    def _add_choice(self, parameter: Parameter, field: Field) -> None:
        lifting = [option for option in parameter.options if lifts(option)]
        values = [_named(o, parameter) for o in parameter.options if o not in lifting]
        chosen = field.default if isinstance(field.default, list) else [field.default]
        preset = [
            _named(o, parameter)
            for o in parameter.options
            if o.value in chosen and o not in lifting
        ]
        if preset and lifting:
            self.widest[parameter.key] = _named(lifting[0], parameter)
        elif preset:
            if self._is_open:
                self.closed.append((parameter.key, [v for v in values if v not in preset]))
            return
        if len(values) > 1:
            self.splitters.append(ByOption(parameter, values, self.widest.get(parameter.key)))

    def _add_range(self, target: Target) -> None:
        parameter, ends, own = target.parameter, ["", ""], []
        for other in self._form.targets:
            if (
                other is target or other.whole == target.slots
            ) and other.parameter.label in self._given:
                own.append(pair := self._given[other.parameter.label])
                low, mark, high = pair[1].partition("..")
                if other is target:
                    ends = [low.strip(), (high if mark else low).strip()]
                elif other.part == "low":
                    ends[0] = pair[1].strip()
                elif other.part == "high":
                    ends[1] = pair[1].strip()
                else:
                    return
        steps = [option.label for option in parameter.options if not lifts(option)]
        if steps and not _are_years(steps):
            if not own:
                parts = [f"..{steps[0]}", *map("..".join, pairwise(steps)), f"{steps[-1]}.."]
                self.splitters.append(ByOption(parameter, parts))
            return
        scale = Scale(parameter, ends)
        if (
            not (steps or parameter.data_type in ("date", "integer", "number"))
            or not scale.is_understood
        ):
            return
        self.splitters.append(ByRange(scale))
        if own:
            rest = tuple(pair for pair in self.query.fields if pair not in own)
            self.query = Query(self.query.text, (*rest, (parameter.key, "..".join(ends))))
        elif any(field.default for slot in target.slots for field in slot.fields):
            scale.needs_ends = True
            self.widest[parameter.key] = scale.opened = scale.written(scale.low, scale.high)


def _rank(box: Parameter) -> int:
    """The free-text box is tried first, and then one for titles: every record has a title."""
    if box.main:
        return 0
    return 1 if concept(box.label) == "title" else 2


def _is_year_box(parameter: Parameter) -> bool:
    is_box = parameter.data_type in ("string", "integer", "number")
    return is_box and concept(parameter.label) == "year"


def _named(option: Option, parameter: Parameter) -> str:
    """What chooses an option: its label, unless another has the same."""
    is_unique = sum(other.label == option.label for other in parameter.options) == 1
    return option.label if option.label and is_unique else option.value


def _are_years(labels: list[str]) -> bool:
    years = sorted(int(label) for label in labels if label.isdecimal())
    return len(years) == len(labels) and years[-1] - years[0] == len(years) - 1


def _includes_more(parameter: Parameter) -> bool:
    """Whether it is a checkbox such as "Include expired licences"."""
    says_so = vocabulary("harvest")["include"].find(fold(parameter.label))
    return parameter.data_type == "boolean" and bool(says_so)
