"""Pagers with no label that we can read: a link that steps the address, a menu of pages, a box."""

import re
from itertools import pairwise

from tsurube.html import Element, Tree, fold
from tsurube.pager.address import Address, address, is_offset, is_position
from tsurube.pager.controls import is_disabled
from tsurube.pager.labels import NO_SPAN, read_label, read_spans
from tsurube.pager.numbers import beside
from tsurube.request import Request
from tsurube.safety import danger
from tsurube.words import vocabulary

_MAY_STEP = (
    "a:is([href*=page i], [href*=start i], [href*=offset i], [href*=skip i], [href*='p=' i], "
    "[href*='pg=' i])"
)
_MAY_LOAD = (
    "turbo-frame[src]:not([complete]), [data-next-url], "
    ":is([hx-get], [hx-post], [data-hx-get], [data-hx-post]):is([hx-trigger], [data-hx-trigger])"
)
_BOX = "input[name]:is(:not([type]), [type=text i], [type=number i])"
# A page with more such links has them on each record, and its pager is at one end.
_MAX_LINKS = 60
# Each record may load a part of itself. What loads more records comes after them.
_MAX_LOADERS = 8


def stepping_link(tree: Tree, here: Address, page: int | None) -> tuple[Element, Request] | None:
    """The link that differs from this page's address only by the next page number or offset."""
    links = tree.document.select(_MAY_STEP) if here.host else []
    del links[_MAX_LINKS:-_MAX_LINKS]
    before = dict(here.positions)
    # `p` may number a post too, so it counts only in a live search.
    numbered = r"(?:page|start|offset|skip)\w*\W\d"
    if page:
        numbered += r"|\bpg?=\d"
    steps = []
    for link in links:
        href = link.attr("href") or ""
        url = re.search(numbered, href.lower()) and tree.link(href)
        if not url or (there := address(Request("GET", url))).path != here.path:
            continue
        added = dict(there.parameters - here.parameters)
        kept = all(key in added for key, _ in here.parameters - there.parameters)
        for key, value in there.positions:
            now = before.get(key, 0 if is_offset(key) else 1)
            is_step = value > now if is_offset(key) else value == now + 1
            # After a POST, a site's links hold other parameters than the search did.
            other = not kept and added.keys() != {key} and "?" in (tree.url or "")
            alike = (kept and added.keys() == {key}) or (page and _is_a_picture(link) and not other)
            if is_step and alike and there.host == here.host:
                steps.append((value, link, url))
    for _, link, url in sorted(steps, key=lambda step: step[0])[:1]:
        if not is_disabled(link):
            return link, Request("GET", url.partition("#")[0])
    return None


def picture_past_the_records(
    tree: Tree, here: Address, shown: int
) -> tuple[Element, Request] | None:
    """A picture with no words, whose link changes one number to that of the records `shown` so far.

    The parameter may have any name, such as `from` or `st`, and may count from 0 or from 1.
    """
    offsets = (str(shown), str(shown + 1))
    for link in tree.document.select(", ".join(f"a[href*='={n}']" for n in offsets))[-_MAX_LINKS:]:
        url = _is_a_picture(link) and not is_disabled(link) and tree.link(link.attr("href"))
        if not url or (there := address(Request("GET", url))).path != here.path:
            continue
        added, kept = there.parameters - here.parameters, there.parameters & here.parameters
        if len(added) == 1 and kept and there.host == here.host:
            ((key, value),) = added
            before = dict(here.parameters).get(key, "0")
            if value in offsets and before.isdecimal() and int(before[:9]) < shown:
                return link, Request("GET", url.partition("#")[0])
    return None


def _is_a_picture(link: Element) -> bool:
    return not link.text.strip() and bool(link.select_one("img:is(:not([alt]), [alt=''])"))


def loaders(tree: Tree) -> list[Element]:
    """The elements that fetch something as the page loads, or as they are scrolled into view."""
    found = tree.document.select(_MAY_LOAD)
    if not found:
        return []
    from tsurube.forms.frameworks.htmx import loads_by_itself  # Slow to import.
    from tsurube.forms.gestures import HTMX

    return [e for e in found[-_MAX_LOADERS:] if not e.matches(HTMX) or loads_by_itself(e)]


def is_given(control: Element, number: int) -> bool:
    """Whether the one number in a control's handler and other attributes is this one."""
    values = " ".join(control.attr(n) or "" for n in control.attrs if n not in ("class", "id"))
    return re.findall(r"(?<!void\()\b\d+\b", values) == [str(number)]


