"""The text of one value: what a reader would say that an element shows."""

import re
from collections.abc import Collection, Container, Iterable
from datetime import date

from tsurube.html import UNSEEN, Element, Node, Text
from tsurube.html.layout import BREAK, hidden_in, is_surely_hidden, lines, pieces
from tsurube.patterns import pattern
from tsurube.rules.kinds import extracted
from tsurube.words import squeeze

STRUCK = "del, s, strike, [style*=line-through], [class*=line-through]"
# Text that is shown but is no value: a word for screen readers, or the name of an icon.
_NO_VALUE = (
    ".sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text, .element-invisible, "
    ".a11y, [class*=isuallyHidden], .material-symbols-outlined, :is(i, span)[class*=icons]"
)
_CENTS = "[class*=cents], [class*=fraction], [class*=ecimal]"
_RAISED = f"sup, {_CENTS}"
_SPECIAL = f"{_NO_VALUE}, {_RAISED}, {STRUCK}"
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_ICON_NAME = pattern(r"\s*[a-z_]+\s*")
_SIGNS = r"[$€£¥₹₽₺]|zł|kr\b|Kč|lei\b|CHF|EUR|USD|GBP"
_SIGN = pattern(_SIGNS)
# "$2499" and "24 99 €" may each be two elements.
_MAY_HAVE_CENTS = pattern(
    rf"(?:{_SIGNS}) ?[\d.,]*\d ?\d\d(?![\d.,])|\d ?\d\d ?(?:{_SIGNS})|\d [.,]\d\d"
)
# Digits that have no cents yet, perhaps with a decimal mark or a sign after them.
_OPEN_AMOUNT = pattern(r"(?<![\d.,])\d+(?:[.,]\d{3})*(?:[.,]|€)?$")
_FOOTNOTE = pattern(r"\[\w{1,3}\]|[*†‡]+")
_ELLIPSES = ("...", "…")
_FULL_VALUES = ("datetime", "content", "title", "data-original-title", "aria-label")
_YEAR = pattern(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|令和|平成|昭和")
_PATH = pattern(r"(?:https?:/|www\.[\w.-]+|/[\w.~-]+)/\S*(?<![,;:])", re.ASCII)
_IN_NUMBERS = pattern(r"(\d\d?)([./-])(\d\d?)\2\d\d")
_LOOSE_ENDS = " ,;:：|｜/／·•-–—、，»›>"
_BRACKETS = {"(": ")", "[": "]", "（": "）"}
# "On loan" and "5 stars" are values. A longer text describes a picture.
_LONGEST_ALT = 30
_TICK = pattern(r"(?<![a-z])(?:check|checkmark|tick|yes|true|ok)(?![a-z])")
_CROSS = pattern(r"(?<![a-z])(?:times|xmark|cross|no|false)(?![a-z])")


class Marks:
    """The elements in a list that change how its texts read. Two queries find them all."""

    def __init__(self, around: Node, records: Collection[Element]) -> None:
        self.hidden: set[Element] = set()
        """What the page hides inside the records, with everything in it."""
        self.surely_hidden: set[Element] = set()
        """Those of them that more than a class hides. A record's whole text lacks only these."""
        self.unread: set[Element] = set()
        """All that is hidden, and what is shown but is no value."""
        self.struck: set[Element] = set()
        self.raised: set[Element] = set()
        self.over_raised: set[Node] = set()
        self.add(around, records)

    def add(self, around: Node, records: Collection[Element]) -> None:
        """Look through some more of the page. The `records` count as shown."""
        tops = hidden_in(around)
        self.surely_hidden.update(filter(is_surely_hidden, tops))
        for top in tops:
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
    # Most other values are one text too, in a wrapper or two with white space around them.
    strings = list(element.stripped_strings)
    if not strings:
        return ""
    if len(strings) == 1 and element not in marks.over_raised:
        inside = element.select("*")
        if not any(below in without or below.tag in UNSEEN for below in inside):
            return " ".join(strings[0].split())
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
    nodes = tuple(nodes)
    if parent not in marks.over_raised:
        found = lines(nodes, without)
        if not any(map(_MAY_HAVE_CENTS.search, found)):
            return found
    whole = ""
    shown_pieces = pieces(nodes, without)
    plain = "".join([shown for shown, _ in shown_pieces])
    for shown, node in shown_pieces:
        holder = node.parent if type(node) is Text else None
        if type(holder) is not Element or holder == parent:
            whole += shown
        elif _are_cents(shown.strip(), whole.rstrip(" \t\r\n\xa0"), holder, plain):
            whole = _with_cents(whole.rstrip(), shown.strip())
        else:
            whole = _with_raised(whole, shown, holder) if holder in marks.raised else whole + shown
    return list(filter(None, map(squeeze, whole.split(BREAK))))


def _are_cents(shown: str, before: str, holder: Element, plain: str) -> bool:
    """Whether two digits in an element of their own are the end of the price before them."""
    if not re.fullmatch(r"[.,]?\d\d", shown) or not _OPEN_AMOUNT.search(before):
        return False
    if holder.matches("mark, [class*=highlight]"):
        return False
    is_marked = holder.matches(_CENTS) or holder.closest("[class*=price i]") is not None
    return is_marked or bool(_SIGN.search(plain))


def _with_cents(before: str, cents: str) -> str:
    if not (before[-1].isdigit() and cents[0].isdigit()):
        return before + cents  # "479€95" and "24.99" are whole as they stand.
    return before + ("," if re.search(r"\.\d{3}$", before) else ".") + cents


def _with_raised(before: str, shown: str, holder: Element) -> str:
    """A text with raised characters added: a power is kept, and a footnote's mark is not."""
    raised, base = shown.strip(), before.rstrip()
    if not holder.closest("sup"):
        return before + shown
    if _FOOTNOTE.fullmatch(raised) or holder.closest("sup a[href], sup[class*=ref]"):
        return before
    if not base or not raised.lstrip("-−").isdecimal():
        return before + shown
    if base[-1].isdigit() and not re.search(r"(?<![\d.,])10$", base):
        return before  # After any number but 10, it marks a footnote.
    return base + raised.translate(_SUPERSCRIPTS)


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
    if _YEAR.search(text) or _IN_NUMBERS.match(text):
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


def marked_day(text: str, element: Element) -> date | None:
    """The day that "05/09/25" means, where a `datetime` beside it has those very numbers."""
    shown = _IN_NUMBERS.match(text)
    holder = (element.closest("[datetime]") or element.select_one("[datetime]")) if shown else None
    if not (shown and holder):
        return None
    try:
        day = date.fromisoformat((holder.attr("datetime") or "")[:10])
    except ValueError:
        return None
    return day if {day.day, day.month} == {int(shown[1]), int(shown[3])} else None


def icon_text(cell: Element) -> str:
    """What a table's cell says with a picture, a control or a tick, where it has no text."""
    if chosen := cell.select_one("option[selected]"):
        return squeeze(chosen.text)
    for element in cell.select("img, input, i, span, svg, div")[:3]:
        kind = (element.attr("type") or "").lower() if element.tag == "input" else None
        if kind == "checkbox" and element.attr("disabled") is not None:
            return "✘" if element.attr("checked") is None else "✔"
        if kind is not None:
            if kind in ("submit", "button", "text", "number", ""):
                return squeeze(element.attr("value") or "")
            continue
        if element.closest("a[href], button"):
            continue
        said = squeeze(next(filter(None, map(element.attr, ("alt", "title", "aria-label"))), ""))
        if 0 < len(said) <= _LONGEST_ALT:
            return said
        drawn = f"{element.attr('class') or ''} {(element.attr('src') or '').rpartition('/')[2]}"
        if element.tag != "div" and _TICK.search(drawn.lower()):
            return "✔"
        if element.tag != "div" and _CROSS.search(drawn):
            return "✘"
    return ""


def trimmed(text: str) -> str:
    """A value without the punctuation that set it off from its neighbours."""
    text = text.strip()
    if text[:1].isalnum() and text[-1].isalnum():
        return text
    if "/" in text and _PATH.fullmatch(text):
        return text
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
