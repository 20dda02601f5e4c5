"""Where a record's links lead, if the guard lets them pass."""

from collections.abc import Sequence

from tsurube.html import Element, Node, Tree
from tsurube.patterns import pattern
from tsurube.safety import address_changes, passing_names, refusal, warning
from tsurube.words import squeeze

# The attributes that hold an address, which is given whole however the page writes it.
ADDRESSES = frozenset({"href", "src", "action", "poster", "data-src", "data-href", "data-url"})

_DIGITS = pattern(r"\d+")
_NUMBERS = pattern(r"(%[\da-fA-F]{2})|\d+")


def address_of(
    link: Element, tree: Tree, *, is_name: bool, verdicts: dict[str, bool] | None = None
) -> str | None:
    """Where a link leads, if it passes the guard. `is_name` if its text is the name of a thing.

    The links of one column may share `verdicts`. The guard reads no digit, so it is asked once
    about those that differ only in their numbers, as "PDF" and "Details" do.
    """
    href = link.attr("href")
    url = tree.link(href) or _opened(link, "onclick", tree) or _opened(link, "href", tree)
    if url is None or is_name or verdicts is None:
        return None if url is None or refusal(link, url, is_name=is_name) else url
    if (mould := _mould(link.html)) not in verdicts:
        verdicts[mould] = refusal(link, url) is None
    return url if verdicts[mould] else None


def addresses_of(links: Sequence[Element], tree: Tree, *, are_names: bool) -> list[str | None]:
    """`address_of` for each link of a column."""
    if are_names:
        urls = [url for link in links if (url := tree.link(link.attr("href")))]
        if len(urls) == len(links):  # Otherwise scripts open some of them.
            passing = passing_names(links, urls)
            return [url if passes else None for url, passes in zip(urls, passing, strict=True)]
    verdicts: dict[str, bool] = {}
    return [address_of(link, tree, is_name=are_names, verdicts=verdicts) for link in links]


def _mould(html: str) -> str:
    """Some markup with all its numbers alike. An escape such as %64 is a letter, so it stays."""
    if "%" not in html:
        return _DIGITS.sub("2", html)
    return _NUMBERS.sub(lambda match: match[1] or "2", html)


def row_address(record: Element, tree: Tree) -> str | None:
    """Where a click on the record itself leads."""
    url = _opened(record, "onclick", tree) or tree.link(record.attr("data-href"))
    return None if url is None or address_changes(url) or warning(record) else url


def _opened(element: Element, attribute: str, tree: Tree) -> str | None:
    """The address that the script in an attribute opens."""
    code = (element.attr(attribute) or "").strip()
    if "location" not in code and "open(" not in code:
        return None
    from tsurube.forms.scripts import opened_address  # Few lists need the reader of scripts.

    return opened_address(tree, element, code.removeprefix("javascript:"))


def link_of(text: str, element: Element, line: Sequence[Node], *, any_: bool) -> Element | None:
    """The link that a value is: most of the one must be the other, unless `any_` link will do."""
    if around := element.closest("a[href]"):
        # A whole card may be one link, which is its title's and not its price's.
        is_all = any_ or (around == element and not line)
        return around if is_all or len(squeeze(around.text)) <= 2 * len(text) else None
    if not element.select_one("a") and element.tag != "a":
        return None
    inside = [node for node in line if type(node) is Element] if line else [element]
    links = [a for node in inside for a in ([node] if node.tag == "a" else node.select("a[href]"))]
    shown = [(link, own) for link in links if (own := squeeze(link.text)) and own[:20] in text]
    if not shown:
        return None
    if any_:
        return max(shown, key=lambda pair: len(pair[1]))[0]
    return shown[0][0] if 2 * sum(len(own) for _, own in shown) >= len(text) else None
