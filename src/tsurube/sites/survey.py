"""The forms behind a page's terms, its "choose one and continue" and its tabs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Unpack

from msgspec.structs import replace

from tsurube.batch.forms import form_row
from tsurube.batch.pages import Bulk, map_pages
from tsurube.errors import QueryError, SiteError
from tsurube.forms import Form, find_forms
from tsurube.html import Tree
from tsurube.searching.first_page.visit import Visit
from tsurube.searching.query import Query, Step
from tsurube.searching.site import Site, site_at
from tsurube.searching.to_form.dead_ends import ChoiceNeededError
from tsurube.searching.to_form.opened import Opened
from tsurube.searching.to_form.search_forms import search_forms
from tsurube.searching.to_form.steps import find_chooser
from tsurube.searching.to_form.tabs import MAX_TABS, Tab, find_tabs, open_tab
from tsurube.searching.to_form.terms import find_gate
from tsurube.web.access import Access, Fetching
from tsurube.web.loop import run

# A site that asks for more choices than this before its form is a questionnaire.
_MAX_CHOICES = 3
Later = tuple[tuple[Step, ...], Form]


def forms_of_site(
    page: str,
    note: Callable[[str], None],
    *,
    schema: bool,
    parameters: bool,
    **options: Unpack[Bulk],
) -> Iterator[dict[str, Any]]:
    """The rows of `read_forms` for a live page, and then for the forms that it leads to.

    Those have `after`, the steps to them. `note` is told why there may be more.
    """
    has_more = False
    for row in map_pages([page], partial(_first_rows, schema, parameters), **options):
        if row is None:
            has_more = True
        else:
            yield row
    fetching: Any = {name: v for name, v in options.items() if name in Fetching.__annotations__}
    try:
        later = run(later_forms(Access([page], **fetching), site_at(page))) if has_more else []
    except (QueryError, SiteError) as error:
        note(str(error))
        return
    for steps, form in later:
        row = form_row(form, page, schema, parameters) | {"after": list(map(str, steps))}
        yield row | ({"url": page, "steps": steps} if parameters else {})


def _first_rows(schema: bool, parameters: bool, source: str, tree: Tree) -> list[Any]:
    """A page's rows, and then None if it leads on."""
    rows = [form_row(form, source, schema, parameters) for form in find_forms(tree)]
    return [*rows, None] if leads_on(tree) else rows


def leads_on(tree: Tree) -> bool:
    """Whether a page may have fields that it doesn't show yet."""
    forms = search_forms(tree)
    if forms:
        return bool(find_gate(tree, has_search=True) or next(_own_tabs(tree, forms), None))
    return bool(find_gate(tree, has_search=False) or find_chooser(tree, ()))


async def later_forms(access: Access, site: Site) -> list[Later]:
    """The forms beyond a site's own page, with the steps to each. Choices take their first."""
    for _ in range(_MAX_CHOICES):
        async with Visit(access, site) as visit:
            try:
                opened = await visit.open(Query())
            except ChoiceNeededError as needed:
                first = next(option for option in needed.parameter.options if option.value)
                choice = needed.parameter.label, first.label or first.value
                site = replace(site, steps=(*site.steps, Step("", (choice,))))
                continue
            later = await _under_tabs(visit, opened)
            if opened.steps or opened.others or opened.agreed:
                later.insert(0, (opened.steps, opened.form))
            return later
    return []


async def surveyed(visit: Visit, opened: Opened) -> Opened:
    """A form with the fields of its other tabs. Another visitor opens them, to leave ours be."""
    if not next(_own_tabs(opened.page.tree, [opened.form]), None):
        return opened
    async with Visit(
        visit.access, replace(visit.site, url=opened.address, steps=opened.steps)
    ) as other:
        found = await _under_tabs(other, await other.open(Query()))
    return replace(
        opened, others=(*opened.others, *(p for _, form in found for p in form.parameters))
    )


async def _under_tabs(visit: Visit, opened: Opened) -> list[Later]:
    page, forms = opened.page, [opened.form]
    names = [tab.name for tab in _own_tabs(page.tree, forms)][:MAX_TABS]
    seen, found = {parameter.key for parameter in opened.form.parameters}, []
    for name in names:
        tab = next((tab for tab in _own_tabs(page.tree, forms) if tab.name == name), None)
        under = await open_tab(visit.session, page, tab) if tab else None
        if under and (there := search_forms(under.tree)):
            page, forms = under, there
            if new := {parameter.key for parameter in forms[0].parameters} - seen:
                found.append(((*opened.steps, Step(name)), forms[0]))
                seen |= new
    return found


def _own_tabs(tree: Tree, forms: list[Form]) -> Iterator[Tab]:
    """The tabs of the search itself: not links to other pages, or to panels on this one."""
    path = (tree.url or "").partition("?")[0]
    for tab in find_tabs(tree, forms):
        href = (tab.element.attr("href") or "").strip()
        url = tree.link(href or None)
        is_panel = len(href) > 1 and href.startswith("#")
        if not is_panel and (url is None or url.partition("?")[0] == path):
            yield tab
