"""The things on a page that can be clicked and that could be part of a pager."""

import re
from functools import lru_cache
from itertools import compress, islice

import msgspec

from tsurube.html import Element, Node, Tree, fold, is_hidden
from tsurube.pager.labels import NO_SPAN, Meaning, Span, first_words, openings, read_label
from tsurube.words import vocabulary

_CLICKABLE = (
    "a, area, button, [onclick]:not(input), [role=button], [role=link], "
    "input:is([type=submit i], [type=image i], [type=button i]), "
    "[hx-get]:not(form), [hx-post]:not(form), .ui-paginator-next"
)
_NAMED_PAGER = (
    ":is(div, ul, ol, nav, p, td, span):is([class*=pagin i], [class*=pager i], [class*=paging i])"
)
_NAMED_NEXT = (
    "[class*=next i], [id*=next i], [name*=next i], [src*=next i], "
    "[src*=tsugi i], "  # Old Japanese sites name their pictures in Japanese.
    "[class*=older i]:not([class*=holder i], [class*=folder i]), [class*=more i][class*=load i]"
)
_REL_NEXT = "[rel~=next i]"
# Each test of a class costs a pass over the page, so one stands for all the names of a pager.
_MAY_BE_NAMED = f"{_NAMED_NEXT}, {_REL_NEXT}, [class*=pag i]:is({_NAMED_PAGER})"
_GREYED = r"disabled(?![:\]])|(?:\b|_)(?:dis|off|invisible)\b"
_RIGHT = r"right|[-_]r\d?\."
_TIPS = ("aria-label", "alt", "title")
# A page with more numbers, arrows and pictures has them on each record, and its pager at one end.
_NEAR_AN_END = 500
# A label's first word is within this many characters.
_OPENING = 32
# A control's icon or picture is among its first elements.
_MAX_PARTS = 4
# A pager's own parts, a few levels down, are often named for it too.
_MAX_PAGERS, _MAX_PAGER_PARTS, _PAGER_LEVELS = 10, 80, 4


class Click(msgspec.Struct, frozen=True, eq=False):
    """Something to click, what it says, and whether its markup speaks of a next page."""

    element: Element
    label: str
    meaning: Meaning
    span: Span = NO_SPAN
    named_next: bool = False
    rel_next: bool = False

    @property
    def is_link(self) -> bool:
        """Whether it has a plain address. Any other click costs reading the page's forms."""
        href = (self.element.attr("href") or "").strip().lower()
        return bool(href) and not href.startswith(("#", "javascript:"))


def find_named(tree: Tree) -> tuple[list[Element], list[Element]]:
    """The elements that are named as a "next", and the outermost that are named as a pager.

    Each query is a walk through the whole page, so one finds both.
    """
    found = tree.document.select(_MAY_BE_NAMED)
    del found[_NEAR_AN_END:-_NEAR_AN_END]
    pagers: list[Element] = []
    for element in found:
        if not element.matches(_NAMED_PAGER):
            continue
        if not (pagers and pagers[-1] in islice(element.ancestors, _PAGER_LEVELS)):
            pagers.append(element)
    return [e for e in found if e.matches(f"{_NAMED_NEXT}, {_REL_NEXT}")], pagers[:_MAX_PAGERS]


def read_marked(marked: list[Element]) -> list[Click]:
    """The controls whose `rel`, or whose own, icon's or wrapper's name, speaks of going on."""
    rel = {e: None for e in marked if e.matches(_REL_NEXT)}
    named = {owner: None for e in marked if e.matches(_NAMED_NEXT) and (owner := _owner(e))}
    labels = {e: _label(e).strip() for e in rel | named}
    return [
        Click(e, label, *read_label(label), e in named, e in rel) for e, label in labels.items()
    ]


def find_labelled(within: Node) -> list[Click]:
    """The links and buttons, in page order, whose text is a pager's or is next to nothing."""
    elements = within.select(_CLICKABLE)
    texts = [(e.text or _label(e)).strip() for e in elements]
    words = first_words([text[:_OPENING] for text in texts])
    kept = list(compress(range(len(words)), map(openings().__contains__, words)))
    middle = slice(_NEAR_AN_END, -_NEAR_AN_END)
    kept[middle] = filter(words.__getitem__, kept[middle])
    labels = [(elements[at], texts[at]) for at in kept]
    clicks = [Click(element, label, *read_label(label)) for element, label in labels]
    return [click for click in clicks if click.meaning or len(click.label) < 2]


