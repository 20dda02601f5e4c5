"""What a page offers on the way to the form that a query needs.

There are three kinds of step: a *chooser* ("choose one and continue"), a *tab*, and a *parent*
(a pull-down on which another's options depend). This file only finds them; `route` takes them.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from urllib.parse import unquote, urlsplit

import msgspec

from tsurube.errors import QueryError
from tsurube.forms import Form, Parameter, find_forms, plan
from tsurube.forms.controls import Control
from tsurube.forms.labels.authored import caption
from tsurube.forms.transactions import may_change_data
from tsurube.html import Element, Tree, fold, is_shown, text
from tsurube.safety import danger, readable_links
from tsurube.searching.to_form.search_forms import knows
from tsurube.words import name_words, text_words, vocabulary

BUTTONS = "a[href], a[onclick], button, input:is([type=submit i], [type=button i], [type=image i])"
Conditions = Sequence[tuple[str, str]]
Held = dict[Control, Sequence[str]]

_MAX_CAPTION = 40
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


class Chooser(msgspec.Struct, frozen=True):
    """A form that leads on to another. It has no `button` if choosing is enough to send it."""

    form: Form
    button: Element | None

    @property
    def choices(self) -> list[Parameter]:
        return [parameter for parameter in self.form.parameters if parameter.data_type == "choice"]

    def unanswered(self, given: Conditions) -> Parameter | None:
        """A choice for which neither the page nor the conditions have an answer."""
        named = {knows(self.form, name) for name, _ in given}
        for target in self.form.targets:
            is_open = not any(value for c in target.field.controls for value in c.initial)
            if target.parameter in self.choices and is_open and target.parameter not in named:
                return target.parameter
        return None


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


def find_chooser(tree: Tree, conditions: Conditions) -> Chooser | None:
    """The form that asks for a choice, and then only goes on.

    So does the first page of a poll or an order. The user must therefore have named its field, or
    else the page must call itself a search.
    """
    for form in find_forms(tree):
        is_named = any(knows(form, name) for name, _ in conditions)
        element = form.source.element
        if not element or not (is_named or _speaks_of_searching(tree)):
            continue
        buttons = (b for b in element.select(BUTTONS) if goes_on(caption(b)) and is_shown(b))
        button = next((b for b in buttons if not danger(b) and not may_change_data(tree, b)), None)
        chooser = Chooser(form, button)
        if button and (is_named or chooser.choices):
            return chooser
        is_bare = len(form.parameters) == 1 and not form.source.default_button
        if is_named and is_bare and chooser.choices and not may_change_data(tree, element):
            return chooser
    return None


def parents(form: Form, conditions: Conditions) -> Iterator[tuple[Control, Held]]:
    """The choices among some conditions that change the form, each with all that it then holds."""
    fitting: list[tuple[str, str]] = []
    for condition in conditions:
        try:
            plan(form, None, [*fitting, condition])
            fitting.append(condition)
        except QueryError:
            continue
    held = plan(form, None, fitting).values
    for control in form.source.controls:
        is_choice = control.type in ("select", "radio", "checkbox")
        if is_choice and control in held and list(held[control]) != control.initial:
            yield control, held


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
        if not 1 < len(name) <= _MAX_CAPTION or not any(map(str.isalpha, name)):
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


def goes_on(said: str) -> bool:
    """Whether a caption says "Continue" or the like, and no more."""
    folded = fold(said)
    is_onward = len(folded) <= _MAX_CAPTION and vocabulary("steps")["go on"].find(folded)
    return bool(is_onward) and only_words(folded, "go on", "filler")


def only_words(folded: str, *meanings: str) -> bool:
    """Whether every letter of a text is in a word that has one of some meanings."""
    known = [
        at for m in meanings for a, z in vocabulary("steps")[m].spans(folded) for at in range(a, z)
    ]
    return not any(folded[at].isalpha() for at in set(range(len(folded))).difference(known))


def page_names(tree: Tree) -> str:
    """What a page calls itself: its title, its main headings and its address."""
    headings = [text(e) or e.text for e in tree.document.select("title, h1, h2")[:6]]
    path = " ".join(name_words(unquote(urlsplit(tree.url or "").path)))
    return fold(" ".join([*headings, path]))


def _speaks_of_searching(tree: Tree) -> bool:
    names, known = page_names(tree), vocabulary("discover")
    lists = (known["search"], known["advanced"], vocabulary("steps")["enquiry"])
    is_other = vocabulary("steps")["not a search"].find(names)
    return not is_other and any(words.find(names) for words in lists)
