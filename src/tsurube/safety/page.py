"""The links of a whole page that may be followed, as in a crawl or a hunt for a form.

A short label that we don't know may be a name ("Kokoro") or a command ("Eyða"). Its neighbours
tell which: a command says the same in every row, while names differ, and menus lead to places.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable

from tsurube.html import Element
from tsurube.html.markup import own_regions
from tsurube.patterns import pattern
from tsurube.safety import markup
from tsurube.safety.addresses import Address, carries_token, read_address
from tsurube.safety.labels import Says, are_names, letters, read_label
from tsurube.safety.links import NO_SIGN, refusal, shown_text

log = logging.getLogger(__name__)

_NO_MENUS = ("html", "body", "header")
_FRAMES = ("frame", "iframe", "link")
# Two links with different words may be two commands. Three of one shape are a list.
_MIN_FAMILY = 3
_MIN_TITLE_SLUG = 3
_NUMBER = pattern(r"(?<!%)(?<!%\w)\d")

Link = tuple[Element, str]


def readable_links(links: Iterable[Link]) -> list[Link]:
    """Those of a page's links, each with its URL, that show that they only read."""
    links = list(links)
    labels = {element: _label(element) for element, _ in links}
    named = _named(links, labels)
    targets: defaultdict[str, set[str]] = defaultdict(set)
    for element, url in links:
        targets[letters(labels[element])].add(url)
    passed, warned = [], set()
    for element, url in links:
        reason = refusal(element, url, is_name=element in named)
        is_alone = len(targets[letters(labels[element])]) == 1
        if reason == NO_SIGN and _leads_to_a_place(element, url, labels[element], is_alone):
            reason = None
        if reason:
            log.debug("not following %s: %s", url, reason)
        else:
            passed.append((element, url))
        # "Buy now" may lead to the product's own page, but a confirmation is about the address.
        if reason and markup.warning(element):
            warned.add(url)
    return [(element, url) for element, url in passed if url not in warned]


def _named(links: list[Link], labels: dict[Element, str]) -> set[Element]:
    """The links that belong to a list of names, whose addresses differ only in their numbers."""
    families: defaultdict[tuple[Address, str], dict[str, Element]] = defaultdict(dict)
    for element, url in links:
        if labels[element]:
            families[read_address(url), element.attr("class") or ""].setdefault(url, element)
    shown = {letters(label) for label in labels.values()}
    return {
        element
        for family in families.values()
        if _is_a_list_of_names([labels[member] for member in family.values()], shown)
        for element in family.values()
        # Without a list of records around it, "Delete" is never taken for a name.
        if read_label(labels[element]) is not Says.COMMAND
    }


def _is_a_list_of_names(family: list[str], shown: set[str]) -> bool:
    """`shown` has the words of every link on the page."""
    if len(family) < _MIN_FAMILY:
        return False
    # Beside links that say "Kokoro" and "Botchan", "Kokoro eyða" and "Botchan eyða" are one verb.
    # With no such links, "Alder Ltd" and "Birch Ltd" are names.
    cut = [letters(label).rpartition(" ") for label in family]
    is_one_verb = len({last for _, _, last in cut}) == 1
    if is_one_verb and all(name and name in shown for name, _, _ in cut):
        return False
    return are_names(family)


def _leads_to_a_place(element: Element, url: str, label: str, is_alone: bool) -> bool:
    """The signs that only a whole page gives. `is_alone` if its words lead nowhere else."""
    address, says = read_address(url), read_label(label)
    # A browser loads a frame unasked, and `rel` says what a link is to its page.
    if element.tag in _FRAMES or "next" in (element.attr("rel") or ""):
        return True
    if says is Says.PERHAPS_COMMAND or carries_token(address):
        return False
    is_plain = not address.orders
    # A path with a slug of several words is an article's, whatever the link to it says.
    if is_plain and any(len(name.words) >= _MIN_TITLE_SLUG for name in address.path):
        return True
    if says is Says.NUMBER or label.strip() in ("»", "›", ">", ">>", "→", "«", "‹", "<", "<<", "←"):
        return True
    if says is Says.NOTHING:
        return not (address.path or address.keys or address.orders)  # The site's logo.
    # A command has to say what it acts on. "Stock" at `/stock` says no such thing.
    if is_plain and not address.identifiers:
        return True
    if says is Says.TITLE and any(map(str.isdigit, label)):
        return True  # The minutes of each meeting differ only in their dates.
    if not is_alone:
        return False
    if is_plain and (address.ends_in_slug or not _NUMBER.search(url.split("/", 3)[-1])):
        return True
    return says is Says.TITLE or _is_in_a_menu(element)


def _is_in_a_menu(element: Element) -> bool:
    """A class of the whole page tells only its layout, and a header may be a record's own."""
    around = (e for e in element.ancestors if type(e) is Element and e.tag not in _NO_MENUS)
    return any("navigation" in own_regions(outer) for outer in around)


def _label(element: Element) -> str:
    return shown_text(element) or next(iter(markup.tooltips(element)), "")
