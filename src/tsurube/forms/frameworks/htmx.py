"""htmx: attributes say what an element requests, on which event, and where the reply goes.

Most are inherited from the elements around, and each may be written with `data-` before it.
"""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from tsurube.forms.controls import BUTTON_TYPES
from tsurube.forms.gestures import HTMX
from tsurube.forms.scripts import Value, as_text, literal
from tsurube.forms.state import PageState, UnreadableError
from tsurube.forms.submit import MULTIPART, URLENCODED, Entry, form_entries, posted, urlencoded
from tsurube.html import Element
from tsurube.html.editing import MAX_CHANGES, Draft, by_id, fragment, path_to, select_or_none
from tsurube.patterns import pattern
from tsurube.request import Request

_SENDING = ("hx-get", "hx-post", "data-hx-get", "data-hx-post")
# In place of a way to swap: an element that loads by itself does so only once.
SPENT = "spent"
# The other methods change data.
_CHANGES = ", ".join(f"[{p}hx-{m}]" for m in ("put", "patch", "delete") for p in ("", "data-"))
_HISTORY = ("hx-push-url", "hx-replace-url")
_BY_ITSELF = frozenset(("load", "revealed", "intersect"))
_FIELDS = ("input", "select", "textarea")
_HEADER_NAME = pattern(r"[A-Za-z][\w-]*", re.ASCII)
# Browsers let no script set these.
_FORBIDDEN = pattern(r"host|cookie|origin|referer|connection|te|(content|transfer|proxy|sec)-.*")


def events(element: Element) -> set[str]:
    """The events on which an element sends its request. Empty if it has none."""
    if not element.matches(HTMX):
        return set()
    stated = re.sub(r"\[.*?]", "", _own(element, "hx-trigger") or "")
    if named := {each.split()[0] for each in stated.split(",") if each.strip()}:
        return named
    if element.tag == "form":
        return {"submit"}
    is_field = element.tag in _FIELDS and (element.attr("type") or "").lower() not in BUTTON_TYPES
    return {"change" if is_field else "click"}


def loads_by_itself(element: Element) -> bool:
    """Whether it sends its request as the page loads, or as it is scrolled into view."""
    return not _BY_ITSELF.isdisjoint(events(element))


def request(state: PageState, source: Element) -> Request:
    """What an element sends. The state's own element may be the button that submits it."""
    if source.matches(_CHANGES) or _inherited(source, "hx-confirm")[1]:
        raise UnreadableError
    is_post = _own(source, "hx-get") is None
    address = _own(source, "hx-post" if is_post else "hx-get") or state.tree.url
    url = (state.tree.link(address) or "").partition("#")[0]
    if not url:
        raise UnreadableError
    entries = _entries(state, source, is_post)
    if is_post:
        is_multipart = MULTIPART in (_inherited(source, "hx-encoding")[1], source.attr("enctype"))
        sent = posted(url, entries, MULTIPART if is_multipart else URLENCODED)
    else:
        query = urlencoded(entries)
        sent = Request("GET", f"{url}{'&' if '?' in url else '?'}{query}" if query else url)
    holder, selector = _inherited(source, "hx-target")
    target = next(iter(_find(state, source, holder, selector)), source) if selector else source
    update = replace(
        state.update(),
        target=path_to(target),
        swap=_swap(_inherited(source, "hx-swap")[1]),
        select=_inherited(source, "hx-select")[1],
        moves=any(_inherited(source, name)[1] == "true" for name in _HISTORY),
        also=((path_to(source), SPENT, ""),) if loads_by_itself(source) else (),
    )
    return replace(sent, headers=_headers(state, source, target), update=update)


def _entries(state: PageState, source: Element, is_post: bool) -> list[Entry]:
    """Its own value and what it includes. Its form overrides those, and `hx-vals` overrides all."""
    holder, selector = _inherited(source, "hx-include")
    included = _find(state, source, holder, selector) if selector else []
    own = [source] if source.tag in ("form", *_FIELDS) else []
    entries = _values(state, [*own, *included])
    form = state.form_of(source)
    if is_post and form and form.element and source.tag != "form":
        entries = _overridden(entries, state.entries(form))
    button = state.control_of(state.element)
    if button and button.name and (button.type == "submit" or button.element.tag == "button"):
        entries = _overridden(entries, [(button.name, button.value)])
    stated = _object(state, source, "hx-vars") | _object(state, source, "hx-vals")
    lists = {name: value if isinstance(value, list) else [value] for name, value in stated.items()}
    entries = _overridden(entries, [(n, as_text(v)) for n, values in lists.items() for v in values])
    wanted = _inherited(source, "hx-params")[1] or "*"
    names = {name.strip() for name in wanted.removeprefix("not ").split(",")}
    is_all_but = wanted == "*" or wanted.startswith("not ")
    return [entry for entry in entries if (entry[0] in names) != is_all_but]


