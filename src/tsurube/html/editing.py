"""A copy of a page that may be changed, as a site's script changes the page that is showing."""

import re
from collections.abc import Iterable
from copy import deepcopy

from turbohtml import Element, HTMLParseError, Node, parse_fragment, parse_xml

from tsurube.html.encoding import encode
from tsurube.html.tree import Tree
from tsurube.request import Path

# A reply changes a few dozen parts of a page, and each costs a search of the page.
MAX_CHANGES = 2000
_BESIDE = ("beforebegin", "afterbegin", "beforeend", "afterend")


def path_to(element: Element) -> Path:
    """Where an element is, in terms that hold in a copy of its page as well."""
    steps = []
    node: Node = element
    while node.parent is not None:
        steps.append(node.parent.children.index(node))
        node = node.parent
    return tuple(reversed(steps))


def by_id(root: Node, name: str) -> Element | None:
    """The element with an id. Those of WebForms and JSF have marks that CSS would misread."""
    return root.find(attrs={"id": name}) if name else None


def select_or_none(root: Node, selector: str) -> list[Element]:
    """The matches of a selector that a site wrote. One that is not CSS matches nothing."""
    try:
        return root.select(selector)
    except (ValueError, RecursionError):
        return []


def fragment(html: str) -> Element:
    """An element that holds some HTML. Table rows stay rows, though no table is round them."""
    return parse_fragment(html, "template")


def xml(source: str) -> Node | None:
    """An XML document, or None if it is not well formed."""
    try:
        return parse_xml(source.lstrip())
    except (HTMLParseError, ValueError):
        return None


class Draft:
    """A page on its way to becoming the next one. The tree that it was made from stays as it is."""

    def __init__(self, tree: Tree) -> None:
        self.document = deepcopy(tree.document)
        self._original, self._encoding = tree.document, tree.encoding
        body = self.document.select_one("html > body") or self.document.root
        assert body is not None  # The parser always makes a root.
        self.body = body

    def at(self, path: Path) -> Element | None:
        """The element at a path of the original. Ask before changing anything."""
        node: Node = self.document
        for step in path:
            if step >= len(node.children):
                return None
            node = node.children[step]
        return node if type(node) is Element else None

    def copies(self, originals: Iterable[Element]) -> list[Element]:
        """The copies of many elements of the original. Ask before changing anything."""
        wanted = set(originals)
        pairs = zip(self._original.iter_elements(), self.document.iter_elements(), strict=True)
        return [copy for original, copy in pairs if original in wanted] if wanted else []

    def put(self, target: Element, swap: str, html: str) -> None:
        """`swap` is `outerHTML`, `innerHTML`, `delete`, or a place of `insertAdjacentHTML`."""
        if type(target.parent) is not Element:  # An earlier change has taken it out of the page.
            return
        target, swap, html = _parsable(target, swap, html)
        if swap == "innerHTML" or (swap == "outerHTML" and target == self.body):
            target.set_inner_html(html)
        elif swap == "outerHTML":
            target.insert_adjacent_html("afterend", html)
            target.extract()
        elif swap == "delete":
            target.extract()
        elif swap in _BESIDE:
            target.insert_adjacent_html(swap, html)

    def hold(self, control: Element, values: tuple[str, ...]) -> None:
        """Write into the markup what was typed in a control, or chosen or ticked."""
        if control.tag == "textarea":
            control.set_text("".join(values))
        elif control.tag == "select":
            for option in control.iter_elements("option"):
                value = option.attr("value")
                shown = " ".join(option.text.split())
                _switch(option, "selected", (shown if value is None else value) in values)
        elif (control.attr("type") or "").lower() in ("checkbox", "radio"):
            _switch(control, "checked", bool(values))
        else:
            control.attrs["value"] = "".join(values[:1])

    def set_hidden(self, name: str, value: str, form: Element | None = None) -> None:
        """Give every hidden field of a name a new value. `form` gets one if it has none."""
        fields = [e for e in self.document.iter_elements("input") if e.attr("name") == name]
        if form is not None and not any(field.closest("form") == form for field in fields):
            form.append(added := Element("input", {"type": "hidden", "name": name}))
            fields.append(added)
        for field in fields:
            field.attrs["value"] = value

    def finished(self) -> bytes:
        """The page, in the original's encoding, since its forms are sent in that."""
        return encode(self.document.html, self._encoding)


def _parsable(target: Element, swap: str, html: str) -> tuple[Element, str, str]:
    """A change that keeps its rows or items apart when the page is parsed again.

    A script can put rows inside a row or a `div`, and a browser shows them as rows. No HTML says
    that, so they take the place of that row, or get a table.
    """
    first = re.match(r"\s*<(tr|li)[\s>]", html, re.IGNORECASE)
    holder = target if swap in ("innerHTML", "afterbegin", "beforeend") else target.parent
    if not first or type(holder) is not Element:
        return target, swap, html
    tag = first[1].lower()
    if holder.tag == tag or (tag == "tr" and holder.tag in ("td", "th")):
        return holder.closest(tag) or holder, "afterend" if swap in _BESIDE else "outerHTML", html
    if tag == "tr" and holder.tag not in ("table", "tbody", "thead", "tfoot"):
        return target, swap, f"<table>{html}</table>"
    return target, swap, html


def _switch(element: Element, attribute: str, on: bool) -> None:
    if on:
        element.attrs[attribute] = ""
    else:
        element.attrs.pop(attribute, None)