def stepping_field(tree: Tree, control: Element, page: int) -> Request | None:
    """What an unreadable script is taken to do with the next number: put it in the page's field."""
    if not is_given(control, page + 1):
        return None
    fields = [
        field
        for field in tree.document.select("form input[type=hidden i][name]")
        if is_position(name := field.attr("name") or "") and not is_offset(name)
        if (field.attr("value") or "1") in ("1", str(page))
    ]
    return _typed_request(tree, fields[0], str(page + 1)) if len(fields) == 1 else None


def stepping_menu(tree: Tree) -> tuple[Element, Request] | None:
    """The choice after the selected one, in a pull-down of page numbers."""
    menus = set(filter(_may_list_pages, tree.document.select("select")))
    if not menus:
        return None
    # Slow to import, and most pagers are links.
    from tsurube.forms.controls import read_forms
    from tsurube.forms.gestures import change, send
    from tsurube.forms.transactions import in_transaction

    for form in read_forms(tree):
        for menu in (control for control in form.controls if control.element in menus):
            spans = [next(iter(read_spans(fold(one.label))), NO_SPAN) for one in menu.choices]
            at = next((i for i, choice in enumerate(menu.choices) if choice.selected), len(spans))
            if at + 1 >= len(spans) or spans[at + 1][0] != spans[at][1] + 1:
                continue
            value = menu.choices[at + 1].value
            if re.search("[/?]", value) and (url := tree.link(value)):
                return menu.element, Request("GET", url)
            if in_transaction(tree, menu.element):
                continue
            request = change(tree, menu, {menu: value})
            if request := request or (send(form, {menu: value}) if menu.name else None):
                return menu.element, request
    return None


def _may_list_pages(menu: Element) -> bool:
    """Whether it counts from 1, and is named for the page or has addresses for values."""
    options = menu.find_all("option", limit=2)
    if len(options) < 2 or [span[0] for span in read_spans(options[0].text)[:1]] != [1]:
        return False
    leads_on = re.search(r"(?i)[?&/](?:\w*page|p|start|offset)\W\d", options[1].attr("value") or "")
    # "Page 2" and "11-20 results" speak for themselves, but "2 items" is a quantity.
    meaning, (first, last) = read_label(label := options[1].text.strip())
    words = vocabulary("pager")["page" if first < last else "one page"]
    says_so = meaning == "number" and words.find(fold(label))
    return bool(leads_on or says_so) or _is_for_the_page(menu)


def stepping_box(tree: Tree, page: int | None) -> tuple[Element, Request] | None:
    """The next number typed into "Page [ 1 ] of 9", in a live search."""
    boxes = tree.document.select(_BOX) if page else []
    for box in (b for b in boxes[:_MAX_LINKS] if page and b.attr("value") == str(page)):
        last = re.match(r"\D{1,12}(\d{1,6})", f" {box.attr('max') or beside(box)[1]}")
        if not (page and last and page < int(last[1]) and _is_for_the_page(box)):
            continue
        if request := _typed_request(tree, box, str(page + 1)):
            return box.closest("form") or box, request  # A click on the box would do nothing.
    return None


def _is_for_the_page(control: Element) -> bool:
    """Whether its name says so, or the word just before it, or the "/ 9 pages" after it."""
    if any(is_position(control.attr(name) or "") for name in ("name", "id")):
        return True
    before, after = beside(control)
    words = before.rstrip(": ").rpartition(" ")[2], re.sub(r"^/ ?\d+ ?", "", after)
    return any(word in vocabulary("pager")["one page"] for word in words)


def _typed_request(tree: Tree, box: Element, value: str) -> Request | None:
    """The request for a value put in a field, and sent with the button after it if it shows."""
    # Slow to import, and most pagers are links.
    from tsurube.forms.controls import SUBMIT_TYPES, read_forms
    from tsurube.forms.gestures import send
    from tsurube.forms.transactions import is_transaction

    for form in read_forms(tree):
        shown = (c for c in form.controls if c.type != "hidden" or c.element == box)
        for control, after in pairwise([*shown, None]):
            if control and control.element == box and not is_transaction(form):
                follows = after and after.type in SUBMIT_TYPES and control.type != "hidden"
                button = after if follows else None
                if not (button and danger(button.element)):
                    return send(form, {control: value}, button)
    return None