def find_plain_numbers(pagers: list[Element]) -> list[Click]:
    """The numbers of a pager that has no links, since a script listens for clicks on all of it."""
    found: dict[Element, Click] = {}
    for pager in pagers:
        if pager.select_one("a, button, input, select, [onclick], [role=button]"):
            continue
        for element in islice(pager.iter_elements(), _MAX_PAGER_PARTS):
            label = element.text.strip()
            if label.isdecimal() and not element.select_one("*"):
                found[element] = Click(element, label, *read_label(label))
    return [click for click in found.values() if click.meaning]


def meaningful(labelled: list[Click], marked: list[Click]) -> list[Click]:
    """Both together, with their pictures and tooltips read, less those that still say nothing."""
    found = {click.element: click for click in (*labelled, *marked)}
    found |= _described([c for c in found.values() if c.meaning in ("", "arrow", "arrows")])
    return [c for c in found.values() if c.meaning or c.named_next or c.rel_next]


def is_disabled(element: Element) -> bool:
    """Whether the markup greys an element out, hides it, or cancels its click."""
    if element.tag == "input" and (element.attr("onclick") or "").strip(" ;") == "return false":
        return True
    return any(
        e.attr("disabled") is not None
        or e.attr("aria-disabled") == "true"
        or is_hidden(e)
        or re.search(_GREYED, (e.attr("class") or "").lower())
        for e in wrappers(element)
    )


def steps_something_else(click: Click) -> bool:
    """Whether a control says that it goes to the next month, slide or step."""
    words = vocabulary("pager")
    parts = (click.element, *click.element.find_all("img", limit=1))
    tips = (part.attr(name) or "" for part in parts for name in _TIPS)
    said = fold(" ".join((click.label, *tips)))
    if said.isdecimal():
        return False
    return bool(words["not a page"].find(said)) and not words["page"].find(said)


def wrappers(element: Element) -> list[Element]:
    """An element and those just around it that hold nothing else, such as its `li`."""
    chain = [element]
    while len(chain) < 3 and type(parent := chain[-1].parent) is Element:
        if parent.tag not in ("li", "span", "td", "b", "strong"):
            break
        # Its siblings, not its parent's children: those would cost a long list's length each time.
        around = chain[-1].previous_siblings, chain[-1].next_siblings
        if any(type(node) is Element for side in around for node in islice(side, 3)):
            break
        chain.append(parent)
    return chain


def _label(control: Element) -> str:
    return control.attr("value") or "" if control.tag == "input" else control.text


def _owner(named: Element) -> Element | None:
    """The control that a named element is, wraps, or is the icon of."""
    if named.tag in ("html", "body"):
        return None
    inner = named.find_all(["a", "button"], limit=2)
    return inner[0] if len(inner) == 1 else named.closest(_CLICKABLE)


def _described(wordless: list[Click]) -> dict[Element, Click]:
    """The controls whose tooltip or picture says something, as that describes them."""
    parts = [
        (click, part)
        for click in wordless
        for part in islice(click.element.iter_elements(include_self=True), _MAX_PARTS)
    ]
    tips = [(click, tip) for click, part in parts for name in _TIPS if (tip := part.attr(name))]
    likely = map(openings().__contains__, first_words([tip for _, tip in tips]))
    said = [(click, tip, read_label(tip)) for click, tip in compress(tips, likely)]
    for click, part in parts:
        icon = (part.attr("src") or part.attr("class") or "").rpartition("/")[2].lower()
        if arrow := _icon_arrow(icon):
            said.append((click, "icon", (arrow, NO_SPAN)))
    # Backwards, so that the first thing said of a control stands.
    return {
        click.element: msgspec.structs.replace(click, label=label, meaning=meaning, span=span)
        for click, label, (meaning, span) in reversed(said)
        if meaning
    }


@lru_cache(1024)
def _icon_arrow(name: str) -> Meaning:
    if not re.search(_RIGHT, name) or not re.search("arr|chevron|angle|caret", name):
        return ""
    return "arrows" if re.search("double|angles|chevrons", name) else "arrow"
