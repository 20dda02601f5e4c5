"""The text of one value: what a reader would say that an element shows."""

import re
from collections.abc import Collection, Container, Iterable

from tsurube.html import Element, Node, Text
from tsurube.html.layout import BREAK, hidden_in, lines, pieces
from tsurube.rules.kinds import extracted
from tsurube.words import squeeze

STRUCK = "del, s, strike, [style*=line-through], [class*=line-through]"
# Text that is shown but is no value: a word for screen readers, or the name of an icon.
_NO_VALUE = (
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .element-invisible, "
    ".a11y, [class*=isuallyHidden], .material-symbols-outlined, :is(i, span)[class*=icons]"
)
_RAISED = "sup, [class*=cents], [class*=fraction], [class*=ecimal]"
_SPECIAL = f"{_NO_VALUE}, {_RAISED}, {STRUCK}"
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_ICON_NAME = re.compile(r"\s*[a-z_]+\s*")
_FOOTNOTE = re.compile(r"\[\w{1,3}\]|[*†‡]+")
_ELLIPSES = ("...", "…")
_FULL_VALUES = ("datetime", "content", "title", "data-original-title", "aria-label")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|令和|平成|昭和")
_LOOSE_ENDS = " ,;:：|｜/／·•-–—、，»›>"
_BRACKETS = {"(": ")", "[": "]", "（": "）"}
# "On loan" and "5 stars" are values. A longer text describes a picture.
_LONGEST_ALT = 30
_TICK = re.compile(r"(?<![a-z])(?:check|checkmark|tick|yes|true|ok)(?![a-z])")
_CROSS = re.compile(r"(?<![a-z])(?:times|xmark|cross|no|false)(?![a-z])")


class Marks:
    """The elements in a list that change how its texts read. Two queries find them all."""

    def __init__(self, around: Node, records: Collection[Element]) -> None:
        self.hidden: set[Element] = set()
        """What the page hides inside the records, with everything in it."""
        self.unread: set[Element] = set()
        """The same, and what is shown but is no value."""
        self.struck: set[Element] = set()
        self.raised: set[Element] = set()
        self.over_raised: set[Node] = set()
        self.add(around, records)

    def add(self, around: Node, records: Collection[Element]) -> None:
        """Look through some more of the page. The `records` count as shown."""
        for top in hidden_in(around):
            below = top.select("*")
            if top not in records and not any(element in records for element in below):
                self.hidden.update(below, (top,))
        self.unread |= self.hidden
        for element in around.select(_SPECIAL):
            if element.matches(STRUCK):
                self.struck.update(element.select("*"), (element,))
            elif element.matches(_RAISED):
                self.raised.update(element.select("*"), (element,))
                self.over_raised.update(element.ancestors)
            elif _is_no_value(element):
                self.unread.update(element.select("*"), (element,))


def _is_no_value(element: Element) -> bool:
    if element.matches("[class*=icons], [class*=symbols]"):
        return bool(_ICON_NAME.fullmatch(element.text))
    # Words for screen readers with no other text beside them say what an icon shows.
    parent = element.parent
    if parent is None or element.closest("a, button, label"):
        return True
    return len(parent.text.strip()) > len(element.text.strip())


def value_text(element: Element, without: Container[Element], marks: Marks) -> str:
    """All the text of an element, in one line."""
    children = element.children
    if len(children) == 1 and type(only := children[0]) is Text:
        return " ".join(only.data.split())
    found = value_lines(children, element, without, marks)
    whole = found[0] if found else ""
    for line in found[1:]:
        # With only a space between them, 425 over 500 would read as one number.
        whole += f"; {line}" if whole[-1].isdigit() and line[0].isdigit() else f" {line}"
    return whole


def value_lines(
    nodes: Iterable[Node], parent: Element, without: Container[Element], marks: Marks
) -> list[str]:
    """The lines of some of an element's children."""
    if parent not in marks.over_raised:
        return lines(nodes, without)
    whole = ""
    found = pieces(nodes, without)
    plain = "".join([shown for shown, _ in found])
    for shown, node in found:
        holder = node.parent if type(node) is Text else None
        if type(holder) is Element and holder in marks.raised:
            whole = _with_raised(whole, shown, holder, plain)
        else:
            whole += shown
    return list(filter(None, map(squeeze, whole.split(BREAK))))


