"""The addresses in a record: where its links lead, and where its pictures are."""

from collections.abc import Sequence

from tsurube.html import Element, Node, Tree
from tsurube.patterns import pattern
from tsurube.safety import address_changes, passing_names, refusal, warning
from tsurube.words import squeeze

# The attributes that hold an address, which is given whole however the page writes it.
ADDRESSES = frozenset({"href", "src", "action", "poster", "data-src", "data-href", "data-url"})

_DIGITS = pattern(r"\d+")
_NUMBERS = pattern(r"(%[\da-fA-F]{2})|\d+")
# A picture that loads lazily waits in a data attribute, while `src` has a stand-in.
_LAZY = pattern(r"data-(?:[\w-]*src|original|lazy|echo|img|image|url|bg|background-image)")
_PLAIN = frozenset({"src", "alt", "title", "class", "id", "width", "height", "border", "loading"})
_SET = pattern(r"(?:data-[\w-]*)?src-?set")
_IN_A_SET = pattern(r"[\s,]*(\S*[^\s,])(?:,|\s+(?:(\d+(?:\.\d+)?)[wx])?[^,]*|$)")
_BACKGROUND = pattern(r"""background(?:-image)?\s*:[^;]*?url\(\s*['"]?([^'")]+)""")
_STAND_IN = pattern(
    r"(?i)spacer|blank\.|pixel|1x1|clear\.|placeholder|loading|loader|lazy|transparent|spinner"
)
_DECORATION = pattern(r"(?i)icon|bullet|arrow|button|btn|star")
# The name of a decoration's file is short. A longer one may be "morning-star-lamp-in-brass.jpg".
_LONGEST_STOCK_NAME = 24
# Pictures of things are larger than this, in pixels; bullets and flags are not.
_LARGEST_ICON = 32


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


def attribute_of(element: Element, name: str) -> str:
    """An attribute's value, on one line."""
    return squeeze(element.attr(name) or "")


def picture_of(element: Element) -> str:
    """The address of the picture that an element shows, as written. "" for an icon or a filler."""
    size = element.attr("height") or element.attr("width") or ""
    # A stand-in of one pixel says nothing of the picture that will replace it.
    if size.isdecimal() and len(size) < 3 and 1 < int(size) <= _LARGEST_ICON:
        return ""
    names = list(element.attrs)
    if size != "1" and _PLAIN.issuperset(names) and (found := _usable(element, "src")):
        return found
    for name in names:
        if name.startswith("data-") and _LAZY.fullmatch(name) and (found := _usable(element, name)):
            return found
    sets = [name for name in names if name.endswith("set") and _SET.fullmatch(name)]
    waiting = [name for name in sets if name != "srcset"]
    if not waiting and size != "1" and (found := _usable(element, "src")):
        return found
    for name in (*waiting, *sets):
        if found := _largest(element.attr(name) or ""):
            return found
    parent = element.parent
    if type(parent) is Element and parent.tag == "picture":
        for source in parent.select("source"):
            if found := _largest(source.attr("data-srcset") or source.attr("srcset") or ""):
                return found
    background = _BACKGROUND.search(element.attr("style") or "")
    return background[1] if background and _is_a_picture(background[1]) else ""


def _usable(element: Element, name: str) -> str:
    source = (element.attr(name) or "").strip()
    return source if _is_a_picture(source) else ""


def _is_a_picture(source: str) -> bool:
    if source.startswith(("data:", "{")) or not ("/" in source or "." in source):
        return False
    name = source.rpartition("/")[2]
    is_stock = len(name) < _LONGEST_STOCK_NAME
    return not (is_stock and (_STAND_IN.search(name) or _DECORATION.search(name)))


def _largest(sources: str) -> str:
    """The largest picture in a `srcset`."""
    sized = [(float(size or 1), url) for url, size in _IN_A_SET.findall(sources)]
    return max(((size, url) for size, url in sized if _is_a_picture(url)), default=(0, ""))[1]
