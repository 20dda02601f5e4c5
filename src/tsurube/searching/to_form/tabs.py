"""The tabs of a search, each of which shows other fields."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile

import msgspec

from tsurube.errors import SiteError
from tsurube.forms import Form
from tsurube.forms.labels.authored import caption
from tsurube.html import Element, Tree, fold, is_shown, text
from tsurube.safety import danger, readable_links
from tsurube.searching.to_form.steps import BUTTONS, MAX_CAPTION
from tsurube.web.response import Response
from tsurube.web.visitor import Held, Visitor
from tsurube.words import name_words, text_words, vocabulary

log = logging.getLogger(__name__)

# Each costs a request, and a mistyped field tries them all.
MAX_TABS = 6
_SUBMITS = "button:not([type=button i]), input[type=submit i]"
# A tab's name is on it, or on the cell or list just around it.
_TAB_LEVELS = 4
# Between a row of tabs and its form there may be a heading and a line of help.
_NODES_ABOVE = 80
_TAB_WORDS = frozenset(("tab", "tabs", "tablist", "tabstrip", "tabcontrol", "rts"))
_PANEL_WORDS = frozenset(("pane", "content", "tabpanel"))
_OPEN_WORDS = frozenset(("active", "selected", "selectedtab", "current", "act"))
_MAY_BE_TABS = f"{BUTTONS}, td[onclick], li[onclick], [role=tab], [hx-get]:not(form, input, select)"
# "Search by: name, date or number" has a few options. A longer list is a condition.
_MAX_MODES = 6


class Tab(msgspec.Struct, frozen=True):
    """Something that shows other fields: an element to click, or an option to choose in `form`."""

    name: str
    element: Element
    form: Form | None = None
    held: Held = {}

    def needs_script(self, tree: Tree) -> bool:
        """Whether a script may fetch its fields. It has no address, and no panel in the page."""
        if self.form:  # An option's handler mostly just changes a mask or a hint.
            return False
        href = (self.element.attr("href") or "").strip()
        name = self.element.attr("aria-controls") or href.partition("#")[2]
        panel = tree.document.find(attrs={"id": name}) if name else None
        is_here = panel is not None and bool(text(panel) or panel.select_one("input, select"))
        return not (is_here or tree.link(href or None))


class TabSearch:
    """One visitor's look under tabs, each of which is opened once. `read` gives a page's forms."""

    def __init__(self, session: Visitor, read: Callable[[Response], list[Form]]) -> None:
        self._session, self._read = session, read
        self.tried: set[str] = set()
        self.in_vain: dict[str, list[str]] = {}
        """The labels of the fields under each tab that was opened, and was not the one."""
        self.scripted: list[str] = []
        """The tabs that only a script can open."""

    async def first_with(
        self,
        wanted: Sequence[str],
        is_right: Callable[[list[Form]], bool],
        page: Response,
        forms: list[Form],
    ) -> tuple[str, Response] | None:
        """The name and page of the first tab whose forms are right. Those `wanted` give a hint."""
        for _ in range(MAX_TABS - len(self.in_vain)):
            tabs = find_tabs(page.tree, forms, wanted)
            if not (tab := next((tab for tab in tabs if tab.name not in self.tried), None)):
                break
            self.tried.add(tab.name)
            if not (opened := await open_tab(self._session, page, tab)):
                if tab.needs_script(page.tree):
                    self.scripted.append(tab.name)
                continue
            found = self._read(opened)
            if is_right(found):
                return tab.name, opened
            self.in_vain[tab.name] = [p.label for form in found[:1] for p in form.parameters]
            # A tab that is a postback changes what the site holds for us, so go on from there.
            if found and opened.request.method == "POST":
                page, forms = opened, found
        return None


async def open_tab(session: Visitor, page: Response, tab: Tab) -> Response | None:
    """The page under a tab. None if it won't open, since another tab may."""
    try:
        if tab.form:
            opened = await session.change(page, tab.form, next(iter(tab.held)), tab.held)
        else:
            opened = await session.click(page, tab.element)
    except SiteError as error:
        log.info("%s", error)
        return None
    if opened:
        log.info('opened the tab "%s"', tab.name)
    return opened if opened and opened.status == 200 else None


