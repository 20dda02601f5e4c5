"""What the rest of tsurube asks about a page's scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tsurube.forms.controls import FormTree
from tsurube.forms.scripts.document import WINDOW
from tsurube.forms.scripts.reader import Library, Reader
from tsurube.forms.scripts.syntax import calls_of, inline_scripts, parse, part, parts, source
from tsurube.forms.scripts.values import UNKNOWN, Function, Value
from tsurube.forms.state import PageState, UnreadableError
from tsurube.html import Element, Tree
from tsurube.request import Request

_UNREADABLE = (UnreadableError, RecursionError)


def handler_request(
    state: PageState, code: str | Function, library: Library, *, cautious: bool = False
) -> Request | None:
    """What a handler of the state's element sends, if anything. Raises if that cannot be told."""
    reader = Reader(state, library, cautious=cautious)
    try:
        reader.run(code, state.element)
    except _UNREADABLE as error:
        if not reader.sent:  # What follows the sending only tidies up.
            raise UnreadableError from error
    return reader.sent


def run_form_handlers(state: PageState, form: FormTree, library: Library) -> Request | None:
    """Do what a form's `onsubmit` and `javascript:` action do, and give what they send instead.

    A form mostly works without them, so one that cannot be read is left out.
    """
    scheme, _, action = form.attr("action").partition(":")
    held, actions = dict(state.held), dict(state.actions)
    reader = Reader(state, library, cautious=True)
    reader.waits = False
    try:
        if code := form.attr("onsubmit"):
            reader.run(code, form.element)
        if action and scheme.lower() == "javascript":
            reader.run(action, form.element)
    except _UNREADABLE:
        state.held, state.actions = held, actions
    return reader.sent


def loading_request(tree: Tree, word: str = "") -> Request | None:
    """Where the scripts that have a word in them surely send a visitor as the page loads."""
    state = PageState(tree, tree.body)
    for code in [*inline_scripts(tree, word), tree.body.attr("onload") or ""]:
        with suppress(UnreadableError):
            if request := handler_request(state, code, {}, cautious=True):
                return request
    return None


def opened_address(tree: Tree, element: Element, code: str) -> str | None:
    """The page that an element's handler surely opens, in this window or in a new one."""
    with suppress(UnreadableError):
        state = PageState(tree, element)
        request = handler_request(state, code, {"open": _open}, cautious=True)
        return request.url if request and request.method == "GET" else None
    return None


def _open(state: PageState, arguments: list[Value]) -> Request | None:
    url = state.tree.link(arguments[0]) if arguments and isinstance(arguments[0], str) else None
    return Request("GET", url) if url else None


def alerts(tree: Tree) -> Iterator[str]:
    """The messages of the scripts that begin by showing one."""
    for code in inline_scripts(tree, "alert"):
        for statement in parts(parse(re.sub(r"^\s*<!--", "", code)))[:1]:
            call = next(iter(parts(statement)), statement)
            if call.type == "call_expression" and source(parts(call)[0]).endswith("alert"):
                said = literal(PageState(tree, tree.body), source(part(call, "arguments") or call))
                if isinstance(said, str):
                    yield said


def arguments_of(tree: Tree, path: str, word: str = "") -> Iterator[list[Value]]:
    """The arguments of each call of a function such as `PrimeFaces.cw`, if they have a word."""
    state = PageState(tree, tree.body)
    for arguments in calls_of(tree, path, word):
        reader = Reader(state, {}, cautious=True)
        with suppress(*_UNREADABLE):
            yield [reader.evaluate(each, {"this": WINDOW}) for each in parts(arguments)]


def literal(state: PageState, expression: str) -> Value:
    """What an expression comes to."""
    statements = parts(parse(f"({expression}\n)"))
    with suppress(*_UNREADABLE):
        if len(statements) == 1 and not statements[0].has_error:
            return Reader(state, {}, cautious=True).evaluate(statements[0], {"this": state.element})
    return UNKNOWN
