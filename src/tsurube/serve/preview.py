"""What was understood of a site, beside its own pages, for a person to check."""

from itertools import islice

import msgspec
from msgspec.structs import replace

from tsurube.forms import Form
from tsurube.forms.parameters import Target
from tsurube.html import Element, Text, fold, text
from tsurube.html.inert import inert
from tsurube.records import Listing, Record, find_records, propose_rules
from tsurube.searching.first_page.visit import Answer, Opened, Visit
from tsurube.searching.judging.probe_queries import probe_query
from tsurube.searching.query import Query
from tsurube.searching.site import Site
from tsurube.searching.translate import follow_renames
from tsurube.web.access import Access

_SAMPLES = 5
# A label is in the control's own cell, row or group; further out, the same word is something else.
_LABEL_LEVELS = 4


class FieldView(msgspec.Struct, frozen=True):
    """`mark` is on the field's controls and label in the form's page."""

    key: str
    label: str
    data_type: str
    main: bool
    mark: str


class ListView(msgspec.Struct, frozen=True):
    """A list that could be the results. `mark` is on its records in the result page."""

    selector: str
    chosen: bool
    count: int
    columns: list[str]
    records: list[Record]
    mark: str


class Preview(msgspec.Struct, frozen=True):
    """The pages are inert markup. Without a probe there is no result page."""

    site: str
    fields: list[FieldView]
    form_page: str
    probe: str | None
    lists: list[ListView]
    result_page: str | None
    learned: bool
    """Whether the site file has a list for the site already."""


async def look(access: Access, site: Site, word: str | None) -> tuple[Opened, Answer | None]:
    """The form, and the answer to a word or else to the site's probe."""
    async with Visit(access, site) as visit:
        opened = await visit.open(Query())
        if not word and site.probe is None:
            return opened, None
        query = _typed(opened.form, word) if word else probe_query(site, opened)
        return opened, await visit.ask(opened, query, site.rule)


def _typed(form: Form, word: str) -> Query:
    boxes = [p for p in form.parameters if p.data_type == "string" and not p.range]
    has_main = any(parameter.main for parameter in form.parameters)
    return Query(word) if has_main or not boxes else Query(None, ((boxes[0].key, word),))


def listings(answer: Answer) -> dict[str, Listing]:
    """The page's lists by their selectors, the one in use first."""
    tree, hints = answer.page.tree, replace(answer.hints, rule=None)
    # On a page that says "nothing found", whatever repeats is not the results.
    if answer.listing.says_empty and not answer.listing.records:
        return {}
    found = [answer.listing]
    for rule in propose_rules(tree, hints):
        listing = find_records(tree, replace(hints, rule=rule, selector=rule.scope))
        if all(listing.elements != other.elements for other in found):
            found.append(listing)
    lists: dict[str, Listing] = {}
    for listing in found:
        if listing.rule and listing.records:
            lists.setdefault(listing.rule.scope, listing)
    return lists


def preview(site: Site, opened: Opened, answer: Answer | None) -> Preview:
    fields, form_page = _form_view(site, opened)
    if answer is None:
        return Preview(site.name, fields, form_page, None, [], None, bool(site.rule))
    lists, marks = [], dict[Element, str]()
    for number, (selector, listing) in enumerate(listings(answer).items()):
        assert listing.rule
        mark, records = f"list{number}", listing.records
        names = listing.rule.names
        chosen = site.rule is not None and site.rule.scope == selector
        lists.append(ListView(selector, chosen, len(records), names, records[:_SAMPLES], mark))
        _add_marks(marks, [element for run in listing.elements for element in run], mark)
    probe = " ".join(answer.typed.values())
    page = inert(answer.page.tree, marks)
    return Preview(site.name, fields, form_page, probe, lists, page, bool(site.rule))


def _form_view(site: Site, opened: Opened) -> tuple[list[FieldView], str]:
    saved = site.form.fields if site.form else ()
    live = follow_renames(site.form, opened.form.parameters)
    targets = {target.parameter.key: target for target in opened.form.targets}
    fields, marks = [], dict[Element, str]()
    for number, own in enumerate(saved):
        fields.append(FieldView(own.key, own.label, own.data_type, own.main, f"field{number}"))
        if own.key in live:
            elements = _elements(targets[live[own.key].key])
            _add_marks(marks, elements, fields[-1].mark)
    return fields, inert(opened.page.tree, marks)


def _elements(target: Target) -> list[Element]:
    """A parameter's controls, and the element that holds its label and nothing else."""
    fields = [field for slot in target.slots for field in slot.fields]
    fields += [field for row in target.rows for field in (row.box, row.picker)]
    controls = [control.element for field in fields for control in field.controls]
    label = fold(target.parameter.label).strip(" :*")
    for around in islice(controls[0].ancestors, _LABEL_LEVELS):
        for node in around.descendants:
            if isinstance(node, Text) and fold(node.text).strip(" :*") == label:
                holder = node.parent
                if isinstance(holder, Element) and fold(text(holder)).strip(" :*") == label:
                    return [*controls, holder]
    return controls


def _add_marks(marks: dict[Element, str], elements: list[Element], mark: str) -> None:
    for element in dict.fromkeys(elements):
        marks[element] = f"{marks.get(element, '')} {mark}".lstrip()