def _values(state: PageState, elements: list[Element]) -> list[Entry]:
    """The entries of some fields, and of the fields inside some other elements."""
    inside = {field for element in elements for field in element.iter_elements(_FIELDS, True)}
    entries: list[Entry] = []
    for form in state.forms:
        is_whole = form.element in elements
        controls = tuple(c for c in form.controls if is_whole or c.element in inside)
        held = {control: state.held[control] for control in controls if control in state.held}
        entries += form_entries(replace(form, controls=controls), held)
    return entries


def _overridden(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    names = {name for name, _ in others}
    return [entry for entry in entries if entry[0] not in names] + others


def _headers(state: PageState, source: Element, target: Element) -> tuple[tuple[str, str], ...]:
    headers = {
        "HX-Request": "true",
        "HX-Trigger": source.attr("id"),
        "HX-Trigger-Name": source.attr("name"),
        "HX-Target": target.attr("id"),
        "HX-Current-URL": state.tree.url,
    }
    headers |= {name: as_text(v) for name, v in _object(state, source, "hx-headers").items()}
    return tuple(
        (name, value)
        for name, value in headers.items()
        if value and value.isascii() and value.isprintable()
        if _HEADER_NAME.fullmatch(name) and not _FORBIDDEN.fullmatch(name.lower())
    )


def _object(state: PageState, source: Element, name: str) -> dict[str, Value]:
    """The JSON or script in an attribute, merged with that of the elements around."""
    merged: dict[str, Value] = {}
    for element in _outwards(source):
        stated = re.sub(r"^(?:js|javascript):", "", (_own(element, name) or "").strip()).strip()
        if stated == "unset":
            break
        if stated:
            value = literal(state, stated if stated.startswith("{") else f"{{{stated}}}")
            if not isinstance(value, dict):
                raise UnreadableError
            merged = value | merged
    return merged


def _find(state: PageState, source: Element, holder: Element, selectors: str) -> list[Element]:
    """The elements that a selector means. It may begin with `closest`, `find`, `next` and so on."""
    found: list[Element] = []
    for selector in re.findall(r"(?:\([^()]*\)|\[[^][]*]|[^,])+", selectors):
        word, _, rest = selector.strip().partition(" ")
        if word == "this":
            found.append(holder)
        elif word == "find":
            found += select_or_none(source, rest)[:1]
        elif word in ("closest", "next", "previous"):
            matching = set(select_or_none(state.tree.document, rest or "*"))
            way = {
                "closest": _outwards(source),
                "next": source.following if rest else source.next_siblings,
                "previous": source.preceding if rest else source.previous_siblings,
            }[word]
            found += next(([e] for e in way if type(e) is Element and e in matching), [])
        else:
            found += select_or_none(state.tree.document, selector)
    return found


def _own(element: Element, name: str) -> str | None:
    value = element.attr(name)
    return element.attr(f"data-{name}") if value is None else value


def _inherited(source: Element, name: str) -> tuple[Element, str]:
    """An attribute's value for an element, and the element that states it."""
    for element in _outwards(source):
        withheld = (_own(element, "hx-disinherit") or "").split() if element != source else []
        if "*" in withheld or name in withheld:
            break
        if value := (_own(element, name) or "").strip():
            return element, "" if value == "unset" else value
    return source, ""


def _outwards(element: Element) -> Iterator[Element]:
    return (e for e in (element, *element.ancestors) if type(e) is Element)


def _swap(stated: str) -> str:
    """The way to swap, less modifiers such as `scroll:top`. Morphing ends as replacing does."""
    way = (stated.split() or [""])[0]
    if way in ("morph", "morph:outerHTML", "morphdom", "outerMorph"):
        return "outerHTML"
    return way if way and ":" not in way and way != "innerMorph" else "innerHTML"


def spend(element: Element) -> None:
    for name in _SENDING:
        element.attrs.pop(name, None)


def redirect(headers: Mapping[str, str]) -> str | None:
    """Where a reply's headers send the browser."""
    location = headers.get("HX-Location") or ""
    in_json = re.search(r'"path"\s*:\s*"([^"]*)"', location)
    return headers.get("HX-Redirect") or (in_json[1] if in_json else location) or None


def swap_in(
    draft: Draft, target: Element, swap: str, select: str, reply: str, headers: Mapping[str, str]
) -> None:
    """Put a reply at its target, and those parts that name places of their own at theirs."""
    content = fragment(reply)
    for apart in content.select("[hx-swap-oob], [data-hx-swap-oob]")[:MAX_CHANGES]:
        way, _, selector = (_own(apart, "hx-swap-oob") or "").partition(":")
        way = "outerHTML" if way in ("true", "") else _swap(way)
        named = [by_id(draft.document, apart.attr("id") or "")]
        apart.attrs.pop("hx-swap-oob", None)
        for place in filter(None, select_or_none(draft.document, selector) if selector else named):
            draft.put(place, way, apart.html if way == "outerHTML" else apart.inner_html)
        apart.extract()
    target = next(iter(select_or_none(draft.document, headers.get("HX-Retarget", ""))), target)
    swap = _swap(headers.get("HX-Reswap") or swap)
    select = headers.get("HX-Reselect") or select
    chosen = "".join(e.html for e in select_or_none(content, select))
    draft.put(target, swap, chosen if select else content.inner_html)