def _with_raised(before: str, shown: str, holder: Element, plain: str) -> str:
    """A text with raised characters added: the cents of a price, a footnote's mark or a power."""
    raised, base = shown.strip(), before.rstrip()
    if len(raised) == 2 and raised.isdecimal() and _is_priced(holder, plain):
        if base[-1:].isdigit():
            return base + ("," if re.search(r"\.\d{3}$", base) else ".") + raised
        if base[-2:-1].isdigit():
            return base + raised
    if not holder.closest("sup") or not base:
        return before + shown
    if _FOOTNOTE.fullmatch(raised) or holder.closest("sup a[href], sup[class*=ref]"):
        return before
    if not raised.lstrip("-−").isdecimal():
        return before + shown
    if base[-1].isdigit() and not re.search(r"(?<![\d.,])10$", base):
        return before  # After any number but 10, it marks a footnote.
    return base + raised.translate(_SUPERSCRIPTS)


def _is_priced(holder: Element, plain: str) -> bool:
    in_a_price = holder.closest("[class*=price i], :not(sup)[class*=cents]") is not None
    return in_a_price or holder.tag != "sup" or bool(extracted("money", squeeze(plain)))


def in_full(text: str, element: Element) -> str:
    """A text that the page cuts short with "…" is often whole in a tooltip."""
    start = text.rstrip(".… ")
    if not start or not text.endswith(_ELLIPSES):
        return text
    holders = [element.closest("[title]"), *element.select("[title]")[:2]]
    wholes = (squeeze(holder.attr("title") or "") for holder in holders if holder)
    return next((w for w in wholes if len(w) > len(start) and w.startswith(start)), text)


def full_date(text: str, element: Element) -> str:
    """Where a page shows "3 days ago" or "May 3", the whole date from its markup, if it has one."""
    if _YEAR.search(text):
        return text
    holders = [element, *element.select("[datetime], [content], [title]")[:2]]
    if around := element.closest("time, abbr[title], span[title], a[title]"):
        holders.append(around)
    for holder in holders:
        for name in _FULL_VALUES:
            value = holder.attr(name)
            if value and _YEAR.search(value) and extracted("date", value := squeeze(value)):
                return value
    return text


def icon_text(cell: Element) -> str:
    """What a table's cell says with a picture, a button or a tick, where it has no text."""
    for element in cell.select("img, input, i, span, svg, div")[:3]:
        kind = (element.attr("type") or "").lower() if element.tag == "input" else None
        if kind == "checkbox" and element.attr("disabled") is not None:
            return "✘" if element.attr("checked") is None else "✔"
        if kind is not None:
            if kind in ("submit", "button"):
                return squeeze(element.attr("value") or "")
            continue
        if element.closest("a[href], button"):
            continue
        said = squeeze(next(filter(None, map(element.attr, ("alt", "title", "aria-label"))), ""))
        if 0 < len(said) <= _LONGEST_ALT:
            return said
        drawn = f"{element.attr('class') or ''} {(element.attr('src') or '').rpartition('/')[2]}"
        if element.tag != "div" and (tick := _TICK.search(drawn.lower()) or _CROSS.search(drawn)):
            return "✔" if tick.re is _TICK else "✘"
    return ""


def trimmed(text: str) -> str:
    """A value without the punctuation that set it off from its neighbours."""
    if text[:1].isalnum() and text[-1].isalnum():
        return text
    text = text.strip()
    bare = text.removeprefix(". ").strip(_LOOSE_ENDS)
    if not bare or (bare[0].isalnum() and bare[-1].isalnum() and text[0] != "-"):
        return bare
    negative = text[:1] == "-" and text[1:2].isdigit()
    text = text.rstrip(_LOOSE_ENDS + "([（") if negative else bare.rstrip("([（ ")
    for opening, closing in _BRACKETS.items():
        if text.startswith(opening) and text.find(closing) in (-1, len(text) - 1):
            text = text[1:].removesuffix(closing).strip(_LOOSE_ENDS)
        elif closing in text and opening not in text:
            text = text.strip(closing + _LOOSE_ENDS)
    return text if any(map(str.isalnum, text)) or "★" in text else ""
