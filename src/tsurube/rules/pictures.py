"""The address of a record's picture, however the page loads it."""

from tsurube.html import Element
from tsurube.patterns import pattern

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
