"""The button that a person would press to search."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import msgspec

from tsurube.errors import ScriptError
from tsurube.forms.controls import BUTTON_TYPES, SUBMIT_TYPES, Control, FormTree
from tsurube.forms.entry import Held
from tsurube.forms.gestures import change, click, send
from tsurube.forms.hazard import deed, searches
from tsurube.forms.labels.authored import caption, picture
from tsurube.forms.lexicon import NOTHING, concepts, meaning, meanings, name_words
from tsurube.forms.submit import action_url, submit
from tsurube.html import Element, is_shown
from tsurube.request import Request
from tsurube.safety import address_changes, button_changes, is_command, warning

_SCRIPTED = "a:is([href^='javascript:' i], [hx-get], [hx-post]), :is(a, img, span, div)[onclick]"
_TEXT_BOXES = "input[type=text i], input[type=search i], input:not([type])"
# A scripted link is looked for this many levels above the box, and only among this many links.
_MAX_CLIMB, _MAX_LINKS = 6, 40
# The least that a submit button which says "search" scores.
_SURE = 4
# What a button loses if it is hidden, and if it is another box's: more than "Search" is worth.
_HIDDEN, _ANOTHERS = 1.6, 3.5
# Reading a button's script costs a search of the page's scripts, so only the likeliest are tried.
_MAX_TRIED = 5


class Button(msgspec.Struct, frozen=True):
    """Something to click: a control, or else a link or image with a script."""

    element: Element
    control: Control | None
    caption: str

    @property
    def submits(self) -> bool:
        return self.control is not None and self.control.type in SUBMIT_TYPES


def press(form: FormTree, values: Held) -> tuple[Request, Button | None]:
    """The request that starts the search, and the button that sends it."""
    is_named = all(control.name for control in values)
    for button in search_buttons(form, values)[:_MAX_TRIED]:
        if request := _carrying(form, values, partial(click, form.tree, button.element)):
            return request, button
        if button.submits and is_named and (request := _sent(form, values, button.control)):
            return request, button
    # With no button, a box may search as it is typed in, and a pull-down as it is changed.
    for control in reversed(values):
        if request := _carrying(form, values, partial(change, form.tree, control)):
            return request, None
    if is_named and (request := _sent(form, values, None)):
        return request, None
    raise ScriptError("the search box is sent by JavaScript. Try --browser.")


def _sent(form: FormTree, values: Held, button: Control | None) -> Request | None:
    """What the form sends; by HTML's own rules, if its script would lose a condition."""
    if request := _carrying(form, values, lambda held: send(form, held, button)):
        return request
    is_plain = form.element and not form.attr("action").lower().startswith("javascript:")
    return submit(form, values, button) if is_plain else None


def _carrying(
    form: FormTree, values: Held, gesture: Callable[[Held], Request | None]
) -> Request | None:
    """A gesture's request, if it is a read that depends on every control that was changed."""
    request = gesture(values)
    if not request or (address_changes(request.url) and not address_changes(action_url(form))):
        return None
    for control, held in values.items():
        if held != control.initial:
            without = gesture({c: v for c, v in values.items() if c is not control})
            if without and (without.url, without.body) == (request.url, request.body):
                return None
    return request


def search_buttons(form: FormTree, values: Mapping[Control, Sequence[str]]) -> list[Button]:
    """The buttons that may start the search, likeliest first. None of them does anything else."""
    fields = [c for c in form.controls if c.type != "hidden" and c.type not in BUTTON_TYPES]
    box = next(
        (c for c in reversed(fields) if any(values.get(c, ()))), fields[0] if fields else None
    )
    buttons = [
        Button(c.element, c, caption(c.element))
        for c in form.controls
        if c.type in BUTTON_TYPES and c.type != "reset" and not c.disabled
    ]
    places = sorted(button.element.position or (0, 0) for button in buttons)
    start = bisect_left(places, box.element.position or (0, 0)) if box else 0
    scored = [(_score(button, places, start), button) for button in buttons]
    sure = [button for score, button in scored if score >= _SURE and button.submits]
    if box and not any(_is_beside(button, box) for button in sure):
        scored += [(_score(link, places, start), link) for link in _scripted_links(box.element)]
    scored = [(score, button) for score, button in scored if score > 0]
    if box and len(scored) > 1:
        scored = [(score - _remoteness(button, box), button) for score, button in scored]
    return [button for _, button in sorted(scored, key=lambda pair: -pair[0])]


