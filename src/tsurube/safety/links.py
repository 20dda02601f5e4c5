"""The verdict on one link or button."""

from collections.abc import Sequence

from tsurube.html import Element, squeeze, text
from tsurube.safety import markup
from tsurube.safety.addresses import (
    Address,
    Name,
    address_may_change,
    carries_token,
    commands,
    names_a_page,
    read_address,
    spells,
    verbs_in,
)
from tsurube.safety.labels import Says, letters, read_label

_HEADINGS = "h1, h2, h3, h4, h5, h6"
NO_SIGN = "nothing shows that it only reads"


def danger(element: Element, url: str | None = None, *, is_name: bool = False) -> str | None:
    """Why an element would change something, if it shows that.

    This is enough where the caller has its own sign of a read, as for a pager's Next. `is_name`
    says that its text is a record's own name, which may have any word in it.
    """
    if reason := markup.warning(element):
        return reason
    form = element.closest("form") if element.tag in ("button", "input") else None
    if form and (reason := markup.warning(form)):
        return reason
    if is_name and _is_only_a_name(element, url or ""):
        # This is every record's link, and most have nothing more to them.
        return "it is styled as a command" if markup.is_styled_as_change(element) else None
    shown = shown_text(element)
    address = read_address(url or "")
    slugs = spells(address, shown) if commands(address) or not is_name else []
    # A page that is called "Delete a branch" has an address that says so too.
    is_name = is_name or _is_headline(element, address, slugs)
    if any(not (is_name and name in slugs) for name, _ in commands(address)):
        return "its address changes data or ends the session"
    if markup.is_styled_as_change(element):
        return "it is styled as a command"
    for label in (shown, *markup.tooltips(element)):
        repeats_name = is_name and (label == shown or letters(label) in letters(shown))
        if not repeats_name and read_label(label) is Says.COMMAND:
            return f'it says "{label}"'
    if not is_name and markup.icon(element) is Says.COMMAND:
        return "its icon is that of a command"
    return None


def _is_only_a_name(element: Element, url: str) -> bool:
    """Whether neither a link's address nor a tooltip with other words could make it a command."""
    return _has_harmless_tips(element) and not (verbs_in(url) and address_may_change(url))


def _has_harmless_tips(element: Element) -> bool:
    tips = markup.tooltips(element)
    if not tips:
        return True
    shown = squeeze(element.text)
    return all(tip in shown or read_label(tip) is not Says.COMMAND for tip in tips)


def passing_names(links: Sequence[Element], urls: Sequence[str]) -> list[bool]:
    """For a column of `a` elements with web addresses and names as texts, which have no `refusal`.

    What the links share is judged once, and only one that stands out gets the whole test.
    """
    is_unmarked = markup.are_unmarked(links)
    has_verbs = bool(verbs_in(" ".join(urls)))
    return [
        (is_unmarked and not (has_verbs and verbs_in(url)) and _has_harmless_tips(link))
        or refusal(link, url, is_name=True) is None
        for link, url in zip(links, urls, strict=True)
    ]


def refusal(element: Element, url: str, *, is_name: bool = False) -> str | None:
    """Why a link is not to be fetched, or None if it shows that it only reads."""
    if reason := danger(element, url, is_name=is_name):
        return reason
    return None if is_name or _shows_a_read(element, read_address(url)) else NO_SIGN


def shown_text(element: Element) -> str:
    return (element.attr("value") or "") if element.tag == "input" else text(element)


def _shows_a_read(element: Element, address: Address) -> bool:
    shown = shown_text(element)
    labels = [shown, *markup.tooltips(element)]
    said, drawn = set(map(read_label, labels)), markup.icon(element)
    # In `?id=3&hide=1` under "Hide", the link's own word is what the server is told to do.
    keys = {" ".join(key.words) for key in address.keys}
    if Says.READ not in said and not keys.isdisjoint(letters(shown).split()[:1]):
        return False
    if Says.PERHAPS_COMMAND in said:
        is_slug = not address.identifiers and any(spells(address, label) for label in labels)
        return is_slug or names_a_page(address) or element.closest(_HEADINGS) is not None
    if Says.READ in said:
        return True
    if drawn is Says.PERHAPS_COMMAND and not letters(shown):
        return False
    if names_a_page(address):
        return True
    if carries_token(address):
        return False
    is_icon_for_reading = drawn is Says.READ and Says.UNKNOWN not in said
    in_heading = bool(shown) and element.closest(_HEADINGS) is not None
    # Nobody draws a command as a photograph, or writes its address out.
    is_picture_or_address = markup.has_photograph(element) or shown.startswith(("http", "www."))
    return is_icon_for_reading or in_heading or is_picture_or_address


def _is_headline(element: Element, address: Address, slugs: list[Name]) -> bool:
    """Whether a link's text is a page's title, as its heading or a long slug shows."""
    longest = max((len(slug.words) for slug in slugs), default=0)
    if longest < 2 or address.orders:
        return False
    return (longest > 2 and not address.identifiers) or element.closest(_HEADINGS) is not None