def find_tabs(tree: Tree, forms: list[Form], wanted: Sequence[str] = ()) -> list[Tab]:
    """The tabs that are not open, those first whose names share a word with the `wanted` fields."""
    tabs = {tab.name: tab for tab in (*_clicked_tabs(tree, forms), *_modes(forms))}
    words = {word for name in wanted for word in text_words(name)}
    known = vocabulary("discover")

    def promise(tab: Tab) -> tuple[int, bool]:
        name = fold(tab.name)
        return sum(word in name for word in words), bool(known["advanced"].find(name))

    return sorted(tabs.values(), key=promise, reverse=True)


def _clicked_tabs(tree: Tree, forms: list[Form]) -> Iterator[Tab]:
    """A search's tabs are in its form or just above it. With no form yet, they may be anywhere."""
    holders = [form.source.element for form in forms if form.source.element]
    above = (node for holder in holders for node in islice(holder.preceding, _NODES_ABOVE))
    near = [node for node in above if type(node) is Element and node.matches(_MAY_BE_TABS)]
    inside = [e for holder in holders or [tree.body] for e in holder.select(_MAY_BE_TABS)]
    for element in (*reversed(near), *inside):
        name, url = caption(element), tree.link((element.attr("href") or "").strip() or None)
        if not 1 < len(name) <= MAX_CAPTION or not any(map(str.isalpha, name)):
            continue
        around = [e for e in islice(element.ancestors, _TAB_LEVELS) if type(e) is Element]
        # A button in a tab's panel is not thereby a tab.
        outside_panels = takewhile(lambda e: _PANEL_WORDS.isdisjoint(_names(e)), around)
        named = [element] if element.tag == "input" else [element, *outside_panels]
        is_tab = any(not _TAB_WORDS.isdisjoint(_names(e)) for e in named) and not _sends(element)
        is_open = element.attr("aria-selected") == "true" or any(
            not _OPEN_WORDS.isdisjoint(_names(e)) for e in (element, *around[:1])
        )
        is_offered = is_tab or (not url and _names_another_search(element, name))
        if is_offered and not is_open and is_shown(element) and _only_shows(tree, element, url):
            yield Tab(name, element)


def _only_shows(tree: Tree, tab: Element, url: str | None) -> bool:
    """A tab on this page shows by being a tab that it reads. One that leads away is any link."""
    if url and url.partition("?")[0] != (tree.url or "").partition("?")[0]:
        return bool(readable_links([(tab, url)]))
    return not danger(tab, url)


def _sends(element: Element) -> bool:
    """Whether it is a form's first submit button, which is the one that searches."""
    form = element.closest("form")
    return (
        form is not None and element == form.select_one(_SUBMITS) and "tab" not in _names(element)
    )


def _names_another_search(element: Element, name: str) -> bool:
    """Such as "Advanced search" or "Search by date", but not the form's own "Search" button."""
    known, folded = vocabulary("discover"), fold(name)
    is_by = element.tag == "a" and known["search"].find(folded) and " by " in folded
    return bool(is_by or known["advanced"].find(folded))


def _modes(forms: list[Form]) -> Iterator[Tab]:
    """The options of a short choice that sends the form as it changes: "Search by (•) name"."""
    searching = vocabulary("discover")["search"]
    for form in forms:
        for field in form.fields:
            if field.type not in ("radio", "select") or not 1 < len(field.options) <= _MAX_MODES:
                continue
            if not (
                searching.find(fold(field.label)) or (field.type, form.method) == ("radio", "post")
            ):
                continue
            controls = field.controls * (len(field.options) if field.type == "select" else 1)
            for control, option in zip(controls, field.options, strict=False):
                is_live = control.element.matches("[onchange], [onclick], [hx-get], [hx-post]")
                if is_live and option.value and option.value not in control.initial:
                    yield Tab(option.label, control.element, form, {control: [option.value]})


def _names(element: Element) -> tuple[str, ...]:
    return name_words(f"{element.attr('class') or ''} {element.attr('role') or ''}")
