"""ASP.NET WebForms. The whole page is one form, and every click posts it back.

A link names itself in the hidden fields `__EVENTTARGET` and `__EVENTARGUMENT`. Inside an
UpdatePanel the same post is sent by script, and the reply is a list of changes, called a delta.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from tsurube.errors import SiteError
from tsurube.forms.controls import Control, FormTree
from tsurube.forms.scripts import Library, Value, arguments_of, as_text
from tsurube.forms.state import PageState, UnreadableError
from tsurube.html import Element
from tsurube.html.editing import MAX_CHANGES, Draft, by_id
from tsurube.patterns import pattern
from tsurube.request import Request

_HEADERS = {"X-MicrosoftAjax": "Delta=true", "X-Requested-With": "XMLHttpRequest"}
# Each change is `length|kind|id|content|`.
_CHANGE = pattern(r"(\d{1,9})\|(#|[a-z][A-Za-z]{3,30})\|([^|\n]{0,300})\|")


class _Panels(NamedTuple):
    """What the page tells its PageRequestManager. Controls are named as in `ctl00$Main$Grid`."""

    manager: str
    panels: list[str]
    """Each has "t" before its name if a click inside it updates it, or else "f"."""
    partial: list[str]
    """Controls outside the panels that post in place as well."""
    whole: list[str]
    """Controls inside them that load a new page."""


def post(state: PageState, form: FormTree, sender: str, button: Control | None = None) -> Request:
    """Post the page back, in place if that is what the control called `sender` does."""
    panels = _panels(state) if form.element not in state.actions else None
    panel = _updated_by(panels, state.element, sender) if panels else None
    if not (panels and panel):
        return state.submit(form, button)
    entries = [entry for entry in state.entries(form, button) if entry[0] != panels.manager]
    entries = [(panels.manager, f"{panel}|{sender}"), *entries, ("__ASYNCPOST", "true")]
    return state.post_in_place(state.action(form), entries, _HEADERS)


def is_page_form(form: FormTree) -> bool:
    return any(control.name in ("__VIEWSTATE", "__EVENTTARGET") for control in form.controls)


def _do_post_back(state: PageState, arguments: list[Value]) -> Request:
    target, argument = map(as_text, [*arguments, "", ""][:2])
    form = next(filter(is_page_form, state.forms), None) or state.form_around(state.element)
    state.set_fields(form, {"__EVENTTARGET": target, "__EVENTARGUMENT": argument})
    return post(state, form, target)


def _post_back_with_options(state: PageState, arguments: list[Value]) -> Request | bool:
    """The options: target, argument, validate, group, action URL, track focus, submit by script."""
    options = arguments[0] if arguments else None
    if not isinstance(options, list) or len(options) < 2:
        raise UnreadableError
    if action := as_text(options[4]) if len(options) > 4 else "":
        state.actions[state.form_around(state.element).element] = action
    by_script = options[6] is True if len(options) > 6 else not state.submitter
    return _do_post_back(state, options[:2]) if by_script else True


LIBRARY: Library = {
    "__doPostBack": _do_post_back,
    "WebForm_DoPostBackWithOptions": _post_back_with_options,
}


def _panels(state: PageState) -> _Panels | None:
    start = next(arguments_of(state.tree, "PageRequestManager._initialize"), None)
    if not start or not isinstance(start[0], str):
        return None
    # Before version 4, the lists are given in a second call.
    lists = start[2:5] or next(arguments_of(state.tree, "_updateControls"), [])[:3]
    names = [[n for n in each if isinstance(n, str)] for each in lists if isinstance(each, list)]
    if len(names) < 3:
        return None
    if len(start) > 2:  # From version 4, each name is followed by its element's id, or by "".
        names[0] = names[0][::2]
    return _Panels(start[0], *names)


def _updated_by(panels: _Panels, clicked: Element, sender: str) -> str | None:
    """The panel that a control updates, or the manager if it has none. None for a new page."""
    by_element = {_element_id(panel[1:]): panel for panel in panels.panels}
    around = [e.attr("id") or "" for e in (clicked, *clicked.ancestors) if type(e) is Element]
    # A control's name begins with those of its containers, of which some leave no element.
    names = sender.split("$")
    around += [_element_id("$".join(names[:end])) for end in range(len(names), 0, -1)]
    if not set(map(_element_id, filter(None, panels.whole))).isdisjoint(around):
        return None
    for name in around:
        if panel := by_element.get(name):
            return panel[1:] if panel.startswith("t") else panels.manager
    is_trigger = not set(map(_element_id, filter(None, panels.partial))).isdisjoint(around)
    return panels.manager if is_trigger else None


def _element_id(name: str) -> str:
    return name.replace("$", "_")


def is_delta(reply: str) -> bool:
    return _CHANGE.match(reply) is not None


def apply_delta(draft: Draft, reply: str) -> str | None:
    """Make a delta's changes. Returns the address that it redirects to, if it does."""
    state = draft.document.select_one("input[name=__VIEWSTATE], input[name=__EVENTTARGET]")
    form = state.closest("form") if state else None
    for kind, name, content in islice(_changes(reply), MAX_CHANGES):
        if kind == "pageRedirect":
            return unquote(content) if "%2f" in content.lower() else content
        if kind == "error":
            raise SiteError(f"the site answered with error {name}: {content[:200]}")
        if kind == "updatePanel" and (panel := by_id(draft.document, name)):
            draft.put(panel, "innerHTML", content)
        elif kind == "updatePanel":
            draft.put(form or draft.body, "beforeend", content)
        elif kind == "hiddenField":
            draft.set_hidden(name, content, form)
        elif kind == "formAction" and form:
            form.attrs["action"] = content
    return None


def _changes(reply: str) -> Iterator[tuple[str, str, str]]:
    at = 0
    while head := _CHANGE.match(reply, at):
        end = head.end() + int(head[1])
        # The length counts UTF-16 units, and a proxy that rewrites links leaves it as it was.
        if reply[end:] != "|" and not (
            reply[end : end + 1] == "|" and _CHANGE.match(reply, end + 1)
        ):
            following = re.compile(rf"\|(?:{_CHANGE.pattern}|\s*$)").search(reply, head.end())
            end = following.start() if following else len(reply)
        yield head[2], head[3], reply[head.end() : end]
        at = end + 1