def _remoteness(button: Button, box: Control) -> float:
    """What counts against a button that a person at this box would not reach for."""
    hidden = is_shown(box.element) and not is_shown(button.element)
    return _HIDDEN * hidden + _ANOTHERS * (not _is_beside(button, box))


def _is_beside(button: Button, box: Control) -> bool:
    """False for the button of another search, such as the header's in a page that is one form.

    Such a button is wrapped up with a text box of its own, and apart from the box that was filled.
    """
    around = set(box.element.ancestors)
    for wrapper in islice(button.element.ancestors, _MAX_CLIMB):
        if wrapper in around or type(wrapper) is not Element:
            break
        if wrapper.select_one(_TEXT_BOXES):
            return False
    return True


def _score(button: Button, places: list[tuple[int, int]], start: int) -> float:
    """Above 0 for a button that may be pressed."""
    element = button.element
    source = picture(element) if element.attr("src") or element.select_one("img") else ""
    # Only the end of a name is the button's own: `cart$btnSearch` searches.
    own = (element.attr("name") or "").rpartition("$")[2]
    own = own or ("" if button.caption else element.attr("id") or "")
    handler = "" if button.submits else element.attr("onclick") or element.attr("href") or ""
    said = meanings(button.caption) or _in_other_languages(button.caption)
    value = (element.attr("value") or "") if element.tag == "button" else ""
    named = meanings(f"{own} {value} {source} {handler.partition('(')[0]}")
    if (
        ("avoid" in said and not _searches_for(button.caption))
        or ("avoid" in named and "search" not in said)
        or warning(element)
        or address_changes(element.attr("formaction"))
        or is_command(button.caption)
        or ("search" in said and button_changes(button.caption))
        or (not button.caption and is_command(" ".join(name_words(own))))
    ):
        return 0
    icons = " ".join(e.attr("class") or "" for e in islice(element.iter_elements(None, True), 3))
    drawn = meanings(icons)
    if "avoid" in drawn and not any(map(str.isalnum, button.caption)) and "search" not in named:
        return 0
    # An icon speaks only for a button that has no other words, or that submits anyway.
    wordless = (
        button.submits or not any(map(str.isalpha, button.caption)) or " " not in button.caption
    )
    seeks = "search" in said | named | (drawn if wordless else NOTHING)
    if not seeks and not button.submits and button.caption.lower() not in ("ok", "submit"):
        return 0
    # Buttons that follow the box belong to it; each one passed on the way counts against.
    passed = bisect_left(places, element.position or (0, 0)) - start
    nearness = 1.5 / (1 + passed) if passed >= 0 else 0.5 / -passed
    words = 2 * ("search" in said) + seeks - 2.5 * ("detour" in said and seeks)
    return 0.5 + button.submits + words + nearness


def _in_other_languages(caption: str) -> frozenset[str]:
    """The guard knows fewer kinds of button, but in more languages."""
    purpose = concepts(caption)
    if searches(purpose):
        return frozenset(("search",))
    other = deed(purpose, posts=False) or purpose & {"reset", "cancel"}
    return frozenset(("avoid",)) if other else NOTHING


def _searches_for(caption: str) -> bool:
    """Whether the verb is "search", whatever the object: "Search the archive", 予約状況を検索."""
    words = caption.split()
    if caption.isascii():
        return (
            len(words) > 2 and words[0].lower() in ("search", "find") and words[1].lower() != "and"
        )
    return "search" in meaning(caption.removesuffix("する")[-2:]) and "を" in caption


def _scripted_links(box: Element) -> Iterator[Button]:
    links: list[Element] = []
    for around in islice(box.ancestors, _MAX_CLIMB):
        wider = around.select(_SCRIPTED)
        if len(wider) > _MAX_LINKS:
            break
        links = wider
        if type(around) is Element and around.tag == "form" and links:
            break
    return (Button(link, None, caption(link)) for link in links)
