"""Characters that a page sets apart by raising them: cents, powers and the marks of footnotes.

Read as they stand, `$10<sup>99</sup>` would be $1099 and `42<sup>1</sup>` 421.
"""

from tsurube.html import Element, Text
from tsurube.html.layout import BREAK, Piece
from tsurube.patterns import pattern

_CENTS = "[class*=cents], [class*=fraction], [class*=ecimal]"
RAISED = f"sup, {_CENTS}"
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_SIGNS = r"[$€£¥₹₽₺]|zł|kr\b|Kč|lei\b|CHF|EUR|USD|GBP"
_SIGN = pattern(_SIGNS)
# "$2499" and "24 99 €" may each be two elements.
_MAY_HAVE_CENTS = pattern(
    rf"(?:{_SIGNS})\s*[\d.,]*\d\s*\d\d(?![\d.,])|\d\s*\d\d\s*(?:{_SIGNS})|\d\s+[.,]\d\d"
)
_TWO_DIGITS = pattern(r"[.,]?\d\d")
# Digits that have no cents yet, perhaps with a decimal mark or a sign after them.
_OPEN_AMOUNT = pattern(r"(?<![\d.,])\d+(?:[.,]\d{3})*(?:[.,]|€)?$")
_POINTED_THOUSANDS = pattern(r"\.\d{3}$")
_TEN = pattern(r"(?<![\d.,])10$")
_FOOTNOTE = pattern(r"\[\w{1,3}\]|[*†‡]+")
# What stands further back than this many characters is no part of the same number.
_LONGEST_AMOUNT = 40


def may_have_cents(text: str, nodes: list[Text]) -> bool:
    """Whether a line has a price whose cents a style sheet may raise, with no markup to say so."""
    for node in nodes[1:]:
        if _TWO_DIGITS.fullmatch(node.data.strip()):
            return bool(_MAY_HAVE_CENTS.search(text))
    return False


def lowered(pieces: list[Piece], parent: Element) -> list[Piece]:
    """The pieces of a text, with what is raised in them written as it is said."""
    has_sign = bool(_SIGN.search("".join([shown for shown, _ in pieces])))
    done: list[Piece] = []
    before = ""
    for shown, node in pieces:
        holder = node.parent if type(node) is Text else None
        if type(holder) is Element and holder != parent:
            base = before.rstrip(" \t\r\n\xa0")
            ending: str | None
            if _are_cents(shown.strip(), base, holder, has_sign):
                ending = _cents_after(base, shown.strip())
            else:
                ending = _raised_after(base, shown, holder)
            if ending:
                _close_up(done)
                before = base
            shown = shown if ending is None else ending
        done.append((shown, node))
        before = before[-_LONGEST_AMOUNT:] + shown
    return done


def _close_up(pieces: list[Piece]) -> None:
    """Take the white space off the end of some pieces."""
    for at in reversed(range(len(pieces))):
        shown, node = pieces[at]
        pieces[at] = shown.rstrip(), node
        if shown.strip():
            break


def _are_cents(shown: str, before: str, holder: Element, has_sign: bool) -> bool:
    """Whether two digits in an element of their own are the end of the price before them."""
    if not _TWO_DIGITS.fullmatch(shown) or not _OPEN_AMOUNT.search(before):
        return False
    if holder.matches("mark, [class*=highlight]"):
        return False
    return has_sign or holder.matches(_CENTS) or holder.closest("[class*=price i]") is not None


def _cents_after(before: str, cents: str) -> str:
    if not (before[-1].isdigit() and cents[0].isdigit()):
        return cents  # "479€95" and "24.99" are whole as they stand.
    return ("," if _POINTED_THOUSANDS.search(before) else ".") + cents


def _raised_after(before: str, shown: str, holder: Element) -> str | None:
    """A power in raised digits, "" for a footnote's mark, and None for any other text."""
    if not holder.closest("sup"):
        return None
    raised = shown.strip()
    if _FOOTNOTE.fullmatch(raised) or holder.closest("sup a[href], sup[class*=ref]"):
        return ""
    if not before or before[-1] == BREAK or not raised.lstrip("-−").isdecimal():
        return None
    if before[-1].isdigit() and not _TEN.search(before):
        return ""  # After any number but 10, it marks a footnote.
    return raised.translate(_SUPERSCRIPTS)
